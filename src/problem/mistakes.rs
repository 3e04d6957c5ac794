//! The known ways of getting a problem wrong.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::case::{Expected, Invocation};

#[derive(Clone)]
pub struct Mistake {
    pub name: String,
    pub advice: String,
    pub imitator: Imitator,
    /// An input that this mistake fails, and that programs which only resemble it pass.
    pub witness: Option<Vec<u8>>,
}

/// What shows how a program with the mistake behaves.
#[derive(Clone)]
pub enum Imitator {
    /// One model serves all of a problem's modelled mistakes, which come first in its list.
    Model {
        model: Arc<dyn Model>,
        forms: usize,
    },
    Program(Arc<dyn WrongSolution>),
}

pub trait Model: Send + Sync {
    /// What a program with all of these faults does on an input.
    fn imitate(&self, forms: &[Form], input: &[u8]) -> Result<Imitation>;
}

pub trait WrongSolution: Send + Sync {
    fn imitate(&self, input: &Invocation) -> Result<Imitation>;
}

/// One way of making one mistake, by positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub mistake: usize,
    pub form: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Imitation {
    Prints(#[serde(with = "serde_bytes")] Vec<u8>),
    /// It also writes files, or ends with an exit code of its own.
    Does(Expected),
    /// It fails, and what it prints is anybody's guess, as after writing past an array.
    Breaks,
    TooSlow,
    /// It may pass or fail.
    Unknown,
}

impl Mistake {
    /// In how many natural ways it is imitated.
    pub fn forms(&self) -> usize {
        match self.imitator {
            Imitator::Model { forms, .. } => forms,
            Imitator::Program(_) => 1,
        }
    }

    pub fn is_modelled(&self) -> bool {
        matches!(self.imitator, Imitator::Model { .. })
    }
}
