//! Reads the words, expressions and patterns on one line of a description.

use super::decimal::{Decimal, MOST_DECIMALS};
use super::expression::{Expression, Operator};

/// Expressions are evaluated by recursion.
const MOST_TERMS: usize = 100;

const COMPARISONS: &[(&str, Operator)] = &[
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("=", Operator::Equal),
];

/// What is wrong with a description and how to mend it, at one of its bytes.
#[derive(Debug)]
pub struct Slip {
    pub offset: usize,
    pub message: String,
}

pub struct Name {
    pub text: String,
    pub meaning: Meaning,
    /// The sites whose choices decide its value.
    pub causes: Vec<usize>,
    pub is_in_scope: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Number {
        site: usize,
        decimals: u32,
    },
    Length,
    /// It only names cases.
    Label,
}

#[derive(Default)]
pub struct Scanner<'a> {
    /// The description, up to the end of the line.
    pub text: &'a str,
    pub at: usize,
    pub names: Vec<Name>,
    /// What was read since `begin`: its names, and the most decimals that it shows.
    pub mentioned: Vec<usize>,
    pub decimals: u32,
    terms: usize,
    is_condition: bool,
    has_compared: bool,
}

type Parsed = Result<Expression, Slip>;

impl<'a> Scanner<'a> {
    pub fn begin(&mut self) {
        (self.mentioned, self.decimals, self.terms) = (Vec::new(), 0, 0);
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past spaces, and returns where that is.
    pub fn skip_spaces(&mut self) -> usize {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.at
    }

    pub fn slip<T>(&self, offset: usize, message: impl Into<String>) -> Result<T, Slip> {
        Err(Slip {
            offset,
            message: message.into(),
        })
    }

    pub fn take(&mut self, sign: &str) -> bool {
        let is_next = self.rest().trim_start().starts_with(sign);
        if is_next {
            self.at = self.skip_spaces() + sign.len();
        }
        is_next
    }

    pub fn expect(&mut self, sign: &str, remedy: &str) -> Result<(), Slip> {
        if self.take(sign) {
            return Ok(());
        }
        let offset = self.skip_spaces();
        self.slip(offset, format!("expected `{sign}` here; {remedy}"))
    }

    /// Empty if no word is next.
    pub fn next_word(&self) -> &'a str {
        let rest = self.rest().trim_start();
        let word = rest
            .split(|own: char| !own.is_alphanumeric() && own != '_')
            .next()
            .unwrap_or_default();
        if word.starts_with(|own: char| own.is_ascii_digit()) {
            ""
        } else {
            word
        }
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.next_word();
        self.take(word);
        word
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        self.next_word().eq_ignore_ascii_case(word) && self.take(self.next_word())
    }

    /// The text between two slashes, and where it starts.
    pub fn pattern(&mut self) -> Result<(&'a str, usize), Slip> {
        self.expect("/", "a pattern stands between slashes, as in /[a-z]/")?;
        let start = self.at;
        let Some(length) = pattern_length(self.rest()) else {
            return self.slip(start - 1, "this pattern has no end; close it with `/`");
        };
        self.at += length + 1;
        Ok((&self.text[start..start + length], start))
    }

    pub fn condition(&mut self) -> Parsed {
        let start = self.skip_spaces();
        (self.is_condition, self.has_compared) = (true, false);
        let condition = self.alternatives()?;
        self.is_condition = false;
        match self.has_compared {
            true => Ok(condition),
            false => self.slip(
                start,
                "this compares nothing; write a condition, such as `a < b`",
            ),
        }
    }

    fn alternatives(&mut self) -> Parsed {
        let is_or =
            |own: &mut Self| (own.take_word("or") || own.take("||")).then_some(Operator::Or);
        let is_and =
            |own: &mut Self| (own.take_word("and") || own.take("&&")).then_some(Operator::And);
        self.chain(is_or, |own| own.chain(is_and, Self::comparison))
    }

    /// `a < b < c` is `a < b and b < c`.
    fn comparison(&mut self) -> Parsed {
        let (mut left, mut all) = (self.sum()?, None);
        while let Some((_, operator)) = COMPARISONS.iter().find(|(sign, _)| self.take(sign)) {
            self.has_compared = true;
            let right = self.sum()?;
            let link = self.apply(*operator, left, right.clone())?;
            all = Some(match all {
                Some(earlier) => self.apply(Operator::And, earlier, link)?,
                None => link,
            });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    pub fn sum(&mut self) -> Parsed {
        let sign =
            |own: &mut Self| own.take_one_of(&[("+", Operator::Add), ("-", Operator::Subtract)]);
        self.chain(sign, Self::product)
    }

    fn product(&mut self) -> Parsed {
        let signs = [
            ("*", Operator::Multiply),
            ("/", Operator::Divide),
            ("%", Operator::Remainder),
        ];
        self.chain(
            |own| {
                if own.is_class_next() {
                    None
                } else {
                    own.take_one_of(&signs)
                }
            },
            Self::signed,
        )
    }

    fn signed(&mut self) -> Parsed {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            return self.slip(
                self.at,
                format!("this has more than {MOST_TERMS} terms; shorten it"),
            );
        }
        if self.take("-") {
            let operand = self.signed()?;
            return self.apply(
                Operator::Subtract,
                Expression::Constant(Decimal::whole(0)),
                operand,
            );
        }
        let base = self.term()?;
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.signed()?;
        self.apply(Operator::Power, base, exponent)
    }

    fn term(&mut self) -> Parsed {
        let start = self.skip_spaces();
        if self.take("(") {
            let inner = if self.is_condition {
                self.alternatives()?
            } else {
                self.sum()?
            };
            return self.expect(")", "close the bracket").map(|()| inner);
        }
        if self.rest().starts_with(|own: char| own.is_ascii_digit()) {
            return self.constant();
        }
        let word = self.word();
        match (word.to_lowercase().as_str(), self.rest().starts_with('(')) {
            ("", _) => self.slip(start, "expected a number or an earlier name here"),
            ("len", true) => {
                self.take("(");
                let (start, word) = (self.skip_spaces(), self.word());
                let length = self.name(word, start, true)?;
                self.expect(")", "`len` takes one name").map(|()| length)
            }
            (function @ ("min" | "max"), true) => {
                self.take("(");
                let operator = if function == "min" {
                    Operator::Min
                } else {
                    Operator::Max
                };
                let all = self.chain(|own| own.take(",").then_some(operator), Self::sum)?;
                self.expect(")", "close the bracket").map(|()| all)
            }
            (_, true) if self.names.iter().all(|own| own.text != word) => self.slip(
                start,
                format!("there is no function `{word}`; use min, max or len"),
            ),
            _ => self.name(word, start, false),
        }
    }

    fn constant(&mut self) -> Parsed {
        let (start, rest) = (self.at, self.rest());
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let whole = digits(rest);
        let decimals = rest[whole..].strip_prefix('.').map_or(0, digits);
        self.at += whole + if decimals > 0 { decimals + 1 } else { 0 };
        if self
            .rest()
            .starts_with(|own: char| own.is_alphabetic() || own == '_')
        {
            return self.slip(
                self.at,
                "a letter follows this number; write 10^9 for 1e9, and 2*n for 2n",
            );
        }
        let number = Decimal::parse(&self.text.as_bytes()[start..self.at]);
        let Some(number) = number.filter(|own| own.decimals <= MOST_DECIMALS) else {
            return self.slip(
                start,
                format!("a number may have 36 digits, and {MOST_DECIMALS} decimals; shorten it"),
            );
        };
        self.decimals = self.decimals.max(number.decimals);
        Ok(Expression::Constant(number))
    }

    fn name(&mut self, word: &str, start: usize, is_length: bool) -> Parsed {
        let Some(position) = self
            .names
            .iter()
            .rposition(|own| own.text == word && own.is_in_scope)
        else {
            let remedy = match self
                .names
                .iter()
                .find(|own| own.text.eq_ignore_ascii_case(word))
            {
                Some(other) if other.is_in_scope => format!("did you mean `{}`?", other.text),
                Some(_) => "a name ends with its repeat or branch, so use it there".to_owned(),
                None => format!("give it to an earlier field, as in {{{word}: int 1..9}}"),
            };
            return self.slip(
                start,
                format!("the name `{word}` is not known here; {remedy}"),
            );
        };
        match (self.names[position].meaning, is_length) {
            (Meaning::Number { decimals, .. }, false) => {
                self.decimals = self.decimals.max(decimals)
            }
            (Meaning::Length, true) => {}
            (Meaning::Length, false) => {
                return self.slip(start, format!("`{word}` is no number; len({word}) is"));
            }
            (Meaning::Number { .. }, true) => {
                return self.slip(start, format!("`{word}` is a number; leave out `len`"));
            }
            (Meaning::Label, _) => {
                return self.slip(start, format!("`{word}` has no value; name its counts"));
            }
        }
        self.mentioned.push(position);
        Ok(Expression::Name(position))
    }

    fn take_one_of(&mut self, signs: &[(&str, Operator)]) -> Option<Operator> {
        signs
            .iter()
            .find(|(sign, _)| self.take(sign))
            .map(|(_, operator)| *operator)
    }

    /// In `{chars n /[ab]/}` the slash divides nothing.
    fn is_class_next(&self) -> bool {
        let Some(inner) = self.rest().trim_start().strip_prefix('/') else {
            return false;
        };
        let is_last = |length: usize| {
            let after = inner[length + 1..].trim_start().to_lowercase();
            after.starts_with('}')
                || ["once", "sorted", "distinct"]
                    .iter()
                    .any(|word| after.starts_with(word))
        };
        inner.starts_with(['[', '\\', '.'])
            || pattern_length(inner)
                .is_some_and(|length| !inner[..length].contains('}') && is_last(length))
    }

    fn chain(
        &mut self,
        operator: impl Fn(&mut Self) -> Option<Operator>,
        operand: impl Fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut left = operand(self)?;
        while let Some(operator) = operator(self) {
            let right = operand(self)?;
            left = self.apply(operator, left, right)?;
        }
        Ok(left)
    }

    fn apply(&self, operator: Operator, left: Expression, right: Expression) -> Parsed {
        Expression::apply(operator, left, right).ok_or_else(|| Slip {
            offset: self.at,
            message: "this divides by zero, has a negative power or passes 10^36; correct it"
                .to_owned(),
        })
    }
}

/// Up to the first slash that is not escaped.
fn pattern_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let is_end = byte == b'/' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    })
}
