use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::{is_standard_input, print_results, read_argument};
use crate::cli::flags::{Format, FormatFlag, JudgingFlags, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::compare::{Comparison, Difference};
use crate::explain::{Effort, Shrinking};
use crate::pipeline::{Pipeline, Replay};
use crate::problem::Judging;
use crate::report::{self, style};
use crate::resolve::{Cases, Exercise};
use crate::results::{Results, Row};
use crate::sandbox::interrupt;
use crate::store::format::json;
use crate::submission::{Class, ReadOptions, Submission};
use crate::verdict::Verdict;
use crate::{assess, files, text};

/// Show where one program's output differs, name its mistake and shrink the input
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade diff s07.cpp --cases cases
  fleetgrade diff download.zip --only 4711 --cases cases
  fleetgrade diff download.zip --only 4711 --cases cases --case sample-2
  ./a.out < 1.in | fleetgrade diff --expected 1.out --actual -")]
pub struct Diff {
    /// A source file, a folder, an archive or a binary; with --only, the whole class
    #[arg(required_unless_present = "expected", conflicts_with = "expected")]
    program: Option<PathBuf>,
    /// The folder of cases [default: the problem's own set]
    #[arg(long, value_name = "DIR", conflicts_with = "expected")]
    cases: Option<PathBuf>,
    /// One input, which the reference solves if it has no answer; or the name of a case, to show it whole
    #[arg(long, value_name = "FILE|NAME", conflicts_with = "expected")]
    case: Option<PathBuf>,
    /// The student to pick from a class's folder or download
    #[arg(long, value_name = "ID", conflicts_with = "expected")]
    only: Option<String>,
    /// With --only: take each entry for one student, even if its name looks like a platform's
    #[arg(long, requires = "only")]
    plain: bool,
    /// Keep the smallest failing input in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["expected", "no_shrink"])]
    save: Option<PathBuf>,
    /// Let --save replace a file
    #[arg(long)]
    force: bool,
    /// Compare two outputs instead: the right one; `-` is standard input
    #[arg(long, value_name = "FILE", requires = "actual")]
    expected: Option<PathBuf>,
    /// The output to compare with --expected
    #[arg(long, value_name = "FILE", requires = "expected")]
    actual: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Diff {
    pub fn run(self, session: &Session) -> Result<Status> {
        match (
            &self.program,
            self.expected.as_ref().zip(self.actual.as_ref()),
        ) {
            (_, Some((expected, actual))) => self.compare_outputs(session, expected, actual),
            (program, None) => {
                self.diagnose(session, program.as_deref().context("name a program")?)
            }
        }
    }

    fn diagnose(&self, session: &Session, program: &Path) -> Result<Status> {
        let workspace = session.workspace()?;
        let mut class = None;
        let submissions = match &self.only {
            Some(id) => {
                let reading = ReadOptions {
                    only: Some(id),
                    is_plain: self.plain,
                    ..ReadOptions::default()
                };
                // The class holds the unpacked download, so it must outlive its submission.
                let class = class.insert(Class::read(program, reading, workspace)?);
                class.keep_only(id)?;
                std::mem::take(&mut class.submissions)
            }
            None => vec![Submission::at(program, workspace)?],
        };
        let file = self
            .case
            .as_deref()
            .filter(|path| path.is_file() && self.cases.is_none());
        let cases = file.map_or(Cases::in_folder(self.cases.as_deref()), Cases::One);
        let coursework = session.coursework(&self.problem, cases, &self.judging)?;
        let mut secrets = vec![program.to_owned()];
        secrets.extend(file.map(|input| files::folder_of(input).to_owned()));
        let pipeline = Pipeline::confine(coursework, &secrets, session.console)?;
        if let Some(name) = self.case.as_ref().filter(|_| file.is_none()) {
            return self.show_case(session, &pipeline, &submissions[0], &name.to_string_lossy());
        }

        let effort = Effort {
            shrinking: Shrinking::Always,
            seeks_findings: true,
        };
        let graded = pipeline.grade(&submissions, effort, Replay::Whole, &|_| ());
        interrupt::check()?;
        let rows = graded.into_iter().map(|graded| graded.row).collect();
        let results = Results {
            terms: pipeline.coursework.terms(),
            rows,
            is_complete: true,
            ..Results::default()
        };
        let mut marked = assess::review(&results);
        // The program is being looked into, and not marked, so lateness costs nothing.
        marked.rows[0].mark.score = marked.rows[0].mark.computed;
        print_results(session.console, self.output.format, &marked, |marked| {
            report::diagnosis_text(&marked.rows[0])
        })?;

        let row = &results.rows[0];
        if let Some(path) = &self.save {
            self.save_smallest(session, row, path)?;
        }
        match row.verdict() {
            Verdict::Je => bail!("no verdict could be given: {}", row.message()),
            verdict => Ok(Status::answer(verdict == Verdict::Ac)),
        }
    }

    fn show_case(
        &self,
        session: &Session,
        pipeline: &Pipeline,
        submission: &Submission,
        name: &str,
    ) -> Result<Status> {
        ensure!(
            self.save.is_none() && self.output.format != Format::Csv,
            "a case is shown whole as text or JSON, and not saved"
        );
        let whole = pipeline.whole_case(submission, name);
        interrupt::check()?;
        let whole = whole?;
        match self.output.format {
            Format::Json => session.console.emit(json(&whole)?)?,
            _ => session.console.print(&whole.text())?,
        }
        ensure!(whole.verdict != Verdict::Je, "no verdict could be given");
        Ok(Status::answer(whole.verdict == Verdict::Ac))
    }

    fn save_smallest(&self, session: &Session, row: &Row, path: &Path) -> Result<()> {
        let Some(smallest) = row
            .problems
            .iter()
            .find_map(|result| result.explanation.smallest.as_ref())
        else {
            session.console.warn(format!(
                "there is no smallest failing input, so {} was not written",
                path.display()
            ));
            return Ok(());
        };
        let is_free = !path.exists()
            || files::read_clean(path)
                .is_ok_and(|held| held.is_empty() || held == smallest.input.as_bytes());
        ensure!(
            is_free || self.force,
            "{} holds something else; choose another file, or add --force",
            path.display()
        );
        files::write(path, smallest.input.as_bytes())?;
        session.console.note(format!(
            "saved the smallest failing input in {}",
            path.display()
        ));
        Ok(())
    }

    fn compare_outputs(&self, session: &Session, expected: &Path, actual: &Path) -> Result<Status> {
        ensure!(
            !(is_standard_input(expected) && is_standard_input(actual)),
            "only one side can be standard input"
        );
        let exercise = Exercise::open(
            &session.request(&self.problem).with_flags(&self.judging)?,
            None,
        )?;
        let Judging::Compare(comparison) = exercise.problem()?.judging else {
            bail!(
                "this problem is judged by a program, which needs the input too; use `diff PROGRAM`, or choose --compare"
            );
        };
        // A shell on Windows saves output as UTF-16. Only the comparisons of bytes are meant to see that.
        let read = |path| match comparison {
            Comparison::Exact | Comparison::Jutge(_) => read_argument(path),
            _ => read_argument(path).map(text::to_utf8),
        };
        let (expected, actual) = (read(expected)?, read(actual)?);
        let (verdict, difference) = comparison.difference(b"", &expected, &actual).unzip();
        let verdict = verdict.unwrap_or(Verdict::Ac);
        let message = difference
            .as_ref()
            .map(Difference::headline)
            .unwrap_or_default();
        match self.output.format {
            Format::Table => {
                let window = difference
                    .as_ref()
                    .map(report::difference_text)
                    .unwrap_or_default();
                session.console.print(&format!(
                    "{}: {}\n{window}",
                    style::verdict(verdict),
                    verdict.meaning()
                ))?;
            }
            Format::Json => {
                let value = serde_json::json!({ "format": 1, "verdict": verdict, "message": message, "difference": difference });
                session.console.emit(json(&value)?)?;
            }
            Format::Csv => super::print_rows(
                session.console,
                Format::Csv,
                ["verdict", "message"],
                &[[verdict.to_string(), message]],
            )?,
        }
        Ok(Status::answer(verdict == Verdict::Ac))
    }
}
