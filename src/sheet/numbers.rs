//! Reads and writes the numbers in a spreadsheet, where `1,500` may mean one and a half or fifteen
//! hundred. A sign here is a comma or a point, and never a plus or a minus.

use crate::text;

/// The spaces that stand between thousands: plain, no-break and narrow no-break.
const SPACES: [char; 3] = [' ', '\u{A0}', '\u{202F}'];

/// How one sheet writes its numbers.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    has_decimal_comma: bool,
    /// Whether a number in the sheet proves which decimal sign it uses. Otherwise that is a guess.
    is_proven: bool,
}

impl Notation {
    /// Learns the decimal sign from the cells of columns that hold numbers. If no cell shows it,
    /// a sheet whose separator is `;` is taken to use a decimal comma.
    pub fn detect<'a>(mut cells: impl Iterator<Item = &'a str>, separator: u8) -> Self {
        match cells.find_map(proven_decimal_sign) {
            Some(sign) => Self {
                has_decimal_comma: sign == ',',
                is_proven: true,
            },
            None => Self {
                has_decimal_comma: separator == b';',
                is_proven: false,
            },
        }
    }

    /// Reads a number that may have signs between its thousands, such as `1.234,5`.
    pub fn parse(self, cell: &str) -> Option<f64> {
        let cell = cell.replace(SPACES, "");
        let Some(parts) = split_at_last_sign(&cell) else {
            return parse_number(&cell);
        };
        let leading_digits = parts.before.replace([',', '.'], "");
        let separates_thousands = parts.could_be_thousands() && !self.is_decimal_sign(parts.sign);
        if separates_thousands {
            parse_number(&format!("{leading_digits}{}", parts.after))
        } else {
            parse_number(&format!("{leading_digits}.{}", parts.after))
        }
    }

    /// Writes a mark with the sheet's decimal sign.
    pub fn format(self, mark: f64) -> String {
        let with_point = text::format_number(mark);
        if self.has_decimal_comma {
            with_point.replace('.', ",")
        } else {
            with_point
        }
    }

    /// Whether the sign in an ambiguous number, such as `1,500` or `1.500`, is a decimal sign.
    fn is_decimal_sign(self, sign: char) -> bool {
        if sign == ',' {
            // A guess is not enough here: another number in the sheet must prove a decimal comma.
            self.has_decimal_comma && self.is_proven
        } else {
            // A point is decimal unless the sheet uses a decimal comma, whether proven or guessed.
            !self.has_decimal_comma
        }
    }
}

/// Reads a number with either decimal sign, and no signs between thousands.
pub fn parse_number(cell: &str) -> Option<f64> {
    let value: f64 = cell.trim().replace(',', ".").parse().ok()?;
    value.is_finite().then_some(value)
}

/// Returns the decimal sign that a cell proves. `7,5` proves a comma. `7,500` proves nothing, since
/// its comma could stand between thousands.
fn proven_decimal_sign(cell: &str) -> Option<char> {
    let parts = split_at_last_sign(cell)?;
    let is_number = Notation::default().parse(cell).is_some();
    if !is_number || parts.could_be_thousands() {
        return None;
    }
    Some(parts.sign)
}

/// A number that is cut at its last comma or point.
struct NumberParts<'a> {
    before: &'a str,
    sign: char,
    after: &'a str,
}

impl NumberParts<'_> {
    /// Whether the last sign could stand between thousands, as it could in `1,500`.
    fn could_be_thousands(&self) -> bool {
        self.after.len() == 3
    }
}

fn split_at_last_sign(cell: &str) -> Option<NumberParts<'_>> {
    let sign = cell.chars().rfind(|sign| matches!(sign, ',' | '.'))?;
    let (before, after) = cell.rsplit_once(sign)?;
    Some(NumberParts {
        before,
        sign,
        after,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The notation of a sheet with these cells. The separator `;` suggests a decimal comma.
    fn notation(cells: &[&str], separator: u8) -> Notation {
        Notation::detect(cells.iter().copied(), separator)
    }

    #[test]
    fn a_comma_before_three_digits_is_decimal_only_where_another_cell_proves_it() {
        assert_eq!(notation(&["7,5"], b';').parse("1,500"), Some(1.5));
        assert_eq!(notation(&["7"], b';').parse("1,500"), Some(1500.0));
    }

    #[test]
    fn a_point_before_three_digits_is_decimal_unless_the_sheet_uses_a_decimal_comma() {
        assert_eq!(notation(&["7"], b',').parse("1.500"), Some(1.5));
        assert_eq!(notation(&["7"], b';').parse("1.500"), Some(1500.0));
    }

    #[test]
    fn signs_and_spaces_between_thousands_are_dropped() {
        for cell in ["1.234,5", "1,234.5", "1\u{A0}234,5"] {
            assert_eq!(Notation::default().parse(cell), Some(1234.5), "{cell}");
        }
    }
}
