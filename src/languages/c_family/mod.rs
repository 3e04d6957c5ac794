//! C and C++. `c.rs` and `cpp.rs` have what differs, and `shared.rs` their headers and linking.

mod c;
mod checks;
mod cpp;
mod includes;
mod shared;
mod signs;
mod unset;
mod warnings;

pub use c::C;
pub use cpp::Cpp;
pub use shared::Header;
#[cfg(test)]
pub use shared::{C_DIALECT, CPP_DIALECT};
pub use unset::{BareVariable, with_fills};
pub use warnings::{CompilerWarning, telling_warnings};
