//! A results folder that is opened again, to amend its marks or write its reports with no program run.

use std::path::Path;

use anyhow::{Result, ensure};

use super::reports::reports_of;
use crate::log::Log;
use crate::results::{Marked, Results};
use crate::store::format::{StoredResults, results_of};
use crate::store::{self, Amendment, Edits, ResultsFolder};

pub struct Reopened<'a> {
    folder: ResultsFolder<'a>,
    saved: Results,
    is_amended: bool,
    log: &'a dyn Log,
}

impl<'a> Reopened<'a> {
    pub fn open(path: &Path, edits: Edits, log: &'a dyn Log) -> Result<Self> {
        let file = path.join(store::RESULTS);
        ensure!(
            file.exists(),
            "there is no {}; name a folder that `fleetgrade grade --out` wrote",
            file.display()
        );
        let folder = ResultsFolder::open(path, edits, log)?;
        let document = StoredResults::read(&file)?;
        let saved = results_of(&document);
        if !saved.is_complete {
            log.warn("these results are from an interrupted grading, so some students are missing");
        }
        for warning in store::edited_scores(&document, &Marked::without_doubts(&saved)) {
            log.warn(&warning);
        }
        Ok(Self {
            folder,
            saved,
            is_amended: false,
            log,
        })
    }

    /// The results as the amendment leaves them. Nothing is written yet.
    pub fn amended_by(&mut self, amendment: &Amendment) -> Result<Results> {
        let amended = amendment.applied_to(&self.saved, self.log)?;
        self.is_amended = amended.is_some();
        Ok(amended.unwrap_or_else(|| self.saved.clone()))
    }

    pub fn is_amended(&self) -> bool {
        self.is_amended
    }

    /// Writes the reports, and the results too if they are amended.
    pub fn write(&mut self, marked: &Marked) -> Result<()> {
        let reports = reports_of(marked)?;
        if self.is_amended {
            self.folder.save(marked, reports)
        } else {
            self.folder.renew_reports(marked, reports)
        }
    }

    pub fn tell_changed_marks(&self, marked: &Marked) {
        if self.is_amended {
            self.log.note(&store::changed_marks(
                &Marked::without_doubts(&self.saved),
                marked,
            ));
        }
    }
}
