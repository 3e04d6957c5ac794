//! The part of a submission that is graded for one problem.

use crate::problem::DeclaredSolution;
use crate::submission::Note;
use crate::tree::NamedFile;

#[derive(Clone, Default)]
pub struct Portion {
    pub files: Vec<NamedFile>,
    /// The file that the program starts in, where the teacher or a trial has settled that.
    pub entry: Option<String>,
    /// The names of the files that are other problems', and are here only to be imported.
    pub borrowed: Vec<String>,
    /// The names of its own files that other problems may use too.
    pub shared: Vec<String>,
    /// What was decided in sharing the files out.
    pub notes: Vec<Note>,
    /// Why the submission's files could not be had.
    pub refusal: Option<String>,
}

impl Portion {
    pub fn of_solution(solution: &DeclaredSolution) -> Self {
        // An entry point may be a class's name, which the usual choice finds.
        let entry = solution
            .entry
            .clone()
            .filter(|name| solution.files.iter().any(|file| file.name == *name));
        Self {
            files: solution.files.clone(),
            entry,
            ..Self::default()
        }
    }
}
