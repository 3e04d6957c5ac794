//! What goes into the search for a submission's program, and what comes out of it.
//!
//! A submission may hold drafts, copies and helpers, so it can mean several programs. Each is a
//! *candidate*. The candidates are later run on the cases, and their results decide which counts.

use std::sync::Arc;

use super::recipe::Recipe;
use super::value::Program;
use crate::languages::Obstacle;

/// The largest number of programs that are tried for one submission.
pub const MAX_CANDIDATES: usize = 16;

/// The `name_rank` of a candidate whose name says nothing in its favour.
pub const LOWEST_NAME_RANK: u8 = 0;

/// What is known about a submission besides its files.
#[derive(Clone, Copy, Default)]
pub struct SelectionHints<'a> {
    /// The names by which this problem is known. With the name `ships`, a file called `ships.py` is
    /// taken to be meant for this problem.
    pub problem_names: &'a [String],
    /// The main file, if the teacher's settings name one for this student.
    pub entry_file: Option<&'a str>,
    /// The files and commands that the teacher adds to the submission, if any.
    pub recipe: Option<&'a Recipe>,
    /// The files that the student wrote for other problems of the assignment. A program is allowed
    /// to import these files, but not to start in them.
    pub import_only_files: &'a [String],
    /// The files of this problem that other problems may use too.
    pub common_files: &'a [String],
}

/// The programs that one submission could mean.
pub struct Candidates {
    /// The likeliest program comes first. The list is never empty.
    pub ranked: Vec<Candidate>,
    /// The number of programs that were left out because there were too many.
    pub untried_count: usize,
    /// The name of a file that may be the student's real program, and why it cannot be run here.
    pub obstructed_file: Option<(String, Obstacle)>,
}

impl Candidates {
    /// Whether only one program can be meant. A file that cannot be run here is no candidate, but
    /// it might be the student's real program, so it leaves a choice to make.
    pub fn leave_nothing_to_choose(&self) -> bool {
        self.ranked.len() == 1 && self.obstructed_file.is_none()
    }
}

pub struct Candidate {
    pub program: Arc<Program>,
    pub role: Role,
    /// How strongly the main file's name suggests that this candidate is the program to grade.
    /// Higher is stronger.
    pub name_rank: u8,
}

/// Why a candidate is on the list. Candidates are sorted by their roles, in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The candidate is an ordinary program.
    Ordinary,
    /// The candidate has the same main file as the likeliest candidate. But it is built with the
    /// named file, such as `stack_v2.c`, in place of a file that defines the same things.
    WithHelper(String),
    /// The main file is imported by another file, or holds unit tests.
    Module,
    /// The main file is a script beside source files, which it probably only builds or tests.
    Script,
    /// The main file's name is close to the name that the teacher asked for, as `sum (1).py` is to
    /// `sum.py`. The file with the exact name may be an untouched template.
    SimilarName,
    /// The main file does not have the name that the teacher asked for. Such a candidate is graded
    /// only if it passes every case, while the file with the right name passes none.
    OtherName,
    /// The candidate has the same code as another candidate, but can also read the student's trial
    /// inputs. Those are files that the student tried the program on, such as `input.txt`, and they
    /// are normally withheld.
    WithTrialInputs,
}

/// Why no program could be selected from a submission.
#[derive(Clone, Debug, PartialEq)]
pub enum SelectionFailure {
    /// None of the named files is a program.
    NoProgram(Vec<String>),
    /// Each of the named files is a program, and nothing shows which of them is meant.
    SeveralPrograms(Vec<String>),
    /// The settings name `entry` as the main file, but no program among `files` has that name.
    NoSuchEntry { entry: String, files: Vec<String> },
    /// The file may be the program, but it cannot be run here.
    Obstructed { file: String, obstacle: Obstacle },
}
