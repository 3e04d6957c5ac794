//! Scores an ICPC package in the 2023-07 or 2025-09 format.
//!
//! Only the cases in the folder `secret` give points. That folder holds either cases or subgroups,
//! which are folders of cases. Each group becomes a `Part`, which is some cases with their points.
//! A part can have inner parts. Its *aggregation* then says how their points combine, such as by
//! their sum or their minimum.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::parts::{cases_in_group, full_points, is_in_group, split_into_summed_parts};
use crate::packages::icpc::groups::{Groups, parent_group};
use crate::packages::yaml::{as_number, words};
use crate::problem::{Aggregation, Part};

const SECRET: &str = "secret";
const DEFAULT_POINTS_OF_SECRET: f64 = 100.0;

/// Scores by the current formats, as opposed to the older format that is called legacy.
pub struct CurrentScoring<'a> {
    /// The settings of the groups, from the package's YAML files.
    pub groups: &'a Groups,
    pub case_names: &'a [&'a str],
}

impl CurrentScoring<'_> {
    pub fn parts(&self) -> Result<Vec<Part>> {
        let subgroups = self.subgroups_of_secret();
        let part_for_secret = if subgroups.is_empty() {
            self.part_from_cases(SECRET)?
        } else {
            self.part_from_subgroups(&subgroups)?
        };
        // A part that only adds up its inner parts is replaced by those parts, so that the feedback
        // can list the points of each.
        Ok(split_into_summed_parts(part_for_secret))
    }

    fn subgroups_of_secret(&self) -> Vec<&str> {
        // A case can have settings too, so the names of cases are left out.
        let names_with_settings = self.groups.names().map(String::as_str);
        names_with_settings
            .filter(|name| parent_group(name) == SECRET && !self.case_names.contains(name))
            .collect()
    }

    /// The part for `secret`, when that folder is divided into subgroups.
    fn part_from_subgroups(&self, subgroups: &[&str]) -> Result<Part> {
        // Every secret case must lie in a subgroup. For example, `secret/1` beside `secret/small/1`
        // would belong to no part, so the package is refused.
        for case_name in self.case_names {
            let is_in_a_subgroup = subgroups.iter().any(|group| is_in_group(case_name, group));
            if case_name.starts_with("secret/") && !is_in_a_subgroup {
                let feature = "a case in no group beside cases in groups";
                return Err(self.groups.unsupported_in(case_name, feature));
            }
        }

        let mut inner_parts = Vec::new();
        for group in subgroups {
            let part = self.part_from_cases(group)?;
            // No program can fail a group without cases, so everybody would get its points.
            ensure!(
                !part.case_indices.is_empty(),
                "the package's group data/{group} has no cases; add them, or remove the folder"
            );
            inner_parts.push(part);
        }
        let aggregation = match self.aggregation_name(SECRET) {
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            unknown => {
                let feature = format!("groups under `score_aggregation: {unknown}`");
                return Err(self.groups.unsupported_in(SECRET, &feature));
            }
        };

        let points = full_points(aggregation, &inner_parts);
        let mut part = Part::new(SECRET, points, cases_in_group(SECRET, self.case_names));
        part.inner_parts = Some((aggregation, inner_parts));
        Ok(part)
    }

    /// The part for a group that is scored directly from its cases.
    fn part_from_cases(&self, group: &str) -> Result<Part> {
        let Some(points) = max_score(self.groups, group) else {
            let feature = "a group with an unbounded `max_score`";
            return Err(self.groups.unsupported_in(group, feature));
        };

        let mut part = Part::new(group, points, cases_in_group(group, self.case_names));
        for required_group in self.groups_required_by(group) {
            let required_cases = cases_in_group(&required_group, self.case_names);
            part.prerequisite_cases.extend(required_cases);
        }
        part.inner_parts = match self.aggregation_name(group) {
            "sum" => Some((
                Aggregation::Sum,
                self.split_evenly(points, &part.case_indices),
            )),
            // The group gives its points only if every case passes. A part with no inner parts is
            // scored in just that way.
            "pass-fail" | "min" => None,
            unknown => {
                let feature = format!("`score_aggregation: {unknown}`");
                return Err(self.groups.unsupported_in(group, &feature));
            }
        };
        Ok(part)
    }

    /// Makes a part for each case, and divides the points equally among those parts.
    fn split_evenly(&self, points: f64, case_indices: &[usize]) -> Vec<Part> {
        let points_per_case = points / case_indices.len() as f64;
        case_indices
            .iter()
            .map(|&index| Part::new(self.case_names[index], points_per_case, vec![index]))
            .collect()
    }

    /// The group's `score_aggregation`, which says how it combines the scores inside it.
    fn aggregation_name(&self, group: &str) -> &str {
        let value = self.groups.direct_value(group, "score_aggregation");
        match value.and_then(Value::as_str) {
            Some(name) => name,
            None if group == SECRET => "sum",
            None => "pass-fail",
        }
    }

    /// The groups that must pass before this group is judged. They include what `secret` requires,
    /// and what the required groups require in turn.
    fn groups_required_by(&self, group: &str) -> Vec<String> {
        let mut pending = self.direct_requirements(SECRET);
        pending.extend(self.direct_requirements(group));

        let mut required_groups = Vec::new();
        while let Some(next_group) = pending.pop() {
            if !required_groups.contains(&next_group) {
                pending.extend(self.direct_requirements(&next_group));
                required_groups.push(next_group);
            }
        }
        required_groups
    }

    fn direct_requirements(&self, group: &str) -> Vec<String> {
        let value = self.groups.direct_value(group, "require_pass");
        value.map(words).unwrap_or_default()
    }
}

/// The most points that a group gives. Returns `None` if the group's score has no upper bound.
fn max_score(groups: &Groups, group: &str) -> Option<f64> {
    match groups.direct_value(group, "max_score") {
        Some(score) => as_number(score),
        None if group == SECRET => Some(DEFAULT_POINTS_OF_SECRET),
        None => None,
    }
}

/// Returns a warning if the subgroups' points do not add up to the points of `secret`.
pub fn uneven_total_warning(groups: &Groups) -> Option<String> {
    let subgroup_points: Vec<f64> = groups
        .names()
        .filter(|name| parent_group(name) == SECRET)
        .filter_map(|name| max_score(groups, name))
        .collect();
    let aggregation = groups.direct_value(SECRET, "score_aggregation");
    // `secret` adds up its subgroups unless it names another aggregation.
    let is_sum = aggregation.is_none_or(|name| name == "sum");
    if subgroup_points.is_empty() || !is_sum {
        return None;
    }

    let total: f64 = subgroup_points.iter().sum();
    let stated_total = max_score(groups, SECRET)?;
    if total == stated_total {
        return None;
    }
    Some(format!(
        "the package's groups add up to {total} points, and `secret` is out of {stated_total}; \
         marks here are out of the {total}"
    ))
}
