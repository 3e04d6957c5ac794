//! Breaches of the teacher's rules about source code, such as "no `goto`", and what they cost.

use serde::{Deserialize, Serialize};

/// A place where a student's source code breaks one of the teacher's rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    /// What the rule forbids or requires. It is a name such as `sorted`, or a special word such as
    /// `@loop`, which stands for any loop.
    #[serde(rename = "rule")]
    pub subject: String,
    pub file: String,
    /// The line of the breach, or `None` if the breach is that something required is missing.
    pub line: Option<usize>,
    /// Where that line is, as in `cell 3, line 2`, if the file is a notebook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
    /// The rule's position among the `[[rules]]` of the settings, counted from 1.
    #[serde(rename = "number")]
    pub rule_number: usize,
    /// What breaking the rule costs, in percent of the earned mark.
    pub penalty: f64,
    pub message: String,
}

/// The share of the earned mark, from 0 to 1, that the student keeps after these breaches.
///
/// A rule costs its penalty once, however often it is broken, and the penalties of different rules
/// add up. The breaches of one rule must be next to each other in the list.
pub fn share_left_after_penalties(breaches: &[Breach]) -> f64 {
    let percent_lost: f64 = breaches
        .chunk_by(|breach, next| breach.rule_number == next.rule_number)
        .map(|breaches_of_rule| breaches_of_rule[0].penalty)
        .sum();
    (1.0 - percent_lost / 100.0).max(0.0)
}
