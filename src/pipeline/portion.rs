//! A portion is the part of a submission that is graded for one problem. An assignment can have
//! several problems, and a submission's files are then split among them.

use crate::problem::DeclaredSolution;
use crate::submission::Note;
use crate::tree::NamedFile;

#[derive(Clone, Default)]
pub struct Portion {
    pub files: Vec<NamedFile>,
    /// The name of the file that the program starts in, if that is already known.
    pub entry_file: Option<String>,
    /// The names of the files that belong to other problems. This problem's program can import
    /// them, but none of them can be its `entry_file`.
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
        let mut entry_file = None;
        if let Some(entry_point) = &solution.entry_point
            && solution.files.iter().any(|file| file.name == *entry_point)
        {
            entry_file = Some(entry_point.clone());
        }
        Self {
            files: solution.files.clone(),
            entry_file,
            ..Self::default()
        }
    }
}
