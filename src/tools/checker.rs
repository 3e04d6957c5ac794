//! A teacher's checker, in the Kattis, testlib or Jutge convention.

use std::fs;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::tool::{LIMITS, Tool, last_line};
use crate::cache::Key;
use crate::problem::{Case, CaseScore, Checker, Invocation, Ruling};
use crate::sandbox::{Ending, Finished, Folder, Limits};
use crate::verdict::Verdict;
use crate::{files, text};

pub const CHECKER_TIME: Duration = Duration::from_secs(15);

/// How a checker takes its files and gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[serde(alias = "icpc")]
    Kattis,
    Testlib,
    Jutge,
}

/// The output must satisfy every one of the tools.
pub struct CheckerProgram {
    pub tools: Vec<Arc<Tool>>,
    pub convention: Convention,
    pub arguments: Vec<String>,
    pub scores: Scores,
    pub time: Duration,
}

/// Whether a Kattis validator gives an accepted case a score.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Scores {
    Forbidden,
    Allowed,
    Required,
}

/// The files that a checker or an interactor is pointed to.
pub struct CheckerFiles(Folder);

impl CheckerFiles {
    pub fn lay_out(tool: &Tool, contents: &[(&str, &[u8])]) -> Result<Self> {
        let folder = tool.executable.executor.machine.workspace()?.folder()?;
        let written = contents
            .iter()
            .try_for_each(|(name, content)| fs::write(folder.join(name), content));
        written
            .and_then(|()| fs::create_dir(folder.join("feedback")))
            .context("cannot write the checker's files")?;
        Ok(Self(folder))
    }

    pub fn arguments(&self, names: [&str; 3], more: &[String]) -> Vec<String> {
        names
            .iter()
            .map(|name| format!("{}/{name}", self.0.display()))
            .chain(more.iter().cloned())
            .collect()
    }

    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        files::read(&self.0.join("feedback").join(name), files::DOCUMENT_LIMIT).ok()
    }

    fn score(&self, tool: &Tool, scores: Scores) -> Result<Option<CaseScore>> {
        let number = |name: &str, most: f64| {
            let read = |text: Vec<u8>| {
                String::from_utf8_lossy(&text)
                    .trim()
                    .parse()
                    .ok()
                    .filter(|own| (0.0..=most).contains(own))
            };
            let complaint = || {
                format!(
                    "{} wrote no number in the right range to {name}; mend it",
                    tool.title
                )
            };
            self.feedback(name)
                .map(|text| read(text).with_context(complaint))
                .transpose()
        };
        match (
            number("score.txt", f64::MAX)?,
            number("score_multiplier.txt", 1.0)?,
            scores,
        ) {
            (None, None, Scores::Required) => {
                bail!(
                    "{} wrote no score.txt, which its package asks for",
                    tool.title
                )
            }
            (None, None, _) => Ok(None),
            (_, _, Scores::Forbidden) => bail!(
                "{} wrote a score, which its package's `type` or `validation` does not allow",
                tool.title
            ),
            (Some(_), Some(_), _) => {
                bail!(
                    "{} wrote both score.txt and score_multiplier.txt; keep one",
                    tool.title
                )
            }
            (points, share, _) => Ok(points
                .map(CaseScore::Points)
                .or(share.map(CaseScore::Share))),
        }
    }

    /// Exit code 42 accepts and 43 rejects; anything else is the validator's own failure.
    pub fn kattis_ruling(
        &self,
        tool: &Tool,
        finished: &Finished,
        scores: Scores,
    ) -> Result<Ruling> {
        if self.feedback("nextpass.in").is_some() {
            bail!(
                "{} wrote nextpass.in; fleetgrade does not support further passes",
                tool.title
            );
        }
        let [to_judges, to_team] =
            ["judgemessage.txt", "teammessage.txt"].map(|name| last_line(&self.feedback(name)?));
        match finished.ending {
            Ending::Exited(42) => Ok(Ruling {
                score: self.score(tool, scores)?,
                ..Ruling::new(Verdict::Ac, "")
            }),
            Ending::Exited(43) => Ok(Ruling {
                for_student: Some(rejection(Verdict::Wa, to_team.clone()).message),
                ..rejection(
                    Verdict::Wa,
                    to_judges
                        .or(to_team)
                        .or_else(|| last_line(&finished.stderr)),
                )
            }),
            _ => Err(tool.failure(finished)),
        }
    }
}

fn rejection(verdict: Verdict, said: Option<String>) -> Ruling {
    Ruling::new(
        verdict,
        said.map_or("the checker rejected the output".to_owned(), |said| {
            format!("checker: {said}")
        }),
    )
}

impl CheckerProgram {
    fn ask(&self, tool: &Tool, case: &Case, output: &[u8]) -> Result<Ruling> {
        let contents = [
            ("input", &case.input.stdin[..]),
            ("answer", &case.expected.stdout),
            ("output", output),
        ];
        let files = CheckerFiles::lay_out(tool, &contents)?;
        let run = |names, stdin: &[u8]| {
            let arguments = files.arguments(names, &self.arguments);
            tool.run(
                &Invocation {
                    arguments,
                    ..stdin.to_vec().into()
                },
                Limits {
                    cpu: self.time,
                    ..LIMITS
                },
            )
        };
        match self.convention {
            Convention::Kattis => files.kattis_ruling(
                tool,
                &run(["input", "answer", "feedback/"], output)?,
                self.scores,
            ),
            Convention::Testlib => testlib_ruling(tool, &run(["input", "output", "answer"], b"")?),
            Convention::Jutge => jutge_ruling(tool, &run(["input", "output", "answer"], b"")?),
        }
    }
}

impl Checker for CheckerProgram {
    fn key(&self) -> Result<Key> {
        let tools = self
            .tools
            .iter()
            .map(|tool| tool.key())
            .collect::<Result<Vec<_>>>()?;
        Ok(Key::of(
            "checker",
            &(tools, self.convention, &self.arguments, self.scores),
        ))
    }

    fn check(&self, case: &Case, output: &[u8]) -> Result<Ruling> {
        let mut score = None;
        for tool in &self.tools {
            let question = (
                self.convention,
                self.scores,
                &self.arguments,
                &case.input,
                &case.expected,
                Bytes::new(output),
            );
            let ruling = tool.remember(question, || self.ask(tool, case, output))?;
            if ruling.verdict != Verdict::Ac {
                return Ok(ruling);
            }
            score = ruling.score.or(score);
        }
        Ok(Ruling {
            score,
            ..Ruling::new(Verdict::Ac, "")
        })
    }
}

/// Python, Java and shells end with code 1 or 2 when they fail, which could pass for a ruling.
fn has_crashed(finished: &Finished) -> bool {
    const UNCAUGHT: &[&str] = &[
        "Traceback (most recent call last)",
        "Exception in thread \"",
    ];
    const UNSTARTED: &[&str] = &[
        ": can't open file",
        ": cannot open",
        ": Syntax error",
        ": syntax error",
    ];
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    match finished.ending {
        Ending::SUCCESS => false,
        // testlib's own messages start so, and may quote the student.
        _ if stderr.starts_with("wrong ") => false,
        ending => says(UNCAUGHT) || (ending == Ending::Exited(2) && says(UNSTARTED)),
    }
}

/// What `quitf(_pc(PERCENT), …)` or `quitp(SHARE, …)` gave. The exit code of the first may be any other's.
fn testlib_share(finished: &Finished) -> Option<f64> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"(?m)^(?:partially correct \((\d+)\)|points (\S+))"));
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let found = FORM.captures_iter(&stderr).last()?;
    match found.get(1).map(|percent| percent.as_str().parse::<i32>()) {
        Some(percent) => percent
            .ok()
            .filter(|own| {
                finished.ending == Ending::Exited(*own)
                    || finished.ending == Ending::Exited(own + 50)
            })
            .map(|own| f64::from(own) / 100.0),
        None => found[2]
            .parse()
            .ok()
            .filter(|_| finished.ending == Ending::Exited(7)),
    }
}

fn testlib_ruling(tool: &Tool, finished: &Finished) -> Result<Ruling> {
    let said = last_line(&finished.stderr).or_else(|| last_line(&finished.stdout));
    match finished.ending {
        _ if let Some(share) = testlib_share(finished) => match share {
            1.0 => Ok(Ruling::new(Verdict::Ac, "")),
            0.0..1.0 => Ok(Ruling {
                score: Some(CaseScore::Share(share)),
                ..rejection(Verdict::Wa, said)
            }),
            _ => {
                bail!(
                    "{} gives more than the whole case; give `quitp` 0 to 1, or `_pc` 0 to 100",
                    tool.title
                )
            }
        },
        Ending::Exited(0) => Ok(Ruling::new(Verdict::Ac, "")),
        // testlib's "presentation error" means unreadable, and must not earn the credit for spacing.
        Ending::Exited(1 | 2 | 4 | 8) if !has_crashed(finished) => Ok(rejection(Verdict::Wa, said)),
        _ => Err(tool.failure(finished)),
    }
}

fn jutge_ruling(tool: &Tool, finished: &Finished) -> Result<Ruling> {
    match (finished.ending, finished.stdout.trim_ascii()) {
        _ if has_crashed(finished) => Err(tool.failure(finished)),
        (Ending::Exited(_), b"AC") => Ok(Ruling::new(Verdict::Ac, "")),
        (Ending::Exited(_), b"PE") => Ok(rejection(Verdict::Pe, last_line(&finished.stderr))),
        (Ending::Exited(_), b"WA" | b"IC") => {
            Ok(rejection(Verdict::Wa, last_line(&finished.stderr)))
        }
        (Ending::SUCCESS, other) => {
            bail!(
                "{} printed `{}` and not AC, PE, WA or IC",
                tool.title,
                text::one_line(other, 40)
            )
        }
        _ => Err(tool.failure(finished)),
    }
}
