//! Case sets. A case is one input with its expected answer, and a set is a folder of cases.
//!
//! To grade with a stored set, `find` pairs its files, `read` loads them, and `vet` checks them
//! against the problem. To make a new set, `compose` generates the cases and `store` writes them
//! together with a `manifest`. Start reading at `pair`, and then at `find`.

mod compose;
mod editions;
mod extras;
mod file_roles;
mod find;
mod find_single;
mod manifest;
mod pair;
mod read;
mod samples;
mod solve;
mod spec;
mod store;
mod vet;

pub use compose::{Unanswered, compose, generator_of, generator_warning, random_input};
pub use editions::{adopt, agrees, recognise};
pub use extras::files_for;
pub use find::find;
pub use find_single::pair_of;
pub use manifest::{Manifest, SETTINGS_FILE};
pub use pair::Pair;
pub use read::{by_size, read, recode};
pub use samples::{extra_cases_in, samples_in};
pub use solve::{AnswerFault, AnswerFile, Writing, settle_answer};
pub use spec::{DEFAULT_COUNT, SetSpec};
pub use store::{CaseNaming, add, check_destination, write};
pub use vet::{checker_warning, refuse_stale_answers, sample_warnings, vet, vet_answers};
