//! Works out which files are compiled and linked into a C or C++ program.
//!
//! A submission has no build script that we read, and may hold spare copies and other exercises. So
//! the plan lists several guesses, and the first that builds is taken. A *helper* is a source file
//! with no `main`.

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
    let mut helpers = nearest_first(main, possible_helpers);
    let graph = IncludeGraph::new(main, &helpers, files);

    helpers.retain(|helper| !graph.includes(main, helper));
    // Of two helpers that clash, the earlier is taken. So those whose header `main` includes go
    // first, and `false` sorts before `true`.
    helpers.sort_by_key(|helper| !graph.includes_header_of(main, helper));

    let needed = graph.files_to_link(main, &helpers, |user, helper| graph.needs(user, helper));
    let everything = graph.files_to_link(main, &helpers, |_, _| true);
    let by_headers = graph.files_to_link(main, &helpers, |user, helper| {
        graph.includes_header_of(user, helper)
    });

    // A fresh resolver is used, so that only what the program includes adds to the search path.
    let mut resolver = IncludeResolver::new(files);
    for file in &needed {
        resolver.follow_includes(file);
    }
    let flags: Vec<String> = resolver.search_flags.into_iter().collect();

    Plan {
        aliases: resolver.aliases,
        imports: resolver.external_headers,
        ..Plan::from_source_lists(&[&needed, &everything, &by_headers, &[main]], &flags)
    }
}

fn is_helper(file: &Source) -> bool {
    !file.outline().has_main && !file.outline().is_test
}

/// Which of the submission's files the main file and each helper include, directly or indirectly.
struct IncludeGraph<'a> {
    included_by_name: HashMap<&'a str, Vec<&'a Source>>,
}

impl<'a> IncludeGraph<'a> {
    fn new(main: &'a Source, helpers: &[&'a Source], all_files: &[&'a Source]) -> Self {
        let mut resolver = IncludeResolver::new(all_files);
        let mut included_by_name = HashMap::new();
        for &helper in helpers {
            included_by_name.insert(helper.name.as_str(), resolver.follow_includes(helper));
        }
        included_by_name.insert(main.name.as_str(), resolver.follow_includes(main));
        Self { included_by_name }
    }

    fn included_by(&self, user: &Source) -> &[&'a Source] {
        &self.included_by_name[user.name.as_str()]
    }

    fn includes(&self, user: &Source, file: &Source) -> bool {
        self.included_by(user)
            .iter()
            .any(|included| included.name == file.name)
    }

    /// Whether `user` includes the header that goes with `helper`. That of `stack.c` is a `stack.h`
    /// which `stack.c` includes too.
    fn includes_header_of(&self, user: &Source, helper: &Source) -> bool {
        self.included_by(user)
            .iter()
            .any(|header| header.stem() == helper.stem() && self.includes(helper, header))
    }

    /// Whether `user` includes the helper's header, or mentions something that the helper defines.
    /// A mention in one of the files that `user` includes counts too.
    fn needs(&self, user: &Source, helper: &Source) -> bool {
        self.includes_header_of(user, helper)
            || mentions_symbol_of(user, helper)
            || self
                .included_by(user)
                .iter()
                .any(|included| mentions_symbol_of(included, helper))
    }

    /// Returns `main` and the helpers that it reaches by the rule `needs(user, helper)`. A helper
    /// that another of these files includes is left out, since it would be defined twice.
    fn files_to_link(
        &self,
        main: &'a Source,
        helpers: &[&'a Source],
        needs: impl Fn(&Source, &Source) -> bool,
    ) -> Vec<&'a Source> {
        let mut files = reachable_files(main, helpers, needs);
        let included_names: BTreeSet<&str> = files
            .iter()
            .flat_map(|file| self.included_by(file))
            .map(|included| included.name.as_str())
            .collect();
        files.retain(|file| file.name == main.name || !included_names.contains(file.name.as_str()));
        files
    }
}
