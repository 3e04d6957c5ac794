//! Names the mistakes that a program makes, and gives the advice for them.
//!
//! A *mistake* is a known way to get a problem wrong, such as `off-by-one`. A program is taken to
//! make a mistake if its wrong outputs are the ones that the mistake would give.

use super::style::{heading, indented_paragraph, paragraph};
use crate::results::{Explanation, Row};
use crate::text;

/// Names the mistakes in one program, whose `explanation` holds all that is known about why it
/// fails. "a + b" means that the program makes both mistakes. "a or b" means that the cases cannot
/// tell which of the two it makes.
pub fn mistake_names(explanation: &Explanation) -> String {
    if explanation.alternative_mistakes.is_empty() {
        return explanation.mistakes.join(" + ");
    }

    // Each alternative is a combination of mistakes that would explain the wrong outputs.
    let alternatives: Vec<String> = explanation
        .alternative_mistakes
        .iter()
        .map(|names| names.join(" + "))
        .collect();
    alternatives.join(" or ")
}

/// Names the mistakes that one submission makes in all of its problems.
pub fn all_mistake_names(row: &Row) -> String {
    let names_by_problem: Vec<String> = row
        .problems
        .iter()
        .map(|result| mistake_names(&result.explanation))
        .filter(|names| !names.is_empty())
        .collect();
    names_by_problem.join(" + ")
}

/// Lists the advice for a program's mistakes. A mistake that has no advice is skipped.
pub fn advice_for(explanation: &Explanation) -> Vec<String> {
    explanation
        .mistakes
        .iter()
        .filter_map(|name| explanation.advice.get(name))
        .filter(|advice| !advice.is_empty())
        .cloned()
        .collect()
}

/// Says what is wrong with a program as a whole: it is not deterministic, it makes known mistakes,
/// or it solves another variant of the problem.
pub fn mistakes_text(explanation: &Explanation) -> String {
    let mut output = String::new();
    if explanation.is_nondeterministic {
        output += &heading("The program is not deterministic");
        output += &indented_paragraph(
            "The same input gave different results. Look for variables that are read before they \
             are set.",
        );
    }

    if !explanation.mistakes.is_empty() {
        output += &mistakes_heading(explanation);
        for advice in advice_for(explanation) {
            output += &indented_paragraph(&text::printable(advice));
        }
    }

    // An edition is a variant of the problem, such as its wording in another language.
    if let Some(edition) = &explanation.other_edition {
        output += &indented_paragraph(&format!(
            "The program is written for {edition}, another edition of the problem."
        ));
    }
    output
}

fn mistakes_heading(explanation: &Explanation) -> String {
    let introduction = if explanation.alternative_mistakes.is_empty() {
        "Mistake"
    } else {
        // This gives a title such as "The cases fit each of: off-by-one or overflow".
        "The cases fit each of"
    };
    // `paragraph` wraps a long title, and ends it with a newline that the heading must not have.
    let title = paragraph(&format!("{introduction}: {}", mistake_names(explanation)));
    heading(title.trim_end())
}
