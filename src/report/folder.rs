//! The folder of reports. One command at a time writes it, and nothing in it is ever lost.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::history::History;
use super::ledger::{Ledger, hash_on_disk};
use super::{data, feedback, html, remarks};
use crate::files::{self, Batch};
use crate::log::Log;
use crate::results::{self, Results};
use crate::sandbox::interrupt;
use crate::text;

pub const RESULTS: &str = "results.json";
const PARTIAL_RESULTS: &str = "results.partial.json";
const GRADES: &str = "grades.csv";
const PAGE: &str = "report.html";
const LEDGER: &str = ".fleetgrade-written.json";
const HISTORY: &str = "history";
const LOCK: &str = ".fleetgrade-lock";

/// What to do about a report that the teacher has edited.
#[derive(Clone, Copy, PartialEq)]
pub enum Edits {
    Refuse,
    /// Leaves it as it is, for a command whose job is something else.
    Leave,
    /// After a copy in the history.
    Overwrite,
}

pub struct ReportFolder<'a> {
    pub path: PathBuf,
    /// What `results.json` held when the folder was opened.
    pub stored: Option<Results>,
    ledger: Ledger,
    edits: Edits,
    log: &'a dyn Log,
    _lock: Option<File>,
}

impl<'a> ReportFolder<'a> {
    /// Waits until no other command has the folder open.
    pub fn open(path: &Path, edits: Edits, log: &'a dyn Log) -> Result<Self> {
        let _lock = lock(path, log)?;
        let stored = path.join(RESULTS).exists().then(|| Results::read(&path.join(RESULTS))).transpose();
        let (stored, ledger) = match edits {
            Edits::Overwrite => {
                (stored.unwrap_or_default(), Ledger::read(&path.join(LEDGER)).unwrap_or_default())
            }
            _ => (stored?, Ledger::read(&path.join(LEDGER))?),
        };
        Ok(Self { path: path.to_owned(), stored, ledger, edits, log, _lock })
    }

    /// The newest results in the history that are of the same problem, and where they lie.
    pub fn in_history(&self, results: &Results) -> Option<(PathBuf, Results)> {
        let copies = History::of(&self.path, HISTORY).copies().into_iter();
        let mut readable =
            copies.filter_map(|(_, path)| Some((path.clone(), Results::read(&path.join(RESULTS)).ok()?)));
        readable.find(|(_, earlier)| results::is_same_problem(earlier, results))
    }

    /// Finds out before the long work whether these students' reports could be written.
    pub fn check(&self, ids: &[&str]) -> Result<()> {
        if self.path.join("feedback").exists() {
            files::ensure_writable(&self.path.join("feedback"))?;
        }
        let names = [RESULTS, GRADES, PAGE].map(str::to_owned).into_iter().chain(feedback_names(ids));
        self.refuse(&names.filter(|name| self.is_edited(name)).collect::<Vec<_>>())
    }

    /// Writes all the reports or none. `results.json` is left as it is unless `saves_results`.
    pub fn write(&mut self, results: &Results, saves_results: bool) -> Result<()> {
        interrupt::defer();
        let mut reports = reports_of(results)?;
        if saves_results {
            reports.insert(RESULTS.to_owned(), data::json(results)?);
        }
        let stale = self.stale_files(&reports, saves_results);
        let mut edited: Vec<String> =
            reports.keys().filter(|name| self.would_undo_edit(name, &reports[*name])).cloned().collect();
        // An edit to the results is never used, so it does not stand in the way of its remedy.
        let results_were_edited = edited.contains(&RESULTS.to_owned());
        edited.retain(|name| name != RESULTS);
        self.refuse(&edited)?;
        if self.edits == Edits::Leave && !edited.is_empty() {
            self.log.warn(&format!(
                "these files were edited, and keep their earlier marks: {}",
                text::list(&edited)
            ));
            reports.retain(|name, _| !edited.contains(name));
            edited.clear();
        }
        self.keep_history(saves_results.then_some(results), results_were_edited || !edited.is_empty())?;

        self.ledger.hashes.retain(|name, _| !stale.contains(name));
        self.commit(&reports)?;
        for name in stale {
            // It names a student who is no longer in the results, and does no harm if it stays.
            let _ = std::fs::remove_file(self.path.join(name));
        }
        Ok(())
    }

    /// Keeps what an interrupted grading finished, beside any earlier results. Returns the file.
    pub fn write_partial(&mut self, results: &Results) -> Result<PathBuf> {
        let is_free =
            !self.path.join(RESULTS).exists() || self.stored.as_ref().is_some_and(|own| !own.complete);
        let name = if is_free { RESULTS } else { PARTIAL_RESULTS };
        self.keep_history(is_free.then_some(results), self.is_edited(name))?;
        self.commit(&[(name.to_owned(), data::json(results)?)].into())?;
        Ok(self.path.join(name))
    }

    fn keep_history(&self, replacement: Option<&Results>, overwrites_edits: bool) -> Result<()> {
        let reason = match (replacement, &self.stored) {
            (Some(results), Some(stored)) => remarks::what_is_dropped(stored, results),
            (Some(_), None) if self.path.join(RESULTS).exists() => {
                Some("the earlier results.json cannot be read".to_owned())
            }
            _ => None,
        };
        let Some(reason) = reason.or(overwrites_edits.then(|| "some files were edited".to_owned())) else {
            return Ok(());
        };
        let feedback = files::entries(&self.path.join("feedback")).unwrap_or_default();
        let feedback = feedback.iter().map(|path| format!("feedback/{}", files::name_of(path)));
        let names = [RESULTS, PARTIAL_RESULTS, GRADES, PAGE, LEDGER].map(str::to_owned);
        let kept = History::of(&self.path, HISTORY).keep(names.into_iter().chain(feedback))?;
        self.log.warn(&format!("{reason}. The earlier reports are kept in {}", kept.display()));
        Ok(())
    }

    fn commit(&mut self, reports: &BTreeMap<String, String>) -> Result<()> {
        let mut batch = Batch::default();
        for (name, content) in reports {
            let (path, hash) = (self.path.join(name), files::hash([content]));
            if hash_on_disk(&path).as_ref() != Some(&hash) {
                batch.add(&path, content.as_bytes())?;
            }
            self.ledger.hashes.insert(name.clone(), hash);
        }
        batch.add(&self.path.join(LEDGER), data::json(&self.ledger)?.as_bytes())?;
        batch.commit()
    }

    /// What we wrote earlier, and these reports make obsolete.
    fn stale_files(&self, reports: &BTreeMap<String, String>, saves_results: bool) -> Vec<String> {
        let is_stale = |name: &&String| {
            let is_feedback = Path::new(name).parent() == Some(Path::new("feedback"));
            (is_feedback || (saves_results && *name == PARTIAL_RESULTS))
                && !reports.contains_key(*name)
                && !self.is_edited(name)
        };
        self.ledger.hashes.keys().filter(is_stale).cloned().collect()
    }

    fn is_edited(&self, name: &str) -> bool {
        self.ledger.is_edited(&self.path, name)
    }

    fn would_undo_edit(&self, name: &str, content: &str) -> bool {
        self.is_edited(name) && hash_on_disk(&self.path.join(name)) != Some(files::hash([content]))
    }

    fn refuse(&self, edited: &[String]) -> Result<()> {
        ensure!(
            edited.is_empty() || self.edits != Edits::Refuse,
            "in {}, these files were edited or are not fleetgrade's: {}. Nothing was overwritten. Put your own \
             marks in a file for --overrides, choose another folder, or add --force",
            self.path.display(),
            text::list(edited)
        );
        Ok(())
    }
}

/// `None` for a folder that cannot be written, and so needs no lock.
fn lock(folder: &Path, log: &dyn Log) -> Result<Option<File>> {
    let Ok(file) = File::options().append(true).create(true).open(folder.join(LOCK)) else { return Ok(None) };
    for attempt in 0_u64.. {
        match file.try_lock() {
            Ok(()) => break,
            Err(std::fs::TryLockError::WouldBlock) => {}
            Err(error) => {
                return Err(error)
                    .with_context(|| format!("cannot lock {}; choose another folder", folder.display()));
            }
        }
        if attempt == 0 {
            log.note(&format!("waiting for another fleetgrade to finish with {}", folder.display()));
        }
        interrupt::check()?;
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(Some(file))
}

/// Everything but the results themselves, by file name.
fn reports_of(results: &Results) -> Result<BTreeMap<String, String>> {
    // Without the mark, Excel reads the file in the system's own encoding and garbles accents.
    let grades = format!("\u{FEFF}{}", data::grades_csv(results)?);
    let mut reports = BTreeMap::from([(GRADES.to_owned(), grades), (PAGE.to_owned(), html::page(results)?)]);
    let feedback = results.submissions.iter().map(|row| feedback::feedback(results, row));
    reports.extend(feedback_names(&results.ids()).into_iter().zip(feedback));
    Ok(reports)
}

fn feedback_names(ids: &[&str]) -> Vec<String> {
    file_stems(ids).into_iter().map(|stem| format!("feedback/{stem}.txt")).collect()
}

/// A name for each id, distinct even on a disk that ignores letter case.
pub(super) fn file_stems(ids: &[&str]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |id: &&str| {
        let mut stem = id.replace(|c: char| c.is_control() || matches!(c, '/' | '\\'), "_");
        stem.truncate(stem.floor_char_boundary(200));
        while stem.trim_matches('.').is_empty() || !taken.insert(stem.to_lowercase()) {
            stem.push('+');
        }
        stem
    };
    ids.iter().map(name).collect()
}
