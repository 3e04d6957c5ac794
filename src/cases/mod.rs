//! Case sets: found and read on disk, or composed from a problem's generator and written.

mod compose;
mod find;
mod manifest;
mod store;
mod strengthen;
mod vet;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use crate::files;
use crate::text;
pub use compose::{BUILT_IN_SEED, DEFAULT_COUNT, SetSpec, compose, generator_warnings, random_input};
pub use find::{Pair, find, pair_of};
pub use manifest::Manifest;
pub use store::{Layout, add, check_destination, write};
pub use vet::{adopt, checker_warning, recognise, sample_warnings, vet};

/// A set is held in memory.
const SET_LIMIT: u64 = 8 * 1024 * files::MIB;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

impl Case {
    pub fn is_public(&self) -> bool {
        is_public(&self.name)
    }

    pub fn hash(&self) -> String {
        files::hash([&self.input, &self.answer])
    }
}

/// What a package files under `secret` is hidden, whatever it is called.
fn is_public(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut parts = name.split('/').take_while(|part| *part != "secret");
    parts.any(|part| part.starts_with("sample") || part.starts_with("public"))
}

/// Reads the pairs of `folder`. One with no answer is refused, unless a game stands in for answers.
pub fn read(folder: &Path, pairs: &[Pair], needs_answers: bool) -> Result<Vec<Case>> {
    ensure!(
        !pairs.is_empty(),
        "{} holds no cases, such as 1.in with 1.out; check the path, or make a set with `fleetgrade gen`",
        folder.display()
    );
    let unanswered: Vec<_> = pairs.iter().filter(|pair| needs_answers && pair.answer.is_none()).collect();
    if !unanswered.is_empty() {
        bail!(
            "there is no answer for {}; write what is missing with `fleetgrade solve {}`",
            text::list(unanswered.iter().map(|pair| pair.input.display())),
            shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default()
        );
    }
    let paths = pairs.iter().flat_map(|pair| pair.answer.iter().chain([&pair.input]));
    let size: u64 = paths.flat_map(|path| path.metadata()).map(|metadata| metadata.len()).sum();
    ensure!(size <= SET_LIMIT, "{} holds more than 8 GiB of cases; split the set", folder.display());
    let cases: Vec<Result<Case>> = pairs.par_iter().map(Pair::read).collect();
    cases.into_iter().collect()
}

/// The positions of the cases from the smallest input to the largest.
pub fn by_size<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<usize> {
    let mut sizes: Vec<(usize, usize)> = cases.into_iter().map(|case| case.input.len()).zip(0..).collect();
    sizes.sort_unstable();
    sizes.into_iter().map(|(_, position)| position).collect()
}
