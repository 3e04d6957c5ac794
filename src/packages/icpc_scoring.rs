//! The points that a scoring package's groups give.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::icpc_groups::{Groups, parent};
use super::yaml::{as_number, words};
use crate::problem::{Aggregation, Part, Scoring};

const VERDICT_RULES: [&str; 4] = ["worst_error", "no_errors", "first_error", "always_accept"];

pub struct PackageScoring {
    pub groups: Groups,
    pub is_legacy: bool,
    /// Whether a legacy validator gives each case its score.
    pub has_scores: bool,
}

impl Scoring for PackageScoring {
    fn parts(&self, case_names: &[&str]) -> Result<Vec<Part>> {
        if !self.is_legacy {
            return self.current_parts(case_names);
        }
        let whole = self.legacy_part("", case_names)?;
        Ok(if self.has_scores {
            vec![whole]
        } else {
            itemised(whole)
        })
    }
}

impl PackageScoring {
    fn grader_flags(&self, group: &str) -> Vec<String> {
        self.groups
            .inherited(group, "grader_flags")
            .map(words)
            .unwrap_or_default()
    }

    /// The top of the group's `range`, unless it has none.
    fn highest_score(&self, group: &str) -> Option<f64> {
        words(self.groups.inherited(group, "range")?)
            .get(1)?
            .parse()
            .ok()
            .filter(|top: &f64| top.is_finite())
    }

    fn legacy_case(&self, group: &str, name: &str, at: usize) -> Result<Part> {
        let points = match self.has_scores {
            true => self.highest_score(group),
            false => self
                .groups
                .inherited(group, "accept_score")
                .map_or(Some(1.0), as_number),
        };
        let points = points.ok_or_else(|| {
            self.groups
                .refusal(group, "scores with no highest one (give `range` a top)")
        })?;
        Ok(Part::of(name, points, vec![at]))
    }

    /// As the default grader scores the group.
    fn legacy_part(&self, group: &str, case_names: &[&str]) -> Result<Part> {
        let Self { groups, .. } = self;
        if groups
            .inherited(group, "reject_score")
            .is_some_and(|own| as_number(own) != Some(0.0))
            || groups
                .inherited(group, "grading")
                .is_some_and(|kind| kind != "default")
        {
            return Err(groups.refusal(group, "a `reject_score` or custom `grading`"));
        }
        let flags = self.grader_flags(group);
        let (cases, children) = (
            cases_under(group, case_names),
            self.children(group, case_names),
        );
        let breaks = groups
            .inherited(group, "on_reject")
            .is_none_or(|rule| rule == "break");
        let (mut inner, mut earlier) = (Vec::new(), Vec::new());
        for child in &children {
            let case = case_names.iter().position(|name| name == child);
            let part = case.map_or_else(
                || self.legacy_part(child, case_names),
                |at| self.legacy_case(group, child, at),
            )?;
            inner.push(Part {
                needs: earlier.clone(),
                ..part
            });
            // Under `break`, nothing after a rejected case or group is judged.
            if breaks && Some(child) != children.last() {
                earlier.extend(self.rejecting_cases(child, case_names)?);
            }
        }
        let aggregation = flags
            .iter()
            .rev()
            .find_map(|flag| serde_json::from_value(flag.as_str().into()).ok());
        let aggregation: Aggregation = aggregation.unwrap_or(Aggregation::Sum);
        let points = aggregation.of(&inner.iter().map(|own| own.points).collect::<Vec<_>>());
        let points = self
            .highest_score(group)
            .filter(|_| self.has_scores)
            .map_or(points, |top| points.min(top));
        let name = if group.is_empty() { "all cases" } else { group };
        let is_plain =
            aggregation == Aggregation::Min && inner.iter().all(|own| own.inner.is_none());
        Ok(Part {
            inner: (!is_plain).then_some((aggregation, inner)),
            ..Part::of(name, points, cases)
        })
    }

    /// The cases and groups directly below a group that count for it.
    fn children(&self, group: &str, case_names: &[&str]) -> Vec<String> {
        let cases = cases_under(group, case_names);
        let mut children: Vec<String> = cases
            .iter()
            .map(|&at| child_towards(group, case_names[at]))
            .collect();
        children.sort();
        children.dedup();
        let ignores_sample = self
            .grader_flags(group)
            .iter()
            .any(|flag| flag == "ignore_sample");
        children.retain(|child| !(child == "sample" && ignores_sample));
        children
    }

    /// The cases of which any, if it fails, rejects this case or group.
    fn rejecting_cases(&self, name: &str, case_names: &[&str]) -> Result<Vec<usize>> {
        if let Some(at) = case_names.iter().position(|own| *own == name) {
            return Ok(vec![at]);
        }
        let flags = self.grader_flags(name);
        let verdict_rule = flags
            .iter()
            .rfind(|flag| VERDICT_RULES.contains(&flag.as_str()));
        if verdict_rule.is_some_and(|rule| rule == "always_accept") {
            return Ok(Vec::new());
        }
        if flags.iter().any(|flag| flag == "accept_if_any_accepted") {
            return Err(self
                .groups
                .refusal(name, "`accept_if_any_accepted` under `on_reject: break`"));
        }
        let mut cases = Vec::new();
        for child in self.children(name, case_names) {
            cases.extend(self.rejecting_cases(&child, case_names)?);
        }
        Ok(cases)
    }

    /// The groups that must pass before this one is run, and so those that they require in turn.
    fn required_by(&self, group: &str) -> Vec<String> {
        let directly = |name: &str| {
            self.groups
                .own(name, "require_pass")
                .map(words)
                .unwrap_or_default()
        };
        let (mut required, mut pending) =
            (Vec::new(), [directly("secret"), directly(group)].concat());
        while let Some(next) = pending.pop() {
            if !required.contains(&next) {
                pending.extend(directly(&next));
                required.push(next);
            }
        }
        required
    }

    fn current_parts(&self, case_names: &[&str]) -> Result<Vec<Part>> {
        let is_group =
            |name: &&String| parent(name) == "secret" && !case_names.contains(&name.as_str());
        let names: Vec<&str> = self
            .groups
            .names()
            .filter(is_group)
            .map(String::as_str)
            .collect();
        if names.is_empty() {
            return Ok(itemised(self.current_part("secret", case_names)?));
        }
        let is_in_a_group =
            |case: &str| names.iter().any(|group| Path::new(case).starts_with(group));
        if let Some(case) = case_names
            .iter()
            .find(|own| own.starts_with("secret/") && !is_in_a_group(own))
        {
            return Err(self
                .groups
                .refusal(case, "a case in no group beside cases in groups"));
        }
        let inner = names
            .iter()
            .map(|group| self.current_part(group, case_names))
            .collect::<Result<Vec<_>>>()?;
        let aggregation = match self.aggregation("secret") {
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            other => {
                return Err(self.groups.refusal(
                    "secret",
                    &format!("groups under `score_aggregation: {other}`"),
                ));
            }
        };
        let points = aggregation.of(&inner.iter().map(|own| own.points).collect::<Vec<_>>());
        Ok(itemised(Part {
            inner: Some((aggregation, inner)),
            ..Part::of("secret", points, cases_under("secret", case_names))
        }))
    }

    fn aggregation(&self, group: &str) -> &str {
        let usual = if group == "secret" {
            "sum"
        } else {
            "pass-fail"
        };
        self.groups
            .own(group, "score_aggregation")
            .and_then(Value::as_str)
            .unwrap_or(usual)
    }

    fn current_part(&self, group: &str, case_names: &[&str]) -> Result<Part> {
        let stated = self
            .groups
            .own(group, "max_score")
            .map_or((group == "secret").then_some(100.0), as_number);
        let points = stated.ok_or_else(|| {
            self.groups
                .refusal(group, "a group with an unbounded `max_score`")
        })?;
        let needs = self
            .required_by(group)
            .iter()
            .flat_map(|other| cases_under(other, case_names))
            .collect();
        let cases = cases_under(group, case_names);
        let each = cases
            .iter()
            .map(|&at| Part::of(case_names[at], points / cases.len() as f64, vec![at]));
        let inner = match self.aggregation(group) {
            "sum" => Some((Aggregation::Sum, each.collect())),
            "pass-fail" | "min" => None,
            other => {
                return Err(self
                    .groups
                    .refusal(group, &format!("`score_aggregation: {other}`")));
            }
        };
        Ok(Part {
            needs,
            inner,
            ..Part::of(group, points, cases)
        })
    }
}

/// A warning, if the groups of `secret` add up to other than its own maximum.
pub fn uneven_total(groups: &Groups) -> Option<String> {
    let most = |group: &str| groups.own(group, "max_score").and_then(as_number);
    let total = groups
        .names()
        .filter(|name| parent(name) == "secret")
        .filter_map(|name| most(name))
        .reduce(|a, b| a + b)?;
    let is_sum = groups
        .own("secret", "score_aggregation")
        .is_none_or(|own| own == "sum");
    let stated = groups
        .own("secret", "max_score")
        .map_or(Some(100.0), as_number)?;
    (is_sum && total != stated).then(|| {
        format!("the package's groups add up to {total} points, and `secret` is out of {stated}; marks here are out of the {total}")
    })
}

/// A sum as its terms, so that the feedback can list them.
fn itemised(part: Part) -> Vec<Part> {
    let Some((Aggregation::Sum, terms)) = part.inner else {
        return vec![part];
    };
    let with_needs = |term: Part| Part {
        needs: [&part.needs[..], &term.needs].concat(),
        ..term
    };
    terms
        .into_iter()
        .map(with_needs)
        .flat_map(itemised)
        .collect()
}

fn cases_under(group: &str, case_names: &[&str]) -> Vec<usize> {
    (0..case_names.len())
        .filter(|&at| Path::new(case_names[at]).starts_with(group))
        .collect()
}

/// The case or group directly below `group` that holds the case.
fn child_towards(group: &str, case_name: &str) -> String {
    let depth = Path::new(group).components().count() + 1;
    case_name
        .split('/')
        .take(depth)
        .collect::<Vec<_>>()
        .join("/")
}
