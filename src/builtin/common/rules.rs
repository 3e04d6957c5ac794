//! The trait that every built-in problem implements.
//!
//! A mistake is a known way for students to get a problem wrong, such as "off by one". A fault is
//! one exact form of a mistake, which the problem can inject into its solution to predict what a
//! student's program would print.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;

use super::case_maker::CaseMaker;
use super::reader::Reader;
use crate::problem::{Flaw, Imitation, Rng, SizeBounds, SizeParameter, TitleTable};

/// Everything that defines a built-in problem, in terms of its parsed input.
///
/// A teacher who gives the same seed must get the same cases, even years later. So `case_makers`
/// and `random_input` must never change. `MISTAKES` must not change either, because cases are also
/// chosen to catch the mistakes. To improve the cases, add a new list to `later_case_makers`, which
/// makes a new version of the generator.
pub trait Rules: Copy + Send + Sync + 'static {
    /// A parsed input. It displays in the layout that the statement prescribes.
    type Input: Display + 'static;
    type Fault: Copy + Send + Sync + 'static;

    const MISTAKES: &[KnownMistake<Self::Fault>];
    /// What each named case of any generator version tests, in words for a student.
    const CASE_TITLES: &TitleTable;
    /// The size flags that the problem offers, such as `--rows`.
    const PARAMETERS: &[SizeParameter] = &[];

    /// Reads an input, and checks it against the statement's constraints. A `Flaw` says which
    /// constraint is broken, and where.
    fn parse(&self, reader: &mut Reader) -> Result<Self::Input, Flaw>;

    /// Writes the right answer.
    fn solve(&self, input: &Self::Input, answer: &mut dyn Write) -> io::Result<()>;

    /// The named cases of generator version 1. A named case, such as `largest-answer`, tests one
    /// thing on purpose.
    fn case_makers(&self) -> Vec<CaseMaker<Self::Input>>;

    /// The named cases of each later generator version, starting with version 2.
    fn later_case_makers(&self) -> Vec<Vec<CaseMaker<Self::Input>>> {
        Vec::new()
    }

    /// Makes a random input, whose `size` goes from 1 (tiny) to 100 (large). Returns `None` if this
    /// attempt failed, for example because the ships did not fit on the grid.
    fn random_input(
        &self,
        size: u32,
        size_flags: &SizeBounds,
        rng: &mut Rng,
    ) -> Option<Self::Input>;

    /// Names each extreme that the constraints allow, and says whether the input reaches it.
    fn extremes_reached(&self, input: &Self::Input) -> Vec<(&'static str, bool)>;

    /// Predicts what a program with all of these faults does on the input.
    fn imitate(&self, faults: &[Self::Fault], input: &Self::Input) -> Imitation;

    /// Lists simpler inputs, starting with the biggest simplifications. Some may be invalid.
    fn simpler_inputs(&self, input: Self::Input) -> impl Iterator<Item = Self::Input>;

    /// An extra input that confirms that a program has the named mistake, and not another mistake
    /// that fails the same cases. For example, a program that tries every subset times out on this
    /// input, while a program that is merely slow passes it.
    fn input_to_confirm(&self, _mistake_name: &str) -> Option<Self::Input> {
        None
    }

    /// Refuses size flags that no input can satisfy.
    fn check_sizes(&self, _size_flags: &SizeBounds) -> Result<()> {
        Ok(())
    }

    /// Whether the input satisfies the size flags.
    fn fits_sizes(&self, _input: &Self::Input, _size_flags: &SizeBounds) -> bool {
        true
    }
}

/// An entry in a problem's list of mistakes.
pub struct KnownMistake<Fault: 'static> {
    pub name: &'static str,
    /// A hint for a student who has made the mistake.
    pub advice: &'static str,
    /// The different forms that the mistake takes.
    pub faults: &'static [Fault],
}

/// Includes the statement's sample inputs. `include_samples!(1, 2)` gives the texts of
/// `sample-1.in` and `sample-2.in`, from the `samples` folder beside the calling file.
macro_rules! include_samples {
    ($($number:literal),+) => {
        &[$(include_str!(concat!("samples/sample-", $number, ".in"))),+]
    };
}
pub(in crate::builtin) use include_samples;

/// Finds the first fault that matches a pattern, and returns a value from it.
///
/// For example, `find_fault!(faults, Fault::Goal(goal) => goal)` gives `Some(99)` if the list holds
/// `Fault::Goal(99)`, and `None` if it holds no `Fault::Goal`.
macro_rules! find_fault {
    ($faults:expr, $pattern:pat => $value:expr) => {
        $faults.iter().find_map(|fault| match *fault {
            $pattern => Some($value),
            _ => None,
        })
    };
}
pub(in crate::builtin) use find_fault;
