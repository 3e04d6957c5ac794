//! Shows a student each unit test that they failed and may see, with all that it said.

use super::failed_cases::caption_text;
use super::failure::titled_block;
use super::findings::HiddenCases;
use super::phrases::short_name;
use super::style::{heading, indented, indented_paragraph, paragraph};
use crate::results::{CaseInfo, MarkedProblem};
use crate::verdict::Verdict;

/// More would bury the rest of the feedback.
const MAX_SHOWN_TESTS: usize = 20;

pub fn failed_tests_text(problem: &MarkedProblem, hidden_cases: HiddenCases) -> String {
    let may_be_shown = |test: &&CaseInfo| test.public || hidden_cases == HiddenCases::Revealed;
    let mut sections = Vec::new();
    for result in problem.result.cases.iter() {
        let test = problem.terms.case_named(&result.name).filter(may_be_shown);
        let Some(test) = test.filter(|_| result.verdict != Verdict::Ac) else {
            continue;
        };
        let mut section = heading(&format!("The test {}", short_name(&test.name)));
        section += &caption_text(problem.terms, &test.name);
        let source = test
            .excerpt
            .as_ref()
            .map_or("", |start| start.input.as_str());
        let is_from_report = source.is_empty();
        if !is_from_report {
            section += &format!("{}\n", indented(source));
        }
        section += &indented_paragraph(&format!("Your code {}", result.message));
        section += &titled_block("The test said", &result.test_message);
        // A command that runs all the tests prints about the hidden ones too.
        if !is_from_report {
            section += &titled_block("It printed", &result.output);
        }
        sections.push(section);
    }

    let left_out_count = sections.len().saturating_sub(MAX_SHOWN_TESTS);
    sections.truncate(MAX_SHOWN_TESTS);
    if left_out_count > 0 {
        sections.push(format!(
            "\n{}",
            paragraph(&format!("{left_out_count} more are not shown."))
        ));
    }
    sections.concat()
}
