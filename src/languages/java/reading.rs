//! Reads a Java program with the course's own compiler, which `FleetgradeReader.java` drives.

use std::path::Path;

use anyhow::{Context, Result};

use crate::languages::reader::{Author, Compilation, Question, Reader, Tools, mark_of};
use crate::languages::reading::Reading;

pub const READER: Reader = Reader {
    compilers: &["javac"],
    read,
};

/// These keep the reader's JVM quick and small, and let it follow deeply nested code.
const JVM_OPTIONS: [&str; 5] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:TieredStopAtLevel=1",
    "-Xmx1g",
    "-Xss64m",
];

fn read(
    tools: &mut dyn Tools,
    question: &Question,
    compilations: &[Compilation],
) -> Result<Reading> {
    let source = include_str!("FleetgradeReader.java");
    let helper = tools.build_helper("java", "FleetgradeReader.java", source)?;

    let (last, earlier) = compilations.split_last().context("javac was not started")?;
    let java = Path::new(&last.compiler).with_file_name("java");
    let mut command = vec![java.display().to_string()];
    command.extend(JVM_OPTIONS.map(str::to_owned));
    command.extend(["-cp".to_owned(), helper.display().to_string()]);
    command.push("FleetgradeReader".to_owned());
    // An option that starts with `-J` is for the compiler's own JVM.
    let javac_arguments = last.arguments.iter().filter(|word| !word.starts_with("-J"));
    command.extend(javac_arguments.cloned());
    // A makefile may compile one file at a time, and the calls between them must be seen.
    for compilation in earlier {
        for file in compilation
            .arguments
            .iter()
            .filter(|word| word.ends_with(".java"))
        {
            command.push(compilation.folder.join(file).display().to_string());
        }
    }

    let input = question_fields(question, tools.root());
    let output = tools.run(&last.folder, &command, input.as_bytes())?;
    Ok(serde_json::from_str(&output.into_text()?)?)
}

/// Java has no reader of JSON, so the question is a list of fields that end with a zero byte.
fn question_fields(question: &Question, root: &Path) -> String {
    let mut fields = format!("{}\0{}\0", mark_of(root), question.has_driver);
    // The reader sees the calls of any other driver for itself.
    if question.runs_unit_tests {
        fields.extend(question.called_names.iter().map(|name| format!("{name} ")));
    }
    fields.push('\0');
    for (file, author) in &question.files {
        let author_name = match author {
            Author::Teacher => "teacher",
            Author::Student => "student",
            Author::Shared => "shared",
        };
        fields += &format!("{author_name}\0{file}\0");
    }
    fields
}
