//! F: the largest subset sum within a bound.

use std::fmt;
use std::io::{self, Write};

use super::prints;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{Recipe, Rules, samples};
use crate::problem::shrinking::{stretches, toward, without};
use crate::problem::{Flaw, Imitation, Problem, Rng, Sizes};

const MOST_TASKS: usize = 40;
const MOST: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Contest;

#[derive(Clone)]
pub struct Tasks {
    limit: i64,
    times: Vec<i64>,
}

impl fmt::Display for Tasks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let times: Vec<String> = self.times.iter().map(i64::to_string).collect();
        writeln!(
            formatter,
            "{} {}\n{}",
            times.len(),
            self.limit,
            times.join(" ")
        )
    }
}

/// The sums of all subsets that are within the limit, in order.
fn sums(times: &[i64], limit: i64) -> Vec<i64> {
    let mut sums = vec![0];
    for time in times {
        let with_it: Vec<i64> = sums
            .iter()
            .map(|sum| sum + time)
            .take_while(|&sum| sum <= limit)
            .collect();
        sums.extend(with_it);
        // Two sorted runs, which the stable sort merges in one pass.
        sums.sort();
        sums.dedup();
    }
    sums
}

/// Meets in the middle: the best partner for each sum of one half lies ever lower in the other.
fn best(times: &[i64], limit: i64) -> i64 {
    let (first, second) = times.split_at(times.len() / 2);
    let mut partners = sums(second, limit);
    let with_partner = |sum| {
        while partners.pop_if(|partner| sum + *partner > limit).is_some() {}
        sum + partners.last().unwrap_or(&0)
    };
    sums(first, limit)
        .into_iter()
        .map(with_partner)
        .max()
        .unwrap_or(0)
}

fn greedy(tasks: &Tasks, order: i64) -> Imitation {
    let mut times = tasks.times.clone();
    times.sort_by_key(|time| time * order);
    prints(times.iter().fold(0, |sum, time| {
        if sum + time <= tasks.limit {
            sum + time
        } else {
            sum
        }
    }))
}

/// Sums that pass 2^31 wrap round, and a negative one then seems to fit.
fn overflowing(tasks: &Tasks) -> Imitation {
    let (first, second) = tasks.times.split_at(tasks.times.len() / 2);
    let (totals, answer) = (
        [first, second].map(|half| half.iter().sum::<i64>()),
        best(&tasks.times, tasks.limit),
    );
    if totals[0] + totals[1] <= i64::from(i32::MAX) {
        prints(answer)
    } else if totals.iter().all(|&total| total > 1 << 33) && answer < tasks.limit - 1000 {
        Imitation::Breaks
    } else {
        Imitation::Unknown
    }
}

/// Pruning is no help when half the subsets fit and none is exact.
fn exhaustive(tasks: &Tasks) -> Imitation {
    let (answer, total) = (
        best(&tasks.times, tasks.limit),
        tasks.times.iter().sum::<i64>(),
    );
    match tasks.times.len() {
        ..=20 => prints(answer),
        MOST_TASKS if answer < tasks.limit && (tasks.limit..=2 * tasks.limit).contains(&total) => {
            Imitation::TooSlow
        }
        _ => Imitation::Unknown,
    }
}

fn tasks(count: usize, times: std::ops::RangeInclusive<i64>, limit: i64, rng: &mut Rng) -> Tasks {
    Tasks {
        limit,
        times: (0..count).map(|_| rng.signed(times.clone())).collect(),
    }
}

/// Even times under an odd limit of about half their total.
fn without_exact_sum(rng: &mut Rng) -> Tasks {
    let times: Vec<i64> = (0..MOST_TASKS)
        .map(|_| 2 * rng.signed(15_000_000..=24_000_000))
        .collect();
    Tasks {
        limit: (times.iter().sum::<i64>() / 2) | 1,
        times,
    }
}

/// One task of six takes exactly T, and the others are too long.
fn exact_alone(position: usize, rng: &mut Rng) -> Tasks {
    let mut tasks = tasks(6, 100..=200, rng.signed(2..=99), rng);
    tasks.times[position] = tasks.limit;
    tasks
}

pub fn problem() -> Problem {
    super::task(
        Contest,
        'f',
        "Programming Contest",
        include_str!("statement.md"),
        samples!(1, 2, 3, 4),
    )
}

impl Rules for Contest {
    type Input = Tasks;
    type Fault = fn(&Tasks) -> Imitation;

    const MISTAKES: &[(&str, &str, &[Self::Fault])] = &[
        (
            "greedy",
            "Taking tasks in a fixed order can miss the best choice. Find a small example by hand.",
            &[
                |tasks| greedy(tasks, -1),
                |tasks| greedy(tasks, 1),
                |tasks| greedy(tasks, 0),
            ],
        ),
        (
            "limit-excluded",
            "A total of exactly T is allowed.",
            &[|tasks| prints(best(&tasks.times, tasks.limit - 1))],
        ),
        (
            "odd-task-lost",
            "Check that every task is used when N is odd.",
            &[|tasks| prints(best(&tasks.times[..tasks.times.len() / 2 * 2], tasks.limit))],
        ),
        (
            "empty-choice-missing",
            "Think about a contest in which no task fits.",
            &[|tasks| {
                prints(
                    Some(best(&tasks.times, tasks.limit))
                        .filter(|&sum| sum > 0)
                        .unwrap_or(-1),
                )
            }],
        ),
        (
            "overflow",
            "Work out the largest sum that you form, and check that your type holds it.",
            &[overflowing],
        ),
        (
            "tries-every-subset",
            "Count the subsets of 40 tasks, and then those of 20.",
            &[exhaustive],
        ),
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Tasks, Flaw> {
        let (count, limit) = (
            reader.integer("N", 1..=MOST_TASKS)?,
            reader.integer("T", 1..=MOST)?,
        );
        let times = (1..=count).map(|task| reader.integer(format_args!("A_{task}"), 1..=MOST));
        Ok(Tasks {
            limit,
            times: times.collect::<Result<_, _>>()?,
        })
    }

    fn solve(&self, tasks: &Tasks, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{}", best(&tasks.times, tasks.limit))
    }

    fn recipes(&self) -> Vec<Recipe<Tasks>> {
        let large =
            |name| Recipe::new(name, |rng| tasks(MOST_TASKS, 340_000_000..=MOST, MOST, rng));
        vec![
            Recipe::new("smallest", |rng| tasks(1, 1..=1, 1, rng)),
            Recipe::new("nothing-fits", |rng| tasks(7, 51..=99, 50, rng)),
            Recipe::new("most-subsets-fit", without_exact_sum),
            large("large-times"),
            Recipe::new("everything-fits", |rng| {
                tasks(MOST_TASKS - 1, 1..=25_000_000, MOST, rng)
            }),
            Recipe::new("largest-values", |rng| {
                tasks(MOST_TASKS, MOST..=MOST, MOST, rng)
            }),
            Recipe::new("largest-and-none-fits", |rng| {
                tasks(MOST_TASKS, 900_000_000..=MOST, 899_999_999, rng)
            }),
            Recipe::new("no-exact-sum", without_exact_sum),
            large("sums-past-32-bits"),
            Recipe::new("all-forty-are-needed", |rng| {
                tasks(MOST_TASKS, 1..=25_000_000, MOST, rng)
            }),
        ]
    }

    fn later_recipes(&self) -> Vec<Vec<Recipe<Tasks>>> {
        // The best choice then lies wholly in one half, whichever way the tasks are split.
        let added = [
            Recipe::new("first-task-fills-the-time", |rng| exact_alone(0, rng)),
            Recipe::new("last-task-fills-the-time", |rng| exact_alone(5, rng)),
        ];
        vec![self.recipes().into_iter().chain(added).collect()]
    }

    fn random(&self, size: u32, _: &Sizes, rng: &mut Rng) -> Option<Tasks> {
        let count = rng.between(2..=3 + size.min(100) as usize * (MOST_TASKS - 3) / 100);
        let longest = rng.scaled(9..=MOST as usize, size) as i64;
        let limit = rng
            .signed(longest / 2..=(longest * count as i64 / 3).max(longest))
            .min(MOST);
        Some(tasks(count, 1..=longest, limit, rng))
    }

    fn boundaries(&self, tasks: &Tasks) -> Vec<(&'static str, bool)> {
        vec![
            ("N = 1", tasks.times.len() == 1),
            ("N = 40", tasks.times.len() == MOST_TASKS),
            ("T = 1", tasks.limit == 1),
            ("T = 10^9", tasks.limit == MOST),
            ("the largest total", tasks.times == [MOST; MOST_TASKS]),
            (
                "no task fits",
                tasks.times.iter().all(|&time| time > tasks.limit),
            ),
        ]
    }

    /// Every subset of 34 tasks is too many, and a slow meeting in the middle is eight times as fast as on 40.
    fn witness(&self, mistake: &str) -> Option<Tasks> {
        let times: Vec<i64> = (0..34)
            .map(|task| 2 * (15_000_000 + task * task * 7919))
            .collect();
        (mistake == "tries-every-subset").then(|| Tasks {
            limit: (times.iter().sum::<i64>() / 2) | 1,
            times,
        })
    }

    fn imitate(&self, faults: &[Self::Fault], tasks: &Tasks) -> Imitation {
        if let [fault] = faults {
            fault(tasks)
        } else {
            Imitation::Unknown
        }
    }

    fn smaller(&self, Tasks { limit, times }: Tasks) -> impl Iterator<Item = Tasks> {
        let fewer = stretches(times.len()).map(|stretch| Tasks {
            limit,
            times: without(&times, stretch),
        });
        let divided = [1000, 10, 2].map(|by| Tasks {
            limit: limit / by,
            times: times.iter().map(|time| time / by).collect(),
        });
        let lower_limit = toward(limit, 1).map(|limit| Tasks {
            limit,
            times: times.clone(),
        });
        let mut candidates: Vec<Tasks> = fewer.chain(divided).chain(lower_limit).collect();
        for (at, &time) in times.iter().enumerate() {
            for shorter in toward(time, 1).take(4) {
                let mut times = times.clone();
                times[at] = shorter;
                candidates.extend([limit - time + shorter, limit].map(|limit| Tasks {
                    limit,
                    times: times.clone(),
                }));
            }
        }
        candidates.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn meeting_in_the_middle_agrees_with_every_subset(times in prop::collection::vec(1..200i64, 1..12), limit in 1..900i64) {
            let sum = |chosen: u32| (0..times.len()).filter(|at| chosen >> at & 1 == 1).map(|at| times[at]).sum::<i64>();
            let by_every_subset = (0..1 << times.len()).map(sum).filter(|&sum| sum <= limit).max();
            prop_assert_eq!(Some(super::best(&times, limit)), by_every_subset);
        }
    }
}
