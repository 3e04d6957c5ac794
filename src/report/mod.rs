//! Puts the results of a grading into words: the table of marks, CSV files, the HTML page, the
//! students' feedback, and the files that course platforms import.
//!
//! Everything here is a function from results to text. Nothing here changes a verdict or writes a
//! file. Start with `feedback.rs` for what students read, and with `table.rs` for the teacher.
//!
//! A new report is a function of `&MarkedResults`. It passes students' text through `text::one_line` or
//! `text::printable`, and writes CSV with `safe_csv.rs`. If it is made on request, it gets a flag in
//! `cli/commands/report.rs`. If every results folder has it, it is called in `pipeline/reports.rs`, and
//! its file is named in `store/` wherever `HTML_REPORT_FILE` stands.

mod audit;
mod board;
mod breaches;
mod by_hand;
mod columns;
mod concerns;
mod diagnosis;
mod difference;
mod failed_cases;
mod failed_tests;
mod failure;
mod feedback;
mod feedback_zip;
mod findings;
mod gradebook;
mod grades_csv;
mod gradescope;
mod html;
mod mark_sentences;
mod mistakes;
mod mutants;
mod news;
mod phrases;
mod problem_feedback;
mod remarks;
mod safe_csv;
pub mod style;
mod table;
mod warnings;
mod whole_case;
mod wording;

pub use audit::{audit_csv, audit_text, audit_warnings};
pub use columns::align_columns;
pub use diagnosis::diagnosis_text;
pub use difference::difference_text;
pub use failure::smallest_failure_text;
pub use feedback::feedback;
pub use feedback_zip::{FEEDBACK_FILE_NAME, feedback_zip};
pub use gradebook::Gradebook;
pub use grades_csv::grades_csv;
pub use gradescope::gradescope_results;
pub use html::{marked_student_json, render_marking_page, render_page};
pub use mutants::describe_mutants;
pub use news::{EarlierMarks, News};
pub use safe_csv::write_csv;
pub use table::{early_marks, marks_table};
pub use warnings::warnings;
pub use whole_case::WholeCase;
pub use wording::{
    cause_text, choice_text, concession_text, describe_finding, note_text, replacement_text,
    selection_failure_text, shape_text, status_text,
};
