//! The build under which a failing C or C++ program shows where it goes wrong.
//!
//! The build turns on sanitizers and warnings, and links in `helper.c`. It also defines the macro
//! `FLEETGRADE_FILL(x, n)`, which helps to find variables that are read before they are set.
//!
//! `unset.rs` inserts the macro after each declaration such as `int x;`. The macro fills `x` with a
//! byte that is chosen anew for each run. If the output changes with that byte, the program reads
//! an unset variable. The number `n` identifies the variable, so that a run can fill that variable
//! alone.

use crate::languages::checks::{Checks, LinkedHelper};

const FLAGS: &[&str] = &[
    // These two flags give exact line numbers.
    "-O0",
    "-g1",
    // The C library's own checks are turned off, so that the sanitizers get to report an error.
    "-U_FORTIFY_SOURCE",
    // The C++ library checks the indices into its containers.
    "-D_GLIBCXX_ASSERTIONS",
    // The warnings must not fail the build, even if the teacher's flags have `-Werror`.
    "-Wno-error",
    "-fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,\
     shift-exponent",
];

/// These warnings nearly always mean a mistake.
const WARNING_FLAGS: &[&str] = &[
    "-Wformat",
    "-Wparentheses",
    "-Wreturn-type",
    "-Wmisleading-indentation",
    "-Wempty-body",
    "-Wunused-value",
    "-Wsequence-point",
    "-Waddress",
];

/// Defines the macro, which calls the function `fleetgrade_fill` in `helper.c`.
///
/// The macro carries its own declaration of that function, so the student's file needs no extra
/// `#include`. The `__asm__` part gives the function the same linker name in C and in C++.
const C_FILL_MACRO: &str = "-DFLEETGRADE_FILL(x,n)={ \
    extern void fleetgrade_fill(void *, unsigned long, int) __asm__(\"fleetgrade_fill\"); \
    fleetgrade_fill((void *)&x, sizeof x, n); }";

/// This is the same macro for C++. `__is_trivial` makes it skip any object that has a constructor.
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
    let mut flags = [FLAGS, WARNING_FLAGS].concat();
    flags.push(fill_macro);
    Checks {
        flags,
        extra_source_file: Some((helper_file_name, include_str!("helper.c"))),
        warning_flags: WARNING_FLAGS,
        helper_with_tracer: Some(LinkedHelper {
            name: helper_file_name,
            text: concat!(
                include_str!("helper.c"),
                include_str!("tracer.h"),
                include_str!("tracer_runtime.h")
            ),
        }),
        manages_own_memory: true,
        ..Checks::default()
    }
}
