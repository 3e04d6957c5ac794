//! Tests of shapes, wrong spots and slips.

use std::sync::Arc;

use proptest::prelude::*;

use super::{Lines, Rejection, Shape, ShapeKind, SpacingFault, TextFault, WrongSpot};
use crate::compare::{Comparison, Contains, IcpcRule, JutgeRule, Pattern};

fn ending(answers: &[&str]) -> Comparison {
    let mut comparison = Comparison::Ending {
        tolerance: None,
        answers: Arc::default(),
    };
    comparison.set_all_answers(&Vec::from_iter(
        answers.iter().map(|answer| answer.as_bytes()),
    ));
    comparison
}

fn contains() -> Comparison {
    Comparison::Contains(Contains::new(None))
}

#[track_caller]
fn reject(comparison: &Comparison, answer: &str, output: &str) -> Rejection {
    let rejection = comparison.rejection(b"", answer.as_bytes(), output.as_bytes());
    rejection.expect("the output is wrong")
}

/// `marked_output` has a `^` before the byte that is to blame, or none if it stops short.
#[track_caller]
fn assert_analysis(comparison: &Comparison, answer: &str, marked_output: &str, shape: Shape) {
    let analysis = reject(comparison, answer, &marked_output.replace('^', "")).analysis;
    assert_eq!(analysis.shape, shape, "{marked_output:?}");
    let offset = analysis.wrong_spot.map(WrongSpot::offset);
    assert_eq!(offset, Some(marked_output.find('^')), "{marked_output:?}");
}

const OTHER_WORD: Shape = Shape::Text(TextFault::OtherWord);
const WRONG_NUMBER: Shape = Shape::Number { has_words: true };
const WRONG_BARE_NUMBER: Shape = Shape::Number { has_words: false };
const SIX_DECIMALS_FOR_TWO: Shape = Shape::Decimals {
    wanted: Some(2),
    has_too_many: true,
    has_default_count: true,
};

#[test]
fn each_shape_is_found_in_a_whole_output() {
    let capitals = |has_other_spacing| Shape::Capitals { has_other_spacing };
    for (answer, output, shape) in [
        ("4\n", " \n", Shape::Empty),
        ("a\nb\nc\n", "a\nb\n", Shape::MissingLines(Lines::Last)),
        ("a\nb\nc\n", "^b\nc\n", Shape::MissingLines(Lines::First)),
        ("a\nb\nc\n", "a\n^c\n", Shape::MissingLines(Lines::OneOther)),
        ("a\nb\nc\n", "a", Shape::MissingLines(Lines::SeveralAtEnd)),
        ("4\n", "^Enter n:\n4\n", Shape::ExtraLines(Lines::First)),
        ("", "^4\n", Shape::ExtraLines(Lines::All)),
        ("a 1\nb 2\n", "^b 2\na 1\n", Shape::LineOrder),
        ("1, 2, 3\n", "^3, 2, 1\n", Shape::WordOrder),
        ("Yes\n", "Y^ES\n", capitals(false)),
        ("Yes it is\n", "^yes  it is\n", capitals(true)),
        ("Area: 3.14\n", "Area: 3.14^1593\n", SIX_DECIMALS_FOR_TWO),
        ("007\n", "^7\n", Shape::NumberForm),
        ("Area: 3.15\n", "Area: 3.1^41593\n", WRONG_NUMBER),
        ("5.25\n", "^5\n", WRONG_BARE_NUMBER),
        ("123\n", "1^2\n", WRONG_BARE_NUMBER),
        (
            "Passed: 3\n",
            "Pas^ed: 3\n",
            Shape::Text(TextFault::Spelling),
        ),
        (
            "It is 3.\n",
            "It is ^3\n",
            Shape::Text(TextFault::Punctuation),
        ),
        ("1 2 3\n", "1 ^2", Shape::Text(TextFault::SomeMissing)),
        ("4\n", "^Sum 4\n", Shape::Text(TextFault::SomeExtra)),
        ("odd\n", "^even\n", OTHER_WORD),
        ("ab\n", "ab^\x01\n", Shape::Text(TextFault::Garbage)),
        (
            "1 2 3\n",
            "1^23\n",
            Shape::Spacing(SpacingFault::MissingSpace),
        ),
        ("12 3\n", "^1 23\n", WRONG_BARE_NUMBER),
        ("odd\n", "^an even one\n", Shape::OTHER),
    ] {
        assert_analysis(&Comparison::LINES, answer, output, shape);
    }
}

#[test]
fn the_first_fault_in_spacing_is_named() {
    for (answer, output, fault) in [
        ("4\n", "4", SpacingFault::MissingLastLineEnd),
        ("4", "4\n", SpacingFault::ExtraLastLineEnd),
        ("1\n2\n", "1 2\n", SpacingFault::MissingLineBreak),
        ("1 2\n", "1\n2\n", SpacingFault::ExtraLineBreak),
        ("1\n\n2\n", "1\n2\n", SpacingFault::MissingBlankLine),
        ("1\n", "\n1\n", SpacingFault::ExtraBlankLine),
        ("n = 1\n", "n =1\n", SpacingFault::MissingSpace),
        ("*\n*\n", "*\n *\n", SpacingFault::ExtraSpace),
        ("1 \n", "1\n", SpacingFault::MissingSpaceAtLineEnd),
        ("1 2\n", "1 2 \n", SpacingFault::ExtraSpaceAtLineEnd),
        ("1 2\n", "1\t2\n", SpacingFault::OtherCharacter),
        ("1\n", "1\r\n", SpacingFault::OtherCharacter),
    ] {
        let shape = reject(&Comparison::Exact, answer, output).analysis.shape;
        assert_eq!(shape, Shape::Spacing(fault), "{output:?}");
    }
}

#[test]
fn what_a_comparison_forgives_is_no_part_of_the_shape() {
    let tolerant = Comparison::Lines {
        tolerance: Some(0.01),
    };
    assert_analysis(
        &tolerant,
        "0.33\n0.5\n",
        "0.333\n",
        Shape::MissingLines(Lines::Last),
    );
    let icpc = Comparison::Icpc(IcpcRule::default());
    assert_analysis(&icpc, "Case 1\n", "CASE ^2\n", WRONG_NUMBER);
    let by_value = Comparison::ByValue(Box::new(Comparison::LINES));
    assert_analysis(&by_value, "{1, 2}\n7\n", "{2, 1}\n^8\n", WRONG_BARE_NUMBER);
    let pattern = Pattern::try_from(r"is (\d+)".to_owned()).unwrap();
    let extract = Comparison::Extract(pattern, Box::new(Comparison::LINES));
    assert_analysis(
        &extract,
        "is 12\n",
        "Enter 3: it is 1^3\n",
        WRONG_BARE_NUMBER,
    );
    let numbers = Comparison::Numbers { tolerance: None };
    assert_analysis(
        &numbers,
        "5 and 3.14\n",
        "5.0, ^3.141593\n",
        SIX_DECIMALS_FOR_TWO,
    );
}

#[test]
fn a_prompt_is_never_blamed() {
    let rows = "row 1\nrow 2\nrow 3\n";
    for comparison in [ending(&[rows]), contains()] {
        for (answer, output, shape) in [
            (
                rows,
                "How many rows? row 1\nrow 2\n",
                Shape::MissingLines(Lines::Last),
            ),
            (
                rows,
                "How many rows? ^row 2\nrow 3\n",
                Shape::MissingLines(Lines::First),
            ),
            (
                rows,
                "Type a number\n^row 2\nrow 3\n",
                Shape::MissingLines(Lines::First),
            ),
            (
                rows,
                "Rows: row 1\n^row 3\n",
                Shape::MissingLines(Lines::OneOther),
            ),
            ("7\n", "Enter 2 numbers: ^8\n", WRONG_BARE_NUMBER),
            ("7\n", "Enter 2 numbers: ", Shape::MissingLines(Lines::All)),
            (
                "Area: 3.14\n",
                "Radius: Area: ^3.141593\n",
                SIX_DECIMALS_FOR_TWO,
            ),
            (
                "Passed: 3\n",
                "Marks: ^Pased: 3\n",
                Shape::Text(TextFault::Spelling),
            ),
            ("sum is X\n", "Text > sum is ^Y\n", OTHER_WORD),
            ("odd number\n", "n: ^even number\n", OTHER_WORD),
            (
                "prime\n",
                "n: composit^e\n",
                Shape::Text(TextFault::NoAnswer),
            ),
        ] {
            assert_analysis(&comparison, answer, output, shape);
        }
    }
}

#[test]
fn lines_in_another_order_are_seen_among_prompts() {
    for comparison in [ending(&[]), contains()] {
        let rejection = reject(&comparison, "low\nhigh\n", "n: high\nlow\n");
        assert_eq!(rejection.analysis.shape, Shape::LineOrder);
    }
}

#[test]
fn ending_names_the_line_that_is_missing() {
    let rows: String = (1..=9).map(|number| format!("row {number}\n")).collect();
    let output = format!("How many? {}", rows.replace("row 9\n", ""));
    let difference = reject(&ending(&[&rows]), &rows, &output).difference;
    assert_eq!(difference.summary, "`row 9` is missing");

    let menu = "Menu\n-----\nMilk 2\n";
    let without_rule = reject(&ending(&[menu]), menu, "Menu\nMilk 2\n").difference;
    assert_eq!(without_rule.summary, "`-----` is missing");
}

#[test]
fn ending_sees_lines_after_the_answer_and_another_cases_answer() {
    let comparison = ending(&["odd\n", "even\n", "not odd\n"]);
    let extra_line = Shape::ExtraLines(Lines::Last);
    assert_analysis(
        &comparison,
        "odd\n",
        "n: odd\n^Thank you very much\n",
        extra_line,
    );
    assert_analysis(&comparison, "odd\n", "n: ^even\n", OTHER_WORD);
    let beside = Shape::Text(TextFault::TextBesideAnswer);
    assert_analysis(&comparison, "odd\n", "n: ^not odd\n", beside);
}

#[test]
fn a_longer_number_is_quoted_whole() {
    let summary = |answer, output| {
        reject(&Comparison::LINES, answer, output)
            .difference
            .summary
    };
    assert_eq!(summary("5\n", "5.0\n"), "expected `5`, got `5.0`");
    assert_eq!(summary("5.0\n", "5\n"), "expected `5.0`, got `5`");
}

#[test]
fn only_one_small_repeated_difference_is_a_slip() {
    for (answer, output, slip) in [
        (
            "Passed: 1\nPassed: 2\n",
            "Pased: 1\nPased: 2\n",
            Some("Passed/Pased"),
        ),
        ("received\n", "recieved\n", Some("received/recieved")),
        ("Sum: 1\n", "Sum= 1\n", Some(":/=")),
        ("Sum 1\n", "Sum 1.\n", Some("/.")),
        ("Passed: 1\n", "Pased: 2\n", None),
        ("Passed: 1\n", "Pased 1\n", None),
        ("possible\n", "impossible\n", None),
        ("grade A\n", "grade B\n", None),
        ("#..#\n", "#.#\n", None),
    ] {
        let found = reject(&Comparison::LINES, answer, output).analysis.slip;
        let text = found.map(|found_slip| format!("{}/{}", found_slip.wanted, found_slip.printed));
        assert_eq!(text.as_deref(), slip, "{output:?}");
    }
}

fn any_comparison() -> impl Strategy<Value = Comparison> {
    prop::sample::select(vec![
        Comparison::LINES,
        Comparison::Exact,
        Comparison::Tokens { tolerance: None },
        Comparison::Numbers { tolerance: None },
        Comparison::Jutge(JutgeRule::STANDARD),
        Comparison::ByValue(Box::new(Comparison::LINES)),
        ending(&["a + 1"]),
        contains(),
    ])
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_wrong_spot_lies_in_the_output(
        comparison in any_comparison(),
        answer in "[aA1 .:+{}é\r\n-]{0,14}",
        output in "[aA1 .:+{}é\r\n-]{0,14}",
    ) {
        let rejection = comparison.rejection(b"", answer.as_bytes(), output.as_bytes());
        let offset = rejection.and_then(|found| found.analysis.wrong_spot?.offset());
        prop_assert!(offset.is_none_or(|found| found < output.len()));
    }

    #[test]
    fn a_line_that_is_left_out_is_missing_whatever_the_prompt(
        numbers in prop::collection::btree_set(1..99_u32, 2..9),
        position in any::<prop::sample::Index>(),
        prompt in "(Give [1-9] rows?[:?>] |)",
    ) {
        let mut lines: Vec<String> = numbers.iter().map(|number| format!("row {number}\n")).collect();
        let answer = lines.concat();
        lines.remove(position.index(lines.len()));
        for comparison in [ending(&[&answer]), contains()] {
            let rejection = reject(&comparison, &answer, &(prompt.clone() + &lines.concat()));
            prop_assert_eq!(rejection.analysis.shape.kind(), ShapeKind::MissingLines);
        }
    }
}
