//! Makes a kit: a folder with which students can check their programs before they hand them in.
//!
//! A kit holds the public cases, which are those that students are allowed to see. It also holds
//! the settings that make `fleetgrade diff` judge those cases as the teacher's grading does.
//!
//! `packer.rs` gathers the files of one problem, and `secrets.rs` keeps hidden cases and solutions
//! out.

mod case_tables;
mod languages;
mod libraries;
mod packer;
mod secrets;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml::Table;

use crate::cases::SETTINGS_FILE;
use crate::files::Batch;
use crate::grade::{JudgedCase, Suite};
use crate::log::{Log, SilentLog};
use crate::pipeline::LoadedAssignment;
use crate::problem::Case;
use crate::resolve::{CaseSelection, ProblemRequest};
use packer::pack_problem;

/// The version of the file format, which each settings file of a kit declares as `format`.
const SETTINGS_FORMAT: i64 = 1;

const INSTRUCTIONS: &str =
    "To try your program on the public cases, install fleetgrade, and run this beside this folder:

    fleetgrade diff YOUR_PROGRAM --cases THIS_FOLDER

Your mark will also depend on cases that are not here.
";

#[derive(Default)]
pub struct Kit {
    contents_by_path: BTreeMap<String, Vec<u8>>,
}

impl Kit {
    /// Builds a kit in memory. The assignment's time limits must have been measured already.
    ///
    /// `allows_teacher_code` lets the kit hold the teacher's driver or checker. A driver is a main
    /// program that calls the student's functions, and a checker is a program that judges outputs.
    /// `request` holds the teacher's command-line flags.
    pub fn build(
        assignment: &LoadedAssignment,
        request: &ProblemRequest,
        allows_teacher_code: bool,
        log: &dyn Log,
    ) -> Result<Self> {
        let mut kit = Self::default();
        let mut settings_by_path = BTreeMap::new();
        let assignment_settings = assignment.details.settings_for_students.clone();
        settings_by_path.insert(SETTINGS_FILE.to_owned(), assignment_settings);

        // With several problems, `label.qualify` puts each problem's files in a subfolder, as in
        // `ex1/sample.in`. A single problem's files stay at the top of the kit.
        for problem in &assignment.problems {
            let label = problem.label();
            let packed_problem = pack_problem(problem, allows_teacher_code, log)
                .map_err(|error| label.add_to_error(error))?;
            for (path, bytes) in packed_problem.contents_by_path {
                kit.add_file(label.qualify(&path), bytes);
            }
            let settings_path = label.qualify(SETTINGS_FILE);
            // A single problem shares the assignment's settings file, so the settings are merged.
            let settings = settings_by_path.entry(settings_path).or_default();
            settings.extend(packed_problem.settings);
        }

        for (path, mut settings) in settings_by_path {
            settings.insert("format".to_owned(), SETTINGS_FORMAT.into());
            kit.add_file(path, toml::to_string(&settings)?);
        }
        kit.add_file("README.txt".to_owned(), INSTRUCTIONS);

        kit.verify(assignment, request)
            .context("a kit would not judge as you do, so none was written")?;
        Ok(kit)
    }

    pub fn file_paths(&self) -> impl Iterator<Item = &String> {
        self.contents_by_path.keys()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        // A batch replaces no existing file until every new file has been written.
        let mut batch = Batch::default();
        for (path, bytes) in &self.contents_by_path {
            batch.add(&folder.join(path), bytes)?;
        }
        batch.commit()
    }

    fn add_file(&mut self, path: String, contents: impl Into<Vec<u8>>) {
        self.contents_by_path.insert(path, contents.into());
    }

    /// Opens a scratch copy of the kit as a student would, and checks that its cases are exactly
    /// the teacher's public cases.
    fn verify(
        &self,
        teacher_assignment: &LoadedAssignment,
        teacher_request: &ProblemRequest,
    ) -> Result<()> {
        let scratch_folder = teacher_request.machine.workspace()?.create_folder()?;
        self.write(&scratch_folder)?;
        // A student gives no flags, so everything must come from the files of the kit.
        let student_request = ProblemRequest {
            problem: None,
            config: None,
            flags: Table::new(),
            ..teacher_request.clone()
        };
        let cases = CaseSelection::Folder(&scratch_folder);
        let kit_assignment = LoadedAssignment::load(&student_request, cases, &SilentLog)?;

        let teacher_problems = &teacher_assignment.problems;
        for (teacher_problem, kit_problem) in teacher_problems.iter().zip(&kit_assignment.problems)
        {
            if kit_problem.definition().has_unit_tests() {
                refuse_uncut_tests(&teacher_problem.suite, &kit_problem.suite)?;
            }
            let has_only_public_cases = kit_problem.suite.cases().all(Case::is_public);
            ensure!(
                has_only_public_cases
                    && have_same_public_cases(&teacher_problem.suite, &kit_problem.suite),
                "its cases would differ from yours; rename any provided file that looks like a case"
            );
        }
        Ok(())
    }
}

fn refuse_uncut_tests(teacher_suite: &Suite, kit_suite: &Suite) -> Result<()> {
    let hidden_tests = teacher_suite.cases().filter(|case| !case.is_public());
    let mut uncut_names: Vec<&String> = hidden_tests.map(|case| &case.name).collect();
    uncut_names.retain(|&name| kit_suite.cases().any(|case| case.name == *name));
    ensure!(
        uncut_names.is_empty(),
        "the hidden {} cannot be cut out; move each to a file of hidden tests",
        crate::text::list(uncut_names)
    );
    Ok(())
}

fn have_same_public_cases(teacher_suite: &Suite, kit_suite: &Suite) -> bool {
    let teacher_cases = public_cases(teacher_suite);
    let kit_cases = public_cases(kit_suite);
    if teacher_cases.len() != kit_cases.len() {
        return false;
    }
    let mut pairs = teacher_cases.into_iter().zip(kit_cases);
    pairs.all(|(teacher_case, kit_case)| are_judged_alike(teacher_case, kit_case))
}

fn public_cases(suite: &Suite) -> Vec<&JudgedCase> {
    let mut judged_cases: Vec<&JudgedCase> = suite.judged_cases.iter().collect();
    judged_cases.retain(|judged_case| judged_case.case.is_public());
    judged_cases.sort_by_key(|judged_case| &judged_case.case.name);
    judged_cases
}

fn are_judged_alike(first: &JudgedCase, second: &JudgedCase) -> bool {
    first.case.name == second.case.name
        && first.case.hash() == second.case.hash()
        && first.judging.describe() == second.judging.describe()
        && first.allowed_exit_code == second.allowed_exit_code
}
