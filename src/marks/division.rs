//! Divides a problem's mark among its test cases.
//!
//! The result is a list of parts. A `Part` is some points and the cases that must pass to earn
//! them. A part refers to each case by its index in the list of cases.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::problem::{Part, matching_cases, pattern_strength};
use crate::text;

/// The weight of a case that no pattern matches.
const DEFAULT_WEIGHT: f64 = 1.0;

/// The rule by which a mark is divided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "lowercase")]
pub enum Division {
    /// The teacher's settings pick cases by glob patterns, such as `*-large`.
    Patterns {
        /// The weight for each pattern. A case's weight is the number of points that it is worth.
        /// If several patterns match a case, the longest pattern counts.
        weights: BTreeMap<String, f64>,
        /// A case in a group counts only through that group, and has no weight of its own.
        groups: Vec<Group>,
    },
    /// The problem came in a package, such as a contest problem, whose files list the parts.
    Parts {
        /// The names of the cases that the indices in `parts` refer to.
        cases: Vec<String>,
        parts: Vec<Part>,
    },
}

/// Cases that earn their points only if all of them pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// Glob patterns for the names of the cases.
    pub cases: Vec<String>,
    pub points: f64,
}

impl Default for Division {
    /// Gives every case the same weight.
    fn default() -> Self {
        Self::Patterns {
            weights: BTreeMap::new(),
            groups: Vec::new(),
        }
    }
}

impl Division {
    /// Refuses an empty group. Also refuses a pattern that matches no case, which must be a typo.
    pub fn check_patterns(&self, case_names: &[&str]) -> Result<()> {
        let Self::Patterns { weights, groups } = self else {
            return Ok(());
        };

        let group_patterns = groups.iter().flat_map(|group| &group.cases);
        for pattern in weights.keys().chain(group_patterns) {
            ensure!(
                !matching_cases(pattern, case_names)?.is_empty(),
                "`{pattern}` matches no case; the cases are {}",
                text::list(case_names)
            );
        }
        for group in groups {
            ensure!(
                !group.cases.is_empty(),
                "the group `{}` has no cases",
                group.name
            );
        }
        Ok(())
    }

    /// Divides the mark among the named cases. These need not be the problem's present cases,
    /// because a result that is kept from an earlier grading may have been run on other cases.
    pub fn parts(&self, case_names: &[&str]) -> Vec<Part> {
        let mut parts = match self {
            Self::Patterns { weights, groups } => parts_from_patterns(weights, groups, case_names),
            Self::Parts {
                cases: listed_names,
                parts: listed_parts,
            } => {
                if listed_names == case_names {
                    return listed_parts.clone();
                }
                reindex_parts(listed_parts, listed_names, case_names)
            }
        };
        parts.retain(|part| !part.case_indices.is_empty());
        parts
    }
}

/// Makes a part for each case that is in no group, and then a part for each group.
fn parts_from_patterns(
    weights: &BTreeMap<String, f64>,
    groups: &[Group],
    case_names: &[&str],
) -> Vec<Part> {
    let mut is_grouped = vec![false; case_names.len()];
    let mut group_parts = Vec::new();
    for group in groups {
        let mut case_indices = Vec::new();
        for pattern in &group.cases {
            // An invalid pattern is reported by `check_patterns`. Here it simply matches no case.
            case_indices.extend(matching_cases(pattern, case_names).unwrap_or_default());
        }
        for &index in &case_indices {
            is_grouped[index] = true;
        }
        group_parts.push(Part::new(&group.name, group.points, case_indices));
    }

    let mut parts = Vec::new();
    for (index, weight) in case_weights(weights, case_names).into_iter().enumerate() {
        if !is_grouped[index] {
            parts.push(Part::new(case_names[index], weight, vec![index]));
        }
    }
    parts.extend(group_parts);
    parts
}

/// The weight of each case, which is that of the strongest pattern that matches it.
fn case_weights(pattern_weights: &BTreeMap<String, f64>, case_names: &[&str]) -> Vec<f64> {
    let mut weakest_first: Vec<&String> = pattern_weights.keys().collect();
    weakest_first.sort_by_cached_key(|pattern| pattern_strength(pattern, case_names));

    // A stronger pattern comes later, and so overwrites the weight from a weaker pattern.
    let mut weights = vec![DEFAULT_WEIGHT; case_names.len()];
    for pattern in weakest_first {
        for index in matching_cases(pattern, case_names).unwrap_or_default() {
            weights[index] = pattern_weights[pattern];
        }
    }
    weights
}

/// Adapts parts that were made for the cases `old_names` to the cases `new_names`. Each index is
/// changed to that of the case with the same name. A case that is gone is left out.
fn reindex_parts(parts: &[Part], old_names: &[String], new_names: &[&str]) -> Vec<Part> {
    let mut new_index_by_name = HashMap::new();
    for (index, &name) in new_names.iter().enumerate() {
        new_index_by_name.insert(name, index);
    }

    let mut new_parts = Vec::new();
    for part in parts {
        let case_indices = reindex_cases(&part.case_indices, old_names, &new_index_by_name);
        let mut new_part = Part::new(&part.name, part.points, case_indices);
        new_part.prerequisite_cases =
            reindex_cases(&part.prerequisite_cases, old_names, &new_index_by_name);
        // A part can consist of smaller parts. Its aggregation says how their points are combined.
        if let Some((aggregation, inner_parts)) = &part.inner_parts {
            let new_inner_parts = reindex_parts(inner_parts, old_names, new_names);
            new_part.inner_parts = Some((*aggregation, new_inner_parts));
        }
        new_parts.push(new_part);
    }
    new_parts
}

/// Gives the new index of each case that still exists.
fn reindex_cases(
    old_indices: &[usize],
    old_names: &[String],
    new_index_by_name: &HashMap<&str, usize>,
) -> Vec<usize> {
    let mut new_indices = Vec::new();
    for &old_index in old_indices {
        if let Some(name) = old_names.get(old_index)
            && let Some(&new_index) = new_index_by_name.get(name.as_str())
        {
            new_indices.push(new_index);
        }
    }
    new_indices
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Describes each part as `name=points[case indices]`.
    fn describe_parts(division: &Division, case_names: &[&str]) -> String {
        let mut descriptions = Vec::new();
        for part in division.parts(case_names) {
            descriptions.push(format!(
                "{}={}{:?}",
                part.name, part.points, part.case_indices
            ));
        }
        descriptions.join(" ")
    }

    fn three_weights_and_a_group() -> Division {
        let weights = BTreeMap::from([
            ("*".to_owned(), 2.0),
            // A pattern ignores letter case, so this pattern matches `c-large`.
            ("*-LARGE".to_owned(), 5.0),
            ("a".to_owned(), 0.0),
        ]);
        let groups = vec![Group {
            name: "g".into(),
            cases: vec!["deep".into()],
            points: 7.0,
        }];
        Division::Patterns { weights, groups }
    }

    #[test]
    fn a_case_counts_through_its_group_or_else_its_most_specific_pattern() {
        let case_names = ["a", "b", "c-large", "deep/1", "deep/2"];
        assert_eq!(
            describe_parts(&three_weights_and_a_group(), &case_names),
            "a=0[0] b=2[1] c-large=5[2] g=7[3, 4]"
        );
    }

    #[test]
    fn a_group_without_cases_makes_no_part() {
        assert_eq!(
            describe_parts(&three_weights_and_a_group(), &["b"]),
            "b=2[0]"
        );
    }

    #[test]
    fn a_pattern_that_matches_no_case_is_refused() {
        let division = three_weights_and_a_group();
        let error = division.check_patterns(&["a", "b"]).unwrap_err();
        assert!(error.to_string().contains("`*-LARGE` matches no case"));
    }

    #[test]
    fn parts_from_a_package_find_their_cases_by_name() {
        let division = Division::Parts {
            cases: vec!["a".into(), "b".into(), "c".into()],
            parts: vec![
                Part::new("first", 50.0, vec![0, 1]),
                Part::new("second", 50.0, vec![2]),
            ],
        };
        assert_eq!(
            describe_parts(&division, &["b", "c"]),
            "first=50[0] second=50[1]"
        );
    }

    #[test]
    fn a_cases_exact_name_matches_it_even_if_the_name_looks_like_a_glob() {
        let division = Division::Patterns {
            weights: BTreeMap::from([("list[0]".to_owned(), 3.0)]),
            groups: Vec::new(),
        };
        assert_eq!(describe_parts(&division, &["list[0]"]), "list[0]=3[0]");
    }
}
