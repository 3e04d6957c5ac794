//! What grading again does to the earlier results of the same problem.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value};

use super::document::Results;
use super::terms::RanUnder;
use crate::marks::Override;
use crate::verdict::Verdict;

/// Takes over the earlier rows of the students who have none here. Each records what it was run on,
/// if that is not what the new rows were.
pub fn keep_other_rows(results: &mut Results, earlier: &Results) {
    let ran_under = |own: &Results| RanUnder {
        cases_hash: own.cases_hash.clone(),
        conditions: own.settings.conditions.clone(),
    };
    let (now, mut then) = (ran_under(results), ran_under(earlier));
    let is_recorded =
        |change: &TermChange| serde_json::to_value(&now).is_ok_and(|own| own.get(&change.name).is_some());
    if earlier.is_from_first_release() && !changed_terms(earlier, results).iter().any(is_recorded) {
        // It did not record every condition, and agrees on those that it did.
        then.conditions = now.conditions.clone();
    }
    let graded: HashSet<String> = results.submissions.iter().map(|row| row.id.clone()).collect();
    for row in earlier.submissions.iter().filter(|row| !graded.contains(&row.id)) {
        let mut row = row.clone();
        let own = row.ran_under.take().unwrap_or_else(|| then.clone());
        let is_stale = match row.cases.is_empty() {
            true => row.verdict == Verdict::Ce && how_built(&own) != how_built(&now),
            false => own != now,
        };
        row.ran_under = is_stale.then_some(own);
        results.submissions.push(row);
    }
    results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    results.advice.extend(earlier.advice.clone());
    results.complete &= earlier.complete;
}

fn how_built(terms: &RanUnder) -> [&Option<String>; 2] {
    [&terms.conditions.languages_hash, &terms.conditions.coursework_hash]
}

/// A term by its name in the results. It is null where it was not given.
#[derive(Debug)]
pub struct TermChange {
    pub name: String,
    pub before: Value,
    pub after: Value,
}

pub fn changed_terms(earlier: &Results, later: &Results) -> Vec<TermChange> {
    let [before, after] = [earlier, later].map(|results| match serde_json::to_value(&results.settings) {
        Ok(Value::Object(terms)) => terms,
        _ => Map::new(),
    });
    let mut names: BTreeSet<&String> = before.keys().collect();
    if !earlier.is_from_first_release() {
        names.extend(after.keys());
    }
    let change = |name: &String| {
        let [before, after] = [&before, &after].map(|terms| terms.get(name).cloned().unwrap_or_default());
        (before != after).then(|| TermChange { name: name.clone(), before, after })
    };
    names.into_iter().filter_map(change).collect()
}

/// What replacing the earlier results would drop, by students' ids.
#[derive(Debug, Default, PartialEq)]
pub struct Loss {
    pub rows: Vec<String>,
    pub overrides: Vec<String>,
}

pub fn loss(earlier: &Results, later: &Results) -> Loss {
    let ids: HashSet<&str> = later.ids().into_iter().collect();
    let [before, after] = [earlier, later].map(|results| results.overrides(later.settings.scheme.max_score));
    Loss {
        rows: earlier.ids().into_iter().filter(|id| !ids.contains(id)).map(str::to_owned).collect(),
        overrides: before
            .into_iter()
            .filter(|(id, own)| after.get(id).map(Override::as_given) != Some(own.as_given()))
            .map(|(id, _)| id)
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    fn scores(results: &Results) -> Vec<Option<f64>> {
        results.submissions.iter().map(|row| row.score).collect()
    }

    #[test]
    fn kept_rows_are_marked_on_the_new_terms_and_record_other_limits_until_those_come_back() {
        let earlier = graded(&["s01 AC PE", "s02 AC PE"]);
        let mut later = graded(&["s01 AC PE"]);
        (later.settings.scheme.pe_credit, later.settings.conditions.time_limit) = (1.0, 9.0);
        keep_other_rows(&mut later, &earlier);
        later.mark(Default::default());
        assert_eq!(scores(&later), [Some(100.0); 2]);
        let changed: Vec<String> =
            changed_terms(&earlier, &later).into_iter().map(|change| change.name).collect();
        assert_eq!(changed, ["pe_credit", "time_limit"]);

        let is_stale = |results: &Results| {
            results.submissions.iter().map(|row| row.ran_under.is_some()).collect::<Vec<_>>()
        };
        assert_eq!(is_stale(&later), [false, true]);
        let mut third = graded(&["s03 AC AC"]);
        keep_other_rows(&mut third, &later);
        assert_eq!(is_stale(&third), [true, false, false]);
    }

    #[test]
    fn an_override_waits_for_its_student_and_follows_the_scale() {
        let mut earlier = graded(&["s01 WA WA", "s02 WA WA"]);
        earlier.mark([("s02".to_owned(), Override { score: Some(40.0), ..Override::default() })].into());
        let mut without = graded(&["s01 WA WA"]);
        without.mark(earlier.overrides(100.0));
        assert_eq!(loss(&earlier, &without), Loss { rows: vec!["s02".into()], overrides: vec![] });

        let mut back = graded(&["S02 WA WA"]);
        back.settings.scheme.max_score = 10.0;
        back.mark(without.overrides(10.0));
        assert_eq!(scores(&back), [Some(4.0)]);
        assert_eq!(loss(&earlier, &graded(&["s01 AC AC", "s02 AC AC"])).overrides, ["s02"]);
    }
}
