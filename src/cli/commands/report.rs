use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::print_results;
use crate::cli::flags::{FormatFlag, LatenessFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files;
use crate::report::{self, Amendment, Edits, Gradebook, ReportFolder};
use crate::resolve::read_overrides;
use crate::results::Results;
use crate::text::{self, same_id};

/// Write the reports or a gradebook again from saved results, running nothing
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade report results --overrides mine.csv
  fleetgrade report results --gradebook downloaded.csv > filled.csv")]
pub struct Report {
    /// The folder that `grade --out` wrote
    results_dir: PathBuf,
    /// Fill in this sheet from Canvas, Moodle, Blackboard or Brightspace, and print it
    #[arg(long, value_name = "SHEET.csv", conflicts_with_all = ["gradescope", "format"])]
    gradebook: Option<PathBuf>,
    /// The sheet's column for the marks
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// Print Gradescope's results.json for this submission
    #[arg(long, value_name = "ID")]
    gradescope: Option<String>,
    /// Write the feedback as a zip for Moodle's or Canvas's bulk upload
    #[arg(long, value_name = "FILE")]
    feedback_zip: Option<PathBuf>,
    /// Replace the overrides in the results with those of this file; once for each marker
    #[arg(long, value_name = "FILE")]
    overrides: Vec<PathBuf>,
    /// Let the feedback quote hidden cases, as after the deadline
    #[arg(long)]
    reveal: bool,
    /// Overwrite reports that were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    lateness: LatenessFlags,
}

impl Report {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let path = self.results_dir.join(report::RESULTS);
        anyhow::ensure!(
            path.exists(),
            "there is no {}; name a folder that `fleetgrade grade --out` wrote",
            path.display()
        );
        let exports = self.gradebook.is_some() || self.gradescope.is_some() || self.feedback_zip.is_some();
        let edits = match (self.force, exports) {
            (true, _) => Edits::Overwrite,
            (false, true) => Edits::Leave,
            (false, false) => Edits::Refuse,
        };
        let mut folder = ReportFolder::open(&self.results_dir, edits, console)?;
        let stored = folder.stored.clone().map_or_else(|| Results::read(&path), Ok)?;
        if !stored.complete {
            console.warn("these results are from an interrupted grading, so some students are missing");
        }
        let mut saved = stored.clone();
        report::mark(&mut saved, stored.overrides(stored.settings.scheme.max_score));
        console.warn_all(report::edited_scores(&stored, &saved));
        let gradebook = self
            .gradebook
            .as_deref()
            .map(|path| Gradebook::read(path, self.column.as_deref()))
            .transpose()?;
        let amendment = Amendment {
            lateness: self.lateness.terms(),
            reveal: self.reveal,
            gradebook: gradebook.as_ref(),
            overrides: read_overrides(&self.overrides)?,
        };
        let amended = amendment.applied_to(&saved)?;
        let results = amended.as_ref().unwrap_or(&saved);

        // An export that fails must leave the results as they were.
        let exported = self.export(session, results, gradebook)?;
        self.write_feedback_zip(session, results)?;
        if amended.is_some() || !exports {
            folder.write(results, amended.is_some())?;
        }
        match exported {
            Some(bytes) => console.emit(bytes)?,
            None if exports => {}
            None => {
                print_results(console, self.output.format, results, report::marks_table)?;
                console.note(format!("wrote the reports in {}", self.results_dir.display()));
            }
        }
        if amended.is_some() {
            console.note(report::changed_marks(&saved, results));
        }
        if self.gradescope.is_none() {
            console.warn_all(report::warnings(results));
        }
        Ok(Status::Done)
    }

    fn write_feedback_zip(&self, session: &Session, results: &Results) -> Result<()> {
        let Some(path) = &self.feedback_zip else { return Ok(()) };
        let place = path.display();
        anyhow::ensure!(
            self.force || !report::holds_something_else(path),
            "{place} holds something else; choose another file, or add --force"
        );
        let zip = report::feedback_zip(results)?;
        files::write(path, &zip.bytes)?;
        session.console.note(format!("wrote {} to {place}", text::count(zip.files, "feedback file")));
        session.console.warn_all(zip.warnings);
        Ok(())
    }

    /// The filled gradebook or Gradescope's file, if either is asked for.
    fn export(
        &self,
        session: &Session,
        results: &Results,
        gradebook: Option<Gradebook>,
    ) -> Result<Option<Vec<u8>>> {
        if let Some(gradebook) = gradebook {
            let filled = gradebook.fill(results)?;
            session.console.note(format!("filled in {}", text::count(filled.marks, "mark")));
            if let Some(advice) = filled.advice {
                session.console.note(advice);
            }
            session.console.warn_all(filled.warnings);
            return Ok(Some(filled.sheet));
        }
        let Some(id) = &self.gradescope else { return Ok(None) };
        let rows = &results.submissions;
        let row =
            rows.iter().find(|row| row.id == *id).or_else(|| rows.iter().find(|row| same_id(&row.id, id)));
        let row = row.with_context(|| {
            format!("there is no result for {id}; the ids are {}", text::list(results.ids()))
        })?;
        Ok(Some(report::json(&report::gradescope(results, row)?)?.into_bytes()))
    }
}
