//! The comparison `contains`, which looks for each line of the answer in the output, in order, and
//! ignores the text around them.
//!
//! That is in `rule.rs`. By itself it would pass a program that prints every possible answer. So `rivals.rs` also looks
//! for the answers to the other cases. `search.rs` finds one line, and `credit.rs` counts the lines
//! of an output that has only some.

mod answer_list;
mod credit;
mod look_alikes;
mod rivals;
mod rule;
mod search;
#[cfg(test)]
mod tests;

pub use rivals::Rivalry;
pub use rule::Contains;
pub use search::Span;
