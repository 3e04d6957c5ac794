//! The six problems of AtCoder Beginner Contest 184, each in a folder named after its letter.
//!
//! Each folder has the problem's `statement.md` and a `mod.rs`. The `mod.rs` implements the trait
//! `Rules`, through which a built-in problem reads, solves and generates its inputs. Start with
//! `a`, which is the smallest. `contest.rs` has what all six problems share.

#![expect(
    clippy::min_ident_chars,
    reason = "the letters are the problems' published names"
)]

pub mod a;
pub mod b;
pub mod c;
mod contest;
pub mod d;
pub mod e;
pub mod f;
