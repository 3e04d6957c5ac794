//! Reads a failed build, and tells a student's error from the machine's.

use anyhow::{Result, bail};

use super::command::ScratchCopy;
use crate::sandbox::{Ending, Finished, Limit};
use crate::text;

/// What a compiler says when the fault is not in the source, and what the teacher can do.
const MACHINE_FAULTS: &[(&str, &str)] = &[
    ("No space left on device", "the disk is full; free some space, or set TMPDIR to another disk"),
    ("Disk quota exceeded", "the disk quota is used up; set TMPDIR to another disk"),
    ("Resource temporarily unavailable", "the machine could start no more processes; grade again"),
    ("Killed signal terminated program", "the system killed the compiler; grade again with fewer --jobs"),
    ("error: package com.", "a Java library is missing; add it to class-path under [languages.java]"),
    ("error: package org.", "a Java library is missing; add it to class-path under [languages.java]"),
];
/// The starts of headers' names that judges provide, so that a student may count on them.
const JUDGES_HEADERS: &[&str] = &["bits/stdc++.h", "ext/pb_ds/", "atcoder/", "boost/"];

/// What the student is shown. An error means that the fault is not theirs.
pub fn message(finished: &Finished, copy: &ScratchCopy) -> Result<String> {
    let said = copy.tidy(&[&finished.stderr[..], &finished.stdout].concat());
    let whole = String::from_utf8_lossy(&said);
    if let Some((_, remedy)) = MACHINE_FAULTS.iter().find(|(sign, _)| whole.contains(sign)) {
        bail!("the build failed because {remedy}");
    }
    let is_provided = |name: &&str| JUDGES_HEADERS.iter().any(|start| name.starts_with(start));
    if let Some(name) = missing_header(&whole).filter(is_provided) {
        bail!("the header {name} is not installed; install its library, or give this mark with --overrides");
    }
    let excerpt = text::excerpt(&said, 40, 4000);
    match finished.ending {
        Ending::Exited(_) => Ok(excerpt),
        Ending::Over(Limit::Starvation) | Ending::Signalled(_) | Ending::Stopped => {
            bail!("the compiler {}; grade again", finished.ending.describe())
        }
        Ending::Over(_) => Ok(format!("error: the compiler {}\n{excerpt}", finished.ending.describe())),
    }
}

/// The header that GCC or Clang says it could not find.
pub fn missing_header(message: &str) -> Option<&str> {
    let complaint = message.lines().find_map(|line| Some(line.split_once("fatal error: ")?.1))?;
    let from_clang = || complaint.strip_prefix('\'')?.strip_suffix("' file not found");
    complaint.strip_suffix(": No such file or directory").or_else(from_clang)
}
