//! Our own players: the three opponents, which can also be given a student's faults.

use super::density::{self, Known};
use super::player::{Breach, Placement, Player, Point, land};
use super::setup::{Setup, Strategy};
use crate::builtin::common::fleet::{Cell, Grid, Ship, Waters, free_fleet};
use crate::problem::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    SwapsSides,
    ForgetsMisses,
    ForgetsHits,
    CountsSunkShips,
    IgnoresCellsLeft,
}

pub struct Computer<'a> {
    pub own: Waters,
    known: Grid<Known>,
    strategy: Strategy,
    faults: &'a [Fault],
    /// Every cell, in the order that breaks ties. It is fixed at the start, so that a seed that makes
    /// a long game against one player does so against others.
    order: Vec<Cell>,
}

impl<'a> Computer<'a> {
    pub fn new(setup: &Setup, strategy: Strategy, faults: &'a [Fault], mut rng: Rng) -> Self {
        let (mut rows, mut columns) = (setup.height, setup.width);
        let own = Waters::new(
            rows,
            columns,
            free_fleet(rows, columns, &setup.lengths(), &mut rng),
        );
        if faults.contains(&Fault::SwapsSides) {
            (rows, columns) = (columns, rows);
        }
        let known = Grid::new(rows, columns, Known::Nothing);
        let mut order: Vec<Cell> = known.all_cells().collect();
        rng.shuffle(&mut order);
        Self {
            own,
            known,
            strategy,
            faults,
            order,
        }
    }

    pub fn opponent(setup: &Setup) -> Self {
        Self::new(setup, setup.strategy, &[], Rng::new(setup.seed, 0))
    }

    /// As many students play: the ships side by side from a corner, and the shots on every `stride`th diagonal.
    pub fn made_tidy(mut self, stride: usize, is_vertical: bool) -> Self {
        for (line, ship) in self.own.ships.iter_mut().enumerate() {
            let start = if is_vertical {
                Cell {
                    row: 0,
                    column: line,
                }
            } else {
                Cell {
                    row: line,
                    column: 0,
                }
            };
            *ship = Ship {
                start,
                is_vertical,
                ..*ship
            };
        }
        self.order
            .sort_by_key(|cell| (cell.row + cell.column) % stride);
        self
    }

    pub fn choose_salvo(&mut self) -> Vec<Cell> {
        let has = |fault| self.faults.contains(&fault);
        let size = if has(Fault::CountsSunkShips) {
            self.own.ships.len()
        } else {
            self.own.afloat()
        };
        let is_open = |cell: &Cell| match self.known[*cell] {
            Known::Nothing => true,
            Known::Miss => has(Fault::ForgetsMisses),
            Known::Hit => has(Fault::ForgetsHits),
        };
        let mut salvo: Vec<Cell> = self.order.iter().copied().filter(is_open).collect();
        match self.strategy {
            Strategy::Random => {}
            Strategy::Hunt => salvo.sort_by_key(|&cell| std::cmp::Reverse(self.interest(cell))),
            Strategy::Density => {
                let lengths: Vec<usize> = self.own.ships.iter().map(|ship| ship.length).collect();
                salvo = density::best_cells(&self.known, &lengths, salvo, size);
            }
        }
        salvo.resize(
            if has(Fault::IgnoresCellsLeft) {
                size
            } else {
                size.min(salvo.len())
            },
            Cell { row: 0, column: 0 },
        );
        salvo
            .iter()
            .for_each(|&cell| self.known[cell] = Known::Miss);
        salvo
    }

    pub fn note_hits(&mut self, hits: &[Cell]) {
        hits.iter().for_each(|&cell| self.known[cell] = Known::Hit);
    }

    fn interest(&self, cell: Cell) -> (bool, bool) {
        (
            self.known
                .beside(cell)
                .any(|next| self.known[next] == Known::Hit),
            (cell.row + cell.column).is_multiple_of(2),
        )
    }
}

impl Player for Computer<'_> {
    fn place(&mut self, _: &Setup) -> Result<Vec<Placement>, Breach> {
        let ships = self.own.ships.iter();
        Ok(ships
            .map(|ship| Placement {
                start: ship.start.into(),
                length: ship.length as i64,
                is_vertical: ship.is_vertical,
            })
            .collect())
    }

    fn take_shots(&mut self) -> Result<Vec<Point>, Breach> {
        Ok(self.choose_salvo().into_iter().map(Point::from).collect())
    }

    fn report_damage(&mut self, salvo: &[Cell]) -> Result<Vec<Point>, Breach> {
        Ok(land(&mut self.own, salvo)
            .into_iter()
            .map(Point::from)
            .collect())
    }

    fn learn_hits(&mut self, hits: &[Cell]) -> Result<(), Breach> {
        self.note_hits(hits);
        Ok(())
    }

    fn last_exchange(&self) -> (&str, &str) {
        ("", "")
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::problem::GameResult;
    use crate::verdict::Verdict;

    /// On boards and fleets drawn evenly from all that the rules allow.
    fn density_wins_of_1000_against(strategy: Strategy) -> usize {
        let wins = |&seed: &u64| {
            let setup = Setup {
                strategy,
                ..Setup::random(100, &mut Rng::new(seed, 0))
            };
            let mut player = Computer::new(&setup, Strategy::Density, &[], Rng::new(seed, 1));
            let ruling = super::super::game::play(&setup, &mut player, false);
            assert_eq!(ruling.verdict, Verdict::Ac, "{}", ruling.message);
            ruling.game.unwrap().result == GameResult::Win
        };
        let won = (0..1000).into_par_iter().filter(wins).count();
        println!("density won {won} of 1000 against {}", strategy.name());
        won
    }

    #[test]
    fn density_beats_random_in_95_percent_of_games_and_hunt_in_most() {
        assert!(density_wins_of_1000_against(Strategy::Random) >= 950);
        assert!(density_wins_of_1000_against(Strategy::Hunt) > 500);
    }
}
