//! Reading within a limit, writing all or nothing, and naming content by its hash.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::text;

pub const MIB: u64 = 1 << 20;
/// The most that one input, answer or results file may hold.
pub const DATA_LIMIT: u64 = 1024 * MIB;
/// The most that a settings file or a spreadsheet may hold.
pub const DOCUMENT_LIMIT: u64 = 32 * MIB;

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let attempt = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_within(file, size, limit)
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}

/// Reads to the end. `expected` is the size where it is known, and 0 where it is not.
pub fn read_within(source: impl Read, expected: u64, limit: u64) -> Result<Vec<u8>> {
    if expected <= limit {
        let mut bytes = Vec::with_capacity(expected as usize + 1);
        if source.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    bail!("it is larger than the limit of {} MiB", limit / MIB)
}

/// An input or an answer in its clean form, however it was saved.
pub fn read_clean(path: &Path) -> Result<Vec<u8>> {
    read(path, DATA_LIMIT).map(text::clean)
}

/// A settings file or a statement as text, however it was saved.
pub fn read_document(path: &Path) -> Result<String> {
    Ok(text::decode(&text::clean(read(path, DOCUMENT_LIMIT)?)).0)
}

/// A YAML file. One that is missing or empty gives the default.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let document = if path.exists() {
        read_document(path)?
    } else {
        String::new()
    };
    if document
        .lines()
        .map(str::trim)
        .all(|line| line.is_empty() || line.starts_with('#') || line == "---")
    {
        return Ok(T::default());
    }
    serde_saphyr::from_str(&document).map_err(|error| anyhow!("{}: {error}", path.display()))
}

/// One of our own JSON files, whose `format` may be at most `newest`.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Head {
        format: u32,
    }
    let bytes = text::to_utf8(read(path, DATA_LIMIT)?);
    let damaged = || {
        format!(
            "{} is not as fleetgrade wrote it; restore it or move it away",
            path.display()
        )
    };
    let head: Head = serde_json::from_slice(&bytes).with_context(damaged)?;
    check_format(path, head.format, newest)?;
    serde_json::from_slice(&bytes).with_context(damaged)
}

pub fn check_format(path: &Path, found: u32, newest: u32) -> Result<()> {
    if found > newest {
        bail!(
            "{} has format {found}, and this fleetgrade reads up to format {newest}; install a newer fleetgrade",
            path.display()
        );
    }
    Ok(())
}

/// Files written beside their destinations. None replaces anything until all are whole.
#[derive(Default)]
pub struct Batch(Vec<(tempfile::TempPath, PathBuf)>);

impl Batch {
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let attempt = || {
            let mut file = draft_in(folder_of(path))?;
            file.write_all(bytes)?;
            anyhow::Ok(file.into_temp_path())
        };
        let draft = attempt().with_context(|| format!("cannot write {}", path.display()))?;
        self.0.push((draft, path.to_owned()));
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(draft, path)| {
            draft
                .persist(&path)
                .map_err(|e| anyhow!("cannot write {}: {}", path.display(), e.error))
        })
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut batch = Batch::default();
    batch.add(path, bytes)?;
    batch.commit()
}

/// Makes the folder and proves that files can be written there.
pub fn ensure_writable(folder: &Path) -> Result<()> {
    let probe = draft_in(folder).and_then(|mut file| file.write_all(b"\n"));
    probe.map_err(|error| {
        anyhow!(
            "cannot write in {}: {error}; choose another folder",
            folder.display()
        )
    })
}

fn draft_in(folder: &Path) -> std::io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(".fleetgrade-draft-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
}

/// The path of `name` in `folder`. A name that a student chose must come through here, so that it cannot lead out.
pub fn below(folder: &Path, name: &str) -> Result<PathBuf> {
    let is_plain = |part: &str| !matches!(part, "" | "." | "..");
    ensure!(
        name.trim_end_matches('/').split('/').all(is_plain),
        "`{}` cannot be the name of a file in {}; rename it",
        text::one_line(name, 120),
        folder.display()
    );
    Ok(folder.join(name))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Whether two paths lead to one file.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The entries of a folder that are not hidden, in natural order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listing.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort_by(|a, b| natural_order(&name_of(a), &name_of(b)));
    Ok(paths)
}

/// 2 before 10. Names that differ are never equal, so the order does not depend on the disk.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    natord::compare_ignore_case(a, b).then_with(|| a.cmp(b))
}

/// Tells places apart without giving them away.
pub fn hash_of_path(path: &Path) -> String {
    hash([path.as_os_str().as_encoded_bytes()])
}

/// A name for a sequence of byte strings; any change to them changes it.
pub fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher
            .update(&(part.as_ref().len() as u64).to_le_bytes())
            .update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_its_folder() {
        let folder = Path::new("copies");
        assert_eq!(
            below(folder, "a/b..c\n").unwrap(),
            Path::new("copies/a/b..c\n")
        );
        for name in ["", "/", "/etc/a", "..", "a/../../b", "./a"] {
            assert!(below(folder, name).is_err(), "{name}");
        }
    }
}
