//! Helps with the languages that are not built in, and that a teacher adds in the settings.

use std::path::{Path, PathBuf};

use super::installation::{Installation, ask_tool};
use super::shims;

/// Finds a tool that no built-in language knows.
pub fn locate(tool_on_path: &Path) -> Installation {
    let mut installation = Installation::new(shims::tool_behind(tool_on_path));
    // Go compiles its library from source, which it keeps in a folder of its own.
    if installation.executable.ends_with("go")
        && let Ok(answer) = ask_tool(&installation.executable, &["env", "GOROOT"])
    {
        let library_folder = answer.lines().next().map(PathBuf::from);
        installation.readable_paths.extend(library_folder);
    }
    installation
}

/// A line of `fleetgrade.toml` that sets up the language of files with this extension.
/// `docs/recipes.md` has the same settings, and a test grades with them.
pub fn suggested_settings(extension: &str) -> Option<&'static str> {
    match extension {
        "js" | "mjs" => Some(
            r#"languages.javascript = { extensions = ["js", "mjs"], run = "node {main}", time-multiplier = 2 }"#,
        ),
        "kt" => Some(
            r#"languages.kotlin = { extensions = ["kt"], build = "kotlinc {sources} -include-runtime -d p.jar", run = "java -XX:+UseSerialGC -Xmn32m -jar p.jar", time-multiplier = 2 }"#,
        ),
        "go" => Some(
            r#"languages.go = { extensions = ["go"], build = "go build -o {binary} {sources}" }"#,
        ),
        _ => None,
    }
}
