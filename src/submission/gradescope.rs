//! Gradescope's export: a folder for each submission, and one file that says whose each is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use super::claim::{Claim, plain, with_distinct_ids};
use super::owner::Origin;
use super::people::{Arrival, Person};
use super::platform::Layout;
use crate::files;

pub const METADATA: &str = "submission_metadata.yml";

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    /// Some versions write an object, with the time under `utc`.
    #[serde(rename = ":created_at", default)]
    created_at: Value,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

/// One for each student, so the members of a team each have its folder.
pub fn claims(folder: &Path, entries: &[PathBuf]) -> Result<Vec<Claim>> {
    let path = folder.join(METADATA);
    // It holds the results of every earlier attempt, which the parser's usual limits do not allow for.
    let options = serde_saphyr::options! { budget: None };
    let listed: BTreeMap<String, Entry> = serde_saphyr::from_str_with_options(
        &String::from_utf8_lossy(&files::read_clean(&path)?),
        options,
    )
    .map_err(|error| {
        anyhow!(
            "{}: {error}; export the submissions again",
            files::name_of(&path)
        )
    })?;
    let mut claims = Vec::new();
    for path in entries.iter().filter(|own| **own != path) {
        let unowned = || plain(std::slice::from_ref(path)).remove(0);
        let Some(entry) = listed
            .get(&files::name_of(path))
            .filter(|own| !own.submitters.is_empty())
        else {
            claims.push(unowned());
            continue;
        };
        let handed_in = entry
            .created_at
            .get("utc")
            .unwrap_or(&entry.created_at)
            .as_str()
            .and_then(|own| own.parse().ok());
        for Submitter { name, sid, email } in &entry.submitters {
            let ids = [sid, email]
                .into_iter()
                .flatten()
                .filter(|id| !id.is_empty())
                .cloned()
                .collect();
            let person = Person {
                ids,
                name: name.clone().unwrap_or_default(),
                ..Person::default()
            };
            claims.push(Claim {
                id: Some(person.id().to_owned())
                    .filter(|id| !id.is_empty())
                    .unwrap_or(unowned().id),
                origin: Origin {
                    layout: Layout::Gradescope,
                    name: name.clone(),
                    members: vec![person],
                    ..Origin::default()
                },
                arrival: Arrival {
                    handed_in,
                    ..Arrival::default()
                },
                ..unowned()
            });
        }
    }
    Ok(with_distinct_ids(claims))
}
