//! Splits VPL's file into statements such as `Input = 3`, some of which run over several lines.
//!
//! VPL has two evaluators, BIOTES and the newer GIOTES, and a file does not say which it is for.
//! The statements of both are read, and a line that they would read differently gets a note.

use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;
use std::str;

use anyhow::{Context, Result, bail};

use crate::import::notes::{Notes, quote};

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Case,
    Input,
    Output,
    GradeReduction,
    FailMessage,
    ProgramToRun,
    ProgramArguments,
    ExpectedExitCode,
    Variation,
    TimeLimit,
    /// One of the keys that word VPL's own report.
    Wording,
    InputEnd,
    OutputEnd,
    MultilineEnd,
}

pub struct Statement {
    pub key: Key,
    /// All that follows the `=`, with its spaces. A program gets those as part of its input.
    pub value: String,
    pub line_number: usize,
}

/// Where a text of several lines ends.
#[derive(Clone, Copy, Default)]
enum End<'a> {
    #[default]
    BeforeStatement,
    /// At this marker, wherever it stands in a line.
    AtMarker(&'a str),
    /// Before a line that is just this marker.
    AtLine(&'a str),
}

/// The lines that have not been read, each with its number.
type Lines<'a> = Peekable<Zip<RangeFrom<usize>, str::Lines<'a>>>;

pub fn has_case(document: &str) -> bool {
    document
        .lines()
        .filter_map(parse_line)
        .any(|(key, _)| matches!(key, Key::Case | Key::Output))
}

pub fn split(document: &str, notes: &mut Notes) -> Result<Vec<Statement>> {
    let mut lines: Lines = (1..).zip(document.lines()).peekable();
    let mut statements = Vec::new();
    let mut input_end = End::default();
    let mut output_end = End::default();
    let mut end_of_next_text = None;
    while let Some((line_number, line)) = lines.next() {
        let Some((key, start)) = parse_line(line) else {
            pass_over(line, line_number, notes)?;
            continue;
        };
        match key {
            Key::InputEnd => input_end = End::at_marker(start.trim()),
            Key::OutputEnd => output_end = End::at_marker(start.trim()),
            Key::MultilineEnd => end_of_next_text = Some(End::AtLine(start.trim())),
            _ => {}
        }

        let end = match key {
            Key::Input => end_of_next_text.take().or(Some(input_end)),
            Key::Output => end_of_next_text.take().or(Some(output_end)),
            Key::FailMessage | Key::Wording => end_of_next_text.take(),
            _ => None,
        };
        let value = match end {
            Some(end) => end
                .read_text(start, &mut lines)
                .with_context(|| format!("line {line_number}"))?,
            None => start.to_owned(),
        };
        if let Some(End::BeforeStatement) = end
            && let Some(&(next_number, next_line)) = lines.peek()
        {
            note_disputed_end(key, next_line, next_number, notes);
        }
        statements.push(Statement {
            key,
            value,
            line_number,
        });
    }
    Ok(statements)
}

impl<'a> End<'a> {
    fn at_marker(marker: &'a str) -> Self {
        match marker {
            "" => Self::BeforeStatement,
            _ => Self::AtMarker(marker),
        }
    }

    fn read_text(self, first_line: &str, lines: &mut Lines) -> Result<String> {
        let mut text = String::new();
        let mut line = first_line;
        loop {
            match self {
                Self::AtLine(marker) if line.trim() == marker => return Ok(text),
                Self::AtMarker(marker) => {
                    if let Some((last_part, _)) = line.split_once(marker) {
                        return Ok(text + last_part);
                    }
                }
                _ => {}
            }
            text += line;
            text.push('\n');

            let next_line = match self {
                Self::BeforeStatement => lines.next_if(|(_, next)| parse_line(next).is_none()),
                _ => lines.next(),
            };
            line = match (next_line, self) {
                (Some((_, next)), _) => next,
                (None, Self::BeforeStatement) => return Ok(text),
                (None, Self::AtMarker(marker) | Self::AtLine(marker)) => {
                    bail!("this text never ends; add {} after it", quote(marker))
                }
            };
        }
    }
}

/// Only the letters before the `=` count, so `Grade reduction =` is `GRADE_REDUCTION=`.
fn parse_line(line: &str) -> Option<(Key, &str)> {
    let (name, value) = line.split_once('=')?;
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    let key = match letters.to_lowercase().as_str() {
        "case" => Key::Case,
        "input" => Key::Input,
        "output" => Key::Output,
        "gradereduction" => Key::GradeReduction,
        "failmessage" | "failoutputmessage" => Key::FailMessage,
        "programtorun" => Key::ProgramToRun,
        "programarguments" => Key::ProgramArguments,
        "expectedexitcode" => Key::ExpectedExitCode,
        "variation" => Key::Variation,
        "timelimit" => Key::TimeLimit,
        "inputend" => Key::InputEnd,
        "outputend" => Key::OutputEnd,
        "multilineend" => Key::MultilineEnd,
        "passmessage" | "timeoutmessage" | "failexitcodemessage" | "finalreportmessage" => {
            Key::Wording
        }
        "casetitleformat" | "failmark" | "passmark" | "errormark" | "timeoutmark" => Key::Wording,
        _ => return None,
    };
    Some((key, value))
}

/// Deals with a line that belongs to no statement.
fn pass_over(line: &str, line_number: usize, notes: &mut Notes) -> Result<()> {
    let line = line.trim();
    if line.is_empty() || line.starts_with('#') {
        return Ok(());
    }
    if let Some((name, _)) = line.split_once('=') {
        bail!(
            "line {line_number}: {} is no statement of VPL's, such as `Case`, `Input` or `Output`; \
             correct it, or remove the line",
            quote(name)
        );
    }
    notes.leave_out(&format!("line {line_number}"), "it is in no statement");
    Ok(())
}

/// BIOTES lets only some statements end a text, and takes any other for a part of it.
fn note_disputed_end(open_key: Key, line: &str, line_number: usize, notes: &mut Notes) {
    let is_disputed = match parse_line(line) {
        None | Some((Key::Case | Key::Output | Key::GradeReduction, _)) => false,
        Some((Key::Input, _)) => open_key == Key::Input,
        Some(_) => true,
    };
    if is_disputed {
        notes.add_about(
            &format!("line {line_number}"),
            "This is read as a statement. VPL's usual evaluator takes it for more of the input or \
             output above it.",
        );
    }
}
