//! Lets `--cases` and `--problem` each take what the other does.
//!
//! `--problem` takes a folder of cases by itself. A problem that is given to `--cases` is moved to
//! `--problem`, where the rest of this folder expects it.

use std::path::Path;

use super::layers::Layer;
use super::source::ProblemSource;
use crate::builtin;
use crate::cases::{self, Manifest};
use crate::files;
use crate::results::GradingFlags;

pub fn move_name_to_its_flag(flags: &mut GradingFlags) {
    if flags.problem.is_none()
        && let Some(path) = flags.cases.take_if(|path| names_only_a_problem(path))
    {
        flags.problem = path.to_str().map(str::to_owned);
    }
}

/// `--problem` takes the cases of a generated set, and does not follow its manifest to the problem.
/// Release 0.1 did the same, so that is kept, and said.
pub fn warning_about_set_as_problem(flags: &GradingFlags) -> Option<String> {
    let (None, Some(name)) = (&flags.cases, &flags.problem) else {
        return None;
    };
    let ProblemSource::Folder(folder) = ProblemSource::from_name(name, Path::new("")) else {
        return None;
    };
    let manifest = Manifest::read(&folder).ok()??;
    let problem_folder = folder.join(manifest.problem_folder?);
    (!files::is_same_file(&problem_folder, &folder)).then(|| {
        format!(
            "--problem {name} leaves out the settings of {}, for which these cases were made. \
             --cases {name} applies them",
            manifest.problem
        )
    })
}

/// Whether this is a built-in problem, a zipped package, or a folder that only points to a problem.
fn names_only_a_problem(path: &Path) -> bool {
    let Some(name) = path.to_str() else {
        return false;
    };
    let is_built_in = builtin::has_problem_named(name);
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
