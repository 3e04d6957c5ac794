//! Valgrind, where it is installed. It sees unset memory anywhere, and leaks, and needs no build of ours.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::finding::{Defect, Finding};
use super::probe::Probe;
use crate::execute::{Executable, Launch};
use crate::switches::is_disabled;

const OPTIONS: &str = "--vgdb=no --trace-children=yes --leak-check=full --show-leak-kinds=definite --fullpath-after= --num-callers=10";

pub fn valgrind() -> Option<PathBuf> {
    which::which("valgrind")
        .ok()
        .filter(|_| !is_disabled("valgrind"))
}

/// Its errors in turn. `None` if it did not get to the program's end.
pub fn errors(executable: &Executable, probe: &Probe) -> Result<Option<Vec<Finding>>> {
    let tool = valgrind().context("valgrind is not installed")?;
    let before = [tool.display().to_string()]
        .into_iter()
        .chain(OPTIONS.split(' ').map(str::to_owned))
        .collect();
    let rerun = probe.rerun(&executable.launched(Launch {
        before,
        ..Launch::default()
    }))?;
    let said = rerun
        .stderr
        .lines()
        .filter_map(|line| Some(line.rsplit_once("== ")?.1));
    let (said, files) = (
        said.collect::<Vec<_>>().join("\n"),
        executable.program.student_files(),
    );
    let error = |block: &str| {
        let defect = match block {
            _ if block.contains("are definitely lost in") => Defect::Leak,
            _ if block.contains("uninitialised value") => Defect::UnsetMemory,
            _ if !block.contains("Invalid ") => return None,
            _ if block.contains(" free'd\n") && block.contains("inside a block") => {
                Defect::FreedMemory
            }
            _ if block.contains("Address 0x0 ") => Defect::NullPointer,
            _ if block.contains("a block of size") => Defect::BadIndex,
            _ => Defect::StrayPointer,
        };
        let place = files.places_in(block).into_iter().next();
        // Where the build has lines and none is the student's, the driver did it.
        let has_lines = block.contains(" main (") && !block.contains(" main (in ");
        (place.is_some() || !has_lines).then(|| Finding::new(defect, place, ""))
    };
    Ok(said
        .contains("ERROR SUMMARY")
        .then(|| said.split("\n\n").filter_map(error).collect()))
}
