//! Turns the *label* that a compiler gives a function or a variable back into its name. C++ and
//! Rust *mangle* a name, so that `std::sort` becomes a label that starts with `_ZSt4sort`.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

/// A label can stand for a name of exponential length, so no more than this is written out.
const MAX_NAME_BYTES: usize = 20_000;

#[derive(Clone, Copy)]
pub enum Mangling {
    /// The labels of C are not mangled, and so suit this too.
    Cpp,
    Rust,
}

#[derive(Debug, Default, PartialEq)]
pub struct Name {
    /// The last part, such as the `sort` of `std::sort<int*>`.
    pub last: String,
    /// The part before the last, such as a method's class.
    pub owner: String,
    pub is_template: bool,
}

impl Mangling {
    pub fn name_of(self, label: &str) -> Name {
        let demangled = match self {
            Self::Cpp => demangle_cpp(label),
            // Rust writes the arguments of a generic function as `sort::<i32>`.
            Self::Rust => rustc_demangle::try_demangle(label)
                .ok()
                .map(|name| format!("{name:#}").replace("::<", "<")),
        };
        // GCC calls a nested function `inner.0`.
        let plain_label = label.split('.').next().unwrap_or_default();
        split_name(demangled.as_deref().unwrap_or(plain_label))
    }
}

impl Name {
    pub fn is_constructor(&self) -> bool {
        !self.last.is_empty() && self.last == self.owner
    }

    pub fn is_destructor(&self) -> bool {
        self.last.starts_with('~')
    }
}

fn demangle_cpp(label: &str) -> Option<String> {
    // Without this check, the C function `f` would be taken for the type `float`.
    label.strip_prefix("_Z")?;
    let options = DemangleOptions::new().no_params().no_return_type();
    let mut name = BoundedText(String::new());
    let symbol = Symbol::new(label).ok()?;
    symbol.structured_demangle(&mut name, &options).ok()?;
    Some(name.0)
}

struct BoundedText(String);

impl fmt::Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() > MAX_NAME_BYTES {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

/// Takes the last two parts of a full name, and leaves out whatever is in brackets.
fn split_name(full_name: &str) -> Name {
    let mut outside_brackets = String::new();
    let mut depth = 0_usize;
    let mut unread = full_name;
    while let Some(character) = unread.chars().next() {
        // The signs of `operator<` and `operator()` are no brackets.
        if depth == 0 && outside_brackets.ends_with("operator") && !character.is_alphanumeric() {
            outside_brackets.extend(unread.chars().take_while(|sign| "=<>()[]".contains(*sign)));
            break;
        }
        match character {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside_brackets.push(character),
            _ => {}
        }
        let rest = &unread[character.len_utf8()..];
        // Nor is the `>` of an arrow.
        unread = rest.strip_prefix("->").unwrap_or(rest);
    }

    let mut parts_from_the_end = outside_brackets.rsplit("::");
    let mut next_part = || parts_from_the_end.next().unwrap_or_default().to_owned();
    Name {
        last: next_part(),
        owner: next_part(),
        is_template: full_name.contains('<'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_gives_the_last_parts_of_its_name() {
        for (label, owner, last) in [
            ("f", "", "f"),
            ("inner.0", "", "inner"),
            ("_ZSt4sortIPiEvT_S1_", "std", "sort"),
            ("_ZNSt6vectorI4listSaIS0_EE4sizeEv", "vector", "size"),
            ("_ZNSt6vectorIiSaIiEEC1Ev", "vector", "vector"),
            ("_ZN4NodeD2Ev", "Node", "~Node"),
            ("_ZN4NodeaSERKS_", "Node", "operator="),
            ("_ZNK4NodeltERKS_", "Node", "operator<"),
            ("_Z4nameB5cxx11v", "", "name"),
            ("_ZN12_GLOBAL__N_15countE", "", "count"),
        ] {
            let name = Mangling::Cpp.name_of(label);
            assert_eq!((&*name.owner, &*name.last), (owner, last), "{label}");
        }
        let label = "_ZN4core3num21_$LT$impl$u20$i32$GT$3pow17h9203037dc9c3fcaeE";
        assert_eq!(Mangling::Rust.name_of(label).last, "pow");
    }
}
