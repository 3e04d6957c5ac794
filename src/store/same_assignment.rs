//! Decides whether two gradings are of the same assignment.
//!
//! The marks that a teacher gave by hand must survive a corrected test case. But they must never
//! be applied to next week's assignment, if that is graded into the same results folder.
//!
//! A grading's *terms* are its record of what was graded. They hold the assignment's name, the
//! hashes of its cases, and hashes of two folders' paths: the folder that gave the assignment its
//! name, and the folder of the cases.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::problem::Invocation;
use crate::results::{CaseInfo, ProblemTerms, Results, Terms, Title};

/// How the stored text of an input ends if it was cut short.
const TRUNCATION_NOTE_END: &str = " more bytes]\n";

/// Two gradings with identical cases are of the same assignment. Otherwise the assignments' names
/// decide. If the names cannot decide, the gradings must have most of their inputs in common.
pub fn is_same_assignment(earlier_results: &Results, later: &Terms) -> bool {
    let earlier = &earlier_results.terms;
    if case_set_hashes(earlier).eq(case_set_hashes(later)) {
        return true;
    }

    let input_counts = InputCounts::new(earlier_results, later);
    let both_have_names = earlier.title.name.is_some() && later.title.name.is_some();
    if both_have_names && earlier.title.name != later.title.name {
        return false;
    }

    let is_in_another_folder = if both_have_names {
        name_is_from_another_folder(earlier, later, &input_counts)
    } else {
        cases_are_in_another_folder(earlier, later)
    };
    // `week1/ex1` and `week2/ex1` are both named `ex1`. So equal names settle the question only if
    // they come from the same folder.
    if both_have_names && !is_in_another_folder {
        return true;
    }

    // The names did not settle it, so the inputs decide. Two assignments can share a single input,
    // such as `1 2`, by chance. That input is evidence only if all the cases' names match too.
    let has_same_case_names = case_names(earlier).eq(case_names(later));
    let is_coincidence = input_counts.in_common == 1 && !has_same_case_names;
    if !input_counts.are_mostly_in_common() || is_coincidence {
        return false;
    }
    // Most inputs are the same. It is still another task if both the folder and the answers have
    // changed, as when one week asks for a sum and the next for a product.
    let is_another_task = is_in_another_folder && most_answers_differ(cases(earlier), cases(later));
    !is_another_task
}

/// Gives the earlier results the later terms' folders, if most inputs show that they have only moved.
pub fn follow_move(earlier: &mut Results, later: &Terms) {
    if !InputCounts::new(earlier, later).are_mostly_in_common() {
        return;
    }
    follow_folder(&mut earlier.terms.title, &later.title);
    for problem in &mut earlier.terms.problems {
        if let Some(later_problem) = later.problem_named(problem.label.as_str()) {
            follow_folder(&mut problem.title, &later_problem.title);
            problem
                .cases_folder_hash
                .clone_from(&later_problem.cases_folder_hash);
        }
    }
}

/// A title that comes from a folder changes with that folder's name.
fn follow_folder(earlier: &mut Title, later: &Title) {
    if earlier.folder_hash.is_some() && later.folder_hash.is_some() {
        earlier.clone_from(later);
    }
}

pub fn has_cases_in_same_place(earlier: &Terms, later: &Terms) -> bool {
    let has_same_named_folder =
        earlier.title.folder_hash.is_some() && earlier.title.folder_hash == later.title.folder_hash;
    let cases_folder = &earlier.problems[0].cases_folder_hash;
    has_same_named_folder
        || (cases_folder.is_some() && !cases_are_in_another_folder(earlier, later))
}

/// Whether two problems with the same name are different problems.
///
/// Within one folder, the teacher may have corrected every answer. But other answers to the same
/// inputs in another folder mean another task, such as a product instead of a sum.
pub fn is_another_problem(earlier: &ProblemTerms, later: &ProblemTerms) -> bool {
    let is_in_another_folder =
        earlier.cases_folder_hash.is_some() && earlier.cases_folder_hash != later.cases_folder_hash;
    is_in_another_folder && most_answers_differ(&earlier.cases, &later.cases)
}

/// Whether the answer has changed for most of the inputs that both lists of cases have.
pub fn most_answers_differ<'a>(
    earlier: impl IntoIterator<Item = &'a CaseInfo>,
    later: impl IntoIterator<Item = &'a CaseInfo>,
) -> bool {
    let mut earlier_by_input: HashMap<&Option<String>, Vec<&CaseInfo>> = HashMap::new();
    for case in earlier {
        earlier_by_input
            .entry(&case.input_hash)
            .or_default()
            .push(case);
    }

    let mut compared_count = 0;
    let mut differing_count = 0;
    for case in later {
        let Some(with_same_input) = earlier_by_input.get(&case.input_hash) else {
            continue;
        };
        compared_count += 1;
        if !with_same_input.iter().any(|old| has_same_answer(old, case)) {
            differing_count += 1;
        }
    }
    differing_count > compared_count / 2
}

/// Compares the answers of two cases that have the same input. `hash` covers the input and the
/// answer. Older releases of fleetgrade recorded only an excerpt of the case, and the oldest
/// recorded nothing. An answer that was not recorded counts as unchanged.
fn has_same_answer(earlier: &CaseInfo, later: &CaseInfo) -> bool {
    if earlier.hash.is_some() {
        earlier.hash == later.hash
    } else if earlier.excerpt.is_some() {
        earlier.excerpt == later.excerpt
    } else {
        true
    }
}

/// How many distinct inputs each grading is known to have, and how many of them both have.
struct InputCounts {
    earlier: usize,
    later: usize,
    in_common: usize,
}

impl InputCounts {
    fn new(earlier: &Results, later: &Terms) -> Self {
        let mut earlier_inputs = recorded_input_hashes(&earlier.terms);
        if earlier_inputs.is_empty() {
            earlier_inputs = failed_input_hashes(earlier);
        }
        let later_inputs = recorded_input_hashes(later);
        Self {
            earlier: earlier_inputs.len(),
            later: later_inputs.len(),
            in_common: earlier_inputs.intersection(&later_inputs).count(),
        }
    }

    /// Whether more than half of the smaller set of inputs is in the other set too.
    fn are_mostly_in_common(&self) -> bool {
        2 * self.in_common > self.earlier.min(self.later)
    }
}

/// Whether two assignments with the same name got that name from different folders.
fn name_is_from_another_folder(earlier: &Terms, later: &Terms, inputs: &InputCounts) -> bool {
    match (&earlier.title.folder_hash, &later.title.folder_hash) {
        (Some(earlier_folder), Some(later_folder)) => earlier_folder != later_folder,
        // Fleetgrade's first release recorded no folder, so we guess from the inputs. If the
        // earlier grading had several inputs and none of them is left, the folder probably differs.
        (None, Some(_)) => {
            earlier.is_from_first_release() && inputs.earlier > 1 && inputs.in_common == 0
        }
        (_, None) => false,
    }
}

/// Whether the first problem's cases come from different folders in the two gradings.
fn cases_are_in_another_folder(earlier: &Terms, later: &Terms) -> bool {
    let earlier_folder = &earlier.problems[0].cases_folder_hash;
    if earlier_folder.is_some() {
        return *earlier_folder != later.problems[0].cases_folder_hash;
    }
    // Earlier releases recorded the folder only as it was typed on the command line.
    cases_argument(earlier) != cases_argument(later)
}

/// The path after `--cases` in the recorded command line.
fn cases_argument(terms: &Terms) -> Option<&Path> {
    let arguments = &terms.grading_arguments;
    let flag_index = arguments
        .iter()
        .position(|argument| argument == "--cases")?;
    arguments.get(flag_index + 1).map(Path::new)
}

fn cases(terms: &Terms) -> impl Iterator<Item = &CaseInfo> {
    terms.problems.iter().flat_map(|problem| &problem.cases)
}

/// For each problem, the hash of all its cases together.
fn case_set_hashes(terms: &Terms) -> impl Iterator<Item = &String> {
    terms
        .problems
        .iter()
        .map(|problem| &problem.basis.cases_hash)
}

fn case_names(terms: &Terms) -> impl Iterator<Item = &String> {
    cases(terms).map(|case| &case.name)
}

fn recorded_input_hashes(terms: &Terms) -> HashSet<String> {
    cases(terms)
        .filter_map(|case| case.input_hash.clone())
        .collect()
}

/// Hashes the input that each student first failed on, if that input is stored in full. Results
/// from fleetgrade's first release have no hashes of the cases, so these are their only known
/// inputs.
fn failed_input_hashes(results: &Results) -> HashSet<String> {
    let mut hashes = HashSet::new();
    for result in results.rows.iter().flat_map(|row| &row.problems) {
        if let Some(failure) = &result.explanation.failure
            && !failure.input.ends_with(TRUNCATION_NOTE_END)
        {
            let input = Invocation::from(failure.input.clone().into_bytes());
            hashes.insert(input.hash());
        }
    }
    hashes
}

#[cfg(test)]
mod tests {
    //! Cases are written as `"a b=2"`: the input `a` with no answer, and `b` with the answer `2`.

    use super::*;
    use crate::results::examples::{graded, terms_with_cases};

    fn is_same(earlier: Terms, later: Terms) -> bool {
        let earlier_results = Results {
            terms: earlier,
            ..Results::default()
        };
        is_same_assignment(&earlier_results, &later)
    }

    /// Terms without a name or a folder, as fleetgrade's first release recorded them.
    fn unnamed(cases: &str) -> Terms {
        let mut terms = terms_with_cases(cases);
        // Terms are recognised as the first release's by the lack of this field.
        terms.problems[0].weighting.division = None;
        terms
    }

    /// Terms as the first release recorded them, with a name but still without a folder.
    fn named(name: &str, cases: &str) -> Terms {
        let mut terms = unnamed(cases);
        terms.title.name = Some(name.to_owned());
        terms
    }

    /// The terms of an assignment that lies in `folder/ex1`, and so is named `ex1`.
    fn ex1_in(folder: &str, cases: &str) -> Terms {
        let mut terms = terms_with_cases(cases);
        terms.title.name = Some("ex1".to_owned());
        terms.title.folder_hash = Some(folder.to_owned());
        terms
    }

    fn cases_in(folder: &str, cases: &str) -> Terms {
        let mut terms = terms_with_cases(cases);
        terms.problems[0].cases_folder_hash = Some(folder.to_owned());
        terms
    }

    #[test]
    fn identical_cases_are_the_same_assignment_under_any_name_or_folder() {
        assert!(is_same(named("sum", "a b c"), named("renamed", "a b c")));
        assert!(is_same(ex1_in("here", "a b c"), ex1_in("moved", "a b c")));
    }

    #[test]
    fn the_name_decides_when_the_cases_differ() {
        assert!(is_same(named("ships", "a b c"), named("ships", "x y z")));
        assert!(is_same(ex1_in("week1", "a b c"), ex1_in("week1", "x y z")));
        assert!(!is_same(named("sum", "a b c"), named("product", "a b c d")));
    }

    #[test]
    fn the_same_name_in_another_folder_is_not_enough() {
        assert!(!is_same(ex1_in("week1", "a b c"), ex1_in("week2", "x y z")));
        assert!(!is_same(
            ex1_in("week1", "a=1 b=2 c=3"),
            ex1_in("week2", "a=1 b=5 c=6")
        ));
    }

    #[test]
    fn a_name_from_the_first_release_needs_an_input_in_common() {
        assert!(is_same(named("ex1", "a b c"), ex1_in("week1", "a y z")));
        assert!(!is_same(named("ex1", "a b c"), ex1_in("week2", "x y z")));
    }

    #[test]
    fn without_a_name_most_inputs_must_be_the_same() {
        assert!(is_same(unnamed("a b c"), unnamed("a b z")));
        assert!(is_same(
            unnamed("a b c"),
            named("named-later", "a b c d e f g h")
        ));
        assert!(!is_same(unnamed("a b c d"), unnamed("a b y z")));
    }

    #[test]
    fn a_single_input_in_common_is_chance() {
        assert!(!is_same(unnamed("a"), unnamed("a b c d e f")));
    }

    #[test]
    fn most_answers_may_change_only_in_the_same_folder() {
        let earlier = || cases_in("week1", "a=1 b=2 c=3 d=4");
        assert!(is_same(earlier(), cases_in("week1", "a=5 b=6 c=7 d=8")));
        assert!(is_same(earlier(), cases_in("moved", "a=1 b=2 c=7 d=8")));
        assert!(!is_same(earlier(), cases_in("week2", "a=1 b=6 c=7 d=8")));
    }

    #[test]
    fn the_inputs_decide_if_only_the_earlier_grading_has_a_name() {
        assert!(is_same(named("sum", "a b c"), unnamed("a b z")));
        assert!(!is_same(named("sum", "a b c"), unnamed("x y z")));
    }

    #[test]
    fn the_answer_to_the_only_case_may_be_corrected() {
        assert!(is_same(cases_in("week1", "a=1"), cases_in("week1", "a=2")));
    }

    #[test]
    fn a_name_from_the_first_release_decides_if_only_one_input_is_known() {
        assert!(is_same(named("ex1", "a"), ex1_in("week1", "x y z")));
    }

    #[test]
    fn a_name_that_no_folder_gave_decides_even_if_every_input_is_new() {
        let mut earlier = terms_with_cases("a b c");
        earlier.title.name = Some("ex1".to_owned());
        assert!(is_same(earlier, ex1_in("week1", "x y z")));
    }

    #[test]
    fn the_command_line_tells_the_folder_if_an_earlier_release_recorded_none() {
        let graded_with = |folder: &str, mut terms: Terms| {
            terms.grading_arguments = vec!["--cases".to_owned(), folder.to_owned()];
            terms
        };
        let earlier = || graded_with("week1", unnamed("a=1 b=2"));
        let later_in = |folder| graded_with(folder, cases_in(folder, "a=3 b=4"));
        assert!(is_same(earlier(), later_in("week1")));
        assert!(!is_same(earlier(), later_in("week2")));
    }

    #[test]
    fn a_problem_is_another_only_with_other_answers_in_another_folder() {
        let earlier = cases_in("week1", "a=1 b=2");
        let is_another =
            |later: Terms| is_another_problem(&earlier.problems[0], &later.problems[0]);
        assert!(is_another(cases_in("week2", "a=3 b=4")));
        assert!(!is_another(cases_in("week1", "a=3 b=4")));
        assert!(!is_another(cases_in("moved", "a=1 b=2 c=3")));
    }

    #[test]
    fn answers_that_differ_only_after_their_excerpts_are_different() {
        let long_start = "0".repeat(1000);
        let earlier = terms_with_cases(&format!("a={long_start}1"));
        let later = terms_with_cases(&format!("a={long_start}2"));
        assert!(most_answers_differ(cases(&earlier), cases(&later)));
    }

    #[test]
    fn an_answer_that_was_not_recorded_counts_as_unchanged() {
        let mut earlier = terms_with_cases("a=1");
        earlier.problems[0].cases[0].hash = None;
        earlier.problems[0].cases[0].excerpt = None;
        let later = terms_with_cases("a=2");
        assert!(!most_answers_differ(cases(&earlier), cases(&later)));
    }

    /// Results as the first release recorded them, with a student who failed on each input.
    fn with_failures_on(inputs: &[&str]) -> Results {
        let mut results = graded(&vec!["s01 WA WA"; inputs.len()]);
        results.terms.problems[0].weighting.division = None;
        for case in &mut results.terms.problems[0].cases {
            case.input_hash = None;
        }
        for (row, input) in results.rows.iter_mut().zip(inputs) {
            let failure = serde_json::json!({
                "case": "1", "public": true, "verdict": "WA", "message": "", "input": input
            });
            row.problems[0].explanation.failure = Some(serde_json::from_value(failure).unwrap());
        }
        results
    }

    #[test]
    fn the_inputs_that_students_failed_on_stand_in_for_unrecorded_inputs() {
        let earlier = with_failures_on(&["a", "b"]);
        assert!(is_same_assignment(&earlier, &unnamed("a b c")));
        assert!(!is_same_assignment(&earlier, &unnamed("x y z")));
    }

    #[test]
    fn an_input_that_was_cut_short_is_no_sign_of_another_assignment() {
        let earlier = with_failures_on(&["a", "b", "c\n[9 more bytes]\n", "d\n[9 more bytes]\n"]);
        assert!(is_same_assignment(&earlier, &unnamed("a b c d")));
    }
}
