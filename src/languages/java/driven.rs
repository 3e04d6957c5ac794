//! Fits a student's Java files to a driver, which is the teacher's code that calls them.
//!
//! An IDE puts a student's classes into a package of its own choice, so they are moved to where the
//! teacher's code looks for them. A student's class may also have the name of a teacher's class.
//! The teacher's then keeps its name, and the student's is removed or renamed.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::libraries::is_library_package;
use super::moved_names::MovedClasses;
use super::plan::package_prefix;
use crate::languages::edits::{Edit, apply_edits};
use crate::languages::outline::Symbol;
use crate::languages::support::{DrivenFiles, Source};
use crate::languages::syntax::{Syntax, descendants, is_identifier};
use crate::text;

/// Captures the `app.` and the `Gap` of `import app.Gap`, and of the string `"app.Gap"`.
static FULL_NAME: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r#"(?:\bimport\s+(?:static\s+)?|")((?:[a-z]\w*\.)+)([A-Z]\w*)"#));

/// The text of a student's file as it is compiled with the driver, or `None` if it needs no change.
pub fn adapt(file: &Source, files: &DrivenFiles) -> Option<String> {
    let relocation = Relocation {
        old_prefix: package_prefix(files.student_main),
        new_prefix: wanted_prefix(files),
    };
    let syntax = parse(file);
    let mut edits = relocation.edits(file, &syntax, files);
    if let Some(moved_classes) = relocation.moved_classes(files) {
        edits.extend(moved_classes.edits(&syntax));
    }

    for class in &file.outline().defined_symbols {
        let is_removed = match clash_of(class, file, files, &relocation) {
            Some(Clash::Copy) => true,
            Some(Clash::OtherClass) => !files.is_beside_driver(file),
            None => false,
        };
        if is_removed && let Some(declaration) = declaration_of(&syntax, &class.name) {
            edits.push(Edit::remove(declaration.byte_range()));
        }
    }

    let renamed_classes = renamed_classes(files, &relocation);
    for node in syntax.nodes().filter(|node| is_identifier(*node)) {
        if renamed_classes.contains(syntax.text(node)) {
            edits.push(Edit::insert(node.end_byte(), "_"));
        }
    }
    apply_edits(&file.text, edits)
}

/// The package in which the teacher's code looks for the classes of the student's main file. Like
/// every *prefix* here, it ends in a dot, and is empty for no package.
fn wanted_prefix(files: &DrivenFiles) -> String {
    let students_prefix = package_prefix(files.student_main);
    let mut classes = class_names(files.student_main);
    classes.retain(|name| !class_names(files.driver).contains(name));
    let teacher_files = java_files(&files.teacher_files);
    let teacher_has = |code: &str| teacher_files.iter().any(|file| file.text.contains(code));

    let names_students_package = !students_prefix.is_empty()
        && classes
            .iter()
            .chain([&"*;"])
            .any(|name| teacher_has(&format!("{students_prefix}{name}")));
    if names_students_package {
        return students_prefix.to_owned();
    }

    for file in &teacher_files {
        for captures in FULL_NAME.captures_iter(&file.text) {
            let (_, [prefix, class]) = captures.extract();
            if classes.contains(class) && !is_defined_elsewhere(prefix, class, &teacher_files) {
                return prefix.to_owned();
            }
        }
    }

    // A file that uses a class by its bare name looks for it in its own package. The driver comes
    // last, since it can also import the package of a provided file.
    let provided_files = teacher_files
        .iter()
        .filter(|file| file.name != files.driver.name);
    for file in provided_files.chain([&files.driver]) {
        let used_classes = &classes - &class_names(file);
        let identifiers = parse(file).identifiers();
        if used_classes.iter().any(|name| identifiers.contains(*name)) {
            return package_prefix(file).to_owned();
        }
    }

    // The driver finds the classes by reflection.
    let is_teachers_package = teacher_files
        .iter()
        .any(|file| package_prefix(file) == students_prefix);
    if is_teachers_package {
        return students_prefix.to_owned();
    }
    package_prefix(files.driver).to_owned()
}

/// Whether a full name is that of a library's class, or of one of the teacher's.
fn is_defined_elsewhere(prefix: &str, class: &str, teacher_files: &[&Source]) -> bool {
    let defines_class =
        |file: &&Source| package_prefix(file) == prefix && class_names(file).contains(class);
    is_library_package(prefix) || teacher_files.iter().any(defines_class)
}

/// The move of the files in one of the student's packages to another, which may be the same.
struct Relocation<'a> {
    old_prefix: &'a str,
    new_prefix: String,
}

impl Relocation<'_> {
    fn prefix_of<'a>(&'a self, file: &'a Source) -> &'a str {
        match package_prefix(file) {
            prefix if prefix == self.old_prefix => &self.new_prefix,
            prefix => prefix,
        }
    }

    /// The student's classes that leave a named package. The name of a class that the teacher has
    /// in that package still means the teacher's.
    fn moved_classes<'a>(&'a self, files: &DrivenFiles<'a>) -> Option<MovedClasses<'a>> {
        if self.old_prefix.is_empty() || self.old_prefix == self.new_prefix {
            return None;
        }
        let mut moved_files = java_files(&files.student_files);
        moved_files.retain(|file| package_prefix(file) == self.old_prefix);
        let mut names: BTreeSet<&str> = moved_files.iter().copied().flat_map(class_names).collect();
        let teacher_files = java_files(&files.teacher_files);
        names.retain(|name| !is_defined_elsewhere(self.old_prefix, name, &teacher_files));
        Some(MovedClasses {
            old_prefix: self.old_prefix,
            new_prefix: &self.new_prefix,
            names,
            files: moved_files.into_iter().map(parse).collect(),
        })
    }

    fn edits(&self, file: &Source, syntax: &Syntax, files: &DrivenFiles) -> Vec<Edit> {
        if self.prefix_of(file) == package_prefix(file) {
            return self.edits_in_other_package(syntax, files);
        }
        let mut first_line = String::new();
        if let Some(package) = self.new_prefix.strip_suffix('.') {
            first_line += &format!("package {package}; ");
        }
        // The file must still see the provided classes of its old package. One that no file uses
        // is not compiled, and then there is no such package to import.
        let mentions = &file.outline().mentioned_names;
        let is_used_neighbour = |teachers: &&Source| {
            package_prefix(teachers) == self.old_prefix
                && class_names(teachers)
                    .iter()
                    .any(|name| mentions.contains(*name))
        };
        let is_named = !self.old_prefix.is_empty();
        if is_named
            && java_files(&files.teacher_files)
                .iter()
                .any(is_used_neighbour)
        {
            first_line += &format!("import {}*; ", self.old_prefix);
        }

        let mut edits = vec![Edit::insert(0, first_line)];
        for node in syntax.top_level_nodes() {
            let code = syntax.text(node);
            let imports_neighbour = is_named
                && code
                    .strip_prefix(&format!("import {}", self.old_prefix))
                    .is_some_and(|class| !class.contains('.'));
            if node.kind() == "package_declaration" || imports_neighbour {
                edits.push(Edit::remove(node.byte_range()));
            }
        }
        edits
    }

    /// Mends the imports of a package that moves away whole. Nothing can be imported from no
    /// package, but the importing file may be about to join it.
    fn edits_in_other_package(&self, syntax: &Syntax, files: &DrivenFiles) -> Vec<Edit> {
        let is_left_behind = |file: &&Source| package_prefix(file) == self.old_prefix;
        let is_emptied = !self.old_prefix.is_empty()
            && self.old_prefix != self.new_prefix
            && !java_files(&files.teacher_files).iter().any(is_left_behind);
        let mut edits = Vec::new();
        for node in syntax.top_level_nodes().into_iter().filter(|_| is_emptied) {
            let Some(imported) = syntax
                .text(node)
                .strip_prefix(&format!("import {}", self.old_prefix))
            else {
                continue;
            };
            if self.new_prefix.is_empty() && !imported.contains('.') {
                edits.push(Edit::remove(node.byte_range()));
            } else if imported == "*;" {
                edits.push(Edit::replace(
                    node.byte_range(),
                    format!("import {}*;", self.new_prefix),
                ));
            }
        }
        edits
    }
}

/// What a student's class is, if the driver would take it for a class of the teacher's.
#[derive(PartialEq)]
enum Clash {
    /// The teacher's class has every member that the student's code uses, and takes its place.
    Copy,
    OtherClass,
}

fn clash_of(
    class: &Symbol,
    file: &Source,
    files: &DrivenFiles,
    relocation: &Relocation,
) -> Option<Clash> {
    let mut rivals = java_files(&files.teacher_files);
    rivals.retain(|rival| class_names(rival).contains(class.name.as_str()));
    let prefix = relocation.prefix_of(file);

    let Some(rival) = rivals.iter().find(|rival| package_prefix(rival) == prefix) else {
        // A class in the driver's package hides one that the driver imports with a `*`.
        let hides_import = prefix == package_prefix(files.driver)
            && class.name != files.student_main.stem()
            && rivals.iter().any(|imported| {
                files
                    .driver
                    .text
                    .contains(&format!("{}*;", package_prefix(imported)))
            });
        return hides_import.then_some(Clash::OtherClass);
    };

    let used_members = members_used_outside(&class.name, file, files);
    if used_members.is_subset(&rival.outline().mentioned_names) {
        Some(Clash::Copy)
    } else {
        Some(Clash::OtherClass)
    }
}

/// The student's classes that are given other names, in every file that uses them.
fn renamed_classes<'a>(files: &DrivenFiles<'a>, relocation: &Relocation) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for file in java_files(&files.student_files) {
        for class in &file.outline().defined_symbols {
            if files.is_beside_driver(file)
                && clash_of(class, file, files, relocation) == Some(Clash::OtherClass)
            {
                names.insert(class.name.as_str());
            }
        }
    }
    names
}

/// The methods and fields of a class that are named in the rest of its file, or in the main file.
fn members_used_outside(class_name: &str, file: &Source, files: &DrivenFiles) -> BTreeSet<String> {
    let syntax = parse(file);
    let Some(declaration) = declaration_of(&syntax, class_name) else {
        return BTreeSet::new();
    };
    let mut members = BTreeSet::new();
    for node in descendants(declaration) {
        if node.kind() == "method_declaration" {
            members.insert(syntax.field_text(node, "name").to_owned());
        } else if node.kind() == "field_declaration" {
            for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                members.insert(syntax.field_text(declarator, "name").to_owned());
            }
        }
    }

    let mut used_names = BTreeSet::new();
    for node in syntax.nodes().filter(|node| is_identifier(*node)) {
        if !declaration.byte_range().contains(&node.start_byte()) {
            used_names.insert(syntax.text(node).to_owned());
        }
    }
    // The main file can use the class's members only if it names the class.
    let main_mentions = &files.student_main.outline().mentioned_names;
    if file.name != files.student_main.name && main_mentions.contains(class_name) {
        used_names.extend(main_mentions.clone());
    }
    &members & &used_names
}

fn declaration_of<'a>(syntax: &'a Syntax, class_name: &str) -> Option<Node<'a>> {
    let mut declarations = syntax.top_level_nodes().into_iter();
    declarations.find(|node| syntax.field_text(*node, "name") == class_name)
}

fn parse(file: &Source) -> Syntax<'_> {
    Syntax::parse(tree_sitter_java::LANGUAGE, &file.text)
}

fn class_names(file: &Source) -> BTreeSet<&str> {
    let classes = &file.outline().defined_symbols;
    classes.iter().map(|class| class.name.as_str()).collect()
}

fn java_files<'a>(files: &[&'a Source]) -> Vec<&'a Source> {
    let mut java_files = files.to_vec();
    java_files.retain(|file| file.name.ends_with(".java"));
    java_files
}
