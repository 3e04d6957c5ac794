//! Ways of drawing values and of arranging a series of them. Uniform values alone find few mistakes.

use super::tree::{List, Role, Site};
use crate::problem::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// So far above the least value.
    Least(i128),
    /// So far below the greatest.
    Most(i128),
    Exactly(i128),
    Negative,
    Positive,
    /// Within so many of the plainest value.
    Near(i128),
    /// The same, with no fractions.
    Whole(i128),
    Uniform,
    /// Short numbers are as likely as long ones.
    AnyLength,
    /// The ends of the range and of its classes of characters, zero, one, and their neighbours.
    Edges,
    /// Round numbers, powers, squares and palindromes, and their neighbours.
    Round,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Any,
    Equal,
    /// Two values, in any order.
    Ties,
    /// One value, with a few others among it.
    Mostly,
    Ascending,
    Descending,
    Mirrored,
    NearlyMirrored,
    GreatestLast,
    LeastLast,
    AlternatingSigns,
}

pub fn uniform(low: i128, high: i128, rng: &mut Rng) -> i128 {
    let mut word = |most: i64| i128::from(rng.signed(0..=most));
    match i64::try_from(high - low) {
        Ok(width) => low + word(width),
        Err(_) => low + (word(i64::MAX) << 63 | word(i64::MAX)) % (high - low + 1),
    }
}

impl Style {
    /// Small values come up most where `size` is small.
    pub fn any(size: u32, rng: &mut Rng) -> Self {
        match rng.percent(65 - size as usize / 2) {
            true => rng.pick(&[
                Self::Whole(2),
                Self::Whole(5),
                Self::Whole(9),
                Self::Near(12),
                Self::Near(100),
            ]),
            false => rng.pick(&[
                Self::Uniform,
                Self::Uniform,
                Self::AnyLength,
                Self::Edges,
                Self::Round,
            ]),
        }
    }

    /// `None` if the range has no value of this style.
    pub fn draw(self, site: &Site, (low, high): (i128, i128), rng: &mut Rng) -> Option<i128> {
        let unit = if let Role::Value { unit } = site.role {
            unit
        } else {
            1
        };
        let plainest = site.plainest().clamp(low, high);
        let within = |from: i128, to: i128, rng: &mut Rng| {
            (from.max(low) <= to.min(high)).then(|| uniform(from.max(low), to.min(high), rng))
        };
        let value = match (self, &site.role) {
            (Self::Least(above), _) => low + above,
            (Self::Most(below), _) => high - below,
            (Self::Uniform, _) => uniform(low, high, rng),
            (Self::Near(reach) | Self::Whole(reach), Role::Character { .. }) => {
                within(plainest, plainest + reach - 1, rng)?
            }
            (Self::Edges, Role::Character { class }) => edge_of(class, rng) as i128,
            (Self::AnyLength | Self::Round, Role::Character { class }) => {
                of_any_kind(class, rng) as i128
            }
            (_, Role::Character { .. }) => return None,
            (Self::Exactly(value), _) => value * unit,
            (Self::Negative, _) => within(high.min(0) - 99 * unit, -1, rng)?,
            (Self::Positive, _) => within(1, low.max(0) + 99 * unit, rng).filter(|_| low < 0)?,
            (Self::Near(reach), _) => {
                within(plainest - reach * unit, plainest + reach * unit, rng)?
            }
            (Self::Whole(reach), _) => {
                let (from, to) = ((low + unit - 1).div_euclid(unit), high.div_euclid(unit));
                let (from, to) = (
                    from.max(plainest / unit - reach),
                    to.min(plainest / unit + reach),
                );
                (from <= to).then(|| unit * uniform(from, to, rng))?
            }
            (Self::AnyLength, _) => {
                let reach = 1 << rng.between(1..=(high - low).max(1).ilog2() as usize + 1);
                within(plainest - reach, plainest + reach, rng)?
            }
            (Self::Edges, _) => rng
                .pick(&[
                    low,
                    low,
                    low + 1,
                    high,
                    high,
                    high - 1,
                    0,
                    unit,
                    -unit,
                    2 * unit,
                ])
                .clamp(low, high),
            (Self::Round, _) => {
                let near =
                    rng.pick(&[Self::AnyLength, Self::Uniform])
                        .draw(site, (low, high), rng)?;
                near.signum() * (rounded(near.abs().max(1), rng) + rng.pick(&[0, 0, 0, 0, 1, -1]))
            }
        };
        (low..=high).contains(&value).then_some(value)
    }
}

/// A number of about this size with something special to it.
fn rounded(size: i128, rng: &mut Rng) -> i128 {
    let digits = size.ilog10();
    match rng.below(7) {
        0 => 1 << size.ilog2(),
        1 => 10_i128.pow(digits),
        2 => size.isqrt().pow(2),
        3 => {
            let mut text = size.to_string().into_bytes();
            mirror(&mut text);
            text.iter()
                .fold(0, |sum, digit| 10 * sum + i128::from(digit - b'0'))
        }
        _ => size - size % 10_i128.pow(rng.between(1..=digits.max(1) as usize) as u32),
    }
}

/// Digits, capitals, small letters, spaces and the rest are the kinds that programs tell apart.
fn kind_of(byte: u8) -> [bool; 4] {
    [
        byte.is_ascii_digit(),
        byte.is_ascii_uppercase(),
        byte.is_ascii_lowercase(),
        byte == b' ',
    ]
}

/// The position of the first or last character of an unbroken stretch of one kind.
fn edge_of(class: &[u8], rng: &mut Rng) -> usize {
    let stretch = stretch_of(class, rng);
    rng.pick(&[stretch.start, stretch.end - 1])
}

/// A lone space or `#` is as likely as all the letters together.
fn of_any_kind(class: &[u8], rng: &mut Rng) -> usize {
    let stretch = stretch_of(class, rng);
    stretch.start + rng.below(stretch.len())
}

fn stretch_of(class: &[u8], rng: &mut Rng) -> std::ops::Range<usize> {
    let stretches = || {
        class
            .chunk_by(|a, b| a + 1 == *b && kind_of(*a) == kind_of(*b))
            .map(<[u8]>::len)
    };
    let chosen = rng.below(stretches().count());
    let start = stretches().take(chosen).sum();
    start..start + stretches().nth(chosen).unwrap_or(1)
}

fn mirror<T: Copy>(items: &mut [T]) {
    for at in 0..items.len() / 2 {
        items[items.len() - 1 - at] = items[at];
    }
}

impl Shape {
    pub fn any(rng: &mut Rng) -> Self {
        use Shape::*;
        let shaped = [
            Equal,
            Ties,
            Ties,
            Mostly,
            Ascending,
            Descending,
            Mirrored,
            NearlyMirrored,
            GreatestLast,
            LeastLast,
        ];
        if rng.percent(65) {
            Any
        } else {
            rng.pick(&shaped)
        }
    }

    /// Whether a list still has this shape once it is sorted, or its values are made distinct.
    pub fn survives(
        self,
        List {
            is_sorted,
            is_distinct,
            ..
        }: List,
    ) -> bool {
        use Shape::*;
        (!is_sorted || matches!(self, Equal | Ties | Ascending | GreatestLast))
            && (!is_distinct || matches!(self, Ascending | Descending | AlternatingSigns))
    }

    /// For at least two values. False if they cannot take this shape.
    pub fn arrange(self, values: &mut [i128], (low, high): (i128, i128), rng: &mut Rng) -> bool {
        let (first, last) = (values[0], values.len() - 1);
        let other = values
            .iter()
            .copied()
            .find(|&own| own != first)
            .unwrap_or(first);
        match self {
            Self::Any => {}
            Self::Equal => values.fill(first),
            Self::Ties => {
                values.fill_with(|| rng.pick(&[first, other]));
                values[last] = values[rng.below(last)];
            }
            Self::Mostly => values
                .iter_mut()
                .filter(|_| rng.percent(75))
                .for_each(|own| *own = first),
            Self::Ascending => values.sort_unstable(),
            Self::Descending => values.sort_unstable_by(|a, b| b.cmp(a)),
            Self::Mirrored => mirror(values),
            Self::NearlyMirrored => {
                mirror(values);
                // The innermost pair is the one that a loop most often misses.
                let inner = &mut values[values.len() / 2 - 1];
                *inner += if *inner < high { 1 } else { -1 };
            }
            Self::GreatestLast | Self::LeastLast => {
                let sign = if self == Self::GreatestLast { 1 } else { -1 };
                let extreme = (0..=last)
                    .max_by_key(|&at| sign * values[at])
                    .unwrap_or(last);
                values.swap(extreme, last);
            }
            Self::AlternatingSigns if low >= 0 || high <= 0 => return false,
            Self::AlternatingSigns => {
                for (value, sign) in values.iter_mut().zip([1, -1].into_iter().cycle()) {
                    *value = sign * value.abs().max(1);
                }
            }
        }
        low < high
    }
}
