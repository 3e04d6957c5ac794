//! Makes a student's row of the results.

use super::class::{Assessment, Grader};
use super::outcome::Outcome;
use super::results::{CaseResult, Failure, Row, Source};
use crate::compile::Program;
use crate::submission::Submission;
use crate::verdict::Verdict;
use crate::{files, text};

/// How much of a submission's source is kept for the report.
const SOURCE_BYTES: usize = 24 * 1024;

impl Grader<'_> {
    /// The row of a submission that was not run.
    pub(super) fn unrun_row(&self, verdict: Verdict, message: String) -> Row {
        let outcomes = vec![Outcome::unrun(Verdict::Skip, ""); self.exam.trials.len()];
        let mut row = self.assessed_row(Assessment::new(self.exam, outcomes));
        (row.verdict, row.message, row.cases) = (verdict, message, Vec::new());
        if verdict == Verdict::Je {
            (row.score, row.computed_score) = (None, None);
        }
        row
    }

    pub(super) fn rejected_row(&self, compiler_message: &str) -> Row {
        // A linker's last line says only that it failed.
        let signs = ["error", "undefined reference", "multiple definition"];
        let is_error = |line: &&str| signs.iter().any(|sign| line.to_lowercase().contains(sign));
        let headline =
            compiler_message.lines().find(is_error).or(compiler_message.lines().next()).unwrap_or_default();
        Row {
            compiler_message: compiler_message.to_owned(),
            ..self.unrun_row(Verdict::Ce, text::one_line(headline.trim(), 200))
        }
    }

    pub(super) fn assessed_row(&self, Assessment { exam, outcomes, diagnosis, .. }: Assessment) -> Row {
        let case_result = |(outcome, case): (&Outcome, &crate::cases::Case)| CaseResult {
            name: case.name.clone(),
            verdict: outcome.verdict,
            cpu_ms: outcome.cpu_ms,
            memory_kib: outcome.memory_kib,
            game: outcome.game.clone(),
        };
        let cases: Vec<CaseResult> = outcomes.iter().zip(exam.cases()).map(case_result).collect();
        let first = |wanted: &dyn Fn(&Outcome) -> bool| outcomes.iter().position(wanted);
        let failing =
            first(&|outcome| outcome.verdict == Verdict::Je).or_else(|| first(&Outcome::has_failed));
        let verdict = failing.map_or(Verdict::Ac, |at| outcomes[at].verdict);
        let failure = failing.map(|at| Failure::new(&*exam.problem, &exam.trials[at].case, &outcomes[at]));
        let behaviour = outcomes.iter().map(|outcome| format!("{}{}", outcome.verdict, outcome.fingerprint));
        let mark = self.scheme.mark(&cases);
        let score = (verdict != Verdict::Je).then_some(mark.score);
        Row {
            verdict,
            score,
            computed_score: score,
            max_score: self.scheme.max_score,
            points: mark.points,
            max_points: mark.max_points,
            parts: mark.parts,
            wins: mark.wins,
            passed: cases.iter().filter(|case| case.verdict == Verdict::Ac).count(),
            total: cases.len(),
            message: failure.as_ref().map(|failure| failure.message.clone()).unwrap_or_default(),
            edition: self.settings.any_edition.then(|| exam.problem.about().name.clone()),
            behaviour: failing.map(|_| files::hash(behaviour)[..12].to_owned()),
            final_boards: outcomes[failing.unwrap_or(0)].replay.last().cloned(),
            failure,
            diagnosis,
            cases,
            ..Row::default()
        }
    }
}

impl Row {
    /// Gives a program's row to one of the students who handed that program in.
    pub(super) fn of(mut self, submission: &Submission, program: Option<&Program>) -> Self {
        (self.id, self.name, self.late) =
            (submission.id.clone(), submission.name.clone(), submission.is_late);
        self.notes.splice(0..0, submission.notes.iter().cloned());
        let Some(program) = program else { return self };
        self.language = Some(program.language().to_owned());
        self.entry = Some(program.entry().to_owned());
        self.code_hash = Some(program.code_hash());
        let failures = self
            .failure
            .iter_mut()
            .chain(self.diagnosis.smallest.iter_mut().map(|smallest| &mut smallest.failure));
        for message in
            failures.map(|failure| &mut failure.stderr).chain([&mut self.message, &mut self.compiler_message])
        {
            *message = program.with_own_names(message);
        }
        let mut room = SOURCE_BYTES;
        for (name, content) in program.sources().into_iter().take(40) {
            self.sources.push(Source { name, text: text::excerpt(&content, usize::MAX, room) });
            room = room.saturating_sub(content.len());
        }
        self
    }
}
