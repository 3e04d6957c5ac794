//! Puts a student's Python files where the teacher's tests import them from.
//!
//! A *wanted* file is one that the tests import, such as `calc.py`. The student's may have another
//! name or lie in another folder. The *root* is the folder in which the tests are put.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::framework::Framework;
use crate::languages::plan::Plan;
use crate::languages::python::language::Python;
use crate::languages::python::{harness, imports};
use crate::languages::reach::nearest_first;
use crate::languages::support::{LanguageSupport, Source, folder_part};
use crate::languages::unit_tests::{Arrangement, TestFile, TestedFiles};
use crate::text::{base_name, split_extension};

/// `imports` are the modules that the tests name, such as `calc` and `calc.add`.
pub fn arrange(
    files: &TestedFiles,
    imports: &[String],
    frameworks: &[(&TestFile, Framework)],
) -> Arrangement {
    let mut root = String::new();
    let mut new_names = BTreeMap::new();
    if let Some(main) = files.student_main {
        let main_name;
        (root, main_name) = place_main_file(main, imports, files);
        new_names.insert(main.name.as_str(), main_name);
        place_other_wanted_files(main, &root, files, &mut new_names);
    }

    let mut helpers: Vec<Source> = Vec::new();
    for file in &files.provided_files {
        helpers.push(file.with_name(format!("{root}{}", file.name)));
    }
    let mut teacher_names: Vec<&str> = Vec::new();
    teacher_names.extend(files.provided_files.iter().map(|file| file.name.as_str()));
    teacher_names.retain(|name| name.ends_with(".py") || name.ends_with(".ini"));
    for file in files.test_files {
        if !frameworks.contains(&(file, Framework::Doctest)) {
            teacher_names.push(&file.name);
        }
    }

    let mut student_files = Vec::new();
    for file in &files.student_files {
        let is_replaced = new_names.values().any(|name| *name == file.name);
        student_files.push(match new_names.get(file.name.as_str()) {
            Some(name) => Some(file.with_name(name.clone())),
            None if is_replaced || would_steer_tests(file, &root, &teacher_names) => None,
            None => Some(Source::clone(file)),
        });
    }

    let mut modules: Vec<&Source> = student_files.iter().flatten().collect();
    modules.retain(|file| file.is_in_language(&Python));
    let arguments = json!({
        "root_name": root,
        "student_files": Vec::from_iter(modules.iter().map(|file| &file.name)),
        "import_folders": import_folders(&root, &new_names),
        "wanted_modules": Vec::from_iter(files.wanted_files.iter().map(|name| module_name(name))),
        "teacher_files": teacher_names,
        "frameworks": BTreeMap::from_iter(frameworks.iter().map(|(file, kind)| (&file.name, kind))),
    });
    modules.extend(helpers.iter().filter(|file| file.is_in_language(&Python)));
    Arrangement {
        plan: plan_build(&modules, &root, imports, &new_names),
        runner_files: vec![(harness::FILE_NAME, harness::for_tests(&arguments))],
        student_files,
        root,
    }
}

/// The `src.calc` of both `src/calc.py` and `src/calc/__init__.py`.
fn module_name(path: &str) -> String {
    let (stem, _) = split_extension(path);
    stem.trim_end_matches("/__init__").replace('/', ".")
}

/// Returns the root, and the name that the student's main file gets.
fn place_main_file(main: &Source, imports: &[String], files: &TestedFiles) -> (String, String) {
    let defined_names = defined_names(main);
    // `from calc import add` names `calc.add`, which is a module only if it defines no `add`.
    let is_imported = |module: &String| {
        let is_wanted = files
            .wanted_files
            .contains(&(module.replace('.', "/") + ".py"));
        let is_in_wanted_package = files
            .wanted_files
            .iter()
            .any(|wanted| module.starts_with(&(module_name(wanted) + ".")));
        is_wanted
            || (is_in_wanted_package
                && imports.contains(module)
                && !defined_names.contains(main.stem()))
    };
    for folder in main.enclosing_folders() {
        if is_imported(&module_name(&main.name[folder.len()..])) {
            return (folder.to_owned(), main.name.clone());
        }
    }

    let root = main.folder();
    let own_ending = format!(".{}", main.stem());
    let in_package = imports
        .iter()
        .find(|module| module.ends_with(&own_ending) && is_imported(module));
    let path = match in_package {
        Some(module) => module.replace('.', "/") + ".py",
        None => likeliest_wanted_file(main, files).to_owned(),
    };
    (root.to_owned(), format!("{root}{path}"))
}

fn defined_names(file: &Source) -> BTreeSet<String> {
    let definitions = Python
        .dialect()
        .map(|dialect| dialect.definitions(&file.text));
    let names = definitions.into_iter().flatten();
    names.map(|definition| definition.name).collect()
}

/// The wanted file whose name is most like that of `main`, or else one that the student lacks.
fn likeliest_wanted_file<'a>(main: &'a Source, files: &TestedFiles<'a>) -> &'a str {
    let is_handed_in = |wanted: &str| {
        let mut student_files = files.student_files.iter();
        student_files.any(|file| is_named_like(file, wanted))
    };
    let likeliest = files.wanted_files.iter().rev().max_by_key(|wanted| {
        let shared_length = if is_named_like(main, wanted) {
            wanted.len()
        } else {
            0
        };
        (shared_length, !is_handed_in(wanted))
    });
    likeliest.map_or(main.base_name(), String::as_str)
}

/// `Calc.py` and `calc (1).py` are named like `calc.py`, and `test_calc.py` is not.
fn is_named_like(file: &Source, wanted: &str) -> bool {
    let (wanted_stem, _) = split_extension(base_name(wanted));
    file.is_in_language(&Python)
        && file
            .stem()
            .to_lowercase()
            .contains(&wanted_stem.to_lowercase())
        && (file.stem() == wanted_stem || !imports::is_named_as_tests(&file.name))
}

/// Gives each wanted name that is still free to the nearest file that is named like it.
fn place_other_wanted_files<'a>(
    main: &Source,
    root: &str,
    files: &TestedFiles<'a>,
    new_names: &mut BTreeMap<&'a str, String>,
) {
    let other_files = nearest_first(main, files.student_files.iter().copied());
    let is_wanted_as_it_is = |file: &Source| {
        let path = file.name.strip_prefix(root);
        files
            .wanted_files
            .iter()
            .any(|wanted| Some(wanted.as_str()) == path)
    };
    for wanted in files.wanted_files {
        let name = format!("{root}{wanted}");
        let package = format!("{}/", split_extension(&name).0);
        if new_names
            .values()
            .any(|taken| *taken == name || taken.starts_with(&package))
        {
            continue;
        }
        let exact_file = other_files.iter().find(|file| file.name == name);
        let similar_file = other_files.iter().find(|file| {
            is_named_like(file, wanted)
                && !is_wanted_as_it_is(file)
                && !new_names.contains_key(file.name.as_str())
        });
        if let Some(file) = exact_file.or(similar_file) {
            new_names.insert(&file.name, name);
        }
    }
}

/// Whether a student's file would change how the tests are found or run, or be taken for one of the
/// teacher's.
fn would_steer_tests(file: &Source, root: &str, teacher_names: &[&str]) -> bool {
    let path = file.name.strip_prefix(root).unwrap_or_default();
    let is_in_folder_of_tests = teacher_names.iter().any(|name| {
        let folder = folder_part(name);
        folder.to_lowercase().starts_with("test") && path.starts_with(folder)
    });
    let takes_teachers_place = teacher_names
        .iter()
        .any(|name| path == *name || harness::shadows(path, name));
    file.base_name() == "conftest.py"
        || path == "__init__.py"
        || takes_teachers_place
        || (is_in_folder_of_tests && file.is_in_language(&Python))
}

/// The folders in which imports are looked up, in order. A file that was moved must still find its
/// neighbours, and an IDE lets `src/calc.py` import `src.util`.
fn import_folders(root: &str, new_names: &BTreeMap<&str, String>) -> Vec<String> {
    let mut folders = vec![root.to_owned()];
    for (old_name, new_name) in new_names {
        folders.extend([old_name, new_name.as_str()].map(|name| folder_part(name).to_owned()));
    }
    for (slash_index, _) in root.rmatch_indices('/').skip(1) {
        folders.push(root[..=slash_index].to_owned());
    }
    folders.push(String::new());
    let mut seen = BTreeSet::new();
    folders.retain(|folder| seen.insert(folder.clone()));
    folders
}

/// The build only checks syntax. It passes if any one of the wanted files is sound, so that a slip in
/// another costs only the tests that import that one.
fn plan_build(
    modules: &[&Source],
    root: &str,
    imports: &[String],
    new_names: &BTreeMap<&str, String>,
) -> Plan {
    let mut tested_files = modules.to_vec();
    tested_files.retain(|file| new_names.values().any(|name| *name == file.name));
    let mut plans: Vec<Plan> = tested_files
        .iter()
        .map(|file| imports::plan(file, modules))
        .collect();

    let mut all_names = BTreeSet::new();
    let mut plan = Plan::from_sources(&[]);
    for part in &mut plans {
        all_names.extend(part.attempts[0].sources.iter().cloned());
        plan.attempts.extend(part.attempts.pop());
        plan.external_imports.append(&mut part.external_imports);
    }
    for file in modules {
        let path = file.name.strip_prefix(root).unwrap_or_default();
        if imports.contains(&module_name(path)) {
            all_names.insert(file.name.clone());
        }
    }
    plan.attempts[0].sources = all_names.into_iter().collect();
    plan
}
