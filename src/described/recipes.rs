//! The cases that are made on purpose, each named for what it tries. The most telling come first.

use super::drawing::{Focus, Plan, Sizes};
use super::edges::GraphShape;
use super::styles::{Shape, Style};
use super::tree::{Description, Role};

const SHORT: Plan = Plan {
    sizes: Sizes::Short,
    yields: false,
    ..Plan::random(1)
};
const LONG: Plan = Plan {
    sizes: Sizes::Long,
    ..SHORT
};

pub const LARGEST: Plan = at_end(Style::Most(0));

const SHAPES: [(&str, Shape); 5] = [
    ("all-equal", Shape::Equal),
    ("ascending", Shape::Ascending),
    ("descending", Shape::Descending),
    ("mirrored", Shape::Mirrored),
    ("nearly-mirrored", Shape::NearlyMirrored),
];

const fn at_end(end: Style) -> Plan {
    Plan {
        sizes: Sizes::End(end),
        values: Some(end),
        characters: Some(end),
        ..Plan::random(1)
    }
}

/// Some of them may not apply: a description with no negative numbers has no `all-negative`.
pub fn recipes(description: &Description) -> Vec<(String, Plan)> {
    let has_sizes = description.sites.iter().any(|site| site.role == Role::Size);
    let has_graph = description
        .sites
        .iter()
        .any(|site| site.role == Role::Edges { is_tree: false });
    let values = |style| Plan {
        values: Some(style),
        ..SHORT
    };
    let characters = |style| Plan {
        characters: Some(style),
        ..SHORT
    };
    let shaped = |shape, base: Plan| {
        let style = if base.sizes == Sizes::Long {
            Style::Uniform
        } else {
            Style::Near(50)
        };
        Plan {
            shape: Some(shape),
            values: Some(style),
            ..base
        }
    };
    let named = |(name, plan): (&str, Plan)| (name.to_owned(), plan);

    let mut all = vec![
        named(("all-at-least", at_end(Style::Least(0)))),
        named(("all-at-most", LARGEST)),
    ];
    all.extend(ends(description, true));
    all.extend(
        [
            ("all-negative", values(Style::Negative)),
            ("all-zero", values(Style::Exactly(0))),
            ("changing-signs", shaped(Shape::AlternatingSigns, SHORT)),
            ("class-edges", characters(Style::Edges)),
            (
                if has_graph { "with-a-path" } else { "path" },
                Plan {
                    outline: Some(GraphShape::Path),
                    ..LONG
                },
            ),
            (
                if has_graph { "with-a-star" } else { "star" },
                Plan {
                    outline: Some(GraphShape::Star),
                    ..LONG
                },
            ),
            ("ties", shaped(Shape::Ties, SHORT)),
        ]
        .map(named),
    );
    all.extend(SHAPES.map(|(name, shape)| named((name, shaped(shape, SHORT)))));
    all.extend(runs_of_one_branch(description));
    all.extend(
        [
            ("all-next-to-least", at_end(Style::Least(1))),
            ("all-next-to-most", at_end(Style::Most(1))),
            ("all-one", values(Style::Exactly(1))),
            ("two-letters", characters(Style::Near(2))),
        ]
        .map(named),
    );
    if has_sizes {
        let least_sum = Plan {
            sizes: Sizes::End(Style::Most(0)),
            ..values(Style::Least(0))
        };
        all.extend(
            [
                ("least-sum", least_sum),
                (
                    "long-class-edges",
                    Plan {
                        sizes: Sizes::Long,
                        ..characters(Style::Edges)
                    },
                ),
            ]
            .map(named),
        );
        all.extend(SHAPES.map(|(name, shape)| (format!("long-{name}"), shaped(shape, LONG))));
    }
    all.extend(ends(description, false));
    all.extend(
        [
            ("all-positive", values(Style::Positive)),
            ("greatest-last", shaped(Shape::GreatestLast, SHORT)),
            ("least-last", shaped(Shape::LeastLast, SHORT)),
        ]
        .map(named),
    );
    all
}

/// Each size, or else each value, at each of its ends while the rest is ordinary.
fn ends(description: &Description, of_sizes: bool) -> Vec<(String, Plan)> {
    let mut all = Vec::new();
    for (site, own) in description.sites.iter().enumerate() {
        let is_wanted = if of_sizes {
            own.role == Role::Size
        } else {
            matches!(own.role, Role::Value { .. })
        };
        let Some(label) = own.label.as_ref().filter(|_| is_wanted) else {
            continue;
        };
        for (name, end) in [("least", Style::Least(0)), ("most", Style::Most(0))] {
            let plan = Plan {
                focus: Some(Focus::End { site, end }),
                yields: true,
                ..SHORT
            };
            all.push((format!("{label}-at-{name}"), plan));
        }
    }
    all
}

fn runs_of_one_branch(description: &Description) -> Vec<(String, Plan)> {
    let mut all = Vec::new();
    for (site, own) in description.sites.iter().enumerate() {
        let (Some(label), Role::Branch { count }) = (&own.label, &own.role) else {
            continue;
        };
        for branch in 0..*count {
            let (base, run) = if own.is_repeated {
                (LONG, "-run")
            } else {
                (SHORT, "")
            };
            let plan = Plan {
                focus: Some(Focus::Branch { site, branch }),
                yields: true,
                ..base
            };
            all.push((format!("{label}-branch-{}{run}", branch + 1), plan));
        }
    }
    all
}
