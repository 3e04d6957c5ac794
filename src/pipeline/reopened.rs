//! Opens a results folder again, to amend its marks or to rewrite its reports. No program is run.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::reports::{news_since, render_reports};
use crate::log::Log;
use crate::marks::RubricPart;
use crate::report::News;
use crate::results::{MarkedResults, Results};
use crate::store::format::StoredResults;
use crate::store::{self, Amendment, EditPolicy, ResultsFolder};

pub struct ReopenedResults<'a> {
    folder: ResultsFolder<'a>,
    /// The results as they were read from the folder.
    saved_results: Results,
    /// Whether `amend` changed anything.
    is_amended: bool,
    log: &'a dyn Log,
}

impl<'a> ReopenedResults<'a> {
    /// Reads the results. `edit_policy` says what to do about a report that the teacher has edited.
    pub fn open(folder_path: &Path, edit_policy: EditPolicy, log: &'a dyn Log) -> Result<Self> {
        let results_path = folder_path.join(store::RESULTS_FILE);
        ensure!(
            results_path.exists(),
            "there is no {}; name a folder that `fleetgrade grade --out` wrote",
            results_path.display()
        );
        let folder = ResultsFolder::open(folder_path, edit_policy, log)?;
        // The document is the file as it stands, with any scores that the teacher typed into it.
        let document = StoredResults::read(&results_path)?;
        let saved_results = folder
            .stored_results()
            .context("the results cannot be read")?
            .clone();

        if !saved_results.is_complete {
            log.warn("these results are from an interrupted grading, so some students are missing");
        }
        // Marks are always worked out afresh from the verdicts. So a score that the teacher edited
        // in `results.json` has no effect, and the teacher is warned of that.
        // Doubts, which are reasons for the teacher to look at a mark, are not needed here.
        let recomputed_marks = MarkedResults::without_doubts(&saved_results);
        for warning in store::warnings_about_edited_scores(&document, &recomputed_marks) {
            log.warn(&warning);
        }

        Ok(Self {
            folder,
            saved_results,
            is_amended: false,
            log,
        })
    }

    pub fn rubric(&self) -> &[RubricPart] {
        &self.saved_results.terms.scheme.rubric
    }

    /// Returns the results with an amendment, such as new overrides, and the latest marks by hand. Nothing is written.
    pub fn amend(&mut self, amendment: &Amendment) -> Result<Results> {
        // This is `None` if the amendment changes nothing.
        let amended_results: Option<Results> = amendment.apply_to(&self.saved_results, self.log)?;
        self.is_amended = amended_results.is_some();
        let mut results = amended_results.unwrap_or_else(|| self.saved_results.clone());
        let no_new_parts = [];
        results.marking = self.folder.take_marking(&no_new_parts)?.unwrap_or_default();
        self.is_amended |= results.marking.version != self.saved_results.marking.version;
        results.check_that_markers_agree()?;
        Ok(results)
    }

    pub fn is_amended(&self) -> bool {
        self.is_amended
    }

    /// Writes the reports, and the results too if they were amended.
    pub fn write(&mut self, marked_results: &MarkedResults) -> Result<()> {
        let reports = render_reports(marked_results)?;
        if self.is_amended {
            self.folder.save(marked_results, reports)
        } else {
            self.folder.rewrite_reports(marked_results, reports)
        }
    }

    /// What the amendment changed, or `None` if there was none.
    pub fn news(&self, new_marks: &MarkedResults) -> Option<News> {
        let asked_ids = [];
        self.is_amended.then(|| {
            news_since(
                &self.saved_results,
                new_marks,
                &asked_ids,
                &self.folder.path,
            )
        })
    }

    /// Tells the teacher which marks the amendment changed.
    pub fn log_changed_marks(&self, new_marks: &MarkedResults) {
        if self.is_amended {
            let old_marks = MarkedResults::without_doubts(&self.saved_results);
            self.log
                .note(&store::describe_changed_marks(&old_marks, new_marks));
        }
    }
}
