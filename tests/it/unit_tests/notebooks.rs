//! Jupyter notebooks that students hand in.

use super::{RIGHT, UNITTEST_FILE, with_tests};
use crate::harness::*;

#[test]
fn a_notebook_is_its_code_cells_and_a_finding_names_the_cell() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let right = notebook(&[
        "%load_ext autoreload\n!pip install x",
        "To do: ask about this",
        RIGHT,
        "display(add(1, 1))",
    ]);
    let crashing = notebook(&["x = 1", &edited(RIGHT, "a + b", "[][a]"), "def later(:"]);
    let folder = with_tests(
        UNITTEST_FILE,
        &[
            ("s01/Untitled.ipynb", &right),
            ("s02/calc.ipynb", &crashing),
            ("s03/calc.ipynb", &right[..40]),
            ("s04/calc.ipynb", &right),
            ("s04/calc.py", "# Write your code here.\n"),
        ],
    );
    folder.append(
        "cases/fleetgrade.toml",
        "[[rules]]\nforbid = \"@loop\"\npenalty = 10\n",
    );
    folder.write(
        "class/s05/calc.ipynb",
        notebook(&[&edited(
            RIGHT,
            "return x",
            "for _ in []: pass\n    return x",
        )]),
    );

    folder
        .grade("--out results")
        .has_marks("s01=100.0 s02=50.0 s03=null s04=100.0 s05=90.0")
        .says(&["no notebook that Jupyter could open"]);
    let feedback = folder.read("results/feedback/s02.txt");
    for phrase in [
        "calc.ipynb (cell 3, line 2)",
        "\"calc.ipynb\", cell 3, line 2",
        "left out cell 4",
    ] {
        assert_contains(&feedback, phrase);
    }
    assert_contains(
        &folder.read("results/feedback/s05.txt"),
        "calc.ipynb (cell 2, line 5) uses a loop",
    );
}
