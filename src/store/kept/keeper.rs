//! Takes hand-ins into a results folder, and gives them out again.
//!
//! New hand-ins are written before the results that refer to them, and nothing is ever removed. So
//! a command that is killed cannot leave results whose hand-ins are missing.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::pack::{Pack, is_pack};
use super::record::{Receipt, Record};
use crate::files::{self, DOCUMENT_LIMIT};
use crate::log::Log;
use crate::results::Results;
use crate::sandbox::{TemporaryFolder, Workspace};
use crate::store::history::folder_with_history;
use crate::submission::{HandIn, HandIns, Note, Owner, Submission};
use crate::tree::NamedFile;

pub const KEPT_FOLDER: &str = "kept-hand-ins";

pub fn roster_copy_in(results_folder: &Path) -> PathBuf {
    let kept_folder = folder_with_history(results_folder).join(KEPT_FOLDER);
    kept_folder.join("roster.csv")
}

pub struct Keeper {
    results_folder: PathBuf,
    /// The packs that are undamaged, with the oldest first.
    packs: Vec<Pack>,
    records_by_key: HashMap<String, Record>,
    held_hashes: HashSet<String>,
    /// The hand-ins that `save` will write.
    new_receipts: Vec<Receipt>,
    /// The temporary folders of the files that were given out. They are deleted with the keeper.
    restored_folders: Vec<TemporaryFolder>,
}

impl Keeper {
    pub fn open(results_folder: &Path, log: &dyn Log) -> Result<Self> {
        let mut keeper = Self {
            results_folder: folder_with_history(results_folder).to_owned(),
            packs: Vec::new(),
            records_by_key: HashMap::new(),
            held_hashes: HashSet::new(),
            new_receipts: Vec::new(),
            restored_folders: Vec::new(),
        };
        for path in keeper.pack_paths() {
            match Pack::open(&path)? {
                Some(pack) => keeper.add_pack(pack),
                None => log.warn(&format!(
                    "{} is damaged, so its hand-ins are not read. Restore it, or remove it and grade \
                     them into this folder again",
                    path.display()
                )),
            }
        }
        Ok(keeper)
    }

    /// Whether the folder holds the hand-in of this key with all its files.
    pub fn holds(&self, key: &str) -> bool {
        let Some(record) = self.records_by_key.get(key) else {
            return false;
        };
        let mut hashes = record.files.iter().map(|file| &file.hash);
        hashes.all(|hash| self.held_hashes.contains(hash))
    }

    /// Whether the hand-in that counts for this owner can be given out.
    pub fn holds_work_of(&self, owner: &Owner) -> bool {
        let counted = owner.hand_ins.counted();
        counted.is_some_and(|hand_in| self.holds(&hand_in.key))
    }

    /// A pack that is newer than the results' last download, and none of whose hand-ins they know.
    pub fn unfinished_pack(&self, results: &Results) -> Option<&Path> {
        let mut is_added_by_key = HashMap::new();
        for hand_in in results
            .owners()
            .iter()
            .flat_map(|owner| owner.hand_ins.all())
        {
            is_added_by_key.insert(hand_in.key.clone(), hand_in.is_added);
        }
        for pack in self.packs.iter().rev() {
            let mut hand_ins = pack.hand_ins.iter();
            match hand_ins.find_map(|hand_in| is_added_by_key.get(&hand_in.key)) {
                None => return Some(&pack.path),
                Some(true) => {}
                Some(false) => return None,
            }
        }
        None
    }

    /// Takes in a student's hand-in from a download. It comes to count only if its files differ from
    /// those of their last one. Returns a warning if that may not be what the teacher means.
    pub fn receive_own(
        &mut self,
        receipt: Receipt,
        source_name: &str,
        hand_ins: &mut HandIns,
    ) -> Option<&'static str> {
        let is_same = |earlier: &HandIn| self.has_same_files(earlier, &receipt);
        let mut own_hand_ins = hand_ins.all().iter().filter(|hand_in| !hand_in.is_added);
        let has_come_before = own_hand_ins.any(is_same);

        let mut warning = None;
        if hand_ins.latest_own().is_some_and(is_same) {
            hand_ins.renew_latest_own(&receipt.key);
        } else if has_come_before && hand_ins.counts_added() {
            // An old download must not undo what the teacher has added since.
            return None;
        } else {
            if has_come_before {
                warning = Some("the download has an earlier hand-in again, which now counts");
            } else if hand_ins.counts_added() {
                warning =
                    Some("the download has new files, which take the place of those you added");
            }
            let is_added = false;
            hand_ins.push(HandIn::new(&receipt.key, source_name, is_added));
        }
        self.take_in(receipt);
        warning
    }

    /// Takes in a hand-in that the teacher gives with `--as`, which then counts. If it is the student's
    /// own once more, that one counts again, with its time.
    pub fn receive_added(&mut self, receipt: Receipt, file_name: &str, hand_ins: &mut HandIns) {
        if let Some(earlier) = hand_ins.latest_own()
            && self.holds(&earlier.key)
            && self.has_same_files(earlier, &receipt)
        {
            hand_ins.push(earlier.clone());
            return;
        }
        let is_added = true;
        hand_ins.push(HandIn::new(&receipt.key, file_name, is_added));
        self.take_in(receipt);
    }

    fn has_same_files(&self, earlier: &HandIn, receipt: &Receipt) -> bool {
        let earlier_record = self.records_by_key.get(&earlier.key);
        earlier.key == receipt.key
            || earlier_record.is_some_and(|record| record.has_same_files(&receipt.record))
    }

    /// Writes the hand-ins that were taken in.
    pub fn save(&mut self) -> Result<()> {
        if self.new_receipts.is_empty() {
            return Ok(());
        }
        let folder = self.results_folder.join(KEPT_FOLDER);
        let numbers = self
            .pack_paths()
            .into_iter()
            .filter_map(|path| pack_number(&path));
        let number = numbers.max().unwrap_or(0).saturating_add(1);
        let receipts = std::mem::take(&mut self.new_receipts);
        let pack = Pack::write(&folder, number, &receipts, self.held_hashes.clone()).with_context(
            || {
                format!(
                    "cannot write the hand-ins in {}, so nothing was graded or changed",
                    folder.display()
                )
            },
        )?;
        self.add_pack(pack);
        Ok(())
    }

    /// Keeps a copy of the roster, for the day when the teacher has cleared their downloads.
    pub fn save_roster(&self, roster: &Path) -> Result<()> {
        // A pipe cannot be read a second time.
        if !roster.is_file() {
            return Ok(());
        }
        let copy = roster_copy_in(&self.results_folder);
        files::write(&copy, &files::read(roster, DOCUMENT_LIMIT)?)
    }

    /// An owner's submission as their download gave it, but with no files until `restore` is called.
    pub fn submission_of(&self, stored_owner: &Owner) -> Submission {
        let mut submission = Submission::empty(stored_owner.clone());
        if let Some(hand_in) = stored_owner.hand_ins.latest_own()
            && let Some(record) = self.records_by_key.get(&hand_in.key)
        {
            submission.owner.name.clone_from(&record.origin.name);
            submission.owner.origin = record.origin.clone();
            submission.arrival = record.arrival;
        }
        submission
    }

    /// Gives each submission the files of the hand-in that counts for its owner.
    pub fn restore(
        &mut self,
        submissions: Vec<&mut Submission>,
        workspace: &Workspace,
    ) -> Result<()> {
        if submissions.is_empty() {
            return Ok(());
        }
        let folder = workspace.create_folder()?;
        let mut paths_by_hash: HashMap<&str, Vec<PathBuf>> = HashMap::new();
        for (submission_index, submission) in submissions.into_iter().enumerate() {
            let Some(record) = self.counted_record(&submission.owner) else {
                submission.files.clear();
                submission.read_error = Some(format!(
                    "the hand-in is no longer in {KEPT_FOLDER}/; grade it into this folder again"
                ));
                continue;
            };
            take_over_record(submission, record);
            for (file_index, file) in record.files.iter().enumerate() {
                // The records may come from somebody else, so their names are checked.
                files::join_inside(&folder, &file.name)?;
                let mut path = folder.join(format!("{submission_index}-{file_index}"));
                // `[entries]` may call a file by the name that a platform gave it.
                if let Some(downloaded_name) = &file.downloaded_name {
                    fs::create_dir(&path)?;
                    path = files::join_inside(&path, downloaded_name)?;
                }
                paths_by_hash
                    .entry(&file.hash)
                    .or_default()
                    .push(path.clone());
                let name = file.name.clone();
                submission.files.push(NamedFile { name, path });
            }
        }
        self.extract(&paths_by_hash)?;
        self.restored_folders.push(folder);
        Ok(())
    }

    fn counted_record(&self, owner: &Owner) -> Option<&Record> {
        let key = &owner.hand_ins.counted()?.key;
        self.records_by_key.get(key).filter(|_| self.holds(key))
    }

    fn extract(&self, paths_by_hash: &HashMap<&str, Vec<PathBuf>>) -> Result<()> {
        let write_copies = |hash: &str, content: &[u8]| {
            for path in &paths_by_hash[hash] {
                fs::write(path, content)?;
            }
            Ok(())
        };
        for pack in &self.packs {
            pack.extract(|hash| paths_by_hash.contains_key(hash), write_copies)
                .with_context(|| format!("cannot unpack {}", pack.path.display()))?;
        }
        Ok(())
    }

    fn take_in(&mut self, receipt: Receipt) {
        if !self.holds(&receipt.key) {
            self.new_receipts.push(receipt);
        }
    }

    fn add_pack(&mut self, pack: Pack) {
        self.held_hashes.extend(pack.file_hashes().cloned());
        for hand_in in &pack.hand_ins {
            self.records_by_key
                .insert(hand_in.key.clone(), hand_in.record.clone());
        }
        self.packs.push(pack);
    }

    fn pack_paths(&self) -> Vec<PathBuf> {
        // There is no such folder before the first grading.
        let mut paths = files::entries(&self.results_folder.join(KEPT_FOLDER)).unwrap_or_default();
        paths.retain(|path| is_pack(path));
        paths
    }
}

fn pack_number(path: &Path) -> Option<usize> {
    files::name_of(path).split_once('-')?.0.parse().ok()
}

/// Replaces all that a submission says about its files.
fn take_over_record(submission: &mut Submission, record: &Record) {
    submission.files.clear();
    submission.read_error.clone_from(&record.read_error);
    submission.notes.retain(|note| *note == Note::NotOnRoster);
    submission.notes.splice(0..0, record.notes.clone());
}
