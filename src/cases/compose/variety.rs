//! Chooses the small cases of a generated set so that their inputs and answers differ the most.
//!
//! A feature is a short text that says one thing about a case, such as "its first number is
//! negative". A case adds the most variety if few other cases have its features.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use regex::{Captures, Regex};

use crate::problem::{Case, Generator};
use crate::{files, text};

/// At most this many cases are chosen for their variety. Choosing more would be slow, since each
/// choice looks at every remaining case.
const MAX_CHOSEN: usize = 200;

// These weights say what each sort of feature is worth. A new kind of answer, such as the first
// `impossible`, outweighs anything about an input.
const ANSWER_KIND_WEIGHT: u64 = 40;
const EXACT_ANSWER_WEIGHT: u64 = 3;
const INPUT_FEATURE_WEIGHT: u64 = 2;
const COMBINATION_WEIGHT: u64 = 1;
/// `gain_from` divides weights as whole numbers. It multiplies them by this first, so that little
/// is lost to rounding.
const WEIGHT_SCALE: u64 = 3600;

/// The kind of an answer is decided from this many of its first bytes.
const BYTES_FOR_ANSWER_KIND: usize = 2000;

struct Feature {
    text: String,
    weight: u64,
}

/// Refills the range `replaceable_places` of `cases` with the most varied options. The options are
/// the cases that are in that range now, and the `alternatives`. The cases outside the range are
/// kept.
pub fn replace_with_most_varied(
    generator: &dyn Generator,
    cases: &mut Vec<Case>,
    replaceable_places: Range<usize>,
    alternatives: Vec<Case>,
) {
    let place_count = replaceable_places.len();
    let first_place = replaceable_places.start;
    let mut options = alternatives;
    options.extend(cases.drain(replaceable_places));

    // `cases` now holds only the kept cases.
    let mut chosen_indices = choose_most_varied(
        &features_of_all(generator, cases),
        &features_of_all(generator, &options),
        place_count.min(MAX_CHOSEN),
    );
    // Places are left over if there are more than `MAX_CHOSEN`. They are filled from the end of the
    // options, where the original cases of the set are.
    for index in (0..options.len()).rev() {
        if chosen_indices.len() < place_count && !chosen_indices.contains(&index) {
            chosen_indices.push(index);
        }
    }

    // Splicing into an empty range inserts the cases there.
    let chosen_cases = chosen_indices.iter().map(|&index| options[index].clone());
    cases.splice(first_place..first_place, chosen_cases);
}

fn features_of_all(generator: &dyn Generator, cases: &[Case]) -> Vec<Vec<Feature>> {
    let features_of = |case: &Case| {
        let input_features = generator
            .distinguishing_features(&case.input)
            .unwrap_or_default();
        features_of_case(input_features, &case.expected.stdout)
    };
    cases.par_iter().map(features_of).collect()
}

/// Lists the features of a case: the kind of its answer, its exact answer, each feature of its
/// input, and each feature of its input combined with the kind of its answer.
fn features_of_case(input_features: Vec<String>, answer: &[u8]) -> Vec<Feature> {
    let answer_kind = kind_of_answer(answer);
    let mut features = vec![
        Feature {
            text: format!("kind {answer_kind}"),
            weight: ANSWER_KIND_WEIGHT,
        },
        Feature {
            text: files::hash([answer]),
            weight: EXACT_ANSWER_WEIGHT,
        },
    ];
    for input_feature in input_features {
        features.push(Feature {
            text: format!("{input_feature} with {answer_kind}"),
            weight: COMBINATION_WEIGHT,
        });
        features.push(Feature {
            text: input_feature,
            weight: INPUT_FEATURE_WEIGHT,
        });
    }
    features
}

/// The set of an answer's words, after each number is reduced to -1, 0 or 1. So `sum 12 40` and
/// `sum 7` are of one kind, and `sum -3` is of another.
fn kind_of_answer(answer: &[u8]) -> String {
    /// Matches a number such as `12` or `-0.50`.
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| text::regex(r"(?<sign>-?)(?<digits>[0-9.]*[0-9])"));

    let answer_start = String::from_utf8_lossy(&answer[..answer.len().min(BYTES_FOR_ANSWER_KIND)]);
    let text_with_signs = NUMBER.replace_all(&answer_start, reduce_to_sign);
    let words: BTreeSet<&str> = text_with_signs.split_whitespace().collect();
    format!("{words:?}")
}

/// Turns a matched number into `-1`, `0` or `1`.
fn reduce_to_sign(number: &Captures) -> String {
    let is_zero = number["digits"].trim_matches(['0', '.']).is_empty();
    if is_zero {
        "0".to_owned()
    } else {
        format!("{}1", &number["sign"])
    }
}

/// Chooses up to `count` options one by one, and returns their indices. Each time, the option that
/// adds the most to the cases so far is chosen, and the earliest option wins a tie. Both the kept
/// cases and the options are given by their features.
fn choose_most_varied(
    kept_cases: &[Vec<Feature>],
    options: &[Vec<Feature>],
    count: usize,
) -> Vec<usize> {
    let mut coverage = Coverage::default();
    for features in kept_cases {
        coverage.add(features);
    }

    let mut unchosen_indices: Vec<usize> = (0..options.len()).collect();
    let mut chosen_indices = Vec::new();
    while chosen_indices.len() < count {
        let best_option = unchosen_indices
            .iter()
            .max_by_key(|&&index| (coverage.gain_from(&options[index]), Reverse(index)));
        let Some(&best_index) = best_option else {
            break;
        };
        unchosen_indices.retain(|&index| index != best_index);
        chosen_indices.push(best_index);
        coverage.add(&options[best_index]);
    }
    chosen_indices
}

/// Counts how often each feature occurs among the cases so far.
#[derive(Default)]
struct Coverage<'a> {
    occurrences: HashMap<&'a str, u64>,
}

impl<'a> Coverage<'a> {
    fn add(&mut self, features: &'a [Feature]) {
        for case_feature in features {
            *self.occurrences.entry(&case_feature.text).or_default() += 1;
        }
    }

    /// What a case with these features would add. A feature counts in full the first time, a
    /// quarter the second time, a ninth the third time, and so on.
    fn gain_from(&self, features: &[Feature]) -> u64 {
        let mut gain = 0;
        for Feature { text, weight } in features {
            let times_seen = self.occurrences.get(text.as_str()).copied().unwrap_or(0);
            gain += WEIGHT_SCALE * weight / (times_seen + 1).pow(2);
        }
        gain
    }
}

#[cfg(test)]
mod tests {
    use super::{Feature, choose_most_varied, features_of_case};

    fn features_of_answer(answer: &str) -> Vec<Feature> {
        features_of_case(Vec::new(), answer.as_bytes())
    }

    #[test]
    fn a_new_kind_of_answer_is_chosen_before_another_positive_number() {
        let kept_cases = [features_of_answer("7")];
        let answers = ["7", "12", "0.00", "13", "none", "-4"];

        let indices = choose_most_varied(&kept_cases, &answers.map(features_of_answer), 4);

        // Zero, a word and a negative number are new kinds. `12` is of the same kind as `7`.
        let chosen_answers: Vec<&str> = indices.iter().map(|&index| answers[index]).collect();
        assert_eq!(chosen_answers, ["0.00", "none", "-4", "12"]);
    }
}
