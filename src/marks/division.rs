//! How a mark is divided among the cases.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Result, ensure};
use globset::GlobBuilder;
use serde::{Deserialize, Serialize};

use crate::problem::Part;
use crate::text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "lowercase")]
pub enum Division {
    /// A case in a group counts only through it. Any other weighs 1, or what its longest pattern says.
    Patterns {
        weights: BTreeMap<String, f64>,
        groups: Vec<Group>,
    },
    /// A package's own parts, which refer to these cases by position.
    Parts {
        cases: Vec<String>,
        parts: Vec<Part>,
    },
}

/// Cases that pay only if all of them pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub cases: Vec<String>,
    pub points: f64,
}

impl Default for Division {
    /// Every case counts alike.
    fn default() -> Self {
        Self::Patterns {
            weights: BTreeMap::new(),
            groups: Vec::new(),
        }
    }
}

impl Division {
    /// Refuses a pattern that matches none of the set's cases, since that is a typing mistake.
    pub fn check_patterns(&self, names: &[&str]) -> Result<()> {
        let Self::Patterns { weights, groups } = self else {
            return Ok(());
        };
        for pattern in weights
            .keys()
            .chain(groups.iter().flat_map(|group| &group.cases))
        {
            ensure!(
                !matching(pattern, names)?.is_empty(),
                "`{pattern}` matches no case; the cases are {}",
                text::list(names)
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

    /// The parts of any list of cases, which for a row from an earlier grading need not be the set's.
    pub fn parts(&self, names: &[&str]) -> Vec<Part> {
        let mut parts = match self {
            Self::Patterns { weights, groups } => by_patterns(weights, groups, names),
            Self::Parts { cases, parts } if cases == names => return parts.clone(),
            Self::Parts { cases, parts } => renumbered(parts, cases, names),
        };
        parts.retain(|part| !part.cases.is_empty());
        parts
    }
}

/// A pattern matches a case's name or one of its folders.
fn matching(pattern: &str, names: &[&str]) -> Result<Vec<usize>> {
    let glob = GlobBuilder::new(pattern)
        .case_insensitive(true)
        .build()?
        .compile_matcher();
    let is_match =
        |name: &str| name == pattern || Path::new(name).ancestors().any(|part| glob.is_match(part));
    Ok((0..names.len()).filter(|&at| is_match(names[at])).collect())
}

fn by_patterns(weights: &BTreeMap<String, f64>, groups: &[Group], names: &[&str]) -> Vec<Part> {
    let cases_of = |pattern: &String| matching(pattern, names).unwrap_or_default();
    let mut points = vec![Some(1.0); names.len()];
    let mut patterns: Vec<_> = weights.iter().collect();
    patterns.sort_by_key(|(pattern, _)| (names.contains(&pattern.as_str()), pattern.len()));
    for (pattern, weight) in patterns {
        for at in cases_of(pattern) {
            points[at] = Some(*weight);
        }
    }
    let mut grouped = Vec::new();
    for group in groups {
        let cases: Vec<usize> = group.cases.iter().flat_map(cases_of).collect();
        for &at in &cases {
            points[at] = None;
        }
        grouped.push(Part::of(&group.name, group.points, cases));
    }
    let single = |(at, points): (usize, Option<f64>)| Some(Part::of(names[at], points?, vec![at]));
    points
        .into_iter()
        .enumerate()
        .filter_map(single)
        .chain(grouped)
        .collect()
}

fn renumbered(parts: &[Part], from: &[String], to: &[&str]) -> Vec<Part> {
    let positions: HashMap<&str, usize> = to.iter().copied().zip(0..).collect();
    let moved = |at: &usize| positions.get(from.get(*at)?.as_str()).copied();
    parts
        .iter()
        .map(|part| Part {
            cases: part.cases.iter().filter_map(moved).collect(),
            needs: part.needs.iter().filter_map(moved).collect(),
            inner: part
                .inner
                .as_ref()
                .map(|(aggregation, inner)| (*aggregation, renumbered(inner, from, to))),
            ..Part::of(&part.name, part.points, Vec::new())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(division: &Division, names: &[&str]) -> String {
        let describe = |part: &Part| format!("{}={}{:?}", part.name, part.points, part.cases);
        division
            .parts(names)
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn the_longest_pattern_wins_and_a_grouped_case_counts_only_through_its_group() {
        let weights = [("*", 2.0), ("*-LARGE", 5.0), ("a", 0.0)]
            .map(|(pattern, weight)| (pattern.to_owned(), weight));
        let groups = vec![Group {
            name: "g".into(),
            cases: vec!["deep".into()],
            points: 7.0,
        }];
        let division = Division::Patterns {
            weights: weights.into(),
            groups,
        };
        assert_eq!(
            listed(&division, &["a", "b", "c-large", "deep/1", "deep/2"]),
            "a=0[0] b=2[1] c-large=5[2] g=7[3, 4]"
        );
        assert_eq!(listed(&division, &["b"]), "b=2[0]");
        assert!(
            division
                .check_patterns(&["a", "b"])
                .unwrap_err()
                .to_string()
                .contains("`*-LARGE` matches no case")
        );
    }

    #[test]
    fn a_packages_parts_follow_the_names_of_their_cases() {
        let part = |name: &str, cases: &[usize]| Part::of(name, 50.0, cases.into());
        let cases = ["a", "b", "c"].map(str::to_owned).into();
        let division = Division::Parts {
            cases,
            parts: vec![part("first", &[0, 1]), part("second", &[2])],
        };
        assert_eq!(listed(&division, &["b", "c"]), "first=50[0] second=50[1]");
    }
}
