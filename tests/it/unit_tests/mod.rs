//! Grading with a teacher's unit tests. Each framework has a file here, and `features.rs` tries them
//! with kits, labs, regrades and the like.

mod features;
mod junit;
mod notebooks;
mod pytest;
mod reports;
mod standard_library;
mod teacher_files;
mod warm;

use std::path::Path;

use crate::harness::*;

const RIGHT: &str = "def add(a, b):\n    return a + b\n\ndef half(x):\n    return x / 2\n";

/// Tests that need nothing but Python. Only the first is public.
const UNITTEST_FILE: &str = r#"import unittest
from calc import add, half

ODD_VALUE = 4711

class TestCalc(unittest.TestCase):
    def test_sample(self):
        """Adds two small numbers."""
        self.assertEqual(add(1, 2), 3)

    # A comment on 4711.
    def test_odd(self):
        """Halves an odd number."""
        self.assertEqual(half(ODD_VALUE), 2355.5)

unittest.main()
"#;

/// A folder with `cases/test_calc.py`, settings that name it, and these students' files.
fn with_tests(tests: &str, class_files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("cases/test_calc.py", tests);
    folder.write("cases/fleetgrade.toml", "tests = \"test_calc.py\"\n");
    folder.write_class(class_files);
    folder
}

/// Each case of a student's row as `name=verdict`, sorted.
fn verdicts_by_name(run: &Run, id: &str) -> Vec<String> {
    let row = run.row(id);
    let describe = |case: &serde_json::Value| {
        format!("{}={}", as_text(&case["name"]), as_text(&case["verdict"]))
    };
    let mut entries: Vec<String> = row["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect();
    entries.sort();
    entries
}

fn first_doubts(run: &Run) -> String {
    run.list_rows(|row| as_text(&row["doubts"][0]["kind"]))
}

/// Returns whether the test must be skipped for lack of pytest and Gradescope's decorators. If the
/// Python on the path lacks them, the folder gets the one from `scripts/install-tools.sh`.
pub fn lacks_pytest(folder: &mut TestFolder) -> bool {
    let mut check = folder.external_command("python3");
    let output = check
        .args(["-c", "import pytest, gradescope_utils"])
        .output();
    if output.is_ok_and(|finished| finished.status.success()) {
        return false;
    }
    let tools = std::env::var("FLEETGRADE_PYTEST_TOOLS");
    if let (Ok(bin_folder), Ok(path)) = (&tools, std::env::var("PATH")) {
        folder
            .environment
            .push(("PATH", format!("{bin_folder}:{path}")));
    }
    skips_unless(tools.is_ok(), "pytest and gradescope-utils")
}

pub fn lacks_junit() -> bool {
    let is_installed = |jar: &str| Path::new("/usr/share/java").join(jar).exists();
    let has_both = is_installed("junit4.jar") && is_installed("junit-jupiter-engine.jar");
    lacks_tools(&["javac"]) || skips_unless(has_both, "JUnit 4 and 5")
}
