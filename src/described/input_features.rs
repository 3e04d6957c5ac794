//! Lists the features of an input, such as the signs and the order of its first numbers.
//!
//! A feature is a short text that is only ever compared with other features. The small cases of a
//! set are picked so that together they have as many different features as possible.
//!
//! A description is the teacher's account of an input's form. A site is a place where it leaves a
//! choice open, such as the `1..9` of `{int 1..9}`. A choice is the value that one input has at a
//! site. A count is a choice that decides a length, and a branch is a choice between several forms.

use super::events::{Event, recorded_choices};
use super::tree::{Description, SiteKind};

/// Only this many of an input's first numbers, and of its first counts, give it features.
const CHOICES_CONSIDERED: usize = 5;
/// A count of this size or more is told apart only by whether it is even or odd. So 8 is treated as
/// 6, and 9 as 7. For that to work, this number must be even.
const LARGE_COUNT: i128 = 6;

/// The features of an input. `events` lists the numbers, counts and branches that were found when
/// the input was read against its description.
pub fn input_features(description: &Description, events: &[Event]) -> Vec<String> {
    let first_numbers: Vec<i128> = recorded_choices(events)
        .filter(|choice| description.sites[choice.site].is_number())
        .map(|choice| choice.value)
        .take(CHOICES_CONSIDERED)
        .collect();
    let mut features = features_of_numbers(&first_numbers);

    let first_layout_choices = recorded_choices(events)
        .filter(|choice| decides_layout(&description.sites[choice.site].kind))
        .take(CHOICES_CONSIDERED);
    for choice in first_layout_choices {
        let count_class = if choice.value < LARGE_COUNT {
            choice.value
        } else {
            LARGE_COUNT + choice.value % 2
        };
        features.push(format!("size {} {count_class}", choice.site));
    }
    features
}

/// Whether the choices at a site of this kind decide the input's layout, as counts and branches do.
fn decides_layout(kind: &SiteKind) -> bool {
    matches!(kind, SiteKind::Count | SiteKind::Branch { .. })
}

/// The order of the numbers as a whole, the sign of each, and how each pair compares.
fn features_of_numbers(numbers: &[i128]) -> Vec<String> {
    // A number's rank is how many of the numbers are smaller, so `7 2 7` has the ranks 1, 0 and 1.
    let ranks: Vec<usize> = numbers
        .iter()
        .map(|&number| count_below(number, numbers))
        .collect();
    let mut features = vec![format!("order {ranks:?}")];

    for (index, number) in numbers.iter().enumerate() {
        features.push(format!("sign {index} {}", number.signum()));

        let earlier_numbers = &numbers[..index];
        for (earlier_index, earlier_number) in earlier_numbers.iter().enumerate() {
            features.push(format!(
                "pair {earlier_index} {index} {:?}",
                earlier_number.cmp(number)
            ));
        }
        // A program can handle a tie for the greatest value well, and still fail on a tie for the
        // least value. So the rank of the tied value is part of the feature.
        for (earlier_index, earlier_number) in earlier_numbers.iter().enumerate() {
            if earlier_number == number {
                features.push(format!("tie {earlier_index} {index} at {}", ranks[index]));
            }
        }
    }
    features
}

fn count_below(limit: i128, numbers: &[i128]) -> usize {
    numbers.iter().filter(|&&number| number < limit).count()
}
