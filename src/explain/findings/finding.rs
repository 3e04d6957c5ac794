//! What the search can find.

use serde::{Deserialize, Serialize};

use crate::languages::{CompilerWarning, Exception};
use crate::program::Place;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    /// The likeliest cause first.
    pub list: Vec<Finding>,
    pub dependence: Option<Dependence>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub defect: Defect,
    /// `None` only for a breach of a rule in a build that we have no lines for.
    pub place: Option<Place>,
    /// What the tool or the exception said, which may hold values from the case.
    pub detail: String,
    /// Whether a student may see that.
    pub is_public: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Defect {
    UnsetVariable {
        name: String,
        declared_on: usize,
        has_parts: bool,
    },
    UnsetMemory,
    BadIndex,
    NullPointer,
    StrayPointer,
    FreedMemory,
    Overlap,
    Overflow,
    DivisionByZero,
    MissingReturn,
    RunawayRecursion,
    HugeLocals,
    /// It does not end even on a tiny input.
    EndlessLoop,
    /// Either this loop or one around it does not.
    EndlessNest,
    /// It finishes no case, and none of them is tiny.
    NeverFinishes,
    /// It finishes other cases.
    Slow,
    Exception(Exception),
    Leak,
    Warning(CompilerWarning),
}

/// What the program's result depends on, besides its input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dependence {
    UnsetMemory { passes_with_zeros: bool },
    Optimiser { passes_without: bool },
}

impl Finding {
    pub(super) fn new(defect: Defect, place: Option<Place>, detail: &str) -> Self {
        Self {
            defect,
            place,
            detail: crate::text::one_line(detail.trim(), 200),
            is_public: false,
        }
    }
}

impl Findings {
    /// One to a line, and one of each defect.
    pub(super) fn add(&mut self, found: impl IntoIterator<Item = Finding>, is_public: bool) {
        for finding in found.into_iter().filter(|own| own.place.is_some()) {
            let finding = Finding {
                is_public,
                ..finding
            };
            match self
                .list
                .iter_mut()
                .find(|own| own.place == finding.place || own.defect == finding.defect)
            {
                Some(known) if is_public && !known.is_public && known.defect == finding.defect => {
                    *known = finding
                }
                Some(_) => {}
                None => self.list.push(finding),
            }
        }
    }
}
