//! Scores an ICPC package in the oldest format, which is called legacy. It follows that format's
//! default grader, which is the program that combines the results in a group.
//!
//! A group is a folder of cases, and its children are the cases and groups directly in that folder.
//! Each child becomes a `Part`, which is some cases with their points. A part's prerequisite cases
//! must pass before the part is judged at all.
//!
//! A group's settings, such as `range`, come from a YAML file. A group inherits any setting that it
//! lacks from the groups around it.

use std::path::Path;

use anyhow::Result;

use super::parts::{cases_in_group, full_points, split_into_summed_parts};
use crate::packages::icpc::groups::{Groups, ROOT_GROUP};
use crate::packages::yaml::{as_number, words};
use crate::problem::{Aggregation, Part};

/// These words under `grader_flags` say how a group gets its verdict. If a group has several of
/// them, the last one counts.
const VERDICT_FLAGS: [&str; 4] = ["worst_error", "no_errors", "first_error", "always_accept"];
const DEFAULT_POINTS_PER_CASE: f64 = 1.0;

pub struct LegacyScoring<'a> {
    pub groups: &'a Groups,
    pub case_names: &'a [&'a str],
    /// Whether the package's output validator gives each case its score.
    pub validator_gives_scores: bool,
}

impl LegacyScoring<'_> {
    pub fn parts(&self) -> Result<Vec<Part>> {
        let root_part = self.part_for_group(ROOT_GROUP)?;
        if self.validator_gives_scores {
            // A group's `range` may cap its points at less than the sum of its children's points.
            // Splitting the sum into separate parts would lose that cap.
            return Ok(vec![root_part]);
        }
        // If the root's points are a sum, each child that adds to the sum becomes a separate part.
        // Feedback can then list the points of each child.
        Ok(split_into_summed_parts(root_part))
    }

    fn part_for_group(&self, group: &str) -> Result<Part> {
        self.refuse_custom_grading(group)?;
        let inner_parts = self.parts_for_children(group)?;
        let aggregation = self.aggregation(group);

        let mut points = full_points(aggregation, &inner_parts);
        if self.validator_gives_scores
            && let Some(max_score) = self.top_of_range(group)
        {
            points = points.min(max_score);
        }

        let name = if group == ROOT_GROUP {
            "all cases"
        } else {
            group
        };
        let mut part = Part::new(name, points, cases_in_group(group, self.case_names));
        // A part with no inner parts earns all its points or none. Suppose that every child is such
        // a part, and that the group takes their minimum. Then one failed case costs the group all
        // its points, so the group needs no inner parts either.
        let is_all_or_nothing = aggregation == Aggregation::Min
            && inner_parts.iter().all(|child| child.inner_parts.is_none());
        if !is_all_or_nothing {
            part.inner_parts = Some((aggregation, inner_parts));
        }
        Ok(part)
    }

    fn refuse_custom_grading(&self, group: &str) -> Result<()> {
        // `reject_score` is the score of a failed case. Only a score of 0 is supported.
        let reject_score = self.groups.inherited_value(group, "reject_score");
        let rewards_failure = reject_score.is_some_and(|score| as_number(score) != Some(0.0));
        let grading = self.groups.inherited_value(group, "grading");
        let has_custom_grader = grading.is_some_and(|grader| grader != "default");

        if rewards_failure || has_custom_grader {
            let feature = "a `reject_score` or custom `grading`";
            return Err(self.groups.unsupported_in(group, feature));
        }
        Ok(())
    }

    fn parts_for_children(&self, group: &str) -> Result<Vec<Part>> {
        // Under `on_reject: break`, which is the default, nothing after a failed child is judged.
        let on_reject = self.groups.inherited_value(group, "on_reject");
        let stops_at_failure = on_reject.is_none_or(|action| action == "break");

        let children = self.children(group);
        let mut parts = Vec::new();
        let mut cases_that_must_pass = Vec::new();
        for (child_index, child) in children.iter().enumerate() {
            let mut part = match self.index_of_case(child) {
                Some(case_index) => {
                    Part::new(child, self.points_per_case(group)?, vec![case_index])
                }
                None => self.part_for_group(child)?,
            };
            part.prerequisite_cases = cases_that_must_pass.clone();
            parts.push(part);

            // The later children are judged only if this child passes.
            let has_later_children = child_index + 1 < children.len();
            if stops_at_failure && has_later_children {
                cases_that_must_pass.extend(self.cases_that_must_pass_for(child)?);
            }
        }
        Ok(parts)
    }

    fn points_per_case(&self, group: &str) -> Result<f64> {
        let points = if self.validator_gives_scores {
            self.top_of_range(group)
        } else {
            match self.groups.inherited_value(group, "accept_score") {
                Some(score) => as_number(score),
                None => Some(DEFAULT_POINTS_PER_CASE),
            }
        };
        // Without a number here, nothing says how many points a case can earn at most.
        let feature = "scores with no highest one (give `range` a top)";
        points.ok_or_else(|| self.groups.unsupported_in(group, feature))
    }

    /// Returns the highest score that a group allows, which is 100 for `range: 0 100`. Returns
    /// `None` if the group's range has no finite top.
    fn top_of_range(&self, group: &str) -> Option<f64> {
        let ends = words(self.groups.inherited_value(group, "range")?);
        let top: f64 = ends.get(1)?.parse().ok()?;
        top.is_finite().then_some(top)
    }

    /// How a group combines the scores of its children. If several flags say how, the last one
    /// counts.
    fn aggregation(&self, group: &str) -> Aggregation {
        let mut aggregation = Aggregation::Sum;
        for flag in self.grader_flags(group) {
            match flag.as_str() {
                "sum" => aggregation = Aggregation::Sum,
                "min" => aggregation = Aggregation::Min,
                "max" => aggregation = Aggregation::Max,
                "avg" => aggregation = Aggregation::Avg,
                _ => {}
            }
        }
        aggregation
    }

    /// The names of the children that count towards a group's score, in the order of judging.
    fn children(&self, group: &str) -> Vec<String> {
        let mut children: Vec<String> = cases_in_group(group, self.case_names)
            .into_iter()
            .map(|index| child_that_holds(self.case_names[index], group))
            .collect();
        children.sort();
        children.dedup();

        if self.has_grader_flag(group, "ignore_sample") {
            // Under this flag, the group of sample cases earns no points.
            children.retain(|child| child != "sample");
        }
        children
    }

    /// The indices of the cases whose failure makes this case or group fail.
    fn cases_that_must_pass_for(&self, name: &str) -> Result<Vec<usize>> {
        if let Some(case_index) = self.index_of_case(name) {
            return Ok(vec![case_index]);
        }

        let flags = self.grader_flags(name);
        let verdict_flag = flags
            .iter()
            .rfind(|flag| VERDICT_FLAGS.contains(&flag.as_str()));
        // Such a group passes whatever its cases do.
        if verdict_flag.is_some_and(|flag| flag == "always_accept") {
            return Ok(Vec::new());
        }
        // Under the next flag, a group passes if any one child passes. A list of cases that must
        // all pass cannot express that.
        if self.has_grader_flag(name, "accept_if_any_accepted") {
            let feature = "`accept_if_any_accepted` under `on_reject: break`";
            return Err(self.groups.unsupported_in(name, feature));
        }

        let mut case_indices = Vec::new();
        for child in self.children(name) {
            case_indices.extend(self.cases_that_must_pass_for(&child)?);
        }
        Ok(case_indices)
    }

    /// The index of the case with this name, or `None` if the name is that of a group.
    fn index_of_case(&self, name: &str) -> Option<usize> {
        self.case_names
            .iter()
            .position(|&case_name| case_name == name)
    }

    fn grader_flags(&self, group: &str) -> Vec<String> {
        let flags = self.groups.inherited_value(group, "grader_flags");
        flags.map(words).unwrap_or_default()
    }

    fn has_grader_flag(&self, group: &str, wanted_flag: &str) -> bool {
        let flags = self.grader_flags(group);
        flags.iter().any(|flag| flag == wanted_flag)
    }
}

/// The child of `group` that is or holds the case. For the case `secret/small/1`, the child of
/// `secret` is `secret/small`.
fn child_that_holds(case_name: &str, group: &str) -> String {
    let depth_of_child = Path::new(group).components().count() + 1;
    let name_parts: Vec<&str> = case_name.split('/').take(depth_of_child).collect();
    name_parts.join("/")
}
