//! The folder of reports. It remembers what it wrote, so that it never overwrites the teacher's edits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{data, feedback, html};
use crate::files::{self, Batch, DATA_LIMIT};
use crate::grade::Results;
use crate::sandbox::interrupt;
use crate::text;

const RESULTS: &str = "results.json";
const PARTIAL_RESULTS: &str = "results.partial.json";
const GRADES: &str = "grades.csv";
const PAGE: &str = "report.html";
const LEDGER: &str = ".fleetgrade-written.json";
const LEDGER_FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    format: u32,
    hashes: BTreeMap<String, String>,
}

pub struct ReportFolder {
    path: PathBuf,
    ledger: Ledger,
    force: bool,
}

impl ReportFolder {
    pub fn open(path: &Path, force: bool) -> Result<Self> {
        let ledger = path.join(LEDGER);
        let ledger = ledger.exists().then(|| files::read_versioned(&ledger, LEDGER_FORMAT)).transpose();
        let ledger = if force { ledger.unwrap_or_default() } else { ledger? };
        Ok(Self { path: path.to_owned(), ledger: ledger.unwrap_or_default(), force })
    }

    pub fn results_path(&self) -> PathBuf {
        self.path.join(RESULTS)
    }

    pub fn earlier_results(&self) -> Result<Option<Results>> {
        let earlier = self.results_path().exists().then(|| Results::read(&self.results_path())).transpose();
        if self.force { Ok(earlier.unwrap_or_default()) } else { earlier }
    }

    /// Finds out before the long work whether these students' reports could be written.
    pub fn check(&self, ids: &[&str]) -> Result<()> {
        files::ensure_writable(&self.path)?;
        if self.path.join("feedback").exists() {
            files::ensure_writable(&self.path.join("feedback"))?;
        }
        let names = [RESULTS, GRADES, PAGE].map(str::to_owned).into_iter().chain(feedback_names(ids));
        self.refuse_edited(names.filter(|name| self.is_edited(name)).collect())
    }

    /// Writes all the reports or none. `results.json` is left as it is unless `saves_results`.
    pub fn write(mut self, results: &Results, saves_results: bool) -> Result<()> {
        interrupt::defer();
        // Without the mark, Excel reads the file in the system's own encoding and garbles accents.
        let grades = format!("\u{FEFF}{}", data::grades_csv(results)?);
        let mut reports =
            BTreeMap::from([(GRADES.to_owned(), grades), (PAGE.to_owned(), html::page(results)?)]);
        if saves_results {
            reports.insert(RESULTS.to_owned(), data::json(results)?);
        }
        let ids: Vec<&str> = results.submissions.iter().map(|row| row.id.as_str()).collect();
        reports.extend(
            feedback_names(&ids)
                .into_iter()
                .zip(results.submissions.iter().map(|row| feedback::feedback(results, row))),
        );

        let is_changed =
            |(name, content): &(&String, &String)| self.hash_on_disk(name) != Some(files::hash([content]));
        let changed: Vec<_> = reports.iter().filter(is_changed).collect();
        self.refuse_edited(
            changed.iter().map(|(name, _)| (*name).clone()).filter(|name| self.is_edited(name)).collect(),
        )?;
        let mut batch = Batch::default();
        changed
            .iter()
            .try_for_each(|(name, content)| batch.add(&self.path.join(name), content.as_bytes()))?;

        let is_stale = |name: &&String| {
            let is_ours_to_remove = Path::new(name).parent() == Some(Path::new("feedback"))
                || (saves_results && *name == PARTIAL_RESULTS);
            is_ours_to_remove && !reports.contains_key(*name) && !self.is_edited(name)
        };
        let stale: Vec<String> = self.ledger.hashes.keys().filter(is_stale).cloned().collect();
        self.ledger.hashes.retain(|name, _| !stale.contains(name));
        self.ledger
            .hashes
            .extend(reports.iter().map(|(name, content)| (name.clone(), files::hash([content]))));
        self.commit(batch)?;
        for name in stale {
            // It names a student who is no longer in the results, and does no harm if it stays.
            let _ = std::fs::remove_file(self.path.join(name));
        }
        Ok(())
    }

    /// Keeps what an interrupted grading finished, beside any earlier results. Returns the file.
    pub fn write_partial(mut self, results: &Results) -> Result<PathBuf> {
        let is_free = !self.results_path().exists()
            || Results::read(&self.results_path()).is_ok_and(|earlier| !earlier.complete);
        let (name, content) = (if is_free { RESULTS } else { PARTIAL_RESULTS }, data::json(results)?);
        let mut batch = Batch::default();
        batch.add(&self.path.join(name), content.as_bytes())?;
        self.ledger.hashes.insert(name.to_owned(), files::hash([content]));
        self.commit(batch)?;
        Ok(self.path.join(name))
    }

    fn commit(&mut self, mut batch: Batch) -> Result<()> {
        self.ledger.format = LEDGER_FORMAT;
        batch.add(&self.path.join(LEDGER), data::json(&self.ledger)?.as_bytes())?;
        batch.commit()
    }

    fn hash_on_disk(&self, name: &str) -> Option<String> {
        Some(files::hash([files::read(&self.path.join(name), DATA_LIMIT).ok()?]))
    }

    fn is_edited(&self, name: &str) -> bool {
        self.path.join(name).exists()
            && self.hash_on_disk(name).is_none_or(|hash| self.ledger.hashes.get(name) != Some(&hash))
    }

    fn refuse_edited(&self, edited: Vec<String>) -> Result<()> {
        if !edited.is_empty() && !self.force {
            bail!(
                "in {}, these files were edited or are not fleetgrade's: {}. Nothing was overwritten. Put your own \
                 marks in a file for --overrides, choose another folder, or add --force",
                self.path.display(),
                text::list(edited)
            );
        }
        Ok(())
    }
}

/// A file for each id, distinct even on a disk that ignores letter case.
fn feedback_names(ids: &[&str]) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let name = |id: &&str| {
        let mut stem = id.replace(|c: char| c.is_control() || matches!(c, '/' | '\\'), "_");
        stem.truncate(stem.floor_char_boundary(200));
        while stem.is_empty() || !taken.insert(stem.to_lowercase()) {
            stem.push('+');
        }
        format!("feedback/{stem}.txt")
    };
    ids.iter().map(name).collect()
}
