//! Holds the preferences that choose among a student's candidates. A candidate is one of several
//! programs that the student's files could make. `docs/grading.md` has the same rules in words.
//!
//! Several preferences guard against a template, which is a starter file that was submitted
//! untouched beside the student's real program.

use super::summary::CandidateSummary;
use crate::program::Role;
use crate::verdict::Verdict;

/// The preferences, from the strongest to the weakest. Each removes candidates from the shortlist.
const PREFERENCES: [fn(&mut Shortlist); 10] = [
    drop_unproven_files,
    drop_lucky_templates,
    prefer_unjudged_main_programs,
    prefer_programs_that_use_input,
    prefer_programs_that_pass_something,
    prefer_promising_programs,
    prefer_main_programs,
    prefer_anything_to_a_template,
    prefer_the_best_name,
    prefer_the_most_passes,
];

/// A candidate that has been built and run, or that failed in the attempt.
#[derive(Clone, Copy)]
pub struct TestedCandidate<'a> {
    /// The candidate's index among all the candidates.
    pub index: usize,
    /// The file by which reports name the candidate.
    pub name: &'a str,
    /// What kind of file the candidate starts from, such as a main program or a module.
    pub role: &'a Role,
    /// How well the file's name fits the problem. Higher is better.
    pub name_rank: u8,
    pub summary: &'a CandidateSummary,
}

/// The candidates that may still be chosen.
struct Shortlist<'a> {
    candidates: Vec<TestedCandidate<'a>>,
    /// Whether the student has more candidates than the grader is willing to test.
    has_untested: bool,
}

/// Applies every preference, and returns the candidates that are left.
pub fn finalists<'a>(
    tested: &[TestedCandidate<'a>],
    has_untested: bool,
) -> Vec<TestedCandidate<'a>> {
    let mut shortlist = Shortlist {
        candidates: tested.to_vec(),
        has_untested,
    };
    for apply_preference in PREFERENCES {
        apply_preference(&mut shortlist);
    }
    shortlist.candidates
}

pub fn all_get_same_mark(candidates: &[TestedCandidate]) -> bool {
    let Some(first) = candidates.first() else {
        return true;
    };
    candidates
        .iter()
        .all(|candidate| candidate.summary.gets_the_same_mark_as(first.summary))
}

/// An ordinary main program always stays. Any other file, such as a module or a script, stays only
/// if its results show that it is meant for this problem.
fn drop_unproven_files(shortlist: &mut Shortlist) {
    shortlist.keep(|candidate| match candidate.role {
        Role::Ordinary => true,
        // This file's name is unlike the name that the teacher asked for, so the file must pass
        // every case.
        Role::OtherName => candidate.summary.passes_all(),
        _ => shows_promise(candidate),
    });
}

/// A template that always prints `0` can pass a case by chance. Suppose that the teacher asked for
/// `sum.py`, and that file is such a template. It is dropped if a file with a similar name, such as
/// `sum (1).py`, is correct.
fn drop_lucky_templates(shortlist: &mut Shortlist) {
    if shortlist.any(is_correct_with_similar_name) {
        shortlist.keep(|candidate| !candidate.summary.repeats_one_wrong_answer);
    }
}

/// A program that the grader failed to judge may be the student's best. So it is preferred, unless
/// another candidate has full marks.
fn prefer_unjudged_main_programs(shortlist: &mut Shortlist) {
    let has_perfect_candidate = shortlist.any(|candidate| candidate.summary.has_full_marks());
    if !has_perfect_candidate {
        shortlist.prefer(is_unjudged_main_program);
    }
}

fn prefer_programs_that_use_input(shortlist: &mut Shortlist) {
    shortlist.prefer(|candidate| candidate.summary.uses_its_input());
}

fn prefer_programs_that_pass_something(shortlist: &mut Shortlist) {
    shortlist.prefer(|candidate| candidate.summary.passes_something());
}

/// If no program passes anything, a program that is nearly right wins.
fn prefer_promising_programs(shortlist: &mut Shortlist) {
    shortlist.prefer(shows_promise);
}

fn prefer_main_programs(shortlist: &mut Shortlist) {
    shortlist.prefer(is_main_program);
}

/// Even a program that does not compile is more likely than a template to be the student's work.
fn prefer_anything_to_a_template(shortlist: &mut Shortlist) {
    shortlist.prefer(|candidate| !looks_like_template(candidate));
}

/// If the remaining candidates earn different marks, the file name that best fits the problem wins.
/// But if some candidates were not tested, one of those could be the real program. The names then
/// decide nothing, and the choice is left to the teacher.
fn prefer_the_best_name(shortlist: &mut Shortlist) {
    if !all_get_same_mark(&shortlist.candidates) && !shortlist.has_untested {
        shortlist.keep_highest(|candidate| candidate.name_rank);
    }
}

/// If the remaining candidates earn the same mark, the program with the most right outputs wins.
/// The choice does not affect the mark now, but it can if the teacher later changes the marking,
/// for example to forgive wrong spacing.
fn prefer_the_most_passes(shortlist: &mut Shortlist) {
    if all_get_same_mark(&shortlist.candidates) {
        shortlist.keep_highest(|candidate| candidate.summary.pass_count);
    }
}

impl Shortlist<'_> {
    fn any(&self, has_merit: fn(&TestedCandidate) -> bool) -> bool {
        self.candidates.iter().any(has_merit)
    }

    fn keep(&mut self, has_merit: fn(&TestedCandidate) -> bool) {
        self.candidates.retain(has_merit);
    }

    /// Keeps only the candidates that have a merit. If no candidate has it, all are kept.
    fn prefer(&mut self, has_merit: fn(&TestedCandidate) -> bool) {
        if self.any(has_merit) {
            self.keep(has_merit);
        }
    }

    fn keep_highest<T: Ord>(&mut self, score: fn(&TestedCandidate) -> T) {
        if let Some(highest) = self.candidates.iter().map(score).max() {
            self.candidates
                .retain(|candidate| score(candidate) == highest);
        }
    }
}

fn is_correct_with_similar_name(candidate: &TestedCandidate) -> bool {
    *candidate.role == Role::SimilarName && candidate.summary.passes_all()
}

fn is_main_program(candidate: &TestedCandidate) -> bool {
    *candidate.role == Role::Ordinary
}

fn is_unjudged_main_program(candidate: &TestedCandidate) -> bool {
    let has_judge_error = candidate.summary.verdict == Verdict::Je;
    is_main_program(candidate) && has_judge_error
}

/// Whether the candidate passes a case, or fails mostly in ways that the teacher can forgive, such
/// as wrong spacing.
fn shows_promise(candidate: &TestedCandidate) -> bool {
    candidate.summary.passes_something() || candidate.summary.is_nearly_right()
}

/// Whether the candidate runs, but reads nothing and gets nothing right.
fn looks_like_template(candidate: &TestedCandidate) -> bool {
    let summary = candidate.summary;
    let gives_wrong_answer = summary.verdict == Verdict::Wa;
    gives_wrong_answer && !summary.reads_input && !summary.passes_something()
}

#[cfg(test)]
mod tests {
    use super::*;
    // Each example is a result on four cases. `passing(3)` passes three of them. `not_run` takes
    // the reason: `Je` is an error of the grader, and `Ce` is a compile error.
    use crate::grade::summary::examples::{not_run, passing, penalised, template_passing};

    /// A candidate's name, its role and how it did. The name `main` ranks above any other.
    type Entry = (&'static str, Role, CandidateSummary);

    fn program(name: &'static str, summary: CandidateSummary) -> Entry {
        (name, Role::Ordinary, summary)
    }

    fn shortlist_of(entries: &[Entry]) -> Shortlist<'_> {
        let mut candidates = Vec::new();
        for (index, (name, role, summary)) in entries.iter().enumerate() {
            let name_rank = match *name {
                "main" => 1,
                _ => 0,
            };
            candidates.push(TestedCandidate {
                index,
                name,
                role,
                name_rank,
                summary,
            });
        }
        Shortlist {
            candidates,
            has_untested: false,
        }
    }

    /// Applies one preference, and returns the names of the candidates that are left.
    fn survivors(apply_preference: fn(&mut Shortlist), entries: &[Entry]) -> Vec<&str> {
        let mut shortlist = shortlist_of(entries);
        apply_preference(&mut shortlist);
        shortlist
            .candidates
            .iter()
            .map(|candidate| candidate.name)
            .collect()
    }

    #[test]
    fn only_a_main_program_counts_without_passing_anything() {
        let entries = [
            program("a", passing(0)),
            ("wrong", Role::Module, passing(0)),
            ("partial", Role::Module, passing(1)),
        ];
        assert_eq!(survivors(drop_unproven_files, &entries), ["a", "partial"]);
    }

    #[test]
    fn a_file_with_an_unrelated_name_must_pass_everything() {
        let entries = [
            ("partial", Role::OtherName, passing(3)),
            ("right", Role::OtherName, passing(4)),
        ];
        assert_eq!(survivors(drop_unproven_files, &entries), ["right"]);
    }

    #[test]
    fn a_constant_answer_gives_way_only_to_a_correct_file_with_a_similar_name() {
        let constant_answer = CandidateSummary {
            repeats_one_wrong_answer: true,
            ..passing(1)
        };
        let with_correct_copy = [
            program("sum", constant_answer),
            ("copy", Role::SimilarName, passing(4)),
        ];
        let with_wrong_copy = [
            program("sum", constant_answer),
            ("copy", Role::SimilarName, passing(3)),
        ];

        assert_eq!(
            survivors(drop_lucky_templates, &with_correct_copy),
            ["copy"]
        );
        assert_eq!(
            survivors(drop_lucky_templates, &with_wrong_copy),
            ["sum", "copy"]
        );
    }

    #[test]
    fn an_unjudged_program_beats_a_partial_mark() {
        let entries = [program("a", not_run(Verdict::Je)), program("b", passing(3))];
        assert_eq!(survivors(prefer_unjudged_main_programs, &entries), ["a"]);
    }

    #[test]
    fn an_unjudged_program_does_not_beat_full_marks() {
        let entries = [program("a", not_run(Verdict::Je)), program("b", passing(4))];
        assert_eq!(
            survivors(prefer_unjudged_main_programs, &entries),
            ["a", "b"]
        );
    }

    #[test]
    fn a_program_that_reads_its_input_wins() {
        let entries = [program("a", template_passing(2)), program("b", passing(0))];
        assert_eq!(survivors(prefer_programs_that_use_input, &entries), ["b"]);
    }

    #[test]
    fn a_program_that_passes_a_case_wins() {
        let entries = [program("a", passing(0)), program("b", passing(1))];
        assert_eq!(
            survivors(prefer_programs_that_pass_something, &entries),
            ["b"]
        );
    }

    #[test]
    fn a_preference_that_no_candidate_meets_keeps_all() {
        let entries = [program("a", passing(0)), program("b", passing(0))];
        assert_eq!(
            survivors(prefer_programs_that_pass_something, &entries),
            ["a", "b"]
        );
    }

    #[test]
    fn a_program_whose_failures_can_be_forgiven_wins() {
        let nearly_right = CandidateSummary {
            forgivable_failure_count: 3,
            ..passing(0)
        };
        let entries = [program("a", passing(0)), program("b", nearly_right)];
        assert_eq!(survivors(prefer_promising_programs, &entries), ["b"]);
    }

    #[test]
    fn a_main_program_beats_a_module() {
        let entries = [("lib", Role::Module, passing(4)), program("a", passing(1))];
        assert_eq!(survivors(prefer_main_programs, &entries), ["a"]);
    }

    #[test]
    fn a_program_that_does_not_compile_beats_a_template() {
        let entries = [
            program("a", template_passing(0)),
            program("b", not_run(Verdict::Ce)),
        ];
        assert_eq!(survivors(prefer_anything_to_a_template, &entries), ["b"]);
    }

    #[test]
    fn the_best_name_decides_between_different_marks() {
        let entries = [program("a", passing(3)), program("main", passing(2))];
        assert_eq!(survivors(prefer_the_best_name, &entries), ["main"]);
    }

    #[test]
    fn the_name_does_not_decide_between_equal_marks() {
        let entries = [program("a", passing(2)), program("main", passing(2))];
        assert_eq!(survivors(prefer_the_best_name, &entries), ["a", "main"]);
    }

    #[test]
    fn the_name_does_not_decide_while_some_candidates_are_untested() {
        let entries = [program("a", passing(3)), program("main", passing(2))];
        let mut shortlist = shortlist_of(&entries);
        shortlist.has_untested = true;

        prefer_the_best_name(&mut shortlist);

        assert_eq!(shortlist.candidates.len(), 2);
    }

    #[test]
    fn the_most_passes_decide_between_equal_marks() {
        // Both programs earn half of the mark. `b` passes all four cases, but has a penalty.
        let entries = [program("a", passing(2)), program("b", penalised())];
        assert_eq!(survivors(prefer_the_most_passes, &entries), ["b"]);
    }

    #[test]
    fn the_passes_do_not_decide_between_different_marks() {
        let entries = [program("a", passing(2)), program("b", passing(3))];
        assert_eq!(survivors(prefer_the_most_passes, &entries), ["a", "b"]);
    }
}
