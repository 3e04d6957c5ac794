//! Helps to build the parts of a scoring problem from the groups of an ICPC package.
//!
//! A group is a folder of cases. A `Part` is some cases with their points, and may be made of inner
//! parts. A part's `needs` are the cases that must pass before the part is judged at all.

use std::path::Path;

use crate::problem::{Aggregation, Part};

/// The indices of the cases in and below a group.
pub fn cases_in_group(group: &str, case_names: &[&str]) -> Vec<usize> {
    (0..case_names.len())
        .filter(|&index| is_in_group(case_names[index], group))
        .collect()
}

pub fn is_in_group(case_name: &str, group: &str) -> bool {
    Path::new(case_name).starts_with(group)
}

/// The points that a group gives when all its inner parts earn their full points. The aggregation
/// says how those points are combined, such as by their sum or their minimum.
pub fn full_points(aggregation: Aggregation, inner_parts: &[Part]) -> f64 {
    let points: Vec<f64> = inner_parts.iter().map(|part| part.points).collect();
    aggregation.combine(&points)
}

/// Splits a part that is a sum into its terms, at any depth, so that feedback can list each term.
pub fn split_sums(part: Part) -> Vec<Part> {
    let Some((Aggregation::Sum, terms)) = part.inner_parts else {
        return vec![part];
    };

    let mut parts = Vec::new();
    for mut term in terms {
        // Whatever the whole sum needs, each of its terms needs too.
        term.prerequisite_cases = [
            part.prerequisite_cases.as_slice(),
            term.prerequisite_cases.as_slice(),
        ]
        .concat();
        parts.extend(split_sums(term));
    }
    parts
}
