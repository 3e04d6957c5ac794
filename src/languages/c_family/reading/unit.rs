//! A *unit* is one source file that the build compiled, with all that the file includes.

use anyhow::Result;

use super::options::{Options, SourceFile};
use super::preprocessed::Preprocessed;
use super::tokens::tokens;
use crate::languages::native::renamed;
use crate::languages::reader::{Author, Compilation, Question, ToolOutput, Tools};

/// These give assembly with line numbers, in which every call of the source is still a call.
const ASSEMBLY_OPTIONS: [&str; 10] = [
    "-w",
    "-O0",
    "-g1",
    "-fno-builtin",
    "-fno-inline",
    "-fno-optimize-sibling-calls",
    "-S",
    "-o",
    "-",
    "-x",
];

pub struct Unit<'a> {
    pub preprocessed: Preprocessed,
    tools: &'a dyn Tools,
    question: &'a Question,
    compilation: &'a Compilation,
    options: Vec<String>,
}

impl<'a> Unit<'a> {
    /// Preprocesses a file with the build's own options, since those decide what an `#if` keeps.
    pub fn preprocess(
        tools: &'a dyn Tools,
        question: &'a Question,
        compilation: &'a Compilation,
        options: &Options,
        source: &SourceFile,
    ) -> Result<Self> {
        let further_options = [
            "-w",
            "-E",
            "-dD",
            "-dI",
            "-x",
            &source.language,
            &source.path,
        ];
        let command = compilation.command(&options.kept, &further_options);
        let output = tools.run(&compilation.folder, &command, b"")?.into_text()?;
        let file_at = |path: &str| compilation.file_at(path, tools.root());
        Ok(Self {
            preprocessed: Preprocessed::parse(&output, &file_at),
            tools,
            question,
            compilation,
            options: options.kept.clone(),
        })
    }

    pub fn student_file_at(&self, path: &str) -> Option<String> {
        let file = self.compilation.file_at(path, self.tools.root())?;
        (self.question.author_of(&file) != Author::Teacher).then_some(file)
    }

    /// Whether the program's files have this word in their part of the unit.
    pub fn has_word(&self, word: &str) -> bool {
        let code = &self.preprocessed.code;
        self.preprocessed
            .passages
            .iter()
            .any(|passage| code[passage.bytes.clone()].contains(word))
    }

    /// Compiles the unit to assembly. The program's files may have one name changed throughout.
    pub fn compile(&self, name_to_change: Option<&str>) -> Result<ToolOutput> {
        let is_cpp = self.preprocessed.is_cpp();
        let code = self.code_with_words_replaced(|word| {
            if Some(word) == name_to_change {
                return Some(renamed(word));
            }
            // In C, an `inline` function is not built unless it is inlined.
            (word == "inline" && !is_cpp).then(String::new)
        });
        let language = if is_cpp {
            "c++-cpp-output"
        } else {
            "cpp-output"
        };
        let mut further_options = [&ASSEMBLY_OPTIONS[..], &[language, "-"]].concat();
        // C++ refuses a name that is not declared, so the slow making of its code can be left out.
        if is_cpp && name_to_change.is_some() {
            further_options.push("-fsyntax-only");
        }
        let command = self.compilation.command(&self.options, &further_options);
        self.tools
            .run(&self.compilation.folder, &command, code.as_bytes())
    }

    fn code_with_words_replaced(&self, replacement_for: impl Fn(&str) -> Option<String>) -> String {
        let old_code = &self.preprocessed.code;
        let mut code = String::new();
        let mut copied_bytes = 0;
        for passage in &self.preprocessed.passages {
            for token in tokens(&old_code[passage.bytes.clone()]) {
                if let Some(replacement) = replacement_for(token.text) {
                    let offset = passage.bytes.start + token.offset;
                    code.extend([&old_code[copied_bytes..offset], &replacement]);
                    copied_bytes = offset + token.text.len();
                }
            }
        }
        code + &old_code[copied_bytes..]
    }
}
