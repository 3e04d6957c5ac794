//! Tests that the remedy which each doubt names works as it is worded, and that the doubt then goes.
//!
//! A "doubt" tells the teacher that a mark deserves a look. `prompts.rs` has more about prompts and
//! exit codes.

use crate::choosing::{SUM_C, SUM_PY, with_sum_cases};
use crate::harness::*;

/// A class in which `s01` has a doubt, and what the teacher does about it.
#[derive(Default)]
struct Remedy {
    kind: &'static str,
    /// The students' files. The cases ask for the sum of two numbers.
    class: Vec<(&'static str, String)>,
    /// The teacher's files, as they are at first.
    files: Vec<(&'static str, &'static str)>,
    /// What the doubt says.
    wording: &'static str,
    /// The teacher's files that change.
    new_files: Vec<(&'static str, &'static str)>,
    new_flags: &'static str,
    /// The mark that `s01` then gets, if that is not 100.
    new_mark: Option<f64>,
}

const SETTINGS: &str = "cases/fleetgrade.toml";
/// The input has no bonus, so that variable keeps what `soil` left on the stack.
const ADDS_UNSET_BONUS: &str = r#"#include <stdio.h>
__attribute__((noinline)) void soil(void) { volatile int used[64]; for (int i = 0; i < 64; i++) used[i] = 7; }
__attribute__((noinline)) int add(void) {
    int a, b, bonus;
    scanf("%d %d %d", &a, &b, &bonus);
    return a + b + bonus;
}
int main(void) { soil(); printf("%d\n", add()); }
"#;
const RETURNS_NOTHING: &str = r#"#include <cstdio>
int show(int sum) { std::printf("%d\n", sum); }
int main() { int a, b; std::scanf("%d %d", &a, &b); show(a + b); }
"#;

impl Remedy {
    fn assert_works(&self) {
        let folder = with_sum_cases(&[]);
        for (name, source) in &self.class {
            folder.write(&format!("class/{name}"), source);
        }
        for (name, content) in &self.files {
            folder.write(name, content);
        }
        // Undefined behaviour is looked for only when the results go into a folder.
        assert_doubt(
            &folder.grade("--no-shrink --out out"),
            self.kind,
            self.wording,
        );

        for (name, content) in &self.new_files {
            folder.write(name, content);
        }
        let run = folder.grade(&format!("--no-shrink --out out {}", self.new_flags));
        assert_settled(&run, self.new_mark.unwrap_or(100.0));
    }
}

#[track_caller]
fn assert_doubt(run: &Run, kind: &str, wording: &str) {
    let row = run.row("s01");
    assert_eq!(row["doubts"][0]["kind"], kind, "{wording}: {row}");
    assert_contains(&as_text(&row["doubts"][0]["message"]), wording);
}

#[track_caller]
fn assert_settled(run: &Run, mark: f64) {
    let row = run.row("s01");
    assert_eq!(row["score"], mark, "{row}");
    assert!(row["doubts"].is_null(), "{row}");
}

fn python_printing(arguments: &str) -> String {
    edited(SUM_PY, "a + b", arguments)
}

/// A class whose only program prints these arguments, and has a doubt with this wording.
fn printing(kind: &'static str, arguments: &str, wording: &'static str) -> Remedy {
    Remedy {
        kind,
        class: vec![("s01.py", python_printing(arguments))],
        wording,
        ..Remedy::default()
    }
}

#[test]
fn the_remedies_for_spacing_work() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let remedies = [
        Remedy {
            new_flags: "--pe-credit 1",
            ..printing("spacing", "'', a + b", "--pe-credit 1")
        },
        Remedy {
            new_flags: "--pe-credit 0.8",
            new_mark: Some(80.0),
            ..printing("spacing", "'', a + b", "a fraction forgives part")
        },
    ];
    for remedy in remedies {
        remedy.assert_works();
    }
}

#[test]
fn the_remedies_for_what_a_program_prints_work() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let remedies = [
        Remedy {
            new_files: vec![(SETTINGS, "compare = \"contains\"")],
            ..printing(
                "prompts",
                "'Sum of', a, b, 'is', a + b",
                "`compare = \"contains\"`",
            )
        },
        Remedy {
            new_files: vec![(SETTINGS, "compare = \"numbers\"")],
            ..printing(
                "prompts",
                "float(a + b), 'is the sum'",
                "`compare = \"numbers\"`",
            )
        },
        Remedy {
            new_files: vec![(SETTINGS, r"extract = '^\d+'")],
            ..printing(
                "prompts",
                "float(a + b), 'is the sum of', a, b",
                "`extract`",
            )
        },
        // Under `ending` this program would have the doubt of the next row.
        Remedy {
            new_files: vec![(SETTINGS, r"extract = '\d+$'")],
            ..printing("prompts", "'Mean', (a + b) / 2, 'sum', a + b", "`extract`")
        },
        Remedy {
            files: vec![(SETTINGS, "compare = \"ending\"")],
            new_files: vec![(SETTINGS, "compare = \"numbers\"")],
            new_mark: Some(0.0),
            ..printing(
                "prompts",
                "a * b + 1, 'or', a + b",
                "`compare = \"numbers\"`",
            )
        },
        Remedy {
            new_files: vec![(SETTINGS, "exit-code = \"any\"")],
            ..printing("exit-code", "a + b); exit(3", "`exit-code = \"any\"`")
        },
        Remedy {
            new_files: vec![(SETTINGS, "output-file = \"sum.txt\"")],
            ..printing(
                "prompts",
                "a + b, file=open('sum.txt', 'w')",
                "`output-file = \"sum.txt\"`",
            )
        },
    ];
    for remedy in remedies {
        remedy.assert_works();
    }
}

#[test]
fn the_remedies_for_how_a_program_is_built_work() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let lacks_include = edited(SUM_C, "int a, b;", "int a, b; std::shared_ptr<int> unused;");
    let uses_course_header = format!("#include \"course.h\"\n{SUM_C}");
    let remedies = [
        Remedy {
            kind: "undefined-behaviour",
            class: vec![("s01.c", ADDS_UNSET_BONUS.to_owned())],
            wording: "`flags = \"-ftrivial-auto-var-init=zero\"` under [languages.c]",
            new_files: vec![(
                SETTINGS,
                "[languages.c]\nflags = \"-ftrivial-auto-var-init=zero\"",
            )],
            ..Remedy::default()
        },
        Remedy {
            kind: "undefined-behaviour",
            class: vec![("s01.cpp", RETURNS_NOTHING.to_owned())],
            files: vec![(SETTINGS, "time-limit = 0.3")],
            wording: "`flags = \"-O0\"` under [languages.cpp]",
            new_files: vec![(SETTINGS, "[languages.cpp]\nflags = \"-O0\"")],
            ..Remedy::default()
        },
        Remedy {
            kind: "missing-include",
            class: vec![("s01.cpp", format!("#include <vector>\n{lacks_include}"))],
            wording: "`flags = \"-include memory\"` under [languages.cpp]",
            new_files: vec![(SETTINGS, "[languages.cpp]\nflags = \"-include memory\"")],
            ..Remedy::default()
        },
        Remedy {
            kind: "shared-cause",
            class: vec![
                ("s01.c", uses_course_header.clone()),
                ("s02.c", uses_course_header + "\n"),
            ],
            wording: "the header course.h",
            new_files: vec![
                (SETTINGS, "provide = \"course.h\""),
                ("cases/course.h", "\n"),
            ],
            ..Remedy::default()
        },
    ];
    for remedy in remedies {
        remedy.assert_works();
    }
}

#[test]
fn the_remedies_for_the_teachers_choices_work() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let is_slow_on_one_case = edited(
        &format!("#include <time.h>\n{SUM_C}"),
        "printf",
        "while (a == 2 && clock() < CLOCKS_PER_SEC * 0.6) {} printf",
    );
    let remedies = [
        Remedy {
            kind: "answer",
            class: vec![("s01.py", SUM_PY.to_owned()), ("s02.c", SUM_C.to_owned())],
            files: vec![("cases/2.out", "18\n")],
            wording: "Check that answer",
            new_files: vec![("cases/2.out", "17\n")],
            ..Remedy::default()
        },
        Remedy {
            kind: "near-limit",
            class: vec![("s01.c", is_slow_on_one_case)],
            files: vec![(SETTINGS, "time-limit = 0.5")],
            wording: "`time-limit`",
            new_files: vec![(SETTINGS, "time-limit = 0.75")],
            ..Remedy::default()
        },
        Remedy {
            kind: "chosen-file",
            class: vec![
                ("s01/main.py", python_printing("a * b")),
                ("s01/other.py", SUM_PY.to_owned()),
            ],
            wording: "[entries]",
            new_files: vec![(SETTINGS, "[entries]\ns01 = \"other.py\"")],
            ..Remedy::default()
        },
        // The teacher may also confirm the choice.
        Remedy {
            kind: "chosen-file",
            class: vec![
                ("s01/main.py", python_printing("a * b")),
                ("s01/other.py", SUM_PY.to_owned()),
            ],
            wording: "[entries]",
            new_files: vec![(SETTINGS, "[entries]\ns01 = \"main.py\"")],
            new_mark: Some(33.33),
            ..Remedy::default()
        },
    ];
    for remedy in remedies {
        remedy.assert_works();
    }
}

#[test]
fn any_edition_settles_the_doubt_about_the_edition() {
    let folder = TestFolder::new().with_ships_samples();
    folder.write("class/s01.c", read_repository_file("demo/class/s08.c"));
    assert_doubt(
        &folder.grade("--problem ships --no-shrink"),
        "edition",
        "--any-edition",
    );
    assert_settled(&folder.grade("--problem ships --any-edition"), 100.0);
}

#[test]
fn your_own_mark_settles_a_doubt_and_can_be_confirmed() {
    let folder = with_sum_cases(&[("s01.c", &edited(SUM_C, "%d\\n", "Sum: %d\\n"))]);
    folder.write("mine.csv", "id,score\ns01,90\n");
    // The JSON keeps a doubt that was settled in this way, and the list of warnings does not.
    assert_contains(&folder.grade("--out out").stderr, "[prompts]");
    assert_omits(
        &folder.grade("--out out --overrides mine.csv").stderr,
        "[prompts]",
    );

    let regrade = folder.grade("--out out --compare ending");
    assert_doubt(&regrade, "override", "`report --overrides`");
    assert_settled(
        &folder.run("report out --overrides mine.csv --format json"),
        90.0,
    );
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn both_remedies_for_the_confinement_work() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // Without namespaces the file can be seen, and only reading it is refused.
    let folder = with_sum_cases(&[]).disabling("namespaces");
    folder.write("data/zero.txt", "0");
    let adds_zero = format!(
        "a + b + int(open({:?}).read())",
        folder.path("data/zero.txt")
    );
    folder.write("class/s01.py", python_printing(&adds_zero));

    let run = folder.grade("--no-shrink");
    if skips_unless(run.row("s01")["verdict"] != "AC", "Landlock") {
        return;
    }
    assert_doubt(&run, "confinement", "`read` under [languages.python]");
    assert_settled(&folder.grade("--only s01 --sandbox off"), 100.0);

    folder.write(SETTINGS, "[languages.python]\nread = [\"../data\"]\n");
    assert_settled(&folder.grade(""), 100.0);
}
