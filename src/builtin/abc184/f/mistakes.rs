//! The mistakes that students make in problem F, and what their programs then do.
//!
//! The problem gives the times of N tasks (at most 40), and a limit T. It asks for the greatest
//! total time of a subset that stays within T. The intended solution splits the tasks into two
//! halves, lists the sums of each half's subsets, and pairs a sum of one half with a sum of the
//! other.

use super::tasks::{MAX_TASKS, Tasks, best_total};
use crate::builtin::abc184::contest::prints_line;
use crate::builtin::common::rules::KnownMistake;
use crate::problem::Imitation;

pub const TRIES_EVERY_SUBSET: &str = "tries-every-subset";

/// One exact way in which a student's program is wrong. A greedy program goes through the tasks
/// once, and takes each task that still fits.
#[derive(Clone, Copy)]
pub enum Fault {
    GreedyLongestFirst,
    GreedyShortestFirst,
    GreedyInInputOrder,
    /// The program wrongly rejects a total that equals the limit.
    ExcludesLimit,
    /// The tasks are split into two equal halves, which loses the last task of an odd number.
    LosesOddTask,
    /// The program prints -1 if no task fits, where the answer is 0.
    ForgetsEmptyChoice,
    ThirtyTwoBitSums,
    TriesEverySubset,
}

pub const MISTAKES: &[KnownMistake<Fault>] = &[
    KnownMistake {
        name: "greedy",
        advice: "Taking tasks in a fixed order can miss the best choice. Find a small example by \
                 hand.",
        faults: &[
            Fault::GreedyLongestFirst,
            Fault::GreedyShortestFirst,
            Fault::GreedyInInputOrder,
        ],
    },
    KnownMistake {
        name: "limit-excluded",
        advice: "A total of exactly T is allowed.",
        faults: &[Fault::ExcludesLimit],
    },
    KnownMistake {
        name: "odd-task-lost",
        advice: "Check that every task is used when N is odd.",
        faults: &[Fault::LosesOddTask],
    },
    KnownMistake {
        name: "empty-choice-missing",
        advice: "Think about a contest in which no task fits.",
        faults: &[Fault::ForgetsEmptyChoice],
    },
    KnownMistake {
        name: "overflow",
        advice: "Work out the largest sum that you form, and check that your type holds it.",
        faults: &[Fault::ThirtyTwoBitSums],
    },
    KnownMistake {
        name: TRIES_EVERY_SUBSET,
        advice: "Count the subsets of 40 tasks, and then those of 20.",
        faults: &[Fault::TriesEverySubset],
    },
];

/// Predicts what a program with this fault does.
pub fn imitate(fault: Fault, tasks: &Tasks) -> Imitation {
    let mut times = tasks.times.clone();
    let limit = tasks.limit;
    match fault {
        Fault::GreedyLongestFirst => {
            times.sort();
            times.reverse();
            prints_line(greedy_total(&times, limit))
        }
        Fault::GreedyShortestFirst => {
            times.sort();
            prints_line(greedy_total(&times, limit))
        }
        Fault::GreedyInInputOrder => prints_line(greedy_total(&times, limit)),
        Fault::ExcludesLimit => prints_line(best_total(&times, limit - 1)),
        Fault::LosesOddTask => {
            if times.len() % 2 == 1 {
                times.pop();
            }
            prints_line(best_total(&times, limit))
        }
        Fault::ForgetsEmptyChoice => match best_total(&times, limit) {
            0 => prints_line(-1),
            total => prints_line(total),
        },
        Fault::ThirtyTwoBitSums => imitate_overflow(&times, limit),
        Fault::TriesEverySubset => imitate_exhaustive_search(&times, limit),
    }
}

fn greedy_total(times: &[i64], limit: i64) -> i64 {
    let mut total = 0;
    for time in times {
        if total + time <= limit {
            total += time;
        }
    }
    total
}

/// Predicts what a program does if it pairs the sums of two halves, but holds them in 32 bits. A
/// sum past 2^31 wraps round, and may then seem to fit.
fn imitate_overflow(times: &[i64], limit: i64) -> Imitation {
    // If a half's total is above this, many of the half's sums wrap round.
    const HUGE_TOTAL: i64 = 1 << 33;
    // A wrapped sum looks like a better answer if it lands between the right answer and the limit.
    // If that gap is wider than this, some wrapped sum almost surely lands in it.
    const WIDE_GAP: i64 = 1000;

    let (first_half, second_half) = times.split_at(times.len() / 2);
    let first_total: i64 = first_half.iter().sum();
    let second_total: i64 = second_half.iter().sum();
    let answer = best_total(times, limit);

    let no_sum_wraps = first_total + second_total <= i64::from(i32::MAX);
    let many_sums_wrap = first_total > HUGE_TOTAL && second_total > HUGE_TOTAL;
    let is_far_below_limit = answer < limit - WIDE_GAP;
    if no_sum_wraps {
        prints_line(answer)
    } else if many_sums_wrap && is_far_below_limit {
        Imitation::FailsUnpredictably
    } else {
        Imitation::Unknown
    }
}

/// Predicts what a program does if it tries every subset. Such a program may skip the subsets that
/// are over the limit, and may stop once a subset meets the limit exactly.
fn imitate_exhaustive_search(times: &[i64], limit: i64) -> Imitation {
    // With this many tasks or fewer, trying every subset is fast enough.
    const SURELY_FAST_TASK_COUNT: usize = 20;

    let answer = best_total(times, limit);
    if times.len() <= SURELY_FAST_TASK_COUNT {
        return prints_line(answer);
    }

    let total: i64 = times.iter().sum();
    let has_exact_subset = answer == limit;
    let all_tasks_fit = total < limit;
    let can_stop_early = has_exact_subset || all_tasks_fit;
    // A subset and its complement add up to `total`. If that is at most twice the limit, one of the
    // two fits. So at least half of all subsets fit, and skipping the others saves too little.
    let half_of_subsets_fit = total <= 2 * limit;
    if times.len() == MAX_TASKS && half_of_subsets_fit && !can_stop_early {
        Imitation::TooSlow
    } else {
        Imitation::Unknown
    }
}
