//! Makes small changes to a source file, of the kinds that people make by mistake.
//!
//! Running such *mutations* of the teacher's solution shows whether the cases would catch those
//! mistakes.
//!
//! The library tree-sitter parses the file into nodes, each of a *kind* such as `break_statement`.
//! Each language's grammar has its own names for the kinds, and the tables here mix the names of
//! all languages. A `Dialect` selects the grammar.

use std::ops::Range;

use tree_sitter::Node;

use super::dialect::Dialect;
use super::syntax::{Syntax, ancestors, first_line, is_identifier, named_children};

/// Each operator, with the operators that it may be changed to.
const OPERATOR_SWAPS: &[(&str, &[&str])] = &[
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

/// The kinds of node in which `<` or `*` is an operator, and not a bracket or a pointer.
const OPERATION_KINDS: &[&str] = &[
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "assignment_expression",
    "augmented_assignment",
    "compound_assignment_expr",
    "range_expression",
];

const INTEGER_KINDS: &[&str] = &[
    "number_literal",
    "integer",
    "integer_literal",
    "decimal_integer_literal",
];

/// The kinds of statement that a mutation may leave out.
const DROPPABLE_KINDS: &[&str] = &[
    "expression_statement",
    "break_statement",
    "continue_statement",
];

/// Each 64-bit type, or method that goes with one, paired with its 32-bit form.
const NARROWER_NAMES: &[(&str, &str)] = &[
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
    /// The whole file, with the change made.
    pub text: String,
}

pub enum Change {
    Replaced {
        before: String,
        after: String,
    },
    /// A statement is left out.
    Dropped,
    /// Every 64-bit integer in the file has only 32 bits.
    Narrowed,
}

/// Replaces a range of bytes in the source.
struct Edit {
    range: Range<usize>,
    new_text: String,
}

/// Returns at most `limit` mutations of `text`, spread evenly over it and sorted by line. The
/// second value is the number of mutations that are possible in all.
pub fn make_mutations(dialect: &Dialect, text: &str, limit: usize) -> (Vec<Mutation>, usize) {
    let syntax = dialect.parse(text);

    let mut replacements: Vec<(Node, String)> = Vec::new();
    for node in syntax.nodes() {
        for new_text in replacements_for(&syntax, node) {
            replacements.push((node, new_text));
        }
    }

    let mut chosen_mutations = Vec::new();
    if let Some(mutation) = narrow_all_integers(&syntax, text) {
        chosen_mutations.push(mutation);
    }
    let possible_count = chosen_mutations.len() + replacements.len();

    // The remaining mutations are picked from the replacements, at even distances.
    let room_left = limit.saturating_sub(chosen_mutations.len());
    let pick_count = room_left.min(replacements.len());
    for pick in 0..pick_count {
        // To pick 3 of 12 replacements, for example, this takes those at 0, 4 and 8.
        let index = pick * replacements.len() / pick_count;
        let (node, new_text) = &replacements[index];
        chosen_mutations.push(replace_node(&syntax, text, *node, new_text));
    }
    chosen_mutations.sort_by_key(|mutation| mutation.line);
    (chosen_mutations, possible_count)
}

fn replace_node(syntax: &Syntax, text: &str, node: Node, new_text: &str) -> Mutation {
    let change = if DROPPABLE_KINDS.contains(&node.kind()) {
        Change::Dropped
    } else {
        Change::Replaced {
            before: syntax.text(node).to_owned(),
            after: new_text.to_owned(),
        }
    };
    let edit = Edit {
        range: node.byte_range(),
        new_text: new_text.to_owned(),
    };
    Mutation {
        line: first_line(node),
        change,
        text: apply_edits(text, &[edit]),
    }
}

/// The texts that someone might have written by mistake in place of `node`.
fn replacements_for(syntax: &Syntax, node: Node) -> Vec<String> {
    let text = syntax.text(node);
    let kind = node.kind();

    // In tree-sitter, a fixed token such as `<` or `and` is a node that is not "named".
    let is_punctuation_or_keyword = !node.is_named();
    if is_punctuation_or_keyword {
        return other_operators(node, text);
    }
    if INTEGER_KINDS.contains(&kind) {
        return off_by_one(text);
    }
    if DROPPABLE_KINDS.contains(&kind) {
        if is_docstring(node) {
            return Vec::new();
        }
        return vec![empty_statement(node).to_owned()];
    }
    if matches!(text, "min" | "max") && is_identifier(node) && is_called(node) {
        let opposite = if text == "min" { "max" } else { "min" };
        return vec![opposite.to_owned()];
    }
    if matches!(text, "abs" | "llabs" | "fabs") && is_called_as_plain_function(node) {
        // With the name removed, `abs(n)` becomes `(n)`.
        return vec![String::new()];
    }
    if is_end_of_python_range(syntax, node) {
        return vec![format!("{text} - 1"), format!("{text} + 1")];
    }
    let is_integer_type = matches!(kind, "sized_type_specifier" | "integral_type");
    if is_integer_type && let Some(narrow_type) = narrower_name(text) {
        return vec![narrow_type.to_owned()];
    }
    Vec::new()
}

/// The operators that may replace a token. There are none if the token is not an operator.
fn other_operators(token: Node, text: &str) -> Vec<String> {
    for &(operator, swaps) in OPERATOR_SWAPS {
        if operator == text && OPERATION_KINDS.contains(&parent_kind(token)) {
            return swaps.iter().map(|&swap| swap.to_owned()).collect();
        }
    }
    Vec::new()
}

/// The integers just above and just below a literal. Zero is not lowered.
fn off_by_one(literal: &str) -> Vec<String> {
    let Ok(number) = literal.parse::<i64>() else {
        return Vec::new();
    };
    let mut neighbours = Vec::new();
    if let Some(above) = number.checked_add(1) {
        neighbours.push(above.to_string());
    }
    if number != 0
        && let Some(below) = number.checked_sub(1)
    {
        neighbours.push(below.to_string());
    }
    neighbours
}

/// Whether a statement is only a string, as Python's documentation is. Dropping it changes nothing.
fn is_docstring(statement: Node) -> bool {
    named_children(statement)
        .iter()
        .any(|child| child.kind() == "string")
}

/// The statement that does nothing, in the language that `node` is in.
fn empty_statement(node: Node) -> &'static str {
    // Only Python's grammar calls the root of a tree a "module".
    let root = ancestors(node).last();
    let is_python = root.is_some_and(|root| root.kind() == "module");
    if is_python { "pass" } else { ";" }
}

/// Whether a name is that of a function or a method which is being called.
fn is_called(name: Node) -> bool {
    let kind = parent_kind(name);
    // A method's name lies in a "method_invocation" in Java, and in a "field_expression" in Rust.
    kind.contains("call") || kind == "method_invocation" || kind == "field_expression"
}

/// Whether a name is called as in `abs(n)`, and not as a method as in `n.abs()`.
fn is_called_as_plain_function(name: Node) -> bool {
    name.kind() == "identifier" && parent_kind(name).starts_with("call")
}

/// Whether a node is the `n` of `range(n)` or `range(1, n)`. Python's loops have no comparison to
/// get wrong, so this is where their off-by-one mistakes are made.
fn is_end_of_python_range(syntax: &Syntax, node: Node) -> bool {
    let Some(argument_list) = node.parent() else {
        return false;
    };
    if argument_list.kind() != "argument_list" {
        return false;
    }

    let is_range_call = argument_list
        .parent()
        .is_some_and(|call| syntax.field_text(call, "function") == "range");
    let end = match named_children(argument_list)[..] {
        [] => return false,
        [end] => end,
        [_start, end, ..] => end,
    };
    is_range_call && end == node
}

fn parent_kind(node: Node<'_>) -> &str {
    node.parent().map_or("", |parent| parent.kind())
}

/// The mutation that turns every 64-bit integer into a 32-bit one, if the file has any.
///
/// They all change together, because in Java and Rust one narrow variable among wide ones does not
/// compile.
fn narrow_all_integers(syntax: &Syntax, text: &str) -> Option<Mutation> {
    let mut edits: Vec<Edit> = Vec::new();
    let mut first_wide_line = None;

    for node in syntax.nodes().filter(Node::is_named) {
        // Once `long long` is replaced, the words inside it must not be replaced again.
        let is_inside_last_edit = edits
            .last()
            .is_some_and(|edit| node.start_byte() < edit.range.end);
        if is_inside_last_edit {
            continue;
        }

        let old_text = syntax.text(node);
        let narrow_name = narrower_name(old_text);
        // A string may be a format for `printf`, which must change along with the types.
        let new_text = if node.kind() == "string_content" {
            narrow_formats(old_text)
        } else if let Some(name) = narrow_name {
            name.to_owned()
        } else {
            continue;
        };

        // The mutation is reported at the first 64-bit name. A changed string does not count.
        if narrow_name.is_some() && first_wide_line.is_none() {
            first_wide_line = Some(first_line(node));
        }
        edits.push(Edit {
            range: node.byte_range(),
            new_text,
        });
    }

    // A file that has no 64-bit integers has no such mutation.
    let line = first_wide_line?;
    Some(Mutation {
        line,
        change: Change::Narrowed,
        text: apply_edits(text, &edits),
    })
}

/// Turns `%lld` and `%ld` into `%d`, so that `printf` and `scanf` still match their arguments.
fn narrow_formats(string: &str) -> String {
    string.replace("%ll", "%").replace("%ld", "%d")
}

fn narrower_name(name: &str) -> Option<&'static str> {
    NARROWER_NAMES
        .iter()
        .find(|(wide, _)| *wide == name)
        .map(|(_, narrow)| *narrow)
}

/// The text with `edits` made. They must be in order, and must not overlap.
fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let mut edited = String::new();
    let mut copied_up_to = 0;
    for edit in edits {
        edited.push_str(&text[copied_up_to..edit.range.start]);
        edited.push_str(&edit.new_text);
        copied_up_to = edit.range.end;
    }
    edited.push_str(&text[copied_up_to..]);
    edited
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::{LanguageSupport, c_family, java, python, rust};

    /// This is more mutations than any of the sources below has.
    const GENEROUS_LIMIT: usize = 100;

    /// Checks that each of `expected_parts` is in some mutation of `source`. Also checks that only
    /// real operators are changed, and that a small limit on the number of mutations is obeyed.
    fn assert_mutations(dialect: &Dialect, source: &str, expected_parts: &[&str]) {
        let (all_mutations, _) = make_mutations(dialect, source, GENEROUS_LIMIT);
        let texts: Vec<String> = all_mutations
            .into_iter()
            .map(|mutation| mutation.text)
            .collect();

        for part in expected_parts {
            let is_present = texts.iter().any(|text| text.contains(part));
            assert!(is_present, "no {part} in {texts:#?}");
        }
        for text in &texts {
            assert_ne!(text, source);
            // The `<` in `vector<int>` and in `Vec<i64>` must not become `<=`.
            assert!(!text.contains("<=i"), "a type's bracket changed: {text}");
            // Nor must the `<` in the string "%lld<".
            assert!(!text.contains("d<="), "a string changed: {text}");
        }

        let small_limit = 3;
        let (limited_mutations, _) = make_mutations(dialect, source, small_limit);
        assert_eq!(limited_mutations.len(), small_limit);
    }

    #[test]
    fn c_gets_narrower_types_other_bounds_and_dropped_statements() {
        assert_mutations(
            &c_family::C_DIALECT,
            r#"void f(long long *s) { if (*s < 9) scanf("%lld<", s); }"#,
            &[
                // The type is narrowed, and so is its format.
                r#"(int *s) { if (*s < 9) scanf("%d<""#,
                // The operator is changed.
                "*s <= 9",
                // The number is off by one.
                "< 10)",
                // The call of `scanf` is dropped.
                "9) ; }",
            ],
        );
    }

    #[test]
    fn cpp_gets_min_for_max_another_index_and_no_abs() {
        assert_mutations(
            &c_family::CPP_DIALECT,
            "int f(vector<int> v) { return max(v[0], abs(n)); }",
            &["min(v[0]", "v[1]", ", (n))"],
        );
    }

    #[test]
    fn java_gets_narrower_reads_and_plain_assignments() {
        assert_mutations(
            java::Java.dialect().unwrap(),
            "class A { void f() { long n = in.nextLong(); n += 2; } }",
            &["int n = in.nextInt()", "n = 2"],
        );
    }

    #[test]
    fn python_gets_shorter_ranges_pass_and_true_division() {
        assert_mutations(
            python::Python.dialect().unwrap(),
            "for i in range(2, n):\n    s += i // 2\n",
            &["range(2, n - 1)", "    pass", "i / 2"],
        );
    }

    #[test]
    fn rust_gets_narrower_types_inclusive_ranges_and_dropped_statements() {
        assert_mutations(
            &rust::DIALECT,
            "fn f(v: Vec<i64>) -> i64 { for i in 0..n { g(i); } 1 }",
            &["Vec<i32>) -> i32", "0..=n", "{ ; }"],
        );
    }
}
