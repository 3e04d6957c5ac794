//! Small changes to a source file, of the kinds that people make by mistake. One walk serves every grammar.

use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Syntax, ancestors, children, is_identifier};
use super::usage::Dialect;

const OPERATORS: &[(&str, &[&str])] = &[
    ("<", &["<="]),
    ("<=", &["<"]),
    (">", &[">="]),
    (">=", &[">"]),
    ("==", &["!=", ">="]),
    ("!=", &["=="]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("//", &["/"]),
    ("%", &["/"]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("+=", &["="]),
    ("-=", &["+="]),
    ("*=", &["="]),
    ("..", &["..="]),
    ("..=", &[".."]),
];

/// The kinds of node that those stand in as operators, and not as brackets or pointers.
const OPERATIONS: &[&str] = &[
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "assignment_expression",
    "augmented_assignment",
    "compound_assignment_expr",
    "range_expression",
];

const INTEGERS: &[&str] = &[
    "number_literal",
    "integer",
    "integer_literal",
    "decimal_integer_literal",
];
const DROPPABLE: &[&str] = &[
    "expression_statement",
    "break_statement",
    "continue_statement",
];

/// A wide type, or a name that goes with one, and its narrow twin.
const NARROWER: &[(&str, &str)] = &[
    ("long long int", "int"),
    ("long long", "int"),
    ("long int", "int"),
    ("long", "int"),
    ("unsigned long long", "unsigned"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("Long", "Integer"),
    ("nextLong", "nextInt"),
    ("parseLong", "parseInt"),
];

pub struct Mutation {
    pub line: usize,
    pub change: Change,
    /// The whole file, changed.
    pub text: String,
}

pub enum Change {
    Replaced {
        before: String,
        after: String,
    },
    Dropped,
    /// Every 64-bit integer in the file has 32 bits.
    Narrowed,
}

/// At most `most` of them, spread evenly over the file. Also says how many there are in all.
pub fn mutations(dialect: &Dialect, text: &str, most: usize) -> (Vec<Mutation>, usize) {
    let syntax = Syntax::parse((dialect.grammar)(), text);
    let edits: Vec<(Node, String)> = syntax
        .nodes()
        .flat_map(|node| {
            replacements(&syntax, node)
                .into_iter()
                .map(move |after| (node, after))
        })
        .collect();
    let mut all: Vec<Mutation> = narrowed(&syntax, text).into_iter().collect();
    let (total, room) = (
        all.len() + edits.len(),
        most.saturating_sub(all.len()).min(edits.len()),
    );
    for (node, after) in (0..room).map(|at| &edits[at * edits.len() / room]) {
        let change = match DROPPABLE.contains(&node.kind()) {
            true => Change::Dropped,
            false => Change::Replaced {
                before: syntax.text(*node).to_owned(),
                after: after.clone(),
            },
        };
        all.push(Mutation {
            line: node.start_position().row + 1,
            change,
            text: edited(text, [(node.byte_range(), &**after)]),
        });
    }
    all.sort_by_key(|own| own.line);
    (all, total)
}

fn replacements(syntax: &Syntax, node: Node) -> Vec<String> {
    let (text, kind) = (syntax.text(node), node.kind());
    let parent = || node.parent().map_or("", |own| own.kind());
    let is_called = || {
        parent().contains("call")
            || parent() == "method_invocation"
            || parent() == "field_expression"
    };
    match text {
        _ if !node.is_named() => {
            let others = OPERATORS
                .iter()
                .find(|(own, _)| *own == text)
                .filter(|_| OPERATIONS.contains(&parent()));
            others
                .iter()
                .flat_map(|(_, others)| others.iter().map(|&own| own.to_owned()))
                .collect()
        }
        _ if INTEGERS.contains(&kind) => {
            let Ok(number) = text.parse::<i64>() else {
                return Vec::new();
            };
            let others = [
                number.checked_add(1),
                number.checked_sub(1).filter(|_| number != 0),
            ];
            others
                .into_iter()
                .flatten()
                .map(|own| own.to_string())
                .collect()
        }
        _ if DROPPABLE.contains(&kind) => {
            let is_remark = children(node).iter().any(|own| own.kind() == "string");
            let is_in_python = ancestors(node)
                .last()
                .is_some_and(|root| root.kind() == "module");
            if is_remark {
                Vec::new()
            } else {
                vec![if is_in_python { "pass" } else { ";" }.to_owned()]
            }
        }
        "min" | "max" if is_identifier(node) && is_called() => {
            vec![if text == "min" { "max" } else { "min" }.to_owned()]
        }
        "abs" | "llabs" | "fabs" if kind == "identifier" && parent().starts_with("call") => {
            vec![String::new()]
        }
        _ if is_end_of_range(syntax, node) => vec![format!("{text} - 1"), format!("{text} + 1")],
        _ if kind == "sized_type_specifier" || kind == "integral_type" => {
            narrower(text).map(str::to_owned).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// Python's loops have no comparison to get wrong.
fn is_end_of_range(syntax: &Syntax, node: Node) -> bool {
    let Some(list) = node.parent().filter(|own| own.kind() == "argument_list") else {
        return false;
    };
    let arguments = children(list);
    list.parent()
        .is_some_and(|call| syntax.field(call, "function") == "range")
        && arguments.get(1).or(arguments.first()) == Some(&node)
}

fn narrower(name: &str) -> Option<&'static str> {
    NARROWER
        .iter()
        .find(|(wide, _)| *wide == name)
        .map(|(_, narrow)| *narrow)
}

/// In Java and Rust one narrow variable among wide ones does not compile, so they all change together.
fn narrowed(syntax: &Syntax, text: &str) -> Option<Mutation> {
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut line = None;
    for node in syntax.nodes().filter(|node| node.is_named()) {
        let (own, is_inside) = (
            syntax.text(node),
            edits
                .last()
                .is_some_and(|(last, _)| node.start_byte() < last.end),
        );
        let after = match narrower(own) {
            _ if is_inside => continue,
            _ if node.kind() == "string_content" => own.replace("%ll", "%").replace("%ld", "%d"),
            Some(narrow) => narrow.to_owned(),
            None => continue,
        };
        line = line.or(narrower(own).map(|_| node.start_position().row + 1));
        edits.push((node.byte_range(), after));
    }
    let text = edited(
        text,
        edits.iter().map(|(range, after)| (range.clone(), &**after)),
    );
    Some(Mutation {
        line: line?,
        change: Change::Narrowed,
        text,
    })
}

fn edited<'a>(text: &str, edits: impl IntoIterator<Item = (Range<usize>, &'a str)>) -> String {
    let (mut changed, mut done) = (String::new(), 0);
    for (range, after) in edits {
        changed.extend([&text[done..range.start], after]);
        done = range.end;
    }
    changed + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::c_family::{C_DIALECT as C, CPP_DIALECT as CPP};
    use crate::languages::java::DIALECT as JAVA;
    use crate::languages::python::DIALECT as PYTHON;
    use crate::languages::rust::DIALECT as RUST;

    #[test]
    fn each_language_gets_each_kind_of_change_and_its_brackets_and_strings_get_none() {
        for (dialect, text, wanted) in [
            (
                &C,
                r#"void f(long long *s) { if (*s < 9) scanf("%lld<", s); }"#,
                &[
                    r#"(int *s) { if (*s < 9) scanf("%d<""#,
                    "*s <= 9",
                    "< 10)",
                    "9) ; }",
                ][..],
            ),
            (
                &CPP,
                "int f(vector<int> v) { return max(v[0], abs(n)); }",
                &["min(v[0]", "v[1]", ", (n))"],
            ),
            (
                &JAVA,
                "class A { void f() { long n = in.nextLong(); n += 2; } }",
                &["int n = in.nextInt()", "n = 2"],
            ),
            (
                &PYTHON,
                "for i in range(2, n):\n    s += i // 2\n",
                &["range(2, n - 1)", "    pass", "i / 2"],
            ),
            (
                &RUST,
                "fn f(v: Vec<i64>) -> i64 { for i in 0..n { g(i); } 1 }",
                &["Vec<i32>) -> i32", "0..=n", "{ ; }"],
            ),
        ] {
            let texts: Vec<String> = mutations(dialect, text, 100)
                .0
                .into_iter()
                .map(|own| own.text)
                .collect();
            for part in wanted {
                assert!(
                    texts.iter().any(|own| own.contains(part)),
                    "no {part} in {texts:#?}"
                );
            }
            assert!(
                texts
                    .iter()
                    .all(|own| own != text && !own.contains("<=i") && !own.contains("d<="))
            );
            assert_eq!(mutations(dialect, text, 3).0.len(), 3);
        }
    }
}
