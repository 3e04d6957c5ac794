//! Puts `tracer.h` into a C or C++ file, with a call to it around each statement that could print.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::dialect::{C_DIALECT, CPP_DIALECT};
use super::unset::{UninitialisedVariable, filling_edits};
use crate::languages::checks::Checks;
use crate::languages::dialect::Dialect;
use crate::languages::edits::{Edit, apply_edits};
use crate::languages::syntax::Syntax;
use crate::languages::tracing::{
    OutputTracer, TracedFile, TracedStatement, find_function_bodies, find_statements,
};
use crate::text;

const TRACER: &str = include_str!("tracer.h");
const RUNTIME: &str = include_str!("tracer_runtime.h");

pub fn for_c() -> OutputTracer {
    tracer_with(|file| rewrite(&C_DIALECT, file))
}

pub fn for_cpp() -> OutputTracer {
    tracer_with(|file| rewrite(&CPP_DIALECT, file))
}

fn tracer_with(rewrite: fn(&TracedFile) -> Option<String>) -> OutputTracer {
    OutputTracer {
        rewrite,
        checks: Checks::default(),
        wrapper_arguments: Vec::new(),
    }
}

fn rewrite(dialect: &Dialect, file: &TracedFile) -> Option<String> {
    let source = with_synced_streams(file.text);
    let Some(file_index) = file.index else {
        return Some(source.into_owned());
    };
    let edits = tracing_edits(&dialect.parse(&source), file_index, file.shows_values);
    let traced_source = apply_edits(&source, edits)?;
    Some(format!(
        "#define FLEETGRADE_LINKAGE static\n{TRACER}{RUNTIME}#line 1\n{traced_source}"
    ))
}

/// Does the work of both `insert_fill_macros` and the tracer. The program must then be linked with
/// `Checks::helper_with_tracer`.
pub fn insert_fill_macros_and_tracer(
    dialect: &Dialect,
    text: &str,
    first_number: usize,
    file_index: usize,
) -> (String, Vec<UninitialisedVariable>) {
    let source = with_synced_streams(text);
    let syntax = dialect.parse(&source);
    let (mut edits, variables) = filling_edits(&syntax, first_number);
    let shows_values = true;
    edits.extend(tracing_edits(&syntax, file_index, shows_values));
    let new_source = apply_edits(&source, edits).unwrap_or_else(|| source.to_string());
    (format!("{TRACER}#line 1\n{new_source}"), variables)
}

/// Otherwise `cout` would have a buffer of its own, which the tracer cannot empty.
fn with_synced_streams(text: &str) -> Cow<'_, str> {
    static UNSYNCING: LazyLock<Regex> =
        LazyLock::new(|| text::regex(r"sync_with_stdio[ \t]*\([ \t]*\w+[ \t]*\)"));
    UNSYNCING.replace_all(text, "sync_with_stdio(true)")
}

fn tracing_edits(syntax: &Syntax, file_index: usize, shows_values: bool) -> Vec<Edit> {
    let mut edits = Vec::new();
    for statement in find_statements(syntax) {
        let opening = opening_of_block(&statement, file_index, shows_values);
        edits.push(Edit::insert(statement.range.start, opening));
        edits.push(Edit::insert(statement.range.end, " }"));
    }
    // A function that reaches its closing brace returns there.
    for body in find_function_bodies(syntax) {
        let block = format!(
            "{{ FLEETGRADE_STATEMENT({file_index}, {}, 1) }} ",
            body.last_line
        );
        edits.push(Edit::insert(body.range.end, block));
    }
    edits
}

fn opening_of_block(statement: &TracedStatement, file_index: usize, shows_values: bool) -> String {
    let mut shown_values = String::new();
    for variable in statement.variables.read.iter().filter(|_| shows_values) {
        shown_values += &format!("FLEETGRADE_SHOW(\"{variable}\", {variable}) ");
    }
    format!(
        "{{ FLEETGRADE_STATEMENT({file_index}, {}, {}) \
         if (fleetgrade_is_shown()) {{ {shown_values}fleetgrade_exit(0); }} ",
        statement.line,
        u8::from(statement.is_return)
    )
}
