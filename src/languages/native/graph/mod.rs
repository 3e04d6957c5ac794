//! Joins the assemblies of a program into pieces, as a linker would join its files, and puts each
//! use into the piece that holds its line. `links.rs` adds the links between the pieces.
//!
//! Each symbol is a piece, with the same index. A function is *generated* if it has a line of the
//! student's but the compiler wrote it, as it writes a copy constructor or `#[derive(Clone)]`.

mod links;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::languages::native::assembly::{Assembly, Reference, Symbol, SymbolKind};
use crate::languages::native::labels::{Mangling, Name};
use crate::languages::native::word::{Site, Word};
use crate::languages::reader::{Author, Question};
use crate::languages::reading::{LinkKind, Meaning, Place, Reading, Role, Use};

/// A compiler calls these by itself, as when it copies a structure.
const UNASKED_CALLS: [&str; 5] = ["memcpy", "memmove", "memset", "memcmp", "bzero"];

pub struct Graph<'a> {
    pub reading: Reading,
    question: &'a Question,
    mangling: Mangling,
    symbols: Vec<Symbol>,
    /// Demangling is slow, and most names of a library's functions are never needed.
    names: Vec<OnceCell<Name>>,
    words_by_place: HashMap<&'a Place, Vec<&'a Word>>,
    /// The student's functions, apart from the generated ones.
    written_functions: HashSet<usize>,
    /// The name and the place of each function or variable from outside that the student uses.
    outside_references: HashSet<(String, Place)>,
    /// The piece that leads to everything which runs.
    entry: usize,
    /// A piece that may call any function whose address is taken.
    any_function: usize,
    /// The piece of each global variable, by the line that defines it.
    variables_by_place: HashMap<Place, usize>,
    /// The files whose code may belong to another program that the build makes.
    files_of_rival_mains: HashSet<String>,
}

/// One assembly's view of the program's symbols.
type Labels = HashMap<String, usize>;

impl<'a> Graph<'a> {
    pub fn new(
        assemblies: Vec<Assembly>,
        words: &'a [Word],
        question: &'a Question,
        mangling: Mangling,
    ) -> Self {
        let mut graph = Self {
            reading: Reading::default(),
            question,
            mangling,
            symbols: Vec::new(),
            names: Vec::new(),
            words_by_place: HashMap::new(),
            written_functions: HashSet::new(),
            outside_references: HashSet::new(),
            entry: 0,
            any_function: 0,
            variables_by_place: HashMap::new(),
            files_of_rival_mains: HashSet::new(),
        };
        for word in words {
            graph
                .words_by_place
                .entry(&word.place)
                .or_default()
                .push(word);
        }
        let (targets, startup_symbols) = graph.take_symbols(assemblies);
        graph.add_pieces();
        for symbol in startup_symbols {
            graph
                .reading
                .link(graph.entry, symbol, LinkKind::Needs, None);
        }
        graph.link_symbols(&targets);
        graph
    }

    /// Returns the target of each reference of each symbol, and the symbols that run at the start.
    fn take_symbols(&mut self, assemblies: Vec<Assembly>) -> (Vec<Vec<Option<usize>>>, Vec<usize>) {
        let mut exported = Labels::new();
        let mut labels_by_assembly = Vec::new();
        let mut startup_symbols = Vec::new();
        for assembly in assemblies {
            let first_index = self.symbols.len();
            let mut labels = Labels::new();
            for symbol in assembly.symbols {
                if assembly.exported_labels.contains(&symbol.label) {
                    exported.insert(symbol.label.clone(), self.symbols.len());
                }
                labels.insert(symbol.label.clone(), self.symbols.len());
                self.symbols.push(symbol);
                self.names.push(OnceCell::new());
            }
            startup_symbols.extend(
                assembly
                    .startup_labels
                    .iter()
                    .filter_map(|label| labels.get(label)),
            );
            labels_by_assembly.push((first_index..self.symbols.len(), labels));
        }

        let mut targets = Vec::new();
        for (indices, labels) in labels_by_assembly {
            let resolve = |reference: &Reference| {
                labels
                    .get(&reference.label)
                    .or(exported.get(&reference.label))
                    .copied()
            };
            for symbol in &self.symbols[indices] {
                targets.push(symbol.references.iter().map(resolve).collect());
            }
        }
        (targets, startup_symbols)
    }

    fn add_pieces(&mut self) {
        let mains: Vec<usize> = (0..self.symbols.len())
            .filter(|&index| self.symbols[index].label == "main")
            .collect();
        if mains.len() > 1 {
            let starts = mains
                .iter()
                .filter_map(|&index| self.symbols[index].start.as_ref());
            self.files_of_rival_mains = starts.map(|place| place.file.clone()).collect();
        }

        for index in 0..self.symbols.len() {
            let start = self.symbols[index].start.as_ref();
            let role = start.map_or(Role::Ordinary, |place| self.role_in(&place.file));
            self.reading.add_piece(role);
            if let Some(place) = start.filter(|place| !self.is_generated(self.name(index), place)) {
                let definition = Use {
                    name: self.name(index).last.clone(),
                    qualifiers: Vec::new(),
                    place: place.clone(),
                    meaning: Meaning::Own,
                };
                self.reading.pieces[index].uses.push(definition);
                self.written_functions.insert(index);
            }
        }

        self.entry = self.reading.add_piece(Role::Entry);
        self.any_function = self.reading.add_piece(Role::Ordinary);
        let kind = if mains.len() > 1 {
            LinkKind::MayCall
        } else {
            LinkKind::Needs
        };
        for main in mains {
            self.reading.link(self.entry, main, kind, None);
        }
    }

    fn role_in(&self, file: &str) -> Role {
        if self.question.author_of(file) == Author::Shared
            || self.files_of_rival_mains.contains(file)
        {
            Role::Spare
        } else {
            Role::Ordinary
        }
    }

    fn name(&self, index: usize) -> &Name {
        self.names[index].get_or_init(|| self.mangling.name_of(&self.symbols[index].label))
    }

    fn words_at(&self, place: &Place) -> impl Iterator<Item = &&'a Word> {
        self.words_by_place.get(place).into_iter().flatten()
    }

    /// A generated function has the line of its class, of its `= default` or of its `derive`.
    fn is_generated(&self, name: &Name, start: &Place) -> bool {
        let has = |text: &str| self.words_at(start).any(|word| word.text == text);
        if let Mangling::Rust = self.mangling {
            return has("derive") && !has(&name.last);
        }
        let is_special = name.is_constructor() || name.is_destructor() || name.last == "operator=";
        let is_spelt_out = has("operator")
            || self
                .words_at(start)
                .any(|word| word.text == name.owner && word.opens_brackets);
        let is_initialiser = ["__static_init", "_GLOBAL__", "__cxx_global"]
            .iter()
            .any(|prefix| name.last.starts_with(prefix));
        is_initialiser
            || (is_special
                && (has("default") || ((has("struct") || has("class")) && !is_spelt_out)))
    }

    pub fn has_main(&self) -> bool {
        !self.reading.pieces[self.entry].links.is_empty()
    }

    /// Makes a function trial code, which counts only if something calls it.
    pub fn set_aside_function(&mut self, name: &str) {
        for &index in &self.written_functions {
            if self.name(index).last == name {
                self.reading.pieces[index].role = Role::Spare;
            }
        }
    }

    pub fn defines_function(&self, name: &str) -> bool {
        self.written_functions
            .iter()
            .any(|&index| self.name(index).last == name)
    }

    /// Whether the code of the word's line refers to something of that name from outside.
    pub fn refers_outside(&self, word: &Word) -> bool {
        let may_be_unasked = UNASKED_CALLS.contains(&word.text.as_str()) && !word.opens_brackets;
        let reference = (word.text.clone(), word.place.clone());
        !may_be_unasked && self.outside_references.contains(&reference)
    }

    /// Whether any of these lines of a file has been compiled into instructions.
    pub fn has_code_in(&self, file: &str, lines: std::ops::RangeInclusive<usize>) -> bool {
        let mut lines_by_function = self
            .symbols
            .iter()
            .filter_map(|symbol| symbol.lines.get(file));
        lines_by_function.any(|built_lines| built_lines.range(lines.clone()).next().is_some())
    }

    /// The pieces of the variables that can be changed and are in no function, by their names.
    pub fn global_variables(&self) -> HashMap<String, Vec<usize>> {
        let mut variables: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, symbol) in self.symbols.iter().enumerate() {
            // These are the labels of a function's `static` variables and of the standard library.
            let is_excluded = symbol.label.contains('.')
                || ["_ZZ", "_ZSt", "_ZNSt"]
                    .iter()
                    .any(|start| symbol.label.starts_with(start));
            if symbol.kind == SymbolKind::Variable && !is_excluded {
                variables
                    .entry(self.name(index).last.clone())
                    .or_default()
                    .push(index);
            }
        }
        variables
    }

    /// Makes the line at which a global variable is defined a piece, which its symbols need.
    pub fn place_variable(&mut self, place: &Place, symbols: &[usize]) {
        if !self.variables_by_place.contains_key(place) {
            let piece = self.add_declaration(&place.file);
            self.variables_by_place.insert(place.clone(), piece);
        }
        for &symbol in symbols {
            self.reading.link(
                symbol,
                self.variables_by_place[place],
                LinkKind::Needs,
                None,
            );
        }
    }

    /// Adds the use of a header, which any code in its file may need.
    pub fn add_header(&mut self, header_use: Use) {
        let piece = self.add_declaration(&header_use.place.file);
        self.reading
            .link(self.entry, piece, LinkKind::MayCall, None);
        self.reading.pieces[piece].uses.push(header_use);
    }

    /// Adds a use of `name` where the word stands. The name is the word, or a construct.
    pub fn add_use(&mut self, name: &str, word: &Word, meaning: Meaning) {
        let variable = self.variables_by_place.get(&word.place);
        let pieces = match (word.site, variable) {
            (Site::Declaration, Some(&piece)) => vec![piece],
            (Site::Declaration, None) => vec![self.add_declaration(&word.place.file)],
            (Site::Function, _) => self.functions_around(&word.place),
        };
        let is_borrowed = meaning == Meaning::Outside && !word.is_written;
        for piece in pieces {
            self.reading.pieces[piece].uses.push(Use {
                name: name.to_owned(),
                qualifiers: word.qualifier.iter().cloned().collect(),
                place: word.place.clone(),
                meaning: if is_borrowed {
                    Meaning::Unclear
                } else {
                    meaning
                },
            });
        }
    }

    fn add_declaration(&mut self, file: &str) -> usize {
        let role = match self.role_in(file) {
            Role::Ordinary => Role::Entry,
            other => other,
        };
        self.reading.add_piece(role)
    }

    /// The shortest functions that span a line. A template has several, and a lambda is shorter than
    /// the function around it. A line in no built function gets a piece that nothing reaches.
    fn functions_around(&mut self, place: &Place) -> Vec<usize> {
        let mut spans = Vec::new();
        for &index in &self.written_functions {
            if let Some(lines) = self.symbols[index].lines.get(&place.file)
                && let (Some(&first), Some(&last)) = (lines.first(), lines.last())
                && (first..=last).contains(&place.line)
            {
                spans.push((last - first, index));
            }
        }
        let Some(&(shortest, _)) = spans.iter().min() else {
            return vec![self.reading.add_piece(self.role_in(&place.file))];
        };
        spans.retain(|&(length, _)| length == shortest);
        spans.into_iter().map(|(_, index)| index).collect()
    }
}
