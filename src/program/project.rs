//! A submission that the student's own build makes into a program.

use std::sync::Arc;

use super::fitting::Fitter;
use super::kind::FileKind;
use super::recipe::{ProjectCommands, Recipe};
use super::run_folder::RunFolder;
use super::survey::Surveyed;
use super::value::{Program, ProgramFile};
use crate::languages::{Language, Plan, Recoding, Source};

const BUILD_FILES: &[&str] = &[
    "makefile",
    "gnumakefile",
    "cmakelists.txt",
    "cargo.toml",
    "pom.xml",
    "build.sh",
];

/// `None` if there is no code.
pub fn project(
    commands: &ProjectCommands,
    recipe: &Recipe,
    fitter: &Fitter,
    files: &[&Surveyed],
) -> Option<Program> {
    let (handed_in, mut files) = (files, files.to_vec());
    // A binary that was handed in proves nothing, and `make` would take it for up to date.
    files.retain(|file| {
        !matches!(
            file.kind,
            FileKind::Leftover
                | FileKind::Binary
                | FileKind::Unsupported {
                    is_source: false,
                    ..
                }
        )
    });
    let folder = project_folder(commands, &files)?;
    let all = fitter.with_provided(&folder, &files);
    let inside: Vec<(&str, &Surveyed)> = all
        .iter()
        .filter_map(|file| Some((file.source.name.strip_prefix(&folder)?, file)))
        .collect();
    let is_code = |file: &Surveyed| !file.is_teachers && file.kind.rank().is_some();
    let merit = |(_, file): &&(&str, &Surveyed)| {
        (
            recipe.submit.matches(&file.source.name),
            file.is_source(),
            file.source.outline().has_main,
        )
    };
    let (entry, _) = inside
        .iter()
        .filter(|(_, file)| is_code(file))
        .rev()
        .max_by_key(merit)?;

    let mut language = Language::plain("project", commands.run.clone());
    language.commands.build.clone_from(&commands.build);
    for used in inside.iter().filter_map(|(_, file)| file.language()) {
        language.also_use(used);
    }
    let copy = |(name, file): &(&str, &Surveyed)| {
        let own = ProgramFile::of(file, (*name).to_owned());
        ProgramFile {
            recoding: if is_build_file(&file.source) {
                Recoding::Clean
            } else {
                own.recoding
            },
            ..own
        }
    };
    let sources = inside
        .iter()
        .filter(|(_, file)| file.is_source())
        .map(|(name, _)| (*name).to_owned());
    let mut plan = Plan::from_source_lists(&[&[]], &[]);
    plan.attempts[0].sources = sources.collect();
    // Archives and repositories lose empty folders, and so has the removal of the binaries.
    let builds = || {
        inside
            .iter()
            .map(|(_, file)| &file.source)
            .filter(|own| is_build_file(own))
    };
    let usual = ["obj/", "bin/"]
        .into_iter()
        .filter(|name| builds().any(|own| own.text.contains(name)));
    let emptied = handed_in
        .iter()
        .filter_map(|file| file.source.folder().strip_prefix(&folder));
    let makes_its_own = builds().any(|own| own.text.contains("mkdir"));
    Some(Program {
        folders: usual
            .chain(emptied)
            .filter(|_| !makes_its_own)
            .map(str::to_owned)
            .collect(),
        language: Arc::new(language),
        files: inside.iter().map(copy).collect(),
        main: (*entry).to_owned(),
        work: (*entry).to_owned(),
        plan,
        run_folder: RunFolder {
            is_built: true,
            ..RunFolder::default()
        },
        streams: recipe.streams.clone(),
        driver: None,
    })
}

/// The outermost folder with a file that the commands name or a build reads; or else the one around all the code.
fn project_folder(commands: &ProjectCommands, files: &[&Surveyed]) -> Option<String> {
    let words: Vec<&str> = commands
        .build
        .iter()
        .chain(&commands.run)
        .map(|word| word.trim_start_matches("./"))
        .collect();
    let folder_of = |file: &&Surveyed| {
        let name = &file.source.name;
        if is_build_file(&file.source) {
            return Some(file.source.folder().to_owned());
        }
        let named = words.iter().find_map(|word| name.strip_suffix(word));
        named
            .filter(|folder| folder.is_empty() || folder.ends_with('/'))
            .map(str::to_owned)
    };
    if let Some(folder) = files
        .iter()
        .filter_map(folder_of)
        .min_by_key(|folder| folder.matches('/').count())
    {
        return Some(folder);
    }
    let code: Vec<&str> = files
        .iter()
        .filter(|file| file.kind.rank().is_some())
        .map(|file| file.source.folder())
        .collect();
    let first = code.first()?;
    let ends = first.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    ends.map(|end| &first[..end])
        .find(|folder| code.iter().all(|own| own.starts_with(folder)))
        .map(str::to_owned)
}

fn is_build_file(file: &Source) -> bool {
    BUILD_FILES.contains(&file.base_name().to_lowercase().as_str())
}
