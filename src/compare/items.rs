//! Output as words and numbers, for programs that print prompts and sentences around the answer.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::bytes::{Match, Regex};

use super::mismatch::{Mismatch, Spot};
use super::numbers;
use crate::verdict::Verdict;

const NUMBER: &str = r"(?:\B-)?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?";
/// What ends a prompt or a label, and so sets it apart from the answer.
const PROMPT_ENDS: &[u8] = b":=>?";

/// Punctuation that tells answers apart, as in `A+` and `3 < 5`.
const SIGNS: &[u8] = b"+-*/<>#%^&|~";

/// Words and numbers, without the punctuation between them.
pub fn items(text: &[u8]) -> impl Iterator<Item = Match<'_>> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"{NUMBER}|[^\W0-9]+")).expect("our own patterns are valid")
    });
    ITEM.find_iter(text)
}

pub fn is_number(item: &Match) -> bool {
    item.as_bytes().last().is_some_and(u8::is_ascii_digit)
}

/// Equal for `12` and `12.0`.
pub fn plain(item: &Match) -> String {
    let text = String::from_utf8_lossy(item.as_bytes());
    if !is_number(item) || text.contains(['e', 'E']) {
        return text.into_owned();
    }
    let text = if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.')
    } else {
        &text
    };
    let digits = text.trim_start_matches(['-', '0']);
    let sign = if text.starts_with('-') && !digits.is_empty() {
        "-"
    } else {
        ""
    };
    format!(
        "{sign}{}{digits}",
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            ""
        } else {
            "0"
        }
    )
}

fn are_equal(wanted: &Match, given: &Match, tolerance: Option<f64>) -> bool {
    plain(wanted) == plain(given)
        || (is_number(wanted)
            && numbers::close(
                wanted.as_bytes(),
                given.as_bytes(),
                tolerance.unwrap_or(0.0),
            ))
}

pub fn by_numbers(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<Mismatch> {
    let (mut wanted, mut given) = (
        items(expected).filter(is_number),
        items(actual).filter(is_number),
    );
    loop {
        match (wanted.next(), given.next()) {
            (None, None) => return None,
            (Some(left), Some(right)) if are_equal(&left, &right, tolerance) => {}
            (left, right) => {
                let spot = Spot {
                    expected: left.map_or(expected.len(), |own| own.start()),
                    actual: right.map_or(actual.len(), |own| own.start()),
                };
                let shown = |own: Option<Match>| {
                    own.map_or("no more numbers".to_owned(), |own| {
                        format!("`{:.40}`", plain(&own))
                    })
                };
                let remark = Some(format!("expected {}, got {}", shown(left), shown(right)));
                return Some(Mismatch {
                    verdict: Verdict::Wa,
                    spot,
                    remark,
                });
            }
        }
    }
}

/// The answers of a set's cases, by which `ending` knows a program that prints several of them.
#[derive(Debug, Default, PartialEq)]
pub struct Answers {
    known: HashSet<Vec<String>>,
    lengths: Vec<usize>,
    /// Those of `SIGNS` that some answer has.
    signs: BTreeSet<u8>,
    hash: String,
}

impl Answers {
    pub fn of<'a>(answers: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let signs: BTreeSet<u8> = answers
            .clone()
            .flat_map(|answer| signs_among(answer, &items(answer).collect::<Vec<_>>()))
            .collect();
        let known: HashSet<Vec<String>> = answers
            .map(|answer| lowered(&items(answer).collect::<Vec<_>>()))
            .collect();
        let mut lengths: Vec<usize> = known
            .iter()
            .map(Vec::len)
            .filter(|&length| length > 0)
            .collect();
        lengths.sort_unstable();
        lengths.dedup();
        let mut texts: Vec<String> = known.iter().map(|answer| answer.join(" ")).collect();
        texts.sort_unstable();
        texts.push(format!("{signs:?}"));
        Self {
            known,
            lengths,
            signs,
            hash: crate::files::hash(texts),
        }
    }

    /// Where another answer starts that the output's last `length` items follow or complete.
    fn rival_in(&self, given: &[Match], length: usize, input: &[u8]) -> Option<usize> {
        let start = given.len() - length;
        let (own, echoed) = (lowered(&given[start..]), numbers_in(input));
        let is_rival = |&(from, to): &(usize, usize)| {
            let is_echo = given[from..start]
                .iter()
                .all(|item| is_number(item) && echoed.contains(&plain(item)));
            let rival = lowered(&given[from..to]);
            !is_echo && rival != own && self.known.contains(&rival)
        };
        let stretches = self.lengths.iter().flat_map(|&rival| {
            [start, given.len()]
                .into_iter()
                .filter_map(move |to| Some((to.checked_sub(rival)?, to)))
        });
        stretches
            .filter(|&(from, _)| from < start)
            .find(is_rival)
            .map(|(from, _)| from)
    }
}

impl serde::Serialize for Answers {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.hash.serialize(serializer)
    }
}

/// The signs between and after these last items of a text.
fn signs_among(text: &[u8], items: &[Match]) -> Vec<u8> {
    let ends = items.iter().skip(1).map(Match::start).chain([text.len()]);
    let gaps = items
        .iter()
        .zip(ends)
        .flat_map(|(item, end)| &text[item.end()..end]);
    gaps.copied().filter(|byte| SIGNS.contains(byte)).collect()
}

fn lowered(items: &[Match]) -> Vec<String> {
    items
        .iter()
        .map(|item| plain(item).to_lowercase())
        .collect()
}

pub fn numbers_in(text: &[u8]) -> HashSet<String> {
    items(text)
        .filter(is_number)
        .map(|item| plain(&item))
        .collect()
}

pub fn by_ending(
    input: &[u8],
    (expected, actual): (&[u8], &[u8]),
    answers: &Answers,
    tolerance: Option<f64>,
) -> Option<Mismatch> {
    let (wanted, given): (Vec<Match>, Vec<Match>) =
        (items(expected).collect(), items(actual).collect());
    let start = given.len().saturating_sub(wanted.len());
    let differs = |at: &usize| {
        given
            .get(start + at)
            .is_none_or(|own| !are_equal(&wanted[*at], own, tolerance))
    };
    if let Some(at) = (0..wanted.len()).find(differs) {
        let verdict = if lowered(&wanted) == lowered(&given[start..]) {
            Verdict::Pe
        } else {
            Verdict::Wa
        };
        let actual = given.get(start + at).map_or(actual.len(), Match::start);
        return Some(Mismatch::new(
            verdict,
            Spot {
                expected: wanted[at].start(),
                actual,
            },
        ));
    }
    let mut signs = signs_among(actual, &given[start..]);
    signs.retain(|sign| answers.signs.contains(sign));
    if !answers.signs.is_empty() && signs != signs_among(expected, &wanted) {
        let spot = Spot {
            expected: wanted.first()?.start(),
            actual: given.get(start)?.start(),
        };
        return Some(Mismatch::new(Verdict::Wa, spot));
    }
    let gap = &actual[given.get(start.checked_sub(1)?)?.end()..given.get(start)?.start()];
    if gap.iter().any(|byte| PROMPT_ENDS.contains(byte)) {
        return None;
    }
    let rival = answers.rival_in(&given, wanted.len(), input)?;
    let opens_its_line =
        rival == 0 || actual[given[rival - 1].end()..given[rival].start()].contains(&b'\n');
    if gap.contains(&b'\n') && !opens_its_line {
        // It is the end of a prompt on the line before.
        return None;
    }
    let remark = Some("the text before the answer makes another answer of it".to_owned());
    Some(Mismatch {
        verdict: Verdict::Wa,
        spot: Spot {
            expected: 0,
            actual: given[rival].start(),
        },
        remark,
    })
}
