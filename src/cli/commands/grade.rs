use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};

use super::print_results;
use crate::cli::console::Console;
use crate::cli::flags::{FormatFlag, JudgingFlags, LatenessFlags, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::{Effort, Shrinking};
use crate::files;
use crate::grade::Grader;
use crate::report::{self, Edits, Inheritance, Replay, ReportFolder};
use crate::resolve::{Cases, Coursework, Lab, read_overrides};
use crate::results::Results;
use crate::sandbox::interrupt;
use crate::submission::{Class, ReadOptions, Roster};
use crate::text::{self, same_id};

/// Grade a folder or a course platform's download, in parallel
#[derive(Args)]
#[command(group = ArgGroup::new("exercise").args(["cases", "problem"]).required(true).multiple(true), after_help = "Examples:
  fleetgrade grade submissions --cases cases
  fleetgrade grade download.zip --cases cases --roster class.csv --out results")]
pub struct Grade {
    /// A folder with one entry for each student, or a course platform's download
    submissions: PathBuf,
    /// The folder of cases [default: the problem's own set]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlags,
    /// Also write results.json, grades.csv, report.html and feedback/ here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The class list, as CSV; who handed in nothing gets a row too
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Your own marks, adjustments, comments and extensions, as CSV; once for each marker
    #[arg(long, value_name = "FILE")]
    overrides: Vec<PathBuf>,
    /// Copy each student's graded files into DIR/ID, for JPlag, Dolos or MOSS
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// Take each entry for one student, even if its name looks like a platform's
    #[arg(long)]
    plain: bool,
    /// Grade one student, by id or name, and keep the other rows in --out
    #[arg(long, value_name = "ID")]
    only: Option<String>,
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
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Grade {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let mut work = self.coursework(session)?;
        let overrides = read_overrides(&self.overrides)?;
        let sources = self
            .sources
            .as_ref()
            .map(|path| report::SourcesFolder::open(path, &self.submissions, self.edits(), console))
            .transpose()?;
        let folder = self.open_reports(console)?;
        let own_paths = self.own_paths(&work);
        let mut class = self.class(session, &own_paths, &work)?;
        work.confine(&[own_paths, vec![self.submissions.clone()]].concat(), console)?;
        work.graders().iter().for_each(|(_, grader)| warn_of_unknown_entries(console, grader, &class));

        let mut results = work.blank_results();
        results.reveal |= self.reveal;
        results.graded_from = self.as_for_diff()?;
        results.settings.roster = self.roster.is_some();
        let ids: Vec<&str> = class.submissions.iter().map(|submission| submission.id.as_str()).collect();
        let inheritance = Inheritance::find(
            folder.as_ref(),
            &results,
            &ids,
            self.only.is_some(),
            overrides.as_deref(),
            console,
        )?;
        if let Some(id) = &self.only {
            class.keep_only(id)?;
        }

        if let Some(sources) = &sources {
            sources.check(
                &class.submissions.iter().map(|submission| submission.id.as_str()).collect::<Vec<_>>(),
            )?;
        }
        let shrinking = if self.out.is_some() { Shrinking::ExceptTimeouts } else { Shrinking::Off };
        let bar = console.progress(class.submissions.len() * work.assignments.len());
        work.grade(
            &class.submissions,
            Effort { shrinking, seeks_findings: self.out.is_some() },
            Replay::LastRound,
            |done| bar.inc(done as u64),
            &mut results,
        );
        drop(bar);
        results.complete = !interrupt::happened();
        inheritance.mark(&mut results, work.late_terms());
        let status = self.publish(console, &results, folder, &inheritance)?;
        if let Some(sources) = sources.filter(|_| !interrupt::happened()) {
            sources.write(&results.submissions.iter().map(sources_of).collect::<Vec<_>>())?;
        }
        Ok(status)
    }

    fn coursework(&self, session: &Session) -> Result<Coursework> {
        let request = session.request(&self.problem).with_flags(&self.judging)?.with_flags(&self.lateness)?;
        let cases = self.cases.as_deref().map_or(Cases::Default, Cases::Folder);
        // Results that cannot be read are dealt with when their folder is opened.
        let earlier = self.out.as_ref().and_then(|out| Results::read(&out.join(report::RESULTS)).ok());
        Coursework::open_after(&request, cases, earlier.as_ref(), session.console)
    }

    fn open_reports<'a>(&self, console: &'a Console) -> Result<Option<ReportFolder<'a>>> {
        let Some(out) = &self.out else { return Ok(None) };
        files::ensure_writable(out)?;
        ReportFolder::open(out, self.edits(), console).map(Some)
    }

    fn edits(&self) -> Edits {
        if self.force { Edits::Overwrite } else { Edits::Refuse }
    }

    /// The arguments with which `diff` judges as this command does.
    fn as_for_diff(&self) -> Result<Vec<String>> {
        let mut flags = toml::Table::try_from(&self.judging)?;
        let shown = |path: &PathBuf| path.display().to_string();
        let places = [
            ("cases", self.cases.as_ref().map(shown)),
            ("problem", self.problem.problem.clone()),
            ("config", self.problem.config.as_ref().map(shown)),
        ];
        flags.extend(places.into_iter().filter_map(|(flag, value)| Some((flag.to_owned(), value?.into()))));
        flags.insert("plain".to_owned(), self.plain.into());
        let words = flags.into_iter().flat_map(|(flag, value)| match value {
            toml::Value::Boolean(is_on) => Vec::from_iter(is_on.then(|| format!("--{flag}"))),
            value => vec![format!("--{flag}"), value.as_str().map_or(value.to_string(), str::to_owned)],
        });
        Ok([shown(&self.submissions)].into_iter().chain(words).collect())
    }

    /// The teacher's files, which may lie among the submissions.
    fn own_paths(&self, work: &Coursework) -> Vec<PathBuf> {
        let named = [&self.out, &self.roster, &self.sources, &self.problem.config]
            .into_iter()
            .flatten()
            .chain(&self.overrides);
        named.chain(&work.own_paths()).flat_map(|path| path.canonicalize()).collect()
    }

    fn class(&self, session: &Session, own_paths: &[PathBuf], work: &Coursework) -> Result<Class> {
        let console = session.console;
        let name = work.lab.as_ref().map(Lab::name).or(work.assignments[0].suite.problem.name.clone());
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        let known = roster.as_ref().map_or(&[][..], |own| &own.people);
        let reading =
            ReadOptions { excluded: own_paths, only: self.only.as_deref(), known, is_plain: self.plain };
        let mut class = Class::read(&self.submissions, reading, session.workspace()?)?;
        console.note(format!(
            "{} (layout: {}), {} {}",
            text::count(class.submissions.len(), "submission"),
            class.layout.describe(),
            text::count(work.assignments.iter().map(|own| own.suite.judged.len()).sum(), "case"),
            name.map_or("judged by comparison alone".to_owned(), |name| format!("of {name}")),
        ));
        for submission in &class.submissions {
            for note in &submission.notes {
                console.note(format!("{}: {}", text::one_line(&submission.id, 40), report::note_text(note)));
            }
        }
        interrupt::check()?;
        console.warn_all(class.notes.iter().map(report::note_text));
        if let Some(roster) = roster {
            console.warn_all(report::roster_warnings(&roster.apply(&mut class)?));
        }
        Ok(class)
    }

    /// The marks are printed even if the reports cannot be written.
    fn publish(
        &self,
        console: &Console,
        results: &Results,
        folder: Option<ReportFolder>,
        inheritance: &Inheritance,
    ) -> Result<Status> {
        let written = folder.map(|mut folder| write_reports(&mut folder, results)).transpose();
        print_results(console, self.output.format, results, report::marks_table)?;
        if let Some(note) = written? {
            console.note(note);
        }
        if !interrupt::happened() {
            inheritance.tell_changes(results, console);
        }
        console.warn_all(report::warnings(results));
        let has_every_mark = results.submissions.iter().all(|row| row.score.is_some());
        Ok(if has_every_mark { Status::Done } else { Status::Failed })
    }
}

fn warn_of_unknown_entries(console: &Console, grader: &Grader, class: &Class) {
    for id in grader.entries.keys() {
        if class.submissions.iter().all(|submission| !same_id(id, &submission.id)) {
            console.warn(format!("[entries] names {id}, who is not here"));
        }
    }
}

/// Returns what to tell the teacher.
fn write_reports(folder: &mut ReportFolder, results: &Results) -> Result<String> {
    if interrupt::happened() {
        return Ok(format!(
            "the marks that were finished are in {}",
            folder.write_partial(results)?.display()
        ));
    }
    folder.write(results, true)?;
    Ok(format!("wrote {}, grades.csv, results.json and feedback/", folder.path.join("report.html").display()))
}

fn sources_of(row: &crate::results::Row) -> report::StudentSources<'_> {
    let mut files = row.graded_files.clone();
    for part in &row.problems {
        for file in &part.graded_files {
            let name = format!("{}/{}", part.problem.as_deref().unwrap_or_default(), file.name);
            files.push(crate::tree::NamedFile { name, path: file.path.clone() });
        }
    }
    let is_kept = files.is_empty() && row.problems.iter().chain([row]).any(|part| part.entry.is_some());
    report::StudentSources { id: &row.id, files: (!is_kept).then_some(files) }
}
