//! Notes about what the grader chose or left out on a student's behalf while reading their files.

use serde::{Deserialize, Serialize};

use super::hand_ins::CountingReason;
use super::platform::Layout;

/// Something that the teacher, and usually the student, should be told about a submission.
///
/// A results folder stores notes with its hand-ins, so these names must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// This name in an archive was too long for a disk, so it was shortened.
    Shortened(String),
    /// The student submitted several times. The latest attempt, made on `date`, was graded.
    TookLatestAttempt {
        date: String,
        earlier_dates: Vec<String>,
    },
    /// An archive has several entries of this name, and the last was taken.
    TookLastEntry(String),
    /// The file of this name was left out.
    LeftOut(String, Omission),
    /// The class's submissions were downloaded from the given course platform, such as Moodle. But
    /// this submission's name does not follow that platform's pattern.
    StrayName(Layout),
    /// The submission belongs to nobody on the teacher's list of the class.
    NotOnRoster,
    /// In an assignment of several problems, `file` was graded for `problem`, although its name is
    /// not the one that was asked for.
    TookForProblem { file: String, problem: String },
    /// In an assignment of several problems, the file of this name was tried as the program for one
    /// problem, but does not seem to be meant for that problem.
    DoesNotFit(String),
    /// The hand-in that counts came in the download or the added file of this name.
    TookHandIn(String, CountingReason),
}

/// Why a file was left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Omission {
    /// It is a symbolic link in a zip file.
    Link,
    /// It is an entry of a tar file that is neither a plain file nor a folder.
    SpecialFile,
    /// It is a symbolic link in a folder, and does not lead to a file in that folder.
    LinkToElsewhere,
    /// Its path in an archive leads out of the archive, as `../main.c` does.
    PathLeadsOut,
}

impl Note {
    /// Whether the note belongs in the student's feedback. The teacher sees every note.
    pub fn concerns_student(&self) -> bool {
        !matches!(self, Self::StrayName(_) | Self::NotOnRoster)
    }
}
