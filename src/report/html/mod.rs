//! Builds `report.html`, a single file with the page, its styles, its scripts and the results.
//!
//! `content.rs` writes the results as JSON, and the scripts draw the page from that JSON. Start
//! with `main.js`. The scripts only ever set the text of elements, so nothing that a student wrote
//! is read as markup.

mod content;
mod marking_data;
mod size_budget;

use std::sync::LazyLock;

use anyhow::Result;
use serde_json::Value;

use crate::results::MarkedResults;
use crate::text;
pub use marking_data::marked_student_json;

/// Each script comes after the scripts that it imports.
const SCRIPTS: &[&str] = &[
    include_str!("data.js"),
    include_str!("format.js"),
    include_str!("elements.js"),
    include_str!("indicators.js"),
    include_str!("address.js"),
    include_str!("filters.js"),
    include_str!("search.js"),
    include_str!("overview.js"),
    include_str!("columns.js"),
    include_str!("grid.js"),
    include_str!("boards.js"),
    include_str!("difference.js"),
    include_str!("failures.js"),
    include_str!("colouring.js"),
    include_str!("source.js"),
    include_str!("breakdown.js"),
    include_str!("student.js"),
    include_str!("saving.js"),
    include_str!("selection.js"),
    include_str!("actions.js"),
    include_str!("editor.js"),
    include_str!("panel.js"),
    include_str!("marking.js"),
    include_str!("main.js"),
];
const STYLES: &[&str] = &[
    include_str!("page.css"),
    include_str!("class.css"),
    include_str!("student.css"),
    include_str!("marking.css"),
    include_str!("print.css"),
];

/// All the scripts joined into one, without their `import` statements and `export` keywords.
///
/// The scripts are written as modules so that the linter can check each of them. Once they are
/// joined they share one scope, so no two of them may define the same top-level name.
static JOINED_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    // This matches a whole statement such as `import { data } from "./data.js";`, or the word
    // `export` at the start of a line.
    let module_syntax = text::regex(r"(?m)^import [^;]*;\n|^export ");
    module_syntax
        .replace_all(&SCRIPTS.concat(), "")
        .into_owned()
});

pub fn render_page(marked: &MarkedResults) -> Result<String> {
    Ok(page_with_data(&content::page_data(marked)?))
}

/// The same page with marking switched on. `marking` says what the server knows beside the results.
pub fn render_marking_page(marked: &MarkedResults, marking: Value) -> Result<String> {
    let mut data = content::page_data(marked)?;
    let students = data["students"].as_array_mut().into_iter().flatten();
    for (student, row) in students.zip(&marked.rows) {
        marking_data::prepare_for_marking(student, marked.results, row);
    }
    data["marking"] = marking;
    // `report.html` may connect to nothing, and this page only to its own server.
    Ok(page_with_data(&data).replacen(
        "default-src 'none';",
        "default-src 'none'; connect-src 'self';",
        1,
    ))
}

fn page_with_data(data: &Value) -> String {
    let json = data.to_string();
    // The JSON stands inside a script element. With `<` escaped, no text can close that element.
    let escaped_json = json.replace('<', "\\u003c");

    // `page.html` has three comments that are placeholders. The data is filled in last, because it
    // holds students' source code, which might itself contain the text `/* script */`.
    let template = include_str!("page.html")
        .replace("/* style */", &STYLES.concat())
        .replace("/* script */", &JOINED_SCRIPT);
    template.replacen("/* data */", &escaped_json, 1)
}
