//! Follows the calls between a student's functions, to find recursion and code that never runs.
//!
//! A mention is one use of a name in the code. A qualifier is the text before a name's `.` or `::`,
//! such as the `stack` of `stack.pop()`. `Symbols` holds all the definitions and mentions in a
//! student's program.

use std::collections::{BTreeSet, HashSet};

use super::symbols::{DefinitionId, Mention, Symbols};
use crate::languages::DefinitionKind;

/// The language or its library calls these methods without the student's code naming them.
const IMPLICIT_METHODS: &[&str] = &[
    "run",
    "compare",
    "compareTo",
    "equals",
    "toString",
    "fmt",
    "next",
    "drop",
];

/// Says which calls to follow. The types of variables are not known here, so it can be unclear
/// which function a call goes to.
#[derive(Clone, Copy)]
pub enum CallsToFollow {
    /// Only the calls whose target is clear are followed.
    Certain,
    /// Every call that might happen is followed.
    Possible,
}

/// Whether a function can run without being named, as `toString`, `__init__` and `operator<` can.
pub fn is_called_implicitly(name: &str) -> bool {
    IMPLICIT_METHODS.contains(&name) || name.starts_with("__") || name.starts_with("operator")
}

/// Whether a mention leads back to the function that contains it, directly or through other
/// functions.
pub fn is_recursive(symbols: &Symbols, mention: Mention, calls_to_follow: CallsToFollow) -> bool {
    let Some(caller) = mention.enclosing_function() else {
        return false;
    };
    let mut to_visit = callees(symbols, mention, calls_to_follow);
    let mut visited = HashSet::new();
    while let Some(function) = to_visit.pop() {
        if function == caller {
            return true;
        }
        let is_first_visit = visited.insert(function);
        if is_first_visit {
            for inner_mention in symbols.mentions_in_function(function) {
                to_visit.extend(callees(symbols, inner_mention, calls_to_follow));
            }
        }
    }
    false
}

/// The functions that can run when the teacher's code calls `called_names`, or the program starts.
///
/// A function counts as soon as it is named, since it may be passed on and called later.
pub fn reachable_functions(
    symbols: &Symbols,
    called_names: &BTreeSet<String>,
) -> HashSet<DefinitionId> {
    let mut names_to_visit: Vec<&String> = Vec::new();
    for name in symbols.defined_names() {
        if called_names.contains(name) || name == "main" || is_called_implicitly(name) {
            names_to_visit.push(name);
        }
    }
    // Code at the top level of a file runs when the program starts. A name in a prototype or an
    // import is not evaluated, and so calls nothing.
    for mention in symbols.all_mentions() {
        if mention.enclosing_function().is_none() && mention.name_use.is_evaluated {
            names_to_visit.push(&mention.name_use.name);
        }
    }

    let mut reachable = HashSet::new();
    while let Some(name) = names_to_visit.pop() {
        for &function in symbols.definitions_named(name) {
            let is_first_visit = reachable.insert(function);
            if is_first_visit {
                let mentions = symbols.mentions_in_function(function);
                names_to_visit.extend(mentions.map(|mention| &mention.name_use.name));
            }
        }
    }
    reachable
}

/// The student's functions that a mention calls.
fn callees(
    symbols: &Symbols,
    mention: Mention,
    calls_to_follow: CallsToFollow,
) -> Vec<DefinitionId> {
    // Inside a method `pop`, the call `super().pop()` goes to the parent class. It must not be
    // taken for recursion, so it is not followed.
    let qualifier = mention.name_use.qualifier.as_deref();
    if matches!(qualifier, Some("super" | "super()")) {
        return Vec::new();
    }
    match calls_to_follow {
        CallsToFollow::Certain => certain_callees(symbols, mention),
        CallsToFollow::Possible => possible_callees(symbols, mention),
    }
}

fn certain_callees(symbols: &Symbols, mention: Mention) -> Vec<DefinitionId> {
    if !mention.is_call() {
        return Vec::new();
    }
    let mut functions = symbols.resolve(mention);
    functions.retain(|&id| is_callable(symbols, id));

    let is_target_clear = match mention.name_use.qualifier.as_deref() {
        None | Some("this" | "self" | "Self") => true,
        // `Stack::new()` is clear, unless several types have a `new`. `stack.pop()` is never clear,
        // since the type of `stack` is unknown.
        Some(qualifier) => is_type_name(symbols, qualifier) && functions.len() == 1,
    };
    if is_target_clear {
        functions
    } else {
        Vec::new()
    }
}

fn possible_callees(symbols: &Symbols, mention: Mention) -> Vec<DefinitionId> {
    let mut targets = symbols.resolve(mention);

    // A function that is only named, as in `map(step, items)`, may be called too. But if a variable
    // has the same name, the mention is taken to mean the variable.
    let may_be_variable = targets
        .iter()
        .any(|&id| symbols.kind_of(id) == DefinitionKind::Variable);
    if may_be_variable && !mention.is_call() {
        return Vec::new();
    }

    // The type of `tail` in `tail.length()` is unknown, so the call may go to any `length` method.
    if mention.is_call() && mention.name_use.qualifier.is_some() {
        for &id in symbols.definitions_named(&mention.name_use.name) {
            if symbols.kind_of(id) == DefinitionKind::Method {
                targets.push(id);
            }
        }
    }
    targets.retain(|&id| is_callable(symbols, id));
    targets
}

fn is_callable(symbols: &Symbols, id: DefinitionId) -> bool {
    matches!(
        symbols.kind_of(id),
        DefinitionKind::Function | DefinitionKind::Method
    )
}

/// Guesses whether a name means a type: the student defined it, and never as a variable.
fn is_type_name(symbols: &Symbols, name: &str) -> bool {
    let is_ever_a_variable = symbols
        .definitions_named(name)
        .iter()
        .any(|&id| symbols.kind_of(id) == DefinitionKind::Variable);
    symbols.is_defined(name) && !is_ever_a_variable
}
