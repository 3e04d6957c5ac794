//! Fills the marks into a sheet that the teacher downloaded from a course platform.

mod comment;
mod layout;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::results::{Results, Row};
use crate::sheet::Sheet;
use crate::submission::{Numbering, Origin, Ownership, People, Person, Work, match_people};
use crate::text;
use crate::verdict::Verdict;
use layout::Columns;

const MOODLES_BOX: &str = "if this worksheet has been uploaded before, tick \"Allow updating records that have been modified \
    more recently in Moodle than in the spreadsheet\", or Moodle will skip those rows";

pub struct Gradebook {
    sheet: Sheet,
    listed: People,
    columns: Columns,
}

#[derive(Default)]
pub struct Filled {
    pub sheet: Vec<u8>,
    pub marks: usize,
    pub warnings: Vec<String>,
    pub advice: Option<&'static str>,
}

/// The students of whom there is something to say, by what it is.
#[derive(Default)]
struct Remarks {
    replaced: Vec<String>,
    kept: Vec<String>,
    absent: Vec<String>,
    uncertain: Vec<String>,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let listed = People::of(&sheet);
        let columns = Columns::find(&sheet, &listed, column).with_context(|| path.display().to_string())?;
        Ok(Self { sheet, listed, columns })
    }

    /// Earlier releases did not record the platform, which was then this sheet's.
    fn origin_of(&self, row: &Row) -> Origin {
        let assumed = || Origin {
            layout: self.columns.assumed_layout(row),
            name: row.name.clone(),
            ..Origin::default()
        };
        row.origin.clone().unwrap_or_else(assumed)
    }

    fn ownerships(&self, results: &Results) -> Vec<Ownership> {
        let origins: Vec<Origin> = results.submissions.iter().map(|row| self.origin_of(row)).collect();
        let works: Vec<Work> = results
            .submissions
            .iter()
            .zip(&origins)
            .map(|(row, origin)| Work { id: &row.id, origin })
            .collect();
        match_people(&self.listed.people, &works)
    }

    /// Moodle's worksheet has what its download lacks: the members of each team, and the times. Returns
    /// whether the results have learnt anything.
    pub fn inform(&self, results: &mut Results) -> bool {
        if !self.columns.is_moodle() {
            return false;
        }
        let known = |results: &Results| -> Vec<_> {
            results.submissions.iter().map(|row| (self.origin_of(row), row.arrival())).collect()
        };
        let before = known(results);
        self.forget_outdated_members(results);
        for (at, ownership) in self.ownerships(results).into_iter().enumerate() {
            let (Ownership::Of(work), person) = (ownership, &self.listed.people[at]) else { continue };
            let row = &mut results.submissions[work];
            let (mut origin, mut arrival) = (self.origin_of(row), row.arrival());
            if !origin.members.contains(person) {
                origin.members.retain(|own| own.numbered_by.is_some() && own.id() != person.id());
                origin.members.push(person.clone());
            }
            arrival.learn(self.listed.rows[at].1);
            row.origin = Some(origin);
            row.set_arrival(arrival);
        }
        known(results) != before
    }

    /// Those whom an earlier worksheet gave another number or team than this one does.
    fn forget_outdated_members(&self, results: &mut Results) {
        let by_id: HashMap<&str, &Person> = self.listed.people.iter().map(|own| (own.id(), own)).collect();
        let names: HashSet<&str> = self.listed.people.iter().map(|own| own.name.as_str()).collect();
        let is_outdated = |member: &Person| match by_id.get(member.id()) {
            Some(now) => now.name != member.name || (!now.team.is_empty() && now.team != member.team),
            None => names.contains(member.name.as_str()),
        };
        for origin in results.submissions.iter_mut().flat_map(|row| &mut row.origin) {
            origin.members.retain(|own| own.numbered_by != Some(Numbering::Moodle) || !is_outdated(own));
        }
    }

    pub fn fill(mut self, results: &Results) -> Result<Filled> {
        let (mut filled, mut remarks) = (Filled::default(), Remarks::default());
        let mut is_placed = vec![false; results.submissions.len()];
        for (at, ownership) in self.ownerships(results).into_iter().enumerate() {
            let id = text::one_line(self.listed.people[at].id(), 40);
            match ownership {
                Ownership::Absent => remarks.absent.push(id),
                Ownership::Unknown(_) => remarks.uncertain.push(id),
                Ownership::Of(work) => {
                    is_placed[work] = true;
                    self.fill_row(
                        self.listed.rows[at].0,
                        id,
                        results,
                        &results.submissions[work],
                        &mut filled,
                        &mut remarks,
                    )?;
                }
            }
        }
        if !is_placed.contains(&true) {
            bail!(
                "no student in the sheet has a result; is it the sheet of this assignment, with its names and groups?"
            );
        }
        let unplaced = results.submissions.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed);
        let unplaced: Vec<String> = unplaced.map(|(row, _)| text::one_line(&row.id, 40)).collect();
        for (ids, what) in [
            (remarks.replaced, "had another mark in the sheet, which is replaced"),
            (remarks.kept, "handed in nothing to grade, and keep the mark that the sheet has"),
            (remarks.absent, "are in the sheet but not in the results, and are left as they were"),
            (
                remarks.uncertain,
                "are not in the results, or are there under a group or another name, and are left as they were",
            ),
            (unplaced, "are in the results but not in the sheet"),
        ] {
            filled
                .warnings
                .extend((!ids.is_empty()).then(|| format!("these students {what}: {}", ids.join(", "))));
        }
        filled.advice = self.columns.is_moodle().then_some(MOODLES_BOX);
        Ok(Filled { sheet: self.sheet.to_bytes()?, ..filled })
    }

    fn fill_row(
        &mut self,
        at: usize,
        id: String,
        results: &Results,
        row: &Row,
        filled: &mut Filled,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let Columns { grade, comments, notation, .. } = self.columns;
        let earlier = self.sheet.rows[at].cell(grade).to_owned();
        let is_excused = ["ex", "exempt", "exempted", "excused"].contains(&earlier.to_lowercase().as_str());
        if is_excused || row.score.is_none() {
            let cause = if is_excused { "is excused" } else { "has no mark (JE)" };
            filled.warnings.push(format!("{id} {cause}, so that cell is left as it was"));
            return Ok(());
        }
        let row = row.out_of(self.columns.maximum(&self.sheet, at)?.unwrap_or(row.max_score));
        let mark = row.score.unwrap_or_default();
        let is_placeholder = ["", "needs grading", "in progress"].contains(&text::folded(&earlier).as_str());
        if !is_placeholder && notation.number(&earlier).is_none_or(|own| (own - mark).abs() > 0.005) {
            if row.verdict == Verdict::Ns
                && mark == 0.0
                && row.teacher.as_ref().is_none_or(|own| own.score.is_none())
            {
                remarks.kept.push(id);
                return Ok(());
            }
            remarks.replaced.push(format!(
                "{id} ({} -> {})",
                text::one_line(&earlier, 20),
                text::number(mark)
            ));
        }
        let cells = &mut self.sheet.rows[at].cells;
        cells.resize(cells.len().max(grade.max(comments.unwrap_or(0)) + 1), String::new());
        cells[grade] = notation.write(mark);
        if let Some(column) = comments {
            cells[column] = comment::with_feedback(&cells[column], results, &row);
        }
        filled.marks += 1;
        Ok(())
    }
}
