//! Whether two gradings are of one problem, so that overrides survive a corrected case and never
//! reach next week's work.

use std::collections::HashSet;

use super::document::Results;
use crate::problem::Invocation;

pub fn is_same_problem(earlier: &Results, later: &Results) -> bool {
    if earlier.cases_hash == later.cases_hash {
        return true;
    }
    let (before, now) = (known_inputs(earlier), known_inputs(later));
    let shared = before.intersection(&now).count();
    if let (Some(name), Some(later_name)) = (&earlier.problem, &later.problem) {
        // Two weeks may each have a folder `ex1`, so there the name alone is not enough.
        let may_be_elsewhere = match (&earlier.problem_place, &later.problem_place) {
            (Some(place), Some(later_place)) => place != later_place,
            (None, Some(_)) => earlier.is_from_first_release() && shared == 0 && before.len() > 1,
            _ => false,
        };
        if name != later_name || !may_be_elsewhere {
            return name == later_name;
        }
    }
    // Two weeks share one input, such as `1 2`, by chance.
    let is_chance = shared == 1 && !case_names(earlier).eq(case_names(later));
    2 * shared > before.len().min(now.len()) && !is_chance
}

fn case_names(results: &Results) -> impl Iterator<Item = &str> {
    results.cases.iter().map(|case| case.name.as_str())
}

fn known_inputs(results: &Results) -> HashSet<String> {
    let recorded: HashSet<String> = results.cases.iter().filter_map(|case| case.input_hash.clone()).collect();
    if !recorded.is_empty() {
        return recorded;
    }
    // The first release recorded only the inputs that somebody failed first, and only short ones whole.
    let failures = results.submissions.iter().flat_map(|row| &row.failure);
    let whole = failures.filter(|failure| !failure.input.ends_with(" more bytes]\n"));
    whole.map(|failure| Invocation::from(failure.input.clone().into_bytes()).hash()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::on_inputs;

    #[test]
    fn a_name_decides_and_without_one_most_of_the_inputs_do() {
        let results = |(name, place, inputs): (&str, &str, &str)| {
            let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
            let mut results =
                Results { problem: given(name), problem_place: given(place), ..on_inputs(inputs) };
            // The first release recorded neither a place nor a division.
            results.settings.scheme.division.take_if(|_| place.is_empty());
            results
        };
        for (earlier, later, is_same) in [
            (("ships", "", "a b c"), ("ships", "", "x y z"), true),
            (("sum", "", "a b c"), ("product", "", "a b c d"), false),
            (("sum", "", "a b c"), ("renamed", "", "a b c"), true),
            (("", "", "a"), ("", "", "a b c d e f"), false),
            (("ex1", "", "a b c"), ("ex1", "week2", "x y z"), false),
            (("ex1", "", "a b c"), ("ex1", "week1", "a y z"), true),
            (("ex1", "week1", "a b c"), ("ex1", "week1", "x y z"), true),
            (("ex1", "week1", "a b c"), ("ex1", "week2", "x y z"), false),
            (("ex1", "here", "a b c"), ("ex1", "moved", "a b c"), true),
            (("", "", "a b c"), ("", "", "a b z"), true),
            (("", "", "a b c"), ("named-later", "", "a b c d e f g h"), true),
            (("", "", "a b c d"), ("", "", "a b y z"), false),
        ] {
            assert_eq!(is_same_problem(&results(earlier), &results(later)), is_same, "{earlier:?} {later:?}");
        }
    }
}
