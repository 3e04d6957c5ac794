//! Generates lists of tasks with a time limit, from which a program must choose the tasks that best
//! fill the limit.

use std::ops::RangeInclusive;

use super::tasks::{MAX_TASKS, MAX_TIME, Tasks};
use crate::builtin::common::case_maker::CaseMaker;
use crate::problem::{Rng, TitleTable};

#[rustfmt::skip]
pub const CASE_TITLES: &TitleTable = &[
    ("smallest", "The smallest input"),
    ("nothing-fits", "No task fits in the time"),
    ("most-subsets-fit", "Very many choices of tasks fit in the time"),
    ("large-times", "Many long tasks, of which few fit together"),
    ("everything-fits", "All the tasks fit in the time"),
    ("largest-values", "Every number is at its largest"),
    ("largest-and-none-fits", "Many long tasks, of which none fits"),
    ("no-exact-sum", "No choice of tasks fills the time exactly"),
    ("sums-past-32-bits", "The sums of the times are very large"),
    ("all-forty-are-needed", "As many tasks as are allowed, and all of them fit"),
    ("first-task-fills-the-time", "Only the first task fits"),
    ("last-task-fills-the-time", "Only the last task fits"),
];

/// The number of tasks in a case that `only_one_task_fits` makes.
const FEW_TASKS: usize = 6;

/// A description of a list of tasks whose times are random.
struct Plan {
    count: usize,
    times: RangeInclusive<i64>,
    limit: i64,
}

impl Plan {
    fn make_tasks(&self, rng: &mut Rng) -> Tasks {
        let mut times = Vec::new();
        for _ in 0..self.count {
            times.push(rng.signed_between(self.times.clone()));
        }
        Tasks {
            limit: self.limit,
            times,
        }
    }
}

/// Any three of these tasks are over the limit.
const LONG_TASKS: Plan = Plan {
    count: MAX_TASKS,
    times: 340_000_000..=MAX_TIME,
    limit: MAX_TIME,
};
/// All of these tasks together are within the limit.
const SHORT_TASKS: Plan = Plan {
    count: MAX_TASKS,
    times: 1..=25_000_000,
    limit: MAX_TIME,
};

/// The named cases of generator version 1, each of which tests one thing on purpose.
pub fn version_1_cases() -> Vec<CaseMaker<Tasks>> {
    vec![
        maker_from_plan(
            "smallest",
            Plan {
                count: 1,
                times: 1..=1,
                limit: 1,
            },
        ),
        maker_from_plan(
            "nothing-fits",
            Plan {
                count: 7,
                times: 51..=99,
                limit: 50,
            },
        ),
        // Some cases share a plan or a function. They still differ, by their random numbers.
        CaseMaker::new("most-subsets-fit", random_without_exact_subset),
        maker_from_plan("large-times", LONG_TASKS),
        maker_from_plan(
            "everything-fits",
            Plan {
                count: MAX_TASKS - 1,
                ..SHORT_TASKS
            },
        ),
        maker_from_plan(
            "largest-values",
            Plan {
                count: MAX_TASKS,
                times: MAX_TIME..=MAX_TIME,
                limit: MAX_TIME,
            },
        ),
        maker_from_plan(
            "largest-and-none-fits",
            Plan {
                count: MAX_TASKS,
                times: 900_000_000..=MAX_TIME,
                limit: 899_999_999,
            },
        ),
        CaseMaker::new("no-exact-sum", random_without_exact_subset),
        maker_from_plan("sums-past-32-bits", LONG_TASKS),
        maker_from_plan("all-forty-are-needed", SHORT_TASKS),
    ]
}

/// The named cases of generator version 2. The usual method splits the tasks into two halves, and
/// pairs a sum from each half. The added cases catch a program that overlooks a best choice which
/// lies wholly in one half.
pub fn version_2_cases() -> Vec<CaseMaker<Tasks>> {
    let mut makers = version_1_cases();
    makers.extend([
        CaseMaker::new("first-task-fills-the-time", |rng| {
            let first_index = 0;
            only_one_task_fits(first_index, rng)
        }),
        CaseMaker::new("last-task-fills-the-time", |rng| {
            let last_index = FEW_TASKS - 1;
            only_one_task_fits(last_index, rng)
        }),
    ]);
    makers
}

fn maker_from_plan(name: &'static str, plan: Plan) -> CaseMaker<Tasks> {
    CaseMaker::new(name, move |rng| plan.make_tasks(rng))
}

/// Makes a random list of tasks, whose `size` goes from 1 (tiny) to 100 (large).
pub fn random_tasks(size: u32, rng: &mut Rng) -> Tasks {
    // The highest count grows with the size, from 3 to `MAX_TASKS`.
    let size_percent = size.min(100) as usize;
    let max_count = 3 + (MAX_TASKS - 3) * size_percent / 100;
    let count = rng.between(2..=max_count);
    let max_time = rng.scaled_to_size(9..=MAX_TIME as usize, size) as i64;

    // The limit is chosen so that some of the tasks fit, but usually not all of them.
    let min_limit = max_time / 2;
    let max_limit = max_time.max(max_time * count as i64 / 3);
    let limit = rng.signed_between(min_limit..=max_limit).min(MAX_TIME);

    let plan = Plan {
        count,
        times: 1..=max_time,
        limit,
    };
    plan.make_tasks(rng)
}

/// Makes tasks of which the task at `index` takes exactly the limit, and the others are too long.
fn only_one_task_fits(index: usize, rng: &mut Rng) -> Tasks {
    let limit = rng.signed_between(2..=99);
    let plan = Plan {
        count: FEW_TASKS,
        times: 100..=200,
        limit,
    };
    let mut tasks = plan.make_tasks(rng);
    tasks.times[index] = limit;
    tasks
}

/// Makes the largest number of tasks, such that no choice of them fills the limit exactly.
fn random_without_exact_subset(rng: &mut Rng) -> Tasks {
    let mut even_times = Vec::new();
    for _ in 0..MAX_TASKS {
        even_times.push(2 * rng.signed_between(15_000_000..=24_000_000));
    }
    with_odd_limit_near_half(even_times)
}

/// Makes an input that shows why a program was too slow on 40 tasks.
///
/// This input has 34 tasks. A program that tries every subset still runs out of time. A program
/// with the right method lists the sums of each half of the tasks, which is now 2^17 sums instead
/// of 2^20. So that program passes, even if it is slow.
pub fn input_that_defeats_only_brute_force() -> Tasks {
    const TASK_COUNT: i64 = 34;
    // The times grow with the square of the index, times this prime. That spreads them out, so that
    // few subsets have the same sum.
    const SPREAD: i64 = 7919;

    let even_times = (0..TASK_COUNT)
        .map(|index| 2 * (15_000_000 + index * index * SPREAD))
        .collect();
    with_odd_limit_near_half(even_times)
}

/// Makes tasks from even times, with an odd limit of about half their total. Half of all subsets
/// then fit. A sum of even times is never odd, so a search cannot stop early at an exact match.
fn with_odd_limit_near_half(even_times: Vec<i64>) -> Tasks {
    let total: i64 = even_times.iter().sum();
    let mut limit = total / 2;
    if limit % 2 == 0 {
        limit += 1;
    }
    Tasks {
        limit,
        times: even_times,
    }
}
