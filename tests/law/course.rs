//! A small simulated course: an assignment, five students and their submissions. It writes their
//! files as a learning platform would give them.
//!
//! An "owner" is whoever hands in a submission. People and owners are both numbered from 0. People
//! 0 to 2 work alone, and are owners 0 to 2. People 3 and 4 form a team, which is owner 3.

use std::fs;
use std::path::Path;

/// How many cases each problem has.
pub const CASE_COUNT: usize = 4;
pub const MAX_PROBLEM_COUNT: usize = 3;
pub const PERSON_COUNT: usize = 5;
pub const OWNER_COUNT: usize = 4;
/// The team's number as an owner.
pub const TEAM: usize = 3;
/// The numbers of the two people in the team.
pub const TEAM_MEMBERS: [usize; 2] = [3, 4];
/// The share of the mark that a late submission keeps. It matches `late-penalty` in the settings.
pub const SHARE_KEPT_WHEN_LATE: f64 = 0.5;

const PERSON_NAMES: [&str; PERSON_COUNT] = ["S One", "S Two", "S Three", "S Four", "S Five"];
const TEAM_NAME: &str = "Team A";

/// The assignment and the submissions, as they are at one moment.
#[derive(Clone)]
pub struct Course {
    pub platform: Platform,
    kind: AssignmentKind,
    pub max_score: u32,
    /// Every problem that the assignment can have. Only the first `problem_count` are in it now.
    pub all_problems: Vec<Problem>,
    pub problem_count: usize,
    /// Each owner's latest submission, if they have handed in.
    pub submissions: [Option<Submission>; OWNER_COUNT],
}

/// Where the download of submissions comes from, which decides how its files are named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    /// The download has a folder for each student, and one for the team.
    Folders,
    /// This is like `Folders`, but `S01` and `s01` are two different students. A roster ignores
    /// letter case in ids, so this course never uses a roster.
    FoldersThatDifferInCase,
    /// On Canvas, the team's files have the id of the member who uploaded them. A late file has
    /// `LATE` in its name.
    Canvas,
    /// Only the roster, which Moodle calls a worksheet, says when each submission came.
    Moodle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AssignmentKind {
    SingleProblem,
    /// An assignment of several problems.
    Lab,
}

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub points: u32,
    /// The right answer to each case, which is `a` or `b`.
    pub answers: [char; CASE_COUNT],
}

#[derive(Clone, Copy, Debug)]
pub struct Submission {
    /// Says what the programs print, with one bit for each case of each problem. The lowest bit is
    /// for the first case of the first problem. A set bit means `b`, and a clear bit means `a`.
    pub output_bits: u16,
    pub is_late: bool,
    /// Whether the team's second member uploaded it. This means nothing for a student alone.
    pub is_by_second_member: bool,
}

impl Submission {
    /// Returns the letter that the program for a problem prints on each case.
    pub fn outputs(self, problem_index: usize) -> [char; CASE_COUNT] {
        std::array::from_fn(|case_index| {
            let bit = 1 << (problem_index * CASE_COUNT + case_index);
            if self.output_bits & bit == 0 {
                'a'
            } else {
                'b'
            }
        })
    }
}

pub fn owner_of(person: usize) -> usize {
    if TEAM_MEMBERS.contains(&person) {
        TEAM
    } else {
        person
    }
}

impl Course {
    /// Returns a course in which two students have handed in, one on time and one late.
    pub fn new(platform: Platform, kind: AssignmentKind) -> Self {
        let all_problems = (1..=MAX_PROBLEM_COUNT)
            .map(|number| Problem {
                name: format!("ex{number}"),
                points: 1,
                answers: ['a', 'b', 'a', 'b'],
            })
            .collect();
        let problem_count = match kind {
            AssignmentKind::SingleProblem => 1,
            AssignmentKind::Lab => 2,
        };

        // Each hex digit holds the four cases of one problem, with the first problem on the right.
        // `A` is binary 1010. Read from its lowest bit, that prints a, b, a, b, and so passes every
        // case. `B` and `2` each fail one case, and `0` fails two.
        let on_time = Submission {
            output_bits: 0x0AB,
            is_late: false,
            is_by_second_member: false,
        };
        let late = Submission {
            output_bits: 0xA2A,
            is_late: true,
            is_by_second_member: false,
        };
        Self {
            platform,
            kind,
            max_score: 100,
            all_problems,
            problem_count,
            submissions: [Some(on_time), Some(late), None, None],
        }
    }

    pub fn is_lab(&self) -> bool {
        self.kind == AssignmentKind::Lab
    }

    /// Returns the problems that are in the assignment now.
    pub fn problems(&self) -> &[Problem] {
        &self.all_problems[..self.problem_count]
    }

    /// Returns the highest score for one problem, rounded to hundredths as the reports round it.
    pub fn max_score_of_problem(&self, problem_index: usize) -> f64 {
        let points = self.all_problems[problem_index].points;
        let total_points: u32 = self.problems().iter().map(|problem| problem.points).sum();
        let hundredths = 100.0 * f64::from(self.max_score * points) / f64::from(total_points);
        hundredths.round() / 100.0
    }

    pub fn id_of_person(&self, person: usize) -> String {
        match self.platform {
            // Person 0 is `S01`, and person 1 is `s01`.
            Platform::FoldersThatDifferInCase if person == 0 => "S01".to_owned(),
            Platform::FoldersThatDifferInCase => format!("s0{person}"),
            Platform::Folders => format!("s0{}", person + 1),
            Platform::Canvas | Platform::Moodle => format!("10{}", person + 1),
        }
    }

    /// Returns the id that a download gives an owner now.
    pub fn id_of_owner(&self, owner: usize) -> String {
        if owner != TEAM {
            return self.id_of_person(owner);
        }
        match self.platform {
            Platform::Canvas => self.id_of_person(self.uploader_for_team()),
            // Moodle gives a team a number of its own. Any number that no student has will do.
            Platform::Moodle => "7".to_owned(),
            Platform::Folders | Platform::FoldersThatDifferInCase => "team-a".to_owned(),
        }
    }

    fn uploader_for_team(&self) -> usize {
        let [first_member, second_member] = TEAM_MEMBERS;
        match self.submissions[TEAM] {
            Some(submission) if submission.is_by_second_member => second_member,
            _ => first_member,
        }
    }

    /// Writes `course/` and `roster.csv`, and a `download/` with the submissions of these owners.
    /// With `programs_hang`, each program first sleeps, so that a grading can be interrupted.
    pub fn write_files(&self, root: &Path, owners_in_download: &[usize], programs_hang: bool) {
        self.write_assignment(root);
        write_file(&root.join("roster.csv"), &self.roster());
        for &owner in owners_in_download {
            let submission = self.submissions[owner].unwrap();
            let prefix = |index| format!("download/{}", self.file_name_prefix(owner, index));
            self.write_programs(root, submission, prefix, programs_hang);
        }
    }

    /// Writes `course/`, and deletes every hand-in that is outside the results folder.
    pub fn write_assignment(&self, root: &Path) {
        for folder in ["course", "download", "mail"] {
            let _ = fs::remove_dir_all(root.join(folder));
        }
        write_file(&root.join("course/fleetgrade.toml"), &self.settings());
        self.write_cases(&root.join("course"));
    }

    pub fn write_mail(&self, root: &Path, submission: Submission) {
        let programs_hang = false;
        self.write_programs(root, submission, |_| "mail/".to_owned(), programs_hang);
    }

    /// In a lab, a hand-in also has a program for each problem that the teacher may add later.
    pub fn program_count(&self) -> usize {
        if self.is_lab() { MAX_PROBLEM_COUNT } else { 1 }
    }

    fn write_cases(&self, course_folder: &Path) {
        for (problem_index, problem) in self.problems().iter().enumerate() {
            let folder = if self.is_lab() {
                course_folder.join(&problem.name)
            } else {
                course_folder.to_owned()
            };
            for (case_index, answer) in problem.answers.iter().enumerate() {
                // The programs use only the case's number. The problem's index is there to give
                // each problem different inputs.
                let case_number = case_index + 1;
                let input = format!("{case_number} {problem_index}\n");
                let answer_line = format!("{answer}\n");
                write_file(&folder.join(format!("{case_index}.in")), &input);
                write_file(&folder.join(format!("{case_index}.out")), &answer_line);
            }
        }
    }

    /// `path_prefix` gives what stands before the name of each problem's file.
    fn write_programs(
        &self,
        root: &Path,
        submission: Submission,
        path_prefix: impl Fn(usize) -> String,
        programs_hang: bool,
    ) {
        let pause = if programs_hang { "sleep 3\n" } else { "" };

        for problem_index in 0..self.program_count() {
            // The script reads a case's number, and prints the letter at that place in `outputs`.
            let outputs = String::from_iter(submission.outputs(problem_index));
            let script = format!(
                "#!/bin/sh\n\
                 outputs={outputs}\n\
                 {pause}\
                 read case problem\n\
                 echo $outputs | cut -c $case\n"
            );
            let prefix = path_prefix(problem_index);
            let file_name = format!("{prefix}ex{}.sh", problem_index + 1);
            write_file(&root.join(file_name), &script);
        }
    }

    /// Returns what the platform puts before the name of an owner's file.
    fn file_name_prefix(&self, owner: usize, file_index: usize) -> String {
        let id = self.id_of_owner(owner);
        let name = if owner == TEAM {
            TEAM_NAME
        } else {
            PERSON_NAMES[owner]
        };
        match self.platform {
            Platform::Folders | Platform::FoldersThatDifferInCase => format!("{id}/"),
            Platform::Moodle => format!("{name}_{id}_assignsubmission_file/"),
            // An example is `stwo_LATE_102_5010_`.
            Platform::Canvas => {
                let short_name = name.to_lowercase().replace(' ', "");
                let is_late = self.submissions[owner].unwrap().is_late;
                let late_flag = if is_late { "_LATE" } else { "" };
                // Canvas gives each uploaded file a unique number.
                let upload_number = format!("50{owner}{file_index}");
                format!("{short_name}{late_flag}_{id}_{upload_number}_")
            }
        }
    }

    /// Returns the text of `fleetgrade.toml`. `no-findings` turns off the search for faulty source
    /// lines, which these tests do not need.
    fn settings(&self) -> String {
        let mut settings = format!(
            "max-score = {}\n\
             late-penalty = 50\n\
             due = 2026-03-01\n\
             no-findings = true\n",
            self.max_score
        );
        if self.is_lab() {
            for Problem { name, points, .. } in self.problems() {
                settings += &format!("[[problems]]\nname = '{name}'\npoints = {points}\n");
            }
        }
        settings
    }

    fn roster(&self) -> String {
        let mut roster = String::from(match self.platform {
            Platform::Moodle => "Identifier,Full name,Group,Last modified (submission)\n",
            _ => "id,name,group\n",
        });
        for (person, name) in PERSON_NAMES.iter().enumerate() {
            let id = self.id_of_person(person);
            let owner = owner_of(person);
            let team = if owner == TEAM { TEAM_NAME } else { "" };
            let submission_time = match self.submissions[owner] {
                Some(submission) if submission.is_late => "2026-03-02 09:00",
                Some(_) => "2026-02-27 09:00",
                None => "-",
            };
            roster += &match self.platform {
                Platform::Moodle => format!("Participant {id},{name},{team},{submission_time}\n"),
                _ => format!("{id},{name},{team}\n"),
            };
        }
        roster
    }
}

fn write_file(path: &Path, content: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
