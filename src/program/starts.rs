//! The files of a submission that could start a program, the likeliest first.

use std::collections::{HashMap, HashSet};

use super::fitting::Fitter;
use super::kind::FileKind;
use super::recipe::Recipe;
use super::survey::Surveyed;
use crate::languages::Source;
use crate::text;

/// How many of one submission's programs are tried, at the most.
pub const MOST_CANDIDATES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Program,
    /// The first program, with this helper in the place of its twin.
    WithHelper(String),
    /// Another file imports it, or it holds unit tests.
    Module,
    /// A script beside source, which it probably only builds or tests.
    Script,
    /// Its name is like the one that was asked for, as `sum (1).py` is. That one may be an untouched template.
    Namesake,
    /// It has not the name that was asked for. It counts only if it passes everything, and the named one nothing.
    Unasked,
    /// Another of the programs, with those of its own files that look like trial inputs.
    WithOwnInputs,
}

pub fn named_by_teacher<'a>(entry: &str, files: &[&'a Surveyed]) -> Vec<(&'a Surveyed, Role)> {
    let named: Vec<&Surveyed> = files
        .iter()
        .copied()
        .filter(|file| {
            file.is_named(entry)
                && (file.kind.rank().is_some() || matches!(file.kind, FileKind::Header))
        })
        .collect();
    let is_whole_path = |file: &Surveyed| file.handed_in_as == entry.trim_start_matches("./");
    let has_whole_path = named.iter().any(|file| is_whole_path(file));
    named
        .into_iter()
        .filter(|file| !has_whole_path || is_whole_path(file))
        .map(|file| (file, Role::Program))
        .collect()
}

/// The files that `submit` names, if any is code; and of those, the ones that a driver asks for.
pub fn asked_for<'a>(
    files: &[&'a Surveyed],
    recipe: &Recipe,
    fitter: &Fitter,
) -> Vec<(&'a Surveyed, Role)> {
    let mut left = files.to_vec();
    left.retain(|file| !fitter.replaces(file));
    let narrow = |left: &mut Vec<&Surveyed>, fits: &dyn Fn(&Surveyed) -> bool| {
        if left.iter().any(|file| fits(file)) {
            left.retain(|file| fits(file));
        }
    };
    let is_header = |file: &Surveyed| fitter.has_driver() && matches!(file.kind, FileKind::Header);
    let is_code = |file: &Surveyed| file.kind.rank().is_some() || is_header(file);
    if !fitter.has_driver() {
        let can_start = |file: &Surveyed| !file.is_source() || file.source.outline().has_main;
        narrow(&mut left, &|file| {
            is_code(file) && can_start(file) && recipe.submit.matches(&file.source.name)
        });
        return starts(&left);
    }
    narrow(&mut left, &|file| {
        is_code(file) && recipe.submit.matches(&file.source.name)
    });
    narrow(&mut left, &|file| {
        file.is_source() && !file.source.outline().is_test
    });
    narrow(&mut left, &is_header);
    narrow(&mut left, &|file| fitter.asks_for(file));
    left.into_iter()
        .filter(|file| is_code(file))
        .map(|file| (file, Role::Program))
        .collect()
}

/// The programs that `submit` has kept out of the `asked` ones.
pub fn passed_over<'a>(
    files: &[&'a Surveyed],
    asked: &[(&Surveyed, Role)],
    recipe: &Recipe,
    fitter: &Fitter,
) -> Vec<(&'a Surveyed, Role)> {
    let is_asked_for = |file: &Surveyed| recipe.submit.matches(&file.source.name);
    if !asked.iter().any(|(file, _)| is_asked_for(file)) {
        return Vec::new();
    }
    let others: Vec<&Surveyed> = files
        .iter()
        .copied()
        .filter(|file| !is_asked_for(file))
        .collect();
    let mut programs = Vec::new();
    for (file, role) in asked_for(&others, recipe, fitter) {
        let can_start = match file.kind {
            FileKind::Source(_) => fitter.has_driver() || file.source.outline().has_main,
            FileKind::Script(..) => true,
            _ => false,
        };
        if role == Role::Program && can_start {
            let is_namesake = asked
                .iter()
                .any(|(wanted, _)| is_named_like(&file.source, &wanted.source));
            programs.push((
                file,
                if is_namesake {
                    Role::Namesake
                } else {
                    Role::Unasked
                },
            ));
        }
    }
    programs
}

/// Whether a file's name holds the wanted one, as `ex2_final` does, or has its number, as `exercise2` has.
fn is_named_like(file: &Source, wanted: &Source) -> bool {
    let differ_in_number = |one: &str, other: &str| {
        text::first_number(one)
            .zip(text::first_number(other))
            .is_some_and(|(first, second)| first != second)
    };
    if differ_in_number(&file.name, &wanted.name) || differ_in_number(file.stem(), wanted.stem()) {
        return false;
    }
    file.stem()
        .to_lowercase()
        .contains(&wanted.stem().to_lowercase())
        || text::share_a_number(file.stem(), wanted.stem())
}

/// The files that could each start a program.
fn starts<'a>(files: &[&'a Surveyed]) -> Vec<(&'a Surveyed, Role)> {
    let best_rank = files.iter().filter_map(|file| file.kind.rank()).min();
    let best: Vec<&Surveyed> = files
        .iter()
        .copied()
        .filter(|file| best_rank.is_some() && file.kind.rank() == best_rank)
        .collect();
    if best.len() < 2 && best.len() == files.len() {
        return best.into_iter().map(|file| (file, Role::Program)).collect();
    }
    let imported = imported_modules(&best);
    let role = |file: &Surveyed| {
        let outline = file.source.outline();
        let is_build_script = file
            .source
            .support
            .is_some_and(|support| support.is_build_script(file.source.base_name()));
        let is_module = file.source.can_run_directly()
            && file.source.stem() != "main"
            && imported.contains(file.source.stem());
        let can_start =
            !file.is_source() || (outline.has_main && !outline.is_test && !is_build_script);
        if !can_start {
            // A Python program may hold its own unit tests.
            return (outline.is_test && file.source.can_run_directly()).then_some(Role::Module);
        }
        Some(if is_module && !outline.has_main_guard {
            Role::Module
        } else {
            Role::Program
        })
    };
    let mut starts: Vec<_> = best
        .iter()
        .filter_map(|&file| Some((file, role(file)?)))
        .collect();
    if starts.iter().all(|(_, role)| *role != Role::Program) {
        // Source without a `main` that we can see: its compiler has the last word.
        starts = best.iter().map(|&file| (file, Role::Program)).collect();
    }
    if best.first().is_some_and(|file| file.is_source()) {
        starts.extend(
            files
                .iter()
                .filter(|file| matches!(file.kind, FileKind::Script(..)))
                .map(|&file| (file, Role::Script)),
        );
    }
    starts
}

/// The last parts of the names that Python files import, but for a file's own name.
fn imported_modules<'a>(files: &[&'a Surveyed]) -> HashSet<&'a str> {
    let mut modules = HashSet::new();
    for file in files
        .iter()
        .map(|file| &file.source)
        .filter(|file| file.can_run_directly() && !file.outline().is_test)
    {
        let names = file
            .outline()
            .imports
            .iter()
            .filter_map(|name| name.rsplit('.').next());
        modules.extend(names.filter(|name| *name != file.stem()));
    }
    modules
}

/// A name that many folders share is that of a course's side exercises, so it comes after the others.
pub fn order(starts: &mut [(&Surveyed, Role)], problem_names: &[String]) {
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    for (file, _) in starts.iter() {
        *namesakes.entry(file.source.stem()).or_default() += 1;
    }
    starts.sort_by_cached_key(|(file, role)| {
        let is_common = namesakes[file.source.stem()] > MOST_CANDIDATES / 2;
        let depth = file.source.name.matches('/').count();
        (
            role.clone(),
            is_common,
            std::cmp::Reverse(name_rank(file, problem_names)),
            depth,
        )
    });
}

pub fn name_rank(file: &Surveyed, problem_names: &[String]) -> u8 {
    let plain = |name: &str| text::folded(name).replace(' ', "");
    let stem = plain(file.source.stem());
    let is_chosen_class = match &file.kind {
        FileKind::Source(language) => language
            .commands
            .main_class
            .as_ref()
            .is_some_and(|class| language.support.starts_in_class(&file.source, class)),
        _ => false,
    };
    let is_well_named = stem == "main" || problem_names.iter().any(|name| plain(name) == stem);
    4 * u8::from(is_chosen_class)
        + 2 * u8::from(is_well_named)
        + u8::from(file.source.name.ends_with("src/main.rs"))
}
