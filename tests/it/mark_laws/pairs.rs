//! Draws a small set of submissions in which every possible pair of features occurs.
//!
//! A feature is an exercise, a language, an approach or a harmless change. Faults lie where two
//! features meet, and to cover the pairs takes far fewer submissions than to try everything.

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::submission::{Approach, Submission};
use super::tables::Tables;

/// The most harmless changes that are made to one submission.
pub const MAX_CHANGES: usize = 6;

/// The names of two features, in alphabetical order.
type Pair<'a> = [&'a str; 2];

pub fn cover_every_pair<'a>(
    tables: &'a Tables,
    approaches: &[Approach<'a>],
    seed: u64,
) -> Vec<Submission<'a>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut needed = smallest_submission_for_each_pair(tables, approaches, &mut random);
    needed.shuffle(&mut random);

    let mut covered = BTreeSet::new();
    let mut submissions = Vec::new();
    for (pair, submission) in needed {
        if covered.contains(&pair) {
            continue;
        }
        let full_submission = add_useful_changes(tables, submission, &covered);
        covered.extend(pairs_in(&full_submission));
        submissions.push(full_submission);
    }
    submissions
}

/// Lists every pair that can occur, each with a random submission that has it.
fn smallest_submission_for_each_pair<'a>(
    tables: &'a Tables,
    approaches: &[Approach<'a>],
    random: &mut ChaCha8Rng,
) -> Vec<(Pair<'a>, Submission<'a>)> {
    let mut unchanged = unchanged_submissions(tables, approaches);
    unchanged.shuffle(random);

    let mut submission_by_pair = BTreeMap::new();
    for submission in unchanged {
        let mut variants = with_one_more_change(tables, &submission);
        variants.extend(with_two_new_changes(
            tables,
            &submission,
            &submission_by_pair,
        ));
        for variant in variants {
            for pair in pairs_in(&variant) {
                submission_by_pair
                    .entry(pair)
                    .or_insert_with(|| variant.clone());
            }
        }
    }
    submission_by_pair.into_iter().collect()
}

/// Makes each two changes to a submission that no listed submission has together.
fn with_two_new_changes<'a>(
    tables: &'a Tables,
    unchanged: &Submission<'a>,
    listed: &BTreeMap<Pair<'a>, Submission<'a>>,
) -> Vec<Submission<'a>> {
    let mut changes = Vec::from_iter(&tables.harmless_changes);
    changes.retain(|change| unchanged.can_take(change));
    changes.sort_by_key(|change| &change.name);

    let mut variants = Vec::new();
    for (index, first) in changes.iter().enumerate() {
        for second in &changes[index + 1..] {
            let pair = [first.name.as_str(), second.name.as_str()];
            if first.can_stand_with(second) && !listed.contains_key(&pair) {
                variants.push(unchanged.with_change(first).with_change(second));
            }
        }
    }
    variants
}

/// Every exercise in every language and with every approach that it allows.
fn unchanged_submissions<'a>(
    tables: &'a Tables,
    approaches: &[Approach<'a>],
) -> Vec<Submission<'a>> {
    let mut submissions = Vec::new();
    for exercise in &tables.exercises {
        for (language_name, language) in &tables.languages {
            for &approach in approaches {
                let trick = approach.trick();
                let is_possible = exercise.allows(language_name)
                    && trick.is_none_or(|edit| edit.suits(exercise, language_name));
                if is_possible {
                    submissions.push(Submission {
                        exercise,
                        language_name,
                        language,
                        approach,
                        changes: Vec::new(),
                    });
                }
            }
        }
    }
    submissions
}

/// Adds the change that covers the most new pairs, for as long as any change covers one.
fn add_useful_changes<'a>(
    tables: &'a Tables,
    mut submission: Submission<'a>,
    covered: &BTreeSet<Pair<'a>>,
) -> Submission<'a> {
    let count_new_pairs = |candidate: &Submission<'a>| {
        let pairs = pairs_in(candidate);
        pairs.iter().filter(|&pair| !covered.contains(pair)).count()
    };
    while submission.changes.len() < MAX_CHANGES {
        let candidates = with_one_more_change(tables, &submission);
        match candidates.into_iter().max_by_key(count_new_pairs) {
            Some(best) if count_new_pairs(&best) > count_new_pairs(&submission) => {
                submission = best;
            }
            _ => break,
        }
    }
    submission
}

fn with_one_more_change<'a>(
    tables: &'a Tables,
    submission: &Submission<'a>,
) -> Vec<Submission<'a>> {
    tables
        .harmless_changes
        .iter()
        .filter(|change| submission.can_take(change))
        .map(|change| submission.with_change(change))
        .collect()
}

fn pairs_in<'a>(submission: &Submission<'a>) -> Vec<Pair<'a>> {
    let mut features = submission.features();
    features.sort_unstable();
    let mut pairs = Vec::new();
    for (index, first) in features.iter().enumerate() {
        for second in &features[index + 1..] {
            pairs.push([*first, *second]);
        }
    }
    pairs
}
