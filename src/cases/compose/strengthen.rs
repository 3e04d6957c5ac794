//! Swaps cases of a generated set until each known mistake of students is caught by several cases.
//!
//! A mistake, such as an overflow, can be made in several ways, which are called its forms. A case
//! catches a form if a program with that form of the mistake fails the case. A form's shortfall is
//! how many more cases should catch it.

use std::sync::OnceLock;

use anyhow::Result;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use crate::cases::read::indices_by_size;
use crate::cases::spec::{FIRST_ATTEMPT, Purpose, SetSpec};
use crate::problem::{Case, CaseKind, Generator, Judging, MistakeForm, Problem};

/// How many cases should catch each form.
const WANTED_CATCHES: usize = 3;
/// What a form that no case catches adds to a set's `weakness`. It is so large that one such form
/// is worse than any number of forms that too few cases catch.
const PENALTY_FOR_UNCAUGHT_FORM: usize = 10_000;

/// The search ends after this many new cases.
const MAX_NEW_CASES: usize = 400;
/// The search also ends once the new cases' inputs together have more bytes than this.
const MAX_NEW_BYTES: usize = 20 * 1024 * 1024;
/// Each round of the search tries all the generator's named cases, such as `all-negative`, and then
/// this many random cases.
const RANDOM_CASES_PER_ROUND: usize = 4;
/// The size of those random cases, on the generator's scale from 1 to 100.
const RANDOM_SIZE: u32 = 60;

/// Returns the set with some cases swapped for new ones. The first `fixed_count` cases always stay.
/// `spec` gives the seed and the sizes that the teacher asked for.
pub fn strengthen(
    problem: &Problem,
    generator: &dyn Generator,
    spec: &SetSpec,
    cases: Vec<Case>,
    fixed_count: usize,
) -> Result<Vec<Case>> {
    let tester = FormTester::new(problem);
    let mut set: Vec<TestedCase> = cases
        .into_iter()
        .map(|case| tester.wrap_with_empty_cache(case))
        .collect();
    let mut shortfalls = tester.shortfalls(&set);

    let named_cases = generator.named_cases();
    let mut new_bytes = 0;
    for draw_index in 0..MAX_NEW_CASES {
        if weakness(&shortfalls) == 0 || new_bytes > MAX_NEW_BYTES {
            break;
        }

        let (kind, name) = kind_and_name_of_draw(draw_index, &named_cases);
        let mut rng = spec.rng(Purpose::CatchingMistakes, draw_index, FIRST_ATTEMPT);
        let Some(input) = generator.generate(kind, &spec.sizes, &mut rng)? else {
            continue;
        };
        new_bytes += input.size();

        // Making the case runs the teacher's solution to get the answer.
        let solved_case = problem.make_case(name, input)?;
        let new_case = tester.wrap_with_empty_cache(solved_case);
        if tester.catches_a_form_with_shortfall(&new_case, &shortfalls)
            && !has_input(&set, &new_case)
        {
            shortfalls = tester.swap_in_if_better(new_case, &mut set, fixed_count, shortfalls);
        }
    }
    Ok(set
        .into_iter()
        .map(|tested_case| tested_case.case)
        .collect())
}

/// Says which case to generate for one draw of the search, and what to call that case.
fn kind_and_name_of_draw<'a>(draw_index: usize, named_cases: &[&'a str]) -> (CaseKind, &'a str) {
    let index_in_round = draw_index % (named_cases.len() + RANDOM_CASES_PER_ROUND);
    match named_cases.get(index_in_round) {
        Some(name) => (CaseKind::Named(index_in_round), name),
        None => (CaseKind::Random { size: RANDOM_SIZE }, "random-medium"),
    }
}

fn has_input(set: &[TestedCase], new_case: &TestedCase) -> bool {
    set.iter()
        .any(|tested_case| tested_case.case.input == new_case.case.input)
}

/// Measures how far a set is from catching every form often enough. A perfect set has 0.
fn weakness(shortfalls: &[usize]) -> usize {
    let mut total = 0;
    for &shortfall in shortfalls {
        let is_uncaught = shortfall == WANTED_CATCHES;
        if is_uncaught {
            total += PENALTY_FOR_UNCAUGHT_FORM;
        } else {
            // Squaring makes it pay most to help the forms that have the fewest catches.
            total += shortfall * shortfall;
        }
    }
    total
}

/// A case with a cache of which forms it catches.
struct TestedCase {
    case: Case,
    /// For each form, whether the case catches that form. Each entry is filled when first needed.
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
        // Only the modelled mistakes are tested, which are those that fleetgrade can imitate
        // without running a program. Running a teacher's wrong solutions on hundreds of new cases
        // would take too long.
        let mut forms = problem.mistake_forms();
        forms.retain(|form| problem.mistakes[form.mistake_index].is_modelled());
        Self {
            problem,
            judging: Judging::Compare(problem.comparison.clone()),
            forms,
        }
    }

    fn wrap_with_empty_cache(&self, case: Case) -> TestedCase {
        TestedCase {
            case,
            catches: vec![OnceLock::new(); self.forms.len()],
        }
    }

    fn catches(&self, tested_case: &TestedCase, form_index: usize) -> bool {
        let form = self.forms[form_index];
        *tested_case.catches[form_index].get_or_init(|| self.try_form(form, &tested_case.case))
    }

    /// Imitates a program with this form of mistake, and says whether the program fails the case.
    fn try_form(&self, form: MistakeForm, case: &Case) -> bool {
        let Ok(behaviour) = self.problem.imitate(&[form], &case.input) else {
            return false;
        };
        self.judging.catches(case, &behaviour).unwrap_or(false)
    }

    fn catches_a_form_with_shortfall(
        &self,
        tested_case: &TestedCase,
        shortfalls: &[usize],
    ) -> bool {
        let mut form_indices = 0..self.forms.len();
        form_indices.any(|index| shortfalls[index] > 0 && self.catches(tested_case, index))
    }

    /// For each form, how many more cases should catch it.
    fn shortfalls(&self, set: &[TestedCase]) -> Vec<usize> {
        // The cases are tested from the smallest up, and only until enough of them catch the form.
        // That often saves testing the large cases, which are slow.
        let smallest_first = indices_by_size(set.iter().map(|tested_case| &tested_case.case));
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
