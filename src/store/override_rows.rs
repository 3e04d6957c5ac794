//! Matches each row of the teacher's overrides files with its owner, which is the student or the
//! team that a submission belongs to. Several rows for one owner are merged into one override. An
//! override is a mark, an extension or a comment that the teacher gives by hand.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::naming::{describe_owner, list_ids};
use crate::log::Log;
use crate::marks::{Override, Scope};
use crate::results::Terms;
use crate::submission::{Owner, find_by_id_or_name};
use crate::{sheet, text};

/// One row of an overrides file, as the teacher wrote it.
pub struct OverrideRow {
    /// The id or the name of a student or of a team.
    pub id: String,
    /// The name of a problem. It is empty if the row is about the whole submission.
    pub problem: String,
    /// The one member of a team whom the row is about. It is empty for the whole team.
    pub member: String,
    /// The row's file and position, for error messages.
    pub location: String,
    /// The index of the row's file. There may be several files, as when several teachers mark.
    pub file_index: usize,
    pub teacher_override: Override,
}

/// Returns each owner's override, by the owner's index in `owners`. `terms` gives the assignment's
/// problems and their highest marks.
///
/// Fails on a row that matches nobody, a score that is out of range, or rows that contradict.
pub fn match_overrides(
    rows: &[OverrideRow],
    owners: &[&Owner],
    terms: &Terms,
    log: &dyn Log,
) -> Result<BTreeMap<usize, Override>> {
    let mut by_owner: BTreeMap<usize, Override> = BTreeMap::new();
    let mut warnings = BTreeSet::new();
    for rows_of_file in rows.chunk_by(|row, next| row.file_index == next.file_index) {
        let rows_by_owner = match_file(rows_of_file, owners, terms, &mut warnings)?;
        for (owner_index, rows_of_owner) in rows_by_owner {
            let MergedRows { first_row, merged } = rows_of_owner;
            let override_from_all_files = by_owner.entry(owner_index).or_default();
            override_from_all_files
                .merge(&merged)
                .with_context(|| first_row.error_context())?;
        }
    }

    for warning in warnings {
        log.warn(&warning);
    }
    Ok(by_owner)
}

/// Merges the rows of one file for each owner, and returns them by the owner's index.
fn match_file<'a>(
    rows: &'a [OverrideRow],
    owners: &[&Owner],
    terms: &Terms,
    warnings: &mut BTreeSet<String>,
) -> Result<BTreeMap<usize, MergedRows<'a>>> {
    let mut by_owner = BTreeMap::new();
    let mut subjects_seen = BTreeSet::new();
    for row in rows {
        let owner_index = row.find_owner(owners)?;
        let row_override = row.to_override(owners[owner_index], terms)?;

        let subject = RowSubject {
            owner_index,
            normalised_id: text::id_key(&row.id),
            problem_in_lower_case: row.problem.to_lowercase(),
            member_in_lower_case: row.member.to_lowercase(),
        };
        let is_new_subject = subjects_seen.insert(subject);
        ensure!(
            is_new_subject,
            "{}: {} has a row already; keep one",
            row.location,
            row.id
        );

        if row.member.is_empty()
            && let Some(warning) = warning_about_id(&row.id, owners[owner_index], owners)
        {
            warnings.insert(warning);
        }
        let rows_of_owner = by_owner.entry(owner_index).or_insert(MergedRows {
            first_row: row,
            merged: Override::default(),
        });
        rows_of_owner.add(row, &row_override)?;
    }
    Ok(by_owner)
}

/// Whom and what a row is about. Two rows of one file must not have the same subject. The id is
/// part of the subject, so that each member of a team can have a row under their own id.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RowSubject {
    owner_index: usize,
    normalised_id: String,
    problem_in_lower_case: String,
    member_in_lower_case: String,
}

/// All the rows that one file has for one owner.
struct MergedRows<'a> {
    first_row: &'a OverrideRow,
    merged: Override,
}

impl MergedRows<'_> {
    /// Merges in one more row. `row_override` is what `row.to_override` made of that row.
    fn add(&mut self, row: &OverrideRow, row_override: &Override) -> Result<()> {
        let first_id = &self.first_row.id;
        if text::same_id(first_id, &row.id) {
            return self
                .merged
                .merge(row_override)
                .with_context(|| row.error_context());
        }
        // The two ids differ but have the same owner, so the rows are for two members of one team.
        self.merged.merge_teammate(row_override).with_context(|| {
            format!(
                "{}: {first_id} and {} have one submission",
                row.location, row.id
            )
        })
    }
}

impl OverrideRow {
    fn find_owner(&self, owners: &[&Owner]) -> Result<usize> {
        find_by_id_or_name(owners, &self.id).with_context(|| {
            let mut namesakes = owners.to_vec();
            namesakes.retain(|owner| owner.is_named(&self.id));
            let (matched, candidates) = match namesakes[..] {
                [] => ("nobody", owners),
                _ => ("several students", &namesakes[..]),
            };
            format!(
                "{}: the override for `{}` matches {matched}; the ids are {}",
                self.location,
                self.id,
                list_ids(candidates)
            )
        })
    }

    /// Turns the row into an override for a whole submission. If the row is about one problem, its
    /// score and comment are nested under that problem's name, in the field `problems`.
    fn to_override(&self, owner: &Owner, terms: &Terms) -> Result<Override> {
        let scope = find_scope(owner, &self.id, &self.member, &self.problem, terms)
            .with_context(|| self.location.clone())?;
        if self.problem.is_empty() {
            let decision = self.override_with_max_score(terms.scheme.max_score)?;
            let Scope::Member(id) = scope else {
                return Ok(decision);
            };
            return Ok(Override {
                max_score: decision.max_score,
                members: BTreeMap::from([(id, decision)]),
                ..Override::default()
            });
        }

        let problem = terms
            .problem_named(&self.problem)
            .context("the problem is gone")?;
        let label = problem.label.as_str().to_owned();
        let problem_override = self.override_with_max_score(terms.max_score_for(problem))?;
        Ok(Override {
            max_score: Some(terms.scheme.max_score),
            problems: BTreeMap::from([(label, problem_override)]),
            // Lateness applies to the whole submission, whichever problem's row gives it.
            waives_late_penalty: self.teacher_override.waives_late_penalty,
            due: self.teacher_override.due,
            handed_in: self.teacher_override.handed_in,
            rubric_shares: self.teacher_override.rubric_shares.clone(),
            ..Override::default()
        })
    }

    /// Copies the row's override, and records the scale of its score: the 10 of "7 out of 10".
    /// Fails if the score is not on that scale.
    fn override_with_max_score(&self, max_score: f64) -> Result<Override> {
        if let Some(score) = self.teacher_override.score {
            ensure!(
                (0.0..=max_score).contains(&score),
                "{}: the score of {} must be from 0 to {}",
                self.location,
                self.id,
                text::format_number(max_score)
            );
        }
        Ok(Override {
            max_score: Some(max_score),
            ..self.teacher_override.clone()
        })
    }

    fn error_context(&self) -> String {
        format!("{}: for {}", self.location, self.id)
    }
}

/// What a row is about, by its cells `id`, `member` and `problem`. The cell `member` names a member of
/// the team, or says yes beside that member's own id.
pub(super) fn find_scope(
    owner: &Owner,
    id: &str,
    member: &str,
    problem: &str,
    terms: &Terms,
) -> Result<Scope> {
    let member_id = match sheet::parse_yes_or_no(member) {
        _ if owner.find_member(member).is_some() => member,
        Some(true) => id,
        Some(false) => "",
        None => member,
    };
    if !problem.is_empty() {
        ensure!(
            member_id.is_empty(),
            "a row is for a `member` or for a `problem`; keep one"
        );
        ensure!(
            terms.problem_named(problem).is_some(),
            "no problem of this grading is named `{problem}`; correct it, or leave the cell empty"
        );
        return Ok(Scope::Problem(problem.to_lowercase()));
    }
    if member_id.is_empty() {
        return Ok(Scope::Whole);
    }
    let person = owner.find_member(member_id).with_context(|| {
        format!(
            "`{member_id}` is no member of {}; the members of a team come from --roster",
            owner.id
        )
    })?;
    // Somebody who works alone has no team to be treated apart from.
    let is_alone = owner.members().len() == 1;
    Ok(if is_alone {
        Scope::Whole
    } else {
        Scope::Member(person.id().to_owned())
    })
}

/// Returns a warning if a row's `id`, which was matched with `owner`, might reach students whom the
/// teacher did not mean. That happens if the owner is a whole team, or if the id is ambiguous.
fn warning_about_id(id: &str, owner: &Owner, all_owners: &[&Owner]) -> Option<String> {
    let is_team = owner.members().len() > 1;
    // The id of a submission can by chance equal a different student's number in the roster.
    let is_any_students_id = all_owners
        .iter()
        .any(|any_owner| any_owner.has_member_with_id(id));
    let is_ambiguous = is_any_students_id && !owner.has_member_with_id(id);
    if !is_team && !is_ambiguous {
        return None;
    }

    let mut warning = format!("the override for {id} changes {}", describe_owner(owner));
    if is_ambiguous {
        warning += ". That number is also another student's; use another id of theirs if you \
                    meant them";
    }
    Some(warning)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::SilentLog;
    use crate::problem::ProblemLabel;
    use crate::results::examples::terms_with_cases;
    use crate::submission::Person;

    fn owner_with_members(id: &str, member_ids: &[&str]) -> Owner {
        let mut owner = Owner::with_id(id);
        for &member_id in member_ids {
            owner.origin.members.push(Person {
                ids: vec![member_id.to_owned()],
                ..Person::default()
            });
        }
        owner
    }

    #[test]
    fn two_rows_that_give_one_student_different_deadlines_are_refused() {
        let mut terms = terms_with_cases("a b");
        terms.problems[0].label = ProblemLabel::named("sum");
        let extension = |problem: &str, due: &str| OverrideRow {
            id: "s01".into(),
            problem: problem.into(),
            member: String::new(),
            location: "mine.csv".into(),
            file_index: 0,
            teacher_override: Override {
                due: Some(due.parse().unwrap()),
                ..Override::default()
            },
        };
        let rows = [extension("", "2026-03-03"), extension("sum", "2026-03-05")];

        let student = Owner::with_id("s01");
        let error = match_overrides(&rows, &[&student], &terms, &SilentLog).unwrap_err();
        assert!(format!("{error:#}").contains("another `due`"));
    }

    #[test]
    fn an_id_that_means_one_student_brings_no_warning() {
        let student = Owner::with_id("s01");
        assert_eq!(warning_about_id("s01", &student, &[&student]), None);
    }

    #[test]
    fn the_id_of_a_member_brings_a_warning_that_names_the_whole_team() {
        let team = owner_with_members("reds", &["s01", "s02"]);
        assert_eq!(
            warning_about_id("s01", &team, &[&team]).unwrap(),
            "the override for s01 changes all of reds, a team of 2: s01, s02"
        );
    }

    #[test]
    fn a_submissions_id_that_is_also_another_students_number_brings_a_warning() {
        let owner = owner_with_members("107", &["s01"]);
        let other_owner = owner_with_members("108", &["107"]);
        let warning = warning_about_id("107", &owner, &[&owner, &other_owner]).unwrap();
        assert!(warning.contains("That number is also another student's"));
    }
}
