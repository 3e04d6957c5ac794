//! The rules of one game between a player, who is checked, and our opponent.

use super::opponent::Computer;
use super::player::{Breach, Placement, Player, Point, land};
use super::setup::Setup;
use crate::builtin::common::fleet::{self, Cell, Ship, Waters};
use crate::problem::{Game, GameResult, Picture, Ruling};
use crate::text;
use crate::verdict::Verdict;

pub fn play(setup: &Setup, player: &mut dyn Player, keeps_replay: bool) -> Ruling {
    let own = Waters::new(setup.height, setup.width, Vec::new());
    let mut table = Table {
        setup,
        own,
        opponent: Computer::opponent(setup),
        round: 0,
        replay: keeps_replay.then(Vec::new),
    };
    let (result, mut ruling) = match table.play(player) {
        Ok(result) => (result, Ruling::new(Verdict::Ac, "")),
        Err(Breach {
            verdict,
            rule,
            spots,
        }) => {
            let (method, reply) = player.last_exchange();
            let round = if table.round == 0 {
                "before round 1".to_owned()
            } else {
                format!("round {}", table.round)
            };
            table.record(format!("When the game stopped ({round})"), spots);
            let quoted = if reply.is_empty() {
                String::new()
            } else {
                format!("; the reply was {reply}")
            };
            (
                GameResult::Lose,
                Ruling::new(verdict, format!("{round}, {method}: {rule}{quoted}")),
            )
        }
    };
    ruling.game = Some(Game {
        opponent: setup.strategy.name().to_owned(),
        result,
    });
    ruling.replay = table.replay.unwrap_or_default();
    ruling
}

struct Table<'a> {
    setup: &'a Setup,
    /// The player's.
    own: Waters,
    opponent: Computer<'a>,
    round: usize,
    replay: Option<Vec<Picture>>,
}

impl Table<'_> {
    fn play(&mut self, player: &mut dyn Player) -> Result<GameResult, Breach> {
        self.place(&player.place(self.setup)?)?;
        loop {
            match (self.own.afloat(), self.opponent.own.afloat()) {
                (0, 0) => return Ok(GameResult::Draw),
                (0, _) => return Ok(GameResult::Lose),
                (_, 0) => return Ok(GameResult::Win),
                _ => self.round += 1,
            }
            let (salvo, incoming) = (
                self.check_salvo(&player.take_shots()?)?,
                self.opponent.choose_salvo(),
            );
            let (hits, damage) = (
                land(&mut self.opponent.own, &salvo),
                land(&mut self.own, &incoming),
            );
            self.opponent.note_hits(&damage);
            self.check_damage(&player.report_damage(&incoming)?, &damage)?;
            player.learn_hits(&hits)?;
            let tally =
                |hits: &[Cell], shots: &[Cell]| format!("{} of {}", hits.len(), shots.len());
            self.record(
                format!(
                    "Round {}: the player hit {}, the opponent {}",
                    self.round,
                    tally(&hits, &salvo),
                    tally(&damage, &incoming)
                ),
                [None; 2],
            );
        }
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        let cell = Cell {
            row: point.y.try_into().ok()?,
            column: point.x.try_into().ok()?,
        };
        self.own.shot_at.contains(cell).then_some(cell)
    }

    fn off_board(&self, what: String) -> Breach {
        Breach::of(format!(
            "{what} is off the board, which is {} wide and {} high",
            self.setup.width, self.setup.height
        ))
    }

    fn place(&mut self, placements: &[Placement]) -> Result<(), Breach> {
        let mut lengths: Vec<i64> = placements
            .iter()
            .map(|placement| placement.length)
            .collect();
        lengths.sort_by(|a, b| b.cmp(a));
        let wanted: Vec<i64> = self
            .setup
            .lengths()
            .into_iter()
            .map(|length| length as i64)
            .collect();
        if lengths != wanted {
            return Err(Breach::of(format!(
                "the fleet must have ships of lengths {wanted:?}, not [{}]",
                text::list(lengths)
            )));
        }
        for &Placement {
            start,
            length,
            is_vertical,
        } in placements
        {
            let ship = self.cell(start).map(|start| Ship {
                start,
                length: length as usize,
                is_vertical,
            });
            let ship = ship.filter(|ship| self.own.shot_at.contains(ship.cell(ship.length - 1)));
            let ship = ship.ok_or_else(|| {
                self.off_board(format!("part of the ship of length {length} at {start}"))
            })?;
            if let Some(shared) = ship.cells().find(|&cell| self.own.ship_at(cell).is_some()) {
                let breach = Breach::of(format!("two ships overlap at {}", Point::from(shared)));
                return Err(Breach {
                    spots: [Some(shared), None],
                    ..breach
                });
            }
            self.own.ships.push(ship);
        }
        Ok(())
    }

    fn check_salvo(&self, points: &[Point]) -> Result<Vec<Cell>, Breach> {
        let shot_at = &self.opponent.own.shot_at;
        let (afloat, left) = (
            self.own.afloat(),
            shot_at.cells.iter().filter(|&&shot| !shot).count(),
        );
        if points.len() != afloat.min(left) {
            let reason = if left < afloat {
                "cell not yet fired at"
            } else {
                "ship afloat"
            };
            let fired = text::count(points.len(), "shot");
            return Err(Breach::of(format!(
                "the salvo has {fired} and must have {}, one for each {reason}",
                afloat.min(left)
            )));
        }
        let mut salvo = Vec::new();
        for &point in points {
            let cell = self
                .cell(point)
                .ok_or_else(|| self.off_board(format!("the shot at {point}")))?;
            if shot_at[cell] || salvo.contains(&cell) {
                let breach = Breach::of(format!("the shot at {point} repeats an earlier shot"));
                return Err(Breach {
                    spots: [None, Some(cell)],
                    ..breach
                });
            }
            salvo.push(cell);
        }
        Ok(salvo)
    }

    fn check_damage(&self, reported: &[Point], damage: &[Cell]) -> Result<(), Breach> {
        let damage: Vec<Point> = damage.iter().copied().map(Point::from).collect();
        let breach = |rule, point: &Point| {
            Err(Breach {
                spots: [self.cell(*point), None],
                ..Breach::of(rule)
            })
        };
        if let Some(hidden) = damage.iter().find(|hit| !reported.contains(hit)) {
            return breach(
                format!("the damage report leaves out the hit at {hidden}"),
                hidden,
            );
        }
        match reported.iter().find(|claimed| !damage.contains(claimed)) {
            Some(claimed) => breach(
                format!("the damage report lists {claimed}, where this salvo hit nothing"),
                claimed,
            ),
            None => Ok(()),
        }
    }

    fn record(&mut self, caption: String, spots: [Option<Cell>; 2]) {
        let Some(replay) = &mut self.replay else {
            return;
        };
        let sides = [
            ("The player's ships", &self.own, spots[0]),
            ("The opponent's ships", &self.opponent.own, spots[1]),
        ];
        let boards = sides.map(|(title, waters, spot)| {
            fleet::draw(title, &waters.marks(), spot, [fleet::from_zero; 2])
        });
        replay.push(Picture {
            caption: format!("{caption} (X hit, o miss)"),
            boards: boards.into(),
        });
    }
}
