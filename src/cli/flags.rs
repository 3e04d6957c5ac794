//! The groups of flags that several commands share. The comment on each field is its help text.
//!
//! The help uses a few words of the project:
//! - A *manifest* is the file that records which problem a folder of cases was generated for.
//! - `ships` and `battlesalvo` are built-in problems. In `battlesalvo`, programs play a game.
//! - An *edition* of a problem poses the same task with another format of input or output.
//! - A *guard* is one of the sandbox's protections, such as keeping programs off the network.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ColorChoice, ValueEnum};
use serde::de::DeserializeOwned;
use serde::de::value::{self, StringDeserializer};

use crate::builtin::Transport;
use crate::moment::{Moment, Zone};
use crate::resolve::{self, CompareMode, Fraction, MaxScore, Mebibytes, Minutes, Percent, Seconds};
use crate::results::GradingFlags;
use crate::sandbox::SandboxMode;

/// A high display order, which puts the global flags last in each command's help.
const LAST_IN_HELP: usize = 900;

/// The help of `--cases`.
pub const CASES_HELP: &str = "What to test on: a folder of cases, a problem's folder, a lab, a package or a built-in problem";

/// The values of `--compare`. The mode `jutge` compares as the online judge Jutge.org does.
const COMPARE_MODES: &[&str] = &[
    "lines", "contains", "tokens", "exact", "jutge", "ending", "numbers",
];
pub const SANDBOX_MODES: &[&str] = &["auto", "require", "off"];

#[derive(Args)]
#[command(next_help_heading = "Everywhere", next_display_order = LAST_IN_HELP)]
pub struct GlobalArgs {
    /// How many things to do at once [default: the available cores]
    #[arg(long, short, global = true, hide_short_help = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Neither read nor write the cache
    #[arg(long, global = true, hide_short_help = true)]
    pub no_cache: bool,
    /// Print no progress or notes; warnings stay
    #[arg(long, short, global = true, hide_short_help = true)]
    pub quiet: bool,
    /// When to use colour
    #[arg(
        long,
        global = true,
        hide_short_help = true,
        value_name = "WHEN",
        default_value = "auto"
    )]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

#[derive(Args)]
pub struct FormatArgs {
    /// How to print the results
    #[arg(long, default_value = "table", ignore_case = true)]
    pub format: Format,
}

/// The format of a class's marks, where a repeated command may print less if none is asked for.
#[derive(Args)]
pub struct MarksFormatArgs {
    /// How to print all the results [default: a table, of only what is new if the command is repeated]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
}

impl MarksFormatArgs {
    /// A script may read the table of a command that earlier releases had, so in a pipe that table stays
    /// whole.
    pub fn prints_only_news(&self, is_released_command: bool) -> bool {
        self.format.is_none() && (!is_released_command || io::stdout().is_terminal())
    }
}

#[derive(Args, Clone, Default)]
pub struct ProblemArgs {
    /// A problem's folder, a package or a built-in problem [default: the one that the cases are for, else ships]
    #[arg(long, value_name = "NAME|DIR")]
    pub problem: Option<String>,
    /// The settings [default: the fleetgrade.toml beside the cases]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// Flags that are also settings. Each is serialised to the key of the same name in
/// `fleetgrade.toml`.
#[derive(Args, Default, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct JudgingArgs {
    /// Unit tests to use as the cases: a file or a folder for pytest, unittest, doctest or JUnit
    #[arg(long, value_name = "FILE|DIR")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tests: Vec<String>,

    /// CPU time for each case, the same for every language. The key `time-limit` differs: it gives Java twice as much, and Python three times [default: the problem's]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<Seconds>,
    /// Memory for each case [default: the problem's]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<Mebibytes>,
    /// Output for each case [default: the larger of 8 and twice the answer]
    #[arg(long, value_name = "MIB")]
    output_limit: Option<Mebibytes>,
    /// How outputs are compared [default: the problem's]
    #[arg(long, value_name = "MODE", value_parser = enum_parser::<CompareMode>(COMPARE_MODES))]
    compare: Option<CompareMode>,
    /// The absolute or relative error that a decimal number may have
    #[arg(long, value_name = "X")]
    tolerance: Option<Fraction>,
    /// The mark for passing everything [default: 100]
    #[arg(long, value_name = "X")]
    max_score: Option<MaxScore>,
    // "PE" stands for presentation error.
    /// What a case earns that is right but for spacing or letter case [default: 0]
    #[arg(long, value_name = "FRACTION")]
    pe_credit: Option<Fraction>,
    /// Whether programs are confined; `require` refuses if a guard is missing [default: auto]
    #[arg(long, value_name = "WHEN", value_parser = enum_parser::<SandboxMode>(SANDBOX_MODES))]
    sandbox: Option<SandboxMode>,
    /// How a battlesalvo player reaches the referee [default: tcp]
    #[arg(long, value_name = "HOW", value_parser = enum_parser::<Transport>(&["tcp", "stdio"]))]
    transport: Option<Transport>,
    // Normally, a program that times out on the five smallest cases is not run on the others.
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
pub struct LatenessArgs {
    /// The deadline, as in 2026-03-01T23:59:00+01:00
    #[arg(long, value_name = "TIME")]
    due: Option<Moment>,
    /// The time zone of the deadline and of times that name none, as in Europe/Madrid
    #[arg(long, value_name = "NAME")]
    zone: Option<Zone>,
    /// The minutes after any deadline that are not late
    #[arg(long, value_name = "MINUTES")]
    grace: Option<Minutes>,
    /// The part of the mark that a late submission loses
    #[arg(long, value_name = "PERCENT")]
    late_penalty: Option<Percent>,
    /// The part that it loses for each day, or part of one
    #[arg(long, value_name = "PERCENT")]
    late_per_day: Option<Percent>,
}

/// Gathers the flags that say what to run programs on, and how.
pub fn grading_flags(
    cases: Option<&Path>,
    problem_args: &ProblemArgs,
    judging: &JudgingArgs,
) -> anyhow::Result<GradingFlags> {
    let mut settings = toml::Table::try_from(judging)?;
    settings.retain(|_, value| value.as_bool() != Some(false));
    let mut flags = GradingFlags {
        cases: cases.map(Path::to_owned),
        problem: problem_args.problem.clone(),
        config: problem_args.config.clone(),
        settings,
        ..GradingFlags::default()
    };
    resolve::move_name_to_its_flag(&mut flags);
    Ok(flags)
}

/// Makes a command need `--cases`, `--problem` or `--tests`. The teacher may give several.
pub fn cases_or_problem_required() -> ArgGroup {
    ArgGroup::new("cases_or_problem")
        .args(["cases", "problem", "tests"])
        .required(true)
        .multiple(true)
}

/// Parses a flag whose value is one of `names`. Serde turns the name into an enum, so that the flag
/// and the settings file spell each value alike.
pub fn enum_parser<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(deserialize_name::<T>)
}

fn deserialize_name<T: DeserializeOwned>(name: String) -> Result<T, value::Error> {
    T::deserialize(StringDeserializer::new(name))
}
