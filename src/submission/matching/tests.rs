//! Tests the matching of students with submissions on random classes, whose names often collide.
//!
//! In such a class, an *author* is whoever hands in one submission: a team if the class works in
//! teams, and otherwise a student. Students and authors are both numbered from 0.
//!
//! The course platform gives two things that must be matched: a *sheet*, which lists the students,
//! and a *download*, which holds the submissions.

use proptest::prelude::*;

use super::{Ownership, match_people};
use crate::submission::{Layout, Numbering, Origin, Owner, Person, names};

/// This pattern gives names such as "é'a b.a". With few letters and much punctuation, two names
/// often become equal once a platform has simplified them.
const STUDENT_NAME: &str = "[aé][ab'/_-]{0,2}[ab] [ab][&:.]?[ab]";
/// This pattern gives names such as "T1" and "Team 2/1".
const TEAM_NAME: &str = "(T|Team )[12][/_ '-]?[12]?";

struct RandomClass {
    student_names: Vec<String>,
    team_names: Vec<String>,
    works_in_teams: bool,
    sheet_lists_teams: bool,
    platform: Numbering,
}

impl RandomClass {
    /// The author of a student's submission. With two teams, the students 0, 2, 4... are in team 0.
    fn author_of(&self, student: usize) -> usize {
        if self.works_in_teams {
            student % self.team_names.len()
        } else {
            student
        }
    }

    fn author_count(&self) -> usize {
        if self.works_in_teams {
            self.team_names.len().min(self.student_names.len())
        } else {
            self.student_names.len()
        }
    }

    /// The students as the platform's sheet lists them.
    fn people(&self) -> Vec<Person> {
        let mut people = Vec::new();
        for (student, name) in self.student_names.iter().enumerate() {
            let team = if self.works_in_teams && self.sheet_lists_teams {
                self.team_names[self.author_of(student)].clone()
            } else {
                String::new()
            };
            people.push(Person {
                ids: vec![student.to_string()],
                name: name.clone(),
                team,
                numbered_by: Some(self.platform),
            });
        }
        people
    }

    /// An author as the platform's download describes them.
    fn owner(&self, author: usize) -> Owner {
        let real_name = if self.works_in_teams {
            &self.team_names[author]
        } else {
            &self.student_names[author]
        };
        let (layout, name) = match self.platform {
            Numbering::Moodle => (Layout::Moodle, names::as_moodle_writes(real_name)),
            Numbering::Canvas => (Layout::Canvas, as_canvas_writes(real_name)),
        };

        // Moodle numbers teams separately, so a team can have the number of an unrelated student.
        // Adding 1 imitates that: team 0 gets the number of student 1, who can be in another team.
        let is_moodle_team = self.works_in_teams && layout == Layout::Moodle;
        let number = if is_moodle_team { author + 1 } else { author };
        Owner {
            id: number.to_string(),
            // The real name is unknown so far. The origin has the name as the platform wrote it.
            name: None,
            origin: Origin {
                layout,
                name: Some(name),
                ..Origin::default()
            },
            ..Owner::default()
        }
    }
}

fn as_canvas_writes(name: &str) -> String {
    name.to_lowercase()
        .chars()
        .filter(|&character| character.is_alphanumeric() || character == '_')
        .collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn nobody_gets_a_wrong_submission_or_is_wrongly_absent(
        student_names in prop::collection::vec(STUDENT_NAME, 2..9),
        team_names in prop::collection::btree_set(TEAM_NAME, 1..5),
        // This has an entry for each author, of whom there are at most eight.
        has_handed_in: [bool; 8],
        works_in_teams: bool,
        sheet_lists_teams: bool,
        is_moodle: bool,
    ) {
        let class = RandomClass {
            student_names,
            team_names: team_names.into_iter().collect(),
            works_in_teams,
            sheet_lists_teams,
            platform: if is_moodle { Numbering::Moodle } else { Numbering::Canvas },
        };
        let authors_who_handed_in: Vec<usize> = (0..class.author_count())
            .filter(|&author| has_handed_in[author])
            .collect();
        let owners: Vec<Owner> = authors_who_handed_in
            .iter()
            .map(|&author| class.owner(author))
            .collect();

        let ownerships = match_people(&class.people(), &owners.iter().collect::<Vec<_>>());

        for (student, ownership) in ownerships.into_iter().enumerate() {
            let author = class.author_of(student);
            match ownership {
                Ownership::Submission(submission) => {
                    // `submission` indexes `owners`, and so also `authors_who_handed_in`.
                    let real_author = authors_who_handed_in[submission];
                    prop_assert!(real_author == author, "{student} got {submission}");
                }
                Ownership::Absent => prop_assert!(!has_handed_in[author], "{student} is absent"),
                // Only a team's submission may leave doubt about whose it is.
                Ownership::Unknown(_) => prop_assert!(works_in_teams),
            }
        }
    }
}
