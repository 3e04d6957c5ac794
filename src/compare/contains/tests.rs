//! Tests of the comparison `contains`.

use proptest::prelude::*;

use super::*;
use crate::verdict::Verdict::{self, Ac, Pe, Wa};

fn knowing(answers: &[&str]) -> Contains {
    let mut contains = Contains::new(None);
    let texts: Vec<&[u8]> = answers.iter().map(|answer| answer.as_bytes()).collect();
    contains.set_all_answers(&texts);
    contains
}

fn verdict(contains: &Contains, expected: &str, actual: &str) -> Verdict {
    let mismatch = contains.compare(b"", expected.as_bytes(), actual.as_bytes());
    mismatch.map_or(Ac, |found| found.verdict)
}

#[test]
fn each_line_is_found_whole_and_in_order() {
    for (expected, actual, due) in [
        ("4", "Change owed: 4\nBye\n", Ac),
        ("4", "It takes 4.", Ac),
        ("-4", "Enter two numbers−4", Ac),
        (
            "Sum: 5\n\nProduct: 6",
            "a? b? Sum:5 and Product :  6!\r\n",
            Ac,
        ),
        ("Usage: ... key", "Usage: ./caesar key", Ac),
        ("a ... b", "a\na c b", Ac),
        ("Sum: 5", "SUM: 5", Pe),
        ("Àrea: 5", "àrea: 5", Pe),
        ("Sum: 5\nProduct: 6", "Product: 6\nSum: 5", Wa),
        ("Sum: 5", "Sum:\n5", Wa),
        ("Sum: 5", "Sum = 5", Wa),
        ("Usage: ... key", "Usage:\nkey", Wa),
        ("1\n1", "1", Wa),
        ("$6", "-$6", Wa),
        ("4.50", "-€4.50", Wa),
        ("4.50", "Price - $4.50", Ac),
        ("even", "uneven seven evening non-even even-ish", Wa),
        ("4", "14 41 -4 .4 4.5 4.0 1,004 4,000 1/4 4/5 4e2", Wa),
    ] {
        assert_eq!(
            verdict(&Contains::new(None), expected, actual),
            due,
            "{expected:?} in {actual:?}"
        );
    }
}

#[test]
fn a_tolerance_applies_to_the_numbers_of_a_line() {
    let contains = Contains::new(Some(0.01));
    assert_eq!(
        verdict(&contains, "Mean: 0.33", "Mean: 7, Mean: 0.3333"),
        Ac
    );
    assert_eq!(verdict(&contains, "Mean: 0.33", "Mean: 0.35"), Wa);
    assert_eq!(verdict(&contains, "5", "5.0"), Ac);
}

#[test]
fn a_rival_fails_an_output_unless_it_is_part_of_the_answer() {
    let contains = knowing(&["prime", "not prime", "yes", "no", "1\n2", "1\n1\n2", "even"]);
    for (expected, actual, due) in [
        ("not prime", "9 is not prime", Ac),
        ("not prime", "not prime, I said not prime", Ac),
        ("prime", "seven is prime", Ac),
        ("1\n1\n2", "> 1 1 2", Ac),
        ("prime", "9 is not prime", Wa),
        ("prime", "Not prime", Wa),
        ("prime", "Enter a numbernot prime", Wa),
        ("not prime", "prime\nnot prime", Wa),
        ("yes", "yes or no", Wa),
        ("yes", "YES NO", Wa),
        ("1\n2", "1 1 2", Wa),
    ] {
        assert_eq!(
            verdict(&contains, expected, actual),
            due,
            "{expected:?} in {actual:?}"
        );
    }
}

#[test]
fn a_rival_from_the_input_or_in_a_prompt_is_excused() {
    let contains = knowing(&["3", "9"]);
    let weigh = |input: &str, actual: &str, prompt_end: usize| {
        contains.weigh_rivals(input.as_bytes(), b"9", actual.as_bytes(), &|span| {
            span.end <= prompt_end
        })
    };
    assert_eq!(weigh("3", "3 squared is 9", 0), Rivalry::Excused);
    assert_eq!(weigh("4 5", "Enter 3 numbers: 9", 17), Rivalry::Excused);
    assert_eq!(
        weigh("4 5", "Enter 3 numbers: 9 3", 17),
        Rivalry::Beside(19..20)
    );
    assert_eq!(weigh("4 9 5", "Of 4 9 5 it is 9", 0), Rivalry::None);
    assert_eq!(weigh("4 9 5", "You typed 4 9 5", 0), Rivalry::Excused);
    assert_eq!(weigh("4 9 5", "Of 4, 9 and 5 it is 4", 0), Rivalry::Excused);
}

#[test]
fn a_second_guess_at_a_line_is_noticed_and_the_same_match_is_no_rival() {
    let contains = knowing(&["Sum ... 3", "Sum is 3", "Gap: 1"]);
    let weigh =
        |expected: &[u8], actual: &[u8]| contains.weigh_rivals(b"x", expected, actual, &|_| false);
    assert_eq!(weigh(b"Gap: 1", b"Gap: 1\nGap: -1"), Rivalry::Excused);
    assert_eq!(weigh(b"Gap: 1", b"Step 7\nGap: 1"), Rivalry::None);
    assert_eq!(weigh(b"Sum ... 3", b"Sum is 3"), Rivalry::None);
}

#[test]
fn a_line_earns_nothing_as_a_part_of_another_answers_line() {
    let contains = knowing(&["7\nprime", "8\nnot prime"]);
    assert_eq!(
        contains
            .count_right_lines(b"7\nprime", b"6\nnot prime")
            .right_count,
        0
    );
    assert!(
        contains
            .count_right_lines(b"7\nprime", b"prime or not prime?")
            .is_doubtful
    );
}

#[test]
fn cases_with_one_input_are_no_rivals() {
    let mut contains = knowing(&["Area: 6", "Sides: 10", "Area: 7"]);
    contains.set_answers_to_same_input(&[b"Area: 6", b"Sides: 10"]);
    assert_eq!(verdict(&contains, "Area: 6", "Area: 6\nSides: 10"), Ac);
    assert_eq!(verdict(&contains, "Area: 6", "Area: 6\nArea: 7"), Wa);
}

#[test]
fn lines_among_many_guesses_are_counted_with_a_doubt() {
    let contains = knowing(&["a: 1\nb: 1", "a: 2\nb: 2", "a: 3\nb: 3"]);
    let is_doubtful = |actual: &str| {
        contains
            .count_right_lines(b"a: 1\nb: 1", actual.as_bytes())
            .is_doubtful
    };
    assert!(!is_doubtful("a: 1\nb: 2"));
    assert!(is_doubtful("a: 1\na: 2\na: 3"));
    assert!(is_doubtful("Enter a numbera: 1"));
    assert!(is_doubtful("A: 1"));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn an_answer_is_found_between_any_other_lines(
        answer in "[-a-cÉ0-2.,: \n]{0,16}",
        before in "[-a-c0-2., ]{0,8}",
        after in "[-a-c0-2., ]{0,8}",
    ) {
        // A wildcard may cut a number such as `...5` in two.
        prop_assume!(!answer.contains("..."));
        let output = format!("{before}\n{answer}\n{after}");
        prop_assert_eq!(verdict(&Contains::new(None), &answer, &output), Ac);
    }

    #[test]
    fn no_output_passes_for_two_unrelated_answers(output in "((yes|no|not sure|x)[ \n]){0,5}") {
        let answers = ["yes", "no", "not sure"];
        let contains = knowing(&answers);
        let passes = answers.iter().filter(|answer| verdict(&contains, answer, &output) == Ac);
        prop_assert!(passes.count() <= 1);
    }

    #[test]
    fn any_bytes_can_be_compared(expected: Vec<u8>, actual: Vec<u8>) {
        let mut contains = Contains::new(Some(0.1));
        contains.set_all_answers(&[&expected, &actual]);
        let lines = contains.count_right_lines(&expected, &actual);
        prop_assert!(lines.right_count <= lines.total_count);
        if let Some(mismatch) = contains.compare(&actual, &expected, &actual) {
            prop_assert!(mismatch.offsets.actual <= actual.len());
        }
    }
}
