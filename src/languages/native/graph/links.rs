//! Makes a link of each reference from one symbol of a program to another, and says how sure it is
//! that the one calls the other.

use std::collections::HashSet;

use super::Graph;
use crate::languages::native::assembly::{Reference, SymbolKind};
use crate::languages::native::labels::Mangling;
use crate::languages::reading::{LinkKind, Place};

impl Graph<'_> {
    /// `targets` has the symbol that each reference of each symbol leads to, if the program has it.
    pub(super) fn link_symbols(&mut self, targets: &[Vec<Option<usize>>]) {
        let mut links = Vec::new();
        let mut virtual_methods = Vec::new();
        let mut outside_references = HashSet::new();
        for (index, symbol) in self.symbols.iter().enumerate() {
            for (reference, &target) in symbol.references.iter().zip(&targets[index]) {
                if let Some(place) = reference.place.as_ref().filter(|_| self.is_outside(target)) {
                    outside_references
                        .insert((self.mangling.name_of(&reference.label).last, place.clone()));
                }
                let Some(target) = target else {
                    continue;
                };
                let place = self.place_of_link(index, reference.place.as_ref());
                for &kind in self.kinds_of_link(index, reference, target) {
                    links.push((index, target, kind, place.clone()));
                }
                if reference.is_call && self.is_other_instance(index, target) {
                    links.push((index, index, LinkKind::MayCall, place));
                }
                if !reference.is_call && self.can_be_called_by_pointer(target) {
                    // `_ZTV` starts the label of a class's table of virtual methods.
                    if symbol.label.starts_with("_ZTV") {
                        virtual_methods.push(target);
                    } else {
                        links.push((self.any_function, target, LinkKind::MayCall, None));
                    }
                }
            }
        }
        for (index, target, kind, place) in links {
            self.reading.link(index, target, kind, place);
        }
        self.outside_references = outside_references;
        self.link_indirect_calls(&virtual_methods);
    }

    /// A call through a pointer may go to a virtual method that its line names.
    fn link_indirect_calls(&mut self, virtual_methods: &[usize]) {
        for index in 0..self.symbols.len() {
            for call_place in std::mem::take(&mut self.symbols[index].indirect_calls) {
                // Rust's library calls through pointers only to format a value or to start `main`.
                if call_place.is_none() && matches!(self.mangling, Mangling::Rust) {
                    continue;
                }
                let mut targets = virtual_methods.to_vec();
                targets.retain(|&method| {
                    let mut words = call_place.iter().flat_map(|place| self.words_at(place));
                    words.any(|word| {
                        self.name(method)
                            .last
                            .trim_end_matches(|sign| "=<>()[]".contains(sign))
                            == word.text
                    })
                });
                targets.push(self.any_function);
                let place = self.place_of_link(index, call_place.as_ref());
                for target in targets {
                    self.reading
                        .link(index, target, LinkKind::MayCall, place.clone());
                }
            }
        }
    }

    fn place_of_link(&self, index: usize, place: Option<&Place>) -> Option<Place> {
        let known_place = place.or(self.symbols[index].start.as_ref());
        known_place
            .filter(|_| self.written_functions.contains(&index))
            .cloned()
    }

    /// A function with no line at all is an alias or a stub that the compiler made.
    fn is_outside(&self, target: Option<usize>) -> bool {
        target
            .is_none_or(|index| self.symbols[index].has_line && self.symbols[index].start.is_none())
    }

    fn kinds_of_link(
        &self,
        index: usize,
        reference: &Reference,
        target: usize,
    ) -> &'static [LinkKind] {
        let is_written = self.written_functions.contains(&target);
        let is_generated = self.symbols[target].start.is_some() && !is_written;
        if self.symbols[target].kind != SymbolKind::Function || is_generated {
            return &[LinkKind::Needs];
        }
        if is_written && self.name(target).is_destructor() {
            // A destructor runs without being named, so few would call its `delete` recursion.
            let is_from_library =
                self.symbols[index].has_line && !self.written_functions.contains(&index);
            return if is_from_library {
                &[LinkKind::Needs]
            } else {
                &[LinkKind::Needs, LinkKind::MayCall]
            };
        }
        if reference.is_call {
            &[LinkKind::Calls]
        } else if self.symbols[index].kind == SymbolKind::Function {
            &[LinkKind::Needs, LinkKind::MayCall]
        } else {
            &[LinkKind::MayCall]
        }
    }

    fn can_be_called_by_pointer(&self, target: usize) -> bool {
        self.symbols[target].kind == SymbolKind::Function
            && self.name(target).last != "main"
            && !self.name(target).is_destructor()
    }

    /// Whether one instance of the student's template calls another, as `f<3>` calls `f<2>`.
    fn is_other_instance(&self, caller: usize, callee: usize) -> bool {
        self.written_functions.contains(&caller)
            && self.symbols[caller].start == self.symbols[callee].start
            && self.name(caller).is_template
            && self.name(caller) == self.name(callee)
    }
}
