//! Assembles a *project*: a submission that has its own build, such as a makefile.
//!
//! We do not work out what to compile. We find the project's folder, and the commands in the
//! teacher's settings are run there.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::assembler::Assembler;
use super::kind::FileKind;
use super::program_file::ProgramFile;
use super::recipe::{ProjectCommands, Recipe, SubmitPatterns};
use super::run_folder::{CopiedFile, RunFolder};
use super::survey::SurveyedFile;
use super::value::Program;
use crate::languages::{Attempt, Language, Plan, Recoding, Source, TextOrPaths};
use crate::text::base_name;

/// The names, in lower case, of the files that describe a build.
const BUILD_FILE_NAMES: &[&str] = &[
    "makefile",
    "gnumakefile",
    "cmakelists.txt",
    "cargo.toml",
    "pom.xml",
    "build.sh",
];

/// The folders into which builds often write, without making them first.
const USUAL_OUTPUT_FOLDERS: [&str; 2] = ["obj/", "bin/"];

const LINKER_FOLDER: &str = ".fleetgrade";
/// Clang looks for the first of these. GCC takes the second even before an `ld` of its own.
const LINKER_NAMES: [&str; 2] = ["ld", "real-ld"];

/// Makes the program for a project. Returns `None` if the submission has no code.
pub fn assemble_project(
    commands: &ProjectCommands,
    assembler: &Assembler,
    submitted_files: &[&SurveyedFile],
) -> Option<Program> {
    // A submitted binary may not match the source. It is left out, because `make` would take it to
    // be up to date and would not rebuild it.
    let mut kept_files = submitted_files.to_vec();
    kept_files.retain(|file| !is_binary_or_archive(file));

    let project_folder = find_project_folder(commands, assembler.recipe, &kept_files)?;
    // `make` would take a student's `GNUmakefile` before the teacher's `Makefile`.
    let recipe = assembler.recipe;
    let has_teachers_build = recipe
        .provided_files
        .iter()
        .any(|file| is_build_file_name(&file.name));
    if recipe.test_report.is_some() && has_teachers_build {
        kept_files.retain(|file| !is_build_file(&file.source));
    }
    // This adds the files that the teacher provides to the student's files.
    let merged_files = assembler.merge_provided_files(project_folder, &kept_files);

    // The build happens in a scratch (temporary) copy of the project's folder. A file's name in
    // that copy is its path from the project's folder.
    let mut files = Vec::new();
    for original in &merged_files {
        if let Some(scratch_name) = original.source.name.strip_prefix(project_folder) {
            files.push(CopiedFile {
                original,
                scratch_name,
            });
        }
    }

    let main_name = choose_main_file(&files, &assembler.recipe.submit)?;
    let mut program = Program {
        language: Arc::new(project_language(commands, &files)),
        files: files.iter().map(to_program_file).collect(),
        folders: folders_to_create(&files, submitted_files, project_folder),
        main: main_name.to_owned(),
        student_main: main_name.to_owned(),
        plan: project_plan(&files),
        // The program runs in a folder that holds whatever the build left behind.
        run_folder: RunFolder {
            is_build_output: true,
            ..RunFolder::default()
        },
        streams: assembler.recipe.streams.clone(),
        driver: None,
        replaced_files: assembler.replaced_file_names(&kept_files),
    };
    if recipe.test_report.is_some() {
        add_linker(&mut program);
    }
    Some(program)
}

/// Lets a command such as `make check` start what it has just linked. `linker.sh` says how.
fn add_linker(program: &mut Program) {
    for linker_name in LINKER_NAMES {
        let name = format!("{LINKER_FOLDER}/{linker_name}");
        let script = include_str!("linker.sh").to_owned();
        let linker = SurveyedFile::generated(&name, script, &program.language);
        program.files.push(ProgramFile::new(&linker, name));
    }
    let folder = TextOrPaths::Paths(vec![LINKER_FOLDER.to_owned()]);
    program.plan.environment.insert("COMPILER_PATH", folder);
}

/// All the code of a C++ exercise may be in a header.
fn is_students_code(file: &SurveyedFile) -> bool {
    !file.is_teachers && (file.kind.may_be_program() || file.is_header())
}

fn is_binary_or_archive(file: &SurveyedFile) -> bool {
    match file.kind {
        // A leftover is what an earlier build made, such as `main.o`.
        FileKind::Leftover | FileKind::Binary => true,
        FileKind::Unsupported { is_source, .. } => !is_source,
        _ => false,
    }
}

fn is_build_file(file: &Source) -> bool {
    is_build_file_name(&file.name)
}

fn is_build_file_name(name: &str) -> bool {
    BUILD_FILE_NAMES.contains(&base_name(name).to_lowercase().as_str())
}

/// The folder in which the commands are run, with a `/` at its end.
///
/// This is the outermost folder with a build file, or with a file that the commands name. If there
/// is none, it is the innermost folder that holds all the code.
fn find_project_folder<'a>(
    commands: &ProjectCommands,
    recipe: &Recipe,
    files: &[&'a SurveyedFile],
) -> Option<&'a str> {
    let mut paths = [&commands.build[..], &commands.run].concat();
    // Under a command for tests, a student need hand in no build file, but only `src/calc.c`.
    if recipe.test_report.is_some() {
        paths.extend_from_slice(recipe.submit.patterns());
    }
    let outermost_folder = files
        .iter()
        .filter_map(|file| folder_suggested_by(&file.source, &paths))
        .min_by_key(|folder| folder.matches('/').count());
    if outermost_folder.is_some() {
        return outermost_folder;
    }

    let mut code_files = files.to_vec();
    code_files.retain(|file| is_students_code(file));
    let folders_innermost_first = code_files.first()?.source.enclosing_folders();
    folders_innermost_first.into_iter().find(|folder| {
        code_files
            .iter()
            .all(|file| file.source.folder().starts_with(folder))
    })
}

/// The folder in which the commands must run in order to use `file`, if they do use it. With the
/// command `python3 src/app.py`, the file `lab/src/app.py` suggests `lab/`.
fn folder_suggested_by<'a>(file: &'a Source, paths: &[String]) -> Option<&'a str> {
    if is_build_file(file) {
        return Some(file.folder());
    }
    let folder = paths
        .iter()
        .find_map(|word| file.name.strip_suffix(word.trim_start_matches("./")))?;
    // The word `app.py` must not match `myapp.py`, which would leave `my` as the folder.
    let is_whole_folder_name = folder.is_empty() || folder.ends_with('/');
    is_whole_folder_name.then_some(folder)
}

/// The name of the student's file that stands for the project in reports.
///
/// A file that the teacher asked for is best. After that a source file is preferred, and then a
/// file with a `main`.
fn choose_main_file<'a>(
    files: &[CopiedFile<'a>],
    requested_names: &SubmitPatterns,
) -> Option<&'a str> {
    let best_file = files
        .iter()
        .filter(|file| is_students_code(file.original))
        .min_by_key(|file| {
            let source = &file.original.source;
            let is_requested = requested_names.matches(&source.name);
            let has_main = source.outline().has_main;
            let merits = (is_requested, file.original.is_source(), has_main);
            // This finds the greatest merits. `max_by_key` would settle a tie on the last file,
            // and we want the first.
            Reverse(merits)
        })?;
    Some(best_file.scratch_name)
}

/// A language that is made up for the project. It has the teacher's commands, and the tools and the
/// limits of every language that the project's files are in.
fn project_language(commands: &ProjectCommands, files: &[CopiedFile]) -> Language {
    let mut language = Language::plain("project", commands.run.clone());
    language.commands.build.clone_from(&commands.build);
    for file in files {
        if let Some(file_language) = file.original.language() {
            language.add_tools_of(file_language);
        }
    }
    language
}

/// The plan for building the project. A plan lists attempts, which are the sets of source files to
/// try in turn. A project has one attempt, with every source file.
fn project_plan(files: &[CopiedFile]) -> Plan {
    let sources = files
        .iter()
        .filter(|file| file.original.is_source())
        .map(|file| file.scratch_name.to_owned())
        .collect();
    let attempt = Attempt {
        sources,
        ..Attempt::default()
    };
    Plan {
        attempts: vec![attempt],
        ..Plan::default()
    }
}

fn to_program_file(file: &CopiedFile) -> ProgramFile {
    let mut program_file = ProgramFile::new(file.original, file.scratch_name.to_owned());
    if is_build_file(&file.original.source) {
        program_file.is_code = true;
        // Windows line ends would break a makefile.
        program_file.recoding = Recoding::UnixLineEnds;
    }
    program_file
}

/// The folders that the build may expect to exist.
///
/// A folder such as `obj/` may have been lost, since archives and repositories drop empty folders.
/// A folder that held only binaries is lost too, since we do not copy binaries.
fn folders_to_create(
    files: &[CopiedFile],
    submitted_files: &[&SurveyedFile],
    project_folder: &str,
) -> BTreeSet<String> {
    let build_texts: Vec<&str> = files
        .iter()
        .map(|file| &file.original.source)
        .filter(|source| is_build_file(source))
        .map(|source| source.text.as_str())
        .collect();

    let mut folders = BTreeSet::new();
    if build_texts.iter().any(|text| text.contains("mkdir")) {
        // The build makes its folders, and `mkdir` would fail on a folder that exists.
        return folders;
    }
    for folder in USUAL_OUTPUT_FOLDERS {
        if build_texts.iter().any(|text| text.contains(folder)) {
            folders.insert(folder.to_owned());
        }
    }
    // Each folder that held any submitted file is kept.
    for file in submitted_files {
        if let Some(folder) = file.source.folder().strip_prefix(project_folder) {
            folders.insert(folder.to_owned());
        }
    }
    folders
}
