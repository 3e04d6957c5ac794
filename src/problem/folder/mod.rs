//! Problems that lie in a folder: a teacher's own, an ICPC package, or a Jutge problem.

mod checker;
mod cuts;
mod icpc;
mod icpc_groups;
mod icpc_solutions;
mod interactor;
mod jutge;
mod own;
mod workshop;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{About, Problem};
use crate::files;
use crate::settings::Settings;
pub use jutge::jutge_parts;
pub use workshop::Workshop;

macro_rules! example_files {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("example/", $name)))),+] };
}

/// The files that `new` writes.
pub const EXAMPLE: &[(&str, &str)] = example_files!(
    "fleetgrade.toml",
    "statement.md",
    "solution.c",
    "generator.c",
    "validator.c",
    "sample-1.in",
    "sample-1.out",
    "wrong/starts-from-zero.c",
    "wrong/skips-last-number.c"
);

/// Whether the folder says anything about its problem, beyond holding cases.
pub fn describes_problem(folder: &Path) -> bool {
    is_icpc(folder)
        || is_jutge(folder)
        || Settings::beside(folder).is_ok_and(|found| found.is_some_and(|own| own.defines_problem()))
}

fn is_icpc(folder: &Path) -> bool {
    folder.join("problem.yaml").is_file()
}

fn is_jutge(folder: &Path) -> bool {
    folder.join("handler.yml").is_file() || folder.extension().is_some_and(|end| end == "pbm")
}

/// Any folder is a problem: at the least, one of stored cases that are compared.
pub fn open_folder(folder: &Path, workshop: &Arc<Workshop>) -> Result<Arc<dyn Problem>> {
    let folder = folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
    let name = files::name_of(&folder).trim_end_matches(".pbm").to_owned();
    let about = About {
        title: name.clone(),
        file_names: vec![name.clone()],
        name,
        folder: Some(folder.clone()),
        ..About::default()
    };
    let settings = Settings::beside(&folder)?.unwrap_or_default();
    if settings.defines_problem() {
        own::open(about, &settings, workshop)
    } else if is_icpc(&folder) {
        icpc::open(about, &folder, workshop)
    } else if is_jutge(&folder) {
        jutge::open(about, &folder, workshop)
    } else {
        Ok(Arc::new(About { name: settings.name.unwrap_or_default(), case_folder: Some(folder), ..about }))
    }
}

/// A feature of another judge that would change marks, and that we do not have.
fn unsupported(path: &Path, feature: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "{}: fleetgrade does not support {feature}, so it will not grade this problem",
        path.display()
    )
}

/// A YAML number, quoted or not.
fn as_number(value: &serde_json::Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}
