//! Case sets. A case is one input with its expected answer, and a set is a folder of cases.
//!
//! To grade with a stored set, `find` pairs each input file with its answer file, `read` loads
//! them, and `vet` checks them against the problem. A case may also be `written` in the settings.
//!
//! To make a new set, `compose` generates the cases. `store` writes them together with a
//! `manifest`, which records how they were made. Start reading at `case_files`, and then at `find`.

mod case_files;
mod compose;
mod editions;
mod extras;
mod file_roles;
mod find;
mod find_single;
mod manifest;
mod read;
mod samples;
mod solve;
mod spec;
mod store;
mod transcript;
mod vet;
mod written;

pub use case_files::CaseFiles;
pub use compose::{
    SolutionFailed, compose_set, generate_single_input, generator_warning, require_generator,
};
pub use editions::{recognise_edition, rewrite_for_edition, stored_answer_matches_solution};
pub use extras::files_to_store;
pub use find::find_cases;
pub use find_single::find_case_of_input;
pub use manifest::{Manifest, SETTINGS_FILE};
pub use read::{convert_to_utf8, indices_by_size, read_cases};
pub use samples::{read_extra_cases, read_samples};
pub use solve::{AnswerFault, AnswerReview, AnswersToWrite, Reviewer, write_answer_files};
pub use spec::{DEFAULT_COUNT, SetSpec};
pub use store::{CaseNaming, add_to_set, check_destination, write_set};
pub use transcript::Transcripts;
pub use vet::{
    checker_warning, refuse_stale_answers, sample_warnings, vet_and_tidy_stored_cases,
    vet_comparison,
};
pub use written::{TablePlace, WrittenCase, with_last_line_end, write_answers_into_settings};
