//! Checks the settings of a problem whose cases are unit tests, and fills in what follows from that.

use anyhow::{Result, bail, ensure};

use super::settings::Settings;
use super::values::{Mebibytes, Seconds};

/// These keys are about inputs and outputs, or about another way to start a program.
#[rustfmt::skip]
const KEYS_NOT_FOR_TESTS: &[&str] = &[
    "calls", "driver", "join-driver", "run", "input", "arguments", "generator", "validator",
    "checker", "extra-cases", "wrong-solutions", "input-file", "output-file", "extract", "echo",
    "compare", "tolerance",
];
/// A lab may set these for all its problems, some of which have no outputs to compare.
pub const COMPARING_KEYS: &[&str] = &["compare", "tolerance", "echo", "extract"];
/// The command that runs all the tests may have to compile them, so its usual limits are wide.
const COMMAND_SECONDS: f64 = 60.0;
const COMMAND_MEBIBYTES: f64 = 2048.0;

pub fn adjust_for_tests(settings: &mut Settings) -> Result<()> {
    ensure!(
        settings.test_command.is_some() == settings.test_report.is_some(),
        "{}: `test-command` and `test-report` go together; add the other",
        settings.describe_origin(if settings.is_given("test-report") {
            "test-report"
        } else {
            "test-command"
        })
    );
    if !settings.has_tests() {
        return Ok(());
    }
    refuse_keys_for_other_cases(settings)?;
    // No test stands for the others, and none has an input to cut down.
    settings.run_all = true;
    settings.no_shrink = true;
    if settings.test_command.is_none() {
        return Ok(());
    }

    ensure!(
        settings.solution.is_some(),
        "{}: `test-command` needs a `solution`, whose report lists the tests; name one",
        settings.describe_origin("test-command")
    );
    settings.no_findings = true;
    settings.time_limit = settings
        .time_limit
        .or(Seconds::try_from(COMMAND_SECONDS).ok());
    settings.memory_limit = settings
        .memory_limit
        .or(Mebibytes::try_from(COMMAND_MEBIBYTES).ok());
    Ok(())
}

fn refuse_keys_for_other_cases(settings: &Settings) -> Result<()> {
    let tests_key = if settings.test_command.is_some() {
        "test-command"
    } else {
        "tests"
    };
    let is_own_key = |key: &&&str| {
        let is_shared = COMPARING_KEYS.contains(key)
            && settings.file_that_sets(key) != settings.file_that_sets(tests_key);
        settings.is_given(key) && !is_shared
    };
    let needless_build =
        (settings.build.is_some() && settings.test_command.is_none()).then_some(&"build");
    if let Some(key) = KEYS_NOT_FOR_TESTS
        .iter()
        .find(is_own_key)
        .or(needless_build)
    {
        bail!(
            "{}: `{key}` does not go with `{tests_key}`; remove it, or make a lab of two problems",
            settings.describe_origin(key)
        );
    }
    ensure!(
        !settings.cases.has_written_cases(),
        "{}: a case with an input or an output does not go with `{tests_key}`; remove it, or make a \
         lab of two problems",
        settings.describe_origin("cases")
    );
    Ok(())
}
