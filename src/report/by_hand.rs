//! Puts the marks and comments that were given by hand into words, for students and for the teacher.

use std::collections::BTreeSet;

use super::phrases::{score_or, short_id, short_path};
use super::style::{heading, indented, indented_paragraph};
use crate::marks::{PartMark, Scope};
use crate::results::{Column, GivenComment, MarkedResults, MarkedRow};
use crate::text;

/// The rubric's points and each comment, with its line quoted.
pub fn marking_text(row: &MarkedRow) -> String {
    let mut output = String::new();
    if shows_rubric(row) {
        output += &heading("Marked by hand");
        for part in &row.mark.rubric {
            output += &format!("  {}\n", part_text(part));
        }
    }
    let mut comments = Vec::from_iter(&row.by_hand.comments);
    comments.sort_by_key(|comment| {
        let place = comment.place.as_ref();
        place.map(|found| (&found.problem, &found.file, found.line))
    });
    if !comments.is_empty() {
        output += &heading("Comments on your code");
    }
    let sections = Vec::from_iter(comments.into_iter().map(comment_section));
    output + &sections.join("\n")
}

/// The same in a few sentences, for a gradebook.
pub fn marking_sentences(row: &MarkedRow) -> Vec<String> {
    let parts = row.mark.rubric.iter().filter(|_| shows_rubric(row));
    let mut sentences: Vec<String> = parts.map(|part| part_text(part) + ".").collect();
    sentences.extend(row.by_hand.comments.iter().map(comment_sentence));
    sentences
}

pub fn comment_sentence(comment: &GivenComment) -> String {
    match place_text(comment) {
        Some(place) => format!("{place}: {}", text_with_points(comment)),
        None => text_with_points(comment),
    }
}

fn shows_rubric(row: &MarkedRow) -> bool {
    let has_points = row.mark.rubric.iter().any(|part| part.score.is_some());
    has_points && row.facts.has_work_to_mark() && row.mark.teachers_score().is_none()
}

fn part_text(part: &PartMark) -> String {
    let score = score_or(part.score, "none yet");
    format!(
        "{}: {score} of {}",
        text::printable(&part.name),
        text::format_number(part.max_score)
    )
}

fn comment_section(comment: &GivenComment) -> String {
    let mut output = String::new();
    if let (Some(place), Some(title)) = (&comment.place, place_text(comment)) {
        output += &format!("  {title}\n{}", indented(&place.line_text));
    }
    output + &indented_paragraph(&text_with_points(comment))
}

fn place_text(comment: &GivenComment) -> Option<String> {
    let place = comment.place.as_ref()?;
    let file = short_path(&place.file);
    Some(if comment.is_outdated {
        format!("{file}, in an earlier hand-in")
    } else {
        format!("{file}:{}", place.line)
    })
}

fn text_with_points(comment: &GivenComment) -> String {
    let words = text::printable(&comment.text);
    match &comment.part {
        Some(part) if comment.points != 0.0 => {
            let sign = if comment.points > 0.0 { "+" } else { "" };
            format!(
                "{words} ({part} {sign}{})",
                text::format_number(comment.points)
            )
        }
        _ => words,
    }
}

/// Warns of the submissions that a marker has still to see, and of marks by hand that count for nobody.
pub fn marking_warnings(marked: &MarkedResults) -> Vec<String> {
    let ids_of = |is_listed: fn(&MarkedRow) -> bool| {
        let listed_rows = marked.rows.iter().filter(|row| is_listed(row));
        Vec::from_iter(listed_rows.map(|row| short_id(row.id())))
    };
    let groups = [
        (
            ids_of(|row| row.mark.awaits_marker),
            "have no mark until the rubric is filled in, with `fleetgrade mark` or in marks.csv",
        ),
        (
            ids_of(|row| row.by_hand.has_changed_code),
            "have other code than the one that was marked by hand. Their points and comments still \
             count, until you finish them again in `fleetgrade mark` or give other points",
        ),
        (
            unused_marks(marked),
            "have marks by hand that do not count, since that row, member, problem or part is gone, \
             or the part was not yet in the rubric",
        ),
    ];
    let listed_groups = groups.into_iter().filter(|(ids, _)| !ids.is_empty());
    listed_groups
        .map(|(ids, description)| format!("these students {description}: {}", text::list(ids)))
        .collect()
}

fn unused_marks(marked: &MarkedResults) -> Vec<String> {
    let students = &marked.results.marking.students;
    let mut keys: BTreeSet<&str> = students.keys().map(String::as_str).collect();
    for owner in marked.rows.iter().map(|row| &row.facts.owner) {
        let entries = students
            .get(owner.marking_key())
            .map(|marks| &marks.entries);
        let counts = entries.into_iter().flatten().all(|(scope, entry)| {
            let has_scope = match scope {
                Scope::Whole => true,
                Scope::Member(id) => owner.find_member(id).is_some(),
                Scope::Problem(name) => marked.terms.problem_named(name).is_some(),
            };
            let mut parts = entry.part_bases.keys();
            let mut own_cells = entry.other_cells.iter();
            let hides_own_cell = own_cells.any(|(heading, cell)| {
                match Column::with_heading(heading, &marked.terms.scheme.rubric) {
                    Column::Part(part) => {
                        !cell.is_empty() && !entry.part_bases.contains_key(&part.name)
                    }
                    _ => false,
                }
            });
            has_scope
                && !hides_own_cell
                && parts.all(|name| marked.terms.scheme.part_named(Some(name)).is_some())
        });
        if counts {
            keys.remove(owner.marking_key());
        }
    }
    keys.into_iter().map(short_id).collect()
}
