//! Reads the `.ops` files of a problem from Jutge.org. Each holds the options for one case, such as
//! `--maxmem=512:64`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files;
use crate::packages::unsupported::unsupported;

/// These options are ignored. Jutge.org itself replaces `--maxtime` and `--maxoutput` with other
/// values when it runs a student's program. fleetgrade has its own limits on files and processes.
const IGNORED_OPTIONS: [&str; 4] = ["--maxtime", "--maxoutput", "--maxfiles", "--maxprocs"];
const VALID_MEGABYTES: Range<f64> = 1.0..1e6;

/// The most megabytes that any `.ops` file among these paths allows, or 0 if no file sets a limit.
pub fn largest_memory_limit(paths: &[PathBuf]) -> Result<f64> {
    let mut largest_megabytes: f64 = 0.0;
    for path in paths {
        if path.extension().unwrap_or_default() != "ops" {
            continue;
        }
        for option in files::read_document(path)?.split_whitespace() {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            if name == "--maxmem" {
                largest_megabytes = largest_megabytes.max(parse_megabytes(value, path)?);
            } else if !IGNORED_OPTIONS.contains(&name) {
                return Err(unsupported(path, &format!("the option `{name}`")));
            }
        }
    }
    Ok(largest_megabytes)
}

/// Reads the limit in a value such as `512` or `512:64`. Whatever follows a colon is ignored.
fn parse_megabytes(value: &str, path: &Path) -> Result<f64> {
    let first_number = value.split(':').next().unwrap_or_default();
    match first_number.parse() {
        Ok(megabytes) if VALID_MEGABYTES.contains(&megabytes) => Ok(megabytes),
        // The `:1` is a line number, as in `big.ops:1: expected...`.
        _ => bail!("{}:1: expected megabytes after --maxmem=", path.display()),
    }
}
