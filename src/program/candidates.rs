//! The programs that a hand-in could mean. Their behaviour decides among them later.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::description::Program;
use super::fitting::Fitter;
use super::project::project;
use super::recipe::Recipe;
use super::survey::{Kind, Surveyed};
use crate::languages::{Java, Languages, Obstacle, Source};
use crate::sandbox::interrupt;
use crate::text;
use crate::tree::NamedFile;

/// How many of one hand-in's programs are tried, at the most.
pub const MOST_CANDIDATES: usize = 16;

/// Why some files give no program.
#[derive(Clone, Debug, PartialEq)]
pub enum Unselected {
    /// None of these files is one.
    NoProgram(Vec<String>),
    SeveralPrograms(Vec<String>),
    /// The settings name an entry that is no program among the files.
    NoSuchEntry {
        entry: String,
        files: Vec<String>,
    },
    Obstructed {
        file: String,
        obstacle: Obstacle,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// Names that mark a file as this problem's, such as `ships`.
    pub problem_names: &'a [String],
    /// The file that the settings name for this student.
    pub entry: Option<&'a str>,
    pub recipe: Option<&'a Recipe>,
}

pub struct Candidates {
    /// The likeliest first, and never empty.
    pub programs: Vec<Candidate>,
    /// How many more there were.
    pub untried: usize,
    /// What may be the student's real work, and cannot be run here.
    pub obstructed: Option<(String, Obstacle)>,
}

pub struct Candidate {
    pub program: Arc<Program>,
    pub role: Role,
    /// Higher for a name that marks the file as the one to grade.
    pub name_rank: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Program,
    /// The first program, with this helper in the place of its twin.
    WithHelper(String),
    /// Another file imports it, or it holds unit tests.
    Module,
    /// A script beside source, which it probably only builds or tests.
    Script,
}

pub fn candidates(
    files: &[NamedFile],
    languages: &Languages,
    hints: Hints,
) -> Result<Result<Candidates, Unselected>> {
    let mut surveyed = Vec::new();
    for file in files {
        interrupt::check()?;
        surveyed.push(Surveyed::read(file, languages)?);
    }
    let files: Vec<&Surveyed> = surveyed.iter().collect();
    let usual = Recipe::default();
    let recipe = hints.recipe.unwrap_or(&usual);
    let fitter = Fitter::new(recipe, languages)?;
    if let Some(commands) = &recipe.project {
        let Some(program) = project(commands, recipe, &fitter, &files) else {
            let foreign =
                files.iter().find_map(|file| Some((file.handed_in_as.clone(), file.may_hide_work(&files)?)));
            return Ok(Err(why_none(foreign, &files, Hints::default())));
        };
        let programs = vec![Candidate { program: Arc::new(program), role: Role::Program, name_rank: 0 }];
        return Ok(Ok(Candidates { programs, untried: 0, obstructed: None }));
    }
    let mut starts = match hints.entry {
        Some(entry) => named_by_teacher(entry, &files),
        None => asked_for(&files, recipe, &fitter),
    };
    order(&mut starts, hints.problem_names);
    interrupt::check()?;

    let mut found = Candidates { programs: Vec::new(), untried: 0, obstructed: None };
    let mut seen = HashSet::new();
    for (tried, (main, role)) in starts.iter().enumerate() {
        // Copies are assembled only to be dropped, so they have a bound too.
        if found.programs.len() == MOST_CANDIDATES || tried == 4 * MOST_CANDIDATES {
            found.untried = starts[tried..].iter().filter(|(_, role)| *role == Role::Program).count();
            break;
        }
        match fitter.fit(main, &files) {
            Ok(program) if seen.insert(program.code_hash_of_build()) => {
                found.programs.push(Candidate {
                    program: Arc::new(program),
                    role: role.clone(),
                    name_rank: name_rank(main, hints.problem_names),
                });
            }
            Err(obstacle) if *role == Role::Program => {
                found.obstructed.get_or_insert((main.handed_in_as.clone(), obstacle));
            }
            _ => {}
        }
    }
    if found.programs.first().is_none_or(|first| first.role != Role::Program) {
        return Ok(Err(why_none(found.obstructed, &files, hints)));
    }
    if let Some((main, _)) =
        starts.iter().find(|(main, _)| main.handed_in_as == found.programs[0].program.entry())
    {
        found.programs.extend(with_other_helpers(main, &found.programs[0], &files, &fitter));
        found.programs.truncate(MOST_CANDIDATES);
    }
    if hints.entry.is_none() && found.obstructed.is_none() {
        found.obstructed =
            files.iter().find_map(|file| Some((file.handed_in_as.clone(), file.may_hide_work(&files)?)));
    }
    Ok(Ok(found))
}

/// For the teacher's own programs, which have no cases to decide among them.
pub fn the_one_program(
    files: &[NamedFile],
    languages: &Languages,
    hints: Hints,
) -> Result<Result<Arc<Program>, Unselected>> {
    Ok(candidates(files, languages, hints)?.and_then(|found| {
        let first = &found.programs[0];
        let equals =
            found.programs.iter().filter(|own| own.role == Role::Program && own.name_rank == first.name_rank);
        let entries: Vec<String> = equals.map(|own| own.program.entry().to_owned()).collect();
        if entries.len() == 1 { Ok(first.program.clone()) } else { Err(Unselected::SeveralPrograms(entries)) }
    }))
}

fn named_by_teacher<'a>(entry: &str, files: &[&'a Surveyed]) -> Vec<(&'a Surveyed, Role)> {
    let named: Vec<&Surveyed> = files
        .iter()
        .copied()
        .filter(|file| {
            file.is_named(entry) && (file.kind.rank().is_some() || matches!(file.kind, Kind::Header))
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
fn asked_for<'a>(files: &[&'a Surveyed], recipe: &Recipe, fitter: &Fitter) -> Vec<(&'a Surveyed, Role)> {
    let mut left = files.to_vec();
    left.retain(|file| !fitter.replaces(file));
    let narrow = |left: &mut Vec<&Surveyed>, fits: &dyn Fn(&Surveyed) -> bool| {
        if left.iter().any(|file| fits(file)) {
            left.retain(|file| fits(file));
        }
    };
    let is_header = |file: &Surveyed| fitter.has_driver() && matches!(file.kind, Kind::Header);
    let is_code = |file: &Surveyed| file.kind.rank().is_some() || is_header(file);
    if !fitter.has_driver() {
        let can_start = |file: &Surveyed| !file.is_source() || file.source.outline().has_main;
        narrow(&mut left, &|file| {
            is_code(file) && can_start(file) && recipe.submit.matches(&file.source.name)
        });
        return starts(&left);
    }
    narrow(&mut left, &|file| is_code(file) && recipe.submit.matches(&file.source.name));
    narrow(&mut left, &|file| file.is_source() && !file.source.outline().is_test);
    narrow(&mut left, &is_header);
    narrow(&mut left, &|file| fitter.asks_for(file));
    left.into_iter().filter(|file| is_code(file)).map(|file| (file, Role::Program)).collect()
}

/// The files that could each start a program.
fn starts<'a>(files: &[&'a Surveyed]) -> Vec<(&'a Surveyed, Role)> {
    let best_rank = files.iter().filter_map(|file| file.kind.rank()).min();
    let best: Vec<&Surveyed> =
        files.iter().copied().filter(|file| best_rank.is_some() && file.kind.rank() == best_rank).collect();
    if best.len() < 2 && best.len() == files.len() {
        return best.into_iter().map(|file| (file, Role::Program)).collect();
    }
    let imported = imported_modules(&best);
    let role = |file: &Surveyed| {
        let Source { name, .. } = &file.source;
        let outline = file.source.outline();
        let is_build_script = matches!(file.source.base_name(), "__init__.py" | "setup.py" | "build.rs");
        let is_module =
            name.ends_with(".py") && file.source.stem() != "main" && imported.contains(file.source.stem());
        let can_start = !file.is_source() || (outline.has_main && !outline.is_test && !is_build_script);
        if !can_start {
            // A Python program may hold its own unit tests.
            return (outline.is_test && name.ends_with(".py")).then_some(Role::Module);
        }
        Some(if is_module && !outline.has_main_guard { Role::Module } else { Role::Program })
    };
    let mut starts: Vec<_> = best.iter().filter_map(|&file| Some((file, role(file)?))).collect();
    if starts.iter().all(|(_, role)| *role != Role::Program) {
        // Source without a `main` that we can see: its compiler has the last word.
        starts = best.iter().map(|&file| (file, Role::Program)).collect();
    }
    if best.first().is_some_and(|file| file.is_source()) {
        starts.extend(
            files
                .iter()
                .filter(|file| matches!(file.kind, Kind::Script(..)))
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
        .filter(|file| file.name.ends_with(".py") && !file.outline().is_test)
    {
        let names = file.outline().imports.iter().filter_map(|name| name.rsplit('.').next());
        modules.extend(names.filter(|name| *name != file.stem()));
    }
    modules
}

/// A name that many folders share is that of a course's side exercises, so it comes after the others.
fn order(starts: &mut [(&Surveyed, Role)], problem_names: &[String]) {
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    for (file, _) in starts.iter() {
        *namesakes.entry(file.source.stem()).or_default() += 1;
    }
    starts.sort_by_cached_key(|(file, role)| {
        let is_common = namesakes[file.source.stem()] > MOST_CANDIDATES / 2;
        let depth = file.source.name.matches('/').count();
        (role.clone(), is_common, std::cmp::Reverse(name_rank(file, problem_names)), depth)
    });
}

fn name_rank(file: &Surveyed, problem_names: &[String]) -> u8 {
    let plain = |name: &str| text::folded(name).replace(' ', "");
    let stem = plain(file.source.stem());
    let is_chosen_class = match &file.kind {
        Kind::Source(language) => {
            language.commands.main_class.as_ref().is_some_and(|class| Java::starts_in(&file.source, class))
        }
        _ => false,
    };
    let is_well_named = stem == "main" || problem_names.iter().any(|name| plain(name) == stem);
    4 * u8::from(is_chosen_class)
        + 2 * u8::from(is_well_named)
        + u8::from(file.source.name.ends_with("src/main.rs"))
}

/// Where two files define the same thing, the program could have been built with either.
fn with_other_helpers(
    main: &Surveyed,
    first: &Candidate,
    files: &[&Surveyed],
    fitter: &Fitter,
) -> Vec<Candidate> {
    let built: HashSet<&str> = first.program.built_from().collect();
    let (helpers, others): (Vec<&Surveyed>, Vec<&Surveyed>) = files
        .iter()
        .filter(|file| file.is_source() && !std::ptr::eq(**file, main))
        .partition(|file| built.contains(&*file.handed_in_as));
    let mut variants = Vec::new();
    for helper in helpers.iter().take(MOST_CANDIDATES) {
        let is_twin = |other: &&&Surveyed| {
            other.hash != helper.hash
                && !other.source.outline().has_main
                && other
                    .source
                    .outline()
                    .defines
                    .iter()
                    .any(|symbol| helper.source.outline().defines.contains(symbol))
        };
        let twins: Vec<&Surveyed> = others.iter().filter(is_twin).copied().collect();
        for &twin in twins.iter().take(MOST_CANDIDATES.saturating_sub(variants.len())) {
            let is_left_out = |file: &Surveyed| {
                !std::ptr::eq(file, twin) && twins.iter().chain([helper]).any(|own| std::ptr::eq(*own, file))
            };
            let without: Vec<&Surveyed> = files.iter().copied().filter(|file| !is_left_out(file)).collect();
            let role = Role::WithHelper(twin.handed_in_as.clone());
            variants.extend(fitter.fit(main, &without).map(|own| Candidate {
                program: Arc::new(own),
                role,
                name_rank: 0,
            }));
        }
    }
    variants
}

fn why_none(obstructed: Option<(String, Obstacle)>, files: &[&Surveyed], hints: Hints) -> Unselected {
    let names = files.iter().map(|file| file.source.name.clone()).collect();
    let unknown = || files.iter().find_map(|file| Some((file.handed_in_as.clone(), file.may_be_source()?)));
    match (obstructed, hints.entry) {
        (Some((file, obstacle)), _) => Unselected::Obstructed { file, obstacle },
        (None, Some(entry)) => Unselected::NoSuchEntry { entry: entry.to_owned(), files: names },
        (None, None) => unknown().map_or(Unselected::NoProgram(names), |(file, obstacle)| {
            Unselected::Obstructed { file, obstacle }
        }),
    }
}
