//! Swaps cases of a generated set until each known mistake is caught by several cases.
//!
//! A form is one way of making a mistake. A case catches a form if a program with that form of the
//! mistake fails the case. A form's shortfall is how many more cases should catch it.

use std::sync::OnceLock;

use anyhow::Result;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use crate::cases::read::indices_by_size;
use crate::cases::spec::{Purpose, SetSpec};
use crate::problem::{Case, CaseKind, Generator, Judging, MistakeForm, Problem};

/// How many cases should catch each form.
const WANTED_CATCHES: usize = 3;
/// A form that no case catches is worse than any number of forms that too few cases catch.
const PENALTY_FOR_UNCAUGHT_FORM: usize = 10_000;

/// The search ends after so many new cases, or once their inputs pass so many bytes.
const MAX_NEW_CASES: usize = 400;
const MAX_NEW_BYTES: usize = 20 * 1024 * 1024;
/// Each round of the search tries all the generator's recipes, and then so many random cases.
const RANDOM_CASES_PER_ROUND: usize = 4;
/// The size of those random cases, on the generator's scale from 1 to 100.
const RANDOM_SIZE: u32 = 60;

/// Returns the set with some cases swapped for new ones. The first `fixed_count` cases always stay.
pub fn strengthen(
    problem: &Problem,
    generator: &dyn Generator,
    spec: &SetSpec,
    cases: Vec<Case>,
    fixed_count: usize,
) -> Result<Vec<Case>> {
    let tester = FormTester::new(problem);
    let mut set: Vec<TestedCase> = cases.into_iter().map(|case| tester.track(case)).collect();
    let mut shortfalls = tester.shortfalls(&set);

    let recipe_names = generator.named_cases();
    let mut new_bytes = 0;
    for draw_index in 0..MAX_NEW_CASES {
        if weakness(&shortfalls) == 0 || new_bytes > MAX_NEW_BYTES {
            break;
        }

        let (kind, name) = kind_and_name_of_draw(draw_index, &recipe_names);
        let mut rng = spec.rng(Purpose::CatchingMistakes, draw_index, 0);
        let Some(input) = generator.generate(kind, &spec.sizes, &mut rng)? else {
            continue;
        };
        new_bytes += input.len();

        let new_case = tester.track(problem.make_case(name, input)?);
        if tester.catches_a_needed_form(&new_case, &shortfalls) && !has_input(&set, &new_case) {
            shortfalls = tester.swap_in_if_better(new_case, &mut set, fixed_count, shortfalls);
        }
    }
    Ok(set.into_iter().map(|tested| tested.case).collect())
}

fn kind_and_name_of_draw<'a>(draw_index: usize, recipe_names: &[&'a str]) -> (CaseKind, &'a str) {
    let index_in_round = draw_index % (recipe_names.len() + RANDOM_CASES_PER_ROUND);
    match recipe_names.get(index_in_round) {
        Some(name) => (CaseKind::Named(index_in_round), name),
        None => (CaseKind::Random { size: RANDOM_SIZE }, "random-medium"),
    }
}

fn has_input(set: &[TestedCase], new_case: &TestedCase) -> bool {
    set.iter()
        .any(|tested| tested.case.input == new_case.case.input)
}

/// Measures how far a set is from catching every form often enough. A perfect set has 0.
fn weakness(shortfalls: &[usize]) -> usize {
    let mut total = 0;
    for &shortfall in shortfalls {
        let is_uncaught = shortfall == WANTED_CATCHES;
        if is_uncaught {
            total += PENALTY_FOR_UNCAUGHT_FORM;
        } else {
            total += shortfall * shortfall;
        }
    }
    total
}

/// A case with a cache of which forms it catches.
struct TestedCase {
    case: Case,
    /// For each form, whether the case catches that form. Each answer is found when first needed.
    catches: Vec<OnceLock<bool>>,
}

/// Finds out which cases catch which forms.
struct FormTester<'a> {
    problem: &'a Problem,
    judging: Judging,
    forms: Vec<MistakeForm>,
}

impl<'a> FormTester<'a> {
    fn new(problem: &'a Problem) -> Self {
        // Only the mistakes that fleetgrade can imitate in memory are tested. Running a teacher's
        // wrong solutions on hundreds of new cases would take too long.
        let mut forms = problem.mistake_forms();
        forms.retain(|form| problem.mistakes[form.mistake_index].is_modelled());
        Self {
            problem,
            judging: Judging::Compare(problem.comparison.clone()),
            forms,
        }
    }

    fn track(&self, case: Case) -> TestedCase {
        TestedCase {
            case,
            catches: vec![OnceLock::new(); self.forms.len()],
        }
    }

    fn catches(&self, tested: &TestedCase, form_index: usize) -> bool {
        let form = self.forms[form_index];
        *tested.catches[form_index].get_or_init(|| self.try_form(form, &tested.case))
    }

    /// Imitates a program with this form of mistake, and says whether the program fails the case.
    fn try_form(&self, form: MistakeForm, case: &Case) -> bool {
        let Ok(behaviour) = self.problem.imitate(&[form], &case.input) else {
            return false;
        };
        self.judging.catches(case, &behaviour).unwrap_or(false)
    }

    fn catches_a_needed_form(&self, tested: &TestedCase, shortfalls: &[usize]) -> bool {
        let mut form_indices = 0..self.forms.len();
        form_indices.any(|index| shortfalls[index] > 0 && self.catches(tested, index))
    }

    /// For each form, how many more cases should catch it.
    fn shortfalls(&self, set: &[TestedCase]) -> Vec<usize> {
        // Small cases are quick to test, and they often make it needless to test the large cases.
        let smallest_first = indices_by_size(set.iter().map(|tested| &tested.case));
        let shortfall_of = |form_index| {
            let catch_count = smallest_first
                .iter()
                .filter(|&&case_index| self.catches(&set[case_index], form_index))
                .take(WANTED_CATCHES)
                .count();
            WANTED_CATCHES - catch_count
        };
        let form_indices = 0..self.forms.len();
        form_indices.into_par_iter().map(shortfall_of).collect()
    }

    /// Puts the new case in the first place where it makes the set less weak, if there is such a
    /// place. Returns the shortfalls of the set as it is afterwards.
    fn swap_in_if_better(
        &self,
        mut new_case: TestedCase,
        set: &mut [TestedCase],
        fixed_count: usize,
        old_shortfalls: Vec<usize>,
    ) -> Vec<usize> {
        for index in fixed_count..set.len() {
            let old_case = std::mem::replace(&mut set[index], new_case);
            let new_shortfalls = self.shortfalls(set);
            if weakness(&new_shortfalls) < weakness(&old_shortfalls) {
                return new_shortfalls;
            }
            // The swap did not help, so it is undone.
            new_case = std::mem::replace(&mut set[index], old_case);
        }
        old_shortfalls
    }
}
