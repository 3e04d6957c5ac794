//! Tests each way of comparing an output with an answer. The verdicts are `Ac` (accepted), `Pe`
//! (presentation error: only spacing or letter case is wrong) and `Wa` (wrong answer).

use std::sync::Arc;

use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::{Comparison, Difference, IcpcRule, JutgeRule, SIDE_WIDTH, fingerprint};
use crate::text::BOM;
use crate::verdict::Verdict::{self, Ac, Pe, Wa};

fn verdict(comparison: &Comparison, expected: &str, actual: &str) -> Verdict {
    match comparison.check(expected.as_bytes(), actual.as_bytes()) {
        Some(mismatch) => mismatch.verdict,
        None => Ac,
    }
}

/// The comparison of ICPC problem packages, with these validator flags.
fn icpc(flags: &str) -> Comparison {
    let flags: Vec<String> = flags.split_whitespace().map(str::to_owned).collect();
    Comparison::Icpc(IcpcRule::from_flags(&flags).unwrap())
}

/// The comparison of the online judge Jutge.org that accepts the lines in any order.
fn jutge_elastic() -> Comparison {
    Comparison::Jutge(JutgeRule::Elastic {
        separator: "\n".into(),
        spacing_verdict: Pe,
    })
}

/// The comparison that accepts an output which ends with the answer. It must know the `answers` to
/// all cases, so that it can reject `not prime` where `prime` is expected.
fn ending(answers: &[&str]) -> Comparison {
    let mut comparison = Comparison::Ending {
        tolerance: None,
        answers: Arc::default(),
    };
    let answer_bytes: Vec<&[u8]> = answers.iter().map(|answer| answer.as_bytes()).collect();
    comparison.set_all_answers(&answer_bytes);
    comparison
}

#[test]
fn jutges_standard_and_loose_checkers_follow_its_published_table() {
    let standard = Comparison::Jutge(JutgeRule::STANDARD);
    // The loose checker is the standard one, except that it accepts wrong spacing and letter case.
    let loose = Comparison::Jutge(JutgeRule::Standard {
        spacing_verdict: Ac,
    });
    let expected = "a1 water\nb2 sunk\n";
    for (actual, standard_verdict, loose_verdict) in [
        ("a1 water\r\nb2 sunk\r\n", Ac, Ac),
        ("a1 water\rb2 sunk\r", Ac, Ac),
        ("a1 water\nb2 sunk", Pe, Ac),
        ("A1 WATER\nb2 sunk\n", Pe, Ac),
        ("a1 water \nb2 sunk\n\n", Pe, Ac),
        ("a1\twater b2 sunk\n", Pe, Ac),
        ("a1water\nb2 sunk\n", Wa, Wa),
        ("", Wa, Wa),
        // Neither a byte order mark nor a form feed counts as spacing.
        ("\u{FEFF}a1 water\nb2 sunk\n", Wa, Wa),
        ("a1 water\x0Cb2 sunk\n", Wa, Wa),
    ] {
        assert_eq!(
            verdict(&standard, expected, actual),
            standard_verdict,
            "{actual:?}"
        );
        assert_eq!(
            verdict(&loose, expected, actual),
            loose_verdict,
            "{actual:?}"
        );
    }
}

#[test]
fn jutges_elastic_checker_allows_any_order() {
    assert_eq!(verdict(&jutge_elastic(), "a\nb\n", "b\na\n"), Ac);
    assert_eq!(verdict(&jutge_elastic(), "a\nb\n", "B \na\n"), Pe);
    assert_eq!(verdict(&jutge_elastic(), "a\nb\n", "b\na\na\n"), Wa);
}

#[test]
fn jutges_doubly_elastic_checker_allows_any_order_at_both_levels() {
    // The output is a list of lists. Both the lines and the numbers in a line may be reordered.
    let comparison = Comparison::Jutge(JutgeRule::DoublyElastic {
        separators: ["\n".into(), ",".into()],
        brackets: ["{".into(), "}".into()],
        spacing_verdict: Pe,
    });
    let expected = "{1,2}\n{3}\n";
    assert_eq!(verdict(&comparison, expected, "{3}\n{2,1}\n"), Ac);
    assert_eq!(verdict(&comparison, expected, "{3}\n\n{2,1}\n"), Pe);
    assert_eq!(verdict(&comparison, expected, "{1}\n{2,3}\n"), Wa);
    assert_eq!(verdict(&comparison, expected, "1,2\n{3}\n"), Wa);
}

#[test]
fn jutges_epsilon_checker_needs_one_close_number_on_each_line() {
    let epsilon = Comparison::Jutge(JutgeRule::Epsilon {
        epsilon: 0.01,
        relative: false,
    });
    assert_eq!(verdict(&epsilon, "1.00\n2\n", "1.01\n2.005\n"), Ac);
    for actual in ["1.02\n2\n", "nan\n2\n", "1.00 2\n", "1.00\n"] {
        assert_eq!(verdict(&epsilon, "1.00\n2\n", actual), Wa, "{actual:?}");
    }
}

#[test]
fn icpc_ignores_only_letter_case_and_spacing_by_default() {
    assert_eq!(verdict(&icpc(""), "Yes 1\n", " yes\n1"), Ac);
    assert_eq!(verdict(&icpc(""), "1", "1.0"), Wa);
}

#[test]
fn icpc_flags_make_letter_case_and_spacing_count() {
    assert_eq!(verdict(&icpc("case_sensitive"), "Yes", "yes"), Wa);

    let space_sensitive = icpc("space_change_sensitive");
    assert_eq!(verdict(&space_sensitive, "a b\n", "A b\n"), Ac);
    assert_eq!(verdict(&space_sensitive, "a b\n", "a b"), Wa);
}

#[test]
fn an_icpc_tolerance_is_also_relative_unless_it_is_called_absolute() {
    // The numbers differ by 1, which is a relative error of only 1e-9.
    let absolute_or_relative = icpc("float_tolerance 1e-6");
    assert_eq!(
        verdict(&absolute_or_relative, "1000000007", "1000000008"),
        Ac
    );

    let absolute = icpc("float_absolute_tolerance 1e-6");
    assert_eq!(verdict(&absolute, "1000000007", "1000000008"), Wa);
}

#[test]
fn an_icpc_tolerance_needs_a_number() {
    assert!(IcpcRule::from_flags(&["float_tolerance".into()]).is_err());
}

#[test]
fn an_output_may_end_with_the_answer_but_not_with_another_cases_answer() {
    let comparison = ending(&["prime", "not prime", "yes", "no", "4", "6", "-6", "A", "A+"]);
    for (expected, actual, right_verdict) in [
        ("prime", "7 is prime.", Ac),
        ("prime", "7 is not prime", Wa),
        // A program must not pass by printing several answers. But a prompt may mention them.
        ("no", "yes no", Wa),
        ("no", "Again (no/yes)? no", Ac),
        ("no", "Answer: No", Pe),
        // Numbers are compared by their values.
        ("6", "2 + 4 = 6.0", Ac),
        // `not` and `prime` are on different lines here, so they do not form `not prime`.
        ("prime", "I say if it is prime or not\nprime", Ac),
        ("no", "yes\nno", Wa),
        ("A+", "Grade: A+", Ac),
        ("A+", "Grade: A-", Wa),
        ("A", "Grade: A+", Wa),
        ("6", "4 6", Wa),
        ("6", "Sum: 16", Wa),
        ("6", "Sum: -6", Wa),
        ("6", "", Wa),
    ] {
        assert_eq!(
            verdict(&comparison, expected, actual),
            right_verdict,
            "{actual}"
        );
    }
}

/// Random text that is mostly awkward fragments, with some stray bytes and long words.
fn any_text() -> impl Strategy<Value = Vec<u8>> {
    let fragments = vec![
        "a", "A", "1", ".5", "-", "e9", " ", "\t", "\n", "\r", "\r\n", "é", "·", "語", "\u{FEFF}",
        "\x1b",
    ];
    // Each number says how often that kind of piece is drawn, compared with the others.
    let any_piece = prop_oneof![
        8 => prop::sample::select(fragments).prop_map(|fragment| fragment.as_bytes().to_vec()),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
        1 => Just(vec![b'x'; 40]),
    ];
    prop::collection::vec(any_piece, 0..12).prop_map(|pieces| pieces.concat())
}

/// A random answer and a random output that start alike.
fn any_answer_and_output() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    (any_text(), any_text(), any_text()).prop_map(|(start, answer_end, output_end)| {
        let answer = [start.clone(), answer_end].concat();
        let output = [start, output_end].concat();
        (answer, output)
    })
}

fn various_comparisons() -> [Comparison; 8] {
    let tolerance = Some(0.1);
    [
        Comparison::Exact,
        Comparison::LINES,
        Comparison::Lines { tolerance },
        Comparison::Tokens { tolerance },
        Comparison::Jutge(JutgeRule::STANDARD),
        Comparison::Jutge(JutgeRule::Epsilon {
            epsilon: 0.1,
            relative: true,
        }),
        jutge_elastic(),
        icpc("space_change_sensitive float_tolerance 0.1"),
    ]
}

fn assert_fits_and_is_printable(difference: &Difference) {
    // A difference shows the answer and the output side by side, each at most `SIDE_WIDTH` wide.
    // The caret is the `^` that points at the first wrong character.
    let (caret_row, caret_column) = difference.caret;
    assert!(caret_row < difference.rows.len());
    assert!(caret_column <= SIDE_WIDTH);

    for row in &difference.rows {
        for side in [&row.expected, &row.actual] {
            let Some((_line_number, line)) = side else {
                continue;
            };
            assert!(line.width() <= SIDE_WIDTH, "{line:?}");
            assert!(!line.contains(char::is_control), "{line:?}");
        }
    }
}

/// What the `lines` comparison looks at, written in the simplest way rather than the fastest.
fn normalise_lines(bytes: &[u8]) -> String {
    let without_bom = bytes.strip_prefix(BOM).unwrap_or(bytes);
    // Each byte becomes one character, so that bytes which are not UTF-8 stay distinct.
    let text: String = without_bom.iter().copied().map(char::from).collect();
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> = text
        .split('\n')
        .map(|line| line.trim_end_matches([' ', '\t']))
        .collect();
    lines.join("\n").trim_end_matches('\n').to_owned()
}

/// Prints each number on a line of its own, after the prompt.
fn print_numbers(prompt: &str, numbers: &[i32]) -> String {
    numbers
        .iter()
        .map(|number| format!("{prompt}{number}\n"))
        .collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn every_difference_is_drawn_within_bounds((expected, actual) in any_answer_and_output()) {
        for comparison in various_comparisons() {
            if let Some(mismatch) = comparison.check(&expected, &actual) {
                assert_fits_and_is_printable(&Difference::new(&expected, &actual, &mismatch));
            }
        }
    }

    #[test]
    fn lines_agrees_with_its_simple_definition((expected, actual) in any_answer_and_output()) {
        let should_match = normalise_lines(&expected) == normalise_lines(&actual);
        prop_assert_eq!(Comparison::LINES.check(&expected, &actual).is_none(), should_match);
        // A fingerprint is a hash of an output, which must ignore just what `lines` ignores.
        prop_assert_eq!(fingerprint(&expected) == fingerprint(&actual), should_match);
    }

    #[test]
    fn prompts_are_ignored_but_a_wrong_or_extra_number_is_not(
        numbers in prop::collection::vec(-999_i32..999, 1..5),
        prompt in "[a-zé ]{0,8}: ",
        // `\PC` is any character but a control character.
        noise in "\\PC{0,12}",
    ) {
        let expected = print_numbers("", &numbers);
        let wrong_numbers: Vec<i32> = numbers.iter().map(|number| number + 1).collect();
        let wrong_output = print_numbers(&prompt, &wrong_numbers);

        // `Numbers` allows a prompt before each number, and `ending` only before the whole answer.
        for (comparison, right_output) in [
            (Comparison::Numbers { tolerance: None }, print_numbers(&prompt, &numbers)),
            (ending(&[&expected]), format!("{prompt}{expected}")),
        ] {
            let accepts = |output: &str| {
                let no_input = b"";
                comparison.difference(no_input, expected.as_bytes(), output.as_bytes()).is_none()
            };
            let with_extra_number = format!("{right_output}{noise} 1000");
            prop_assert!(accepts(&right_output));
            prop_assert!(!accepts(&wrong_output));
            prop_assert!(!accepts(&with_extra_number));
        }
    }
}
