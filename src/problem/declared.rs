//! A package's own solutions, and what it says of them.

use globset::Glob;

use crate::tree::NamedFile;
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct DeclaredSolution {
    pub name: String,
    pub files: Vec<NamedFile>,
    pub entry: Option<String>,
    /// All of them must hold.
    pub expectations: Vec<Expectation>,
    pub sets_time_limit: bool,
}

/// An empty list of verdicts asks for nothing.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The cases or folders of cases that it is about, unless it is about all.
    pub cases: Option<Glob>,
    /// Every case gets one of these verdicts,
    pub permitted: Vec<Verdict>,
    /// and some case gets one of these.
    pub required: Vec<Verdict>,
    /// The least and the most.
    pub points: Option<(f64, f64)>,
    /// Part of what the checker says on some case.
    pub message: Option<String>,
    /// It earns less than all the points.
    pub is_partial: bool,
}

impl DeclaredSolution {
    pub fn new(name: String, files: Vec<NamedFile>) -> Self {
        Self {
            name,
            files,
            entry: None,
            expectations: Vec::new(),
            sets_time_limit: false,
        }
    }
}
