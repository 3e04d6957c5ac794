use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cases::{self, DEFAULT_COUNT, Layout, SetSpec};
use crate::cli::Status;
use crate::cli::flags::{ProblemFlags, SizeFlags, one_of};
use crate::cli::session::Session;
use crate::explain::{Audit, Depth};
use crate::grade::{Exam, overruled};
use crate::{files, text};

/// Write a set of cases with their answers, or print one random input
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade gen --out cases
  fleetgrade gen --out small --seed 7 --count 20 --rows 3..8 --ship-len 1..3")]
pub struct Gen {
    /// The folder for the set; without it, one input is printed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The same seed and flags give the same cases [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many cases [default: 50]
    #[arg(long, value_name = "N", requires = "out", value_parser = clap::value_parser!(u32).range(1..=50_000))]
    count: Option<u32>,
    /// How the files are named: NAME.in and NAME.out, or as a judge expects them
    #[arg(long, default_value = "flat", value_parser = one_of::<Layout>(&["flat", "jutge", "icpc"]))]
    layout: Layout,
    /// Replace the case files in a folder that holds other files
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    sizes: SizeFlags,
}

impl Gen {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        // An earlier set in the folder names the problem, unless it is about to be replaced whatever it is.
        let earlier =
            self.out.as_deref().filter(|out| out.is_dir() && !(self.force && self.problem.problem.is_some()));
        let subject = session.subject(&self.problem, earlier)?;
        let problem = subject.problem_or_default();
        let sizes = self.sizes.for_problem(problem.about())?;
        problem.check_sizes(&sizes)?;
        self.out.iter().try_for_each(|out| cases::check_destination(out, self.force))?;
        let order = SetSpec {
            seed: session.seed(self.seed)?,
            count: self.count.map_or(DEFAULT_COUNT, |count| count as usize),
            sizes,
        };
        let Some(out) = &self.out else {
            console.emit(cases::random_input(&*problem, &order, 0)?)?;
            return Ok(Status::Done);
        };

        let list = cases::compose(&*problem, &order)?;
        let mut warnings = cases::generator_warnings(&*problem)?;
        warnings.extend(cases::checker_warning(&*problem, &list));
        let judging = overruled(problem.judging("")?, &subject.settings)?;
        warnings.extend(cases::sample_warnings(&*problem, &judging)?);
        let others = cases::write(out, &list, problem.about(), &judging, &order, self.layout)?;
        console.note(format!(
            "wrote {} of {} to {}",
            text::count(list.len(), "case"),
            problem.about().name,
            out.display()
        ));
        if !others.is_empty() {
            warnings.push(format!(
                "{} also holds cases that gen did not write: {}",
                files::name_of(out),
                text::list(others)
            ));
        }
        let audit =
            Exam::new(problem, list, &subject.settings).and_then(|exam| Audit::of(&exam, Depth::Survivors));
        warnings.extend(audit.map_or_else(
            |error| vec![format!("the set could not be audited: {error:#}")],
            |audit| audit.warnings(),
        ));
        console.warn_all(warnings);
        Ok(Status::Done)
    }
}
