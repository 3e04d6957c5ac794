//! Gathers VPL's statements into its cases.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::output::Output;
use super::reduction::Reduction;
use super::statements::{Key, Statement};
use crate::import::exercise::MAX_CASES;
use crate::import::notes::{Notes, quote};
use crate::text;

#[derive(Clone, Default)]
pub struct VplCase {
    pub title: String,
    pub input: String,
    /// Any one of these is right.
    pub outputs: Vec<Output>,
    pub reduction: Option<Reduction>,
    pub fail_message: String,
    pub program: String,
    pub arguments: Vec<String>,
    pub exit_code: Option<u8>,
    /// Empty if the case is for every student.
    pub variation: String,
}

pub fn gather(statements: Vec<Statement>, notes: &mut Notes) -> Result<Vec<VplCase>> {
    let mut cases: Vec<VplCase> = Vec::new();
    // The statements above the first case hold for all cases.
    let mut defaults = VplCase::default();
    for statement in statements {
        let place = format!("line {}", statement.line_number);
        let starts_untitled_case =
            cases.is_empty() && matches!(statement.key, Key::Input | Key::Output);
        if statement.key == Key::Case || starts_untitled_case {
            ensure!(
                cases.len() < MAX_CASES,
                "{place}: there are more than {MAX_CASES} cases; split the file"
            );
            cases.push(defaults.clone());
        }

        match statement.key {
            Key::InputEnd | Key::OutputEnd | Key::MultilineEnd => {}
            Key::Wording => notes.leave_out(&place, "it words VPL's own report"),
            Key::FailMessage if statement.value.contains("<<<") => {
                notes.leave_out(&place, "a hint has no placeholders; write a plain `hint`");
            }
            Key::TimeLimit => notes.leave_out(&place, "set one `time-limit` for all cases"),
            _ => {
                if cases.is_empty() {
                    notes.add_about(
                        &place,
                        "This stands above the first case, and is applied to every case. VPL's \
                         usual evaluator does not do that.",
                    );
                }
                let case = cases.last_mut().unwrap_or(&mut defaults);
                case.apply(&statement).context(place)?;
            }
        }
    }
    Ok(cases)
}

impl VplCase {
    fn apply(&mut self, statement: &Statement) -> Result<()> {
        let value = statement.value.trim();
        match statement.key {
            Key::Case => self.title = value.to_owned(),
            Key::Input => self.input += &statement.value,
            Key::Output => self.outputs.push(Output::parse(value)?),
            Key::GradeReduction => self.reduction = Some(Reduction::parse(value)?),
            Key::FailMessage => self.fail_message = value.to_owned(),
            Key::ProgramToRun => self.program = value.to_owned(),
            Key::ProgramArguments => self.arguments = split_arguments(value),
            Key::ExpectedExitCode => self.exit_code = Some(parse_exit_code(value)?),
            Key::Variation => self.variation = value.to_lowercase(),
            _ => {}
        }
        Ok(())
    }
}

/// VPL knows both kinds of quotes, but unlike a shell it has no escapes.
fn split_arguments(line: &str) -> Vec<String> {
    static ARGUMENT: LazyLock<Regex> =
        LazyLock::new(|| text::regex(r#"'([^']*)'?|"([^"]*)"?|([^ ]+)"#));
    let mut arguments = Vec::new();
    for found in ARGUMENT.captures_iter(line) {
        let (_, [argument]) = found.extract();
        arguments.push(argument.to_owned());
    }
    arguments
}

/// With a minus sign, GIOTES asks for both the exit code and the output, as we always do.
fn parse_exit_code(value: &str) -> Result<u8> {
    let digits = value.strip_prefix('-').unwrap_or(value);
    digits.parse().ok().with_context(|| {
        format!(
            "{} is no exit code; write a number from 0 to 255",
            quote(value)
        )
    })
}
