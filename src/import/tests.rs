//! Tests that any file gives an error, or settings that can be read and that keep its texts.

use std::path::Path;

use proptest::prelude::*;
use serde_json::json;

use super::Import;
use crate::cases::SETTINGS_FILE;
use crate::files;
use crate::resolve::Settings;

/// Any text, with plenty of the signs that mean something in TOML, in a path or in a pattern.
const AWKWARD_TEXT: &str = "([a-c é\n\t\"'#\\\\/.*\\[\\]=\u{1b}\u{7f}]|\"\"\"|'''|\\.\\./){0,12}";
const VPL_LINE: &str = "(Case|Input|Output|Output end|Multiline end|Grade reduction|Fail message|\
    Program arguments|Expected exit code|Variation|) ?=?( ?[0-9]{1,2}%?|[a-c1é \"'/*.]{0,6})";

/// Returns the inputs of all cases, as `grade` would read them.
fn read_back(import: &Import) -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for file in import.files() {
        files::join_inside(Path::new("out"), &file.name).unwrap();
        if file.name.ends_with(SETTINGS_FILE) {
            let settings: Settings = toml::from_slice(&file.bytes).unwrap();
            for written in settings.cases.written_cases().unwrap() {
                assert!(written.has_answer);
                inputs.push(written.case.input.stdin);
            }
        }
    }
    assert_eq!(inputs.len(), import.case_count());
    inputs
}

fn with_last_line_end(text: &str) -> Vec<u8> {
    if text.is_empty() || text.ends_with('\n') {
        text.into()
    } else {
        format!("{text}\n").into()
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_vpl_file_is_refused_or_gives_valid_settings(
        lines in prop::collection::vec(VPL_LINE, 0..6),
    ) {
        let document = format!("Case = first\nOutput = 1\n{}", lines.join("\n"));
        if let Ok(import) = Import::parse(&document, "vpl_evaluate.cases") {
            read_back(&import);
        }
    }

    #[test]
    fn a_classroom_test_keeps_its_input(
        name in AWKWARD_TEXT,
        command in AWKWARD_TEXT,
        input in AWKWARD_TEXT,
        output in AWKWARD_TEXT,
        comparison in "exact|included|regex|other",
    ) {
        let test = json!({
            "name": name, "setup": format!("sudo {command}"), "run": command,
            "input": input, "output": output, "comparison": comparison,
        });
        let document = json!({ "tests": [test, test] }).to_string();
        let import = Import::parse(&document, "autograding.json").unwrap();
        prop_assert_eq!(read_back(&import), vec![with_last_line_end(&input); 2]);
    }

    #[test]
    fn any_question_is_refused_or_gives_valid_settings(
        name in AWKWARD_TEXT,
        file_name in "[a./]{0,4}",
        code in AWKWARD_TEXT,
        question_type in "python3|c_function|cpp_function|java_method|java_class|c_program",
    ) {
        let document = format!(
            "<quiz><question type='coderunner'><name><text>{name}</text></name>\
             <coderunnertype>{question_type}</coderunnertype><answer>{code}</answer><testcases>\
             <testcase><testcode><text>{code}</text></testcode></testcase>\
             <file name='{file_name}'>eA==</file></testcases></question></quiz>"
        );
        if let Ok(import) = Import::parse(&document, "quiz.xml") {
            read_back(&import);
        }
    }
}
