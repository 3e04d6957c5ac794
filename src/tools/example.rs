//! The files that `new` writes.

macro_rules! example_files {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("example/", $name)))),+] };
}

pub const EXAMPLE: &[(&str, &str)] = example_files!(
    "fleetgrade.toml",
    "statement.md",
    "solution.c",
    "generator.c",
    "validator.c",
    "sample-1.in",
    "sample-1.out",
    "wrong/starts-from-zero.c",
    "wrong/skips-last-number.c"
);
