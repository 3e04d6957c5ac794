//! Takes apart a command that started a C or C++ compiler.

use crate::text::split_extension;

const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "cxx", "c++", "cp"];
/// These take the next word as their value.
const OPTIONS_WITH_VALUE: [&str; 14] = [
    "-I",
    "-D",
    "-U",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-isysroot",
    "-target",
    "-arch",
    "-L",
    "-l",
    "-Xlinker",
];
/// These say where the output goes, and take the next word as their value.
const OUTPUT_OPTIONS: [&str; 4] = ["-o", "-MF", "-MT", "-MQ"];
/// With one of these, nothing is compiled.
const PREPROCESSING_OPTIONS: [&str; 4] = ["-E", "-M", "-MM", "-fsyntax-only"];
/// An option that starts with one of these would change the form of the output, or add code to it.
const UNWANTED_STARTS: [&str; 12] = [
    "-o",
    "-M",
    "-g",
    "-P",
    "-flto",
    "-fsanitize",
    "-fprofile",
    "--coverage",
    "-save-temps",
    "-masm",
    "-fdiagnostics",
    "-Werror",
];

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    /// The options that bear on what the code means.
    pub kept: Vec<String>,
    pub sources: Vec<SourceFile>,
}

#[derive(Debug, PartialEq)]
pub struct SourceFile {
    pub path: String,
    /// The value of `-x`, which says what language the file is in. `none` goes by its extension.
    pub language: String,
}

impl Options {
    pub fn parse(arguments: &[String]) -> Self {
        let mut options = Self::default();
        let mut language = "none";
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if PREPROCESSING_OPTIONS.contains(&word) {
                return Self::default();
            } else if OUTPUT_OPTIONS.contains(&word) {
                words.next();
            } else if OPTIONS_WITH_VALUE.contains(&word) {
                options
                    .kept
                    .extend([word, words.next().unwrap_or_default()].map(str::to_owned));
            } else if word == "-x" {
                language = words.next().unwrap_or(language);
            } else if let Some(value) = word.strip_prefix("-x") {
                language = value;
            } else if word.starts_with('-') && word != "-" {
                if !matches!(word, "-c" | "-S")
                    && !UNWANTED_STARTS.iter().any(|start| word.starts_with(start))
                {
                    options.kept.push(word.to_owned());
                }
            } else if language != "none"
                || SOURCE_EXTENSIONS.contains(&split_extension(word).1.as_str())
            {
                options.sources.push(SourceFile {
                    path: word.to_owned(),
                    language: language.to_owned(),
                });
            }
        }
        options
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(command: &str) -> Options {
        Options::parse(&shlex::split(command).unwrap())
    }

    #[test]
    fn a_command_is_split_into_its_options_and_sources() {
        let options =
            parse("-O2 -g -c -I inc -include x.c -MMD -MF a.d a.cpp b.o -o out.c -lm -xc impl.txt");
        assert_eq!(options.kept.join(" "), "-O2 -I inc -include x.c -lm");
        let sources: Vec<(&str, &str)> = options
            .sources
            .iter()
            .map(|source| (&*source.path, &*source.language))
            .collect();
        assert_eq!(sources, [("a.cpp", "none"), ("impl.txt", "c")]);
    }

    #[test]
    fn a_command_that_lists_dependencies_compiles_nothing() {
        assert_eq!(parse("-MM a.c test.c"), Options::default());
    }
}
