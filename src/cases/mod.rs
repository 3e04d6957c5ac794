//! Case sets: found and read on disk, or composed from a problem's generator and written.

mod answers;
mod compose;
mod editions;
mod extras;
mod find;
mod manifest;
mod read;
mod solve;
mod spec;
mod store;
mod strengthen;
mod vary;
mod vet;

pub use answers::vet_answers;
pub use compose::{Unanswered, compose, generator_of, generator_warning, random_input};
pub use editions::{adopt, agrees, recognise};
pub use extras::files_for;
pub use find::{Pair, find, pair_of};
pub use manifest::{Manifest, SETTINGS_FILE};
pub use read::{by_size, extra_cases_in, read, recode, samples_in};
pub use solve::{AnswerFault, AnswerFile, Writing, settle_answer};
pub use spec::{DEFAULT_COUNT, SetSpec};
pub use store::{CaseNaming, add, check_destination, write};
pub use vet::{checker_warning, refuse_stale_answers, sample_warnings, vet};
