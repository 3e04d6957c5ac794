//! Lists the cases that are generated on purpose from a description of an input. Each is named for
//! what it tests, such as `all-negative` or `n-at-most`, and has a plan that says how to draw it.
//!
//! A site is a place where the description leaves a choice open, such as the `1..9` of
//! `{int 1..9}`. A count is a site that decides a length. A style says how one value is drawn, such
//! as negative. A shape says how the values of a list are arranged, such as ascending.
//!
//! A case's position in the list decides its random numbers, so the order must never change.

use super::edges::GraphShape;
use super::english::label_in_words;
use super::plan::{CountPlan, DrawPlan, Focus};
use super::shapes::InputShape;
use super::styles::Style;
use super::tree::{Description, Site, SiteKind};

pub const LARGEST_INPUT: DrawPlan = everything_at(Style::GREATEST);

/// The plans here start from `DrawPlan::random`, which needs a size. They all replace the counts,
/// so that size has no effect.
const UNUSED_SIZE: u32 = 1;
/// The values of a short case lie within this distance of zero, so that they are easy to read.
const SMALL_VALUE_DISTANCE: i128 = 50;

/// A plan for an input with small counts. It is not flexible, which means that it gives no input if
/// its style conflicts with a constraint of the description.
const SHORT: DrawPlan = DrawPlan {
    counts: CountPlan::Short,
    is_flexible: false,
    ..DrawPlan::random(UNUSED_SIZE)
};
/// A plan in which every count is at least half of its maximum.
const LONG: DrawPlan = DrawPlan {
    counts: CountPlan::Long,
    ..SHORT
};

/// The shapes that are tried both in a short input and in a long one, with their names and titles.
const MAIN_SHAPES: [(&str, &str, InputShape); 5] = [
    ("all-equal", "The values are all equal", InputShape::Equal),
    ("ascending", "The values rise", InputShape::Ascending),
    ("descending", "The values fall", InputShape::Descending),
    (
        "mirrored",
        "The values read the same backwards",
        InputShape::Mirrored,
    ),
    (
        "nearly-mirrored",
        "The values read nearly the same backwards",
        InputShape::NearlyMirrored,
    ),
];

/// The ends of a range, as the names of cases and their titles call them.
const ENDS: [(&str, &str, Style); 2] = [
    ("least", "smallest", Style::LEAST),
    ("most", "largest", Style::GREATEST),
];

pub struct NamedCase {
    pub name: String,
    /// What the case tests, in words for a student.
    pub title: String,
    pub plan: DrawPlan,
}

/// All the named cases, starting with those that find the most mistakes. Some may not apply: a
/// description that allows no negative numbers can give no input for `all-negative`.
#[rustfmt::skip]
pub fn named_cases(description: &Description) -> Vec<NamedCase> {
    let sites = &description.sites;
    let mut cases = vec![
        case("all-at-least", "Every value is as small as is allowed", everything_at(Style::LEAST)),
        case("all-at-most", "Every value is as large as is allowed", LARGEST_INPUT),
    ];
    cases.extend(cases_with_one_site_at_an_end(sites, Site::is_count));
    cases.extend([
        case("all-negative", "The numbers are negative where they may be", short_with_numbers(Style::Negative)),
        case("all-zero", "The numbers are zero where they may be", short_with_numbers(Style::Exactly(0))),
        case("changing-signs", "Positive and negative numbers take turns", short_in_shape(InputShape::AlternatingSigns)),
        // The edges of a class of characters are its ends, such as the `a` and `z` of `[a-z]`.
        case("class-edges", "The characters are at the ends of their ranges", short_with_characters(Style::Edges)),
    ]);
    cases.extend(path_and_star_cases(sites));

    cases.push(case("ties", "Some values are equal", short_in_shape(InputShape::Ties)));
    for (name, title, shape) in MAIN_SHAPES {
        cases.push(case(name, title, short_in_shape(shape)));
    }
    cases.extend(cases_with_one_branch(sites));
    cases.extend([
        case("all-next-to-least", "The values are just above their smallest", everything_at(Style::AboveLeast(1))),
        case("all-next-to-most", "The values are just below their largest", everything_at(Style::BelowGreatest(1))),
        case("all-one", "The numbers are one where they may be", short_with_numbers(Style::Exactly(1))),
        // `Near(2)` allows only the two plainest characters, such as `a` and `b`.
        case("two-letters", "The text has few different characters", short_with_characters(Style::Near(2))),
    ]);

    if sites.iter().any(Site::is_count) {
        cases.extend(long_cases());
    }
    cases.extend(cases_with_one_site_at_an_end(sites, Site::is_number));
    cases.extend([
        case("all-positive", "The numbers are positive where they may be", short_with_numbers(Style::Positive)),
        case("greatest-last", "The greatest value comes last", short_in_shape(InputShape::GreatestLast)),
        case("least-last", "The least value comes last", short_in_shape(InputShape::LeastLast)),
    ]);
    cases
}

fn case(name: &str, title: &str, plan: DrawPlan) -> NamedCase {
    NamedCase {
        name: name.to_owned(),
        title: title.to_owned(),
        plan,
    }
}

/// A plan that puts every count, value and character at the same end of its range.
const fn everything_at(end: Style) -> DrawPlan {
    DrawPlan {
        counts: CountPlan::AtEnd(end),
        number_style: Some(end),
        character_style: Some(end),
        ..DrawPlan::random(UNUSED_SIZE)
    }
}

fn short_with_numbers(style: Style) -> DrawPlan {
    DrawPlan {
        number_style: Some(style),
        ..SHORT
    }
}

fn short_with_characters(style: Style) -> DrawPlan {
    DrawPlan {
        character_style: Some(style),
        ..SHORT
    }
}

/// A plan for a few small values in a shape, which a student can take in at a glance.
fn short_in_shape(shape: InputShape) -> DrawPlan {
    DrawPlan {
        shape: Some(shape),
        ..short_with_numbers(Style::Near(SMALL_VALUE_DISTANCE))
    }
}

fn long_in_shape(shape: InputShape) -> DrawPlan {
    DrawPlan {
        shape: Some(shape),
        number_style: Some(Style::Uniform),
        ..LONG
    }
}

/// The cases that only make sense where the length of the input can vary.
fn long_cases() -> Vec<NamedCase> {
    // As many numbers as possible, each as small as possible, give the most negative sum.
    let least_sum = DrawPlan {
        counts: CountPlan::AtEnd(Style::GREATEST),
        ..short_with_numbers(Style::LEAST)
    };
    let long_class_edges = DrawPlan {
        character_style: Some(Style::Edges),
        ..LONG
    };

    let mut cases = vec![
        case(
            "least-sum",
            "As many numbers as are allowed, each at its smallest",
            least_sum,
        ),
        case(
            "long-class-edges",
            "The characters are at the ends of their ranges, in a long input",
            long_class_edges,
        ),
    ];
    for (name, title, shape) in MAIN_SHAPES {
        cases.push(case(
            &format!("long-{name}"),
            &format!("{title}, in a long input"),
            long_in_shape(shape),
        ));
    }
    cases
}

/// Two cases for an input that has a graph. In a path the nodes form one chain, and in a star they
/// are all joined to one centre.
fn path_and_star_cases(sites: &[Site]) -> [NamedCase; 2] {
    let path = DrawPlan {
        graph_shape: Some(GraphShape::Path),
        ..LONG
    };
    let star = DrawPlan {
        graph_shape: Some(GraphShape::Star),
        ..LONG
    };

    // A tree can be a path or a star. A graph with more edges can only contain one, so its cases
    // are named differently.
    let general_graph = SiteKind::Edges { is_tree: false };
    if sites.iter().any(|site| site.kind == general_graph) {
        [
            case("with-a-path", "The graph holds one long chain", path),
            case(
                "with-a-star",
                "One node of the graph is joined to many",
                star,
            ),
        ]
    } else {
        [
            case("path", "The tree is one long chain", path),
            case(
                "star",
                "One node of the tree is joined to all the others",
                star,
            ),
        ]
    }
}

/// Makes two cases for each wanted site: one with its least value, and one with its greatest. A
/// site without a label is skipped, because its cases would have no name.
fn cases_with_one_site_at_an_end(
    sites: &[Site],
    is_wanted_site: fn(&Site) -> bool,
) -> Vec<NamedCase> {
    let mut cases = Vec::new();
    for (site_index, site) in sites.iter().enumerate() {
        let Some(label) = &site.label else {
            continue;
        };
        if !is_wanted_site(site) {
            continue;
        }

        for (end_name, end_in_title, end) in ENDS {
            let plan = DrawPlan {
                focus: Some(Focus::AtEnd {
                    site: site_index,
                    end,
                }),
                is_flexible: true,
                ..SHORT
            };
            let title = format!("{} is at its {end_in_title}", label_in_words(label));
            cases.push(case(&format!("{label}-at-{end_name}"), &title, plan));
        }
    }
    cases
}

/// Makes a case for each branch of each `@either`, which is a choice between several forms of
/// input. If the `@either` is inside a repeat, the case takes that branch many times in a row, and
/// its name ends in `-run`.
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
        let title = if site.is_repeated {
            "One kind of line comes many times"
        } else {
            "The input takes one of its forms"
        };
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
                title,
                plan,
            ));
        }
    }
    cases
}
