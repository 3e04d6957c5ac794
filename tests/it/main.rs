//! Tests of the real binary with real compilers, one module for each topic.
//!
//! Start with `harness.rs`, which gives each test a folder and runs commands in it. `browser.rs` drives
//! Chromium for the tests of the page.

mod added_languages;
mod atcoder;
mod browser;
mod cache;
mod checked;
mod choosing;
mod comparing;
mod confinement;
mod coursework;
mod described_arguments;
mod describing;
mod dialogues;
mod doubts;
mod downloads;
mod drivers;
mod explaining;
mod findings;
mod games;
mod generating;
mod gradebooks;
mod grading;
mod harness;
mod importing;
mod jutge;
mod kit;
mod lab_files;
mod lab_regrading;
mod labs;
mod late_downloads;
#[path = "../law/mod.rs"]
mod law;
mod limits;
mod machine;
mod manual;
mod mark_laws;
mod marks;
mod own_problems;
mod package_features;
mod packages;
mod page;
mod platforms;
mod portable;
mod prompts;
mod python_trials;
mod regrading;
mod remedies;
mod settings;
mod snapshots;
mod solving;
mod source_rules;
mod sources;
mod stored;
mod structure;
mod teams;
mod third_law;
mod time_spent;
mod unit_tests;
mod versions;
mod warm;
mod weak_cases;
mod written_cases;
mod wrong_answers;
