use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::{folder_around, note_assumed_problem, read_argument, shown};
use crate::cases::{self, Pair};
use crate::cli::Status;
use crate::cli::flags::ProblemFlags;
use crate::cli::session::{Session, Subject};
use crate::grade::overruled;
use crate::problem::{Flaw, Judging, Problem, located};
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

enum Finding {
    Right,
    Written,
    /// What is wrong and was left so.
    Wrong(String),
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut status = Status::Done;
        for path in &self.paths {
            let subject = session.subject(&self.problem, folder_around(path))?;
            let outcome = match path.is_dir() {
                true => self.solve_pairs(session, &subject, path, &cases::find(path)?.pairs),
                false if self.check => self.solve_pairs(session, &subject, path, &[cases::pair_of(path)]),
                false => print_answer(session, &*subject.problem_or_default(), path),
            };
            status = status.max(outcome?);
        }
        Ok(status)
    }

    fn solve_pairs(
        &self,
        session: &Session,
        subject: &Subject,
        path: &Path,
        pairs: &[Pair],
    ) -> Result<Status> {
        ensure!(!pairs.is_empty(), "{} holds no inputs, such as 1.in; check the path", path.display());
        let answered = || {
            pairs
                .iter()
                .filter(|pair| pair.answer.is_some())
                .take(40)
                .flat_map(Pair::read)
                .collect::<Vec<_>>()
        };
        // A folder with no manifest gets its missing answers in the edition of those that it has.
        let problem = subject
            .problem
            .clone()
            .or_else(|| cases::recognise(&answered()))
            .unwrap_or_else(|| subject.problem_or_default());
        interrupt::defer();
        let examine = |pair: &Pair| {
            interrupt::check()?;
            let case = pair.read()?;
            let answer = match problem.answer(&case.input) {
                Err(error) if error.is::<Flaw>() => {
                    return Ok(Finding::Wrong(located(error, pair.input.display()).to_string()));
                }
                other => other.map_err(|error| located(error, pair.input.display()))?,
            };
            let is_right = || match overruled(problem.judging(&case.name)?, &subject.settings)? {
                Judging::Play(_) => Ok(answer == case.answer),
                judging => judging.rejects(&case.input, &answer, &case.answer).map(|is_wrong| !is_wrong),
            };
            let file = pair.answer.as_ref().unwrap_or(&pair.usual_answer);
            Ok(match &pair.answer {
                Some(_) if is_right()? => Finding::Right,
                Some(_) if !self.force => Finding::Wrong(format!(
                    "{} differs from the reference answer; `solve --force` replaces it",
                    file.display()
                )),
                None if self.check => {
                    Finding::Wrong(format!("{} is missing; `solve` on its folder writes it", file.display()))
                }
                _ => files::write(file, &answer).map(|()| Finding::Written)?,
            })
        };
        let findings: Vec<Result<Finding>> = pairs.par_iter().map(examine).collect();
        interrupt::check()?;
        let (mut status, mut right, mut written) = (Status::Done, 0, 0);
        for finding in findings {
            match finding {
                Ok(Finding::Right) => right += 1,
                Ok(Finding::Written) => written += 1,
                Ok(Finding::Wrong(message)) => {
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
            note_assumed_problem(session.console, subject);
        }
        session.console.note(format!(
            "{}: {}, {right} right already, {written} written",
            path.display(),
            text::count(pairs.len(), "answer")
        ));
        Ok(status)
    }
}

fn print_answer(session: &Session, problem: &dyn Problem, path: &Path) -> Result<Status> {
    let input = text::clean(read_argument(path)?);
    let mut output = BufWriter::new(std::io::stdout().lock());
    match problem.solve(&input, &mut output).and_then(|()| Ok(output.flush()?)) {
        Ok(()) => Ok(Status::Done),
        Err(error) if error.is::<Flaw>() => {
            session.console.error(located(error, shown(path)).to_string());
            Ok(Status::No)
        }
        Err(error) => Err(located(error, shown(path))),
    }
}
