//! How a program in each language is rebuilt and rerun so that it shows where it goes wrong.

mod loops;
mod unset;

pub use loops::loops;
pub use unset::{BareVariable, with_fills};

#[derive(Default)]
pub struct Checks {
    /// Added to the build.
    pub flags: Vec<&'static str>,
    /// One more source file, by name and text.
    pub helper: Option<(&'static str, &'static str)>,
    /// What goes before the program's name in its command, to take samples of where it is.
    pub sampler: Vec<&'static str>,
    /// Whether the program has memory of its own to get wrong.
    pub is_native: bool,
}

const NATIVE_FLAGS: &str = "-O0 -g1 -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS -Wno-error \
    -fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,shift-exponent \
    -Wformat -Wparentheses -Wreturn-type -Wmisleading-indentation -Wempty-body -Wunused-value -Wsequence-point -Waddress";

// A declaration in the block, under the linker's own name, needs no header and no place at the top of the file.
const FILL_IN_C: &str = "-DFLEETGRADE_FILL(x,n)={ extern void fleetgrade_fill(void *, unsigned long, int) \
    __asm__(\"fleetgrade_fill\"); fleetgrade_fill((void *)&x, sizeof x, n); }";
const FILL_IN_CPP: &str = "-DFLEETGRADE_FILL(x,n)=if (__is_trivial(__typeof__(x))) { extern void fleetgrade_fill(void *, \
    unsigned long, int) __asm__(\"fleetgrade_fill\"); fleetgrade_fill((void *)&x, sizeof x, n); }";

impl Checks {
    pub(super) fn native(is_cpp: bool) -> Self {
        let flags =
            NATIVE_FLAGS.split_whitespace().chain([if is_cpp { FILL_IN_CPP } else { FILL_IN_C }]).collect();
        let name = if is_cpp { "fleetgrade_helper.cpp" } else { "fleetgrade_helper.c" };
        Self { flags, helper: Some((name, include_str!("helper.c"))), is_native: true, ..Self::default() }
    }

    pub(super) fn python() -> Self {
        Self { sampler: vec!["-c", include_str!("sampler.py")], ..Self::default() }
    }

    pub(super) fn java() -> Self {
        let helper = Some(("FleetgradeSampler.java", include_str!("FleetgradeSampler.java")));
        Self { helper, sampler: vec!["FleetgradeSampler"], ..Self::default() }
    }

    pub(super) fn rust() -> Self {
        Self { flags: vec!["-Coverflow-checks=on", "-Cdebuginfo=1", "-Cstrip=none"], ..Self::default() }
    }
}
