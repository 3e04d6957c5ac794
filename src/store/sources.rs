//! Fills the folder that `--sources` names with a copy of each student's graded files, for a tool
//! that looks for plagiarism.
//!
//! A ledger records the hash of each copy, which shows when the teacher has edited one. Students
//! choose the names of these files, so the names are not trusted: the ledger is JSON, each name is
//! checked to lie inside the folder, and a file is removed only if its hash is the recorded one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file_stems::file_stems;
use super::history::History;
use super::ledger::{EditPolicy, Ledger, hash_on_disk};
use crate::files::{self, Batch, DATA_LIMIT};
use crate::log::Log;
use crate::text;
use crate::tree::NamedFile;

const LEDGER_FILE: &str = ".fleetgrade-sources.json";
/// Older releases of fleetgrade listed their copies here, one on each line. A student could forge a
/// line with a newline in a file name, so the list is never read. Its presence only shows that
/// fleetgrade filled the folder.
const OLD_LIST_OF_COPIES: &str = ".fleetgrade-sources";
/// The subfolder for backups. It is hidden, so that `DIR/*` in a shell matches only students.
const HISTORY_FOLDER: &str = ".history";

const MAX_PRINTED_NAME_LENGTH: usize = 120;

pub struct SourcesFolder<'a> {
    path: PathBuf,
    ledger: Ledger,
    /// Whether copies that the teacher has edited may be overwritten, as `--force` allows.
    edit_policy: EditPolicy,
    log: &'a dyn Log,
}

/// The files to copy for one student.
pub struct StudentSources<'a> {
    pub id: &'a str,
    /// This is `None` for a student who was not graded this time. Their earlier copies stay.
    pub files: Option<Vec<NamedFile>>,
}

impl<'a> SourcesFolder<'a> {
    /// Checks that fleetgrade may fill the folder. This is called before grading, to fail early.
    pub fn open(
        path: &Path,
        submissions_folder: &Path,
        edit_policy: EditPolicy,
        log: &'a dyn Log,
    ) -> Result<Self> {
        let is_among_submissions =
            std::path::absolute(path)?.starts_with(std::path::absolute(submissions_folder)?);
        ensure!(
            !is_among_submissions,
            "{} would be taken for a student next time; name a folder outside the submissions",
            path.display()
        );
        files::ensure_writable(path)?;

        let was_filled_before =
            path.join(LEDGER_FILE).exists() || path.join(OLD_LIST_OF_COPIES).exists();
        ensure!(
            was_filled_before || files::entries(path)?.is_empty(),
            "{} holds files that --sources did not write; name a new folder",
            path.display()
        );

        let ledger = Ledger::read(&path.join(LEDGER_FILE))?;
        Ok(Self {
            path: path.to_owned(),
            ledger,
            edit_policy,
            log,
        })
    }

    /// Checks that no copy of these students' files was edited. This too is called before grading.
    pub fn check_for_edits(&self, ids: &[&str]) -> Result<()> {
        // `file_stems` turns each id into a name that is safe for a folder.
        let student_folders: BTreeSet<String> = file_stems(ids).into_iter().collect();
        let mut edited_names = Vec::new();
        for name in self.ledger.hashes.keys() {
            if student_folders.contains(student_folder_of(name)) && self.is_edited(name) {
                edited_names.push(name.clone());
            }
        }
        self.fail_unless_edits_may_be_overwritten(&edited_names)
    }

    /// Copies the students' files into the folder, and removes the copies that are now obsolete.
    pub fn write(mut self, students: &[StudentSources]) -> Result<()> {
        let ids: Vec<&str> = students.iter().map(|student| student.id).collect();
        let mut originals_by_copy_name = BTreeMap::new();
        let mut ungraded_folders = BTreeSet::new();
        for (student, folder) in students.iter().zip(file_stems(&ids)) {
            let Some(files) = &student.files else {
                ungraded_folders.insert(folder);
                continue;
            };
            for file in files {
                let copy_name = format!("{folder}/{}", file.name);
                originals_by_copy_name.insert(copy_name, file.path.as_path());
            }
        }
        self.refuse_or_back_up_edits(&originals_by_copy_name)?;

        // Obsolete copies are removed first. An old file `s01/src` would block a new
        // `s01/src/main.c`.
        let earlier_names: Vec<String> = self.ledger.hashes.keys().cloned().collect();
        for name in earlier_names {
            let is_still_needed = originals_by_copy_name.contains_key(&name)
                || ungraded_folders.contains(student_folder_of(&name));
            if !is_still_needed {
                self.remove_unless_edited(&name)?;
            }
        }

        let mut batch = Batch::default();
        for (name, original) in originals_by_copy_name {
            let content = files::read(original, DATA_LIMIT)?;
            batch.add(&files::join_inside(&self.path, &name)?, &content)?;
            self.ledger.hashes.insert(name, files::hash([content]));
        }
        let ledger_json = serde_json::to_vec_pretty(&self.ledger)?;
        batch.add(&self.path.join(LEDGER_FILE), &ledger_json)?;
        batch.commit()
    }

    /// Fails if a copy that the teacher has edited would be overwritten. With `--force`, such
    /// copies are backed up instead.
    fn refuse_or_back_up_edits(
        &self,
        originals_by_copy_name: &BTreeMap<String, &Path>,
    ) -> Result<()> {
        let mut possibly_edited = Vec::new();
        for (name, original) in originals_by_copy_name {
            let copy = files::join_inside(&self.path, name)?;
            let would_change = copy.is_file() && hash_on_disk(&copy) != hash_on_disk(original);
            if would_change && self.is_edited(name) {
                possibly_edited.push(name.clone());
            }
        }
        if possibly_edited.is_empty() {
            return Ok(());
        }

        // Older releases recorded no hashes, so every copy that they wrote looks edited. In a
        // folder that such a release filled, only a copy with a recorded hash is surely edited.
        // The other copies are backed up too, but they do not make the command fail.
        let mut surely_edited = possibly_edited.clone();
        if self.path.join(OLD_LIST_OF_COPIES).exists() {
            surely_edited.retain(|name| self.ledger.hashes.contains_key(name));
        }
        self.fail_unless_edits_may_be_overwritten(&surely_edited)?;

        let backup = History::new(&self.path, HISTORY_FOLDER).back_up(&possibly_edited)?;
        self.log.warn(&format!(
            "--sources replaces copies that may be edited. They are kept in {}",
            backup.display()
        ));
        Ok(())
    }

    /// Takes a copy out of the ledger, and deletes it unless the teacher has edited it.
    fn remove_unless_edited(&mut self, name: &str) -> Result<()> {
        let copy = files::join_inside(&self.path, name)?;
        if copy.is_file() && !self.is_edited(name) {
            fs::remove_file(&copy)
                .with_context(|| format!("cannot remove the earlier {}", copy.display()))?;
            self.remove_empty_parents(&copy);
        }
        self.ledger.hashes.remove(name);
        Ok(())
    }

    fn remove_empty_parents(&self, file: &Path) {
        for parent in file.ancestors().skip(1) {
            if parent == self.path {
                break;
            }
            // `remove_dir` fails on a folder that still has files. Such a folder should stay, so
            // the error is ignored.
            let _ = fs::remove_dir(parent);
        }
    }

    fn is_edited(&self, name: &str) -> bool {
        self.ledger.is_edited(&self.path, name)
    }

    fn fail_unless_edits_may_be_overwritten(&self, edited_names: &[String]) -> Result<()> {
        let printable_names = edited_names
            .iter()
            .map(|name| text::one_line(name, MAX_PRINTED_NAME_LENGTH));
        ensure!(
            edited_names.is_empty() || self.edit_policy == EditPolicy::Overwrite,
            "in {}, these files were edited or are not fleetgrade's: {}. No copy was overwritten. \
             Move them away, name a new folder for --sources, or add --force",
            self.path.display(),
            text::list(printable_names)
        );
        Ok(())
    }
}

/// The student's folder in the name of a copy: `s01/src/main.c` gives `s01`.
fn student_folder_of(copy_name: &str) -> &str {
    copy_name.split('/').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use tempfile::{TempDir, tempdir};

    use super::*;
    use crate::log::SilentLog;

    /// Opens `sources` in the folder, for the submissions in `class`.
    fn open(folder: &TempDir) -> SourcesFolder<'static> {
        let sources = folder.path().join("sources");
        let class = folder.path().join("class");
        SourcesFolder::open(&sources, &class, EditPolicy::Refuse, &SilentLog).unwrap()
    }

    fn write(folder: &TempDir, name: &str, text: &str) {
        files::write(&folder.path().join(name), text.as_bytes()).unwrap();
    }

    fn read(folder: &TempDir, name: &str) -> String {
        fs::read_to_string(folder.path().join(name)).unwrap()
    }

    /// Fills `sources` for a class whose only student, `s01`, has one file.
    fn copy_submission(folder: &TempDir, name: &str) -> Result<()> {
        let file = NamedFile {
            name: name.to_owned(),
            path: folder.path().join("class/s01").join(name),
        };
        open(folder).write(&[StudentSources {
            id: "s01",
            files: Some(vec![file]),
        }])
    }

    /// A folder in which `s01` has handed in this file, and the file has been copied.
    fn folder_with_copy_of(name: &str) -> TempDir {
        let folder = tempdir().unwrap();
        write(&folder, &format!("class/s01/{name}"), "first version");
        copy_submission(&folder, name).unwrap();
        folder
    }

    #[test]
    fn an_edited_copy_is_refused_before_its_student_is_graded() {
        let folder = folder_with_copy_of("main.c");
        write(&folder, "sources/s01/main.c", "my own words");
        assert!(open(&folder).check_for_edits(&["s01"]).is_err());
        assert!(open(&folder).check_for_edits(&["s02"]).is_ok());
    }

    #[test]
    fn a_new_version_replaces_an_unedited_copy() {
        let folder = folder_with_copy_of("main.c");
        write(&folder, "class/s01/main.c", "second version");
        copy_submission(&folder, "main.c").unwrap();
        assert_eq!(read(&folder, "sources/s01/main.c"), "second version");
    }

    #[test]
    fn a_copy_stays_if_its_new_version_cannot_be_read() {
        let folder = folder_with_copy_of("main.c");
        fs::remove_file(folder.path().join("class/s01/main.c")).unwrap();
        assert!(copy_submission(&folder, "main.c").is_err());
        assert_eq!(read(&folder, "sources/s01/main.c"), "first version");
    }

    #[test]
    fn a_file_can_take_the_name_of_an_earlier_folder() {
        let folder = folder_with_copy_of("work/main.c");
        fs::remove_dir_all(folder.path().join("class/s01/work")).unwrap();
        write(&folder, "class/s01/work", "second version");
        copy_submission(&folder, "work").unwrap();
        assert_eq!(read(&folder, "sources/s01/work"), "second version");
    }

    #[test]
    fn an_edit_that_agrees_with_the_new_version_needs_no_backup() {
        let folder = folder_with_copy_of("main.c");
        write(&folder, "sources/s01/main.c", "second version");
        write(&folder, "class/s01/main.c", "second version");
        copy_submission(&folder, "main.c").unwrap();
        assert!(!folder.path().join("sources/.history").exists());
    }

    #[test]
    fn a_file_that_the_teacher_added_is_not_replaced_by_a_copy() {
        let folder = folder_with_copy_of("main.c");
        write(&folder, "sources/s01/notes.c", "my own words");
        write(&folder, "class/s01/notes.c", "the student's words");
        let error = copy_submission(&folder, "notes.c").unwrap_err();
        assert!(error.to_string().contains("s01/notes.c"));
        assert_eq!(read(&folder, "sources/s01/notes.c"), "my own words");
    }

    #[test]
    fn an_obsolete_copy_that_is_already_deleted_is_no_error() {
        let folder = folder_with_copy_of("main.c");
        fs::remove_file(folder.path().join("sources/s01/main.c")).unwrap();
        let no_students = &[];
        assert!(open(&folder).write(no_students).is_ok());
    }
}
