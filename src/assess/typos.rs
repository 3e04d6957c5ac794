//! Decides whether a program fails only by a typo, which is one slip in its fixed text.

use crate::compare::{Slip, words};
use crate::grade::Runs;
use crate::program::Program;
use crate::verdict::Verdict;

/// The slip that is all that is wrong in each failed case.
pub fn find_typo<'a>(program: &Program, runs: &'a Runs) -> Option<&'a Slip> {
    let mut only_slip = None;
    let mut is_always_in_input = true;
    for (case, outcome) in runs.suite.cases().zip(&runs.outcomes) {
        if outcome.verdict == Verdict::Ac {
            continue;
        }
        let slip = outcome.slip()?;
        // A wrong file may hide behind a wrong output.
        let is_only_fault = outcome.verdict == Verdict::Wa && case.expected.is_stdout_only();
        if !is_only_fault || *only_slip.get_or_insert(slip) != slip {
            return None;
        }
        is_always_in_input &= is_about_input(slip, &case.input.stdin_and_arguments());
    }
    // A word or a mark that every failed case has in its input is data, and no fixed text.
    if is_always_in_input {
        return None;
    }
    only_slip.filter(|slip| slip.is_in_punctuation() || is_fixed_text(&slip.printed, program, runs))
}

fn is_about_input(slip: &Slip, input: &[u8]) -> bool {
    if !slip.is_in_punctuation() {
        return has_word(input, &slip.wanted);
    }
    has_mark(input, &slip.wanted) || has_mark(input, &slip.printed)
}

/// The point in `3.5` is no mark of punctuation.
fn has_mark(text: &[u8], mark: &str) -> bool {
    let is_before_a_digit =
        |start: usize| text.get(start + mark.len()).is_some_and(u8::is_ascii_digit);
    !mark.is_empty() && !memchr::memmem::find_iter(text, mark).all(is_before_a_digit)
}

/// A word that is right in another case, as `days` may be for `day`, was chosen and not mistyped.
fn is_fixed_text(word: &str, program: &Program, runs: &Runs) -> bool {
    let is_in_source = program
        .student_sources()
        .any(|(_name, source)| memchr::memmem::find(&source, word.as_bytes()).is_some());
    let mut answers = runs.suite.cases().map(|case| &case.expected.stdout);
    is_in_source && !answers.any(|answer| has_word(answer, word))
}

fn has_word(text: &[u8], word: &str) -> bool {
    // The plain search is much quicker, and mostly settles it.
    memchr::memmem::find(text, word.as_bytes()).is_some() && words(text).contains(&word.as_bytes())
}
