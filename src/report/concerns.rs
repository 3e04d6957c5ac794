//! A *concern* is something that may make a submission's mark wrong. `warnings.rs` lists the students
//! whom each applies to. The concerns here arise when a student has more than one hand-in.

use crate::marks::Scheme;
use crate::results::MarkedRow;
use crate::submission::CountingReason;
use crate::verdict::Verdict;

pub struct Concern {
    pub applies_to: fn(&MarkedRow) -> bool,
    /// The words that follow "3 submissions" in the warning.
    pub description: &'static str,
    pub remedy: &'static str,
}

pub fn concerns_about_hand_ins(scheme: &Scheme) -> Vec<Concern> {
    let mut concerns = vec![
        Concern {
            applies_to: may_deserve_added_hand_in,
            description: "changed in the download after you added a hand-in, which no longer counts",
            remedy: "`--as` makes it count again, and `checked` in the overrides ends this warning.",
        },
        Concern {
            applies_to: lacks_program_in_added_hand_in,
            description: "got no points for a program that the hand-in you added lacks",
            remedy: "It takes the place of all their earlier files, which are in kept-hand-ins/. Add \
                     a folder with everything, or end this warning with `checked` in the overrides.",
        },
    ];
    if scheme.has_late_penalty() {
        concerns.push(Concern {
            applies_to: has_time_of_earlier_hand_in,
            description: "changed, but still had the time of the hand-in before",
            remedy: "Give a newer worksheet as --roster, or the new time under `handed-in` in the \
                     overrides. If the time is right, `checked` ends this warning.",
        });
    }
    concerns
}

fn is_settled(row: &MarkedRow) -> bool {
    let teacher_override = row.mark.teacher_override.as_ref();
    let is_checked = teacher_override.is_some_and(|given| given.is_checked);
    row.mark.teachers_score().is_some() || (is_checked && !row.mark.has_changed_since_check())
}

/// The student's new upload may be no more than a note that the work was sent by mail.
fn may_deserve_added_hand_in(row: &MarkedRow) -> bool {
    let reason = row.facts.owner.hand_ins.counting_reason();
    matches!(reason, Some(CountingReason::FollowsAdded(_))) && !is_settled(row)
}

/// A mail often has only the one file of a lab that the student had forgotten.
fn lacks_program_in_added_hand_in(row: &MarkedRow) -> bool {
    let hand_ins = &row.facts.owner.hand_ins;
    let replaces_another = hand_ins.counts_added() && hand_ins.all().len() > 1;
    let lacks_a_program = row.problems.iter().any(|problem| {
        problem.result.verdict == Verdict::Ns && problem.mark.teachers_score().is_none()
    });
    replaces_another && lacks_a_program && !is_settled(row)
}

fn has_time_of_earlier_hand_in(row: &MarkedRow) -> bool {
    let teacher_override = row.mark.teacher_override.as_ref();
    let given_time = teacher_override.and_then(|given| given.handed_in);
    let time = given_time.or(row.facts.arrival.handed_in);
    let counted = row.facts.owner.hand_ins.counted();
    let earlier_time = counted.and_then(|hand_in| hand_in.earlier_time);
    let is_waived = teacher_override.is_some_and(|given| given.waives_late_penalty);
    time.is_some() && time == earlier_time && !is_waived && !is_settled(row)
}
