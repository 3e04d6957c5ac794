//! What may happen in a week, and random sequences of it.

use proptest::prelude::*;

use super::course::{CASES, MOST_PROBLEMS, OWNERS, PEOPLE};

#[derive(Clone, Debug)]
pub enum Step {
    /// A student or the team hands in, perhaps again. Each bit of `answers` is what a program prints on one case.
    HandIn {
        owner: usize,
        answers: u16,
        is_late: bool,
        is_by_second_member: bool,
    },
    Grade(Grading),
    Report {
        overrides: Option<Vec<Wish>>,
    },
    CorrectCase {
        problem: usize,
        case: usize,
    },
    SetPoints {
        problem: usize,
        points: u32,
    },
    SetMaxScore(u32),
    /// Changes the letter case of its name.
    RenameProblem(usize),
    AddOrRemoveLastProblem,
    EditGradesFile,
}

#[derive(Clone, Debug, Default)]
pub struct Grading {
    /// The owners whom the download lacks, though they may have handed in.
    pub left_out: Vec<usize>,
    pub has_roster: bool,
    pub only: Option<usize>,
    pub overrides: Option<Vec<Wish>>,
    pub reveals: bool,
    /// Present for an interrupt, with the owners who are not finished by then.
    pub unfinished: Option<Vec<usize>>,
}

/// A row that the teacher wants in the overrides. It is left out if the person has no row to look at.
#[derive(Clone, Debug)]
pub struct Wish {
    pub person: usize,
    pub change: Change,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// In quarters of the highest mark.
    Score(u32),
    ProblemScore {
        problem: usize,
        quarters: u32,
    },
    /// In tenths of the highest mark.
    Adjust(i32),
    WaiveLateness,
}

pub fn sequence() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec(step(), 1..20)
}

fn step() -> impl Strategy<Value = Step> {
    let hand_in = (0..OWNERS, any::<u16>(), any::<bool>(), any::<bool>()).prop_map(
        |(owner, answers, is_late, is_by_second_member)| Step::HandIn {
            owner,
            answers,
            is_late,
            is_by_second_member,
        },
    );
    prop_oneof![
        10 => grading().prop_map(Step::Grade),
        5 => hand_in,
        3 => prop::option::weighted(0.8, wishes()).prop_map(|overrides| Step::Report { overrides }),
        2 => (0..MOST_PROBLEMS, 0..CASES).prop_map(|(problem, case)| Step::CorrectCase { problem, case }),
        2 => (0..MOST_PROBLEMS, 1..4u32).prop_map(|(problem, points)| Step::SetPoints { problem, points }),
        1 => prop::sample::select(vec![100, 10, 7]).prop_map(Step::SetMaxScore),
        1 => (0..MOST_PROBLEMS).prop_map(Step::RenameProblem),
        1 => Just(Step::AddOrRemoveLastProblem),
        1 => Just(Step::EditGradesFile),
    ]
}

fn grading() -> impl Strategy<Value = Grading> {
    let some_owners = || prop::collection::vec(0..OWNERS, 1..4);
    (
        prop::option::weighted(0.35, some_owners()),
        any::<bool>(),
        prop::option::weighted(0.3, 0..OWNERS),
        prop::option::weighted(0.25, wishes()),
        prop::bool::weighted(0.15),
        prop::option::weighted(0.12, some_owners()),
    )
        .prop_map(
            |(left_out, has_roster, only, overrides, reveals, unfinished)| Grading {
                left_out: left_out.unwrap_or_default(),
                has_roster,
                only,
                overrides,
                reveals,
                unfinished,
            },
        )
}

fn wishes() -> impl Strategy<Value = Vec<Wish>> {
    let change = prop_oneof![
        (0..=4u32).prop_map(Change::Score),
        (0..MOST_PROBLEMS, 0..=4u32)
            .prop_map(|(problem, quarters)| Change::ProblemScore { problem, quarters }),
        (-3..=3).prop_map(Change::Adjust),
        Just(Change::WaiveLateness),
    ];
    prop::collection::vec(
        (0..PEOPLE, change).prop_map(|(person, change)| Wish { person, change }),
        1..5,
    )
}
