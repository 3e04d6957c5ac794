//! Checks one program against the teacher's rules, such as "no loops" or "no memory leaks".
//!
//! A breach is a place where the program does not keep to a rule. A finding is a line at which a
//! memory checker saw the program go wrong. A driver is the teacher's code that calls the program.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::rules::{BreachSite, MEMORY_CONSTRUCTS, Rule};
use super::source_check::{ParsedProgram, SyntaxError};
use super::symbols::is_name_character;
use crate::explain::{Finding, find_memory_breach};
use crate::grade::{Runs, Suite, Tester};
use crate::languages::DefinitionKind;
use crate::marks::{Breach, share_left_after_penalties};
use crate::program::Program;
use crate::text;

/// A rule lists at most this many breaches in the source code, since more would not help a student.
const MAX_BREACHES_PER_RULE: usize = 20;
const MAX_PRINTED_NAME_LENGTH: usize = 80;

pub struct Assessor {
    rules: Vec<Rule>,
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
    Passed,
    Breached(Finding),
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
    /// The imports that a rule forbids, but that are not penalised. Each is in a file that several
    /// problems share, and might be there for another problem, which allows it.
    pub forgiven_imports: Vec<String>,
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
                let words = calls.split(|character| !is_name_character(character));
                words_in_calls.extend(words.map(str::to_owned));
            }
        }
        Self {
            rules,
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
        // A file's usage lists what the file defines and uses. The main file is listed first.
        let main_file = program.usage_by_file().into_iter().next();
        let Some(usage) = main_file.and_then(|file| file.usage) else {
            return BTreeSet::new();
        };

        let mut entry_points = BTreeSet::new();
        for definition in usage.definitions {
            let is_top_level = definition.enclosing_function.is_none();
            let is_callable = definition.kind != DefinitionKind::Variable;
            if is_top_level && is_callable && called_names.contains(&definition.name) {
                entry_points.insert(definition.name);
            }
        }
        entry_points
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
                Ok(None) => MemoryCheck::Passed,
                Ok(Some(finding)) => MemoryCheck::Breached(finding),
                Err(error) => MemoryCheck::Impossible {
                    cause: format!("{error:#}"),
                },
            };
            by_construct.insert(construct, check);
        }
        MemoryChecks { by_construct }
    }

    /// Checks the program against every rule. `runs` has its outcomes on the cases, and `checks` is
    /// the result of `run_memory_checks`.
    pub fn assess(&self, program: &Program, runs: &Runs, checks: &MemoryChecks) -> Assessment {
        // The program is parsed only once, and only if a rule is about its source code.
        let parsed = LazyCell::new(|| ParsedProgram::parse(program, self.called_names(program)));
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
                match &*parsed {
                    Ok(source) => assessment.check_source(&applied_rule, source),
                    Err(error) => {
                        assessment.add_unchecked(&applied_rule, describe_syntax_error(error));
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

    fn check_source(&mut self, applied_rule: &AppliedRule, source: &ParsedProgram) {
        match source.breaches_of(applied_rule.rule) {
            Ok(sites) => {
                for site in sites.into_iter().take(MAX_BREACHES_PER_RULE) {
                    self.add_breach(applied_rule, site);
                }
            }
            Err(error) => self.add_unchecked(applied_rule, describe_syntax_error(&error)),
        }
        // A forgiven import is worth recording only if it would otherwise have cost marks.
        if applied_rule.can_cost_marks
            && let Some(import_name) = source.forgiven_import(applied_rule.rule)
        {
            self.forgiven_imports.push(import_name);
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
                MemoryCheck::Passed => {}
                MemoryCheck::Breached(finding) => {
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

fn describe_syntax_error(error: &SyntaxError) -> String {
    let file_name = text::one_line(&error.file_name, MAX_PRINTED_NAME_LENGTH);
    format!("the syntax of {file_name} cannot be read; mend it")
}

/// Places the breach at the finding's line, or in the program's main file if that line is unknown.
fn memory_breach_site(construct: &str, finding: &Finding, program: &Program) -> BreachSite {
    let mut site = BreachSite {
        subject: construct.to_owned(),
        file: program.submitted_main_name().to_owned(),
        line: None,
    };
    if let Some(place) = &finding.place
        && let Some((file_name, _line_text)) = program.name_and_code_at(place)
    {
        site.file = file_name;
        site.line = Some(place.line);
    }
    site
}
