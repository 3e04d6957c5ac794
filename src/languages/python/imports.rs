//! Follows a Python program's imports, to find which of the submission's files it is made of.

use std::collections::{BTreeSet, HashMap};

use tree_sitter::Node;

use crate::languages::plan::{Plan, TextOrPaths};
use crate::languages::support::Source;
use crate::languages::syntax::Syntax;
use crate::text::{base_name, split_extension};

/// Plans how to build and run the program that starts in `main`. Python needs no compiling, so the
/// build only checks the syntax of the program's files.
pub fn plan(main: &Source, python_files: &[&Source]) -> Plan {
    let imports = follow_imports(main, python_files);

    // The plan has two lists of files, which the build tries in turn. The first has every file that
    // might be imported. But a syntax error does no harm in a module that is never really loaded.
    // So the second list has only the main file and the modules that it imports unconditionally.
    let certain_modules = unconditional_imports(main);
    let mut certain_files = imports.files.clone();
    certain_files.retain(|file| file.name == main.name || certain_modules.contains(file.stem()));

    let mut plan = Plan::from_source_lists(&[&imports.files, &certain_files]);
    plan.external_imports = imports.external_packages;
    if !imports.outer_folders.is_empty() {
        // The set is sorted, so it has `a/` before `a/b/`. The deeper folder must be searched
        // first.
        let deepest_first = imports.outer_folders.into_iter().rev().collect();
        plan.environment
            .insert("PYTHONPATH", TextOrPaths::Paths(deepest_first));
    }
    plan
}

/// Everything that a program imports, directly or indirectly.
struct Imports<'a> {
    /// The main file, followed by the submission's modules that are imported.
    files: Vec<&'a Source>,
    /// The folders above the main file's in which modules were found. Python must search them too.
    outer_folders: BTreeSet<String>,
    /// The imported packages that are not in the submission.
    external_packages: BTreeSet<String>,
}

fn follow_imports<'a>(main: &'a Source, python_files: &[&'a Source]) -> Imports<'a> {
    let files_by_name: HashMap<&str, &Source> = python_files
        .iter()
        .map(|&file| (file.name.as_str(), file))
        .collect();
    // An IDE lets `src/main.py` import `src.logic`, so we search the outer folders too.
    let search_folders = main.enclosing_folders();

    let mut imports = Imports {
        files: vec![main],
        outer_folders: BTreeSet::new(),
        external_packages: BTreeSet::new(),
    };
    // `imports.files` is also the queue of files whose imports are still to be followed.
    let mut next_index = 0;
    while let Some(&importer) = imports.files.get(next_index) {
        // A file's outline is a summary of what the file defines and imports.
        for module_name in &importer.outline().imports {
            let Some((folder, module)) = find_module(module_name, &search_folders, &files_by_name)
            else {
                let package = module_name.split('.').next().unwrap_or_default();
                imports.external_packages.insert(package.to_owned());
                continue;
            };
            if folder != main.folder() {
                imports.outer_folders.insert(folder.to_owned());
            }
            if !imports.files.iter().any(|file| file.name == module.name) {
                imports.files.push(module);
            }
        }
        next_index += 1;
    }
    imports
}

/// Looks for a module in each of `search_folders`. Returns the first folder that has the module,
/// and the module's file.
fn find_module<'folder, 'file>(
    module_name: &str,
    search_folders: &[&'folder str],
    files_by_name: &HashMap<&str, &'file Source>,
) -> Option<(&'folder str, &'file Source)> {
    let module_path = module_name.replace('.', "/");
    for &folder in search_folders {
        for ending in [".py", "/__init__.py"] {
            let file_name = format!("{folder}{module_path}{ending}");
            if let Some(&file) = files_by_name.get(file_name.as_str()) {
                return Some((folder, file));
            }
        }
    }
    None
}

/// The modules that a file imports outside any function or condition. Each is given by the last
/// part of its name, as `logic` for `src.logic`.
fn unconditional_imports(file: &Source) -> BTreeSet<String> {
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, &file.text);
    let mut last_parts = BTreeSet::new();
    for statement in syntax.top_level_nodes() {
        for module_name in imported_modules(&syntax, statement) {
            let last_part = module_name.rsplit('.').next().unwrap_or_default();
            last_parts.insert(last_part.to_owned());
        }
    }
    last_parts
}

/// The modules that a statement may load. `from a import b` gives both `a` and `a.b`, since `b` may
/// be a module. Any statement other than an import gives none.
pub fn imported_modules(syntax: &Syntax, statement: Node) -> Vec<String> {
    if !matches!(
        statement.kind(),
        "import_statement" | "import_from_statement"
    ) {
        return Vec::new();
    }

    // This is the part after `from`, without the dots of a relative import. It may be empty.
    let package = syntax
        .field_text(statement, "module_name")
        .trim_start_matches('.');
    let mut modules = vec![package.to_owned()];
    for imported in statement.children_by_field_name("name", &mut statement.walk()) {
        // With no package, as in `import math`, this gives `.math`, so the dot is trimmed.
        let full_name = format!("{package}.{}", name_without_alias(syntax, imported));
        modules.push(full_name.trim_start_matches('.').to_owned());
    }
    modules.retain(|module| !module.is_empty());
    modules
}

/// Whether the frameworks take a file of this name for tests, as they do `test_calc.py`.
pub fn is_named_as_tests(name: &str) -> bool {
    let (stem, _) = split_extension(base_name(name));
    stem.starts_with("test") || stem.ends_with("_test")
}

/// The `math` of both `import math` and `import math as m`, given the part after `import`.
pub fn name_without_alias<'a>(syntax: &Syntax<'a>, imported: Node) -> &'a str {
    // Only a node with an alias has a separate field for the name.
    let name = imported.child_by_field_name("name").unwrap_or(imported);
    syntax.text(name)
}
