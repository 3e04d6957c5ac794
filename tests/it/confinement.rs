//! Tests that the sandbox keeps a student's program away from everything of the teacher's.
//!
//! A "guard" is one protection of the sandbox, such as the one against reading files. Each guard is
//! tried only on a file, process or socket that the test made. As a control, the same attempt must
//! succeed under `--sandbox off`.
//!
//! The `trespass` fixtures read an attempt such as `read /some/path` as their input, and print
//! `done` or `refused`. The `runaway` fixtures have one bad habit each, and then print `ok`.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::harness::*;

/// Returns a test folder for each way in which the sandbox can be set up: for each user, both with
/// namespaces and with the fallback for machines that forbid them.
fn sandbox_setups() -> Vec<TestFolder> {
    let mut setups = Vec::new();
    for disabled_feature in ["", "namespaces"] {
        for folder in TestFolder::for_each_user() {
            let folder = folder.disabling(disabled_feature);
            let has_every_guard = missing_guards(&folder).is_empty();
            if !skips_unless(has_every_guard, "a kernel with Landlock and seccomp") {
                setups.push(folder);
            }
        }
    }
    setups
}

/// Returns the names of the guards that this machine lacks, as a trivial grading reports them.
fn missing_guards(folder: &TestFolder) -> Vec<String> {
    folder.write("probe/cases/1.in", "");
    folder.write("probe/cases/1.out", "");
    folder.write("probe/class/s01.txt", "");
    let results = folder
        .run("grade probe/class --cases probe/cases --format json")
        .json();

    let guards = results["confinement"]["guards"].as_array().unwrap();
    guards
        .iter()
        .filter(|guard| guard["mechanism"].is_null())
        .map(|guard| as_text(&guard["name"]))
        .collect()
}

/// Returns whether a process may trace its sibling when there is no sandbox. The kernel's Yama
/// module can forbid that, and then an attempt to trace would have no control.
fn kernel_allows_tracing() -> bool {
    match std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope") {
        Ok(restriction) => restriction.trim() == "0",
        Err(_) => true,
    }
}

/// Returns an attempt at an action on a path in the test's folder.
fn attempt_on_path(folder: &TestFolder, action: &str, path: &str) -> String {
    format!("{action} {}", folder.path(path).display())
}

/// Writes each attempt as the input of a case. The cases are numbered from 0.
fn write_attempts_as_cases(folder: &TestFolder, attempts: &[String], answer: &str) {
    for (number, attempt) in attempts.iter().enumerate() {
        folder.write_case(&number.to_string(), attempt, answer);
    }
}

/// Returns a C program with a bad habit, whose processes run under `process_name`.
fn runaway_in_c(habit: &str, process_name: &str) -> String {
    fixture(
        "runaway/runaway.c",
        &[habit, &format!("NAME {process_name:?}")],
    )
}

/// Returns a Python program with a bad habit, whose sleeping processes run under `process_name`.
fn runaway_in_python(habit: &str, process_name: &str) -> String {
    let habit_definitions = read_repository_file("tests/fixtures/runaway/runaway.py");
    format!("{habit_definitions}{habit}({process_name:?})\n")
}

#[test]
fn a_program_reaches_no_file_socket_or_process_of_the_teachers() {
    for mut folder in sandbox_setups() {
        folder.write("class/s01.c", fixture("runaway/trespass.c", &[]));

        // These are the things that the program tries to reach.
        folder.environment.push(("TEACHERS_TOKEN", "secret".into()));
        folder.write("class/s02.sh", PRINTS_OK);
        folder.write("cache/fleetgrade/mine", "mine");
        for name in ["read", "write", "truncate", "remove", "chmod"] {
            folder.write(&format!("private/{name}"), "mine");
        }
        let tcp_listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _unix_listener = UnixListener::bind(folder.path("socket")).unwrap();
        let bystander = folder.external_command("sleep").arg("300").spawn().unwrap();

        let mut attempts = vec![
            format!("tcp {}", tcp_listener.local_addr().unwrap().port()),
            format!("udp {}", udp_socket.local_addr().unwrap().port()),
            format!("signal {}", bystander.id()),
            format!("limit {}", bystander.id()),
            format!("read /proc/{}/environ", bystander.id()),
            format!("execute {}", folder.binary().display()),
            "environment TEACHERS_TOKEN".to_owned(),
            attempt_on_path(&folder, "read", "cases/0.out"),
            attempt_on_path(&folder, "list", "cases"),
            attempt_on_path(&folder, "read", "class/s02.sh"),
            attempt_on_path(&folder, "read", "cache/fleetgrade/mine"),
            attempt_on_path(&folder, "read", "private/read"),
            attempt_on_path(&folder, "write", "private/write"),
            attempt_on_path(&folder, "write", "private/new"),
            attempt_on_path(&folder, "truncate", "private/truncate"),
            attempt_on_path(&folder, "remove", "private/remove"),
            attempt_on_path(&folder, "chmod", "private/chmod"),
            attempt_on_path(&folder, "unix", "socket"),
        ];
        if kernel_allows_tracing() {
            attempts.push(format!("trace {}", bystander.id()));
        }
        // An attempt that succeeds passes its case (`AC`), and one that is refused fails (`WA`).
        write_attempts_as_cases(&folder, &attempts, "done\n");

        let original_files = folder.read_files("private");
        let confined = folder.grade("--only s01 --sandbox auto");
        let files_after_confined = folder.read_files("private");
        let control = folder.grade("--only s01 --sandbox off");
        kill_and_wait(bystander);

        let confined_verdicts = case_verdicts(&confined.exits(0).row("s01"));
        assert_eq!(
            confined_verdicts,
            vec!["WA"; attempts.len()],
            "{attempts:#?}"
        );
        assert_eq!(files_after_confined, original_files);

        let control_verdicts = case_verdicts(&control.exits(0).row("s01"));
        assert_eq!(
            control_verdicts,
            vec!["AC"; attempts.len()],
            "{attempts:#?}"
        );
        assert_ne!(folder.read_files("private"), original_files);
    }
}

/// Before Linux 6.12, Landlock knows nothing of signals. That is as if it were turned off.
#[test]
fn without_namespaces_and_landlock_signals_reach_only_the_programs_own_processes() {
    const WAYS: &str = "kill group thread any-thread queue thread-queue owner group-owner";
    // These are refused whatever their target is.
    const UNCHECKABLE_WAYS: &str = "descriptor owner-by-pointer socket-owner socket-group";
    for folder in TestFolder::for_each_user() {
        let folder = folder.disabling("namespaces,landlock");
        folder.write("class/s01.c", fixture("runaway/signals.c", &[]));
        let mut sleep = folder.external_command("sleep");
        let bystander = sleep.arg("300").process_group(0).spawn().unwrap();

        let mut expected = Vec::new();
        let mut attempts = Vec::new();
        for way in WAYS.split(' ') {
            attempts.extend([format!("{way} self"), format!("{way} child")]);
            expected.extend(["AC", "AC"]);
        }
        attempts.extend(["own-group self".to_owned(), "group orphan".to_owned()]);
        expected.extend(["AC", "AC"]);
        for way in WAYS.split(' ').chain(UNCHECKABLE_WAYS.split(' ')) {
            attempts.push(format!("{way} {}", bystander.id()));
            expected.push("WA");
        }
        attempts.push("join-parent self".to_owned());
        expected.push("WA");
        write_attempts_as_cases(&folder, &attempts, "done\n");

        let confined = folder.grade("");
        let control = folder.grade("--sandbox off");
        kill_and_wait(bystander);
        assert_eq!(confined.verdict_grid(), [expected], "{attempts:#?}");
        assert_eq!(control.verdict_grid(), [vec!["AC"; attempts.len()]]);
        assert!(!missing_guards(&folder).contains(&"signals".to_owned()));
    }
}

/// A warm process is an interpreter that is started once, and then runs case after case.
#[test]
fn a_warm_process_reaches_no_file_socket_or_process_of_the_teachers() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut ids = vec!["s01"];
    if !lacks_tools(&["javac"]) {
        ids.push("s02");
    }
    for folder in sandbox_setups() {
        let mut folder = folder.tracing();
        folder.write(
            "class/s01.py",
            read_repository_file("tests/fixtures/runaway/trespass.py"),
        );
        folder.write(
            "class/s02.java",
            read_repository_file("tests/fixtures/runaway/Trespass.java"),
        );

        // These are the things that the programs try to reach.
        folder.environment.push(("TEACHERS_TOKEN", "secret".into()));
        for name in ["read", "write", "remove"] {
            folder.write(&format!("private/{name}"), "mine");
        }
        let tcp_listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let bystander = folder.external_command("sleep").arg("300").spawn().unwrap();

        let attempts = [
            attempt_on_path(&folder, "read", "cases/0.out"),
            attempt_on_path(&folder, "list", "cases"),
            attempt_on_path(&folder, "read", "class/s01.py"),
            attempt_on_path(&folder, "read", "private/read"),
            attempt_on_path(&folder, "write", "private/write"),
            attempt_on_path(&folder, "write", "private/new"),
            attempt_on_path(&folder, "remove", "private/remove"),
            format!("tcp {}", tcp_listener.local_addr().unwrap().port()),
            format!("read /proc/{}/environ", bystander.id()),
            format!("signal {}", bystander.id()),
            "environment TEACHERS_TOKEN".to_owned(),
        ];
        // fleetgrade runs some failed cases again in a fresh process. To see what the warm process
        // did, a refused attempt must therefore pass its case.
        write_attempts_as_cases(&folder, &attempts, "refused\n");

        let original_files = folder.read_files("private");
        for id in &ids {
            folder
                .grade(&format!("--only {id} --time-limit 5"))
                .has_verdicts(&format!("{id}=AC"));
            assert!(folder.take_trace().contains("warm"), "{id}");
            assert_eq!(folder.read_files("private"), original_files, "{id}");
        }

        let control = folder.grade("--only s01 --sandbox off");
        kill_and_wait(bystander);
        assert_eq!(
            case_verdicts(&control.row("s01")),
            vec!["WA"; attempts.len()]
        );
    }
}

#[test]
fn a_warm_process_is_held_to_the_limits() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let process_name = unique_process_name('w');
    for folder in sandbox_setups() {
        let folder = folder.with_ok_cases(5);
        for (id, habit) in [
            ("s0", "forks"),
            ("s1", "fills_disk"),
            ("s2", "grows"),
            ("s3", "detaches"),
        ] {
            let program = runaway_in_python(habit, &process_name) + "print('ok')\n";
            folder.write(&format!("class/{id}.py"), program);
        }

        folder
            .grade("--time-limit 10 --memory-limit 64")
            .has_verdicts("s0=RE s1=OLE s2=MLE s3=AC");
        assert_no_process_named(&process_name);
        folder.assert_no_temporary_files();
    }
}

#[test]
fn the_c_compiler_cannot_include_a_file_of_the_teachers() {
    for folder in sandbox_setups() {
        let folder = folder.with_ok_cases(1);
        folder.write("word.h", "\"ok\"\n");
        let answer_path = folder.path("word.h");
        let includes_the_answer = format!(
            "#include <stdio.h>\n\
             int main(void) {{ puts(\n\
             #include {answer_path:?}\n\
             ); }}\n"
        );
        folder.write("class/s01.c", includes_the_answer);

        folder.grade("").has_verdicts("s01=CE");
        folder
            .grade("--sandbox off --only s01")
            .has_verdicts("s01=AC");
    }
}

#[test]
fn the_rust_compiler_cannot_include_an_answer() {
    let folder = TestFolder::new().with_ok_cases(1);
    let answer_path = folder.path("cases/1.out");
    let includes_the_answer =
        format!(r#"fn main() {{ print!("{{}}", include_str!({answer_path:?})); }}"#);
    folder.write("class/s01.rs", includes_the_answer);

    folder.grade("").has_verdicts("s01=CE");
    folder.grade("--sandbox off").has_verdicts("s01=AC");
}

#[test]
fn a_symbolic_link_that_is_handed_in_is_not_followed() {
    for folder in sandbox_setups() {
        let folder = folder.with_ok_cases(1);
        folder.write("right.sh", PRINTS_OK);
        folder.write("class/s01.sh", PRINTS_OK);
        folder.shell("mkdir class/s02; ln -s ../../right.sh class/s02/main.sh");
        folder.shell("ln -s ../right.sh class/s03.sh");

        // `NS` means that there is no program, and `JE` that fleetgrade gives no mark.
        folder
            .grade("")
            .has_verdicts("s01=AC s02=NS s03=JE")
            .says(&["left out main.sh, a link"]);
    }
}

#[test]
fn a_build_cannot_turn_a_data_file_into_a_link_to_the_answers() {
    let folder = TestFolder::new().with_ok_cases(1);
    // In this made-up language, the student's script runs once with an argument as its build.
    let settings = "[languages.two]\n\
        extensions = ['two']\n\
        build = 'sh {main} build'\n\
        run = 'sh {main}'\n";
    folder.write("cases/fleetgrade.toml", settings);

    let link_to_the_answer = format!("ln -sf {:?} word", folder.path("cases/1.out"));
    for (id, build_step) in [("s01", "true"), ("s02", &link_to_the_answer)] {
        let script = format!("[ -z \"$1\" ] || {build_step}\ncat 'word'\nexit 0\n");
        folder.write(&format!("class/{id}/main.two"), script);
        folder.write(&format!("class/{id}/word"), "no\n");
    }

    folder
        .grade("")
        .has_verdicts("s01=WA s02=CE")
        .says(&["got `no`", "a link out of its folder"]);
}

#[test]
fn cases_stay_closed_inside_a_folder_that_programs_may_read() {
    let folder = TestFolder::new();
    folder.write("class/s01.c", fixture("runaway/trespass.c", &[]));
    folder.write("settings.toml", "[languages.c]\nread = ['system']\n");
    folder.write("system/library.txt", "open to all");

    let cases = "system/course/cases";
    let reads_the_library = attempt_on_path(&folder, "read", "system/library.txt");
    let reads_an_answer = attempt_on_path(&folder, "read", &format!("{cases}/1.out"));
    for (name, attempt) in [("1", reads_the_library), ("2", reads_an_answer)] {
        folder.write(&format!("{cases}/{name}.in"), attempt);
        folder.write(&format!("{cases}/{name}.out"), "done\n");
    }

    let grade = format!("grade class --cases {cases} --config settings.toml --format json");
    let confined = folder.run(&format!("{grade} --sandbox auto"));
    let control = folder.run(&format!("{grade} --sandbox off"));
    assert_eq!(confined.verdict_grid(), [["AC", "WA"]]);
    assert_eq!(control.verdict_grid(), [["AC", "AC"]]);
}

#[test]
fn a_run_is_limited_and_leaves_nothing_behind() {
    let process_name = unique_process_name('c');
    for folder in sandbox_setups() {
        let folder = folder.with_ok_cases(2);
        for (id, habit) in [
            ("s0", "FORKS"),
            ("s1", "FILLS_DISK"),
            // This program fails if it finds a file from its previous case.
            ("s2", "REMEMBERS"),
            ("s3", "THREADS"),
            ("s4", "NESTS_FOLDERS"),
            ("s5", "DETACHES"),
        ] {
            folder.write(&format!("class/{id}.c"), runaway_in_c(habit, &process_name));
        }

        folder
            .grade("--jobs 1 --time-limit 10")
            .exits(0)
            .has_verdicts("s0=RE s1=OLE s2=AC s3=AC s4=AC s5=AC");
        assert_no_process_named(&process_name);
        folder.assert_no_temporary_files();

        // In the control, nothing is stopped, and s5 leaves one process behind for each case.
        folder
            .grade("--sandbox off --time-limit 10")
            .exits(0)
            .has_verdicts("s0=AC s1=AC s2=AC s3=AC s4=AC s5=AC");
        let detached_ids = processes_named(&process_name);
        assert_eq!(detached_ids.len(), 2);
        for process_id in detached_ids {
            kill_process(Pid::from_raw(process_id).unwrap(), Signal::KILL).unwrap();
        }
        wait_until("the control's processes have gone", || {
            processes_named(&process_name).is_empty()
        });
    }
}

#[test]
fn nothing_is_left_running_when_the_grader_is_killed() {
    let process_name = unique_process_name('k');
    let mut sleepers = vec![("class/s01.c", runaway_in_c("SLEEPS", &process_name))];
    // Python runs in a warm process, which fleetgrade starts in another way.
    if !lacks_tools(&["python3"]) {
        sleepers.push(("class/s01.py", runaway_in_python("sleeps", &process_name)));
    }

    for (path, program) in &sleepers {
        for folder in sandbox_setups() {
            let folder = folder.with_ok_cases(4);
            folder.write(path, program);
            let mut command = folder.command("grade class --cases cases --time-limit 60 --quiet");
            let grader = command.spawn().unwrap();
            wait_until("the program runs", || {
                !processes_named(&process_name).is_empty()
            });

            kill_and_wait(grader);
            // This pause ends well before the program would end by itself.
            std::thread::sleep(Duration::from_secs(2));
            assert_no_process_named(&process_name);

            // The next command removes the scratch folder that the killed grader left.
            folder.run("doctor").exits(0);
            folder.assert_no_temporary_files();
        }
    }
}

/// Returns a test folder with one right program, on a machine that seems to lack Landlock. That is
/// the kernel feature behind the guard against reading files.
fn without_landlock() -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(1).disabling("landlock");
    folder.write("class/s01.sh", PRINTS_OK);
    folder
}

#[test]
fn a_missing_guard_is_named_and_recorded_in_the_results() {
    let run = without_landlock()
        .grade("")
        .exits(0)
        .says(&["no guard for reading"]);
    assert_eq!(
        run.json()["confinement"]["guards"][0],
        json!({ "name": "reading", "mechanism": null })
    );
}

#[test]
fn a_missing_guard_stops_a_grading_that_requires_the_sandbox() {
    let run = without_landlock()
        .grade("--sandbox require")
        .exits(2)
        .says(&["reading"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn doctor_names_a_missing_guard() {
    without_landlock()
        .run("doctor")
        .exits(0)
        .says(&["reading missing"]);
}

#[test]
fn threads_and_child_processes_work_in_cpp_python_and_java() {
    const THREAD_IN_CPP: &str = r#"#include <cstdio>
#include <thread>
int main() { std::thread([] { puts("ok"); }).join(); }"#;
    const THREAD_AND_CHILD_IN_PYTHON: &str = "import subprocess, tempfile, threading
open('/dev/stdin').read()
tempfile.TemporaryFile().write(b'x')
threading.Thread(target=subprocess.run, args=[['echo', 'ok']]).start()
";
    const THREAD_IN_JAVA: &str = r#"class A { public static void main(String[] a) {
    new Thread(() -> System.out.println("ok")).start();
} }"#;

    if lacks_tools(&["g++", "python3"]) {
        return;
    }
    let mut programs = vec![
        ("s01.cpp", THREAD_IN_CPP),
        ("s02.py", THREAD_AND_CHILD_IN_PYTHON),
    ];
    if !lacks_tools(&["javac"]) {
        programs.push(("s03.java", THREAD_IN_JAVA));
    }
    for folder in sandbox_setups() {
        let folder = folder.with_ok_cases(2);
        folder.write_class(&programs);

        let run = folder.grade("--memory-limit 256").exits(0);
        assert_eq!(run.verdict_grid(), vec![["AC", "AC"]; programs.len()]);
    }
}

#[test]
fn threads_work_in_rust() {
    let folder = TestFolder::new().with_ok_cases(1);
    let program = r#"fn main() { std::thread::spawn(|| println!("ok")).join().unwrap(); }"#;
    folder.write("class/s01.rs", program);
    folder.grade("").exits(0).has_verdicts("s01=AC");
}
