//! Lists the words of the student's preprocessed code, and tells from its brackets where each stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::preprocessed::Preprocessed;
use super::spelling::{Lines, Spelling};
use super::tokens::{is_word, tokens};
use crate::languages::native::{Site, Word};
use crate::languages::reader::{Author, Question};
use crate::languages::reading::Place;

/// Only the start of a statement is kept, since a table may have millions of values.
const MAX_STATEMENT_TOKENS: usize = 200;
/// A declaration with one of these defines no variable that can be changed.
const NO_VARIABLE_KEYWORDS: [&str; 5] = ["const", "constexpr", "extern", "typedef", "using"];

#[derive(Default)]
pub struct Words {
    pub all: Vec<Word>,
    /// The uses of macros that the student did not define.
    pub outside_macros: Vec<Word>,
    /// The words that would define a global variable, if a variable has their name.
    pub possible_globals: Vec<Word>,
    /// Where a lambda calls the variable that holds it.
    pub lambda_self_calls: Vec<Word>,
    /// Where a `constexpr` function calls its own name. The compiler may work such a call out itself,
    /// and leave no code for it.
    pub constant_self_calls: Vec<Word>,
    /// The words of the student's macros that the teacher's code uses, where they are defined.
    pub lent: Vec<Word>,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Namespace,
    Function,
    /// The body of a type, or a list of values.
    Other,
}

/// Follows the brackets of the code, token by token.
#[derive(Default)]
struct Nesting<'a> {
    blocks: Vec<Block>,
    /// The tokens since the last `;` or brace.
    statement: Vec<&'a str>,
    open_parentheses: usize,
    /// The name of each variable whose lambda is open, with the number of blocks around it.
    lambdas: Vec<(&'a str, usize)>,
    /// The name of the `constexpr` function that is open, if one is.
    constant_function: Option<&'a str>,
}

impl Words {
    /// Adds the words of one compiled file. `files` has the program's files in it.
    pub fn add(
        &mut self,
        unit: &Preprocessed,
        files: &HashMap<String, Lines>,
        question: &Question,
    ) {
        let is_students = |file: &String| question.author_of(file) != Author::Teacher;
        for (_, lines) in files.iter().filter(|(file, _)| !is_students(file)) {
            self.add_lent(&lines.whole_spelling(unit, question), unit, question);
        }

        let mut texts = Vec::new();
        let mut places = Vec::new();
        for passage in unit
            .passages
            .iter()
            .filter(|passage| is_students(&passage.start.file))
        {
            for token in tokens(&unit.code[passage.bytes.clone()]) {
                texts.push(token.text);
                places.push(Place {
                    file: passage.start.file.clone(),
                    line: passage.start.line + token.lines_before,
                });
            }
        }
        let mut spellings = spell_lines(&places, unit, files, question);

        let mut nesting = Nesting::default();
        for (index, place) in places.iter().enumerate() {
            let (before, text) = (&texts[..index], texts[index]);
            let opens_brackets = texts.get(index + 1) == Some(&"(");
            let spelling = spellings.entry(place).or_default();
            let word = Word {
                text: text.to_owned(),
                qualifier: qualifier_at_end_of(before),
                place: place.clone(),
                site: nesting.site(opens_brackets),
                opens_brackets,
                is_written: spelling.has(text),
            };
            for name in std::mem::take(&mut spelling.outside_macros) {
                self.outside_macros.push(Word {
                    text: name,
                    qualifier: None,
                    is_written: true,
                    ..word.clone()
                });
            }
            if is_word(text) {
                self.add_word(word, &nesting);
            }
            nesting.advance(text);
        }
    }

    fn add_lent(&mut self, teachers_spelling: &Spelling, unit: &Preprocessed, question: &Question) {
        for definition in teachers_spelling
            .words
            .iter()
            .filter_map(|word| unit.macros.get(word))
        {
            let Some(place) = definition
                .place
                .as_ref()
                .filter(|_| definition.is_students(question))
            else {
                continue;
            };
            for text in definition.body() {
                self.lent.push(Word {
                    text: text.to_owned(),
                    qualifier: None,
                    place: place.clone(),
                    site: Site::Declaration,
                    opens_brackets: false,
                    // Only the teacher's code could show whether the macro is really expanded.
                    is_written: false,
                });
            }
        }
    }

    fn add_word(&mut self, word: Word, nesting: &Nesting) {
        if nesting.may_define_global() {
            self.possible_globals.push(Word {
                site: Site::Declaration,
                ..word.clone()
            });
        }
        let is_open_lambda = nesting.lambdas.iter().any(|(name, _)| *name == word.text);
        if is_open_lambda && word.opens_brackets && word.qualifier.is_none() {
            self.lambda_self_calls.push(word.clone());
        }
        let is_constant_function = nesting.constant_function == Some(word.text.as_str());
        if is_constant_function && word.opens_brackets && nesting.is_in_function() {
            self.constant_self_calls.push(Word {
                site: Site::Declaration,
                ..word.clone()
            });
        }
        self.all.push(word);
    }
}

fn spell_lines<'a>(
    places: &'a [Place],
    unit: &Preprocessed,
    files: &HashMap<String, Lines>,
    question: &Question,
) -> BTreeMap<&'a Place, Spelling> {
    let mut spellings = BTreeMap::new();
    let mut lines_with_code = places
        .iter()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .peekable();
    while let Some(place) = lines_with_code.next() {
        let next_place = lines_with_code
            .peek()
            .filter(|next| next.file == place.file);
        let next_line = next_place.map_or(usize::MAX, |next| next.line);
        spellings.insert(
            place,
            files[&place.file].spelling(place.line, next_line, unit, question),
        );
    }
    spellings
}

/// The `std` of `std::`, or the `list` of `list.`. An expression in brackets gives its last bracket.
fn qualifier_at_end_of(tokens: &[&str]) -> Option<String> {
    match tokens {
        [.., qualifier, "::"] if is_word(qualifier) && *qualifier != "return" => {
            Some((*qualifier).to_owned())
        }
        [.., qualifier, "." | "->"] => Some((*qualifier).to_owned()),
        _ => None,
    }
}

impl<'a> Nesting<'a> {
    fn advance(&mut self, token: &'a str) {
        match token {
            "{" => self.open_block(),
            "}" => {
                self.blocks.pop();
                self.lambdas.retain(|&(_, depth)| depth < self.blocks.len());
            }
            "(" => self.open_parentheses += 1,
            ")" => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            _ => {}
        }
        // A list of values does not end its declaration, as in `const int a[] = {1}, b = 2`.
        let is_in_list = self.statement.contains(&"=")
            && !self.is_in_function()
            && !self.statement.contains(&"operator");
        if token == ";" || (matches!(token, "{" | "}") && !is_in_list) {
            self.statement.clear();
        } else if self.statement.len() < MAX_STATEMENT_TOKENS {
            self.statement.push(token);
        }
    }

    fn open_block(&mut self) {
        let start = self
            .statement
            .windows(3)
            .rfind(|tokens| tokens[1..] == ["=", "["]);
        if let Some(tokens) = start {
            self.lambdas.push((tokens[0], self.blocks.len()));
        }
        if !self.is_in_function() {
            self.constant_function = self.name_of_constant_function();
        }
        let is_linkage = matches!(self.statement[..], ["extern", _]);
        self.blocks
            .push(if is_linkage || self.statement.contains(&"namespace") {
                Block::Namespace
            } else if self.statement.contains(&")") || self.is_in_function() {
                Block::Function
            } else {
                Block::Other
            });
    }

    /// The name that the statement declares, if it is the head of a `constexpr` function.
    fn name_of_constant_function(&self) -> Option<&'a str> {
        let bracket_index = self.statement.iter().position(|&token| token == "(")?;
        let head = &self.statement[..bracket_index];
        if head.contains(&"constexpr") || head.contains(&"consteval") {
            head.last().copied()
        } else {
            None
        }
    }

    fn is_in_function(&self) -> bool {
        self.blocks.last() == Some(&Block::Function)
    }

    fn site(&self, opens_brackets: bool) -> Site {
        let is_prototype = opens_brackets && !self.statement.contains(&"=");
        if self.is_in_function() || is_prototype {
            Site::Function
        } else {
            Site::Declaration
        }
    }

    fn may_define_global(&self) -> bool {
        let is_pointer_to_function =
            self.open_parentheses == 1 && self.statement.ends_with(&["(", "*"]);
        let is_tag = matches!(
            self.statement.last(),
            Some(&("struct" | "class" | "enum" | "union"))
        );
        self.blocks.iter().all(|block| *block == Block::Namespace)
            && (self.open_parentheses == 0 || is_pointer_to_function)
            && !is_tag
            && !self.rules_out_variables()
    }

    /// A keyword in a template's arguments does not count, as in `vector<const char *> names`.
    fn rules_out_variables(&self) -> bool {
        let mut open_templates = 0_usize;
        for (index, &token) in self.statement.iter().enumerate() {
            let follows_a_word = index > 0 && is_word(self.statement[index - 1]);
            let starts_a_shift = self.statement.get(index + 1) == Some(&"<");
            match token {
                "<" if follows_a_word && !starts_a_shift => open_templates += 1,
                ">" => open_templates = open_templates.saturating_sub(1),
                _ if open_templates == 0 && NO_VARIABLE_KEYWORDS.contains(&token) => return true,
                _ => {}
            }
        }
        false
    }
}
