//! The stored set that a problem's folder holds.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cases::{self, Manifest};
use crate::{files, text};

/// The one generated set in the folder, or else its own hidden cases. `None` if a set is to be generated.
/// The `extra` cases are part of a set, and no set of their own.
pub fn set_of_problem(
    folder: &Path,
    can_generate: bool,
    extra: Option<PathBuf>,
) -> Result<Option<PathBuf>> {
    let mut generated = files::entries(folder)?;
    generated.retain(|set| Manifest::read(set).is_ok_and(|manifest| manifest.is_some()));
    match &generated[..] {
        [set] => Ok(Some(set.clone())),
        [] => {
            let is_extra =
                |input: &Path| extra.as_ref().is_some_and(|extra| input.starts_with(extra));
            let has_hidden_cases = cases::find(folder)?
                .pairs
                .iter()
                .any(|pair| !pair.is_public() && !is_extra(&pair.input));
            Ok((has_hidden_cases || !can_generate).then(|| folder.to_owned()))
        }
        several => bail!(
            "the problem has several case sets: {}; choose one with --cases",
            text::list(several.iter().map(|set| set.display()))
        ),
    }
}
