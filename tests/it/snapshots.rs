//! What users see, whole. `INSTA_UPDATE=always cargo test snapshots` records a change that is meant.

use crate::downloads::canvas_download;
use crate::harness::*;

/// Compares a text with its snapshot, without the parts that differ from machine to machine.
#[track_caller]
fn assert_matches_snapshot(name: &str, text: String) {
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(r#""(cpu_ms|memory_kib)": \d+"#, r#""$1": 0"#);
    settings.add_filter(r#""cases_place": "\w+""#, r#""cases_place": """#);
    settings.add_filter(r#"(?s)"guards": \[.*?\]"#, r#""guards": []"#);
    settings.add_filter(r"warning: this machine has no guard .*\n", "");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// Runs each command, and gives it with what it printed and its exit code.
fn transcript(folder: &TestFolder, commands: &[&str]) -> String {
    let mut transcript = String::new();
    for command in commands {
        let run = folder.run(command);
        transcript += &format!("$ fleetgrade {command}\n");
        transcript += &run.stdout;
        transcript += &run.stderr;
        transcript += &format!("[exit {}]\n\n", run.code.unwrap());
    }
    transcript
}

/// Every file of a folder, each under its name.
fn contents(folder: &TestFolder, subfolder: &str) -> String {
    let mut contents = String::new();
    for (name, bytes) in folder.read_files(subfolder) {
        let text = String::from_utf8(bytes).unwrap();
        contents += &format!("==> {name}\n{text}\n");
    }
    contents
}

#[test]
fn the_demo_class() {
    let folder = TestFolder::new();
    folder.shell(&format!(
        "cp -r {:?} class; cp -r {:?} cases",
        repository_path("demo/class"),
        repository_path("cases/ships")
    ));
    let commands = [
        "grade class --cases cases --out out",
        "report out --format csv",
        "diff class --only s07 --cases cases",
        "audit cases",
    ];
    assert_matches_snapshot("demo-commands", transcript(&folder, &commands));
    // The words of a panic change with Rust's version.
    folder.shell("rm out/feedback/s10.txt");
    assert_matches_snapshot("demo-feedback", contents(&folder, "out/feedback"));
}

#[test]
fn a_download_with_weights_lateness_and_overrides() {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("download.zip", canvas_download());
    folder.write(
        "cases/fleetgrade.toml",
        "max-score = 10\nlate-penalty = 50\n[weights]\n1 = 3\n",
    );
    folder.write("roster.csv", "id\n101\n102\n103\n104\n105\n106\n");
    folder.write("mine.csv", "id,score,comment\n103,9,One slip.\n");
    let commands = [
        "grade download.zip --cases cases --roster roster.csv --overrides mine.csv --out out",
        "report out --gradescope 103",
    ];
    assert_matches_snapshot("download-commands", transcript(&folder, &commands));
    assert_matches_snapshot("download-feedback", contents(&folder, "out/feedback"));
    assert_matches_snapshot("download-json", folder.read("out/results.json"));
}

#[test]
fn a_problem_that_the_teacher_writes() {
    let commands = [
        "new week",
        "problems week",
        "gen --problem week --seed 5 --count 8 --out week/cases",
        "audit week/cases",
        "grade week/wrong --problem week",
        "diff week/wrong/starts-from-zero.c --cases week/cases",
    ];
    assert_matches_snapshot("own-problem", transcript(&TestFolder::new(), &commands));
}

#[test]
fn the_help() {
    let commands = [
        "--help",
        "gen --help",
        "solve --help",
        "validate --help",
        "grade --help",
        "diff --help",
        "audit --help",
        "hunt --help",
        "report --help",
        "problems --help",
        "new --help",
        "import --help",
        "doctor --help",
        "cache --help",
        "completions --help",
        "man --help",
    ];
    assert_matches_snapshot("help", transcript(&TestFolder::new(), &commands));
}
