//! Lists the simple properties of an input, such as that `n` is 1 or that a value is negative.
//!
//! A *site* is a place where the description leaves a choice open, such as the `1..9` of `{int 1..9}`.
//! A property's words come from the description and from this file, and never from the input.

use std::collections::HashSet;

use super::events::Event;
use super::tree::{Description, Site, SiteKind};
use crate::problem::{InputProperty, Simplicity};

/// A program most often goes wrong on these values.
const SPECIAL_VALUES: [i128; 3] = [0, 1, 2];
const SIZES: [i128; 6] = [10, 100, 1000, 10_000, 100_000, 1_000_000];
/// Comparing each pair of more fields than this would find patterns by chance.
const MAX_COMPARED_FIELDS: usize = 4;

/// The numbers that an input has at one site.
struct Field<'a> {
    site: &'a Site,
    /// The teacher's name for the field, in backticks.
    name: Option<String>,
    /// What 1 is stored as. That is 100 for a number with two decimals.
    unit: i128,
    values: Vec<i128>,
    is_least: bool,
    is_most: bool,
}

#[derive(Default)]
struct Properties(Vec<InputProperty>);

impl Properties {
    fn add_if(&mut self, holds: bool, simplicity: Simplicity, text: String) {
        if holds {
            self.0.push(InputProperty { simplicity, text });
        }
    }
}

/// The properties that hold, with the more telling ones first.
pub fn input_properties(description: &Description, events: &[Event]) -> Vec<InputProperty> {
    let fields = fields_in(description, events);
    let named_fields: Vec<(&str, &Field)> = fields
        .iter()
        .filter(|field| !field.site.is_repeated && field.values.len() == 1)
        .filter_map(|field| Some((field.name.as_deref()?, field)))
        .collect();

    let mut properties = Properties::default();
    for (name, field) in &named_fields {
        add_for_named_field(&mut properties, name, field);
    }
    add_for_all_values(&mut properties, &fields);
    let compared_fields = &named_fields[..named_fields.len().min(MAX_COMPARED_FIELDS)];
    for (index, (name, field)) in compared_fields.iter().enumerate() {
        for (other_name, other) in &compared_fields[index + 1..] {
            if field.unit == other.unit {
                add_for_pair(
                    &mut properties,
                    (name, field.values[0]),
                    (other_name, other.values[0]),
                );
            }
        }
    }
    properties.0
}

fn fields_in<'a>(description: &'a Description, events: &[Event]) -> Vec<Field<'a>> {
    let mut fields: Vec<Field> = description
        .sites
        .iter()
        .map(|site| Field::new(description, site))
        .collect();
    for event in events {
        if let Event::Choice {
            site,
            value,
            is_least,
            is_most,
        } = *event
        {
            fields[site].values.push(value);
            fields[site].is_least = is_least;
            fields[site].is_most = is_most;
        }
    }
    fields.retain(|field| field.site.is_number() || field.site.is_count());
    fields
}

impl<'a> Field<'a> {
    fn new(description: &Description, site: &'a Site) -> Self {
        let label = site.label.as_deref().unwrap_or_default();
        let is_given = |name: &&str| description.names.iter().any(|given| given == name);
        let name = match label.strip_suffix("-length").filter(is_given) {
            Some(list_name) => Some(format!("the length of `{list_name}`")),
            None => is_given(&label).then(|| format!("`{label}`")),
        };
        Self {
            site,
            name,
            unit: match site.kind {
                SiteKind::Number { unit } => unit,
                _ => 1,
            },
            values: Vec::new(),
            is_least: false,
            is_most: false,
        }
    }
}

fn add_for_named_field(properties: &mut Properties, name: &str, field: &Field) {
    let value = field.values[0];
    for special in SPECIAL_VALUES {
        let is_special = value == special * field.unit;
        properties.add_if(
            is_special,
            Simplicity::EdgeCase,
            format!("{name} is {special}"),
        );
    }
    properties.add_if(
        value < 0,
        Simplicity::EdgeCase,
        format!("{name} is negative"),
    );
    properties.add_if(
        field.is_least,
        Simplicity::EdgeCase,
        format!("{name} is as small as it may be"),
    );
    properties.add_if(
        field.is_most,
        Simplicity::EdgeCase,
        format!("{name} is as large as it may be"),
    );

    properties.add_if(value > 0, Simplicity::Broad, format!("{name} is positive"));
    let parity = if value % 2 == 0 { "even" } else { "odd" };
    properties.add_if(
        field.unit == 1,
        Simplicity::Broad,
        format!("{name} is {parity}"),
    );
    for size in [1].into_iter().chain(SIZES) {
        let is_larger = value > size.saturating_mul(field.unit);
        properties.add_if(
            is_larger,
            Simplicity::Broad,
            format!("{name} is over {size}"),
        );
    }
}

fn add_for_all_values(properties: &mut Properties, fields: &[Field]) {
    let number_fields = || fields.iter().filter(|field| field.site.is_number());
    let values = || number_fields().flat_map(|field| field.values.iter().copied());
    let has_negative = values().any(|value| value < 0);
    let are_all_negative = has_negative && values().all(|value| value < 0);
    let has_repeat = number_fields().any(|field| {
        let distinct_values: HashSet<&i128> = field.values.iter().collect();
        distinct_values.len() < field.values.len()
    });
    for (holds, text) in [
        (has_negative, "a value is negative"),
        (are_all_negative, "all the values are negative"),
        (values().any(|value| value == 0), "a value is 0"),
        (has_repeat, "a value occurs twice"),
    ] {
        properties.add_if(holds, Simplicity::EdgeCase, text.to_owned());
    }
}

fn add_for_pair(properties: &mut Properties, first: (&str, i128), second: (&str, i128)) {
    let (first_name, first_value) = first;
    let (second_name, second_value) = second;
    for (holds, simplicity, relation) in [
        (first_value == second_value, Simplicity::EdgeCase, "equals"),
        (
            first_value < second_value,
            Simplicity::Broad,
            "is less than",
        ),
        (
            first_value > second_value,
            Simplicity::Broad,
            "is greater than",
        ),
    ] {
        properties.add_if(
            holds,
            simplicity,
            format!("{first_name} {relation} {second_name}"),
        );
    }
}
