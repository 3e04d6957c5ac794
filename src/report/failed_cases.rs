//! Lists the cases that a student failed, by verdict and shape, with the title and the hint of each.
//!
//! Nothing of a case's input or answer is quoted here, so hidden cases are listed like public ones.

use super::phrases::short_name;
use super::style::{heading, indented_paragraph};
use super::wording::as_sentence;
use crate::marks::CaseResult;
use crate::results::{MarkedProblem, ProblemTerms};
use crate::text;
use crate::verdict::Verdict;

/// How far a case's title is indented, below its verdict.
const TITLE_INDENT: usize = 4;
const HINT_INDENT: usize = 6;
/// A longer list would bury the rest of the feedback. No hint is ever left out.
const MAX_LISTED_TITLES: usize = 10;

/// Failed cases that have one title and one hint, either of which may be empty.
struct CaptionedCases<'a> {
    title: &'a str,
    hint: &'a str,
    names: Vec<String>,
}

pub fn failed_cases_text(problem: &MarkedProblem) -> String {
    let mut failed_cases: Vec<&CaseResult> = problem
        .result
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Ac)
        .collect();
    if failed_cases.is_empty() {
        return String::new();
    }
    failed_cases.sort_by_key(|case| (case.verdict, case.shape, &case.shape_message));

    let mut output = heading("What failed");
    let fail_alike = |first: &&CaseResult, second: &&CaseResult| {
        first.verdict == second.verdict && first.shape_message == second.shape_message
    };
    for cases in failed_cases.chunk_by(fail_alike) {
        output += &verdict_text(cases, problem.terms);
    }
    output
}

/// The title and the hint of one case, as lines to put under its heading.
pub fn caption_text(terms: &ProblemTerms, case_name: &str) -> String {
    let Some(case) = terms.case_named(case_name) else {
        return String::new();
    };
    let mut output = String::new();
    if !case.title.is_empty() {
        output += &indented_paragraph(&text::printable(&case.title));
    }
    if !case.hint.is_empty() {
        output += &indented_paragraph(&hint_sentence(&case.hint));
    }
    output
}

/// Lists cases that all have one verdict and one shape.
fn verdict_text(cases: &[&CaseResult], terms: &ProblemTerms) -> String {
    let verdict = cases[0].verdict;
    let shape = &cases[0].shape_message;
    let mut description = verdict.meaning().to_owned();
    // The grader skips the larger cases of a program that times out on all the smallest cases.
    if verdict == Verdict::Skip {
        description += ", since the program ran out of time on the five smallest";
    }
    let mut groups = group_by_caption(cases, terms);
    let has_no_captions = groups
        .iter()
        .all(|group| group.title.is_empty() && group.hint.is_empty());
    if has_no_captions || verdict == Verdict::Skip {
        let names = text::list(cases.iter().map(|case| short_name(&case.name)));
        let mut output = indented_paragraph(&format!("{description} ({}): {names}", cases.len()));
        if !shape.is_empty() {
            output += &text::wrap(&as_sentence(shape), TITLE_INDENT);
        }
        return output;
    }

    let hinted_count = groups.iter().filter(|group| !group.hint.is_empty()).count();
    groups.truncate(hinted_count.max(MAX_LISTED_TITLES));
    let listed_count: usize = groups.iter().map(|group| group.names.len()).sum();

    let first_line = format!(
        "{description} ({}): {}",
        cases.len(),
        text::printable(shape)
    );
    let mut output = indented_paragraph(first_line.trim_end());
    for same_hint in groups.chunk_by(|first, second| first.hint == second.hint) {
        for group in same_hint {
            let names = text::list(&group.names);
            let line = match group.title {
                "" => names,
                title if title.eq_ignore_ascii_case(&names) => names,
                title => format!("{} ({names})", text::printable(title)),
            };
            output += &text::wrap(&line, TITLE_INDENT);
        }
        output += &match same_hint {
            [CaptionedCases { hint: "", .. }, ..] => String::new(),
            [only_group] => text::wrap(&hint_sentence(only_group.hint), HINT_INDENT),
            _ => {
                let hint = text::printable(same_hint[0].hint);
                text::wrap(
                    &format!("Hint for these {}: {hint}", same_hint.len()),
                    HINT_INDENT,
                )
            }
        };
    }
    if listed_count < cases.len() {
        output += &text::wrap(
            &format!("and {} more", cases.len() - listed_count),
            TITLE_INDENT,
        );
    }
    output
}

/// The groups that share a hint stand together, so that it is said once. Those with no hint come
/// last, where no hint below can seem to be theirs.
fn group_by_caption<'a>(cases: &[&CaseResult], terms: &'a ProblemTerms) -> Vec<CaptionedCases<'a>> {
    let mut groups: Vec<CaptionedCases> = Vec::new();
    for case in cases {
        let info = terms.case_named(&case.name);
        let title = info.map_or("", |found| &found.title);
        let hint = info.map_or("", |found| &found.hint);
        let name = short_name(&case.name);
        if let Some(group) = groups
            .iter_mut()
            .find(|group| group.title == title && group.hint == hint)
        {
            group.names.push(name);
            continue;
        }
        let last_with_hint = groups.iter().rposition(|group| group.hint == hint);
        let place = last_with_hint.map_or(groups.len(), |index| index + 1);
        let names = vec![name];
        groups.insert(place, CaptionedCases { title, hint, names });
    }
    groups.sort_by_key(|group| group.hint.is_empty());
    groups
}

fn hint_sentence(hint: &str) -> String {
    format!("Hint: {}", text::printable(hint))
}
