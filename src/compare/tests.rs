//! Tests each way of comparing an output with an answer. The verdicts are `Ac` (accepted), `Pe`
//! (presentation error: only spacing or letter case is wrong) and `Wa` (wrong answer).

use std::sync::Arc;

use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::{
    Comparison, Difference, IcpcRule, JutgeRule, Pattern, SIDE_WIDTH, find_answer_inside,
    fingerprint,
};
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

/// Jutge's comparison for lists such as `{1,2}`, which have `separator` between them. Both the
/// lists and the numbers in a list may be reordered.
fn jutge_doubly_elastic(separator: &str) -> Comparison {
    Comparison::Jutge(JutgeRule::DoublyElastic {
        separators: [separator.into(), ",".into()],
        brackets: ["{".into(), "}".into()],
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
fn a_byte_order_mark_matters_only_to_the_exact_comparison() {
    let tokens = Comparison::Tokens { tolerance: None };
    let output = "\u{FEFF}12\n";
    assert_eq!(verdict(&Comparison::LINES, "12\n", output), Ac);
    assert_eq!(verdict(&tokens, "12\n", output), Ac);
    assert_ne!(verdict(&Comparison::Exact, "12\n", output), Ac);
}

#[test]
fn the_answer_in_latin_1_is_accepted_unless_bytes_are_compared() {
    let expected = "un café crème\n".as_bytes();
    let right_output = b"un caf\xE9 cr\xE8me\n";
    let wrong_output = b"un caf\xE9 cr\xE9me\n";
    assert!(Comparison::LINES.check(expected, right_output).is_none());
    assert!(Comparison::LINES.check(expected, wrong_output).is_some());
    assert!(Comparison::Exact.check(expected, right_output).is_some());
}

#[test]
fn an_answer_in_latin_1_is_accepted_after_a_long_prompt() {
    let comparison = ending(&["café crème\n"]);
    let expected = "café crème\n".as_bytes();
    let right_output = b"What would you like to drink today? caf\xE9 cr\xE8me\n";
    let wrong_output = b"What would you like to drink today? caf\xE9 cr\xE9me\n";
    assert!(comparison.check(expected, right_output).is_none());
    assert!(comparison.check(expected, wrong_output).is_some());
}

#[test]
fn a_tolerance_allows_other_ways_to_write_a_decimal_number() {
    let comparison = Comparison::Tokens {
        tolerance: Some(0.001),
    };
    assert_eq!(verdict(&comparison, "0.5", ".5"), Ac);
    assert_eq!(verdict(&comparison, "1e-2", "0.0101"), Ac);
}

#[test]
fn among_other_characters_only_a_decimal_number_gets_the_tolerance() {
    let comparison = Comparison::Tokens {
        tolerance: Some(0.001),
    };
    assert_eq!(verdict(&comparison, "(1,0.5)", "(1,0.5001)"), Ac);
    assert_eq!(verdict(&comparison, "id007", "id7"), Wa);
}

#[test]
fn numbers_rejects_an_output_that_stops_early() {
    let comparison = Comparison::Numbers { tolerance: None };
    assert_eq!(verdict(&comparison, "3 4\n", "First: 3\n"), Wa);
    assert_eq!(verdict(&comparison, "3 4\n", ""), Wa);
}

#[test]
fn a_zero_at_the_end_of_an_exponent_counts() {
    let comparison = Comparison::Numbers { tolerance: None };
    assert_eq!(verdict(&comparison, "1.5e10", "1.5e1"), Wa);
    assert_eq!(verdict(&comparison, "1.5E10", "1.5E1"), Wa);
}

#[test]
fn a_pattern_without_groups_extracts_its_whole_matches() {
    let pattern = Pattern::try_from(r"x=\d+".to_owned()).unwrap();
    assert_eq!(pattern.extract_matches(b"x=1, y=5, x=2"), b"x=1\nx=2\n");
}

#[test]
fn a_group_that_captures_nothing_extracts_no_line() {
    let pattern = Pattern::try_from(r"x=(\d*)".to_owned()).unwrap();
    assert_eq!(pattern.extract_matches(b"x=1, x=, x=2"), b"1\n2\n");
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
    let comparison = jutge_doubly_elastic("\n");
    let expected = "{1,2}\n{3}\n";
    assert_eq!(verdict(&comparison, expected, "{3}\n{2,1}\n"), Ac);
    assert_eq!(verdict(&comparison, expected, "{3}\n\n{2,1}\n"), Pe);
    assert_eq!(verdict(&comparison, expected, "{1}\n{2,3}\n"), Wa);
    assert_eq!(verdict(&comparison, expected, "1,2\n{3}\n"), Wa);
}

#[test]
fn jutges_doubly_elastic_checker_notices_a_line_ending_that_has_moved() {
    let comparison = jutge_doubly_elastic("\n");
    assert_eq!(verdict(&comparison, "{1,2}\n{3}\n", "{1,2}\n\n{3}"), Pe);
}

#[test]
fn jutges_doubly_elastic_checker_reads_a_blank_text_as_no_lists() {
    let comparison = jutge_doubly_elastic("\n");
    assert_eq!(verdict(&comparison, "", "\n"), Pe);
    assert_eq!(verdict(&comparison, "", "{}\n"), Wa);
}

#[test]
fn jutges_doubly_elastic_checker_can_separate_lists_by_blank_lines() {
    let comparison = jutge_doubly_elastic("\n\n");
    let expected = "{1,2}\n\n{3}\n";
    assert_eq!(verdict(&comparison, expected, "{3}\n\n{2,1}\n"), Ac);
    assert_eq!(verdict(&comparison, expected, "{3}\n\n\n{2,1}\n"), Pe);
}

#[test]
fn jutges_epsilon_checker_needs_one_close_number_on_each_line() {
    let epsilon = Comparison::Jutge(JutgeRule::Epsilon {
        epsilon: 0.01,
        relative: false,
    });
    assert_eq!(verdict(&epsilon, "1.00\n2\n", "1.01\n2.005\n"), Ac);
    for actual in ["1.02\n2\n", "nan\n2\n", "1.00 2\n", "1.00 2\n2\n", "1.00\n"] {
        assert_eq!(verdict(&epsilon, "1.00\n2\n", actual), Wa, "{actual:?}");
    }
}

#[test]
fn jutges_relative_epsilon_grows_with_the_answer() {
    let epsilon = Comparison::Jutge(JutgeRule::Epsilon {
        epsilon: 0.01,
        relative: true,
    });
    assert_eq!(verdict(&epsilon, "1000\n", "1005\n"), Ac);
    assert_eq!(verdict(&epsilon, "1000\n", "1100\n"), Wa);
    assert_eq!(verdict(&epsilon, "0.001\n", "0.002\n"), Wa);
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
fn icpc_rejects_a_wrong_token_even_if_the_spacing_is_right() {
    assert_eq!(
        verdict(&icpc("space_change_sensitive"), "a b\n", "a c\n"),
        Wa
    );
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
fn an_icpc_tolerance_can_be_only_relative() {
    let relative = icpc("float_relative_tolerance 0.01");
    assert_eq!(verdict(&relative, "1000", "1005"), Ac);
    assert_eq!(verdict(&relative, "0.001", "0.002"), Wa);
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
        ("not prime", "8 is not prime", Ac),
        // A program must not pass by printing several answers. But a prompt may mention them.
        ("no", "yes no", Wa),
        ("no", "Again (no/yes)? no", Ac),
        ("no", "Answer: No", Pe),
        // Numbers are compared by their values.
        ("6", "2 + 4 = 6.0", Ac),
        // `not` and `prime` are on different lines here, so they do not form `not prime`.
        ("prime", "I say if it is prime or not\nprime", Ac),
        ("no", "yes\nno", Wa),
        ("no", "Welcome\nyes\nno", Wa),
        // The right answer twice is not two different answers.
        ("no", "no no", Ac),
        ("A+", "Grade: A+", Ac),
        ("A+", "Grade: A-", Wa),
        ("A", "Grade: A+", Wa),
        ("6", "4 6", Wa),
        ("6", "Sum: 16", Wa),
        ("6", "Sum: -6", Wa),
        ("6", "", Wa),
        // The answer must be a whole number or word.
        ("4", ".4", Wa),
        ("4", "Sum: −4", Wa),
        ("4", "1,004", Wa),
        ("4", "1/4", Wa),
        ("4", "Wait...4", Ac),
        ("prime", "non-prime", Wa),
        ("-6", "Sum: −6", Ac),
        ("-6", "Enter two numbers-6", Ac),
        ("6", "Enter two numbers-6", Wa),
        // An output that ends with two answers gives only one of them.
        ("prime", "not: prime", Ac),
        ("not prime", "not: prime", Wa),
        ("not prime", "I say if it is prime or not\nprime", Wa),
        ("prime", "Enter a numbernot prime", Wa),
    ] {
        assert_eq!(
            verdict(&comparison, expected, actual),
            right_verdict,
            "{actual}"
        );
    }
}

#[test]
fn a_number_from_the_input_may_come_before_the_answer() {
    let comparison = ending(&["3", "9"]);
    assert!(
        comparison
            .check_with_input(b"3\n", b"9\n", b"3 9\n")
            .is_none()
    );
    assert!(
        comparison
            .check_with_input(b"-3\n", b"9\n", b"3 9\n")
            .is_some()
    );
}

#[test]
fn an_output_of_only_a_prompt_ends_with_an_empty_answer() {
    assert_eq!(verdict(&ending(&["", "2 3"]), "", "Enter a number: "), Ac);
}

#[test]
fn a_list_may_have_other_separators_though_its_end_is_another_answer() {
    let comparison = ending(&["2 3", "3"]);
    for actual in ["Factors: 2\n3", "Factors 2, 3", "2 -> 3"] {
        assert_eq!(verdict(&comparison, "2 3", actual), Ac, "{actual}");
        assert_eq!(verdict(&comparison, "3", actual), Wa, "{actual}");
    }
}

#[test]
fn a_dash_or_a_point_after_a_word_is_punctuation_if_both_texts_have_it() {
    let numbers = Comparison::Numbers { tolerance: None };
    for (expected, actual, right_verdict) in [
        ("3x-1", "3x - 1", Ac),
        ("3x - 1", "3x-1", Ac),
        ("3x-1", "3x+1", Wa),
        ("Rs.400", "Rs. 400.00", Ac),
        ("Rs.400", "Rs.4", Wa),
        ("192.168.1.10", "192.168.1.1", Wa),
        ("10.10.0.1", "10.1.0.1", Wa),
        ("192.168.1.10", "At 192.168.1.10.", Ac),
    ] {
        assert_eq!(
            verdict(&numbers, expected, actual),
            right_verdict,
            "{actual}"
        );
        assert_eq!(
            verdict(&ending(&[expected]), expected, actual),
            right_verdict,
            "{actual}"
        );
    }
}

#[test]
fn a_verdict_depends_on_a_joiner_only_after_a_word_or_an_echo() {
    for (expected, actual, depends) in [
        ("a 2 b -1", "a-2 b--1", true),
        ("Case-1", "Case 1", true),
        ("a 2", "a-3", false),
        ("a 2", "a -2", false),
        ("x-1", "x+1", false),
        ("4", "(1,4)", true),
        ("4", "1-4", true),
        ("4", "2,4", false),
        ("4", "1,004", false),
        ("4", "1/4", false),
        ("4", ".4", false),
        ("4", "−4", false),
    ] {
        let comparison = ending(&[expected]);
        assert_eq!(verdict(&comparison, expected, actual), Wa, "{actual}");
        let (answer, output) = (expected.as_bytes(), actual.as_bytes());
        let is_right = comparison.is_right_but_for_hyphens(b"1", answer, output)
            || comparison.is_right_but_for_echoes(b"1", answer, output);
        assert_eq!(is_right, depends, "{actual}");
    }
}

#[test]
fn spacing_that_parts_a_number_from_its_sign_or_point_is_a_wrong_answer() {
    for (expected, actual, right_verdict) in [
        ("-4", "- 4", Wa),
        ("1.5", "1. 5", Wa),
        ("3 - 4", "3-4", Pe),
        ("x - 4", "X-4", Pe),
    ] {
        assert_eq!(
            verdict(&Comparison::LINES, expected, actual),
            right_verdict,
            "{actual}"
        );
    }
}

#[test]
fn a_lead_ends_where_the_answer_starts_even_within_a_word_or_a_number() {
    for (expected, actual, closing, cuts_a_number) in [
        ("prime", "Enter a numberprime", "number", false),
        ("-6", "Enter 2 -6", "# ", false),
        ("4", "Enter two numbers.4", "numbers.", false),
        ("-6", "Enter 2-6", "2", true),
        ("5", "Enter number 15", "1", true),
        ("6", "Enter:-6", "Enter:-", true),
        ("4", "Sum: 1/4", "1/", true),
    ] {
        let lead = ending(&[expected])
            .find_lead(expected.as_bytes(), actual.as_bytes())
            .unwrap();
        assert_eq!(&actual[lead.end..], expected);
        assert_eq!(lead.closing, closing);
        assert_eq!(lead.cuts_a_number, cuts_a_number, "{actual}");
    }
}

#[test]
fn an_answer_is_found_among_other_text_only_if_all_of_it_is_there() {
    let is_found = |expected: &str, actual: &str| {
        find_answer_inside(expected.as_bytes(), actual.as_bytes(), Some(0.01)).is_some()
    };
    assert!(is_found("3 4", "They are 3 and 4"));
    assert!(is_found("0.5", "> 0.501"));
    assert!(!is_found("3 4", "They are 3 and 5"));
    assert!(!is_found("", "They are 3 and 4"));
    assert!(!is_found("4", "3 4"));
    assert!(!is_found("4", "-4"));
}

fn exact_difference(expected: &str, actual: &str) -> Difference {
    let no_input = b"";
    let rejection = Comparison::Exact.rejection(no_input, expected.as_bytes(), actual.as_bytes());
    rejection.unwrap().difference
}

/// Writes each row as the answer's line, then `=` or `!=`, and then the output's line.
fn describe_rows(difference: &Difference) -> Vec<String> {
    let mut descriptions = Vec::new();
    for row in &difference.rows {
        let [expected, actual] = [&row.expected, &row.actual]
            .map(|side| side.as_ref().map_or("(none)", |(_number, line)| line));
        let sign = if row.differs { "!=" } else { "=" };
        descriptions.push(format!("{expected} {sign} {actual}"));
    }
    descriptions
}

#[test]
fn a_missing_line_is_shown_beside_a_blank() {
    let difference = exact_difference("a\nb\nc\n", "b\nc\n");
    assert_eq!(
        describe_rows(&difference),
        ["a != (none)", "b = b", "c = c"]
    );
}

#[test]
fn lines_stay_in_their_places_if_moving_them_explains_no_more() {
    let difference = exact_difference("a\nb\n", "b\na\n");
    assert_eq!(describe_rows(&difference), ["a != b", "b != a"]);
}

#[test]
fn a_wrong_line_ending_is_drawn_and_marked_on_the_first_line_that_has_it() {
    let difference = exact_difference("a\nb\n", "a\r\nb\r\n");
    assert_eq!(describe_rows(&difference), ["a↵ != a\\r↵", "b = b"]);
}

#[test]
fn two_lines_are_shown_above_a_difference() {
    let difference = exact_difference("a\nb\nc\nd\n", "a\nb\nc\nx\n");
    assert_eq!(describe_rows(&difference), ["b = b", "c = c", "d != x"]);
}

#[test]
fn a_line_is_scrolled_only_if_its_difference_is_far_to_the_right() {
    for (common_start, drawn_output, caret_column) in [
        ("abcdefghijklmnop", "abcdefghijklmnop2", 16),
        ("abcdefghijklmnopqrstuvwxyz", "…opqrstuvwxyz2", 13),
        // Each `·` has two bytes, which are never parted.
        ("····ab", "…\\u{B7}ab2", 9),
    ] {
        let difference = exact_difference(&format!("{common_start}1"), &format!("{common_start}2"));
        assert_eq!(difference.differing_line().actual.unwrap(), drawn_output);
        assert_eq!(difference.caret, (0, caret_column), "{common_start}");
    }
}

#[test]
fn a_summary_names_the_character_if_the_word_is_too_long_to_quote() {
    assert_eq!(
        exact_difference("ab1", "ab2").summary,
        "expected `ab1`, got `ab2`"
    );

    let long_start = "x".repeat(30);
    let difference = exact_difference(&format!("{long_start}1"), &format!("{long_start}2"));
    assert_eq!(difference.summary, "expected '1', got '2'");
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

fn various_comparisons() -> [Comparison; 10] {
    let tolerance = Some(0.1);
    [
        Comparison::Exact,
        Comparison::LINES,
        Comparison::Lines { tolerance },
        Comparison::Tokens { tolerance },
        Comparison::Numbers { tolerance },
        ending(&["a", "1 a", "1"]),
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
        if let Some(lead) = find_answer_inside(&expected, &actual, None).and_then(|inside| inside.lead) {
            prop_assert!(lead.end < actual.len());
        }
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
    fn no_output_ends_with_two_different_answers(
        answers in prop::collection::btree_set("((not|a|nota|1|-1|11) ){1,3}", 2..6),
        output in "((not|a|1|-1)( |: |\n|\\? | > |-|/|\\.)?){1,5}",
    ) {
        let answers: Vec<&str> = answers.iter().map(String::as_str).collect();
        let comparison = ending(&answers);
        let passed: Vec<&&str> = answers
            .iter()
            .filter(|answer| verdict(&comparison, answer, &output) == Ac)
            .collect();
        prop_assert!(passed.len() <= 1, "{passed:?}");
        if !passed.is_empty() {
            prop_assert!(comparison.gives_an_answer(output.as_bytes()));
        }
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
                comparison.rejection(no_input, expected.as_bytes(), output.as_bytes()).is_none()
            };
            let with_extra_number = format!("{right_output}{noise} 1000");
            prop_assert!(accepts(&right_output));
            prop_assert!(!accepts(&wrong_output));
            prop_assert!(!accepts(&with_extra_number));
        }
    }
}
