//! One `grade` command, from the download to the results folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::coursework::Coursework;
use super::record::{GradedRow, Replay};
use super::reports::reports_of;
use super::steps::Pipeline;
use crate::explain::{Effort, Shrinking};
use crate::log::Log;
use crate::resolve::{Cases, Request, read_overrides};
use crate::results::{Marked, Results, Terms};
use crate::sandbox::interrupt;
use crate::store::{
    self, Earlier, Edits, Regrade, RegradeOptions, ResultsFolder, SourcesFolder, StudentSources,
};
use crate::submission::{Class, ReadOptions, Roster};
use crate::tree::NamedFile;
use crate::{assess, files, report, text};

/// What the teacher asks for.
pub struct Order<'a> {
    pub request: Request<'a>,
    pub submissions: &'a Path,
    pub cases: Cases<'a>,
    pub out: Option<&'a Path>,
    pub roster: Option<&'a Path>,
    pub overrides: &'a [PathBuf],
    pub sources: Option<&'a Path>,
    pub only: Option<&'a str>,
    /// Whether each entry is one student's, whatever the names look like.
    pub is_plain: bool,
    pub reveal: bool,
    pub edits: Edits,
    /// The arguments with which `diff` judges as this command does.
    pub graded_from: Vec<String>,
}

/// Returns whether everybody has a mark.
///
/// `start_progress` is told how much there is to do. `show` gets the marks, even if they cannot be saved.
pub fn grade<P: Fn(usize) + Sync>(
    order: &Order,
    log: &dyn Log,
    start_progress: impl FnOnce(usize) -> P,
    show: &dyn Fn(&Marked) -> Result<()>,
) -> Result<bool> {
    let coursework = order.open_coursework(log)?;
    let (mut sitting, scope) = Sitting::open(order, &coursework, log)?;
    let pipeline = Pipeline::confine(coursework, &order.named_paths(), log)?;
    let regrade = sitting.plan(&pipeline.coursework, scope)?;

    let submissions = &sitting.class.submissions;
    let progress = start_progress(submissions.len() * pipeline.coursework.tasks.len());
    let graded = pipeline.grade(submissions, order.effort(), Replay::LastRound, &progress);
    drop(progress);

    sitting.finish(regrade, graded, interrupt::happened(), show)
}

impl Order<'_> {
    pub(super) fn open_coursework(&self, log: &dyn Log) -> Result<Coursework> {
        // Results that cannot be read are dealt with when their folder is opened.
        let read_earlier = || Some(store::read_results(self.out?).ok()?.terms);
        Coursework::open_after(&self.request, self.cases, &read_earlier, log)
    }

    /// The download and the teacher's own files and folders that the command names.
    fn named_paths(&self) -> Vec<PathBuf> {
        let named = [
            Some(self.submissions),
            self.out,
            self.roster,
            self.sources,
            self.request.config.as_deref(),
        ];
        named
            .into_iter()
            .flatten()
            .map(Path::to_owned)
            .chain(self.overrides.iter().cloned())
            .collect()
    }

    /// Explanations are made only where there are reports to show them.
    fn effort(&self) -> Effort {
        match self.out {
            Some(_) => Effort {
                shrinking: Shrinking::ExceptTimeouts,
                seeks_findings: true,
            },
            None => Effort {
                shrinking: Shrinking::Off,
                seeks_findings: false,
            },
        }
    }
}

/// The class and the folders, which stay open while the programs run.
pub(super) struct Sitting<'a> {
    order: &'a Order<'a>,
    log: &'a dyn Log,
    pub class: Class,
    folder: Option<ResultsFolder<'a>>,
    sources: Option<SourcesFolder<'a>>,
    earlier: Option<Earlier>,
}

impl<'a> Sitting<'a> {
    /// Reads all that the command names, so that a bad file stops it before the long work.
    pub fn open(
        order: &'a Order<'a>,
        coursework: &Coursework,
        log: &'a dyn Log,
    ) -> Result<(Self, RegradeOptions)> {
        let scope = RegradeOptions {
            overrides: read_overrides(order.overrides)?,
            roster: order
                .roster
                .map(|path| Roster::read(path, log))
                .transpose()?,
            only: order.only.map(str::to_owned),
            lateness: coursework.overall.late_terms,
            reveal: order.reveal,
        };
        let sources = order
            .sources
            .map(|path| SourcesFolder::open(path, order.submissions, order.edits, log))
            .transpose()?;
        let mut folder = None;
        if let Some(out) = order.out {
            files::ensure_writable(out)?;
            folder = Some(ResultsFolder::open(out, order.edits, log)?);
        }
        let class = read_class(order, coursework, scope.roster.as_ref(), log)?;
        Ok((
            Self {
                order,
                log,
                class,
                folder,
                sources,
                earlier: None,
            },
            scope,
        ))
    }

    /// Settles who is graded and what is kept, and finds out whether the results could be written.
    pub fn plan(&mut self, coursework: &Coursework, scope: RegradeOptions) -> Result<Regrade> {
        let terms = Terms {
            graded_from: self.order.graded_from.clone(),
            ..coursework.terms()
        };
        self.earlier = self
            .folder
            .as_ref()
            .and_then(|folder| folder.earlier(&terms));
        let earlier = self.earlier.as_ref().map(|earlier| &earlier.results);
        let regrade = Regrade::plan(earlier, terms, &mut self.class, scope, self.log)?;

        for task in &coursework.tasks {
            for id in task.assigned.exercise.settings.entries.keys() {
                if !regrade.class().iter().any(|owner| owner.is_known_as(id)) {
                    self.log
                        .warn(&format!("[entries] names {id}, who is not here"));
                }
            }
        }
        if let Some(folder) = &self.folder {
            folder.check(&regrade.ids())?;
        }
        if let Some(sources) = &self.sources {
            sources.check(
                &self
                    .class
                    .owners()
                    .iter()
                    .map(|owner| owner.id.as_str())
                    .collect::<Vec<_>>(),
            )?;
        }
        Ok(regrade)
    }

    /// Marks, saves and shows the results. Returns whether everybody has a mark.
    pub fn finish(
        mut self,
        regrade: Regrade,
        graded: Vec<GradedRow>,
        is_interrupted: bool,
        show: &dyn Fn(&Marked) -> Result<()>,
    ) -> Result<bool> {
        let mut rows = Vec::new();
        let mut files_by_id = HashMap::new();
        for GradedRow { row, files } in graded {
            files_by_id.insert(row.owner.id.clone(), files);
            rows.push(row);
        }
        let results = regrade.finish(rows, is_interrupted, self.log);
        self.tell_inherited_overrides(&results);
        let marked = assess::review(&results);

        let saved = self.save(&marked, is_interrupted);
        show(&marked)?;
        if let Some(note) = saved? {
            self.log.note(&note);
        }
        if !is_interrupted {
            self.tell_changes(&marked);
        }
        for warning in report::warnings(&marked) {
            self.log.warn(&warning);
        }
        if let Some(sources) = self.sources.filter(|_| !is_interrupted) {
            write_sources(sources, &marked, files_by_id)?;
        }
        Ok(marked.rows.iter().all(|row| row.mark.score.is_some()))
    }

    /// Returns what to tell the teacher.
    fn save(&mut self, marked: &Marked, is_interrupted: bool) -> Result<Option<String>> {
        let Some(folder) = &mut self.folder else {
            return Ok(None);
        };
        if is_interrupted {
            let file = folder.save_partial(marked)?;
            return Ok(Some(format!(
                "the marks that were finished are in {}",
                file.display()
            )));
        }
        folder.save(marked, reports_of(marked)?)?;
        Ok(Some(format!(
            "wrote {}, grades.csv, results.json and feedback/",
            folder.path.join("report.html").display()
        )))
    }

    /// Only those that apply are counted. A warning names the others.
    fn tell_inherited_overrides(&self, results: &Results) {
        let Some(earlier) = self
            .earlier
            .as_ref()
            .filter(|_| self.order.overrides.is_empty())
        else {
            return;
        };
        let applying = results
            .rows
            .iter()
            .filter(|row| results.overrides.contains_key(&row.owner.id))
            .count();
        if applying > 0 {
            let place = earlier
                .copy
                .as_ref()
                .map_or("the earlier results".to_owned(), |copy| {
                    copy.display().to_string()
                });
            self.log.note(&format!(
                "keeping {} from {place}",
                text::count(applying, "override")
            ));
        }
    }

    fn tell_changes(&self, marked: &Marked) {
        let Some(Earlier { results, .. }) = self
            .earlier
            .as_ref()
            .filter(|earlier| !earlier.results.rows.is_empty())
        else {
            return;
        };
        self.log.note(&store::changed_marks(
            &Marked::without_doubts(results),
            marked,
        ));
        for change in store::changed_terms(&results.terms, marked.terms) {
            self.log.warn(&change);
        }
    }
}

fn read_class(
    order: &Order,
    coursework: &Coursework,
    roster: Option<&Roster>,
    log: &dyn Log,
) -> Result<Class> {
    // The teacher's own files may lie among the submissions.
    let teachers_paths = [order.named_paths(), coursework.teacher_paths()].concat();
    let excluded: Vec<PathBuf> = teachers_paths
        .iter()
        .flat_map(|path| path.canonicalize())
        .collect();
    let known = roster.map_or(&[][..], |roster| &roster.people);
    let reading = ReadOptions {
        excluded: &excluded,
        only: order.only,
        known,
        is_plain: order.is_plain,
    };
    let class = Class::read(order.submissions, reading, coursework.machine.workspace()?)?;

    log.note(&format!(
        "{} (layout: {}), {} {}",
        text::count(class.submissions.len(), "submission"),
        class.layout.describe(),
        text::count(
            coursework
                .tasks
                .iter()
                .map(|task| task.suite.judged.len())
                .sum(),
            "case"
        ),
        coursework
            .title()
            .name
            .map_or("judged by comparison alone".to_owned(), |name| format!(
                "of {name}"
            )),
    ));
    for submission in &class.submissions {
        for note in &submission.notes {
            log.note(&format!(
                "{}: {}",
                text::one_line(&submission.owner.id, 40),
                report::note_text(note)
            ));
        }
    }
    interrupt::check()?;
    for note in &class.notes {
        log.warn(&report::note_text(note));
    }
    Ok(class)
}

/// A row that was kept from an earlier grading has no files at hand, and keeps its copies.
fn write_sources(
    sources: SourcesFolder,
    marked: &Marked,
    mut files_by_id: HashMap<String, Vec<NamedFile>>,
) -> Result<()> {
    let students: Vec<StudentSources> = marked
        .ids()
        .into_iter()
        .map(|id| StudentSources {
            id,
            files: files_by_id.remove(id),
        })
        .collect();
    sources.write(&students)
}
