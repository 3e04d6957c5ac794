//! The cache and the other shortcuts save time, and never change a result.

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::harness::*;

/// This program's wrong answer is new on every run, so an equal message can only come from the cache.
const PRINTS_A_RANDOM_NUMBER: &str = r#"
#include <stdio.h>
#include "more.h"
int main(void) {
    unsigned long number;
    if (fread(&number, 8, 1, fopen("/dev/urandom", "r")) != 1) return 1;
    printf("%lu\n", number);
}
"#;

/// Where the cache keeps its entries, in a test's folder.
const ENTRIES: &str = "cache/fleetgrade/entries";

fn with_random_program() -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01/main.c", PRINTS_A_RANDOM_NUMBER);
    folder.write("class/s01/more.h", "");
    folder
}

#[test]
fn a_new_date_on_a_file_keeps_the_cached_result() {
    let folder = with_random_program();
    let first_message = folder.grade("").column("message");
    folder.shell("touch class/s01/main.c cases/1.in");
    assert_eq!(folder.grade("").column("message"), first_message);
}

#[test]
fn every_change_that_matters_gives_a_fresh_result() {
    let folder = with_random_program();
    folder.shell("printf '#!/bin/sh\\nexec cc \"$@\"\\n' > mycc; chmod +x mycc");
    let mut earlier_messages = vec![folder.grade("").column("message")];

    let use_another_compiler = "printf \"[languages.c]\\nbuild = '../mycc {sources} -o {binary}'\\n\" > cases/fleetgrade.toml";
    for (change, flags) in [
        ("echo >> class/s01/main.c", ""),
        ("echo '// x' > class/s01/more.h", ""),
        ("echo 2 > cases/1.in", ""),
        ("echo ok ok > cases/1.out", ""),
        (
            "printf \"[languages.c]\\nflags = '-O0'\\n\" > cases/fleetgrade.toml",
            "",
        ),
        (use_another_compiler, ""),
        ("echo '# upgraded' >> mycc", ""),
        ("", "--time-limit 1"),
        ("", "--memory-limit 100"),
        ("", "--output-limit 1"),
        ("", "--compare tokens"),
        ("", "--tolerance 0.1"),
        ("", "--sandbox off"),
        ("", "--no-cache"),
        (&format!("{BINARY} cache --clear"), ""),
    ] {
        folder.shell(change);
        let message = folder.grade(flags).has_verdicts("s01=WA").column("message");
        assert!(
            !earlier_messages.contains(&message),
            "stale after `{change}{flags}`"
        );
        earlier_messages.push(message);
    }
}

#[test]
fn two_graders_can_share_the_cache() {
    let folder = with_random_program();
    let start_grader = || {
        folder
            .command("grade class --cases cases --format json")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for grader in [start_grader(), start_grader()] {
        Run::from(grader.wait_with_output().unwrap())
            .exits(0)
            .has_verdicts("s01=WA");
    }
}

#[test]
fn an_entry_that_is_cut_short_is_only_a_miss() {
    let folder = with_random_program();
    let cached_message = folder.grade("").column("message");
    for (name, bytes) in folder.read_files(ENTRIES) {
        folder.write(&format!("{ENTRIES}/{name}"), &bytes[..bytes.len() / 2]);
    }
    let regrade = folder.grade("").exits(0).has_verdicts("s01=WA");
    assert_ne!(regrade.column("message"), cached_message);
}

#[test]
fn an_entry_with_a_changed_verdict_is_only_a_miss() {
    let folder = with_random_program();
    folder.grade("").has_verdicts("s01=WA");

    // Only the verdict's two letters change. The entry still parses, so only its checksum can tell.
    let stored_verdict = regex::bytes::Regex::new("(?s-u)(verdict.)WA").unwrap();
    let mut changed_entries = 0;
    for (name, bytes) in folder.read_files(ENTRIES) {
        if stored_verdict.is_match(&bytes) {
            let forged = stored_verdict.replace_all(&bytes, b"${1}AC");
            folder.write(&format!("{ENTRIES}/{name}"), forged);
            changed_entries += 1;
        }
    }
    assert!(changed_entries > 0);
    folder.grade("").exits(0).has_verdicts("s01=WA");
}

#[test]
fn the_cache_keeps_to_its_limit() {
    let mut folder = with_random_program();
    folder
        .environment
        .push(("FLEETGRADE_CACHE_MIB", "0".into()));
    folder.grade("").exits(0);
    assert!(folder.read_files(ENTRIES).is_empty());
}

#[test]
fn a_judge_error_is_not_cached() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write(
        "cases/check.sh",
        format!("#!/bin/sh\ntest -e {:?} || exit 3\n", folder.path("mended")),
    );
    folder.write(
        "cases/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );
    folder.grade("").has_verdicts("s01=JE");
    folder.write("mended", "");
    folder.grade("").has_verdicts("s01=AC");
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn an_interrupted_grade_resumes() {
    let folder = with_random_program();
    let name = unique_process_name('r');
    folder.write(
        "class/s02.c",
        fixture("runaway/runaway.c", &["SLEEPS", &format!("NAME {name:?}")]),
    );
    let flags = "grade class --cases cases --format json --time-limit 30 --jobs 1 --quiet";
    let grader = folder
        .command(flags)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the second program runs", || {
        !processes_named(&name).is_empty()
    });
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&grader),
        rustix::process::Signal::INT,
    )
    .unwrap();
    let partial = Run::from(grader.wait_with_output().unwrap())
        .exits(130)
        .has_verdicts("s01=WA");
    folder.write("class/s02.c", "");
    assert_eq!(
        folder.run(flags).row("s01")["message"],
        partial.row("s01")["message"]
    );
}

#[test]
fn no_shortcut_changes_a_verdict_or_a_compilers_message() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let with_every_shortcut = grade_cpp_class_without("");
    for shortcuts in [
        "headers",
        "linker,sharing,reuse",
        "headers,linker,sharing,reuse",
    ] {
        let run = grade_cpp_class_without(shortcuts);
        assert_eq!(run.verdict_grid(), with_every_shortcut.verdict_grid());
        assert_eq!(
            run.column("compiler_message"),
            with_every_shortcut.column("compiler_message")
        );
    }
}

/// Grades programs that a precompiled header could change, and checks which shortcuts were taken.
fn grade_cpp_class_without(disabled_shortcuts: &str) -> Run {
    let folder = TestFolder::new()
        .with_ok_cases(2)
        .disabling(disabled_shortcuts)
        .tracing();
    let main = "int main() { std::cout << \"ok\\n\"; }\n";
    let declarations = [
        "",
        "",
        "#include <map>\nstd::map<int, int> m;",
        "std::map<int, int> lacks_its_include;",
        "using namespace std;\nint set, queue; int f() { return set + queue; }",
        "#define vector int\nvector x;",
        "#include <set>\nusing namespace std;\nint set; int f() { return set; }",
    ];
    for (number, code) in declarations.iter().enumerate() {
        let program = format!("#include <iostream>\n{code}\n{main}");
        folder.write(&format!("class/s{number}.cpp"), program);
    }
    folder.write(
        "class/s7.cpp",
        format!("#define cout cerr\n#include <cstdio>\n{main}"),
    );
    let run = folder
        .grade("")
        .has_verdicts("s0=AC s1=AC s2=AC s3=CE s4=AC s5=AC s6=CE s7=CE");

    let taken_shortcuts = folder.take_trace();
    let compiler = folder.shell("g++ --version; g++ -fuse-ld=gold -Wl,--version || true");
    let is_gcc = compiler.stdout.starts_with("g++");
    for shortcut in ["headers", "linker", "sharing", "reuse"] {
        let is_available = match shortcut {
            "headers" => is_gcc,
            "linker" => is_gcc && compiler.stdout.contains("GNU gold"),
            _ => true,
        };
        assert_eq!(
            taken_shortcuts.contains(shortcut),
            is_available && !disabled_shortcuts.contains(shortcut),
            "{shortcut} with `{disabled_shortcuts}` off"
        );
    }
    run
}

#[test]
fn a_regrade_runs_nothing_until_one_of_the_teachers_programs_changes() {
    let folder = TestFolder::new().tracing();
    folder.run("new week").exits(0);
    folder.write("week/check.sh", "#!/bin/sh\ncmp -s $2 $3\n");
    folder.write(
        "week/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n".to_owned()
            + &folder.read("week/fleetgrade.toml"),
    );
    folder
        .run("gen --problem week --seed 5 --count 8 --out cases")
        .exits(0);
    folder.shell("cp -r week/wrong class");

    let first_grading = folder
        .grade("--out out")
        .exits(0)
        .says(&["starts-from-zero"]);
    assert!(folder.take_trace().contains("run"));
    assert_eq!(folder.grade("--out out").stdout, first_grading.stdout);
    assert_eq!(folder.take_trace(), BTreeSet::new());

    folder.write("week/validator.c", "int main(void) { return 1; }\n");
    folder.grade("").exits(2).says(&["validator.c rejects it"]);
}
