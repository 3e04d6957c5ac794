//! `report.html`: the page's own files around the results as JSON.
//!
//! The script only ever sets the text of elements, so nothing that a student wrote is read as markup.

use anyhow::Result;
use serde_json::{Value, json};

use super::breaches::breach_text;
use super::remarks::warnings;
use super::table::mistake_names;
use crate::results::{Results, Row};
use crate::text;

/// All the sources together, which keeps the page of a thousand students under 20 MB.
const SOURCE_BYTES: usize = 6 << 20;

pub fn page(results: &Results) -> Result<String> {
    let room = SOURCE_BYTES / results.submissions.len().max(1) / results.problems.len().max(1);
    let data = json!({
        "problem": results.problem,
        "complete": results.complete,
        "settings": results.settings,
        "confinement": results.confinement,
        "cases": results.cases,
        "problems": results.problems.iter().map(|part| &part.name).collect::<Vec<_>>(),
        "advice": results.advice,
        "warnings": warnings(results),
        "students": results.submissions.iter().map(|row| student(results, row, room)).collect::<Result<Vec<_>>>()?,
    });
    // Inside a script element, only `<` can end it.
    let data = data.to_string().replace('<', "\\u003c");
    let script = [include_str!("elements.js"), include_str!("student.js"), include_str!("class.js")].concat();
    let page = include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", &script);
    Ok(page.replacen("/* data */", &data, 1))
}

fn student(results: &Results, row: &Row, mut room: usize) -> Result<Value> {
    // A row kept from an earlier grading may have other cases.
    let verdict = |(at, name): (usize, &String)| {
        let own = row
            .cases
            .get(at)
            .filter(|case| case.name == *name)
            .or_else(|| row.cases.iter().find(|case| case.name == *name));
        own.map_or(String::new(), |case| case.verdict.to_string())
    };
    let verdicts: Vec<String> =
        results.cases.iter().map(|case| &case.name).enumerate().map(verdict).collect();
    let problems = results
        .parts_of(row)
        .map(|(_, results, own)| student(results, own, room))
        .collect::<Result<Vec<_>>>()?;
    let breaches: Vec<String> = row.breaches.iter().map(breach_text).collect();
    let mut row = Row { cases: Vec::new(), problems: Vec::new(), ..row.clone() };
    row.parts.retain(|part| part.earned < part.points);
    row.parts.truncate(20);
    for source in &mut row.sources {
        source.text = text::excerpt(&source.text, usize::MAX, room);
        room = room.saturating_sub(source.text.len());
    }
    if let Some(smallest) = &mut row.smallest {
        (smallest.input, smallest.expected, smallest.actual) = Default::default();
    }
    (row.id, row.name) = (text::one_line(&row.id, 200), row.name.map(|name| text::one_line(name, 200)));
    let mut student = serde_json::to_value(&row)?;
    student["verdicts"] = verdicts.join(" ").into();
    student["named"] = mistake_names(&row).into();
    (student["problems"], student["breaches"]) = (problems.into(), breaches.into());
    Ok(student)
}
