//! What `fleetgrade mark` does for the page: it saves each action, and keeps up with what other commands
//! and markers write into the same folder. It runs no program.

use std::collections::BTreeSet;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reopened::ReopenedResults;
use crate::log::Log;
use crate::marks::Event;
use crate::results::{MarkedRow, Results};
use crate::store::{self, Amendment, EditPolicy, Journal, Request, Wording};
use crate::{assess, report};

pub struct MarkingSession<'a> {
    folder: &'a Path,
    marker: Option<&'a str>,
    results: Results,
    journal: Journal,
    /// Tells whether another command has replaced `results.json` since it was read.
    results_file_id: FileId,
    /// Whether the reports lack actions that the journal has.
    are_reports_behind: bool,
    log: &'a dyn Log,
}

#[derive(PartialEq)]
struct FileId {
    inode: u64,
    modified_nanoseconds: i64,
}

/// What the page sends. With no requests, it only asks what others have done.
#[derive(Deserialize)]
pub struct Message {
    /// The marking and the scale that the page was made for.
    assignment: String,
    /// The version of the marking that the page knows.
    version: usize,
    requests: Vec<Request>,
}

impl<'a> MarkingSession<'a> {
    /// Takes any edits of `marks.csv`, and brings the reports up to date.
    pub fn open(folder: &'a Path, marker: Option<&'a str>, log: &'a dyn Log) -> Result<Self> {
        let mut reopened = ReopenedResults::open(folder, EditPolicy::Leave, log)?;
        let results = reopened.amend(&Amendment::default())?;
        if reopened.is_amended() {
            reopened.write(&assess::mark_with_doubts(&results))?;
        }
        Ok(Self {
            folder,
            marker,
            journal: Journal::open(folder, &results.marking.id)?,
            results,
            results_file_id: FileId::of_results_in(folder)?,
            are_reports_behind: false,
            log,
        })
    }

    pub fn write_reports_if_behind(&mut self) {
        if self.are_reports_behind
            && let Err(error) = self.write_reports()
        {
            self.log.warn(&format!(
                "the marks are saved, but the reports are not written: {error:#}"
            ));
        }
    }

    /// Does what `report` does, so that the reports and `marks.csv` show the latest marks.
    fn write_reports(&mut self) -> Result<()> {
        // A failure is reported once, and not again at each idle moment.
        self.are_reports_behind = false;
        *self = Self::open(self.folder, self.marker, self.log)?;
        Ok(())
    }

    pub fn left_count(&self) -> usize {
        let rows = self.results.rows.iter();
        rows.filter(|row| MarkedRow::alone(row, &self.results).is_left_to_mark())
            .count()
    }

    pub fn page(&mut self) -> Result<String> {
        self.write_reports()?;
        let marking = json!({
            "assignment": self.assignment(),
            "version": self.results.marking.version,
            "comments": self.comments_json(),
            "marker": self.marker,
        });
        report::render_marking_page(&assess::mark_with_doubts(&self.results), marking)
    }

    /// Carries out the page's requests, which are on disk when this returns. The reply has all that has
    /// changed since the page's version, even if the requests are refused.
    pub fn answer(&mut self, message: &Message) -> Result<Value> {
        let _lock = self.lock_and_catch_up()?;
        ensure!(
            message.assignment == self.assignment()
                && message.version <= self.results.marking.version,
            "the folder was graded on other terms since this page was loaded; reload it"
        );
        let outcome = self.save(&message.requests);
        if outcome.is_err() {
            self.results.marking = self.journal.latest_marking();
        }
        let mut reply = json!({
            "version": self.results.marking.version,
            "comments": self.comments_json(),
            "students": self.students_changed_since(message.version),
        });
        match outcome {
            Ok(undo_requests) => reply["undo"] = json!(undo_requests),
            Err(error) => reply["error"] = format!("{error:#}").into(),
        }
        Ok(reply)
    }

    fn lock_and_catch_up(&mut self) -> Result<Option<File>> {
        loop {
            let lock = store::lock_folder(self.folder, self.log)?;
            if FileId::of_results_in(self.folder)? == self.results_file_id {
                self.journal.read_new_actions()?;
                for action in &self.journal.actions[self.results.marking.version..] {
                    self.results.marking.apply(action);
                }
                return Ok(lock);
            }
            // Opening the results takes the lock itself.
            drop(lock);
            self.write_reports()?;
        }
    }

    fn save(&mut self, requests: &[Request]) -> Result<Vec<Request>> {
        let (action, undo_requests) = store::carry_out(requests, &mut self.results, self.marker)?;
        if !action.events.is_empty() {
            self.journal.append(action)?;
            self.results.marking.version += 1;
            self.are_reports_behind = true;
        }
        Ok(undo_requests)
    }

    fn assignment(&self) -> String {
        format!(
            "{}-{}",
            self.results.marking.id,
            store::scale_hash(&self.results.terms.scheme)
        )
    }

    fn comments_json(&self) -> Vec<Value> {
        let comments = self.results.marking.comments.iter();
        comments
            .map(|comment| json!({ "id": comment.id, "wording": Wording::from_comment(comment, &self.results) }))
            .collect()
    }

    fn students_changed_since(&self, version: usize) -> Vec<Value> {
        let mut keys = BTreeSet::new();
        for event in self.journal.actions[version..]
            .iter()
            .flat_map(|action| &action.events)
        {
            match event {
                Event::Student { key, .. } => keys.extend([key.as_str()]),
                Event::Define(comment) => {
                    keys.extend(self.results.marking.keys_with_comment(&comment.id));
                }
            }
        }
        let rows = self.results.rows.iter();
        rows.filter(|row| keys.contains(row.owner.marking_key()))
            .map(|row| {
                report::marked_student_json(&self.results, &MarkedRow::alone(row, &self.results))
            })
            .collect()
    }
}

impl FileId {
    fn of_results_in(folder: &Path) -> Result<Self> {
        let metadata = folder.join(store::RESULTS_FILE).metadata()?;
        Ok(Self {
            inode: metadata.ino(),
            modified_nanoseconds: metadata.mtime_nsec(),
        })
    }
}
