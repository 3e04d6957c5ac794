use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::verdict::Verdict::{Ac, Pe, Wa};

fn verdict(comparison: &Comparison, expected: &str, actual: &str) -> Verdict {
    comparison
        .check(expected.as_bytes(), actual.as_bytes())
        .map_or(Ac, |mismatch| mismatch.verdict)
}

fn icpc(flags: &str) -> Comparison {
    let flags: Vec<String> = flags.split_whitespace().map(str::to_owned).collect();
    Comparison::Icpc(IcpcRule::from_flags(&flags).unwrap())
}

fn elastic() -> Comparison {
    Comparison::Jutge(JutgeRule::Elastic {
        separator: "\n".into(),
        misspaced: Pe,
    })
}

#[test]
fn jutge_standard_and_loosy_follow_the_published_table() {
    let loosy = Comparison::Jutge(JutgeRule::Standard { misspaced: Ac });
    for (actual, standard, loose) in [
        ("a1 water\r\nb2 sunk\r\n", Ac, Ac),
        ("a1 water\rb2 sunk\r", Ac, Ac),
        ("a1 water\nb2 sunk", Pe, Ac),
        ("A1 WATER\nb2 sunk\n", Pe, Ac),
        ("a1 water \nb2 sunk\n\n", Pe, Ac),
        ("a1\twater b2 sunk\n", Pe, Ac),
        ("a1water\nb2 sunk\n", Wa, Wa),
        ("", Wa, Wa),
        ("\u{FEFF}a1 water\nb2 sunk\n", Wa, Wa),
        ("a1 water\x0Cb2 sunk\n", Wa, Wa),
    ] {
        let expected = "a1 water\nb2 sunk\n";
        assert_eq!(
            verdict(&Comparison::Jutge(JutgeRule::STANDARD), expected, actual),
            standard,
            "{actual:?}"
        );
        assert_eq!(verdict(&loosy, expected, actual), loose, "{actual:?}");
    }
}

#[test]
fn jutge_elastic_frees_the_order_and_epsilon_the_last_digits() {
    assert_eq!(verdict(&elastic(), "a\nb\n", "b\na\n"), Ac);
    assert_eq!(verdict(&elastic(), "a\nb\n", "B \na\n"), Pe);
    assert_eq!(verdict(&elastic(), "a\nb\n", "b\na\na\n"), Wa);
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
fn icpc_flags_tighten_and_loosen_the_default() {
    assert_eq!(verdict(&icpc(""), "Yes 1\n", " yes\n1"), Ac);
    assert_eq!(verdict(&icpc(""), "1", "1.0"), Wa);
    assert_eq!(verdict(&icpc("case_sensitive"), "Yes", "yes"), Wa);
    assert_eq!(
        verdict(&icpc("space_change_sensitive"), "a b\n", "A b\n"),
        Ac
    );
    assert_eq!(verdict(&icpc("space_change_sensitive"), "a b\n", "a b"), Wa);
    assert_eq!(
        verdict(&icpc("float_tolerance 1e-6"), "1000000007", "1000000008"),
        Ac
    );
    assert_eq!(
        verdict(
            &icpc("float_absolute_tolerance 1e-6"),
            "1000000007",
            "1000000008"
        ),
        Wa
    );
    assert!(IcpcRule::from_flags(&["float_tolerance".into()]).is_err());
}

fn outputs() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "a", "A", "1", ".5", "-", "e9", " ", "\t", "\n", "\r", "\r\n", "é", "·", "語", "\u{FEFF}",
        "\x1b",
    ];
    let piece = prop_oneof![
        8 => prop::sample::select(pieces.to_vec()).prop_map(|piece| piece.as_bytes().to_vec()),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
        1 => Just(vec![b'x'; 40]),
    ];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_mismatch_draws_within_bounds(head in outputs(), left in outputs(), right in outputs()) {
        let (expected, actual) = ([&head[..], &left].concat(), [&head[..], &right].concat());
        for comparison in [
            Comparison::Exact,
            Comparison::LINES,
            Comparison::Lines { tolerance: Some(0.1) },
            Comparison::Tokens { tolerance: Some(0.1) },
            Comparison::Jutge(JutgeRule::STANDARD),
            Comparison::Jutge(JutgeRule::Epsilon { epsilon: 0.1, relative: true }),
            elastic(),
            icpc("space_change_sensitive float_tolerance 0.1"),
        ] {
            let Some(mismatch) = comparison.check(&expected, &actual) else { continue };
            let difference = Difference::new(&expected, &actual, &mismatch);
            prop_assert!(difference.caret.0 < difference.rows.len() && difference.caret.1 <= SIDE_WIDTH);
            for (_, side) in difference.rows.iter().flat_map(|row| row.expected.iter().chain(&row.actual)) {
                prop_assert!(side.width() <= SIDE_WIDTH && !side.contains(char::is_control), "{side:?}");
            }
        }
    }

    #[test]
    fn lines_agrees_with_its_plain_definition(head in outputs(), left in outputs(), right in outputs()) {
        let plain = |bytes: &[u8]| {
            let text: String = bytes.strip_prefix(BOM).unwrap_or(bytes).iter().map(|&b| char::from(b)).collect();
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            let lines: Vec<&str> = text.split('\n').map(|line| line.trim_end_matches([' ', '\t'])).collect();
            lines.join("\n").trim_end_matches('\n').to_owned()
        };
        let (expected, actual) = ([&head[..], &left].concat(), [&head[..], &right].concat());
        let same = plain(&expected) == plain(&actual);
        prop_assert_eq!(Comparison::LINES.check(&expected, &actual).is_none(), same);
        prop_assert_eq!(fingerprint(&expected) == fingerprint(&actual), same);
    }
}

fn ending(answers: &[&str]) -> Comparison {
    let mut comparison = Comparison::Ending {
        tolerance: None,
        answers: Default::default(),
    };
    comparison.learn(
        &answers
            .iter()
            .map(|answer| answer.as_bytes())
            .collect::<Vec<_>>(),
    );
    comparison
}

#[test]
fn an_ending_is_the_answer_unless_the_text_before_it_makes_another() {
    let comparison = ending(&["prime", "not prime", "yes", "no", "4", "6", "-6", "A", "A+"]);
    for (expected, actual, verdict) in [
        ("prime", "7 is prime.", None),
        ("prime", "7 is not prime", Some(Verdict::Wa)),
        ("no", "yes no", Some(Verdict::Wa)),
        ("no", "Again (no/yes)? no", None),
        ("no", "Answer: No", Some(Verdict::Pe)),
        ("6", "2 + 4 = 6.0", None),
        ("prime", "I say if it is prime or not\nprime", None),
        ("no", "yes\nno", Some(Verdict::Wa)),
        ("A+", "Grade: A+", None),
        ("A+", "Grade: A-", Some(Verdict::Wa)),
        ("A", "Grade: A+", Some(Verdict::Wa)),
        ("6", "4 6", Some(Verdict::Wa)),
        ("6", "Sum: 16", Some(Verdict::Wa)),
        ("6", "Sum: -6", Some(Verdict::Wa)),
        ("6", "", Some(Verdict::Wa)),
    ] {
        let found = comparison.check(expected.as_bytes(), actual.as_bytes());
        assert_eq!(found.map(|own| own.verdict), verdict, "{actual}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn prompts_change_no_number_and_a_changed_number_always_shows(
        numbers in proptest::collection::vec(-999_i32..999, 1..5), prompt in "[a-zé ]{0,8}: ", noise in "\\PC{0,12}",
    ) {
        let line = |offset: i32, before: &str| numbers.iter().map(|own| format!("{before}{}\n", own + offset)).collect::<String>();
        let expected = line(0, "");
        for (comparison, right) in [
            (Comparison::Numbers { tolerance: None }, line(0, &prompt)),
            (ending(&[&expected]), format!("{prompt}{expected}")),
        ] {
            let difference = |actual: &str| comparison.difference(b"", expected.as_bytes(), actual.as_bytes());
            proptest::prop_assert!(difference(&right).is_none() && difference(&line(1, &prompt)).is_some());
            let with_one_more = format!("{right}{noise} 1000");
            proptest::prop_assert!(difference(&with_one_more).is_some());
        }
    }
}
