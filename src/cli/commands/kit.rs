use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use crate::cli::flags::{JudgingFlags, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::Coursework;
use crate::resolve::Cases;
use crate::{files, kit, text};

/// Write a folder with which students can try their programs on the public cases
#[derive(Args)]
#[command(group = ArgGroup::new("exercise").args(["cases", "problem"]).required(true).multiple(true), after_help = "Examples:
  fleetgrade kit --problem week3 --out week3-kit
  fleetgrade kit --cases cases --out kit --share-code")]
pub struct Kit {
    /// A new or empty folder for the kit
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The folder of cases [default: the problem's own set]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Let students have your driver or checker, where the problem has one
    #[arg(long)]
    share_code: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Kit {
    pub fn run(self, session: &Session) -> Result<Status> {
        let (console, out) = (session.console, self.out.display());
        // What an earlier kit left may be hidden by now.
        let is_free = !self.out.exists() || files::entries(&self.out)?.is_empty();
        ensure!(
            is_free,
            "{out} is not empty; choose another folder, or remove it"
        );
        let request = session.request(&self.problem).with_flags(&self.judging)?;
        let mut work =
            Coursework::open(&request, Cases::in_folder(self.cases.as_deref()), console)?;
        let place = std::path::absolute(&self.out)?;
        let is_inside = |own: &PathBuf| place.ancestors().any(|above| files::is_same(above, own));
        ensure!(
            !work.teacher_paths().iter().any(is_inside),
            "{out} lies inside the problem, whose cases it would double; choose a folder beside it"
        );
        work.settle_time_limits(console)?;
        let kit = kit::Kit::of(&work, &request, self.share_code, console)?;
        kit.write(&self.out)?;
        let names: String = kit
            .names()
            .map(|name| format!("  {}\n", text::one_line(name, 200)))
            .collect();
        console.note(format!("wrote these in {out}:\n{names}Students check themselves with:\n  fleetgrade diff PROGRAM --cases {out}"));
        Ok(Status::Done)
    }
}
