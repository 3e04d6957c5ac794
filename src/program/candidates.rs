//! The programs that a submission could mean. Their behaviour decides among them later.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::fitting::Fitter;
use super::loans::needed_loans;
use super::project::project;
use super::recipe::Recipe;
use super::run_folder::with_named_inputs;
use super::starts::{
    MOST_CANDIDATES, Role, asked_for, name_rank, named_by_teacher, order, passed_over,
};
use super::survey::Surveyed;
use super::value::Program;
use crate::languages::{Languages, Obstacle};
use crate::sandbox::interrupt;
use crate::tree::NamedFile;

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
pub struct SelectionHints<'a> {
    /// Names that mark a file as this problem's, such as `ships`.
    pub problem_names: &'a [String],
    /// The file that the settings name for this student.
    pub entry: Option<&'a str>,
    pub recipe: Option<&'a Recipe>,
    /// Files that may be imported, and start no program.
    pub borrowed: &'a [String],
    /// Files that other problems may use too.
    pub shared: &'a [String],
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

pub fn candidates(
    files: &[NamedFile],
    languages: &Languages,
    hints: SelectionHints,
) -> Result<Result<Candidates, Unselected>> {
    let surveyed = survey(files, languages, hints)?;
    let files: Vec<&Surveyed> = surveyed.iter().collect();
    let own: Vec<&Surveyed> = surveyed
        .iter()
        .filter(|file| !hints.borrowed.contains(&file.handed_in_as))
        .collect();
    let usual = Recipe::default();
    let recipe = hints.recipe.unwrap_or(&usual);
    let fitter = Fitter::new(recipe, languages, &own)?;
    if let Some(commands) = &recipe.project {
        let Some(program) = project(commands, recipe, &fitter, &own) else {
            return Ok(Err(why_none(
                hidden_work(&own),
                &own,
                SelectionHints::default(),
            )));
        };
        let programs = vec![Candidate {
            program: Arc::new(program),
            role: Role::Program,
            name_rank: 0,
        }];
        return Ok(Ok(Candidates {
            programs,
            untried: 0,
            obstructed: None,
        }));
    }
    let mut starts = match hints.entry {
        Some(entry) => named_by_teacher(entry, &own),
        None => {
            let asked = asked_for(&own, recipe, &fitter);
            let others = passed_over(&own, &asked, recipe, &fitter);
            let stand_ins = borrowed_stand_ins(&asked, &files, hints, recipe);
            [asked, others, stand_ins].concat()
        }
    };
    order(&mut starts, hints.problem_names);
    interrupt::check()?;

    let mut found = Candidates {
        programs: Vec::new(),
        untried: 0,
        obstructed: None,
    };
    let mut seen = HashSet::new();
    for (tried, (main, role)) in starts.iter().enumerate() {
        // Copies are assembled only to be dropped, so they have a bound too.
        if found.programs.len() == MOST_CANDIDATES || tried == 4 * MOST_CANDIDATES {
            found.untried = starts[tried..]
                .iter()
                .filter(|(_, role)| *role == Role::Program)
                .count();
            break;
        }
        match fitter.fit(main, &companions(main, role, &files, recipe)) {
            Ok(program) if seen.insert(program.code_hash_of_build()) => {
                found.programs.push(Candidate {
                    program: Arc::new(program),
                    role: role.clone(),
                    name_rank: name_rank(main, hints.problem_names),
                });
            }
            Err(obstacle) if *role == Role::Program => {
                found
                    .obstructed
                    .get_or_insert((main.handed_in_as.clone(), obstacle));
            }
            _ => {}
        }
    }
    if found
        .programs
        .first()
        .is_none_or(|first| first.role != Role::Program)
    {
        return Ok(Err(why_none(found.obstructed, &own, hints)));
    }
    if let Some((main, _)) = starts
        .iter()
        .find(|(main, _)| main.handed_in_as == found.programs[0].program.entry())
    {
        found.programs.extend(with_other_helpers(
            main,
            &found.programs[0],
            &files,
            hints.borrowed,
            &fitter,
        ));
        found.programs.truncate(MOST_CANDIDATES);
    }
    let selections = with_named_inputs(&files);
    let variants: Vec<Candidate> = selections
        .iter()
        .flat_map(|files| with_own_inputs(&found.programs, files, recipe, &fitter))
        .collect();
    found.programs.extend(variants);
    if hints.entry.is_none() && found.obstructed.is_none() {
        found.obstructed = hidden_work(&own);
    }
    Ok(Ok(found))
}

/// Other problems' files that define the same functions as the one that was asked for, which may be a template.
fn borrowed_stand_ins<'a>(
    asked: &[(&Surveyed, Role)],
    files: &[&'a Surveyed],
    hints: SelectionHints,
    recipe: &Recipe,
) -> Vec<(&'a Surveyed, Role)> {
    if !recipe.has_driver() || hints.borrowed.is_empty() {
        return Vec::new();
    }
    let wanted: HashSet<String> = asked
        .iter()
        .flat_map(|(file, _)| file.functions())
        .collect();
    let borrowed = files
        .iter()
        .copied()
        .filter(|file| hints.borrowed.contains(&file.handed_in_as));
    // Searching the text first spares parsing most of them.
    let mentioning =
        borrowed.filter(|file| wanted.iter().any(|name| file.source.text.contains(name)));
    let stand_ins = mentioning.filter(|file| !file.functions().is_disjoint(&wanted));
    stand_ins.map(|file| (file, Role::Unasked)).collect()
}

/// Reads a problem's own files, and those of the borrowed ones that they may need.
fn survey(
    files: &[NamedFile],
    languages: &Languages,
    hints: SelectionHints,
) -> Result<Vec<Surveyed>> {
    let (offered, own): (Vec<&NamedFile>, Vec<&NamedFile>) = files
        .iter()
        .partition(|file| hints.borrowed.contains(&file.name));
    let mut surveyed = Vec::new();
    for file in own {
        interrupt::check()?;
        surveyed.push(Surveyed {
            is_shared: hints.shared.contains(&file.name),
            ..Surveyed::read(file, languages)?
        });
    }
    for loan in needed_loans(&surveyed, offered, languages)? {
        surveyed.push(Surveyed {
            is_shared: true,
            ..loan
        });
    }
    Ok(surveyed)
}

/// The files that a program is put together from.
///
/// A driver loads the student's file under the name that was asked for, so a stand-in displaces the file of that name.
fn companions<'a>(
    main: &Surveyed,
    role: &Role,
    files: &[&'a Surveyed],
    recipe: &Recipe,
) -> Vec<&'a Surveyed> {
    let is_a_stand_in = matches!(role, Role::Namesake | Role::Unasked) && recipe.has_driver();
    let is_displaced = |file: &Surveyed| {
        recipe.submit.matches(&file.source.name)
            && main
                .source
                .support
                .is_some_and(|support| file.source.is_in_language(support))
    };
    files
        .iter()
        .copied()
        .filter(|file| !(is_a_stand_in && is_displaced(file)))
        .collect()
}

/// Each program again, with the files of its own that it names and that look like trial inputs.
fn with_own_inputs(
    programs: &[Candidate],
    with_inputs: &[Surveyed],
    recipe: &Recipe,
    fitter: &Fitter,
) -> Vec<Candidate> {
    let files: Vec<&Surveyed> = with_inputs.iter().collect();
    let mut variants = Vec::new();
    for candidate in programs
        .iter()
        .filter(|candidate| matches!(candidate.role, Role::Program | Role::Namesake))
    {
        let Some(main) = files
            .iter()
            .find(|file| file.handed_in_as == candidate.program.entry())
        else {
            continue;
        };
        if let Ok(program) = fitter.fit(main, &companions(main, &candidate.role, &files, recipe)) {
            variants.push(Candidate {
                program: Arc::new(program),
                role: Role::WithOwnInputs,
                name_rank: candidate.name_rank,
            });
        }
    }
    variants
}

/// For the teacher's own programs, which have no cases to decide among them.
pub fn the_one_program(
    files: &[NamedFile],
    languages: &Languages,
    hints: SelectionHints,
) -> Result<Result<Arc<Program>, Unselected>> {
    Ok(candidates(files, languages, hints)?.and_then(|found| {
        let first = &found.programs[0];
        let equals = found
            .programs
            .iter()
            .filter(|own| own.role == Role::Program && own.name_rank == first.name_rank);
        let entries: Vec<String> = equals.map(|own| own.program.entry().to_owned()).collect();
        if entries.len() == 1 {
            Ok(first.program.clone())
        } else {
            Err(Unselected::SeveralPrograms(entries))
        }
    }))
}

/// Where two files define the same thing, the program could have been built with either.
fn with_other_helpers(
    main: &Surveyed,
    first: &Candidate,
    files: &[&Surveyed],
    borrowed: &[String],
    fitter: &Fitter,
) -> Vec<Candidate> {
    let built: HashSet<&str> = first.program.built_from().collect();
    let (helpers, others): (Vec<&Surveyed>, Vec<&Surveyed>) = files
        .iter()
        .filter(|file| {
            file.is_source()
                && !std::ptr::eq(**file, main)
                && !borrowed.contains(&file.handed_in_as)
        })
        .partition(|file| built.contains(&*file.handed_in_as));
    let mut variants = Vec::new();
    for helper in helpers.iter().take(MOST_CANDIDATES) {
        let is_twin = |other: &&&Surveyed| {
            other.hash != helper.hash
                && !other.source.outline().has_main
                && other.defines_some_of(helper)
        };
        let twins: Vec<&Surveyed> = others.iter().filter(is_twin).copied().collect();
        for &twin in twins
            .iter()
            .take(MOST_CANDIDATES.saturating_sub(variants.len()))
        {
            let is_left_out = |file: &Surveyed| {
                !std::ptr::eq(file, twin)
                    && twins
                        .iter()
                        .chain([helper])
                        .any(|own| std::ptr::eq(*own, file))
            };
            let without: Vec<&Surveyed> = files
                .iter()
                .copied()
                .filter(|file| !is_left_out(file))
                .collect();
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

/// A file that may be the student's real work, and cannot be run here.
fn hidden_work(files: &[&Surveyed]) -> Option<(String, Obstacle)> {
    files
        .iter()
        .find_map(|file| Some((file.handed_in_as.clone(), file.may_hide_work(files)?)))
}

fn why_none(
    obstructed: Option<(String, Obstacle)>,
    files: &[&Surveyed],
    hints: SelectionHints,
) -> Unselected {
    let names = files.iter().map(|file| file.source.name.clone()).collect();
    let unknown = || {
        files
            .iter()
            .find_map(|file| Some((file.handed_in_as.clone(), file.may_be_source()?)))
    };
    match (obstructed, hints.entry) {
        (Some((file, obstacle)), _) => Unselected::Obstructed { file, obstacle },
        (None, Some(entry)) => Unselected::NoSuchEntry {
            entry: entry.to_owned(),
            files: names,
        },
        (None, None) => unknown().map_or(Unselected::NoProgram(names), |(file, obstacle)| {
            Unselected::Obstructed { file, obstacle }
        }),
    }
}
