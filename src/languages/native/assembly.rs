//! Parses the assembly of one compiled file, as GCC, Clang and rustc write it for x86 and ARM.
//!
//! A *symbol* is a function or a piece of data, and a *label* is its name in the assembly. The
//! directive `.loc` says which line of the source the instructions after it come from.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::languages::reading::Place;

const CALL_INSTRUCTIONS: [&str; 8] = ["call", "callq", "calll", "jmp", "jmpq", "bl", "blr", "b"];
const JUMP_INSTRUCTIONS: [&str; 3] = ["jmp", "jmpq", "b"];
/// The directives that store an address.
const ADDRESS_DIRECTIVES: [&str; 4] = [".quad", ".xword", ".long", ".8byte"];
/// The sections that list the functions which run before or after `main`.
const STARTUP_SECTIONS: [&str; 5] = [
    ".init_array",
    ".fini_array",
    ".ctors",
    ".dtors",
    "__DATA,__mod_",
];

#[derive(Default)]
pub struct Assembly {
    pub symbols: Vec<Symbol>,
    /// The labels that other compiled files can use.
    pub exported_labels: HashSet<String>,
    pub startup_labels: Vec<String>,
}

#[derive(Default)]
pub struct Symbol {
    pub label: String,
    pub kind: SymbolKind,
    /// The function's first line, if the function is the student's.
    pub start: Option<Place>,
    /// The function's lines in each of the student's files.
    pub lines: BTreeMap<String, BTreeSet<usize>>,
    pub references: Vec<Reference>,
    /// Each call through a pointer. It has no place if it is not in the student's code.
    pub indirect_calls: Vec<Option<Place>>,
    /// Whether the function has a line in any file.
    pub has_line: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SymbolKind {
    #[default]
    Function,
    Variable,
    Constant,
}

pub struct Reference {
    pub label: String,
    /// Otherwise the address is taken.
    pub is_call: bool,
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
enum Section {
    Holding(SymbolKind),
    Startup,
    /// Data for the debugger or for exceptions, which mentions every function.
    Other,
}

struct Parser<'a> {
    assembly: Assembly,
    student_file_at: &'a dyn Fn(&str) -> Option<String>,
    /// The student's files, by the number that `.loc` gives them.
    files_by_number: HashMap<&'a str, String>,
    section: Section,
    place: Option<Place>,
    // A table of jumps interrupts its function, so the last function and data are kept apart.
    function: Option<usize>,
    data: Option<usize>,
    /// The register into which a function's address has been loaded, and that reference's index.
    loaded_address: Option<(String, usize)>,
}

impl Assembly {
    /// `student_file_at` gives the name of the file at a path, if that file is the student's.
    pub fn parse(text: &str, student_file_at: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut parser = Parser {
            assembly: Self::default(),
            student_file_at,
            files_by_number: HashMap::new(),
            section: Section::Holding(SymbolKind::Function),
            place: None,
            function: None,
            data: None,
            loaded_address: None,
        };
        for line in text.lines() {
            parser.read_line(line.trim());
        }
        parser.assembly
    }
}

impl<'a> Parser<'a> {
    fn read_line(&mut self, line: &'a str) {
        let (first_word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let operands = rest
            .split(['#', ';', '/'])
            .next()
            .unwrap_or_default()
            .trim();
        match first_word {
            ".file" => self.read_file_directive(rest.trim()),
            ".loc" => self.read_place(operands),
            ".section" => self.section = section_named(operands),
            ".text" | ".data" | ".bss" => self.section = section_named(first_word),
            ".globl" | ".global" | ".weak" => {
                self.assembly.exported_labels.extend(labels_in(operands));
            }
            ".comm" | ".lcomm" | ".zerofill" => {
                // macOS names a segment and a section before the label.
                let position = if first_word == ".zerofill" { 2 } else { 0 };
                if let Some(label) = labels_in(operands).nth(position) {
                    self.add_symbol(label, SymbolKind::Variable);
                }
            }
            ".set" => self.read_alias(operands),
            _ if operands.starts_with('=') => self.read_alias(line),
            _ if first_word.ends_with(':') => self.read_label(first_word),
            _ if ADDRESS_DIRECTIVES.contains(&first_word) => self.read_address(operands),
            _ if first_word.starts_with(char::is_alphabetic) => {
                self.read_instruction(first_word, operands);
            }
            _ => {}
        }
    }

    /// Reads `1 "a.c"` or `1 "folder" "a.c"`.
    fn read_file_directive(&mut self, operands: &'a str) {
        let Some((number, rest)) = operands.split_once([' ', '\t']) else {
            return;
        };
        let path: std::path::PathBuf = quoted_texts(rest).into_iter().take(2).collect();
        if let Some(file) = (self.student_file_at)(&path.to_string_lossy()) {
            self.files_by_number.insert(number, file);
        }
    }

    fn read_place(&mut self, operands: &str) {
        let mut words = operands.split_whitespace();
        let file = words
            .next()
            .and_then(|number| self.files_by_number.get(number));
        let line = words.next().and_then(|number| number.parse().ok());
        // Line 0 marks instructions that belong to no line.
        let (Some(line @ 1..), Some(index)) = (line, self.function) else {
            return;
        };
        self.place = file.cloned().map(|file| Place { file, line });

        let function = &mut self.assembly.symbols[index];
        if !function.has_line {
            function.has_line = true;
            function.start.clone_from(&self.place);
        }
        if let Some(place) = &self.place {
            let lines = function.lines.entry(place.file.clone()).or_default();
            lines.insert(line);
        }
    }

    fn read_label(&mut self, word: &str) {
        let (Section::Holding(kind), Some(label)) = (self.section, labels_in(word).next()) else {
            return;
        };
        if kind != SymbolKind::Function {
            self.data = Some(self.add_symbol(label, kind));
        } else if !is_local_label(word) {
            self.function = Some(self.add_symbol(label, kind));
            self.place = None;
            self.loaded_address = None;
        }
    }

    /// A constructor has several labels. The first here is another name for the second.
    fn read_alias(&mut self, text: &str) {
        let mut labels = labels_in(text);
        if let (Some(alias), Some(label)) = (labels.next(), labels.next()) {
            let index = self.add_symbol(alias, SymbolKind::Function);
            self.assembly.symbols[index].references.push(Reference {
                label,
                is_call: true,
                place: None,
            });
        }
    }

    fn read_address(&mut self, operands: &str) {
        match (self.section, self.data) {
            (Section::Startup, _) => self.assembly.startup_labels.extend(labels_in(operands)),
            (Section::Holding(SymbolKind::Variable | SymbolKind::Constant), Some(index)) => {
                let references = labels_in(operands).map(|label| Reference {
                    label,
                    is_call: false,
                    place: None,
                });
                self.assembly.symbols[index].references.extend(references);
            }
            _ => {}
        }
    }

    fn read_instruction(&mut self, instruction: &str, operands: &str) {
        let Some(index) = self.function else {
            return;
        };
        let function = &mut self.assembly.symbols[index];
        let is_call = CALL_INSTRUCTIONS.contains(&instruction);
        // rustc may load the address of `f` first, and then have `call *%rax`.
        let loaded = self
            .loaded_address
            .take_if(|(register, _)| is_call || operands.ends_with(register.as_str()));
        if let Some((register, reference_index)) = loaded
            && operands.strip_prefix('*') == Some(&register)
            && let Some(reference) = function.references.get_mut(reference_index)
        {
            reference.is_call = true;
            return;
        }
        if let Some((_, register)) = operands.split_once("@GOTPCREL(%rip), ") {
            self.loaded_address = Some((register.to_owned(), function.references.len()));
        }
        // `call *f@GOTPCREL(%rip)` looks up the address of `f`, and so is a call of `f`.
        let uses_pointer =
            instruction == "blr" || (operands.starts_with('*') && !operands.contains("@GOT"));
        if is_call && uses_pointer && !JUMP_INSTRUCTIONS.contains(&instruction) {
            function.indirect_calls.push(self.place.clone());
        }
        for label in labels_in(operands) {
            function.references.push(Reference {
                label,
                is_call: is_call && !uses_pointer,
                place: self.place.clone(),
            });
        }
    }

    fn add_symbol(&mut self, label: String, kind: SymbolKind) -> usize {
        self.assembly.symbols.push(Symbol {
            label,
            kind,
            ..Symbol::default()
        });
        self.assembly.symbols.len() - 1
    }
}

fn section_named(operands: &str) -> Section {
    let name = operands.trim_start_matches('"');
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    if starts_with_any(&[".text", "__TEXT,__text", "__TEXT,__StaticInit"]) {
        Section::Holding(SymbolKind::Function)
    } else if starts_with_any(&STARTUP_SECTIONS) {
        Section::Startup
    } else if starts_with_any(&[
        ".rodata",
        ".data.rel.ro",
        "__TEXT,__const",
        "__DATA,__const",
    ]) {
        Section::Holding(SymbolKind::Constant)
    } else if starts_with_any(&[
        ".data", ".bss", ".tdata", ".tbss", ".ldata", ".lbss", "__DATA,",
    ]) {
        Section::Holding(SymbolKind::Variable)
    } else {
        Section::Other
    }
}

/// Whether a label marks a place inside a function. On macOS every other label starts with `_`.
fn is_local_label(word: &str) -> bool {
    word.starts_with(".L") || (cfg!(target_os = "macos") && word.starts_with(['L', 'l']))
}

/// The words that could be labels. A register starts with `%`, and a note such as `@PLT` with `@`.
fn labels_in(text: &str) -> impl Iterator<Item = String> {
    let is_separator = |character: char| {
        character.is_ascii() && !character.is_ascii_alphanumeric() && !"_.$%@".contains(character)
    };
    text.split(is_separator).filter_map(|word| {
        let label = word.split('@').next()?.trim_start_matches('$');
        let first = label.chars().next()?;
        if first == '%' || first.is_ascii_digit() {
            return None;
        }
        let prefix = if cfg!(target_os = "macos") { "_" } else { "" };
        Some(label.strip_prefix(prefix).unwrap_or(label).to_owned())
    })
}

/// The texts between double quotes, in which compilers write a byte as `\303` and a quote as `\"`.
pub fn quoted_texts(text: &str) -> Vec<String> {
    let mut texts = Vec::new();
    let mut open_text: Option<Vec<u8>> = None;
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, &mut open_text) {
            (b'"', None) => open_text = Some(Vec::new()),
            (b'"', Some(content)) => {
                texts.push(String::from_utf8_lossy(content).into_owned());
                open_text = None;
            }
            (b'\\', Some(content)) => content.extend(read_escape(&mut bytes)),
            (_, Some(content)) => content.push(byte),
            (_, None) => {}
        }
    }
    texts
}

fn read_escape(bytes: &mut impl Iterator<Item = u8>) -> Option<u8> {
    match bytes.next()? {
        b'n' => Some(b'\n'),
        b't' => Some(b'\t'),
        first @ b'0'..=b'3' => {
            let digits = [first, bytes.next()?, bytes.next()?];
            u8::from_str_radix(str::from_utf8(&digits).ok()?, 8).ok()
        }
        other => Some(other),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Describes each symbol as `label@start: reference …`, where a call ends with `()`.
    fn describe(text: &str) -> Vec<String> {
        let student_file_at = |path: &str| path.ends_with("a.c").then(|| "a.c".to_owned());
        let mut descriptions = Vec::new();
        for symbol in Assembly::parse(text, &student_file_at).symbols {
            let start = symbol.start.map_or(0, |place| place.line);
            let mut description = format!("{}@{start}:", symbol.label);
            for reference in symbol.references {
                let brackets = if reference.is_call { "()" } else { "" };
                description += &format!(" {}{brackets}", reference.label);
            }
            descriptions.push(description + &" *()".repeat(symbol.indirect_calls.len()));
        }
        descriptions
    }

    #[test]
    fn a_function_goes_on_after_its_table_of_jumps() {
        let text = "\
f: # @f
 .file 1 \"/w\" \"a.c\"
 .loc 1 7 0
 leaq g(%rip), %rax
 jmp *%rax
 .section .rodata
.L4:
 .quad h
 .text
.L5:
 call abs@PLT
 call *%rdx
 .section .debug_info
 .quad f";
        assert_eq!(describe(text), ["f@7: g abs() *()", ".L4@0: h"]);
    }

    #[test]
    fn a_call_of_an_address_that_was_just_loaded_is_no_call_through_a_pointer() {
        let load = "f:\n movq g@GOTPCREL(%rip), %rax\n";
        assert_eq!(describe(&format!("{load} callq *%rax")), ["f@0: g()"]);
        let through_pointer = format!("{load} movq (%rax), %rax\n callq *%rax");
        assert_eq!(describe(&through_pointer), ["f@0: g *()"]);
    }

    #[test]
    fn a_function_of_a_library_has_no_start_on_arm_either() {
        let text = "f:\n .file 2 \"b.h\"\n .loc 2 3 1\n bl g // a comment\n .set e,f";
        assert_eq!(describe(text), ["f@0: g()", "e@0: f()"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_path_is_read_back_from_its_escapes(path in "[a-z é\"\\\\#/]{0,12}") {
            let escaped: String = path.bytes().map(|byte| format!("\\{byte:03o}")).collect();
            prop_assert_eq!(quoted_texts(&format!("1 \"{escaped}\" md5")), [path]);
        }

        #[test]
        fn any_lines_can_be_parsed(text in r#"((\.loc|\.file|\.set|\.comm|\.quad|call|f:|=|é)[ 01"\\a.c,]{0,9}\n){0,9}"#) {
            prop_assert!(describe(&text).len() <= text.lines().count());
        }
    }
}
