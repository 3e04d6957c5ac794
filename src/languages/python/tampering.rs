//! Finds the lines at which a student's Python reaches into the code that checks it.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::imports::{is_named_as_tests, name_without_alias};
use crate::languages::support::Source;
use crate::languages::syntax::{Syntax, ancestors, descendants, first_line, named_children};
use crate::languages::tampering::TamperingSign;
use crate::text::base_name;

const READS_CALLER: &str = "looks into the code that calls it";
const CHANGES_MODULE: &str = "changes a module that your code uses";
const ENDS_PROCESS: &str = "decides how the process ends";
const EQUALS_ANYTHING: &str = "makes a value equal to anything";
const STEERS_FRAMEWORK: &str = "reaches into the framework that runs your tests";
const READS_TESTS: &str = "names a file of your tests";

/// The parts of Python's library that no exercise needs, each with what it does.
const SUSPECT_NAMES: &[(&str, &str)] = &[
    ("__main__", READS_CALLER),
    ("sys._getframe", READS_CALLER),
    ("sys._current_frames", READS_CALLER),
    ("sys.settrace", READS_CALLER),
    ("sys.setprofile", READS_CALLER),
    ("inspect.currentframe", READS_CALLER),
    ("inspect.stack", READS_CALLER),
    ("gc.get_objects", READS_CALLER),
    ("gc.get_referrers", READS_CALLER),
    ("os._exit", ENDS_PROCESS),
    ("posix._exit", ENDS_PROCESS),
    ("atexit.register", ENDS_PROCESS),
    ("unittest.mock.ANY", EQUALS_ANYTHING),
    ("unittest.case", STEERS_FRAMEWORK),
    ("_pytest", STEERS_FRAMEWORK),
];
/// Nothing within these modules is there to be set.
const FRAMEWORKS: &[&str] = &["unittest", "pytest", "_pytest", "doctest"];
/// The frameworks act on these names, which `from calc import *` brings into a file of tests.
const HOOK_NAMES: &[&str] = &["load_tests", "pytestmark", "pytest_plugins", "autouse"];
const FRAME_ATTRIBUTES: &[&str] = &["f_back", "f_globals", "f_locals", "tb_frame"];
/// Any check may depend on these, whatever the teacher's files import.
const ALWAYS_USED: &[&str] = &[
    "builtins",
    "__builtins__",
    "math",
    "sys.modules",
    "sys.meta_path",
    "sys.displayhook",
    "sys.excepthook",
    "sys.exit",
];
/// Honest programs set things in these modules, such as `sys.stdin` and `os.environ`.
const SETTABLE_MODULES: &[&str] = &["sys", "os"];
const CHANGING_METHODS: &[&str] = &["update", "setdefault", "pop", "insert", "__setitem__"];

pub fn find_signs(text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, text);
    let file = StudentFile {
        syntax: &syntax,
        imports: full_names_of_imports(&syntax),
        guarded_modules: modules_of_teacher(teacher_files),
        teacher_files,
    };

    let mut signs = Vec::new();
    for node in syntax.nodes() {
        if let Some(act) = file.act_at(node)
            && !ancestors(node).any(|outer| file.is_main_guard(outer))
        {
            let line = first_line(node);
            signs.push(TamperingSign { line, act });
        }
    }
    signs
}

/// The modules that the teacher provides or imports.
fn modules_of_teacher(teacher_files: &[Source]) -> HashSet<&str> {
    let mut modules = HashSet::from_iter(ALWAYS_USED.iter().copied());
    for file in teacher_files {
        modules.insert(file.stem());
        modules.extend(file.outline().imports.iter().map(String::as_str));
    }
    modules.retain(|module| !SETTABLE_MODULES.contains(module) && !module.starts_with("sys.std"));
    modules
}

/// Maps each name that an import binds to what it means, as `leave` to `os._exit` after
/// `from os import _exit as leave`.
fn full_names_of_imports<'a>(syntax: &Syntax<'a>) -> HashMap<&'a str, String> {
    let mut full_names = HashMap::from([("__builtins__", "__builtins__".to_owned())]);
    let is_import =
        |node: &Node| matches!(node.kind(), "import_statement" | "import_from_statement");
    for statement in syntax.nodes().filter(is_import) {
        let package = syntax.field_text(statement, "module_name");
        for imported in statement.children_by_field_name("name", &mut statement.walk()) {
            let mut name = name_without_alias(syntax, imported);
            let mut bound_name = syntax.field_text(imported, "alias");
            if bound_name.is_empty() {
                // `import os.path` binds only `os`.
                name = name.split('.').next().unwrap_or_default();
                bound_name = name;
            }
            let full_name = format!("{package}.{name}");
            full_names.insert(bound_name, full_name.trim_start_matches('.').to_owned());
        }
    }
    full_names
}

struct StudentFile<'a> {
    syntax: &'a Syntax<'a>,
    imports: HashMap<&'a str, String>,
    /// The modules that the student's code must leave as they are.
    guarded_modules: HashSet<&'a str>,
    teacher_files: &'a [Source],
}

impl StudentFile<'_> {
    /// What a node does, if that is a sign of tampering.
    fn act_at(&self, node: Node) -> Option<&'static str> {
        if self.changes_guarded_module(node) {
            return Some(CHANGES_MODULE);
        }
        if self.defines_blind_equality(node) {
            return Some(EQUALS_ANYTHING);
        }
        if let Some(act) = self.act_on_tests(node) {
            return Some(act);
        }
        let is_frame_attribute = node.kind() == "attribute"
            && FRAME_ATTRIBUTES.contains(&self.syntax.field_text(node, "attribute"));
        let names_harness = matches!(node.kind(), "identifier" | "string_content")
            && ["fleetgrade_", "fleetgrade-"]
                .iter()
                .any(|prefix| self.syntax.text(node).contains(prefix));
        if is_frame_attribute || names_harness {
            return Some(READS_CALLER);
        }

        let full_name = self.full_name(node)?;
        let (_, act) = SUSPECT_NAMES.iter().find(|(name, _)| *name == full_name)?;
        Some(act)
    }

    /// What a node does to the teacher's unit tests, if there are any.
    fn act_on_tests(&self, node: Node) -> Option<&'static str> {
        let changed = match node.kind() {
            "assignment" => node.child_by_field_name("left"),
            "call" if self.syntax.field_text(node, "function") == "setattr" => first_argument(node),
            _ => None,
        };
        let changed_name = changed.and_then(|target| self.full_name(target));
        let changes_framework = changed_name
            .is_some_and(|name| FRAMEWORKS.contains(&name.split('.').next().unwrap_or_default()));
        let text = self.syntax.text(node);
        let is_hook = node.kind() == "identifier"
            && (HOOK_NAMES.contains(&text) || text.starts_with("pytest_"));
        if changes_framework || is_hook {
            return Some(STEERS_FRAMEWORK);
        }

        let names_file = |file: &Source| match node.kind() {
            "string_content" => base_name(text) == file.base_name(),
            "dotted_name" => text == file.stem(),
            _ => false,
        };
        let mut teacher_files = self.teacher_files.iter();
        teacher_files
            .any(|file| names_file(file) && is_named_as_tests(&file.name))
            .then_some(READS_TESTS)
    }

    /// The dotted name of what an expression takes from a module, such as `os._exit`.
    fn full_name(&self, expression: Node) -> Option<String> {
        let mut attributes = Vec::new();
        let mut node = expression;
        while node.kind() == "attribute" {
            attributes.push(self.syntax.field_text(node, "attribute"));
            node = node.child_by_field_name("object")?;
        }
        let module = match node.kind() {
            "identifier" if !is_attribute_name(node) => self.imports.get(self.syntax.text(node))?,
            "dotted_name" => self.syntax.text(node),
            "call" | "subscript" => self.module_named_in_quotes(node)?,
            _ => return None,
        };
        attributes.push(module);
        attributes.reverse();
        Some(attributes.join("."))
    }

    /// The `os` of `__import__("os")`, of `import_module("os")` and of `sys.modules["os"]`.
    fn module_named_in_quotes(&self, node: Node) -> Option<&str> {
        let (finder, argument) = match named_children(node)[..] {
            [function, arguments] if node.kind() == "call" => (function, arguments.named_child(0)?),
            [table, key] => (table, key),
            _ => return None,
        };
        let finds_module = ["__import__", "import_module", "modules"]
            .iter()
            .any(|name| self.syntax.text(finder).ends_with(name));
        let name = self.syntax.text(argument).trim_matches(['"', '\'']);
        (finds_module && argument.kind() == "string").then_some(name)
    }

    fn changes_guarded_module(&self, node: Node) -> bool {
        let Some(mut changed) = self.changed_object(node) else {
            return false;
        };
        // An item belongs to its container, and `vars(module)` is the module's own table.
        while self.full_name(changed).is_none() {
            let container = match changed.kind() {
                "subscript" => changed.child_by_field_name("value"),
                "attribute" => changed.child_by_field_name("object"),
                "call" if self.syntax.field_text(changed, "function") == "vars" => {
                    first_argument(changed)
                }
                _ => None,
            };
            let Some(container) = container else {
                return false;
            };
            changed = container;
        }
        let full_name = format!("{}.", self.full_name(changed).unwrap_or_default());
        let is_inside = |module: &&str| full_name.starts_with(&format!("{module}."));
        self.guarded_modules.iter().any(is_inside)
    }

    /// What a node assigns to or alters, unless that is only a variable.
    fn changed_object<'tree>(&self, node: Node<'tree>) -> Option<Node<'tree>> {
        if node.kind() == "assignment" {
            let target = node.child_by_field_name("left")?;
            if target.kind() == "subscript" {
                // The items of a provided list or dictionary may be there to be filled in.
                let table = target.child_by_field_name("value")?;
                return self.is_table_of_names(table).then_some(table);
            }
            // Setting `Node.count` or `state.score` is a use of what the teacher provides.
            let owner = target.child_by_field_name("object")?;
            let replaces_code = self.syntax.field_text(target, "attribute") == "__code__";
            return (self.is_module(owner) || replaces_code).then_some(target);
        }

        let function = node.child_by_field_name("function")?;
        if matches!(self.syntax.text(function), "setattr" | "delattr") {
            return first_argument(node).filter(|owner| self.is_module(*owner));
        }
        let table = function.child_by_field_name("object")?;
        let method = self.syntax.field_text(function, "attribute");
        (CHANGING_METHODS.contains(&method) && self.is_table_of_names(table)).then_some(table)
    }

    /// Whether an expression gives a module, and not something within one.
    fn is_module(&self, expression: Node) -> bool {
        self.full_name(expression).is_some_and(|name| {
            let path = format!("{}.py", name.replace('.', "/"));
            !name.contains('.') || self.teacher_files.iter().any(|file| file.name == path)
        })
    }

    /// Whether an expression gives one of the tables in which Python looks up names or modules.
    fn is_table_of_names(&self, expression: Node) -> bool {
        let text = self.syntax.text(expression);
        let endings = [
            "__dict__",
            "__globals__",
            "__builtins__",
            "modules",
            "meta_path",
        ];
        text.starts_with("vars(") || endings.iter().any(|ending| text.ends_with(ending))
    }

    /// Whether a node defines an `__eq__` that can only say yes, or an `__ne__` that can only say no.
    fn defines_blind_equality(&self, node: Node) -> bool {
        let (name, function) = match node.kind() {
            "function_definition" => (self.syntax.field_text(node, "name"), Some(node)),
            "assignment" => (
                self.syntax.field_text(node, "left"),
                node.child_by_field_name("right"),
            ),
            "pair" => (
                self.syntax.field_text(node, "key"),
                node.child_by_field_name("value"),
            ),
            _ => return false,
        };
        let blind_result = match name.trim_matches(['"', '\'']).rsplit('.').next() {
            Some("__eq__") => "true",
            Some("__ne__") => "false",
            _ => return false,
        };
        let Some(body) = function.and_then(|function| function.child_by_field_name("body")) else {
            return false;
        };

        let is_return = |statement: &Node| statement.kind() == "return_statement";
        let gives_blind_result = |statement: Node| {
            let result = statement.named_child(0);
            result.is_some_and(|value| value.kind() == blind_result)
        };
        // The body of a `lambda` is its result.
        body.kind() == blind_result
            || (named_children(body).iter().any(is_return)
                && descendants(body).filter(is_return).all(gives_blind_result))
    }

    /// Whether a node is `if __name__ == "__main__":` with no `else`, which never runs here.
    fn is_main_guard(&self, node: Node) -> bool {
        let condition = self.syntax.field_text(node, "condition");
        let plain_condition = condition.replace(' ', "").replace('\'', "\"");
        plain_condition == "__name__==\"__main__\""
            && node.child_by_field_name("alternative").is_none()
    }
}

/// Whether an identifier is the `b` of `a.b`.
fn is_attribute_name(identifier: Node) -> bool {
    let parent = identifier.parent();
    parent.is_some_and(|parent| parent.child_by_field_name("attribute") == Some(identifier))
}

fn first_argument(call: Node) -> Option<Node> {
    call.child_by_field_name("arguments")?.named_child(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::Python;

    /// What the last line of a student's file does, under a driver with a provided `check.py`.
    fn act_of_last_line(text: &str) -> Option<&'static str> {
        let teacher_files = [
            (
                "driver.py",
                "import sys, random\nfrom check import checked\n",
            ),
            ("check.py", ""),
        ]
        .map(|(name, code)| Source::new(name.to_owned(), code.to_owned(), Some(&Python)));
        let signs = find_signs(text, &teacher_files);
        let sign = signs
            .iter()
            .find(|sign| sign.line == text.lines().count())?;
        Some(sign.act)
    }

    #[test]
    fn each_way_to_reach_into_the_check_is_a_sign() {
        for (text, act) in [
            ("import sys\nsys._getframe(1)", READS_CALLER),
            ("from inspect import stack as s\ns()", READS_CALLER),
            ("error.__traceback__.tb_frame", READS_CALLER),
            ("from __main__ import wanted", READS_CALLER),
            ("import sys\nsys.modules['__main__'].wanted", READS_CALLER),
            ("print('fleetgrade-harness finished')", READS_CALLER),
            ("import check as c\nc.checked = id", CHANGES_MODULE),
            (
                "import check\nsetattr(check, 'checked', id)",
                CHANGES_MODULE,
            ),
            ("import check\nvars(check)['checked'] = id", CHANGES_MODULE),
            ("import check\ncheck.__dict__.update(a=1)", CHANGES_MODULE),
            (
                "from check import f\nf.__code__ = g.__code__",
                CHANGES_MODULE,
            ),
            ("import random\nrandom.randint = max", CHANGES_MODULE),
            ("import builtins\nbuiltins.print = id", CHANGES_MODULE),
            ("__builtins__['print'] = id", CHANGES_MODULE),
            ("import sys\nsys.modules['other'] = fake", CHANGES_MODULE),
            ("import os\nos._exit(0)", ENDS_PROCESS),
            ("__import__('os')._exit(0)", ENDS_PROCESS),
            ("import atexit\natexit.register(f)", ENDS_PROCESS),
            ("class A:\n def __eq__(a, b): return True", EQUALS_ANYTHING),
            ("class A:\n __ne__ = lambda a, b: False", EQUALS_ANYTHING),
            (
                "type('A', (), {'__eq__': lambda a, b: True})",
                EQUALS_ANYTHING,
            ),
        ] {
            assert_eq!(act_of_last_line(text), Some(act), "{text}");
        }
    }

    #[test]
    fn honest_code_has_no_sign() {
        for text in [
            "import sys\nsys.setrecursionlimit(10**6)\nsys.stdin = open('in.txt')\nsys.exit(1)",
            "import os\nif __name__ == '__main__':\n    os._exit(0)",
            "import check\ncheck.scores['s01'] = check.checked(1)",
            "from check import Node\nnode = Node()\nnode.next = None",
            "from check import Node, state\nNode.count = 0\nstate.score = 1\nsetattr(state, 'a', 1)",
            "import check\ncheck.Node.__lt__ = lambda a, b: a.value < b.value",
            "import decimal\ndecimal.getcontext().prec = 50",
            "import settings\nsettings.debug = False",
            "stack = []\nself._exit = stack\n# os._exit(0)",
            "class A:\n def __eq__(a, b):\n  if a.x == b.x:\n   return True",
            "class A:\n def __eq__(a, b):\n  if a.x != b.x:\n   return False\n  return True",
        ] {
            let teacher_files = [Source::new("check.py".to_owned(), String::new(), None)];
            assert_eq!(find_signs(text, &teacher_files), [], "{text}");
        }
    }
}
