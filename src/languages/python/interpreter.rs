//! Asks the Python on `PATH` where it really is, and which packages it has.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::languages::installation::{Installation, ask_tool};

/// Makes Python describe itself, with one fact on each line. The facts are its version, four
/// paths, the names of all the installed packages, and then each folder that holds packages.
const DESCRIBE_SCRIPT: &str = r#"
import os, site, sys
print("Python", sys.version.replace("\n", " "))
print(sys.executable, sys.base_prefix, site.getuserbase(), site.getusersitepackages(), sep="\n")
folders = [path for path in sys.path if path.endswith("-packages") and os.access(path, os.R_OK)]
print(ascii(sorted({name for path in folders for name in os.listdir(path)} - {"__pycache__"})))
print(*folders, sep="\n")
"#;

/// Runs Python to learn its real path, its version and its packages.
pub fn locate(tool_on_path: &Path) -> Result<Installation> {
    // `-E` makes Python ignore the teacher's environment variables, such as `PYTHONPATH`.
    let description = ask_tool(tool_on_path, &["-E", "-c", DESCRIBE_SCRIPT])?;
    let lines: Vec<&str> = description.lines().collect();
    let [
        version,
        executable,
        base_prefix,
        user_base,
        user_site_packages,
        installed_packages,
        ref package_folders @ ..,
    ] = lines[..]
    else {
        bail!(
            "{} does not answer as Python 3 does",
            tool_on_path.display()
        );
    };

    // `base_prefix` is where Python is installed. The two `user_` paths are where `pip install
    // --user` puts packages.
    let standard_library = Path::new(base_prefix).join("lib");
    let library_folders = package_folders
        .iter()
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .collect();

    Ok(Installation {
        // The packages are a part of the version, since installing one can change a verdict.
        version: format!("{version}\n{installed_packages}"),
        readable_paths: vec![standard_library, PathBuf::from(user_site_packages)],
        library_folders,
        user_package_folders: vec![PathBuf::from(user_site_packages)],
        environment: vec![
            ("PYTHONUSERBASE", user_base.to_owned()),
            // A fixed seed keeps the order of a set of strings the same in every run.
            ("PYTHONHASHSEED", "0".to_owned()),
            ("PYTHONUTF8", "1".to_owned()),
        ],
        ..Installation::new(PathBuf::from(executable))
    })
}
