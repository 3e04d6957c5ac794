//! Guesses at smaller versions of an input whose format we do not know. The aim is to find a small
//! input on which a student's program still fails.
//!
//! The input is treated as lines of tokens with spaces between them. Many of the guesses are not
//! valid inputs, and the teacher's validator later rejects those.

use std::ops::Range;

use crate::problem::shrinking::{numbers_toward, ranges_to_remove, without_range};

/// The tokens of each line.
type Lines = Vec<Vec<String>>;

/// A longer input is not cut, because checking all the guesses would cost more than it is worth.
const MAX_INPUT_BYTES: usize = 64 * 1024;
/// Each number is replaced in turn by this many smaller numbers. For 100, they are 0, 50 and 75.
const STEPS_TOWARD_ZERO: usize = 3;
/// Inputs often state how many lines or tokens follow. Such a count is looked for among this many
/// tokens at the start of a line.
const TOKENS_THAT_MAY_BE_COUNTS: usize = 3;

/// Lazily yields versions of `input` with fewer lines, then with fewer tokens in a line, and then
/// with a number that is nearer to zero.
pub fn smaller_guesses(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<> {
    let lines = parse(input);
    with_fewer_lines(lines.clone())
        .chain(with_fewer_tokens(lines.clone()))
        .chain(with_smaller_numbers(lines))
        .map(|guess| render(&guess))
}

/// An input that is too long, or is not UTF-8, gives no lines.
fn parse(input: &[u8]) -> Lines {
    match std::str::from_utf8(input) {
        Ok(text) if input.len() <= MAX_INPUT_BYTES => text
            .lines()
            .map(|line| line.split(' ').map(str::to_owned).collect())
            .collect(),
        _ => Vec::new(),
    }
}

fn render(lines: &Lines) -> Vec<u8> {
    let mut text = String::new();
    for tokens in lines {
        text.push_str(&tokens.join(" "));
        text.push('\n');
    }
    text.into_bytes()
}

fn with_fewer_lines(lines: Lines) -> impl Iterator<Item = Lines> {
    ranges_to_remove(lines.len()).flat_map(move |removed_rows| {
        let remaining_lines = without_range(&lines, removed_rows.clone());
        let rows_before_cut = removed_rows.start;
        with_counts_adjusted(remaining_lines, rows_before_cut, removed_rows.len())
    })
}

fn with_fewer_tokens(lines: Lines) -> impl Iterator<Item = Lines> {
    // Each removal is a row, and a range of the tokens in that row.
    let mut removals = Vec::new();
    for (row, tokens) in lines.iter().enumerate() {
        if tokens.len() > 1 {
            for columns in ranges_to_remove(tokens.len()) {
                removals.push((row, columns));
            }
        }
    }
    removals
        .into_iter()
        .flat_map(move |(row, columns)| remove_tokens(&lines, row, columns))
}

/// The guesses in which one row has lost the tokens in these columns.
fn remove_tokens(lines: &Lines, row: usize, columns: Range<usize>) -> Vec<Lines> {
    let mut remaining_lines = lines.clone();
    remaining_lines[row] = without_range(&lines[row], columns.clone());

    // If the row keeps its first token, then that token may be the count, as in `3 10 20 30`. So
    // this row is searched for counts too, and not only the rows above it.
    let keeps_first_token = columns.start > 0;
    let rows_before_cut = if keeps_first_token { row + 1 } else { row };
    with_counts_adjusted(remaining_lines, rows_before_cut, columns.len())
}

/// Guesses how to mend a count after some lines or tokens were cut. For example, cutting one token
/// from `3 10 20 30` leaves `3 10 20`, which must become `2 10 20`.
///
/// A count is looked for among the first `rows_before_cut` rows. Each guess lowers one number that
/// could be the count by `removed_count`. The last guess is `lines` unchanged.
fn with_counts_adjusted(lines: Lines, rows_before_cut: usize, removed_count: usize) -> Vec<Lines> {
    // A count is likely to be on the first row, or on the last row before the cut.
    let likely_rows = match rows_before_cut {
        0 => vec![],
        1 => vec![0],
        _ => vec![0, rows_before_cut - 1],
    };

    let mut guesses = Vec::new();
    for row in likely_rows {
        let leading_tokens = lines[row].iter().take(TOKENS_THAT_MAY_BE_COUNTS);
        for (column, token) in leading_tokens.enumerate() {
            if let Ok(count) = token.parse::<usize>()
                && let Some(new_count) = count.checked_sub(removed_count)
            {
                guesses.push(with_token(&lines, row, column, new_count.to_string()));
            }
        }
    }
    guesses.push(lines);
    guesses
}

fn with_smaller_numbers(lines: Lines) -> impl Iterator<Item = Lines> {
    let mut replacements = Vec::new();
    for (row, tokens) in lines.iter().enumerate() {
        for (column, token) in tokens.iter().enumerate() {
            for number in smaller_numbers(token) {
                replacements.push((row, column, number));
            }
        }
    }
    replacements
        .into_iter()
        .map(move |(row, column, number)| with_token(&lines, row, column, number.to_string()))
}

/// The numbers to try in place of a token. There are none if the token is not an integer.
fn smaller_numbers(token: &str) -> Vec<i64> {
    let Ok(number) = token.parse::<i64>() else {
        return Vec::new();
    };
    let mut numbers: Vec<i64> = numbers_toward(number, 0).take(STEPS_TOWARD_ZERO).collect();
    if number.unsigned_abs() > 1 {
        // Many formats do not allow 0, so 1 or -1 is tried too.
        numbers.push(number.signum());
    }
    numbers
}

/// A copy of `lines` with one token replaced.
fn with_token(lines: &Lines, row: usize, column: usize, new_token: String) -> Lines {
    let mut changed_lines = lines.clone();
    changed_lines[row][column] = new_token;
    changed_lines
}
