//! The steps that shrinkers share.

use std::ops::Range;

/// Stretches of `0..length` to try leaving out: halves, then quarters, down to single items.
pub fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = std::iter::successors((length > 0).then(|| length.div_ceil(2)), |&width| {
        (width > 1).then(|| width.div_ceil(2))
    });
    widths.flat_map(move |width| {
        (0..length)
            .step_by(width)
            .rev()
            .map(move |start| start..length.min(start + width))
    })
}

pub fn without<T: Clone>(items: &[T], stretch: Range<usize>) -> Vec<T> {
    [&items[..stretch.start], &items[stretch.end..]].concat()
}

/// Numbers between `goal` and `value`: the goal itself, then ever closer to the value.
pub fn toward(value: i64, goal: i64) -> impl Iterator<Item = i64> {
    let steps = std::iter::successors(Some(value - goal), |step| Some(step / 2));
    steps
        .take_while(|&step| step != 0)
        .map(move |step| value - step)
}

/// The numbers with one of them moved towards `goal`.
pub fn each_toward<const N: usize>(numbers: [i64; N], goal: i64) -> impl Iterator<Item = [i64; N]> {
    (0..N).flat_map(move |at| {
        toward(numbers[at], goal)
            .map(move |value| std::array::from_fn(|i| if i == at { value } else { numbers[i] }))
    })
}
