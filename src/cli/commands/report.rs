//! The `report` command, which works from saved results and runs no programs.
//!
//! It can amend the marks, for example with new overrides, which are the teacher's changes by hand.
//! It then either rewrites the reports in the results folder, or exports the marks for a course
//! platform.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use zip::ZipArchive;

use crate::cli::console::Console;
use crate::cli::flags::{LatenessArgs, MarksFormatArgs};
use crate::cli::output::print_marks;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::ReopenedResults;
use crate::report::{self, FEEDBACK_FILE_NAME, Gradebook};
use crate::resolve::{Settings, read_overrides};
use crate::results::MarkedResults;
use crate::store::format::to_printable_json;
use crate::store::{Amendment, EditPolicy};
use crate::submission::{Owner, find_by_id_or_name};
use crate::{assess, files, text};

/// Write the reports or a gradebook again from saved results, running nothing
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade report results --overrides mine.csv
  fleetgrade report results --gradebook downloaded.csv > filled.csv")]
pub struct ReportArgs {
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
    output: MarksFormatArgs,
    #[command(flatten)]
    lateness: LatenessArgs,
}

impl ReportArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let mut reopened_results =
            ReopenedResults::open(&self.results_dir, self.edit_policy(), console)?;
        let gradebook = match &self.gradebook {
            Some(path) => Some(Gradebook::read(path, self.column.as_deref())?),
            None => None,
        };
        let overrides = read_overrides(&self.overrides, reopened_results.rubric(), console)?;
        let lateness_flags = toml::Table::try_from(&self.lateness)?;
        let lateness_settings: Settings = lateness_flags.clone().try_into()?;
        let amendment = Amendment {
            late_terms: lateness_settings.late_terms(),
            lateness_flags,
            reveals_hidden_cases: self.reveal,
            gradebook_students: gradebook.as_ref().map(Gradebook::students),
            overrides: overrides.as_deref(),
        };
        let results = reopened_results.amend(&amendment)?;
        // This computes the marks. A doubt is a reason for the teacher to check a mark by hand.
        let marked_results = assess::mark_with_doubts(&results);

        // The exports are made before anything is saved. If an export fails, the results folder is
        // then left as it was.
        let export_to_print = match (gradebook, &self.gradescope) {
            (Some(gradebook), _) => Some(fill_gradebook(console, gradebook, &marked_results)?),
            (None, Some(student_id)) => Some(gradescope_json(&marked_results, student_id)?),
            (None, None) => None,
        };
        if let Some(path) = &self.feedback_zip {
            self.write_feedback_zip(console, &marked_results, path)?;
        }
        // An export alone leaves the folder untouched, but amended marks are always saved.
        if reopened_results.is_amended() || !self.is_exporting() {
            reopened_results.write(&marked_results)?;
        }

        if let Some(bytes) = export_to_print {
            console.print_raw(bytes)?;
        }
        let is_released_command = true;
        let mut news = None;
        if !self.is_exporting() {
            if self.output.prints_only_news(is_released_command) {
                news = reopened_results.news(&marked_results);
            }
            print_marks(console, self.output.format, &marked_results, news.as_ref())?;
            let folder = self.results_dir.display();
            console.note(format!("wrote the reports in {folder}"));
        }
        reopened_results.log_changed_marks(&marked_results);
        // These warnings are about the whole class, and Gradescope asks about one student.
        if self.gradescope.is_none() {
            console.warn_all(match news {
                Some(found) => found.warnings,
                None => report::warnings(&marked_results),
            });
        }
        Ok(Status::Done)
    }

    fn is_exporting(&self) -> bool {
        self.gradebook.is_some() || self.gradescope.is_some() || self.feedback_zip.is_some()
    }

    /// What to do about a report that the teacher has edited by hand.
    fn edit_policy(&self) -> EditPolicy {
        if self.force {
            EditPolicy::Overwrite
        } else if self.is_exporting() {
            // An export does not need the reports, so an edited report is no reason to refuse.
            EditPolicy::Leave
        } else {
            EditPolicy::Refuse
        }
    }

    fn write_feedback_zip(
        &self,
        console: &Console,
        marked_results: &MarkedResults,
        path: &Path,
    ) -> Result<()> {
        let shown_path = path.display();
        ensure!(
            self.force || !path.exists() || is_feedback_zip(path),
            "{shown_path} holds something else; choose another file, or add --force"
        );
        let zip = report::feedback_zip(marked_results)?;
        files::write(path, &zip.bytes)?;

        let feedback_files = text::count(zip.file_count, "feedback file");
        console.note(format!("wrote {feedback_files} to {shown_path}"));
        console.warn_all(zip.warnings);
        Ok(())
    }
}

/// Returns the course platform's sheet with the marks filled in.
fn fill_gradebook(
    console: &Console,
    gradebook: Gradebook,
    marked_results: &MarkedResults,
) -> Result<Vec<u8>> {
    let filled_gradebook = gradebook.fill(marked_results)?;
    console.note(format!(
        "filled in {}",
        text::count(filled_gradebook.mark_count, "mark")
    ));
    if let Some(advice) = filled_gradebook.advice {
        console.note(advice);
    }
    console.warn_all(filled_gradebook.warnings);
    Ok(filled_gradebook.bytes)
}

fn gradescope_json(marked_results: &MarkedResults, student_id: &str) -> Result<Vec<u8>> {
    let owners: Vec<&Owner> = marked_results
        .rows
        .iter()
        .map(|row| &row.facts.owner)
        .collect();
    let Some(row_index) = find_by_id_or_name(&owners, student_id) else {
        bail!(
            "there is no result for {student_id}; the ids are {}",
            text::list(marked_results.ids())
        );
    };
    let team_row = &marked_results.rows[row_index];
    let member = team_row.facts.owner.find_member(student_id);
    let row = member.map_or(team_row, |person| team_row.for_person(person));
    let document = report::gradescope_results(marked_results.terms, row)?;
    Ok(to_printable_json(&document)?.into_bytes())
}

/// Whether the file is a zip that holds only feedback, and so can be replaced without loss.
fn is_feedback_zip(path: &Path) -> bool {
    let Ok(file) = File::open(path) else {
        return false;
    };
    let Ok(archive) = ZipArchive::new(file) else {
        return false;
    };
    archive
        .file_names()
        .all(|entry| matches!(entry, Ok(name) if name.ends_with(FEEDBACK_FILE_NAME)))
}
