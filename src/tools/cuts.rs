//! Cuts an input of unknown format. The teacher's validator decides which cuttings are inputs.

use std::ops::Range;

use crate::problem::shrinking::{stretches, toward, without};

type Lines = Vec<Vec<String>>;

/// Past this, cutting by guesswork costs more validator runs than it is worth.
const MOST_BYTES: usize = 64 * 1024;

pub fn cuttings(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<> {
    let text = std::str::from_utf8(input)
        .ok()
        .filter(|_| input.len() <= MOST_BYTES)
        .unwrap_or_default();
    let lines: Lines = text
        .lines()
        .map(|line| line.split(' ').map(str::to_owned).collect())
        .collect();
    let places: Vec<(usize, usize)> = lines
        .iter()
        .enumerate()
        .flat_map(|(row, line)| (0..line.len()).map(move |at| (row, at)))
        .collect();
    let (by_lines, by_tokens, by_value) = (lines.clone(), lines.clone(), lines.clone());

    let fewer_lines = stretches(lines.len())
        .flat_map(move |cut| with_count_lowered(without(&by_lines, cut.clone()), cut.start, &cut));
    let long_lines = (0..lines.len())
        .filter(|&row| lines[row].len() > 1)
        .map(|row| (row, lines[row].len()))
        .collect::<Vec<_>>();
    let token_cuts = long_lines
        .into_iter()
        .flat_map(|(row, length)| stretches(length).map(move |cut| (row, cut)));
    let fewer_tokens = token_cuts.flat_map(move |(row, cut)| {
        let mut lines = by_tokens.clone();
        lines[row].drain(cut.clone());
        with_count_lowered(lines, row + usize::from(cut.start > 0), &cut)
    });
    let values = places
        .into_iter()
        .filter_map(move |(row, at)| Some((row, at, lines[row][at].parse::<i64>().ok()?)));
    let lower = values.flat_map(|(row, at, value)| {
        let simplest = (value.unsigned_abs() > 1).then_some(value.signum());
        toward(value, 0)
            .take(3)
            .chain(simplest)
            .map(move |lower| (row, at, lower))
    });
    let lower_values = lower.map(move |(row, at, value)| {
        let mut lines = by_value.clone();
        lines[row][at] = value.to_string();
        lines
    });
    let written = |lines: Lines| {
        lines
            .iter()
            .flat_map(|line| (line.join(" ") + "\n").into_bytes())
            .collect()
    };
    fewer_lines
        .chain(fewer_tokens)
        .chain(lower_values)
        .map(written)
}

/// The cutting with each number that might have counted the cut items lowered to match, and then as it is.
fn with_count_lowered(lines: Lines, rows_before: usize, cut: &Range<usize>) -> Vec<Lines> {
    let mut rows = vec![0, rows_before.saturating_sub(1)];
    rows.dedup();
    rows.retain(|&row| row < rows_before.min(lines.len()));
    let places = rows
        .into_iter()
        .flat_map(|row| (0..lines[row].len().min(3)).map(move |at| (row, at)));
    let lowered = |(row, at): (usize, usize)| {
        let count = lines[row][at]
            .parse::<usize>()
            .ok()?
            .checked_sub(cut.len())?;
        let mut lines = lines.clone();
        lines[row][at] = count.to_string();
        Some(lines)
    };
    places.filter_map(lowered).chain([lines.clone()]).collect()
}
