//! Applies the settings `compare`, `tolerance` and `extract` to a problem's way of judging.
//!
//! A problem judges a program by comparing its output with an answer, by running a checker on the
//! output, or by playing against the program. These three settings are about comparing: `compare`
//! picks the mode, `tolerance` allows an error in decimal numbers, and `extract` is a pattern that
//! picks out the parts of an output to compare.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::settings::Settings;
use super::values::CompareMode;
use crate::compare::{Comparison, Contains, JutgeRule};
use crate::problem::Judging;

/// Returns `judging` unchanged if the teacher gave none of the three settings, nor `calls`.
pub fn apply_judging_settings(mut judging: Judging, settings: &Settings) -> Result<Judging> {
    if settings.compare.is_some() || settings.tolerance.is_some() {
        let mut comparison = choose_comparison(judging, settings.compare)?;
        if let Some(tolerance) = settings.tolerance {
            comparison = with_tolerance(comparison, tolerance.value())?;
        }
        judging = Judging::Compare(comparison);
    }

    let Some(pattern) = &settings.extract else {
        return Ok(if settings.calls {
            by_value(judging)
        } else {
            judging
        });
    };
    let Judging::Compare(comparison) = judging else {
        bail!(
            "this problem is judged by a program, which takes no `extract`; remove it, or add \
             `compare`"
        );
    };
    let comparison_of_extracts = Comparison::Extract(pattern.clone(), Box::new(comparison));
    Ok(Judging::Compare(comparison_of_extracts))
}

/// The way of judging for a case that names its own `compare`. The problem's tolerance stays, if
/// that mode can have one.
pub fn judging_with_mode(
    judging: Judging,
    mode: CompareMode,
    settings: &Settings,
) -> Result<Judging> {
    let mut comparison = choose_comparison(judging, Some(mode))?;
    if let Some(tolerance) = settings.tolerance {
        comparison = with_tolerance(comparison.clone(), tolerance.value()).unwrap_or(comparison);
    }
    let by_mode = Judging::Compare(comparison);
    Ok(if settings.calls {
        by_value(by_mode)
    } else {
        by_mode
    })
}

/// Under `calls` an output is Python's values, whose dictionaries and sets have no order. The other
/// ways of judging say for themselves what counts.
fn by_value(judging: Judging) -> Judging {
    match judging {
        Judging::Compare(comparison @ (Comparison::Lines { .. } | Comparison::Tokens { .. })) => {
            Judging::Compare(Comparison::ByValue(Box::new(comparison)))
        }
        _ => judging,
    }
}

/// The comparison that `mode` names, or else the one that the problem already has.
fn choose_comparison(judging: Judging, mode: Option<CompareMode>) -> Result<Comparison> {
    // If there is no mode, this function was called because the teacher gave a tolerance.
    match (judging, mode) {
        (Judging::Play(_), _) => bail!(
            "this problem is interactive, so nothing is compared; drop --compare and --tolerance"
        ),
        (Judging::Check(_) | Judging::Test(_), None) => bail!(
            "this problem has a checker, which takes no --tolerance; add --compare to replace it"
        ),
        (Judging::Compare(comparison), None) => Ok(comparison),
        (old_judging, Some(mode)) => Ok(comparison_for(mode, tolerance_to_keep(&old_judging))),
    }
}

/// The problem's tolerance for decimal numbers, which stays when the teacher chooses another mode.
fn tolerance_to_keep(judging: &Judging) -> Option<f64> {
    match judging {
        Judging::Compare(Comparison::Lines { tolerance } | Comparison::Tokens { tolerance }) => {
            *tolerance
        }
        _ => None,
    }
}

fn comparison_for(mode: CompareMode, tolerance: Option<f64>) -> Comparison {
    match mode {
        CompareMode::Lines => Comparison::Lines { tolerance },
        CompareMode::Tokens => Comparison::Tokens { tolerance },
        CompareMode::Ending => Comparison::Ending {
            tolerance,
            // This mode also looks for other cases' answers in the output. The list of answers
            // starts empty, and is filled in once the cases are read.
            answers: Arc::default(),
        },
        CompareMode::Contains => Comparison::Contains(Contains::new(tolerance)),
        CompareMode::Numbers => Comparison::Numbers { tolerance },
        CompareMode::Exact => Comparison::Exact,
        CompareMode::Jutge => Comparison::Jutge(JutgeRule::STANDARD),
    }
}

fn with_tolerance(comparison: Comparison, allowed_error: f64) -> Result<Comparison> {
    let tolerance = Some(allowed_error);
    match comparison {
        Comparison::Lines { .. } => Ok(Comparison::Lines { tolerance }),
        Comparison::Tokens { .. } => Ok(Comparison::Tokens { tolerance }),
        Comparison::Ending { answers, .. } => Ok(Comparison::Ending { tolerance, answers }),
        Comparison::Numbers { .. } => Ok(Comparison::Numbers { tolerance }),
        Comparison::Contains(_) => Ok(Comparison::Contains(Contains::new(tolerance))),
        Comparison::Icpc(rule) => Ok(Comparison::Icpc(rule.with_tolerance(allowed_error))),
        unsuitable_comparison => bail!(
            "--tolerance does not go with --compare {}; use lines or tokens",
            unsuitable_comparison.describe()
        ),
    }
}
