//! The `Problem` type, which gathers everything that is known about one programming exercise.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::case::{Case, Expected, Invocation};
use super::declared::DeclaredSolution;
use super::judging::{ExitCode, Judging, Referee};
use super::limits::ProblemLimits;
use super::mistakes::{Imitation, Imitator, Mistake, MistakeForm};
use super::parts::{Generator, Illustrator, Scoring, Shrinker, Solver, ValidInput, Validator};
use super::titles::title_in_set;
use crate::compare::Comparison;

/// One programming exercise. A part that the problem lacks is `None`.
///
/// The default problem has no parts: it only compares a program's output with stored answers.
#[derive(Clone, Default)]
pub struct Problem {
    pub name: Option<String>,
    pub about: About,
    pub limits: ProblemLimits,
    /// How an output is judged: by comparing it with the answer, by a checker, or by playing a
    /// game.
    pub judging: Judging,
    /// Exceptions to `judging`, by the name of a case or of a folder of cases.
    pub judging_by_name: BTreeMap<String, Judging>,
    /// The program's command-line arguments, by the name of a case or of a folder of cases.
    pub arguments_by_name: BTreeMap<String, Vec<String>>,
    /// The exit code with which a program must end, unless any code is accepted.
    pub exit_code: ExitCode,
    /// Whether a wrong output earns the share of its lines that are right.
    pub pays_right_lines: bool,
    /// How the generator tells whether two answers differ. Unlike `judging`, this ignores the
    /// teacher's settings, so that no setting changes the cases that a seed gives.
    pub comparison: Comparison,
    /// The teacher's solution, which gives the right answers.
    pub solution: Option<Arc<dyn Solver>>,
    /// The newest version of the generator.
    pub generator: Option<Arc<dyn Generator>>,
    /// The older versions of the generator, starting at version 1. They are kept so that an old
    /// case set can be generated again.
    pub earlier_generators: Vec<Arc<dyn Generator>>,
    /// Checks that an input obeys the statement.
    pub validator: Option<Arc<dyn Validator>>,
    /// Proposes simpler inputs, in the search for the smallest input that a program fails.
    pub shrinker: Option<Arc<dyn Shrinker>>,
    /// Draws an input as a picture.
    pub illustrator: Option<Arc<dyn Illustrator>>,
    /// Divides the points among the cases, if a problem package prescribes how.
    pub scoring: Option<Arc<dyn Scoring>>,
    /// The other published wordings of this problem.
    pub editions: Option<Arc<dyn Editions>>,
    /// The statement's examples, which go into every generated case set.
    pub samples: Vec<Sample>,
    /// The teacher's hand-written inputs. Every generated set gets these in addition to the
    /// number of cases that was asked for.
    pub extra_cases: Vec<Sample>,
    /// The known ways of getting the problem wrong.
    pub mistakes: Vec<Mistake>,
    /// The right and wrong solutions that come with a problem package.
    pub declared_solutions: Vec<DeclaredSolution>,
    /// Notes for the teacher on where the problem's original judge would behave differently.
    pub caveats: Vec<String>,
}

/// How a problem is presented to students.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub title: String,
    pub statement: String,
    /// The names that students are likely to give their source file, without the extension.
    pub file_names: Vec<String>,
}

/// An input that a person wrote.
#[derive(Clone)]
pub struct Sample {
    pub name: String,
    pub input: Invocation,
    /// The name and the content of the answer file, if the teacher stored one. The name is used
    /// in messages.
    pub stored_answer: Option<(String, Vec<u8>)>,
}

/// Links the editions of a problem that is published in several wordings, such as two languages.
pub trait Editions: Send + Sync {
    /// Every edition except this one.
    fn other_editions(&self) -> Vec<Edition>;

    /// Rewrites an input of any edition as an input of this edition.
    fn convert_input(&self, input: &[u8]) -> Result<Vec<u8>>;
}

/// Another edition of a problem, which a student may have solved by accident.
pub struct Edition {
    pub problem: Problem,
    /// The names of the mistakes that a student makes by solving this edition instead.
    pub mistakes: Vec<&'static str>,
    /// Whether the edition really exists. Otherwise it is a mixture of two editions, which a
    /// student may have solved by confusing them. A mixture can explain a failure, but is never
    /// used for marks.
    pub is_published: bool,
}

impl Problem {
    /// The name for messages and manifests, which is empty if the problem has no name.
    pub fn display_name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub fn generator_version(&self) -> u32 {
        self.earlier_generators.len() as u32 + 1
    }

    /// Returns the problem as it was when `version` was the newest version of its generator.
    pub fn with_generator_version(mut self, version: u32) -> Result<Self> {
        let newest = self.generator_version();
        ensure!(
            (1..=newest).contains(&version),
            "{} has no generator version {version}; its newest is {newest}, so use \
             --generator-version {newest}",
            self.display_name()
        );

        if version < newest {
            // Keep versions 1 to `version`, and make the last of them the current generator.
            self.earlier_generators.truncate(version as usize);
            self.generator = self.earlier_generators.pop();
        }
        Ok(self)
    }

    pub fn judging_of(&self, case_name: &str) -> &Judging {
        look_up_case_or_folder(&self.judging_by_name, case_name).unwrap_or(&self.judging)
    }

    pub fn arguments_of(&self, case_name: &str) -> Option<&Vec<String>> {
        look_up_case_or_folder(&self.arguments_by_name, case_name)
    }

    /// The referee, if the problem is judged by playing a game and not by stored answers.
    pub fn referee(&self) -> Option<&dyn Referee> {
        match &self.judging {
            Judging::Play(referee) => Some(referee.as_ref()),
            Judging::Compare(_) | Judging::Check(_) | Judging::Test(_) => None,
        }
    }

    /// Whether the cases are unit tests. A problem has either only such cases or none.
    pub fn has_unit_tests(&self) -> bool {
        let first_judging = self.judging_by_name.values().next();
        matches!(first_judging, Some(Judging::Test(_)))
    }

    /// Whether the solution is compiled into fleetgrade.
    pub fn has_built_in_solution(&self) -> bool {
        self.solution
            .as_ref()
            .is_some_and(|solver| solver.is_instant())
    }

    /// The teacher's solution, or an error that says what to do without one.
    pub fn solver(&self) -> Result<&dyn Solver> {
        self.solution.as_deref().context(
            "this problem has no reference solution; name one with --problem, or write the \
             answer yourself",
        )
    }

    pub fn answer(&self, input: &Invocation) -> Result<Expected> {
        self.solver()?.solve(input)
    }

    /// Makes a case from an input, with the answer that the teacher's solution gives.
    pub fn make_case(&self, name: &str, input: impl Into<Invocation>) -> Result<Case> {
        let input = input.into();
        let expected = self.answer(&input)?;
        Ok(Case::new(name, input, expected))
    }

    /// Runs the teacher's solution on a new input, and makes a case with the name of a stored case.
    /// The new answer has the same shape as the stored answer: it includes written files or an exit
    /// code only if the stored answer does.
    pub fn solve_case_like(&self, stored: &Case, input: Invocation) -> Result<Case> {
        let expected = self.solver()?.solve_like(&input, &stored.expected)?;
        Ok(Case {
            name: stored.name.clone(),
            input,
            expected,
            caption: stored.caption.clone(),
        })
    }

    /// Says in words what the generated case of this name tests, if that is known.
    pub fn title_of_generated_case(&self, case_name: &str) -> Option<String> {
        title_in_set(case_name, self.generator.as_deref())
    }

    /// Checks an input. If the problem has no validator, every input is valid.
    pub fn validate(&self, input: &Invocation) -> Result<ValidInput> {
        match &self.validator {
            Some(validator) => validator.validate(input),
            None => Ok(ValidInput::default()),
        }
    }

    /// Lists every form of every mistake. A form is one particular way of making a mistake.
    pub fn mistake_forms(&self) -> Vec<MistakeForm> {
        let mut forms = Vec::new();
        for (mistake_index, mistake) in self.mistakes.iter().enumerate() {
            for form_index in 0..mistake.form_count() {
                forms.push(MistakeForm {
                    mistake_index,
                    form_index,
                });
            }
        }
        forms
    }

    /// Predicts what a program does on an input if it makes all of these mistakes at once.
    ///
    /// Each mistake has an imitator, which predicts its effect. One kind of imitator is the
    /// problem's model, which is a built-in solution that can make any number of mistakes at once,
    /// even none. The other kind is a wrong program that the teacher wrote, which shows exactly one
    /// mistake.
    pub fn imitate(&self, forms: &[MistakeForm], input: &Invocation) -> Result<Imitation> {
        let all_are_modelled = forms
            .iter()
            .all(|form| self.mistakes[form.mistake_index].is_modelled());

        // The first form's mistake says which imitator to ask.
        let mistake_index = match forms.first() {
            Some(form) => form.mistake_index,
            // With no forms, only the model can answer. The mistakes that use the model are listed
            // first, so the model is found through mistake 0.
            None => 0,
        };
        let Some(mistake) = self.mistakes.get(mistake_index) else {
            return Ok(Imitation::Unknown);
        };

        match &mistake.imitator {
            Imitator::Model { model, .. } if all_are_modelled => model.imitate(forms, &input.stdin),
            Imitator::Program(program) if forms.len() == 1 => program.imitate(input),
            _ => Ok(Imitation::Unknown),
        }
    }
}

/// Finds the entry for a case or, failing that, for the innermost folder that holds the case.
fn look_up_case_or_folder<'a, T>(
    by_name: &'a BTreeMap<String, T>,
    case_name: &str,
) -> Option<&'a T> {
    Path::new(case_name)
        .ancestors()
        .filter_map(Path::to_str)
        .find_map(|name| by_name.get(name))
}
