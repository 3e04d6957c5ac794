//! Works out which files make up a Java program, and which class it starts in.

use std::collections::BTreeMap;

use super::parsed_file::ParsedFile;
use crate::languages::commands::Commands;
use crate::languages::obstacle::Obstacle;
use crate::languages::plan::{BUILT_NAME, Plan, Value};
use crate::languages::reach::{nearest_first, reachable_files};
use crate::languages::support::{Source, Support};

/// From this release of Java on, `main` needs no class, no `static` and no parameter.
const BARE_MAIN_RELEASE: u32 = 25;

/// The plan for the program that starts in `main`.
///
/// It first tries the needed files of `main`'s own source tree, then the needed files from anywhere
/// in the submission, and last `main` alone.
pub fn plan_for_sources(
    java: &dyn Support,
    main: &Source,
    files: &[&Source],
    commands: &Commands,
) -> Result<Plan, Obstacle> {
    let java_files = files
        .iter()
        .copied()
        .filter(|file| file.is_in_language(java));
    let other_files = nearest_first(main, java_files);

    let main_root = source_root(main);
    let mut files_in_same_tree = other_files.clone();
    files_in_same_tree.retain(|file| source_root(file) == main_root);

    let needed_in_same_tree = reachable_files(main, &files_in_same_tree, needs);
    let needed_anywhere = reachable_files(main, &other_files, needs);
    let mut plan = Plan::from_source_lists(&[&needed_in_same_tree, &needed_anywhere, &[main]], &[]);

    let parsed_main = ParsedFile::new(&main.text);
    let main_class = choose_main_class(&parsed_main, commands)?;
    plan.placeholders = placeholders(main_class, files, commands);
    for file in &needed_in_same_tree {
        plan.imports.extend(file.outline().imports.iter().cloned());
    }
    if parsed_main.has_only_a_bare_main() {
        plan.least_release = Some(BARE_MAIN_RELEASE);
    }
    Ok(plan)
}

/// The values of `{class}` and `{classpath}` in Java's commands. The class path has the built
/// classes, then the submission's jars, and then the teacher's libraries.
pub fn placeholders(
    main_class: String,
    files: &[&Source],
    commands: &Commands,
) -> BTreeMap<&'static str, Value> {
    let mut class_path = vec![BUILT_NAME.to_owned()];
    for file in files {
        if file.name.ends_with(".jar") {
            class_path.push(file.name.clone());
        }
    }
    for library in &commands.class_path {
        class_path.push(library.display().to_string());
    }

    BTreeMap::from([
        ("{class}", Value::Text(main_class)),
        ("{classpath}", Value::Paths(class_path)),
    ])
}

/// The full name of the class that the program starts in.
fn choose_main_class(main: &ParsedFile, commands: &Commands) -> Result<String, Obstacle> {
    if main.has_main_outside_any_class() {
        return Ok("Main".to_owned());
    }

    let main_classes = main.main_classes();
    let preferred_names = [
        commands.main_class.as_deref(),
        main.public_class(),
        Some("Main"),
    ];
    let preferred_class = preferred_names
        .into_iter()
        .flatten()
        .find_map(|name| find_class(&main_classes, name));
    // A class name is empty where a stray brace has left `main` outside its class.
    if let Some(class) = preferred_class
        && !class.is_empty()
    {
        return Ok(class.clone());
    }

    match &main_classes[..] {
        [only_class] if !only_class.is_empty() => Ok(only_class.clone()),
        // We can see no `main` inside a class, so we guess, and Java's tools say what is wrong.
        [] | [_] => {
            let class = main.public_class().unwrap_or("Main");
            Ok(format!("{}{class}", main.package_prefix()))
        }
        _ => Err(Obstacle::SeveralMainClasses(main_classes)),
    }
}

/// The first of `full_names` that `name` means, with or without its package. For example, `Main`
/// means `app.Main`.
pub fn find_class<'a>(full_names: &'a [String], name: &str) -> Option<&'a String> {
    let suffix = format!(".{name}");
    full_names
        .iter()
        .find(|full_name| *full_name == name || full_name.ends_with(&suffix))
}

/// Whether `user` needs `file`: it can see the file's package, and mentions one of its classes.
fn needs(user: &Source, file: &Source) -> bool {
    let mentions = &user.outline().mentions;

    let package = package_prefix(file);
    let sees_package = package == package_prefix(user)
        || package
            .split_terminator('.')
            .all(|part| mentions.contains(part));

    // A file that does not parse defines nothing. Its stem counts too, so that its errors are
    // shown.
    let classes = &file.outline().defines;
    let mentions_class = mentions.contains(file.stem())
        || classes.iter().any(|class| mentions.contains(&class.name));

    sees_package && mentions_class
}

/// The folder from which a file's package starts. For `src/app/Main.java` in the package `app`, it
/// is `src/`.
fn source_root(file: &Source) -> &str {
    let package_folders = package_prefix(file).replace('.', "/");
    file.folder()
        .strip_suffix(&package_folders)
        .unwrap_or(file.folder())
}

/// A file's package with a dot after it, such as `app.util.`. It is empty if there is no package.
fn package_prefix(file: &Source) -> &str {
    let Some(class) = file.outline().defines.first() else {
        return "";
    };
    // A class's signature is its package followed by its name.
    class
        .signature
        .strip_suffix(&class.name)
        .unwrap_or_default()
}
