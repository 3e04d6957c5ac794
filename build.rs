//! Hashes the source, so that the cache never serves what another build of fleetgrade decided.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

/// Feeds the hasher with a file, or with every file below a folder, in a fixed order.
fn feed(hasher: &mut DefaultHasher, path: &Path) -> io::Result<()> {
    if path.is_file() {
        hasher.write(&fs::read(path)?);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    for entry in entries {
        feed(hasher, &entry)?;
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    feed(&mut hasher, Path::new("src"))?;
    println!("cargo::rerun-if-changed=src");
    println!(
        "cargo::rustc-env=FLEETGRADE_SOURCE_HASH={:016x}",
        hasher.finish()
    );
    Ok(())
}
