//! The things that may happen in a week of a course, and random sequences of them.
//!
//! An "owner" is the student or the team that hands in. Owners, people, problems and cases are all
//! known by their numbers, from 0.

use proptest::prelude::*;

use super::course::{CASE_COUNT, MAX_PROBLEM_COUNT, OWNER_COUNT, PERSON_COUNT, Submission};

#[derive(Clone, Debug)]
pub enum Step {
    /// An owner hands in, perhaps not for the first time.
    HandIn {
        owner: usize,
        submission: Submission,
    },
    /// The teacher runs `grade`.
    Grade(GradeOptions),
    /// The teacher deletes the download, and runs `grade` on the results folder. The options that
    /// are about a download or a roster do not apply.
    GradeKept(GradeOptions),
    /// The teacher runs `grade --as` on a hand-in that came by mail.
    Add {
        owner: usize,
        submission: Submission,
    },
    /// The next command is stopped, and then run again.
    Mishap(Mishap),
    /// The teacher runs `report`, perhaps with a new file of overrides.
    Report {
        overrides: Option<Vec<OverrideRequest>>,
    },
    /// The teacher changes the answer to one case.
    CorrectCase {
        problem: usize,
        case: usize,
    },
    SetPoints {
        problem: usize,
        points: u32,
    },
    SetMaxScore(u32),
    /// The teacher changes a problem's name from `ex1` to `EX1`, or back.
    RenameProblem(usize),
    AddOrRemoveLastProblem,
    /// The teacher writes a note into the report `grades.csv` by hand.
    EditGradesFile,
}

/// Each number counts such calls of the command, from 1.
#[derive(Clone, Copy, Debug)]
pub enum Mishap {
    KillAtRename(u32),
    /// This write fails, and so does each later one.
    FullDiskAtWrite(u32),
}

#[derive(Clone, Debug, Default)]
pub struct GradeOptions {
    /// The owners whose submissions are missing from the teacher's download, even if they have
    /// handed in.
    pub owners_left_out: Vec<usize>,
    pub has_roster: bool,
    /// The owner to pass to `--only`.
    pub only: Option<usize>,
    pub overrides: Option<Vec<OverrideRequest>>,
    /// Whether to pass `--reveal`, which lets the feedback quote hidden cases.
    pub reveals: bool,
    /// If the grading is to be interrupted, the owners who are not yet graded at that moment.
    pub unfinished_owners: Option<Vec<usize>>,
}

/// A line that the teacher wants to put in the file of overrides. An override changes a mark by
/// hand. The line is left out if the results do not list the person, because the teacher would then
/// have no mark to change.
#[derive(Clone, Debug)]
pub struct OverrideRequest {
    pub person: usize,
    pub change: Change,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// Sets the mark to `quarters / 4` of the highest score.
    Score {
        quarters: u32,
    },
    /// Sets one problem's score to `quarters / 4` of that problem's highest score.
    ProblemScore {
        problem: usize,
        quarters: u32,
    },
    /// Adds `tenths / 10` of the highest score to the mark. The amount may be negative.
    Adjust {
        tenths: i32,
    },
    WaiveLateness,
    /// Says that the teacher has checked the mark, which settles its doubts until it changes.
    Check,
}

pub fn sequence() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec(step(), 1..26)
}

fn step() -> impl Strategy<Value = Step> {
    // `weighted(0.8, ..)` gives `Some` with a chance of 80%, and otherwise `None`.
    let report = prop::option::weighted(0.8, override_requests())
        .prop_map(|overrides| Step::Report { overrides });
    let correct_case = (0..MAX_PROBLEM_COUNT, 0..CASE_COUNT)
        .prop_map(|(problem, case)| Step::CorrectCase { problem, case });
    let set_points = (0..MAX_PROBLEM_COUNT, 1..4u32)
        .prop_map(|(problem, points)| Step::SetPoints { problem, points });

    // Each number says how often the step is drawn, compared with the others.
    prop_oneof![
        10 => grade_options().prop_map(Step::Grade),
        5 => grade_options().prop_map(Step::GradeKept),
        5 => work().prop_map(|(owner, submission)| Step::HandIn { owner, submission }),
        4 => work().prop_map(|(owner, submission)| Step::Add { owner, submission }),
        2 => (1..10u32).prop_map(|count| Step::Mishap(Mishap::KillAtRename(count))),
        2 => (1..30u32).prop_map(|count| Step::Mishap(Mishap::FullDiskAtWrite(count))),
        3 => report,
        2 => correct_case,
        2 => set_points,
        1 => prop::sample::select(vec![100, 10, 7]).prop_map(Step::SetMaxScore),
        1 => (0..MAX_PROBLEM_COUNT).prop_map(Step::RenameProblem),
        1 => Just(Step::AddOrRemoveLastProblem),
        1 => Just(Step::EditGradesFile),
    ]
}

prop_compose! {
    fn work()(
        owner in 0..OWNER_COUNT,
        // Each bit chooses what the submitted programs print on one case.
        output_bits in any::<u16>(),
        is_late in any::<bool>(),
        // This matters only for a team, either of whose two members can upload the files.
        is_by_second_member in any::<bool>(),
    ) -> (usize, Submission) {
        (owner, Submission { output_bits, is_late, is_by_second_member })
    }
}

prop_compose! {
    fn grade_options()(
        owners_left_out in prop::option::weighted(0.35, a_few_owners()),
        has_roster in any::<bool>(),
        only in prop::option::weighted(0.3, 0..OWNER_COUNT),
        overrides in prop::option::weighted(0.25, override_requests()),
        reveals in prop::bool::weighted(0.15),
        unfinished_owners in prop::option::weighted(0.12, a_few_owners()),
    ) -> GradeOptions {
        GradeOptions {
            owners_left_out: owners_left_out.unwrap_or_default(),
            has_roster,
            only,
            overrides,
            reveals,
            unfinished_owners,
        }
    }
}

fn a_few_owners() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..OWNER_COUNT, 1..4)
}

fn override_requests() -> impl Strategy<Value = Vec<OverrideRequest>> {
    let change = prop_oneof![
        (0..=4u32).prop_map(|quarters| Change::Score { quarters }),
        (0..MAX_PROBLEM_COUNT, 0..=4u32)
            .prop_map(|(problem, quarters)| Change::ProblemScore { problem, quarters }),
        (-3..=3).prop_map(|tenths| Change::Adjust { tenths }),
        Just(Change::WaiveLateness),
        Just(Change::Check),
    ];
    let request =
        (0..PERSON_COUNT, change).prop_map(|(person, change)| OverrideRequest { person, change });
    prop::collection::vec(request, 1..5)
}
