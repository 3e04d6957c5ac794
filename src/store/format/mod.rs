//! `results.json` as it is released. Fields are only ever added, and none is renamed or removed.
//!
//! `write.rs` and `read.rs` map one problem's parts to and from the working types. `shape.rs` puts them
//! together, and alone knows that a single problem is written flat and a lab nested.

mod document;
mod json;
mod read;
mod row;
mod shape;
mod write;

pub use document::{StoredResults, StoredSettings};
pub use json::json;
pub use row::StoredRow;
pub use shape::{document_of, results_of};
