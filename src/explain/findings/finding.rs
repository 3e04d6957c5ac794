//! A finding is a line at which a program goes wrong. Its defect says what is wrong there.

use serde::{Deserialize, Serialize};

use crate::compare::{Shape, WrongSpot};
use crate::languages::{CompilerWarning, Exception};
use crate::program::Place;
use crate::text;

const MAX_DETAIL_LENGTH: usize = 200;

/// This flag makes the compiler put zeros into local variables that are declared without a value.
pub const ZEROING_FLAG: &str = "-ftrivial-auto-var-init=zero";

/// The findings for one program.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    /// The likeliest cause of the failure comes first.
    pub list: Vec<Finding>,
    /// This is set if the program has undefined behaviour that changes its result.
    pub dependence: Option<Dependence>,
    /// Whether there is no finding because the program has a build of its own.
    pub is_hindered_by_own_build: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub defect: Defect,
    /// The student's file and line. This is `None` if the tool named no line of the student's.
    pub place: Option<Place>,
    /// The message of the tool or the exception, which may quote values from the case.
    pub detail: String,
    /// Whether the student may see `detail`. A detail from a hidden case is not public.
    pub is_public: bool,
    /// The input on which the program went wrong. A compiler's warning has none.
    pub input: Option<FindingInput>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindingInput {
    pub case_name: String,
    /// Whether the input is not the case's own, but the smallest that was made from it.
    pub is_shrunk: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Defect {
    /// A variable is read before it is given a value.
    UnsetVariable {
        name: String,
        /// The line of the variable's declaration.
        declared_on: usize,
        /// Whether the variable is an array or a structure.
        is_array_or_struct: bool,
    },
    /// Other memory, such as a block from `malloc`, is read before it is given a value.
    UnsetMemory,
    BadIndex,
    NullPointer,
    /// A pointer that points to no valid memory is used.
    StrayPointer,
    /// Memory is used after it was freed, or is freed twice.
    FreedMemory,
    /// The source and the destination of a copy overlap.
    Overlap,
    /// An integer overflows.
    Overflow,
    DivisionByZero,
    MissingReturn,
    /// Recursion overflows the stack.
    RunawayRecursion,
    /// Local variables overflow the stack.
    HugeLocals,
    /// This loop does not end, even on a tiny input.
    EndlessLoop,
    /// This loop is one of several nested loops, and one of them does not end.
    EndlessNest,
    /// The program timed out on every case. All the inputs are large, so it is unknown whether the
    /// program is endless or only slow.
    NeverFinishes,
    /// The program spends too long here, but finishes other cases.
    Slow,
    Exception(Exception),
    Leak,
    Warning(CompilerWarning),
    /// The input is used up, and this line waits for a last key.
    LastPause,
    /// This line is in a loop that goes on reading after the input has ended.
    ReadingLoop,
    WrongOutput(WrongOutput),
}

/// The statement at which an output goes wrong. The mistake itself may well be elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrongOutput {
    pub shape: Shape,
    pub role: Role,
    /// The variables of the statement, just before it ran. They come from the case.
    pub values: Vec<ShownValue>,
}

/// What a statement has to do with a wrong output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Printed(WrongSpot),
    /// It ended the student's function, and the teacher's code then printed the wrong part.
    ReturnedBefore,
    /// It was the last to run, and a part of the answer was never printed.
    EndedProgram,
    /// The same, in a function that the teacher's code called.
    EndedFunction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownValue {
    pub name: String,
    pub text: String,
}

/// Says what a program's result depends on besides its input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dependence {
    UnsetMemory(Zeroing),
    Optimiser {
        /// Whether the program passed a failed case once it was built without optimisation.
        passes_without_optimiser: bool,
    },
    /// The program uses memory that is not its own, and its result differs from run to run.
    StrayMemory,
}

/// What came of building a program with `ZEROING_FLAG`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Zeroing {
    /// The program then passed a case that it had failed.
    Passes,
    Fails,
    /// The compiler does not have the flag.
    Unsupported,
}

impl Finding {
    pub(super) fn new(defect: Defect, place: Option<Place>) -> Self {
        Self {
            defect,
            place,
            detail: String::new(),
            is_public: false,
            input: None,
        }
    }

    pub(super) fn with_detail(mut self, detail: &str) -> Self {
        self.detail = text::one_line(detail.trim(), MAX_DETAIL_LENGTH);
        self
    }
}

impl Findings {
    /// Records the likely cause of results that differ from run to run, if a finding shows one.
    /// That replaces any other, since such a program may pass under another build by mere luck.
    pub fn explain_varying_results(&mut self) {
        let uses_stray_memory = self.list.iter().any(|finding| {
            matches!(
                finding.defect,
                Defect::BadIndex | Defect::StrayPointer | Defect::FreedMemory
            )
        });
        if uses_stray_memory {
            self.dependence = Some(Dependence::StrayMemory);
        }
    }

    /// Adds a finding, unless it names no line. `is_public` says whether the student may see its
    /// detail.
    ///
    /// The list keeps only one finding for each line, and only one for each defect. So a finding is
    /// left out if the list already has its line or its defect.
    pub(super) fn add(&mut self, mut finding: Finding, is_public: bool) {
        if finding.place.is_none() {
            return;
        }
        finding.is_public = is_public;

        let similar_finding = self.list.iter_mut().find(|listed_finding| {
            listed_finding.place == finding.place || listed_finding.defect == finding.defect
        });
        let Some(listed_finding) = similar_finding else {
            self.list.push(finding);
            return;
        };
        // There is one exception. A public finding replaces a hidden finding of the same defect,
        // because the student can then be shown the detail.
        let has_same_defect = listed_finding.defect == finding.defect;
        let tells_student_more = finding.is_public && !listed_finding.is_public;
        if has_same_defect && tells_student_more {
            *listed_finding = finding;
        }
    }

    /// Says on which input the findings were made that name none yet.
    pub(super) fn name_input(&mut self, input: &FindingInput) {
        for finding in &mut self.list {
            finding.input.get_or_insert_with(|| input.clone());
        }
    }

    /// Adds a finding that quotes nothing from a hidden case.
    pub(super) fn add_public(&mut self, finding: Finding) {
        let is_public = true;
        self.add(finding, is_public);
    }
}
