//! Parses the arithmetic and the conditions in a description of an input, by recursive descent.
//!
//! A description is a template of an input. Each value in it is a *field* in braces, such as
//! `{n: int 1..9}`, and later expressions can use the field's name, as in `{int 1..2*n}`.
//!
//! The functions go from the operators that bind most loosely to those that bind most tightly.

use super::error::{ParseResult, fail_at};
use super::scanner::starts_with_digit;
use super::state::{Meaning, Parser};
use crate::described::decimal::{Decimal, MAX_DECIMALS};
use crate::described::expression::{Expression, Operator};

/// Expressions are parsed and evaluated by recursion, so their size must be limited.
const MAX_TERMS: usize = 100;

/// The symbols of one level of precedence, each with the operator that it stands for.
type Symbols = &'static [(&'static str, Operator)];

/// The longer symbols come first, so that `<=` is not read as `<`.
const COMPARISONS: Symbols = &[
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("=", Operator::Equal),
];
const SUM_SYMBOLS: Symbols = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCT_SYMBOLS: Symbols = &[
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
];

/// How an expression uses a name.
#[derive(Clone, Copy)]
enum NameUse {
    /// The name stands alone, as in `n`.
    Value,
    /// The name stands in `len(...)`.
    Length,
}

impl Parser<'_> {
    /// Parses the condition of a `@require` line, which must compare something.
    pub(super) fn parse_condition(&mut self) -> ParseResult<Expression> {
        let start = self.scanner.skip_spaces();
        self.current_field.is_condition = true;
        let condition = self.parse_or()?;

        if !self.current_field.has_comparison {
            return fail_at(
                start,
                "this compares nothing; write a condition, such as `a < b`",
            );
        }
        Ok(condition)
    }

    fn parse_or(&mut self) -> ParseResult<Expression> {
        let mut left = self.parse_and()?;
        while self.scanner.take_keyword("or") || self.scanner.take("||") {
            let right = self.parse_and()?;
            left = self.combine(Operator::Or, left, right)?;
        }
        Ok(left)
    }

    fn parse_and(&mut self) -> ParseResult<Expression> {
        let mut left = self.parse_comparison()?;
        while self.scanner.take_keyword("and") || self.scanner.take("&&") {
            let right = self.parse_comparison()?;
            left = self.combine(Operator::And, left, right)?;
        }
        Ok(left)
    }

    /// Parses a sum, or a chain of comparisons. `a < b < c` means `a < b and b < c`.
    fn parse_comparison(&mut self) -> ParseResult<Expression> {
        let mut left = self.parse_sum()?;
        let mut chain: Option<Expression> = None;
        while let Some(operator) = self.take_operator(COMPARISONS) {
            self.current_field.has_comparison = true;
            let right = self.parse_sum()?;
            let comparison = self.combine(operator, left, right.clone())?;
            chain = match chain {
                Some(chain_so_far) => {
                    Some(self.combine(Operator::And, chain_so_far, comparison)?)
                }
                None => Some(comparison),
            };
            left = right;
        }
        // If there was no comparison, `left` is still the first sum.
        Ok(chain.unwrap_or(left))
    }

    pub(super) fn parse_sum(&mut self) -> ParseResult<Expression> {
        let mut left = self.parse_product()?;
        while let Some(operator) = self.take_operator(SUM_SYMBOLS) {
            let right = self.parse_product()?;
            left = self.combine(operator, left, right)?;
        }
        Ok(left)
    }

    fn parse_product(&mut self) -> ParseResult<Expression> {
        let mut left = self.parse_factor()?;
        // A slash is not always a division. In `{chars n /[a-z]/}` it opens a pattern, and the
        // arithmetic ends before it.
        while !self.scanner.is_pattern_next()
            && let Some(operator) = self.take_operator(PRODUCT_SYMBOLS)
        {
            let right = self.parse_factor()?;
            left = self.combine(operator, left, right)?;
        }
        Ok(left)
    }

    /// Parses a term, with a minus sign and a power if it has them. `-10^9` means `-(10^9)`.
    fn parse_factor(&mut self) -> ParseResult<Expression> {
        self.current_field.term_count += 1;
        if self.current_field.term_count > MAX_TERMS {
            let message = format!("this has more than {MAX_TERMS} terms; shorten it");
            return fail_at(self.scanner.offset, &message);
        }

        if self.scanner.take("-") {
            let zero = Expression::Constant(Decimal::whole(0));
            let operand = self.parse_factor()?;
            return self.combine(Operator::Subtract, zero, operand);
        }

        let base = self.parse_term()?;
        if !self.scanner.take("^") {
            return Ok(base);
        }
        let exponent = self.parse_factor()?;
        self.combine(Operator::Power, base, exponent)
    }

    /// Parses a number, a name, a call of a function, or an expression in brackets.
    fn parse_term(&mut self) -> ParseResult<Expression> {
        let start = self.scanner.skip_spaces();
        if self.scanner.take("(") {
            return self.parse_inside_brackets();
        }
        if starts_with_digit(self.scanner.remaining()) {
            return self.parse_constant();
        }

        let word = self.scanner.take_word();
        if word.is_empty() {
            return fail_at(start, "expected a number or an earlier name here");
        }
        let looks_like_call = self.scanner.remaining().starts_with('(');
        if !looks_like_call {
            return self.resolve_name(word, start, NameUse::Value);
        }

        let is_field_name = self.names.iter().any(|name| name.text == word);
        match word.to_lowercase().as_str() {
            "len" => self.parse_len_argument(),
            "min" => self.parse_arguments(Operator::Min),
            "max" => self.parse_arguments(Operator::Max),
            // A field's name before a bracket is not a call. For example, `{grid n(n+1) /./}` has
            // two separate counts: `n` rows and `(n+1)` columns.
            _ if is_field_name => self.resolve_name(word, start, NameUse::Value),
            _ => fail_at(
                start,
                &format!("there is no function `{word}`; use min, max or len"),
            ),
        }
    }

    /// Parses what follows an opening bracket, up to and including the closing one.
    fn parse_inside_brackets(&mut self) -> ParseResult<Expression> {
        // Comparisons, `and` and `or` are allowed only in a condition.
        let inner = if self.current_field.is_condition {
            self.parse_or()?
        } else {
            self.parse_sum()?
        };
        self.scanner.expect(")", "close the bracket")?;
        Ok(inner)
    }

    /// Parses the `(name)` of `len(name)`.
    fn parse_len_argument(&mut self) -> ParseResult<Expression> {
        self.scanner.take("(");
        let start = self.scanner.skip_spaces();
        let word = self.scanner.take_word();
        let length = self.resolve_name(word, start, NameUse::Length)?;
        self.scanner.expect(")", "`len` takes one name")?;
        Ok(length)
    }

    /// Parses the `(a, b, c)` of `min` or `max`, and joins the arguments with the operator.
    fn parse_arguments(&mut self, operator: Operator) -> ParseResult<Expression> {
        self.scanner.take("(");
        let mut result = self.parse_sum()?;
        while self.scanner.take(",") {
            let argument = self.parse_sum()?;
            result = self.combine(operator, result, argument)?;
        }
        self.scanner.expect(")", "close the bracket")?;
        Ok(result)
    }

    fn parse_constant(&mut self) -> ParseResult<Expression> {
        let start = self.scanner.offset;
        let digits = leading_number(self.scanner.remaining());
        self.scanner.offset += digits.len();

        let starts_a_word = |character: char| character.is_alphabetic() || character == '_';
        if self.scanner.remaining().starts_with(starts_a_word) {
            let message = "a letter follows this number; write 10^9 for 1e9, and 2*n for 2n";
            return fail_at(self.scanner.offset, message);
        }

        match Decimal::parse(digits.as_bytes()) {
            Some(number) if number.decimals <= MAX_DECIMALS => {
                self.note_decimals(number.decimals);
                Ok(Expression::Constant(number))
            }
            _ => fail_at(
                start,
                &format!("a number may have 36 digits, and {MAX_DECIMALS} decimals; shorten it"),
            ),
        }
    }

    /// Looks up the name `word`, and checks that its field allows `name_use`. An error points at
    /// the byte `start`.
    fn resolve_name(
        &mut self,
        word: &str,
        start: usize,
        name_use: NameUse,
    ) -> ParseResult<Expression> {
        let Some(name_index) = self.find_name_in_scope(word) else {
            let remedy = self.remedy_for_unknown_name(word);
            return fail_at(
                start,
                &format!("the name `{word}` is not known here; {remedy}"),
            );
        };

        // The name of a number stands alone. The name of a text or a list must stand in `len(...)`.
        match (self.names[name_index].meaning, name_use) {
            (Meaning::Number { decimals, .. }, NameUse::Value) => self.note_decimals(decimals),
            (Meaning::Length, NameUse::Length) => {}
            (Meaning::Length, NameUse::Value) => {
                return fail_at(start, &format!("`{word}` is no number; len({word}) is"));
            }
            (Meaning::Number { .. }, NameUse::Length) => {
                return fail_at(start, &format!("`{word}` is a number; leave out `len`"));
            }
            // The name of a grid or a graph only labels cases. To use a grid's size, the teacher
            // must first give its counts of rows and columns their own named fields.
            (Meaning::Label, _) => {
                return fail_at(start, &format!("`{word}` has no value; name its counts"));
            }
        }
        self.current_field.mentioned_names.push(name_index);
        Ok(Expression::Name(name_index))
    }

    fn remedy_for_unknown_name(&self, word: &str) -> String {
        let similar_name = self
            .names
            .iter()
            .find(|name| name.text.eq_ignore_ascii_case(word));
        match similar_name {
            Some(name) if name.is_in_scope => format!("did you mean `{}`?", name.text),
            // The name is out of scope. For example, it was defined inside a `@repeat` block, and
            // is used after the end of that block.
            Some(_) => "a name ends with its repeat or branch, so use it there".to_owned(),
            None => format!("give it to an earlier field, as in {{{word}: int 1..9}}"),
        }
    }

    /// Records how many decimal places a number in the field's bounds has. A `real` field takes
    /// the highest such count, so `{real 0.00..1}` has two decimal places.
    fn note_decimals(&mut self, decimals: u32) {
        self.current_field.most_decimals = self.current_field.most_decimals.max(decimals);
    }

    /// Moves past one of the symbols if it comes next, and returns its operator.
    fn take_operator(&mut self, symbols: Symbols) -> Option<Operator> {
        for &(symbol, operator) in symbols {
            if self.scanner.take(symbol) {
                return Some(operator);
            }
        }
        None
    }

    /// Joins two operands. If both are constants the result is calculated now, which can fail.
    fn combine(
        &self,
        operator: Operator,
        left: Expression,
        right: Expression,
    ) -> ParseResult<Expression> {
        match Expression::binary(operator, left, right) {
            Some(expression) => Ok(expression),
            None => fail_at(
                self.scanner.offset,
                "this divides by zero, has a negative power or passes 10^36; correct it",
            ),
        }
    }
}

/// The number at the start of a text. A point only belongs to it if a digit follows, so `1.5..2`
/// gives `1.5`, and `1..2` gives `1`.
fn leading_number(text: &str) -> &str {
    let whole_digits = count_leading_digits(text);
    match text[whole_digits..].strip_prefix('.') {
        Some(fraction) if starts_with_digit(fraction) => {
            &text[..whole_digits + ".".len() + count_leading_digits(fraction)]
        }
        _ => &text[..whole_digits],
    }
}

fn count_leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
