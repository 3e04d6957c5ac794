//! Lists the traits of an input, such as the signs and the order of its first numbers.
//!
//! A trait is a short text that is only ever compared with other traits. The small cases of a set
//! are picked so that together they have as many different traits as possible.

use super::events::{Event, recorded_choices};
use super::tree::{Description, SiteKind};

/// Only so many of an input's first numbers, and of its first sizes, give it traits.
const CHOICES_CONSIDERED: usize = 5;
/// From this size on, sizes differ only in whether they are even or odd. It must itself be even.
const LARGE_SIZE: i128 = 6;

/// The traits of the input that was read into these events.
pub fn input_traits(description: &Description, events: &[Event]) -> Vec<String> {
    let first_numbers: Vec<i128> = recorded_choices(events)
        .filter(|choice| description.sites[choice.site].is_value())
        .map(|choice| choice.value)
        .take(CHOICES_CONSIDERED)
        .collect();
    let mut traits = traits_of_numbers(&first_numbers);

    let first_sizes = recorded_choices(events)
        .filter(|choice| decides_layout(&description.sites[choice.site].kind))
        .take(CHOICES_CONSIDERED);
    for size in first_sizes {
        let size_class = if size.value < LARGE_SIZE {
            size.value
        } else {
            LARGE_SIZE + size.value % 2
        };
        traits.push(format!("size {} {size_class}", size.site));
    }
    traits
}

/// Whether such a choice is a count or a branch. Both are treated as sizes here.
fn decides_layout(kind: &SiteKind) -> bool {
    matches!(kind, SiteKind::Size | SiteKind::Branch { .. })
}

/// The order of the numbers as a whole, the sign of each, and how each pair compares.
fn traits_of_numbers(numbers: &[i128]) -> Vec<String> {
    let ranks: Vec<usize> = numbers
        .iter()
        .map(|&number| count_below(number, numbers))
        .collect();
    let mut traits = vec![format!("order {ranks:?}")];

    for (index, number) in numbers.iter().enumerate() {
        traits.push(format!("sign {index} {}", number.signum()));

        let earlier_numbers = &numbers[..index];
        for (earlier_index, earlier) in earlier_numbers.iter().enumerate() {
            traits.push(format!(
                "pair {earlier_index} {index} {:?}",
                earlier.cmp(number)
            ));
        }
        // A tie matters most at the least or the greatest value, so its rank is part of the trait.
        for (earlier_index, earlier) in earlier_numbers.iter().enumerate() {
            if earlier == number {
                traits.push(format!("tie {earlier_index} {index} at {}", ranks[index]));
            }
        }
    }
    traits
}

fn count_below(limit: i128, numbers: &[i128]) -> usize {
    numbers.iter().filter(|&&number| number < limit).count()
}
