//! Reads and writes the folder that holds a grading's results and reports.
//!
//! Nothing in the folder is ever lost. A ledger records the hash of each file that fleetgrade
//! wrote, which shows when the teacher has edited one. Before an edit or a mark would be
//! overwritten, the files are backed up in the folder's history.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::contents::{
    FEEDBACK_FOLDER, FileContents, GRADES_FILE, HTML_REPORT_FILE, LEDGER_FILE,
    PARTIAL_RESULTS_FILE, RESULTS_FILE, Reports, feedback_file_names, results_json,
};
use super::format::{self, StoredResults};
use super::history::{HISTORY_FOLDER, History};
use super::kept::KEPT_FOLDER;
use super::ledger::{EditPolicy, Ledger, hash_on_disk};
use super::lock::lock_folder;
use super::losses::{describe_losses, describe_losses_within_assignment};
use super::marking::{Desk, MARKS_FILE, marks_csv};
use super::same_assignment::{follow_move, has_cases_in_same_place, is_same_assignment};
use crate::files::{self, Batch};
use crate::log::Log;
use crate::marks::{Marking, RubricPart};
use crate::results::{MarkedResults, Results, Terms};
use crate::sandbox::interrupt;
use crate::text;

pub struct ResultsFolder<'a> {
    pub path: PathBuf,
    /// What `results.json` held when the folder was opened.
    stored: Option<Results>,
    /// Whether the stored results are known to be of the assignment that is being graded.
    is_assignment_confirmed: bool,
    ledger: Ledger,
    desk: Desk,
    edit_policy: EditPolicy,
    log: &'a dyn Log,
    /// Keeps other commands out of the folder until this value is dropped.
    _lock: Option<File>,
}

/// The last grading of an assignment.
pub struct EarlierGrading {
    pub results: Results,
    /// The backup that the results were read from, if `results.json` no longer has them.
    pub backup_path: Option<PathBuf>,
}

/// Reads the `results.json` of a results folder, or of a backup in its history.
pub fn read_results(folder: &Path) -> Result<Results> {
    let document = StoredResults::read(&folder.join(RESULTS_FILE))?;
    Ok(format::from_document(&document))
}

impl<'a> ResultsFolder<'a> {
    /// Opens the folder, after waiting until no other command has it open.
    pub fn open(path: &Path, edit_policy: EditPolicy, log: &'a dyn Log) -> Result<Self> {
        let lock = lock_folder(path, log)?;
        for subfolder in ["", FEEDBACK_FOLDER, KEPT_FOLDER, HISTORY_FOLDER] {
            files::remove_drafts(&path.join(subfolder));
        }

        // A damaged file is no obstacle if the teacher has asked to overwrite edits.
        let mut stored = None;
        if path.join(RESULTS_FILE).exists() {
            match read_results(path) {
                Ok(results) => stored = Some(results),
                Err(_) if edit_policy == EditPolicy::Overwrite => {}
                Err(error) => return Err(error),
            }
        }
        let ledger = match Ledger::read(&path.join(LEDGER_FILE)) {
            Ok(ledger) => ledger,
            Err(_) if edit_policy == EditPolicy::Overwrite => Ledger::default(),
            Err(error) => return Err(error),
        };

        let desk = Desk::new(path);
        if let Some(results) = &mut stored {
            fill_in_marking(results, &desk)?;
        }
        Ok(Self {
            desk,
            path: path.to_owned(),
            stored,
            is_assignment_confirmed: false,
            ledger,
            edit_policy,
            log,
            _lock: lock,
        })
    }

    pub fn stored_results(&self) -> Option<&Results> {
        self.stored.as_ref()
    }

    /// The latest marks by hand for the stored results, with the teacher's edits of `marks.csv`. Those
    /// edits are saved by `save`, even if that is for another assignment.
    pub fn take_marking(&mut self, new_rubric: &[RubricPart]) -> Result<Option<Marking>> {
        let Some(stored) = &self.stored else {
            return Ok(None);
        };
        let marking = self
            .desk
            .latest_marking(stored, new_rubric, &mut self.ledger, self.log)?;
        Ok(Some(marking))
    }

    /// The latest marks by hand for a grading on `terms`.
    pub fn marking_for(
        &mut self,
        earlier: Option<&EarlierGrading>,
        terms: &Terms,
    ) -> Result<Marking> {
        let stored_marking = self.take_marking(&terms.scheme.rubric)?;
        let marking = match earlier {
            Some(grading) => grading.results.marking.clone(),
            None => Marking::new(&first_marking_id(terms)),
        };
        match stored_marking {
            Some(latest) if latest.id == marking.id => Ok(latest),
            _ => Ok(self.desk.open_journal(&marking)?.latest_marking()),
        }
    }

    /// Lets the stored results be recognised after the course's folder has moved. `terms` must come
    /// from the paths that this folder remembers.
    pub fn follow_moved_course(&mut self, terms: &Terms) {
        if let Some(stored) = &mut self.stored {
            follow_move(stored, terms);
        }
    }

    /// Whether the kept hand-ins can be graded on these terms. However much the teacher has rewritten
    /// the cases in their place, they are then still of the same assignment.
    pub fn confirm_assignment(&mut self, terms: &Terms, is_named_by_teacher: bool) -> bool {
        if is_named_by_teacher {
            self.follow_moved_course(terms);
        }
        self.is_assignment_confirmed = self.stored.as_ref().is_some_and(|stored| {
            is_named_by_teacher
                || is_same_assignment(stored, terms)
                || has_cases_in_same_place(&stored.terms, terms)
        });
        self.is_assignment_confirmed
    }

    /// Finds the last grading of an assignment. `terms` hold the assignment's name and cases, by
    /// which it is recognised. That grading is in the history if the folder has since been used
    /// for another assignment.
    pub fn find_earlier_grading(&self, terms: &Terms) -> Option<EarlierGrading> {
        if let Some(stored) = &self.stored
            && (self.is_assignment_confirmed || is_same_assignment(stored, terms))
        {
            return Some(EarlierGrading {
                results: stored.clone(),
                backup_path: None,
            });
        }

        for backup in self.history().backups_newest_first() {
            let Ok(mut results) = read_results(&backup.path) else {
                continue;
            };
            if !is_same_assignment(&results, terms) {
                continue;
            }
            if fill_in_marking(&mut results, &self.desk).is_err() {
                continue;
            }
            // A lost `results.json` may have held newer marks than this backup does. The backup's
            // old marks must not pass for current ones, so its rows are dropped.
            let is_results_file_lost = self.stored.is_none();
            if is_results_file_lost {
                discard_rows(&mut results);
            }
            return Some(EarlierGrading {
                results,
                backup_path: Some(backup.path),
            });
        }
        None
    }

    /// Checks that the reports for these students can be written. This is called before grading, so
    /// that the teacher does not wait for results that cannot be saved.
    pub fn check_can_save(&self, ids: &[&str]) -> Result<()> {
        let feedback_folder = self.path.join(FEEDBACK_FOLDER);
        if feedback_folder.exists() {
            files::ensure_writable(&feedback_folder)?;
        }

        let mut names = vec![
            RESULTS_FILE.to_owned(),
            GRADES_FILE.to_owned(),
            HTML_REPORT_FILE.to_owned(),
        ];
        names.extend(feedback_file_names(ids));
        let edited_names: Vec<String> = names
            .into_iter()
            .filter(|name| self.is_edited(name))
            .collect();
        self.fail_if_edits_are_refused(&edited_names)
    }

    /// Writes the results and all their reports. If anything fails, none of them is written.
    pub fn save(&mut self, marked: &MarkedResults, reports: Reports) -> Result<()> {
        let mut contents = self.report_contents(marked, reports)?;
        contents.insert(RESULTS_FILE.to_owned(), results_json(marked)?);
        self.write_safely(contents, Some(marked.results))
    }

    /// Writes the reports for the stored results again, and leaves `results.json` as it is.
    pub fn rewrite_reports(&mut self, marked: &MarkedResults, reports: Reports) -> Result<()> {
        let new_results = None;
        let contents = self.report_contents(marked, reports)?;
        self.write_safely(contents, new_results)
    }

    fn report_contents(&self, marked: &MarkedResults, reports: Reports) -> Result<FileContents> {
        let mut contents = reports.into_file_contents(marked);
        if marked.terms.scheme.rubric.is_empty() {
            return Ok(contents);
        }
        if self.is_edited(MARKS_FILE) {
            self.desk.warn_of_untaken_sheet(self.log);
        } else {
            contents.insert(MARKS_FILE.to_owned(), marks_csv(marked.results)?);
        }
        Ok(contents)
    }

    /// Saves what an interrupted grading finished, and returns the file's path.
    ///
    /// Partial results never replace complete results. They go into a second file instead.
    pub fn save_partial(&mut self, marked: &MarkedResults) -> Result<PathBuf> {
        let stored_is_partial = self
            .stored
            .as_ref()
            .is_some_and(|stored| !stored.is_complete);
        let may_write_results_file = stored_is_partial || !self.path.join(RESULTS_FILE).exists();
        let name = if may_write_results_file {
            RESULTS_FILE
        } else {
            PARTIAL_RESULTS_FILE
        };
        // The stored marks can be lost only if `results.json` itself is replaced.
        let new_results = may_write_results_file.then_some(marked.results);

        let overwrites_edits = self.is_edited(name);
        if may_write_results_file {
            self.desk.save_edits()?;
        }
        self.back_up_if_needed(new_results, overwrites_edits)?;
        let contents = FileContents::from([(name.to_owned(), results_json(marked)?)]);
        self.write_with_ledger(&contents)?;
        Ok(self.path.join(name))
    }

    /// Writes files, after dealing with the teacher's edits and making any backup that is needed.
    /// `new_results` is given if the files include a new `results.json`.
    fn write_safely(
        &mut self,
        mut contents: FileContents,
        new_results: Option<&Results>,
    ) -> Result<()> {
        // From here on, Ctrl-C must wait until the files are written.
        interrupt::defer();
        let obsolete_names = self.obsolete_files(&contents);
        let overwrites_edits = self.apply_edit_policy(&mut contents)?;
        self.back_up_if_needed(new_results, overwrites_edits)?;

        self.desk.save_edits()?;
        // A file leaves the ledger only once it is gone, or a kill would make it look like an edit.
        for name in &obsolete_names {
            if !self.path.join(name).exists() {
                self.ledger.hashes.remove(name);
            }
        }
        self.write_with_ledger(&contents)?;
        for name in &obsolete_names {
            // A failure is ignored, since an obsolete file does no harm if it stays.
            let _ = std::fs::remove_file(files::join_inside(&self.path, name)?);
        }
        Ok(())
    }

    /// Deals with the files in `contents` that the teacher has edited. Depending on the edit
    /// policy, this fails, or takes those files out of `contents`, or lets them be overwritten.
    ///
    /// Returns whether any edit will be overwritten.
    fn apply_edit_policy(&self, contents: &mut FileContents) -> Result<bool> {
        let mut results_were_edited = false;
        let mut edited_reports = Vec::new();
        for (name, content) in contents.iter() {
            if !self.would_undo_edit(name, content) {
                continue;
            }
            // An edited `results.json` is always overwritten, whatever the policy says. A teacher
            // who edits a mark there is told to use `--overrides` instead, and refusing the edited
            // file would block that very command.
            if name == RESULTS_FILE {
                results_were_edited = true;
            } else {
                edited_reports.push(name.clone());
            }
        }
        if edited_reports.is_empty() {
            return Ok(results_were_edited);
        }

        self.fail_if_edits_are_refused(&edited_reports)?;
        let overwrites_reports = self.edit_policy == EditPolicy::Overwrite;
        if self.edit_policy == EditPolicy::Leave {
            self.log.warn(&format!(
                "these files were edited, and keep their earlier marks: {}",
                text::list(&edited_reports)
            ));
            contents.retain(|name, _| !edited_reports.contains(name));
        }
        Ok(results_were_edited || overwrites_reports)
    }

    /// Backs up the folder's files and tells the teacher, if marks or edits are about to be lost.
    /// `new_results` is given if `results.json` is about to be replaced.
    fn back_up_if_needed(
        &self,
        new_results: Option<&Results>,
        overwrites_edits: bool,
    ) -> Result<()> {
        let losses = new_results.and_then(|results| self.losses_if_replaced_by(results));
        let reason = match losses {
            Some(losses) => losses,
            None if overwrites_edits => "some files were edited".to_owned(),
            None => return Ok(()),
        };

        let mut names = Vec::from(
            [
                RESULTS_FILE,
                PARTIAL_RESULTS_FILE,
                GRADES_FILE,
                MARKS_FILE,
                HTML_REPORT_FILE,
                LEDGER_FILE,
            ]
            .map(String::from),
        );
        for path in files::entries(&self.path.join(FEEDBACK_FOLDER)).unwrap_or_default() {
            names.push(format!("{FEEDBACK_FOLDER}/{}", files::name_of(&path)));
        }
        let backup = self.history().back_up(&names)?;
        self.log.warn(&format!(
            "{reason}. The earlier reports are kept in {}",
            backup.display()
        ));
        Ok(())
    }

    /// Says what would be lost, if anything, by replacing `results.json` with these results.
    fn losses_if_replaced_by(&self, new_results: &Results) -> Option<String> {
        match &self.stored {
            Some(stored) if self.is_assignment_confirmed => {
                describe_losses_within_assignment(stored, new_results)
            }
            Some(stored) => describe_losses(stored, new_results),
            None if self.path.join(RESULTS_FILE).exists() => {
                Some("the earlier results.json cannot be read".to_owned())
            }
            None => None,
        }
    }

    /// Writes the files that have changed, and the updated ledger, in one all-or-nothing batch.
    ///
    /// A kill can still stop the batch between two files. So the ledger first announces the new
    /// files, and the results come before the reports that can be made from them.
    fn write_with_ledger(&mut self, contents: &FileContents) -> Result<()> {
        let mut changed_names = Vec::new();
        for (name, content) in contents {
            let hash = files::hash([content]);
            if hash_on_disk(&files::join_inside(&self.path, name)?).as_ref() != Some(&hash) {
                changed_names.push(name);
            }
            self.ledger.pending.insert(name.clone(), hash);
        }
        changed_names.sort_by_key(|name| *name != RESULTS_FILE);

        let mut batch = Batch::default();
        self.add_ledger_to(&mut batch)?;
        for name in changed_names {
            batch.add(&self.path.join(name), contents[name].as_bytes())?;
        }
        self.ledger.hashes.append(&mut self.ledger.pending);
        self.add_ledger_to(&mut batch)?;
        batch.commit()
    }

    fn add_ledger_to(&self, batch: &mut Batch) -> Result<()> {
        let ledger_json = format::to_printable_json(&self.ledger)?;
        batch.add(&self.path.join(LEDGER_FILE), ledger_json.as_bytes())
    }

    /// The files to remove once `contents` are written: feedback for students who are no longer in
    /// the results, and partial results that have been superseded. An edited file is never removed.
    fn obsolete_files(&self, contents: &FileContents) -> Vec<String> {
        let mut obsolete_names = Vec::new();
        for name in self.ledger.hashes.keys() {
            if contents.contains_key(name) {
                continue;
            }
            let is_feedback = Path::new(name).parent() == Some(Path::new(FEEDBACK_FOLDER));
            let is_superseded = name == PARTIAL_RESULTS_FILE && contents.contains_key(RESULTS_FILE);
            if (is_feedback || is_superseded || name == MARKS_FILE) && !self.is_edited(name) {
                obsolete_names.push(name.clone());
            }
        }
        obsolete_names
    }

    fn is_edited(&self, name: &str) -> bool {
        self.ledger.is_edited(&self.path, name)
    }

    /// Whether the teacher has edited the file, and writing `new_content` would change it.
    fn would_undo_edit(&self, name: &str, new_content: &str) -> bool {
        self.is_edited(name)
            && hash_on_disk(&self.path.join(name)) != Some(files::hash([new_content]))
    }

    fn fail_if_edits_are_refused(&self, edited_names: &[String]) -> Result<()> {
        ensure!(
            edited_names.is_empty() || self.edit_policy != EditPolicy::Refuse,
            "in {}, these files were edited or are not fleetgrade's: {}. Nothing was overwritten. \
             Put your own marks in a file for --overrides, choose another folder, or add --force",
            self.path.display(),
            text::list(edited_names)
        );
        Ok(())
    }

    fn history(&self) -> History {
        History::new(&self.path, HISTORY_FOLDER)
    }
}

/// Results that nobody has marked yet record no id for their marking.
fn fill_in_marking(results: &mut Results, desk: &Desk) -> Result<()> {
    if results.marking.id.is_empty() {
        results.marking.id = first_marking_id(&results.terms);
    }
    desk.fill_in(results)
}

/// The id comes from the cases, so the marks by hand are found again even if `results.json` is lost.
fn first_marking_id(terms: &Terms) -> String {
    const DIGITS: usize = 8;
    let case_hashes = terms
        .problems
        .iter()
        .map(|problem| &problem.basis.cases_hash);
    files::hash(case_hashes)[..DIGITS].to_owned()
}

/// Removes every student's row. The results still say who the students are, which of them had a
/// submission, and which marks the teacher gave by hand.
fn discard_rows(results: &mut Results) {
    for row in results.rows.drain(..) {
        let has_submission = !row.is_no_show();
        if has_submission {
            results.ungraded_ids.insert(row.owner.id.clone());
        }
        results.owners_without_row.push(row.owner);
    }
}

#[cfg(test)]
mod tests;
