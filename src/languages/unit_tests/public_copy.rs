//! Makes the *public copy* of the teacher's tests, which a kit holds and public tests run against.
//!
//! Every test that is not public is left out, and so is whatever only those tests name: their
//! helpers, their tables of values and their imports. Anything else stays, since a public test might
//! depend on it.

use std::collections::BTreeSet;

use super::members::{Member, MemberKind};
use super::support::{TestFile, TestSupport};
use crate::text::{base_name, split_extension};

/// Where a test stands in the teacher's files.
pub struct TestName<'a> {
    pub file: &'a str,
    /// The class that the test runs in, after any classes around that one.
    pub classes: &'a [String],
    /// This is empty for a doctest of a whole file.
    pub function: &'a str,
}

/// The source of each test, without its indentation. It is empty if other code generates the test.
pub fn sources_of_tests(
    support: &dyn TestSupport,
    files: &[TestFile],
    tests: &[TestName],
) -> Vec<String> {
    let parts = Parts::new(support, files);
    tests.iter().map(|test| source_of(test, &parts)).collect()
}

fn source_of(test: &TestName, parts: &Parts) -> String {
    let Some(&(file_index, member_index)) = parts.definitions_of(test).first() else {
        return String::new();
    };
    let text = &parts.files[file_index].text;
    let code = parts.members_by_file[file_index][member_index].code.clone();
    let line_start = text[..code.start]
        .rfind('\n')
        .map_or(0, |offset| offset + 1);
    let is_alone_on_line = text[line_start..code.start].trim().is_empty();
    let start = if is_alone_on_line {
        line_start
    } else {
        code.start
    };
    textwrap::dedent(&format!("{}\n", &text[start..code.end]))
}

pub fn public_copy(
    support: &dyn TestSupport,
    files: &[TestFile],
    public_tests: &[TestName],
) -> Vec<TestFile> {
    let mut parts = Parts::new(support, files);
    parts.remove_tests_but(public_tests);
    while parts.remove_unused_members() {}

    let mut copies = Vec::new();
    for (file_index, file) in files.iter().enumerate() {
        let mut own_tests = public_tests.iter().filter(|test| test.file == file.name);
        let is_kept = |path: &[&str]| own_tests.clone().any(|test| test.path() == path);
        let documents = support.only_documents(file, &is_kept);
        copies.push(TestFile {
            name: file.name.clone(),
            text: documents.unwrap_or_else(|| parts.remaining_text(file_index)),
            has_tests: own_tests.next().is_some(),
        });
    }
    files_in_use(support, copies)
}

/// Keeps the files that have tests, the framework's own, and those that a kept file names.
fn files_in_use(support: &dyn TestSupport, mut other_files: Vec<TestFile>) -> Vec<TestFile> {
    let is_start = |file: &mut TestFile| {
        file.has_tests || support.companion_names().contains(&base_name(&file.name))
    };
    let mut used_files: Vec<TestFile> = other_files.extract_if(.., is_start).collect();
    let mut next_index = 0;
    while let Some(user) = used_files.get(next_index) {
        let code = support.code(user);
        let mentions = &code.outline().mentioned_names;
        let is_named = |file: &mut TestFile| {
            let (stem, _) = split_extension(base_name(&file.name));
            mentions.contains(stem)
        };
        used_files.extend(other_files.extract_if(.., is_named));
        next_index += 1;
    }
    used_files
}

impl TestName<'_> {
    fn path(&self) -> Vec<&str> {
        let mut path: Vec<&str> = self.classes.iter().map(String::as_str).collect();
        path.push(self.function);
        path.retain(|name| !name.is_empty());
        path
    }
}

/// The index of a file, and of a member in it.
type Position = (usize, usize);

/// The members of all the files, some of which are removed.
struct Parts<'a> {
    support: &'a dyn TestSupport,
    files: &'a [TestFile],
    members_by_file: Vec<Vec<Member>>,
    removed: BTreeSet<Position>,
}

impl<'a> Parts<'a> {
    fn new(support: &'a dyn TestSupport, files: &'a [TestFile]) -> Self {
        let members_of = |file: &TestFile| {
            let is_code = support.is_code(file);
            support
                .grammar()
                .members(if is_code { &file.text } else { "" })
        };
        Self {
            support,
            files,
            members_by_file: files.iter().map(members_of).collect(),
            removed: BTreeSet::new(),
        }
    }

    fn member(&self, (file_index, member_index): Position) -> &Member {
        &self.members_by_file[file_index][member_index]
    }

    fn positions(&self) -> Vec<Position> {
        let mut positions = Vec::new();
        for (file_index, members) in self.members_by_file.iter().enumerate() {
            positions.extend((0..members.len()).map(|index| (file_index, index)));
        }
        positions
    }

    /// A member, and then each class around it.
    fn with_owners(&self, position: Position) -> impl Iterator<Item = Position> {
        let (file_index, _) = position;
        std::iter::successors(Some(position), move |&inner| {
            Some((file_index, self.member(inner).owner?))
        })
    }

    /// The members that a test may run. If its own class has none, it inherits one of that name.
    fn definitions_of(&self, test: &TestName) -> Vec<Position> {
        let mut namesakes = self.positions();
        namesakes.retain(|&position| {
            let names = &self.member(position).names;
            names.iter().any(|name| name == test.function)
        });
        let mut in_own_class = namesakes.clone();
        in_own_class.retain(|&position| {
            let owner = self.with_owners(position).nth(1);
            let owner_name = owner.and_then(|class| self.member(class).names.first());
            self.files[position.0].name == test.file && owner_name == test.classes.last()
        });
        // Java's method that gives a test its parameters may have the test's name.
        in_own_class.sort_by_key(|&position| self.member(position).kind != MemberKind::Test);
        if in_own_class.is_empty() {
            namesakes
        } else {
            in_own_class
        }
    }

    fn remove_tests_but(&mut self, public_tests: &[TestName]) {
        let kept_tests: BTreeSet<Position> = public_tests
            .iter()
            .flat_map(|test| self.definitions_of(test))
            .collect();
        for position in self.positions() {
            let is_test = self.member(position).kind == MemberKind::Test;
            let is_in_helper = !self.can_be_cut(position.0);
            if is_test && !is_in_helper && !kept_tests.contains(&position) {
                self.removed.insert(position);
            }
        }
        // The name of a class that runs public tests counts as used, even if it only inherits them.
        for position in self.positions() {
            let is_public_class = public_tests.iter().any(|test| {
                let mut names = self.member(position).names.iter();
                test.file == self.files[position.0].name
                    && names.any(|name| test.classes.contains(name))
            });
            if is_public_class {
                self.members_by_file[position.0][position.1].kind = MemberKind::Fixed;
            }
        }
    }

    /// The student's code may use any part of a helper, unless only the framework reads that file.
    fn can_be_cut(&self, file_index: usize) -> bool {
        let file = &self.files[file_index];
        let companion_names = self.support.companion_names();
        file.has_tests || companion_names.contains(&base_name(&file.name))
    }

    fn is_gone(&self, position: Position) -> bool {
        self.with_owners(position)
            .any(|outer| self.removed.contains(&outer))
    }

    /// The members of a class, at any depth.
    fn inner_members(&self, class: Position) -> impl Iterator<Item = Position> {
        let (file_index, class_index) = class;
        (class_index + 1..self.members_by_file[file_index].len())
            .map(move |index| (file_index, index))
            .take_while(move |&inner| self.with_owners(inner).any(|outer| outer == class))
    }

    fn is_class_of_tests(&self, position: Position) -> bool {
        self.inner_members(position)
            .any(|inner| self.member(inner).kind == MemberKind::Test)
    }

    /// Removes what only removed code names. Returns whether there was any such member.
    fn remove_unused_members(&mut self) -> bool {
        let (gone, present): (Vec<Position>, Vec<Position>) = self
            .positions()
            .into_iter()
            .partition(|&position| self.is_gone(position));
        let count_before = self.removed.len();
        for &position in &present {
            let member = self.member(position);
            // The student's code may call any method of a class that is not one of tests.
            let owner = self.with_owners(position).nth(1);
            let is_removable = member.kind == MemberKind::Optional
                && self.can_be_cut(position.0)
                && owner.is_none_or(|class| self.is_class_of_tests(class));
            if !is_removable {
                continue;
            }
            let names_it = |&user: &Position| {
                let is_part_of_it = self.with_owners(user).any(|outer| outer == position);
                let Member {
                    names,
                    mentions,
                    kind,
                    ..
                } = self.member(user);
                // A statement that only fills a table is no use of it.
                let is_namesake = *kind == MemberKind::Optional && *names == member.names;
                !is_part_of_it
                    && !is_namesake
                    && member.names.iter().any(|name| mentions.contains(name))
            };
            let served_hidden_tests = self.is_class_of_tests(position) || gone.iter().any(names_it);
            let has_kept_test = self
                .inner_members(position)
                .any(|inner| self.member(inner).kind == MemberKind::Test && !self.is_gone(inner));
            if served_hidden_tests && !has_kept_test && !present.iter().any(names_it) {
                self.removed.insert(position);
            }
        }
        self.removed.len() > count_before
    }

    fn remaining_text(&self, file_index: usize) -> String {
        let text = &self.files[file_index].text;
        let members = &self.members_by_file[file_index];
        let mut remaining = String::new();
        let mut offset = 0;
        for (index, member) in members.iter().enumerate() {
            if !self.removed.contains(&(file_index, index)) || member.code.start < offset {
                continue;
            }
            remaining += &text[offset..member.extent.start.max(offset)];
            offset = member.extent.end;
            if self.empties_its_class((file_index, index)) {
                let line = text[..member.code.start].rsplit('\n').next();
                let indentation = line.filter(|start| start.trim().is_empty());
                remaining += &indentation.map_or(" ".to_owned(), |start| format!("\n{start}"));
                remaining += self.support.grammar().empty_class;
            }
        }
        remaining += &text[offset..];
        remaining.trim_start_matches('\n').to_owned()
    }

    /// Whether this is the first member of a class that has lost them all.
    fn empties_its_class(&self, position: Position) -> bool {
        let Some(class) = self.with_owners(position).nth(1) else {
            return false;
        };
        let is_first = position.1 == class.1 + 1;
        is_first && self.inner_members(class).all(|inner| self.is_gone(inner))
    }
}
