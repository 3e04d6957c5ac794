//! Works out which files make up a Java program, and which class it starts in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::parsed_file::ParsedFile;
use crate::languages::commands::Commands;
use crate::languages::obstacle::Obstacle;
use crate::languages::plan::{BUILT_NAME, Plan, TextOrPaths};
use crate::languages::reach::{nearest_first, reachable_files};
use crate::languages::support::{DrivenFiles, LanguageSupport, Source};

/// From this release of Java on, `main` needs no class, no `public`, no `static` and no parameter.
const RELAXED_MAIN_RELEASE: u32 = 25;
const CLASS_PATH_PLACEHOLDER: &str = "{classpath}";

/// The plan for the program that starts in `main`.
///
/// A submission may hold several copies of a project, each with its own source tree such as `src/`.
/// So the plan has three attempts to build the program, which are tried in order.
/// The first attempt builds `main` with the files that it needs from its own tree. The second
/// attempt takes such files from anywhere in the submission. The last builds `main` alone.
pub fn plan_for_sources(
    java: &dyn LanguageSupport,
    main: &Source,
    files: &[&Source],
    commands: &Commands,
) -> Result<Plan, Obstacle> {
    let java_files = files
        .iter()
        .copied()
        .filter(|file| file.is_in_language(java));
    // These are the Java files other than `main`, with those in the nearest folders first.
    let other_files = nearest_first(main, java_files);

    let main_root = source_root(main);
    let mut files_in_same_tree = other_files.clone();
    files_in_same_tree.retain(|file| source_root(file) == main_root);

    let needed_in_same_tree = reachable_files(main, &files_in_same_tree, depends_on);
    let needed_anywhere = reachable_files(main, &other_files, depends_on);
    let mut plan = Plan::from_source_lists(&[&needed_in_same_tree, &needed_anywhere, &[main]]);

    let parsed_main = ParsedFile::new(&main.text);
    let main_class = choose_main_class(&parsed_main, commands)?;
    if parsed_main.starts_in_relaxed_main(&main_class) {
        plan.min_major_version = Some(RELAXED_MAIN_RELEASE);
    }
    plan.placeholders = placeholders(main_class, files, commands);
    for file in &needed_in_same_tree {
        plan.external_imports
            .extend(file.outline().imports.iter().cloned());
    }
    Ok(plan)
}

/// The plan for a program that starts in a driver, which is the teacher's code that calls the
/// student's.
pub fn plan_with_driver(
    java: &dyn LanguageSupport,
    files: &DrivenFiles,
    commands: &Commands,
) -> Result<Plan, Obstacle> {
    // A driver may find the student's class by reflection. What that class needs is built too.
    let mut outline = files.driver.outline().clone();
    let package_parts = package_prefix(files.student_main).split_terminator('.');
    let names = package_parts.chain([files.student_main.stem()]);
    outline.mentioned_names.extend(names.map(str::to_owned));
    let driver = files.driver.with_outline(outline);
    let mut plan = plan_for_sources(java, &driver, &files.all(), commands)?;

    // The student's jars come last, so that they hide no class of the teacher's libraries.
    if let Some(TextOrPaths::Paths(class_path)) = plan.placeholders.get_mut(CLASS_PATH_PLACEHOLDER)
    {
        class_path.sort_by_key(|path| files.student_files.iter().any(|file| file.name == *path));
    }
    Ok(plan)
}

/// The values of `{class}` and `{classpath}` in Java's commands. The class path has the built
/// classes, then the submission's jars, and then the teacher's libraries.
pub fn placeholders(
    main_class: String,
    files: &[&Source],
    commands: &Commands,
) -> BTreeMap<&'static str, TextOrPaths> {
    let built_classes_folder = BUILT_NAME.to_owned();
    let mut class_path = vec![built_classes_folder];
    for file in files {
        if file.name.ends_with(".jar") {
            class_path.push(file.name.clone());
        }
    }
    for library in &commands.class_path {
        class_path.push(library.display().to_string());
    }

    BTreeMap::from([
        ("{class}", TextOrPaths::Text(main_class)),
        (CLASS_PATH_PLACEHOLDER, TextOrPaths::Paths(class_path)),
    ])
}

/// The ready-built jars and folders on a plan's class path.
pub fn libraries(plan: &Plan, scratch_folder: &Path) -> Vec<PathBuf> {
    let Some(TextOrPaths::Paths(class_path)) = plan.placeholders.get(CLASS_PATH_PLACEHOLDER) else {
        return Vec::new();
    };
    class_path
        .iter()
        .filter(|entry| *entry != BUILT_NAME)
        .map(|entry| scratch_folder.join(entry))
        .collect()
}

/// The full name of the class that the program starts in.
fn choose_main_class(main: &ParsedFile, commands: &Commands) -> Result<String, Obstacle> {
    // Recent Java allows a `main` with no class around it, and makes up a class for that file.
    if main.has_main_outside_any_class() {
        return Ok("Main".to_owned());
    }

    // These are the full names of the file's classes that have a `main` method.
    let main_classes = main.main_classes();
    let mut preferred_names = Vec::new();
    if let Some(name_in_settings) = &commands.main_class {
        preferred_names.push(name_in_settings.as_str());
    }
    if let Some(public_class) = main.public_class() {
        preferred_names.push(public_class);
    }
    preferred_names.push("Main");

    let preferred_class = preferred_names
        .into_iter()
        .find_map(|name| find_class(&main_classes, name));
    // A stray brace can leave `main` outside its class. That `main` is listed with an empty class
    // name, which cannot be run.
    if let Some(class) = preferred_class
        && !class.is_empty()
    {
        return Ok(class.clone());
    }
    if main_classes.len() > 1 {
        return Err(Obstacle::SeveralMainClasses(main_classes));
    }
    if let Some(only_class) = main_classes.first()
        && !only_class.is_empty()
    {
        return Ok(only_class.clone());
    }

    // We can see no `main` inside a class, so we guess, and Java's tools say what is wrong.
    let guessed_class = main.public_class().unwrap_or("Main");
    Ok(format!("{}{guessed_class}", main.package_prefix()))
}

/// The first of `full_names` that `name` means, with or without its package. For example, `Main`
/// means `app.Main`.
pub fn find_class<'a>(full_names: &'a [String], name: &str) -> Option<&'a String> {
    let suffix = format!(".{name}");
    full_names
        .iter()
        .find(|full_name| *full_name == name || full_name.ends_with(&suffix))
}

/// Whether `using_file` can see the package of `file`, and mentions one of the classes in `file`.
pub fn depends_on(using_file: &Source, file: &Source) -> bool {
    let mentions = &using_file.outline().mentioned_names;

    let package = package_prefix(file);
    let is_same_package = package == package_prefix(using_file);
    // A file that imports from `app.util` mentions both `app` and `util`.
    let mentions_package = package
        .split_terminator('.')
        .all(|part| mentions.contains(part));
    let sees_package = is_same_package || mentions_package;

    // We may find no classes in a file with syntax errors. So a mention of `Stack` is enough for
    // `Stack.java` to be built, and the student is then shown those errors.
    let classes = &file.outline().defined_symbols;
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
pub fn package_prefix(file: &Source) -> &str {
    let Some(class) = file.outline().defined_symbols.first() else {
        return "";
    };
    // A class's signature is its full name, such as `app.util.Stack`.
    class
        .signature
        .strip_suffix(&class.name)
        .unwrap_or_default()
}
