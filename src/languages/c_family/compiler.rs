//! Asks an installed C or C++ compiler about itself.

use std::path::Path;

use anyhow::Result;

use crate::languages::installation::{Installation, ask_tool};

/// The C++ standards to try, the newest first. Older compilers know C++20 only as `2a`.
const STANDARDS: [&str; 4] = ["gnu++20", "gnu++2a", "gnu++17", "gnu++14"];
const OLDEST_STANDARD: &str = "gnu++11";

/// Runs the compiler to learn its version, and whether it is GCC.
pub fn locate(compiler: &Path) -> Result<Installation> {
    let version = ask_tool(compiler, &["--version"])?;
    let is_gcc = version.contains("Free Software Foundation");
    Ok(Installation {
        version,
        is_gcc,
        ..Installation::new(compiler.to_owned())
    })
}

/// The newest C++ standard that a compiler accepts, as a value for `-std=`.
pub fn newest_standard(compiler: &Path) -> &'static str {
    for standard in STANDARDS {
        // Preprocessing an empty file is the quickest way to try an option.
        let option = format!("-std={standard}");
        if ask_tool(compiler, &[&option, "-E", "-x", "c++", "/dev/null"]).is_ok() {
            return standard;
        }
    }
    OLDEST_STANDARD
}
