//! What a case set can catch, why a program fails, and on how small an input.

mod audit;
mod hunt;
mod naming;
mod shrink;

use anyhow::Result;

use crate::grade::{Assessment, Contestant};
pub use audit::{Audit, Depth};
pub use hunt::Hunter;
use naming::Namer;

#[derive(Clone, Copy, PartialEq)]
pub enum Shrinking {
    Off,
    /// Every run of a program that times out takes the whole limit.
    ExceptTimeouts,
    Always,
}

pub struct Explainer {
    namer: Namer,
    shrinking: Shrinking,
}

impl Explainer {
    pub fn new(shrinking: Shrinking) -> Self {
        Self { namer: Namer::default(), shrinking }
    }

    pub fn explain(&self, contestant: &Contestant, assessment: &mut Assessment) -> Result<()> {
        if !assessment.outcomes.iter().any(|outcome| outcome.has_failed()) {
            return Ok(());
        }
        shrink::smallest_failure(contestant, assessment, self.shrinking)?;
        if !assessment.diagnosis.nondeterministic {
            self.namer.name(assessment)?;
        }
        Ok(())
    }
}
