//! Gathers the files and the settings of one problem for a kit.
//!
//! A kit is a folder with which students can try their programs on the public cases. A package is
//! a problem in the format of ICPC or of Jutge.org.
//!
//! Judging can need code of the teacher's: a driver calls the student's functions, a checker judges
//! an output, and an interactor talks with the student's program while it runs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml::{Table, Value, toml};

use super::case_tables::{fits_in_files, public_case_tables};
use super::languages::language_settings;
use super::libraries::{self, Libraries, refuse_teacher_paths};
use super::secrets::Secrets;
use crate::builtin;
use crate::files::{self, DATA_LIMIT};
use crate::log::Log;
use crate::pipeline::LoadedProblem;
use crate::problem::{Case, Judging, Problem};
use crate::resolve::COMPARING_KEYS;
use crate::tools::files_in_use;
use crate::tree::NamedFile;
use crate::{cases, text};

/// The settings that affect a verdict and name no file of the teacher's. They are copied unchanged.
const COPIED_KEYS: &[&str] = &[
    "compare",
    "tolerance",
    "extract",
    "credit",
    "exit-code",
    "transport",
    "run-all",
    "any-edition",
    "submit",
    "join-driver",
    "calls",
    "build",
    "run",
    "input-file",
    "output-file",
    "rules",
    "checker-convention",
];

/// The folder of a kit that holds the public copy of unit tests.
const TESTS_FOLDER: &str = "given";

/// One problem's part of a kit.
#[derive(Default)]
pub struct PackedProblem {
    pub contents_by_path: BTreeMap<String, Vec<u8>>,
    /// The keys for the problem's `fleetgrade.toml`.
    pub settings: Table,
}

/// Packs one problem. If judging needs the teacher's code, this fails unless `may_share_code` is
/// set.
pub fn pack_problem(
    problem: &LoadedProblem,
    may_share_code: bool,
    log: &dyn Log,
) -> Result<PackedProblem> {
    let secrets = Secrets::collect(problem)?;
    let needed_code = teacher_code_needed(problem);
    ensure!(
        needed_code.is_empty() || may_share_code,
        "a kit would need your {}; add --share-code if students may read it",
        needed_code.join(" and ")
    );

    let mut packer = Packer {
        problem,
        secrets,
        packed_problem: PackedProblem::default(),
    };
    if problem.definition().has_unit_tests() {
        packer.add_public_tests()?;
    } else {
        packer.add_public_cases()?;
    }
    packer.add_settings();
    packer.add_teacher_files()?;
    packer.add_languages(log)?;
    packer.add_statement()?;

    // The comparison `ending` accepts an output that ends with the right answer, such as `prime`.
    // It rejects `not prime` only because it knows that as the answer to another case. A kit lacks
    // the hidden cases' answers, so it can accept an output that the real grading rejects.
    if let Judging::Compare(comparison) = &problem.definition().judging
        && comparison.needs_all_answers()
    {
        log.warn(&format!(
            "`{}` also refuses a hidden case's answer beside the right one, which a kit cannot know",
            comparison.describe()
        ));
    }
    Ok(packer.packed_problem)
}

/// Names the kinds of the teacher's programs without which the problem cannot be judged.
fn teacher_code_needed(problem: &LoadedProblem) -> Vec<&'static str> {
    let definition = problem.definition();
    // The recipe lists the teacher's files that are added to every submission.
    let recipe = problem.recipe();
    let has_driver_for_some_language = recipe
        .by_language
        .values()
        .any(|language_recipe| !language_recipe.drivers.is_empty());

    let mut kinds = Vec::new();
    if !recipe.drivers.is_empty() || has_driver_for_some_language {
        kinds.push("driver");
    }
    if matches!(definition.judging, Judging::Check(_)) {
        kinds.push("checker");
    }
    // Every interactive problem has a referee. Unless the problem is built in, the referee is the
    // teacher's interactor.
    let is_interactive = definition.referee().is_some();
    if is_interactive && !is_built_in(definition) {
        kinds.push("interactor");
    }
    kinds
}

/// Whether the problem comes with fleetgrade, so that students have it already. The name alone does
/// not settle that, since a teacher may give a problem the name of a built-in one.
fn is_built_in(problem: &Problem) -> bool {
    // Only the referee of a built-in game lists its opponents.
    let has_built_in_solver = problem.has_built_in_solution();
    let has_built_in_opponents = problem
        .referee()
        .is_some_and(|referee| !referee.opponents().is_empty());
    (has_built_in_solver || has_built_in_opponents)
        && builtin::has_problem_named(problem.display_name())
}

struct Packer<'a> {
    problem: &'a LoadedProblem,
    /// The teacher's secret files, such as hidden cases. Every copied file is checked against them.
    secrets: Secrets,
    packed_problem: PackedProblem,
}

impl Packer<'_> {
    fn add_public_cases(&mut self) -> Result<()> {
        let folder_prefix = match &self.problem.setup().package {
            Some(package) => package.case_prefix(),
            None => "",
        };
        let is_interactive = self.problem.definition().referee().is_some();

        let public_cases: Vec<&Case> = self
            .problem
            .suite
            .cases()
            .filter(|case| case.is_public())
            .collect();
        ensure!(
            !public_cases.is_empty(),
            "no case is public; add one whose name starts with `sample`, and run `gen` again if \
             the set is generated"
        );
        for case in public_cases.into_iter().filter(|case| fits_in_files(case)) {
            if case.expected.stderr.is_some() {
                self.set("compare-stderr", true);
            }
            // An interactive case needs no answer file, and gets one only if it has an answer.
            let has_answer = !case.expected.stdout.is_empty();
            let needs_answer_file = has_answer || !is_interactive;
            for (name, bytes) in cases::files_to_store(case, needs_answer_file)? {
                self.add_file(format!("{folder_prefix}{name}"), bytes);
            }
        }
        let tables = public_case_tables(self.problem)?;
        if !tables.is_empty() {
            self.set("cases", tables);
        }
        Ok(())
    }

    fn add_public_tests(&mut self) -> Result<()> {
        let recipe = self.problem.recipe();
        let tests = recipe.tests.as_ref().context(
            "fleetgrade cannot take the hidden tests out of the files of a `test-command`, so it \
             makes no kit; give students your public tests with that command",
        )?;
        let public = tests.public.as_ref().context(
            "no test is public; name one like `test_sample_zero`, or set `public = true` for it \
             under [cases]",
        )?;

        let mut listed_paths = Vec::new();
        for file in &public.files {
            let path = format!("{TESTS_FOLDER}/{}", file.name);
            self.secrets
                .refuse_copy_of_secret(&file.name, file.text.as_bytes())?;
            self.add_file(path.clone(), file.text.clone().into_bytes());
            listed_paths.extend(file.has_tests.then_some(path));
        }
        self.copy_files(TESTS_FOLDER, &public.data)?;
        listed_paths.extend(
            public
                .data
                .iter()
                .map(|file| format!("{TESTS_FOLDER}/{}", file.name)),
        );
        self.set("tests", listed_paths);
        // The public tests alone may not show which files students write.
        self.set("submit", recipe.submit.patterns().to_vec());
        self.set("cases", public_case_tables(self.problem)?);
        Ok(())
    }

    fn add_settings(&mut self) {
        let definition = self.problem.definition();
        for &key in COPIED_KEYS {
            let is_set = self.packed_problem.settings.contains_key(key);
            // A lab may have handed down a way to compare outputs, which means nothing to unit tests.
            let is_idle = definition.has_unit_tests() && COMPARING_KEYS.contains(&key);
            if !is_set
                && !is_idle
                && let Some(value) = self.problem.settings().table.get(key)
            {
                self.set(key, value.clone());
            }
        }

        // The key `problem` selects a built-in problem, while `name` only says what it is called.
        if is_built_in(definition) {
            self.set("problem", definition.display_name());
        } else if let Some(name) = &definition.name {
            self.set("name", name.as_str());
        }

        self.set("time-limit", definition.limits.seconds());
        self.set("memory-limit", definition.limits.memory_mib);
        if let Some(mebibytes) = definition.limits.output_mib {
            self.set("output-limit", mebibytes);
        }
        // A package's own scoring gives no points for samples, and a kit has only samples. So every
        // case ("*") is given the weight 1 instead.
        if definition.scoring.is_some() {
            self.set("weights", toml! { "*" = 1 });
        }
    }

    /// Adds the files that judging needs: the package's, the provided files, drivers and checker.
    fn add_teacher_files(&mut self) -> Result<()> {
        let setup = self.problem.setup();
        if let Some(package) = &setup.package {
            let top_folder = "";
            self.copy_files(top_folder, &package.files_for_judging()?)?;
        }
        self.add_files_of_setting("provide", "provided", &setup.recipe.provided_files)?;
        self.add_files_of_setting("driver", "driver", &setup.recipe.drivers)?;
        self.add_checker()
    }

    /// Copies the files of the setting `key` into the kit's `folder`, and makes the kit's setting
    /// name the copies. A package's own files are skipped, since they were copied with the package.
    fn add_files_of_setting(&mut self, key: &str, folder: &str, files: &[NamedFile]) -> Result<()> {
        if files.is_empty() || self.is_set_by_package(key) {
            return Ok(());
        }
        self.copy_files(folder, files)?;

        // Files in one subfolder, such as `data/a` and `data/b`, are listed once, as `FOLDER/data`.
        let mut listed_paths = Vec::new();
        for file in files {
            let first_component = file.name.split('/').next().unwrap_or_default();
            listed_paths.push(format!("{folder}/{first_component}"));
        }
        listed_paths.dedup();
        self.set(key, listed_paths);
        Ok(())
    }

    fn is_set_by_package(&self, key: &str) -> bool {
        let Some(package) = &self.problem.setup().package else {
            return false;
        };
        let (package_settings_file, _) = package.settings();
        self.problem.settings().file_that_sets(key) == Some(&package_settings_file)
    }

    fn add_checker(&mut self) -> Result<()> {
        let Some(path) = self.problem.settings().checker_path() else {
            return Ok(());
        };
        ensure!(
            self.problem.setup().package.is_none(),
            "a kit cannot hold both a package and a `checker` of yours; remove one"
        );

        self.copy_files("checker", &files_in_use(&path)?)?;
        let path_in_kit = if path.is_dir() {
            "checker".to_owned()
        } else {
            format!("checker/{}", files::name_of(&path))
        };
        self.set("checker", path_in_kit);
        Ok(())
    }

    /// Adds the teacher's changes to the languages, and the libraries that those changes name.
    fn add_languages(&mut self, log: &dyn Log) -> Result<()> {
        let languages = &self.problem.setup().languages;
        let gives_slow_languages_more_time = self
            .problem
            .definition()
            .limits
            .gives_slow_languages_more_time;
        // `language_settings` fills in `libraries` with what must be copied and what is left out.
        let mut libraries = Libraries::default();
        let settings =
            language_settings(languages, gives_slow_languages_more_time, &mut libraries)?;
        // A project is a submission with its own build, such as a makefile. Its commands must not
        // name paths on the teacher's machine, which the students do not have.
        if let Some(project) = &self.problem.recipe().project {
            refuse_teacher_paths(&project.build)?;
            refuse_teacher_paths(&project.run)?;
        }

        for path in libraries.left_out {
            log.warn(&format!(
                "your students' programs may read {}, which a kit does not hold; name what they \
                 need under `provide`",
                path.display()
            ));
        }
        for (path_in_kit, source) in libraries.sources_by_kit_path {
            // A single file, such as `libraries/1/list.jar`, is copied into `libraries/1/`.
            let folder = if source.is_dir() {
                &path_in_kit
            } else {
                path_in_kit.trim_end_matches(text::base_name(&path_in_kit))
            };
            self.copy_files(folder, &libraries::files_to_copy(&source)?)?;
        }

        if !settings.is_empty() {
            self.set("languages", settings);
        }
        Ok(())
    }

    fn add_statement(&mut self) -> Result<()> {
        // The statement's file is read here only to check that students may see it.
        if let Some(path) = self.problem.settings().statement_path() {
            let bytes = files::read(&path, DATA_LIMIT)?;
            self.secrets.refuse_if_secret(&path, &bytes)?;

            let (_, extension) = text::split_extension(&files::name_of(&path));
            let languages = &self.problem.setup().languages;
            let is_source_code = languages.for_extension(&extension).is_some();
            ensure!(
                !is_source_code,
                "a kit would hold {} as the statement, and it is source code; name a text file as \
                 `statement`",
                path.display()
            );
        }

        let statement = &self.problem.definition().about.statement;
        if !statement.is_empty() {
            self.add_file("statement.md".to_owned(), statement.clone().into_bytes());
        }
        Ok(())
    }

    fn copy_files(&mut self, folder: &str, files: &[NamedFile]) -> Result<()> {
        for file in files {
            let bytes = files::read(&file.path, DATA_LIMIT)?;
            self.secrets.refuse_if_secret(&file.path, &bytes)?;
            let path_in_kit = Path::new(folder).join(&file.name);
            self.add_file(path_in_kit.display().to_string(), bytes);
        }
        Ok(())
    }

    fn add_file(&mut self, path_in_kit: String, bytes: Vec<u8>) {
        self.packed_problem
            .contents_by_path
            .insert(path_in_kit, bytes);
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.packed_problem
            .settings
            .insert(key.to_owned(), value.into());
    }
}
