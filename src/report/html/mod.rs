//! `report.html`: the page's own files around the results as JSON.
//!
//! The script only ever sets the text of elements, so nothing that a student wrote is read as markup.

mod content;

use std::sync::LazyLock;

use anyhow::Result;

use crate::results::Marked;
use crate::text;

/// Each after those that it imports.
const SCRIPTS: [&str; 12] = [
    include_str!("data.js"),
    include_str!("elements.js"),
    include_str!("address.js"),
    include_str!("filters.js"),
    include_str!("overview.js"),
    include_str!("grid.js"),
    include_str!("boards.js"),
    include_str!("failures.js"),
    include_str!("source.js"),
    include_str!("reckoning.js"),
    include_str!("student.js"),
    include_str!("main.js"),
];
const STYLES: [&str; 4] = [
    include_str!("page.css"),
    include_str!("class.css"),
    include_str!("student.css"),
    include_str!("print.css"),
];

/// The scripts as one. They are modules for the linter's sake, and one file can hold only one.
static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    text::pattern(r"(?m)^import [^;]*;\n|^export ")
        .replace_all(&SCRIPTS.concat(), "")
        .into_owned()
});

pub fn page(marked: &Marked) -> Result<String> {
    // Inside a script element, only `<` can end it.
    let data = content::content(marked)?
        .to_string()
        .replace('<', "\\u003c");
    let page = include_str!("page.html")
        .replace("/* style */", &STYLES.concat())
        .replace("/* script */", &SCRIPT);
    Ok(page.replacen("/* data */", &data, 1))
}
