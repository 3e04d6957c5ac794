//! Lists the cases that are generated on purpose from a description of an input. Each is named for
//! what it tests, such as `all-negative` or `n-at-most`.
//!
//! A site is a place in the description at which a number is chosen, such as a field or a count.
//! A case's position in the list decides its random numbers, so the order must never change.

use super::edges::GraphShape;
use super::plan::{DrawPlan, Focus, SizePlan};
use super::shapes::Shape;
use super::styles::Style;
use super::tree::{Description, Site, SiteKind};

pub const LARGEST_INPUT: DrawPlan = everything_at(Style::GREATEST);

const SHORT: DrawPlan = DrawPlan {
    sizes: SizePlan::Short,
    is_flexible: false,
    ..DrawPlan::random(1)
};
const LONG: DrawPlan = DrawPlan {
    sizes: SizePlan::Long,
    ..SHORT
};

/// The shapes that are tried both in a short input and in a long one.
const MAIN_SHAPES: [(&str, Shape); 5] = [
    ("all-equal", Shape::Equal),
    ("ascending", Shape::Ascending),
    ("descending", Shape::Descending),
    ("mirrored", Shape::Mirrored),
    ("nearly-mirrored", Shape::NearlyMirrored),
];

pub struct NamedCase {
    pub name: String,
    pub plan: DrawPlan,
}

/// All the named cases, starting with those that find the most mistakes. Some may not apply: a
/// description that allows no negative numbers can give no input for `all-negative`.
pub fn named_cases(description: &Description) -> Vec<NamedCase> {
    let sites = &description.sites;
    let mut cases = vec![
        case("all-at-least", everything_at(Style::LEAST)),
        case("all-at-most", LARGEST_INPUT),
    ];
    cases.extend(cases_with_one_site_at_an_end(sites, Site::is_size));
    cases.extend([
        case("all-negative", with_values(Style::Negative)),
        case("all-zero", with_values(Style::Exactly(0))),
        case("changing-signs", short_in_shape(Shape::AlternatingSigns)),
        case("class-edges", with_characters(Style::Edges)),
    ]);
    cases.extend(path_and_star_cases(sites));

    cases.push(case("ties", short_in_shape(Shape::Ties)));
    for (name, shape) in MAIN_SHAPES {
        cases.push(case(name, short_in_shape(shape)));
    }
    cases.extend(cases_with_one_branch(sites));
    cases.extend([
        case("all-next-to-least", everything_at(Style::AboveLeast(1))),
        case("all-next-to-most", everything_at(Style::BelowGreatest(1))),
        case("all-one", with_values(Style::Exactly(1))),
        case("two-letters", with_characters(Style::Near(2))),
    ]);

    if sites.iter().any(Site::is_size) {
        cases.extend(long_cases());
    }
    cases.extend(cases_with_one_site_at_an_end(sites, Site::is_value));
    cases.extend([
        case("all-positive", with_values(Style::Positive)),
        case("greatest-last", short_in_shape(Shape::GreatestLast)),
        case("least-last", short_in_shape(Shape::LeastLast)),
    ]);
    cases
}

fn case(name: &str, plan: DrawPlan) -> NamedCase {
    NamedCase {
        name: name.to_owned(),
        plan,
    }
}

/// A plan that puts every count, value and character at the same end of its range.
const fn everything_at(end: Style) -> DrawPlan {
    DrawPlan {
        sizes: SizePlan::AtEnd(end),
        value_style: Some(end),
        character_style: Some(end),
        ..DrawPlan::random(1)
    }
}

fn with_values(style: Style) -> DrawPlan {
    DrawPlan {
        value_style: Some(style),
        ..SHORT
    }
}

fn with_characters(style: Style) -> DrawPlan {
    DrawPlan {
        character_style: Some(style),
        ..SHORT
    }
}

/// A plan for a few small values in a shape, which a student can take in at a glance.
fn short_in_shape(shape: Shape) -> DrawPlan {
    DrawPlan {
        shape: Some(shape),
        ..with_values(Style::Near(50))
    }
}

fn long_in_shape(shape: Shape) -> DrawPlan {
    DrawPlan {
        shape: Some(shape),
        value_style: Some(Style::Uniform),
        ..LONG
    }
}

/// The cases that only make sense where the length of the input can vary.
fn long_cases() -> Vec<NamedCase> {
    let least_sum = DrawPlan {
        sizes: SizePlan::AtEnd(Style::GREATEST),
        ..with_values(Style::LEAST)
    };
    let long_class_edges = DrawPlan {
        character_style: Some(Style::Edges),
        ..LONG
    };

    let mut cases = vec![
        case("least-sum", least_sum),
        case("long-class-edges", long_class_edges),
    ];
    for (name, shape) in MAIN_SHAPES {
        cases.push(case(&format!("long-{name}"), long_in_shape(shape)));
    }
    cases
}

fn path_and_star_cases(sites: &[Site]) -> [NamedCase; 2] {
    let path = DrawPlan {
        graph_shape: Some(GraphShape::Path),
        ..LONG
    };
    let star = DrawPlan {
        graph_shape: Some(GraphShape::Star),
        ..LONG
    };

    // A tree is a path or a star, but a graph with more edges only holds one.
    let general_graph = SiteKind::Edges { is_tree: false };
    if sites.iter().any(|site| site.kind == general_graph) {
        [case("with-a-path", path), case("with-a-star", star)]
    } else {
        [case("path", path), case("star", star)]
    }
}

/// Two cases for each selected site, with that site at either end of its range.
fn cases_with_one_site_at_an_end(sites: &[Site], is_selected: fn(&Site) -> bool) -> Vec<NamedCase> {
    let mut cases = Vec::new();
    for (site_index, site) in sites.iter().enumerate() {
        let Some(label) = &site.label else {
            continue;
        };
        if !is_selected(site) {
            continue;
        }

        for (end_name, end) in [("least", Style::LEAST), ("most", Style::GREATEST)] {
            let plan = DrawPlan {
                focus: Some(Focus::AtEnd {
                    site: site_index,
                    end,
                }),
                is_flexible: true,
                ..SHORT
            };
            cases.push(case(&format!("{label}-at-{end_name}"), plan));
        }
    }
    cases
}

/// A case for each branch of each `@either`. Inside a repeat, it is a long run of that branch.
fn cases_with_one_branch(sites: &[Site]) -> Vec<NamedCase> {
    let mut cases = Vec::new();
    for (site_index, site) in sites.iter().enumerate() {
        let Some(label) = &site.label else {
            continue;
        };
        let SiteKind::Branch { count } = site.kind else {
            continue;
        };

        let base_plan = if site.is_repeated { LONG } else { SHORT };
        let suffix = if site.is_repeated { "-run" } else { "" };
        for branch in 0..count {
            let plan = DrawPlan {
                focus: Some(Focus::Branch {
                    site: site_index,
                    branch,
                }),
                is_flexible: true,
                ..base_plan
            };
            cases.push(case(
                &format!("{label}-branch-{}{suffix}", branch + 1),
                plan,
            ));
        }
    }
    cases
}
