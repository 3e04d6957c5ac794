mod cache;
mod compare;
mod compile;
mod files;
mod problem;
mod run;
mod settings;
mod sheet;
mod switches;
#[cfg(test)]
mod testing;
mod text;
mod tree;
mod verdict;
