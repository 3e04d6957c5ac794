//! The settings of a package's groups and cases, and the points that they give.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::yaml::{as_number, words};
use crate::files;
use crate::problem::{Part, Scoring};
use crate::tools::unsupported;
use crate::tree::Tree;

type Table = BTreeMap<String, Value>;

pub struct Groups {
    /// By the path of the group or case below `data`; the top is the empty path.
    tables: BTreeMap<String, Table>,
    data: PathBuf,
    is_legacy: bool,
}

fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

impl Groups {
    pub fn read(data: &Path, is_legacy: bool) -> Result<Self> {
        let mut tables = BTreeMap::new();
        let Tree { files: plain, links } = Tree::read(data, usize::MAX)?;
        for file in plain.iter().chain(&links) {
            if file.name.contains(".files/") {
                return Err(unsupported(&file.path, "files that come with a case"));
            }
            let Some(stem) = file.name.strip_suffix(".yaml") else { continue };
            let table: Table = files::read_yaml(&file.path)?;
            if table.get("args").is_some_and(|value| !words(value).is_empty()) {
                return Err(unsupported(&file.path, "`args` for a submission"));
            }
            let is_group = matches!(files::name_of(&file.path).as_str(), "testdata.yaml" | "test_group.yaml");
            tables.insert(if is_group { parent(stem) } else { stem }.to_owned(), table);
        }
        Ok(Self { tables, data: data.to_owned(), is_legacy })
    }

    fn own(&self, name: &str, key: &str) -> Option<&Value> {
        let table = self.tables.get(name)?;
        // The 2023-07 draft nests these keys, under shorter names.
        let nested =
            || table.get("scoring")?.get(key.trim_start_matches("max_").trim_start_matches("score_"));
        table.get(key).or_else(nested)
    }

    fn inherited(&self, name: &str, key: &str) -> Option<&Value> {
        self.own(name, key).or_else(|| if name.is_empty() { None } else { self.inherited(parent(name), key) })
    }

    pub fn output_validator_arguments(&self, case_name: &str) -> Vec<String> {
        let keys = ["output_validator_args", "output_validator_flags"];
        keys.iter().find_map(|key| self.inherited(case_name, key)).map(words).unwrap_or_default()
    }

    pub fn has_input_validator_arguments(&self) -> bool {
        self.tables.values().flat_map(Table::keys).any(|key| key.starts_with("input_validator_"))
    }

    /// The groups and cases that have settings of their own.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.tables.keys().filter(|name| !name.is_empty() && !name.starts_with("invalid_"))
    }

    fn refusal(&self, group: &str, feature: &str) -> anyhow::Error {
        unsupported(&self.data.join(group), feature)
    }

    fn has_grader_flag(&self, group: &str, flag: &str) -> bool {
        self.inherited(group, "grader_flags").is_some_and(|flags| words(flags).iter().any(|own| own == flag))
    }

    /// The groups that must pass before this one is run, and so those that they require in turn.
    fn required_by(&self, group: &str) -> Vec<String> {
        let directly = |name: &str| self.own(name, "require_pass").map(words).unwrap_or_default();
        let (mut required, mut pending) = (Vec::new(), [directly("secret"), directly(group)].concat());
        while let Some(next) = pending.pop() {
            if !required.contains(&next) {
                pending.extend(directly(&next));
                required.push(next);
            }
        }
        required
    }

    /// Takes sums of cases and of groups, and groups that pay their lowest case. The default grader's
    /// other ways would give another score than the share of the points that was earned.
    fn legacy_parts(&self, group: &str, case_names: &[&str]) -> Result<Vec<Part>> {
        let number = |name: &str, key, default| self.inherited(name, key).map_or(Some(default), as_number);
        let has = |flag: &str| self.has_grader_flag(group, flag);
        if let Some(flag) = ["avg", "max"].into_iter().find(|flag| has(flag)) {
            return Err(self.refusal(group, &format!("the grader flag `{flag}`")));
        }
        if number(group, "reject_score", 0.0) != Some(0.0)
            || self.inherited(group, "grading").is_some_and(|kind| kind != "default")
        {
            return Err(self.refusal(group, "a `reject_score` or custom `grading`"));
        }
        let cases = cases_under(group, case_names);
        let points = |at: &usize| number(parent(case_names[*at]), "accept_score", 1.0).unwrap_or(0.0);
        if has("min") {
            return Ok(vec![Part {
                name: group.to_owned(),
                points: cases.iter().map(points).fold(f64::MAX, f64::min),
                cases,
            }]);
        }
        let breaks = self.inherited(group, "on_reject").is_none_or(|rule| rule == "break");
        let mut children: Vec<String> =
            cases.iter().map(|&at| child_towards(group, case_names[at])).collect();
        children.sort();
        children.dedup();
        children.retain(|child| !(child == "sample" && has("ignore_sample")));
        let (mut parts, mut earlier) = (Vec::new(), Vec::new());
        for child in &children {
            let case = case_names.iter().position(|name| name == child);
            let own = match case {
                Some(at) => vec![Part { name: child.clone(), points: points(&at), cases: vec![at] }],
                None => self.legacy_parts(child, case_names)?,
            };
            parts.extend(
                own.into_iter().map(|part| Part { cases: [&earlier[..], &part.cases].concat(), ..part }),
            );
            // Under `break`, nothing after a rejected case or group is judged.
            let is_group_with = |flag| case.is_none() && self.has_grader_flag(child, flag);
            if !breaks || Some(child) == children.last() || is_group_with("always_accept") {
                continue;
            }
            if is_group_with("accept_if_any_accepted") {
                return Err(self.refusal(child, "`accept_if_any_accepted` under `on_reject: break`"));
            }
            earlier.extend(cases_under(child, case_names));
        }
        Ok(parts)
    }

    fn current_parts(&self, case_names: &[&str]) -> Result<Vec<Part>> {
        let is_group = |name: &&String| parent(name) == "secret" && !case_names.contains(&name.as_str());
        let mut groups: Vec<&str> = self.tables.keys().filter(is_group).map(String::as_str).collect();
        let aggregation = |group: &str| {
            self.own(group, "score_aggregation").and_then(Value::as_str).unwrap_or(if group == "secret" {
                "sum"
            } else {
                "pass-fail"
            })
        };
        if groups.is_empty() {
            groups.push("secret");
        } else if aggregation("secret") != "sum" {
            return Err(self.refusal("secret", "groups that are not summed"));
        }
        let mut parts = Vec::new();
        for group in groups {
            let stated = self.own(group, "max_score").map_or((group == "secret").then_some(100.0), as_number);
            let points =
                stated.ok_or_else(|| self.refusal(group, "a group with an unbounded `max_score`"))?;
            let required: Vec<usize> =
                self.required_by(group).iter().flat_map(|other| cases_under(other, case_names)).collect();
            let cases = cases_under(group, case_names);
            let part = |name: &str, points, own: &[usize]| Part {
                name: name.to_owned(),
                points,
                cases: [&required[..], own].concat(),
            };
            match aggregation(group) {
                "sum" => parts
                    .extend(cases.iter().map(|&at| part(case_names[at], points / cases.len() as f64, &[at]))),
                "pass-fail" | "min" => parts.push(part(group, points, &cases)),
                other => return Err(self.refusal(group, &format!("`score_aggregation: {other}`"))),
            }
        }
        Ok(parts)
    }
}

impl Scoring for Groups {
    fn parts(&self, case_names: &[&str]) -> Result<Vec<Part>> {
        if self.is_legacy { self.legacy_parts("", case_names) } else { self.current_parts(case_names) }
    }
}

fn cases_under(group: &str, case_names: &[&str]) -> Vec<usize> {
    (0..case_names.len()).filter(|&at| Path::new(case_names[at]).starts_with(group)).collect()
}

/// The case or group directly below `group` that holds the case.
fn child_towards(group: &str, case_name: &str) -> String {
    let depth = Path::new(group).components().count() + 1;
    case_name.split('/').take(depth).collect::<Vec<_>>().join("/")
}
