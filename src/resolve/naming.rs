//! Lets `--cases` and `--problem` each take what the other does.
//!
//! The two mean different things only when both are given. A value that is given alone is moved to
//! the flag that the rest of this folder expects it under.

use std::path::Path;

use super::layers::Layer;
use super::source::ProblemSource;
use crate::builtin::{self, Transport};
use crate::cases::{self, Manifest};
use crate::results::GradingFlags;

pub fn move_name_to_its_flag(flags: &mut GradingFlags) {
    match (&flags.cases, &flags.problem) {
        (Some(path), None) if names_only_a_problem(path) => {
            flags.problem = path.to_str().map(str::to_owned);
            flags.cases = None;
        }
        (None, Some(name)) if names_a_generated_set(name) => {
            flags.cases = flags.problem.take().map(Into::into);
        }
        _ => {}
    }
}

/// Whether this is a built-in problem, a zipped package, or a folder that only points to a problem.
fn names_only_a_problem(path: &Path) -> bool {
    let Some(name) = path.to_str() else {
        return false;
    };
    let is_built_in = builtin::problem_named(name, Transport::default()).is_ok();
    if !path.is_dir() {
        let source = ProblemSource::from_name(name, Path::new(""));
        return is_built_in || matches!(source, ProblemSource::Archive(_));
    }
    let Ok(Some(Layer { settings, .. })) = Layer::read_in_folder(path) else {
        return false;
    };
    !is_built_in
        && settings.problem.is_some()
        && !settings.cases.has_written_cases()
        && !settings.has_tests()
        && cases::find_cases(path).is_ok_and(|listing| listing.case_files.is_empty())
}

/// The manifest of such a set names its problem.
fn names_a_generated_set(name: &str) -> bool {
    match ProblemSource::from_name(name, Path::new("")) {
        ProblemSource::Folder(folder) => matches!(Manifest::read(&folder), Ok(Some(_))),
        _ => false,
    }
}
