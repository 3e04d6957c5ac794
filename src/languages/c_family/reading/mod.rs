//! Reads a C or C++ program with the compiler that built it.
//!
//! The preprocessor says which code and which headers the program really has. `words.rs` lists the
//! student's words in that code, and `languages/native` does the rest with the compiler's assembly.

mod options;
mod preprocessed;
mod spelling;
mod tokens;
mod unit;
mod words;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};

use options::Options;
use spelling::Lines;
use unit::Unit;
use words::Words;

use super::driven;
use crate::languages::native::{Assembly, Graph, Mangling, RenamedBuild, Word, add_name};
use crate::languages::reader::{Author, Compilation, Question, Reader, Tools};
use crate::languages::reading::{GLOBAL, GOTO, LOOP, Meaning, Place, RECURSION, Reading, Use};
use crate::text;

pub const READER: Reader = Reader {
    compilers: &["cc", "c89", "c99", "gcc", "clang", "c++", "g++", "clang++"],
    read,
};

/// Other keywords are found as a library's names are, which takes another compilation.
const STATEMENT_KEYWORDS: [&str; 12] = [
    "break", "case", "continue", "default", "do", "else", "for", "goto", "if", "return", "switch",
    "while",
];
/// With these a program can reach a function that its source does not name.
const HIDERS: [&str; 5] = ["dlsym", "dlvsym", "asm", "__asm", "__asm__"];

fn read(
    tools: &mut dyn Tools,
    question: &Question,
    compilations: &[Compilation],
) -> Result<Reading> {
    let units = preprocess_all(tools, question, compilations)?;
    let mut files = read_files(tools, &units);
    let mut words = Words::default();
    let mut assemblies = Vec::new();
    for unit in &units {
        words.add(&unit.preprocessed, &files, question);
        let assembly = unit.compile(None)?.into_text()?;
        assemblies.push(Assembly::parse(&assembly, &|path| {
            unit.student_file_at(path)
        }));
    }

    files.retain(|file, _| question.author_of(file) != Author::Teacher);

    let mut graph = Graph::new(assemblies, &words.all, question, Mangling::Cpp);
    ensure!(graph.has_main(), "the build compiled `main` out of sight");
    graph.set_aside_function(&driven::renamed("main"));
    add_globals(&mut graph, &words);
    add_constructs(&mut graph, &words, question);
    for unit in &units {
        add_headers(&mut graph, unit, &files);
    }
    for (file, lines) in &files {
        if let Some(line) = lines.first_renumbering() {
            let place = Place {
                file: file.clone(),
                line,
            };
            graph.add_header(unqualified_use("#line", place, Meaning::Hiding));
        }
    }
    for name in question
        .names
        .iter()
        .filter(|name| !STATEMENT_KEYWORDS.contains(&name.as_str()))
    {
        let named_words: Vec<&Word> = words.all.iter().filter(|word| word.text == *name).collect();
        add_name(&mut graph, &named_words, || build_renamed(&units, name))?;
    }
    add_misplaced_names(&mut graph, &words, question);
    Ok(graph.reading)
}

fn preprocess_all<'a>(
    tools: &'a dyn Tools,
    question: &'a Question,
    compilations: &'a [Compilation],
) -> Result<Vec<Unit<'a>>> {
    let mut units: Vec<Unit> = Vec::new();
    for compilation in compilations {
        let options = Options::parse(&compilation.arguments);
        for source in &options.sources {
            let unit = Unit::preprocess(tools, question, compilation, &options, source)?;
            // A makefile may compile one file for several programs.
            if units
                .iter()
                .all(|earlier| earlier.preprocessed.code != unit.preprocessed.code)
            {
                units.push(unit);
            }
        }
    }
    Ok(units)
}

fn read_files(tools: &dyn Tools, units: &[Unit]) -> HashMap<String, Lines> {
    let mut files = HashMap::new();
    for passage in units.iter().flat_map(|unit| &unit.preprocessed.passages) {
        files
            .entry(passage.start.file.clone())
            .or_insert_with_key(|file| {
                // A `#line` can name a file that does not exist.
                Lines::new(&tools.read_file(file).unwrap_or_default())
            });
    }
    files
}

fn build_renamed(units: &[Unit], name: &str) -> Result<RenamedBuild> {
    let mut build = RenamedBuild::default();
    for unit in units.iter().filter(|unit| unit.has_word(name)) {
        build.add(&unit.compile(Some(name))?, name, &|path| {
            unit.student_file_at(path)
        });
    }
    Ok(build)
}

/// The assembly says which names are variables, and the first word that can define each gives its line.
fn add_globals(graph: &mut Graph, words: &Words) {
    let variables = graph.global_variables();
    let mut defined = HashSet::new();
    for word in &words.possible_globals {
        let Some(symbols) = variables.get(&word.text) else {
            continue;
        };
        let is_function = word.opens_brackets && graph.defines_function(&word.text);
        if !is_function && defined.insert((&word.text, &word.place.file)) {
            graph.place_variable(&word.place, symbols);
            graph.add_use(GLOBAL, word, Meaning::Outside);
        }
    }
}

/// Adds all that the words show by themselves.
fn add_constructs(graph: &mut Graph, words: &Words, question: &Question) {
    let mut uses: Vec<(&str, &Word)> = Vec::new();
    for word in words.all.iter().chain(&words.lent) {
        let text = word.text.as_str();
        match text {
            "for" | "while" | "do" => uses.push((LOOP, word)),
            "goto" => uses.push((GOTO, word)),
            _ if HIDERS.contains(&text) && word.is_written => {
                graph.add_use(text, word, Meaning::Hiding);
            }
            _ => {}
        }
        if STATEMENT_KEYWORDS.contains(&text) {
            uses.push((text, word));
        }
        if let Some(function) = text.strip_prefix("__builtin_").filter(|_| word.is_written) {
            uses.push((function, word));
        }
    }
    uses.extend(
        words
            .outside_macros
            .iter()
            .map(|word| (word.text.as_str(), word)),
    );
    uses.extend(words.lambda_self_calls.iter().map(|word| (RECURSION, word)));

    for (name, word) in uses {
        if question.names.contains(name) {
            graph.add_use(name, word, Meaning::Outside);
        }
    }
    for word in &words.constant_self_calls {
        graph.add_use(RECURSION, word, Meaning::Unclear);
    }
}

/// Adds the names that are not compiled where and as the student wrote them.
fn add_misplaced_names(graph: &mut Graph, words: &Words, question: &Question) {
    for name in &question.names {
        // A macro's words are compiled in the teacher's lines, where nothing shows what they mean.
        if !graph.defines_function(name) && !STATEMENT_KEYWORDS.contains(&name.as_str()) {
            for word in words.lent.iter().filter(|word| word.text == *name) {
                graph.add_use(name, word, Meaning::Unclear);
            }
        }
        let fenced_name = driven::renamed(name);
        for word in words.all.iter().filter(|word| word.text == fenced_name) {
            graph.add_use(name, word, Meaning::Own);
        }
    }
}

fn add_headers(graph: &mut Graph, unit: &Unit, files: &HashMap<String, Lines>) {
    for (path, place) in &unit.preprocessed.includes {
        if !files.contains_key(&place.file) {
            continue;
        }
        // A header is named as it is found, so `/usr/include/string.h` is `string.h`.
        let is_roundabout = path.starts_with(['/', '.']);
        let name = if is_roundabout {
            text::base_name(path)
        } else {
            path
        };
        let has_name = |file: &String| Path::new(file).ends_with(name);
        let is_outside_too = unit.preprocessed.outside_paths.iter().any(has_name);
        let meaning = match (files.keys().any(has_name), is_outside_too) {
            (false, _) => Meaning::Outside,
            (true, false) => Meaning::Own,
            (true, true) => Meaning::Unclear,
        };
        graph.add_header(unqualified_use(name, place.clone(), meaning));
    }
}

fn unqualified_use(name: &str, place: Place, meaning: Meaning) -> Use {
    Use {
        name: name.to_owned(),
        qualifiers: Vec::new(),
        place,
        meaning,
    }
}
