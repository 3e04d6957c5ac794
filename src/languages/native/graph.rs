//! Joins the assemblies of a program into pieces and links, as a linker would join its files, and
//! puts each use into the piece that holds its line.
//!
//! Each symbol is a piece, with the same index. A function is *generated* if it has a line of the
//! student's but the compiler wrote it, as it writes a copy constructor or `#[derive(Clone)]`.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::assembly::{Assembly, Reference, Symbol, SymbolKind};
use super::labels::{Mangling, Name};
use super::word::{Site, Word};
use crate::languages::reader::{Author, Question};
use crate::languages::reading::{LinkKind, Meaning, Place, Reading, Role, Use};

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

    fn link_symbols(&mut self, targets: &[Vec<Option<usize>>]) {
        let mut links = Vec::new();
        let mut virtual_methods = Vec::new();
        let mut outside_references = HashSet::new();
        for (index, symbol) in self.symbols.iter().enumerate() {
            for (reference, &target) in symbol.references.iter().zip(&targets[index]) {
                if let Some(place) = reference.place.as_ref().filter(|_| self.is_outside(target)) {
                    outside_references
                        .insert((self.mangling.name_of(&reference.label).last, place.clone()));
                }
                let Some(target) = target else {
                    continue;
                };
                let place = self.place_of_link(index, reference.place.as_ref());
                for &kind in self.kinds_of_link(index, reference, target) {
                    links.push((index, target, kind, place.clone()));
                }
                if reference.is_call && self.is_other_instance(index, target) {
                    links.push((index, index, LinkKind::MayCall, place));
                }
                if !reference.is_call && self.can_be_called_by_pointer(target) {
                    // `_ZTV` starts the label of a class's table of virtual methods.
                    if symbol.label.starts_with("_ZTV") {
                        virtual_methods.push(target);
                    } else {
                        links.push((self.any_function, target, LinkKind::MayCall, None));
                    }
                }
            }
        }
        for (index, target, kind, place) in links {
            self.reading.link(index, target, kind, place);
        }
        self.outside_references = outside_references;
        self.link_indirect_calls(&virtual_methods);
    }

    /// A call through a pointer may go to a virtual method that its line names.
    fn link_indirect_calls(&mut self, virtual_methods: &[usize]) {
        for index in 0..self.symbols.len() {
            for call_place in std::mem::take(&mut self.symbols[index].indirect_calls) {
                let mut targets = virtual_methods.to_vec();
                targets.retain(|&method| {
                    let mut words = call_place.iter().flat_map(|place| self.words_at(place));
                    words.any(|word| {
                        self.name(method)
                            .last
                            .trim_end_matches(|sign| "=<>()[]".contains(sign))
                            == word.text
                    })
                });
                targets.push(self.any_function);
                let place = self.place_of_link(index, call_place.as_ref());
                for target in targets {
                    self.reading
                        .link(index, target, LinkKind::MayCall, place.clone());
                }
            }
        }
    }

    fn place_of_link(&self, index: usize, place: Option<&Place>) -> Option<Place> {
        let known_place = place.or(self.symbols[index].start.as_ref());
        known_place
            .filter(|_| self.written_functions.contains(&index))
            .cloned()
    }

    /// A function with no line at all is an alias or a stub that the compiler made.
    fn is_outside(&self, target: Option<usize>) -> bool {
        target
            .is_none_or(|index| self.symbols[index].has_line && self.symbols[index].start.is_none())
    }

    fn kinds_of_link(
        &self,
        index: usize,
        reference: &Reference,
        target: usize,
    ) -> &'static [LinkKind] {
        let is_written = self.written_functions.contains(&target);
        let is_generated = self.symbols[target].start.is_some() && !is_written;
        if self.symbols[target].kind != SymbolKind::Function || is_generated {
            return &[LinkKind::Needs];
        }
        if is_written && self.name(target).is_destructor() {
            // A destructor runs without being named, so few would call its `delete` recursion.
            let is_from_library =
                self.symbols[index].has_line && !self.written_functions.contains(&index);
            return if is_from_library {
                &[LinkKind::Needs]
            } else {
                &[LinkKind::Needs, LinkKind::MayCall]
            };
        }
        if reference.is_call {
            &[LinkKind::Calls]
        } else if self.symbols[index].kind == SymbolKind::Function {
            &[LinkKind::Needs, LinkKind::MayCall]
        } else {
            &[LinkKind::MayCall]
        }
    }

    fn can_be_called_by_pointer(&self, target: usize) -> bool {
        self.symbols[target].kind == SymbolKind::Function
            && self.name(target).last != "main"
            && !self.name(target).is_destructor()
    }

    /// Whether one instance of the student's template calls another, as `f<3>` calls `f<2>`.
    fn is_other_instance(&self, caller: usize, callee: usize) -> bool {
        self.written_functions.contains(&caller)
            && self.symbols[caller].start == self.symbols[callee].start
            && self.name(caller).is_template
            && self.name(caller) == self.name(callee)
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
        self.outside_references
            .contains(&(word.text.clone(), word.place.clone()))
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
