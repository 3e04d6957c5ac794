//! Checks the subjects of a rule against a program's *reading*, which is what the language's own
//! tools say about its code.
//!
//! A subject is a name such as `sorted`, or a construct such as `@loop`. A *sighting* is a place
//! where the code has a subject. A penalty needs certainty. Anything less is only a suspicion.

use super::call_graph::{Follow, reached_pieces, recursive_calls};
use crate::languages::{Meaning, Place, RECURSION, Reading, Role, Use};

/// These characters separate the parts of a qualified name, as in `Arrays.sort` and `std::sort`.
const NAME_SEPARATORS: [char; 2] = ['.', ':'];
const HEADER_ENDINGS: [&str; 2] = [".h", ".hpp"];

pub struct SourceCheck<'a> {
    reading: &'a Reading,
    is_surely_reached: Vec<bool>,
    may_be_reached: Vec<bool>,
    /// Whether code that the reading lacks may call any piece, as a `test-command` may.
    pub has_unread_callers: bool,
}

pub enum SourceRuling<'a> {
    Kept,
    /// The places are those of a forbidden subject. A required subject that is missing has none.
    Broken(Vec<&'a Place>),
    /// The code at this place may or may not use the subject.
    Unclear(&'a Place),
    /// The code has something like `eval`, which could use any subject.
    Hidden(&'a Use),
}

struct Sighting<'a> {
    piece: usize,
    place: &'a Place,
    meaning: Meaning,
}

impl<'a> SourceCheck<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        Self {
            reading,
            is_surely_reached: reached_pieces(reading, Follow::Certain),
            may_be_reached: reached_pieces(reading, Follow::Possible),
            has_unread_callers: false,
        }
    }

    /// What the student defined is allowed, even if it has a forbidden name.
    pub fn check_forbidden(&self, subject: &str) -> SourceRuling<'a> {
        let mut sightings = self.sightings(subject);
        sightings.retain(|sighting| !matches!(sighting.meaning, Meaning::Own | Meaning::Unlikely));
        sightings.retain(|sighting| self.may_count(sighting.piece));

        let mut certain_places: Vec<&Place> = sightings
            .iter()
            .filter(|sighting| {
                sighting.meaning == Meaning::Outside && self.surely_counts(sighting.piece)
            })
            .map(|sighting| sighting.place)
            .collect();
        // Several uses on one line are one breach.
        certain_places.dedup();
        if !certain_places.is_empty() {
            return SourceRuling::Broken(certain_places);
        }
        self.suspicion(&sightings, |piece| self.may_count(piece))
            .unwrap_or(SourceRuling::Kept)
    }

    /// Dead code cannot meet a requirement.
    pub fn check_required(&self, subject: &str) -> SourceRuling<'a> {
        let mut sightings = self.sightings(subject);
        sightings.retain(|sighting| self.may_be_reached[sighting.piece] || self.has_unread_callers);
        if sightings.iter().any(|sighting| {
            self.may_be_reached[sighting.piece]
                && matches!(sighting.meaning, Meaning::Outside | Meaning::Own)
        }) {
            return SourceRuling::Kept;
        }
        self.suspicion(&sightings, |piece| self.may_be_reached[piece])
            .unwrap_or(SourceRuling::Broken(Vec::new()))
    }

    fn surely_counts(&self, piece: usize) -> bool {
        self.reading.pieces[piece].role != Role::Spare || self.is_surely_reached[piece]
    }

    fn may_count(&self, piece: usize) -> bool {
        self.surely_counts(piece) || self.may_be_reached[piece]
    }

    /// The first of the sightings, or else the first place where a piece that counts hides names.
    fn suspicion(
        &self,
        sightings: &[Sighting<'a>],
        counts: impl Fn(usize) -> bool,
    ) -> Option<SourceRuling<'a>> {
        if let Some(sighting) = sightings.first() {
            return Some(SourceRuling::Unclear(sighting.place));
        }
        self.uses()
            .filter(|&(piece, name_use)| name_use.meaning == Meaning::Hiding && counts(piece))
            .map(|(_, name_use)| name_use)
            .min_by_key(|name_use| &name_use.place)
            .map(SourceRuling::Hidden)
    }

    /// The sightings of a subject, in the order of their places.
    fn sightings(&self, subject: &str) -> Vec<Sighting<'a>> {
        let mut sightings = Vec::new();
        for (piece, name_use) in self.uses() {
            if name_use.meaning != Meaning::Hiding && has_name(name_use, subject) {
                sightings.push(Sighting {
                    piece,
                    place: &name_use.place,
                    meaning: name_use.meaning,
                });
            }
        }
        if subject == RECURSION {
            for (follow, meaning) in [
                (Follow::Certain, Meaning::Outside),
                (Follow::Possible, Meaning::Unclear),
            ] {
                for (piece, place) in recursive_calls(self.reading, follow) {
                    sightings.push(Sighting {
                        piece,
                        place,
                        meaning,
                    });
                }
            }
        }
        sightings.sort_by_key(|sighting| sighting.place);
        sightings
    }

    fn uses(&self) -> impl Iterator<Item = (usize, &'a Use)> {
        let pieces = self.reading.pieces.iter().enumerate();
        pieces.flat_map(|(index, piece)| piece.uses.iter().map(move |name_use| (index, name_use)))
    }
}

/// The names under which a reading may list a subject, such as `std::sort` and `sort`.
pub fn names_of(subject: &str) -> Vec<&str> {
    let mut names = vec![subject];
    names.extend(qualifier_and_name(subject).map(|(_, name)| name));
    names
}

/// The subject `Arrays.sort` matches `java.util.Arrays.sort`, but not `Collections.sort`.
fn has_name(name_use: &Use, subject: &str) -> bool {
    if name_use.name == subject {
        return true;
    }
    let Some((qualifier, name)) = qualifier_and_name(subject) else {
        return false;
    };
    let qualifiers = &name_use.qualifiers;
    name_use.name == name
        && (qualifiers.is_empty() || qualifiers.iter().any(|known| known == qualifier))
}

/// The last two parts of a qualified name. A header such as `string.h` is not one.
fn qualifier_and_name(subject: &str) -> Option<(&str, &str)> {
    if HEADER_ENDINGS
        .iter()
        .any(|ending| subject.ends_with(ending))
    {
        return None;
    }
    let mut parts_from_the_end = subject
        .rsplit(NAME_SEPARATORS)
        .filter(|part| !part.is_empty());
    let name = parts_from_the_end.next()?;
    Some((parts_from_the_end.next()?, name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::LinkKind;

    fn place(line: usize) -> Place {
        let file = "main".to_owned();
        Place { file, line }
    }

    fn use_of(name: &str, qualifiers: &[&str], meaning: Meaning) -> Use {
        Use {
            name: name.to_owned(),
            qualifiers: qualifiers.iter().map(|&word| word.to_owned()).collect(),
            place: place(1),
            meaning,
        }
    }

    /// Says how `sum` fares when it is forbidden and when it is required. It is used in one piece,
    /// to which the program's entry has this link.
    fn rulings(link: Option<LinkKind>, role: Role, meaning: Meaning) -> String {
        let mut reading = Reading::default();
        let entry = reading.add_piece(Role::Entry);
        let piece = reading.add_piece(role);
        reading.pieces[piece].uses.push(use_of("sum", &[], meaning));
        if let Some(kind) = link {
            reading.link(entry, piece, kind, None);
        }
        let check = SourceCheck::new(&reading);
        let rulings = [check.check_forbidden("sum"), check.check_required("sum")];
        let words = rulings.map(|ruling| match ruling {
            SourceRuling::Kept => "kept",
            SourceRuling::Broken(_) => "broken",
            SourceRuling::Unclear(_) | SourceRuling::Hidden(_) => "doubt",
        });
        words.join(" ")
    }

    #[test]
    fn only_what_is_certain_breaks_a_rule() {
        let calls = Some(LinkKind::Calls);
        let may_call = Some(LinkKind::MayCall);
        for (link, role, meaning, expected) in [
            (calls, Role::Ordinary, Meaning::Outside, "broken kept"),
            (calls, Role::Ordinary, Meaning::Own, "kept kept"),
            (calls, Role::Ordinary, Meaning::Unclear, "doubt doubt"),
            (calls, Role::Ordinary, Meaning::Unlikely, "kept doubt"),
            (calls, Role::Ordinary, Meaning::Hiding, "doubt doubt"),
            (None, Role::Ordinary, Meaning::Outside, "broken broken"),
            (None, Role::Spare, Meaning::Outside, "kept broken"),
            (None, Role::Spare, Meaning::Hiding, "kept broken"),
            (may_call, Role::Spare, Meaning::Outside, "doubt kept"),
            (calls, Role::Spare, Meaning::Outside, "broken kept"),
        ] {
            assert_eq!(
                rulings(link, role, meaning),
                expected,
                "{link:?} {role:?} {meaning:?}"
            );
        }
    }

    #[test]
    fn a_qualified_subject_needs_its_qualifier_where_one_is_known() {
        let sort_in = |qualifiers| use_of("sort", qualifiers, Meaning::Outside);
        assert!(has_name(&sort_in(&["Arrays"]), "java.util.Arrays.sort"));
        assert!(has_name(&sort_in(&["std"]), "std::sort"));
        assert!(has_name(&sort_in(&["items"]), "sort"));
        assert!(has_name(&sort_in(&[]), "Arrays.sort"));
        assert!(!has_name(&sort_in(&["Collections"]), "Arrays.sort"));
        assert!(!has_name(&use_of("h", &[], Meaning::Outside), "string.h"));
    }
}
