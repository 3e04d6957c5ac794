//! Building blocks for shrinkers, which simplify a failing input by making its lists shorter and
//! its numbers smaller.

use std::iter::successors;
use std::ops::Range;

/// Lists the ranges to try removing from a list: its halves, then its quarters, and so on down to
/// single elements. Ranges of one width go from the end of the list to its start.
///
/// A length of 4 gives `2..4`, `0..2`, `3..4`, `2..3`, `1..2` and `0..1`.
pub fn ranges_to_remove(length: usize) -> impl Iterator<Item = Range<usize>> {
    halving_widths(length).into_iter().flat_map(move |width| {
        let starts = (0..length).step_by(width).rev();
        starts.map(move |start| start..length.min(start + width))
    })
}

/// Halves `length` again and again, rounding up: 10 gives 5, 3, 2 and 1.
fn halving_widths(length: usize) -> Vec<usize> {
    if length == 0 {
        return Vec::new();
    }

    let mut width = length.div_ceil(2);
    let mut widths = vec![width];
    while width > 1 {
        width = width.div_ceil(2);
        widths.push(width);
    }
    widths
}

/// Copies a list, leaving out the elements in the range `removed`.
pub fn without_range<T: Clone>(list: &[T], removed: Range<usize>) -> Vec<T> {
    [&list[..removed.start], &list[removed.end..]].concat()
}

/// Lists the numbers to try in place of `value`: first the goal, then ever closer to the value.
///
/// A value of 8 and a goal of 0 give 0, 4, 6 and 7.
pub fn numbers_toward(value: i64, goal: i64) -> impl Iterator<Item = i64> {
    let halving_distances = successors(Some(value - goal), |distance| Some(distance / 2));
    halving_distances
        .take_while(|&distance| distance != 0)
        .map(move |distance| value - distance)
}

/// Lists copies of `numbers`, in each of which a single number has moved towards `goal`.
pub fn with_one_number_moved<const N: usize>(numbers: [i64; N], goal: i64) -> Vec<[i64; N]> {
    let mut copies = Vec::new();
    for index in 0..N {
        for moved_number in numbers_toward(numbers[index], goal) {
            let mut copy = numbers;
            copy[index] = moved_number;
            copies.push(copy);
        }
    }
    copies
}
