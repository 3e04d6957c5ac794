//! The commands, one to a file. Each has a struct of its arguments, with a method `run`.
//!
//! The comments on that struct and on its fields are the command's help text. Start with
//! `grade.rs`.

pub mod audit;
pub mod cache;
pub mod diff;
pub mod doctor;
pub mod generate;
pub mod grade;
pub mod hunt;
pub mod import;
pub mod kit;
pub mod manual;
pub mod mark;
pub mod new;
pub mod problems;
pub mod report;
pub mod solve;
pub mod validate;
