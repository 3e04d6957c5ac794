//! Evaluates the expressions in a description of an input: counts and bounds such as `2*n`, and
//! conditions such as `a < b`. A condition gives 1 if it holds and 0 if it does not.

use super::decimal::Decimal;

/// An index into the list of names that the teacher gave to fields, such as `n` in `{n: int 1..9}`.
pub type NameIndex = usize;

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Decimal),
    /// A name, which stands for the value of a number, or for the length of a text or a list.
    Name(NameIndex),
    Binary {
        operator: Operator,
        left: Box<Expression>,
        right: Box<Expression>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    And,
    Or,
}

impl Expression {
    /// Joins two expressions with an operator. If both are constants, the result is calculated now,
    /// so that it need not be calculated again for every value of a list. Returns `None` if that
    /// calculation fails.
    pub fn binary(operator: Operator, left: Self, right: Self) -> Option<Self> {
        if let Self::Constant(left_value) = left
            && let Self::Constant(right_value) = right
        {
            return operator.apply(left_value, right_value).map(Self::Constant);
        }
        Some(Self::Binary {
            operator,
            left: Box::new(left),
            right: Box::new(right),
        })
    }

    /// Calculates the value. `name_values` holds the current value of each name, by its index.
    /// Returns `None` if the expression divides by zero, or if a number grows too large.
    pub fn evaluate(&self, name_values: &[Decimal]) -> Option<Decimal> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Name(name) => Some(name_values[*name]),
            Self::Binary {
                operator,
                left,
                right,
            } => {
                let left_value = left.evaluate(name_values)?;
                if operator.short_circuits_on(left_value) {
                    return Some(left_value);
                }
                operator.apply(left_value, right.evaluate(name_values)?)
            }
        }
    }

    /// Whether a condition is true. A condition that cannot be calculated is false.
    pub fn holds(&self, name_values: &[Decimal]) -> bool {
        self.evaluate(name_values)
            .is_some_and(|value| !value.is_zero())
    }

    /// The leftmost name that the expression mentions.
    pub fn first_name(&self) -> Option<NameIndex> {
        match self {
            Self::Constant(_) => None,
            Self::Name(name) => Some(*name),
            Self::Binary { left, right, .. } => left.first_name().or_else(|| right.first_name()),
        }
    }
}

impl Operator {
    /// Whether the left operand alone decides the result.
    fn short_circuits_on(self, left: Decimal) -> bool {
        match self {
            Self::And => left.is_zero(),
            Self::Or => !left.is_zero(),
            _ => false,
        }
    }

    fn apply(self, left: Decimal, right: Decimal) -> Option<Decimal> {
        // A `Decimal` stores its digits as a whole number of units: 1.5 is 15 units with 1 decimal.
        // Both numbers are brought to the larger count of decimals, so 1.5 and 0.25 become 150 and
        // 25 units. That only appends zeros, so `units_rounded_down` rounds nothing here.
        let decimals = left.decimals.max(right.decimals);
        let left_units = left.units_rounded_down(decimals)?;
        let right_units = right.units_rounded_down(decimals)?;

        match self {
            Self::Add => Decimal::try_new(left_units + right_units, decimals),
            Self::Subtract => Decimal::try_new(left_units - right_units, decimals),
            Self::Multiply => {
                // A product needs no common scale: 1.5 * 0.25 is 15 * 25 units with 1 + 2 decimals.
                let product = left.units.checked_mul(right.units)?;
                Decimal::try_new(product, left.decimals + right.decimals)
            }
            Self::Divide => {
                // Dividing the units cancels the scale: 1.50 / 0.25 would give 150 / 25 = 6 units,
                // but 6.00 is 600 units. So the dividend is scaled up first.
                let dividend = left_units.checked_mul(10_i128.pow(decimals))?;
                Decimal::try_new(divide_rounding_down(dividend, right_units)?, decimals)
            }
            Self::Remainder => {
                let quotient = divide_rounding_down(left_units, right_units)?;
                Decimal::try_new(left_units - quotient * right_units, decimals)
            }
            Self::Power => power(left, right),
            Self::Min => Decimal::try_new(left_units.min(right_units), decimals),
            Self::Max => Decimal::try_new(left_units.max(right_units), decimals),
            Self::Less => Some(truth_value(left_units < right_units)),
            Self::AtMost => Some(truth_value(left_units <= right_units)),
            Self::Equal => Some(truth_value(left_units == right_units)),
            Self::Unequal => Some(truth_value(left_units != right_units)),
            Self::AtLeast => Some(truth_value(left_units >= right_units)),
            Self::Greater => Some(truth_value(left_units > right_units)),
            Self::And => Some(truth_value(left_units != 0 && right_units != 0)),
            Self::Or => Some(truth_value(left_units != 0 || right_units != 0)),
        }
    }
}

/// Returns 1 for true and 0 for false.
fn truth_value(condition: bool) -> Decimal {
    Decimal::whole(if condition { 1 } else { 0 })
}

/// Raises a number to a power, which must be a whole number that is not negative.
fn power(base: Decimal, exponent: Decimal) -> Option<Decimal> {
    if exponent.decimals > 0 {
        return None;
    }
    let whole_exponent = u32::try_from(exponent.units).ok()?;
    Decimal::try_new(
        base.units.checked_pow(whole_exponent)?,
        base.decimals.checked_mul(whole_exponent)?,
    )
}

/// Divides and rounds towards minus infinity, so that -7 / 2 and 7 / -2 are both -4.
fn divide_rounding_down(dividend: i128, divisor: i128) -> Option<i128> {
    // Euclidean division only rounds down if the divisor is positive. So for a negative divisor
    // both signs are flipped, which leaves the quotient the same.
    let signed_dividend = dividend.checked_mul(divisor.signum())?;
    signed_dividend.checked_div_euclid(divisor.abs())
}
