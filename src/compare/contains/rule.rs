//! Looks for each line of the answer in the output, and says which is missing.

use std::sync::Arc;

use super::answer_list::AnswerList;
use super::search::{Likeness, SearchedText, WantedLine, wanted_lines};
use crate::compare::lead::Lead;
use crate::compare::lexemes::lexemes;
use crate::compare::mismatch::{Mismatch, Offsets};
use crate::text;
use crate::verdict::Verdict;

pub(super) const MAX_QUOTED_LENGTH: usize = 60;
/// A prompt that has run into the answer is looked for in this many places.
const MAX_LEADS_TRIED: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Contains {
    /// The error that a decimal number may have.
    pub tolerance: Option<f64>,
    /// The answers to all cases.
    pub(super) answers: Arc<AnswerList>,
    /// What all cases expect on standard error.
    errors: Arc<AnswerList>,
    /// The answers to the cases that have the same input as this one. Each checks another part of
    /// the output, so a right output holds them all.
    pub(super) answers_to_same_input: Vec<u8>,
}

impl Contains {
    pub fn new(tolerance: Option<f64>) -> Self {
        Self {
            tolerance,
            ..Self::default()
        }
    }

    pub fn set_all_answers(&mut self, answers: &[&[u8]]) {
        self.answers = Arc::new(AnswerList::new(answers, self.tolerance));
    }

    pub fn set_all_errors(&mut self, errors: &[&[u8]]) {
        self.errors = Arc::new(AnswerList::new(errors, self.tolerance));
    }

    pub fn set_answers_to_same_input(&mut self, answers: &[&[u8]]) {
        self.answers_to_same_input = answers.join(&b'\n');
    }

    /// On standard error, the rivals are the other cases' errors.
    pub fn for_stderr(&self) -> Self {
        Self {
            answers: self.errors.clone(),
            ..Self::new(self.tolerance)
        }
    }

    /// Returns `None` if the output is accepted. No run is at hand to show where its prompts are, so
    /// a rival in a prompt counts against it here.
    pub fn compare(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        let answer = wanted_lines(expected, self.tolerance);
        let output = SearchedText::new(actual, self.tolerance);
        let Some(mut mismatch) = find_missing_line(expected, &answer, &output, Likeness::Exact)
        else {
            return self
                .weigh_rivals(input, expected, actual, &|_| false)
                .mismatch(actual);
        };
        if let Some(missing) = find_missing_line(expected, &answer, &output, Likeness::AnyCapitals)
        {
            return Some(missing);
        }

        mismatch.verdict = Verdict::Pe;
        mismatch.remark = mismatch
            .remark
            .map(|remark| remark + ", but for its capitals");
        let rivalry = self.weigh_rivals(input, expected, actual, &|_| false);
        rivalry.mismatch(actual).or(Some(mismatch))
    }

    /// What is left of an answer once its spacing and its wildcards are taken away.
    pub fn compared_part(&self, answer: &[u8]) -> Vec<u8> {
        let lines = wanted_lines(answer, self.tolerance);
        let texts: Vec<Vec<u8>> = lines.iter().map(WantedLine::significant_text).collect();
        texts.join(&b'\n')
    }

    /// The places at which a prompt may have run into the first line that is missing, as it has in
    /// `Enter a numberprime`.
    pub fn possible_leads(&self, expected: &[u8], actual: &[u8]) -> Vec<Lead> {
        let answer = wanted_lines(expected, self.tolerance);
        let output = SearchedText::new(actual, self.tolerance);
        let found = output.find_in_order(&answer, Likeness::AnyCapitals, &|_| true);
        let missing_line = answer
            .get(found.len())
            .map(|line| &expected[line.span.clone()]);
        let Some(wanted) = missing_line.and_then(|line| lexemes(line).next()) else {
            return Vec::new();
        };

        let from = found.last().map_or(0, |span| span.end);
        let last_byte = wanted.as_bytes().last().map(u8::to_ascii_lowercase);
        lexemes(actual)
            .filter(|printed| printed.start >= from)
            .filter(|printed| printed.as_bytes().last().map(u8::to_ascii_lowercase) == last_byte)
            .filter_map(|printed| Lead::up_to(wanted, printed, actual, self.tolerance))
            .take(MAX_LEADS_TRIED)
            .collect()
    }
}

fn find_missing_line(
    expected: &[u8],
    answer: &[WantedLine],
    output: &SearchedText,
    likeness: Likeness,
) -> Option<Mismatch> {
    let found = output.find_in_order(answer, likeness, &|_| true);
    let missing = answer.get(found.len())?;
    let missing_text = &expected[missing.span.clone()];
    let quoted = text::one_line(missing_text.trim_ascii(), MAX_QUOTED_LENGTH);
    let from = found.last().map_or(0, |span| span.end);

    let is_earlier = output.find_line(missing, likeness, 0).is_some();
    let remark = if is_earlier {
        format!("`{quoted}` is not in the output after the lines before it")
    } else {
        format!("`{quoted}` is not in the output")
    };
    let offsets = Offsets {
        expected: missing.span.start,
        actual: likeliest_place(missing_text, output, from),
    };
    Some(Mismatch::wrong_answer_with_remark(offsets, remark))
}

/// Where the program probably tried to print a line: at the line's first word if that is there, and
/// otherwise on the line after what was last found.
fn likeliest_place(line: &[u8], output: &SearchedText, from: usize) -> usize {
    let first_lexeme = lexemes(line)
        .next()
        .map_or(line, |lexeme| lexeme.as_bytes());
    let start = wanted_lines(first_lexeme, None);
    let place = start
        .first()
        .and_then(|word| output.find_line(word, Likeness::AnyCapitals, from));
    match place {
        Some(span) => span.start,
        None if from == 0 => 0,
        None => (output.end_of_line(from) + 1).min(output.text.len()),
    }
}
