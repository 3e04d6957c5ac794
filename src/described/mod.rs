//! Generates, validates and shrinks a problem's inputs from a few lines that describe their form.
//!
//! A teacher writes a description such as `{n: int 1..100}` and `{list n int -9..9}`. Each place
//! where the description leaves a choice open, such as `1..100`, is a `Site`. An input can
//! therefore be seen as a series of choices: `2\n5 -3\n` chooses 2, then 5, then -3.
//!
//! - `writer` turns choices into the bytes of an input, and `drawing` makes the choices at random.
//! - `reader` turns bytes back into choices, and so also validates an input.
//! - `shrinking` simplifies the choices that were read. They then go through `writer` again, so a
//!   shrunk input is as valid as a generated one.
//!
//! A description may start with a line for the command-line arguments. `arguments` says how they
//! join the bytes of an input, so that all of this works on them too.
//!
//! Start with `tree`, which is what `parser` makes of a description. Then read `described_input`,
//! which puts everything together.

mod arguments;
mod chooser;
mod counts;
mod decimal;
mod described_input;
mod description_file;
mod drawing;
mod edges;
mod english;
mod events;
mod expression;
mod extremes;
mod input_features;
mod interval;
mod named_cases;
mod parser;
mod plan;
mod properties;
mod reader;
mod shapes;
mod shrinking;
mod site_state;
mod styles;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

pub use described_input::DescribedInput;
pub use description_file::{DescriptionFile, DescriptionSource};
