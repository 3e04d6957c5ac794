//! The results of several problems as one: a row for each student, which holds a row for each problem.

use std::collections::BTreeMap;

use super::document::{CaseInfo, LabPart, Results};
use super::row::Row;
use super::terms::{Conditions, Terms};
use crate::cache::Key;
use crate::files;
use crate::marks::{CaseResult, Scheme};
use crate::verdict::Verdict;

impl Results {
    /// Results that say what a lab is graded on, from its problems' own.
    pub fn of_lab(name: String, problems: Vec<LabPart>, scheme: Scheme) -> Self {
        let cases_of = |part: &LabPart| {
            let named =
                |case: &CaseInfo| CaseInfo { name: format!("{}/{}", part.name, case.name), ..case.clone() };
            part.results.cases.iter().map(named).collect::<Vec<_>>()
        };
        let each: Vec<_> =
            problems.iter().map(|part| (&part.name, &part.results.settings.conditions)).collect();
        let most = |limit: fn(&Conditions) -> f64| each.iter().map(|(_, own)| limit(own)).fold(0.0, f64::max);
        let conditions = Conditions {
            time_limit: most(|own| own.time_limit),
            memory_limit: most(|own| own.memory_limit),
            compare: "each problem's own".to_owned(),
            coursework_hash: Some(Key::of("lab", &each).into()),
            ..Conditions::default()
        };
        Self {
            format: Self::FORMAT,
            problem: Some(name),
            cases_hash: files::hash(problems.iter().flat_map(|part| [&part.name, &part.results.cases_hash])),
            complete: true,
            reveal: problems.iter().all(|part| part.results.reveal),
            settings: Terms { conditions, scheme, roster: false },
            confinement: problems[0].results.confinement.clone(),
            cases: problems.iter().flat_map(cases_of).collect(),
            problems,
            ..Self::default()
        }
    }

    /// Moves the problems' rows into the students'. One whom an interrupt left half graded gets none.
    pub fn gather_rows(&mut self) {
        let mut by_student: BTreeMap<String, Vec<Row>> = BTreeMap::new();
        for part in &mut self.problems {
            self.advice.extend(part.results.advice.clone());
            for row in std::mem::take(&mut part.results.submissions) {
                by_student
                    .entry(row.id.clone())
                    .or_default()
                    .push(Row { problem: Some(part.name.clone()), ..row });
            }
        }
        let whole = by_student.into_values().filter(|rows| rows.len() == self.problems.len());
        self.submissions = whole.map(gathered).collect();
    }

    /// Each of a row's problems, with the results that it is read by.
    pub fn parts_of<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a str, &'a Self, &'a Row)> {
        self.problems
            .iter()
            .filter_map(|part| Some((&*part.name, &part.results, row.problem_named(&part.name)?)))
    }
}

fn gathered(mut problems: Vec<Row>) -> Row {
    let deciding = problems.iter().find(|own| own.verdict == Verdict::Je);
    let deciding = deciding.or(problems.iter().find(|own| own.verdict != Verdict::Ac));
    let name_of = |own: &Row| own.problem.clone().unwrap_or_default();
    // What is said of every problem is about the hand-in.
    let shared = |notes: fn(&Row) -> &Vec<String>| -> Vec<String> {
        notes(&problems[0])
            .iter()
            .filter(|note| problems.iter().all(|own| notes(own).contains(note)))
            .cloned()
            .collect()
    };
    let mut row = Row {
        id: problems[0].id.clone(),
        name: problems[0].name.clone(),
        late: problems[0].late,
        handed_in: problems[0].handed_in,
        extension: problems[0].extension,
        origin: problems[0].origin.clone(),
        verdict: deciding.map_or(Verdict::Ac, |own| own.verdict),
        message: deciding.map(|own| format!("{}: {}", name_of(own), own.message)).unwrap_or_default(),
        notes: shared(|own| &own.notes),
        student_notes: shared(|own| &own.student_notes),
        ..Row::default()
    };
    for own in &mut problems {
        own.origin = None;
        own.notes.retain(|note| !row.notes.contains(note));
        own.student_notes.retain(|note| !row.student_notes.contains(note));
        (row.passed, row.total) = (row.passed + own.passed, row.total + own.total);
        row.nondeterministic |= own.nondeterministic;
        row.mistakes.extend(own.mistakes.iter().cloned());
        row.findings.extend(own.findings.iter().cloned());
        row.breaches.extend(own.breaches.iter().cloned());
        let named = |case: &CaseResult| CaseResult {
            name: format!("{}/{}", name_of(own), case.name),
            ..case.clone()
        };
        row.cases.extend(own.cases.iter().map(named));
    }
    Row { problems, ..row }
}
