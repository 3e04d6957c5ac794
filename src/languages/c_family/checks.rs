//! The build under which a C or C++ program shows where it goes wrong.

use crate::languages::checks::Checks;

const NATIVE_FLAGS: &str = "-O0 -g1 -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS -Wno-error \
    -fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,shift-exponent \
    -Wformat -Wparentheses -Wreturn-type -Wmisleading-indentation -Wempty-body -Wunused-value -Wsequence-point -Waddress";

// A declaration in the block, under the linker's own name, needs no header and no place at the top of the file.
const FILL_IN_C: &str = "-DFLEETGRADE_FILL(x,n)={ extern void fleetgrade_fill(void *, unsigned long, int) \
    __asm__(\"fleetgrade_fill\"); fleetgrade_fill((void *)&x, sizeof x, n); }";
const FILL_IN_CPP: &str = "-DFLEETGRADE_FILL(x,n)=if (__is_trivial(__typeof__(x))) { extern void fleetgrade_fill(void *, \
    unsigned long, int) __asm__(\"fleetgrade_fill\"); fleetgrade_fill((void *)&x, sizeof x, n); }";

pub fn for_c() -> Checks {
    with_helper("fleetgrade_helper.c", FILL_IN_C)
}

pub fn for_cpp() -> Checks {
    with_helper("fleetgrade_helper.cpp", FILL_IN_CPP)
}

fn with_helper(helper_name: &'static str, fill_macro: &'static str) -> Checks {
    Checks {
        flags: NATIVE_FLAGS
            .split_whitespace()
            .chain([fill_macro])
            .collect(),
        helper: Some((helper_name, include_str!("helper.c"))),
        is_native: true,
        ..Checks::default()
    }
}
