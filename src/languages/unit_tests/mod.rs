//! What the languages have in common in running a teacher's unit tests.
//!
//! `support.rs` has the trait that Python and Java implement. `members.rs` takes a file of tests
//! apart, and `public_copy.rs` uses those parts to leave the hidden tests out.

pub(super) mod members;
mod public_copy;
mod support;

pub use public_copy::{TestName, public_copy, sources_of_tests};
pub use support::{Arrangement, Library, TestFile, TestSupport, TestedFiles, is_folder_of_tests};
