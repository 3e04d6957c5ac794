//! A student's player at the other end of a line, speaking the course's JSON.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::player::{Breach, Placement, Player, Point};
use super::setup::{KINDS, Setup};
use crate::builtin::common::fleet::Cell;
use crate::problem::{GameResult, Ruling};
use crate::sandbox::{Heard, Line};
use crate::text;
use crate::verdict::Verdict;

/// The time to start, connect and answer `join`.
pub const JOIN_TIME: Duration = Duration::from_secs(5);
const REPLY_TIME: Duration = Duration::from_secs(2);
const REPLY_LIMIT: usize = 64 * 1024;

pub struct Remote {
    line: Line,
    join_by: Instant,
    unread: Vec<u8>,
    method: &'static str,
    reply: String,
    pub has_hung_up: bool,
}

#[derive(Deserialize)]
struct Joined {
    #[serde(rename = "name")]
    _name: String,
    #[serde(rename = "game-type")]
    _game_type: GameType,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum GameType {
    Single,
    Multi,
}

#[derive(Deserialize)]
struct Fleet {
    fleet: Vec<WireShip>,
}

#[derive(Deserialize)]
struct WireShip {
    coord: Point,
    length: i64,
    direction: Direction,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum Direction {
    Horizontal,
    Vertical,
}

#[derive(Deserialize)]
struct Volley {
    coordinates: Vec<Point>,
}

impl Remote {
    pub fn new(line: Line, join_by: Instant) -> Self {
        Self {
            line,
            join_by,
            unread: Vec::new(),
            method: "join",
            reply: String::new(),
            has_hung_up: false,
        }
    }

    /// Tells the player how the game ended, and closes the line.
    pub fn end(mut self, ruling: &Ruling) {
        let result = ruling
            .game
            .as_ref()
            .map_or(GameResult::Lose, |game| game.result);
        let reason = if ruling.verdict == Verdict::Ac {
            "a fleet has sunk"
        } else {
            "a rule was broken"
        };
        self.send(
            "end-game",
            &json!({ "result": result, "reason": reason }),
            Instant::now(),
        );
    }

    fn send(&mut self, method: &str, arguments: &Value, deadline: Instant) {
        // A player that has gone may have replied first, so what it sent still counts.
        self.line.send(
            format!("{{\"method-name\":\"{method}\",\"arguments\":{arguments}}}\n").as_bytes(),
            deadline,
        );
    }

    fn exchange(&mut self, method: &'static str, arguments: &Value) -> Result<Value, Breach> {
        let deadline = if method == "join" {
            self.join_by
        } else {
            Instant::now() + REPLY_TIME
        };
        (self.method, self.reply) = (method, String::new());
        self.send(method, arguments, deadline);
        loop {
            let taken = take_value(&mut self.unread);
            match &taken {
                Ok(Some(value)) => self.reply = text::one_line(value.to_string(), 200),
                Err(_) => self.reply = text::one_line(self.unread.trim_ascii(), 200),
                Ok(None) => {}
            }
            if let Some(value) = taken.map_err(Breach::of)? {
                return Ok(value);
            }
            match self.line.receive(&mut self.unread, deadline) {
                Heard::Bytes => {}
                Heard::Silence => {
                    let allowed = if method == "join" {
                        JOIN_TIME
                    } else {
                        REPLY_TIME
                    };
                    self.reply = text::one_line(self.unread.trim_ascii(), 200);
                    let rule = format!(
                        "no whole reply came within {} s; is it flushed?",
                        allowed.as_secs()
                    );
                    return Err(Breach {
                        verdict: Verdict::Tle,
                        ..Breach::of(rule)
                    });
                }
                Heard::End => {
                    self.has_hung_up = true;
                    return Err(Breach::of("the player left before the game had ended"));
                }
            }
        }
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        method: &'static str,
        arguments: &Value,
    ) -> Result<T, Breach> {
        let reply = self.exchange(method, arguments)?;
        arguments_of(&reply, method).map_err(Breach::of)
    }
}

/// Takes the first JSON value off the front of the bytes; `None` if it is not yet whole.
fn take_value(unread: &mut Vec<u8>) -> Result<Option<Value>, String> {
    let window = &unread[..unread.len().min(REPLY_LIMIT)];
    let mut values = serde_json::Deserializer::from_slice(window).into_iter::<Value>();
    match values.next() {
        // More digits may be on their way.
        Some(Ok(Value::Number(_))) if values.byte_offset() == window.len() => {}
        Some(Ok(value)) => {
            unread.drain(..values.byte_offset());
            return Ok(Some(value));
        }
        Some(Err(error)) if !error.is_eof() => return Err("the reply is not JSON".to_owned()),
        _ => {}
    }
    if unread.len() >= REPLY_LIMIT {
        Err(format!(
            "the reply is longer than {} KiB",
            REPLY_LIMIT / 1024
        ))
    } else {
        Ok(None)
    }
}

fn arguments_of<T: DeserializeOwned>(reply: &Value, method: &str) -> Result<T, String> {
    if reply["method-name"] != method {
        return Err(format!("the reply's method-name must be \"{method}\""));
    }
    T::deserialize(&reply["arguments"]).map_err(|error| {
        format!(
            "the reply's arguments are malformed: {}",
            text::one_line(error.to_string(), 120)
        )
    })
}

fn volley(cells: &[Cell]) -> Value {
    json!({ "coordinates": cells.iter().copied().map(Point::from).collect::<Vec<_>>() })
}

impl Player for Remote {
    fn place(&mut self, setup: &Setup) -> Result<Vec<Placement>, Breach> {
        self.ask::<Joined>("join", &json!({}))?;
        let counts: serde_json::Map<_, _> = KINDS
            .iter()
            .zip(setup.counts)
            .map(|((name, _), count)| ((*name).to_owned(), count.into()))
            .collect();
        let reply: Fleet = self.ask(
            "setup",
            &json!({ "width": setup.width, "height": setup.height, "fleet-spec": counts }),
        )?;
        let placement = |ship: WireShip| Placement {
            start: ship.coord,
            length: ship.length,
            is_vertical: ship.direction == Direction::Vertical,
        };
        Ok(reply.fleet.into_iter().map(placement).collect())
    }

    fn take_shots(&mut self) -> Result<Vec<Point>, Breach> {
        Ok(self.ask::<Volley>("take-shots", &json!({}))?.coordinates)
    }

    fn report_damage(&mut self, salvo: &[Cell]) -> Result<Vec<Point>, Breach> {
        Ok(self
            .ask::<Volley>("report-damage", &volley(salvo))?
            .coordinates)
    }

    fn learn_hits(&mut self, hits: &[Cell]) -> Result<(), Breach> {
        self.exchange("successful-hits", &volley(hits)).map(drop)
    }

    fn last_exchange(&self) -> (&str, &str) {
        (self.method, &self.reply)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn stream() -> impl Strategy<Value = Vec<u8>> {
        let pieces = [
            r#"{"method-name":"take-shots","arguments":{"coordinates":[{"x":1,"y":-2.5e3}]}}"#,
            r#"{"method-name":"setup","arguments":{"fleet":[{"coord":{"x":0,"y":0},"length":6,"direction":"VERTICAL"}]}}"#,
            r#""void""#,
            r#""é\u00e9""#,
            "{",
            "}",
            "[",
            "]",
            ":",
            ",",
            "\"",
            "\\",
            " ",
            "\n",
            "12",
        ];
        let piece = prop_oneof![
            9 => prop::sample::select(pieces.to_vec()).prop_map(|piece| piece.as_bytes().to_vec()),
            1 => any::<u8>().prop_map(|byte| vec![byte]),
        ];
        prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
    }

    /// The values in a stream that arrives in packets of one size, up to its first fault.
    fn values(stream: &[u8], packet: usize) -> Vec<Value> {
        let (mut unread, mut values) = (Vec::new(), Vec::new());
        for bytes in stream.chunks(packet) {
            unread.extend(bytes);
            loop {
                match take_value(&mut unread) {
                    Ok(Some(value)) => values.push(value),
                    Ok(None) => break,
                    Err(_) => return values,
                }
            }
        }
        values
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn how_a_stream_is_cut_into_packets_changes_nothing(stream in stream(), packet in 1..20usize) {
            let whole = values(&stream, usize::MAX);
            prop_assert_eq!(&values(&stream, packet), &whole);
            for value in whole {
                let complaints = [arguments_of::<Volley>(&value, "take-shots").err(), arguments_of::<Fleet>(&value, "setup").err()];
                prop_assert!(complaints.iter().flatten().all(|complaint| !complaint.contains(char::is_control)));
            }
        }
    }

    #[test]
    fn endless_nesting_and_endless_spaces_are_refused() {
        assert!(take_value(&mut vec![b'['; 1000]).is_err());
        assert!(take_value(&mut vec![b' '; REPLY_LIMIT]).is_err());
    }
}
