//! Puts together what programs are graded on: the problem, its cases, the settings and the scheme of marks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::flags::{JudgingFlags, ProblemFlags};
use super::session::{Session, Subject};
use crate::cases::{self, BUILT_IN_SEED, Case, DEFAULT_COUNT, Manifest, Pair, SetSpec};
use crate::compile::Languages;
use crate::files;
use crate::grade::{Exam, Grader, Judge, Scheme, Terms};
use crate::problem::{self, About, Problem, Sizes};
use crate::settings::{Settings, Transport};
use crate::text;

#[derive(Clone, Copy)]
pub enum Cases<'a> {
    /// The problem's own set.
    Default,
    Folder(&'a Path),
    One(&'a Path),
}

pub struct Assignment {
    pub exam: Exam,
    pub settings: Settings,
    /// Where the cases are stored, if they are.
    pub folder: Option<PathBuf>,
    languages: Languages,
    terms: Terms,
    scheme: Scheme,
}

impl Assignment {
    pub fn open(
        session: &Session,
        flags: &ProblemFlags,
        cases: Cases,
        judging: &JudgingFlags,
    ) -> Result<Self> {
        let given_folder = match cases {
            Cases::Default => None,
            Cases::Folder(folder) => Some(folder),
            Cases::One(input) => Some(files::folder_of(input)),
        };
        let mut subject = session.subject(flags, given_folder)?;
        let folder = match cases {
            Cases::One(_) => None,
            _ => stored_set(subject.problem.as_deref(), given_folder)?,
        };
        if let Some(folder) =
            folder.as_deref().filter(|&folder| Some(folder) != given_folder && flags.config.is_none())
        {
            // A set below the problem's folder may have settings of its own.
            let is_new =
                |own: &Settings| own.path.canonicalize().ok() != subject.settings.path.canonicalize().ok();
            if let Some(own) = Settings::beside(folder)?.filter(is_new) {
                own.change_languages(&mut subject.languages)?;
                subject.settings = own.over(subject.settings);
            }
        }
        let (problem, list) = match (cases, &folder) {
            (Cases::One(input), _) => one_case(session, &subject, input)?,
            (_, Some(folder)) => stored_cases(session, &subject, folder)?,
            (_, None) => {
                let problem = subject.problem_or_default();
                let list = cases::compose(
                    &*problem,
                    &SetSpec { seed: BUILT_IN_SEED, count: DEFAULT_COUNT, sizes: Sizes::default() },
                )?;
                (problem, list)
            }
        };

        let from_flags = judging.settings();
        let is_explicit = from_flags.time_limit.is_some();
        let mut settings = from_flags.over(subject.settings);
        let exam = Exam::new(problem.clone(), list, &settings)?;
        if let Some(manifest) = subject.manifest.filter(|_| subject.is_lost) {
            check_without_problem(session, &manifest, &exam, &settings)?;
        }
        let names: Vec<&str> = exam.cases().map(|case| case.name.as_str()).collect();
        let parts = match (cases, &folder) {
            (Cases::One(_), _) => {
                (settings.weights, settings.groups) = Default::default();
                None
            }
            (_, Some(folder)) => problem.parts(&names)?.or(problem::jutge_parts(folder, &names)?),
            (_, None) => None,
        };
        Ok(Self {
            terms: Terms::new(problem.about(), &settings, is_explicit),
            scheme: Scheme::new(&exam, &settings, parts)?,
            languages: subject.languages,
            exam,
            settings,
            folder,
        })
    }

    pub fn about(&self) -> &About {
        self.exam.problem.about()
    }

    pub fn max_score(&self) -> f64 {
        self.scheme.max_score
    }

    pub fn terms_mut(&mut self) -> &mut Terms {
        &mut self.terms
    }

    /// Sets up the confinement, and the time limit of a problem that takes it from its solutions.
    pub fn judge(&mut self, session: &Session, mut secrets: Vec<PathBuf>) -> Result<Judge> {
        secrets.extend(
            [self.folder.clone(), self.about().folder.clone(), Some(self.settings.path.clone())]
                .into_iter()
                .flatten(),
        );
        let connects = !self.about().opponents.is_empty() && self.terms.transport == Transport::Tcp;
        let judge = session.judge(
            self.settings.sandbox.unwrap_or_default(),
            self.languages.clone(),
            secrets,
            connects,
        )?;
        if let Some(seconds) = self.grader(&judge).derived_time_limit()? {
            self.terms.seconds = seconds;
            session.console.note(format!(
                "the accepted solutions give a time limit of {} s; --time-limit sets another",
                text::number(seconds)
            ));
        }
        Ok(judge)
    }

    pub fn grader<'a>(&'a self, judge: &'a Judge) -> Grader<'a> {
        let Self { exam, terms, scheme, settings, .. } = self;
        Grader { judge, exam, terms, scheme, settings }
    }
}

/// A set that was moved away from its problem can be graded if it is still judged in the same way.
fn check_without_problem(
    session: &Session,
    manifest: &Manifest,
    exam: &Exam,
    settings: &Settings,
) -> Result<()> {
    let lost =
        format!("these cases were made for the problem {}, which is no longer beside them", manifest.problem);
    let (before, now) = (manifest.judged_by.as_deref(), exam.trials[0].judging.describe());
    if let Some(before) = before.filter(|before| *before != now && settings.compare.is_none()) {
        bail!("{lost}, and which judges them by {before}; name its folder with --problem");
    }
    session
        .console
        .warn(format!("{lost}, so its limits and weights do not apply; name its folder with --problem"));
    Ok(())
}

/// The folder that the cases are read from; `None` if they are to be generated.
fn stored_set(problem: Option<&dyn Problem>, given: Option<&Path>) -> Result<Option<PathBuf>> {
    let is_the_problems =
        |about: &&About| given.is_none_or(|given| given.canonicalize().ok() == about.folder);
    let about = problem.map(Problem::about).filter(is_the_problems);
    let Some((about, own)) = about.and_then(|about| Some((about, about.case_folder.clone()?))) else {
        return Ok(given.map(Path::to_owned));
    };
    let mut generated = files::entries(&own)?;
    generated.retain(|folder| Manifest::read(folder).is_ok_and(|manifest| manifest.is_some()));
    match &generated[..] {
        [set] => Ok(Some(set.clone())),
        [] => {
            let has_hidden_cases = cases::find(&own)?.pairs.iter().any(|pair| !pair.is_public());
            Ok(Some(own).filter(|_| has_hidden_cases || !about.has_generator))
        }
        several => bail!(
            "the problem has several case sets: {}; choose one with --cases",
            text::list(several.iter().map(|set| set.display()))
        ),
    }
}

type Loaded = (Arc<dyn Problem>, Vec<Case>);

fn stored_cases(session: &Session, subject: &Subject, folder: &Path) -> Result<Loaded> {
    let found = cases::find(folder)?;
    session.console.warn_all(
        found
            .warnings
            .into_iter()
            .chain(subject.manifest.as_ref().and_then(|manifest| manifest.losses(folder))),
    );
    let needs_answers = subject.problem.as_ref().is_none_or(|problem| !problem.about().is_interactive);
    vetted(session, subject, cases::read(folder, &found.pairs, needs_answers)?, &found.pairs)
}

fn one_case(session: &Session, subject: &Subject, input: &Path) -> Result<Loaded> {
    let pair = cases::pair_of(input);
    let mut case = pair.read()?;
    let problem = subject.problem_or_default();
    if pair.answer.is_none() && !problem.about().is_interactive {
        case.answer =
            problem.answer(&case.input).map_err(|error| problem::located(error, input.display()))?;
    }
    vetted(session, subject, vec![case], &[pair])
}

fn vetted(session: &Session, subject: &Subject, mut list: Vec<Case>, pairs: &[Pair]) -> Result<Loaded> {
    let is_known = |problem: &Arc<dyn Problem>| !problem.about().name.is_empty();
    let problem = subject.problem.clone().filter(is_known).or_else(|| cases::recognise(&list));
    let problem = problem.unwrap_or_else(|| Arc::new(About::default()));
    let about = problem.about();
    let made_for = subject
        .manifest
        .as_ref()
        .filter(|manifest| manifest.problem_folder.is_none())
        .map(|manifest| &manifest.problem);
    if let Some(other) = made_for.filter(|name| **name != about.name && about.folder.is_none()) {
        let edition = problem.editions().into_iter().find(|edition| edition.problem.about().name == *other);
        ensure!(
            edition.is_some(),
            "these cases were made for {other}, and not for {}; check --problem and --cases",
            about.name
        );
        cases::vet(&*problem, &mut list, pairs)?;
        session.console.note(format!("the cases of {other} are rewritten for {}", about.name));
        return Ok((problem.clone(), cases::adopt(&*problem, &list)?));
    }
    session.console.warn_all(cases::vet(&*problem, &mut list, pairs)?);
    Ok((problem, list))
}
