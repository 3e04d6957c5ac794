//! Checks that a comparison which ignores part of an output can still tell the answers apart.
//!
//! A comparison is the rule by which a program's output is matched against the answer. For example,
//! a comparison that looks only at numbers sees nothing in `yes` or in `no`.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};

use crate::compare::{self, Comparison};
use crate::problem::{Case, Judging, Problem};
use crate::text;

/// Refuses the cases if the comparison ignores the whole of some answer. Returns a warning if the
/// comparison makes two different answers look the same.
pub fn vet_comparison(problem: &Problem, cases: &[Case]) -> Result<Option<String>> {
    // Some cases may have a comparison of their own.
    let mut cases_by_setting: BTreeMap<String, (&Comparison, Vec<&Case>)> = BTreeMap::new();
    for case in cases {
        if let Judging::Compare(comparison) = problem.judging_of(&case.name) {
            let entry = cases_by_setting.entry(comparison.describe());
            let (_, cases_compared_so) = entry.or_insert((comparison, Vec::new()));
            cases_compared_so.push(case);
        }
    }
    let mut first_warning = None;
    for (comparison, cases_compared_so) in cases_by_setting.into_values() {
        let warning = vet_one_comparison(comparison, &cases_compared_so)?;
        first_warning = first_warning.or(warning);
    }
    Ok(first_warning)
}

fn vet_one_comparison(comparison: &Comparison, cases: &[&Case]) -> Result<Option<String>> {
    let mut names_with_nothing_compared = Vec::new();
    let mut first_case_by_compared_part: HashMap<Vec<u8>, &Case> = HashMap::new();
    // These are the names of the first two cases whose different answers look the same.
    let mut first_confused_names = None;
    for &case in cases {
        // A case that also expects an exit code or a file tests something even if its output is
        // ignored, so it is skipped.
        if !case.expected.is_stdout_only() {
            continue;
        }
        let Some(compared_part) = comparison.compared_part(&case.expected.stdout) else {
            // This comparison looks at the whole output, so there is nothing to check.
            return Ok(None);
        };
        if compared_part.is_empty() {
            names_with_nothing_compared.push(&case.name);
        }

        let Some(&earlier_case) = first_case_by_compared_part.get(&compared_part) else {
            first_case_by_compared_part.insert(compared_part, case);
            continue;
        };
        // The comparison cannot tell this case's answer from the earlier case's answer.
        if first_confused_names.is_none() && answers_have_different_words(earlier_case, case) {
            first_confused_names = Some((&earlier_case.name, &case.name));
        }
    }

    // This is the comparison as the teacher would name it in the settings.
    let setting = comparison.describe();
    ensure!(
        names_with_nothing_compared.is_empty(),
        "`{setting}` leaves nothing of the answer to {}, so any output would pass; choose another \
         comparison, or mend those answers",
        text::list(names_with_nothing_compared)
    );
    let Some((first_name, second_name)) = first_confused_names else {
        return Ok(drawings_warning(comparison, cases));
    };
    Ok(Some(format!(
        "`{setting}` makes the different answers to {first_name} and {second_name} alike, so a \
         wrong output may pass"
    )))
}

/// Under `contains`, the row `###` is found in any longer row, and `...` is a wildcard.
fn drawings_warning(comparison: &Comparison, cases: &[&Case]) -> Option<String> {
    let is_drawing = |answer: &[u8]| {
        let has_word_or_number = compare::has_word(answer) || answer.iter().any(u8::is_ascii_digit);
        !answer.is_empty() && !has_word_or_number
    };
    let drawn_case = cases
        .iter()
        .find(|case| is_drawing(&case.expected.stdout))?;
    matches!(comparison, Comparison::Contains(_)).then(|| {
        format!(
            "`contains` ignores the shape of a drawing such as the answer to {}, so a wrong output may pass; compare such a case by `lines`",
            drawn_case.name
        )
    })
}

/// Whether two answers differ in their words, leaving numbers and symbols aside.
///
/// Only such answers deserve a warning. For example, `2 + 2 = 4` and `1 + 3 = 4` have the same
/// words. They differ only where they repeat the input, so a comparison is right to treat them as
/// the same answer.
fn answers_have_different_words(first: &Case, second: &Case) -> bool {
    compare::words(&first.expected.stdout) != compare::words(&second.expected.stdout)
}
