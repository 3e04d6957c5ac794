//! Plans the build of a C or C++ program that starts in a driver, so that the student's names and
//! the teacher's stay apart.
//!
//! A *fence* is a few preprocessor lines around a student's file. It renames the student's `main`,
//! and their functions that have the names of the teacher's or the library's. After the file it
//! undoes the macros that would change the teacher's code. The student's own text is not touched.
//!
//! Our reading of the files only proposes fences. Each is tried in turn, and the compiler and the
//! linker decide. A name that both sides define is renamed only if the program does not build as it
//! is. Most programs need no fence at all.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::names::{NameSet, Names, is_c_family};
use super::outline::text_without_main;
use super::tokens::{tokens, top_level_functions};
use crate::languages::commands::Commands;
use crate::languages::obstacle::Obstacle;
use crate::languages::plan::{Attempt, Plan, Renaming, RenamingKind, StandIn};
use crate::languages::support::{DrivenFiles, LanguageSupport, Source};
use crate::text::base_name;
use crate::text::line_at;

/// A macro with one of these names is never the exercise.
const RESERVED_WORDS: &str = "NDEBUG assert main scanf fscanf sscanf std cin cout cerr endl \
    bool break case catch char const continue do double else false float for if int long private \
    return short signed sizeof static struct switch throw true try unsigned void while";

/// A student's file without its `main`. A fence would hide that too, but a trial need not compile,
/// and the rules about the source must not see it.
pub fn without_trial(file: &Source, files: &DrivenFiles) -> Option<String> {
    if !files.is_beside_driver(file) {
        return None;
    }
    text_without_main(&file.text)
}

pub fn plan(
    language: &dyn LanguageSupport,
    files: &DrivenFiles,
    commands: &Commands,
) -> Result<Plan, Obstacle> {
    let student_files = student_files_as_linked(files);
    let mut all_files = files.teacher_files.clone();
    all_files.extend(&student_files);
    let mut plan = language.plan(files.driver, &all_files, commands)?;
    // The driver's precompiled headers would be read before the student's files too.
    plan.leading_includes.clear();
    for attempt in &mut plan.attempts {
        search_student_folders_last(attempt, files);
    }

    let plain_attempts = std::mem::take(&mut plan.attempts);
    let fences = propose_fences(files, &plain_attempts[0]);
    for (index, attempt) in order_of_trying(&fences, &plain_attempts) {
        let fence = &fences[index];
        plan.attempts.push(Attempt {
            stand_ins: fence.stand_ins(index, attempt, files, &plan.external_imports),
            renamings: fence.renamings.clone(),
            ..attempt.clone()
        });
    }
    Ok(plan)
}

/// Pairs each fence's index with each attempt. An attempt that leaves out a file can hide a clash
/// from the linker. So such attempts come last, and start with the fence that renames the most.
fn order_of_trying<'a>(fences: &[Fence], attempts: &'a [Attempt]) -> Vec<(usize, &'a Attempt)> {
    let needed_files = &attempts[0].sources;
    let mut complete = Vec::new();
    let mut partial = Vec::new();
    for index in 0..fences.len() {
        for attempt in attempts {
            if needed_files
                .iter()
                .all(|file| attempt.sources.contains(file))
            {
                complete.push((index, attempt));
            } else {
                partial.push((index, attempt));
            }
        }
    }
    partial.sort_by_key(|(index, _)| Reverse(fences[*index].shared_names.len()));
    [complete, partial].concat()
}

/// The student's files as the linker sees them behind a fence, where no symbol of theirs is one of
/// the teacher's. Neither side's file is then left out for the other's.
fn student_files_as_linked(files: &DrivenFiles) -> Vec<Source> {
    let mut teacher_names = NameSet::new();
    for file in files.teacher_files.iter().filter(|file| is_c_family(file)) {
        let symbols = &file.outline().defined_symbols;
        teacher_names.extend(symbols.iter().map(|symbol| symbol.name.clone()));
    }

    let mut linked_files = Vec::new();
    for file in &files.student_files {
        if !is_c_family(file) {
            linked_files.push((*file).clone());
            continue;
        }
        let mut outline = file.outline().clone();
        for symbol in &mut outline.defined_symbols {
            if teacher_names.contains(&symbol.name) {
                symbol.name = renamed(&symbol.name);
                symbol.signature = renamed(&symbol.signature);
            }
        }
        for name in teacher_names.intersection(&file.outline().mentioned_names) {
            outline.mentioned_names.insert(renamed(name));
        }
        // The fence renames any `main` that is left in the file that the driver calls.
        outline.has_main &= file.name != files.student_main.name;
        linked_files.push(file.with_outline(outline));
    }
    linked_files
}

/// Keeps a student's `include/stdio.h` from answering the driver's `#include <stdio.h>`.
fn search_student_folders_last(attempt: &mut Attempt, files: &DrivenFiles) {
    let mut flags = Vec::new();
    for flag in attempt.flags.drain(..) {
        let has_students_file = |folder: &&str| {
            files
                .student_files
                .iter()
                .any(|file| file.name.starts_with(folder))
        };
        match flag.strip_prefix("-I./").filter(has_students_file) {
            Some(folder) => {
                flags.extend([
                    format!("-iquote./{folder}"),
                    format!("-idirafter./{folder}"),
                ]);
            }
            None => flags.push(flag),
        }
    }
    attempt.flags = flags;
}

/// The fences to try, with the least renaming first. One of them is empty, and changes nothing.
fn propose_fences(files: &DrivenFiles, first_attempt: &Attempt) -> Vec<Fence> {
    let mut used_files = files.student_files.clone();
    used_files.retain(|file| {
        let is_header = file
            .language_support
            .is_some_and(|support| support.name() == "header");
        is_header || is_compiled(file, first_attempt, files)
    });
    let mut included_files = used_files.clone();
    included_files.retain(|file| is_included_by_driver(file, files));
    let is_joined = is_included_by_driver(files.student_main, files);

    let student = Names::of(used_files.iter().copied());
    let teacher = Names::of(files.teacher_files.iter().copied());
    let mut basic_fence = Fence {
        hides_main: student.mentions.contains("main"),
        ..Fence::default()
    };
    if !included_files.is_empty() {
        basic_fence.undone_macros = harmful_macros(&student, &teacher);
    }
    // A joined driver declares nothing, so a function named `abs` may well be the exercise.
    if !is_joined {
        let library_names = teacher.library_names_among(&student.globals, &student);
        basic_fence.library_names = &library_names - &Names::of(included_files).outer_words;
    }

    let exported_functions = &student.exported - &student.variables;
    let called_functions = &(&basic_fence.library_names & &exported_functions) & &teacher.mentions;
    basic_fence.renamings = locate(
        &called_functions,
        RenamingKind::LibraryFunction,
        &used_files,
    );

    let common_variables = &teacher.variables & &student.variables;
    let name_sets = sets_to_rename(files, &student, &teacher);
    let proposals = name_sets.into_iter().map(|shared_names| {
        let mut fence = basic_fence.clone();
        let variables = &shared_names & &common_variables;
        fence.renamings.extend(locate(
            &variables,
            RenamingKind::SharedVariable,
            &used_files,
        ));
        Fence {
            shared_names,
            ..fence
        }
    });
    let mut fences = Vec::new();
    for fence in proposals.chain([Fence::default()]) {
        if !fences.contains(&fence) {
            fences.push(fence);
        }
    }
    fences
}

/// The sets of names that a fence may rename, in the order in which they are tried.
fn sets_to_rename(files: &DrivenFiles, student: &Names, teacher: &Names) -> [NameSet; 6] {
    let is_joined = is_included_by_driver(files.student_main, files);
    // In one file every name counts. Between files, only those that the linker sees.
    let mut teacher_names = teacher.exported.clone();
    let mut student_names = student.globals.clone();
    if is_joined {
        teacher_names = &teacher.globals | &teacher.types;
        student_names.extend(student.types.clone());
    }
    let common_names = &teacher_names & &student_names;
    let common_variables = &teacher.variables & &student.variables;
    // Between files, an `inline` function would replace its namesake with no error.
    let mut silent_clashes = NameSet::new();
    if !is_joined {
        silent_clashes = &common_names & &(&teacher.inline | &student.inline);
    }
    [
        &silent_clashes - &common_variables,
        &common_names - &common_variables,
        common_names,
        names_with_equal_signatures(files),
        &teacher_names & &student.outer_words,
        NameSet::new(),
    ]
}

/// Finds where the student's files define each of these names.
fn locate(names: &NameSet, kind: RenamingKind, student_files: &[&Source]) -> Vec<Renaming> {
    let mut renamings = Vec::new();
    for name in names {
        let defines_name = |file: &&&Source| Names::of([**file]).globals.contains(name);
        let Some(file) = student_files.iter().find(defines_name) else {
            continue;
        };
        // A function's definition is preferred to its prototype.
        let tokens = tokens(&file.text);
        let function_names = top_level_functions(&tokens)
            .into_iter()
            .map(|function| function.name);
        let mut candidates = function_names.chain(tokens.iter().copied());
        let token = candidates.find(|token| token.text == name);
        renamings.push(Renaming {
            kind,
            name: name.clone(),
            file: file.name.clone(),
            line: token.map_or(1, |token| line_at(&file.text, token.offset)),
        });
    }
    renamings
}

/// The student's macros that would change the meaning of the teacher's code.
fn harmful_macros(student: &Names, teacher: &Names) -> NameSet {
    let mut macros = student.macros.clone();
    macros.retain(|name| {
        let teachers_names = [&teacher.globals, &teacher.types, &teacher.locals];
        RESERVED_WORDS.split_whitespace().any(|word| word == name)
            || teachers_names.iter().any(|names| names.contains(name))
    });
    macros.extend(teacher.library_names_among(&student.macros, student));
    if macros.contains("NDEBUG") {
        macros.insert("assert".to_owned());
    }
    macros
}

/// The names that the student's main file shares with the teacher, apart from mere overloads.
fn names_with_equal_signatures(files: &DrivenFiles) -> NameSet {
    let mut names = NameSet::new();
    for symbol in &files.student_main.outline().defined_symbols {
        let is_teachers_too = |file: &&Source| file.outline().defined_symbols.contains(symbol);
        let is_word = !symbol.name.starts_with("operator") && symbol.name != "main";
        if is_word && files.teacher_files.iter().any(is_teachers_too) {
            names.insert(symbol.name.clone());
        }
    }
    names
}

fn is_compiled(file: &Source, attempt: &Attempt, files: &DrivenFiles) -> bool {
    file.name == files.student_main.name || attempt.sources.contains(&file.name)
}

fn is_included_by_driver(file: &Source, files: &DrivenFiles) -> bool {
    let includes = &files.driver.outline().imports;
    includes.iter().any(|path| names_file(path, file))
}

fn names_file(included_path: &str, file: &Source) -> bool {
    base_name(included_path).eq_ignore_ascii_case(file.base_name())
}

/// The name that a fence gives to one of the student's.
pub fn renamed(name: &str) -> String {
    format!("students_{name}")
}

#[derive(Clone, Default, PartialEq)]
struct Fence {
    /// The names that the teacher's code defines too.
    shared_names: NameSet,
    /// The names of library functions that the student defines.
    library_names: NameSet,
    undone_macros: NameSet,
    hides_main: bool,
    /// Those of the renamings that are guesses.
    renamings: Vec<Renaming>,
}

impl Fence {
    /// The files that put this fence around each of the student's files in an attempt. A file that
    /// is compiled gets a stand-in that includes it. A file that the driver includes is fenced in a
    /// copy of the driver.
    fn stand_ins(
        &self,
        fence_index: usize,
        attempt: &Attempt,
        files: &DrivenFiles,
        system_headers: &NameSet,
    ) -> BTreeMap<String, StandIn> {
        let mut stand_ins = BTreeMap::new();
        if *self == Self::default() {
            return stand_ins;
        }
        let mut add_stand_in = |file: &Source, text: String| {
            // The dot keeps the file out of a build command's `*.c`.
            let name = format!("{}.fence{fence_index}-{}", file.folder(), file.base_name());
            stand_ins.insert(file.name.clone(), StandIn { name, text });
        };

        for file in &files.student_files {
            if is_compiled(file, attempt, files) && !is_included_by_driver(file, files) {
                let include_line = format!("#include {}", quoted(file.base_name()));
                add_stand_in(file, self.around(&include_line, file, system_headers));
            }
        }
        if let Some(text) = self.fenced_driver(files, system_headers) {
            add_stand_in(files.driver, text);
        }
        stand_ins
    }

    /// The driver's text with a fence around each `#include` of a student's file, if it has any.
    fn fenced_driver(&self, files: &DrivenFiles, system_headers: &NameSet) -> Option<String> {
        let driver = files.driver;
        let mut text = format!("#line 1 {}\n", quoted(&driver.name));
        let mut copied_length = 0;
        for token in tokens(&driver.text) {
            if let Some(("include", path)) = token.directive()
                && path.starts_with('"')
                && let mut student_files = files.student_files.iter()
                && let Some(file) =
                    student_files.find(|file| names_file(path.trim_matches('"'), file))
            {
                text += &driver.text[copied_length..token.offset];
                text += &self.around(token.text, file, system_headers);
                copied_length = token.range().end;
                text += &format!("#line {}", line_at(&driver.text, copied_length) + 1);
            }
        }
        (copied_length > 0).then(|| text + &driver.text[copied_length..])
    }

    fn around(&self, include_line: &str, file: &Source, system_headers: &NameSet) -> String {
        let mut before = String::new();
        // C++'s headers are read first, since they have members with names such as `swap`.
        for header in &file.outline().imports {
            if !self.shared_names.is_empty() && system_headers.contains(header) {
                before += &format!(
                    "#if defined __cplusplus && __has_include(<{header}>)\n\
                     #include <{header}>\n#endif\n"
                );
            }
        }

        let mut after = String::new();
        let mut saved_names = &(&self.shared_names | &self.library_names) | &self.undone_macros;
        saved_names.insert("main".to_owned());
        for name in &saved_names {
            before += &format!("#pragma push_macro(\"{name}\")\n");
            after += &format!("#undef {name}\n#pragma pop_macro(\"{name}\")\n");
        }

        for name in &self.shared_names {
            before += &format!("#define {name} {}\n", renamed(name));
        }
        for name in &self.library_names {
            // C++'s headers undefine such macros. There the name is changed only for the linker.
            let new_name = renamed(name);
            before += &format!(
                "#ifdef __cplusplus\n#pragma redefine_extname {name} {new_name}\n\
                 #else\n#define {name} {new_name}\n#endif\n"
            );
        }
        if self.hides_main {
            before += &format!("#define main {}\n", renamed("main"));
        }
        format!("{before}{include_line}\n{after}")
    }
}

/// A file's name as a string literal.
fn quoted(name: &str) -> String {
    serde_json::json!(name).to_string()
}
