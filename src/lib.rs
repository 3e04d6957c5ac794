mod cache;
mod cases;
mod compare;
mod compile;
mod explain;
mod files;
mod grade;
mod problem;
mod run;
mod settings;
mod sheet;
mod submission;
mod switches;
#[cfg(test)]
mod testing;
mod text;
mod tree;
mod verdict;
