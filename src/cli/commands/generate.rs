use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::cases::{self, CaseNaming, DEFAULT_COUNT, Manifest, SetSpec, Unanswered};
use crate::cli::flags::{ProblemFlags, SizeFlags, one_of};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::{self, Audit, Depth};
use crate::grade::Suite;
use crate::problem::{Case, Problem};
use crate::resolve::{Exercise, Lab, Request};
use crate::tools::Reuse;
use crate::{files, pipeline, report, text};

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
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=50_000))]
    count: Option<u32>,
    /// For the cases that a seed used to give [default: that of the set in --out if it has this seed, else the newest]
    #[arg(long, value_name = "N")]
    generator_version: Option<u32>,
    /// How the files are named: NAME.in and NAME.out, or as a judge expects them
    #[arg(long, default_value = "flat", value_parser = one_of::<CaseNaming>(&["flat", "jutge", "icpc"]))]
    layout: CaseNaming,
    /// Add cases that catch small automatic changes to the reference solution
    #[arg(long)]
    mutants: bool,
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
        let request = Request {
            reuse: Reuse::Builds,
            ..session.request(&self.problem)
        };
        if let Some(lab) = Lab::find(&request, self.out.as_deref())? {
            return self.write_lab(session, &request, &lab);
        }
        // An earlier set in the folder names the problem, unless it is about to be replaced whatever it is.
        let earlier = self
            .out
            .as_deref()
            .filter(|out| out.is_dir() && !(self.force && self.problem.problem.is_some()));
        self.write(
            session,
            &Exercise::open(&request, earlier)?,
            self.out.as_deref(),
        )
    }

    /// A set for each problem that has a generator: in the lab's own folder, unless `--out` names another.
    fn write_lab(&self, session: &Session, request: &Request, lab: &Lab) -> Result<Status> {
        let elsewhere = self
            .out
            .as_ref()
            .filter(|out| !files::is_same(out, &lab.folder));
        for problem in &lab.problems {
            let (request, near) = lab.request(request, problem, None)?;
            let exercise = Exercise::open(&request, near.as_deref())?;
            if !exercise.names_a_problem() || exercise.problem()?.generator.is_none() {
                session.console.note(format!(
                    "{} has no generator, and keeps its cases",
                    problem.name
                ));
                continue;
            }
            let is_at_home = exercise
                .home
                .as_ref()
                .is_some_and(|home| files::is_same(home, &problem.folder));
            let in_place = if is_at_home {
                problem.folder.join("cases")
            } else {
                problem.folder.clone()
            };
            let out = elsewhere.map_or(in_place, |out| out.join(&problem.name));
            self.write(session, &exercise, Some(&out))
                .with_context(|| format!("in {}", problem.name))?;
        }
        Ok(Status::Done)
    }

    fn write(&self, session: &Session, exercise: &Exercise, out: Option<&Path>) -> Result<Status> {
        let console = session.console;
        ensure!(
            out.is_some() || self.count.is_none(),
            "--count is for a set; add --out"
        );
        ensure!(
            out.is_some() || !self.mutants,
            "--mutants is for a set; add --out"
        );
        let problem = self.in_its_version(session, exercise.problem()?, out)?;
        let sizes = self.sizes.for_problem(&problem)?;
        let generator = cases::generator_of(&problem)?;
        if let Some(out) = out {
            cases::check_destination(out, self.force)?;
        }
        let count = self.count.map_or(DEFAULT_COUNT, |count| count as usize);
        let spec = SetSpec {
            seed: session.seed(self.seed)?,
            count,
            sizes,
            catches_mutants: self.mutants,
        };
        let Some(out) = out else {
            console.emit(cases::random_input(generator, &spec, 0)?)?;
            return Ok(Status::Done);
        };

        let mut set =
            cases::compose(&problem, &spec).map_err(|error| with_input_saved(error, out))?;
        if self.mutants {
            set.extend(cases_for_mutants(
                session,
                exercise,
                &Suite::new(problem.clone(), set.clone())?,
                spec.seed,
            )?);
        }
        let mut warnings: Vec<String> = cases::generator_warning(generator)?
            .map(str::to_owned)
            .into_iter()
            .collect();
        warnings.extend(cases::checker_warning(&problem, &set));
        warnings.extend(cases::sample_warnings(&problem, &set));
        let others = cases::write(
            out,
            &set,
            &problem,
            exercise.home.as_deref(),
            &spec,
            self.layout,
        )?;
        console.note(format!(
            "wrote {} of {} to {}",
            text::count(set.len(), "case"),
            problem.label(),
            out.display()
        ));
        if !others.is_empty() {
            warnings.push(format!(
                "{} also holds cases that gen did not write: {}",
                files::name_of(out),
                text::list(others)
            ));
        }
        let audited = Suite::new(problem, set).and_then(|suite| {
            warnings.extend(pipeline::solution_warning(
                exercise,
                &session.machine,
                &suite,
            )?);
            Audit::of(&suite, Depth::Survivors)
        });
        match audited {
            Ok(audit) => warnings.extend(report::audit_warnings(&audit)),
            Err(error) => warnings.push(format!("the set could not be audited: {error:#}")),
        }
        console.warn_all(warnings);
        Ok(Status::Done)
    }

    /// A set that is made again keeps its generator version, and so its cases.
    fn in_its_version(
        &self,
        session: &Session,
        problem: Problem,
        out: Option<&Path>,
    ) -> Result<Problem> {
        if let Some(version) = self.generator_version {
            return problem.with_generator_version(version);
        }
        // A manifest that cannot be read is for `check_destination` to refuse.
        let earlier = out.and_then(|out| Manifest::read(out).ok()?);
        let Some(earlier) =
            earlier.filter(|own| own.problem == problem.label() && Some(own.seed) == self.seed)
        else {
            return Ok(problem);
        };
        let (version, newest) = (earlier.generator_version, problem.generator_version());
        let problem = problem
            .with_generator_version(version)
            .context("the set cannot be made again as it was")?;
        if version < newest {
            session.console.note(format!(
                "keeping this set's generator version {version}; --generator-version {newest} gives newer cases of {}",
                problem.label()
            ));
        }
        Ok(problem)
    }
}

fn cases_for_mutants(
    session: &Session,
    exercise: &Exercise,
    suite: &Suite,
    seed: u64,
) -> Result<Vec<Case>> {
    let (mutants, executor) =
        pipeline::mutants(exercise, &session.machine, suite, seed, session.console)?;
    let exposed = mutants.exposed();
    let cases = explain::fewest_cases(&exposed, &executor, suite)?;
    session.console.note(format!(
        "of {}, the set catches {}, and {} catch {} more; {} may be right, and `audit --mutants` shows them",
        text::count(mutants.tried, "mutant"),
        mutants.tried - mutants.survivors.len(),
        text::count(cases.len(), "added case"),
        exposed.len(),
        mutants.survivors.len() - exposed.len()
    ));
    Ok(cases
        .into_iter()
        .zip(1..)
        .map(|(case, number)| Case {
            name: format!("mutant-{number:03}"),
            ..case
        })
        .collect())
}

/// Keeps the input that the reference failed on beside the set's folder, under a name that is no case's.
fn with_input_saved(error: anyhow::Error, out: &Path) -> anyhow::Error {
    let Some(Unanswered { input, .. }) = error.downcast_ref() else {
        return error;
    };
    let path =
        files::folder_of(out).join(format!("failed-input-{}.txt", &files::hash([input])[..8]));
    match files::write(&path, input) {
        Ok(()) => anyhow::anyhow!("{error:#}\nThe input is saved as {}", path.display()),
        Err(unsaved) => anyhow::anyhow!("{error:#}\nThe input was not saved: {unsaved:#}"),
    }
}
