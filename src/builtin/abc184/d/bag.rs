//! A bag of gold, silver and bronze coins. One coin is drawn at random, and is put back with
//! another coin of its colour. This file computes the expected number of draws until some colour
//! reaches a goal.

use std::fmt;

/// The drawing stops when the bag has this many coins of one colour.
pub const GOAL: usize = 100;

#[derive(Clone, Copy)]
pub struct Bag {
    /// The numbers of gold, silver and bronze coins.
    pub counts: [usize; 3],
}

/// What a draw chooses from.
#[derive(Clone, Copy)]
pub enum Chances {
    /// Every coin is equally likely, as the statement says.
    EqualPerCoin,
    /// Every colour is equally likely, which is a mistake that students make.
    EqualPerColour,
}

impl Bag {
    /// Computes the expected number of draws, by working back from the fullest bags.
    pub fn expected_draws(self, goal: usize, chances: Chances) -> f64 {
        let [starting_gold, starting_silver, starting_bronze] = self.counts;

        // `draws[silver][bronze]` is the answer for a bag with those counts and the current `gold`.
        // The table is reused for each gold count, from the highest down. So until an entry is
        // overwritten, it holds the answer for the same bag with one more gold coin. An entry for a
        // bag that has reached the goal stays 0.
        let mut draws = vec![vec![0.0; goal + 1]; goal + 1];
        for gold in (starting_gold..goal).rev() {
            for silver in (starting_silver..goal).rev() {
                for bronze in (starting_bronze..goal).rev() {
                    let [gold_weight, silver_weight, bronze_weight] = match chances {
                        Chances::EqualPerCoin => [gold as f64, silver as f64, bronze as f64],
                        Chances::EqualPerColour => [1.0; 3],
                    };
                    let total_weight = gold_weight + silver_weight + bronze_weight;

                    // Each term is the draws that remain after one colour, times its weight.
                    let after_gold = gold_weight * draws[silver][bronze];
                    let after_silver = silver_weight * draws[silver + 1][bronze];
                    let after_bronze = bronze_weight * draws[silver][bronze + 1];
                    let later_draws = (after_gold + after_silver + after_bronze) / total_weight;
                    draws[silver][bronze] = 1.0 + later_draws;
                }
            }
        }
        draws[starting_silver][starting_bronze]
    }
}

impl fmt::Display for Bag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [gold, silver, bronze] = self.counts;
        writeln!(formatter, "{gold} {silver} {bronze}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Follows every possible order of draws, which is fast enough only for a nearly full bag.
    fn expected_draws_by_recursion(counts: [usize; 3]) -> f64 {
        if counts.contains(&GOAL) {
            return 0.0;
        }

        let mut weighted_draws = 0.0;
        for (colour, &count) in counts.iter().enumerate() {
            if count > 0 {
                let mut next_counts = counts;
                next_counts[colour] += 1;
                weighted_draws += count as f64 * expected_draws_by_recursion(next_counts);
            }
        }
        let coin_count: usize = counts.iter().sum();
        1.0 + weighted_draws / coin_count as f64
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_table_agrees_with_trying_every_order(
            gold in 96..GOAL,
            bronze in 96..GOAL,
            // A colour may also be missing from the bag.
            silver in prop_oneof![Just(0usize), 96..GOAL],
        ) {
            let counts = [gold, silver, bronze];

            let by_table = Bag { counts }.expected_draws(GOAL, Chances::EqualPerCoin);

            let by_recursion = expected_draws_by_recursion(counts);
            prop_assert!((by_table - by_recursion).abs() < 1e-9);
        }
    }
}
