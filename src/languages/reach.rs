//! Picks the files that a program needs, from a submission that may hold others too.

use std::collections::HashSet;

use super::support::Source;

/// Returns `main`, followed by each of `other_files` that it needs, directly or indirectly.
///
/// `needs(first, second)` says whether the first file needs the second. A file is left out if it
/// defines something that an earlier file already does, since the two could not be in one program.
pub fn reachable_files<'a>(
    main: &'a Source,
    other_files: &[&'a Source],
    needs: impl Fn(&Source, &Source) -> bool,
) -> Vec<&'a Source> {
    let mut reached = vec![main];
    let mut defined_signatures: HashSet<&String> = signatures(main).collect();
    let mut unreached = other_files.to_vec();

    // `reached` is also the queue of files whose needs are still to be followed.
    let mut next_index = 0;
    while let Some(&using_file) = reached.get(next_index) {
        // This takes the needed files out of `unreached`, so that no file is looked at twice.
        let needed_files = unreached.extract_if(.., |file| needs(using_file, file));
        for file in needed_files {
            let is_clashing =
                signatures(file).any(|signature| defined_signatures.contains(signature));
            if !is_clashing {
                defined_signatures.extend(signatures(file));
                reached.push(file);
            }
        }
        next_index += 1;
    }
    reached
}

/// The signatures of the symbols that a file defines. A signature identifies a function, a class or
/// the like in full. The file's outline lists what the file defines and mentions.
fn signatures(file: &Source) -> impl Iterator<Item = &String> {
    let symbols = &file.outline().defined_symbols;
    symbols.iter().map(|symbol| &symbol.signature)
}

/// Whether `using_file` mentions the name of anything that `file` defines.
pub fn mentions_symbol_of(using_file: &Source, file: &Source) -> bool {
    file.outline()
        .defined_symbols
        .iter()
        .any(|symbol| using_file.outline().mentioned_names.contains(&symbol.name))
}

/// The files other than `main`, sorted by their distance from it.
///
/// At equal distance the shorter name comes first, because a spare copy has the longer one, as in
/// `say - Copy.c`.
pub fn nearest_first<'a>(
    main: &Source,
    files: impl IntoIterator<Item = &'a Source>,
) -> Vec<&'a Source> {
    let mut other_files: Vec<&Source> = files
        .into_iter()
        .filter(|file| file.name != main.name)
        .collect();
    other_files.sort_by_cached_key(|file| (folder_distance(main, file), file.name.len()));
    other_files
}

/// How many steps up and down lead from one file's folder to the other's. From `a/b/x.c` to
/// `a/c/y.c` it is two.
pub fn folder_distance(from: &Source, to: &Source) -> usize {
    let from_folders = from.folder().split_terminator('/');
    let to_folders = to.folder().split_terminator('/');
    let shared_depth = std::iter::zip(from_folders.clone(), to_folders.clone())
        .take_while(|(from_folder, to_folder)| from_folder == to_folder)
        .count();

    let steps_up = from_folders.count() - shared_depth;
    let steps_down = to_folders.count() - shared_depth;
    steps_up + steps_down
}
