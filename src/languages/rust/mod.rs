//! Supports students' programs in Rust. A program must be one crate with no dependencies, which
//! `rustc` builds without Cargo.

mod driven;
mod error_phrases;
mod reading;
mod tampering;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use tree_sitter::Node;

use crate::languages::checks::Checks;
use crate::languages::commands::Commands;
use crate::languages::dialect::Dialect;
use crate::languages::error_phrases::ErrorPhrases;
use crate::languages::escapes::Escapes;
use crate::languages::installation::{Installation, ask_tool};
use crate::languages::obstacle::Obstacle;
use crate::languages::outline::Outline;
use crate::languages::plan::{Plan, TextOrPaths};
use crate::languages::reader::Reader;
use crate::languages::support::{DrivenFiles, LanguageSupport, Source};
use crate::languages::syntax::Syntax;
use crate::languages::tampering::TamperingSign;

const BUILD_COMMAND: &str =
    "rustc -O --edition {edition} --crate-name main -C strip=debuginfo {main} -o {binary}";
const RUN_COMMAND: &str = "{binary}";

/// The Rust edition for a program that is not a Cargo project.
const USUAL_EDITION: &str = "2021";
/// The edition that Cargo takes if a manifest names none.
const CARGO_DEFAULT_EDITION: &str = "2015";

/// Tells which nodes of tree-sitter's Rust grammar are functions, loops and so on.
pub const DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    functions: &["function_item"],
    types: &["impl_item", "trait_item", "struct_item", "enum_item"],
    loops: &["for_expression", "while_expression", "loop_expression"],
    // A self-test is code with which a student tries out their own functions, and which does not
    // run when the teacher's code calls those functions. In Rust that would be the student's
    // `main`. But `adapt_to_driver` below has removed that `main` already, so no node is a
    // self-test.
    is_self_test: |_syntax, _node| false,
    has_overloads: false,
};

pub struct Rust;

impl LanguageSupport for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    /// Collects the facts about one source file that help to tell which file is the program.
    fn outline(&self, text: &str) -> Outline {
        let syntax = Syntax::parse(tree_sitter_rust::LANGUAGE, text);
        let has_main = syntax.nodes().any(|node| is_main_function(&syntax, node));
        Outline {
            has_main,
            mentioned_names: syntax.identifiers(),
            ..Outline::default()
        }
    }

    /// Plans the build. Only the main file is passed to `rustc`, which finds the modules by itself.
    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let edition = match cargo_manifest(main, files) {
            Some(manifest) => {
                check_is_one_crate(&manifest, main, files)?;
                manifest_edition(&manifest).to_owned()
            }
            None => USUAL_EDITION.to_owned(),
        };
        Ok(Plan {
            placeholders: BTreeMap::from([("{edition}", TextOrPaths::Text(edition))]),
            ..Plan::from_sources(&[main])
        })
    }

    fn default_commands(&self) -> Commands {
        let linker_option_prefix = "-Clink-arg=";
        Commands::new("rs", BUILD_COMMAND, RUN_COMMAND).with_large_stack(linker_option_prefix)
    }

    fn smoke_test_program(&self) -> Option<&'static str> {
        Some("fn main() { println!(\"ok\"); }\n")
    }

    /// Finds the real compiler, and the tools that it needs. `ask_tool` runs a tool with the given
    /// arguments, and returns what the tool printed.
    fn locate(&self, tool_on_path: &Path, _command: &[String]) -> Result<Installation> {
        // The `rustc` on `PATH` is usually rustup's launcher. The real compiler is in the sysroot,
        // which is the toolchain's folder.
        let sysroot_output = ask_tool(tool_on_path, &["--print", "sysroot"])?;
        let sysroot = Path::new(sysroot_output.lines().next().unwrap_or_default());
        let mut compiler = sysroot.join("bin/rustc");
        if !compiler.is_file() {
            compiler = tool_on_path.to_owned();
        }

        let linker =
            which::which("cc").map_err(|_| anyhow!("rustc links with cc; install a C compiler"))?;
        Ok(Installation {
            version: ask_tool(&compiler, &["--version"])?,
            // The compiler will start the linker, so the sandbox must let it reach the linker too.
            tools_it_starts: vec![linker],
            ..Installation::new(compiler)
        })
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&DIALECT)
    }

    fn reader(&self) -> Option<&'static Reader> {
        Some(&reading::READER)
    }

    /// A file uses `util.rs` if it mentions `util`, as it does in `mod util;`.
    fn is_used_as_module(&self, stem: &str, outline: &Outline) -> bool {
        outline.mentioned_names.contains(stem)
    }

    fn is_build_script(&self, file_name: &str) -> bool {
        file_name == "build.rs"
    }

    fn adapt_to_driver(&self, file: &Source, files: &DrivenFiles) -> Option<String> {
        driven::adapt(file, files)
    }

    fn escapes(&self) -> Option<&'static Escapes> {
        Some(&tampering::ESCAPES)
    }

    fn tampering_signs(&self, text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
        tampering::signs(text, teacher_files)
    }

    fn error_phrases(&self) -> Option<&'static ErrorPhrases> {
        Some(&error_phrases::ERROR_PHRASES)
    }

    /// With these flags an overflow panics, and a panic shows its line.
    fn diagnostic_checks(&self) -> Checks {
        Checks {
            flags: vec!["-Coverflow-checks=on", "-Cdebuginfo=1", "-Cstrip=none"],
            ..Checks::default()
        }
    }
}

fn is_main_function(syntax: &Syntax, node: Node) -> bool {
    node.kind() == "function_item" && syntax.field_text(node, "name") == "main"
}

/// The parsed `Cargo.toml`, if `main` is the `src/main.rs` of a Cargo project.
fn cargo_manifest(main: &Source, files: &[&Source]) -> Option<toml::Table> {
    let project_folder = main.name.strip_suffix("src/main.rs")?;
    let manifest_name = format!("{project_folder}Cargo.toml");
    let manifest_file = files.iter().find(|file| file.name == manifest_name)?;
    manifest_file.text.parse().ok()
}

/// Refuses a Cargo project that needs other crates, whether dependencies or its own library.
fn check_is_one_crate(
    manifest: &toml::Table,
    main: &Source,
    files: &[&Source],
) -> Result<(), Obstacle> {
    if let Some(dependencies) = manifest.get("dependencies").and_then(toml::Value::as_table)
        && !dependencies.is_empty()
    {
        let crate_names = dependencies.keys().cloned().collect();
        return Err(Obstacle::NeedsCrates(crate_names));
    }

    let has_library = files.iter().any(|file| file.name.ends_with("src/lib.rs"));
    if has_library && let Some(package_name) = package_setting(manifest, "name") {
        // The program uses the library of the package `my-game` by writing `my_game::`.
        let library_name = package_name.replace('-', "_");
        if main.text.contains(&format!("{library_name}::")) {
            return Err(Obstacle::OwnLibraryCrate);
        }
    }
    Ok(())
}

/// The edition that a manifest names. The student's text goes into our build command, so only a
/// number is accepted.
fn manifest_edition(manifest: &toml::Table) -> &str {
    match package_setting(manifest, "edition") {
        Some(year) if year.parse::<u16>().is_ok() => year,
        _ => CARGO_DEFAULT_EDITION,
    }
}

/// One string from the manifest's `[package]` table.
fn package_setting<'a>(manifest: &'a toml::Table, key: &str) -> Option<&'a str> {
    manifest.get("package")?.get(key)?.as_str()
}
