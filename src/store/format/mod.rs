//! The format of `results.json`. Teachers' scripts and old results folders depend on it, so the
//! file only ever gains fields, and no field in it is renamed or removed.
//!
//! `document.rs` and `row.rs` list the fields; start reading there. `write.rs` and `read.rs`
//! convert the parts of a file from and to the types that the rest of fleetgrade uses. `shape.rs`
//! puts those parts together, flat for a single problem and nested for several.

mod document;
mod json;
mod read;
mod row;
mod shape;
#[cfg(test)]
mod tests;
mod write;

pub use document::{StoredResults, StoredSettings};
pub use json::to_printable_json;
pub use row::StoredRow;
pub use shape::{from_document, to_document};
pub use write::combined_override;
