//! Which of a student's programs counts, by what each of them does. `docs/choosing.md` has the rules in words.

use super::summary::CandidateSummary;
use crate::languages::Obstacle;
use crate::program::{Candidates, Role, Unselected};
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

/// The programs of one submission, and how those that were tried did.
pub struct Contest {
    /// The likeliest first.
    contenders: Vec<Contender>,
    /// How many more programs there were.
    untried: usize,
    /// What may be the student's real work, and cannot be run here.
    obstructed: Option<(String, Obstacle)>,
}

struct Contender {
    /// Its place among the candidates.
    position: usize,
    /// Its main file.
    entry: String,
    role: Role,
    name_rank: u8,
    /// `None` until it is tried.
    summary: Option<CandidateSummary>,
}

/// A contender that was tried.
#[derive(Clone, Copy)]
struct Tried<'a> {
    position: usize,
    name: &'a str,
    role: &'a Role,
    name_rank: u8,
    summary: &'a CandidateSummary,
}

/// Each in turn keeps the programs that have it, if any has.
const MERITS: [fn(&Tried) -> bool; 5] = [
    heeds_its_input,
    passes_something,
    shows_promise,
    is_a_main_program,
    is_no_template,
];

fn heeds_its_input(tried: &Tried) -> bool {
    tried.summary.heeds_its_input()
}

fn passes_something(tried: &Tried) -> bool {
    tried.summary.passes_something()
}

fn shows_promise(tried: &Tried) -> bool {
    tried.summary.passes_something() || tried.summary.is_nearly_right()
}

fn is_a_main_program(tried: &Tried) -> bool {
    *tried.role == Role::Program
}

/// Beside a template that runs, the program that does not compile is the student's work.
fn is_no_template(tried: &Tried) -> bool {
    let summary = tried.summary;
    summary.verdict != Verdict::Wa || summary.reads_input || summary.passes_something()
}

/// A module, a script or the like must earn its place.
fn may_count(tried: &Tried) -> bool {
    match tried.role {
        Role::Program => true,
        Role::Unasked => tried.summary.passes_all(),
        _ => shows_promise(tried),
    }
}

/// A template such as `return 0` passes a case by chance. It gives way to a copy under a like name that is right.
fn drop_lucky_templates(left: &mut Vec<Tried>) {
    if left
        .iter()
        .any(|tried| *tried.role == Role::Namesake && tried.summary.passes_all())
    {
        left.retain(|tried| !tried.summary.has_one_wrong_answer);
    }
}

fn is_an_unjudged_program(tried: &Tried) -> bool {
    is_a_main_program(tried) && tried.summary.verdict == Verdict::Je
}

impl Contest {
    pub fn of(candidates: &Candidates) -> Self {
        let mut contenders = Vec::new();
        for (position, candidate) in candidates.programs.iter().enumerate() {
            contenders.push(Contender {
                position,
                entry: candidate.program.entry().to_owned(),
                role: candidate.role.clone(),
                name_rank: candidate.name_rank,
                summary: None,
            });
        }
        Self {
            contenders,
            untried: candidates.untried,
            obstructed: candidates.obstructed.clone(),
        }
    }

    /// Whether the program at this position could change the decision, given those that were tried before it.
    pub fn is_worth_trying(&self, position: usize) -> bool {
        if self.is_settled_by_the_first() {
            return false;
        }
        let tried = self.tried();
        match self.contenders[position].role {
            Role::Program | Role::WithHelper(_) => true,
            Role::Module | Role::Script | Role::Namesake => {
                !tried.iter().any(|tried| tried.summary.has_full_marks())
            }
            Role::Unasked => !tried
                .iter()
                .any(|tried| passes_something(tried) && heeds_its_input(tried)),
            Role::WithOwnInputs => self
                .without_own_inputs(position)
                .is_some_and(|(_, summary)| !summary.passes_all()),
        }
    }

    pub fn record(&mut self, position: usize, summary: CandidateSummary) {
        if self.contenders[position].role == Role::WithOwnInputs {
            self.replace_if_inputs_help(position, summary);
        } else {
            self.contenders[position].summary = Some(summary);
        }
    }

    /// A program with its own input files takes the place of the same one without them, if it does better.
    ///
    /// It must still heed the cases. One that reads such a file in their place may pass a few by chance.
    fn replace_if_inputs_help(&mut self, position: usize, summary: CandidateSummary) {
        let Some((original, without)) = self.without_own_inputs(position) else {
            return;
        };
        if summary.earns_more_than(&without) && (summary.reads_input || summary.passes_most()) {
            self.contenders[position].role = self.contenders[original].role.clone();
            self.contenders[position].summary = Some(summary);
            self.contenders[original].summary = None;
        }
    }

    /// The position and the showing of the program that this one repeats with its own inputs, if that was tried.
    fn without_own_inputs(&self, position: usize) -> Option<(usize, CandidateSummary)> {
        let mut same_program = self
            .contenders
            .iter()
            .filter(|other| other.entry == self.contenders[position].entry);
        same_program.find_map(|other| Some((other.position, other.summary?)))
    }

    /// The position of the program that counts.
    pub fn decide(&self) -> Result<(usize, Choice), Unselected> {
        let tried = self.tried();
        let finalists = self.finalists(tried.clone());
        let chosen = finalists[0];
        let is_empty_handed = !passes_something(&chosen) || !heeds_its_input(&chosen);
        if let Some((file, obstacle)) = self.obstructed.clone()
            && (is_empty_handed || (file == chosen.name && !chosen.summary.passes_all()))
        {
            return Err(Unselected::Obstructed { file, obstacle });
        }
        if !get_one_mark(&finalists) || (is_empty_handed && self.untried > 0) {
            let named = if self.untried > 0 { &tried } else { &finalists };
            return Err(Unselected::SeveralPrograms(
                named.iter().map(|tried| tried.name.to_owned()).collect(),
            ));
        }
        let choice = Choice {
            rivals: self.rivals_of(&self.contenders[chosen.position]),
            untried: self.untried,
            helper: if let Role::WithHelper(name) = chosen.role {
                Some(name.clone())
            } else {
                None
            },
            risk: self.risk(&tried, chosen),
        };
        Ok((chosen.position, choice))
    }

    fn tried(&self) -> Vec<Tried<'_>> {
        self.contenders
            .iter()
            .filter_map(Contender::as_tried)
            .collect()
    }

    /// Whether the program with the best name has full marks, and no other has as good a name.
    fn is_settled_by_the_first(&self) -> bool {
        let (first, others) = (&self.contenders[0], &self.contenders[1..]);
        let is_as_well_named =
            |other: &Contender| other.role == Role::Program && other.name_rank >= first.name_rank;
        first
            .summary
            .is_some_and(|summary| summary.has_full_marks())
            && !others.iter().any(is_as_well_named)
    }

    /// The programs that no rule tells apart. The first of them is as good as any.
    fn finalists<'a>(&self, mut left: Vec<Tried<'a>>) -> Vec<Tried<'a>> {
        left.retain(may_count);
        drop_lucky_templates(&mut left);
        // A program whose run failed through our fault may be the best, so only full marks for a rival settle it.
        if !left.iter().any(|tried| tried.summary.has_full_marks()) {
            prefer(&mut left, is_an_unjudged_program);
        }
        for merit in MERITS {
            prefer(&mut left, merit);
        }
        if !get_one_mark(&left) && self.untried == 0 {
            let best_name = left.iter().map(|tried| tried.name_rank).max();
            left.retain(|tried| Some(tried.name_rank) == best_name);
        }
        // Of two with one mark, the one with more right outputs gains more if spacing is forgiven later.
        let most_passes = left.iter().map(|tried| tried.summary.passes).max();
        if get_one_mark(&left) {
            left.retain(|tried| Some(tried.summary.passes) == most_passes);
        }
        left
    }

    fn rivals_of(&self, chosen: &Contender) -> Vec<String> {
        let is_rival =
            |other: &&Contender| other.role == Role::Program && other.entry != chosen.entry;
        self.contenders
            .iter()
            .filter(is_rival)
            .map(|rival| rival.entry.clone())
            .collect()
    }

    fn risk(&self, tried: &[Tried], chosen: Tried) -> Option<Risk> {
        if chosen.summary.has_full_marks() {
            return None;
        }
        let rivals = || {
            tried
                .iter()
                .filter(|rival| rival.position != chosen.position)
        };
        if let Some(better) = rivals().find(|rival| does_better(rival, chosen.summary)) {
            return Some(Risk::RivalDidBetter(better.name.to_owned()));
        }
        let may_be_the_work = |rival: &Tried| {
            is_a_main_program(rival)
                || (*rival.role == Role::Namesake && !passes_something(&chosen))
        };
        if let Some(broken) = rivals().find(|rival| may_be_the_work(rival) && !rival.summary.ran())
        {
            return Some(Risk::RivalDidNotCompile(broken.name.to_owned()));
        }
        if let Some((file, _)) = &self.obstructed {
            return Some(Risk::RivalCannotRun(file.clone()));
        }
        (self.untried > 0).then_some(Risk::TooManyToTry)
    }
}

impl Contender {
    fn as_tried(&self) -> Option<Tried<'_>> {
        let name = match &self.role {
            Role::WithHelper(helper) => helper,
            _ => &self.entry,
        };
        let summary = self.summary.as_ref()?;
        Some(Tried {
            position: self.position,
            name,
            role: &self.role,
            name_rank: self.name_rank,
            summary,
        })
    }
}

/// Whether a rival earns more, or would if a setting forgave it.
fn does_better(rival: &Tried, chosen: &CandidateSummary) -> bool {
    let summary = rival.summary;
    // A program for something else may pass a few cases by chance.
    if *rival.role == Role::Unasked && !summary.passes_most() {
        return false;
    }
    let passes_more = summary.passes > chosen.passes && !chosen.earns_more_than(summary);
    let could_pass_more =
        summary.is_nearly_right() && !chosen.is_nearly_right() && 2 * chosen.passes < summary.cases;
    summary.earns_more_than(chosen) || passes_more || could_pass_more
}

fn get_one_mark(programs: &[Tried]) -> bool {
    programs
        .iter()
        .all(|tried| tried.summary.gets_the_same_mark_as(programs[0].summary))
}

/// Keeps those that have a merit, if any has.
fn prefer(left: &mut Vec<Tried>, has_merit: fn(&Tried) -> bool) {
    if left.iter().any(has_merit) {
        left.retain(has_merit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A program that reads its input and passes this many of four cases.
    fn passing(passes: usize) -> CandidateSummary {
        let verdict = if passes == 4 {
            Verdict::Ac
        } else {
            Verdict::Wa
        };
        CandidateSummary {
            verdict,
            cases: 4,
            passes,
            reads_input: true,
            share: passes as f64 / 4.0,
            ..CandidateSummary::default()
        }
    }

    fn not_run(verdict: Verdict) -> CandidateSummary {
        CandidateSummary {
            verdict,
            ..CandidateSummary::default()
        }
    }

    /// The file that counts and any risk, or else `JE`. A file called `main` has the better name.
    fn outcome(programs: &[(&str, Role, CandidateSummary)]) -> String {
        let mut contest = Contest {
            contenders: Vec::new(),
            untried: 0,
            obstructed: None,
        };
        for (position, (name, role, _)) in programs.iter().enumerate() {
            let name_rank = u8::from(*name == "main");
            contest.contenders.push(Contender {
                position,
                entry: (*name).into(),
                role: role.clone(),
                name_rank,
                summary: None,
            });
        }
        for (position, (_, _, summary)) in programs.iter().enumerate() {
            if contest.is_worth_trying(position) {
                contest.record(position, *summary);
            }
        }
        match contest.decide() {
            Ok((
                position,
                Choice {
                    risk: Some(risk), ..
                },
            )) => format!("{} {risk:?}", programs[position].0),
            Ok((position, _)) => programs[position].0.to_owned(),
            Err(_) => "JE".to_owned(),
        }
    }

    fn between(first: (&str, CandidateSummary), second: (&str, CandidateSummary)) -> String {
        outcome(&[
            (first.0, Role::Program, first.1),
            (second.0, Role::Program, second.1),
        ])
    }

    #[test]
    fn a_program_that_reads_beats_a_template_that_passes_by_chance() {
        let template = CandidateSummary {
            reads_input: false,
            ..passing(1)
        };
        assert_eq!(between(("main", template), ("work", passing(2))), "work");
    }

    #[test]
    fn a_program_that_passes_something_beats_a_better_name() {
        assert_eq!(between(("main", passing(0)), ("work", passing(1))), "work");
    }

    #[test]
    fn beside_a_template_the_program_that_does_not_compile_is_the_work() {
        let template = CandidateSummary {
            reads_input: false,
            ..passing(0)
        };
        assert_eq!(
            between(("main", template), ("work", not_run(Verdict::Ce))),
            "work"
        );
    }

    #[test]
    fn any_will_do_among_programs_with_one_mark() {
        assert_eq!(between(("a", passing(2)), ("b", passing(2))), "a");
    }

    #[test]
    fn programs_that_pass_alike_and_get_other_marks_are_left_to_the_teacher() {
        let penalised = CandidateSummary {
            share: 0.5,
            ..passing(4)
        };
        assert_eq!(between(("a", penalised), ("b", passing(4))), "JE");
    }

    #[test]
    fn the_better_name_wins_with_a_doubt_if_it_costs_marks() {
        let penalised = CandidateSummary {
            share: 0.5,
            ..passing(4)
        };
        assert_eq!(
            between(("main", penalised), ("b", passing(4))),
            r#"main RivalDidBetter("b")"#
        );
        assert_eq!(between(("main", passing(3)), ("b", penalised)), "main");
    }

    #[test]
    fn a_program_that_could_not_be_judged_gives_way_only_to_full_marks() {
        assert_eq!(between(("a", not_run(Verdict::Je)), ("b", passing(4))), "b");
        assert!(between(("a", not_run(Verdict::Je)), ("b", passing(3))).starts_with("a "));
    }

    #[test]
    fn a_file_of_another_name_replaces_a_template_only_if_it_is_right() {
        let beside_template = |role, passes| {
            outcome(&[
                ("sum", Role::Program, passing(0)),
                ("other", role, passing(passes)),
            ])
        };
        assert_eq!(beside_template(Role::Namesake, 3), "other");
        assert_eq!(
            beside_template(Role::Unasked, 3),
            r#"sum RivalDidBetter("other")"#
        );
        assert_eq!(beside_template(Role::Unasked, 4), "other");
    }

    #[test]
    fn a_right_namesake_beats_a_template_that_passes_by_chance_and_no_real_attempt() {
        let beside_copy = |named| {
            outcome(&[
                ("sum", Role::Program, named),
                ("copy", Role::Namesake, passing(4)),
            ])
        };
        assert_eq!(
            beside_copy(CandidateSummary {
                has_one_wrong_answer: true,
                ..passing(1)
            }),
            "copy"
        );
        assert_eq!(beside_copy(passing(1)), r#"sum RivalDidBetter("copy")"#);
    }

    #[test]
    fn a_module_counts_only_where_no_program_passes_anything() {
        let with_module = |program| {
            outcome(&[
                ("main", Role::Program, program),
                ("lib", Role::Module, passing(4)),
            ])
        };
        assert_eq!(with_module(passing(0)), "lib");
        assert_eq!(with_module(passing(1)), r#"main RivalDidBetter("lib")"#);
    }
}
