//! The assignment and the class, and their files as a platform would give them.

use std::fs;
use std::path::Path;

pub const CASES: usize = 4;
pub const MOST_PROBLEMS: usize = 3;
pub const PEOPLE: usize = 5;
/// Three students alone, and a team of the last two.
pub const OWNERS: usize = 4;
pub const TEAM: usize = 3;
/// The part of the mark that lateness leaves.
pub const LEFT_WHEN_LATE: f64 = 0.5;

const NAMES: [&str; PEOPLE] = ["S One", "S Two", "S Three", "S Four", "S Five"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    /// A folder for each student, and one for the team.
    Folders,
    /// Folders too, of which `S01` and `s01` are two students. No roster can list both.
    FoldersThatDifferInCase,
    /// The team's files are named after whoever uploaded them, and a name says if it is late.
    Canvas,
    /// Only the worksheet has the times.
    Moodle,
}

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub points: u32,
    /// Whether each case's answer is `b`, and not `a`.
    pub answers: [bool; CASES],
}

#[derive(Clone, Copy)]
pub struct HandIn {
    pub answers: u16,
    pub is_late: bool,
    pub is_by_second_member: bool,
}

#[derive(Clone)]
pub struct Course {
    pub platform: Platform,
    pub is_lab: bool,
    pub max_score: u32,
    /// Those past `problem_count` are not in the assignment now.
    pub all_problems: Vec<Problem>,
    pub problem_count: usize,
    pub hand_ins: [Option<HandIn>; OWNERS],
}

pub fn owner_of(person: usize) -> usize {
    person.min(TEAM)
}

impl HandIn {
    /// Whether its program for a problem prints `b` on each case.
    pub fn outputs(self, problem: usize) -> [bool; CASES] {
        std::array::from_fn(|case| self.answers >> (problem * CASES + case) & 1 == 1)
    }
}

impl Course {
    /// The first two students have handed in.
    pub fn new(platform: Platform, is_lab: bool) -> Self {
        let problem = |number: usize| Problem {
            name: format!("ex{number}"),
            points: 1,
            answers: [false, true, false, true],
        };
        let handed_in = |answers, is_late| {
            Some(HandIn {
                answers,
                is_late,
                is_by_second_member: false,
            })
        };
        Self {
            platform,
            is_lab,
            max_score: 100,
            all_problems: (1..=MOST_PROBLEMS).map(problem).collect(),
            problem_count: if is_lab { 2 } else { 1 },
            hand_ins: [handed_in(0x0AB, false), handed_in(0xA2A, true), None, None],
        }
    }

    pub fn problems(&self) -> &[Problem] {
        &self.all_problems[..self.problem_count]
    }

    /// What a problem is worth of the highest mark, as the reports round it.
    pub fn worth_of(&self, problem: usize) -> f64 {
        let all_points: u32 = self.problems().iter().map(|problem| problem.points).sum();
        (100.0 * f64::from(self.max_score * self.all_problems[problem].points)
            / f64::from(all_points))
        .round()
            / 100.0
    }

    pub fn id_of_person(&self, person: usize) -> String {
        match (self.platform, person) {
            (Platform::FoldersThatDifferInCase, 0) => "S01".to_owned(),
            (Platform::FoldersThatDifferInCase, _) => format!("s0{person}"),
            (Platform::Folders, _) => format!("s0{}", person + 1),
            (Platform::Canvas | Platform::Moodle, _) => format!("10{}", person + 1),
        }
    }

    /// The id that a download gives an owner now.
    pub fn id_of_owner(&self, owner: usize) -> String {
        let is_by_second_member =
            self.hand_ins[TEAM].is_some_and(|hand_in| hand_in.is_by_second_member);
        match self.platform {
            _ if owner != TEAM => self.id_of_person(owner),
            Platform::Canvas => self.id_of_person(TEAM + usize::from(is_by_second_member)),
            Platform::Moodle => "7".to_owned(),
            Platform::Folders | Platform::FoldersThatDifferInCase => "team-a".to_owned(),
        }
    }

    /// Writes `course`, `roster.csv`, and a `download` with the work of those who are `present`.
    pub fn write(&self, root: &Path, present: &[usize], programs_hang: bool) {
        for folder in ["course", "download"] {
            let _ = fs::remove_dir_all(root.join(folder));
        }
        let write = |name: &str, content: &str| {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), content).unwrap();
        };
        write("course/fleetgrade.toml", &self.settings());
        write("roster.csv", &self.roster());
        for (number, problem) in self.problems().iter().enumerate() {
            let folder = if self.is_lab {
                format!("course/{}", problem.name)
            } else {
                "course".to_owned()
            };
            for case in 0..CASES {
                write(
                    &format!("{folder}/{case}.in"),
                    &format!("{} {number}\n", case + 1),
                );
                write(
                    &format!("{folder}/{case}.out"),
                    &format!("{}\n", letter(problem.answers[case])),
                );
            }
        }
        for &owner in present {
            let hand_in = self.hand_ins[owner].unwrap();
            for number in 0..if self.is_lab { MOST_PROBLEMS } else { 1 } {
                let outputs: String = hand_in.outputs(number).into_iter().map(letter).collect();
                let pause = if programs_hang { "sleep 3\n" } else { "" };
                let program = format!(
                    "#!/bin/sh\noutputs={outputs}\n{pause}read case problem\necho $outputs | cut -c $case\n"
                );
                write(
                    &format!(
                        "download/{}ex{}.sh",
                        self.start_of_name(owner, number),
                        number + 1
                    ),
                    &program,
                );
            }
        }
    }

    fn settings(&self) -> String {
        let mut settings = format!(
            "max-score = {}\nlate-penalty = 50\ndue = 2026-03-01\nno-findings = true\n",
            self.max_score
        );
        for problem in self.problems().iter().filter(|_| self.is_lab) {
            settings += &format!(
                "[[problems]]\nname = '{}'\npoints = {}\n",
                problem.name, problem.points
            );
        }
        settings
    }

    fn roster(&self) -> String {
        let mut roster = match self.platform {
            Platform::Moodle => {
                "Identifier,Full name,Group,Last modified (submission)\n".to_owned()
            }
            _ => "id,name,group\n".to_owned(),
        };
        for (person, name) in NAMES.iter().enumerate() {
            let id = self.id_of_person(person);
            let team = if owner_of(person) == TEAM {
                "Team A"
            } else {
                ""
            };
            let time = match self.hand_ins[owner_of(person)] {
                Some(HandIn { is_late: true, .. }) => "2026-03-02 09:00",
                Some(_) => "2026-02-27 09:00",
                None => "-",
            };
            roster += &match self.platform {
                Platform::Moodle => format!("Participant {id},{name},{team},{time}\n"),
                _ => format!("{id},{name},{team}\n"),
            };
        }
        roster
    }

    /// What the platform puts before the name of an owner's file.
    fn start_of_name(&self, owner: usize, file_number: usize) -> String {
        let id = self.id_of_owner(owner);
        let name = if owner == TEAM {
            "Team A"
        } else {
            NAMES[owner]
        };
        match self.platform {
            Platform::Folders | Platform::FoldersThatDifferInCase => format!("{id}/"),
            Platform::Moodle => format!("{name}_{id}_assignsubmission_file/"),
            Platform::Canvas => {
                let flag = if self.hand_ins[owner].unwrap().is_late {
                    "_LATE"
                } else {
                    ""
                };
                format!(
                    "{}{flag}_{id}_50{owner}{file_number}_",
                    name.to_lowercase().replace(' ', "")
                )
            }
        }
    }
}

fn letter(is_b: bool) -> char {
    if is_b { 'b' } else { 'a' }
}
