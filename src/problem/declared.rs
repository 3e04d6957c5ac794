//! The example solutions that come with a problem package, and the results that the package claims
//! for each. A package is a problem's folder in the format of another judge, such as Kattis.
//!
//! A package may include wrong solutions too, with a claim such as "this exceeds the time limit".

use globset::Glob;

use crate::tree::NamedFile;
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct DeclaredSolution {
    pub name: String,
    pub files: Vec<NamedFile>,
    /// The file or class at which the program starts, if the package names one.
    pub entry_point: Option<String>,
    /// The package's claims about this solution, all of which must hold.
    pub expectations: Vec<Expectation>,
    /// Whether this solution's running time is used to work out the problem's time limit.
    pub sets_time_limit: bool,
}

impl DeclaredSolution {
    pub fn new(name: String, files: Vec<NamedFile>) -> Self {
        Self {
            name,
            files,
            entry_point: None,
            expectations: Vec::new(),
            sets_time_limit: false,
        }
    }
}

/// One claim about how a solution does on the cases.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The cases or folders of cases that the claim is about. `None` means all cases.
    pub cases: Option<Glob>,
    /// Every case must get one of these verdicts. An empty list permits any verdict.
    pub permitted_verdicts: Vec<Verdict>,
    /// At least one case must get one of these verdicts. An empty list requires nothing.
    pub required_verdicts: Vec<Verdict>,
    /// The minimum and the maximum points that the solution may earn.
    pub points_range: Option<(f64, f64)>,
    /// Text that must appear in the checker's message for at least one case.
    pub message: Option<String>,
    /// Whether the solution must earn less than full points.
    pub is_partial: bool,
}
