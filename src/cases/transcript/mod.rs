//! Takes the typed lines out of answers that were pasted from a terminal, for the setting `echo`.
//!
//! Such an answer is a *transcript*. Each line of the input ends one of its lines, after a prompt.
//! But a result may end in the same text, so there can be several *places* for a typed line. The
//! teacher's solution settles that if there is one. Otherwise `evidence.rs` ranks the places, and a
//! choice that remains a guess is reported.

mod evidence;
mod places;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

use crate::compare::Comparison;
use crate::problem::{Case, Judging, Problem};
use crate::text;
use evidence::PromptEvidence;
use places::Transcript;

const MAX_LINES: usize = 5000;
const MAX_QUOTED_LENGTH: usize = 60;

/// The transcripts of one set, which show each other's prompts.
pub struct Transcripts<'a> {
    evidence: PromptEvidence<'a>,
}

/// What a program prints in the run that a transcript shows.
pub struct PrintedText {
    pub bytes: Vec<u8>,
    /// Why the teacher should look at the transcript again.
    pub warning: Option<String>,
}

impl<'a> Transcripts<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let transcripts = cases.iter().map(Transcript::of).filter(is_within_limit);
        Self {
            evidence: PromptEvidence::new(transcripts.collect()),
        }
    }

    pub fn printed_text(&self, problem: &Problem, case: &Case) -> Result<PrintedText> {
        let solved_case = problem.solve_case_like(case, case.input.clone()).ok();
        let solution_output = solved_case.map(|solved| solved.expected.stdout);
        // An answer that the solution printed into a file holds no typed lines.
        if case.expected.ignores_stdout || solution_output.as_ref() == Some(&case.expected.stdout) {
            return Ok(PrintedText {
                bytes: case.expected.stdout.clone(),
                warning: None,
            });
        }
        let breaks_after_prompts = matches!(
            problem.judging_of(&case.name),
            Judging::Compare(Comparison::Contains(_))
        );
        self.read(
            &Transcript::of(case),
            solution_output.as_deref(),
            breaks_after_prompts,
        )
    }

    fn read(
        &self,
        transcript: &Transcript,
        solution_output: Option<&[u8]>,
        breaks_after_prompts: bool,
    ) -> Result<PrintedText> {
        ensure!(
            is_within_limit(transcript),
            "with `echo` an answer may have {MAX_LINES} lines; keep this case in a set without it"
        );
        let mut warning = None;
        let places = if let Some(places) =
            solution_output.and_then(|output| transcript.places_that_leave(output))
        {
            places
        } else {
            let choice = self.evidence.choose_places(transcript)?;
            warning = choice.guessed_place.map(|place| {
                format!(
                    "the end of `{}` was taken to be typed, but the program may have printed it; if so, name a `solution`, or type other values",
                    text::one_line(transcript.lines[place], MAX_QUOTED_LENGTH)
                )
            });
            choice.places
        };
        Ok(PrintedText {
            bytes: transcript.without_typed_lines(&places, breaks_after_prompts),
            warning: shell_command_warning(transcript).or(warning),
        })
    }
}

fn is_within_limit(transcript: &Transcript) -> bool {
    transcript.lines.len() <= MAX_LINES
}

/// What is pasted from a terminal often starts with the command that ran the program.
fn shell_command_warning(transcript: &Transcript) -> Option<String> {
    let first_line = text::one_line(transcript.lines.first()?.trim_ascii(), MAX_QUOTED_LENGTH);
    let runs_a_program = |sign: &str| {
        ["./", "python", "java "]
            .iter()
            .any(|start| first_line.contains(&format!("{sign} {start}")))
    };
    ["$", "%", ">"].into_iter().any(runs_a_program).then(|| {
        format!("every program would have to print `{first_line}`; if that is the shell's line, remove it")
    })
}
