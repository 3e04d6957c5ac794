//! Short pieces of text that several reports share.
//!
//! Students choose their ids and the names of their files. So a report shortens each of them to one
//! line, and escapes any control characters in it.

use crate::marks::WinRecord;
use crate::text;

const MAX_ID_CHARS: usize = 40;
const MAX_NAME_CHARS: usize = 60;
const MAX_FILE_NAME_CHARS: usize = 80;
const MAX_PATH_CHARS: usize = 120;

/// Shortens the id of a student or a team.
pub fn short_id(id: &str) -> String {
    text::one_line(id, MAX_ID_CHARS)
}

/// Shortens the name of a case, a mistake, a solution or a person.
pub fn short_name(name: &str) -> String {
    text::one_line(name, MAX_NAME_CHARS)
}

pub fn short_file_name(name: &str) -> String {
    text::one_line(name, MAX_FILE_NAME_CHARS)
}

pub fn short_path(path: &str) -> String {
    text::one_line(path, MAX_PATH_CHARS)
}

/// Says how often a game-playing program beat each opponent, as in "random 90%, greedy 40%".
pub fn win_rates<'a>(records: impl IntoIterator<Item = &'a WinRecord>) -> String {
    let rates = records
        .into_iter()
        .map(|wins| format!("{} {:.0}%", wins.opponent, 100.0 * wins.rate));
    text::list(rates)
}

/// Writes a score as a number, or returns `placeholder` if there is no score.
pub fn score_or(score: Option<f64>, placeholder: &str) -> String {
    match score {
        Some(score) => text::format_number(score),
        None => placeholder.to_owned(),
    }
}
