//! Turns an exercise into its `fleetgrade.toml` and the files beside it.

use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

use super::exercise::{Exercise, ImportedCase, Mode, number};
use crate::cases::SETTINGS_FILE;
use crate::problem::{NamedBytes, is_public};
use crate::text;

const CHECKER_FILE: &str = "check.py";
const CHECKER_SOURCE: &str = include_str!("check.py");
/// The file of a case from which the Python driver reads the test's code.
const TEST_CODE_FILE: &str = "test-code.txt";
const COMMENT_WIDTH: usize = 100;

pub fn files_of(exercise: &Exercise) -> Vec<NamedBytes> {
    let file = |name: &str, bytes: &[u8]| NamedBytes {
        name: Path::new(&exercise.folder).join(name).display().to_string(),
        bytes: bytes.to_owned(),
    };
    let mut files = Vec::new();
    for other_file in &exercise.files {
        files.push(file(&other_file.name, &other_file.bytes));
    }
    if exercise.uses(Mode::Checker) {
        files.push(file(CHECKER_FILE, CHECKER_SOURCE.as_bytes()));
    }
    // The settings come last, so that they never name a file that is not there yet.
    let settings = format!("{}\n{}", head(exercise), settings_document(exercise));
    files.push(file(SETTINGS_FILE, settings.as_bytes()));
    files
}

/// The comment that lists the notes.
fn head(exercise: &Exercise) -> String {
    let mut head = format!("# Imported from {}. What differs:\n", exercise.tool);
    let layout = textwrap::Options::new(COMMENT_WIDTH)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent("# - ")
        .subsequent_indent("#   ");
    for line in exercise.notes.lines() {
        head += &textwrap::fill(&text::printable(line), &layout);
        head.push('\n');
    }
    head
}

fn settings_document(exercise: &Exercise) -> DocumentMut {
    let mut document = DocumentMut::from(exercise.settings.clone());
    // A case can name its own `compare`, but not its own checker.
    let usual_mode = if exercise.uses(Mode::Checker) {
        document["checker"] = value(CHECKER_FILE);
        document["checker-convention"] = value("testlib");
        Mode::Checker
    } else {
        exercise.modes().next().unwrap_or(Mode::Lines)
    };
    if let Some(name) = compare_value(usual_mode) {
        document["compare"] = value(name);
    }

    if exercise.is_all_or_nothing {
        let mut group = Table::new();
        group["name"] = value("all or nothing");
        group["cases"] = value(Array::from_iter(["*"]));
        group["points"] = value(1);
        document["groups"] = Item::ArrayOfTables(ArrayOfTables::from_iter([group]));
    }

    let weighs_alike = exercise
        .cases
        .windows(2)
        .all(|pair| pair[0].weight == pair[1].weight);
    let mut cases = Table::new();
    cases.set_implicit(true);
    for case in &exercise.cases {
        let mut table = case_table(case, usual_mode);
        if !weighs_alike && !exercise.is_all_or_nothing {
            table["weight"] = value(number(case.weight));
        }
        cases[&case.name] = Item::Table(table);
    }
    document["cases"] = Item::Table(cases);
    document
}

fn case_table(case: &ImportedCase, usual_mode: Mode) -> Table {
    let mut table = Table::new();
    if !case.title.is_empty() {
        table["title"] = value(&case.title);
    }
    if !case.hint.is_empty() {
        table["hint"] = value(&case.hint);
    }
    if !case.arguments.is_empty() {
        table["args"] = value(Array::from_iter(&case.arguments));
    }
    if let Some(code) = &case.test_code {
        let mut files = Table::new();
        files.set_dotted(true);
        files[TEST_CODE_FILE] = value(lines_of_text(code));
        table["files"] = Item::Table(files);
    }
    if !case.input.is_empty() {
        table["input"] = value(lines_of_text(&case.input));
    }
    if let Some(answer) = &case.answer {
        table["output"] = value(lines_of_text(&answer.text));
        if answer.mode != usual_mode
            && let Some(name) = compare_value(answer.mode)
        {
            table["compare"] = value(name);
        }
    }
    if let Some(exit_code) = case.exit_code {
        table["exit"] = value(i64::from(exit_code));
    }
    // A name such as `sample-1` would make a hidden case public.
    if case.is_public || is_public(&case.name) {
        table["public"] = value(case.is_public);
    }
    table
}

fn compare_value(mode: Mode) -> Option<&'static str> {
    match mode {
        Mode::Lines => Some("lines"),
        Mode::Numbers => Some("numbers"),
        Mode::Ending => Some("ending"),
        Mode::Contains => Some("contains"),
        Mode::Checker => None,
    }
}

/// A text gains its last line end when it is read. So one line is written without it, and several
/// lines with it, which puts the closing quotes on a line of their own.
fn lines_of_text(text: &str) -> Value {
    let body = text.strip_suffix('\n').unwrap_or(text);
    if body.is_empty() {
        Value::from(text)
    } else if body.contains('\n') {
        Value::from(format!("{body}\n"))
    } else {
        Value::from(body)
    }
}
