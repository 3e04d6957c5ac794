//! A temporary folder that removes itself, whatever a student's program has left in it.

use std::fs::{self, DirEntry, Permissions};
use std::io;
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// With this mode, the owner may read, write and execute, and other users may do nothing.
pub(super) const OWNER_ONLY_MODE: u32 = 0o700;

/// A folder that is removed when this value is dropped.
#[derive(Debug)]
pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    /// Takes charge of a folder that already exists.
    pub(super) fn adopt(path: PathBuf) -> Self {
        Self(path)
    }
}

impl Deref for TemporaryFolder {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        remove_folder(&self.0);
    }
}

/// Removes a folder with all its contents, as far as that is possible.
pub(super) fn remove_folder(path: &Path) {
    let first_attempt = fs::remove_dir_all(path);
    if first_attempt.is_err() {
        // A program can leave folders that have no permissions, or that are nested too deeply to
        // remove. Moving the subfolders cures both, and the removal is then tried again.
        move_subfolders_to_top(path);
        let _ = fs::remove_dir_all(path);
    }
}

/// The entries of a folder. Whatever cannot be read is left out, even if that is the whole folder.
pub(super) fn readable_entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    // `read_dir` gives a `Result` that holds a listing. `into_iter` and `flatten` unwrap the
    // listing, and give no entries for an `Err`.
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(Result::ok)
}

/// Makes every folder below `root` accessible, and moves it directly into `root`. For example,
/// `root/a` becomes `root/.flattened-1`, and `root/a/b` becomes `root/.flattened-2`.
fn move_subfolders_to_top(root: &Path) {
    let _ = make_accessible(root);

    let mut folders_to_search = vec![root.to_owned()];
    let mut subfolder_count = 0;
    while let Some(folder) = folders_to_search.pop() {
        // The listing is finished first, because moving subfolders would disturb it.
        let entries: Vec<DirEntry> = readable_entries(&folder).collect();
        for entry in &entries {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if !is_folder {
                continue;
            }

            subfolder_count += 1;
            let new_path = root.join(format!(".flattened-{subfolder_count}"));
            if move_folder(&entry.path(), &new_path).is_ok() {
                folders_to_search.push(new_path);
            }
        }
    }
}

fn move_folder(old_path: &Path, new_path: &Path) -> io::Result<()> {
    make_accessible(old_path)?;
    fs::rename(old_path, new_path)
}

fn make_accessible(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(OWNER_ONLY_MODE))
}
