//! Rust, as one crate that needs no others.

mod signs;

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::languages::checks::Checks;
use crate::languages::obstacle::Obstacle;
use crate::languages::signs::Signs;
use crate::languages::support::{
    Commands, Installation, Outline, Plan, Source, Support, Value, ask,
};
use crate::languages::syntax::{Syntax, children};
use crate::languages::usage::Dialect;

const BUILD: &str =
    "rustc -O --edition {edition} --crate-name main -C strip=debuginfo {main} -o {binary}";

pub const DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    functions: &["function_item"],
    types: &["impl_item", "trait_item", "struct_item", "enum_item"],
    imports: &["use_declaration"],
    binders: &[
        ("let_declaration", "pattern"),
        ("parameter", "pattern"),
        ("for_expression", "pattern"),
        ("match_arm", "pattern"),
        ("let_condition", "pattern"),
        ("closure_parameters", ""),
        ("field_declaration", "name"),
    ],
    accesses: &[
        ("field_expression", "value", "field"),
        ("scoped_identifier", "path", "name"),
    ],
    loops: &["for_expression", "while_expression", "loop_expression"],
    is_global: |_, node| {
        node.kind() == "static_item"
            && children(node)
                .iter()
                .any(|own| own.kind() == "mutable_specifier")
    },
    is_trial: |_, _| false,
    has_overloads: false,
};

pub struct Rust;

impl Support for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn defaults(&self) -> Commands {
        Commands::new("rs", BUILD, "{binary}").with_large_stack("-Clink-arg=")
    }

    fn known_program(&self) -> Option<&'static str> {
        Some("fn main() { println!(\"ok\"); }\n")
    }

    fn locate(&self, found: &Path, _: &[String]) -> Result<Installation> {
        let sysroot = ask(found, &["--print", "sysroot"])?;
        let real = Path::new(sysroot.lines().next().unwrap_or_default()).join("bin/rustc");
        let real = if real.is_file() {
            real
        } else {
            found.to_owned()
        };
        let linker =
            which::which("cc").map_err(|_| anyhow!("rustc links with cc; install a C compiler"))?;
        Ok(Installation {
            version: ask(&real, &["--version"])?,
            helpers: vec![linker],
            ..Installation::at(real)
        })
    }

    fn outline(&self, text: &str) -> Outline {
        let syntax = Syntax::parse(tree_sitter_rust::LANGUAGE, text);
        let has_main = syntax
            .of_kind("function_item")
            .any(|item| syntax.field(item, "name") == "main");
        Outline {
            has_main,
            mentions: syntax.identifiers(),
            ..Outline::default()
        }
    }

    fn signs(&self) -> Option<&'static Signs> {
        Some(&signs::SIGNS)
    }

    fn checks(&self) -> Checks {
        Checks {
            flags: vec!["-Coverflow-checks=on", "-Cdebuginfo=1", "-Cstrip=none"],
            ..Checks::default()
        }
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&DIALECT)
    }

    fn beside_driver(&self, text: &str, _: &str) -> Option<String> {
        let syntax = Syntax::parse(tree_sitter_rust::LANGUAGE, text);
        let is_main = |item: &tree_sitter::Node| {
            item.kind() == "function_item" && syntax.field(*item, "name") == "main"
        };
        syntax.without(syntax.top_level().into_iter().filter(is_main))
    }

    fn is_used_as_module(&self, stem: &str, user: &Outline) -> bool {
        user.mentions.contains(stem)
    }

    fn is_build_script(&self, name: &str) -> bool {
        name == "build.rs"
    }

    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let placeholders = [("{edition}", Value::Text(edition(main, files)?))].into();
        Ok(Plan {
            placeholders,
            ..Plan::trying(&[&[main]], &[])
        })
    }
}

/// A Cargo project keeps its own edition.
fn edition(main: &Source, files: &[&Source]) -> Result<String, Obstacle> {
    let manifest_name = main
        .name
        .strip_suffix("src/main.rs")
        .map(|project| format!("{project}Cargo.toml"));
    let manifest = files
        .iter()
        .find(|file| Some(&file.name) == manifest_name.as_ref());
    let Some(manifest) = manifest.and_then(|file| file.text.parse::<toml::Table>().ok()) else {
        return Ok("2021".to_owned());
    };
    if let Some(crates) = manifest.get("dependencies").and_then(toml::Value::as_table)
        && !crates.is_empty()
    {
        return Err(Obstacle::NeedsCrates(crates.keys().cloned().collect()));
    }
    let setting = |key| manifest.get("package")?.get(key)?.as_str();
    let is_used = |name: &str| main.text.contains(&format!("{}::", name.replace('-', "_")));
    if files.iter().any(|file| file.name.ends_with("src/lib.rs"))
        && setting("name").is_some_and(is_used)
    {
        return Err(Obstacle::OwnLibraryCrate);
    }
    Ok(setting("edition")
        .filter(|year| year.parse::<u16>().is_ok())
        .unwrap_or("2015")
        .to_owned())
}
