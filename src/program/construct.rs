//! Constructs a `Program` from its main file and the other files of the submission.
//!
//! A program is built in a temporary *scratch copy* of its files, where some have new names. A
//! *driver* is code of the teacher's that starts the program and calls the student's functions.
//!
//! A *plan* says how to build the program. It lists *attempts*, each with the source files to
//! compile, which are tried in order until one succeeds.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::kind::FileKind;
use super::program_file::ProgramFile;
use super::recipe::Streams;
use super::run_folder::{CopiedFile, RunFolder};
use super::survey::SurveyedFile;
use super::value::{LONE_FILE_STEM, Program};
use crate::languages::{DrivenFiles, Java, Language, Obstacle, Plan, Source};
use crate::text;

/// The interpreters that a script may name even if they are not in a system folder.
const WELL_KNOWN_INTERPRETERS: &[&str] = &["bash", "zsh", "perl", "ruby", "node", "lua", "php"];

/// The program that starts in the student's file `main`.
pub fn construct_program(
    main: &SurveyedFile,
    files: &[&SurveyedFile],
) -> Result<Program, Obstacle> {
    let language = language_of(main)?;
    let usable_files = usable_files(main, files);
    let plan = plan_build(main, &usable_files, &language)?;
    // Without a driver, the program starts in the student's main file.
    let student_main = main;
    Ok(make_program(
        main,
        student_main,
        &usable_files,
        language,
        plan,
        main.source.folder(),
    ))
}

/// The program that starts in the teacher's `driver`, which calls the code in `student_main`.
pub fn construct_program_with_driver(
    driver: &SurveyedFile,
    student_main: &SurveyedFile,
    files: &[&SurveyedFile],
) -> Result<Program, Obstacle> {
    let language = language_of(driver)?;
    let usable_files = usable_files(driver, files);
    let driven_files = driven_files(driver, student_main, &usable_files);
    let mut plan = language
        .support
        .plan_with_driver(&driven_files, &language.commands)?;

    if student_main.is_source() {
        // The student's file is built even if the driver uses nothing in it. It goes first, so that
        // its errors are reported before the driver's. If the driver has an `#include` for the
        // file, then the file is already built as a part of the driver.
        if !includes(&driver.source, &student_main.source) {
            build_first(&mut plan, &student_main.source.name);
        }
        // A Python driver can load the student's file without an `import` statement. The driver's
        // plan then misses the libraries and environment variables that the student's file needs.
        // So they are taken from a separate plan for that file.
        let is_in_scripting_language = student_main.source.runs_without_main();
        if is_in_scripting_language
            && let Ok(student_plan) = plan_build(student_main, &usable_files, &language)
        {
            plan.external_imports.extend(student_plan.external_imports);
            plan.environment.extend(student_plan.environment);
        }
    }
    Ok(make_program(
        driver,
        student_main,
        &usable_files,
        language,
        plan,
        driver.source.folder(),
    ))
}

/// Sorts a program's `files` by who wrote them.
pub fn driven_files<'a>(
    driver: &'a SurveyedFile,
    student_main: &'a SurveyedFile,
    files: &[&'a SurveyedFile],
) -> DrivenFiles<'a> {
    let mut driven_files = DrivenFiles {
        driver: &driver.source,
        student_main: &student_main.source,
        teacher_files: Vec::new(),
        student_files: Vec::new(),
    };
    for file in files {
        if file.is_teachers {
            driven_files.teacher_files.push(&file.source);
        } else {
            driven_files.student_files.push(&file.source);
        }
    }
    driven_files
}

/// Leaves out binaries, leftovers of an earlier build such as `main.o`, and files that fleetgrade
/// cannot run. Such a file is kept only if it is `main` itself.
pub(super) fn usable_files<'a>(
    main: &SurveyedFile,
    files: &[&'a SurveyedFile],
) -> Vec<&'a SurveyedFile> {
    let mut usable_files = files.to_vec();
    usable_files.retain(|file| match file.kind {
        FileKind::Leftover | FileKind::Binary | FileKind::Unsupported { .. } => {
            file.source.name == main.source.name
        }
        _ => true,
    });
    usable_files
}

fn plan_build(
    main: &SurveyedFile,
    files: &[&SurveyedFile],
    language: &Language,
) -> Result<Plan, Obstacle> {
    let sources: Vec<&Source> = files.iter().map(|file| &file.source).collect();
    let commands = &language.commands;
    if let FileKind::Jar { main_class, .. } = &main.kind {
        return Ok(Java::plan_for_jar(
            main_class.clone(),
            &main.source,
            &sources,
            commands,
        ));
    }
    language.support.plan(&main.source, &sources, commands)
}

/// Whether `driver` has a line such as `#include "stack.c"` for `file`.
fn includes(driver: &Source, file: &Source) -> bool {
    let imports = &driver.outline().imports;
    imports
        .iter()
        .any(|import| import.eq_ignore_ascii_case(file.base_name()))
}

/// Adds a file to the front of each attempt's sources, unless the attempt already has it.
fn build_first(plan: &mut Plan, file_name: &str) {
    for attempt in &mut plan.attempts {
        if !attempt.sources.iter().any(|source| source == file_name) {
            attempt.sources.insert(0, file_name.to_owned());
        }
    }
}

/// Gives each file its name in the scratch copy, and makes the plan use those names. `main` is the
/// file in which the program starts, which is either a driver or `student_main`. A run starts in
/// `start_folder`.
pub(super) fn make_program(
    main: &SurveyedFile,
    student_main: &SurveyedFile,
    files: &[&SurveyedFile],
    language: Arc<Language>,
    mut plan: Plan,
    start_folder: &str,
) -> Program {
    let is_only_file = files.len() == 1;
    let mut copies_by_original_name: HashMap<&String, ProgramFile> = HashMap::new();
    for file in files {
        let copy = ProgramFile::new(file, scratch_name(file, is_only_file));
        copies_by_original_name.insert(&file.source.name, copy);
    }

    for attempt in &mut plan.attempts {
        for source_name in &mut attempt.sources {
            let copy = &copies_by_original_name[&*source_name];
            *source_name = copy.name.clone();
        }
    }

    // `program_files` says what the scratch copy holds. `copied_files` is used to choose which of
    // those files each run gets in its working folder.
    let mut program_files = Vec::new();
    let mut copied_files = Vec::new();
    for &file in files {
        let copy = &copies_by_original_name[&file.source.name];
        program_files.push(copy.clone());
        copied_files.push(CopiedFile {
            original: file,
            scratch_name: &copy.name,
        });
    }
    // A student on Windows may write `#include "Util.h"` for `util.h`. The file then gets a second
    // copy under the name that the code uses, which is called an alias.
    for (alias, real_name) in &plan.aliases {
        program_files.push(ProgramFile {
            name: alias.clone(),
            ..copies_by_original_name[real_name].clone()
        });
    }

    let main_copy = &copies_by_original_name[&main.source.name];
    let student_main_copy = &copies_by_original_name[&student_main.source.name];
    let is_interpreted = is_run_by_interpreter(main_copy, &language);
    Program {
        main: main_copy.name.clone(),
        student_main: student_main_copy.name.clone(),
        run_folder: RunFolder::new(start_folder, &copied_files, is_interpreted),
        language,
        files: program_files,
        plan,
        // A program starts with the defaults for these fields, and callers change them as needed.
        folders: BTreeSet::new(),
        streams: Streams::default(),
        driver: None,
        replaced_files: Vec::new(),
    }
}

/// Whether the run command names the main source file, as `python3 {main}` does. A submitted binary
/// is run by the command `{main}`, so the file must also be checked to be source code.
fn is_run_by_interpreter(main: &ProgramFile, language: &Language) -> bool {
    let run_command = &language.commands.run;
    main.is_code && run_command.iter().any(|word| word.contains("{main}"))
}

/// The name of a file in the scratch copy.
fn scratch_name(file: &SurveyedFile, is_only_file: bool) -> String {
    let source = &file.source;
    if let Some(support) = source.language_support
        && let Some(required_name) = support.required_file_name(source, is_only_file)
    {
        return required_name;
    }
    // A jar always keeps its name, since the plan has put that name on the class path.
    let is_jar = matches!(file.kind, FileKind::Jar { .. });
    if is_jar || !is_only_file {
        return source.name.clone();
    }

    // A program's only file gets a fixed name. Two students who hand in the same code under
    // different names then share their results in the cache.
    let (_, extension) = text::split_extension(&source.name);
    if extension.is_empty() {
        LONE_FILE_STEM.to_owned()
    } else {
        format!("{LONE_FILE_STEM}.{extension}")
    }
}

/// The language of the program that starts in `main`. A script and a binary each get a language
/// that is made up for them, and has only a run command.
fn language_of(main: &SurveyedFile) -> Result<Arc<Language>, Obstacle> {
    match &main.kind {
        FileKind::Source(language) => Ok(language.clone()),
        FileKind::Script {
            interpreter,
            arguments,
        } => {
            let mut run_command = vec![trusted_interpreter(interpreter)?];
            run_command.extend_from_slice(arguments);
            run_command.push("{main}".to_owned());
            Ok(Arc::new(Language::plain("script", run_command)))
        }
        // A jar is compiled already.
        FileKind::Jar { java, .. } => {
            let mut java_without_build = Language::clone(java);
            java_without_build.commands.build.clear();
            Ok(Arc::new(java_without_build))
        }
        FileKind::Unsupported { obstacle, .. } => Err(obstacle.clone()),
        // Any other file is taken to be a binary, which runs by itself.
        _ => {
            let run_command = vec!["{main}".to_owned()];
            Ok(Arc::new(Language::plain("binary", run_command)))
        }
    }
}

/// The command that starts the interpreter which a student's script names.
///
/// The sandbox lets a program read its interpreter's files. If a student could name any tool, they
/// could read files that are not theirs. So we accept only the system's tools and a few well-known
/// interpreters.
fn trusted_interpreter(name: &str) -> Result<String, Obstacle> {
    if name.starts_with("fleetgrade") {
        return Err(Obstacle::RunsTheGrader);
    }
    for system_folder in ["/usr/bin", "/bin"] {
        let path = Path::new(system_folder).join(name);
        if path.is_file() {
            return Ok(path.display().to_string());
        }
    }
    if WELL_KNOWN_INTERPRETERS.contains(&name) {
        return Ok(name.to_owned());
    }
    Err(Obstacle::MissingInterpreter(name.to_owned()))
}
