//! Whether two gradings are of one assignment, so that overrides survive a corrected case and never
//! reach next week's work.

use std::collections::{HashMap, HashSet};

use crate::problem::Invocation;
use crate::results::{CaseInfo, ProblemTerms, Results, Terms};

pub fn is_same_assignment(earlier: &Results, later: &Terms) -> bool {
    if cases_hashes(&earlier.terms).eq(cases_hashes(later)) {
        return true;
    }
    let inputs_before = known_inputs(earlier);
    let inputs_now = recorded_inputs(later);
    let shared = inputs_before.intersection(&inputs_now).count();
    let (old, new) = (&earlier.terms.title, &later.title);
    let mut is_elsewhere = is_in_another_folder(&earlier.terms, later);
    if let (Some(old_name), Some(new_name)) = (&old.name, &new.name) {
        // Two weeks may each have a folder `ex1`, so there the name alone is not enough.
        is_elsewhere = match (&old.place, &new.place) {
            (Some(old_place), Some(new_place)) => old_place != new_place,
            (None, Some(_)) => {
                earlier.terms.is_from_first_release() && shared == 0 && inputs_before.len() > 1
            }
            _ => false,
        };
        if old_name != new_name || !is_elsewhere {
            return old_name == new_name;
        }
    }
    // Two weeks share one input, such as `1 2`, by chance.
    let is_chance = shared == 1 && !case_names(&earlier.terms).eq(case_names(later));
    let shares_most_inputs = 2 * shared > inputs_before.len().min(inputs_now.len()) && !is_chance;
    shares_most_inputs
        && !(is_elsewhere && most_answers_differ(cases(&earlier.terms), cases(later)))
}

/// In its own folder a set may have every answer corrected. In another, the sum has become the product.
pub fn is_another_problem(old: &ProblemTerms, new: &ProblemTerms) -> bool {
    let is_elsewhere = old.cases_place.is_some() && old.cases_place != new.cases_place;
    is_elsewhere && most_answers_differ(&old.cases, &new.cases)
}

/// Only the cases with the same input count.
pub fn most_answers_differ<'a>(
    earlier: impl IntoIterator<Item = &'a CaseInfo>,
    later: impl IntoIterator<Item = &'a CaseInfo>,
) -> bool {
    let mut earlier_by_input: HashMap<&Option<String>, Vec<&CaseInfo>> = HashMap::new();
    for case in earlier {
        earlier_by_input
            .entry(&case.input_hash)
            .or_default()
            .push(case);
    }
    let mut compared = 0;
    let mut differing = 0;
    for case in later {
        let Some(with_same_input) = earlier_by_input.get(&case.input_hash) else {
            continue;
        };
        compared += 1;
        if !with_same_input.iter().any(|old| has_same_answer(old, case)) {
            differing += 1;
        }
    }
    2 * differing > compared
}

/// Earlier releases recorded only the start of an answer.
fn has_same_answer(old: &CaseInfo, new: &CaseInfo) -> bool {
    match old.hash {
        Some(_) => old.hash == new.hash,
        None => old.excerpt.is_none() || old.excerpt == new.excerpt,
    }
}

/// Earlier releases recorded the folder of the cases only as it was typed.
fn is_in_another_folder(earlier: &Terms, later: &Terms) -> bool {
    fn typed(terms: &Terms) -> Option<&std::path::Path> {
        terms
            .graded_from
            .iter()
            .skip_while(|word| *word != "--cases")
            .nth(1)
            .map(std::path::Path::new)
    }
    match &earlier.problems[0].cases_place {
        Some(place) => later.problems[0].cases_place.as_ref() != Some(place),
        None => typed(earlier) != typed(later),
    }
}

fn cases(terms: &Terms) -> impl Iterator<Item = &CaseInfo> {
    terms.problems.iter().flat_map(|problem| &problem.cases)
}

fn cases_hashes(terms: &Terms) -> impl Iterator<Item = &String> {
    terms
        .problems
        .iter()
        .map(|problem| &problem.basis.cases_hash)
}

fn case_names(terms: &Terms) -> impl Iterator<Item = &String> {
    cases(terms).map(|case| &case.name)
}

fn recorded_inputs(terms: &Terms) -> HashSet<String> {
    cases(terms)
        .filter_map(|case| case.input_hash.clone())
        .collect()
}

fn known_inputs(results: &Results) -> HashSet<String> {
    let mut inputs = recorded_inputs(&results.terms);
    if !inputs.is_empty() {
        return inputs;
    }
    // The first release recorded only the inputs that somebody failed first, and only short ones whole.
    for result in results.rows.iter().flat_map(|row| &row.problems) {
        if let Some(failure) = &result.explanation.failure
            && !failure.input.ends_with(" more bytes]\n")
        {
            inputs.insert(Invocation::from(failure.input.clone().into_bytes()).hash());
        }
    }
    inputs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Title;
    use crate::results::examples::terms_with_cases;

    fn is_same(earlier: Terms, later: &Terms) -> bool {
        is_same_assignment(
            &Results {
                terms: earlier,
                ..Results::default()
            },
            later,
        )
    }

    #[test]
    fn a_name_decides_and_without_one_most_of_the_inputs_do() {
        let terms = |(name, place, inputs): (&str, &str, &str)| {
            let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
            let title = Title {
                name: given(name),
                place: given(place),
            };
            let mut terms = Terms {
                title,
                ..terms_with_cases(inputs)
            };
            // The first release recorded neither a place nor a division.
            terms.problems[0]
                .weighting
                .division
                .take_if(|_| place.is_empty());
            terms
        };
        for (earlier, later, expected) in [
            (("ships", "", "a b c"), ("ships", "", "x y z"), true),
            (("sum", "", "a b c"), ("product", "", "a b c d"), false),
            (("sum", "", "a b c"), ("renamed", "", "a b c"), true),
            (("", "", "a"), ("", "", "a b c d e f"), false),
            (("ex1", "", "a b c"), ("ex1", "week2", "x y z"), false),
            (("ex1", "", "a b c"), ("ex1", "week1", "a y z"), true),
            (("ex1", "week1", "a b c"), ("ex1", "week1", "x y z"), true),
            (("ex1", "week1", "a b c"), ("ex1", "week2", "x y z"), false),
            (
                ("ex1", "week1", "a=1 b=2 c=3"),
                ("ex1", "week2", "a=1 b=5 c=6"),
                false,
            ),
            (("ex1", "here", "a b c"), ("ex1", "moved", "a b c"), true),
            (("", "", "a b c"), ("", "", "a b z"), true),
            (
                ("", "", "a b c"),
                ("named-later", "", "a b c d e f g h"),
                true,
            ),
            (("", "", "a b c d"), ("", "", "a b y z"), false),
        ] {
            assert_eq!(
                is_same(terms(earlier), &terms(later)),
                expected,
                "{earlier:?} {later:?}"
            );
        }
    }

    #[test]
    fn most_answers_may_change_only_in_the_same_folder() {
        let set = |folder: &str, cases: &str| {
            let mut terms = terms_with_cases(cases);
            terms.problems[0].cases_place = Some(folder.to_owned());
            terms
        };
        let earlier = set("week1", "a=1 b=2 c=3 d=4");
        assert!(is_same(earlier.clone(), &set("week1", "a=5 b=6 c=7 d=8")));
        assert!(is_same(earlier.clone(), &set("moved", "a=1 b=2 c=7 d=8")));
        assert!(!is_same(earlier, &set("week2", "a=1 b=6 c=7 d=8")));
    }
}
