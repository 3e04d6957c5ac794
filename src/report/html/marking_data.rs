//! Builds the JSON that the page needs for marking, beside what `content.rs` gives it.

use serde_json::{Map, Value, json};

use crate::marks::Scope;
use crate::results::{Column, DECISION_COLUMNS, MarkedRow, Results, Subject};
use crate::store::format::combined_override;

/// The fields of a student that marking can change. The page copies them over those that it has.
pub fn marked_student_json(results: &Results, row: &MarkedRow) -> Value {
    let subject = Subject {
        owner: &row.facts.owner,
        scope: Scope::Whole,
    };
    let parts = results
        .terms
        .scheme
        .rubric
        .iter()
        .cloned()
        .map(Column::Part);
    let mut cells = Map::new();
    for column in parts.chain(DECISION_COLUMNS) {
        let text = results.cell_text(&results.marking, &subject, &column);
        cells.insert(column.heading().to_owned(), text.into());
    }
    json!({
        "id": row.id(),
        "score": row.mark.score,
        "late": row.lateness.is_late,
        "days_late": row.lateness.days,
        "late_deduction": row.mark.late_deduction,
        "override": combined_override(&row.mark),
        "rubric": row.mark.rubric,
        "unmarked": row.mark.unmarked_parts(),
        "comments": row.by_hand.comments,
        "changed_since_marked": row.by_hand.has_changed_code,
        "markers": row.by_hand.markers,
        "cells": cells,
        "isLeft": row.is_left_to_mark(),
        "isChecked": row.mark.is_checked(),
    })
}

/// Makes a student of the page ready for marking, which needs their sources uncut.
pub fn prepare_for_marking(student: &mut Value, results: &Results, row: &MarkedRow) {
    if let (Some(fields), Value::Object(more)) =
        (student.as_object_mut(), marked_student_json(results, row))
    {
        fields.extend(more);
    }
    student["code"] = row.facts.source_hash().into();
    for (index, result) in row.facts.problems.iter().enumerate() {
        let program = match student["problems"].get_mut(index) {
            Some(problem) => problem,
            None => &mut *student,
        };
        program["sources"] = json!(result.program.sources);
    }
}
