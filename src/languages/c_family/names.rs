//! Lists the names by which one side of a C or C++ program can get in the other's way. One side is
//! the teacher's driver with the provided files, and the other is the student's code.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::dialect::{CPP_DIALECT, has_specifier};
use super::outline::Declarator;
use super::tokens::{compiled_text, tokens, top_level_functions, words_outside_braces};
use crate::languages::support::Source;
use crate::languages::syntax::{Syntax, named_children};

pub type NameSet = BTreeSet<String>;

/// The standard headers, each with those of its functions that a driver is likely to depend on.
const LIBRARY: &[(&str, &str)] = &[
    (
        "stdio",
        "printf fprintf sprintf snprintf vprintf vfprintf puts fputs putchar putc fputc fwrite \
         fflush perror getchar getc fgetc fgets getline ungetc fread fopen fclose feof",
    ),
    (
        "stdlib",
        "exit _Exit abort atexit malloc calloc realloc free atoi atol atoll atof strtol strtoll \
         strtoul strtod abs labs llabs rand srand qsort bsearch",
    ),
    (
        "string",
        "strlen strcmp strncmp strcpy strncpy strcat strncat strchr strrchr strstr strspn strcspn \
         strtok strdup memcmp memcpy memmove memset",
    ),
    (
        "ctype",
        "isalpha isdigit isalnum isspace isupper islower ispunct toupper tolower",
    ),
    (
        "math",
        "fabs sqrt pow exp log log2 log10 floor ceil round trunc fmod fmin fmax sin cos tan hypot",
    ),
    ("time", "time clock"),
    ("unistd", "read write close sleep _exit"),
];

/// What the C and C++ files of one side say.
#[derive(Default)]
pub struct Names {
    /// The functions and variables that are defined outside any function, class or namespace.
    pub globals: NameSet,
    /// Those of the globals that are not `static`.
    pub exported: NameSet,
    /// Those of the globals that are variables.
    pub variables: NameSet,
    /// Those of the exported names that are `inline`. The linker takes either of two such.
    pub inline: NameSet,
    /// The types that are defined there, and the constants of enumerations.
    pub types: NameSet,
    /// The variables and parameters of functions.
    pub locals: NameSet,
    /// Every word outside braces. It has the prototypes, and any definition that a macro makes.
    pub outer_words: NameSet,
    /// The macros that are defined or undefined.
    pub macros: NameSet,
    pub mentions: NameSet,
    pub includes: NameSet,
}

impl Names {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a Source>) -> Self {
        let mut names = Self::default();
        for file in files.into_iter().filter(|file| is_c_family(file)) {
            let outline = file.outline();
            names.mentions.extend(outline.mentioned_names.clone());
            names.includes.extend(outline.imports.clone());
            names.add_tokens(&file.text);
            names.add_definitions(&file.text);
        }
        names
    }

    /// Those of the `student`'s names that the teacher's code means to take from the standard
    /// library. It includes their header, and does not declare them itself.
    ///
    /// If the teacher's code uses nothing else of the student's, they are the exercise.
    pub fn library_names_among(&self, names: &NameSet, student: &Self) -> NameSet {
        let mut library_names = NameSet::new();
        for (header_stem, functions) in LIBRARY {
            if self.includes_standard_header(header_stem) {
                library_names.extend(functions.split_whitespace().map(str::to_owned));
            }
        }

        let uses_other_work = student
            .globals
            .iter()
            .chain(&student.types)
            .filter(|name| !library_names.contains(*name) && !self.globals.contains(*name))
            .any(|name| self.mentions.contains(name) && !self.locals.contains(name));
        library_names.retain(|name| {
            uses_other_work && names.contains(name) && !self.outer_words.contains(name)
        });
        library_names
    }

    fn includes_standard_header(&self, stem: &str) -> bool {
        let headers = [format!("{stem}.h"), format!("c{stem}")];
        headers.iter().any(|header| self.includes.contains(header))
    }

    fn add_tokens(&mut self, text: &str) {
        let tokens = tokens(text);
        let outer_words = words_outside_braces(&tokens);
        self.outer_words
            .extend(outer_words.into_iter().map(str::to_owned));
        for token in &tokens {
            self.macros.extend(token.changed_macro().map(str::to_owned));
        }
        for function in top_level_functions(&tokens) {
            if function.is_untyped {
                self.globals.insert(function.name.text.to_owned());
            }
        }
    }

    fn add_definitions(&mut self, text: &str) {
        let compiled_text = compiled_text(text);
        let syntax = CPP_DIALECT.parse(&compiled_text);

        // Each node is paired with whether it is at the top of the file.
        let mut stack = Vec::from_iter(syntax.root().map(|root| (root, true)));
        while let Some((node, is_global)) = stack.pop() {
            self.add_defined_by(&syntax, node, is_global);
            let opens_scope = matches!(
                node.kind(),
                "compound_statement"
                    | "parameter_list"
                    | "field_declaration_list"
                    | "namespace_definition"
            );
            for child in named_children(node) {
                stack.push((child, is_global && !opens_scope));
            }
        }
    }

    fn add_defined_by(&mut self, syntax: &Syntax, node: Node, is_global: bool) {
        let has_body = node.child_by_field_name("body").is_some();
        let is_type = matches!(node.kind(), "enumerator" | "alias_declaration")
            || (node.kind().ends_with("_specifier") && has_body);
        if is_global
            && is_type
            && let Some(name) = node.child_by_field_name("name")
        {
            self.types.insert(syntax.text(name).to_owned());
        }

        let kinds = [
            "function_definition",
            "declaration",
            "parameter_declaration",
            "type_definition",
        ];
        if !kinds.contains(&node.kind()) {
            return;
        }
        for declarator in Declarator::all_defined_by(syntax, node) {
            let name = syntax.text(declarator.name).to_owned();
            if declarator.name.kind() == "type_identifier" && is_global {
                self.types.insert(name);
            } else if declarator.name.kind() != "identifier" || name == "main" {
                continue;
            } else if !is_global {
                self.locals.insert(name);
            } else {
                if !has_specifier(syntax, node, &["static"]) {
                    self.exported.insert(name.clone());
                    if has_specifier(syntax, node, &["inline", "constexpr"]) {
                        self.inline.insert(name.clone());
                    }
                }
                if declarator.parameters().is_none() {
                    self.variables.insert(name.clone());
                }
                self.globals.insert(name);
            }
        }
    }
}

pub fn is_c_family(file: &Source) -> bool {
    let language_name = file.language_support.map(|support| support.name());
    matches!(language_name, Some("c" | "cpp" | "header"))
}
