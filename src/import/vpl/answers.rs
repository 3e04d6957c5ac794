//! Chooses how to compare each of VPL's outputs. In VPL, the look of an output decides that.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use super::cases::VplCase;
use crate::import::exercise::{Answer, Exercise, Mode};
use crate::import::notes::quote;
use crate::text;

/// The relative error that VPL allows in a decimal number.
const TOLERANCE: f64 = 1e-4;
/// The line between several right answers, for `check.py`.
const ALTERNATIVE_SEPARATOR: &str = "\n[or]\n";

/// Python's patterns lack these classes of POSIX, and would read them as lists of letters.
const POSIX_CLASSES: [(&str, &str); 12] = [
    ("[:alnum:]", "0-9A-Za-z"),
    ("[:alpha:]", "A-Za-z"),
    ("[:blank:]", r" \t"),
    ("[:cntrl:]", r"\x00-\x1f\x7f"),
    ("[:digit:]", "0-9"),
    ("[:graph:]", "!-~"),
    ("[:lower:]", "a-z"),
    ("[:print:]", " -~"),
    ("[:punct:]", r"!-/:-@\[-`{-~"),
    ("[:space:]", r"\s"),
    ("[:upper:]", "A-Z"),
    ("[:xdigit:]", "0-9A-Fa-f"),
];

#[derive(Clone)]
pub struct Output {
    kind: Kind,
    /// The output in the form that `check.py` reads.
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Text in quotes, which must be printed as it is.
    Quoted,
    Integers,
    Decimals,
    /// The output must end with these words, whatever its capitals and punctuation.
    Words,
    Pattern,
    /// Any other form, such as one with a leading `*`.
    Other,
}

impl Output {
    pub fn parse(value: &str) -> Result<Self> {
        if let Some(after_slash) = value.strip_prefix('/')
            && let Some((pattern, flags)) = after_slash.rsplit_once('/')
        {
            return Ok(Self {
                kind: Kind::Pattern,
                text: python_pattern(pattern, flags)?,
            });
        }
        Ok(Self {
            kind: kind_of(value),
            text: value.to_owned(),
        })
    }
}

fn kind_of(value: &str) -> Kind {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| text::regex(r#"(?s)^\*?".*"$"#));
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| text::regex(r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"));

    let without_stars = value.replace('*', " ");
    let is_numbers = without_stars
        .split_whitespace()
        .all(|piece| NUMBER.is_match(piece));
    let is_quoted = QUOTED.is_match(value);
    let compares_only_end = value.starts_with('*') && (is_quoted || is_numbers);
    if compares_only_end || !(is_quoted || value.contains(char::is_alphanumeric)) {
        Kind::Other
    } else if is_quoted {
        Kind::Quoted
    } else if !is_numbers && value.contains(|character: char| character.is_ascii_digit()) {
        // Among words VPL compares digits as text, where `ending` would take 2.5 for 2.50.
        Kind::Other
    } else if !is_numbers {
        Kind::Words
    } else if value.contains(['.', 'e', 'E']) {
        Kind::Decimals
    } else {
        Kind::Integers
    }
}

fn python_pattern(posix_pattern: &str, flags: &str) -> Result<String> {
    ensure!(
        flags.chars().all(|flag| matches!(flag, 'i' | 'm' | ' ')),
        "VPL reads this output as a /pattern/, and {} are not its flags `i` and `m`; correct them, \
         or put the output in quotes",
        quote(flags)
    );
    let mut pattern = posix_pattern.to_owned();
    for (class, characters) in POSIX_CLASSES {
        pattern = pattern.replace(class, characters);
    }
    let case_flag = if flags.contains('i') { "i" } else { "" };
    // In POSIX a dot matches a line end, unless the pattern works line by line.
    let line_flag = if flags.contains('m') { "m" } else { "s" };
    Ok(format!("/{pattern}/{case_flag}{line_flag}"))
}

/// Gives each of the exercise's cases the answer of the VPL case that it was made from.
pub fn add_answers(exercise: &mut Exercise, cases: &[&VplCase]) {
    let kinds: Vec<Kind> = cases.iter().filter_map(|case| kind_of_case(case)).collect();
    // Words need `pe-credit`, which would forgive capitals in a quoted text too.
    let checks_quoted = kinds.contains(&Kind::Words) && kinds.contains(&Kind::Quoted);
    // Decimals need `tolerance`, which cannot stand beside a checker.
    let has_checker =
        checks_quoted || kinds.contains(&Kind::Pattern) || kinds.contains(&Kind::Other);

    for (imported_case, case) in exercise.cases.iter_mut().zip(cases) {
        let texts: Vec<&str> = case.outputs.iter().map(|output| &*output.text).collect();
        let text = texts.join(ALTERNATIVE_SEPARATOR);
        imported_case.answer = kind_of_case(case).map(|kind| match kind {
            Kind::Quoted if !checks_quoted => Answer::new(&text[1..text.len() - 1], Mode::Lines),
            Kind::Decimals if !has_checker => Answer::new(text, Mode::Numbers),
            Kind::Integers => Answer::new(text, Mode::Numbers),
            Kind::Words => Answer::new(text, Mode::Ending),
            _ => Answer::new(text, Mode::Checker),
        });
    }
    if kinds.contains(&Kind::Decimals) && !has_checker {
        exercise.set("tolerance", TOLERANCE);
    }
    if kinds.contains(&Kind::Words) {
        exercise.set("pe-credit", 1);
        exercise
            .notes
            .add("Wrong capitals give the verdict PE, which `pe-credit = 1` pays in full.");
    }
    note_differences(exercise);
}

fn kind_of_case(case: &VplCase) -> Option<Kind> {
    match &case.outputs[..] {
        [] => None,
        [output] => Some(output.kind),
        _ => Some(Kind::Other),
    }
}

fn note_differences(exercise: &mut Exercise) {
    let differences = [
        (
            Mode::Lines,
            "`lines` forgives spaces at the end of a line and blank lines at the end. VPL does not.",
        ),
        (
            Mode::Numbers,
            "`numbers` takes 12.0 for 12, and a number before a full stop or below 1 more readily \
             than VPL does.",
        ),
        (
            Mode::Ending,
            "`ending` reads non-prime as one word, and fails an output that ends \
             with several cases' answers. VPL compares only runs of letters and digits.",
        ),
        (
            Mode::Checker,
            "check.py judges the cases that have no `compare`. It needs Python, whose patterns \
             differ from VPL's in rare forms, and it also tries a pattern on the trimmed output.",
        ),
    ];
    for (mode, message) in differences {
        if exercise.uses(mode) {
            exercise.notes.add(message);
        }
    }
}
