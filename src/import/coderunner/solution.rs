//! Turns a question's model answer into the `solution`.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use super::templates::QuestionType;
use crate::import::exercise::Exercise;
use crate::problem::NamedBytes;
use crate::text;

/// The solution is a folder if files are attached to the model answer.
pub fn add_solution(
    exercise: &mut Exercise,
    question_type: QuestionType,
    model_answer: &str,
    attached_files: Vec<NamedBytes>,
) -> Result<()> {
    if model_answer.trim().is_empty() {
        exercise
            .notes
            .add("There is no model answer, so nothing has tried these cases.");
        return Ok(());
    }
    let mut source = format!("{}\n", model_answer.trim_end());
    let Some(extension) = question_type.extension() else {
        exercise.add_file("solution.txt", source);
        exercise.notes.add(
            "The model answer's language is not given, so it is in solution.txt. Rename that, and \
             name it under `solution`.",
        );
        return Ok(());
    };
    if question_type == QuestionType::JavaMethod {
        source = wrap_in_class(&source);
    }

    if attached_files.is_empty() {
        let name = format!("solution.{extension}");
        exercise.add_file(&name, source);
        exercise.set("solution", name);
        return Ok(());
    }
    let main_file = format!("answer.{extension}");
    for file in attached_files {
        ensure!(
            !text::same_id(&file.name, &main_file),
            "its model answer needs the name `{main_file}`; rename the attached file"
        );
        exercise.add_file(&format!("solution/{}", file.name), file.bytes);
    }
    exercise.add_file(&format!("solution/{main_file}"), source);
    exercise.set("solution", "solution");
    // Any of several Python files could be the program.
    if extension == "py" {
        exercise.set("submit", main_file);
    }
    Ok(())
}

/// The driver extends this class, and could not call a private method.
fn wrap_in_class(methods: &str) -> String {
    static PRIVATE: LazyLock<Regex> = LazyLock::new(|| text::regex(r"(?m)^([ \t]*)private "));
    let body = textwrap::indent(&PRIVATE.replace_all(methods, "$1"), "    ");
    format!("class Answer {{\n{body}}}\n")
}
