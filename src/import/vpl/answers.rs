//! Chooses the settings that compare each of VPL's outputs as VPL does.

use super::cases::VplCase;
use super::output::Kind;
use crate::import::exercise::{Answer, Exercise, Mode};

/// The relative error that VPL allows in a decimal number.
const TOLERANCE: f64 = 1e-4;
/// The line between several right answers, for `check.py`.
const ALTERNATIVE_SEPARATOR: &str = "\n[or]\n";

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
