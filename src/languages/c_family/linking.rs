//! Works out which files are compiled and linked into a C or C++ program.
//!
//! No makefile is read, and a submission might hold spare copies of files, or other exercises. So
//! the files must be guessed. A *plan* lists several guesses, which it calls attempts, and the
//! first attempt that builds is taken. A *helper* is a source file with no `main`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::includes::IncludeResolver;
use crate::languages::plan::Plan;
use crate::languages::reach::{mentions_symbol_of, nearest_first, reachable_files};
use crate::languages::support::Source;

/// The plan for the program that starts in `main`. `is_linkable` says whether a file is in a
/// language that can be linked with it.
pub fn plan(main: &Source, files: &[&Source], is_linkable: impl Fn(&Source) -> bool) -> Plan {
    let possible_helpers = files
        .iter()
        .copied()
        .filter(|file| file.name != main.name && is_linkable(file) && is_helper(file));
    // The helpers whose folders are nearest to the folder of `main` come first.
    let mut helpers = nearest_first(main, possible_helpers);
    let graph = IncludeGraph::new(main, &helpers, files);

    // A helper that `main` pulls in with `#include "stack.c"` must not be linked as well.
    helpers.retain(|helper| !graph.includes(main, helper));
    // If two helpers define the same function, `files_to_link` keeps only the earlier helper. The
    // helpers whose headers `main` includes are the likeliest to be meant, so they move to the
    // front.
    helpers.sort_by_key(|helper| Reverse(graph.includes_header_of(main, helper)));

    // The guesses differ in their rule for whether a file needs a helper.
    let needed_files =
        graph.files_to_link(main, &helpers, |file, helper| graph.needs(file, helper));
    let with_all_helpers = graph.files_to_link(main, &helpers, |_file, _helper| true);
    let chosen_by_headers = graph.files_to_link(main, &helpers, |file, helper| {
        graph.includes_header_of(file, helper)
    });
    let main_alone = [main];
    let mut plan = Plan::from_source_lists(&[
        &needed_files,
        &with_all_helpers,
        &chosen_by_headers,
        &main_alone,
    ]);

    // Following the `#include` lines makes the resolver collect the `-I` flags that they need. The
    // flags for the first guess serve for every attempt.
    let mut resolver = IncludeResolver::new(files);
    for file in &needed_files {
        resolver.follow_includes(file);
    }
    for attempt in &mut plan.attempts {
        attempt.flags = resolver.search_flags.iter().cloned().collect();
    }
    // An alias is a second name for a file, as `#include "Util.h"` needs for the file `util.h`.
    plan.aliases = resolver.aliases;
    plan.external_imports = resolver.external_headers;
    plan
}

fn is_helper(file: &Source) -> bool {
    !file.outline().has_main && !file.outline().is_test
}

/// For the main file and for each helper, lists the submission's files that it pulls in with
/// `#include`, directly or indirectly.
struct IncludeGraph<'a> {
    included_files_by_includer: HashMap<&'a str, Vec<&'a Source>>,
}

impl<'a> IncludeGraph<'a> {
    fn new(main: &'a Source, helpers: &[&'a Source], all_files: &[&'a Source]) -> Self {
        let mut resolver = IncludeResolver::new(all_files);
        let mut included_files_by_includer = HashMap::new();
        for &helper in helpers {
            included_files_by_includer
                .insert(helper.name.as_str(), resolver.follow_includes(helper));
        }
        included_files_by_includer.insert(main.name.as_str(), resolver.follow_includes(main));
        Self {
            included_files_by_includer,
        }
    }

    fn files_included_by(&self, includer: &Source) -> &[&'a Source] {
        &self.included_files_by_includer[includer.name.as_str()]
    }

    fn includes(&self, includer: &Source, file: &Source) -> bool {
        self.files_included_by(includer)
            .iter()
            .any(|included| included.name == file.name)
    }

    /// Whether `includer` includes the header that goes with `helper`. For example, `stack.h` goes
    /// with `stack.c`, provided that `stack.c` includes it too.
    fn includes_header_of(&self, includer: &Source, helper: &Source) -> bool {
        self.files_included_by(includer)
            .iter()
            .any(|header| header.stem() == helper.stem() && self.includes(helper, header))
    }

    /// Whether `includer` includes the helper's header, or mentions something that the helper
    /// defines. A mention in any file that `includer` includes counts too.
    fn needs(&self, includer: &Source, helper: &Source) -> bool {
        self.includes_header_of(includer, helper)
            || mentions_symbol_of(includer, helper)
            || self
                .files_included_by(includer)
                .iter()
                .any(|included| mentions_symbol_of(included, helper))
    }

    /// Returns `main`, the helpers that `main` needs, the helpers that those need, and so on. The
    /// function `needs(file, helper)` decides each step.
    ///
    /// A helper is left out if another of these files includes it, since its functions would then
    /// be defined twice.
    fn files_to_link(
        &self,
        main: &'a Source,
        helpers: &[&'a Source],
        needs: impl Fn(&Source, &Source) -> bool,
    ) -> Vec<&'a Source> {
        let mut files = reachable_files(main, helpers, needs);
        let included_names: BTreeSet<&str> = files
            .iter()
            .flat_map(|file| self.files_included_by(file))
            .map(|included| included.name.as_str())
            .collect();
        files.retain(|file| file.name == main.name || !included_names.contains(file.name.as_str()));
        files
    }
}
