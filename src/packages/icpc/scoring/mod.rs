//! Works out how many points each group of cases is worth in an ICPC package, which is a problem in
//! the format of the ICPC programming contests. A group is a folder of cases.
//!
//! The result is a tree of `Part`s, each with some cases and the points for them. `legacy` has the
//! rules of the oldest package format, and `current` has those of the newer formats. `parts` has
//! what the two share.

mod current;
mod legacy;
mod parts;

use anyhow::Result;

use super::groups::Groups;
use crate::problem::{Part, Scoring};
use current::CurrentScoring;
pub use current::uneven_total_warning;
use legacy::LegacyScoring;

pub struct PackageScoring {
    pub groups: Groups,
    pub is_legacy: bool,
    /// Whether a legacy package's output validator gives each case its score. That validator is the
    /// package's program for judging an output.
    pub validator_gives_scores: bool,
}

impl Scoring for PackageScoring {
    fn parts(&self, case_names: &[&str]) -> Result<Vec<Part>> {
        let groups = &self.groups;
        if !self.is_legacy {
            return CurrentScoring { groups, case_names }.parts();
        }
        let scoring = LegacyScoring {
            groups,
            case_names,
            validator_gives_scores: self.validator_gives_scores,
        };
        scoring.parts()
    }
}
