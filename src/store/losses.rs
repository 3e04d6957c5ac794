//! Finds what would be lost if new results replaced the stored ones: a student's row, a program, a
//! problem or one of the teacher's overrides. A mark that only changes is not a loss.
//!
//! An owner is the student or the team that a submission belongs to. An override is a mark or a
//! comment that the teacher gave by hand.
//!
//! The results' `terms` are the assignment's title, problems and cases. A `ProblemMap` pairs each
//! stored problem with the same problem in the later results.

use super::changed_marks::later_row_indices;
use super::naming::{list_ids, printable_id};
use super::problem_map::{ProblemMap, ProblemPair};
use super::same_assignment::{is_same_assignment, most_answers_differ};
use crate::results::Results;
use crate::submission::{Owner, successors};
use crate::text;
use crate::verdict::Verdict;

/// Describes the losses for the teacher. Returns `None` if nothing would be lost.
pub fn describe_losses(stored: &Results, later: &Results) -> Option<String> {
    if !is_same_assignment(stored, &later.terms) {
        let name_in_brackets = match &stored.terms.title.name {
            Some(name) => format!(" ({name})"),
            None => String::new(),
        };
        return Some(format!(
            "the folder held the marks of another problem{name_in_brackets}, whose rows and \
             overrides do not apply"
        ));
    }

    describe_losses_within_assignment(stored, later)
}

/// Like `describe_losses`, for results that are known to be of one assignment.
pub fn describe_losses_within_assignment(stored: &Results, later: &Results) -> Option<String> {
    let problem_map = ProblemMap::new(&stored.terms, &later.terms);
    let possible_losses = [
        lost_rows(stored, later),
        lost_programs(stored, later, &problem_map),
        lost_problems(&problem_map),
        possibly_misplaced_overrides(stored, &problem_map),
        lost_overrides(stored, later, &problem_map),
    ];
    let losses: Vec<String> = possible_losses.into_iter().flatten().collect();
    if losses.is_empty() {
        return None;
    }
    Some(losses.join(", and "))
}

/// Names the students who have a row in the stored results, and none in the later results.
fn lost_rows(stored: &Results, later: &Results) -> Option<String> {
    let mut owners: Vec<&Owner> = Vec::new();
    for (row, later_index) in stored.rows.iter().zip(later_row_indices(stored, later)) {
        if later_index.is_none() {
            owners.push(&row.owner);
        }
    }
    if owners.is_empty() {
        return None;
    }
    Some(format!(
        "these students no longer have a row: {}; --only ID grades one student and keeps the others",
        list_ids(&owners)
    ))
}

/// Names the students who had a program for some problem, and whose verdict for that problem is now
/// "not submitted" (NS).
fn lost_programs(stored: &Results, later: &Results, problem_map: &ProblemMap) -> Option<String> {
    let problem_pairs = problem_map.pairs();
    let mut students = Vec::new();
    for (row, later_index) in stored.rows.iter().zip(later_row_indices(stored, later)) {
        let Some(later_index) = later_index else {
            continue;
        };
        for pair in &problem_pairs {
            let old_result = &row.problems[pair.earlier_index];
            let new_result = &later.rows[later_index].problems[pair.later_index];
            if old_result.verdict != Verdict::Ns && new_result.verdict == Verdict::Ns {
                let problem_in_brackets = new_result.label.name_between(" (", ")");
                students.push(printable_id(&row.owner.id) + &problem_in_brackets);
            }
        }
    }
    if students.is_empty() {
        return None;
    }
    Some(format!(
        "these students had a program that their present submission lacks, which now counts as not \
         handed in: {}",
        students.join(", ")
    ))
}

fn lost_problems(problem_map: &ProblemMap) -> Option<String> {
    let removed = problem_map.removed_problems();
    if removed.is_empty() {
        return None;
    }
    let names = text::list(removed.iter().map(|problem| problem.label.as_str()));
    Some(format!("the marks for {names} no longer count"))
}

/// Warns if the stored overrides would be kept, although they were perhaps given for a different
/// problem.
fn possibly_misplaced_overrides(stored: &Results, problem_map: &ProblemMap) -> Option<String> {
    if stored.overrides.is_empty() || !problem_map.pairs().iter().any(may_be_another_problem) {
        return None;
    }
    let warning = "most answers have changed; if this is another problem, the earlier overrides \
                   must not apply, so grade it into a new folder";
    Some(warning.to_owned())
}

/// Whether the teacher may have replaced the problem with a different one.
///
/// If most cases have new answers, the teacher has either corrected the problem or replaced it.
/// Normally the folder that the cases came from tells these apart. But results from earlier
/// releases of fleetgrade do not record that folder.
fn may_be_another_problem(pair: &ProblemPair) -> bool {
    let is_folder_unknown = pair.earlier.cases_folder_hash.is_none();
    is_folder_unknown && most_answers_differ(&pair.earlier.cases, &pair.later.cases)
}

/// Names the owners whose later override no longer says everything that the stored override did.
fn lost_overrides(stored: &Results, later: &Results, problem_map: &ProblemMap) -> Option<String> {
    let stored_owners = stored.owners();
    let later_owners = later.owners();
    // For each stored owner, this finds the same student or team among the later owners.
    let later_indices = successors(&stored_owners, &later_owners);

    let mut owners: Vec<&Owner> = Vec::new();
    for (owner, later_index) in stored_owners.into_iter().zip(later_indices) {
        let Some(stored_override) = stored.overrides.get(&owner.id) else {
            continue;
        };
        let later_owner = later_index.map(|index| later_owners[index]);
        let later_override = later_owner.and_then(|successor| later.overrides.get(&successor.id));
        let is_preserved = match later_override {
            Some(later_override) => {
                let with_later_problem_names = problem_map.convert_override(stored_override);
                later_override.includes(&with_later_problem_names)
            }
            None => false,
        };
        if !is_preserved {
            owners.push(owner);
        }
    }
    if owners.is_empty() {
        return None;
    }
    Some(format!(
        "the earlier overrides of {} are replaced",
        list_ids(&owners)
    ))
}

#[cfg(test)]
mod tests {
    //! `graded` makes results from rows such as `"s01 AC WA"`: an id and the verdicts of two cases.

    use super::*;
    use crate::marks::Override;
    use crate::results::examples::{graded, terms_with_cases};

    #[test]
    fn a_changed_mark_is_no_loss() {
        let stored = graded(&["s01 WA WA", "s02 WA WA"]);
        let later = graded(&["s01 AC AC", "s02 AC AC"]);
        assert_eq!(describe_losses(&stored, &later), None);
    }

    #[test]
    fn a_missing_row_is_a_loss() {
        let stored = graded(&["s01 WA WA", "s02 WA WA"]);
        let losses = describe_losses(&stored, &graded(&["s01 WA WA"])).unwrap();
        assert!(losses.contains("no longer have a row: s02"));
    }

    #[test]
    fn a_missing_override_is_a_loss() {
        let mut stored = graded(&["s01 WA WA", "s02 WA WA"]);
        let teacher_override = Override {
            score: Some(40.0),
            ..Override::default()
        };
        stored.overrides.insert("s02".to_owned(), teacher_override);

        let later = graded(&["s01 AC AC", "s02 AC AC"]);
        assert_eq!(
            describe_losses(&stored, &later).unwrap(),
            "the earlier overrides of s02 are replaced"
        );
    }

    #[test]
    fn a_program_that_was_never_handed_in_is_no_loss() {
        let results = graded(&["s01 NS NS"]);
        assert_eq!(describe_losses(&results, &results), None);
    }

    /// Returns the stored results, and the later results in which every answer has changed.
    fn before_and_after_new_answers() -> (Results, Results) {
        let stored = graded(&["s01 WA WA"]);
        let later = Results {
            terms: terms_with_cases("a=1 b=2"),
            ..stored.clone()
        };
        (stored, later)
    }

    #[test]
    fn new_answers_are_no_loss_if_there_are_no_overrides() {
        let (stored, later) = before_and_after_new_answers();
        assert_eq!(describe_losses(&stored, &later), None);
    }

    #[test]
    fn new_answers_put_overrides_in_doubt_only_if_the_folder_of_the_cases_is_unknown() {
        let (mut stored, mut later) = before_and_after_new_answers();
        let teacher_override = Override {
            score: Some(40.0),
            ..Override::default()
        };
        stored.overrides.insert("s01".to_owned(), teacher_override);
        later.overrides.clone_from(&stored.overrides);
        later.terms.problems[0].cases_folder_hash = Some("cases".to_owned());

        let losses = describe_losses(&stored, &later).unwrap();
        assert!(losses.contains("most answers have changed"));

        stored.terms.problems[0].cases_folder_hash = Some("cases".to_owned());
        assert_eq!(describe_losses(&stored, &later), None);
    }
}
