//! The arithmetic of counts and bounds, and the conditions of `@require`.

use super::decimal::Decimal;

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Decimal),
    /// A number's value or a text's length, by the position of its name.
    Name(usize),
    Apply(Operator, Box<[Expression; 2]>),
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
    /// Constants are worked out at once, since bounds are evaluated for every value of a list.
    pub fn apply(operator: Operator, left: Self, right: Self) -> Option<Self> {
        match (&left, &right) {
            (Self::Constant(left), Self::Constant(right)) => {
                operator.of(*left, *right).map(Self::Constant)
            }
            _ => Some(Self::Apply(operator, Box::new([left, right]))),
        }
    }

    /// A condition gives 1 or 0. `None` after a division by zero, or for a number that is too large.
    pub fn value(&self, names: &[Decimal]) -> Option<Decimal> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Name(name) => Some(names[*name]),
            Self::Apply(operator, operands) => match (operator, operands[0].value(names)?) {
                (Operator::And, left @ Decimal { units: 0, .. }) => Some(left),
                (Operator::Or, left) if left.units != 0 => Some(left),
                (_, left) => operator.of(left, operands[1].value(names)?),
            },
        }
    }

    pub fn holds(&self, names: &[Decimal]) -> bool {
        self.value(names).is_some_and(|truth| truth.units != 0)
    }

    /// The first name that it mentions.
    pub fn first_name(&self) -> Option<usize> {
        match self {
            Self::Constant(_) => None,
            Self::Name(name) => Some(*name),
            Self::Apply(_, operands) => operands.iter().find_map(Self::first_name),
        }
    }
}

impl Operator {
    fn of(self, left: Decimal, right: Decimal) -> Option<Decimal> {
        let decimals = left.decimals.max(right.decimals);
        let (a, b) = (left.floor(decimals)?, right.floor(decimals)?);
        let number = |units| Decimal::checked(units, decimals);
        let truth = |holds: bool| Some(Decimal::whole(holds.into()));
        match self {
            Self::Add => number(Some(a + b)),
            Self::Subtract => number(Some(a - b)),
            Self::Multiply => Decimal::checked(
                left.units.checked_mul(right.units),
                left.decimals + right.decimals,
            ),
            Self::Divide => number(divide_down(a.checked_mul(10_i128.pow(decimals))?, b)),
            Self::Remainder => number(Some(a - divide_down(a, b)? * b)),
            Self::Power => {
                let exponent = u32::try_from(right.units)
                    .ok()
                    .filter(|_| right.decimals == 0)?;
                Decimal::checked(
                    left.units.checked_pow(exponent),
                    left.decimals.checked_mul(exponent)?,
                )
            }
            Self::Min => number(Some(a.min(b))),
            Self::Max => number(Some(a.max(b))),
            Self::Less => truth(a < b),
            Self::AtMost => truth(a <= b),
            Self::Equal => truth(a == b),
            Self::Unequal => truth(a != b),
            Self::AtLeast => truth(a >= b),
            Self::Greater => truth(a > b),
            Self::And => truth(a != 0 && b != 0),
            Self::Or => truth(a != 0 || b != 0),
        }
    }
}

fn divide_down(dividend: i128, divisor: i128) -> Option<i128> {
    dividend
        .checked_mul(divisor.signum())?
        .checked_div_euclid(divisor.abs())
}
