//! Tests the reading of transcripts.

use proptest::prelude::*;

use super::*;

/// Reads the first of these runs, each an input and a transcript. A guess is marked by `?`.
fn read_first(runs: &[(&str, &str)], solution_output: Option<&str>) -> Result<String> {
    let case_of = |(input, answer): &(&str, &str)| {
        Case::new(
            "",
            input.as_bytes().to_vec().into(),
            answer.as_bytes().to_vec().into(),
        )
    };
    let cases: Vec<Case> = runs.iter().map(case_of).collect();
    let printed = Transcripts::new(&cases).read(
        &Transcript::of(&cases[0]),
        solution_output.map(str::as_bytes),
        false,
    )?;
    let mark = if printed.warning.is_some() { "?" } else { "" };
    Ok(String::from_utf8(printed.bytes)? + mark)
}

#[test]
fn a_typed_line_goes_with_its_line_end() {
    for (input, transcript, printed) in [
        ("3\n4\n", "a: 3\nb: 4\nsum: 7\n", "a: b: sum: 7\n"),
        ("5\n", "Number:\n5\n25\n", "Number:\n25\n"),
        ("5\n", "Number: 5\nAbsolute: 5\n", "Number: Absolute: 5\n"),
        ("1\n", "1\n1\nbye\n", "1\nbye\n"),
        ("5\n\n", "Up to 15\nn? 5\nok\n", "Up to 15\nn? ok\n"),
        ("", "hello\n", "hello\n"),
    ] {
        assert_eq!(read_first(&[(input, transcript)], None).unwrap(), printed);
    }
}

#[test]
fn a_guess_is_reported_until_another_case_or_the_solution_settles_it() {
    let run = ("2\n", "Choose 1 or 2\n> 2\nbye\n");
    let printed = "Choose 1 or 2\n> bye\n";
    assert_eq!(read_first(&[run], None).unwrap(), format!("{printed}?"));
    assert_eq!(
        read_first(&[run, ("1\n", "Choose 1 or 2\n> 1\nhi\n")], None).unwrap(),
        printed
    );
    assert_eq!(read_first(&[run], Some(printed)).unwrap(), printed);
}

#[test]
fn a_typed_line_that_is_not_shown_is_refused() {
    let error = read_first(&[("3\n5\n", "a: 3\n15\n")], None).unwrap_err();
    assert!(error.to_string().contains("lacks `5`, line 2"));
}

#[test]
fn the_shells_own_line_is_reported() {
    assert!(
        read_first(&[("3\n", "$ ./double\nn: 3\n6\n")], None)
            .unwrap()
            .ends_with('?')
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn the_solution_always_settles_the_places(turns in prop::collection::vec(("(n: |n: [12]\n|\n|[12]\n){0,2}", "[12]?"), 1..5)) {
        let (mut input, mut transcript, mut printed) = (String::new(), String::new(), String::new());
        for (prompt, typed) in &turns {
            input += &format!("{typed}\n");
            transcript += &format!("{prompt}{typed}\n");
            printed += prompt;
        }
        let read = read_first(&[(&input, &format!("{transcript}bye\n"))], Some(&format!("{printed}bye\n"))).unwrap();
        prop_assert_eq!(read, format!("{printed}bye\n"));
    }
}
