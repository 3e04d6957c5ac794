//! The files of other problems that one problem's program may import.

use anyhow::Result;

use super::survey::Surveyed;
use crate::files::{self, DOCUMENT_LIMIT};
use crate::languages::Languages;
use crate::text::split_extension;
use crate::tree::NamedFile;

/// Those of the `offered` files that the problem's `own` files may need, directly or through one another.
///
/// A file too many does no harm. They are still chosen, since each one changes the program for the cache.
pub fn needed_loans(
    own: &[Surveyed],
    mut offered: Vec<&NamedFile>,
    languages: &Languages,
) -> Result<Vec<Surveyed>> {
    let mut loans: Vec<Surveyed> = Vec::new();
    let mut users: Vec<Surveyed> = own
        .iter()
        .filter(|file| file.is_code() && !offered.is_empty())
        .cloned()
        .collect();
    while let Some(user) = users.pop() {
        let text = user.source.text.to_lowercase();
        for file in offered.extract_if(.., |file| {
            is_named_in(&text, file) || is_offered_to(&user, file, languages)
        }) {
            let loan = Surveyed::read(file, languages)?;
            if loan.is_code() {
                users.push(loan.clone());
            }
            if can_be_lent(&loan) {
                loans.push(loan);
            }
        }
    }
    Ok(loans)
}

/// Whether a text in lower case has the name of the file, or of one of its folders.
fn is_named_in(text: &str, file: &NamedFile) -> bool {
    split_extension(&file.name.to_lowercase())
        .0
        .split('/')
        .any(|part| text.contains(part))
}

/// Whether `user` could reach a file in its own language without naming it.
fn is_offered_to(user: &Surveyed, file: &NamedFile, languages: &Languages) -> bool {
    let Some(language) = languages.with_extension(&split_extension(&file.name).1) else {
        return false;
    };
    let read_text = || {
        String::from_utf8_lossy(&files::read(&file.path, DOCUMENT_LIMIT).unwrap_or_default())
            .into_owned()
    };
    user.source.is_in_language(language.support)
        && language
            .support
            .may_use_without_naming(&user.source.text, &read_text)
}

/// A language that the teacher added builds every file of its kind, so another problem's would get in its way.
fn can_be_lent(file: &Surveyed) -> bool {
    file.language().is_none_or(|language| {
        let mut words = language.commands.build.iter().chain(&language.commands.run);
        language.support.dialect().is_some() || !words.any(|word| word.contains("{sources}"))
    })
}
