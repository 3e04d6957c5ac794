//! Asks the framework which tests the teacher's files have.
//!
//! It is asked with no student's code at all, for which the language's runner makes stand-ins. Only
//! if the tests cannot be listed so is it asked again, with the solution.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::execute::{Executable, Executor};
use crate::files::MIB;
use crate::grade::ask_runner;
use crate::languages::TestName;
use crate::program::{Program, UnitTests};
use crate::sandbox::{Limits, interrupt, without_scratch_paths};
use crate::text;

const LISTING_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(120),
    idle: Duration::from_secs(60),
    memory: 1024 * MIB,
    output: 64 * MIB,
};
const MAX_ERROR_LINES: usize = 30;
const MAX_ERROR_BYTES: usize = 3000;

/// What a runner says of one file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileListing {
    pub file: String,
    pub tests: Vec<ListedTest>,
    /// The files that the tests need and nothing supplies, such as `calc.py`.
    pub absent: Vec<String>,
    /// Why the list is not whole, if it is not.
    pub error: String,
    /// Whether the file disables all its tests.
    pub is_skipped: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedTest {
    pub file: String,
    pub classes: Vec<String>,
    pub function: String,
    /// This counts the sets of parameters from 1, and is 0 if there are none.
    pub number: usize,
    pub selector: String,
    pub title: String,
    /// Only a doctest comes with its source.
    pub source: String,
    pub weight: Option<f64>,
    /// What Gradescope's `@visibility` says.
    pub is_visible: Option<bool>,
    pub is_disabled: bool,
}

impl ListedTest {
    pub fn place(&self) -> TestName<'_> {
        TestName {
            file: &self.file,
            classes: &self.classes,
            function: &self.function,
        }
    }

    /// A name such as `test_calc/TestAdd/test_zero`. A Java class is not repeated after its file.
    pub fn case_name(&self) -> String {
        let (stem, extension) = text::split_extension(text::base_name(&self.file));
        let is_named_after_class =
            extension == "java" && self.classes.first().is_some_and(|class| class == stem);
        let number = self.number.to_string();
        let mut parts = vec![stem];
        parts.extend(
            self.classes
                .iter()
                .skip(is_named_after_class.into())
                .map(String::as_str),
        );
        parts.extend([self.function.as_str(), &number]);
        parts.retain(|part| !matches!(*part, "" | "0"));
        parts.join("/")
    }
}

/// Lists each file of tests in `program`.
pub fn list_tests(
    program: Arc<Program>,
    tests: &UnitTests,
    executor: &Arc<Executor>,
) -> Result<Vec<FileListing>> {
    let built = Executable::new(program, executor);
    let key = built.key()?.extended_with("tests");
    let cache = &executor.machine.cache;
    if let Some(listings) = cache.get_value(&key) {
        return Ok(listings);
    }
    if let Some(message) = built.compile_error()? {
        bail!(
            "the solution does not compile:\n{}",
            built.program.restore_file_name(message)
        );
    }

    // No guess about trials may decide which tests there are, so a solution is loaded whole.
    let has_solution = built.program.student_sources().next().is_some();
    let whole = has_solution.then(|| built.with_whole_load(LISTING_LIMITS.cpu));
    let test_files = tests.all.files.par_iter().filter(|file| file.has_tests);
    let listings: Result<Vec<FileListing>> = test_files
        .map(|file| list_file(whole.as_ref().unwrap_or(&built), &file.name))
        .collect();
    interrupt::check()?;
    let listings = listings?;
    if listings.iter().all(|listing| listing.error.is_empty()) {
        cache.put_value(&key, &listings);
    }
    Ok(listings)
}

fn list_file(executable: &Executable, file: &str) -> Result<FileListing> {
    let (reply, run) =
        ask_runner::<FileListing>(executable, &format!("list {file}"), LISTING_LIMITS)?;
    let mut listing = reply.with_context(|| {
        let stderr = text::excerpt(
            without_scratch_paths(&run.stderr),
            MAX_ERROR_LINES,
            MAX_ERROR_BYTES,
        );
        format!(
            "the search for the tests in {file} {}\n{stderr}",
            run.ending.describe()
        )
    })?;
    file.clone_into(&mut listing.file);
    listing.error = text::excerpt(&listing.error, MAX_ERROR_LINES, MAX_ERROR_BYTES);
    Ok(listing)
}
