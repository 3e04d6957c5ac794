use std::io::Read;

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut words = input.split_whitespace();
    let rows: usize = words.next().unwrap().parse().unwrap();
    words.next();
    let mut grid: Vec<Vec<u8>> = words.by_ref().take(rows).map(|row| row.into()).collect();

    for shot in words {
        let row = &mut grid[(shot.as_bytes()[0] - b'a') as usize];
        let col: usize = shot[1..].parse().unwrap();
        if row[col] == b'.' {
            println!("{shot}: aigua");
            continue;
        }
        row[col] = b'T';
        let start = (0..col).rfind(|&c| row[c] == b'.').unwrap() + 1;
        let end = (col..).find(|&c| row[c] == b'.').unwrap();
        if row[col..end].contains(&b'S') {
            println!("{shot}: tocat");
        } else {
            row[start..end].fill(b'.');
            println!("{shot}: enfonsat");
        }
    }

    println!();
    for row in grid {
        println!("{}", String::from_utf8(row).unwrap());
    }
}
