//! A list of tasks and a time limit. This file finds the choice of tasks whose total time is as
//! large as possible within the limit.

use std::fmt;

pub const MAX_TASKS: usize = 40;
/// Neither a task's time nor the limit is ever more than this.
pub const MAX_TIME: i64 = 1_000_000_000;

#[derive(Clone)]
pub struct Tasks {
    pub limit: i64,
    /// The time that each task takes.
    pub times: Vec<i64>,
}

/// Writes the tasks as an input of the problem.
impl fmt::Display for Tasks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let times: Vec<String> = self.times.iter().map(i64::to_string).collect();
        writeln!(formatter, "{} {}", times.len(), self.limit)?;
        writeln!(formatter, "{}", times.join(" "))
    }
}

/// The largest sum of a subset of `times` that is at most `limit`.
///
/// There are too many subsets to try them all. So this lists the sums of each half of the times,
/// and pairs each sum of the first half with the largest sum of the second half that still fits.
pub fn best_total(times: &[i64], limit: i64) -> i64 {
    let (first_half, second_half) = times.split_at(times.len() / 2);
    let mut second_sums = sorted_subset_sums(second_half, limit);

    let mut best = 0;
    for first_sum in sorted_subset_sums(first_half, limit) {
        // Drop the largest second sums until one fits. The first sums only grow, so a second sum
        // that is too large now will never fit again.
        while let Some(&second_sum) = second_sums.last() {
            let total = first_sum + second_sum;
            if total <= limit {
                best = best.max(total);
                break;
            }
            second_sums.pop();
        }
    }
    best
}

/// The distinct sums of all subsets of `times` that are at most `limit`, in rising order.
fn sorted_subset_sums(times: &[i64], limit: i64) -> Vec<i64> {
    let mut sums = vec![0];
    for time in times {
        let sums_with_task: Vec<i64> = sums
            .iter()
            .map(|sum| sum + time)
            .take_while(|&sum| sum <= limit)
            .collect();
        sums.extend(sums_with_task);
        // The list is now two sorted runs, which the stable sort merges in one pass.
        sums.sort();
        sums.dedup();
    }
    sums
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Tries both leaving out and taking each task in turn.
    fn best_total_by_recursion(times: &[i64], limit: i64) -> i64 {
        let Some((&first_time, later_times)) = times.split_first() else {
            return 0;
        };
        let without_first = best_total_by_recursion(later_times, limit);
        if first_time > limit {
            return without_first;
        }
        let with_first = first_time + best_total_by_recursion(later_times, limit - first_time);
        with_first.max(without_first)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn pairing_the_halves_agrees_with_trying_every_subset(
            times in prop::collection::vec(1..200i64, 1..12),
            limit in 1..900i64,
        ) {
            prop_assert_eq!(best_total(&times, limit), best_total_by_recursion(&times, limit));
        }
    }
}
