//! The folder of results and reports. One command at a time writes it, and nothing in it is ever lost.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::changes::what_is_dropped;
use super::format::{self, StoredResults};
use super::history::History;
use super::ledger::{Ledger, hash_on_disk};
use super::lineage::is_same_assignment;
use crate::files::{self, Batch};
use crate::log::Log;
use crate::results::{Marked, Results, Terms};
use crate::sandbox::interrupt;
use crate::text;

pub const RESULTS: &str = "results.json";
const PARTIAL_RESULTS: &str = "results.partial.json";
const GRADES: &str = "grades.csv";
const PAGE: &str = "report.html";
const FEEDBACK: &str = "feedback";
const LEDGER: &str = ".fleetgrade-written.json";
const HISTORY: &str = "history";
const LOCK: &str = ".fleetgrade-lock";

/// What to do about a file that the teacher has edited.
#[derive(Clone, Copy, PartialEq)]
pub enum Edits {
    Refuse,
    /// Leaves it as it is, for a command whose job is something else.
    Leave,
    /// Overwrites it, after a copy in the history.
    Overwrite,
}

/// The texts that go into the folder beside the results.
pub struct Reports {
    pub grades: String,
    pub page: String,
    /// One for each row, in their order.
    pub feedback: Vec<String>,
}

/// The last grading of an assignment.
pub struct Earlier {
    pub results: Results,
    /// The copy in the history that it comes from, if the folder has been used for something else since.
    pub copy: Option<PathBuf>,
}

pub struct ResultsFolder<'a> {
    pub path: PathBuf,
    /// What `results.json` held when the folder was opened.
    stored: Option<Results>,
    ledger: Ledger,
    edits: Edits,
    log: &'a dyn Log,
    _lock: Option<File>,
}

/// The results in a folder, or in a copy in its history.
pub fn read_results(folder: &Path) -> Result<Results> {
    Ok(format::results_of(&StoredResults::read(
        &folder.join(RESULTS),
    )?))
}

impl<'a> ResultsFolder<'a> {
    /// Waits until no other command has the folder open.
    pub fn open(path: &Path, edits: Edits, log: &'a dyn Log) -> Result<Self> {
        let _lock = lock(path, log)?;
        let mut stored = path
            .join(RESULTS)
            .exists()
            .then(|| read_results(path))
            .transpose();
        let mut ledger = Ledger::read(&path.join(LEDGER));
        if edits == Edits::Overwrite {
            stored = Ok(stored.unwrap_or_default());
            ledger = Ok(ledger.unwrap_or_default());
        }
        Ok(Self {
            path: path.to_owned(),
            stored: stored?,
            ledger: ledger?,
            edits,
            log,
            _lock,
        })
    }

    /// The last grading in this folder of the assignment with these terms.
    pub fn earlier(&self, terms: &Terms) -> Option<Earlier> {
        if let Some(stored) = self
            .stored
            .as_ref()
            .filter(|stored| is_same_assignment(stored, terms))
        {
            return Some(Earlier {
                results: stored.clone(),
                copy: None,
            });
        }
        for (_, copy) in History::of(&self.path, HISTORY).copies() {
            let Ok(mut results) = read_results(&copy) else {
                continue;
            };
            if !is_same_assignment(&results, terms) {
                continue;
            }
            // Where the results are gone, later gradings may have left no copy, so the rows may be out of date.
            if self.stored.is_none() {
                let with_work = results.rows.iter().filter(|row| !row.is_no_show());
                results
                    .ungraded
                    .extend(with_work.map(|row| row.owner.id.clone()));
                results
                    .absent
                    .extend(results.rows.drain(..).map(|row| row.owner));
            }
            return Some(Earlier {
                results,
                copy: Some(copy),
            });
        }
        None
    }

    /// Finds out before the long work whether these students' reports could be written.
    pub fn check(&self, ids: &[&str]) -> Result<()> {
        if self.path.join(FEEDBACK).exists() {
            files::ensure_writable(&self.path.join(FEEDBACK))?;
        }
        let names = [RESULTS, GRADES, PAGE]
            .map(str::to_owned)
            .into_iter()
            .chain(feedback_names(ids));
        self.refuse(
            &names
                .filter(|name| self.is_edited(name))
                .collect::<Vec<_>>(),
        )
    }

    /// Writes the results and all their reports, or none of them.
    pub fn save(&mut self, marked: &Marked, reports: Reports) -> Result<()> {
        let mut contents = reports.by_file_name(marked);
        contents.insert(
            RESULTS.to_owned(),
            format::json(&format::document_of(marked))?,
        );
        self.write(contents, Some(marked.results))
    }

    /// Writes the reports of the stored results again, and leaves `results.json` as it is.
    pub fn renew_reports(&mut self, marked: &Marked, reports: Reports) -> Result<()> {
        self.write(reports.by_file_name(marked), None)
    }

    /// Keeps what an interrupted grading finished, beside any complete results. Returns the file.
    pub fn save_partial(&mut self, marked: &Marked) -> Result<PathBuf> {
        let is_free = !self.path.join(RESULTS).exists()
            || self
                .stored
                .as_ref()
                .is_some_and(|stored| !stored.is_complete);
        let name = if is_free { RESULTS } else { PARTIAL_RESULTS };
        self.keep_history(is_free.then_some(marked.results), self.is_edited(name))?;
        self.commit(&[(name.to_owned(), format::json(&format::document_of(marked))?)].into())?;
        Ok(self.path.join(name))
    }

    /// `replacement` is what takes the place of the stored results, if anything does.
    fn write(
        &mut self,
        mut contents: BTreeMap<String, String>,
        replacement: Option<&Results>,
    ) -> Result<()> {
        interrupt::defer();
        let obsolete = self.obsolete_files(&contents);
        let mut edited: Vec<String> = contents.keys().cloned().collect();
        edited.retain(|name| self.would_undo_edit(name, &contents[name]));
        // An edit to the results is never used, so it does not stand in the way of its remedy.
        let results_were_edited = edited.iter().any(|name| name == RESULTS);
        edited.retain(|name| name != RESULTS);
        self.refuse(&edited)?;
        if self.edits == Edits::Leave && !edited.is_empty() {
            self.log.warn(&format!(
                "these files were edited, and keep their earlier marks: {}",
                text::list(&edited)
            ));
            contents.retain(|name, _| !edited.contains(name));
            edited.clear();
        }
        self.keep_history(replacement, results_were_edited || !edited.is_empty())?;
        self.ledger
            .hashes
            .retain(|name, _| !obsolete.contains(name));
        self.commit(&contents)?;
        for name in obsolete {
            // It names a student who is no longer in the results, and does no harm if it stays.
            let _ = std::fs::remove_file(files::below(&self.path, &name)?);
        }
        Ok(())
    }

    fn keep_history(&self, replacement: Option<&Results>, overwrites_edits: bool) -> Result<()> {
        let loss = match (replacement, &self.stored) {
            (Some(results), Some(stored)) => what_is_dropped(stored, results),
            (Some(_), None) if self.path.join(RESULTS).exists() => {
                Some("the earlier results.json cannot be read".to_owned())
            }
            _ => None,
        };
        let Some(reason) = loss.or(overwrites_edits.then(|| "some files were edited".to_owned()))
        else {
            return Ok(());
        };
        let mut names = [RESULTS, PARTIAL_RESULTS, GRADES, PAGE, LEDGER]
            .map(str::to_owned)
            .to_vec();
        for path in files::entries(&self.path.join(FEEDBACK)).unwrap_or_default() {
            names.push(format!("{FEEDBACK}/{}", files::name_of(&path)));
        }
        let kept = History::of(&self.path, HISTORY).keep(names)?;
        self.log.warn(&format!(
            "{reason}. The earlier reports are kept in {}",
            kept.display()
        ));
        Ok(())
    }

    fn commit(&mut self, contents: &BTreeMap<String, String>) -> Result<()> {
        let mut batch = Batch::default();
        for (name, content) in contents {
            let path = files::below(&self.path, name)?;
            let hash = files::hash([content]);
            if hash_on_disk(&path).as_ref() != Some(&hash) {
                batch.add(&path, content.as_bytes())?;
            }
            self.ledger.hashes.insert(name.clone(), hash);
        }
        batch.add(
            &self.path.join(LEDGER),
            format::json(&self.ledger)?.as_bytes(),
        )?;
        batch.commit()
    }

    /// The files that we wrote earlier, that nobody has edited, and that these contents make obsolete.
    fn obsolete_files(&self, contents: &BTreeMap<String, String>) -> Vec<String> {
        let is_obsolete = |name: &&String| {
            let is_feedback = Path::new(name).parent() == Some(Path::new(FEEDBACK));
            let is_superseded = *name == PARTIAL_RESULTS && contents.contains_key(RESULTS);
            (is_feedback || is_superseded) && !contents.contains_key(*name) && !self.is_edited(name)
        };
        self.ledger
            .hashes
            .keys()
            .filter(is_obsolete)
            .cloned()
            .collect()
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

impl Reports {
    fn by_file_name(self, marked: &Marked) -> BTreeMap<String, String> {
        // Without the mark, Excel reads the file in the system's own encoding and garbles accents.
        let grades = format!("\u{FEFF}{}", self.grades);
        let mut contents =
            BTreeMap::from([(GRADES.to_owned(), grades), (PAGE.to_owned(), self.page)]);
        contents.extend(feedback_names(&marked.ids()).into_iter().zip(self.feedback));
        contents
    }
}

/// `None` for a folder that cannot be written, and so needs no lock.
fn lock(folder: &Path, log: &dyn Log) -> Result<Option<File>> {
    let Ok(file) = File::options()
        .append(true)
        .create(true)
        .open(folder.join(LOCK))
    else {
        return Ok(None);
    };
    for attempt in 0_u64.. {
        match file.try_lock() {
            Ok(()) => break,
            Err(std::fs::TryLockError::WouldBlock) => {}
            Err(error) => {
                return Err(error).with_context(|| {
                    format!("cannot lock {}; choose another folder", folder.display())
                });
            }
        }
        if attempt == 0 {
            log.note(&format!(
                "waiting for another fleetgrade to finish with {}",
                folder.display()
            ));
        }
        interrupt::check()?;
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(Some(file))
}

fn feedback_names(ids: &[&str]) -> Vec<String> {
    file_stems(ids)
        .into_iter()
        .map(|stem| format!("{FEEDBACK}/{stem}.txt"))
        .collect()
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
