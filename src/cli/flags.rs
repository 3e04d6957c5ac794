//! The flags that several commands share.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, ColorChoice, Command, FromArgMatches, ValueEnum};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::builtin::{self, Transport};
use crate::marks::LateTerms;
use crate::moment::Moment;
use crate::problem::{Parameter, Problem, Sizes, Span};
use crate::resolve::{Fraction, MaxScore, Mebibytes, Mode, Percent, Seconds, late_terms};
use crate::sandbox::Sandbox;

#[derive(Args)]
#[command(next_help_heading = "Everywhere", next_display_order = 900)]
pub struct GlobalFlags {
    /// How many things to do at once [default: the available cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Neither read nor write the cache
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Print no progress or notes; warnings stay
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

#[derive(Args)]
pub struct FormatFlag {
    /// How to print the results
    #[arg(long, default_value = "table", ignore_case = true)]
    pub format: Format,
}

#[derive(Args, Default)]
pub struct ProblemFlags {
    /// A built-in problem, or a problem's folder [default: what the cases' manifest names, else ships]
    #[arg(long, value_name = "NAME|DIR")]
    pub problem: Option<String>,
    /// The settings [default: the fleetgrade.toml beside the cases]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// Flags that `fleetgrade.toml` has keys for.
#[derive(Args, Default, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[command(next_help_heading = "Judging")]
pub struct JudgingFlags {
    /// CPU time for each case, the same for every language [default: the problem's]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<Seconds>,
    /// Memory for each case [default: the problem's]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<Mebibytes>,
    /// Output for each case [default: the larger of 8 and twice the answer]
    #[arg(long, value_name = "MIB")]
    output_limit: Option<Mebibytes>,
    /// How outputs are compared [default: the problem's]
    #[arg(long, value_name = "MODE", value_parser = one_of::<Mode>(&["lines", "exact", "tokens", "jutge", "ending", "numbers"]))]
    compare: Option<Mode>,
    /// The absolute or relative error that a decimal number may have
    #[arg(long, value_name = "X")]
    tolerance: Option<Fraction>,
    /// The mark for passing everything [default: 100]
    #[arg(long, value_name = "X")]
    max_score: Option<MaxScore>,
    /// What a case earns that is right but for spacing or letter case [default: 0]
    #[arg(long, value_name = "FRACTION")]
    pe_credit: Option<Fraction>,
    /// Whether programs are confined; `require` refuses if a guard is missing [default: auto]
    #[arg(long, value_name = "WHEN", value_parser = one_of::<Sandbox>(&["auto", "require", "off"]))]
    sandbox: Option<Sandbox>,
    /// How a battlesalvo player reaches the referee [default: tcp]
    #[arg(long, value_name = "HOW", value_parser = one_of::<Transport>(&["tcp", "stdio"]))]
    transport: Option<Transport>,
    /// Run every case, even after timeouts on the five smallest
    #[arg(long)]
    run_all: bool,
    /// Grade each submission in the edition of the problem that it was written for
    #[arg(long)]
    any_edition: bool,
    /// Do not look for a smallest failing input
    #[arg(long)]
    no_shrink: bool,
    /// Do not look for the lines at which programs go wrong
    #[arg(long)]
    no_findings: bool,
}

#[derive(Args, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[command(next_help_heading = "Lateness")]
pub struct LatenessFlags {
    /// The deadline, as in 2026-03-01T23:59:00+01:00
    #[arg(long, value_name = "TIME")]
    due: Option<Moment>,
    /// The part of the mark that a late submission loses
    #[arg(long, value_name = "PERCENT")]
    late_penalty: Option<Percent>,
    /// The part that it loses for each day, or part of one
    #[arg(long, value_name = "PERCENT")]
    late_per_day: Option<Percent>,
}

impl LatenessFlags {
    pub fn terms(&self) -> LateTerms {
        late_terms(self.due, self.late_penalty, self.late_per_day)
    }
}

/// A flag whose values are spelt as the settings file spells them.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names)
        .try_map(|name| T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)))
}

/// One flag for each parameter that a built-in problem declares.
pub struct SizeFlags(Sizes);

fn parameters_of(problem: &Problem) -> &'static [Parameter] {
    problem
        .generator
        .as_ref()
        .map_or(&[], |generator| generator.parameters())
}

/// Each with the name of the first problem that has it.
fn parameters() -> Vec<(String, &'static Parameter)> {
    let mut all: Vec<(String, &Parameter)> = Vec::new();
    for problem in builtin::all(Transport::default()) {
        for parameter in parameters_of(&problem) {
            if all.iter().all(|(_, known)| known.name != parameter.name) {
                all.push((problem.label().to_owned(), parameter));
            }
        }
    }
    all
}

impl SizeFlags {
    pub fn for_problem(&self, problem: &Problem) -> Result<Sizes> {
        for (name, span) in &self.0.0 {
            let Some(Parameter { allowed, .. }) = parameters_of(problem)
                .iter()
                .find(|parameter| parameter.name == *name)
            else {
                bail!(
                    "{} takes no --{name}; see `fleetgrade problems {0}`",
                    problem.label()
                );
            };
            if !allowed.contains(&span.least) || !allowed.contains(&span.most) {
                bail!(
                    "--{name} {span} is out of range; {} allows {}..{}",
                    problem.label(),
                    allowed.start(),
                    allowed.end()
                );
            }
        }
        if let Some(generator) = &problem.generator {
            generator.check_sizes(&self.0)?;
        }
        Ok(self.0.clone())
    }
}

impl Args for SizeFlags {
    fn augment_args(command: Command) -> Command {
        command.args(parameters().into_iter().map(|(problem, parameter)| {
            let flag = Arg::new(parameter.name)
                .long(parameter.name)
                .value_name("N|MIN..MAX")
                .help_heading("Sizes");
            flag.help(format!("{} ({problem})", parameter.help))
                .value_parser(clap::value_parser!(Span))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SizeFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(_, parameter): (_, &Parameter)| {
            Some((parameter.name, *matches.get_one(parameter.name)?))
        };
        Ok(Self(Sizes(
            parameters().into_iter().filter_map(given).collect(),
        )))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
