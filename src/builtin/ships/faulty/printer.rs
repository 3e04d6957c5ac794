//! How a student's program with some bugs, called faults, prints its answer to a game of ships.
//!
//! A correct answer has a line such as `b3: hit` for each shot, an empty line, and the final grid.

use super::board::Response;
use crate::builtin::common::grid::{Cell, Grid};
use crate::builtin::common::rules::find_fault;
use crate::builtin::ships::fault::Fault;
use crate::builtin::ships::model::{HIT, ShotResult, Words, row_name, shot_name};

pub struct Printer<'a> {
    faults: &'a [Fault],
    /// The words that the program uses, which may be the wrong words.
    words: Words,
    /// The symbol that the program prints for a cell that was hit.
    hit_symbol: u8,
    output: String,
}

impl<'a> Printer<'a> {
    pub fn new(right_words: Words, ship_letter: u8, faults: &'a [Fault]) -> Self {
        let words = match find_fault!(faults, Fault::UsesWords(words) => words) {
            Some(words) => words,
            None if faults.contains(&Fault::OtherWords) => other_language(right_words),
            None => right_words,
        };
        let hit_symbol = match find_fault!(faults, Fault::HitSymbol(symbol) => symbol) {
            Some(symbol) => symbol,
            None if faults.contains(&Fault::HidesHits) => ship_letter,
            None => HIT,
        };
        Self {
            faults,
            words,
            hit_symbol,
            output: String::new(),
        }
    }

    pub fn into_output(self) -> Vec<u8> {
        self.output.into_bytes()
    }

    pub fn print_empty_line(&mut self) {
        self.output.push('\n');
    }

    pub fn print_response(&mut self, shot: Cell, response: Response) {
        match response {
            Response::Word(result) => self.print_shot_line(shot, result),
            Response::HitThenSunk => {
                self.print_shot_line(shot, ShotResult::Hit);
                self.print_shot_line(shot, ShotResult::Sunk);
            }
            Response::NoWord(text) => {
                self.output += &shot_name(shot);
                self.output += text;
            }
            Response::Nothing => {}
        }
    }

    fn print_shot_line(&mut self, shot: Cell, result: ShotResult) {
        let template = find_fault!(self.faults, Fault::LineFormat(template) => template);
        let template = template.unwrap_or("{letter}{column}: {word}\n");

        // Splitting at the braces leaves the names of the placeholders and the text between them.
        for piece in template.split(['{', '}']) {
            match piece {
                "letter" => self.output += &row_name(shot.row),
                "LETTER" => self.output += &row_name(shot.row).to_uppercase(),
                "row" => self.output += itoa::Buffer::new().format(shot.row),
                "column" => self.output += itoa::Buffer::new().format(shot.column),
                "word" => self.print_word(result),
                text => self.output += text,
            }
        }
    }

    fn print_word(&mut self, result: ShotResult) {
        let word = self.words.word_for(result);
        let mut capital_count = 0;
        if let Some(whole_word) =
            find_fault!(self.faults, Fault::Capitals { whole_word } => whole_word)
        {
            capital_count = if whole_word { word.len() } else { 1 };
        }

        let (capitalised_part, unchanged_part) = word.split_at(capital_count);
        self.output += &capitalised_part.to_uppercase();
        self.output += unchanged_part;
    }

    /// Prints the grid, and the empty line that comes before it.
    pub fn print_grid(&mut self, grid: &Grid<u8>) {
        let empty_lines = find_fault!(self.faults, Fault::EmptyLines(count) => count);
        for _ in 0..empty_lines.unwrap_or(1) {
            self.print_empty_line();
        }

        let spacing = find_fault!(
            self.faults,
            Fault::GridSpacing { after_cell, after_row } => (after_cell, after_row)
        );
        let (after_cell, after_row) = spacing.unwrap_or(("", "\n"));
        let (rows, columns) = self.printed_size(grid);

        for row in 0..rows {
            for &symbol in &grid.row(row)[..columns] {
                let printed_symbol = if symbol == HIT {
                    self.hit_symbol
                } else {
                    symbol
                };
                self.output.push(char::from(printed_symbol));
                self.output += after_cell;
            }
            self.output += after_row;
        }
    }

    /// The numbers of rows and of columns that the program prints.
    fn printed_size(&self, grid: &Grid<u8>) -> (usize, usize) {
        for fault in self.faults {
            match fault {
                Fault::GridLacksLastRow => return (grid.rows - 1, grid.columns),
                Fault::GridLacksLastColumn => return (grid.rows, grid.columns - 1),
                _ => {}
            }
        }
        (grid.rows, grid.columns)
    }
}

fn other_language(words: Words) -> Words {
    if words == Words::CATALAN {
        Words::ENGLISH
    } else {
        Words::CATALAN
    }
}
