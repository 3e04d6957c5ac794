//! Puts a program together around its main file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::kind::FileKind;
use super::run_folder::run_folder;
use super::survey::Surveyed;
use super::value::{LONE_STEM, Program, ProgramFile};
use crate::languages::{Java, Language, Obstacle, Plan, Recoding, Source};
use crate::text;

pub fn assemble(main: &Surveyed, files: &[&Surveyed]) -> Result<Program, Obstacle> {
    assemble_around(main, None, files)
}

/// With `work`, the student's file, `main` is the teacher's driver.
pub fn assemble_around(
    main: &Surveyed,
    work: Option<&Surveyed>,
    files: &[&Surveyed],
) -> Result<Program, Obstacle> {
    let language = language_of(main)?;
    let is_needed = |file: &&Surveyed| match file.kind {
        FileKind::Leftover | FileKind::Binary | FileKind::Unsupported { .. } => {
            file.source.name == main.source.name
        }
        _ => true,
    };
    let kept: Vec<&Surveyed> = files.iter().copied().filter(is_needed).collect();
    let sources: Vec<&Source> = kept.iter().map(|file| &file.source).collect();
    let mut plan = match &main.kind {
        FileKind::Jar(_, class) => {
            Java::plan_for_jar(class.clone(), &main.source, &sources, &language.commands)
        }
        _ => language
            .support
            .plan(&main.source, &sources, &language.commands)?,
    };

    if let Some(work) = work.filter(|work| work.is_source()) {
        build_with(
            &mut plan,
            main,
            work,
            language
                .support
                .plan(&work.source, &sources, &language.commands)
                .ok(),
        );
    }

    let copies: HashMap<&str, ProgramFile> = kept
        .iter()
        .map(|file| (&*file.source.name, copy_of(file, kept.len() == 1)))
        .collect();
    for name in plan
        .attempts
        .iter_mut()
        .flat_map(|attempt| &mut attempt.sources)
    {
        *name = copies[name.as_str()].name.clone();
    }
    let mut files: Vec<ProgramFile> = sources
        .iter()
        .map(|file| copies[&*file.name].clone())
        .collect();
    for (alias, meant) in &plan.aliases {
        files.push(ProgramFile {
            name: alias.clone(),
            ..copies[meant.as_str()].clone()
        });
    }
    let main_copy = &copies[&*main.source.name];
    let is_interpreted = main_copy.recoding != Recoding::None
        && language
            .commands
            .run
            .iter()
            .any(|word| word.contains("{main}"));
    let named: Vec<_> = kept
        .iter()
        .map(|&file| (file, &*copies[&*file.source.name].name))
        .collect();
    let run_folder = run_folder(main, &named, is_interpreted);
    let (main, work) = (
        main_copy.name.clone(),
        copies[&*work.unwrap_or(main).source.name].name.clone(),
    );
    Ok(Program {
        main,
        work,
        run_folder,
        language,
        files,
        folders: Default::default(),
        plan,
        streams: Default::default(),
        driver: None,
    })
}

/// The student's file is built even if the driver finds nothing in it, so that its own errors come first.
fn build_with(plan: &mut Plan, driver: &Surveyed, work: &Surveyed, own: Option<Plan>) {
    let name = &work.source.name;
    let is_included = |import: &String| import.eq_ignore_ascii_case(work.source.base_name());
    if !driver.source.outline().imports.iter().any(is_included) {
        for attempt in plan
            .attempts
            .iter_mut()
            .filter(|attempt| !attempt.sources.contains(name))
        {
            attempt.sources.insert(0, name.clone());
        }
    }
    // Python's calls load the file by its path, so only its own plan knows what it imports.
    if let Some(own) = own.filter(|_| work.source.can_run_directly()) {
        plan.imports.extend(own.imports);
        plan.environment.extend(own.environment);
    }
}

fn copy_of(file: &Surveyed, is_alone: bool) -> ProgramFile {
    let Source { name, support, .. } = &file.source;
    let usual_name = match (&file.kind, is_alone) {
        (FileKind::Jar(..), _) | (_, false) => name.clone(),
        _ => [LONE_STEM, &text::split_extension(name).1]
            .join(".")
            .trim_end_matches('.')
            .to_owned(),
    };
    ProgramFile::of(
        file,
        support
            .and_then(|own| own.required_file_name(&file.source, is_alone))
            .unwrap_or(usual_name),
    )
}

fn language_of(main: &Surveyed) -> Result<Arc<Language>, Obstacle> {
    let main_file = ["{main}".to_owned()];
    match &main.kind {
        FileKind::Source(language) => Ok(language.clone()),
        FileKind::Script(interpreter, arguments) => {
            let command = [
                &[trusted_interpreter(interpreter)?],
                &arguments[..],
                &main_file,
            ]
            .concat();
            Ok(Arc::new(Language::plain("script", command)))
        }
        FileKind::Jar(java, _) => {
            let mut already_built = Language::clone(java);
            already_built.commands.build.clear();
            Ok(Arc::new(already_built))
        }
        FileKind::Unsupported { obstacle, .. } => Err(obstacle.clone()),
        _ => Ok(Arc::new(Language::plain("binary", main_file.into()))),
    }
}

/// A tool's files become readable, so a student may name only the system's tools and well-known interpreters.
fn trusted_interpreter(name: &str) -> Result<String, Obstacle> {
    let in_system = ["/usr/bin", "/bin"]
        .iter()
        .map(|folder| Path::new(folder).join(name))
        .find(|path| path.is_file());
    match in_system {
        _ if name.starts_with("fleetgrade") => Err(Obstacle::RunsTheGrader),
        Some(path) => Ok(path.display().to_string()),
        None if ["bash", "zsh", "perl", "ruby", "node", "lua", "php"].contains(&name) => {
            Ok(name.to_owned())
        }
        None => Err(Obstacle::MissingInterpreter(name.to_owned())),
    }
}
