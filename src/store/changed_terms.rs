//! Tells the teacher which settings differ between two gradings of an assignment, so that a
//! forgotten flag does not change the marks unnoticed. The terms of a grading are its problems,
//! cases and settings.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::format::StoredSettings;
use super::problem_map::{ProblemMap, ProblemPair};
use crate::results::{ProblemTerms, Terms};

/// A warning for each setting that differs. A warning names its problem, unless the same change
/// applies to every problem.
pub fn warnings_about_changed_terms(earlier: &Terms, later: &Terms) -> Vec<String> {
    // A pair holds the earlier and the later terms of a problem that is in both gradings.
    let pairs = ProblemMap::new(earlier, later).pairs();
    let changes_by_problem: Vec<Vec<String>> = pairs
        .iter()
        .map(|pair| changed_settings(earlier, later, pair))
        .collect();

    let mut warnings = Vec::new();
    for (pair, changes) in pairs.iter().zip(&changes_by_problem) {
        for change in changes {
            let applies_to_all = changes_by_problem
                .iter()
                .all(|problem_changes| problem_changes.contains(change));
            let warning = if applies_to_all {
                change.clone()
            } else {
                pair.later.label.prefix_message(change)
            };
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }

    let has_same_problems =
        pairs.len() == earlier.problems.len() && pairs.len() == later.problems.len();
    let has_same_points = pairs
        .iter()
        .all(|pair| pair.earlier.points == pair.later.points);
    if !has_same_problems || !has_same_points {
        warnings.push("the earlier marks had other problems, or other points for them".to_owned());
    }
    warnings
}

/// Describes each setting of one problem that has changed. The settings are compared as JSON
/// fields, so that a new setting cannot be forgotten here.
fn changed_settings(earlier: &Terms, later: &Terms, problem: &ProblemPair) -> Vec<String> {
    let old_settings = settings_as_json(earlier, problem.earlier);
    let new_settings = settings_as_json(later, problem.later);

    // Fleetgrade's first release recorded few settings, so a field that it lacks is no sign of a
    // change.
    let mut names: BTreeSet<&str> = old_settings.keys().map(String::as_str).collect();
    if !earlier.is_from_first_release() {
        names.extend(new_settings.keys().map(String::as_str));
    }

    if !should_compare_recipe_hash(&old_settings, &new_settings) {
        names.remove("recipe_hash");
    }

    let mut changes = Vec::new();
    for name in names {
        let old_value = old_settings.get(name).unwrap_or(&Value::Null);
        let new_value = new_settings.get(name).unwrap_or(&Value::Null);
        if old_value != new_value {
            changes.push(describe_change(name, old_value, new_value));
        }
    }
    changes
}

/// Whether a change of `recipe_hash` should get a warning.
///
/// `recipe_hash` is a hash of every setting for what is handed in and built. The older
/// `coursework_hash` covers only some of the same settings.
fn should_compare_recipe_hash(
    old_settings: &Map<String, Value>,
    new_settings: &Map<String, Value>,
) -> bool {
    // Earlier releases did not record `recipe_hash`.
    let was_recorded = old_settings.contains_key("recipe_hash");
    // If `coursework_hash` has changed, that gets a warning, and a second would only repeat it.
    let has_same_coursework =
        old_settings.get("coursework_hash") == new_settings.get("coursework_hash");
    was_recorded && has_same_coursework
}

fn settings_as_json(terms: &Terms, problem: &ProblemTerms) -> Map<String, Value> {
    // The conditions say how programs are run and judged. The scheme and the weighting say how
    // verdicts become marks.
    let settings = StoredSettings::new(
        &problem.basis.conditions,
        &terms.scheme,
        &problem.weighting,
        terms.has_roster,
    );
    match serde_json::to_value(settings) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// Describes a change to the JSON field `name`. A value is null if the setting was not given.
fn describe_change(name: &str, old_value: &Value, new_value: &Value) -> String {
    let message = match name {
        "division" => "the earlier marks had other weights or groups",
        "coursework_hash" => "the earlier marks had other rules, provided files or commands",
        "recipe_hash" => {
            "the earlier marks had other settings for what is handed in and built, such as `submit`"
        }
        "judge_hash" => "the earlier marks had another checker or referee",
        "languages_hash" => "the earlier marks had other [languages]",
        "line_credit" => "the earlier marks had another `credit`",
        "rubric" if old_value.is_null() => "the earlier marks had no [rubric]",
        "rubric" => {
            "the earlier marks had another [rubric]; points by hand keep their share of a part"
        }
        "wins" => "the earlier marks had other [wins]",
        // This field is stored only if --time-limit set one limit for every language.
        "flat_time" if old_value.is_null() => {
            "the earlier marks gave slower languages more time, and --time-limit does not"
        }
        "flat_time" => {
            "the earlier marks had one --time-limit for every language, and these have not"
        }
        _ => return describe_changed_flag(name, old_value, new_value),
    };
    message.to_owned()
}

/// Describes a change to a field that is named after its flag, as `max_score` is `--max-score`.
fn describe_changed_flag(name: &str, old_value: &Value, new_value: &Value) -> String {
    let flag = if name == "exit_code" {
        // This setting has no flag, and can be set only in the settings file.
        "exit-code".to_owned()
    } else {
        format!("--{}", name.replace('_', "-"))
    };

    // A flag without a value, such as `--roster`, is stored as `true` if it was given, and is
    // otherwise absent. So the side that has a boolean is the side that had the flag.
    if old_value.is_boolean() {
        format!("the earlier marks had {flag}, and these have not")
    } else if new_value.is_boolean() {
        format!("these marks have {flag}, and the earlier ones had not")
    } else {
        format!(
            "the earlier marks had {flag} {}, and these have {}",
            value_text(old_value),
            value_text(new_value)
        )
    }
}

fn value_text(value: &Value) -> String {
    match value {
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::String(word) => word.clone(),
        _ => "none".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{ExitCode, ProblemLabel};
    use crate::results::examples::{graded, terms_with_cases};

    #[test]
    fn every_setting_that_differs_is_named_by_its_flag() {
        let no_students = &[];
        let mut earlier = graded(no_students).terms;
        let mut later = earlier.clone();
        earlier.scheme.max_score = 10.0;
        earlier.has_roster = true;
        later.problems[0].basis.conditions.output_limit = Some(0.5);
        assert_eq!(
            warnings_about_changed_terms(&earlier, &later),
            [
                "the earlier marks had --max-score 10, and these have 100",
                "the earlier marks had --output-limit none, and these have 0.5",
                "the earlier marks had --roster, and these have not",
            ]
        );
    }

    /// An assignment of problems with these names. Each problem has a case of its own.
    fn assignment(names: &[&str]) -> Terms {
        let mut terms = Terms::default();
        for name in names {
            let mut problem = terms_with_cases(name).problems.remove(0);
            problem.label = ProblemLabel::named(name);
            terms.problems.push(problem);
        }
        terms
    }

    #[test]
    fn a_change_to_one_problem_names_that_problem() {
        let earlier = assignment(&["ex1", "ex2"]);
        let mut later = earlier.clone();
        later.problems[1].basis.conditions.run_all = true;
        assert_eq!(
            warnings_about_changed_terms(&earlier, &later),
            ["ex2: these marks have --run-all, and the earlier ones had not"]
        );
    }

    #[test]
    fn a_change_to_every_problem_gets_one_warning() {
        let earlier = assignment(&["ex1", "ex2"]);
        let mut later = earlier.clone();
        later.scheme.max_score = 10.0;
        assert_eq!(
            warnings_about_changed_terms(&earlier, &later),
            ["the earlier marks had --max-score 100, and these have 10"]
        );
    }

    #[test]
    fn other_problems_or_other_points_get_a_warning() {
        let earlier = assignment(&["ex1", "ex2"]);
        let with_fewer_problems = assignment(&["ex1"]);
        let with_more_problems = assignment(&["ex1", "ex2", "ex3"]);
        let mut with_other_points = earlier.clone();
        with_other_points.problems[1].points = 2.0;
        for later in [with_fewer_problems, with_more_problems, with_other_points] {
            assert_eq!(
                warnings_about_changed_terms(&earlier, &later),
                ["the earlier marks had other problems, or other points for them"]
            );
        }
    }

    fn with_recipe(hash: &str) -> Terms {
        let mut terms = terms_with_cases("a");
        terms.problems[0].basis.conditions.recipe_hash = Some(hash.to_owned());
        terms
    }

    #[test]
    fn another_recipe_gets_a_warning_only_if_the_earlier_recipe_was_recorded() {
        let later = with_recipe("new");
        let warnings = warnings_about_changed_terms(&with_recipe("old"), &later);
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].contains("what is handed in and built"));

        let without_recipe = terms_with_cases("a");
        assert!(warnings_about_changed_terms(&without_recipe, &later).is_empty());
    }

    #[test]
    fn other_rules_get_one_warning_though_they_change_the_recipe_too() {
        let mut later = with_recipe("new");
        later.problems[0].basis.conditions.coursework_hash = Some("new".to_owned());
        assert_eq!(
            warnings_about_changed_terms(&with_recipe("old"), &later),
            ["the earlier marks had other rules, provided files or commands"]
        );
    }

    #[test]
    fn the_exit_code_is_named_as_a_setting_since_it_has_no_flag() {
        let mut earlier = terms_with_cases("a");
        let mut later = earlier.clone();
        earlier.problems[0].basis.conditions.exit_code = ExitCode::Is(1);
        later.problems[0].basis.conditions.exit_code = ExitCode::Is(2);
        assert_eq!(
            warnings_about_changed_terms(&earlier, &later),
            ["the earlier marks had exit-code 1, and these have 2"]
        );
    }
}
