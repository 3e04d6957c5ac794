//! Reads the `[[rules]]` of the settings, which say what a student's source must or must not use.
//!
//! What a rule forbids or requires is its subject. That is either a name, such as `qsort`, or one
//! of a fixed list of constructs, such as `@recursion`.

use anyhow::{Result, ensure};

use super::settings::{RuleSettings, Settings};
use super::values::Percent;
use crate::assess::{MEMORY_CONSTRUCTS, Rule, SOURCE_CONSTRUCTS};
use crate::text;

/// The punctuation that a name may have, as in `std::sort`, `java.util` or `bits/stdc++.h`.
const NAME_PUNCTUATION: &str = "_.:/+";

pub fn source_rules(settings: &Settings) -> Result<Vec<Rule>> {
    let origin = settings.describe_origin("rules");
    settings
        .rules
        .iter()
        .map(|rule| checked_rule(rule, &origin))
        .collect()
}

/// Checks one rule. `origin` names its settings file, for the messages.
fn checked_rule(rule: &RuleSettings, origin: &str) -> Result<Rule> {
    let forbidden_subjects = rule.forbid.as_slice();
    let required_subjects = rule.require.as_slice();
    ensure!(
        !forbidden_subjects.is_empty() || !required_subjects.is_empty(),
        "{origin}: a rule needs `forbid` or `require`; add one"
    );

    for subject in forbidden_subjects.iter().chain(required_subjects) {
        let is_construct = SOURCE_CONSTRUCTS.contains(&subject.as_str());
        // The memory constructs are faults such as `@leak`. A rule can forbid such a fault, but
        // cannot require it.
        let is_forbidden_memory_fault =
            MEMORY_CONSTRUCTS.contains(&subject.as_str()) && !required_subjects.contains(subject);
        ensure!(
            is_name(subject) || is_construct || is_forbidden_memory_fault,
            "{origin}: a rule cannot check `{subject}`; give a name, or one of {}, or forbid {}",
            text::list(SOURCE_CONSTRUCTS),
            MEMORY_CONSTRUCTS.join(" or ")
        );
    }

    Ok(Rule {
        forbid: forbidden_subjects.to_vec(),
        require: required_subjects.to_vec(),
        penalty: rule.penalty.map_or(0.0, Percent::value),
        message: rule.message.clone(),
    })
}

fn is_name(subject: &str) -> bool {
    !subject.is_empty() && subject.chars().all(is_allowed_in_name)
}

fn is_allowed_in_name(character: char) -> bool {
    character.is_alphanumeric() || NAME_PUNCTUATION.contains(character)
}
