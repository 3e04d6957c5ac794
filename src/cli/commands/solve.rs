use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::{folder_around, note_assumed_problem, read_argument, shown};
use crate::cases::{self, AnswerFault, AnswerFile, Pair, Writing};
use crate::cli::flags::ProblemFlags;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::problem::{Case, Flaw, Problem, located};
use crate::resolve::Exercise;
use crate::sandbox::interrupt;
use crate::text;

/// Print the reference answer to an input, or write a folder's missing answers
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade solve game.in
  fleetgrade solve --check cases")]
pub struct Solve {
    /// Input files, or folders of cases; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    /// Write nothing; report the answers that are wrong or missing
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Replace answer files that differ from the reference
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut status = Status::Done;
        for path in &self.paths {
            let exercise = session.exercise(&self.problem, folder_around(path))?;
            let outcome = match path.is_dir() {
                true => self.solve_pairs(session, &exercise, path, &cases::find(path)?.pairs),
                false if self.check => {
                    self.solve_pairs(session, &exercise, path, &[cases::pair_of(path)])
                }
                false => print_answer(session, &exercise.problem()?, path),
            };
            status = status.max(outcome?);
        }
        Ok(status)
    }

    fn solve_pairs(
        &self,
        session: &Session,
        exercise: &Exercise,
        path: &Path,
        pairs: &[Pair],
    ) -> Result<Status> {
        ensure!(
            !pairs.is_empty(),
            "{} holds no inputs, such as 1.in; check the path",
            path.display()
        );
        // A folder with no manifest gets its missing answers in the edition of those that it has.
        let answered: Vec<Case> = match exercise.names_a_problem() {
            true => Vec::new(),
            false => pairs
                .iter()
                .filter(|pair| pair.answer.is_some())
                .take(40)
                .flat_map(Pair::read)
                .collect(),
        };
        let recognised = if answered.is_empty() {
            None
        } else {
            exercise.problem_for(&answered)?
        };
        let problem = recognised.map_or_else(|| exercise.problem(), Ok)?;
        interrupt::defer();
        let answers: Vec<Result<AnswerFile>> = pairs
            .par_iter()
            .map(|pair| cases::settle_answer(&problem, pair, self.writing()))
            .collect();
        interrupt::check()?;
        let (mut status, mut right, mut written) = (Status::Done, 0, 0);
        for (pair, answer) in pairs.iter().zip(answers) {
            match answer {
                Ok(AnswerFile::Right) => right += 1,
                Ok(AnswerFile::Written) => written += 1,
                Ok(AnswerFile::Wrong(fault)) => {
                    session.console.error(complaint(&fault, pair));
                    status = status.max(Status::No);
                }
                Err(error) => {
                    session.console.error(format!("{error:#}"));
                    status = Status::Failed;
                }
            }
        }
        if right + written == 0 {
            note_assumed_problem(session.console, exercise);
        }
        session.console.note(format!(
            "{}: {}, {right} right already, {written} written",
            path.display(),
            text::count(pairs.len(), "answer")
        ));
        Ok(status)
    }

    fn writing(&self) -> Writing {
        match (self.check, self.force) {
            (true, _) => Writing::Nothing,
            (_, true) => Writing::All,
            _ => Writing::Missing,
        }
    }
}

fn complaint(fault: &AnswerFault, pair: &Pair) -> String {
    let file = pair.answer.as_ref().unwrap_or(&pair.usual_answer).display();
    match fault {
        AnswerFault::InvalidInput(flaw) => flaw.to_string(),
        AnswerFault::StaleFile(path) => {
            format!(
                "{} is not a file that the reference writes; remove it",
                path.display()
            )
        }
        AnswerFault::Differs => {
            format!("{file} differs from the reference answer; `solve --force` replaces it")
        }
        AnswerFault::Missing => format!("{file} is missing; `solve` on its folder writes it"),
        AnswerFault::ExtrasDiffer => format!(
            "{file} is missing, and the case's exit code or files differ from the reference; `solve --force` replaces them"
        ),
    }
}

fn print_answer(session: &Session, problem: &Problem, path: &Path) -> Result<Status> {
    let pair = cases::pair_of(path);
    let input = match pair.extras.input() {
        Some(_) => pair.read()?.input,
        None => text::clean(read_argument(path)?).into(),
    };
    let mut output = BufWriter::new(std::io::stdout().lock());
    match problem
        .solver()
        .and_then(|solver| solver.print(&input, &mut output))
        .and_then(|()| Ok(output.flush()?))
    {
        Ok(()) => Ok(Status::Done),
        Err(error) if error.is::<Flaw>() => {
            session
                .console
                .error(located(error, shown(path)).to_string());
            Ok(Status::No)
        }
        Err(error) => Err(located(error, shown(path))),
    }
}
