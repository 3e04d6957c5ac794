//! Checks one program against the teacher's rules, such as "no loops" or "no memory leaks".
//!
//! A breach is a place where the program does not keep to a rule. A finding is a line at which a
//! memory checker saw the program go wrong. A driver is the teacher's code that calls the program.

use std::collections::{BTreeMap, BTreeSet};

use super::rules::{BreachSite, MEMORY_CONSTRUCTS, Rule};
use super::source_check::{SourceCheck, SourceRuling, names_of};
use crate::execute::Executable;
use crate::explain::{Finding, MemoryRuling, describe_evasion, find_memory_breach};
use crate::grade::{Runs, Suite, Tester};
use crate::languages::Place;
use crate::marks::{Breach, share_left_after_penalties};
use crate::program::Program;
use crate::sandbox::without_scratch_paths;
use crate::text;

/// A rule lists at most this many breaches in the source code, since more would not help a student.
const MAX_BREACHES_PER_RULE: usize = 20;
const MAX_PRINTED_NAME_LENGTH: usize = 80;
const MAX_PRINTED_CAUSE_LENGTH: usize = 300;

pub struct Assessor {
    rules: Vec<Rule>,
    /// The names and constructs that the rules about the source are about.
    names_in_rules: BTreeSet<String>,
    /// In some problems, each case's input is a list of calls to the student's functions, such as
    /// `add(1, 2)`. This set then has every word in those inputs. Otherwise it is empty.
    words_in_calls: BTreeSet<String>,
}

/// The results of running a program under a memory checker.
#[derive(Default)]
pub struct MemoryChecks {
    /// A construct is something that a rule can forbid. The two constructs about memory are called
    /// `@leak` and `@memory-error`. Each has an entry here only if some rule forbids it.
    by_construct: BTreeMap<&'static str, MemoryCheck>,
}

enum MemoryCheck {
    Made(MemoryRuling),
    /// The memory checker could not be run.
    Impossible {
        cause: String,
    },
}

/// How a program fares under the rules.
#[derive(Clone, Default)]
pub struct Assessment {
    pub breaches: Vec<Breach>,
    /// The errors and leaks that the memory checker found.
    pub findings: Vec<Finding>,
    pub unchecked_rules: Vec<UncheckedRule>,
    /// Each way in which the program may break a rule, in words for the teacher. These cost nothing.
    pub suspicions: Vec<String>,
}

/// A rule that could not be checked.
#[derive(Clone)]
pub struct UncheckedRule {
    /// The rule's position in the settings, counted from 1.
    pub number: usize,
    pub cause: String,
    /// Whether the student gets no mark for now, because the unknown penalty could change the mark.
    pub withholds_the_mark: bool,
}

/// One rule, as it applies to one program.
struct AppliedRule<'a> {
    rule: &'a Rule,
    /// The rule's position in the settings, counted from 1.
    number: usize,
    /// Whether the rule has a penalty and the program has marks to lose.
    can_cost_marks: bool,
}

impl Assessor {
    pub fn new(rules: Vec<Rule>, suite: &Suite, inputs_are_calls: bool) -> Self {
        let mut words_in_calls = BTreeSet::new();
        if inputs_are_calls {
            for case in suite.cases() {
                let calls = String::from_utf8_lossy(&case.input.stdin);
                let words =
                    calls.split(|character: char| !character.is_alphanumeric() && character != '_');
                words_in_calls.extend(words.map(str::to_owned));
            }
        }
        let mut names_in_rules = BTreeSet::new();
        for rule in &rules {
            let required = rule.require.iter().map(String::as_str);
            let subjects = required.chain(rule.forbidden_in_source());
            names_in_rules.extend(subjects.flat_map(names_of).map(str::to_owned));
        }
        Self {
            rules,
            names_in_rules,
            words_in_calls,
        }
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// The functions and classes in the student's main file that the teacher's code calls.
    pub fn entry_points(&self, program: &Program) -> BTreeSet<String> {
        let called_names = self.called_names(program);
        if called_names.is_empty() {
            return BTreeSet::new();
        }
        let definitions = program.main_definitions().into_iter();
        let names = definitions.map(|definition| definition.name);
        names.filter(|name| called_names.contains(name)).collect()
    }

    /// Runs the program under a memory checker, if a rule needs that. This is separate from
    /// `assess`, so that students with identical programs can share the slow runs.
    pub fn run_memory_checks(&self, tester: &Tester, runs: &Runs) -> MemoryChecks {
        let mut by_construct = BTreeMap::new();
        for construct in MEMORY_CONSTRUCTS {
            if !self.rules.iter().any(|rule| rule.forbids(construct)) {
                continue;
            }
            let check = match find_memory_breach(construct, tester, runs) {
                Ok(ruling) => MemoryCheck::Made(ruling),
                Err(error) => MemoryCheck::Impossible {
                    cause: format!("{error:#}"),
                },
            };
            by_construct.insert(construct, check);
        }
        MemoryChecks { by_construct }
    }

    /// Checks the program against every rule. `runs` has its outcomes on the cases, and `checks` is
    /// the result of `run_memory_checks`. The `executable` may be another student's equal program.
    pub fn assess(
        &self,
        program: &Program,
        executable: &Executable,
        runs: &Runs,
        checks: &MemoryChecks,
    ) -> Assessment {
        // The language's tools run only if a rule is about the source.
        let has_reader = !self.names_in_rules.is_empty() && !program.readers().is_empty();
        let reading = has_reader.then(|| {
            executable.read(&program.question(&self.names_in_rules, self.called_names(program)))
        });
        // A penalty matters only if some case earns marks. A case does so if its output is right,
        // or if the teacher's checker gave it partial credit, which is its `score`.
        let has_marks_to_lose = runs
            .outcomes
            .iter()
            .any(|outcome| outcome.verdict.has_right_content() || outcome.score.is_some());

        let mut assessment = Assessment::default();
        for (index, rule) in self.rules.iter().enumerate() {
            let applied_rule = AppliedRule {
                rule,
                number: index + 1,
                can_cost_marks: rule.penalty > 0.0 && has_marks_to_lose,
            };
            if rule.is_about_source() {
                match &reading {
                    Some(Ok(code)) => {
                        let mut check = SourceCheck::new(code);
                        check.has_unread_callers =
                            runs.suite.problem.has_unit_tests() && !program.runs_unit_tests();
                        assessment.check_source(&applied_rule, &check, program);
                    }
                    Some(Err(error)) => assessment.add_unread(&applied_rule, error),
                    None => {
                        let file_name = printable_name(program.submitted_main_name());
                        let cause = format!("the syntax of {file_name} cannot be read; mend it");
                        assessment.add_unchecked(&applied_rule, cause);
                    }
                }
            }
            assessment.check_memory(&applied_rule, checks, program);
        }
        assessment
    }

    /// The names that the teacher's code may call. There are none for a program that runs alone.
    fn called_names<'a>(&'a self, program: &'a Program) -> &'a BTreeSet<String> {
        // There are two kinds of driver. A driver that the teacher wrote might call any name that
        // its source mentions.
        if let Some(driver) = &program.driver
            && !driver.evaluates_calls
        {
            return &driver.mentions;
        }
        // fleetgrade's own driver evaluates the calls that the inputs list. If there is no driver
        // at all, this set is empty.
        &self.words_in_calls
    }
}

impl Assessment {
    /// The share of the mark that the penalties leave, from 0 to 1. It is `None` if a rule that
    /// could change the mark was not checked.
    pub fn share_left(&self) -> Option<f64> {
        let is_withheld = self
            .unchecked_rules
            .iter()
            .any(|rule| rule.withholds_the_mark);
        if is_withheld {
            return None;
        }
        Some(share_left_after_penalties(&self.breaches))
    }

    fn check_source(
        &mut self,
        applied_rule: &AppliedRule,
        source: &SourceCheck,
        program: &Program,
    ) {
        let rule = applied_rule.rule;
        let mut rulings = Vec::new();
        for subject in rule.forbidden_in_source() {
            rulings.push((subject, source.check_forbidden(subject)));
        }
        for subject in &rule.require {
            rulings.push((subject, source.check_required(subject)));
        }

        let mut sites = Vec::new();
        let mut first_suspicion = None;
        for (subject, ruling) in rulings {
            let suspicion = match ruling {
                SourceRuling::Kept => continue,
                SourceRuling::Broken(places) => {
                    sites.extend(source_breach_sites(subject, &places, program));
                    continue;
                }
                SourceRuling::Unclear(place) => {
                    let place = describe_place(place, program);
                    format!("{place} may or may not use `{subject}`")
                }
                SourceRuling::Hidden(hider) => {
                    let place = describe_place(&hider.place, program);
                    format!(
                        "{place} has `{}`, which can hide what it uses",
                        printable_name(&hider.name)
                    )
                }
            };
            first_suspicion.get_or_insert(suspicion);
        }

        // A rule costs its penalty once, so a suspicion adds nothing to a breach.
        if let Some(suspicion) = first_suspicion.filter(|_| sites.is_empty()) {
            self.add_suspicion(applied_rule, suspicion);
        }
        for site in sites.into_iter().take(MAX_BREACHES_PER_RULE) {
            self.add_breach(applied_rule, site);
        }
    }

    /// The program was built and run, so a failure of the tools that read it is not the student's.
    fn add_unread(&mut self, applied_rule: &AppliedRule, error: &anyhow::Error) {
        let message = without_scratch_paths(format!("{error:#}").as_bytes());
        let cause = text::one_line(message, MAX_PRINTED_CAUSE_LENGTH);
        self.add_suspicion(
            applied_rule,
            format!("the source could not be read ({cause})"),
        );
    }

    /// A suspicion is a doubt about the mark only if a breach would have cost marks.
    fn add_suspicion(&mut self, applied_rule: &AppliedRule, cause: String) {
        if applied_rule.can_cost_marks {
            let number = applied_rule.number;
            self.suspicions
                .push(format!("may break rule {number}, since {cause}"));
        } else {
            self.add_unchecked(applied_rule, cause);
        }
    }

    fn check_memory(
        &mut self,
        applied_rule: &AppliedRule,
        checks: &MemoryChecks,
        program: &Program,
    ) {
        for (construct, check) in &checks.by_construct {
            if !applied_rule.rule.forbids(construct) {
                continue;
            }
            match check {
                MemoryCheck::Made(MemoryRuling::Kept) => {
                    if let Some(evasion) = describe_evasion(program) {
                        self.add_suspicion(applied_rule, evasion);
                    }
                }
                MemoryCheck::Made(MemoryRuling::Unclear(cause)) => {
                    self.add_suspicion(applied_rule, cause.clone());
                }
                MemoryCheck::Made(MemoryRuling::Broken(finding)) => {
                    self.findings.push(finding.clone());
                    self.add_breach(
                        applied_rule,
                        memory_breach_site(construct, finding, program),
                    );
                }
                MemoryCheck::Impossible { cause } => {
                    self.add_unchecked(applied_rule, cause.clone());
                }
            }
        }
    }

    fn add_breach(&mut self, applied_rule: &AppliedRule, site: BreachSite) {
        self.breaches.push(Breach {
            subject: site.subject,
            file: site.file,
            line: site.line,
            cell: site.cell,
            rule_number: applied_rule.number,
            penalty: applied_rule.rule.penalty,
            message: applied_rule.rule.message.clone(),
        });
    }

    fn add_unchecked(&mut self, applied_rule: &AppliedRule, cause: String) {
        self.unchecked_rules.push(UncheckedRule {
            number: applied_rule.number,
            cause,
            withholds_the_mark: applied_rule.can_cost_marks,
        });
    }
}

fn printable_name(name: &str) -> String {
    text::one_line(name, MAX_PRINTED_NAME_LENGTH)
}

fn describe_place(place: &Place, program: &Program) -> String {
    program.describe_line(&place.file, place.line)
}

/// A subject that is missing has no places, and is held against the program's main file.
fn source_breach_sites(subject: &str, places: &[&Place], program: &Program) -> Vec<BreachSite> {
    let site_at = |file: &str, place: Option<&Place>| BreachSite {
        subject: subject.to_owned(),
        file: file.to_owned(),
        line: place.map(|known| known.line),
        cell: place.and_then(|known| program.cell_of_line(&known.file, known.line)),
    };
    if places.is_empty() {
        return vec![site_at(program.submitted_main_name(), None)];
    }
    places
        .iter()
        .map(|place| site_at(program.submitted_name(&place.file), Some(place)))
        .collect()
}

/// Places the breach at the finding's line, or in the program's main file if that line is unknown.
fn memory_breach_site(construct: &str, finding: &Finding, program: &Program) -> BreachSite {
    let mut site = BreachSite {
        subject: construct.to_owned(),
        file: program.submitted_main_name().to_owned(),
        line: None,
        cell: None,
    };
    if let Some(place) = &finding.place
        && let Some((file_name, _line_text)) = program.name_and_code_at(place)
    {
        site.file = file_name;
        site.line = Some(place.line);
    }
    site
}
