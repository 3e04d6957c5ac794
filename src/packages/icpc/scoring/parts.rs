//! Helps to divide a problem's points among the groups of an ICPC package.
//!
//! ICPC is a programming contest, and a package is a problem in its file format. A group is a
//! folder of cases. A `Part` is some cases with their points, and may be made of inner parts. A
//! part's prerequisite cases must pass before the part is judged at all.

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

/// Replaces a part whose points are the sum of its inner parts by those inner parts, which are the
/// terms of the sum. A term that is itself a sum is split too. Feedback can then list the points of
/// each term.
pub fn split_into_summed_parts(part: Part) -> Vec<Part> {
    let Some((Aggregation::Sum, terms)) = part.inner_parts else {
        return vec![part];
    };

    let mut parts = Vec::new();
    for mut term in terms {
        // The prerequisites of the whole sum become prerequisites of each term.
        term.prerequisite_cases = [
            part.prerequisite_cases.as_slice(),
            term.prerequisite_cases.as_slice(),
        ]
        .concat();
        parts.extend(split_into_summed_parts(term));
    }
    parts
}
