//! Reads Gradescope's export, which has a folder for each submission, and one metadata file that
//! says whose each folder is.
//!
//! The result is a list of claims. A `Claim` says that some files or folders belong to one student.
//! It becomes a submission once those files have been opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use super::claim::{Claim, plain_claims, with_distinct_ids};
use super::owner::Origin;
use super::person::Person;
use super::platform::Layout;
use crate::files;
use crate::moment::Moment;

pub const METADATA_FILE: &str = "submission_metadata.yml";

/// Makes a claim for each student. `paths` are the entries of the export's `folder`. The members of
/// a team each get a claim to the team's folder.
pub fn read_claims(folder: &Path, paths: &[PathBuf]) -> Result<Vec<Claim>> {
    let metadata_path = folder.join(METADATA_FILE);
    let metadata = read_metadata(&metadata_path)?;

    let mut claims = Vec::new();
    for path in paths {
        if *path == metadata_path {
            continue;
        }
        if let Some(record) = metadata.get(&files::name_of(path))
            && !record.submitters.is_empty()
        {
            for submitter in &record.submitters {
                claims.push(claim_of_submitter(path, submitter, record.handed_in()));
            }
        } else {
            // The metadata does not say whose this folder is.
            claims.push(claim_named_after(path));
        }
    }
    Ok(with_distinct_ids(claims))
}

/// Reads the metadata file, which has a record under the name of each submission's folder.
fn read_metadata(path: &Path) -> Result<BTreeMap<String, SubmissionRecord>> {
    let bytes = files::read_normalised(path)?;
    let yaml = String::from_utf8_lossy(&bytes);

    // The file holds the results of every earlier attempt, and can be too large for the parser's
    // usual limits. Those limits are called its budget.
    let without_limits = serde_saphyr::options! { budget: None };
    serde_saphyr::from_str_with_options(&yaml, without_limits).map_err(|error| {
        let file_name = files::name_of(path);
        anyhow!("{file_name}: {error}; export the submissions again")
    })
}

fn claim_of_submitter(path: &Path, submitter: &Submitter, handed_in: Option<Moment>) -> Claim {
    let person = submitter.to_person();

    let mut claim = claim_named_after(path);
    if !person.id().is_empty() {
        claim.id = person.id().to_owned();
    }
    // The origin is kept so that marks can be sent back to the right person on the right platform.
    claim.origin = Origin {
        layout: Layout::Gradescope,
        name: submitter.name.clone(),
        members: vec![person],
        ..Origin::default()
    };
    claim.arrival.handed_in = handed_in;
    claim
}

/// Makes a claim to one file or folder, whose name serves as the id.
fn claim_named_after(path: &Path) -> Claim {
    // `plain_claims` names each claim after its path. A single path gives exactly one claim.
    plain_claims(&[path.to_owned()]).remove(0)
}

/// What the metadata file says of one submission.
#[derive(Deserialize)]
struct SubmissionRecord {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", default)]
    created_at: Value,
}

impl SubmissionRecord {
    fn handed_in(&self) -> Option<Moment> {
        // Some versions of Gradescope write the time itself, and others an object with a key `utc`.
        let time = self.created_at.get("utc").unwrap_or(&self.created_at);
        time.as_str()?.parse().ok()
    }
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    student_id: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

impl Submitter {
    fn to_person(&self) -> Person {
        let mut ids = vec![
            self.student_id.clone().unwrap_or_default(),
            self.email.clone().unwrap_or_default(),
        ];
        ids.retain(|id| !id.is_empty());
        Person {
            ids,
            name: self.name.clone().unwrap_or_default(),
            ..Person::default()
        }
    }
}
