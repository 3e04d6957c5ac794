//! Reads stored cases into memory.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::find::{Pair, find, pair_of};
use crate::problem::{Case, Problem, Sample, is_public, located};
use crate::{files, text};

/// A set is held in memory.
const SET_LIMIT: u64 = 8 * 1024 * files::MIB;

/// Reads the pairs of `folder`. One with no answer is refused, unless a game stands in for answers.
pub fn read(folder: &Path, pairs: &[Pair], needs_answers: bool) -> Result<Vec<Case>> {
    ensure!(
        !pairs.is_empty(),
        "{} holds no cases, such as 1.in with 1.out; check the path, or make a set with `fleetgrade gen`",
        folder.display()
    );
    let unanswered: Vec<_> = pairs
        .iter()
        .filter(|pair| needs_answers && pair.answer.is_none())
        .collect();
    if !unanswered.is_empty() {
        bail!(
            "there is no answer for {}; write what is missing with `fleetgrade solve {}`",
            text::list(unanswered.iter().map(|pair| pair.input.display())),
            shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default()
        );
    }
    let paths = pairs
        .iter()
        .flat_map(|pair| pair.answer.iter().chain([&pair.input]));
    let size: u64 = paths
        .flat_map(|path| path.metadata())
        .map(|metadata| metadata.len())
        .sum();
    ensure!(
        size <= SET_LIMIT,
        "{} holds more than 8 GiB of cases; split the set",
        folder.display()
    );
    let cases: Vec<Result<Case>> = pairs.par_iter().map(Pair::read).collect();
    cases.into_iter().collect()
}

/// The positions of the cases from the smallest input to the largest.
pub fn by_size<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<usize> {
    let mut sizes: Vec<(usize, usize)> = cases
        .into_iter()
        .map(|case| case.input.size())
        .zip(0..)
        .collect();
    sizes.sort_unstable();
    sizes.into_iter().map(|(_, position)| position).collect()
}

/// The samples in a problem's own folder.
pub fn samples_in(folder: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for pair in find(folder)?.pairs {
        // Those further down belong to sets that were generated before.
        if is_public(pair.name.split('/').next().unwrap_or_default())
            && pair.extras.input().is_none()
        {
            samples.push(sample_of(&pair)?);
        }
    }
    Ok(samples)
}

fn sample_of(pair: &Pair) -> Result<Sample> {
    let case = pair.read()?;
    let stored_answer = pair
        .answer
        .as_ref()
        .map(|path| (path.display().to_string(), case.expected.stdout));
    Ok(Sample {
        name: case.name.replace('/', "-"),
        input: case.input.stdin,
        stored_answer,
    })
}

/// The teacher's hand-written inputs. Only those named `sample*` are public.
pub fn extra_cases_in(folder: &Path, problem: &Problem) -> Result<Vec<Sample>> {
    let mut pairs = find(folder)?.pairs;
    let is_loose = |path: &PathBuf| {
        let is_text = path.is_file()
            && path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("txt"));
        is_text && !files::name_of(path).to_lowercase().starts_with("readme")
    };
    pairs.extend(
        files::entries(folder)?
            .into_iter()
            .filter(is_loose)
            .map(|path| pair_of(&path)),
    );
    ensure!(
        !pairs.is_empty(),
        "{} holds no inputs, such as 1.in; check `extra-cases`",
        folder.display()
    );
    let read = |pair: &Pair| {
        let place = pair.input.display();
        ensure!(
            pair.extras.input().is_none(),
            "{place}: a generated set has no arguments or files; move this case away"
        );
        let mut extra = sample_of(pair)?;
        problem
            .validate(&extra.input)
            .map_err(|error| located(error, place))?;
        if !extra.name.to_lowercase().starts_with("sample") {
            extra.name.insert_str(0, "extra-");
        }
        Ok(extra)
    };
    pairs.iter().map(read).collect()
}

/// Brings the text files that were saved in a code page into UTF-8, which programs print. Says which code
/// page that was, if there were any.
pub fn recode(cases: &mut [Case]) -> Option<text::SavedAs> {
    let texts = cases
        .iter_mut()
        .flat_map(|case| [&mut case.input.stdin, &mut case.expected.stdout]);
    let foreign: Vec<_> = texts
        .filter(|bytes| std::str::from_utf8(bytes).is_err() && !bytes.contains(&0))
        .collect();
    // One editor saved them all, and together they tell more than each does.
    let evidence: Vec<u8> = foreign
        .iter()
        .flat_map(|bytes| bytes.iter().chain(b"\n"))
        .copied()
        .collect();
    let saved_as = (!foreign.is_empty()).then(|| text::decode(&evidence).1)?;
    for bytes in foreign {
        *bytes = saved_as.decode(bytes).into_bytes();
    }
    Some(saved_as)
}
