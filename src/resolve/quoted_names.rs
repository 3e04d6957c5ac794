//! Reads the names of files that stand in quotes in the teacher's unit tests.

use std::collections::BTreeSet;
use std::path::{Component, Path};
use std::sync::LazyLock;

use regex::Regex;

use crate::languages::TestFile;
use crate::tree::NamedFile;
use crate::{problem, text};

const MAX_NAME_LENGTH: usize = 200;

/// Matches the part of a name that a glob or a format leaves open: `*`, `?`, `{n}`, `%d` or `%s`.
static OPEN_PART: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"\*\*/|[*?]+|\{[^{}/]*\}|%\d*[ds]"));

pub struct QuotedNames<'a> {
    /// The pieces between quote marks that could be a path inside a folder.
    pub names: BTreeSet<&'a str>,
    /// These match the end of a path, and stand for names such as `*.csv` and `case{n}.txt`.
    patterns: Vec<Regex>,
}

impl<'a> QuotedNames<'a> {
    pub fn find(files: impl IntoIterator<Item = &'a TestFile>) -> Self {
        let pieces = files
            .into_iter()
            .flat_map(|file| file.text.split(['"', '\'']));
        let names: BTreeSet<&str> = pieces
            .map(|piece| piece.trim_start_matches("./").trim_matches('/'))
            .filter(|name| (1..=MAX_NAME_LENGTH).contains(&name.len()) && !name.contains('\n'))
            .filter(|name| {
                Path::new(name)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
            })
            .collect();
        let patterns = names.iter().filter_map(|name| as_pattern(name)).collect();
        Self { names, patterns }
    }

    pub fn has_pattern_for(&self, path: &Path) -> bool {
        let name = path.to_string_lossy();
        self.patterns.iter().any(|pattern| pattern.is_match(&name))
    }

    /// Whether a test puts together a name with this extension, as in `name + ".csv"`.
    pub fn has_open_name_with(&self, extension: &str) -> bool {
        let ending = format!(".{extension}");
        let mut starts = self
            .names
            .iter()
            .filter_map(|name| name.strip_suffix(&ending));
        starts.any(|start| start.is_empty() || OPEN_PART.is_match(start))
    }

    fn has_name_for(&self, path: &Path) -> bool {
        self.names.iter().any(|name| path.ends_with(name))
    }
}

/// A name with an open part is a pattern if it ends in an extension. A mere `{name}.csv` is none,
/// since it would take in every such file, such as a list of marks.
fn as_pattern(name: &str) -> Option<Regex> {
    let fixed_parts: Vec<&str> = OPEN_PART.split(name).collect();
    let [first_parts @ .., last_part] = &fixed_parts[..] else {
        return None;
    };
    let (before_dot, extension) = last_part.rsplit_once('.')?;
    let says_more = name.contains('*')
        || !(first_parts.concat() + before_dot)
            .trim_matches('/')
            .is_empty();
    if first_parts.is_empty() || extension.is_empty() || !says_more {
        return None;
    }
    // A name that starts with `{folder}/` may be in any folder.
    let escaped: Vec<String> = fixed_parts.iter().map(|part| regex::escape(part)).collect();
    let body = escaped.join("[^/]*");
    Regex::new(&format!("(?:^|/){}$", body.trim_start_matches("[^/]*/"))).ok()
}

/// The data without the files that only the hidden tests name.
pub fn public_data(data: &[NamedFile], all: &[TestFile], public: &[TestFile]) -> Vec<NamedFile> {
    let names_in_all = QuotedNames::find(all);
    let names_in_public = QuotedNames::find(public);
    let mut public_files = data.to_vec();
    public_files.retain(|file| is_public(Path::new(&file.name), &names_in_all, &names_in_public));
    public_files
}

/// The most exact way in which any test names the file decides.
fn is_public(path: &Path, all: &QuotedNames, public: &QuotedNames) -> bool {
    for name in [path, &path.with_extension("")] {
        if all.has_name_for(name) {
            return public.has_name_for(name);
        }
    }
    if all.has_pattern_for(path) {
        return public.has_pattern_for(path);
    }
    for folder in path.ancestors().skip(1) {
        if all.has_name_for(folder) {
            return public.has_name_for(folder);
        }
    }
    !problem::has_hidden_part(&path.with_extension(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_with(text: &str) -> [TestFile; 1] {
        [TestFile {
            name: "test_a.py".to_owned(),
            text: text.to_owned(),
            has_tests: true,
        }]
    }

    #[test]
    fn a_pattern_takes_in_only_what_it_spells() {
        for (code, path, is_taken) in [
            ("glob('*.csv')", "a.csv", true),
            ("f'case{n}.txt'", "data/case7.txt", true),
            ("f'{HERE}/out/{n}.txt'", "out/7.txt", true),
            ("'in%02d.txt' % n", "in07.txt", true),
            ("f'case{n}.txt'", "notes.txt", false),
            ("f'{name}.csv'", "marks.csv", false),
            ("'*' * 3 + '*.*'", "marks.csv", false),
        ] {
            let files = file_with(code);
            assert_eq!(
                QuotedNames::find(&files).has_pattern_for(Path::new(path)),
                is_taken,
                "{code}"
            );
        }
    }

    #[test]
    fn the_most_exact_name_says_whether_a_file_is_public() {
        let public = "load('data', 'small'); words = ['hidden']";
        let all = format!("{public}; open('data/hidden.json'); load('big'); f'data/{{n}}.out'");
        let (all_files, public_files) = (file_with(&all), file_with(public));
        let names_in_all = QuotedNames::find(&all_files);
        let names_in_public = QuotedNames::find(&public_files);
        for (path, is_shown) in [
            ("data/small.txt", true),
            ("data/other.txt", true),
            ("data/big.txt", false),
            ("data/hidden.json", false),
            ("data/7.out", false),
            ("tests/secret/1.txt", false),
        ] {
            assert_eq!(
                is_public(Path::new(path), &names_in_all, &names_in_public),
                is_shown,
                "{path}"
            );
        }
    }
}
