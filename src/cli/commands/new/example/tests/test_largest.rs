// Prints a report in TAP. Students may see the message of a test whose name starts with `sample`.
mod largest;

fn check(name: &str, got: i32, wanted: i32) {
    println!("{}ok - {name}", if got == wanted { "" } else { "not " });
    println!("# got {got}, and wanted {wanted}");
}

fn main() {
    check("sample", largest::largest(&[3, 9, 4]), 9);
    check("negative", largest::largest(&[-7, -2, -5]), -2);
    check("last", largest::largest(&[1, 2, 8]), 8);
}
