//! Finds the Java Development Kit behind the `java` or `javac` on `PATH`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::languages::installation::{Installation, ask_tool};

/// Finds the real executable behind `tool_on_path`, its version, and the folders that it must read.
pub fn locate(tool_on_path: &Path) -> Result<Installation> {
    let jdk_home = find_jdk_home(tool_on_path)?;

    // The JDK's `release` file has a line such as `JAVA_VERSION="17.0.2"`.
    let release_text = files::read_document(&jdk_home.join("release")).unwrap_or_default();
    let version = release_text
        .lines()
        .find_map(|line| line.strip_prefix("JAVA_VERSION="))
        .unwrap_or_default()
        .trim_matches('"');
    // Java 8 calls itself `1.8.0`, and an early build has a version such as `26-ea`.
    let mut version_parts = version.trim_start_matches("1.").split(['.', '-']);
    let major_version = version_parts.next().unwrap_or_default();

    // Linux distributions keep the JDK's settings in folders such as `/etc/java-17-openjdk`.
    let mut settings_folders = files::entries(Path::new("/etc")).unwrap_or_default();
    settings_folders.retain(|path| files::name_of(path).starts_with("java"));

    // The JDK's own executable is preferred, because the tool on `PATH` may be only a wrapper
    // script.
    let tool_in_jdk = jdk_home.join("bin").join(files::name_of(tool_on_path));
    // A home that was not found is an empty path, which is not absolute.
    let is_home_known = jdk_home.is_absolute();
    let executable = if is_home_known && tool_in_jdk.is_file() {
        tool_in_jdk
    } else {
        tool_on_path.to_owned()
    };

    Ok(Installation {
        // The whole `release` file is included, so that any update of the JDK changes the version.
        version: format!("Java {version}\n{release_text}"),
        major_version: major_version.parse().ok(),
        readable_paths: settings_folders,
        ..Installation::new(executable)
    })
}

/// The top folder of the JDK that a tool belongs to. The path is empty if that cannot be found.
fn find_jdk_home(tool: &Path) -> Result<PathBuf> {
    // Usually the tool is a link to `HOME/bin/java`.
    let real_tool = tool.canonicalize()?;
    let bin_folder = files::folder_of(&real_tool);
    let likely_home = files::folder_of(bin_folder);
    if likely_home.join("release").is_file() {
        return Ok(likely_home.to_owned());
    }

    // Otherwise the tool is a wrapper script, so we ask the JVM where its home is. `javac` needs
    // the prefix `-J` on an option that is meant for its JVM.
    let prefix = if tool.ends_with("javac") { "-J" } else { "" };
    let show_properties = format!("{prefix}-XshowSettings:properties");
    let show_version = format!("{prefix}-version");
    // `ask_tool` runs the tool, and returns what it prints.
    let properties = ask_tool(tool, &[&show_properties, &show_version]).unwrap_or_default();
    let home = properties
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "))
        .unwrap_or_default();
    Ok(PathBuf::from(home))
}
