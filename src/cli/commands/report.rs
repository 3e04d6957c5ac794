use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::print_results;
use crate::cli::flags::FormatFlag;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::marks::match_overrides;
use crate::report::{self, Edits, ReportFolder};
use crate::resolve::{Percent, read_overrides};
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
    /// Fill in this sheet from Canvas or Moodle, and print it
    #[arg(long, value_name = "SHEET.csv", conflicts_with_all = ["gradescope", "format"])]
    gradebook: Option<PathBuf>,
    /// The sheet's column for the marks
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// Print Gradescope's results.json for this submission
    #[arg(long, value_name = "ID")]
    gradescope: Option<String>,
    /// Replace the overrides in the results with those of this file
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Replace the late penalty in the results
    #[arg(long, value_name = "PERCENT")]
    late_penalty: Option<Percent>,
    /// Let the feedback quote hidden cases, as after the deadline
    #[arg(long)]
    reveal: bool,
    /// Overwrite reports that were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: FormatFlag,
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
        let exports = self.gradebook.is_some() || self.gradescope.is_some();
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
        saved.mark(stored.overrides(stored.settings.scheme.max_score));
        report::renew_doubts(&mut saved);
        console.warn_all(report::edited_scores(&stored, &saved));
        let amended = self.amended(&saved)?;
        let results = amended.as_ref().unwrap_or(&saved);

        // An export that fails must leave the results as they were.
        let exported = self.export(session, results)?;
        if amended.is_some() || !exports {
            folder.write(results, amended.is_some())?;
        }
        match exported {
            Some(bytes) => console.emit(bytes)?,
            None => {
                print_results(console, self.output.format, results, report::marks_table)?;
                console.note(format!("wrote the reports in {}", self.results_dir.display()));
            }
        }
        if amended.is_some() {
            console.note(report::changed_marks(&saved, results));
        }
        if !exports {
            console.warn_all(report::warnings(results));
        }
        Ok(Status::Done)
    }

    /// The results with the overrides or the penalty that the flags give, if they give any.
    fn amended(&self, saved: &Results) -> Result<Option<Results>> {
        if self.overrides.is_none() && self.late_penalty.is_none() && !self.reveal {
            return Ok(None);
        }
        let (mut results, max_score) = (saved.clone(), saved.settings.scheme.max_score);
        results.reveal |= self.reveal;
        if let Some(penalty) = self.late_penalty {
            results.settings.scheme.late_penalty = penalty.0;
        }
        results.mark(match &self.overrides {
            Some(path) => match_overrides(&read_overrides(path)?, &saved.ids(), max_score, &saved.shares())?,
            None => saved.overrides(max_score),
        });
        Ok(Some(results))
    }

    /// The filled gradebook or Gradescope's file, if either is asked for.
    fn export(&self, session: &Session, results: &Results) -> Result<Option<Vec<u8>>> {
        if let Some(sheet) = &self.gradebook {
            let filled = report::fill_gradebook(results, sheet, self.column.as_deref())?;
            session.console.note(format!("filled in {}", text::count(filled.marks, "mark")));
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
