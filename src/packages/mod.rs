//! Reads problems that were written for other judges: ICPC problem packages and Jutge.org folders.
//!
//! Both are called packages here. If a package has a feature that would change marks and that
//! fleetgrade lacks, the package is refused with an error that names the feature. Start reading at
//! `package`, which tells the two formats apart and passes the work on to `icpc` or `jutge`.

mod icpc;
mod jutge;
mod package;
mod unsupported;
mod yaml;

pub use jutge::read_jutge_scores;
pub use package::{Package, is_package, unpack_package};
