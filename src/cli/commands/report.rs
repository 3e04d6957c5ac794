use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::print_results;
use crate::cli::flags::{FormatFlag, LatenessFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::Reopened;
use crate::report::{self, FEEDBACK_NAME, Gradebook};
use crate::resolve::read_overrides;
use crate::results::Marked;
use crate::store::format::json;
use crate::store::{Amendment, Edits};
use crate::submission::{Owner, find_by_id};
use crate::{assess, files, text};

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
        let exports =
            self.gradebook.is_some() || self.gradescope.is_some() || self.feedback_zip.is_some();
        let edits = match (self.force, exports) {
            (true, _) => Edits::Overwrite,
            (false, true) => Edits::Leave,
            (false, false) => Edits::Refuse,
        };
        let mut reopened = Reopened::open(&self.results_dir, edits, console)?;
        let gradebook = self
            .gradebook
            .as_deref()
            .map(|path| Gradebook::read(path, self.column.as_deref()))
            .transpose()?;
        let overrides = read_overrides(&self.overrides)?;
        let amendment = Amendment {
            lateness: self.lateness.terms(),
            reveal: self.reveal,
            sheet: gradebook.as_ref().map(Gradebook::people),
            overrides: overrides.as_deref(),
        };
        let results = reopened.amended_by(&amendment)?;
        let marked = assess::review(&results);

        // An export that fails must leave the results as they were.
        let exported = self.export(session, &marked, gradebook)?;
        self.write_feedback_zip(session, &marked)?;
        if reopened.is_amended() || !exports {
            reopened.write(&marked)?;
        }
        match exported {
            Some(bytes) => console.emit(bytes)?,
            None if exports => {}
            None => {
                print_results(console, self.output.format, &marked, report::marks_table)?;
                console.note(format!(
                    "wrote the reports in {}",
                    self.results_dir.display()
                ));
            }
        }
        reopened.tell_changed_marks(&marked);
        if self.gradescope.is_none() {
            console.warn_all(report::warnings(&marked));
        }
        Ok(Status::Done)
    }

    fn write_feedback_zip(&self, session: &Session, marked: &Marked) -> Result<()> {
        let Some(path) = &self.feedback_zip else {
            return Ok(());
        };
        let place = path.display();
        anyhow::ensure!(
            self.force || !holds_something_else(path),
            "{place} holds something else; choose another file, or add --force"
        );
        let zip = report::feedback_zip(marked)?;
        files::write(path, &zip.bytes)?;
        session.console.note(format!(
            "wrote {} to {place}",
            text::count(zip.files, "feedback file")
        ));
        session.console.warn_all(zip.warnings);
        Ok(())
    }

    /// The filled gradebook or Gradescope's file, if either is asked for.
    fn export(
        &self,
        session: &Session,
        marked: &Marked,
        gradebook: Option<Gradebook>,
    ) -> Result<Option<Vec<u8>>> {
        if let Some(gradebook) = gradebook {
            let filled = gradebook.fill(marked)?;
            session
                .console
                .note(format!("filled in {}", text::count(filled.marks, "mark")));
            if let Some(advice) = filled.advice {
                session.console.note(advice);
            }
            session.console.warn_all(filled.warnings);
            return Ok(Some(filled.sheet));
        }
        let Some(id) = &self.gradescope else {
            return Ok(None);
        };
        let owners: Vec<&Owner> = marked.rows.iter().map(|row| &row.facts.owner).collect();
        let position = find_by_id(&owners, id).with_context(|| {
            format!(
                "there is no result for {id}; the ids are {}",
                text::list(marked.ids())
            )
        })?;
        Ok(Some(
            json(&report::gradescope(marked.terms, &marked.rows[position])?)?.into_bytes(),
        ))
    }
}

/// Whether writing there would lose anything but an earlier zip of feedback.
fn holds_something_else(path: &Path) -> bool {
    let archive = std::fs::File::open(path)
        .ok()
        .and_then(|file| zip::ZipArchive::new(file).ok());
    let is_ours = archive.is_some_and(|archive| {
        archive
            .file_names()
            .all(|name| name.is_ok_and(|name| name.ends_with(FEEDBACK_NAME)))
    });
    path.exists() && !is_ours
}
