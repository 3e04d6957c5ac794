//! Ways of drawing one number or character for a generated input. Values that are drawn uniformly
//! find few mistakes, so most styles favour values at which programs tend to go wrong.
//!
//! The input is generated from a teacher's description of its form. A site is a place where the
//! description leaves a choice open, such as the `1..9` of `{int 1..9}`. A character is chosen as
//! an index into its class, which is the list of the allowed characters. A site's *plainest* value
//! is zero for a number, and a letter such as `a` for a character.

use std::ops::Range;

use super::interval::Interval;
use super::shapes::mirror;
use super::tree::{Site, SiteKind};
use crate::problem::Rng;

/// The styles `Negative` and `Positive` keep to about this many allowed values, nearest to zero. In
/// the range `-1000..1000`, `Negative` draws from -99 to -1.
const SIGNED_STRETCH_WIDTH: i128 = 99;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// The value at this distance above the least allowed value.
    AboveLeast(i128),
    /// The value at this distance below the greatest allowed value.
    BelowGreatest(i128),
    Exactly(i128),
    Negative,
    /// A positive value, in a range that allows negative values too.
    Positive,
    /// A value within this distance of the plainest value.
    Near(i128),
    /// Like `Near`, but a number with decimals has only zeros after its point.
    WholeNear(i128),
    Uniform,
    /// A number whose length is random, so that short numbers are as likely as long ones.
    AnyLength,
    /// A value at or next to an end of the range, zero or one, or a character such as `a` or `z`.
    Edges,
    /// A round number, a power, a square or a palindrome, or a neighbour of such a number.
    Round,
}

impl Style {
    pub const LEAST: Self = Self::AboveLeast(0);
    pub const GREATEST: Self = Self::BelowGreatest(0);

    const SMALL_VALUE_STYLES: [Self; 5] = [
        Self::WholeNear(2),
        Self::WholeNear(5),
        Self::WholeNear(9),
        Self::Near(12),
        Self::Near(100),
    ];
    /// `Uniform` is listed twice so that it is picked twice as often.
    const WHOLE_RANGE_STYLES: [Self; 5] = [
        Self::Uniform,
        Self::Uniform,
        Self::AnyLength,
        Self::Edges,
        Self::Round,
    ];

    /// Draws a style for an input whose size is from 1 to 100. The smaller the size, the likelier
    /// is a style that gives small values.
    pub fn random(size: u32, rng: &mut Rng) -> Self {
        // The chance falls from 65% for the smallest input to 15% for the largest.
        let small_percent = 65 - size as usize / 2;
        if rng.percent_chance(small_percent) {
            rng.pick(&Self::SMALL_VALUE_STYLES)
        } else {
            rng.pick(&Self::WHOLE_RANGE_STYLES)
        }
    }

    /// Whether the style's value is measured from one end of the allowed range.
    pub fn is_at_an_end(self) -> bool {
        matches!(self, Self::AboveLeast(_) | Self::BelowGreatest(_))
    }

    /// Draws an allowed value in this style. Returns `None` if the draw gives no such value.
    pub fn draw(self, site: &Site, allowed: Interval, rng: &mut Rng) -> Option<i128> {
        let value = match self {
            Self::AboveLeast(distance) => allowed.low + distance,
            Self::BelowGreatest(distance) => allowed.high - distance,
            Self::Uniform => allowed.draw_uniformly(rng),
            _ => match &site.kind {
                SiteKind::Character { class } => self.draw_character(site, class, allowed, rng)?,
                _ => self.draw_number(site, allowed, rng)?,
            },
        };
        allowed.contains(value).then_some(value)
    }

    /// Draws an index into `class`. The styles that only suit numbers give `None`.
    fn draw_character(
        self,
        site: &Site,
        class: &[u8],
        allowed: Interval,
        rng: &mut Rng,
    ) -> Option<i128> {
        match self {
            // For a character, `Near(2)` draws from the plainest two, such as `a` and `b`.
            Self::Near(count) | Self::WholeNear(count) => {
                let plainest = allowed.clamp(site.plainest_choice());
                draw_from_overlap(Interval::new(plainest, plainest + count - 1), allowed, rng)
            }
            // A run is a stretch of the class, such as `a-z`. This takes its first or last
            // character.
            Self::Edges => {
                let run = draw_run(class, rng);
                Some(rng.pick(&[run.start, run.end - 1]) as i128)
            }
            // Length and roundness mean nothing for a character, so these styles are used for
            // something else. They draw a run first, and then a character in it. A lone space or
            // `#` in the class is then as likely as all the letters together.
            Self::AnyLength | Self::Round => {
                let run = draw_run(class, rng);
                Some((run.start + rng.below(run.len())) as i128)
            }
            _ => None,
        }
    }

    /// Draws a number without its decimal point. The caller checks that the number is allowed.
    fn draw_number(self, site: &Site, allowed: Interval, rng: &mut Rng) -> Option<i128> {
        // `unit` is how 1 is stored. With two decimals that is 100, since 1.00 is stored as 100.
        let unit = match site.kind {
            SiteKind::Number { unit } => unit,
            _ => 1,
        };
        let plainest = allowed.clamp(site.plainest_choice());

        match self {
            Self::Exactly(value) => Some(value * unit),
            Self::Negative => {
                let lowest = allowed.high.min(0) - SIGNED_STRETCH_WIDTH * unit;
                draw_from_overlap(Interval::new(lowest, -1), allowed, rng)
            }
            Self::Positive => {
                let highest = allowed.low.max(0) + SIGNED_STRETCH_WIDTH * unit;
                let value = draw_from_overlap(Interval::new(1, highest), allowed, rng)?;
                // Where no value can be negative, a positive value tests nothing special.
                let allows_negatives = allowed.low < 0;
                allows_negatives.then_some(value)
            }
            Self::Near(distance) => {
                draw_from_overlap(around(plainest, distance * unit), allowed, rng)
            }
            Self::WholeNear(distance) => {
                // The low end is rounded up to a whole number, and the high end is rounded down.
                let least_whole = (allowed.low + unit - 1).div_euclid(unit);
                let greatest_whole = allowed.high.div_euclid(unit);
                let allowed_wholes = Interval::new(least_whole, greatest_whole);
                let whole =
                    draw_from_overlap(around(plainest / unit, distance), allowed_wholes, rng)?;
                Some(whole * unit)
            }
            Self::AnyLength => {
                // The length is drawn in bits, up to the bits that the range's width needs.
                let bits = rng.between(1..=allowed.bits_of_width() as usize);
                draw_from_overlap(around(plainest, 1 << bits), allowed, rng)
            }
            Self::Edges => Some(draw_edge_number(allowed, unit, rng)),
            Self::Round => {
                // A first draw gives the sign and the rough magnitude. A special number near that
                // magnitude is then used instead.
                let rough_style = rng.pick(&[Self::AnyLength, Self::Uniform]);
                let rough_value = rough_style.draw(site, allowed, rng)?;
                let special_number = draw_special_number(rough_value.abs().max(1), rng);
                let magnitude = special_number + draw_nudge(rng);
                Some(rough_value.signum() * magnitude)
            }
            // These styles are the same for numbers and characters, and `draw` handles them.
            Self::AboveLeast(_) | Self::BelowGreatest(_) | Self::Uniform => None,
        }
    }
}

/// Draws a step to a neighbouring number: 1 or -1, but most often 0.
pub fn draw_nudge(rng: &mut Rng) -> i128 {
    rng.pick(&[0, 0, 0, 0, 1, -1])
}

fn around(centre: i128, distance: i128) -> Interval {
    Interval::new(centre - distance, centre + distance)
}

fn draw_from_overlap(preferred: Interval, allowed: Interval, rng: &mut Rng) -> Option<i128> {
    Some(preferred.overlap(allowed)?.draw_uniformly(rng))
}

fn draw_edge_number(allowed: Interval, unit: i128, rng: &mut Rng) -> i128 {
    let Interval { low, high } = allowed;
    // Each end is listed twice so that it is picked twice as often.
    let edges = [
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
    ];
    allowed.clamp(rng.pick(&edges))
}

/// Draws a power, a square, a palindrome or a round number of about this magnitude.
fn draw_special_number(magnitude: i128, rng: &mut Rng) -> i128 {
    let power_of_two = 1 << magnitude.ilog2();
    let power_of_ten = 10_i128.pow(magnitude.ilog10());
    // Three times in seven, the number is one that ends in zeros.
    match rng.below(7) {
        0 => power_of_two,
        1 => power_of_ten,
        2 => magnitude.isqrt().pow(2),
        3 => palindrome_from(magnitude),
        _ => {
            let most_zeros = magnitude.ilog10().max(1) as usize;
            let zeros = rng.between(1..=most_zeros) as u32;
            magnitude - magnitude % 10_i128.pow(zeros)
        }
    }
}

/// Mirrors the first half of the digits, so that 12345 becomes 12321.
fn palindrome_from(number: i128) -> i128 {
    let mut digits = number.to_string().into_bytes();
    mirror(&mut digits);

    let mut palindrome = 0;
    for digit in digits {
        palindrome = 10 * palindrome + i128::from(digit - b'0');
    }
    palindrome
}

/// Draws one run of consecutive characters of the same kind, and returns its indices in the class.
/// The class `[0-9a-z]` has two such runs.
fn draw_run(class: &[u8], rng: &mut Rng) -> Range<usize> {
    // This is a closure, since each of the three lines below needs a fresh iterator.
    let run_lengths = || class.chunk_by(continues_run).map(|run| run.len());

    let run_index = rng.below(run_lengths().count());
    let start = run_lengths().take(run_index).sum();
    let length = run_lengths().nth(run_index).unwrap_or(1);
    start..start + length
}

fn continues_run(previous: &u8, next: &u8) -> bool {
    previous + 1 == *next && CharacterKind::from_byte(*previous) == CharacterKind::from_byte(*next)
}

/// The kinds of character that programs tell apart.
#[derive(PartialEq)]
enum CharacterKind {
    Digit,
    Uppercase,
    Lowercase,
    Space,
    Other,
}

impl CharacterKind {
    fn from_byte(character: u8) -> Self {
        match character {
            b'0'..=b'9' => Self::Digit,
            b'A'..=b'Z' => Self::Uppercase,
            b'a'..=b'z' => Self::Lowercase,
            b' ' => Self::Space,
            _ => Self::Other,
        }
    }
}
