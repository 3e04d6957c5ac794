//! Puts calls to `FleetgradeTracer.java` around each statement of a Java file that could print.

use super::dialect::DIALECT;
use crate::languages::checks::Checks;
use crate::languages::edits::{Edit, apply_edits};
use crate::languages::tracing::{
    OutputTracer, TracedFile, TracedStatement, find_function_bodies, find_statements,
};

const TRACER: &str = "fleetgrade.FleetgradeTracer";

pub fn tracer() -> OutputTracer {
    let source = include_str!("FleetgradeTracer.java");
    OutputTracer {
        rewrite,
        checks: Checks {
            extra_source_file: Some(("FleetgradeTracer.java", source)),
            ..Checks::default()
        },
        wrapper_arguments: Vec::new(),
    }
}

fn rewrite(file: &TracedFile) -> Option<String> {
    let file_index = file.index?;
    let syntax = DIALECT.parse(file.text);
    let mut void_bodies = find_function_bodies(&syntax);
    void_bodies.retain(|body| body.result_type == "void");

    // A method that reaches its closing brace returns there. `javac` refuses code that cannot be
    // reached, but never looks into an `if` for that.
    let mut edits = Vec::new();
    for body in &void_bodies {
        edits.push(Edit::insert(body.range.start, " if (true) {"));
    }
    for statement in find_statements(&syntax) {
        let opening = opening_of_block(&statement, file_index, file.shows_values);
        edits.push(Edit::insert(statement.range.start, opening));
        let closing = format!(" }} finally {{ {TRACER}.leave(); }} }}");
        edits.push(Edit::insert(statement.range.end, closing));
    }
    for body in &void_bodies {
        let line = body.last_line;
        let ending = format!("}} {TRACER}.enter({file_index}, {line}, true); {TRACER}.leave(); ");
        edits.push(Edit::insert(body.range.end, ending));
    }
    apply_edits(file.text, edits)
}

fn opening_of_block(statement: &TracedStatement, file_index: usize, shows_values: bool) -> String {
    let mut opening = "{ ".to_owned();
    for receiver in &statement.variables.receivers {
        opening += &format!("{TRACER}.watch({receiver}); ");
    }
    let TracedStatement {
        line, is_return, ..
    } = statement;
    opening += &format!("if ({TRACER}.enter({file_index}, {line}, {is_return})) {{ ");
    for variable in statement.variables.read.iter().filter(|_| shows_values) {
        opening += &format!("{TRACER}.show(\"{variable}\", {variable}); ");
    }
    opening + &format!("{TRACER}.stop(); }} try {{ ")
}
