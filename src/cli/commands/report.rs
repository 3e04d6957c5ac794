use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::print_results;
use crate::cli::Status;
use crate::cli::console::Console;
use crate::cli::flags::FormatFlag;
use crate::cli::session::Session;
use crate::grade::{Overrides, Results};
use crate::report::{self, ReportFolder};
use crate::settings::Percent;
use crate::submission::same_id;
use crate::text;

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
    /// Overwrite reports that were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: FormatFlag,
}

impl Report {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let folder = ReportFolder::open(&self.results_dir, self.force)?;
        let path = folder.results_path();
        anyhow::ensure!(
            path.exists(),
            "there is no {}; name a folder that `fleetgrade grade --out` wrote",
            path.display()
        );
        let saved = Results::read(&path)?;
        let mut results = saved.clone();
        if !results.complete {
            console.warn("these results are from an interrupted grading, so some students are missing");
        }
        let is_amended = self.overrides.is_some() || self.late_penalty.is_some();
        if is_amended {
            let max_score = results.settings.max_score;
            let overrides = self
                .overrides
                .as_deref()
                .map_or_else(|| Ok(Overrides::kept_in(&saved, max_score)), Overrides::read)?;
            overrides
                .check(&saved.submissions.iter().map(|row| row.id.as_str()).collect::<Vec<_>>(), max_score)?;
            results.settings.late_penalty =
                self.late_penalty.map_or(saved.settings.late_penalty, |penalty| penalty.0);
            overrides.apply(&mut results);
        }

        if let Some(sheet) = &self.gradebook {
            let filled = report::fill_gradebook(&results, sheet, self.column.as_deref())?;
            console.emit(filled.sheet)?;
            console.note(format!("filled in {}", text::count(filled.marks, "mark")));
            console.warn_all(filled.warnings);
        } else if let Some(id) = &self.gradescope {
            let rows = &results.submissions;
            let row = rows
                .iter()
                .find(|row| row.id == *id)
                .or_else(|| rows.iter().find(|row| same_id(&row.id, id)));
            let row = row.with_context(|| {
                format!(
                    "there is no result for {id}; the ids are {}",
                    text::list(rows.iter().map(|row| &row.id))
                )
            })?;
            console.emit(report::json(&report::gradescope(&results, row)?)?)?;
        } else {
            folder.write(&results, is_amended)?;
            print_results(console, self.output.format, &results, report::marks_table)?;
            console.note(format!("wrote the reports in {}", self.results_dir.display()));
            if is_amended {
                list_changes(console, &saved, &results);
            }
            console.warn_all(report::warnings(&results));
        }
        Ok(Status::Done)
    }
}

pub(super) fn list_changes(console: &Console, earlier: &Results, results: &Results) {
    match &report::changes(earlier, results)[..] {
        [] => console.note("no mark changed"),
        changes => console.note(format!(
            "{} changed:\n  {}",
            text::count(changes.len(), "mark"),
            changes.join("\n  ")
        )),
    }
}
