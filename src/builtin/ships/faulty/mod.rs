//! A beginner's solution to the ships problem, into which bugs called faults can be injected. It
//! predicts what a student's program with those bugs would print. With no faults, it is correct.
//!
//! This file has the main loop. `reading.rs`, `board.rs` and `printer.rs` are the program's three
//! steps. `assumptions.rs` deals with programs that assume too much, such as that a grid has at
//! most 100 columns.

mod assumptions;
mod board;
mod printer;
mod reading;

use super::fault::Fault;
use super::model::{Game, ShotResult, Words};
use crate::problem::Imitation;
use board::{Board, Response};
use printer::Printer;

/// Predicts what a program with all of these faults does in this game. `words` are what the answer
/// prints for a miss, a hit and a sinking.
pub fn imitate(game: &Game, words: Words, faults: &[Fault]) -> Imitation {
    for &fault in faults {
        if let Some(imitation) = assumptions::failure_from_assumption(fault, game) {
            return imitation;
        }
    }

    // `AlsoChecksAfterRehit(fault)` stands for two things. The program has the inner fault, and it
    // also checks for sinking when a cell is hit for a second time (a rehit). This loop separates
    // the two.
    let mut checks_after_rehit = false;
    let mut unwrapped_faults = Vec::new();
    for &fault in faults {
        if let Fault::AlsoChecksAfterRehit(inner_fault) = fault {
            checks_after_rehit = true;
            unwrapped_faults.push(*inner_fault);
        } else {
            unwrapped_faults.push(fault);
        }
    }

    let board = Board::new(game, &unwrapped_faults, checks_after_rehit);
    simulate_program(game, words, &unwrapped_faults, board)
}

fn simulate_program(game: &Game, words: Words, faults: &[Fault], mut board: Board) -> Imitation {
    let starting_grid = board.grid().clone();
    let mut printer = Printer::new(words, game.ship_letter, faults);
    if faults.contains(&Fault::EmptyLineFirst) {
        printer.print_empty_line();
    }

    for shot_in_input in reading::shots_to_process(game, faults) {
        let shot = reading::read_shot(shot_in_input, faults);
        let response = match shot.target {
            Some(cell) if board.grid().contains(cell) => board.fire(cell),
            // The misread shot is off the grid. One fault crashes here, and the others see water.
            _ if faults.contains(&Fault::SwapsShotAxesAndCrashes) => {
                return Imitation::FailsUnpredictably;
            }
            _ => Response::Word(ShotResult::Water),
        };
        printer.print_response(shot.printed, response);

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

    // A program that prints the grid after each shot does not print it again at the end.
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
