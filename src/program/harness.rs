//! Gives a program its *harness*, and reads what that reports about a run. A harness is fleetgrade's
//! own file that runs the teacher's code, and loads the student's without the *trials* with which
//! they tried it out. A *whole load* is one with the trials.
//!
//! The harness writes its report to standard error, in lines such as `fleetgrade-harness finished`
//! and `fleetgrade-harness asks sum.py:4`.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::places::Place;
use super::program_file::ProgramFile;
use super::survey::SurveyedFile;
use super::value::{MAX_SHOWN_NAME_LENGTH, Program};
use crate::languages::HarnessSetup;
use crate::sandbox::FinishedRun;
use crate::text;

/// A student could write any number of such lines, and a few are enough to explain a failure.
const MAX_REMARKS: usize = 5;

/// A statement at the top level of the student's file that may be why a case fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadingRemark {
    pub place: Place,
    pub fate: Fate,
}

/// What became of a statement as its file was loaded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// It was taken for a trial, and was not run.
    SetAside,
    /// It was taken for set-up and was run, though it may be a trial.
    Ran,
    /// It was stopped when it asked for input.
    Asked,
    /// It was stopped because it took long.
    TooSlow,
    Exited,
    Crashed,
}

impl Fate {
    /// Whether the harness decided this fate. A crash is the student's own doing.
    pub fn is_our_guess(self) -> bool {
        self != Self::Crashed
    }

    /// Says what happened to the statement at `place`, in words that can follow "the grader".
    pub fn describe(self, place: &str) -> String {
        match self {
            Self::SetAside => format!("took {place} for a trial, and did not run it"),
            Self::Ran => format!("ran {place}, which changes what the functions start with"),
            Self::Asked => format!("stopped {place}, which asks for input as the file loads"),
            Self::TooSlow => format!("took {place} for a trial, and stopped it when it ran long"),
            Self::Exited => format!("went on after {place}, which exits as the file loads"),
            Self::Crashed => format!("went on after {place}, which crashes as the file loads"),
        }
    }

    fn from_word(word: &str) -> Option<Self> {
        match word {
            "set-aside" => Some(Self::SetAside),
            "ran" => Some(Self::Ran),
            "asks" => Some(Self::Asked),
            "slow" => Some(Self::TooSlow),
            "exits" => Some(Self::Exited),
            "fails" => Some(Self::Crashed),
            _ => None,
        }
    }
}

impl Program {
    /// Puts the language's harness beside the student's main file, and makes the program start
    /// there. A language without a harness leaves the program as it is.
    pub(super) fn start_in_harness(&mut self, setup: &HarnessSetup) {
        let support = self.language.support;
        let (Some(base_name), Some(text), Some(driver)) = (
            support.harness_name(),
            support.harness_text(setup),
            &mut self.driver,
        ) else {
            return;
        };
        driver.has_harness = true;

        let name = format!("{}{base_name}", setup.student_main.folder());
        let harness = SurveyedFile::generated(&name, text, &self.language);
        self.files.retain(|file| file.name != name);
        self.files.push(ProgramFile::new(&harness, name.clone()));
        if self.run_folder.has_all_code {
            self.run_folder.files.insert(name.clone(), name.clone());
        }
        self.main = name;
    }

    pub fn has_harness(&self) -> bool {
        self.driver
            .as_ref()
            .is_some_and(|driver| driver.has_harness)
    }

    /// Moves the harness's lines from a run's standard error to its `harness_report`.
    pub fn separate_harness_report(&self, run: &mut FinishedRun) {
        static REPORT_LINE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\nfleetgrade-harness (.*)\n").expect("the pattern is valid")
        });
        if !self.has_harness() {
            return;
        }
        for captures in REPORT_LINE.captures_iter(&run.stderr) {
            let line = String::from_utf8_lossy(&captures[1]);
            run.harness_report.push(line.into_owned());
        }
        run.stderr = REPORT_LINE.replace_all(&run.stderr, b"").into_owned();
    }

    /// Whether a run ended before the teacher's code did. Only a harness can tell.
    pub fn left_early(&self, run: &FinishedRun) -> bool {
        self.has_harness() && !reports(run, "finished")
    }

    /// Whether the student's code exited when the teacher's had nothing left to do or to check.
    pub fn left_at_end(&self, run: &FinishedRun) -> bool {
        reports(run, "left-at-end")
    }

    /// Whether the harness set anything aside or hid any output, so that a whole load would differ.
    pub fn was_loaded_altered(&self, run: &FinishedRun) -> bool {
        reports(run, "altered")
    }

    /// Adds to a run's report the line at which a whole load was stopped, since it might have passed.
    pub fn add_remarks_of_whole_load(&self, run: &mut FinishedRun, whole_run: FinishedRun) {
        let lines = whole_run.harness_report.into_iter();
        run.harness_report
            .extend(lines.filter(|line| line.starts_with("slow ")));
    }

    /// Whether a case's calls showed no value, so that all the output is text that a function printed.
    pub fn printed_only_text(&self, run: &FinishedRun) -> bool {
        reports(run, "only-text")
    }

    /// The statements that a run's report names. A line that the student does not have is ignored.
    pub fn loading_remarks(&self, run: &FinishedRun) -> Vec<LoadingRemark> {
        let mut remarks = Vec::new();
        let lines_with_place = run
            .harness_report
            .iter()
            .filter_map(|line| line.split_once(' '));
        // The last lines are about the error that ended the run, and so matter most.
        for (word, place_text) in lines_with_place.rev() {
            if remarks.len() == MAX_REMARKS {
                break;
            }
            if let Some(fate) = Fate::from_word(word)
                && let Some(place) = self.student_files().place_in(place_text)
            {
                let remark = LoadingRemark { place, fate };
                if !remarks.contains(&remark) {
                    remarks.push(remark);
                }
            }
        }
        remarks
    }

    /// A place as the student would write it, such as `sum.py:4`.
    pub fn describe_place(&self, place: &Place) -> String {
        self.describe_line(&place.file, place.line)
    }

    /// Names a line of a file of the scratch copy as the student knows it, as in `sum.c:4`.
    pub fn describe_line(&self, scratch_name: &str, line: usize) -> String {
        let printable_name =
            text::one_line(self.submitted_name(scratch_name), MAX_SHOWN_NAME_LENGTH);
        match self.cell_of_line(scratch_name, line) {
            Some(cell) => format!("{printable_name} ({cell})"),
            None => format!("{printable_name}:{line}"),
        }
    }
}

fn reports(run: &FinishedRun, word: &str) -> bool {
    run.harness_report.iter().any(|line| line == word)
}
