//! Reads an ICPC or Kattis problem package, in the legacy, 2023-07 or 2025-09 format.
//!
//! Start reading at `package`, which finds the files, and then at `problem`, which turns them into
//! a `Problem`. `description` and `limits` read `problem.yaml`. `groups` reads the settings under
//! `data`, from which `scoring` works out the points. `solutions` and `declaration` read the
//! example solutions. `constants` fills in the package's constants.

mod constants;
mod declaration;
mod description;
mod groups;
mod limits;
mod package;
mod problem;
mod scoring;
mod solutions;

pub use package::{IcpcPackage, is_icpc_package};
