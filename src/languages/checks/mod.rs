//! How a program in each language is rebuilt and rerun so that it shows where it goes wrong.

use tree_sitter::Node;

use super::syntax::{Syntax, ancestors, children, descendants};
use super::usage::Dialect;

#[derive(Default)]
pub struct Checks {
    /// Added to the build.
    pub flags: Vec<&'static str>,
    /// One more source file, by name and text.
    pub helper: Option<(&'static str, &'static str)>,
    /// What goes before the program's name in its command, to take samples of where it is.
    pub sampler: Vec<&'static str>,
    /// Whether the program has memory of its own to get wrong.
    pub is_native: bool,
}

const NATIVE_FLAGS: &str = "-O0 -g1 -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS -Wno-error \
    -fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,shift-exponent \
    -Wformat -Wparentheses -Wreturn-type -Wmisleading-indentation -Wempty-body -Wunused-value -Wsequence-point -Waddress";

// A declaration in the block, under the linker's own name, needs no header and no place at the top of the file.
const FILL_IN_C: &str = "-DFLEETGRADE_FILL(x,n)={ extern void fleetgrade_fill(void *, unsigned long, int) \
    __asm__(\"fleetgrade_fill\"); fleetgrade_fill((void *)&x, sizeof x, n); }";
const FILL_IN_CPP: &str = "-DFLEETGRADE_FILL(x,n)=if (__is_trivial(__typeof__(x))) { extern void fleetgrade_fill(void *, \
    unsigned long, int) __asm__(\"fleetgrade_fill\"); fleetgrade_fill((void *)&x, sizeof x, n); }";

impl Checks {
    pub(super) fn native(is_cpp: bool) -> Self {
        let flags =
            NATIVE_FLAGS.split_whitespace().chain([if is_cpp { FILL_IN_CPP } else { FILL_IN_C }]).collect();
        let name = if is_cpp { "fleetgrade_helper.cpp" } else { "fleetgrade_helper.c" };
        Self { flags, helper: Some((name, include_str!("helper.c"))), is_native: true, ..Self::default() }
    }

    pub(super) fn python() -> Self {
        Self { sampler: vec!["-c", include_str!("sampler.py")], ..Self::default() }
    }

    pub(super) fn java() -> Self {
        let helper = Some(("FleetgradeSampler.java", include_str!("FleetgradeSampler.java")));
        Self { helper, sampler: vec!["FleetgradeSampler"], ..Self::default() }
    }

    pub(super) fn rust() -> Self {
        Self { flags: vec!["-Coverflow-checks=on", "-Cdebuginfo=1", "-Cstrip=none"], ..Self::default() }
    }
}

/// A local variable of C or C++ that is declared with no value.
pub struct BareVariable {
    pub name: String,
    pub line: usize,
    /// Where it is read before anything in the text could have set it.
    pub first_read: Option<usize>,
    /// An array or a structure.
    pub has_parts: bool,
}

/// The file with each such variable filled by the helper as it is declared, and those variables, which
/// are numbered from `first`. Every line keeps its number.
pub fn with_fills(dialect: &Dialect, text: &str, first: usize) -> (String, Vec<BareVariable>) {
    let syntax = Syntax::parse((dialect.grammar)(), text);
    let (mut insertions, mut variables) = (Vec::new(), Vec::new());
    for declaration in syntax.of_kind("declaration").filter(|own| is_automatic(&syntax, *own)) {
        for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk()) {
            let Some(name) = bare_name(declarator) else { continue };
            let (own, number) = (syntax.text(name), first + variables.len());
            match declaration.parent().map(|parent| parent.kind()) {
                Some("compound_statement") => {
                    insertions.push((declaration.end_byte(), format!(" FLEETGRADE_FILL({own}, {number})")));
                }
                // The head of a loop has no room for a statement, but for an expression that holds one.
                Some("for_statement") if syntax.field(declaration, "type") == "int" && name == declarator => {
                    let value =
                        format!(" = __extension__({{ int own; FLEETGRADE_FILL(own, {number}) own; }})");
                    insertions.push((declarator.end_byte(), value));
                }
                _ => continue,
            }
            let is_plain =
                declaration.child_by_field_name("type").is_some_and(|kind| kind.kind() != "struct_specifier");
            let has_parts =
                !is_plain || descendants(declarator).any(|node| node.kind() == "array_declarator");
            let first_read = first_read(&syntax, declaration, name).filter(|_| !has_parts);
            variables.push(BareVariable {
                name: own.to_owned(),
                line: name.start_position().row + 1,
                first_read,
                has_parts,
            });
        }
    }
    insertions.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    let mut filled = text.to_owned();
    insertions.into_iter().for_each(|(at, words)| filled.insert_str(at, &words));
    (filled, variables)
}

fn is_automatic(syntax: &Syntax, declaration: Node) -> bool {
    let is_special =
        |own: &Node| matches!(syntax.text(*own), "static" | "extern" | "register" | "const" | "thread_local");
    !declaration.has_error()
        && !children(declaration).iter().any(is_special)
        && ancestors(declaration).any(|own| own.kind() == "function_definition")
}

/// `None` for a function, a reference, and what has a value.
fn bare_name(mut declarator: Node) -> Option<Node> {
    while matches!(declarator.kind(), "pointer_declarator" | "array_declarator") {
        declarator = declarator.child_by_field_name("declarator")?;
    }
    (declarator.kind() == "identifier").then_some(declarator)
}

/// The line of the variable's next mention, if that is plainly a reading of it.
fn first_read(syntax: &Syntax, declaration: Node, name: Node) -> Option<usize> {
    let is_mention = |node: &Node| {
        node.start_byte() > name.start_byte()
            && node.kind() == "identifier"
            && syntax.text(*node) == syntax.text(name)
    };
    let mention = descendants(declaration.parent()?).find(is_mention)?;
    let parent = mention.parent()?;
    let is_read = match (parent.kind(), syntax.field(parent, "operator")) {
        ("assignment_expression", "=") => parent.child_by_field_name("left") != Some(mention),
        ("binary_expression", operator) => operator != ">>",
        (kind, _) => ["assignment_expression", "update_expression", "return_statement"].contains(&kind),
    };
    is_read.then_some(mention.start_position().row + 1)
}

/// The first and last line of each loop, outer ones first.
pub fn loops(dialect: &Dialect, text: &str) -> Vec<(usize, usize)> {
    let syntax = Syntax::parse((dialect.grammar)(), text);
    let loops = syntax.nodes().filter(|node| dialect.loops.contains(&node.kind()));
    loops.map(|node| (node.start_position().row + 1, node.end_position().row + 1)).collect()
}
