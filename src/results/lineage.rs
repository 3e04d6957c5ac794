//! Whether two gradings are of one problem, so that overrides survive a corrected case and never
//! reach next week's work.

use std::collections::HashSet;

use super::document::Results;
use crate::problem::Invocation;

pub fn is_same_problem(earlier: &Results, later: &Results) -> bool {
    if let (Some(before), Some(now)) = (&earlier.problem, &later.problem) {
        // Two weeks may each have a folder `ex1`, so there the name alone is not enough.
        let is_elsewhere =
            earlier.problem_place.as_ref().zip(later.problem_place.as_ref()).is_some_and(|(a, b)| a != b);
        if before != now || !is_elsewhere {
            return before == now;
        }
    }
    let (before, now) = (known_inputs(earlier), known_inputs(later));
    earlier.cases_hash == later.cases_hash
        || 2 * before.intersection(&now).count() > before.len().min(now.len())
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
            Results { problem: given(name), problem_place: given(place), ..on_inputs(inputs) }
        };
        for (earlier, later, is_same) in [
            (("ships", "", "a b c"), ("ships", "", "x y z"), true),
            (("sum", "", "a b c"), ("product", "", "a b c"), false),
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
