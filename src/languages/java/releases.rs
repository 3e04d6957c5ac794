//! Tells which release of Java a program needs, once an older `javac` has refused it. Such a
//! program may well be right, so the refusal is not held against the student.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::languages::syntax::{Syntax, descendants, is_leaf};
use crate::text;

/// The kinds of node that are newer than Java 8, each with the release that brought it.
const NEW_NODE_KINDS: &[(&str, u32)] = &[
    ("switch_rule", 14),
    ("yield_statement", 14),
    ("multiline_string_fragment", 15),
    ("record_declaration", 16),
    ("permits", 17),
    ("pattern", 21),
    ("record_pattern", 21),
];

/// Methods that a release added to much-used classes of the library.
struct Addition {
    classes: &'static [&'static str],
    methods: &'static [&'static str],
    release: u32,
}

#[rustfmt::skip]
const ADDITIONS: &[Addition] = &[
    Addition { classes: &["List", "Set", "Map"], methods: &["of"], release: 9 },
    Addition { classes: &["String"], methods: &["isBlank", "repeat", "strip"], release: 11 },
    Addition { classes: &["String"], methods: &["formatted"], release: 15 },
    Addition { classes: &["Stream"], methods: &["toList"], release: 16 },
    Addition { classes: &["Math"], methods: &["ceilDiv"], release: 18 },
    Addition { classes: &["Math"], methods: &["clamp"], release: 21 },
    Addition { classes: &["StringBuilder"], methods: &["repeat"], release: 21 },
    Addition {
        classes: &["List", "ArrayList", "LinkedList", "Deque", "TreeSet", "LinkedHashSet"],
        methods: &[
            "addFirst", "addLast", "getFirst", "getLast", "removeFirst", "removeLast", "reversed",
        ],
        release: 21,
    },
];

/// Captures the method and its class in the two lines that follow `cannot find symbol`, such as
/// `symbol: method getLast()` and `location: variable marks of type List<Integer>`. `javac` quotes
/// only one line of the source at a time, so the source cannot imitate them.
static UNKNOWN_METHOD: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(
        r"(?m)^  symbol: +method (\w+)\(.*\n  location: (?:variable \w+ of type|class|interface) (\w+)",
    )
});
static UNKNOWN_IO: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"(?m)^ +symbol: +(?:variable|class) IO$"));

/// The newest release whose forms the program uses. `texts` are its source files, and `refusal` is
/// what `javac` said about them.
pub fn release_needed(texts: &[String], refusal: &str) -> Option<u32> {
    let lacks_io = UNKNOWN_IO.is_match(refusal);
    let mut releases = Vec::new();
    let mut declared_classes = Vec::new();
    for text in texts {
        let syntax = Syntax::parse(tree_sitter_java::LANGUAGE, text);
        let mut tokens = Vec::new();
        for node in syntax.nodes() {
            let new_kind = NEW_NODE_KINDS.iter().find(|(kind, _)| *kind == node.kind());
            releases.extend(new_kind.map(|(_, release)| *release));
            if node.kind() == "constructor_body" && calls_constructor_late(&syntax, node) {
                releases.push(25);
            }
            if is_token(node) {
                tokens.push(syntax.text(node));
            }
        }
        for triple in tokens.windows(3) {
            releases.extend(release_of_tokens(triple, lacks_io));
            if let ["class" | "interface", name, _] = triple {
                declared_classes.push(*name);
            }
        }
    }

    for captures in UNKNOWN_METHOD.captures_iter(refusal) {
        let (_, [method, class]) = captures.extract();
        // A student's own `List` may simply lack the method.
        if !declared_classes.contains(&class) {
            releases.extend(release_of_method(class, method));
        }
    }
    releases.into_iter().max()
}

/// Whether a constructor has a statement before it calls another constructor.
fn calls_constructor_late(syntax: &Syntax, constructor_body: Node) -> bool {
    let tokens: Vec<&str> = descendants(constructor_body)
        .filter(|node| is_token(*node))
        .map(|node| syntax.text(node))
        .collect();
    tokens
        .windows(3)
        .any(|triple| matches!(triple, [";" | "}", "super" | "this", "("]))
}

fn is_token(node: Node) -> bool {
    is_leaf(node) && !node.is_missing() && !node.kind().ends_with("comment")
}

/// The release that three tokens in a row need. The grammar has no nodes for these forms.
///
/// Some courses have an `IO` class of their own, so that name counts only if `javac` lacks it.
fn release_of_tokens(tokens: &[&str], lacks_io: bool) -> Option<u32> {
    match *tokens {
        ["var", _, "=" | ":"] => Some(10),
        [_, "_", "->" | "=" | ":" | "," | ")"] => Some(22),
        ["import", "module", next] if next != "." => Some(25),
        ["IO", "." | "::", "print" | "println" | "readln"] | ["lang", ".", "IO"] if lacks_io => {
            Some(25)
        }
        _ => None,
    }
}

fn release_of_method(class: &str, method: &str) -> Option<u32> {
    let addition = ADDITIONS
        .iter()
        .find(|addition| addition.classes.contains(&class) && addition.methods.contains(&method))?;
    Some(addition.release)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn release_of(members: &str, refusal: &str) -> Option<u32> {
        release_needed(&[format!("class Sum {{ {members} }}")], refusal)
    }

    #[test]
    fn each_form_needs_its_release() {
        for (members, release) in [
            ("void f() { var n = 1; }", Some(10)),
            ("void f(int n) { switch (n) { case 1 -> f(2); } }", Some(14)),
            ("record Pair(int a) {}", Some(16)),
            (
                "void f(Object o) { switch (o) { case String s: } }",
                Some(21),
            ),
            ("void f() { g(_ -> 1); }", Some(22)),
            ("Sum(int n) { n++; this(); }", Some(25)),
            ("void f(int n) { n++; this(n); }", None),
            ("Sum(int n) { /* first */ this(); }", None),
            (
                "void f() { String s = \"import module a; _\"; } // record R() {}",
                None,
            ),
        ] {
            assert_eq!(release_of(members, ""), release, "{members}");
        }
    }

    #[test]
    fn a_name_of_the_library_counts_only_if_the_compiler_lacks_it() {
        let prints = "void f() { IO.println(1); }";
        assert_eq!(release_of(prints, "  symbol:   variable IO\n"), Some(25));
        assert_eq!(release_of(prints, "  symbol:   variable total\n"), None);

        let lacks_method = "  symbol:   method getLast()\n  location: variable v of type List<T>\n";
        assert_eq!(release_of("", lacks_method), Some(21));
        assert_eq!(release_of("class List {}", lacks_method), None);
    }
}
