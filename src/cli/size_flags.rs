//! The flags that set the sizes of generated inputs, such as `--rows 3..8`.
//!
//! Each built-in problem declares the parameters of its generator, and each parameter becomes a
//! flag. clap's derive macros need a fixed list of flags, so its traits are implemented by hand.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::builtin::{self, Transport};
use crate::problem::{Problem, SizeBounds, SizeParameter, Span};

pub struct SizeArgs {
    /// The span (a range such as `3..8`) that the teacher gave for each parameter, by its name.
    spans: BTreeMap<&'static str, Span>,
}

impl SizeArgs {
    /// Returns the sizes, after checking that the problem's generator accepts them.
    pub fn checked_for(&self, problem: &Problem) -> Result<SizeBounds> {
        for (name, span) in &self.spans {
            check_span(problem, name, *span)?;
        }
        let sizes = SizeBounds(self.spans.clone());
        if let Some(generator) = &problem.generator {
            generator.check_sizes(&sizes)?;
        }
        Ok(sizes)
    }
}

fn check_span(problem: &Problem, flag_name: &str, span: Span) -> Result<()> {
    let problem_name = problem.display_name();
    let mut parameters = generator_parameters(problem).iter();
    let Some(parameter) = parameters.find(|parameter| parameter.name == flag_name) else {
        bail!("{problem_name} takes no --{flag_name}; see `fleetgrade problems {problem_name}`");
    };

    let allowed_range = &parameter.allowed;
    ensure!(
        allowed_range.contains(&span.min) && allowed_range.contains(&span.max),
        "--{flag_name} {span} is out of range; {problem_name} allows {}..{}",
        allowed_range.start(),
        allowed_range.end()
    );
    Ok(())
}

pub fn generator_parameters(problem: &Problem) -> &'static [SizeParameter] {
    match &problem.generator {
        Some(generator) => generator.parameters(),
        None => &[],
    }
}

struct SizeFlag {
    parameter: &'static SizeParameter,
    /// The first built-in problem that has this parameter. The flag's help names it.
    problem_name: String,
}

/// A flag for each parameter name that any built-in problem has.
fn all_size_flags() -> Vec<SizeFlag> {
    let mut flags: Vec<SizeFlag> = Vec::new();
    // The transport says how a game's players reach the referee, and has no bearing on sizes.
    let any_transport = Transport::default();
    for problem in builtin::all_problems(any_transport) {
        for parameter in generator_parameters(&problem) {
            let is_listed = flags
                .iter()
                .any(|flag| flag.parameter.name == parameter.name);
            if !is_listed {
                flags.push(SizeFlag {
                    parameter,
                    problem_name: problem.display_name().to_owned(),
                });
            }
        }
    }
    flags
}

impl SizeFlag {
    fn to_arg(&self) -> Arg {
        Arg::new(self.parameter.name)
            .long(self.parameter.name)
            .value_name("N|MIN..MAX")
            .help(format!("{} ({})", self.parameter.help, self.problem_name))
            .value_parser(clap::value_parser!(Span))
    }
}

impl Args for SizeArgs {
    fn augment_args(command: Command) -> Command {
        command.args(all_size_flags().iter().map(SizeFlag::to_arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SizeArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut spans = BTreeMap::new();
        for flag in all_size_flags() {
            let name = flag.parameter.name;
            if let Some(span) = matches.get_one::<Span>(name) {
                spans.insert(name, *span);
            }
        }
        Ok(Self { spans })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
