//! A beginner's engine that can be given faults. With none, it is correct.

use std::fmt::Write;
use std::ops::Range;

use super::fault::Fault::{self, *};
use super::fault::Side;
use super::model::{Game, HIT, Outcome, WATER, Words, row_name, shot_name};
use crate::builtin::common::fleet::{Cell, Grid};
use crate::builtin::common::rules::find_fault;
use crate::problem::Imitation;

pub fn play(game: &Game, words: Words, faults: &[Fault]) -> Imitation {
    if let Some(imitation) = faults
        .iter()
        .find_map(|&fault| beyond_assumption(fault, game))
    {
        return imitation;
    }
    let rechecks = faults.iter().any(|fault| matches!(fault, Rechecking(_)));
    let faults: &[Fault] = &faults
        .iter()
        .map(|&fault| {
            if let Rechecking(inner) = fault {
                *inner
            } else {
                fault
            }
        })
        .collect::<Vec<_>>();
    let fleet = game.fleet().grid();
    let cells = fleet
        .cells
        .iter()
        .map(|&ship| if ship { game.letter } else { WATER })
        .collect();
    let grid = Grid {
        rows: fleet.rows,
        columns: fleet.columns,
        cells,
    };
    let mut player = Player {
        game,
        faults,
        rechecks,
        words,
        hits: Grid::new(fleet.rows, fleet.columns, 0),
        grid,
        missed: Vec::new(),
        output: String::new(),
    };
    player.play().map_or(Imitation::Breaks, |()| {
        Imitation::Prints(player.output.into_bytes())
    })
}

/// An array that is a little too small, or holds only water, often goes unpunished.
fn beyond_assumption(fault: Fault, game: &Game) -> Option<Imitation> {
    let ships = || game.fleet().ships().len();
    let (size, most, slack) = match fault {
        MostColumns(most) => (game.columns(), most, most / 10 + 2),
        MostRows(most) => (game.rows(), most, 0),
        MostShots(most) => (game.shot_count(), most, most / 10),
        MostShips(most) => (ships(), most, most / 10),
        HeaderSwapped => (game.rows().abs_diff(game.columns()), 0, 0),
        NeedsShips => return (ships() == 0).then_some(Imitation::Breaks),
        // Its output would be thousands of grids.
        GridAfterEachShot => {
            return (game.shot_count() * game.rows() * game.columns() > 1 << 20)
                .then_some(Imitation::Breaks);
        }
        _ => return None,
    };
    (size > most).then(|| {
        if size > most + slack && ships() > 0 {
            Imitation::Breaks
        } else {
            Imitation::Unknown
        }
    })
}

struct Player<'a> {
    game: &'a Game,
    faults: &'a [Fault],
    rechecks: bool,
    words: Words,
    grid: Grid<u8>,
    /// The shots that each ship has taken, kept at its first cell.
    hits: Grid<usize>,
    missed: Vec<Cell>,
    output: String,
}

impl Player<'_> {
    fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    /// `None` if it indexes outside the grid.
    fn play(&mut self) -> Option<()> {
        let first_grid = self.grid.clone();
        let mut shots: Vec<Cell> = self
            .game
            .shots()
            .skip(usize::from(self.has(DropsFirstShot)))
            .collect();
        if self.has(RepeatsLastShot) {
            shots.extend(shots.last().copied());
        }
        shots.truncate(
            shots
                .len()
                .saturating_sub(usize::from(self.has(DropsLastShot))),
        );
        shots.truncate(find_fault!(self.faults, ReadsShots(most) => most).unwrap_or(usize::MAX));
        if self.has(EmptyLineFirst) {
            self.output.push('\n');
        }
        for typed in shots {
            let (echoed, aimed) = self.read(typed);
            let outcome = match aimed.filter(|&cell| self.grid.contains(cell)) {
                Some(cell) => self.fire(echoed, cell),
                None if self.has(ShotSwapped) => return None,
                None => Some(Outcome::Water),
            };
            outcome
                .into_iter()
                .for_each(|outcome| self.say(echoed, outcome));
            if self.has(GridAfterEachShot) {
                self.print_grid();
            }
            if self.has(StopsWhenFleetIsSunk)
                && outcome == Some(Outcome::Sunk)
                && !self.grid.cells.contains(&self.game.letter)
            {
                break;
            }
        }
        if let Some(mark) = find_fault!(self.faults, MissIsShown(mark) => mark) {
            self.missed.iter().for_each(|&cell| self.grid[cell] = mark);
        }
        if self.has(PrintsFirstGrid) {
            self.grid = first_grid;
        }
        if !self.has(NoGrid) && !self.has(GridAfterEachShot) {
            self.print_grid();
        }
        Some(())
    }

    /// The shot as it is echoed, and the cell that is fired at.
    fn read(&self, typed: Cell) -> (Cell, Option<Cell>) {
        let (mut echoed, mut read) = (typed, typed);
        if let Some((most, echoes_typed)) =
            find_fault!(self.faults, Digits { most, echoes_typed } => (most, echoes_typed))
        {
            while read.column >= 10usize.pow(most) {
                read.column /= 10;
            }
            echoed = if echoes_typed { typed } else { read };
        }
        if self.has(LastDigitOnly) {
            read.column %= 10;
        }
        if self.has(ShotSwapped) || self.has(ShotSwappedWithinBounds) {
            read = Cell {
                row: read.column,
                column: read.row,
            };
        }
        let row = read
            .row
            .checked_add_signed(find_fault!(self.faults, RowShift(by) => by).unwrap_or(0));
        let column = read
            .column
            .checked_add_signed(find_fault!(self.faults, ColumnShift(by) => by).unwrap_or(0));
        (
            echoed,
            row.zip(column).map(|(row, column)| Cell { row, column }),
        )
    }

    /// `None` if no word is said.
    fn fire(&mut self, echoed: Cell, cell: Cell) -> Option<Outcome> {
        if self.grid[cell] == WATER {
            self.missed.push(cell);
            if self.has(MissIsMarked) {
                self.grid[cell] = HIT;
            }
            return Some(Outcome::Water);
        }
        if let Some(is_silent) = find_fault!(self.faults, OtherLetter { is_silent } => is_silent) {
            return (!is_silent).then_some(Outcome::Water);
        }
        let (ship, is_rehit) = (
            self.extent(cell, |mark| mark != WATER),
            self.grid[cell] == HIT,
        );
        let is_wreck = !self.grid.row(cell.row)[ship.clone()].contains(&self.game.letter);
        if let Some(outcome) =
            find_fault!(self.faults, WreckStays(outcome) => outcome).filter(|_| is_wreck)
        {
            return Some(outcome);
        }
        if is_rehit && (self.has(RehitIsWater) || self.has(RehitClearsCell)) {
            self.grid[cell] = if self.has(RehitClearsCell) {
                WATER
            } else {
                HIT
            };
            return Some(Outcome::Water);
        }
        if let Some(text) = find_fault!(self.faults, RehitSays(text) => text).filter(|_| is_rehit) {
            self.output += &text
                .map(|text| shot_name(echoed) + text)
                .unwrap_or_default();
            return None;
        }
        self.grid[cell] = HIT;
        self.hits[Cell {
            column: ship.start,
            ..cell
        }] += 1;
        if self.sinks(cell, &ship, is_rehit) {
            self.clear(cell, ship);
            if self.has(SaysHitThenSunk) {
                self.say(echoed, Outcome::Hit);
            }
            return Some(Outcome::Sunk);
        }
        if self.has(HitBecomesWater) || self.has(HitIsNotMarked) {
            self.grid[cell] = if self.has(HitBecomesWater) {
                WATER
            } else {
                self.game.letter
            };
        }
        Some(Outcome::Hit)
    }

    /// The columns around a cell whose marks `belongs` takes.
    fn extent(&self, cell: Cell, belongs: impl Fn(u8) -> bool) -> Range<usize> {
        let (before, after) = self.grid.row(cell.row).split_at(cell.column);
        let reach =
            |marks: &mut dyn Iterator<Item = &u8>| marks.take_while(|&&mark| belongs(mark)).count();
        cell.column - reach(&mut before.iter().rev())..cell.column + reach(&mut after.iter())
    }

    fn sinks(&self, cell: Cell, ship: &Range<usize>, is_rehit: bool) -> bool {
        let (row, letter, column) = (self.grid.row(cell.row), self.game.letter, cell.column);
        let mut checked = ship.clone();
        for &fault in self.faults {
            match fault {
                NeverSinks => return false,
                FirstHitSinks => return true,
                RehitSinks if is_rehit => return true,
                RehitCounts => {
                    return self.hits[Cell {
                        column: ship.start,
                        ..cell
                    }] >= ship.len();
                }
                OneCellShipSurvives if ship.len() == 1 && !is_rehit => return false,
                SinksOneEarly => {
                    return row[ship.clone()]
                        .iter()
                        .filter(|&&mark| mark == letter)
                        .count()
                        <= 1;
                }
                ChecksWholeGrid => return !self.grid.cells.contains(&letter),
                ChecksWholeRow | ChecksAndClearsWholeRow => checked = 0..row.len(),
                ChecksAcrossOneCellGaps => {
                    checked = checked.start.saturating_sub(2)..row.len().min(checked.end + 2)
                }
                ChecksOnly(side) => checked = one_side(checked, column, side),
                ChecksWithin(reach) | ReachesOnly(reach) => checked = near(checked, column, reach),
                ChecksNeighboursClearsHits => checked = near(checked, column, 1),
                SkipsEdgeColumn(side) => checked = without_edge(checked, row.len(), column, side),
                _ => {}
            }
        }
        !row[checked].contains(&letter) && (!is_rehit || self.rechecks)
    }

    fn clear(&mut self, cell: Cell, ship: Range<usize>) {
        let (mut cleared, column) = (ship, cell.column);
        for &fault in self.faults {
            match fault {
                WreckStays(_) => return,
                ClearsOnly(side) => cleared = one_side(cleared, column, side),
                ClearsWithin(reach) | ReachesOnly(reach) => cleared = near(cleared, column, reach),
                ChecksNeighboursClearsHits => cleared = self.extent(cell, |mark| mark == HIT),
                LeavesEndCell(Side::Left) => cleared.start += 1,
                LeavesEndCell(Side::Right) => cleared.end -= 1,
                SkipsEdgeColumn(side) => {
                    cleared = without_edge(cleared, self.grid.columns, column, side)
                }
                ClearsRow | ClearsOnlyHits | ChecksAndClearsWholeRow => {
                    cleared = 0..self.grid.columns
                }
                ClearsHitsInGrid => self
                    .grid
                    .cells
                    .iter_mut()
                    .filter(|mark| **mark == HIT)
                    .for_each(|mark| *mark = WATER),
                _ => {}
            }
        }
        for column in cleared {
            let other = Cell { column, ..cell };
            let is_spared = (self.has(ClearsOnlyHits) && self.grid[other] != HIT)
                || (self.has(LeavesShotCell) && other == cell);
            if !is_spared {
                self.grid[other] = WATER;
            }
        }
    }

    fn say(&mut self, shot: Cell, outcome: Outcome) {
        let other = if self.words == Words::CATALAN {
            Words::ENGLISH
        } else {
            Words::CATALAN
        };
        let words =
            find_fault!(self.faults, Says(words) => words).unwrap_or(if self.has(OtherWords) {
                other
            } else {
                self.words
            });
        let word = words.of(outcome);
        let capitals =
            find_fault!(self.faults, Capitals { all } => if all { word.len() } else { 1 })
                .unwrap_or(0);
        for symbol in find_fault!(self.faults, Line(pattern) => pattern)
            .unwrap_or("RC: W\n")
            .chars()
        {
            let _ = match symbol {
                'R' => write!(self.output, "{}", row_name(shot.row)),
                'U' => write!(self.output, "{}", row_name(shot.row).to_uppercase()),
                'N' => write!(self.output, "{}", shot.row),
                'C' => write!(self.output, "{}", shot.column),
                'W' => write!(
                    self.output,
                    "{}{}",
                    word[..capitals].to_uppercase(),
                    &word[capitals..]
                ),
                other => write!(self.output, "{other}"),
            };
        }
    }

    fn print_grid(&mut self) {
        self.output +=
            &"\n".repeat(find_fault!(self.faults, EmptyLines(count) => count).unwrap_or(1));
        let (between, after) =
            find_fault!(self.faults, GridSpacing(between, after) => (between, after))
                .unwrap_or(("", "\n"));
        let (rows, columns) =
            find_fault!(self.faults, GridLacksLast { rows, columns } => (rows, columns))
                .unwrap_or((0, 0));
        let hit =
            find_fault!(self.faults, HitMark(mark) => mark).unwrap_or(if self.has(HidesHits) {
                self.game.letter
            } else {
                HIT
            });
        for row in 0..self.grid.rows - rows {
            for &mark in &self.grid.row(row)[..self.grid.columns - columns] {
                self.output
                    .push(char::from(if mark == HIT { hit } else { mark }));
                self.output += between;
            }
            self.output += after;
        }
    }
}

fn one_side(range: Range<usize>, column: usize, side: Side) -> Range<usize> {
    if side == Side::Left {
        range.start.min(column)..column + 1
    } else {
        column..range.end.max(column)
    }
}

fn near(range: Range<usize>, column: usize, reach: usize) -> Range<usize> {
    range.start.max(column.saturating_sub(reach))..range.end.min(column + reach + 1)
}

/// As a loop leaves it that stops one short of the column beside the border.
fn without_edge(range: Range<usize>, columns: usize, column: usize, side: Side) -> Range<usize> {
    match side {
        Side::Left => range.start.max(2).min(column)..range.end,
        Side::Right => range.start..range.end.min(columns - 2).max(column + 1),
    }
}
