//! The JSON messages of BattleSalvo, a variant of Battleship. The referee sends requests, and a
//! student's program replies to them.
//!
//! Requests and replies both look like `{"method-name": "take-shots", "arguments": {}}`.
//!
//! Do not rename the reply types. Serde quotes their names in the errors that students see.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::builtin::battlesalvo::player::{Placement, Point, to_points};
use crate::builtin::battlesalvo::setup::{SHIP_KINDS, Setup};
use crate::builtin::common::grid::Cell;
use crate::text;

const MAX_REPLY_KIB: usize = 64;
const MAX_REPLY_BYTES: usize = MAX_REPLY_KIB * 1024;
/// An error from the JSON parser is cut to this width, because it may quote the student's text.
const MAX_ERROR_WIDTH: usize = 120;

/// Writes a request as one line of JSON.
pub fn request_line(method: &str, arguments: &Value) -> String {
    format!("{{\"method-name\":\"{method}\",\"arguments\":{arguments}}}\n")
}

/// The arguments of the `setup` request, which describes the board and the fleet.
pub fn setup_arguments(setup: &Setup) -> Value {
    let mut ship_counts = serde_json::Map::new();
    for (kind, count) in SHIP_KINDS.iter().zip(setup.ship_counts) {
        ship_counts.insert(kind.name.to_owned(), Value::from(count));
    }
    json!({ "width": setup.width, "height": setup.height, "fleet-spec": ship_counts })
}

/// The arguments of a request that carries a list of shots or of hits.
pub fn coordinates_arguments(cells: &[Cell]) -> Value {
    json!({ "coordinates": to_points(cells) })
}

/// The reply to `join`. Its fields must be present and well formed, but nothing uses them.
#[derive(Deserialize)]
pub struct Joined {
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

/// The reply to `setup`.
#[derive(Deserialize)]
pub struct Fleet {
    fleet: Vec<WireShip>,
}

/// A ship as the protocol writes it.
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

impl Fleet {
    pub fn placements(&self) -> Vec<Placement> {
        self.fleet
            .iter()
            .map(|ship| Placement {
                start: ship.coord,
                length: ship.length,
                is_vertical: ship.direction == Direction::Vertical,
            })
            .collect()
    }
}

/// The reply to `take-shots` or to `report-damage`, which is a list of cells.
#[derive(Deserialize)]
pub struct Volley {
    pub coordinates: Vec<Point>,
}

/// Removes the first JSON value from the bytes that have arrived. Returns `None` if that value is
/// not yet complete. An error is a message for the student.
pub fn take_json_value(unread: &mut Vec<u8>) -> Result<Option<Value>, String> {
    // The parser sees no more bytes than a reply is allowed to have.
    let readable_length = unread.len().min(MAX_REPLY_BYTES);
    let readable_bytes = &unread[..readable_length];
    let mut values = serde_json::Deserializer::from_slice(readable_bytes).into_iter::<Value>();
    match values.next() {
        Some(Ok(value)) => {
            let value_end = values.byte_offset();
            // If the bytes end with `12`, the whole number may turn out to be `123`.
            let may_have_more_digits = value.is_number() && value_end == readable_bytes.len();
            if !may_have_more_digits {
                unread.drain(..value_end);
                return Ok(Some(value));
            }
        }
        Some(Err(error)) if !error.is_eof() => return Err("the reply is not JSON".to_owned()),
        // The bytes are blank, or they end in the middle of a value.
        None | Some(Err(_)) => {}
    }

    // No complete value has arrived yet.
    if unread.len() >= MAX_REPLY_BYTES {
        return Err(format!("the reply is longer than {MAX_REPLY_KIB} KiB"));
    }
    Ok(None)
}

/// Checks that a reply names the same `method` as the request, and parses its arguments. An error
/// is a message for the student.
pub fn parse_reply<T: DeserializeOwned>(reply: &Value, method: &str) -> Result<T, String> {
    if reply["method-name"] != method {
        return Err(format!("the reply's method-name must be \"{method}\""));
    }
    T::deserialize(&reply["arguments"]).map_err(|error| {
        let reason = text::one_line(error.to_string(), MAX_ERROR_WIDTH);
        format!("the reply's arguments are malformed: {reason}")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Whole replies, other JSON values, and fragments of JSON.
    const PIECES: &[&str] = &[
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

    /// Joins up to nine random pieces. One piece in ten is an arbitrary byte.
    fn random_stream() -> impl Strategy<Value = Vec<u8>> {
        let json_piece = prop::sample::select(PIECES).prop_map(|text| text.as_bytes().to_vec());
        let arbitrary_byte = any::<u8>().prop_map(|byte| vec![byte]);
        let piece = prop_oneof![9 => json_piece, 1 => arbitrary_byte];
        prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
    }

    /// Reads values from a stream that arrives in packets of one size, until the first error.
    fn read_in_packets(stream: &[u8], packet_size: usize) -> Vec<Value> {
        let mut unread = Vec::new();
        let mut values = Vec::new();
        for packet in stream.chunks(packet_size) {
            unread.extend(packet);
            loop {
                match take_json_value(&mut unread) {
                    Ok(Some(value)) => values.push(value),
                    Ok(None) => break,
                    Err(_) => return values,
                }
            }
        }
        values
    }

    fn read_at_once(stream: &[u8]) -> Vec<Value> {
        read_in_packets(stream, usize::MAX)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn how_a_stream_is_cut_into_packets_changes_nothing(
            stream in random_stream(),
            packet_size in 1..20usize,
        ) {
            prop_assert_eq!(read_in_packets(&stream, packet_size), read_at_once(&stream));
        }

        #[test]
        fn the_error_for_a_bad_reply_has_no_control_characters(stream in random_stream()) {
            for reply in read_at_once(&stream) {
                if let Err(message) = parse_reply::<Volley>(&reply, "take-shots") {
                    prop_assert!(!message.contains(char::is_control));
                }
                if let Err(message) = parse_reply::<Fleet>(&reply, "setup") {
                    prop_assert!(!message.contains(char::is_control));
                }
            }
        }
    }

    #[test]
    fn endless_nesting_is_refused() {
        // The JSON parser gives up at a depth of 128.
        let mut open_brackets = vec![b'['; 1000];

        assert!(take_json_value(&mut open_brackets).is_err());
    }

    #[test]
    fn endless_spaces_are_refused() {
        let mut spaces = vec![b' '; MAX_REPLY_BYTES];

        assert!(take_json_value(&mut spaces).is_err());
    }
}
