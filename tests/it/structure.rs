//! The rules of docs/architecture.md that a program can check.

use crate::lab::in_repository;

/// Each module of `src/` may use only those before it.
const LAYERS: &str = "testing switches text verdict files tree sheet cache compare sandbox compile settings problem cases \
                      submission grade explain report cli";

/// Every source file's path below `src/`, with its text.
fn sources() -> Vec<(String, String)> {
    let root = in_repository("src");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().path().to_owned());
    let rust = paths.filter(|path| path.extension().is_some_and(|end| end == "rs"));
    rust.map(|path| {
        (path.strip_prefix(&root).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    })
    .collect()
}

#[test]
fn data_flows_one_way() {
    let layers: Vec<&str> = LAYERS.split(' ').collect();
    for (path, text) in sources().iter().filter(|(path, _)| !["lib.rs", "main.rs"].contains(&path.as_str())) {
        let own = layers.iter().position(|layer| Some(*layer) == path.split(['/', '.']).next()).unwrap();
        let imports =
            text.split("crate::").skip(1).map(|rest| rest.split_inclusive([':', ';']).next().unwrap());
        for word in imports.flat_map(|import| import.split(|c: char| !c.is_alphanumeric())) {
            assert!(!layers[own + 1..].contains(&word), "{path} uses {word}");
        }
    }
}

#[test]
fn only_the_owning_folder_knows_of_clap_and_of_ships() {
    for (path, text) in sources() {
        assert!(path.starts_with("cli/") || !text.contains("clap"), "{path}");
        assert!(
            path.starts_with("problem/ships/")
                || !["tocat", "enfonsat"].iter().any(|word| text.contains(word)),
            "{path}"
        );
    }
}
