//! Evaluates the expressions in a description of an input: counts and bounds such as `2*n`, and
//! conditions such as `a < b`. A condition gives 1 if it holds and 0 if it does not.

use super::decimal::Decimal;

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Decimal),
    /// The index of a name, which stands for the value of a number or the length of a text or list.
    Name(usize),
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
    /// Joins two expressions with an operator. Two constants are calculated at once, since bounds
    /// are evaluated for every value of a list. Returns `None` if that calculation fails.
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

    /// Calculates the value. Returns `None` after a division by zero, or for too large a number.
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
            .is_some_and(|value| value.units != 0)
    }

    /// The leftmost name that the expression mentions.
    pub fn first_name(&self) -> Option<usize> {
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
            Self::And => left.units == 0,
            Self::Or => left.units != 0,
            _ => false,
        }
    }

    fn apply(self, left: Decimal, right: Decimal) -> Option<Decimal> {
        // With the same count of decimals, the two numbers can be treated as whole numbers.
        let decimals = left.decimals.max(right.decimals);
        let left_units = left.units_rounded_down(decimals)?;
        let right_units = right.units_rounded_down(decimals)?;

        match self {
            Self::Add => Decimal::checked(left_units + right_units, decimals),
            Self::Subtract => Decimal::checked(left_units - right_units, decimals),
            Self::Multiply => {
                let product = left.units.checked_mul(right.units)?;
                Decimal::checked(product, left.decimals + right.decimals)
            }
            Self::Divide => {
                let dividend = left_units.checked_mul(10_i128.pow(decimals))?;
                Decimal::checked(divide_rounding_down(dividend, right_units)?, decimals)
            }
            Self::Remainder => {
                let quotient = divide_rounding_down(left_units, right_units)?;
                Decimal::checked(left_units - quotient * right_units, decimals)
            }
            Self::Power => power(left, right),
            Self::Min => Decimal::checked(left_units.min(right_units), decimals),
            Self::Max => Decimal::checked(left_units.max(right_units), decimals),
            Self::Less => Some(one_if(left_units < right_units)),
            Self::AtMost => Some(one_if(left_units <= right_units)),
            Self::Equal => Some(one_if(left_units == right_units)),
            Self::Unequal => Some(one_if(left_units != right_units)),
            Self::AtLeast => Some(one_if(left_units >= right_units)),
            Self::Greater => Some(one_if(left_units > right_units)),
            Self::And => Some(one_if(left_units != 0 && right_units != 0)),
            Self::Or => Some(one_if(left_units != 0 || right_units != 0)),
        }
    }
}

fn one_if(condition: bool) -> Decimal {
    Decimal::whole(if condition { 1 } else { 0 })
}

/// Raises a number to a power, which must be a whole number that is not negative.
fn power(base: Decimal, exponent: Decimal) -> Option<Decimal> {
    if exponent.decimals > 0 {
        return None;
    }
    let times = u32::try_from(exponent.units).ok()?;
    Decimal::checked(
        base.units.checked_pow(times)?,
        base.decimals.checked_mul(times)?,
    )
}

/// Divides and rounds towards minus infinity, so that -7 / 2 and 7 / -2 are both -4.
fn divide_rounding_down(dividend: i128, divisor: i128) -> Option<i128> {
    // Euclidean division rounds down only for a positive divisor, so the dividend takes the sign.
    let signed_dividend = dividend.checked_mul(divisor.signum())?;
    signed_dividend.checked_div_euclid(divisor.abs())
}
