//! Finds the settings that run Classroom's tests.
//!
//! If all tests start the same program, the cases differ only in their arguments and input.
//! Otherwise the program is a shell, and each case's argument is its own command.

use toml_edit::{Array, Value};

use super::commands::{PlainCommand, names_build_tool, only_compiles, plain_words};
use crate::import::exercise::Exercise;
use crate::import::notes::quote;
use crate::text;

/// A shell command may start several programs, and gets no allowance for a slow language.
const SHELL_TIME_LIMIT_SECONDS: i64 = 10;

pub struct TestCommands {
    /// Empty if nothing is built.
    pub build: String,
    pub run: String,
}

/// `commands` has an entry for each of the exercise's cases.
pub fn add_commands(exercise: &mut Exercise, commands: &[TestCommands]) {
    if commands.is_empty() {
        return;
    }
    let mut builds: Vec<&str> = Vec::new();
    for test in commands {
        if !test.build.is_empty() && !builds.contains(&test.build.as_str()) {
            builds.push(&test.build);
        }
    }

    match calls_of_one_program(commands) {
        Some(calls) if builds.len() <= 1 => {
            let build = builds.first().copied().unwrap_or_default();
            set_program(exercise, build, &calls[0].program);
            for (case, call) in exercise.cases.iter_mut().zip(calls) {
                case.arguments = call.arguments;
            }
        }
        _ => run_in_shell(exercise, commands, &builds),
    }
    exercise.notes.add(
        "Each case runs in a fresh copy of the student's work, and sees nothing that another has \
         written. Any file of yours that it uses is the student's copy, unless you list it under \
         `provide`.",
    );
}

fn calls_of_one_program(commands: &[TestCommands]) -> Option<Vec<PlainCommand>> {
    let mut calls = Vec::new();
    for test in commands {
        calls.push(PlainCommand::parse(&test.run)?);
    }
    let is_one_program = calls.iter().all(|call| call.program == calls[0].program);
    is_one_program.then_some(calls)
}

/// Where fleetgrade can build the program in its own way it does, since it then explains more.
fn set_program(exercise: &mut Exercise, build: &str, program: &[String]) {
    let main_file = program.last().map_or("", String::as_str);
    let is_source_file = main_file.ends_with(".py") || main_file.ends_with(".java");
    if build.is_empty() && is_source_file {
        exercise.set("submit", text::base_name(main_file));
    } else if only_compiles(build) {
        exercise.notes.add(format!(
            "fleetgrade finds and builds the program by itself, without {}. To keep that command, \
             set `build` and `run`.",
            quote(build)
        ));
    } else {
        set_build(exercise, build);
        exercise.set("run", Array::from_iter(program));
    }
}

fn run_in_shell(exercise: &mut Exercise, commands: &[TestCommands], builds: &[&str]) {
    match builds {
        [] => {}
        [build] => set_build(exercise, build),
        _ => set_separate_builds(exercise, builds),
    }
    exercise.set("run", Array::from_iter(["sh", "-c"]));
    exercise.set("time-limit", SHELL_TIME_LIMIT_SECONDS);
    for (case, test) in exercise.cases.iter_mut().zip(commands) {
        let script = match builds.iter().position(|build| *build == test.build) {
            Some(index) if builds.len() > 1 => {
                format!("cd build-{} || exit; {}", index + 1, test.run)
            }
            _ => test.run.clone(),
        };
        case.arguments = vec![script];
        if names_build_tool(&test.run) {
            exercise.notes.add_about(
                &case.name,
                "A case cannot start a binary that it has compiled itself; do that in `build`.",
            );
        }
    }
    exercise.notes.add(
        "Each case's `args` is a shell command, which `grade` runs confined. Read them first, and \
         see that their tools are installed. They see no file whose name starts with a dot, and a \
         student with no source file is not graded.",
    );
}

/// Two builds may write the same file, such as `a.out`, so each gets a copy of the student's work.
/// A build that fails loses its copy, which fails its own cases and no others.
fn set_separate_builds(exercise: &mut Exercise, builds: &[&str]) {
    let mut script = "set -- *\n".to_owned();
    for (index, build) in builds.iter().enumerate() {
        let folder = format!("build-{}", index + 1);
        script += &format!("mkdir {folder}; cp -R -- \"$@\" {folder}\n");
        script += &format!("(cd {folder}; {build}) || rm -rf {folder}\n");
    }
    exercise.set("build", Array::from_iter(["sh", "-c", &script]));
    exercise.notes.add(
        "Each setup runs in its own copy of the student's work, and sees nothing of the others.",
    );
}

fn set_build(exercise: &mut Exercise, build: &str) {
    if build.is_empty() {
        return;
    }
    let command = match plain_words(build) {
        Some(_) => Value::from(build),
        None => Value::from_iter(["sh", "-c", build]),
    };
    exercise.set("build", command);
    exercise
        .notes
        .add("The setup runs once, as `build`. If it fails, every case does.");
}
