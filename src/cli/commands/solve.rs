use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::{folder_around, note_assumed_problem, read_argument, shown};
use crate::cases::{self, Pair};
use crate::cli::flags::ProblemFlags;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::problem::{Case, Flaw, Judging, Problem, located};
use crate::resolve::Exercise;
use crate::sandbox::interrupt;
use crate::{files, text};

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

enum AnswerFile {
    Right,
    Written,
    /// What is wrong and was left so.
    Wrong(String),
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut status = Status::Done;
        for path in &self.paths {
            let exercise = session.exercise(&self.problem, folder_around(path))?;
            let outcome = match path.is_dir() {
                true => self.solve_pairs(session, &exercise, path, &cases::find(path)?.pairs),
                false if self.check => self.solve_pairs(session, &exercise, path, &[cases::pair_of(path)]),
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
        ensure!(!pairs.is_empty(), "{} holds no inputs, such as 1.in; check the path", path.display());
        // A folder with no manifest gets its missing answers in the edition of those that it has.
        let answered: Vec<Case> = match exercise.names_a_problem() {
            true => Vec::new(),
            false => {
                pairs.iter().filter(|pair| pair.answer.is_some()).take(40).flat_map(Pair::read).collect()
            }
        };
        let recognised = if answered.is_empty() { None } else { exercise.problem_for(&answered)? };
        let problem = recognised.map_or_else(|| exercise.problem(), Ok)?;
        interrupt::defer();
        let answers: Vec<Result<AnswerFile>> =
            pairs.par_iter().map(|pair| self.examine(&problem, pair)).collect();
        interrupt::check()?;
        let (mut status, mut right, mut written) = (Status::Done, 0, 0);
        for answer in answers {
            match answer {
                Ok(AnswerFile::Right) => right += 1,
                Ok(AnswerFile::Written) => written += 1,
                Ok(AnswerFile::Wrong(message)) => {
                    session.console.error(message);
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

    fn examine(&self, problem: &Problem, pair: &Pair) -> Result<AnswerFile> {
        interrupt::check()?;
        let stored = pair.read()?;
        let solved = match problem.case(&stored.name, stored.input) {
            Err(error) if error.is::<Flaw>() => {
                return Ok(AnswerFile::Wrong(located(error, pair.input.display()).to_string()));
            }
            other => other.map_err(|error| located(error, pair.input.display()))?,
        };
        let is_right = || match problem.judging_of(&solved.name) {
            Judging::Play(_) => Ok(solved.expected == stored.expected),
            judging => judging.rejects(&solved, &stored.expected.stdout).map(|is_wrong| !is_wrong),
        };
        let file = pair.answer.as_ref().unwrap_or(&pair.usual_answer);
        let wrong = |complaint: &str| AnswerFile::Wrong(format!("{} {complaint}", file.display()));
        Ok(match &pair.answer {
            Some(_) if is_right()? => AnswerFile::Right,
            Some(_) if !self.force => wrong("differs from the reference answer; `solve --force` replaces it"),
            None if self.check => wrong("is missing; `solve` on its folder writes it"),
            _ => files::write(file, &solved.expected.stdout).map(|()| AnswerFile::Written)?,
        })
    }
}

fn print_answer(session: &Session, problem: &Problem, path: &Path) -> Result<Status> {
    let input = text::clean(read_argument(path)?);
    let mut output = BufWriter::new(std::io::stdout().lock());
    match problem
        .solver()
        .and_then(|solver| solver.print(&input.into(), &mut output))
        .and_then(|()| Ok(output.flush()?))
    {
        Ok(()) => Ok(Status::Done),
        Err(error) if error.is::<Flaw>() => {
            session.console.error(located(error, shown(path)).to_string());
            Ok(Status::No)
        }
        Err(error) => Err(located(error, shown(path))),
    }
}
