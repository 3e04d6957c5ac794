//! All that is known about a rejected output: its verdict, its first difference, its shape, and the
//! spot at which it goes wrong.

use serde::{Deserialize, Serialize};

use super::classify::Texts;
use super::compared_part::{ComparedPart, PROMPT_ENDS, joined, line_spans};
use super::shape::{Lines, Shape, TextFault};
use super::slip::Slip;
use crate::compare::comparison::Comparison;
use crate::compare::difference::Difference;
use crate::compare::jutge::JutgeRule;
use crate::compare::mismatch::{Mismatch, Offsets};
use crate::compare::plain_data::rewrite_by_value;
use crate::compare::plain_text::compare_tokens;
use crate::compare::split::is_space;
use crate::text;
use crate::verdict::Verdict;

const MAX_QUOTED_LENGTH: usize = 60;

pub struct Rejection {
    pub verdict: Verdict,
    pub difference: Difference,
    pub analysis: Analysis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub shape: Shape,
    /// This is `None` if no place in the output can be blamed with certainty.
    pub wrong_spot: Option<WrongSpot>,
    pub slip: Option<Slip>,
}

/// Where an output goes wrong. Each number is the offset of a byte in the output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WrongSpot {
    FirstWrongCharacter(usize),
    /// A line of the answer is missing before this character.
    AfterMissingLine(usize),
    /// More should follow this character on its line.
    EndOfShortLine(usize),
    /// This character is the last, and the answer has not come.
    LastWithoutAnswer(usize),
    /// The output is right as far as it goes.
    StoppedShort,
}

impl WrongSpot {
    pub fn offset(mut self) -> Option<usize> {
        self.offset_mut().copied()
    }

    fn offset_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::FirstWrongCharacter(offset)
            | Self::AfterMissingLine(offset)
            | Self::EndOfShortLine(offset)
            | Self::LastWithoutAnswer(offset) => Some(offset),
            Self::StoppedShort => None,
        }
    }
}

impl Analysis {
    pub fn new(shape: Shape, wrong_spot: Option<WrongSpot>) -> Self {
        Self {
            shape,
            wrong_spot,
            slip: None,
        }
    }

    /// Moves the wrong spot from a text that was made of the output into the output itself.
    pub fn move_wrong_spot(&mut self, offset_in_output: impl FnOnce(usize) -> Option<usize>) {
        let Some(offset) = self.wrong_spot.as_mut().and_then(WrongSpot::offset_mut) else {
            return;
        };
        match offset_in_output(*offset) {
            Some(moved_offset) => *offset = moved_offset,
            None => self.wrong_spot = None,
        }
    }
}

impl Comparison {
    /// Returns `None` if `actual` is accepted as the output for this input. Otherwise it says how
    /// the two differ.
    pub fn rejection(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> Option<Rejection> {
        let Self::Extract(pattern, inner_comparison) = self else {
            let mismatch = self.check_with_input(input, expected, actual)?;
            return Some(Rejection::new(self, expected, actual, mismatch));
        };

        // `extract_matches` keeps only what the pattern matches. The lines that are shown must come
        // from that extracted text, and not from the whole output.
        let extracted = pattern.extract_matches(actual);
        let mut rejection =
            inner_comparison.rejection(input, &pattern.extract_matches(expected), &extracted)?;
        if extracted.is_empty() && !actual.trim_ascii().is_empty() {
            rejection.analysis = analyse_output_without_answer(actual);
        } else {
            let offset_in_output = |offset| pattern.offset_in_output(actual, offset);
            rejection.analysis.move_wrong_spot(offset_in_output);
        }
        Some(rejection)
    }
}

impl Rejection {
    pub fn new(
        comparison: &Comparison,
        answer: &[u8],
        output: &[u8],
        mut mismatch: Mismatch,
    ) -> Self {
        let analysis = if output.trim_ascii().is_empty() && !answer.trim_ascii().is_empty() {
            Analysis::new(Shape::Empty, Some(WrongSpot::StoppedShort))
        } else if comparison.allows_prompts() {
            analyse_compared_part(comparison, answer, output, &mut mismatch)
        } else {
            analyse_whole_output(comparison, answer, output, mismatch.offsets)
        };
        Self {
            verdict: mismatch.verdict,
            difference: Difference::new(answer, output, &mismatch),
            analysis,
        }
    }
}

fn analyse_whole_output(
    comparison: &Comparison,
    answer: &[u8],
    output: &[u8],
    offsets: Offsets,
) -> Analysis {
    if let Comparison::ByValue(as_text) = comparison {
        return analyse_by_value(as_text, answer, output, offsets);
    }
    let texts = Texts {
        answer,
        output,
        comparison,
    };
    let (shape, slip) = texts.shape_and_slip(offsets);
    // If any order is allowed, the first difference need not be wrong.
    let allows_any_order = matches!(
        comparison,
        Comparison::Jutge(JutgeRule::Elastic { .. } | JutgeRule::DoublyElastic { .. })
    );
    let wrong_spot = spot_of_difference(answer, output, offsets, shape);
    Analysis {
        shape,
        wrong_spot: (!allows_any_order).then_some(wrong_spot),
        slip,
    }
}

/// The order within a dictionary or a set is free, so only the line of a difference is sure there.
fn analyse_by_value(
    as_text: &Comparison,
    answer: &[u8],
    output: &[u8],
    offsets: Offsets,
) -> Analysis {
    let no_input = b"";
    if let Some((sorted_answer, sorted_output)) = rewrite_by_value(answer, output)
        && let Some(rejection) =
            as_text.rejection(no_input, sorted_answer.as_bytes(), sorted_output.as_bytes())
    {
        let mut analysis = rejection.analysis;
        analysis.move_wrong_spot(|offset| {
            let line_index =
                memchr::memchr_iter(b'\n', &sorted_output.as_bytes()[..offset]).count();
            let earlier_lines = output
                .split_inclusive(|&byte| byte == b'\n')
                .take(line_index);
            Some(earlier_lines.map(<[u8]>::len).sum())
        });
        return analysis;
    }
    analyse_whole_output(as_text, answer, output, offsets)
}

fn spot_of_difference(answer: &[u8], output: &[u8], offsets: Offsets, shape: Shape) -> WrongSpot {
    let (right_start, rest) = output.split_at(offsets.actual);
    let has_ended = rest.trim_ascii().is_empty();
    if let Shape::MissingLines(_) = shape {
        return if has_ended {
            WrongSpot::StoppedShort
        } else {
            WrongSpot::AfterMissingLine(offsets.actual)
        };
    }

    // If `12` is printed for `123`, the number is to blame, and not the line end after it.
    let (answer_start, answer_rest) = answer.split_at(offsets.expected);
    let cuts_a_word = answer_start.last().is_some_and(u8::is_ascii_alphanumeric)
        && answer_rest.first().is_some_and(u8::is_ascii_alphanumeric);
    let rest_of_answers_line = answer_rest
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let is_line_unfinished = !rest_of_answers_line.trim_ascii().is_empty();
    // If a line goes on for too long, the space before the extra text is not to blame.
    if !is_line_unfinished
        && !matches!(shape, Shape::Spacing(_))
        && let Some(gap) = rest.iter().position(|byte| !b" \t".contains(byte))
        && !is_space(rest[gap])
    {
        return WrongSpot::FirstWrongCharacter(offsets.actual + gap);
    }
    match last_visible_offset(right_start) {
        Some(last) if cuts_a_word && rest.first().is_none_or(|&byte| is_space(byte)) => {
            WrongSpot::FirstWrongCharacter(last)
        }
        Some(last) if rest.is_empty() => WrongSpot::EndOfShortLine(last),
        Some(last) if has_ended && is_line_unfinished => WrongSpot::EndOfShortLine(last),
        None if rest.is_empty() => WrongSpot::StoppedShort,
        _ => WrongSpot::FirstWrongCharacter(offsets.actual),
    }
}

fn last_visible_offset(text: &[u8]) -> Option<usize> {
    text.iter().rposition(|&byte| !is_space(byte))
}

/// Also moves `mismatch` to the difference that is found here, since the comparison's own may lie
/// in a prompt.
fn analyse_compared_part(
    comparison: &Comparison,
    answer: &[u8],
    output: &[u8],
    mismatch: &mut Mismatch,
) -> Analysis {
    let Some(part) = ComparedPart::find(comparison, answer, output) else {
        return Analysis::new(Shape::OTHER, None);
    };
    if let Some(offset) = part.misplaced_line {
        return Analysis::new(
            Shape::LineOrder,
            Some(WrongSpot::FirstWrongCharacter(offset)),
        );
    }
    let Some(mut index) = part.first_difference() else {
        let offset = Some(mismatch.offsets.actual).filter(|&offset| offset < output.len());
        let shape = Shape::Text(TextFault::TextBesideAnswer);
        return Analysis::new(shape, offset.map(WrongSpot::FirstWrongCharacter));
    };

    let mut analysis = if part.printed.is_empty() {
        analyse_output_without_answer(output)
    } else {
        classify_part(&part)
    };
    let mut missing_line = None;
    if let Shape::MissingLines(_) = analysis.shape
        && let Some(line) = line_spans(&part.wanted)
            .into_iter()
            .find(|line| line.contains(&index))
    {
        index = line.start;
        let text_span = part.wanted[index].unit.start..part.wanted[line.end - 1].unit.end();
        missing_line = Some(text::one_line(&answer[text_span], MAX_QUOTED_LENGTH));
    }
    analysis
        .wrong_spot
        .get_or_insert_with(|| spot_of_unit(&part, index, missing_line.is_some()));

    // The remark of `contains` quotes the first line that is missing. It does not fit a difference
    // in an earlier line, such as one of capitals.
    let first_wrong_unit = part.wanted.get(index);
    if matches!(comparison, Comparison::Contains(_))
        && first_wrong_unit.is_some_and(|wanted| wanted.unit.start < mismatch.offsets.expected)
    {
        mismatch.remark = None;
    }
    // A remark of `numbers` is about the comparison's own offsets, which are never misleading.
    if !matches!(comparison, Comparison::Numbers { .. }) {
        mismatch.offsets = Offsets {
            expected: part
                .wanted
                .get(index)
                .map_or(answer.len(), |wanted| wanted.unit.start),
            actual: match (part.printed.get(index), analysis.shape) {
                (Some(printed), _) => printed.unit.start,
                (None, Shape::Text(TextFault::NoAnswer)) => start_of_last_line(output),
                (None, _) => output.len(),
            },
        };
    }
    if let Comparison::Ending { .. } = comparison {
        mismatch.remark = remark_for_ending(analysis.shape, missing_line, answer);
    }
    analysis
}

fn analyse_output_without_answer(output: &[u8]) -> Analysis {
    match last_visible_offset(output) {
        Some(last) if !PROMPT_ENDS.contains(&output[last]) => Analysis::new(
            Shape::Text(TextFault::NoAnswer),
            Some(WrongSpot::LastWithoutAnswer(last)),
        ),
        _ => Analysis::new(
            Shape::MissingLines(Lines::All),
            Some(WrongSpot::StoppedShort),
        ),
    }
}

fn classify_part(part: &ComparedPart) -> Analysis {
    let answer = &joined(&part.wanted);
    let output = &joined(&part.printed);
    let Some(mismatch) = compare_tokens(answer, output, None) else {
        return Analysis::new(Shape::OTHER, None);
    };
    let texts = Texts {
        answer,
        output,
        // None of these comparisons looks at the spacing between units.
        comparison: &Comparison::Tokens { tolerance: None },
    };
    let (shape, slip) = texts.shape_and_slip(mismatch.offsets);
    Analysis {
        slip,
        ..Analysis::new(shape, None)
    }
}

fn spot_of_unit(part: &ComparedPart, index: usize, is_line_missing: bool) -> WrongSpot {
    let printed = part.printed.get(index);
    let continues_a_line = part
        .wanted
        .get(index)
        .is_some_and(|wanted| !wanted.starts_a_line);
    let has_line_ended = printed.is_none_or(|next| next.starts_a_line);
    match printed {
        Some(next) if is_line_missing => WrongSpot::AfterMissingLine(next.unit.start),
        _ if index > 0 && continues_a_line && has_line_ended => {
            WrongSpot::EndOfShortLine(part.printed[index - 1].unit.start)
        }
        Some(wrong) => WrongSpot::FirstWrongCharacter(wrong.unit.start),
        None => WrongSpot::StoppedShort,
    }
}

fn start_of_last_line(output: &[u8]) -> usize {
    memchr::memrchr(b'\n', output.trim_ascii_end()).map_or(0, |line_end| line_end + 1)
}

/// `None` leaves it to the usual "expected `x`, got `y`".
fn remark_for_ending(shape: Shape, missing_line: Option<String>, answer: &[u8]) -> Option<String> {
    if let Some(line) = missing_line {
        return Some(format!("`{line}` is missing"));
    }
    let quoted_answer = text::one_line(answer.trim_ascii(), MAX_QUOTED_LENGTH);
    (shape == Shape::Text(TextFault::NoAnswer))
        .then(|| format!("the output does not end with `{quoted_answer}`"))
}
