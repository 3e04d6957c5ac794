//! Walks a syntax tree, and records each name that the file defines or uses.
//!
//! One walk serves every language. A `Dialect` tells it which kinds of node are functions, loops
//! and so on in the language's tree-sitter grammar. In such a grammar, each node has a *kind*, such
//! as `for_statement`. A node may hold a child in a named *field*, such as `body`.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::dialect::Dialect;
use super::syntax::{Syntax, first_line, is_identifier, named_children, split_into_words};
use super::usage::{Definition, DefinitionKind, Import, StatementId, Usage, Use};

/// Some nodes lie between a declaration and the name that it introduces. Examples are the `*p` of
/// `int *p` and the `a, b` of `a, b = pair`. The kind of such a wrapper ends in one of these.
const WRAPPER_SUFFIXES: &[&str] = &[
    "declarator",
    "pattern",
    "pattern_list",
    "parameters",
    "as_pattern_target",
    "_parameter",
];

/// A node whose kind ends in one of these is a statement.
const STATEMENT_SUFFIXES: &[&str] = &["_statement", "declaration", "const_item", "static_item"];

const IMPORT_KEYWORDS: &[&str] = &["from", "import", "as", "static", "pub", "use"];

/// A qualifier is the part before a `.` or `::`. It can be any expression, so it is cut to this
/// many characters.
const MAX_QUALIFIER_LENGTH: usize = 80;

impl Dialect {
    /// Reads what `text` defines and uses. Returns `None` if it is nothing like source code.
    ///
    /// `is_only_called` says that other code calls this file's functions, and never runs the file
    /// as a program. The student's own test code, such as a Java `main`, is then left out, because
    /// it never runs.
    pub fn usage(&self, text: &str, is_only_called: bool) -> Option<Usage> {
        let syntax = self.parse(text);
        let root = syntax.root()?;
        let mut walk = Walk {
            dialect: self,
            syntax: &syntax,
            usage: Usage {
                has_syntax_errors: root.has_error(),
                ..Usage::default()
            },
            skipped_node_ids: HashSet::new(),
        };

        let mut stack = vec![(root, Context::default())];
        while let Some((node, context)) = stack.pop() {
            if is_only_called && (self.is_self_test)(&syntax, node) {
                continue;
            }
            let children = walk.visit(node, context);
            // They are reversed so that the first child is popped first.
            stack.extend(children.into_iter().rev());
        }
        Some(walk.usage)
    }
}

struct Walk<'a> {
    dialect: &'a Dialect,
    syntax: &'a Syntax<'a>,
    usage: Usage,
    /// The nodes whose names must not count as uses, such as a function's name in its definition.
    skipped_node_ids: HashSet<usize>,
}

/// What is known about a node from the nodes that enclose it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    /// The enclosing function, as an index into the definitions.
    function: Option<usize>,
    /// The enclosing statement. Only the statements outside every function are tracked.
    statement: Option<StatementId>,
    /// Whether a function that is defined here is a member of a class or the like.
    is_in_type: bool,
    /// Whether a name here is being introduced, and not used.
    introduces_name: bool,
    /// Whether this is inside a prototype or an import, where a name is not evaluated.
    only_declares: bool,
    /// What stands before the `.` or `::` that leads to a name here.
    qualifier: Option<&'a str>,
    /// The number of arguments, if a name here is being called.
    argument_count: Option<usize>,
}

impl<'a> Walk<'a> {
    /// Records what the node itself is, and returns its children, each with its context.
    fn visit(&mut self, node: Node<'a>, mut context: Context<'a>) -> Vec<(Node<'a>, Context<'a>)> {
        context.statement = self.enclosing_statement(node, context);
        if context.function.is_none() && self.is_import(node) {
            let import = parse_import(self.syntax.text(node), node.id());
            self.usage.imports.push(import);
        }
        self.record_construct(node, context);
        if self.skipped_node_ids.contains(&node.id()) || is_comment(node) {
            return Vec::new();
        }
        let inner_context = self.record_node(node, context);

        let mut children = Vec::with_capacity(node.child_count() as usize);
        for (index, child) in node.children(&mut node.walk()).enumerate() {
            let field = node.field_name_for_child(index as u32);
            let child_context = self.child_context(node, field, child, inner_context);
            children.push((child, child_context));
        }
        children
    }

    /// The statement that `node` is, or is a part of. This is `None` inside a function.
    fn enclosing_statement(&self, node: Node, context: Context) -> Option<StatementId> {
        if context.function.is_some() {
            return None;
        }
        // An import counts as a separate statement even if it is nested, as in a `try` block.
        if self.is_import(node) {
            return Some(node.id());
        }
        if context.statement.is_some() {
            return context.statement;
        }

        // The kind of a Java class ends in "declaration" too. But a class must not count as one
        // statement, because each of its variables is tracked separately.
        let is_class = self.dialect.types.contains(&node.kind());
        let is_statement = ends_with_any(node.kind(), STATEMENT_SUFFIXES) && !is_class;
        is_statement.then(|| node.id())
    }

    fn is_import(&self, node: Node) -> bool {
        self.dialect.imports.contains(&node.kind())
    }

    /// Records a loop, a `goto` or a global variable as a use of a special name, such as `@loop`.
    fn record_construct(&mut self, node: Node, context: Context) {
        if self.dialect.loops.contains(&node.kind()) {
            self.add_use("@loop", node, context);
        } else if node.kind() == "goto_statement" {
            self.add_use("@goto", node, context);
        } else if (self.dialect.is_global_variable)(self.syntax, node) {
            // Python's `global` statement is in a function, but its variable belongs to the file.
            let outside_functions = Context {
                function: None,
                ..context
            };
            self.add_use("@global", node, outside_functions);
        }
    }

    /// Records the name that a node defines or uses. Returns the context inside the node.
    fn record_node(&mut self, node: Node<'a>, mut context: Context<'a>) -> Context<'a> {
        let kind = node.kind();
        let text = self.syntax.text(node);
        // In tree-sitter, keywords and punctuation are the nodes that are not "named".
        let is_keyword = !node.is_named() && text.starts_with(char::is_alphabetic);

        if is_identifier(node) {
            self.record_identifier(node, context);
        } else if is_keyword || kind == "primitive_type" {
            self.add_use(text, node, context);
        } else if kind == "system_lib_string" {
            // This is the `<vector>` of an `#include`.
            self.add_use(text.trim_matches(['<', '>']), node, context);
        } else if kind == "keyword_argument" {
            // The `key` in `sorted(rows, key=len)` is not a use of anything.
            if let Some(name) = node.child_by_field_name("name") {
                self.skipped_node_ids.insert(name.id());
            }
        } else if only_declares_names(kind) {
            context.only_declares = true;
        } else if let Some(name) = lambda_name(node) {
            let index = self.define_by_node(name, DefinitionKind::Function, context);
            context.function = Some(index);
        } else if kind == "preproc_arg" {
            // This is the body of a `#define`.
            self.record_macro_body(node, context);
        } else if self.dialect.functions.contains(&kind) {
            let index = self.record_function(node, context);
            context.function = Some(index);
            // A function that is nested inside a method is not itself a member of the class.
            context.is_in_type = false;
        } else if self.dialect.types.contains(&kind) && node.child_by_field_name("body").is_some() {
            // Only a type with a body is a definition. The `struct S` of `struct S *p` is not.
            if let Some(name) = node.child_by_field_name("name") {
                self.define_by_node(name, DefinitionKind::Type, context);
            }
            context.is_in_type = true;
        }
        context
    }

    fn record_identifier(&mut self, node: Node, context: Context) {
        let name = self.syntax.text(node);
        if !context.introduces_name {
            self.add_use(name, node, context);
        } else if context.qualifier.is_some() {
            // This is an attribute, like the `total` of `self.total = 0`. It is recorded as a
            // method, because it behaves like one: it is not local to the function that sets it,
            // and other code names it after a dot.
            let file_level = Context::default();
            self.define(name, DefinitionKind::Method, file_level);
        } else {
            self.define(name, DefinitionKind::Variable, context);
        }
    }

    /// Records the definition of a function or a method, and returns its index.
    fn record_function(&mut self, function: Node<'a>, context: Context) -> usize {
        // In C and C++, the name and the parameters lie several nodes deep. So we go down to the
        // name, and keep the first parameter list that we pass.
        let mut name = function;
        let mut parameters = function.child_by_field_name("parameters");
        let mut is_member = context.is_in_type;
        while let Some(inner) = child_toward_name(name) {
            if inner.kind() == "qualified_identifier" {
                // A member may be defined outside its class, as in `void Stack::push() {}`.
                is_member = true;
            }
            parameters = parameters.or(inner.child_by_field_name("parameters"));
            name = inner;
        }

        let is_static = self.is_java_static(function);
        let kind = if is_member && !is_static {
            DefinitionKind::Method
        } else {
            DefinitionKind::Function
        };
        let index = self.define_by_node(name, kind, context);

        if self.dialect.has_overloads
            && let Some(parameter_list) = parameters
        {
            self.usage.definitions[index].arity = self.arity(parameter_list);
        }
        index
    }

    /// Whether a function is a static method of Java, which is called as a plain function is.
    fn is_java_static(&self, function: Node) -> bool {
        let Some(first_child) = function.named_child(0) else {
            return false;
        };
        first_child.kind() == "modifiers" && self.syntax.text(first_child).contains("static")
    }

    /// How many arguments a parameter list accepts. This is `None` if it accepts any number.
    fn arity(&self, parameter_list: Node) -> Option<RangeInclusive<usize>> {
        if self.syntax.text(parameter_list).contains("...") {
            return None;
        }
        let parameters = list_elements(parameter_list);
        // The list in `f(void)` has no parameters.
        let total_count = parameters
            .iter()
            .filter(|parameter| self.syntax.text(**parameter) != "void")
            .count();
        let optional_count = parameters
            .iter()
            .filter(|parameter| parameter.kind().starts_with("optional"))
            .count();
        let required_count = total_count - optional_count;
        Some(required_count..=total_count)
    }

    /// Records each word in the body of a C macro as a use. The grammar leaves such a body as text.
    fn record_macro_body(&mut self, node: Node, context: Context) {
        let body = self.syntax.text(node);
        let before_comment = body.split("//").next().unwrap_or_default();
        // Splitting at quotes gives code, a string, code, a string and so on. We keep the code.
        let code_pieces = before_comment.split('"').step_by(2);

        for word in code_pieces.flat_map(split_into_words) {
            if word.is_empty() {
                continue;
            }
            self.add_use(word, node, context);
            match word {
                "for" | "while" => self.add_use("@loop", node, context),
                "goto" => self.add_use("@goto", node, context),
                _ => {}
            }
        }
    }

    /// The context of `child`, which `parent` holds in `field`.
    fn child_context(
        &self,
        parent: Node<'a>,
        field: Option<&str>,
        child: Node,
        parent_context: Context<'a>,
    ) -> Context<'a> {
        let parent_kind = parent.kind();
        // A prototype such as `int abs(int);` does not define the function, which may be a
        // library's.
        let is_prototype = child.kind() == "function_declarator";
        let holds_new_name = self.holds_new_name(parent_kind, field, parent_context);
        let mut context = Context {
            introduces_name: holds_new_name && !is_prototype,
            qualifier: None,
            argument_count: None,
            ..parent_context
        };

        // In `list.add(1)`, the whole of `list.add` is called, and we record that as a call of the
        // member `add`. Likewise, `self.total = 0` introduces the member `total`.
        if let Some(qualifier) = self.qualifier_of_member(parent, field) {
            if !qualifier.is_empty() {
                context.qualifier = Some(qualifier);
            }
            context.argument_count = parent_context.argument_count;
            context.introduces_name = parent_context.introduces_name;
        }

        // If the parent is a call, one of these fields holds the function that is called.
        let may_be_callee = matches!(field, Some("function" | "name"));
        if may_be_callee {
            if matches!(parent_kind, "template_function" | "generic_function") {
                // In `std::max<int>(a, b)`, the parent is `max<int>`. Its qualifier `std` and its
                // two arguments are passed on to the name `max`.
                context.qualifier = parent_context.qualifier;
                context.argument_count = parent_context.argument_count;
            } else if let Some(count) = call_argument_count(parent) {
                context.argument_count = Some(count);
            }
        }
        context
    }

    /// If `parent` is like `list.add` and `field` holds its `add`, returns the `list`.
    ///
    /// Java's grammar uses one kind of node for both `list.add(1)` and a bare `add(1)`. For the
    /// bare call, the result is an empty string.
    fn qualifier_of_member(&self, parent: Node, field: Option<&str>) -> Option<&'a str> {
        let access =
            self.dialect.member_accesses.iter().find(|access| {
                access.kind == parent.kind() && field == Some(access.member_field)
            })?;
        Some(self.syntax.field_text(parent, access.qualifier_field))
    }

    /// Whether a node of `parent_kind` holds in `field` a name that is being introduced.
    fn holds_new_name(
        &self,
        parent_kind: &str,
        field: Option<&str>,
        parent_context: Context,
    ) -> bool {
        let mut declarations = self.dialect.declarations.iter();
        if declarations.any(|declaration| declaration.has_names_in(parent_kind, field)) {
            return true;
        }

        // In `int *p`, the declaration introduces the wrapper `*p`. The new name is the `p` inside.
        let is_wrapper = ends_with_any(parent_kind, WRAPPER_SUFFIXES);
        let is_wrapped_part = matches!(field, None | Some("declarator" | "name"));
        parent_context.introduces_name && is_wrapper && is_wrapped_part
    }

    /// Defines the name in `name_node`, and keeps that node from counting as a use later. Returns
    /// the index of the definition.
    fn define_by_node(&mut self, name_node: Node, kind: DefinitionKind, context: Context) -> usize {
        self.skipped_node_ids.insert(name_node.id());
        self.define(self.syntax.text(name_node), kind, context);
        self.usage.definitions.len() - 1
    }

    fn define(&mut self, name: &str, kind: DefinitionKind, context: Context) {
        self.usage.definitions.push(Definition {
            name: name.to_owned(),
            kind,
            enclosing_function: context.function,
            top_level_statement: context.statement,
            arity: None,
        });
    }

    fn add_use(&mut self, name: &str, node: Node, context: Context) {
        let qualifier = context
            .qualifier
            .map(|text| text.chars().take(MAX_QUALIFIER_LENGTH).collect());
        self.usage.uses.push(Use {
            name: name.to_owned(),
            line: first_line(node),
            enclosing_function: context.function,
            top_level_statement: context.statement,
            qualifier,
            argument_count: context.argument_count,
            // The languages with overloads are C++ and Java. They are also the languages in which a
            // bare `size()` can mean `this.size()`.
            may_mean_method: self.dialect.has_overloads,
            is_evaluated: !context.only_declares,
        });
    }
}

/// Reads an import statement of any language, going by its words alone.
fn parse_import(text: &str, statement: StatementId) -> Import {
    // Of a path such as `java.util.List` or `std::io`, only the last part is kept.
    let words: Vec<&str> = text
        .split(|character| !is_path_character(character))
        .filter_map(|path| path.rsplit(['.', ':']).next())
        .filter(|word| !word.is_empty())
        .collect();

    let mut aliases = Vec::new();
    for window in words.windows(3) {
        if let [name, "as", alias] = *window {
            aliases.push((name.to_owned(), alias.to_owned()));
        }
    }
    let names = words
        .into_iter()
        .filter(|word| !IMPORT_KEYWORDS.contains(word))
        .map(str::to_owned)
        .collect();

    let is_c_include = text.starts_with('#');
    Import {
        statement,
        names,
        aliases,
        // An `#include` brings in all of a header's names, just as `import *` does.
        is_wildcard: is_c_include || text.contains('*'),
    }
}

fn is_path_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | ':')
}

/// The number of arguments, if the node is a call. The `<int>` of `vector<int>` is not a call.
fn call_argument_count(node: Node) -> Option<usize> {
    let arguments = node.child_by_field_name("arguments")?;
    if arguments.kind() == "template_argument_list" {
        return None;
    }
    Some(list_elements(arguments).len())
}

/// Whether the names inside a node of this kind are only declared, and not evaluated.
fn only_declares_names(kind: &str) -> bool {
    matches!(
        kind,
        "function_declarator" | "import_from_statement" | "use_declaration"
    )
}

/// The `f` of `f = lambda ...`. Such a lambda counts as a function, since it may call itself.
fn lambda_name(node: Node) -> Option<Node> {
    // The two sides are "declarator" and "value" in C++, and "left" and "right" in Python.
    let value = node
        .child_by_field_name("value")
        .or(node.child_by_field_name("right"))?;
    let name = node
        .child_by_field_name("declarator")
        .or(node.child_by_field_name("left"))?;
    let is_named_lambda = value.kind().starts_with("lambda") && is_identifier(name);
    is_named_lambda.then_some(name)
}

/// The child that is one step nearer to the name that a function definition declares.
fn child_toward_name(node: Node) -> Option<Node> {
    if node.kind() == "reference_declarator" {
        // In `&name`, the name is not in any field, so it is taken by its position.
        return node.named_child(0);
    }
    node.child_by_field_name("declarator")
        .or(node.child_by_field_name("name"))
}

/// The arguments or the parameters in a list, without the comments between them.
fn list_elements(list: Node) -> Vec<Node> {
    let mut elements = named_children(list);
    elements.retain(|element| !is_comment(*element));
    elements
}

fn is_comment(node: Node) -> bool {
    node.kind().ends_with("comment")
}

fn ends_with_any(kind: &str, suffixes: &[&str]) -> bool {
    suffixes.iter().any(|suffix| kind.ends_with(suffix))
}
