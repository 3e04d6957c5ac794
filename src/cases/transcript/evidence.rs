//! Chooses among the places of a typed line, by what all the transcripts of a set show.
//!
//! The *lead* of a place is the text that comes before the typed line: the prompt, together with
//! the line above if the typed line stands alone.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;

use super::places::Transcript;

pub struct PromptEvidence<'a> {
    transcripts: Vec<Transcript<'a>>,
    /// The leads of the typed lines that have only one place.
    certain_leads: HashSet<Lead<'a>>,
}

pub struct ChosenPlaces {
    pub places: Vec<usize>,
    /// The first place that is no more than a guess.
    pub guessed_place: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lead<'a> {
    OnSameLine(&'a [u8]),
    OnLineAbove(&'a [u8]),
}

/// How likely a place is. An earlier field outweighs all the later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likelihood {
    /// No transcript has this lead before text that was not typed.
    is_unrefuted: bool,
    has_certain_lead: bool,
    is_followed_by_output: bool,
}

impl<'a> PromptEvidence<'a> {
    pub fn new(transcripts: Vec<Transcript<'a>>) -> Self {
        let mut certain_leads = HashSet::new();
        for transcript in &transcripts {
            let windows = transcript.windows().unwrap_or_default();
            for (window, typed) in windows.iter().zip(&transcript.typed_lines) {
                if window.start() == window.end() {
                    certain_leads.extend(Lead::at(transcript, *window.start(), typed));
                }
            }
        }
        Self {
            transcripts,
            certain_leads,
        }
    }

    pub fn choose_places(&self, transcript: &Transcript) -> Result<ChosenPlaces> {
        let mut places: Vec<usize> = Vec::new();
        let mut guessed_place = None;
        for (window, typed) in transcript
            .windows()?
            .into_iter()
            .zip(&transcript.typed_lines)
        {
            let after_previous = places.last().map_or(0, |place| place + 1);
            let mut candidates = Vec::new();
            for place in window.filter(|&place| place >= after_previous) {
                if let Some(lead) = Lead::at(transcript, place, typed) {
                    candidates.push((self.likelihood(transcript, place, lead), place));
                }
            }
            // The sort is stable, so the earliest of the likeliest places comes first. A window's
            // last place is always a candidate.
            candidates.sort_by_key(|&(likelihood, place)| {
                Reverse((likelihood, transcript.has_sign_of_prompt(place, typed)))
            });
            let (best, place) = candidates[0];
            let is_tied = candidates.get(1).is_some_and(|&(second, other_place)| {
                let between = place.min(other_place)..=place.max(other_place);
                second == best && !are_same_lines(&transcript.lines[between])
            });
            if is_tied || (!best.is_unrefuted && !best.is_followed_by_output) {
                guessed_place.get_or_insert(place);
            }
            places.push(place);
        }
        Ok(ChosenPlaces {
            places,
            guessed_place,
        })
    }

    fn likelihood(&self, transcript: &Transcript, place: usize, lead: Lead) -> Likelihood {
        Likelihood {
            is_unrefuted: self
                .transcripts
                .iter()
                .all(|other| !lead.comes_before_printed_text(other)),
            has_certain_lead: self.certain_leads.contains(&lead),
            is_followed_by_output: place + 1 < transcript.lines.len(),
        }
    }
}

/// It does not matter which line of such a run was typed.
fn are_same_lines(lines: &[&[u8]]) -> bool {
    lines.iter().all(|line| *line == lines[0])
}

impl<'a> Lead<'a> {
    fn at(transcript: &Transcript<'a>, place: usize, typed: &[u8]) -> Option<Self> {
        let prompt = transcript.prompt_at(place, typed)?.trim_ascii();
        if !prompt.is_empty() {
            return Some(Self::OnSameLine(prompt));
        }
        let line_above = transcript.lines[..place]
            .last()
            .copied()
            .unwrap_or_default();
        Some(Self::OnLineAbove(line_above.trim_ascii()))
    }

    /// Whether the transcript has this lead, and after it some text that was never typed.
    fn comes_before_printed_text(self, transcript: &Transcript) -> bool {
        let mut line_above: &[u8] = b"";
        transcript.lines.iter().any(|line| {
            let text_after = match self {
                Self::OnSameLine(prompt) => line.trim_ascii().strip_prefix(prompt),
                Self::OnLineAbove(prompt) => (prompt == line_above).then_some(*line),
            };
            line_above = line.trim_ascii();
            text_after.is_some_and(|text| !transcript.typed_lines.contains(&text.trim_ascii()))
        })
    }
}
