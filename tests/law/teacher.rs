//! Plays a sequence of steps on the files and on the model alike, and looks at the folder after each command.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::course::{Course, HandIn, MOST_PROBLEMS, OWNERS, Platform, TEAM, owner_of};
use super::folder::Folder;
use super::model::{Decision, Model, Sitting};
use super::steps::{Change, Grading, Step, Wish};
use super::{Command, Tool};

pub struct Teacher<'a, T> {
    tool: &'a T,
    root: &'a Path,
    course: Course,
    model: Model,
    /// All that the teacher has written into the folder, each with the name of the file that must hold it.
    words: Vec<(String, &'static str)>,
    has_edited_a_report: bool,
    /// Whether the team's members have had rows of their own since a roster last showed the team's work to be theirs.
    needs_roster_for_team: bool,
}

impl<'a, T: Tool> Teacher<'a, T> {
    pub fn new(tool: &'a T, root: &'a Path, platform: Platform, is_lab: bool) -> Self {
        let course = Course::new(platform, is_lab);
        let model = Model::empty(&course);
        Self {
            tool,
            root,
            course,
            model,
            words: Vec::new(),
            has_edited_a_report: false,
            needs_roster_for_team: false,
        }
    }

    pub fn play(&mut self, steps: &[Step]) -> Result<(), String> {
        // Only a grading that has both can show that `S01` and `s01` are two students.
        if self.course.platform == Platform::FoldersThatDifferInCase {
            self.grade(&Grading::default())?;
        }
        for (number, step) in (1..).zip(steps) {
            self.take(step)
                .map_err(|failure| format!("after step {number}, {failure}"))?;
        }
        Ok(())
    }

    fn take(&mut self, step: &Step) -> Result<(), String> {
        let course = &mut self.course;
        match *step {
            Step::Grade(ref grading) => return self.grade(grading),
            Step::Report { ref overrides } => return self.report(overrides.as_deref()),
            Step::HandIn {
                owner,
                answers,
                is_late,
                is_by_second_member,
            } => {
                course.hand_ins[owner] = Some(HandIn {
                    answers,
                    is_late,
                    is_by_second_member,
                });
            }
            Step::CorrectCase { problem, case } => {
                course.all_problems[problem].answers[case] ^= true
            }
            Step::SetPoints { problem, points } => course.all_problems[problem].points = points,
            Step::SetMaxScore(highest) => course.max_score = highest,
            Step::RenameProblem(problem) => {
                let name = &mut course.all_problems[problem].name;
                *name = if name.starts_with('e') {
                    name.to_uppercase()
                } else {
                    name.to_lowercase()
                };
            }
            Step::AddOrRemoveLastProblem if course.is_lab => {
                course.problem_count = if course.problem_count == MOST_PROBLEMS {
                    MOST_PROBLEMS - 1
                } else {
                    MOST_PROBLEMS
                };
            }
            Step::AddOrRemoveLastProblem => {}
            Step::EditGradesFile => self.edit_grades_file(),
        }
        Ok(())
    }

    fn grade(&mut self, grading: &Grading) -> Result<(), String> {
        let Some(sitting) = self.sitting_for(grading) else {
            return Ok(());
        };
        let course = self.course.clone();
        course.write(
            self.root,
            &sitting.present,
            sitting.is_interrupted && !T::STOPS_AT_WILL,
        );
        let decisions = grading
            .overrides
            .as_ref()
            .and_then(|wishes| self.write_overrides(wishes, &course));
        let unfinished = sitting
            .present
            .iter()
            .filter(|owner| !sitting.graded.contains(owner));
        let command = Command {
            has_roster: sitting.has_roster,
            has_overrides: decisions.is_some(),
            only: grading.only.map(|owner| course.id_of_owner(owner)),
            reveals: sitting.reveals,
            forces: self.has_edited_a_report,
            unfinished: sitting
                .is_interrupted
                .then(|| unfinished.map(|&owner| course.id_of_owner(owner)).collect()),
        };
        let leaves_the_results_alone = sitting.is_interrupted && self.has_complete_results();
        self.tool.grade(self.root, &command)?;

        let before = self.model.clone();
        if !leaves_the_results_alone {
            self.model.grade(&course, &sitting);
            self.accept(decisions);
            self.has_edited_a_report &= sitting.is_interrupted;
            self.needs_roster_for_team &= !sitting.graded.contains(&TEAM);
            self.needs_roster_for_team |= self.model.no_shows.contains(&TEAM);
        }
        self.check(&before)
    }

    /// `None` for a grading that makes no sense now, such as one of an empty download.
    fn sitting_for(&self, grading: &Grading) -> Option<Sitting> {
        let is_present = |owner: &usize| {
            self.course.hand_ins[*owner].is_some() && !grading.left_out.contains(owner)
        };
        let present: Vec<usize> = (0..OWNERS).filter(is_present).collect();
        let mut graded = present.clone();
        graded.retain(|&owner| grading.only.is_none_or(|only| only == owner));
        if graded.is_empty() {
            return None;
        }
        let unfinished = grading
            .unfinished
            .as_ref()
            .filter(|_| T::STOPS_AT_WILL || self.has_complete_results());
        graded.retain(|owner| unfinished.is_none_or(|unfinished| !unfinished.contains(owner)));
        let wants_roster =
            grading.has_roster || (self.needs_roster_for_team && present.contains(&TEAM));
        Some(Sitting {
            present,
            graded,
            has_roster: wants_roster && self.course.platform != Platform::FoldersThatDifferInCase,
            is_for_one: grading.only.is_some(),
            reveals: grading.reveals,
            is_interrupted: unfinished.is_some(),
        })
    }

    fn report(&mut self, wishes: Option<&[Wish]>) -> Result<(), String> {
        if self.folder().is_none() {
            return Ok(());
        }
        let decisions = wishes.and_then(|wishes| self.write_overrides(wishes, &self.model.course));
        let command = Command {
            has_overrides: decisions.is_some(),
            forces: self.has_edited_a_report,
            ..Command::default()
        };
        self.tool.report(self.root, &command)?;
        self.has_edited_a_report = false;
        self.accept(decisions);
        self.check(&self.model)
    }

    /// Writes a row for each owner that the teacher can see in the results. `None` if there is no such owner.
    fn write_overrides(
        &self,
        wishes: &[Wish],
        course: &Course,
    ) -> Option<BTreeMap<usize, Decision>> {
        let folder = self.folder()?;
        let highest = f64::from(course.max_score);
        let mut sheet = "id,problem,score,adjust,waive-late,comment\n".to_owned();
        let mut decisions = BTreeMap::new();
        for &Wish { person, change } in wishes {
            let owner = owner_of(person);
            let Some(id) = self
                .id_in_results(&folder, person)
                .filter(|_| !decisions.contains_key(&owner))
            else {
                continue;
            };
            let mut decision = Decision {
                comment: format!("remark {} on {owner}.", self.words.len()),
                ..Decision::default()
            };
            let cells = match change {
                Change::Score(quarters) => {
                    decision.score = Some(f64::from(quarters) / 4.0);
                    format!(",{},,", highest * f64::from(quarters) / 4.0)
                }
                Change::ProblemScore { problem, quarters }
                    if course.is_lab && problem < course.problem_count =>
                {
                    let score = (course.worth_of(problem) * f64::from(quarters) * 25.0 + 0.01)
                        .floor()
                        / 100.0;
                    decision
                        .problem_scores
                        .insert(problem, score / course.worth_of(problem));
                    format!("{},{score},,", course.all_problems[problem].name)
                }
                Change::ProblemScore { .. } => ",,,".to_owned(),
                Change::Adjust(tenths) => {
                    decision.adjust = f64::from(tenths) / 10.0;
                    format!(",,{},", highest * f64::from(tenths) / 10.0)
                }
                Change::WaiveLateness => {
                    decision.waives_lateness = true;
                    ",,,yes".to_owned()
                }
            };
            sheet += &format!("{id},{cells},{}\n", decision.comment);
            decisions.insert(owner, decision);
        }
        fs::write(self.root.join("overrides.csv"), sheet).unwrap();
        (!decisions.is_empty()).then_some(decisions)
    }

    /// A person's own id if the results have it, or else the id of their team's row.
    fn id_in_results(&self, folder: &Folder, person: usize) -> Option<String> {
        let id = self.course.id_of_person(person);
        let Some(row) = folder.work_of(owner_of(person), &self.model) else {
            return folder.no_show(&id).map(|_| id);
        };
        let lists_the_person = row["origin"]["members"]
            .to_string()
            .contains(&format!("\"{id}\""));
        Some(if lists_the_person {
            id
        } else {
            row["id"].as_str()?.to_owned()
        })
    }

    /// New overrides take the place of all the earlier ones.
    fn accept(&mut self, decisions: Option<BTreeMap<usize, Decision>>) {
        if let Some(decisions) = decisions {
            self.words.extend(
                decisions
                    .values()
                    .map(|decision| (decision.comment.clone(), "results.json")),
            );
            self.model.decisions = decisions;
        }
    }

    fn edit_grades_file(&mut self) {
        let path = self.root.join("out/grades.csv");
        let Ok(grades) = fs::read_to_string(&path) else {
            return;
        };
        let words = format!("edit {}.", self.words.len());
        fs::write(path, grades + &words).unwrap();
        self.words.push((words, "grades.csv"));
        self.has_edited_a_report = true;
    }

    /// `before` is the model as it was before the last command.
    fn check(&self, before: &Model) -> Result<(), String> {
        let folder = self.folder().ok_or("there are no results")?;
        folder.agrees_with(&self.model)?;
        for &owner in before
            .work
            .keys()
            .filter(|owner| !self.model.work.contains_key(owner))
        {
            if folder
                .last_copy()
                .is_none_or(|copy| copy.work_of(owner, before).is_none())
            {
                return Err(format!(
                    "the row of {} is gone, and not in the history",
                    before.course.id_of_owner(owner)
                ));
            }
        }
        match self
            .words
            .iter()
            .find(|(words, file_name)| !folder.still_holds(words, file_name))
        {
            Some((words, _)) => Err(format!("the teacher's words `{words}` are lost")),
            None => Ok(()),
        }
    }

    fn folder(&self) -> Option<Folder> {
        Folder::read(&self.root.join("out"))
    }

    fn has_complete_results(&self) -> bool {
        self.model.is_complete && self.root.join("out/results.json").exists()
    }
}
