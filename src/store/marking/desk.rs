//! Brings the marks by hand into a command that holds a results folder, and saves them with it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::journal::Journal;
use super::marks_sheet::MARKS_FILE;
use super::sheet_edits::MarksSheet;
use crate::log::Log;
use crate::marks::{Action, Marking, RubricPart};
use crate::results::Results;
use crate::store::ledger::{Ledger, hash_on_disk};

pub struct Desk {
    folder: PathBuf,
    /// The teacher's edits of `marks.csv`, which are saved only together with results that agree with them.
    unsaved_edits: Option<(Journal, Action)>,
}

impl Desk {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            unsaved_edits: None,
        }
    }

    /// Gives results that were just read the marks by hand that they were written with.
    pub fn fill_in(&self, results: &mut Results) -> Result<()> {
        if results.marking.version > 0 {
            let journal = self.open_journal(&results.marking)?;
            results.marking = journal.marking_at(results.marking.version);
        }
        Ok(())
    }

    /// The latest marks by hand for the assignment of `stored`, with the edits of `marks.csv`. The ledger
    /// then counts that file as unedited, so that it can be written anew.
    pub fn latest_marking(
        &mut self,
        stored: &Results,
        new_rubric: &[RubricPart],
        ledger: &mut Ledger,
        log: &dyn Log,
    ) -> Result<Marking> {
        let journal = self.open_journal(&stored.marking)?;
        let mut marking = journal.latest_marking();
        if !ledger.is_edited(&self.folder, MARKS_FILE) {
            return Ok(marking);
        }
        let path = self.folder.join(MARKS_FILE);
        // The hash is taken first. If the teacher saves again meanwhile, the file stays an edited one.
        let (Some(hash), Some(sheet)) = (hash_on_disk(&path), MarksSheet::read(&path)?) else {
            return Ok(marking);
        };
        let latest_results = Results {
            marking: marking.clone(),
            ..stored.clone()
        };
        let edits = sheet.edits(&latest_results, &journal, new_rubric, log)?;
        ledger.hashes.insert(MARKS_FILE.to_owned(), hash);
        if !edits.events.is_empty() {
            marking.apply(&edits);
            self.unsaved_edits = Some((journal, edits));
        }
        Ok(marking)
    }

    pub fn open_journal(&self, marking: &Marking) -> Result<Journal> {
        let journal = Journal::open(&self.folder, &marking.id)?;
        ensure!(
            journal.actions.len() >= marking.version,
            "{} lacks marks that results.json has; restore it, or grade into a new folder",
            journal.path().display()
        );
        Ok(journal)
    }

    pub fn save_edits(&mut self) -> Result<()> {
        match self.unsaved_edits.take() {
            Some((mut journal, edits)) => journal.append(edits),
            None => Ok(()),
        }
    }

    /// Says why `marks.csv` is not written anew.
    pub fn warn_of_untaken_sheet(&self, log: &dyn Log) {
        let path = self.folder.join(MARKS_FILE);
        let reason = match MarksSheet::read(&path) {
            Ok(None) => {
                "is not fleetgrade's, so it is neither read nor replaced; move it away to get ours"
            }
            _ => "has edits that are not taken yet; run `report` for them",
        };
        log.warn(&format!("{} {reason}", path.display()));
    }
}
