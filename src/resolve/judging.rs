//! The comparison that the teacher chose, in place of the problem's own judging.

use anyhow::{Result, bail};

use super::settings::Settings;
use super::values::Mode;
use crate::compare::{Comparison, JutgeRule};
use crate::problem::Judging;

/// The problem's own judging, unless the teacher chose a comparison or a tolerance.
pub fn overruled(own: Judging, settings: &Settings) -> Result<Judging> {
    match (with_comparison(own, settings)?, &settings.extract) {
        (judging, None) => Ok(judging),
        (Judging::Compare(rest), Some(pattern)) => Ok(Judging::Compare(Comparison::Extract(
            pattern.clone(),
            Box::new(rest),
        ))),
        _ => bail!(
            "this problem is judged by a program, which takes no `extract`; remove it, or add `compare`"
        ),
    }
}

fn with_comparison(own: Judging, settings: &Settings) -> Result<Judging> {
    let own_tolerance = match &own {
        Judging::Compare(Comparison::Lines { tolerance } | Comparison::Tokens { tolerance }) => {
            *tolerance
        }
        _ => None,
    };
    let chosen = match (settings.compare, own) {
        (None, own) if settings.tolerance.is_none() => return Ok(own),
        (_, Judging::Play(_)) => {
            bail!(
                "this problem is interactive, so nothing is compared; drop --compare and --tolerance"
            )
        }
        (None, Judging::Check(_)) => {
            bail!(
                "this problem has a checker, which takes no --tolerance; add --compare to replace it"
            )
        }
        (None, Judging::Compare(comparison)) => comparison,
        (Some(Mode::Lines), _) => Comparison::Lines {
            tolerance: own_tolerance,
        },
        (Some(Mode::Tokens), _) => Comparison::Tokens {
            tolerance: own_tolerance,
        },
        (Some(Mode::Ending), _) => Comparison::Ending {
            tolerance: own_tolerance,
            answers: Default::default(),
        },
        (Some(Mode::Numbers), _) => Comparison::Numbers {
            tolerance: own_tolerance,
        },
        (Some(Mode::Exact), _) => Comparison::Exact,
        (Some(Mode::Jutge), _) => Comparison::Jutge(JutgeRule::STANDARD),
    };
    Ok(Judging::Compare(
        match (chosen, settings.tolerance.map(|tolerance| tolerance.0)) {
            (comparison, None) => comparison,
            (Comparison::Lines { .. }, tolerance) => Comparison::Lines { tolerance },
            (Comparison::Tokens { .. }, tolerance) => Comparison::Tokens { tolerance },
            (Comparison::Ending { answers, .. }, tolerance) => {
                Comparison::Ending { tolerance, answers }
            }
            (Comparison::Numbers { .. }, tolerance) => Comparison::Numbers { tolerance },
            (Comparison::Icpc(rule), Some(tolerance)) => {
                Comparison::Icpc(rule.with_tolerance(tolerance))
            }
            (other, _) => {
                bail!(
                    "--tolerance does not go with --compare {}; use lines or tokens",
                    other.describe()
                )
            }
        },
    ))
}
