//! A student's BattleSalvo program as a `Player`. Each question to the player becomes a JSON
//! request over a connection. A reply that is late or malformed is a `Foul` of the rules.
//!
//! This file sends requests and waits for replies. `messages.rs` has their JSON formats.

mod messages;

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::player::{Exchange, Foul, Placement, Player, Point};
use super::setup::Setup;
use crate::builtin::common::grid::Cell;
use crate::problem::{GameResult, Ruling};
use crate::sandbox::{Connection, ReadResult};
use crate::text;
use crate::verdict::Verdict;
use messages::{Fleet, Joined, Volley};

/// The first request of a game.
const JOIN_METHOD: &str = "join";
/// The time that a program has to start, to connect and to reply to the first request.
pub const JOIN_TIME: Duration = Duration::from_secs(5);
/// The time that a program has to reply to each later request.
const REPLY_TIME: Duration = Duration::from_secs(2);
/// A reply is cut to this width when a message quotes it.
const MAX_QUOTE_WIDTH: usize = 200;

pub struct RemotePlayer {
    connection: Connection,
    join_deadline: Instant,
    /// The bytes that have arrived, but have not yet been parsed as a reply.
    unread: Vec<u8>,
    last_method: &'static str,
    /// The reply to the last request, in a form that is safe to print.
    last_reply: String,
    /// Whether the program closed the connection before the game was over.
    pub has_left_early: bool,
}

impl RemotePlayer {
    pub fn new(connection: Connection, join_deadline: Instant) -> Self {
        Self {
            connection,
            join_deadline,
            unread: Vec::new(),
            last_method: JOIN_METHOD,
            last_reply: String::new(),
            has_left_early: false,
        }
    }

    /// Tells the program how the game ended, and closes the connection. `ruling` is the referee's
    /// decision, whose verdict is AC (accepted) if the program kept the rules.
    pub fn end_game(mut self, ruling: &Ruling) {
        let result = match &ruling.game {
            Some(game) => game.result,
            None => GameResult::Lose,
        };
        let reason = if ruling.verdict == Verdict::Ac {
            "a fleet has sunk"
        } else {
            "a rule was broken"
        };
        let arguments = json!({ "result": result, "reason": reason });

        // The deadline is now, so the referee never waits for a program that has stopped reading.
        let deadline = Instant::now();
        self.send("end-game", &arguments, deadline);
    }

    /// Sends a request, and parses the reply. Like a request, a reply has a method's name and
    /// arguments. Those arguments are returned as a `T`.
    fn ask<T: DeserializeOwned>(
        &mut self,
        method: &'static str,
        arguments: &Value,
    ) -> Result<T, Foul> {
        let reply = self.send_and_wait(method, arguments)?;
        messages::parse_reply(&reply, method).map_err(Foul::new)
    }

    /// Sends a request, and returns the next JSON value that the program sends.
    fn send_and_wait(&mut self, method: &'static str, arguments: &Value) -> Result<Value, Foul> {
        let (allowed_time, deadline) = if method == JOIN_METHOD {
            (JOIN_TIME, self.join_deadline)
        } else {
            (REPLY_TIME, Instant::now() + REPLY_TIME)
        };
        self.last_method = method;
        self.last_reply.clear();
        self.send(method, arguments, deadline);

        loop {
            if let Some(reply) = self.take_reply()? {
                return Ok(reply);
            }
            match self.connection.receive(&mut self.unread, deadline) {
                // More bytes have arrived, so try again to parse a reply.
                ReadResult::Bytes => {}
                ReadResult::TimedOut => {
                    self.last_reply = self.quote_unread_bytes();
                    return Err(timeout_breach(allowed_time));
                }
                ReadResult::Closed => {
                    self.has_left_early = true;
                    return Err(Foul::new("the player left before the game had ended"));
                }
            }
        }
    }

    /// Sends a request, and ignores any failure. A program may have written its replies ahead of
    /// time and then exited, and those replies can still be read.
    fn send(&mut self, method: &str, arguments: &Value, deadline: Instant) {
        let request = messages::request_line(method, arguments);
        self.connection.send(request.as_bytes(), deadline);
    }

    /// Takes a reply from the bytes that have arrived. Returns `None` if it is not yet complete.
    fn take_reply(&mut self) -> Result<Option<Value>, Foul> {
        match messages::take_json_value(&mut self.unread) {
            Ok(Some(reply)) => {
                self.last_reply = text::one_line(reply.to_string(), MAX_QUOTE_WIDTH);
                Ok(Some(reply))
            }
            Ok(None) => Ok(None),
            Err(message) => {
                self.last_reply = self.quote_unread_bytes();
                Err(Foul::new(message))
            }
        }
    }

    fn quote_unread_bytes(&self) -> String {
        text::one_line(self.unread.trim_ascii(), MAX_QUOTE_WIDTH)
    }
}

fn timeout_breach(allowed_time: Duration) -> Foul {
    let seconds = allowed_time.as_secs();
    let mut breach = Foul::new(format!(
        "no whole reply came within {seconds} s; is it flushed?"
    ));
    // A late reply counts as "time limit exceeded", and not as a wrong answer.
    breach.verdict = Verdict::Tle;
    breach
}

impl Player for RemotePlayer {
    fn place_ships(&mut self, setup: &Setup) -> Result<Vec<Placement>, Foul> {
        // The program must first reply to `join`. That reply must be well formed, but is not used.
        let _joined: Joined = self.ask(JOIN_METHOD, &json!({}))?;
        let fleet: Fleet = self.ask("setup", &messages::setup_arguments(setup))?;
        Ok(fleet.placements())
    }

    fn take_shots(&mut self) -> Result<Vec<Point>, Foul> {
        // A `Volley` is a reply that holds a list of coordinates.
        let shots: Volley = self.ask("take-shots", &json!({}))?;
        Ok(shots.coordinates)
    }

    fn report_damage(&mut self, salvo: &[Cell]) -> Result<Vec<Point>, Foul> {
        let hits: Volley = self.ask("report-damage", &messages::coordinates_arguments(salvo))?;
        Ok(hits.coordinates)
    }

    fn learn_hits(&mut self, hits: &[Cell]) -> Result<(), Foul> {
        // The program must reply, but any JSON value will do.
        self.send_and_wait("successful-hits", &messages::coordinates_arguments(hits))?;
        Ok(())
    }

    fn last_exchange(&self) -> Exchange<'_> {
        Exchange {
            method: self.last_method,
            reply: &self.last_reply,
        }
    }
}
