//! Makes the names of cases and folders from titles, which may hold anything.

use std::collections::HashSet;

use crate::text;

const MAX_NAME_CHARS: usize = 40;

/// The names that have been given out.
#[derive(Default)]
pub struct UniqueNames(HashSet<String>);

impl UniqueNames {
    /// "Añade 2 números" becomes `anade-2-numeros`. A name has only letters, digits and hyphens, so
    /// it is neither a path nor a pattern. A title without any gives the `fallback`.
    pub fn name_for(&mut self, title: &str, fallback: &str) -> String {
        let words = text::plain_words(title).replace(' ', "-");
        let start: String = words.chars().take(MAX_NAME_CHARS).collect();
        let stem = match start.trim_end_matches('-') {
            "" => fallback,
            trimmed => trimmed,
        };

        let mut name = stem.to_owned();
        let mut copy_number = 1;
        while !self.0.insert(name.clone()) {
            copy_number += 1;
            name = format!("{stem}-{copy_number}");
        }
        name
    }
}
