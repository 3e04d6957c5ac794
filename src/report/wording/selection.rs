//! Tells the teacher why no program could be selected from a submission's files, and what to do.

use crate::languages::{Obstacle, suggested_settings};
use crate::program::SelectionFailure;
use crate::report::phrases::short_file_name;
use crate::text;

const MAX_INTERPRETER_CHARS: usize = 40;

pub fn selection_failure_text(reason: &SelectionFailure) -> String {
    match reason {
        SelectionFailure::NoProgram(files) if files.is_empty() => {
            "no files were handed in".to_owned()
        }
        SelectionFailure::NoProgram(files) => format!("no program among: {}", list_names(files)),
        SelectionFailure::SeveralPrograms(files) => format!(
            "several programs: {}; name one for this student under [entries] in fleetgrade.toml",
            list_names(files)
        ),
        // The entry is the file that the teacher has named as this student's main program.
        SelectionFailure::NoSuchEntry { entry, files } => format!(
            "the settings name `{entry}` as the entry, which is no program among: {}",
            list_names(files)
        ),
        // The file seems to be the program, but an obstacle keeps it from being run here.
        SelectionFailure::Obstructed { file, obstacle } => {
            format!("{} {}", short_file_name(file), obstacle_text(obstacle))
        }
    }
}

/// Says why a file cannot be run, in words that follow the file's name.
fn obstacle_text(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::ForeignBinary(system) => {
            format!("is a program for {system}, which this machine cannot run; ask for the source")
        }
        Obstacle::UnopenedArchive => {
            "is a kind of archive that fleetgrade cannot open; unpack it into a folder".to_owned()
        }
        Obstacle::UnknownLanguage(extension) => match suggested_settings(extension) {
            Some(line) => format!(
                "is in a language that is not set up; put this at the top of fleetgrade.toml: {line}"
            ),
            None => format!(
                "is in a language that is not set up; add .{extension} to [languages] in \
                 fleetgrade.toml"
            ),
        },
        Obstacle::UnnamedLanguage => {
            "looks like source code; give it the extension of its language".to_owned()
        }
        Obstacle::MissingInterpreter(interpreter) => format!(
            "needs `{}`, which is not in /usr/bin; install it, or add the language to \
             fleetgrade.toml",
            text::one_line(interpreter, MAX_INTERPRETER_CHARS)
        ),
        // The file is a script whose `#!` line names fleetgrade as its interpreter.
        Obstacle::RunsTheGrader => "asks to be run by fleetgrade itself".to_owned(),
        Obstacle::SeveralMainClasses(classes) => format!(
            "has several classes with main: {}; set main-class in [languages.java]",
            list_names(classes)
        ),
        // A driver is the teacher's code that calls the student's functions. Each language needs
        // its own. An example of the message is "Main.java is java, for which there is no
        // `driver`".
        Obstacle::NoDriver(language) => format!(
            "is {language}, for which there is no `driver`; add one, or give this mark with \
             --overrides"
        ),
        Obstacle::NotInLanguageOfTests(language) => {
            format!("is not in {language}, which the tests are; give this mark with --overrides")
        }
        Obstacle::UnreadableNotebook => {
            "is no notebook that Jupyter could open, or is cut short; ask for it again".to_owned()
        }
        Obstacle::NotebookNotInPython(language) => format!(
            "is a notebook in {}, and only those in Python can be graded; give this mark with \
             --overrides",
            text::one_line(language, MAX_INTERPRETER_CHARS)
        ),
        // The message means that Python 2 was not found at that path.
        Obstacle::NeedsPython2 => {
            "is for Python 2, which is not /usr/bin/python2; install it, or give this mark with \
             --overrides"
                .to_owned()
        }
        Obstacle::NeedsCrates(crates) => format!(
            "needs the crates {}; build it yourself and grade the binary",
            list_names(crates)
        ),
        Obstacle::OwnLibraryCrate => {
            "uses its own library crate; build it yourself and grade the binary".to_owned()
        }
    }
}

fn list_names(names: &[String]) -> String {
    text::list(names.iter().map(|name| short_file_name(name)))
}
