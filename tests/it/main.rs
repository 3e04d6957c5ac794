//! The real binary and real compilers, one module for each topic.

mod atcoder;
mod browser;
mod cache;
mod choosing;
mod comparing;
mod confinement;
mod doubts;
mod downloads;
mod explaining;
mod games;
mod generating;
mod gradebooks;
mod grading;
mod lab;
mod limits;
mod machine;
mod manual;
mod marks;
mod own_problems;
mod packages;
mod regrading;
mod settings;
mod snapshots;
mod solving;
mod structure;
