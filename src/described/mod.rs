//! A few lines that describe an input, as a problem's generator, validator and shrinker.
//!
//! A teacher writes a description such as `{n: int 1..100}` and `{list n int -9..9}`. An input is
//! then a series of choices, each made at a `Site` of the description. `writer` turns choices into
//! bytes and `reader` turns bytes back into choices, so a shrunk input is as valid as a generated
//! one. `drawing` makes the choices at random, and `shrinking` simplifies those that were read.
//!
//! Start with `tree`, which is what `parser` makes of a description. Then read `parts`, which puts
//! everything together.

mod chooser;
mod decimal;
mod description_file;
mod drawing;
mod edges;
mod events;
mod expression;
mod input_traits;
mod interval;
mod named_cases;
mod parser;
mod parts;
mod plan;
mod reader;
mod shapes;
mod shrinking;
mod site_state;
mod styles;
#[cfg(test)]
mod tests;
mod tree;
mod words;
mod writer;

pub use description_file::DescriptionFile;
pub use parts::DescribedInput;
