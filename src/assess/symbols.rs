//! The symbol table of a student's program, which says what a name in the code may refer to.
//!
//! The table is built from syntax alone and knows no types, so a name may have several meanings.
//! A qualifier is the text before a name's `.` or `::`, such as `Arrays` in `Arrays.sort`.

use std::collections::HashMap;

use crate::languages::{Definition, DefinitionKind, Usage, Use};
use crate::text;

/// The keywords with which code refers to its enclosing class or module.
const SCOPE_KEYWORDS: [&str; 5] = ["this", "self", "Self", "crate", "super"];

/// One of the student's source files, with the names that it defines and uses.
pub struct ParsedFile {
    pub name: String,
    /// The file's definitions, and each use of a name in it.
    pub usage: Usage,
    /// Whether the file may also hold code for other problems of the assignment.
    pub is_shared: bool,
}

pub struct Symbols {
    pub files: Vec<ParsedFile>,
    definitions_by_name: HashMap<String, Vec<DefinitionId>>,
}

/// Identifies a function, method, type or variable that the student defined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DefinitionId {
    file_index: usize,
    definition_index: usize,
}

/// One use of a name, together with the file that it is in.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub file_index: usize,
    pub name_use: &'a Use,
}

impl Mention<'_> {
    /// The innermost function around the mention, or `None` at the top level of a file.
    pub fn enclosing_function(self) -> Option<DefinitionId> {
        Some(DefinitionId {
            file_index: self.file_index,
            definition_index: self.name_use.enclosing_function?,
        })
    }

    pub fn is_call(self) -> bool {
        self.name_use.argument_count.is_some()
    }
}

impl Symbols {
    pub fn new(files: Vec<ParsedFile>) -> Self {
        let mut definitions_by_name: HashMap<String, Vec<DefinitionId>> = HashMap::new();
        for (file_index, file) in files.iter().enumerate() {
            for (definition_index, definition) in file.usage.definitions.iter().enumerate() {
                let id = DefinitionId {
                    file_index,
                    definition_index,
                };
                let name = definition.name.clone();
                definitions_by_name.entry(name).or_default().push(id);
            }
        }
        Self {
            files,
            definitions_by_name,
        }
    }

    pub fn defined_names(&self) -> impl Iterator<Item = &String> {
        self.definitions_by_name.keys()
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.definitions_by_name.contains_key(name)
    }

    pub fn definitions_named(&self, name: &str) -> &[DefinitionId] {
        match self.definitions_by_name.get(name) {
            Some(ids) => ids,
            None => &[],
        }
    }

    pub fn kind_of(&self, id: DefinitionId) -> DefinitionKind {
        self.definition(id).kind
    }

    /// Every use of a name in the whole program.
    pub fn all_mentions(&self) -> impl Iterator<Item = Mention<'_>> {
        (0..self.files.len()).flat_map(|file_index| self.mentions_in_file(file_index))
    }

    pub fn mentions_in_function(
        &self,
        function: DefinitionId,
    ) -> impl Iterator<Item = Mention<'_>> {
        self.mentions_in_file(function.file_index)
            .filter(move |mention| mention.enclosing_function() == Some(function))
    }

    /// The student's definitions that a mention may refer to. The list is empty if the name must
    /// come from the language or from a library.
    pub fn resolve(&self, mention: Mention) -> Vec<DefinitionId> {
        self.definitions_named(&mention.name_use.name)
            .iter()
            .copied()
            .filter(|&id| self.may_refer_to(mention, id))
            .collect()
    }

    fn may_refer_to(&self, mention: Mention, id: DefinitionId) -> bool {
        let definition = self.definition(id);
        // A call cannot go to a function that takes another number of arguments.
        if let Some(accepted_counts) = &definition.arity
            && let Some(argument_count) = mention.name_use.argument_count
            && !accepted_counts.contains(&argument_count)
        {
            return false;
        }

        let Some(full_qualifier) = &mention.name_use.qualifier else {
            // A name without a qualifier can mean a method in Java, but not in Python.
            // `may_mean_method` says whether the file's language allows this.
            if definition.kind == DefinitionKind::Method && !mention.name_use.may_mean_method {
                return false;
            }
            return self.is_in_scope(id, mention);
        };

        let qualifier = without_type_arguments(full_qualifier);
        if self.is_students_module_or_type(qualifier) {
            // `stack.push` or `Stack::push` can reach anything but a function's local names.
            let is_local_to_a_function = definition.enclosing_function.is_some();
            return !is_local_to_a_function;
        }
        if self.is_from_a_library(qualifier) {
            return false;
        }
        // The qualifier is an object, as in `items.size`, so the name is a method or a field.
        let is_field = definition.kind == DefinitionKind::Variable && !mention.is_call();
        definition.kind == DefinitionKind::Method || is_field
    }

    /// A local definition is visible only inside its function. Any other is visible everywhere.
    fn is_in_scope(&self, id: DefinitionId, mention: Mention) -> bool {
        let Some(defining_function) = self.definition(id).enclosing_function else {
            return true;
        };
        let usage = &self.files[mention.file_index].usage;
        id.file_index == mention.file_index
            && enclosing_functions(usage, mention.name_use).any(|index| index == defining_function)
    }

    fn is_students_module_or_type(&self, qualifier: &str) -> bool {
        let is_module = self
            .files
            .iter()
            .any(|file| module_name(&file.name) == qualifier);
        let is_type = self
            .definitions_named(qualifier)
            .iter()
            .any(|&id| self.kind_of(id) == DefinitionKind::Type);
        is_module || is_type || SCOPE_KEYWORDS.contains(&qualifier)
    }

    /// A qualifier such as `Math` or `std` is from a library if the student never defined it. An
    /// expression such as `items[0]` is not, since it may be the student's object.
    fn is_from_a_library(&self, qualifier: &str) -> bool {
        qualifier.chars().all(is_name_character) && !self.is_defined(qualifier)
    }

    fn definition(&self, id: DefinitionId) -> &Definition {
        &self.files[id.file_index].usage.definitions[id.definition_index]
    }

    fn mentions_in_file(&self, file_index: usize) -> impl Iterator<Item = Mention<'_>> {
        let uses = &self.files[file_index].usage.uses;
        uses.iter().map(move |name_use| Mention {
            file_index,
            name_use,
        })
    }
}

/// The functions around a use, from the innermost outwards, as indices into `usage.definitions`.
pub fn enclosing_functions(usage: &Usage, name_use: &Use) -> impl Iterator<Item = usize> {
    std::iter::successors(name_use.enclosing_function, |&index| {
        usage.definitions[index].enclosing_function
    })
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// For example, `Stack<int>` gives `Stack`.
fn without_type_arguments(type_name: &str) -> &str {
    type_name.split('<').next().unwrap_or_default()
}

/// For example, `src/stack.py` gives `stack`.
fn module_name(file_path: &str) -> &str {
    let (stem, _extension) = text::split_extension(text::base_name(file_path));
    stem
}
