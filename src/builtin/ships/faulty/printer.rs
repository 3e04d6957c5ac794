//! How a student's program with some bugs, called faults, prints its answer to a game of ships.
//!
//! A correct answer has a line such as `b3: hit` for each shot, an empty line, and the final grid.
//!
//! `find_fault!(faults, pattern => value)` gives the value from the first fault that matches the
//! pattern, or `None` if the program has no such fault.

use super::board::Response;
use crate::builtin::common::grid::{Cell, Grid};
use crate::builtin::common::rules::find_fault;
use crate::builtin::ships::fault::{Fault, Spacing};
use crate::builtin::ships::model::{HIT, ShotResult, Words, row_name, shot_name};

/// The layout of a shot's line in a correct answer.
const RIGHT_LINE_TEMPLATE: &str = "{letter}{column}: {word}\n";
/// The spacing of the grid in a correct answer.
const RIGHT_SPACING: Spacing = Spacing {
    after_cell: "",
    after_row: "\n",
};

pub struct Printer<'a> {
    faults: &'a [Fault],
    /// The words that the program uses, which may be the wrong words.
    words: Words,
    /// The symbol that the program prints for a cell that was hit.
    hit_symbol: u8,
    output: String,
}

impl<'a> Printer<'a> {
    /// `ship_letter` is the symbol for a ship's cell that has not been hit.
    pub fn new(right_words: Words, ship_letter: u8, faults: &'a [Fault]) -> Self {
        let words = match find_fault!(faults, Fault::UsesWords(words) => words) {
            Some(words) => words,
            None if faults.contains(&Fault::UsesOtherLanguage) => other_language(right_words),
            None => right_words,
        };
        let hit_symbol = match find_fault!(faults, Fault::ShowsHitAs(symbol) => symbol) {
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
            Response::NoWord(text_after_shot) => {
                self.output += &shot_name(shot);
                self.output += text_after_shot;
            }
            Response::Nothing => {}
        }
    }

    fn print_shot_line(&mut self, shot: Cell, result: ShotResult) {
        let faulty_template = find_fault!(self.faults, Fault::LineFormat(template) => template);
        let template = faulty_template.unwrap_or(RIGHT_LINE_TEMPLATE);

        // Splitting `{column}: {word}` at the braces gives the pieces `column`, `: ` and `word`.
        for piece in template.split(['{', '}']) {
            match piece {
                "letter" => self.output += &row_name(shot.row),
                "LETTER" => self.output += &row_name(shot.row).to_uppercase(),
                "row" => self.output += itoa::Buffer::new().format(shot.row),
                "column" => self.output += itoa::Buffer::new().format(shot.column),
                "word" => self.print_word(result),
                literal_text => self.output += literal_text,
            }
        }
    }

    fn print_word(&mut self, result: ShotResult) {
        let word = self.words.word_for(result);
        if self.faults.contains(&Fault::WordInCapitals) {
            self.output += &word.to_uppercase();
        } else if self.faults.contains(&Fault::FirstLetterCapital) {
            let (first_letter, later_letters) = word.split_at(1);
            self.output += &first_letter.to_uppercase();
            self.output += later_letters;
        } else {
            self.output += word;
        }
    }

    /// Prints the grid, and the empty line that comes before it.
    pub fn print_grid(&mut self, grid: &Grid<u8>) {
        let faulty_count = find_fault!(self.faults, Fault::EmptyLinesBeforeGrid(count) => count);
        let empty_line_count = faulty_count.unwrap_or(1);
        for _ in 0..empty_line_count {
            self.print_empty_line();
        }

        let faulty_spacing = find_fault!(self.faults, Fault::GridSpacing(spacing) => spacing);
        let spacing = faulty_spacing.unwrap_or(RIGHT_SPACING);
        let (rows, columns) = self.printed_size(grid);

        for row in 0..rows {
            for &symbol in &grid.row(row)[..columns] {
                let printed_symbol = if symbol == HIT {
                    self.hit_symbol
                } else {
                    symbol
                };
                self.output.push(char::from(printed_symbol));
                self.output += spacing.after_cell;
            }
            self.output += spacing.after_row;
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

/// The problem is published in Catalan and in English, and a student may use the wrong words.
fn other_language(words: Words) -> Words {
    if words == Words::CATALAN {
        Words::ENGLISH
    } else {
        Words::CATALAN
    }
}
