use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use super::print_results;
use crate::cli::Status;
use crate::cli::assignment::{Assignment, Cases};
use crate::cli::console::Console;
use crate::cli::flags::{FormatFlag, JudgingFlags, ProblemFlags};
use crate::cli::session::Session;
use crate::explain::{Explainer, Shrinking};
use crate::grade::{Overrides, Results};
use crate::report::{self, ReportFolder};
use crate::sandbox::interrupt;
use crate::settings::Percent;
use crate::submission::{Class, Roster, same_id};
use crate::text;

/// Grade a folder or a course platform's download, in parallel
#[derive(Args)]
#[command(group = ArgGroup::new("exercise").args(["cases", "problem"]).required(true).multiple(true), after_help = "Examples:
  fleetgrade grade submissions --cases cases
  fleetgrade grade download.zip --cases cases --roster class.csv --out results")]
pub struct Grade {
    /// A folder with one entry for each student, or a download from Canvas, Moodle or Blackboard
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
    /// Your own marks and comments, as CSV with id, score, comment and waive-late
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// The part of the mark that a submission loses if the platform flags it late
    #[arg(long, value_name = "PERCENT")]
    late_penalty: Option<Percent>,
    /// Grade one student, and keep the other rows in --out
    #[arg(long, value_name = "ID")]
    only: Option<String>,
    /// Overwrite reports that were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Grade {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let mut assignment = Assignment::open(
            session,
            &self.problem,
            self.cases.as_deref().map_or(Cases::Default, Cases::Folder),
            &self.judging,
        )?;
        assignment.settings.late_penalty = self.late_penalty.or(assignment.settings.late_penalty);
        let folder = self.out.as_ref().map(|out| ReportFolder::open(out, self.force)).transpose()?;
        let earlier = folder.as_ref().map(ReportFolder::earlier_results).transpose()?.flatten();
        let overrides = self.overrides(console, earlier.as_ref(), assignment.max_score())?;

        let own_paths = [
            &self.out,
            &self.roster,
            &self.overrides,
            &self.problem.config,
            &assignment.folder,
            &assignment.about().folder,
        ];
        let mut own_paths: Vec<PathBuf> =
            own_paths.into_iter().flatten().flat_map(|path| path.canonicalize()).collect();
        let mut class = self.class(session, &own_paths, &assignment)?;
        let kept = earlier.as_ref().filter(|_| self.only.is_some());
        let mut ids: Vec<&str> = class.submissions.iter().map(|submission| submission.id.as_str()).collect();
        ids.extend(
            kept.iter()
                .flat_map(|earlier| &earlier.submissions)
                .map(|row| row.id.as_str())
                .filter(|id| !ids.contains(id))
                .collect::<Vec<_>>(),
        );
        overrides.check(&ids, assignment.max_score())?;
        folder.iter().try_for_each(|folder| folder.check(&ids))?;
        self.only.iter().try_for_each(|id| class.keep_only(id))?;
        kept.iter().try_for_each(|earlier| check_mixing(console, earlier, &assignment))?;

        own_paths.push(self.submissions.clone());
        let judge = assignment.judge(session, own_paths)?;
        let shrinks = self.out.is_some() && !assignment.settings.no_shrink;
        let explainer = Explainer::new(if shrinks { Shrinking::ExceptTimeouts } else { Shrinking::Off });
        let (grader, bar) = (assignment.grader(&judge), console.progress(class.submissions.len()));
        let rows = grader.grade(
            &class.submissions,
            &|contestant, assessment| explainer.explain(contestant, assessment),
            &|done| bar.inc(done as u64),
        );
        drop(bar);

        let mut results = Results::new(&grader, rows, !interrupt::happened());
        if let Some(earlier) = kept {
            results.keep_others_of(earlier);
            results.settings.late_penalty =
                assignment.settings.late_penalty.map_or(earlier.settings.late_penalty, |penalty| penalty.0);
        }
        overrides.apply(&mut results);
        let earlier_penalty = earlier.as_ref().map_or(0.0, |earlier| earlier.settings.late_penalty);
        if assignment.settings.late_penalty.is_none() && results.settings.late_penalty < earlier_penalty {
            console
                .warn(format!("the earlier marks had --late-penalty {earlier_penalty}, and these have none"));
        }
        self.publish(console, &results, folder, earlier.as_ref())
    }

    fn overrides(&self, console: &Console, earlier: Option<&Results>, max_score: f64) -> Result<Overrides> {
        if let Some(path) = &self.overrides {
            return Overrides::read(path);
        }
        let kept = earlier.map(|earlier| Overrides::kept_in(earlier, max_score)).unwrap_or_default();
        if kept.count() > 0 {
            console
                .note(format!("keeping {} from the earlier results", text::count(kept.count(), "override")));
        }
        Ok(kept)
    }

    fn class(&self, session: &Session, own_paths: &[PathBuf], assignment: &Assignment) -> Result<Class> {
        let (console, about) = (session.console, assignment.about());
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        let mut class =
            Class::read(&self.submissions, own_paths, self.only.as_deref(), session.workspace()?)?;
        console.note(format!(
            "{} (layout: {}), {} {}",
            text::count(class.submissions.len(), "submission"),
            class.layout.describe(),
            text::count(assignment.exam.trials.len(), "case"),
            if about.name.is_empty() {
                "judged by comparison alone".to_owned()
            } else {
                format!("of {}", about.name)
            },
        ));
        for submission in &class.submissions {
            submission
                .notes
                .iter()
                .for_each(|note| console.note(format!("{}: {note}", text::one_line(&submission.id, 40))));
        }
        interrupt::check()?;
        if let Some(roster) = roster {
            roster.apply(&mut class)?;
        }
        let is_unknown =
            |id: &&String| class.submissions.iter().all(|submission| !same_id(id, &submission.id));
        console.warn_all(
            assignment
                .settings
                .entries
                .keys()
                .filter(is_unknown)
                .map(|id| format!("[entries] names {id}, who is not here")),
        );
        console.warn_all(&class.warnings);
        Ok(class)
    }

    /// The marks are printed even if the reports cannot be written.
    fn publish(
        &self,
        console: &Console,
        results: &Results,
        folder: Option<ReportFolder>,
        earlier: Option<&Results>,
    ) -> Result<Status> {
        let written = folder.zip(self.out.as_ref()).map(|(folder, out)| match interrupt::happened() {
            true => folder
                .write_partial(results)
                .map(|path| format!("the marks that were finished are in {}", path.display())),
            false => folder.write(results, true).map(|()| {
                format!("wrote {}, grades.csv, results.json and feedback/", out.join("report.html").display())
            }),
        });
        print_results(console, self.output.format, results, report::marks_table)?;
        written.transpose()?.iter().for_each(|note| console.note(note));
        if let Some(earlier) = earlier.filter(|_| !interrupt::happened()) {
            super::report::list_changes(console, earlier, results);
        }
        console.warn_all(report::warnings(results));
        Ok(if results.submissions.iter().all(|row| row.score.is_some()) {
            Status::Done
        } else {
            Status::Failed
        })
    }
}

/// Under `--only`, one new row joins the earlier ones, so they must be marks of the same thing.
fn check_mixing(console: &Console, earlier: &Results, assignment: &Assignment) -> Result<()> {
    ensure!(
        earlier.settings.max_score == assignment.max_score(),
        "the other rows are marked out of {0}; add --max-score {0}, or grade everybody again",
        text::number(earlier.settings.max_score)
    );
    if earlier.cases_hash != assignment.exam.hash() {
        console.warn("the cases have changed, and the other rows keep their marks on the earlier ones; grade without --only to bring them up to date");
    }
    Ok(())
}
