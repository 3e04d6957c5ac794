//! One transcript, and the places at which its typed lines can stand.
//!
//! A place is the index of a line of the transcript that ends with the typed text.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};

use crate::problem::Case;
use crate::text;

const MAX_QUOTED_LENGTH: usize = 60;

pub struct Transcript<'a> {
    /// The lines of the answer, each with its line end.
    pub lines: Vec<&'a [u8]>,
    /// The lines of the input, without the space around them.
    pub typed_lines: Vec<&'a [u8]>,
}

impl<'a> Transcript<'a> {
    pub fn of(case: &'a Case) -> Self {
        Self::new(&case.input.stdin, &case.expected.stdout)
    }

    pub fn new(input: &'a [u8], answer: &'a [u8]) -> Self {
        let lines_of = |text: &'a [u8]| text.split_inclusive(|&byte| byte == b'\n');
        Self {
            lines: lines_of(answer).collect(),
            typed_lines: lines_of(input).map(<[u8]>::trim_ascii).collect(),
        }
    }

    /// The text before a typed line, or `None` if it cannot stand at this place.
    pub fn prompt_at(&self, place: usize, typed: &[u8]) -> Option<&'a [u8]> {
        let line = self.lines[place];
        if typed.is_empty() {
            return line.strip_suffix(b"\n");
        }
        let prompt = line.trim_ascii_end().strip_suffix(typed)?;
        let cuts_a_number =
            prompt.last().is_some_and(u8::is_ascii_digit) && typed[0].is_ascii_digit();
        (!cuts_a_number).then_some(prompt)
    }

    pub fn has_sign_of_prompt(&self, place: usize, typed: &[u8]) -> bool {
        let prompt = self.prompt_at(place, typed).unwrap_or_default();
        prompt
            .trim_ascii_end()
            .last()
            .is_none_or(|last| b":>?".contains(last))
    }

    /// The first and the last place that each typed line can have, given that all keep their order.
    /// Blank lines at the end of the input are left out, since a program need not have read them.
    pub fn windows(&self) -> Result<Vec<RangeInclusive<usize>>> {
        let typed_lines = &self.typed_lines[..self.count_needed_lines()];
        let mut windows = Vec::new();
        let mut later_places = 0..self.lines.len();
        for (index, typed) in typed_lines.iter().enumerate() {
            let first = later_places.find(|&place| self.prompt_at(place, typed).is_some()).with_context(|| {
                format!(
                    "with `echo` the answer must show each typed line in turn, and it lacks `{}`, line {} of the input; paste the whole run, or remove what was not typed",
                    text::one_line(typed, MAX_QUOTED_LENGTH),
                    index + 1
                )
            })?;
            windows.push(first..=first);
        }

        let mut earlier_places = 0..self.lines.len();
        for (window, typed) in windows.iter_mut().zip(typed_lines).rev() {
            if let Some(last) =
                earlier_places.rfind(|&place| self.prompt_at(place, typed).is_some())
            {
                *window = *window.start()..=last;
            }
        }
        Ok(windows)
    }

    fn count_needed_lines(&self) -> usize {
        let last_with_text = self.typed_lines.iter().rposition(|typed| !typed.is_empty());
        last_with_text.map_or(0, |index| index + 1)
    }

    /// The places that leave just `output` of the transcript, apart from its spaces. The program
    /// may have left some lines of its input unread.
    pub fn places_that_leave(&self, output: &[u8]) -> Option<Vec<usize>> {
        // A transcript has a last line end even if the output has none.
        let wanted = without_spaces(&[output, b"\n"].concat());
        // A reading is the places so far and how much of the output they explain. Two readings with
        // as many places explain as much, so one of them is enough.
        let mut readings = BTreeMap::from([(0, (Vec::new(), wanted.as_slice()))]);
        for (place, line) in self.lines.iter().enumerate() {
            for (typed_count, (places, rest)) in std::mem::take(&mut readings) {
                let prompt = self
                    .typed_lines
                    .get(typed_count)
                    .and_then(|typed| self.prompt_at(place, typed));
                if let Some(after_line) = rest.strip_prefix(&*without_spaces(line)) {
                    readings.insert(typed_count, (places.clone(), after_line));
                }
                if let Some(after_prompt) =
                    prompt.and_then(|text| rest.strip_prefix(&*without_spaces(text)))
                {
                    readings.insert(
                        typed_count + 1,
                        ([places, vec![place]].concat(), after_prompt),
                    );
                }
            }
        }
        let whole_reading = readings
            .into_values()
            .find(|(_, rest)| rest.trim_ascii().is_empty());
        whole_reading.map(|(places, _)| places)
    }

    /// With `breaks_after_prompts`, a prompt that is set off from what follows becomes a line of its
    /// own. The comparison `contains` then lets other text come between the two.
    pub fn without_typed_lines(&self, places: &[usize], breaks_after_prompts: bool) -> Vec<u8> {
        let mut lines: Vec<Vec<u8>> = self.lines.iter().map(|line| line.to_vec()).collect();
        for (&place, typed) in places.iter().zip(&self.typed_lines) {
            let prompt = self.prompt_at(place, typed).unwrap_or_default();
            lines[place] = prompt.to_vec();
            let is_set_off = prompt.last().is_some_and(|last| b" \t:>?".contains(last));
            if breaks_after_prompts && is_set_off {
                lines[place].push(b'\n');
            }
        }
        lines.concat()
    }
}

fn without_spaces(text: &[u8]) -> Vec<u8> {
    text.iter()
        .copied()
        .filter(|byte| !b" \t".contains(byte))
        .collect()
}
