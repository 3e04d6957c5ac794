//! Notes about what the grader chose or left out on a student's behalf while reading their files.

use super::platform::Layout;

/// Something that the teacher, and usually the student, should be told about a submission.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// This name in an archive was too long for a disk, so it was shortened.
    Shortened(String),
    /// The student handed in several times, and the attempt of `date` was taken.
    TookLatestAttempt {
        date: String,
        earlier_dates: Vec<String>,
    },
    /// An archive has several entries of this name, and the last was taken.
    TookLastEntry(String),
    /// The file of this name was left out.
    LeftOut(String, Omission),
    /// The download is from this platform, but the submission is not named in the platform's way.
    StrayName(Layout),
    /// The submission belongs to nobody on the teacher's list of the class.
    NotOnRoster,
    /// In an assignment of several problems, `file` was graded for `problem`, although its name is
    /// not the one that was asked for.
    TookForProblem { file: String, problem: String },
    /// The file of this name was tried for a problem, but does not seem to be meant for it.
    DoesNotFit(String),
}

/// Why a file was left out.
#[derive(Clone, Copy, Debug, PartialEq)]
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
