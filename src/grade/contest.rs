//! A contest among a student's candidates, which are the programs that the student's files could
//! make. The contest says which candidates to test, which candidate counts, and how that decision
//! may have cost marks. The preferences that rank the candidates are in `choice.rs`.

use super::choice::{TestedCandidate, all_get_same_mark, finalists};
use super::summary::CandidateSummary;
use crate::languages::Obstacle;
use crate::program::{Candidates, Role, SelectionFailure};

/// The candidates of one submission, with the results of those that have been tested.
///
/// The caller tests each candidate that `is_worth_trying`, passes the result to `record`, and at
/// last calls `decide`.
pub struct Contest {
    /// The candidates, with the likeliest first.
    contenders: Vec<Contender>,
    /// How many more candidates there were, beyond the most that are ever tested.
    untested_count: usize,
    /// A file that may be the student's real work, and the reason why it cannot be run here.
    obstructed: Option<(String, Obstacle)>,
}

/// One candidate in the contest.
struct Contender {
    /// The candidate's index in `Contest::contenders`.
    index: usize,
    main_file: String,
    /// What kind of file the candidate starts from, such as a main program or a module.
    role: Role,
    /// How well the file's name fits the problem. Higher is better.
    name_rank: u8,
    /// How the candidate did, or `None` until it is tested.
    summary: Option<CandidateSummary>,
}

/// What a report needs to know about the decision. Each program is named by its main file.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// The other main programs, which were not chosen.
    pub rivals: Vec<String>,
    /// How many candidates were left out because there were too many.
    pub untested_count: usize,
    /// The name of a helper file's second version, if the chosen program was built with it.
    pub helper: Option<String>,
    pub risk: Option<Risk>,
}

/// A way in which the decision may have cost the student marks.
#[derive(Clone, Debug)]
pub enum Risk {
    RivalDidBetter(String),
    RivalDidNotCompile(String),
    RivalCannotRun(String),
    TooManyToTry,
}

impl Contest {
    pub fn new(candidates: &Candidates) -> Self {
        let mut contenders = Vec::new();
        for (index, candidate) in candidates.programs.iter().enumerate() {
            contenders.push(Contender {
                index,
                main_file: candidate.program.submitted_main_name().to_owned(),
                role: candidate.role.clone(),
                name_rank: candidate.name_rank,
                summary: None,
            });
        }
        Self {
            contenders,
            untested_count: candidates.untried_count,
            obstructed: candidates.obstructed_file.clone(),
        }
    }

    /// Whether the candidate at this index could change the decision, given the results so far.
    pub fn is_worth_trying(&self, index: usize) -> bool {
        if self.has_first_won_outright() {
            return false;
        }

        let mut summaries = self
            .contenders
            .iter()
            .filter_map(|contender| contender.summary);
        match self.contenders[index].role {
            Role::Program | Role::WithHelper(_) => true,
            // A namesake has a name like the name that was asked for, such as `sum (1).py`.
            Role::Module | Role::Script | Role::SimilarName => {
                !summaries.any(|summary| summary.has_full_marks())
            }
            // This file's name is nothing like the name that was asked for.
            Role::OtherName => !summaries.any(|summary| is_real_attempt(&summary)),
            // This is a second try of a program, with the student's own input files beside it.
            Role::WithTrialInputs => self
                .tested_without_input_files(index)
                .is_some_and(|plain| !plain.summary.passes_all()),
        }
    }

    /// Notes how the candidate at this index did.
    pub fn record(&mut self, index: usize, summary: CandidateSummary) {
        if self.contenders[index].role == Role::WithTrialInputs {
            self.replace_if_input_files_help(index, summary);
        } else {
            self.contenders[index].summary = Some(summary);
        }
    }

    /// Returns the index of the candidate that counts. An error means that the teacher must decide.
    pub fn decide(&self) -> Result<(usize, Choice), SelectionFailure> {
        let tested: Vec<TestedCandidate> = self
            .contenders
            .iter()
            .filter_map(Contender::as_tested)
            .collect();
        let has_untested = self.untested_count > 0;
        let finalists = finalists(&tested, has_untested);
        let chosen = finalists[0];
        let is_poor_attempt = !is_real_attempt(chosen.summary);

        if let Some((file, obstacle)) = self.obstructed.clone() {
            let may_fail_by_obstacle = file == chosen.name && !chosen.summary.passes_all();
            if is_poor_attempt || may_fail_by_obstacle {
                return Err(SelectionFailure::Obstructed { file, obstacle });
            }
        }

        let untested_may_be_better = is_poor_attempt && has_untested;
        if !all_get_same_mark(&finalists) || untested_may_be_better {
            let candidates_to_list = if has_untested { &tested } else { &finalists };
            let names = candidates_to_list
                .iter()
                .map(|candidate| candidate.name.to_owned())
                .collect();
            return Err(SelectionFailure::SeveralPrograms(names));
        }

        let helper = match chosen.role {
            Role::WithHelper(name) => Some(name.clone()),
            _ => None,
        };
        let choice = Choice {
            rivals: self.rival_names(&self.contenders[chosen.index]),
            untested_count: self.untested_count,
            helper,
            risk: self.risk(&tested, chosen),
        };
        Ok((chosen.index, choice))
    }

    /// Whether the first candidate has full marks, and no other main program has as good a name.
    fn has_first_won_outright(&self) -> bool {
        let first = &self.contenders[0];
        let has_full_marks = first
            .summary
            .is_some_and(|summary| summary.has_full_marks());
        let has_well_named_rival = self.contenders[1..]
            .iter()
            .any(|rival| rival.role == Role::Program && rival.name_rank >= first.name_rank);
        has_full_marks && !has_well_named_rival
    }

    /// Lets a program that was run with the student's own input files take the place of the same
    /// program without those files, if it does better.
    fn replace_if_input_files_help(&mut self, index: usize, summary: CandidateSummary) {
        let Some(plain) = self.tested_without_input_files(index) else {
            return;
        };

        // A program that reads the student's file instead of the case may pass a few by chance.
        let heeds_the_cases = summary.reads_input || summary.passes_most();
        if summary.earns_more_than(plain.summary) && heeds_the_cases {
            let plain_index = plain.index;
            self.contenders[index].role = plain.role.clone();
            self.contenders[index].summary = Some(summary);
            self.contenders[plain_index].summary = None;
        }
    }

    /// For a candidate that has the student's own input files, finds the tested candidate that is
    /// the same program without them.
    fn tested_without_input_files(&self, index: usize) -> Option<TestedCandidate<'_>> {
        let main_file = &self.contenders[index].main_file;
        self.contenders
            .iter()
            .filter(|contender| contender.main_file == *main_file)
            .find_map(Contender::as_tested)
    }

    fn rival_names(&self, chosen: &Contender) -> Vec<String> {
        self.contenders
            .iter()
            .filter(|rival| rival.role == Role::Program && rival.main_file != chosen.main_file)
            .map(|rival| rival.main_file.clone())
            .collect()
    }

    fn risk(&self, tested: &[TestedCandidate], chosen: TestedCandidate) -> Option<Risk> {
        if chosen.summary.has_full_marks() {
            return None;
        }

        let rivals: Vec<&TestedCandidate> = tested
            .iter()
            .filter(|rival| rival.index != chosen.index)
            .collect();
        for rival in &rivals {
            if does_better(rival, chosen.summary) {
                return Some(Risk::RivalDidBetter(rival.name.to_owned()));
            }
        }
        for rival in &rivals {
            if may_be_real_work(rival, chosen.summary) && !rival.summary.was_run() {
                return Some(Risk::RivalDidNotCompile(rival.name.to_owned()));
            }
        }
        if let Some((file, _)) = &self.obstructed {
            return Some(Risk::RivalCannotRun(file.clone()));
        }
        (self.untested_count > 0).then_some(Risk::TooManyToTry)
    }
}

impl Contender {
    fn as_tested(&self) -> Option<TestedCandidate<'_>> {
        let summary = self.summary.as_ref()?;
        let name = match &self.role {
            Role::WithHelper(helper) => helper,
            _ => &self.main_file,
        };
        Some(TestedCandidate {
            index: self.index,
            name,
            role: &self.role,
            name_rank: self.name_rank,
            summary,
        })
    }
}

fn is_real_attempt(summary: &CandidateSummary) -> bool {
    summary.passes_something() && summary.heeds_its_input()
}

/// Whether the student may have meant the rival to be graded, and not the chosen program.
fn may_be_real_work(rival: &TestedCandidate, chosen: &CandidateSummary) -> bool {
    match rival.role {
        Role::Program => true,
        Role::SimilarName => !chosen.passes_something(),
        _ => false,
    }
}

/// Whether a rival earns more than the chosen program, or would if a setting forgave its failures.
fn does_better(rival: &TestedCandidate, chosen: &CandidateSummary) -> bool {
    let summary = rival.summary;
    // A program for another task may pass a few cases by chance.
    if *rival.role == Role::OtherName && !summary.passes_most() {
        return false;
    }

    let passes_more = summary.pass_count > chosen.pass_count && !chosen.earns_more_than(summary);
    let chosen_fails_most = 2 * chosen.pass_count < summary.case_count;
    let could_pass_more =
        summary.is_nearly_right() && !chosen.is_nearly_right() && chosen_fails_most;
    summary.earns_more_than(chosen) || passes_more || could_pass_more
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::summary::examples::{not_run, passing, penalised, template_passing};
    use crate::verdict::Verdict;

    /// Holds a contest, in which the name `main` ranks above any other. Returns the winner's name
    /// followed by any risk, or `JE` if the teacher must decide.
    fn decision(candidates: &[(&str, Role, CandidateSummary)]) -> String {
        let mut contest = Contest {
            contenders: Vec::new(),
            untested_count: 0,
            obstructed: None,
        };
        for (index, (name, role, _)) in candidates.iter().enumerate() {
            let name_rank = match *name {
                "main" => 1,
                _ => 0,
            };
            contest.contenders.push(Contender {
                index,
                main_file: (*name).into(),
                role: role.clone(),
                name_rank,
                summary: None,
            });
        }

        for (index, (_, _, summary)) in candidates.iter().enumerate() {
            if contest.is_worth_trying(index) {
                contest.record(index, *summary);
            }
        }

        let Ok((index, choice)) = contest.decide() else {
            return "JE".to_owned();
        };
        let winner = &contest.contenders[index].main_file;
        match choice.risk {
            Some(risk) => format!("{winner} {risk:?}"),
            None => winner.clone(),
        }
    }

    fn program(name: &str, summary: CandidateSummary) -> (&str, Role, CandidateSummary) {
        (name, Role::Program, summary)
    }

    #[test]
    fn a_program_that_reads_beats_a_template_that_passes_by_chance() {
        let candidates = [
            program("main", template_passing(1)),
            program("work", passing(2)),
        ];
        assert_eq!(decision(&candidates), "work");
    }

    #[test]
    fn a_program_that_passes_something_beats_a_better_name() {
        let candidates = [program("main", passing(0)), program("work", passing(1))];
        assert_eq!(decision(&candidates), "work");
    }

    #[test]
    fn a_program_that_does_not_compile_beats_a_template() {
        let candidates = [
            program("main", template_passing(0)),
            program("work", not_run(Verdict::Ce)),
        ];
        assert_eq!(decision(&candidates), "work");
    }

    #[test]
    fn the_first_of_two_equal_programs_wins() {
        let candidates = [program("a", passing(2)), program("b", passing(2))];
        assert_eq!(decision(&candidates), "a");
    }

    #[test]
    fn equal_passes_with_different_marks_are_left_to_the_teacher() {
        let candidates = [program("a", penalised()), program("b", passing(4))];
        assert_eq!(decision(&candidates), "JE");
    }

    #[test]
    fn the_better_name_wins_with_a_risk_if_it_earns_less() {
        let candidates = [program("main", penalised()), program("b", passing(4))];
        assert_eq!(decision(&candidates), r#"main RivalDidBetter("b")"#);
    }

    #[test]
    fn the_better_name_wins_without_a_risk_if_it_earns_more() {
        let candidates = [program("main", passing(3)), program("b", penalised())];
        assert_eq!(decision(&candidates), "main");
    }

    #[test]
    fn an_unjudged_program_gives_way_to_full_marks() {
        let candidates = [program("a", not_run(Verdict::Je)), program("b", passing(4))];
        assert_eq!(decision(&candidates), "b");
    }

    #[test]
    fn an_unjudged_program_does_not_give_way_to_a_partial_mark() {
        let candidates = [program("a", not_run(Verdict::Je)), program("b", passing(3))];
        assert_eq!(decision(&candidates), r#"a RivalDidBetter("b")"#);
    }

    #[test]
    fn a_partly_right_file_with_a_similar_name_beats_a_program_that_passes_nothing() {
        let candidates = [
            program("sum", passing(0)),
            ("other", Role::SimilarName, passing(3)),
        ];
        assert_eq!(decision(&candidates), "other");
    }

    #[test]
    fn a_file_with_an_unrelated_name_wins_only_if_it_passes_everything() {
        let partly_right = [
            program("sum", passing(0)),
            ("other", Role::OtherName, passing(3)),
        ];
        assert_eq!(decision(&partly_right), r#"sum RivalDidBetter("other")"#);

        let all_right = [
            program("sum", passing(0)),
            ("other", Role::OtherName, passing(4)),
        ];
        assert_eq!(decision(&all_right), "other");
    }

    #[test]
    fn a_right_file_with_a_similar_name_beats_a_constant_answer() {
        let constant_answer = CandidateSummary {
            has_one_wrong_answer: true,
            ..passing(1)
        };
        let candidates = [
            program("sum", constant_answer),
            ("copy", Role::SimilarName, passing(4)),
        ];
        assert_eq!(decision(&candidates), "copy");
    }

    #[test]
    fn a_right_file_with_a_similar_name_does_not_beat_a_real_attempt() {
        let candidates = [
            program("sum", passing(1)),
            ("copy", Role::SimilarName, passing(4)),
        ];
        assert_eq!(decision(&candidates), r#"sum RivalDidBetter("copy")"#);
    }

    #[test]
    fn a_module_counts_only_where_no_program_passes_anything() {
        let with_failing_main = [
            program("main", passing(0)),
            ("lib", Role::Module, passing(4)),
        ];
        assert_eq!(decision(&with_failing_main), "lib");

        let with_passing_main = [
            program("main", passing(1)),
            ("lib", Role::Module, passing(4)),
        ];
        assert_eq!(
            decision(&with_passing_main),
            r#"main RivalDidBetter("lib")"#
        );
    }
}
