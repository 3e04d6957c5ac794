//! The parts that a problem may have. Inputs and answers reach them in their clean form.

use std::io::Write;

use anyhow::Result;

use super::case::{Expected, Invocation};
use super::flaw::Flaw;
use super::picture::Picture;
use super::points::Part;
use super::rng::Rng;
use super::sizes::{Parameter, Sizes};
use crate::cache::Key;

/// The reference solution. It refuses an invalid input with a `Flaw`.
pub trait Solver: Send + Sync {
    fn solve(&self, input: &Invocation) -> Result<Expected>;

    /// For a case whose `stored` answer may show that an exit code and files belong to it.
    fn solve_like(&self, input: &Invocation, _stored: &Expected) -> Result<Expected> {
        self.solve(input)
    }

    /// Changes with anything that could change an answer.
    fn key(&self) -> Result<Key>;

    /// Whether it is cheap enough to check every stored answer before each grading.
    fn is_instant(&self) -> bool {
        false
    }

    /// Writes the answer's standard output, which may be too large to hold.
    fn print(&self, input: &Invocation, output: &mut dyn Write) -> Result<()> {
        Ok(output.write_all(&self.solve(input)?.stdout)?)
    }
}

pub trait Validator: Send + Sync {
    /// A broken rule is a `Flaw` inside the error.
    fn validate(&self, input: &[u8]) -> Result<Valid>;

    /// What it leaves unchecked on this machine. Finding that out may build a program.
    fn caveats(&self) -> Vec<String> {
        Vec::new()
    }

    /// Each boundary of the constraints, and whether the input reaches it.
    fn boundaries(&self, _input: &[u8]) -> Vec<(&str, bool)> {
        Vec::new()
    }
}

#[derive(Debug, Default)]
pub struct Valid {
    /// What is valid under some readings of the statement only.
    pub warnings: Vec<Flaw>,
    /// The input laid out as the statement has it, where the file is laid out otherwise.
    pub tidied: Option<Vec<u8>>,
}

pub trait Generator: Send + Sync {
    /// `None` if this draw gave no input of that kind within the sizes.
    fn generate(&self, kind: CaseKind, sizes: &Sizes, rng: &mut Rng) -> Result<Option<Vec<u8>>>;

    /// Whether it is known to take its randomness from the seed, and from nothing else.
    fn is_known_to_be_seeded(&self) -> bool {
        false
    }

    /// The names of the cases that it makes on purpose, the most telling first.
    fn recipes(&self) -> Vec<&str> {
        Vec::new()
    }

    fn parameters(&self) -> &'static [Parameter] {
        &[]
    }

    /// Refuses sizes that no input can have, and says what would fit.
    fn check_sizes(&self, _sizes: &Sizes) -> Result<()> {
        Ok(())
    }

    fn obeys(&self, _input: &[u8], _sizes: &Sizes) -> bool {
        true
    }

    /// What sets an input apart, if the generator knows nothing of answers and so its small cases are
    /// to be chosen for variety.
    fn traits(&self, _input: &[u8]) -> Option<Vec<String>> {
        None
    }
}

#[derive(Clone, Copy, Debug)]
pub enum CaseKind {
    /// By its position in `Generator::recipes`.
    Recipe(usize),
    /// From 1, tiny, to 100, large.
    Random { size: u32 },
}

pub trait Shrinker: Send + Sync {
    /// Simpler inputs, the boldest first. Some may be invalid.
    fn smaller<'a>(&'a self, input: &[u8]) -> Box<dyn Iterator<Item = Smaller> + 'a>;

    /// Changes with anything that could change those inputs.
    fn key(&self) -> Result<Key>;
}

pub struct Smaller {
    pub input: Vec<u8>,
    /// False if it is a cutting that may quote the input it came from.
    pub is_new: bool,
}

pub trait Illustrator: Send + Sync {
    /// The input as it stands when the answer reaches a line and a column, both from 1, or at its start.
    fn draw(&self, input: &[u8], spot: Option<(usize, usize)>) -> Option<Picture>;
}

/// How a package's own files divide the mark.
pub trait Scoring: Send + Sync {
    fn parts(&self, case_names: &[&str]) -> Result<Vec<Part>>;
}
