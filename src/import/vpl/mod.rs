//! Imports `vpl_evaluate.cases`, the file of Moodle's Virtual Programming Lab.
//!
//! `statements.rs` splits the file, `cases.rs` gathers its statements into cases, `answers.rs`
//! chooses how each is compared, and `weights.rs` what each is worth.

mod answers;
mod cases;
mod output;
mod reduction;
mod statements;
mod weights;

use anyhow::{Result, ensure};

use super::exercise::{Exercise, ImportedCase};
use super::imported::Import;
use super::names::UniqueNames;
use super::notes::{Notes, quote};
use cases::VplCase;

const MAX_VARIATIONS: usize = 50;

pub fn read(document: &str) -> Result<Import> {
    ensure!(
        statements::has_case(document),
        "it has no line such as `Case = ...`; give VPL's vpl_evaluate.cases, GitHub Classroom's \
         autograding.json, or CodeRunner questions as Moodle XML"
    );
    let mut notes = Notes::default();
    let statements = statements::split(document, &mut notes)?;
    let cases = cases::gather(statements, &mut notes)?;

    let mut import = Import::default();
    let mut folder_names = UniqueNames::default();
    for variation in variations(&cases)? {
        let mut exercise = Exercise::new("VPL", "");
        exercise.notes = notes.clone();
        if !variation.is_empty() {
            exercise.folder = folder_names.name_for(variation, "variation");
            exercise
                .notes
                .add("Each variation has a folder. Grade each student with their own.");
        }
        let cases_of_variation = cases
            .iter()
            .filter(|case| case.variation.is_empty() || case.variation == variation);
        add_cases(&mut exercise, cases_of_variation);
        import.exercises.push(exercise);
    }
    Ok(import)
}

/// VPL can give each student one of several variations. A file without any has one with no name.
fn variations(cases: &[VplCase]) -> Result<Vec<&str>> {
    let mut names: Vec<&str> = cases.iter().map(|case| case.variation.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    if names.len() > 1 {
        names.retain(|name| !name.is_empty());
    }
    ensure!(
        names.len() <= MAX_VARIATIONS,
        "it has more than {MAX_VARIATIONS} variations; split it"
    );
    Ok(names)
}

fn add_cases<'a>(exercise: &mut Exercise, cases: impl Iterator<Item = &'a VplCase>) {
    let mut case_names = UniqueNames::default();
    let mut kept_cases = Vec::new();
    for (index, case) in cases.enumerate() {
        let name = case_names.name_for(&case.title, &format!("case-{}", index + 1));
        if let Some(reason) = reason_to_leave_out(case) {
            exercise.notes.leave_out(&name, &reason);
            continue;
        }
        if case.exit_code.is_some() && !case.outputs.is_empty() {
            exercise.notes.add_about(
                &name,
                "Both the output and the exit code must be right. In VPL either one could be enough.",
            );
        }
        exercise.cases.push(ImportedCase {
            name,
            title: case.title.clone(),
            hint: case.fail_message.clone(),
            arguments: case.arguments.clone(),
            input: case.input.clone(),
            exit_code: case.exit_code,
            ..ImportedCase::default()
        });
        kept_cases.push(case);
    }

    // VPL looks at the exit code only in a case that names one.
    exercise.set("exit-code", "any");
    answers::add_answers(exercise, &kept_cases);
    weights::add_weights(exercise, &kept_cases);
    exercise.notes.add(
        "All of standard output is compared, and standard error is not. VPL mixes the two, and may \
         pass over what is printed before it has typed the input.",
    );
    exercise.notes.add(
        "The activity's limits, full mark, scripts and other files are not in this file; see \
         `time-limit`, `max-score` and `provide`. Cases are hidden unless you add `public = true`.",
    );
}

fn reason_to_leave_out(case: &VplCase) -> Option<String> {
    if !case.program.is_empty() {
        let program = quote(&case.program);
        return Some(format!(
            "it runs {program} in place of the student's program"
        ));
    }
    let expects_nothing = case.outputs.is_empty() && case.exit_code.is_none();
    expects_nothing.then(|| "it has no output and no exit code, so nobody could pass it".to_owned())
}
