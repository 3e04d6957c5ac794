//! Chooses the small cases of a set for what is new in their inputs and their answers.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::problem::Case;
use crate::{files, text};

/// What a trait is worth while no case has it. A new kind of answer outweighs anything about an input.
const KIND_OF_ANSWER: u64 = 40;
const ANSWER: u64 = 3;
const INPUT: u64 = 2;
/// Only so much of an answer is read for its kind.
const READ_BYTES: usize = 2000;

/// A case's traits with their worth.
pub struct Traits(Vec<(String, u64)>);

impl Traits {
    pub fn of(case: &Case, of_input: Vec<String>) -> Self {
        let answer = &case.expected.stdout;
        let kind = kind_of(&String::from_utf8_lossy(
            &answer[..answer.len().min(READ_BYTES)],
        ));
        let together = of_input.iter().map(|own| (format!("{own} with {kind}"), 1));
        let mut all: Vec<_> = together.collect();
        all.extend([
            (format!("kind {kind}"), KIND_OF_ANSWER),
            (files::hash([answer]), ANSWER),
        ]);
        all.extend(of_input.into_iter().map(|own| (own, INPUT)));
        Self(all)
    }
}

/// Its different lines, with each number reduced to its sign and each run of them to one.
fn kind_of(answer: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(-?)([0-9.]*[0-9])"));
    let sign = |found: &Captures| match found[2].trim_matches(['0', '.']) {
        "" => "0".to_owned(),
        _ => format!("{}1", &found[1]),
    };
    let signs = NUMBER.replace_all(answer, sign);
    let words: BTreeSet<&str> = signs.split_whitespace().collect();
    format!("{words:?}")
}

/// The positions of up to `count` candidates, each the one that adds most to those before it.
pub fn most_varied(kept: &[Traits], candidates: &[Traits], count: usize) -> Vec<usize> {
    let mut seen: HashMap<&str, u64> = HashMap::new();
    let (mut left, mut chosen): (Vec<usize>, Vec<usize>) =
        ((0..candidates.len()).rev().collect(), Vec::new());
    let mut newcomers: Vec<&Traits> = kept.iter().collect();
    while chosen.len() < count {
        for (name, _) in newcomers.drain(..).flat_map(|own| &own.0) {
            *seen.entry(name).or_default() += 1;
        }
        let gain = |(name, worth): &(String, u64)| {
            3600 * worth / (1 + seen.get(&**name).unwrap_or(&0)).pow(2)
        };
        let best =
            (0..left.len()).max_by_key(|&at| candidates[left[at]].0.iter().map(gain).sum::<u64>());
        let Some(best) = best.map(|at| left.remove(at)) else {
            break;
        };
        chosen.push(best);
        newcomers.push(&candidates[best]);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_kind_of_answer_comes_before_another_number() {
        let traits = |answer: &str| {
            let case = Case {
                name: String::new(),
                input: Vec::new().into(),
                expected: Vec::from(answer).into(),
            };
            Traits::of(&case, Vec::new())
        };
        let candidates = ["7", "12", "0.00", "13", "none", "-4"].map(traits);
        assert_eq!(most_varied(&[traits("7")], &candidates, 4), [2, 4, 5, 1]);
    }
}
