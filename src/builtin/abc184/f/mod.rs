//! Problem F of AtCoder Beginner Contest 184: given N tasks with times A_1 to A_N, choose the tasks
//! whose total time is as large as possible without passing the limit T.
//!
//! Start with `tasks.rs`, which has the input and the solution.

mod generate;
mod mistakes;
mod tasks;

use std::io::{self, Write};

use super::contest::{Publication, contest_problem};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::shrinking::{numbers_toward, ranges_to_remove, without_range};
use crate::problem::{Flaw, Imitation, Problem, Rng, SizeBounds, TitleTable};
use mistakes::Fault;
use tasks::{MAX_TASKS, MAX_TIME, Tasks, best_total};

const MIN_TIME: i64 = 1;

pub fn problem() -> Problem {
    let publication = Publication {
        letter: 'f',
        title: "Programming Contest",
        statement: include_str!("statement.md"),
        sample_inputs: include_samples!(1, 2, 3, 4),
    };
    contest_problem(TaskRules, publication)
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct TaskRules;

impl Rules for TaskRules {
    type Input = Tasks;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = generate::CASE_TITLES;
    const MISTAKES: &[KnownMistake<Fault>] = mistakes::MISTAKES;

    fn parse(&self, reader: &mut Reader) -> Result<Tasks, Flaw> {
        let count = reader.read_integer("N", 1..=MAX_TASKS)?;
        let limit = reader.read_integer("T", MIN_TIME..=MAX_TIME)?;
        let mut times = Vec::new();
        for task_number in 1..=count {
            let time = reader.read_integer(format_args!("A_{task_number}"), MIN_TIME..=MAX_TIME)?;
            times.push(time);
        }
        Ok(Tasks { limit, times })
    }

    fn solve(&self, tasks: &Tasks, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{}", best_total(&tasks.times, tasks.limit))
    }

    fn case_makers(&self) -> Vec<CaseMaker<Tasks>> {
        generate::version_1_cases()
    }

    /// Lists the named cases of each later version of the generator.
    fn later_case_makers(&self) -> Vec<Vec<CaseMaker<Tasks>>> {
        vec![generate::version_2_cases()]
    }

    fn random_input(&self, size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Tasks> {
        Some(generate::random_tasks(size, rng))
    }

    /// Names each extreme that a case set should cover, and says whether this input reaches it.
    fn extremes_reached(&self, tasks: &Tasks) -> Vec<(&'static str, bool)> {
        let no_task_fits = tasks.times.iter().all(|&time| time > tasks.limit);
        vec![
            ("N = 1", tasks.times.len() == 1),
            ("N = 40", tasks.times.len() == MAX_TASKS),
            ("T = 1", tasks.limit == MIN_TIME),
            ("T = 10^9", tasks.limit == MAX_TIME),
            ("the largest total", tasks.times == [MAX_TIME; MAX_TASKS]),
            ("no task fits", no_task_fits),
        ]
    }

    /// Gives an extra input on which to check a suspected mistake. A program that tries every
    /// subset times out on this input, while a slow program with the right method passes.
    fn input_to_confirm(&self, mistake_name: &str) -> Option<Tasks> {
        if mistake_name == mistakes::TRIES_EVERY_SUBSET {
            Some(generate::input_that_defeats_only_brute_force())
        } else {
            None
        }
    }

    /// Predicts what a program with these faults would do on the input.
    fn imitate(&self, faults: &[Fault], tasks: &Tasks) -> Imitation {
        // Each fault stands for a whole program, so faults cannot be combined.
        match faults {
            [fault] => mistakes::imitate(*fault, tasks),
            _ => Imitation::Unknown,
        }
    }

    /// Lists smaller versions of an input, for the search for the smallest input that fails.
    fn simpler_inputs(&self, tasks: Tasks) -> impl Iterator<Item = Tasks> {
        let mut simpler_inputs = Vec::new();
        for removed in ranges_to_remove(tasks.times.len()) {
            simpler_inputs.push(Tasks {
                limit: tasks.limit,
                times: without_range(&tasks.times, removed),
            });
        }
        // Scaling every number down keeps the shape of the input, and makes it easier to read.
        for divisor in [1000, 10, 2] {
            simpler_inputs.push(Tasks {
                limit: tasks.limit / divisor,
                times: tasks.times.iter().map(|time| time / divisor).collect(),
            });
        }
        for lower_limit in numbers_toward(tasks.limit, MIN_TIME) {
            simpler_inputs.push(Tasks {
                limit: lower_limit,
                times: tasks.times.clone(),
            });
        }
        simpler_inputs.extend(with_one_task_shortened(&tasks));
        simpler_inputs.into_iter()
    }
}

/// Lists copies of the input in which one task is shorter. Each shorter time gives two copies: in
/// the first the limit drops by the time saved, and in the second the limit is unchanged.
fn with_one_task_shortened(tasks: &Tasks) -> Vec<Tasks> {
    const TRIES_PER_TASK: usize = 4;

    let mut copies = Vec::new();
    for (index, &time) in tasks.times.iter().enumerate() {
        for shorter_time in numbers_toward(time, MIN_TIME).take(TRIES_PER_TASK) {
            let mut times = tasks.times.clone();
            times[index] = shorter_time;

            let time_saved = time - shorter_time;
            copies.push(Tasks {
                limit: tasks.limit - time_saved,
                times: times.clone(),
            });
            copies.push(Tasks {
                limit: tasks.limit,
                times,
            });
        }
    }
    copies
}
