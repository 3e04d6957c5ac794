//! Puts a program together around its main file.

use std::path::Path;
use std::sync::Arc;

use super::survey::{Kind, Surveyed, split_extension};
use super::{Selection, lookup};
use crate::compile::language::{Family, Language, Languages};
use crate::compile::program::{Form, LONE_STEM, Program, ProgramFile};
use crate::compile::syntax;
use crate::text;

pub fn program(main: &Surveyed, files: &[Surveyed], languages: &Languages) -> Selection {
    let name = text::one_line(&main.handed_in_as, 80);
    match assemble(main, files, languages) {
        Ok(program) => Selection::Program(Box::new(program)),
        Err(remedy) => Selection::Undecided(format!("{name} {remedy}")),
    }
}

fn assemble(main: &Surveyed, files: &[Surveyed], languages: &Languages) -> Result<Program, String> {
    let language = language_of(main, languages)?;
    let is_needed = |file: &&Surveyed| match file.kind {
        Kind::Leftover | Kind::Binary | Kind::Unsupported { .. } => file.name == main.name,
        _ => true,
    };
    let kept: Vec<&Surveyed> = files.iter().filter(is_needed).collect();
    let name_in_copy = |file: &Surveyed| match file.family() {
        Some(Family::Java) => java_name(file, &kept),
        _ if kept.len() == 1 => {
            [LONE_STEM, &split_extension(&file.name).1].join(".").trim_end_matches('.').to_owned()
        }
        _ => file.name.clone(),
    };
    let describe = |file: &&Surveyed| ProgramFile {
        name: name_in_copy(file),
        handed_in_as: file.handed_in_as.clone(),
        path: file.path.clone(),
        hash: file.hash.clone(),
        form: match &file.kind {
            Kind::Source(language) => Form::of_source(language.family, &file.text),
            Kind::Script(..) | Kind::Header => Form::NoUtf16,
            _ => Form::Bytes,
        },
    };
    let mut attempts: Vec<Vec<String>> = companions(main, &kept)
        .into_iter()
        .map(|others| [main].into_iter().chain(others).map(name_in_copy).collect())
        .collect();
    attempts.dedup();
    let is_lone_cpp = language.family == Family::Cpp && attempts[0].len() == 1;
    let alias = |(name, file)| ProgramFile { name, ..describe(&file) };
    Ok(Program {
        files: kept
            .iter()
            .map(describe)
            .chain(lookup::header_aliases(&kept).into_iter().map(alias))
            .collect(),
        import_root: lookup::import_root(main),
        main: name_in_copy(main),
        attempts,
        data: lookup::data_files(&kept),
        class: main_class(main, &language)?,
        edition: if language.family == Family::Rust { rust_edition(main, files)? } else { String::new() },
        leading_includes: if is_lone_cpp { syntax::leading_includes(&main.text) } else { Vec::new() },
        language,
    })
}

fn language_of(main: &Surveyed, languages: &Languages) -> Result<Arc<Language>, String> {
    let run_by = |name: &str, run: Vec<String>| Arc::new(Language::new(name, run));
    match &main.kind {
        Kind::Source(language) => Ok(language.clone()),
        Kind::Script(interpreter, arguments) => {
            let command = [&[trusted_interpreter(interpreter)?], &arguments[..], &["{main}".to_owned()]];
            Ok(run_by("script", command.concat()))
        }
        Kind::Jar(_) => {
            let java = languages.of_family(Family::Java).ok_or("needs Java")?;
            Ok(Arc::new(Language { build: Vec::new(), ..(**java).clone() }))
        }
        Kind::Unsupported { remedy, .. } => Err(remedy.clone()),
        _ => Ok(run_by("binary", vec!["{main}".to_owned()])),
    }
}

/// A tool's files become readable, so a student may name only the system's tools and well-known interpreters.
fn trusted_interpreter(name: &str) -> Result<String, String> {
    let in_system =
        ["/usr/bin", "/bin"].iter().map(|folder| Path::new(folder).join(name)).find(|path| path.is_file());
    match in_system {
        _ if name.starts_with("fleetgrade") => Err("asks to be run by fleetgrade itself".to_owned()),
        Some(path) => Ok(path.display().to_string()),
        None if ["bash", "zsh", "perl", "ruby", "node", "lua", "php"].contains(&name) => Ok(name.to_owned()),
        None => Err(format!(
            "needs `{}`, which is not in /usr/bin; install it, or add the language to fleetgrade.toml",
            text::one_line(name, 40)
        )),
    }
}

/// The sets of other files to compile with the main one, best first. Folders often hold old drafts
/// that do not compile, so the last set is empty.
fn companions<'a>(main: &Surveyed, files: &[&'a Surveyed]) -> Vec<Vec<&'a Surveyed>> {
    let those = |keep: &dyn Fn(&Surveyed) -> bool| -> Vec<&Surveyed> {
        files.iter().copied().filter(|file| file.name != main.name && keep(file)).collect()
    };
    let is_helper =
        |file: &Surveyed| file.family().is_some_and(|family| !syntax::has_main(family, &file.text));
    match main.family() {
        Some(family @ (Family::C | Family::Cpp)) => {
            let included: Vec<String> =
                files.iter().flat_map(|file| syntax::local_includes(&file.text)).collect();
            let is_linked = |file: &Surveyed| {
                (file.family() == Some(family) || file.family() == Some(Family::C))
                    && is_helper(file)
                    && !included.iter().any(|name| name.rsplit('/').next() == Some(file.base_name()))
            };
            let has_header = |file: &Surveyed| {
                let is_its_header =
                    |name: &String| split_extension(name).0.rsplit('/').next() == Some(file.stem());
                is_linked(file) && included.iter().any(is_its_header)
            };
            let is_in_use = |file: &Surveyed| is_linked(file) && !file.is_test() && !file.is_spare_copy();
            vec![those(&is_linked), those(&is_in_use), those(&has_header), Vec::new()]
        }
        Some(Family::Java) => {
            let is_code = |file: &Surveyed| {
                file.family() == Some(Family::Java) && !file.is_test() && file.stem() != "module-info"
            };
            let is_mentioned = |file: &Surveyed| is_code(file) && main.text.contains(file.stem());
            vec![
                those(&is_code),
                those(&|file| is_code(file) && is_helper(file)),
                those(&|file| is_code(file) && is_helper(file) && !file.is_spare_copy()),
                those(&is_mentioned),
                Vec::new(),
            ]
        }
        Some(Family::Python) => {
            vec![those(&|file| {
                file.family() == main.family() && main.imports.iter().any(|name| name == file.stem())
            })]
        }
        _ => vec![those(&|file| {
            file.family().is_some() && split_extension(&file.name).1 == split_extension(&main.name).1
        })],
    }
}

/// `javac` wants a file named after its public class, and platforms and students rename files.
fn java_name(file: &Surveyed, files: &[&Surveyed]) -> String {
    let class = syntax::java_outline(&file.text).public_class.unwrap_or_else(|| file.stem().to_owned());
    let wanted = format!("{}{class}.java", file.folder());
    let is_contested = files.len() > 1 && wanted != file.name;
    if is_contested { format!("{}.renamed/{class}.java", file.name) } else { wanted }
}

pub fn is_class(class: &str, wanted: &str) -> bool {
    class == wanted || class.ends_with(&format!(".{wanted}"))
}

fn main_class(main: &Surveyed, language: &Language) -> Result<String, String> {
    let classes = match &main.kind {
        Kind::Jar(class) => vec![class.clone()],
        _ if language.family == Family::Java => syntax::java_outline(&main.text).main_classes,
        _ => return Ok(String::new()),
    };
    let public = syntax::java_outline(&main.text).public_class;
    let wanted = [language.main_class.as_deref(), public.as_deref(), Some("Main")].into_iter().flatten();
    let preferred = wanted.filter_map(|wanted| classes.iter().find(|class| is_class(class, wanted))).next();
    match (preferred, &classes[..]) {
        (Some(class), _) | (None, [class]) if !class.is_empty() => Ok(class.clone()),
        (_, [] | [_]) => Ok(public.unwrap_or_else(|| "Main".to_owned())),
        _ => Err(format!(
            "has several classes with main: {}; set main-class in [languages.java]",
            text::list(&classes)
        )),
    }
}

fn rust_edition(main: &Surveyed, files: &[Surveyed]) -> Result<String, String> {
    let manifest_name = main.name.strip_suffix("src/main.rs").map(|project| format!("{project}Cargo.toml"));
    let manifest = files.iter().find(|file| Some(&file.name) == manifest_name.as_ref());
    let Some(manifest) = manifest.and_then(|file| file.text.parse::<toml::Table>().ok()) else {
        return Ok("2021".to_owned());
    };
    let dependencies =
        manifest.get("dependencies").and_then(toml::Value::as_table).filter(|table| !table.is_empty());
    if let Some(dependencies) = dependencies {
        let names = text::one_line(text::list(dependencies.keys()), 80);
        return Err(format!("needs the crates {names}; build it yourself and grade the binary"));
    }
    let package = manifest.get("package");
    let setting = |key| package.and_then(|package| package.get(key)?.as_str());
    let uses_own_library = |name: &str| main.text.contains(&format!("{}::", name.replace('-', "_")));
    if files.iter().any(|file| file.name.ends_with("src/lib.rs"))
        && setting("name").is_some_and(uses_own_library)
    {
        return Err("uses its own library crate; build it yourself and grade the binary".to_owned());
    }
    Ok(setting("edition").filter(|year| year.parse::<u16>().is_ok()).unwrap_or("2015").to_owned())
}
