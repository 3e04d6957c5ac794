//! Reads the teacher's edits of `marks.csv`.
//!
//! A cell is an edit only if it differs from the version that its row's stamp names. So an old copy of
//! the sheet undoes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::journal::Journal;
use super::marks_sheet::{
    ID, MARKS_FILE, MEMBER, NAME, PROBLEM, RESERVED_HEADINGS, STAMP, Stamp, is_marks_sheet,
    scale_hash, students_text, unprotected,
};
use crate::log::Log;
use crate::marks::{Action, Event, Marking, RubricPart, Scope};
use crate::results::{Column, Results, Subject};
use crate::sheet::{Sheet, SheetRow};
use crate::store::naming::list_ids;
use crate::store::override_rows::find_scope;
use crate::submission::{Owner, find_by_id_or_name};
use crate::text;

/// A `marks.csv` that fleetgrade once wrote.
pub struct MarksSheet {
    sheet: Sheet,
    header_index: usize,
}

impl MarksSheet {
    /// Returns `None` if the file is somebody else's.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !is_marks_sheet(path) {
            return Ok(None);
        }
        let sheet = Sheet::read(path)?;
        let header_index = sheet.header_index(&[STAMP]).with_context(|| {
            format!(
                "{} has lost its heading `{STAMP}`; put it back",
                path.display()
            )
        })?;
        Ok(Some(Self {
            sheet,
            header_index,
        }))
    }

    /// The edits as one action. `results` has the latest marking of `journal`. `new_rubric` may have
    /// parts that the teacher has only now added to the settings.
    pub fn edits(
        &self,
        results: &Results,
        journal: &Journal,
        new_rubric: &[RubricPart],
        log: &dyn Log,
    ) -> Result<Action> {
        let rubric = [&results.terms.scheme.rubric, new_rubric].concat();
        let mut reader = EditReader {
            header: &self.sheet.rows[self.header_index],
            columns: Vec::new(),
            results,
            owners: results.owners(),
            journal,
            markings_by_version: BTreeMap::new(),
            seen_subjects: BTreeSet::new(),
            newer_cells: Vec::new(),
            edited_own_columns: BTreeSet::new(),
        };
        let header_location = self.sheet.location_of(reader.header);
        reader.find_columns(&rubric).context(header_location)?;

        let mut action = Action::default();
        for row in self.sheet.rows[self.header_index + 1..]
            .iter()
            .filter(|row| !row.is_empty())
        {
            let events = reader.read_row(row);
            action
                .events
                .extend(events.with_context(|| self.sheet.location_of(row))?);
        }
        reader.warn(log);
        Ok(action)
    }
}

struct EditReader<'a> {
    header: &'a SheetRow,
    /// The columns that hold marks or notes, each with its index.
    columns: Vec<(usize, Column)>,
    results: &'a Results,
    owners: Vec<&'a Owner>,
    journal: &'a Journal,
    markings_by_version: BTreeMap<usize, Marking>,
    seen_subjects: BTreeSet<(&'a str, Scope)>,
    /// The cells that have changed since the sheet was written, and that it shows as they were.
    newer_cells: Vec<String>,
    edited_own_columns: BTreeSet<String>,
}

impl<'a> EditReader<'a> {
    fn find_columns(&mut self, rubric: &[RubricPart]) -> Result<()> {
        for (index, heading) in self.header.cells.iter().enumerate() {
            let words = text::plain_words(heading);
            if heading.trim().is_empty() || RESERVED_HEADINGS.contains(&words.as_str()) {
                continue;
            }
            let column = Column::with_heading(heading, rubric);
            let is_new = self.columns.iter().all(|(_, known)| *known != column);
            ensure!(is_new, "there are two columns `{heading}`; keep one");
            self.columns.push((index, column));
        }
        Ok(())
    }

    fn cell<'r>(&self, row: &'r SheetRow, heading: &str) -> &'r str {
        unprotected(row.cell(self.header.column(&[heading])))
    }

    fn read_row(&mut self, row: &SheetRow) -> Result<Vec<Event>> {
        let mut indices = 0..row.cells.len();
        ensure!(
            indices.all(|index| row.cell(index).is_empty() || !self.header.cell(index).is_empty()),
            "a cell has no heading above it; give its column one, or put quotes around a separator"
        );
        let subject = self.find_subject(row)?;
        let id = subject.owner.id.as_str();
        let is_new = self.seen_subjects.insert((id, subject.scope.clone()));
        ensure!(
            is_new,
            "{id} has a row already; keep one. A row for one of a team needs their id under `{MEMBER}`"
        );

        let stamp = self.stamp_of(row)?;
        let mut events = Vec::new();
        for (index, column) in self.columns.clone() {
            let typed = unprotected(row.cell(index));
            let edit = self.read_cell(&subject, &column, typed, stamp.version);
            events.extend(edit.with_context(|| format!("`{}` of {id}", column.heading()))?);
        }
        // Points in an old copy were given for the code of that time.
        for event in &mut events {
            if let Event::Student { code_hash, .. } = event
                && !code_hash.starts_with(&stamp.code_hash)
            {
                code_hash.clone_from(&stamp.code_hash);
            }
        }
        Ok(events)
    }

    fn read_cell(
        &mut self,
        subject: &Subject,
        column: &Column,
        typed: &str,
        version: usize,
    ) -> Result<Option<Event>> {
        let results = self.results;
        let seen_marking = self
            .markings_by_version
            .entry(version)
            .or_insert_with(|| self.journal.marking_at(version));
        let seen_text = results.cell_text(seen_marking, subject, column);
        let new_text = column.standard_text(typed)?;
        let has_changed_since = results.cell_text(&results.marking, subject, column) != seen_text;
        if is_garbled_form(&new_text, &seen_text) {
            if has_changed_since {
                let cell_name = format!("`{}` of {}", column.heading(), subject.owner.id);
                self.newer_cells.push(cell_name);
            }
            return Ok(None);
        }
        let edit = match results.edit_cell(subject, column, &seen_text, &new_text) {
            Err(conflict) if has_changed_since => bail!(
                "{conflict}. Type the other value here, and run this again. To change it after \
                 that, open the file anew"
            ),
            outcome => outcome?,
        };
        if let (Some(_), Column::Other(heading)) = (&edit, column) {
            self.edited_own_columns.insert(heading.clone());
        }
        Ok(edit)
    }

    fn warn(&self, log: &dyn Log) {
        // A cell that the teacher has changed back looks just like one in another marker's old copy.
        if !self.newer_cells.is_empty() {
            log.warn(&format!(
                "{MARKS_FILE} is an old copy, so these cells keep their later values: {}. If you \
                 meant to change one back, open the file anew, and change it there",
                text::list(&self.newer_cells)
            ));
        }
        for heading in &self.edited_own_columns {
            log.warn(&format!(
                "the column `{heading}` of {MARKS_FILE} is kept, and does not count for any mark"
            ));
        }
    }

    /// A row that the teacher has added has no stamp, and so starts from nothing.
    fn stamp_of(&self, row: &SheetRow) -> Result<Stamp> {
        let cell = self.cell(row, STAMP);
        if cell.is_empty() {
            return Ok(Stamp::default());
        }
        let stamp = Stamp::parse(cell).with_context(|| {
            format!("`{cell}` does not belong under `{STAMP}`; have the cells of this row moved?")
        })?;
        const REMEDY: &str =
            "move the file away, and copy your edits into the one that `report` writes";
        let marking = &self.results.marking;
        ensure!(
            stamp.marking_id == marking.id && stamp.version <= marking.version,
            "this row is from other results; {REMEDY}"
        );
        ensure!(
            stamp.scale_hash == scale_hash(&self.results.terms.scheme),
            "this row was written under another rubric or highest mark; {REMEDY}"
        );
        Ok(stamp)
    }

    fn find_subject(&self, row: &SheetRow) -> Result<Subject<'a>> {
        let id = self.cell(row, ID);
        let owner = find_owner(&self.owners, id, self.cell(row, NAME))?;
        let member = self.cell(row, MEMBER);
        let scope = find_scope(
            owner,
            id,
            member,
            self.cell(row, PROBLEM),
            &self.results.terms,
        )?;
        Ok(Subject { owner, scope })
    }
}

/// A spreadsheet that saves in an old encoding writes `?` for each letter that it lacks.
fn is_garbled_form(saved: &str, original: &str) -> bool {
    let is_kept = |(new, old): (char, char)| new == old || (new == '?' && !old.is_ascii());
    saved.chars().count() == original.chars().count()
        && saved.chars().zip(original.chars()).all(is_kept)
}

/// A spreadsheet may have turned the id `007` into `7`, or a long one into `1.2E+11`. So the name counts
/// too, and decides if the id is nobody's.
fn find_owner<'a>(owners: &[&'a Owner], id: &str, name: &str) -> Result<&'a Owner> {
    let has_name = |owner: &Owner| {
        let written_name = students_text(&owner.display_name().unwrap_or_default());
        is_garbled_form(name, unprotected(&written_name)) || owner.is_named(name)
    };
    let fits_name = |owner: &&Owner| name.is_empty() || owner.name.is_none() || has_name(owner);
    let is_number = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit());
    let has_lost_zeros =
        |owner: &&Owner| is_number && owner.id != id && owner.id.trim_start_matches('0') == id;

    let with_id = find_by_id_or_name(owners, id).map(|index| owners[index]);
    let mut candidates: Vec<&Owner> = with_id.into_iter().filter(fits_name).collect();
    if candidates.is_empty() {
        candidates.extend(
            owners
                .iter()
                .copied()
                .filter(has_lost_zeros)
                .filter(fits_name),
        );
    }
    if candidates.is_empty() && with_id.is_none() {
        candidates.extend(owners.iter().copied().filter(|owner| {
            unprotected(&students_text(&owner.id)) == id || (!name.is_empty() && has_name(owner))
        }));
    }
    match (&candidates[..], with_id) {
        ([owner], _) => Ok(owner),
        ([], Some(owner)) => bail!(
            "the id {id} is that of {}, and the name is `{name}`; correct one",
            owner.display_name().unwrap_or_default()
        ),
        ([], None) => bail!("`{id}` matches nobody; the ids are {}", list_ids(owners)),
        _ => bail!(
            "`{id}` could be any of {}; write the id in full",
            list_ids(&candidates)
        ),
    }
}
