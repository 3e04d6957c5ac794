//! Chooses the small cases of a generated set so that their inputs and answers differ the most.
//!
//! A trait is a short text that says one thing about a case, such as "its first number is
//! negative". A case is worth more, the fewer of the other cases share its traits.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use regex::{Captures, Regex};

use crate::problem::{Case, Generator};
use crate::{files, text};

/// At most so many cases are chosen for their variety, since each choice looks at every option.
const MAX_CHOSEN: usize = 200;

// These weights say what each sort of trait is worth. A new kind of answer, such as the first
// `impossible`, outweighs anything about an input.
const ANSWER_KIND_WEIGHT: u64 = 40;
const EXACT_ANSWER_WEIGHT: u64 = 3;
const INPUT_TRAIT_WEIGHT: u64 = 2;
const COMBINATION_WEIGHT: u64 = 1;
/// Weights are multiplied by this before they are divided, so that little is lost to rounding.
const WEIGHT_SCALE: u64 = 3600;

/// The kind of an answer is decided from so many of its first bytes.
const BYTES_FOR_ANSWER_KIND: usize = 2000;

struct Trait {
    text: String,
    weight: u64,
}

/// Refills the places `replaceable` of the set. It chooses among the cases that are there now and
/// the `alternatives`.
pub fn replace_with_most_varied(
    generator: &dyn Generator,
    cases: &mut Vec<Case>,
    replaceable: Range<usize>,
    alternatives: Vec<Case>,
) {
    let place_count = replaceable.len();
    let first_place = replaceable.start;
    let mut options = alternatives;
    options.extend(cases.drain(replaceable));

    let mut chosen_indices = choose_most_varied(
        &traits_of_all(generator, cases),
        &traits_of_all(generator, &options),
        place_count.min(MAX_CHOSEN),
    );
    // Any places that are left go to the last options, which are the set's original cases.
    for index in (0..options.len()).rev() {
        if chosen_indices.len() < place_count && !chosen_indices.contains(&index) {
            chosen_indices.push(index);
        }
    }

    let chosen_cases = chosen_indices.iter().map(|&index| options[index].clone());
    cases.splice(first_place..first_place, chosen_cases);
}

fn traits_of_all(generator: &dyn Generator, cases: &[Case]) -> Vec<Vec<Trait>> {
    let traits_of = |case: &Case| {
        let input_traits = generator
            .distinguishing_features(&case.input.stdin)
            .unwrap_or_default();
        traits_of_case(input_traits, &case.expected.stdout)
    };
    cases.par_iter().map(traits_of).collect()
}

/// The traits of an input and of its answer, and each input trait combined with the answer's kind.
fn traits_of_case(input_traits: Vec<String>, answer: &[u8]) -> Vec<Trait> {
    let answer_kind = kind_of_answer(answer);
    let mut traits = vec![
        Trait {
            text: format!("kind {answer_kind}"),
            weight: ANSWER_KIND_WEIGHT,
        },
        Trait {
            text: files::hash([answer]),
            weight: EXACT_ANSWER_WEIGHT,
        },
    ];
    for input_trait in input_traits {
        traits.push(Trait {
            text: format!("{input_trait} with {answer_kind}"),
            weight: COMBINATION_WEIGHT,
        });
        traits.push(Trait {
            text: input_trait,
            weight: INPUT_TRAIT_WEIGHT,
        });
    }
    traits
}

/// The set of an answer's words, after each number is reduced to -1, 0 or 1. So `sum 12 40` and
/// `sum 7` are of one kind, and `sum -3` is of another.
fn kind_of_answer(answer: &[u8]) -> String {
    /// Matches a number such as `12` or `-0.50`.
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| text::regex(r"(?<sign>-?)(?<digits>[0-9.]*[0-9])"));

    let start = String::from_utf8_lossy(&answer[..answer.len().min(BYTES_FOR_ANSWER_KIND)]);
    let reduced = NUMBER.replace_all(&start, reduce_to_sign);
    let words: BTreeSet<&str> = reduced.split_whitespace().collect();
    format!("{words:?}")
}

fn reduce_to_sign(number: &Captures) -> String {
    let is_zero = number["digits"].trim_matches(['0', '.']).is_empty();
    if is_zero {
        "0".to_owned()
    } else {
        format!("{}1", &number["sign"])
    }
}

/// Returns the indices of up to `count` options. Each is the option that adds the most to the kept
/// cases and to the options that were chosen before it. The earliest option wins a tie.
fn choose_most_varied(kept: &[Vec<Trait>], options: &[Vec<Trait>], count: usize) -> Vec<usize> {
    let mut coverage = Coverage::default();
    for traits in kept {
        coverage.add(traits);
    }

    let mut unchosen: Vec<usize> = (0..options.len()).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let best_option = unchosen
            .iter()
            .max_by_key(|&&index| (coverage.gain_from(&options[index]), Reverse(index)));
        let Some(&best_index) = best_option else {
            break;
        };
        unchosen.retain(|&index| index != best_index);
        chosen.push(best_index);
        coverage.add(&options[best_index]);
    }
    chosen
}

/// Counts how often each trait occurs among the cases so far.
#[derive(Default)]
struct Coverage<'a> {
    occurrences: HashMap<&'a str, u64>,
}

impl<'a> Coverage<'a> {
    fn add(&mut self, traits: &'a [Trait]) {
        for case_trait in traits {
            *self.occurrences.entry(&case_trait.text).or_default() += 1;
        }
    }

    /// What a case with these traits would add. A trait counts in full the first time, a quarter
    /// the second time, a ninth the third time, and so on.
    fn gain_from(&self, traits: &[Trait]) -> u64 {
        let mut gain = 0;
        for Trait { text, weight } in traits {
            let times_seen = self.occurrences.get(text.as_str()).copied().unwrap_or(0);
            gain += WEIGHT_SCALE * weight / (times_seen + 1).pow(2);
        }
        gain
    }
}

#[cfg(test)]
mod tests {
    use super::{Trait, choose_most_varied, traits_of_case};

    fn traits_of_answer(answer: &str) -> Vec<Trait> {
        traits_of_case(Vec::new(), answer.as_bytes())
    }

    #[test]
    fn a_new_kind_of_answer_is_chosen_before_another_positive_number() {
        let kept = [traits_of_answer("7")];
        let answers = ["7", "12", "0.00", "13", "none", "-4"];

        let indices = choose_most_varied(&kept, &answers.map(traits_of_answer), 4);

        let chosen_answers: Vec<&str> = indices.iter().map(|&index| answers[index]).collect();
        assert_eq!(chosen_answers, ["0.00", "none", "-4", "12"]);
    }
}
