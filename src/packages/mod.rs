//! Other judges' problems: ICPC packages and Jutge folders.

mod icpc;
mod icpc_description;
mod icpc_groups;
mod icpc_scoring;
mod icpc_solutions;
mod icpc_sources;
mod jutge;
mod jutge_handler;
mod package;
mod unsupported;
mod yaml;

pub use jutge::jutge_parts;
pub use package::{Package, is_package, unpacked};
