//! Shows a failure of a program that prompts as its author would have seen it at a terminal.

use super::counterexample::Counterexample;
use crate::grade::{JudgedCase, Outcome, Runs, Tester};
use crate::problem::Invocation;
use crate::sandbox::{Dialogue, without_scratch_paths};
use crate::text;
use crate::verdict::Verdict;

const MAX_SHOWN_LINES: usize = 40;
const MAX_SHOWN_BYTES: usize = 2000;

/// What a terminal shows on the inputs that a report may quote. A text is empty if the program does
/// not prompt.
#[derive(Clone, Default)]
pub struct Dialogues {
    pub on_first_failure: String,
    pub on_smallest_failure: String,
}

impl Dialogues {
    pub fn record(tester: &Tester, runs: &Runs, smallest: Option<&Counterexample>) -> Self {
        let mut dialogues = Self::default();
        // The statement of a built-in problem allows no prompts, so these runs are saved.
        let is_built_in = runs.suite.problem.has_built_in_solution();
        let Some(index) = runs.deciding_case_index() else {
            return dialogues;
        };
        if is_built_in || runs.suite.problem.referee().is_some() {
            return dialogues;
        }

        let failed_case = &runs.suite.judged_cases[index];
        let screen_on = |input: &Invocation, outcome: &Outcome| {
            screen_of_run(tester, failed_case, input, outcome).unwrap_or_default()
        };
        dialogues.on_first_failure = screen_on(&failed_case.case.input, &runs.outcomes[index]);
        // A program that does not prompt on one input is unlikely to do so on another.
        if let Some(smallest) = smallest
            && !dialogues.on_first_failure.is_empty()
        {
            dialogues.on_smallest_failure = screen_on(&smallest.case.input, &smallest.outcome);
        }
        dialogues
    }
}

/// Runs the program under the limits of `failed_case`. A machine with no terminals gives `None`.
fn screen_of_run(
    tester: &Tester,
    failed_case: &JudgedCase,
    input: &Invocation,
    outcome: &Outcome,
) -> Option<String> {
    let ends_quickly = matches!(
        outcome.verdict,
        Verdict::Wa | Verdict::Pe | Verdict::Re | Verdict::Ole
    );
    if !ends_quickly || !outcome.read_input || outcome.output.is_empty() {
        return None;
    }
    let executable = &tester.executable;
    let key = tester.key.extended_with(("dialogue", input));
    let run = || executable.run_at_terminal(input, tester.limits_for(failed_case));
    let dialogue: Dialogue = tester.cache().remember(&key, run).ok()??;
    if !dialogue.has_prompt {
        return None;
    }
    let screen = without_scratch_paths(&dialogue.screen);
    let excerpt = text::excerpt(screen, MAX_SHOWN_LINES, MAX_SHOWN_BYTES);
    Some(executable.program.restore_file_name(&excerpt))
}
