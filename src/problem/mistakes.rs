//! The known ways of getting a problem wrong.
//!
//! Each mistake can be imitated: given an input, fleetgrade predicts what a program with that
//! mistake would do. This shows which cases catch the mistake, and which students have made it.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::case::{Expected, Invocation};

#[derive(Clone)]
pub struct Mistake {
    pub name: String,
    /// A hint for a student who has made the mistake.
    pub advice: String,
    pub imitator: Imitator,
    /// An input that confirms the diagnosis. A program with this mistake fails on it, and a program
    /// that only has similar symptoms passes.
    pub confirming_input: Option<Vec<u8>>,
}

impl Mistake {
    /// The number of forms of this mistake. A form is one particular way of making it.
    pub fn form_count(&self) -> usize {
        match self.imitator {
            Imitator::Model { forms, .. } => forms,
            Imitator::Program(_) => 1,
        }
    }

    pub fn is_modelled(&self) -> bool {
        matches!(self.imitator, Imitator::Model { .. })
    }
}

/// The code that imitates a mistake.
#[derive(Clone)]
pub enum Imitator {
    /// A built-in solution that can make mistakes on purpose. A problem has at most one such model.
    /// The mistakes that use it come first in the problem's list of mistakes.
    Model {
        model: Arc<dyn Model>,
        /// The number of forms of this mistake that the model knows.
        forms: usize,
    },
    /// A wrong program that the teacher wrote.
    Program(Arc<dyn WrongSolution>),
}

/// A solution into which any combination of mistakes can be injected.
pub trait Model: Send + Sync {
    /// Predicts what a program does on an input if it makes all of these mistakes at once.
    fn imitate(&self, forms: &[MistakeForm], input: &[u8]) -> Result<Imitation>;
}

/// A program that makes one mistake.
pub trait WrongSolution: Send + Sync {
    fn imitate(&self, input: &Invocation) -> Result<Imitation>;
}

/// One particular way of making a mistake. For example, "off by one" has two forms: one too many,
/// and one too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MistakeForm {
    /// An index into the problem's mistakes.
    pub mistake_index: usize,
    /// An index into the forms of that mistake.
    pub form_index: usize,
}

/// What a program with a mistake does on one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Imitation {
    /// The program prints these bytes and ends normally.
    Prints(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The program prints, and also writes files or ends with a special exit code.
    PrintsWithFilesOrExitCode(Expected),
    /// The program fails with unpredictable output, as after writing past the end of an array.
    FailsUnpredictably,
    TooSlow,
    /// The program may pass or fail.
    Unknown,
}
