//! The build under which a failing C or C++ program shows where it goes wrong.
//!
//! It turns on sanitizers and warnings, and links in `helper.c`. It also defines the macro
//! `FLEETGRADE_FILL(x, n)`, which `unset.rs` inserts after each declaration that gives no value.
//! The macro has `helper.c` fill the variable `x`, whose number is `n`, with a chosen byte.

use crate::languages::checks::Checks;

const FLAGS: &[&str] = &[
    // Keep line numbers exact, and let the sanitizers do the checking.
    "-O0",
    "-g1",
    "-U_FORTIFY_SOURCE",
    "-D_GLIBCXX_ASSERTIONS",
    "-Wno-error",
    "-fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,\
     shift-exponent",
    // These warnings nearly always mean a mistake.
    "-Wformat",
    "-Wparentheses",
    "-Wreturn-type",
    "-Wmisleading-indentation",
    "-Wempty-body",
    "-Wunused-value",
    "-Wsequence-point",
    "-Waddress",
];

/// The macro declares the function inside its own block, under the name that the linker uses. So it
/// needs no header, and nothing has to be added at the top of the student's file.
const C_FILL_MACRO: &str = "-DFLEETGRADE_FILL(x,n)={ \
    extern void fleetgrade_fill(void *, unsigned long, int) __asm__(\"fleetgrade_fill\"); \
    fleetgrade_fill((void *)&x, sizeof x, n); }";

/// In C++, an object that has a constructor is left alone.
const CPP_FILL_MACRO: &str = "-DFLEETGRADE_FILL(x,n)=if (__is_trivial(__typeof__(x))) { \
    extern void fleetgrade_fill(void *, unsigned long, int) __asm__(\"fleetgrade_fill\"); \
    fleetgrade_fill((void *)&x, sizeof x, n); }";

pub fn for_c() -> Checks {
    native_checks("fleetgrade_helper.c", C_FILL_MACRO)
}

pub fn for_cpp() -> Checks {
    native_checks("fleetgrade_helper.cpp", CPP_FILL_MACRO)
}

fn native_checks(helper_file_name: &'static str, fill_macro: &'static str) -> Checks {
    let mut flags = FLAGS.to_vec();
    flags.push(fill_macro);
    Checks {
        flags,
        helper: Some((helper_file_name, include_str!("helper.c"))),
        is_native: true,
        ..Checks::default()
    }
}
