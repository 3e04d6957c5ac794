//! A beginner's solution to the ships problem, into which bugs called faults can be injected. It
//! predicts what a student's program with those bugs would print. With no faults, it is correct.
//!
//! This file has the main loop. `reading.rs`, `board.rs` and `printer.rs` are the program's three
//! steps, and `assumptions.rs` deals with faults whose output cannot be predicted.

mod assumptions;
mod board;
mod printer;
mod reading;

use super::fault::Fault;
use super::model::{Game, ShotResult, Words};
use crate::problem::Imitation;
use board::{Board, Response};
use printer::Printer;

/// Predicts what a program with all of these faults does in this game.
pub fn imitate(game: &Game, words: Words, faults: &[Fault]) -> Imitation {
    for &fault in faults {
        if let Some(imitation) = assumptions::failure_from_assumption(fault, game) {
            return imitation;
        }
    }

    // Take off each `Rechecking` wrapper, and remember only that there was one.
    let mut checks_after_rehit = false;
    let mut bare_faults = Vec::new();
    for &fault in faults {
        if let Fault::Rechecking(inner_fault) = fault {
            checks_after_rehit = true;
            bare_faults.push(*inner_fault);
        } else {
            bare_faults.push(fault);
        }
    }

    let board = Board::new(game, &bare_faults, checks_after_rehit);
    run_program(game, words, &bare_faults, board)
}

fn run_program(game: &Game, words: Words, faults: &[Fault], mut board: Board) -> Imitation {
    let starting_grid = board.grid().clone();
    let mut printer = Printer::new(words, game.ship_letter, faults);
    if faults.contains(&Fault::EmptyLineFirst) {
        printer.print_empty_line();
    }

    for typed_shot in reading::shots_to_process(game, faults) {
        let shot = reading::read_shot(typed_shot, faults);
        let response = match shot.target {
            Some(cell) if board.grid().contains(cell) => board.fire(cell),
            // With this fault, the program indexes outside its array.
            _ if faults.contains(&Fault::ShotSwapped) => return Imitation::Breaks,
            _ => Response::Word(ShotResult::Water),
        };
        printer.print_response(shot.echo, response);

        if faults.contains(&Fault::GridAfterEachShot) {
            printer.print_grid(board.grid());
        }
        if faults.contains(&Fault::StopsWhenFleetIsSunk)
            && response.says_sunk()
            && !board.has_intact_cell()
        {
            break;
        }
    }

    let skips_final_grid =
        faults.contains(&Fault::NoGrid) || faults.contains(&Fault::GridAfterEachShot);
    if !skips_final_grid {
        if faults.contains(&Fault::PrintsStartingGrid) {
            printer.print_grid(&starting_grid);
        } else {
            printer.print_grid(&board.into_final_grid());
        }
    }
    Imitation::Prints(printer.into_output())
}
