//! Reads a Rust program with the compiler that built it.
//!
//! rustc lists the program's files and writes its assembly, which `languages/native` reads. The
//! words come from each file's syntax tree. A keyword counts only in an item that has been built,
//! since `#[cfg]` may have left the item out.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use tree_sitter::Node;

use crate::languages::native::{
    Assembly, Graph, Mangling, RenamedBuild, Site, Word, add_name, renamed,
};
use crate::languages::reader::{Author, Compilation, Question, Reader, ToolOutput, Tools};
use crate::languages::reading::{GLOBAL, LOOP, Meaning, Place, Reading};
use crate::languages::syntax::{Syntax, ancestors, first_line, is_identifier, is_leaf};

pub const READER: Reader = Reader {
    compilers: &["rustc"],
    read,
};

/// These give assembly with line numbers for every function, in which nothing is inlined.
const ASSEMBLY_OPTIONS: [&str; 7] = [
    "-Copt-level=0",
    "-Cdebuginfo=1",
    "-Ccodegen-units=1",
    "-Clink-dead-code",
    "-Cno-prepopulate-passes",
    "--error-format=short",
    "--emit=asm=-",
];
/// The options of the build that bear on what the code means. Each takes a value.
const KEPT_OPTIONS: [&str; 6] = [
    "--edition",
    "--cfg",
    "--crate-name",
    "--crate-type",
    "--extern",
    "-L",
];

struct Crate<'a> {
    tools: &'a dyn Tools,
    question: &'a Question,
    compilation: &'a Compilation,
    options: Vec<String>,
    /// The text of each file that the compiler read.
    files: BTreeMap<String, String>,
}

/// A keyword, or a construct that a keyword starts.
struct Keyword {
    name: String,
    word: Word,
    /// The lines of the function, the macro or the item with `#[cfg]` that holds the keyword.
    item_lines: Option<RangeInclusive<usize>>,
}

fn read(
    tools: &mut dyn Tools,
    question: &Question,
    compilations: &[Compilation],
) -> Result<Reading> {
    // Cargo first asks rustc about itself, and builds the program last.
    let has_source = |compilation: &&Compilation| {
        compilation
            .arguments
            .iter()
            .any(|word| word.ends_with(".rs"))
    };
    let compilation = compilations
        .iter()
        .rfind(has_source)
        .context("rustc compiled no file")?;
    let program = Crate::open(tools, question, compilation)?;
    let assembly = program.compile()?.into_text()?;
    let assemblies = vec![Assembly::parse(&assembly, &|path| {
        program.student_file_at(path)
    })];

    let mut words = Vec::new();
    let mut keywords = Vec::new();
    for (file, text) in &program.files {
        // A file that has no code and is not Rust's was read as data, by `include_str!`.
        let has_code = assemblies[0]
            .symbols
            .iter()
            .any(|symbol| symbol.lines.contains_key(file));
        if question.author_of(file) != Author::Teacher && (has_code || file.ends_with(".rs")) {
            collect_words(file, text, &mut words, &mut keywords);
        }
    }

    let mut graph = Graph::new(assemblies, &words, question, Mangling::Rust);
    let variables = graph.global_variables();
    for keyword in keywords
        .into_iter()
        .filter(|keyword| question.names.contains(&keyword.name))
    {
        let Keyword {
            name,
            word,
            item_lines,
        } = keyword;
        if name == GLOBAL {
            if let Some(symbols) = variables.get(&word.text) {
                graph.place_variable(&word.place, symbols);
                graph.add_use(GLOBAL, &word, Meaning::Outside);
            }
        } else if item_lines.is_none_or(|lines| graph.has_code_in(&word.place.file, lines)) {
            graph.add_use(&name, &word, Meaning::Outside);
        }
    }
    for name in &question.names {
        let named_words: Vec<&Word> = words.iter().filter(|word| word.text == *name).collect();
        add_name(&mut graph, &named_words, || program.build_renamed(name))?;
    }
    Ok(graph.reading)
}

impl<'a> Crate<'a> {
    fn open(
        tools: &'a dyn Tools,
        question: &'a Question,
        compilation: &'a Compilation,
    ) -> Result<Self> {
        let options = kept_options(&compilation.arguments);
        let command = compilation.command(&options, &["--emit=dep-info=-"]);
        let dependencies = tools.run(&compilation.folder, &command, b"")?.into_text()?;
        let mut files = BTreeMap::new();
        // The list is a makefile, which has a line such as `my\ list.rs:` for each file.
        for path in dependencies
            .lines()
            .filter_map(|line| line.strip_suffix(':'))
        {
            if let Some(file) = compilation.file_at(&path.replace("\\ ", " "), tools.root()) {
                let text = tools.read_file(&file)?;
                files.insert(file, text);
            }
        }
        Ok(Self {
            tools,
            question,
            compilation,
            options,
            files,
        })
    }

    fn student_file_at(&self, path: &str) -> Option<String> {
        let file = self.compilation.file_at(path, self.tools.root())?;
        let is_students =
            self.files.contains_key(&file) && self.question.author_of(&file) != Author::Teacher;
        is_students.then_some(file)
    }

    fn compile(&self) -> Result<ToolOutput> {
        let command = self.compilation.command(&self.options, &ASSEMBLY_OPTIONS);
        self.tools.run(&self.compilation.folder, &command, b"")
    }

    fn build_renamed(&self, name: &str) -> Result<RenamedBuild> {
        let changed_files: Vec<_> = self
            .files
            .iter()
            .filter(|(_, text)| text.contains(name))
            .collect();
        for (file, text) in &changed_files {
            self.tools
                .write_file(file, &with_name_changed(text, name))?;
        }
        let mut build = RenamedBuild::default();
        build.add(&self.compile()?, name, &|path| self.student_file_at(path));
        for (file, text) in changed_files {
            self.tools.write_file(file, text)?;
        }
        Ok(build)
    }
}

fn kept_options(arguments: &[String]) -> Vec<String> {
    let mut options = vec!["--cap-lints=allow".to_owned()];
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if KEPT_OPTIONS.contains(&word.as_str()) {
            options.push(word.clone());
            options.extend(words.next().cloned());
        } else if word.ends_with(".rs")
            || KEPT_OPTIONS.iter().any(|option| word.starts_with(option))
        {
            options.push(word.clone());
        } else if word == "-O" {
            // An optimised build has no `cfg(debug_assertions)`.
            options.push("-Cdebug-assertions=off".to_owned());
        }
    }
    options
}

fn collect_words(file: &str, text: &str, words: &mut Vec<Word>, keywords: &mut Vec<Keyword>) {
    let syntax = Syntax::parse(tree_sitter_rust::LANGUAGE, text);
    let leaves: Vec<Node> = syntax.nodes().filter(|node| is_leaf(*node)).collect();
    let texts: Vec<&str> = leaves.iter().map(|leaf| syntax.text(*leaf)).collect();
    for (index, &leaf) in leaves.iter().enumerate() {
        let is_keyword =
            !leaf.is_named() || matches!(leaf.kind(), "primitive_type" | "mutable_specifier");
        let is_sign = is_keyword && !texts[index].starts_with(char::is_alphabetic);
        if is_sign || !(is_keyword || is_identifier(leaf)) {
            continue;
        }
        let is_in_function =
            ancestors(leaf).any(|node| matches!(node.kind(), "function_item" | "macro_definition"));
        let word = Word {
            text: texts[index].to_owned(),
            qualifier: match texts[..index] {
                [.., qualifier, "." | "::"] => Some(qualifier.to_owned()),
                _ => None,
            },
            place: Place {
                file: file.to_owned(),
                line: first_line(leaf),
            },
            site: if is_in_function {
                Site::Function
            } else {
                Site::Declaration
            },
            opens_brackets: texts.get(index + 1) == Some(&"("),
            is_written: true,
        };

        let mut names = Vec::from_iter(is_keyword.then_some(texts[index]));
        if texts[..index].ends_with(&["static", "mut"]) {
            names.push(GLOBAL);
        } else if is_keyword && starts_loop(leaf) {
            names.push(LOOP);
        }
        for name in names {
            keywords.push(Keyword {
                name: name.to_owned(),
                word: word.clone(),
                item_lines: lines_of_item_around(&syntax, leaf),
            });
        }
        if !is_keyword {
            words.push(word);
        }
    }
}

/// The `for` of `impl Ord for Card` starts no loop. A macro's text is only a tree of tokens.
fn starts_loop(keyword: Node) -> bool {
    let parent_kind = keyword.parent().map_or("", |parent| parent.kind());
    let is_in_function =
        ancestors(keyword).any(|node| matches!(node.kind(), "function_item" | "macro_definition"));
    let may_be_loop = parent_kind.ends_with("_expression")
        || (parent_kind.starts_with("token_") && is_in_function);
    let is_after_impl = std::iter::successors(keyword.prev_sibling(), Node::prev_sibling)
        .take_while(|node| node.kind() != "token_tree")
        .any(|node| node.kind() == "impl");
    matches!(keyword.kind(), "for" | "while" | "loop") && may_be_loop && !is_after_impl
}

fn lines_of_item_around(syntax: &Syntax, leaf: Node) -> Option<RangeInclusive<usize>> {
    let has_condition = |node: Node| {
        std::iter::successors(node.prev_sibling(), Node::prev_sibling)
            .take_while(|sibling| sibling.kind() == "attribute_item")
            .any(|attribute| syntax.text(attribute).contains("cfg"))
    };
    let found = ancestors(leaf).find(|&node| {
        matches!(node.kind(), "function_item" | "macro_definition") || has_condition(node)
    })?;
    Some(first_line(found)..=found.end_position().row + 1)
}

/// A format such as `"{sum:.2}"` names a variable too.
fn with_name_changed(text: &str, name: &str) -> String {
    let syntax = Syntax::parse(tree_sitter_rust::LANGUAGE, text);
    let new_name = renamed(name);
    let mut changed = String::new();
    let mut copied_bytes = 0;
    for node in syntax.nodes().filter(|node| is_leaf(*node)) {
        let old = syntax.text(node);
        // A module keeps its file.
        let is_module = node.parent().is_some_and(|parent| {
            parent.kind() == "mod_item" && parent.child_by_field_name("body").is_none()
        });
        let new = if node.kind() == "string_content" {
            let mut format = old.to_owned();
            for (start, end) in [("{", "}"), ("{", ":"), ("", "$")] {
                format = format.replace(
                    &format!("{start}{name}{end}"),
                    &format!("{start}{new_name}{end}"),
                );
            }
            format
        } else if is_identifier(node) && old == name && is_module {
            format!("{name}; pub(crate) use self::{name} as {new_name}")
        } else if is_identifier(node) && old == name {
            new_name.clone()
        } else {
            continue;
        };
        changed.extend([&text[copied_bytes..node.start_byte()], &new]);
        copied_bytes = node.end_byte();
    }
    changed + &text[copied_bytes..]
}
