//! The `gen` command, which writes a set of cases with their answers, or prints one random input.
//!
//! A lab is an assignment of several problems. A request is what the command line says about a
//! problem, and a setup is that problem with all its settings. A set's manifest records how the set
//! was generated.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::cases::{self, CaseNaming, DEFAULT_COUNT, Manifest, SetSpec};
use crate::cli::flags::{ProblemArgs, enum_parser};
use crate::cli::session::Session;
use crate::cli::size_flags::SizeArgs;
use crate::cli::status::Status;
use crate::files;
use crate::pipeline::SetWriter;
use crate::problem::Problem;
use crate::resolve::{Lab, LabProblem, ProblemRequest, ProblemSetup};

/// Write a set of cases with their answers, or print one random input
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade gen --problem week3 --out week3/cases
  fleetgrade gen --problem ships --out cases")]
pub struct GenArgs {
    /// The folder for the set; without it, one input is printed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The same seed and flags give the same cases [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many cases [default: 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=50_000))]
    count: Option<u32>,
    /// For the cases that a seed used to give [default: that of the set in --out if it has this seed, else the newest]
    #[arg(long, value_name = "N")]
    generator_version: Option<u32>,
    /// How the files are named: NAME.in and NAME.out, or as a judge expects them
    #[arg(long, default_value = "flat", value_parser = enum_parser::<CaseNaming>(&["flat", "jutge", "icpc"]))]
    layout: CaseNaming,
    /// Add cases that catch small automatic changes to the reference solution
    #[arg(long)]
    mutants: bool,
    /// Replace the case files in a folder that holds other files
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    problem_args: ProblemArgs,
    #[command(flatten)]
    sizes: SizeArgs,
}

impl GenArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        // The teacher's generator and solution are really run, and no cached output is used.
        let request = session.request_with_fresh_runs(&self.problem_args);
        if let Some(lab) = Lab::find(&request, self.out.as_deref())? {
            self.generate_for_lab(session, &request, &lab)?;
        } else {
            let setup = ProblemSetup::open(&request, self.folder_of_earlier_set())?;
            self.generate(session, &setup, self.out.as_deref())?;
        }
        Ok(Status::Done)
    }

    /// A set that is already in `--out` records its problem, so `gen --out cases` can make it again
    /// with no `--problem`. Returns that folder, if it is to be consulted.
    fn folder_of_earlier_set(&self) -> Option<&Path> {
        // With both `--force` and `--problem`, the earlier set is replaced whatever its problem.
        if self.force && self.problem_args.problem.is_some() {
            return None;
        }
        self.out.as_deref().filter(|folder| folder.is_dir())
    }

    /// Writes a set for each of the lab's problems that has a generator.
    fn generate_for_lab(
        &self,
        session: &Session,
        lab_request: &ProblemRequest,
        lab: &Lab,
    ) -> Result<()> {
        // If `--out` is not the lab's own folder, each problem's set goes into a subfolder of it.
        let folder_outside_lab = match &self.out {
            Some(folder) if !files::is_same_file(folder, &lab.folder) => Some(folder),
            _ => None,
        };

        for lab_problem in &lab.problems {
            let name = &lab_problem.name;
            // `gen` has no `--cases` flag to name a folder of cases.
            let lab_cases_folder = None;
            // The settings file and the manifest in `context_folder` apply to this problem.
            let (request, context_folder) =
                lab.request_for(lab_request, lab_problem, lab_cases_folder)?;
            let setup = ProblemSetup::open(&request, context_folder.as_deref())?;
            let has_generator = setup.names_a_problem() && setup.problem()?.generator.is_some();
            if !has_generator {
                let note = format!("{name} has no generator, and keeps its cases");
                session.console.note(note);
                continue;
            }

            let set_folder = match folder_outside_lab {
                Some(parent) => parent.join(name),
                None => set_folder_inside_lab(lab_problem, &setup),
            };
            self.generate(session, &setup, Some(&set_folder))
                .with_context(|| format!("in {name}"))?;
        }
        Ok(())
    }

    /// Writes a set into `set_folder`. With no folder, prints one random input.
    fn generate(
        &self,
        session: &Session,
        setup: &ProblemSetup,
        set_folder: Option<&Path>,
    ) -> Result<()> {
        if set_folder.is_none() {
            ensure!(self.count.is_none(), "--count is for a set; add --out");
            ensure!(!self.mutants, "--mutants is for a set; add --out");
        }
        let problem = self.choose_generator_version(session, setup.problem()?, set_folder)?;
        let sizes = self.sizes.checked_for(&problem)?;
        let generator = cases::require_generator(&problem)?;
        if let Some(folder) = set_folder {
            cases::check_destination(folder, self.force)?;
        }

        let spec = SetSpec {
            seed: session.choose_seed(self.seed)?,
            count: self.count.map_or(DEFAULT_COUNT, |count| count as usize),
            sizes,
            catches_mutants: self.mutants,
        };
        if let Some(folder) = set_folder {
            let writer = SetWriter {
                machine: &session.machine,
                setup,
                naming: self.layout,
                log: session.console,
            };
            return writer.write(problem, &spec, folder);
        }
        // With no folder, a single input is printed.
        let case_index = 0;
        let input = cases::generate_single_input(generator, &spec, case_index)?;
        if !input.arguments.is_empty() {
            let line = input.arguments_line()?;
            session
                .console
                .note(format!("the arguments are: {}", line.trim_end()));
        }
        session.console.print_raw(input.stdin)
    }

    /// Gives the problem the generator version to use. A set that is generated again from the same
    /// seed keeps its version, so that its cases stay the same.
    fn choose_generator_version(
        &self,
        session: &Session,
        problem: Problem,
        set_folder: Option<&Path>,
    ) -> Result<Problem> {
        if let Some(version) = self.generator_version {
            return problem.with_generator_version(version);
        }
        let Some(earlier_version) = self.version_of_earlier_set(&problem, set_folder) else {
            return Ok(problem);
        };

        let newest_version = problem.generator_version();
        let earlier_problem = problem
            .with_generator_version(earlier_version)
            .context("the set cannot be made again as it was")?;
        if earlier_version < newest_version {
            session.console.note(format!(
                "keeping this set's generator version {earlier_version}; --generator-version \
                 {newest_version} gives newer cases of {}",
                earlier_problem.display_name()
            ));
        }
        Ok(earlier_problem)
    }

    /// The generator version of the set in the folder, if that set has this problem and this seed.
    fn version_of_earlier_set(&self, problem: &Problem, set_folder: Option<&Path>) -> Option<u32> {
        // A manifest that cannot be read is reported later, by `cases::check_destination`.
        let Ok(Some(manifest)) = Manifest::read(set_folder?) else {
            return None;
        };
        let is_same_set =
            manifest.problem == problem.display_name() && Some(manifest.seed) == self.seed;
        is_same_set.then_some(manifest.generator_version)
    }
}

/// The folder for the set of a lab's problem. That is `lab/ex1/cases` if `lab/ex1` holds the
/// problem's definition, such as its solution. If the problem is defined elsewhere, it is
/// `lab/ex1`.
fn set_folder_inside_lab(lab_problem: &LabProblem, setup: &ProblemSetup) -> PathBuf {
    if let Some(defining_folder) = &setup.problem_folder
        && files::is_same_file(defining_folder, &lab_problem.folder)
    {
        return lab_problem.folder.join("cases");
    }
    lab_problem.folder.clone()
}
