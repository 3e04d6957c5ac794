//! Says in a beginner's words how an output differs from the answer. A student reads these for hidden
//! cases too, so they quote nothing.

use crate::compare::{Lines, Shape, ShapeKind, SpacingFault, TextFault};
use crate::text;

pub fn shape_text(shape: Shape) -> String {
    match shape {
        Shape::Empty => "the output is empty".to_owned(),
        Shape::MissingLines(lines) => missing_lines_text(lines).to_owned(),
        Shape::ExtraLines(lines) => extra_lines_text(lines).to_owned(),
        Shape::LineOrder => "your lines are right, but in another order".to_owned(),
        Shape::WordOrder => "the right things are printed, but in another order".to_owned(),
        Shape::Spacing(fault) => format!("only the spacing is wrong: {}", spacing_text(fault)),
        Shape::Capitals {
            has_other_spacing: false,
        } => "only upper and lower case differ".to_owned(),
        Shape::Capitals {
            has_other_spacing: true,
        } => "upper and lower case differ, and so does the spacing".to_owned(),
        Shape::Decimals {
            wanted,
            has_too_many,
            has_default_count,
        } => {
            let printed = match (has_default_count, has_too_many) {
                (true, _) => "6 decimals",
                (false, true) => "too many decimals",
                (false, false) => "too few decimals",
            };
            format!(
                "your numbers are right, but have {printed}{}",
                wanted_decimals_text(wanted)
            )
        }
        Shape::NumberForm => {
            "your numbers are right, but a sign or a zero in front of one is extra or missing"
                .to_owned()
        }
        Shape::Number { has_words: true } => {
            "the words are right, but a number is wrong".to_owned()
        }
        Shape::Number { has_words: false } => "a number is wrong".to_owned(),
        Shape::Text(fault) => text_fault_text(fault).to_owned(),
    }
}

/// A phrase for the teacher, which completes a sentence such as "3 students ...".
pub fn shape_cause(kind: ShapeKind) -> &'static str {
    match kind {
        ShapeKind::Empty => "printed nothing",
        ShapeKind::MissingLines => "left out lines",
        ShapeKind::ExtraLines => "printed extra lines",
        ShapeKind::Order => "printed in another order",
        ShapeKind::Spacing => "got only the spacing wrong",
        ShapeKind::Capitals => "got only the capitals wrong",
        ShapeKind::Decimals => "printed other decimals",
        ShapeKind::Number => "printed a wrong number",
        ShapeKind::Text => "printed other text",
    }
}

/// Makes a sentence of a phrase that starts with a plain letter.
pub fn as_sentence(phrase: &str) -> String {
    let mut sentence = text::printable(phrase) + ".";
    if let Some(first_letter) = sentence.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    sentence
}

fn wanted_decimals_text(wanted: Option<usize>) -> String {
    match wanted {
        None => String::new(),
        Some(0) => " where none are wanted".to_owned(),
        Some(1) => " where 1 is wanted".to_owned(),
        Some(count) => format!(" where {count} are wanted"),
    }
}

fn missing_lines_text(lines: Lines) -> &'static str {
    match lines {
        Lines::First => "the first line is missing",
        Lines::Last => "the last line is missing",
        Lines::OneOther => "a line in the middle is missing",
        Lines::SeveralAtStart => "the first lines are missing",
        Lines::SeveralAtEnd => "the last lines are missing",
        Lines::SeveralOthers => "some lines are missing",
        Lines::All => "the answer is never printed",
    }
}

fn extra_lines_text(lines: Lines) -> &'static str {
    match lines {
        Lines::First => "there is an extra line at the start",
        Lines::Last => "there is an extra line at the end",
        Lines::OneOther => "there is an extra line in the middle",
        Lines::SeveralAtStart => "there are extra lines at the start",
        Lines::SeveralAtEnd => "there are extra lines at the end",
        Lines::SeveralOthers => "there are extra lines",
        Lines::All => "something is printed where nothing should be",
    }
}

fn spacing_text(fault: SpacingFault) -> &'static str {
    match fault {
        SpacingFault::MissingLastLineEnd => "the last line has no line end",
        SpacingFault::ExtraLastLineEnd => "the last line should have no line end",
        SpacingFault::MissingLineBreak => "a line end is missing between two lines",
        SpacingFault::ExtraLineBreak => "there is a line end in the middle of a line",
        SpacingFault::MissingBlankLine => "an empty line is missing",
        SpacingFault::ExtraBlankLine => "there is an extra empty line",
        SpacingFault::MissingSpace => "a space is missing",
        SpacingFault::ExtraSpace => "there is an extra space",
        SpacingFault::MissingSpaceAtLineEnd => "a line should end with a space",
        SpacingFault::ExtraSpaceAtLineEnd => "a line ends with an extra space",
        SpacingFault::OtherCharacter => "an invisible character differs, such as a tab for a space",
    }
}

fn text_fault_text(fault: TextFault) -> &'static str {
    match fault {
        TextFault::Spelling => "one word differs in a letter, or in the order of two",
        TextFault::OtherWord => "one word is wrong",
        TextFault::Garbage => "the output has characters that cannot be seen",
        TextFault::Punctuation => {
            "a punctuation mark, such as a full stop, is wrong, missing or extra"
        }
        TextFault::SomeMissing => "some of the text is missing",
        TextFault::SomeExtra => "there is extra text",
        TextFault::NoAnswer => "the right answer is not in the output",
        TextFault::TextBesideAnswer => "the right answer is there, but with text that changes it",
        TextFault::Other => "the output differs from the right answer",
    }
}
