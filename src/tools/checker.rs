//! Runs a teacher's *checker*: a program that decides whether a student's output is right.
//!
//! The checker's decision about one case is called its ruling.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::checker_files::{CheckerFiles, KATTIS_ARGUMENTS};
use super::rulings::{ScorePolicy, jutge_ruling, kattis_ruling, testlib_ruling};
use super::tool::{TOOL_LIMITS, Tool};
use crate::cache::Key;
use crate::problem::{Case, Checker, Invocation, Ruling};
use crate::sandbox::{FinishedRun, Limits};
use crate::verdict::Verdict;

/// The processor time that a checker may normally use on one case.
pub const DEFAULT_CHECKER_TIME: Duration = Duration::from_secs(15);

/// The files that are passed to a testlib or a Jutge checker, in order.
const TESTLIB_AND_JUTGE_ARGUMENTS: [&str; 3] = ["input", "output", "answer"];
/// Those two kinds of checker get nothing on their standard input.
const NO_INPUT: &[u8] = b"";

/// How a checker takes its files and gives its verdict. Kattis and Jutge are online judges, and
/// testlib is a library for writing checkers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[serde(alias = "icpc")]
    Kattis,
    Testlib,
    Jutge,
}

/// Judges outputs by running the teacher's checker. A `Tool` is any program of the teacher's.
pub struct CheckerProgram {
    /// The teacher's checkers. An output is accepted only if all of them accept it.
    pub tools: Vec<Arc<Tool>>,
    pub convention: Convention,
    /// More arguments for each checker, which follow the paths of its files.
    pub arguments: Vec<String>,
    /// Whether a checker is forbidden, allowed or required to give each case a score.
    pub scores: ScorePolicy,
    /// The processor time that each checker may use on one case.
    pub time_limit: Duration,
}

impl Checker for CheckerProgram {
    /// A cache key that changes whenever this way of judging does.
    fn key(&self) -> Result<Key> {
        let mut tool_keys = Vec::new();
        for tool in &self.tools {
            tool_keys.push(tool.key()?);
        }
        let key_parts = (tool_keys, self.convention, &self.arguments, self.scores);
        Ok(Key::new("checker", &key_parts))
    }

    fn check(&self, case: &Case, output: &[u8]) -> Result<Ruling> {
        // Each checker's ruling is cached under these values, together with that checker's own key.
        // `Bytes` serialises the output in one piece, and not as a list of numbers.
        let key_parts = (
            self.convention,
            self.scores,
            &self.arguments,
            &case.input,
            &case.expected,
            Bytes::new(output),
        );

        // The first rejection decides. If all accept, the last score that any of them gave counts.
        let mut last_score = None;
        for tool in &self.tools {
            let ruling = tool.cached(key_parts, || self.check_with(tool, case, output))?;
            if ruling.verdict != Verdict::Ac {
                return Ok(ruling);
            }
            if ruling.score.is_some() {
                last_score = ruling.score;
            }
        }
        Ok(Ruling {
            score: last_score,
            ..Ruling::new(Verdict::Ac, "")
        })
    }
}

impl CheckerProgram {
    fn check_with(&self, tool: &Tool, case: &Case, output: &[u8]) -> Result<Ruling> {
        // The arguments lie beside the input, since a checker may count its own arguments.
        let arguments_line = case.input.arguments_line()?;
        let files = CheckerFiles::create(
            tool,
            &[
                ("input", &case.input.stdin),
                ("input.args", arguments_line.as_bytes()),
                ("answer", &case.expected.stdout),
                ("output", output),
            ],
        )?;
        files.add_folder("input.files", &case.input.files)?;

        match self.convention {
            Convention::Kattis => {
                // A Kattis checker reads the student's output from its standard input.
                let finished = self.run(tool, files.paths(KATTIS_ARGUMENTS), output)?;
                kattis_ruling(tool, &finished, &files, self.scores)
            }
            Convention::Testlib => {
                let finished =
                    self.run(tool, files.paths(TESTLIB_AND_JUTGE_ARGUMENTS), NO_INPUT)?;
                testlib_ruling(tool, &finished)
            }
            Convention::Jutge => {
                let finished =
                    self.run(tool, files.paths(TESTLIB_AND_JUTGE_ARGUMENTS), NO_INPUT)?;
                jutge_ruling(tool, &finished)
            }
        }
    }

    fn run(&self, tool: &Tool, file_paths: Vec<String>, stdin: &[u8]) -> Result<FinishedRun> {
        let mut invocation = Invocation::from(stdin.to_vec());
        invocation.arguments = file_paths;
        invocation.arguments.extend_from_slice(&self.arguments);

        let limits = Limits {
            cpu: self.time_limit,
            ..TOOL_LIMITS
        };
        tool.run(&invocation, limits)
    }
}
