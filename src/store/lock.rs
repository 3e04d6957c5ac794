//! Locks a results folder, so that only one fleetgrade command writes to it at a time.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::log::Log;
use crate::sandbox::interrupt;

const LOCK_FILE: &str = ".fleetgrade-lock";
const RETRY_INTERVAL: Duration = Duration::from_millis(50);

/// Waits for the folder's lock, which is then held until the returned file is dropped.
///
/// Returns `None` if the lock file cannot be opened. The folder is then read-only, and needs no
/// lock.
pub fn lock_folder(folder: &Path, log: &dyn Log) -> Result<Option<File>> {
    let path = folder.join(LOCK_FILE);
    let Ok(file) = File::options().append(true).create(true).open(path) else {
        return Ok(None);
    };

    // This polls instead of blocking, so that Ctrl-C can end the wait.
    let mut has_announced_wait = false;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) => {}
            Err(error) => {
                return Err(error).with_context(|| {
                    format!("cannot lock {}; choose another folder", folder.display())
                });
            }
        }
        if !has_announced_wait {
            log.note(&format!(
                "waiting for another fleetgrade to finish with {}",
                folder.display()
            ));
            has_announced_wait = true;
        }
        interrupt::check()?;
        std::thread::sleep(RETRY_INTERVAL);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Sender};

    use super::*;
    use crate::log::SilentLog;

    /// Sends each note to another thread.
    struct NoteSender(Sender<String>);

    impl Log for NoteSender {
        fn note(&self, message: &str) {
            self.0.send(message.to_owned()).unwrap();
        }

        fn warn(&self, _: &str) {}
    }

    #[test]
    fn a_wait_for_the_folder_is_announced_once() {
        let folder = tempfile::tempdir().unwrap();
        let first_lock = lock_folder(folder.path(), &SilentLog).unwrap();
        let (sender, notes) = mpsc::channel();
        let path = folder.path().to_owned();
        let second_command = std::thread::spawn(move || lock_folder(&path, &NoteSender(sender)));

        let first_note = notes.recv_timeout(Duration::from_secs(10)).unwrap();
        // The second command gets the time to try again, and so to repeat its note.
        std::thread::sleep(3 * RETRY_INTERVAL);
        drop(first_lock);
        second_command.join().unwrap().unwrap();

        assert!(first_note.starts_with("waiting for another fleetgrade"));
        assert_eq!(notes.try_iter().count(), 0);
    }
}
