pub fn largest(numbers: &[i32]) -> i32 {
    let mut best = numbers[0];
    for &number in numbers {
        best = best.max(number);
    }
    best
}
