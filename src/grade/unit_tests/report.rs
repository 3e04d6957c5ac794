//! What a test framework's report says, whatever its format.

use std::collections::HashMap;

#[derive(Debug, Default)]
pub struct Report {
    pub entries: Vec<ReportEntry>,
    /// Whether the format tells its tests apart by their numbers.
    pub is_numbered: bool,
    /// Whether a program's own output seems to have hidden or added an entry.
    pub is_garbled: bool,
}

#[derive(Debug, PartialEq)]
pub struct ReportEntry {
    pub name: String,
    pub status: EntryStatus,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryStatus {
    Passed,
    /// An assertion failed.
    Failed,
    /// Any other error ended the test.
    Crashed,
    Skipped,
}

impl Report {
    /// Adds `/2`, `/3` and so on to a name that is repeated, as it is for each set of parameters.
    pub fn new(mut entries: Vec<ReportEntry>, is_numbered: bool) -> Self {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for entry in &mut entries {
            let count = counts.entry(entry.name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                entry.name += &format!("/{count}");
            }
        }
        Self {
            entries,
            is_numbered,
            is_garbled: false,
        }
    }
}
