//! The little that we read of a source file: whether it starts a program, and what it refers to.

use std::sync::LazyLock;

use regex::Regex;

use super::language::Family;
use crate::text::pattern;

fn captures(pattern: &Regex, text: &str) -> Vec<String> {
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str().to_owned())).collect()
}

/// The code of a C-like language with its comments and literals blanked.
pub fn bare_code(source: &str) -> String {
    static NOISE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#));
    NOISE.replace_all(source, " ").into_owned()
}

/// Whether the file has the function that a program starts at. Any script can start one.
pub fn has_main(family: Family, source: &str) -> bool {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)(?:^|\b(?:int|void|fn|auto|signed|int32_t)\s+)main\s*\("));
    matches!(family, Family::Python | Family::Other) || MAIN.is_match(&bare_code(source))
}

pub fn looks_like_cpp(source: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| pattern(r"#\s*include\s*<\w+>|using\s+namespace|std::"));
    SIGNS.is_match(&bare_code(source))
}

/// The files that a C or C++ file names in `#include "..."`.
pub fn local_includes(source: &str) -> Vec<String> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^\s*#\s*include\s*"([^"\n]+)""#));
    captures(&INCLUDE, source)
}

/// The `#include <...>` lines that come before anything else, in order.
pub fn leading_includes(source: &str) -> Vec<String> {
    static NEXT: LazyLock<Regex> = LazyLock::new(|| {
        // A backslash or a trigraph could continue a comment, so one that has either ends the search.
        pattern(
            r"\A(?:[ \t\r\n]|//[^\\?\r\n]*\r?\n|/\*(?:[^*\\?]|\*+[^*/\\?])*\*+/)*#[ \t]*include[ \t]*<([\w./+]+)>[ \t]*(?://[^\\?\r\n]*)?\r?\n",
        )
    });
    let (mut headers, mut rest) = (Vec::new(), source);
    while let Some(found) = NEXT.captures(rest) {
        headers.push(found[1].to_owned());
        rest = &rest[found[0].len()..];
    }
    headers
}

/// Every name in a Python file's import statements.
pub fn python_imports(source: &str) -> Vec<String> {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^\s*((?:from\s+\S+\s+)?import\s[^#\n]*)"));
    let statements = captures(&IMPORT, source);
    let names = statements.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    names.map(str::to_owned).collect()
}

#[derive(Debug, Default, PartialEq)]
pub struct JavaOutline {
    /// The class that the file must be named after.
    pub public_class: Option<String>,
    /// The classes that have `main`, as `java` names them.
    pub main_classes: Vec<String>,
}

pub fn java_outline(source: &str) -> JavaOutline {
    static LANDMARK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"[{}]|\bpackage\s+([\w.]+)|\b(public\s+(?:\w+\s+)*?)?(?:class|enum|interface|record)\s+([\w$]+)|\bvoid\s+main\s*\(",
        )
    });
    let (mut outline, mut package) = (JavaOutline::default(), String::new());
    let (mut scopes, mut opening): (Vec<Option<String>>, _) = (Vec::new(), None);
    for found in LANDMARK.captures_iter(&bare_code(source)) {
        match (&found[0], found.get(1), found.get(3)) {
            ("{", ..) => scopes.push(opening.take()),
            ("}", ..) => drop(scopes.pop()),
            (_, Some(name), _) => package = format!("{}.", name.as_str()),
            (_, _, Some(name)) => {
                opening = Some(name.as_str().to_owned());
                if scopes.is_empty() && found.get(2).is_some() {
                    outline.public_class = opening.clone();
                }
            }
            _ => {
                let classes: Vec<&str> = scopes.iter().flatten().map(String::as_str).collect();
                outline.main_classes.push(format!("{package}{}", classes.join("$")));
            }
        }
    }
    outline.main_classes.dedup();
    outline
}

/// The interpreter that a script's first line names, without its folder, and that line's arguments.
pub fn interpreter(source: &str) -> Option<(String, Vec<String>)> {
    let line = source.strip_prefix("#!")?.lines().next()?;
    let name = |word: &str| word.rsplit('/').next().unwrap_or(word).to_owned();
    let mut words = line.split_whitespace().skip_while(|word| name(word) == "env" || *word == "-S");
    Some((name(words.next()?), words.map(str::to_owned).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_main_in_a_comment_or_a_string_starts_no_program() {
        assert!(has_main(Family::C, "char q = '\"'; int\nmain (void) {}"));
        assert!(!has_main(Family::Cpp, "// int main() {}\n/* int main() */ auto s = \"int main(\";"));
    }

    #[test]
    fn leading_includes_stop_at_anything_that_could_change_a_header() {
        let headers = |source| leading_includes(source).join(" ");
        assert_eq!(
            headers("/* a **/\n// b\n#include<iostream> // c\r\n\n#include <map>\nint x;"),
            "iostream map"
        );
        assert_eq!(headers("#include <iostream>\n#define int long\n#include <map>\n"), "iostream");
        assert_eq!(headers("// a \\\n#include <iostream>\n"), "");
        assert_eq!(headers("/*\n#include <map>\n*/ int x; /* */\n#include <set>\n"), "");
    }

    #[test]
    fn java_main_is_found_in_its_package_and_class() {
        let source = "package a.b; class H { } public final class M { static class I { \
                      public static void main(String[] x) { } } }";
        let expected = JavaOutline { public_class: Some("M".into()), main_classes: vec!["a.b.M$I".into()] };
        assert_eq!(java_outline(source), expected);
    }
}
