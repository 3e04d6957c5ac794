//! Helps with files: it reads them within a size limit, writes them whole or not at all, lists
//! folders, and hashes content.

use std::cmp::Ordering;
use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempPath};

use crate::text;

pub const MIB: u64 = 1024 * 1024;
/// The most that one input, answer or results file may hold.
pub const DATA_LIMIT: u64 = 1024 * MIB;
/// The most that a settings file or a spreadsheet may hold.
pub const DOCUMENT_LIMIT: u64 = 32 * MIB;
/// The number of hexadecimal digits that are kept of a hash.
pub const HASH_LENGTH: usize = 32;
/// These permissions let everybody read and write, until the user's umask narrows them.
const ORDINARY_FILE_MODE: u32 = 0o666;
pub const DRAFT_PREFIX: &str = ".fleetgrade-draft-";
/// A file name in a message is cut off at this many characters.
const MAX_QUOTED_NAME_LENGTH: usize = 120;

/// Reads a whole file, or refuses it if it has more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    let size = file.metadata().with_context(cannot_read)?.len();
    read_within(file, size, limit).with_context(cannot_read)
}

/// Reads a stream to its end, or refuses it if it has more than `limit` bytes.
/// `expected_size` is 0 where the size is not known beforehand.
pub fn read_within(source: impl Read, expected_size: u64, limit: u64) -> Result<Vec<u8>> {
    let too_large = || anyhow!("it is larger than the limit of {} MiB", limit / MIB);
    if expected_size > limit {
        return Err(too_large());
    }

    // The spare byte lets the last read find the end without growing the buffer.
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    // Reading one byte past the limit shows whether the stream is too large.
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Reads an input or an answer, without a byte order mark and with LF line ends.
pub fn read_normalised(path: &Path) -> Result<Vec<u8>> {
    read(path, DATA_LIMIT).map(text::normalise)
}

/// Reads a settings file or a problem's statement as text, whatever its encoding and line ends.
pub fn read_document(path: &Path) -> Result<String> {
    let bytes = text::normalise(read(path, DOCUMENT_LIMIT)?);
    let (document, _encoding) = text::decode(&bytes);
    Ok(document)
}

/// Reads a YAML file. A file that is missing or says nothing gives the default value.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    let document = read_document(path)?;
    if document.lines().all(is_empty_yaml_line) {
        return Ok(T::default());
    }
    serde_saphyr::from_str(&document).map_err(|error| anyhow!("{}: {error}", path.display()))
}

fn is_empty_yaml_line(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('#') || line == "---"
}

/// Reads a JSON file that fleetgrade wrote. The file's field `format` is its version number. A file
/// from a newer release, whose number is above `newest_format`, is refused.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, newest_format: u32) -> Result<T> {
    let bytes = text::to_utf8(read(path, DATA_LIMIT)?);
    let damaged = || {
        format!(
            "{} is not as fleetgrade wrote it; restore it or move it away",
            path.display()
        )
    };
    parse_versioned(&bytes, path, newest_format, damaged)
}

/// Parses such JSON, which came from `path`. `damaged` words the error for JSON that does not fit.
pub fn parse_versioned<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    newest_format: u32,
    damaged: impl Fn() -> String,
) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }

    // Only the format number is read at first, since the other fields of a newer format may not
    // parse.
    let version: Version = serde_json::from_slice(bytes).with_context(&damaged)?;
    check_format(path, version.format, newest_format)?;
    serde_json::from_slice(bytes).with_context(damaged)
}

/// Refuses a file whose format is newer than this release can read.
pub fn check_format(path: &Path, format: u32, newest_format: u32) -> Result<()> {
    if format > newest_format {
        bail!(
            "{} has format {format}, and this fleetgrade reads up to format {newest_format}; \
             install a newer fleetgrade",
            path.display()
        );
    }
    Ok(())
}

/// Writes several files together. Each is first written as a draft, which is a temporary file
/// beside its destination. No existing file is replaced until every draft is complete.
#[derive(Default)]
pub struct Batch {
    drafts: Vec<Draft>,
}

struct Draft {
    /// The temporary file, which is deleted if the batch is dropped.
    file: TempPath,
    destination: PathBuf,
}

impl Batch {
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let file = write_temporary_file(folder_of(path), bytes)
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.drafts.push(Draft {
            file: file.into_temp_path(),
            destination: path.to_owned(),
        });
        Ok(())
    }

    /// Renames each draft to its destination.
    pub fn commit(self) -> Result<()> {
        for Draft { file, destination } in self.drafts {
            if let Err(failure) = file.persist(&destination) {
                bail!("cannot write {}: {}", destination.display(), failure.error);
            }
        }
        Ok(())
    }
}

/// Writes one file, whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut batch = Batch::default();
    batch.add(path, bytes)?;
    batch.commit()
}

/// Makes the folder and proves that files can be written there.
pub fn ensure_writable(folder: &Path) -> Result<()> {
    // The trial file is deleted again at once. It holds one byte, so that a full disk is noticed.
    if let Err(error) = write_temporary_file(folder, b"\n") {
        bail!(
            "cannot write in {}: {error}; choose another folder",
            folder.display()
        );
    }
    Ok(())
}

fn write_temporary_file(folder: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    let mut file = create_draft(folder)?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Makes the folder, and in it a temporary file that can be renamed once it is whole.
pub fn create_draft(folder: &Path) -> std::io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        // A temporary file is private by default, but this one will become an ordinary file.
        .permissions(Permissions::from_mode(ORDINARY_FILE_MODE))
        .tempfile_in(folder)
}

/// Removes the drafts that a killed command left in a folder. No other command may be writing there.
pub fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if name_of(&path).starts_with(DRAFT_PREFIX) {
            // A draft that stays does no harm.
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}

/// Joins `name` to `folder`, and refuses a name such as `../x` that would lead out of the folder.
/// Every name that a student chose must come through here.
pub fn join_inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut parts = name.trim_end_matches('/').split('/');
    if parts.any(|part| matches!(part, "" | "." | "..")) {
        bail!(
            "`{}` cannot be the name of a file in {}; rename it",
            text::one_line(name, MAX_QUOTED_NAME_LENGTH),
            folder.display()
        );
    }
    Ok(folder.join(name))
}

/// The folder that holds `path`, which is `.` for a bare file name.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Whether two paths lead to one file.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    if first == second {
        return true;
    }
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

/// The last part of a path, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The entries of a folder, with `case2` before `case10`. Names that start with a dot are left out.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let cannot_list = || format!("cannot list {}", folder.display());
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(cannot_list)? {
        let path = entry.with_context(cannot_list)?.path();
        if !name_of(&path).starts_with('.') {
            paths.push(path);
        }
    }
    paths.sort_by(|first, second| natural_order(&name_of(first), &name_of(second)));
    Ok(paths)
}

/// Orders names as people do, with `case2` before `case10`. Names that differ only in letter case
/// still get a fixed order, so that nothing depends on how the disk lists them.
pub fn natural_order(first: &str, second: &str) -> Ordering {
    natord::compare_ignore_case(first, second).then_with(|| first.cmp(second))
}

/// Hashes a path, so that a stored file can tell two paths apart without revealing either.
pub fn hash_of_path(path: &Path) -> String {
    hash([path.as_os_str().as_encoded_bytes()])
}

/// Hashes a sequence of byte strings to hexadecimal digits.
pub fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        let bytes = part.as_ref();
        // Each part's length is hashed too, so that `["ab", "c"]` and `["a", "bc"]` hash
        // differently.
        hasher.update(&(bytes.len() as u64).to_le_bytes());
        hasher.update(bytes);
    }
    hasher.finalize().to_hex()[..HASH_LENGTH].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_name_that_stays_inside_its_folder_is_joined() {
        let path = join_inside(Path::new("copies"), "a/b..c\n").unwrap();
        assert_eq!(path, Path::new("copies/a/b..c\n"));
    }

    #[test]
    fn no_name_leads_out_of_its_folder() {
        for name in ["", "/", "/etc/a", "..", "a/../../b", "./a"] {
            assert!(join_inside(Path::new("copies"), name).is_err(), "{name}");
        }
    }
}
