//! What users see, whole. `INSTA_UPDATE=always cargo test snapshots` records a change that is meant.

use crate::downloads::canvas;
use crate::lab::*;

#[track_caller]
fn assert_seen(name: &str, seen: String) {
    let varying = vec![
        (r#""(cpu_ms|memory_kib)": \d+"#, r#""$1": 0"#),
        (r#""cases_place": "\w+""#, r#""cases_place": """#),
        (r#"(?s)"guards": \[.*?\]"#, r#""guards": []"#),
        (r"warning: this machine has no guard .*\n", ""),
    ];
    insta::with_settings!({ filters => varying, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, seen);
    });
}

/// Each command, with what it printed and its exit code.
fn transcript(lab: &Lab, commands: &[&str]) -> String {
    let entry = |command: &&str| {
        let Run {
            code,
            stdout,
            stderr,
        } = lab.run(command);
        format!(
            "$ fleetgrade {command}\n{stdout}{stderr}[exit {}]\n\n",
            code.unwrap()
        )
    };
    commands.iter().map(entry).collect()
}

fn contents(lab: &Lab, folder: &str) -> String {
    let entry = |(name, bytes)| format!("==> {name}\n{}\n", String::from_utf8(bytes).unwrap());
    lab.files(folder).into_iter().map(entry).collect()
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
    assert_seen("demo-commands", transcript(&lab, &commands));
    // The words of a panic change with Rust's version.
    lab.shell("rm out/feedback/s10.txt");
    assert_seen("demo-feedback", contents(&lab, "out/feedback"));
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
    assert_seen("download-commands", transcript(&lab, &commands));
    assert_seen("download-feedback", contents(&lab, "out/feedback"));
    assert_seen("download-json", lab.read("out/results.json"));
}

#[test]
fn a_problem_of_ones_own() {
    let commands = [
        "new week",
        "problems week",
        "gen --problem week --seed 5 --count 8 --out week/cases",
        "audit week/cases",
        "grade week/wrong --problem week",
        "diff week/wrong/starts-from-zero.c --cases week/cases",
    ];
    assert_seen("own-problem", transcript(&Lab::new(), &commands));
}

#[test]
fn the_help() {
    let commands =
        "gen solve validate grade diff audit hunt report problems new doctor cache completions man";
    let commands: Vec<String> = [""]
        .into_iter()
        .chain(commands.split(' '))
        .map(|command| format!("{command} --help"))
        .collect();
    assert_seen(
        "help",
        transcript(
            &Lab::new(),
            &commands.iter().map(|line| line.trim()).collect::<Vec<_>>(),
        ),
    );
}
