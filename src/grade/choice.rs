//! Which of a student's programs counts, by what each of them does.

use std::sync::Arc;

use super::outcome::Hint;
use super::runs::Standing;
use crate::problem::GameResult;
use crate::program::{Candidate, Candidates, Role, Unselected};
use crate::verdict::Verdict;

/// What was chosen among a student's files. Each program goes by its main file.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub rivals: Vec<String>,
    /// How many more were not tried.
    pub untried: usize,
    /// The helper that was taken in place of its twin.
    pub helper: Option<String>,
    pub risk: Option<Risk>,
}

/// How a choice may have cost marks.
#[derive(Clone, Debug)]
pub enum Risk {
    RivalDidBetter(String),
    RivalDidNotCompile(String),
    RivalCannotRun(String),
    TooManyToTry,
}

struct Tried<'c, 'a, E> {
    at: usize,
    candidate: &'c Candidate,
    standing: Arc<Standing<'a, E>>,
}

/// The position of the program that counts, and what it did.
pub type Chosen<'a, E> = Result<(usize, Arc<Standing<'a, E>>, Choice), Unselected>;

/// `try_program` is called only for the candidates that could change the decision.
pub fn choose<'a, E, Stop>(
    candidates: &Candidates,
    try_program: impl Fn(&Candidate) -> Result<Arc<Standing<'a, E>>, Stop>,
) -> Result<Chosen<'a, E>, Stop> {
    let all = &candidates.programs;
    let is_named_alone =
        all.iter().filter(|own| own.role == Role::Program && own.name_rank >= all[0].name_rank).count() == 1;
    let mut tried: Vec<Tried<E>> = Vec::new();
    for (at, candidate) in all.iter().enumerate() {
        if tried.first().is_some_and(|first| is_named_alone && first.is_perfect()) {
            break;
        }
        let is_worth_trying = match candidate.role {
            Role::Program | Role::WithHelper(_) => true,
            Role::Module | Role::Script => !tried.iter().any(Tried::is_perfect),
        };
        if is_worth_trying {
            tried.push(Tried { at, candidate, standing: try_program(candidate)? });
        }
    }
    Ok(decide(candidates, &tried))
}

fn decide<'a, E>(candidates: &Candidates, tried: &[Tried<'_, 'a, E>]) -> Chosen<'a, E> {
    let mut left: Vec<&Tried<E>> = tried.iter().collect();
    prefer(&mut left, |own| own.candidate.role == Role::Program || own.passes() > 0 || own.is_nearly_right());
    // A program whose run failed through our fault may be the best, so only a perfect rival settles it.
    if !left.iter().any(|own| own.is_perfect()) {
        prefer(&mut left, |own| own.standing.verdict() == Verdict::Je && own.candidate.role == Role::Program);
    }
    prefer(&mut left, |own| own.reads_input() || own.is_perfect());
    prefer(&mut left, |own| own.passes() > 0);
    prefer(&mut left, |own| own.passes() > 0 || own.is_nearly_right());
    prefer(&mut left, |own| own.candidate.role == Role::Program);
    // Beside a template that runs, the program that does not compile is the student's work.
    prefer(&mut left, |own| {
        !own.ran() || own.reads_input() || own.passes() > 0 || own.standing.verdict() != Verdict::Wa
    });
    let are_alike = |left: &[&Tried<E>]| left.iter().all(|own| own.credit() == left[0].credit());
    if !are_alike(&left) && candidates.untried == 0 {
        let best_name = left.iter().map(|own| own.candidate.name_rank).max();
        prefer(&mut left, |own| Some(own.candidate.name_rank) == best_name);
    }
    let chosen = left[0];
    let is_empty_handed = chosen.passes() == 0 || !(chosen.reads_input() || chosen.is_perfect());
    if let Some((file, obstacle)) = candidates.obstructed.clone()
        && (is_empty_handed || (file == chosen.name() && !chosen.is_perfect()))
    {
        return Err(Unselected::Obstructed { file, obstacle });
    }
    if !are_alike(&left) || (is_empty_handed && candidates.untried > 0) {
        let named = if candidates.untried > 0 { tried.iter().collect() } else { left };
        return Err(Unselected::SeveralPrograms(named.iter().map(|own| own.name().to_owned()).collect()));
    }
    let is_rival = |(at, own): &(usize, &Candidate)| {
        *at != chosen.at
            && own.role == Role::Program
            && own.program.entry() != chosen.candidate.program.entry()
    };
    let choice = Choice {
        rivals: candidates
            .programs
            .iter()
            .enumerate()
            .filter(is_rival)
            .map(|(_, own)| own.program.entry().to_owned())
            .collect(),
        untried: candidates.untried,
        helper: if let Role::WithHelper(name) = &chosen.candidate.role { Some(name.clone()) } else { None },
        risk: if chosen.is_perfect() { None } else { risk(candidates, tried, chosen) },
    };
    Ok((chosen.at, chosen.standing.clone(), choice))
}

fn risk<E>(candidates: &Candidates, tried: &[Tried<E>], chosen: &Tried<E>) -> Option<Risk> {
    let rivals = || tried.iter().filter(|own| own.at != chosen.at);
    if let Some(better) = rivals().find(|own| {
        own.passes() > chosen.passes()
            || (own.is_nearly_right()
                && 2 * chosen.passes() < own.standing.outcomes().len()
                && !chosen.is_nearly_right())
    }) {
        return Some(Risk::RivalDidBetter(better.name().to_owned()));
    }
    if let Some(broken) = rivals().find(|own| !own.ran() && own.candidate.role == Role::Program) {
        return Some(Risk::RivalDidNotCompile(broken.name().to_owned()));
    }
    let cannot_run = candidates.obstructed.as_ref().map(|(file, _)| Risk::RivalCannotRun(file.clone()));
    cannot_run.or((candidates.untried > 0).then_some(Risk::TooManyToTry))
}

/// Keeps those that have a merit, if any has.
fn prefer<T>(left: &mut Vec<&T>, has_merit: impl Fn(&T) -> bool) {
    if left.iter().any(|own| has_merit(own)) {
        left.retain(|own| has_merit(own));
    }
}

impl<E> Tried<'_, '_, E> {
    fn name(&self) -> &str {
        match &self.candidate.role {
            Role::WithHelper(name) => name,
            _ => self.candidate.program.entry(),
        }
    }

    fn ran(&self) -> bool {
        !self.standing.outcomes().is_empty()
    }

    fn is_perfect(&self) -> bool {
        self.standing.verdict() == Verdict::Ac
    }

    /// Whether most of its failures are of a kind that a setting forgives.
    fn is_nearly_right(&self) -> bool {
        let outcomes = self.standing.outcomes();
        2 * outcomes
            .iter()
            .filter(|own| own.hint.is_some_and(|hint| !matches!(hint, Hint::Refused | Hint::MissingLibrary)))
            .count()
            > outcomes.len()
    }

    /// Spacing may yet be forgiven, so it counts.
    fn passes(&self) -> usize {
        self.standing.outcomes().iter().filter(|outcome| outcome.verdict.has_right_content()).count()
    }

    /// A program that opens `/dev/stdin` anew leaves no trace on ours, but its output varies.
    fn reads_input(&self) -> bool {
        let outcomes = self.standing.outcomes();
        let mut outputs =
            outcomes.iter().map(|outcome| outcome.fingerprint).filter(|&fingerprint| fingerprint != 0);
        let first = outputs.next();
        outcomes.iter().any(|outcome| outcome.read_input) || outputs.any(|other| Some(other) != first)
    }

    /// Equal for programs that get the same mark under any scheme.
    fn credit(&self) -> Vec<(usize, Verdict, bool)> {
        let outcomes = self.standing.outcomes().iter().enumerate();
        let earning = outcomes.filter(|(_, outcome)| outcome.verdict.has_right_content());
        earning
            .map(|(at, own)| {
                (at, own.verdict, own.game.as_ref().is_some_and(|game| game.result == GameResult::Win))
            })
            .collect()
    }
}
