//! Reads a Python program with the course's own interpreter, which runs the scripts in `reader/`.

use anyhow::Result;

use crate::languages::reader::{Compilation, Question, Reader, Tools};
use crate::languages::reading::Reading;
use crate::text;

pub const READER: Reader = Reader {
    compilers: &[],
    read,
};

const SCRIPT_FOLDER: &str = ".fleetgrade-reader";
const SCRIPTS: [(&str, &str); 7] = [
    ("reader.py", include_str!("reader/reader.py")),
    ("members.py", include_str!("reader/members.py")),
    ("modules.py", include_str!("reader/modules.py")),
    ("names.py", include_str!("reader/names.py")),
    ("pieces.py", include_str!("reader/pieces.py")),
    ("recorder.py", include_str!("reader/recorder.py")),
    ("scopes.py", include_str!("reader/scopes.py")),
];

/// Writes the scripts into a new folder, from which alone they import each other, and runs the
/// first. The question follows them on standard input.
const LAUNCHER: &str = "\
import json, os, sys
folder, scripts = json.loads(sys.stdin.readline())
os.mkdir(folder)
for name, text in scripts:
    with open(os.path.join(folder, name), 'w') as script:
        script.write(text)
sys.path.insert(0, folder)
import reader
";

fn read(tools: &mut dyn Tools, question: &Question, _: &[Compilation]) -> Result<Reading> {
    let run_command = tools.run_command();
    let interpreter = run_command
        .iter()
        .find(|word| is_interpreter(word))
        .map_or("python3", String::as_str);
    // `-I -S` keeps the student's files and the installed packages from being imported.
    let command = [interpreter, "-I", "-S", "-B", "-Xutf8", "-c", LAUNCHER].map(str::to_owned);

    let mut question_json = serde_json::to_value(question)?;
    // A project's command, such as `python3 app.py`, says which file it starts in.
    let mut arguments = run_command.iter().map(|word| word.trim_start_matches("./"));
    if let Some(main) =
        arguments.find(|word| word.ends_with(".py") && question.files.contains_key(*word))
    {
        question_json["main"] = main.into();
    }
    let scripts_json = serde_json::json!([SCRIPT_FOLDER, SCRIPTS]);
    let input = format!("{scripts_json}\n{question_json}");

    let output = tools.run(tools.root(), &command, input.as_bytes())?;
    Ok(serde_json::from_str(&output.into_text()?)?)
}

fn is_interpreter(word: &str) -> bool {
    let name = text::base_name(word);
    (name.starts_with("python") || name.starts_with("pypy")) && !name.ends_with(".py")
}
