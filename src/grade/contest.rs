//! Holds a contest among a student's candidates, which are the programs that the student's files
//! could make. The contest says which candidates to test, which candidate counts, and how that
//! decision may have cost marks. The preferences that rank the candidates are in `choice.rs`.
//!
//! Trial inputs are files such as `input.txt`, which the student made to try the program out. A
//! program is first tested without them. A second candidate may be the same program with them.
//!
//! A rival is a candidate that was not chosen. A failure is forgivable if the teacher could excuse
//! it with a setting, as with a wrong exit code or prompts around the answer.

use super::choice::{TestedCandidate, all_get_same_mark, finalists};
use super::summary::CandidateSummary;
use crate::languages::Obstacle;
use crate::program::{Candidates, Role, SelectionFailure};
use crate::verdict::Verdict;

/// The candidates of one submission, with the results of those that have been tested.
///
/// The caller tests each candidate that `is_worth_testing`, passes the result to `record`, and at
/// last calls `decide`.
pub struct Contest {
    /// The candidates, with the likeliest first.
    contenders: Vec<Contender>,
    /// How many candidates were left out of the contest because there were too many.
    untested_count: usize,
    /// A file that may be the student's real work, and the reason why it cannot be run here.
    obstructed_file: Option<(String, Obstacle)>,
}

/// What the contest knows about one candidate.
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
    /// A student may submit two versions of a helper file, such as `list.c` and `list2.c`. If the
    /// chosen program was built with the alternative version, this is that file's name.
    pub alternative_helper_file: Option<String>,
    pub risk: Option<Risk>,
}

/// A way in which the decision may have cost the student marks.
#[derive(Clone, Debug)]
pub enum Risk {
    // Each string is a rival's file name.
    RivalDidBetter(String),
    RivalDidNotCompile(String),
    RivalCannotRun(String),
    /// There were too many candidates to test them all.
    TooManyToTest,
}

impl Contest {
    pub fn new(candidates: &Candidates) -> Self {
        let mut contenders = Vec::new();
        for (index, candidate) in candidates.ranked.iter().enumerate() {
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
            obstructed_file: candidates.obstructed_file.clone(),
        }
    }

    /// Whether the candidate at this index could change the decision, given the results so far.
    pub fn is_worth_testing(&self, index: usize) -> bool {
        if self.has_first_won_outright() {
            return false;
        }

        match self.contenders[index].role {
            // `WithHelper` is a main program that is built with another version of a helper file.
            Role::Ordinary | Role::WithHelper(_) => true,
            // A module, a script, or a file whose name only resembles the requested name is seldom
            // the student's real program. It matters only if no candidate is perfect.
            Role::Module | Role::Script | Role::SimilarName => {
                !self.has_any_result(CandidateSummary::has_full_marks)
            }
            // The teacher asked for a different file name, so this file is only a last resort.
            Role::OtherName => !self.has_any_result(is_real_attempt),
            // A program gets a second try with its trial inputs, if it failed without them.
            Role::WithTrialInputs => match self.tested_without_trial_inputs(index) {
                Some(first_try) => !first_try.summary.passes_all(),
                None => false,
            },
        }
    }

    /// Notes how the candidate at this index did.
    pub fn record(&mut self, index: usize, summary: CandidateSummary) {
        if self.contenders[index].role == Role::WithTrialInputs {
            self.replace_if_trial_inputs_help(index, summary);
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
        // The finalists are the best candidates, which tie under every preference. They are still
        // in their original order, so the first is the likeliest.
        let chosen = finalists[0];
        let is_poor_attempt = !is_real_attempt(chosen.summary);

        // An obstructed file leaves the decision to the teacher in two situations. If the chosen
        // program is poor, the obstructed file might be the real work. And if the obstructed file
        // is itself the chosen program, the obstacle might be the cause of its failures.
        if let Some((file, obstacle)) = self.obstructed_file.clone() {
            let may_fail_by_obstacle = file == chosen.name && !chosen.summary.passes_all();
            // A program that only a setting keeps from passing is real work too.
            let may_be_template = is_poor_attempt && chosen.summary.forgivable_failure_count == 0;
            if may_be_template || may_fail_by_obstacle {
                return Err(SelectionFailure::Obstructed { file, obstacle });
            }
        }

        let untested_may_be_better = is_poor_attempt && has_untested;
        if !all_get_same_mark(&finalists) || untested_may_be_better {
            // The teacher is asked to choose among the finalists. If some candidates are untested,
            // the best might not be a finalist, so every tested candidate is listed.
            let candidates_to_list = if has_untested { &tested } else { &finalists };
            let names = candidates_to_list
                .iter()
                .map(|candidate| candidate.name.to_owned())
                .collect();
            return Err(SelectionFailure::SeveralPrograms(names));
        }

        let alternative_helper_file = match chosen.role {
            Role::WithHelper(name) => Some(name.clone()),
            _ => None,
        };
        let choice = Choice {
            rivals: self.rival_names(&self.contenders[chosen.index]),
            untested_count: self.untested_count,
            alternative_helper_file,
            risk: self.risk(&tested, chosen),
        };
        Ok((chosen.index, choice))
    }

    /// Whether any of the candidates that were tested so far meets the condition.
    fn has_any_result(&self, condition: fn(&CandidateSummary) -> bool) -> bool {
        self.contenders
            .iter()
            .filter_map(|contender| contender.summary.as_ref())
            .any(condition)
    }

    /// Whether the first candidate has full marks, and no other main program has as good a name.
    fn has_first_won_outright(&self) -> bool {
        let first = &self.contenders[0];
        let has_full_marks = first
            .summary
            .is_some_and(|summary| summary.has_full_marks());
        let has_well_named_rival = self.contenders[1..]
            .iter()
            .any(|rival| rival.role == Role::Ordinary && rival.name_rank >= first.name_rank);
        has_full_marks && !has_well_named_rival
    }

    /// Records a program's second try, which had the student's trial inputs beside it. If that try
    /// did better, it replaces the first try in the contest. Otherwise it is forgotten.
    fn replace_if_trial_inputs_help(&mut self, index: usize, summary: CandidateSummary) {
        let Some(first_try) = self.tested_without_trial_inputs(index) else {
            return;
        };

        // A program that reads its trial input instead of stdin may pass a few cases by chance.
        let is_more_than_luck = summary.reads_input || summary.passes_most();
        if summary.earns_more_than(first_try.summary) && is_more_than_luck {
            let first_try_index = first_try.index;
            self.contenders[index].role = first_try.role.clone();
            self.contenders[index].summary = Some(summary);
            // A contender that has no summary takes no further part.
            self.contenders[first_try_index].summary = None;
        }
    }

    /// For a candidate that has trial inputs, finds the tested candidate that is the same program
    /// without those inputs.
    fn tested_without_trial_inputs(&self, index: usize) -> Option<TestedCandidate<'_>> {
        let main_file = &self.contenders[index].main_file;
        self.contenders
            .iter()
            .filter(|contender| contender.main_file == *main_file)
            .find_map(Contender::as_tested)
    }

    fn rival_names(&self, chosen: &Contender) -> Vec<String> {
        self.contenders
            .iter()
            .filter(|rival| rival.role == Role::Ordinary && rival.main_file != chosen.main_file)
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
        // A judge error gives no mark, so a rival that was not run cannot have cost any.
        if chosen.summary.verdict == Verdict::Je {
            return None;
        }
        for rival in &rivals {
            let did_not_compile = !rival.summary.was_run();
            if did_not_compile && may_be_real_work(rival, chosen.summary) {
                return Some(Risk::RivalDidNotCompile(rival.name.to_owned()));
            }
        }
        if let Some((file, _)) = &self.obstructed_file {
            return Some(Risk::RivalCannotRun(file.clone()));
        }
        if self.untested_count > 0 {
            return Some(Risk::TooManyToTest);
        }
        None
    }
}

impl Contender {
    fn as_tested(&self) -> Option<TestedCandidate<'_>> {
        let summary = self.summary.as_ref()?;
        // Candidates that share a main file are told apart by the helper file that they use.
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

/// Whether the program passes something, and not merely by printing a fixed answer.
fn is_real_attempt(summary: &CandidateSummary) -> bool {
    summary.passes_something() && summary.uses_its_input()
}

/// Whether the student may have meant the rival to be graded, and not the chosen program.
fn may_be_real_work(rival: &TestedCandidate, chosen: &CandidateSummary) -> bool {
    match rival.role {
        Role::Ordinary => true,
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

    if summary.earns_more_than(chosen) {
        return true;
    }

    // `pass_count` includes the outputs that are right but for their spacing. So a rival with the
    // same mark and more passes would earn more if wrong spacing were forgiven.
    let earns_as_much = !chosen.earns_more_than(summary);
    if earns_as_much && summary.pass_count > chosen.pass_count {
        return true;
    }

    // A program is nearly right if it fails most cases in a forgivable way. Such a rival would
    // overtake a poor program if those failures were forgiven.
    let chosen_fails_most = 2 * chosen.pass_count < summary.case_count;
    let is_chosen_poor = chosen_fails_most && !chosen.is_nearly_right();
    summary.is_nearly_right() && is_chosen_poor
}

#[cfg(test)]
mod tests {
    use super::*;
    // Each example is a result on four cases. `passing(3)` passes three of them, and `penalised()`
    // passes all four but earns only half of the mark. `template_passing(1)` is a starter file that
    // ignores its input, and passes one case by chance. The verdict `Ce` is a compile error, and
    // `Je` means that the grader failed to judge the program.
    use crate::grade::summary::examples::{not_run, passing, penalised, template_passing};

    /// Holds a contest, in which the name `main` ranks above any other. Returns the winner's name
    /// followed by any risk, or `undecided` if the teacher must decide.
    fn decision(candidates: &[(&str, Role, CandidateSummary)]) -> String {
        let mut contest = Contest {
            contenders: Vec::new(),
            untested_count: 0,
            obstructed_file: None,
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
            if contest.is_worth_testing(index) {
                contest.record(index, *summary);
            }
        }

        let Ok((index, choice)) = contest.decide() else {
            return "undecided".to_owned();
        };
        let winner = &contest.contenders[index].main_file;
        match choice.risk {
            Some(risk) => format!("{winner} {risk:?}"),
            None => winner.clone(),
        }
    }

    fn program(name: &str, summary: CandidateSummary) -> (&str, Role, CandidateSummary) {
        (name, Role::Ordinary, summary)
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
        assert_eq!(decision(&candidates), "undecided");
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
            repeats_one_wrong_answer: true,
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
