//! Says which words the student spelt on a line, either there or in a macro of their own.
//!
//! The preprocessed code cannot tell: it has lost the name of a library's macro such as `isdigit`,
//! and has gained that macro's words.

use std::collections::{BTreeMap, BTreeSet};

use super::preprocessed::Preprocessed;
use super::tokens::{is_word, tokens};
use crate::languages::reader::Question;

/// The tokens of each line of one of the program's files, as it was handed in.
pub struct Lines {
    tokens_by_line: BTreeMap<usize, Vec<String>>,
}

#[derive(Default)]
pub struct Spelling {
    pub words: BTreeSet<String>,
    /// The macros that the student uses and did not define.
    pub outside_macros: BTreeSet<String>,
    /// Whether a macro of the student's joins tokens with `##`, and so can spell anything.
    joins_tokens: bool,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let mut tokens_by_line: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for token in tokens(text) {
            let line = tokens_by_line.entry(token.lines_before + 1).or_default();
            line.push(token.text.to_owned());
        }
        Self { tokens_by_line }
    }

    /// The first line with a directive such as `#line 1 "other.h"`, after which markers mislead.
    pub fn first_renumbering(&self) -> Option<usize> {
        let renumbers = |tokens: &[String]| match tokens {
            [sign, word, ..] => sign == "#" && (word == "line" || word.parse::<usize>().is_ok()),
            _ => false,
        };
        let mut lines = self.tokens_by_line.iter();
        lines
            .find(|(_, tokens)| renumbers(tokens))
            .map(|(&line, _)| line)
    }

    /// What is spelt from `line` up to the next line that has preprocessed code, since the call of a
    /// macro may take several lines. A directive ends it too, since code may be left out after it.
    pub fn spelling(
        &self,
        line: usize,
        next_line: usize,
        unit: &Preprocessed,
        question: &Question,
    ) -> Spelling {
        let lines = self.tokens_by_line.range(line..next_line);
        let code_lines = lines
            .map(|(_, tokens)| tokens)
            .take_while(|tokens| tokens[0] != "#");
        Spelling::of(
            code_lines.flatten().map(String::as_str).collect(),
            unit,
            question,
        )
    }

    /// What the whole file spells, whether or not it is left out by an `#if`.
    pub fn whole_spelling(&self, unit: &Preprocessed, question: &Question) -> Spelling {
        let all_tokens = self.tokens_by_line.values().flatten();
        Spelling::of(all_tokens.map(String::as_str).collect(), unit, question)
    }
}

impl Spelling {
    fn of<'a>(written_tokens: Vec<&'a str>, unit: &'a Preprocessed, question: &Question) -> Self {
        let mut unread = vec![written_tokens];
        let mut spelling = Self::default();
        while let Some(tokens) = unread.pop() {
            spelling.joins_tokens |= tokens.contains(&"##");
            for (index, &token) in tokens
                .iter()
                .enumerate()
                .filter(|(_, token)| is_word(token))
            {
                let is_new = spelling.words.insert(token.to_owned());
                let Some(definition) = unit.macros.get(token) else {
                    continue;
                };
                if definition.is_students(question) || unit.is_fenced(token) {
                    unread.extend(is_new.then(|| definition.body()));
                } else if !definition.takes_arguments() || tokens.get(index + 1) == Some(&"(") {
                    spelling.outside_macros.insert(token.to_owned());
                }
            }
        }
        spelling
    }

    pub fn has(&self, word: &str) -> bool {
        self.joins_tokens || self.words.contains(word)
    }
}
