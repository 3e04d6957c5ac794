//! Checks one program against the teacher's rules.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::rules::{Code, MEMORY_CONSTRUCTS, Offence, Rule, Unreadable};
use crate::explain::{Finding, memory_breach};
use crate::grade::{Runs, Suite, Tester};
use crate::languages::Defined;
use crate::marks::{Breach, share_left_after_penalties};
use crate::program::Program;
use crate::text;

/// For each rule.
const MOST_BREACHES: usize = 20;

pub struct Assessor {
    rules: Vec<Rule>,
    /// Every word in the cases, for a problem whose inputs are calls.
    names_in_calls: BTreeSet<String>,
}

/// For each forbidden construct that only checked runs show: what they showed, or why we cannot tell.
#[derive(Default)]
pub struct RunChecks(BTreeMap<&'static str, Result<Option<Finding>, String>>);

#[derive(Clone, Default)]
pub struct Assessment {
    pub breaches: Vec<Breach>,
    /// What the checked runs showed.
    pub findings: Vec<Finding>,
    pub unchecked: Vec<UncheckedRule>,
    /// What is forbidden and was not charged, since it may be there for another problem.
    pub forgiven: Vec<String>,
}

#[derive(Clone)]
pub struct UncheckedRule {
    /// Which of the rules it is, from 1.
    pub number: usize,
    pub cause: String,
    /// Whether its penalty could change the mark, which is then not given.
    pub withholds_the_mark: bool,
}

impl Assessor {
    pub fn new(rules: Vec<Rule>, suite: &Suite, inputs_are_calls: bool) -> Self {
        let mut names_in_calls = BTreeSet::new();
        for case in suite.cases().filter(|_| inputs_are_calls) {
            let calls = String::from_utf8_lossy(&case.input.stdin);
            let words =
                calls.split(|character: char| !character.is_alphanumeric() && character != '_');
            names_in_calls.extend(words.map(str::to_owned));
        }
        Self {
            rules,
            names_in_calls,
        }
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// The names by which the teacher's code enters a program. A whole program has none.
    fn called_names<'a>(&'a self, program: &'a Program) -> &'a BTreeSet<String> {
        match &program.driver {
            Some(driver) if !driver.is_calls => &driver.mentions,
            _ => &self.names_in_calls,
        }
    }

    /// The functions and classes in the student's main file that the teacher's code asks for.
    pub fn entry_points(&self, program: &Program) -> BTreeSet<String> {
        let called = self.called_names(program);
        if called.is_empty() {
            return BTreeSet::new();
        }
        let main_file = program
            .usage()
            .into_iter()
            .next()
            .and_then(|file| file.usage)
            .unwrap_or_default();
        let offered = main_file
            .definitions
            .into_iter()
            .filter(|defined| defined.within.is_none() && defined.kind != Defined::Variable);
        offered
            .map(|defined| defined.name)
            .filter(|name| called.contains(name))
            .collect()
    }

    /// Makes the checked runs that the rules need. Students with one program share them.
    pub fn check_runs(&self, tester: &Tester, runs: &Runs) -> RunChecks {
        let mut checks = RunChecks::default();
        for construct in MEMORY_CONSTRUCTS {
            if self.rules.iter().any(|rule| rule.forbids(construct)) {
                let shown =
                    memory_breach(construct, tester, runs).map_err(|error| format!("{error:#}"));
                checks.0.insert(construct, shown);
            }
        }
        checks
    }

    pub fn assess(&self, program: &Program, runs: &Runs, checks: &RunChecks) -> Assessment {
        let code = LazyCell::new(|| Code::of(program, self.called_names(program)));
        let has_marks_to_lose = runs
            .outcomes
            .iter()
            .any(|outcome| outcome.verdict.has_right_content() || outcome.score.is_some());
        let mut assessment = Assessment::default();
        for (number, rule) in (1..).zip(&self.rules) {
            let mut results = Vec::new();
            let about_source = rule.without(&MEMORY_CONSTRUCTS);
            if !about_source.forbid.is_empty() || !about_source.require.is_empty() {
                results.push(offences_in_source(
                    &code,
                    &about_source,
                    self.called_names(program),
                ));
                let possible = code
                    .as_ref()
                    .ok()
                    .and_then(|code| code.possible_offence(rule));
                assessment.forgiven.extend(
                    possible
                        .filter(|_| rule.penalty > 0.0 && has_marks_to_lose)
                        .map(|offence| offence.subject),
                );
            }
            for (construct, shown) in checks
                .0
                .iter()
                .filter(|(construct, _)| rule.forbids(construct))
            {
                assessment.findings.extend(shown.clone().ok().flatten());
                results.push(
                    shown
                        .clone()
                        .map(|found| offences_in_runs(construct, found, program)),
                );
            }
            for result in results {
                match result {
                    Ok(offences) => assessment.add_breaches(number, rule, offences),
                    Err(cause) => {
                        let withholds_the_mark = rule.penalty > 0.0 && has_marks_to_lose;
                        assessment.unchecked.push(UncheckedRule {
                            number,
                            cause,
                            withholds_the_mark,
                        });
                    }
                }
            }
        }
        assessment
    }
}

impl Assessment {
    /// The part of a mark that the penalties leave. `None` if one of them cannot be checked.
    pub fn part_left(&self) -> Option<f64> {
        let is_withheld = self.unchecked.iter().any(|rule| rule.withholds_the_mark);
        (!is_withheld).then(|| share_left_after_penalties(&self.breaches))
    }

    fn add_breaches(&mut self, number: usize, rule: &Rule, offences: Vec<Offence>) {
        for Offence {
            subject,
            file,
            line,
        } in offences.into_iter().take(MOST_BREACHES)
        {
            let message = rule.message.clone();
            self.breaches.push(Breach {
                rule: subject,
                file,
                line,
                number,
                penalty: rule.penalty,
                message,
            });
        }
    }
}

fn offences_in_source(
    code: &Result<Code, Unreadable>,
    rule: &Rule,
    called: &BTreeSet<String>,
) -> Result<Vec<Offence>, String> {
    let offences = code
        .as_ref()
        .map_err(Unreadable::clone)
        .and_then(|code| code.offences(rule, called));
    offences.map_err(|Unreadable(name)| {
        format!(
            "the syntax of {} cannot be read; mend it",
            text::one_line(name, 80)
        )
    })
}

fn offences_in_runs(construct: &str, found: Option<Finding>, program: &Program) -> Vec<Offence> {
    let Some(found) = found else {
        return Vec::new();
    };
    let mut offence = Offence {
        subject: construct.to_owned(),
        file: program.entry().to_owned(),
        line: None,
    };
    if let Some(place) = &found.place
        && let Some((file, _)) = program.quote(place)
    {
        offence.file = file;
        offence.line = Some(place.line);
    }
    vec![offence]
}
