//! What a language's own tools say about a program, in the same form for every language. The
//! teacher's rules about the source are checked against this *reading*.
//!
//! A reading divides the built code into *pieces*, such as functions and global variables. A piece
//! has *uses* of names and constructs, and *links* to other pieces. The readers that are written in
//! Python and in Java print this form as JSON.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub const LOOP: &str = "@loop";
pub const RECURSION: &str = "@recursion";
pub const GLOBAL: &str = "@global";
pub const GOTO: &str = "@goto";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub pieces: Vec<Piece>,
}

/// A piece of the teacher's code or of a library has links, but no uses.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    pub role: Role,
    pub links: Vec<Link>,
    pub uses: Vec<Use>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The piece runs whenever the program does.
    Entry,
    /// What the piece uses is held against the student, even if nothing reaches it.
    Ordinary,
    /// The piece counts only if it is reached. It is trial code, or may be another problem's.
    Spare,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Link {
    /// The other piece, as an index into `Reading::pieces`.
    pub target: usize,
    pub kind: LinkKind,
    /// Where the student's code makes the call. It is `None` in any other code.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    Calls,
    /// Only a run could show whether the target is called, as with a call through a pointer.
    MayCall,
    /// The target is a part of the same program, but is not called here. A variable is needed.
    Needs,
}

/// One place where the student's code has a name, a keyword, a header or a construct.
#[derive(Debug, Serialize, Deserialize)]
pub struct Use {
    pub name: String,
    /// What stands before the name's `.` or `::`, or could stand there, such as the `Math` of
    /// `Math.abs`. If the list is empty, the qualifier is unknown.
    pub qualifiers: Vec<String>,
    pub place: Place,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    /// The language, a library or the teacher defines it.
    Outside,
    /// The student defines it.
    Own,
    /// The tools cannot tell.
    Unclear,
    /// Nothing suggests this use, and nothing rules it out. It only keeps a requirement in doubt.
    Unlikely,
    /// It can reach names that the source does not spell, as `eval` can.
    Hiding,
}

/// A line of one of the student's files, which is named as in the scratch copy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Reading {
    /// Adds an empty piece, and returns its index.
    pub fn add_piece(&mut self, role: Role) -> usize {
        self.pieces.push(Piece {
            role,
            links: Vec::new(),
            uses: Vec::new(),
        });
        self.pieces.len() - 1
    }

    pub fn link(&mut self, piece: usize, target: usize, kind: LinkKind, place: Option<Place>) {
        let link = Link {
            target,
            kind,
            place,
        };
        self.pieces[piece].links.push(link);
    }

    /// Drops the uses that cannot bear on a rule about these names.
    pub fn keep_only(&mut self, names: &BTreeSet<String>) {
        let matters =
            |name_use: &Use| name_use.meaning == Meaning::Hiding || names.contains(&name_use.name);
        for piece in &mut self.pieces {
            piece.uses.retain(matters);
        }
    }

    /// Adds the reading of the program's code in another language.
    pub fn append(&mut self, other: Self) {
        let first_index = self.pieces.len();
        for mut piece in other.pieces {
            for link in &mut piece.links {
                link.target += first_index;
            }
            self.pieces.push(piece);
        }
    }
}
