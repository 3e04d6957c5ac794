//! Writes a kit's tables under `[cases]`, with whatever a public case's files cannot say.

use anyhow::Result;
use toml::{Table, Value};

use crate::pipeline::LoadedProblem;
use crate::problem::{self, Case, NamedBytes};

pub fn public_case_tables(problem: &LoadedProblem) -> Result<Table> {
    let public_cases: Vec<&Case> = problem
        .suite
        .cases()
        .filter(|case| case.is_public())
        .collect();
    let names: Vec<&str> = public_cases.iter().map(|case| case.name.as_str()).collect();
    let settings = problem.settings();

    let mut tables = Table::new();
    for (case, description) in public_cases.iter().zip(settings.cases.describe(&names)?) {
        let mut table = if fits_in_files(case) {
            Table::new()
        } else {
            whole_case(case)
        };
        for (key, text) in [("title", &case.caption.title), ("hint", &case.caption.hint)] {
            if !text.is_empty() {
                table.insert(key.to_owned(), text.as_str().into());
            }
        }
        if !problem::is_public(&case.name) || settings.has_tests() {
            table.insert("public".to_owned(), true.into());
        }
        if let Some(mode) = description.compare
            && !settings.is_from_flags("compare")
        {
            table.insert("compare".to_owned(), Value::try_from(mode)?);
        }
        if !table.is_empty() {
            tables.insert(globset::escape(&case.name), table.into());
        }
    }
    Ok(tables)
}

/// Only a case in the settings can leave standard output uncompared.
pub fn fits_in_files(case: &Case) -> bool {
    !case.expected.ignores_stdout
}

fn whole_case(case: &Case) -> Table {
    let Case {
        input, expected, ..
    } = case;
    let mut table = Table::new();
    table.insert("input".to_owned(), text_value(&input.stdin));
    table.insert("args".to_owned(), input.arguments.clone().into());
    if let Some(stderr) = &expected.stderr {
        table.insert("error".to_owned(), text_value(stderr));
    }
    if let Some(code) = expected.exit_code {
        table.insert("exit".to_owned(), code.into());
    }
    for (key, files) in [("files", &input.files), ("expect", &expected.files)] {
        if !files.is_empty() {
            table.insert(key.to_owned(), texts_by_name(files).into());
        }
    }
    table
}

fn texts_by_name(files: &[NamedBytes]) -> Table {
    files
        .iter()
        .map(|file| (file.name.clone(), text_value(&file.bytes)))
        .collect()
}

fn text_value(bytes: &[u8]) -> Value {
    String::from_utf8_lossy(bytes).as_ref().into()
}
