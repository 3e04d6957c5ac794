//! What users see, whole. `INSTA_UPDATE=always cargo test snapshots` records a change that is meant.

use crate::downloads::canvas;
use crate::lab::*;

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
fn transcript(lab: &Lab, commands: &[&str]) -> String {
    let mut transcript = String::new();
    for command in commands {
        let run = lab.run(command);
        transcript += &format!("$ fleetgrade {command}\n");
        transcript += &run.stdout;
        transcript += &run.stderr;
        transcript += &format!("[exit {}]\n\n", run.code.unwrap());
    }
    transcript
}

/// Every file of a folder, each under its name.
fn contents(lab: &Lab, folder: &str) -> String {
    let mut contents = String::new();
    for (name, bytes) in lab.files(folder) {
        let text = String::from_utf8(bytes).unwrap();
        contents += &format!("==> {name}\n{text}\n");
    }
    contents
}

#[test]
fn the_demo_class() {
    let lab = Lab::new();
    lab.shell(&format!(
        "cp -r {:?} class; cp -r {:?} cases",
        in_repository("demo/class"),
        in_repository("cases/ships")
    ));
    let commands = [
        "grade class --cases cases --out out",
        "report out --format csv",
        "diff class --only s07 --cases cases",
        "audit cases",
    ];
    assert_matches_snapshot("demo-commands", transcript(&lab, &commands));
    // The words of a panic change with Rust's version.
    lab.shell("rm out/feedback/s10.txt");
    assert_matches_snapshot("demo-feedback", contents(&lab, "out/feedback"));
}

#[test]
fn a_download_with_weights_lateness_and_overrides() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("download.zip", canvas());
    lab.write(
        "cases/fleetgrade.toml",
        "max-score = 10\nlate-penalty = 50\n[weights]\n1 = 3\n",
    );
    lab.write("roster.csv", "id\n101\n102\n103\n104\n105\n106\n");
    lab.write("mine.csv", "id,score,comment\n103,9,One slip.\n");
    let commands = [
        "grade download.zip --cases cases --roster roster.csv --overrides mine.csv --out out",
        "report out --gradescope 103",
    ];
    assert_matches_snapshot("download-commands", transcript(&lab, &commands));
    assert_matches_snapshot("download-feedback", contents(&lab, "out/feedback"));
    assert_matches_snapshot("download-json", lab.read("out/results.json"));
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
    assert_matches_snapshot("own-problem", transcript(&Lab::new(), &commands));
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
        "doctor --help",
        "cache --help",
        "completions --help",
        "man --help",
    ];
    assert_matches_snapshot("help", transcript(&Lab::new(), &commands));
}
