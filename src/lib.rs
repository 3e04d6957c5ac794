mod cache;
mod compare;
mod files;
mod run;
mod sheet;
mod switches;
#[cfg(test)]
mod testing;
mod text;
mod tree;
mod verdict;
