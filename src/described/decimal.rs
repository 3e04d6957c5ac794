//! Exact numbers with a fixed count of decimals, so that every machine rounds them the same way.

use std::cmp::Ordering;
use std::fmt;

/// The count of decimals that a whole number has.
pub const NO_DECIMALS: u32 = 0;
/// The most decimals that a teacher may write in a number.
pub const MAX_DECIMALS: u32 = 12;
/// The most decimals that the result of a calculation may have, such as a product of two numbers.
const MAX_RESULT_DECIMALS: u32 = 2 * MAX_DECIMALS;
/// The limit on `units`. It is beyond any integer type that an exercise uses, and it leaves room
/// in an `i128` to add and subtract.
const MAX_UNITS: u128 = 10_u128.pow(36);

/// A number such as 1.50, which has 150 `units` and 2 `decimals`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decimal {
    /// The number as it is written without its decimal point.
    pub units: i128,
    pub decimals: u32,
}

impl Decimal {
    pub fn whole(units: i128) -> Self {
        Self {
            units,
            decimals: NO_DECIMALS,
        }
    }

    pub fn is_zero(self) -> bool {
        self.units == 0
    }

    /// Makes a number, unless it would be too large or have too many decimals.
    pub fn try_new(units: i128, decimals: u32) -> Option<Self> {
        let fits = units.unsigned_abs() <= MAX_UNITS && decimals <= MAX_RESULT_DECIMALS;
        fits.then_some(Self { units, decimals })
    }

    /// Reads a number such as `12` or `-0.50`.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let sign = if text.starts_with(b"-") { -1 } else { 1 };
        let unsigned = text.strip_prefix(b"-").unwrap_or(text);
        let decimals = match unsigned.iter().position(|&byte| byte == b'.') {
            Some(point_offset) => unsigned[point_offset + 1..].len(),
            None => 0,
        };

        // The digits are read as one integer, so `0.50` gives 50.
        let mut units: i128 = 0;
        for &byte in unsigned {
            if byte != b'.' {
                let digit = char::from(byte).to_digit(10)?;
                units = units.checked_mul(10)?.checked_add(digit.into())?;
            }
        }
        Self::try_new(sign * units, u32::try_from(decimals).ok()?)
    }

    /// Converts the number to another count of decimals, rounding down, and returns its units. 1.58
    /// gives 15 with one decimal, and 1580 with three. Returns `None` if the result is too large.
    pub fn units_rounded_down(self, decimals: u32) -> Option<i128> {
        match decimals.cmp(&self.decimals) {
            Ordering::Equal => Some(self.units),
            Ordering::Less => {
                let divisor = 10_i128.pow(self.decimals - decimals);
                Some(self.units.div_euclid(divisor))
            }
            Ordering::Greater => {
                let factor = 10_i128.pow(decimals - self.decimals);
                let scaled = Self::try_new(self.units.checked_mul(factor)?, decimals)?;
                Some(scaled.units)
            }
        }
    }

    /// Like `units_rounded_down`, but rounds up: 1.52 gives 16 with one decimal.
    pub fn units_rounded_up(self, decimals: u32) -> Option<i128> {
        // Rounding a number up is the same as rounding its negation down.
        let negation = Self {
            units: -self.units,
            ..self
        };
        Some(-negation.units_rounded_down(decimals)?)
    }

    /// Appends the number as text. A whole number that fits in 64 bits needs no allocation.
    pub fn write(self, output: &mut Vec<u8>) {
        if self.decimals == NO_DECIMALS
            && let Ok(number) = i64::try_from(self.units)
        {
            output.extend(itoa::Buffer::new().format(number).bytes());
        } else {
            output.extend(self.to_string().bytes());
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decimals == 0 {
            return write!(formatter, "{}", self.units);
        }

        let units_in_one = 10_i128.pow(self.decimals);
        let sign = if self.units < 0 { "-" } else { "" };
        let whole_part = self.units.abs() / units_in_one;
        let fraction = self.units.abs() % units_in_one;
        let width = self.decimals as usize;
        write!(formatter, "{sign}{whole_part}.{fraction:0width$}")
    }
}
