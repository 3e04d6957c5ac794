//! The computer's BattleSalvo player, which has two jobs. It is the opponent of a student's
//! program. It can also be given bugs, called faults, to imitate a student's program.
//!
//! A salvo is the shots that a player fires in one round, one for each of its ships afloat.

use std::cmp::Reverse;

use super::density::{self, Knowledge};
use super::player::{Exchange, Foul, Placement, Player, Point, land_salvo, to_points};
use super::setup::{Setup, Strategy};
use crate::builtin::common::fleet::{PlayerBoard, random_fleet};
use crate::builtin::common::grid::{Cell, Grid};
use crate::problem::Rng;

// A seed gives several independent streams of random numbers. Each side of a game has its own.
const OPPONENT_STREAM: u64 = 0;
const STUDENT_STREAM: u64 = 1;

/// One exact way in which a student's player is wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// The player swaps the width and the height when it aims.
    SwapsWidthAndHeight,
    ForgetsMisses,
    ForgetsHits,
    /// The player fires a shot for each of its ships, even for those that have sunk.
    CountsSunkShips,
    /// The player fires a full salvo even when too few cells are left to fire at.
    IgnoresCellsLeft,
}

/// An orderly way of placing ships and firing, which many students' programs have.
#[derive(Clone, Copy)]
pub struct TidyHabits {
    /// The ships lie side by side from the top left corner. They are all vertical if this is true,
    /// and otherwise all horizontal.
    pub has_vertical_ships: bool,
    /// The player first fires along diagonals that are this many cells apart.
    pub diagonal_spacing: usize,
}

pub struct Computer<'a> {
    /// This player's ships, and the shots that have been fired at them.
    pub board: PlayerBoard,
    /// What this player knows about the other player's board.
    knowledge: Grid<Knowledge>,
    strategy: Strategy,
    faults: &'a [Fault],
    /// Every cell, in the order in which equally good targets are fired at. The order is drawn once
    /// at the start, so it does not depend on what the other player does.
    firing_order: Vec<Cell>,
}

impl<'a> Computer<'a> {
    /// Makes the opponent that the set-up describes.
    pub fn opponent(setup: &Setup) -> Self {
        let no_faults = &[];
        let rng = Rng::new(setup.seed, OPPONENT_STREAM);
        Self::new(setup, setup.opponent_strategy, no_faults, rng)
    }

    /// Makes a player that takes the place of a student's program.
    pub fn student(setup: &Setup, strategy: Strategy, faults: &'a [Fault], seed: u64) -> Self {
        Self::new(setup, strategy, faults, Rng::new(seed, STUDENT_STREAM))
    }

    fn new(setup: &Setup, strategy: Strategy, faults: &'a [Fault], mut rng: Rng) -> Self {
        let ships = random_fleet(setup.height, setup.width, &setup.ship_lengths(), &mut rng);
        let board = PlayerBoard::new(setup.height, setup.width, ships);

        let knowledge = if faults.contains(&Fault::SwapsWidthAndHeight) {
            Grid::new(setup.width, setup.height, Knowledge::Unknown)
        } else {
            Grid::new(setup.height, setup.width, Knowledge::Unknown)
        };
        let mut firing_order: Vec<Cell> = knowledge.all_cells().collect();
        rng.shuffle(&mut firing_order);

        Self {
            board,
            knowledge,
            strategy,
            faults,
            firing_order,
        }
    }

    /// Rearranges the ships and the firing order to follow the habits.
    pub fn with_habits(mut self, habits: TidyHabits) -> Self {
        for (index, ship) in self.board.ships.iter_mut().enumerate() {
            ship.is_vertical = habits.has_vertical_ships;
            let start_of_row = Cell::new(index, 0);
            let top_of_column = Cell::new(0, index);
            ship.start = if habits.has_vertical_ships {
                top_of_column
            } else {
                start_of_row
            };
        }

        // All the cells of a diagonal have the same `row + column`, which numbers the diagonal.
        // With a spacing of 3, the sort puts the diagonals 0, 3, 6 and so on first.
        self.firing_order
            .sort_by_key(|cell| (cell.row + cell.column) % habits.diagonal_spacing);
        self
    }

    fn has_fault(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    pub fn choose_salvo(&mut self) -> Vec<Cell> {
        let salvo_size = if self.has_fault(Fault::CountsSunkShips) {
            self.board.ships.len()
        } else {
            self.board.afloat_count()
        };

        let mut salvo = self.best_targets(salvo_size);
        if self.has_fault(Fault::IgnoresCellsLeft) {
            // A salvo is short only when it takes the last untried cells. The player fills it up
            // with shots at the top left cell, which are therefore repeats.
            salvo.resize(salvo_size, Cell::TOP_LEFT);
        }

        // Each shot counts as a miss until `record_hits` says otherwise.
        for &shot in &salvo {
            self.knowledge[shot] = Knowledge::Miss;
        }
        salvo
    }

    pub fn record_hits(&mut self, hits: &[Cell]) {
        for &hit in hits {
            self.knowledge[hit] = Knowledge::Hit;
        }
    }

    /// Chooses `count` cells to fire at, or fewer if not that many are left.
    fn best_targets(&self, count: usize) -> Vec<Cell> {
        let mut targets: Vec<Cell> = self
            .firing_order
            .iter()
            .copied()
            .filter(|&cell| self.seems_untried(cell))
            .collect();

        match self.strategy {
            // The targets are already in the firing order, which was shuffled at the start.
            Strategy::Random => {}
            Strategy::Hunt => targets.sort_by_key(|&cell| Reverse(self.hunting_priority(cell))),
            Strategy::Density => {
                // This strategy fires where a ship is likeliest to lie, so it needs the lengths of
                // the enemy's ships. Those are the same as the lengths of the player's own ships.
                let lengths: Vec<usize> = self.board.ships.iter().map(|ship| ship.length).collect();
                targets = density::likeliest_cells(&self.knowledge, &lengths, targets, count);
            }
        }
        targets.truncate(count);
        targets
    }

    /// Whether the player believes that it has not yet fired at this cell.
    fn seems_untried(&self, cell: Cell) -> bool {
        match self.knowledge[cell] {
            Knowledge::Unknown => true,
            Knowledge::Miss => self.has_fault(Fault::ForgetsMisses),
            Knowledge::Hit => self.has_fault(Fault::ForgetsHits),
        }
    }

    fn hunting_priority(&self, cell: Cell) -> HuntingPriority {
        let mut neighbours = self.knowledge.neighbours(cell);
        HuntingPriority {
            is_beside_hit: neighbours.any(|neighbour| self.knowledge[neighbour] == Knowledge::Hit),
            is_on_chessboard_pattern: (cell.row + cell.column).is_multiple_of(2),
        }
    }
}

/// How much a player with the strategy `Hunt` wants to fire at a cell. Priorities are compared by
/// the first field, and the second field only breaks a tie.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HuntingPriority {
    is_beside_hit: bool,
    /// Every ship covers both colours of a chessboard, so firing at one colour finds every ship.
    is_on_chessboard_pattern: bool,
}

impl Player for Computer<'_> {
    fn place_ships(&mut self, _setup: &Setup) -> Result<Vec<Placement>, Foul> {
        let placements = self.board.ships.iter().map(|ship| Placement {
            start: Point::from(ship.start),
            length: ship.length as i64,
            is_vertical: ship.is_vertical,
        });
        Ok(placements.collect())
    }

    fn take_shots(&mut self) -> Result<Vec<Point>, Foul> {
        let salvo = self.choose_salvo();
        Ok(to_points(&salvo))
    }

    /// Takes the other player's salvo, and returns the shots that hit this player's ships.
    fn report_damage(&mut self, salvo: &[Cell]) -> Result<Vec<Point>, Foul> {
        let hits = land_salvo(&mut self.board, salvo);
        Ok(to_points(&hits))
    }

    fn learn_hits(&mut self, hits: &[Cell]) -> Result<(), Foul> {
        self.record_hits(hits);
        Ok(())
    }

    /// An exchange is the last request to a student's program with its reply, which an error
    /// message can quote. The computer is called directly, so its exchange is empty.
    fn last_exchange(&self) -> Exchange<'_> {
        Exchange::default()
    }
}
