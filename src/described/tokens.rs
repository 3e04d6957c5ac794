//! Checks the stretches of an input that need no backtracking.

use std::collections::HashSet;

use super::decimal::Decimal;
use super::edges::Network;
use super::tree::List;
use crate::text;

/// A broken rule, at a byte of the input.
pub type Broken = (usize, String);

/// How long the number at the start of a text is, with its sign and up to so many decimals.
pub fn number_length(text: &[u8], decimals: u32) -> usize {
    let digits = |from: usize| {
        text[from..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    let sign = usize::from(text.first() == Some(&b'-'));
    let whole = sign + digits(sign);
    if decimals > 0 && text.get(whole) == Some(&b'.') {
        whole + 1 + digits(whole + 1)
    } else {
        whole
    }
}

/// Its units, if it is written just as we would write it.
pub fn number(token: &[u8], decimals: u32) -> Option<i128> {
    let number = Decimal::parse(token).filter(|own| own.decimals == decimals)?;
    let is_plain = match token.strip_prefix(b"-").unwrap_or(token) {
        [] | [b'.', ..] | [.., b'.'] | [b'0', b'0'..=b'9', ..] => false,
        _ => number.units != 0 || token[0] != b'-',
    };
    is_plain.then_some(number.units)
}

/// How long the spaces and the line end at the start of a text are. A missing last line end counts as one.
pub fn line_end_length(text: &[u8]) -> Option<usize> {
    let spaces = text
        .iter()
        .take_while(|&&byte| byte == b' ' || byte == b'\t')
        .count();
    matches!(text.get(spaces), Some(b'\n') | None).then_some(spaces + 1)
}

/// What stands at the start of a text, for a message.
pub fn found(text: &[u8]) -> String {
    match text {
        [] => "the end of the input".to_owned(),
        [b'\n', ..] => "the end of the line".to_owned(),
        [b' ', ..] => "a space".to_owned(),
        _ => {
            let word = text
                .split(|&byte| byte == b' ' || byte == b'\n')
                .next()
                .unwrap_or_default();
            format!("`{}`", text::one_line(word, 24))
        }
    }
}

/// The first item of a list that is out of order or repeated, by its offset in the list.
pub fn disorder(items: &[u8], list: List, are_numbers: bool) -> Option<Broken> {
    let (mut seen, mut previous, mut offset) = (HashSet::new(), None, 0);
    for item in items
        .split(|&byte| byte == b' ')
        .take_while(|_| list.is_sorted || list.is_distinct)
    {
        let rank = (
            are_numbers.then(|| Decimal::parse(item).map(|own| own.units)),
            item,
        );
        if list.is_sorted && previous.replace(rank).is_some_and(|earlier| earlier > rank) {
            return Some((
                offset,
                format!("{} is less than the item before it", found(item)),
            ));
        }
        if list.is_distinct && !seen.insert(item) {
            return Some((offset, format!("{} is in the list twice", found(item))));
        }
        offset += item.len() + 1;
    }
    None
}

/// For lines that are known to hold two nodes each.
pub fn graph_fault(lines: &[u8], nodes: usize, is_connected: bool) -> Option<Broken> {
    let node = |word: &[u8]| number(word.trim_ascii(), 0).map(|node| node as usize - 1);
    let mut edges = Vec::new();
    let mut offset = 0;
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        let (from, to) = line.split_at(line.iter().position(|&byte| byte == b' ')?);
        edges.push((offset, (node(from)?, node(to)?)));
        offset += line.len();
    }
    // A connected graph has about as many lines as nodes. Any other may name nodes past what memory holds.
    let mut network = Network::new(if is_connected { nodes } else { 0 });
    if let Some((offset, _)) = edges.into_iter().find(|(_, edge)| !network.add(*edge)) {
        return Some((offset, "this edge is a loop, or is there twice".to_owned()));
    }
    (network.pieces > 1).then(|| (0, "the edges do not join all the nodes".to_owned()))
}
