//! The files that an entry point reaches, where a submission has more than the program needs.

use std::collections::HashSet;

use super::support::Source;

/// How many folders lie between two files.
pub fn distance(from: &Source, to: &Source) -> usize {
    let [from, to] = [from, to].map(|file| file.folder().split_terminator('/'));
    let shared = from
        .clone()
        .zip(to.clone())
        .take_while(|(a, b)| a == b)
        .count();
    from.count() + to.count() - 2 * shared
}

/// The nearest first. Among neighbours a spare copy has the longer name, as in `say - Copy.c`.
pub fn nearest_first<'a>(
    main: &Source,
    files: impl IntoIterator<Item = &'a Source>,
) -> Vec<&'a Source> {
    let mut files: Vec<&Source> = files
        .into_iter()
        .filter(|file| file.name != main.name)
        .collect();
    files.sort_by_cached_key(|file| (distance(main, file), file.name.len()));
    files
}

/// `main`, and each of `others` that a file already taken `needs`, unless it defines something again.
pub fn reached<'a>(
    main: &'a Source,
    others: &[&'a Source],
    needs: impl Fn(&Source, &Source) -> bool,
) -> Vec<&'a Source> {
    let signatures = |file: &'a Source| {
        file.outline()
            .defines
            .iter()
            .map(|symbol| &symbol.signature)
    };
    let mut defined: HashSet<&String> = signatures(main).collect();
    let (mut taken, mut waiting) = (vec![main], others.to_vec());
    let mut asked = 0;
    while let Some(&user) = taken.get(asked) {
        waiting.retain(|&file| {
            if !needs(user, file) {
                return true;
            }
            if signatures(file).all(|signature| !defined.contains(signature)) {
                defined.extend(signatures(file));
                taken.push(file);
            }
            false
        });
        asked += 1;
    }
    taken
}

pub fn mentions_what_it_defines(user: &Source, file: &Source) -> bool {
    file.outline()
        .defines
        .iter()
        .any(|symbol| user.outline().mentions.contains(&symbol.name))
}
