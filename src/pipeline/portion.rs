//! A portion: the part of a submission that is graded for one problem.

use crate::problem::DeclaredSolution;
use crate::submission::Note;
use crate::tree::NamedFile;

#[derive(Clone, Default)]
pub struct Portion {
    pub files: Vec<NamedFile>,
    /// The name of the file that the program starts in, if that is already known.
    pub entry_file: Option<String>,
    /// The names of the files that belong to other problems. This problem's program may import
    /// them, but cannot start in one.
    pub import_only_files: Vec<String>,
    /// The names of the files that both this problem and other problems may use, such as a helper
    /// module.
    pub common_files: Vec<String>,
    /// Notes on how the files were split, such as "`final.py` was taken for ex2".
    pub notes: Vec<Note>,
    /// Why the submission could not be read, if it could not.
    pub read_error: Option<String>,
}

impl Portion {
    /// Treats a solution that comes with a problem package as if a student had handed it in.
    pub fn from_solution(solution: &DeclaredSolution) -> Self {
        // A package's entry point may be a file, such as `main.py`, or a class, such as `Main`. A
        // class is ignored here, and the starting file is then detected from the sources.
        let is_file_name = |name: &String| solution.files.iter().any(|file| file.name == *name);
        Self {
            files: solution.files.clone(),
            entry_file: solution.entry_point.clone().filter(is_file_name),
            ..Self::default()
        }
    }
}
