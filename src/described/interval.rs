//! A range of whole numbers that includes both of its ends.

use crate::problem::Rng;

#[derive(Clone, Copy)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    /// The valid indices of a list with `length` items.
    pub fn of_indices(length: usize) -> Self {
        Self::new(0, length as i128 - 1)
    }

    /// The distance from the low end to the high end.
    pub fn width(self) -> i128 {
        self.high - self.low
    }

    /// How many binary digits the width has. A width of zero counts as one digit.
    pub fn bits_of_width(self) -> u32 {
        self.width().max(1).ilog2() + 1
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// Moves a value that lies outside the interval to the nearer end.
    pub fn clamp(self, value: i128) -> i128 {
        value.clamp(self.low, self.high)
    }

    /// The numbers that lie in both intervals, or `None` if there are none.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let low = self.low.max(other.low);
        let high = self.high.min(other.high);
        (low <= high).then_some(Self { low, high })
    }

    /// Draws a number of the interval, with the same chance for each.
    pub fn draw_uniformly(self, rng: &mut Rng) -> i128 {
        if let Ok(width) = i64::try_from(self.width()) {
            return self.low + i128::from(rng.signed_between(0..=width));
        }

        // One draw gives only 63 random bits, so a wider interval takes two draws.
        let upper_bits = i128::from(rng.signed_between(0..=i64::MAX));
        let lower_bits = i128::from(rng.signed_between(0..=i64::MAX));
        let wide_number = (upper_bits << 63) | lower_bits;
        let value_count = self.width() + 1;
        self.low + wide_number % value_count
    }
}
