//! Exact numbers with a fixed count of decimals, so that no machine rounds them in its own way.

use std::cmp::Ordering;
use std::fmt;

pub const MOST_DECIMALS: u32 = 12;
/// Beyond any integer type that an exercise uses, and with room to add and subtract.
const MOST_UNITS: i128 = 10_i128.pow(36);

#[derive(Clone, Copy, Debug, Default)]
pub struct Decimal {
    /// The number without its point.
    pub units: i128,
    pub decimals: u32,
}

impl Decimal {
    pub fn whole(units: i128) -> Self {
        Self { units, decimals: 0 }
    }

    /// `None` if it is too large or too fine.
    pub fn checked(units: Option<i128>, decimals: u32) -> Option<Self> {
        let units = units.filter(|units| units.unsigned_abs() <= MOST_UNITS as u128)?;
        (decimals <= 2 * MOST_DECIMALS).then_some(Self { units, decimals })
    }

    /// Reads digits, with a sign and a point if it has them.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let (sign, digits) = text
            .strip_prefix(b"-")
            .map_or((1, text), |digits| (-1, digits));
        let decimals = digits
            .iter()
            .position(|&byte| byte == b'.')
            .map_or(0, |at| digits.len() - at - 1);
        let append = |sum: i128, byte: &u8| {
            sum.checked_mul(10)?
                .checked_add(char::from(*byte).to_digit(10)?.into())
        };
        let units = digits
            .iter()
            .filter(|&&byte| byte != b'.')
            .try_fold(0, append);
        Self::checked(
            units.map(|units| sign * units),
            u32::try_from(decimals).ok()?,
        )
    }

    /// Its units with another count of decimals, rounded down.
    pub fn floor(self, decimals: u32) -> Option<i128> {
        match decimals.cmp(&self.decimals) {
            Ordering::Equal => Some(self.units),
            Ordering::Less => Some(self.units.div_euclid(10_i128.pow(self.decimals - decimals))),
            Ordering::Greater => {
                let units = self
                    .units
                    .checked_mul(10_i128.pow(decimals - self.decimals));
                Self::checked(units, decimals).map(|own| own.units)
            }
        }
    }

    pub fn ceiling(self, decimals: u32) -> Option<i128> {
        Self {
            units: -self.units,
            ..self
        }
        .floor(decimals)
        .map(|units| -units)
    }

    pub fn write(self, output: &mut Vec<u8>) {
        match i64::try_from(self.units) {
            Ok(units) if self.decimals == 0 => {
                output.extend(itoa::Buffer::new().format(units).bytes())
            }
            _ => output.extend(self.to_string().bytes()),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, width) = (10_i128.pow(self.decimals), self.decimals as usize);
        let (sign, size) = (if self.units < 0 { "-" } else { "" }, self.units.abs());
        match width {
            0 => write!(formatter, "{}", self.units),
            _ => write!(formatter, "{sign}{}.{:0width$}", size / unit, size % unit),
        }
    }
}
