//! Gathers the class that a `grade` command grades: from a download, from the hand-ins that the
//! results folder keeps, or from both. New hand-ins are put into the folder before any program runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::added::{find_recipient, open_added};
use super::kept_submission::find_kept_owner;
use super::loaded_assignment::LoadedAssignment;
use super::loaded_problem::LoadedProblem;
use super::options::{GradingOptions, HandInOrigin};
use crate::log::Log;
use crate::results::Results;
use crate::sandbox::interrupt;
use crate::store::{self, Keeper, Receipt, Regrade, RegradeOptions, list_ids, printable_id};
use crate::submission::{Class, Note, Owner, ReadOptions, Roster, Submission};
use crate::{files, report, text};

pub struct Intake {
    pub class: Class,
    /// This is `None` if there is no results folder.
    pub keeper: Option<Keeper>,
    /// A receipt for each hand-in of the download, by its owner's id.
    receipts: HashMap<String, Receipt>,
    /// The added hand-in, whose unpacked files must last until they are kept.
    added_submission: Option<Submission>,
}

impl Intake {
    /// Reads the submissions, and tells the teacher what was found. `stored` is what the results folder
    /// holds. This may narrow `regrade_options` to the students who can be graded.
    pub fn read(
        options: &GradingOptions,
        assignment: &LoadedAssignment,
        stored: Option<&Results>,
        regrade_options: &mut RegradeOptions,
        log: &dyn Log,
    ) -> Result<Self> {
        let mut intake = Self {
            class: Class::from_submissions(Vec::new()),
            keeper: None,
            receipts: HashMap::new(),
            added_submission: None,
        };
        if let Some(folder) = options.results_folder {
            intake.keeper = Some(Keeper::open(folder, log)?);
        }

        let hand_ins = if let HandInOrigin::Download(path) = options.source {
            let roster = regrade_options.roster.as_ref();
            intake.read_download(path, options, assignment, roster)?;
            let submissions = text::count(intake.class.submissions.len(), "submission");
            format!("{submissions} (layout: {})", intake.class.layout.describe())
        } else {
            let results = stored.context("the results cannot be read; grade the download again")?;
            intake.read_kept(results, options, regrade_options, log)?;
            match regrade_options.only_id {
                Some(_) => "1 hand-in".to_owned(),
                None => text::count(intake.class.submissions.len(), "kept hand-in"),
            }
        };
        log.note(&format!("{hand_ins}, {}", describe_cases(assignment)));
        intake.log_notes(options.prints_only_news, log)?;
        Ok(intake)
    }

    fn read_download(
        &mut self,
        path: &Path,
        options: &GradingOptions,
        assignment: &LoadedAssignment,
        roster: Option<&Roster>,
    ) -> Result<()> {
        // The teacher's files may lie among the submissions, and must not be taken for a student's.
        let mut teacher_paths = [options.named_paths(), assignment.teacher_paths()].concat();
        teacher_paths.extend(
            options
                .results_folder
                .map(|folder| folder.join(store::KEPT_FOLDER)),
        );
        let excluded_paths: Vec<PathBuf> = teacher_paths
            .iter()
            .filter_map(|teacher_path| teacher_path.canonicalize().ok())
            .collect();
        let read_options = ReadOptions {
            excluded_paths: &excluded_paths,
            only_id: options.only_id,
            roster: roster.map_or(&[], |given_roster| &given_roster.people),
            is_plain_layout: options.flags.all.is_plain_layout,
        };
        self.class = Class::read(path, read_options, options.machine.workspace()?)?;

        if self.keeper.is_some() {
            let with_receipt = |submission: &Submission| {
                Ok((
                    submission.owner.id.clone(),
                    Receipt::for_submission(submission)?,
                ))
            };
            let submissions = self.class.submissions.par_iter();
            self.receipts = submissions.map(with_receipt).collect::<Result<_>>()?;
        }
        Ok(())
    }

    fn read_kept(
        &mut self,
        results: &Results,
        options: &GradingOptions,
        regrade_options: &mut RegradeOptions,
        log: &dyn Log,
    ) -> Result<()> {
        let keeper = self.keeper.as_mut().context("name a results folder")?;
        let roster = regrade_options.roster.as_ref();
        let mut owners = store::owners_to_grade(results, keeper, roster, log);

        let mut chosen_owner = None;
        if let HandInOrigin::Added { path, owner } = options.source {
            let mut recipient = find_recipient(results, roster, owner, log)?;
            let added = open_added(path, &recipient.id, options.machine.workspace()?)?;
            let receipt = Receipt::for_submission(&added)?;
            keeper.receive_added(receipt, &source_name(path), &mut recipient.hand_ins);
            self.added_submission = Some(added);
            chosen_owner = Some(recipient);
        } else if let Some(id_or_name) = options.only_id {
            chosen_owner = Some(find_kept_owner(results, keeper, id_or_name)?.clone());
        } else {
            regrade_options.keeps_other_rows = warn_of_what_is_lacking(results, keeper, log);
            ensure!(
                !owners.is_empty(),
                "the folder keeps no hand-ins; grade the download into it again"
            );
        }
        if let Some(chosen) = &chosen_owner {
            owners.retain(|owner| owner.id != chosen.id);
            owners.push(chosen);
            regrade_options.only_id = Some(chosen.id.clone());
        }
        let submissions = owners.into_iter().map(|owner| keeper.submission_of(owner));
        self.class = Class::from_submissions(submissions.collect());
        Ok(())
    }

    fn log_notes(&self, prints_only_news: bool, log: &dyn Log) -> Result<()> {
        for submission in self.class.submissions.iter().chain(&self.added_submission) {
            if prints_only_news && self.is_kept_already(submission) {
                continue;
            }
            for note in &submission.notes {
                let id = printable_id(&submission.owner.id);
                log.note(&format!("{id}: {}", report::note_text(note)));
            }
        }
        interrupt::check()?;
        for note in &self.class.notes {
            log.warn(&report::note_text(note));
        }
        Ok(())
    }

    fn is_kept_already(&self, submission: &Submission) -> bool {
        match (&self.keeper, self.receipts.get(&submission.owner.id)) {
            (Some(keeper), Some(receipt)) => keeper.holds(&receipt.key),
            _ => false,
        }
    }

    /// Writes the new hand-ins into the results folder, and gives each student of the class the files
    /// of the hand-in that counts.
    pub fn settle_hand_ins(
        &mut self,
        options: &GradingOptions,
        regrade: &mut Regrade,
        log: &dyn Log,
    ) -> Result<()> {
        let Some(keeper) = &mut self.keeper else {
            return Ok(());
        };
        let download_name = options.given_path().map(source_name).unwrap_or_default();
        let mut earlier_hand_ins = regrade.earlier_hand_ins();
        let mut without_their_files = Vec::new();
        for submission in &mut self.class.submissions {
            let owner = &mut submission.owner;
            let mut needs_kept_files = !owner.hand_ins.is_empty();
            if let Some(receipt) = self.receipts.remove(&owner.id) {
                owner.hand_ins = earlier_hand_ins.remove(&owner.id).unwrap_or_default();
                if let Some(warning) =
                    keeper.receive_own(receipt, &download_name, &mut owner.hand_ins)
                {
                    log.warn(&format!("{}: {warning}", printable_id(&owner.id)));
                }
                needs_kept_files = owner.hand_ins.counts_added();
            }
            if needs_kept_files {
                without_their_files.push(submission);
            }
        }
        keeper.save()?;
        keeper.restore(without_their_files, options.machine.workspace()?)?;

        for submission in &mut self.class.submissions {
            let hand_ins = &submission.owner.hand_ins;
            if let (Some(counted), Some(reason)) = (hand_ins.counted(), hand_ins.counting_reason())
            {
                let note = Note::TookHandIn(counted.source_name.clone(), reason);
                submission.notes.push(note);
            }
        }
        regrade.record_hand_ins(&self.class);
        Ok(())
    }
}

/// Returns whether some student has a row for work that the folder does not keep.
fn warn_of_what_is_lacking(results: &Results, keeper: &Keeper, log: &dyn Log) -> bool {
    if let Some(pack) = keeper.unfinished_pack(results) {
        log.warn(&format!(
            "the hand-ins in {} are not part of these results, as after a command that did not \
             finish. Give their download or file again if they should count",
            pack.display()
        ));
    }
    let rows_with_work = results.rows.iter().filter(|row| !row.is_no_show());
    let mut owners: Vec<&Owner> = rows_with_work.map(|row| &row.owner).collect();
    owners.retain(|owner| !keeper.holds_work_of(owner));
    if !owners.is_empty() {
        log.warn(&format!(
            "the folder lacks the hand-ins of these students, who keep the rows that they had; grade \
             their download into it again: {}",
            list_ids(&owners)
        ));
    }
    !owners.is_empty()
}

fn source_name(path: &Path) -> String {
    // A path such as `.` has no name of its own.
    files::name_of(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))
}

/// A phrase such as "50 cases of ships".
fn describe_cases(assignment: &LoadedAssignment) -> String {
    let case_counts = assignment.problems.iter().map(LoadedProblem::case_count);
    let cases = text::count(case_counts.sum(), "case");
    match assignment.title().name {
        Some(name) => format!("{cases} of {name}"),
        // Without a named problem there are only the cases, whose answers are compared with the
        // outputs.
        None => format!("{cases} judged by comparison alone"),
    }
}
