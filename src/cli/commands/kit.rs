//! The `kit` command. A kit is a folder that the teacher gives to students, so that they can try
//! their programs on the public cases.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::flags::{
    CASES_HELP, JudgingArgs, ProblemArgs, cases_or_problem_required, grading_flags,
};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::kit::Kit;
use crate::pipeline::LoadedAssignment;
use crate::resolve::ProblemRequest;
use crate::{files, text};

const MAX_PATH_WIDTH: usize = 200;

/// Write a folder with which students can try their programs on the public cases
#[derive(Args)]
#[command(group = cases_or_problem_required())]
#[command(after_help = "Examples:
  fleetgrade kit --cases week3 --out week3-kit
  fleetgrade kit --cases cases --out kit --share-code")]
pub struct KitArgs {
    /// A new or empty folder for the kit
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, value_name = "DIR", help = CASES_HELP)]
    cases: Option<PathBuf>,
    /// Let students have your driver or checker, where the problem has one
    #[arg(long)]
    share_code: bool,
    #[command(flatten)]
    problem_args: ProblemArgs,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl KitArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let folder = self.out.display();

        // An earlier kit is never updated in place, since it may hold a case that the teacher has
        // since made hidden.
        let is_new_or_empty = !self.out.exists() || files::entries(&self.out)?.is_empty();
        ensure!(
            is_new_or_empty,
            "{folder} is not empty; choose another folder, or remove it"
        );

        let flags = grading_flags(self.cases.as_deref(), &self.problem_args, &self.judging)?;
        let mut assignment = session.load_assignment(&flags)?;
        // A kit holds copies of the public cases. fleetgrade searches all of a problem's subfolders
        // for cases, so a kit inside the problem's folder would make each public case count twice.
        ensure!(
            !is_inside_assignment(&self.out, &assignment)?,
            "{folder} lies inside the problem, whose cases it would double; choose a folder beside it"
        );

        // A kit needs a fixed time limit, but some problems derive theirs by timing their
        // solutions.
        assignment.measure_time_limits(console)?;
        let request = ProblemRequest::from_flags(&flags, &session.machine);
        let kit = Kit::build(&assignment, &request, self.share_code, console)?;
        kit.write(&self.out)?;

        let mut note = format!("wrote these in {folder}:\n");
        for path in kit.file_paths() {
            note += &format!("  {}\n", text::one_line(path, MAX_PATH_WIDTH));
        }
        note += "Students check themselves with:\n";
        note += &format!("  fleetgrade diff PROGRAM --cases {folder}");
        console.note(note);
        Ok(Status::Done)
    }
}

fn is_inside_assignment(folder: &Path, assignment: &LoadedAssignment) -> Result<bool> {
    // The nearest folder that exists has a real path, in which no `..` is left.
    let absolute_folder = std::path::absolute(folder)?;
    let mut real_paths = absolute_folder.ancestors().map(Path::canonicalize);
    let real_folder = real_paths.find_map(Result::ok).unwrap_or_default();
    for teacher_path in assignment.teacher_paths() {
        let mut ancestors = real_folder.ancestors();
        if ancestors.any(|ancestor| files::is_same_file(ancestor, &teacher_path)) {
            return Ok(true);
        }
    }
    Ok(false)
}
