//! Reads the package, the classes and the `main` methods of one Java source file.

use tree_sitter::Node;

use super::dialect::DIALECT;
use crate::languages::outline::{Outline, Symbol};
use crate::languages::syntax::{Syntax, ancestors, named_children};

/// The kinds of node that declare a class or the like.
const TYPE_KINDS: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

pub struct ParsedFile<'a> {
    syntax: Syntax<'a>,
}

impl<'a> ParsedFile<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            syntax: Syntax::parse(tree_sitter_java::LANGUAGE, text),
        }
    }

    /// Sums up what the file defines and uses.
    pub fn outline(&self) -> Outline {
        let mut imports = Vec::new();
        for import in self.syntax.nodes_of_kind("import_declaration") {
            let name = import
                .named_child(0)
                .map_or("", |child| self.syntax.text(child));
            imports.push(name.to_owned());
        }

        let package_prefix = self.package_prefix();
        let mut defined_symbols = Vec::new();
        for declaration in self.top_level_types() {
            let name = self.syntax.field_text(declaration, "name");
            defined_symbols.push(Symbol {
                name: name.to_owned(),
                // The signature is the full name, which no two classes in a program can share.
                signature: format!("{package_prefix}{name}"),
            });
        }

        // A class that is loaded by reflection is named only in a string, such as "app.Plugin".
        let mut mentioned_names = self.syntax.identifiers();
        for string in self.syntax.nodes_of_kind("string_fragment") {
            mentioned_names.extend(self.syntax.text(string).split('.').map(str::to_owned));
        }

        Outline {
            has_main: !self.main_classes().is_empty(),
            is_test: imports.iter().any(|import| import.starts_with("org.junit")),
            defined_symbols,
            imports,
            mentioned_names,
            ..Outline::default()
        }
    }

    /// The file's package with a dot after it, such as `app.util.`. It is empty if there is none.
    pub fn package_prefix(&self) -> String {
        let declaration = self
            .syntax
            .top_level_nodes()
            .into_iter()
            .find(|node| node.kind() == "package_declaration");
        // The name is the last child, since annotations may come before it.
        if let Some(declaration) = declaration
            && let Some(&name) = named_children(declaration).last()
        {
            return format!("{}.", self.syntax.text(name));
        }
        String::new()
    }

    /// The name of the public class, which the file must be named after.
    pub fn public_class(&self) -> Option<&'a str> {
        let declaration = self
            .top_level_types()
            .into_iter()
            .find(|declaration| self.has_modifier(*declaration, "public"))?;
        Some(self.syntax.field_text(declaration, "name"))
    }

    fn top_level_types(&self) -> Vec<Node<'_>> {
        let mut declarations = self.syntax.top_level_nodes();
        declarations.retain(|node| TYPE_KINDS.contains(&node.kind()));
        declarations
    }

    fn has_modifier(&self, declaration: Node, modifier: &str) -> bool {
        let Some(first_child) = declaration.named_child(0) else {
            return false;
        };
        let mut words = self.syntax.text(first_child).split_whitespace();
        first_child.kind() == "modifiers" && words.any(|word| word == modifier)
    }

    /// The full names of the classes that have a `main`.
    pub fn main_classes(&self) -> Vec<String> {
        let mut classes: Vec<String> = self
            .main_methods()
            .map(|method| self.enclosing_class(method))
            .collect();
        // A class may have several overloads of `main`.
        classes.dedup();
        classes
    }

    /// The full name of the class around a method, as `java` takes it: `app.Outer$Inner`.
    fn enclosing_class(&self, method: Node) -> String {
        let mut class_names: Vec<&str> = ancestors(method)
            .filter(|node| TYPE_KINDS.contains(&node.kind()))
            .map(|node| self.syntax.field_text(node, "name"))
            .collect();
        class_names.reverse();
        format!("{}{}", self.package_prefix(), class_names.join("$"))
    }

    fn main_methods(&self) -> impl Iterator<Item = Node<'_>> {
        self.syntax
            .nodes_of_kind("method_declaration")
            .filter(|method| self.syntax.field_text(*method, "name") == "main")
            .filter(|method| self.syntax.field_text(*method, "type") == "void")
    }

    /// Whether `main` stands directly in the file, as recent releases of Java allow.
    ///
    /// This counts braces, because the parser finds errors in the newest forms of Java. A stray
    /// brace also leaves a method outside its class, but then the braces do not pair up.
    pub fn has_main_outside_any_class(&self) -> bool {
        let main_methods: Vec<Node> = self.main_methods().collect();
        let mut has_outer_main = false;
        let mut depth = 0;
        for node in self.syntax.nodes().filter(|node| !node.is_missing()) {
            match node.kind() {
                "{" => depth += 1,
                "}" if depth == 0 => return false,
                "}" => depth -= 1,
                _ => has_outer_main |= depth == 0 && main_methods.contains(&node),
            }
        }
        has_outer_main && depth == 0
    }

    /// Whether a class can start only in a form of `main` that older releases of Java refuse. They
    /// insist on `public static void main(String[] arguments)`.
    pub fn starts_in_relaxed_main(&self, class_name: &str) -> bool {
        if self.has_main_outside_any_class() {
            return true;
        }
        let mut methods: Vec<Node> = self.main_methods().collect();
        methods.retain(|method| self.enclosing_class(*method) == class_name);
        methods.retain(|method| self.can_start_program(*method));
        !methods.is_empty() && !methods.iter().any(|method| self.is_classic_main(*method))
    }

    fn can_start_program(&self, main: Node) -> bool {
        let has_fitting_parameters = has_no_parameters(main) || self.takes_strings(main);
        has_fitting_parameters && !self.has_modifier(main, "private")
    }

    fn is_classic_main(&self, main: Node) -> bool {
        // An interface's methods are public without saying so.
        let is_in_interface = main
            .parent()
            .is_some_and(|body| body.kind() == "interface_body");
        let is_public = is_in_interface || self.has_modifier(main, "public");
        is_public && self.has_modifier(main, "static") && self.takes_strings(main)
    }

    /// Whether a method's only parameter is an array of strings, however that is written.
    fn takes_strings(&self, method: Node) -> bool {
        let parameters = self.syntax.field_text(method, "parameters");
        let is_array = parameters.contains('[') || parameters.contains("...");
        is_array && parameters.contains("String") && !parameters.contains(',')
    }

    /// Counts expressions such as `new Scanner(System.in)`. An expression that might run repeatedly
    /// counts as two. The exact number does not matter, only whether the program opens more than
    /// one reader.
    pub fn count_stdin_readers(&self) -> usize {
        let mut reader_count = 0;
        for creation in self.syntax.nodes_of_kind("object_creation_expression") {
            let arguments = self.syntax.field_text(creation, "arguments");
            if arguments.starts_with("(System.in") {
                let may_repeat = ancestors(creation).any(|node| self.may_run_repeatedly(node));
                reader_count += if may_repeat { 2 } else { 1 };
            }
        }
        reader_count
    }

    /// Whether a node is a loop, or a method that is called from more than one place.
    fn may_run_repeatedly(&self, node: Node) -> bool {
        if DIALECT.loops.contains(&node.kind()) {
            return true;
        }
        if node.kind() != "method_declaration" {
            return false;
        }
        let method_name = self.syntax.field_text(node, "name");
        let call_count = self
            .syntax
            .nodes_of_kind("method_invocation")
            .filter(|call| self.syntax.field_text(*call, "name") == method_name)
            .count();
        call_count > 1
    }
}

fn has_no_parameters(method: Node) -> bool {
    method
        .child_by_field_name("parameters")
        .is_some_and(|parameters| parameters.named_child_count() == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quote and the brace in the text block must not confuse the parser.
    const NESTED_MAIN: &str = r#"
        package a.b;
        class Helper { String text = """
            " { """; }
        public final class Outer {
            static class Inner { public static void main(String[] arguments) { } }
        }"#;

    #[test]
    fn the_public_class_need_not_be_the_first() {
        assert_eq!(ParsedFile::new(NESTED_MAIN).public_class(), Some("Outer"));
    }

    #[test]
    fn a_main_class_is_named_with_its_package_and_outer_class() {
        let main_classes = ParsedFile::new(NESTED_MAIN).main_classes();
        assert_eq!(main_classes, ["a.b.Outer$Inner"]);
    }
}
