//! The part of a shared file that one problem uses. The rest is other problems' code, which its rules leave alone.

use std::collections::{BTreeSet, HashSet};

use crate::languages::{Defined, Definition, Statement, Usage, Use};

/// The language calls these on an object without the student's code naming them.
const IMPLICIT_METHODS: &[&str] = &[
    "run",
    "compare",
    "compareTo",
    "equals",
    "toString",
    "fmt",
    "next",
    "drop",
];

pub struct CodeFile {
    pub name: String,
    pub usage: Usage,
    pub is_shared: bool,
}

pub fn is_called_implicitly(name: &str) -> bool {
    IMPLICIT_METHODS.contains(&name) || name.starts_with("__") || name.starts_with("operator")
}

/// A name in an import of a shared file, such as a header's. Nothing tells which problem's code needs it.
pub struct OpenImport {
    pub file: String,
    pub used: Use,
}

/// Drops from the shared files every use that neither the other files nor the `called` names lead to.
///
/// Returns the dropped ones that may be needed all the same.
pub fn keep_what_is_needed(files: &mut [CodeFile], called: &BTreeSet<String>) -> Vec<OpenImport> {
    let mut needed_names: HashSet<String> = called.iter().cloned().collect();
    // A driver's `main` is its own.
    needed_names.remove("main");
    for file in files.iter().filter(|file| !file.is_shared) {
        let from_outside = file
            .usage
            .uses
            .iter()
            .filter(|used| !is_bound_in(&file.usage, used));
        needed_names.extend(from_outside.map(|used| used.name.clone()));
    }
    // Each round may find more names, in what the last one showed to be needed.
    loop {
        let known = needed_names.len();
        let reach = Reach::of(files, &needed_names);
        let mut found = Vec::new();
        for file in files.iter().filter(|file| file.is_shared) {
            let needed = reach.needed_uses(&file.usage);
            let uses = file
                .usage
                .uses
                .iter()
                .zip(needed)
                .filter(|(used, is_needed)| *is_needed && !is_local(&file.usage, used));
            found.extend(uses.map(|(used, _)| used.name.clone()));
            let aliases = file.usage.imports.iter().flat_map(|import| &import.aliases);
            found.extend(
                aliases
                    .filter(|(_, alias)| needed_names.contains(alias))
                    .map(|(name, _)| name.clone()),
            );
        }
        needed_names.extend(found);
        if needed_names.len() == known {
            break;
        }
    }
    let reach = Reach::of(files, &needed_names);
    let mut open_imports = Vec::new();
    for file in files.iter_mut().filter(|file| file.is_shared) {
        let needed = reach.needed_uses(&file.usage);
        let is_any_needed = needed.contains(&true);
        for (used, is_needed) in std::mem::take(&mut file.usage.uses).into_iter().zip(needed) {
            if is_needed {
                file.usage.uses.push(used);
            } else if is_any_needed && is_in_an_open_import(&file.usage, &used) {
                open_imports.push(OpenImport {
                    file: file.name.clone(),
                    used,
                });
            }
        }
    }
    open_imports
}

fn is_in_an_open_import(usage: &Usage, used: &Use) -> bool {
    usage
        .imports
        .iter()
        .any(|import| import.is_open && used.statement == Some(import.statement))
}

/// What a set of names leads to.
struct Reach<'a> {
    names: &'a HashSet<String>,
    /// Without a class of the shared files, a name such as `append` cannot mean a method of theirs.
    has_a_type: bool,
}

impl<'a> Reach<'a> {
    fn of(files: &[CodeFile], names: &'a HashSet<String>) -> Self {
        let mut definitions = files
            .iter()
            .filter(|file| file.is_shared)
            .flat_map(|file| &file.usage.definitions);
        Self {
            names,
            has_a_type: definitions
                .any(|defined| defined.kind == Defined::Type && names.contains(&defined.name)),
        }
    }

    /// For each use in a file, whether it is needed.
    fn needed_uses(&self, usage: &Usage) -> Vec<bool> {
        let is_in_a_needed_function = |used: &Use| {
            enclosing(usage, used)
                .last()
                .is_some_and(|outermost| self.leads_to(&usage.definitions[outermost]))
        };
        let of_other_functions = usage
            .uses
            .iter()
            .filter(|used| used.within.is_some() && !is_in_a_needed_function(used));
        let others_names: HashSet<&str> =
            of_other_functions.map(|used| used.name.as_str()).collect();
        let statements = self.statements_of_variables(usage);
        let imports = self.needed_imports(usage);

        let is_needed = |used: &Use| match used.statement {
            _ if used.within.is_some() => is_in_a_needed_function(used),
            // One import may list names for several problems.
            Some(statement) if imports.contains(&statement) => {
                self.names.contains(&used.name) || !others_names.contains(&*used.name)
            }
            Some(statement) => statements.contains(&statement) && used.is_value,
            None => false,
        };
        usage.uses.iter().map(is_needed).collect()
    }

    /// The statements that define or name a needed variable of the file, and so may give it its value.
    fn statements_of_variables(&self, usage: &Usage) -> HashSet<Statement> {
        let mut statements = HashSet::new();
        let mut variables = HashSet::new();
        for defined in &usage.definitions {
            if defined.kind == Defined::Variable
                && defined.within.is_none()
                && self.names.contains(&defined.name)
            {
                statements.extend(defined.statement);
                variables.insert(&defined.name);
            }
        }
        let mentions = usage
            .uses
            .iter()
            .filter(|used| variables.contains(&used.name));
        statements.extend(mentions.filter_map(|used| used.statement));
        statements
    }

    fn needed_imports(&self, usage: &Usage) -> HashSet<Statement> {
        let listing = usage.imports.iter().filter(|import| !import.is_open);
        let needed =
            listing.filter(|import| import.names.iter().any(|name| self.names.contains(name)));
        needed.map(|import| import.statement).collect()
    }

    fn leads_to(&self, function: &Definition) -> bool {
        let is_named = self.names.contains(&function.name);
        match function.kind {
            Defined::Method => {
                self.has_a_type && (is_named || is_called_implicitly(&function.name))
            }
            _ => is_named,
        }
    }
}

/// The positions of the functions around a use, from the innermost out.
fn enclosing<'a>(usage: &'a Usage, used: &Use) -> impl Iterator<Item = usize> + use<'a> {
    std::iter::successors(used.within, |&position| usage.definitions[position].within)
}

/// Whether a bare name is a variable or a function of one of the functions around it.
fn is_local(usage: &Usage, used: &Use) -> bool {
    let is_around = |function: usize| enclosing(usage, used).any(|position| position == function);
    used.qualifier.is_none()
        && usage
            .definitions
            .iter()
            .any(|defined| defined.name == used.name && defined.within.is_some_and(is_around))
}

/// Whether a bare name means something of its own file.
fn is_bound_in(usage: &Usage, used: &Use) -> bool {
    let is_at_the_top =
        |defined: &Definition| defined.name == used.name && defined.within.is_none();
    is_local(usage, used)
        || (used.qualifier.is_none() && usage.definitions.iter().any(is_at_the_top))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::Languages;

    const SHARED: &str = "def add(a, b):\n    return helper(a) + b\ndef helper(a):\n    return abs(a)\n\
        def avg(xs):\n    return sum(xs)\nclass Box:\n    def append(self):\n        max(1, 2)\nLEAST = min(1, 2)\n\
        TABLE = []\nTABLE.append(abs(1))\nprint(avg([1]))\n\
        from math import fsum, sqrt\nfrom builtins import max as top\n\
        def exact(xs):\n    return fsum(xs)\ndef root(x):\n    return sqrt(x)\ndef biggest(xs):\n    return top(xs)\n";

    /// The built-ins in the shared file that count for a program with this source.
    fn counted_for(source: &str) -> String {
        let dialect = Languages::default()
            .named("python")
            .unwrap()
            .support
            .dialect()
            .unwrap();
        let file = |text, is_shared| CodeFile {
            name: String::new(),
            usage: dialect.usage(text, false).unwrap(),
            is_shared,
        };
        let mut files = [file(source, false), file(SHARED, true)];
        keep_what_is_needed(&mut files, &BTreeSet::new());
        let names = files[1].usage.uses.iter().map(|used| used.name.as_str());
        let mut counted: Vec<&str> = names
            .filter(|name| ["abs", "sum", "max", "min", "math", "fsum", "sqrt"].contains(name))
            .collect();
        counted.dedup();
        counted.join(" ")
    }

    #[test]
    fn only_what_a_program_leads_to_counts() {
        assert_eq!(counted_for("from ex1 import add\nprint(add(1, 2))"), "abs");
        assert_eq!(
            counted_for("import ex1\nprint(ex1.avg([ex1.LEAST]))"),
            "sum min"
        );
        assert_eq!(counted_for("from ex1 import Box\nBox().append()"), "max");
    }

    #[test]
    fn a_variable_needs_only_the_statements_that_name_it() {
        assert_eq!(counted_for("from ex1 import LEAST\nprint(LEAST)"), "min");
        assert_eq!(counted_for("from ex1 import TABLE\nprint(TABLE)"), "abs");
    }

    #[test]
    fn an_import_counts_where_a_name_that_it_brings_is_needed() {
        assert_eq!(counted_for("import ex1\nex1.exact([])"), "math fsum");
        assert_eq!(counted_for("import ex1\nex1.biggest([])"), "max");
    }

    #[test]
    fn a_name_of_the_programs_own_leads_nowhere() {
        assert_eq!(counted_for("import ex1\navg = 1\n[].append(avg)"), "");
    }
}
