//! Keeps the marks that are given by hand.
//!
//! - `journal.rs` is the one store: a file to which each action is added.
//! - `marks_sheet.rs` writes `marks.csv`, and `sheet_edits.rs` turns the teacher's edits of it into an action.
//! - `desk.rs` joins those to a command such as `grade`.
//! - `requests.rs` turns what a marker does on the page into an action.

mod desk;
mod journal;
mod marks_sheet;
mod requests;
mod sheet_edits;

pub use desk::Desk;
pub use journal::{JOURNAL_FOLDER, Journal};
pub use marks_sheet::{MARKS_FILE, RESERVED_HEADINGS, is_marks_sheet, marks_csv, scale_hash};
pub use requests::{Request, Wording, carry_out};
