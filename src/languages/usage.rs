//! What a source file defines and uses, for the teacher's rules. One walk serves every language.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::syntax::{Syntax, children, is_identifier};

/// The kinds of node that play each part in one grammar.
pub struct Dialect {
    pub grammar: fn() -> tree_sitter::Language,
    pub functions: &'static [&'static str],
    /// Classes and the like, whose functions are methods.
    pub types: &'static [&'static str],
    /// A node that introduces names, with the field that holds them. With no field, it is all names.
    pub binders: &'static [(&'static str, &'static str)],
    /// A node such as `a.b` or `a::b`, with the fields of its two sides.
    pub accesses: &'static [(&'static str, &'static str, &'static str)],
    pub loops: &'static [&'static str],
    /// Imports and includes.
    pub imports: &'static [&'static str],
    pub is_global: fn(&Syntax, Node) -> bool,
    /// Whether a node is the student's own trial, which stays in the scratch copy and never runs under a driver.
    pub is_trial: fn(&Syntax, Node) -> bool,
    /// Whether a bare name can mean a method, and the count of arguments tells functions apart.
    pub has_overloads: bool,
}

#[derive(Debug, Default)]
pub struct Usage {
    pub definitions: Vec<Definition>,
    pub uses: Vec<Use>,
    pub imports: Vec<Import>,
    /// Whether some of the file did not parse.
    pub has_gaps: bool,
}

/// Tells apart the statements of one file that stand outside every function.
pub type Statement = usize;

#[derive(Debug)]
pub struct Import {
    pub statement: Statement,
    /// The names that it may bring in, without the packages that they are in.
    pub names: Vec<String>,
    /// Each name that it brings in under another, with that other.
    pub aliases: Vec<(String, String)>,
    /// Whether it brings in names that it does not list, as `#include` and `import *` do.
    pub is_open: bool,
}

#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub kind: Defined,
    /// The position of the function that it is local to, among the definitions.
    pub within: Option<usize>,
    pub statement: Option<Statement>,
    /// How many arguments it takes, where that tells it from others.
    pub arity: Option<RangeInclusive<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Defined {
    Function,
    Method,
    Type,
    Variable,
}

#[derive(Debug)]
pub struct Use {
    /// A name, a keyword, or a construct such as `@loop`.
    pub name: String,
    pub line: usize,
    pub within: Option<usize>,
    pub statement: Option<Statement>,
    /// What stands before its `.` or `::`.
    pub qualifier: Option<String>,
    /// Present if it is called.
    pub arguments: Option<usize>,
    pub sees_methods: bool,
    /// False in a prototype or an import, where a name runs nothing.
    pub is_value: bool,
}

/// Where the walk stands.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    within: Option<usize>,
    statement: Option<Statement>,
    is_in_type: bool,
    /// A name here is being introduced.
    binds: bool,
    only_declares: bool,
    qualifier: Option<&'a str>,
    arguments: Option<usize>,
}

/// What only wraps the name that is introduced, as in `*p` or `a, b`.
const WRAPPERS: &[&str] = &[
    "declarator",
    "pattern",
    "pattern_list",
    "parameters",
    "as_pattern_target",
    "_parameter",
];

/// How the grammars' names for a statement end.
const STATEMENTS: &[&str] = &["_statement", "declaration", "const_item", "static_item"];

struct Walk<'a> {
    dialect: &'a Dialect,
    syntax: &'a Syntax<'a>,
    usage: Usage,
    /// The functions' own names, which are not uses.
    names: std::collections::HashSet<usize>,
}

impl Dialect {
    /// `None` for text that is nothing like source. In a file that other code calls, the student's own trial is left out.
    pub fn usage(&self, text: &str, is_only_called: bool) -> Option<Usage> {
        let syntax = Syntax::parse((self.grammar)(), text);
        let root = syntax.nodes().next()?;
        let usage = Usage {
            has_gaps: root.has_error(),
            ..Usage::default()
        };
        let mut walk = Walk {
            dialect: self,
            syntax: &syntax,
            usage,
            names: Default::default(),
        };
        let mut pending = vec![(root, Place::default())];
        while let Some((node, place)) = pending.pop() {
            if !(is_only_called && (self.is_trial)(&syntax, node)) {
                pending.extend(walk.visit(node, place).into_iter().rev());
            }
        }
        Some(walk.usage)
    }
}

impl<'a> Walk<'a> {
    /// Records what the node itself is, and returns its children with their places.
    fn visit(&mut self, node: Node<'a>, mut place: Place<'a>) -> Vec<(Node<'a>, Place<'a>)> {
        let (kind, text) = (node.kind(), self.syntax.text(node));
        place.statement = self.enter_statement(node, place);
        if self.dialect.loops.contains(&kind) {
            self.add_use("@loop", node, place);
        } else if kind == "goto_statement" {
            self.add_use("@goto", node, place);
        } else if (self.dialect.is_global)(self.syntax, node) {
            self.add_use(
                "@global",
                node,
                Place {
                    within: None,
                    ..place
                },
            );
        }
        match kind {
            _ if self.names.contains(&node.id()) || kind.ends_with("comment") => return Vec::new(),
            // A member is reached as a method is.
            _ if is_identifier(node) && place.binds && place.qualifier.is_some() => {
                self.define(text, Defined::Method, Place::default(), None);
            }
            _ if is_identifier(node) && place.binds => {
                self.define(text, Defined::Variable, place, None)
            }
            _ if is_identifier(node) || kind == "primitive_type" => self.add_use(text, node, place),
            _ if !node.is_named() && text.starts_with(char::is_alphabetic) => {
                self.add_use(text, node, place)
            }
            "system_lib_string" => self.add_use(text.trim_matches(['<', '>']), node, place),
            "keyword_argument" => self
                .names
                .extend(node.child_by_field_name("name").map(|name| name.id())),
            "function_declarator" | "import_from_statement" | "use_declaration" => {
                place.only_declares = true
            }
            _ if let Some(name) = named_lambda(node) => {
                self.names.insert(name.id());
                self.define(self.syntax.text(name), Defined::Function, place, None);
                place.within = Some(self.usage.definitions.len() - 1);
            }
            "preproc_arg" => self.add_macro_body(node, place),
            _ if self.dialect.functions.contains(&kind) => place = self.enter_function(node, place),
            _ if self.dialect.types.contains(&kind)
                && node.child_by_field_name("body").is_some() =>
            {
                if let Some(name) = node.child_by_field_name("name") {
                    self.names.insert(name.id());
                    self.define(self.syntax.text(name), Defined::Type, place, None);
                }
                place.is_in_type = true;
            }
            _ => {}
        }
        let place_of = |(at, child): (u32, Node<'a>)| {
            (
                child,
                self.place_of(node, node.field_name_for_child(at), child, place),
            )
        };
        (0..)
            .zip(node.children(&mut node.walk()))
            .map(place_of)
            .collect()
    }

    /// The statement outside every function that a node is, or is a part of.
    fn enter_statement(&mut self, node: Node<'a>, place: Place) -> Option<Statement> {
        let kind = node.kind();
        if place.within.is_some() {
            return None;
        }
        if self.dialect.imports.contains(&kind) {
            self.add_import(node);
            return Some(node.id());
        }
        let is_a_statement = STATEMENTS.iter().any(|ending| kind.ends_with(ending))
            && !self.dialect.types.contains(&kind);
        place.statement.or(is_a_statement.then(|| node.id()))
    }

    fn add_import(&mut self, import: Node<'a>) {
        let text = self.syntax.text(import);
        let is_a_separator =
            |character: char| !character.is_alphanumeric() && !"_.:".contains(character);
        let last_parts = text
            .split(is_a_separator)
            .filter_map(|path| path.rsplit(['.', ':']).next());
        let words: Vec<String> = last_parts
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        let renamings = words.windows(3).filter(|three| three[1] == "as");
        let is_a_keyword =
            |word: &str| ["from", "import", "as", "static", "pub", "use"].contains(&word);
        self.usage.imports.push(Import {
            statement: import.id(),
            aliases: renamings
                .map(|three| (three[0].clone(), three[2].clone()))
                .collect(),
            names: words
                .into_iter()
                .filter(|word| !is_a_keyword(word))
                .collect(),
            is_open: text.starts_with('#') || text.contains('*'),
        });
    }

    fn place_of(
        &self,
        parent: Node<'a>,
        field: Option<&str>,
        child: Node,
        outer: Place<'a>,
    ) -> Place<'a> {
        let kind = parent.kind();
        let mut place = Place {
            binds: false,
            qualifier: None,
            arguments: None,
            ..outer
        };
        let is_binder =
            |(own, part): &(&str, &str)| *own == kind && (part.is_empty() || field == Some(part));
        let is_wrapped = WRAPPERS.iter().any(|end| kind.ends_with(end))
            && matches!(field, None | Some("declarator" | "name"));
        // A prototype may be of a library's function.
        let is_prototype = child.kind() == "function_declarator";
        place.binds = !is_prototype
            && (self.dialect.binders.iter().any(is_binder) || (outer.binds && is_wrapped));
        if let Some((_, left, _)) = self
            .dialect
            .accesses
            .iter()
            .find(|(own, _, right)| *own == kind && field == Some(right))
        {
            place.qualifier = Some(self.syntax.field(parent, left)).filter(|own| !own.is_empty());
            (place.arguments, place.binds) = (outer.arguments, outer.binds);
        }
        if matches!(field, Some("function" | "name")) && kind != "template_function" {
            let arguments = parent
                .child_by_field_name("arguments")
                .filter(|list| list.kind() != "template_argument_list");
            place.arguments = arguments
                .map(|list| items_of(list).len())
                .or(place.arguments);
        }
        if matches!(kind, "template_function" | "generic_function")
            && matches!(field, Some("function" | "name"))
        {
            (place.qualifier, place.arguments) = (outer.qualifier, outer.arguments);
        }
        place
    }

    fn enter_function(&mut self, node: Node<'a>, place: Place<'a>) -> Place<'a> {
        let (mut name, mut parameters, mut is_method) = (
            node,
            node.child_by_field_name("parameters"),
            place.is_in_type,
        );
        while let Some(inner) = ["declarator", "name"]
            .iter()
            .find_map(|field| name.child_by_field_name(field))
            .or_else(|| {
                name.named_child(0)
                    .filter(|_| name.kind() == "reference_declarator")
            })
        {
            is_method |= inner.kind() == "qualified_identifier";
            (name, parameters) = (
                inner,
                parameters.or(inner.child_by_field_name("parameters")),
            );
        }
        let is_static = node.named_child(0).is_some_and(|first| {
            first.kind() == "modifiers" && self.syntax.text(first).contains("static")
        });
        let arity = parameters
            .filter(|_| self.dialect.has_overloads)
            .and_then(|list| {
                let count = items_of(list)
                    .iter()
                    .filter(|item| self.syntax.text(**item) != "void")
                    .count();
                let optional = items_of(list)
                    .iter()
                    .filter(|item| item.kind().starts_with("optional"))
                    .count();
                (!self.syntax.text(list).contains("...")).then_some(count - optional..=count)
            });
        self.names.insert(name.id());
        let kind = if is_method && !is_static {
            Defined::Method
        } else {
            Defined::Function
        };
        self.define(self.syntax.text(name), kind, place, arity);
        Place {
            within: Some(self.usage.definitions.len() - 1),
            is_in_type: false,
            ..place
        }
    }

    /// The grammar leaves a macro's body as text.
    fn add_macro_body(&mut self, node: Node, place: Place<'a>) {
        let body = self.syntax.text(node);
        let code = body
            .split("//")
            .next()
            .unwrap_or_default()
            .split('"')
            .step_by(2);
        for word in code.flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric() && c != '_')) {
            let construct = match word {
                "for" | "while" => "@loop",
                "goto" => "@goto",
                _ => "",
            };
            [word, construct]
                .iter()
                .filter(|name| !name.is_empty())
                .for_each(|name| self.add_use(name, node, place));
        }
    }

    fn define(
        &mut self,
        name: &str,
        kind: Defined,
        place: Place,
        arity: Option<RangeInclusive<usize>>,
    ) {
        self.usage.definitions.push(Definition {
            name: name.to_owned(),
            kind,
            within: place.within,
            statement: place.statement,
            arity,
        });
    }

    fn add_use(&mut self, name: &str, node: Node, place: Place) {
        self.usage.uses.push(Use {
            name: name.to_owned(),
            line: node.start_position().row + 1,
            within: place.within,
            statement: place.statement,
            qualifier: place.qualifier.map(|own| format!("{own:.80}")),
            arguments: place.arguments,
            sees_methods: self.dialect.has_overloads,
            is_value: !place.only_declares,
        });
    }
}

fn items_of(list: Node) -> Vec<Node> {
    let mut items = children(list);
    items.retain(|item| !item.kind().ends_with("comment"));
    items
}

/// The name in `f = lambda ...`, which may call itself as a function does.
fn named_lambda(node: Node) -> Option<Node> {
    let value = node
        .child_by_field_name("value")
        .or(node.child_by_field_name("right"))?;
    let name = ["declarator", "left"]
        .iter()
        .find_map(|field| node.child_by_field_name(field))?;
    (value.kind().starts_with("lambda") && is_identifier(name)).then_some(name)
}
