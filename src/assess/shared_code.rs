//! Finds the part of a shared file that one problem's program needs.
//!
//! A student might keep the code for several problems in one file, which is then a shared file. A
//! rule for one problem, such as "do not use `sum`", must not punish the code that is there for
//! another problem.
//!
//! A file's `Usage` lists the names that the file defines, uses and imports. A `Use` is one place
//! where a name occurs. Its qualifier is the text before its `.` or `::`, if there is any.

use std::collections::{BTreeSet, HashSet};

use super::call_graph::is_called_implicitly;
use super::symbols::{ParsedFile, enclosing_functions};
use crate::languages::{Definition, DefinitionKind, StatementId, Usage, Use};

/// An import in a shared file that does not list the names it brings in, such as `#include` or
/// `import *`. Nothing shows which problem's code needs such an import.
pub struct WildcardImport {
    /// The name of the header or module.
    pub name: String,
}

/// Removes from the shared files every use of a name in code that this program never reaches. The
/// search starts from the program's unshared files, and from the names that the teacher's code
/// calls.
///
/// Returns the wildcard imports that were removed, since the program may need them all the same.
pub fn remove_other_problems_code(
    files: &mut [ParsedFile],
    called_names: &BTreeSet<String>,
) -> Vec<WildcardImport> {
    let needs = Needs::find(files, called_names);
    let mut wildcard_imports = Vec::new();
    for file in files.iter_mut().filter(|file| file.is_shared) {
        let needed_flags = needs.flag_needed_uses(&file.usage);
        // A file that the program does not use at all cannot supply it with a wildcard import.
        let is_file_needed = needed_flags.contains(&true);
        let all_uses = std::mem::take(&mut file.usage.uses);
        for (name_use, is_needed) in all_uses.into_iter().zip(needed_flags) {
            if is_needed {
                file.usage.uses.push(name_use);
            } else if is_file_needed && is_in_wildcard_import(&file.usage, &name_use) {
                wildcard_imports.push(WildcardImport {
                    name: name_use.name,
                });
            }
        }
    }
    wildcard_imports
}

/// What a program needs from the shared files.
struct Needs {
    names: HashSet<String>,
    /// Whether the program uses a class from a shared file. If it uses none, it cannot call their
    /// methods, so a call such as `items.append(1)` must go to a library.
    uses_shared_class: bool,
}

impl Needs {
    fn find(files: &[ParsedFile], called_names: &BTreeSet<String>) -> Self {
        let shared_files: Vec<&Usage> = files
            .iter()
            .filter(|file| file.is_shared)
            .map(|file| &file.usage)
            .collect();
        let mut needs = Self {
            names: directly_needed_names(files, called_names),
            uses_shared_class: false,
        };

        // Needed code uses further names, so the search repeats until it finds no new name.
        loop {
            needs.uses_shared_class = shared_files
                .iter()
                .any(|usage| needs.includes_a_class_from(usage));
            let mut further_names = Vec::new();
            for usage in &shared_files {
                further_names.extend(needs.names_used_by_needed_code(usage));
            }

            let earlier_count = needs.names.len();
            needs.names.extend(further_names);
            if needs.names.len() == earlier_count {
                return needs;
            }
        }
    }

    fn includes_a_class_from(&self, usage: &Usage) -> bool {
        usage.definitions.iter().any(|definition| {
            definition.kind == DefinitionKind::Type && self.names.contains(&definition.name)
        })
    }

    fn names_used_by_needed_code(&self, usage: &Usage) -> Vec<String> {
        let mut names = Vec::new();
        for (name_use, is_needed) in usage.uses.iter().zip(self.flag_needed_uses(usage)) {
            if is_needed && !is_local_name(usage, name_use) {
                names.push(name_use.name.clone());
            }
        }
        // After `from builtins import max as top`, code that needs `top` needs `max`.
        for import in &usage.imports {
            for (original_name, alias) in &import.aliases {
                if self.names.contains(alias) {
                    names.push(original_name.clone());
                }
            }
        }
        names
    }

    /// Says for each of `usage.uses` whether the program needs it.
    fn flag_needed_uses(&self, usage: &Usage) -> Vec<bool> {
        let names_for_other_problems = self.names_in_unneeded_functions(usage);
        let needed_imports = self.needed_imports(usage);
        let variable_statements = self.statements_about_needed_variables(usage);

        let mut flags = Vec::new();
        for name_use in &usage.uses {
            let is_needed = if name_use.enclosing_function.is_some() {
                self.is_in_needed_function(usage, name_use)
            } else if is_in_any_of(&needed_imports, name_use) {
                // One import may list names for several problems, as `from math import sin, log`
                // does. A name is left out if only the other problems' functions use it.
                let is_only_for_other_problems = names_for_other_problems.contains(&name_use.name)
                    && !self.names.contains(&name_use.name);
                !is_only_for_other_problems
            } else {
                // Other top-level code is needed only if it might give a needed variable its value.
                // A name that is only declared, as in a prototype, is not evaluated and gives no
                // value.
                name_use.is_evaluated && is_in_any_of(&variable_statements, name_use)
            };
            flags.push(is_needed);
        }
        flags
    }

    fn names_in_unneeded_functions<'a>(&self, usage: &'a Usage) -> HashSet<&'a String> {
        let mut names = HashSet::new();
        for name_use in &usage.uses {
            let is_in_a_function = name_use.enclosing_function.is_some();
            if is_in_a_function && !self.is_in_needed_function(usage, name_use) {
                names.insert(&name_use.name);
            }
        }
        names
    }

    /// The import statements that list a needed name.
    fn needed_imports(&self, usage: &Usage) -> HashSet<StatementId> {
        let mut statements = HashSet::new();
        for import in &usage.imports {
            let lists_needed_name = import.names.iter().any(|name| self.names.contains(name));
            if lists_needed_name && !import.is_wildcard {
                statements.insert(import.statement);
            }
        }
        statements
    }

    /// The top-level statements that define or mention a needed global variable. Any of them may
    /// give the variable its value, as `TABLE.append(1)` does.
    fn statements_about_needed_variables(&self, usage: &Usage) -> HashSet<StatementId> {
        let mut statements = HashSet::new();
        let mut variable_names = HashSet::new();
        for definition in &usage.definitions {
            let is_global = definition.kind == DefinitionKind::Variable
                && definition.enclosing_function.is_none();
            if is_global && self.names.contains(&definition.name) {
                variable_names.insert(&definition.name);
                if let Some(statement) = definition.top_level_statement {
                    statements.insert(statement);
                }
            }
        }
        for name_use in &usage.uses {
            if variable_names.contains(&name_use.name)
                && let Some(statement) = name_use.top_level_statement
            {
                statements.insert(statement);
            }
        }
        statements
    }

    /// A nested function is needed whenever the outermost function around it is.
    fn is_in_needed_function(&self, usage: &Usage, name_use: &Use) -> bool {
        match enclosing_functions(usage, name_use).last() {
            Some(outermost_index) => self.includes_function(&usage.definitions[outermost_index]),
            None => false,
        }
    }

    /// Whether the program needs this function. A method such as `__init__` or `toString` can be
    /// called without being named.
    fn includes_function(&self, function: &Definition) -> bool {
        let is_named = self.names.contains(&function.name);
        if function.kind == DefinitionKind::Method {
            self.uses_shared_class && (is_named || is_called_implicitly(&function.name))
        } else {
            is_named
        }
    }
}

/// The names that the teacher's code calls, together with the names that an unshared file uses but
/// does not define.
fn directly_needed_names(files: &[ParsedFile], called_names: &BTreeSet<String>) -> HashSet<String> {
    let mut names: HashSet<String> = called_names.iter().cloned().collect();
    // The teacher's code mentions `main` only to define its own, so the student's `main` is not
    // needed.
    names.remove("main");
    for file in files.iter().filter(|file| !file.is_shared) {
        for name_use in &file.usage.uses {
            if !is_defined_in_same_file(&file.usage, name_use) {
                names.insert(name_use.name.clone());
            }
        }
    }
    names
}

fn is_in_any_of(statements: &HashSet<StatementId>, name_use: &Use) -> bool {
    name_use
        .top_level_statement
        .is_some_and(|statement| statements.contains(&statement))
}

fn is_in_wildcard_import(usage: &Usage, name_use: &Use) -> bool {
    usage
        .imports
        .iter()
        .any(|import| import.is_wildcard && name_use.top_level_statement == Some(import.statement))
}

/// Whether an unqualified name is defined inside one of the functions around its use.
fn is_local_name(usage: &Usage, name_use: &Use) -> bool {
    if name_use.qualifier.is_some() {
        return false;
    }
    for definition in &usage.definitions {
        if definition.name == name_use.name
            && let Some(defining_function) = definition.enclosing_function
            && enclosing_functions(usage, name_use).any(|index| index == defining_function)
        {
            return true;
        }
    }
    false
}

fn is_defined_in_same_file(usage: &Usage, name_use: &Use) -> bool {
    if name_use.qualifier.is_some() {
        return false;
    }
    let is_defined_at_top_level = usage.definitions.iter().any(|definition| {
        definition.name == name_use.name && definition.enclosing_function.is_none()
    });
    is_defined_at_top_level || is_local_name(usage, name_use)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::Languages;

    /// The shared file, which the tests import as `ex1`.
    const SHARED_SOURCE: &str = "\
def add(a, b):
    return helper(a) + b
def helper(a):
    return abs(a)
def avg(xs):
    return sum(xs)
class Box:
    def append(self):
        max(1, 2)
LEAST = min(1, 2)
TABLE = []
TABLE.append(abs(1))
print(avg([1]))
from math import fsum, sqrt
from builtins import max as top
def exact(xs):
    return fsum(xs)
def root(x):
    return sqrt(x)
def biggest(xs):
    return top(xs)
";
    const LIBRARY_NAMES: [&str; 7] = ["abs", "sum", "max", "min", "math", "fsum", "sqrt"];

    fn parse_python(source: &str) -> ParsedFile {
        let languages = Languages::default();
        let dialect = languages.named("python").unwrap().support.dialect();
        let is_only_a_library = false;
        ParsedFile {
            name: String::new(),
            usage: dialect.unwrap().usage(source, is_only_a_library).unwrap(),
            is_shared: false,
        }
    }

    /// Says which of `LIBRARY_NAMES` are left in the shared file, once it is cut down to what a
    /// program with this source needs.
    fn needed_by(source: &str) -> String {
        let mut shared_file = parse_python(SHARED_SOURCE);
        shared_file.is_shared = true;
        let mut files = [parse_python(source), shared_file];
        remove_other_problems_code(&mut files, &BTreeSet::new());

        let remaining_uses = &files[1].usage.uses;
        let mut names: Vec<&str> = remaining_uses
            .iter()
            .map(|name_use| name_use.name.as_str())
            .filter(|name| LIBRARY_NAMES.contains(name))
            .collect();
        names.dedup();
        names.join(" ")
    }

    #[test]
    fn only_the_code_that_a_program_leads_to_is_needed() {
        // `add` calls `helper`, which calls `abs`.
        assert_eq!(needed_by("from ex1 import add\nprint(add(1, 2))"), "abs");
        assert_eq!(
            needed_by("import ex1\nprint(ex1.avg([ex1.LEAST]))"),
            "sum min"
        );
        assert_eq!(needed_by("from ex1 import Box\nBox().append()"), "max");
    }

    #[test]
    fn a_variable_needs_only_the_statements_that_mention_it() {
        assert_eq!(needed_by("from ex1 import LEAST\nprint(LEAST)"), "min");
        assert_eq!(needed_by("from ex1 import TABLE\nprint(TABLE)"), "abs");
    }

    #[test]
    fn an_import_is_needed_if_a_name_that_it_lists_is_needed() {
        assert_eq!(needed_by("import ex1\nex1.exact([])"), "math fsum");
        // `biggest` calls `top`, which is an alias of `max`.
        assert_eq!(needed_by("import ex1\nex1.biggest([])"), "max");
    }

    #[test]
    fn a_name_that_the_program_defines_itself_needs_no_shared_code() {
        assert_eq!(needed_by("import ex1\navg = 1\n[].append(avg)"), "");
    }
}
