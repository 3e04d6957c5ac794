//! What a problem is. The rest of fleetgrade knows problems only through `Problem`.

mod abc184;
mod battlesalvo;
mod battleship;
mod flaw;
mod folder;
mod judging;
mod kit;
mod picture;
mod registry;
mod rng;
mod ships;
mod sizes;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::compare::Comparison;
use crate::tree::NamedFile;
use crate::verdict::Verdict;
pub use flaw::{Flaw, located};
pub use folder::{EXAMPLE, Workshop, describes_problem, jutge_parts, open_folder};
pub use judging::{Checker, Game, GameResult, Judging, Match, Part, Played, Referee, Ruling};
pub use picture::{Board, Picture};
pub use registry::{built_in, default_problem, named};
pub use rng::Rng;
pub use sizes::{Parameter, Sizes, Span};

/// Inputs and answers reach these methods in their clean form. A problem offers what it can: the
/// defaults are those of one that has only stored cases.
pub trait Problem: Send + Sync {
    fn about(&self) -> &About;

    /// A broken rule is a `Flaw` inside the error.
    fn validate(&self, _input: &[u8]) -> Result<Valid> {
        Ok(Valid::default())
    }

    /// Writes nothing unless the input is valid.
    fn solve(&self, _input: &[u8], _answer: &mut dyn Write) -> Result<()> {
        bail!("this problem has no reference solution; name one with --problem, or write the answer yourself")
    }

    fn judging(&self, _case_name: &str) -> Result<Judging> {
        Ok(Judging::Compare(self.about().comparison.clone()))
    }

    /// How the problem's own files divide the mark among these cases, if they do.
    fn parts(&self, _case_names: &[&str]) -> Result<Option<Vec<Part>>> {
        Ok(None)
    }

    /// Refuses sizes that no input can have, and says what would fit.
    fn check_sizes(&self, _sizes: &Sizes) -> Result<()> {
        Ok(())
    }

    fn obeys(&self, _input: &[u8], _sizes: &Sizes) -> bool {
        true
    }

    /// `None` if this draw gave no input of that kind within the sizes.
    fn generate(&self, _kind: Kind, _sizes: &Sizes, _dice: &mut Rng) -> Result<Option<Vec<u8>>> {
        bail!("this problem has no generator; name one as `generator` in its fleetgrade.toml")
    }

    /// Each boundary of the constraints, and whether the input reaches it.
    fn boundaries(&self, _input: &[u8]) -> Vec<(&'static str, bool)> {
        Vec::new()
    }

    /// What a program with all of these faults does on an input.
    fn imitate(&self, _forms: &[Form], _input: &[u8]) -> Result<Imitation> {
        Ok(Imitation::Unknown)
    }

    /// Simpler inputs, the boldest first. Some may be invalid.
    fn smaller<'a>(&'a self, _input: &[u8]) -> Box<dyn Iterator<Item = Smaller> + 'a> {
        Box::new(std::iter::empty())
    }

    /// The input as it stands when the answer reaches `answer_line`, or at its start.
    fn draw(&self, _input: &[u8], _answer_line: Option<usize>) -> Option<Picture> {
        None
    }

    /// The other editions of the same exercise.
    fn editions(&self) -> Vec<Edition> {
        Vec::new()
    }

    /// An input of any edition, as this edition writes it.
    fn adopt(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(input.to_vec())
    }
}

impl dyn Problem + '_ {
    pub fn answer(&self, input: &[u8]) -> Result<Vec<u8>> {
        let mut answer = Vec::new();
        self.solve(input, &mut answer)?;
        Ok(answer)
    }
}

/// The facts about a problem that need no computing.
#[derive(Clone, Debug)]
pub struct About {
    /// Empty for cases that belong to no known problem.
    pub name: String,
    pub title: String,
    pub statement: String,
    /// What students call their file for this problem.
    pub file_names: Vec<String>,
    pub time_limit: TimeLimit,
    pub memory_mib: f64,
    pub output_mib: Option<f64>,
    pub comparison: Comparison,
    pub parameters: &'static [Parameter],
    /// The published inputs.
    pub samples: &'static [&'static str],
    /// The names of the cases that the generator makes on purpose, the most telling first.
    pub recipes: Vec<&'static str>,
    pub mistakes: Vec<Mistake>,
    /// Solutions whose verdicts the problem declares.
    pub solutions: Vec<Solution>,
    pub opponents: &'static [&'static str],
    pub has_reference: bool,
    pub has_generator: bool,
    pub has_validator: bool,
    /// Whether a game stands in for answers.
    pub is_interactive: bool,
    /// Where a problem that is not built in lies.
    pub folder: Option<PathBuf>,
    /// Where its stored cases lie.
    pub case_folder: Option<PathBuf>,
    /// Changes with the content of the problem's own programs.
    pub identity: String,
}

impl Default for About {
    fn default() -> Self {
        Self {
            name: String::new(),
            title: String::new(),
            statement: String::new(),
            file_names: Vec::new(),
            time_limit: TimeLimit::Seconds(2.0),
            memory_mib: 256.0,
            output_mib: None,
            comparison: Comparison::LINES,
            parameters: &[],
            samples: &[],
            recipes: Vec::new(),
            mistakes: Vec::new(),
            solutions: Vec::new(),
            opponents: &[],
            has_reference: false,
            has_generator: false,
            has_validator: false,
            is_interactive: false,
            folder: None,
            case_folder: None,
            identity: String::new(),
        }
    }
}

impl About {
    /// Every form of every mistake.
    pub fn forms(&self) -> Vec<Form> {
        let forms_of =
            |(mistake, own): (usize, &Mistake)| (0..own.forms).map(move |form| Form { mistake, form });
        self.mistakes.iter().enumerate().flat_map(forms_of).collect()
    }
}

/// Stored cases with no rules behind them are a problem too.
impl Problem for About {
    fn about(&self) -> &About {
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TimeLimit {
    Seconds(f64),
    /// The slowest accepted solution's time, times `factor`, plus `margin`, rounded up to a multiple of `step`.
    FromSolutions {
        factor: f64,
        margin: f64,
        step: f64,
    },
}

#[derive(Debug, Default)]
pub struct Valid {
    /// What is valid under some readings of the statement only.
    pub warnings: Vec<Flaw>,
    /// The input laid out as the statement has it, where the file is laid out otherwise.
    pub tidied: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// By its position in `About::recipes`.
    Recipe(usize),
    /// From 1, tiny, to 100, large.
    Random { size: u32 },
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub name: String,
    pub advice: String,
    /// In how many natural ways it is modelled.
    pub forms: usize,
}

/// One way of making one mistake, by positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub mistake: usize,
    pub form: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Imitation {
    Prints(Vec<u8>),
    /// It fails, and what it prints is anybody's guess, as after writing past an array.
    Breaks,
    TooSlow,
    /// It may pass or fail.
    Unknown,
}

pub struct Smaller {
    pub input: Vec<u8>,
    /// False if it is a cutting that may quote the input it came from.
    pub is_new: bool,
}

pub struct Edition {
    pub problem: Arc<dyn Problem>,
    /// The mistakes that a solution to it amounts to.
    pub mistakes: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub files: Vec<NamedFile>,
    /// Every case gets one of these verdicts,
    pub permitted: Vec<Verdict>,
    /// and some case gets one of these.
    pub required: Vec<Verdict>,
}
