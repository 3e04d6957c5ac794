//! The traits for the optional parts of a problem, such as its solution and its input generator.
//!
//! An `Invocation` is a case's input: its stdin, arguments and files. An `Expected` is the right
//! answer: its stdout, exit code and written files. A `Flaw` is a constraint that an input breaks.
//! Inputs and answers reach these parts with their encoding and line endings already normalised.

use std::io::Write;

use anyhow::Result;

use super::case::{Expected, Invocation};
use super::flaw::Flaw;
use super::picture::Picture;
use super::points::Part;
use super::rng::Rng;
use super::sizes::{SizeBounds, SizeParameter};
use crate::cache::Key;
use crate::sandbox::Dialogue;

/// The teacher's solution, which gives the right answer for an input.
pub trait Solver: Send + Sync {
    /// Computes the answer. For an invalid input, the error holds a `Flaw`.
    fn solve(&self, input: &Invocation) -> Result<Expected>;

    /// Computes an answer with the same kinds of content as a stored answer. For example, the new
    /// answer has an exit code or output files only if the stored answer has them.
    fn solve_like(&self, input: &Invocation, _stored: &Expected) -> Result<Expected> {
        self.solve(input)
    }

    /// Like `solve_like`, but an answer that was computed on an earlier day is never reused. An
    /// answer can depend on the date, as a person's age does.
    fn solve_today(&self, input: &Invocation, stored: &Expected) -> Result<Expected> {
        self.solve_like(input, stored)
    }

    /// What a terminal shows as the solution runs on this input, with the typed lines in place.
    fn dialogue(&self, _input: &Invocation) -> Result<Option<Dialogue>> {
        Ok(None)
    }

    /// A cache key that changes whenever an answer could change.
    fn key(&self) -> Result<Key>;

    /// Whether solving is cheap enough to check every stored answer before each grading.
    fn is_instant(&self) -> bool {
        false
    }

    /// Writes the answer's standard output to a stream. A solver whose answers can be too large for
    /// memory overrides this method.
    fn write_answer(&self, input: &Invocation, output: &mut dyn Write) -> Result<()> {
        let answer = self.solve(input)?;
        output.write_all(&answer.stdout)?;
        Ok(())
    }
}

/// Checks that an input keeps the constraints of the problem's statement.
pub trait Validator: Send + Sync {
    /// Checks one input. If the input breaks a constraint, the error holds a `Flaw`.
    fn validate(&self, input: &Invocation) -> Result<ValidInput>;

    /// Notes on what cannot be checked on this machine. Calling this may build a program.
    fn caveats(&self) -> Vec<String> {
        Vec::new()
    }

    /// Names each extreme that the constraints allow, such as "N = 1", and says whether the input
    /// reaches it.
    fn boundaries(&self, _input: &Invocation) -> Vec<(&str, bool)> {
        Vec::new()
    }

    /// The simple properties that an input has. This is `None` if they cannot be told.
    fn properties(&self, _input: &Invocation) -> Option<Vec<InputProperty>> {
        None
    }
}

/// Something that is true of some inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct InputProperty {
    pub simplicity: Simplicity,
    /// Words such as "`n` is 1". They quote no input.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Simplicity {
    /// Programs often overlook such inputs, so one failure is already a sign.
    EdgeCase,
    /// Many inputs have the property, so a few failures may share it by chance.
    Broad,
}

/// What a validator has to say about an input that it accepts.
#[derive(Debug, Default)]
pub struct ValidInput {
    /// The places where the input would be invalid under a stricter reading of the statement.
    pub warnings: Vec<Flaw>,
    /// The standard input with the spacing that the statement prescribes, if the file has another.
    pub tidied_input: Option<Vec<u8>>,
}

/// Makes inputs. `SizeBounds` holds the bounds that the teacher asked for, such as `--rows 3..10`.
pub trait Generator: Send + Sync {
    /// Makes one input. Returns `None` if these random numbers gave no input of the requested kind
    /// and sizes, in which case the caller may try again.
    fn generate(
        &self,
        kind: CaseKind,
        sizes: &SizeBounds,
        rng: &mut Rng,
    ) -> Result<Option<Invocation>>;

    /// Whether the generator is known to take all of its randomness from the seed.
    fn is_known_to_be_seeded(&self) -> bool {
        false
    }

    /// The names of the cases that each test one thing on purpose, such as `largest-answer`. The
    /// most useful cases come first.
    fn named_cases(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Says in words what one of the named cases tests, such as `largest-answer`. Students see this
    /// even for a hidden case, so it says nothing that depends on the seed.
    fn title_of_case(&self, _case_name: &str) -> Option<String> {
        None
    }

    /// The command-line flags for sizes, such as `--rows`, that this generator understands.
    fn parameters(&self) -> &'static [SizeParameter] {
        &[]
    }

    /// Refuses sizes that no input can have, with an error that says what would fit.
    fn check_sizes(&self, _sizes: &SizeBounds) -> Result<()> {
        Ok(())
    }

    /// What the teacher should know about the inputs that this generator can never make.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether an input is within the sizes.
    fn fits_sizes(&self, _input: &Invocation, _sizes: &SizeBounds) -> bool {
        true
    }

    /// Lists the features that set an input apart from other inputs, or returns `None` if the
    /// generator has no such list.
    ///
    /// A feature is a short text, such as one that says that the first number is negative. Small
    /// cases are chosen so that together they have many different features. That helps a generator
    /// which knows nothing about the answers, and so cannot aim its cases at likely mistakes.
    fn distinguishing_features(&self, _input: &Invocation) -> Option<Vec<String>> {
        None
    }
}

/// Which input a generator is asked to make.
#[derive(Clone, Copy, Debug)]
pub enum CaseKind {
    /// The case at this index in the generator's list of named cases.
    Named(usize),
    /// A random case, whose size goes from 1 (tiny) to 100 (large).
    Random { size: u32 },
}

/// Simplifies an input, so that a student can be shown a small case that their program fails.
pub trait Shrinker: Send + Sync {
    /// Lists simpler inputs, starting with the biggest simplifications. Some may be invalid.
    fn simpler_inputs<'a>(
        &'a self,
        input: &'a Invocation,
    ) -> Box<dyn Iterator<Item = SimplerInput> + 'a>;

    /// A cache key that changes whenever the list of simpler inputs could change.
    fn key(&self) -> Result<Key>;
}

/// One simpler input that a shrinker proposes.
pub struct SimplerInput {
    pub input: Invocation,
    /// Whether the input was written from scratch. If not, it was cut out of the original input's
    /// text. Showing it to a student could then reveal part of a hidden case.
    pub is_written_afresh: bool,
}

impl SimplerInput {
    /// Proposes `original` with a standard input that was written from scratch.
    pub fn with_new_stdin(original: &Invocation, stdin: Vec<u8>) -> Self {
        Self {
            // Any arguments and files are still those of the original.
            is_written_afresh: original.is_stdin_only(),
            ..Self::with_cut_stdin(original, stdin)
        }
    }

    /// Proposes `original` with a standard input that was cut out of its own.
    pub fn with_cut_stdin(original: &Invocation, stdin: Vec<u8>) -> Self {
        let input = Invocation {
            stdin,
            arguments: original.arguments.clone(),
            files: original.files.clone(),
            empty_folders: original.empty_folders.clone(),
        };
        Self {
            input,
            is_written_afresh: false,
        }
    }
}

/// Draws an input, such as a game's board.
pub trait Illustrator: Send + Sync {
    /// Draws the state that the input has reached at one point in the answer. For example, this may
    /// be the board after the move that the answer's third line reports.
    ///
    /// `answer_position` is a line and a column of the answer, both counted from 1. With `None`,
    /// the starting state is drawn.
    fn draw(&self, input: &[u8], answer_position: Option<(usize, usize)>) -> Option<Picture>;
}

/// Divides the points among the cases, as the files of a problem package prescribe.
pub trait Scoring: Send + Sync {
    fn parts(&self, case_names: &[&str]) -> Result<Vec<Part>>;
}
