//! Other judges' problems: ICPC packages and Jutge folders.

mod icpc;
mod icpc_groups;
mod icpc_solutions;
mod jutge;
mod package;
mod yaml;

pub use jutge::jutge_parts;
pub use package::Package;
