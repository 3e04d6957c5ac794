//! Imports the CodeRunner questions of a Moodle XML export, each into a folder of its own.
//!
//! A question's *type* names a template, which joins the student's answer with the code of a test.
//! `question.rs` reads a question, and `templates.rs` stands in for the usual templates.

mod question;
mod solution;
mod templates;
mod xml;

use anyhow::{Result, ensure};

use super::imported::Import;
use super::names::UniqueNames;
use crate::text;

const MAX_QUESTIONS: usize = 2000;

pub fn read(document: &str) -> Result<Import> {
    let tree = xml::parse(document)?;
    // A category is a heading among the questions.
    let questions: Vec<_> = xml::children(tree.root_element(), "question")
        .filter(|question| question.attribute("type") != Some("category"))
        .collect();
    ensure!(
        !questions.is_empty(),
        "it has no questions; export them from Moodle's question bank in the format Moodle XML"
    );
    ensure!(
        questions.len() <= MAX_QUESTIONS,
        "it has more than {MAX_QUESTIONS} questions; export one category at a time"
    );

    let mut import = Import::default();
    let mut folder_names = UniqueNames::default();
    for node in questions {
        let folder = folder_names.name_for(&xml::field(node, "name"), "question");
        // One question that cannot be kept does not hold up the others.
        match question::read(node, &folder) {
            Ok(exercise) => import.exercises.push(exercise),
            Err(reason) => {
                let line_number = text::line_at(document, node.range().start);
                let subject = format!("{folder} (line {line_number})");
                import.notes.leave_out(&subject, &format!("{reason:#}"));
            }
        }
    }
    Ok(import)
}
