//! Tests the limits on a program's time, memory and output, and grading when the machine is busy,
//! full or interrupted.
//!
//! The verdicts `TLE`, `MLE` and `OLE` mean that the time, memory or output limit was exceeded. `RE`
//! means a crash, `CE` a failed compilation, and `JE` that fleetgrade gives no mark.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::*;

const EXIT_CODE_INTERRUPTED: i32 = 130;

/// Writes a student's C program that prints `ok`, after doing what the macros say. For example,
/// `WORKS 0.7` uses 0.7 seconds of CPU time, and `NAME "x"` names the program's processes.
fn write_runaway(folder: &TestFolder, id: &str, macros: &[&str]) {
    let program = fixture("runaway/runaway.c", macros);
    folder.write(&format!("class/{id}.c"), program);
}

/// Returns the memory that a student's program used on the first case, in MiB.
fn peak_memory_mib(run: &Run, id: &str) -> u64 {
    run.row(id)["cases"][0]["memory_kib"].as_u64().unwrap() / 1024
}

#[test]
fn endless_printing_is_stopped_on_stdout_and_on_stderr() {
    // The number is the file descriptor to print to.
    let folder = TestFolder::new().with_ok_cases(1);
    write_runaway(&folder, "s01", &["PRINTS 1"]);
    write_runaway(&folder, "s02", &["PRINTS 2"]);

    let run = folder
        .grade("")
        .exits(0)
        .has_verdicts("s01=OLE s02=OLE")
        .says(&["over 8 MiB", "on standard error"]);
    assert!(run.stdout.len() < 20_000, "the results stay small");
}

#[test]
fn waiting_for_a_sleeping_child_times_out_but_leaving_it_behind_does_not() {
    // The link makes the child run under a name that the test can look for.
    let process_name = unique_process_name('s');
    let start_child = format!("#!/bin/sh\nln -s /bin/sleep {process_name}\n./{process_name} 60 &");
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", format!("{start_child} wait\n"));
    folder.write("class/s02.sh", format!("{start_child} echo ok\n"));

    folder
        .grade("--time-limit 0.3")
        .exits(0)
        .has_verdicts("s01=TLE s02=AC")
        .says(&["slept or waited"]);
    assert_no_process_named(&process_name);
}

#[test]
fn a_program_is_stopped_while_it_takes_too_much_memory() {
    let folder = TestFolder::new().with_ok_cases(1);
    write_runaway(&folder, "s01", &["ALLOCATES"]);

    let run = folder
        .grade("--memory-limit 64")
        .exits(0)
        .has_verdicts("s01=MLE");
    // Left alone, the program would take 512 MiB.
    assert!(peak_memory_mib(&run, "s01") < 400);
}

#[test]
fn crashes_are_explained_and_not_taken_for_a_lack_of_memory() {
    let folder = TestFolder::new().with_ok_cases(1);
    write_runaway(&folder, "s1", &["RETURNS_TEN"]);
    write_runaway(&folder, "s2", &["ASSERTS"]);
    write_runaway(&folder, "s3", &["SEGFAULTS"]);
    // This recursion needs 40 MB of stack, which is within the memory limit.
    write_runaway(&folder, "s4", &["RECURSES"]);

    folder
        .grade("--memory-limit 64")
        .exits(0)
        .has_verdicts("s1=RE s2=RE s3=RE s4=AC")
        .says(&["exit code 10", "SIGABRT", "s2.c:", "an index out of range"]);
}

#[test]
fn a_program_may_raise_its_stack_limit_as_far_as_the_teacher_could() {
    let raises_and_prints_limit = "#!/bin/sh\nulimit -S -s $(ulimit -H -s) && ulimit -s\n";
    let folder = TestFolder::new();
    let teachers_hard_limit = folder.shell("ulimit -H -s").stdout;
    folder.write_case("1", "", teachers_hard_limit);
    folder.write("class/s01.sh", raises_and_prints_limit);

    folder.grade("").exits(0).has_verdicts("s01=AC");
}

#[test]
fn the_graders_memory_is_not_charged_to_a_program() {
    // The grader holds this input in its memory when it starts the program.
    let huge_input = vec![b'x'; 200 * 1024 * 1024];
    let folder = TestFolder::new();
    folder.write_case("huge", huge_input, "ok\n");
    write_runaway(&folder, "s01", &[]);

    let run = folder
        .grade("--memory-limit 64")
        .exits(0)
        .has_verdicts("s01=AC");
    let memory_mib = peak_memory_mib(&run, "s01");
    assert!(memory_mib < 16, "{memory_mib} MiB");
}

#[test]
fn the_memory_limit_applies_to_the_heap_of_a_java_program() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1);
    for (id, mebibytes) in [("s01", 0), ("s02", 150), ("s03", 400)] {
        let body = format!(r#"byte[] b = new byte[{mebibytes} << 20]; System.out.println("ok");"#);
        let program = format!("class A {{ public static void main(String[] a) {{ {body} }} }}");
        folder.write(&format!("class/{id}.java"), program);
    }

    folder
        .grade("--memory-limit 256")
        .exits(0)
        .has_verdicts("s01=AC s02=AC s03=MLE");
}

#[test]
fn the_time_limit_covers_child_processes_and_has_a_multiplier_for_each_language() {
    // s01 has four children that work for 0.5 seconds each.
    let folder = TestFolder::new().with_ok_cases(1);
    write_runaway(&folder, "s01", &["WORKS_IN_CHILDREN"]);
    write_runaway(&folder, "s02", &["WORKS 0.7"]);
    folder.write(
        "cases/fleetgrade.toml",
        "time-limit = 0.5\n[languages.c]\ntime-multiplier = 2\n",
    );
    folder.grade("").has_verdicts("s01=TLE s02=AC");

    // A limit that is given as a flag is not multiplied.
    folder
        .grade("--time-limit 0.5")
        .has_verdicts("s01=TLE s02=TLE");
}

#[test]
fn thirty_programs_near_the_time_limit_all_pass_at_sixteen_jobs() {
    // With sharing, identical programs would be run only once.
    let folder = TestFolder::new().with_ok_cases(1).disabling("sharing");
    for number in 1..=30 {
        write_runaway(&folder, &format!("s{number}"), &["WORKS 0.6"]);
    }

    let run = folder.grade("--time-limit 1 --jobs 16 --no-cache").exits(0);
    assert_eq!(run.verdict_grid(), [["AC"]; 30]);
}

#[test]
fn a_compiler_that_prints_too_much_is_stopped() {
    // Each macro repeats the previous macro 8 times, so this expands to 262,144 errors.
    let flood_of_errors = "\
#define M0 int int;
#define M1 M0 M0 M0 M0 M0 M0 M0 M0
#define M2 M1 M1 M1 M1 M1 M1 M1 M1
#define M3 M2 M2 M2 M2 M2 M2 M2 M2
#define M4 M3 M3 M3 M3 M3 M3 M3 M3
#define M5 M4 M4 M4 M4 M4 M4 M4 M4
#define M6 M5 M5 M5 M5 M5 M5 M5 M5
M6
";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.c", flood_of_errors);
    write_runaway(&folder, "s02", &[]);

    folder
        .grade("")
        .exits(0)
        .has_verdicts("s01=CE s02=AC")
        .says(&["the compiler printed too much"]);
}

fn read_reports(folder: &TestFolder) -> [String; 3] {
    ["out/results.json", "out/grades.csv", "out/report.html"].map(|path| folder.read(path))
}

#[test]
fn an_interrupt_ends_every_program_and_saves_finished_marks_beside_the_earlier_reports() {
    const LOOP_COUNT: usize = 8;
    let process_name = unique_process_name('i');
    let name_macro = format!("NAME {process_name:?}");

    for signal in [Signal::INT, Signal::TERM] {
        let folder = TestFolder::new().with_ok_cases(1);
        folder.write("class/done.sh", PRINTS_OK);
        folder.grade("--out out").exits(0);
        let earlier_reports = read_reports(&folder);

        for number in 1..=LOOP_COUNT {
            // This macro makes the programs differ, because identical programs are run only once.
            let copy_macro = format!("COPY {number}");
            let id = format!("s{number}");
            write_runaway(&folder, &id, &["LOOPS", &name_macro, &copy_macro]);
        }
        let grader = folder
            .command("grade class --cases cases --out out --time-limit 40 --jobs 8")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        wait_until("every program loops", || {
            processes_named(&process_name).len() == LOOP_COUNT
        });
        kill_process(Pid::from_child(&grader), signal).unwrap();
        Run::from(grader.wait_with_output().unwrap()).exits(EXIT_CODE_INTERRUPTED);

        assert_no_process_named(&process_name);
        folder.assert_no_temporary_files();
        assert!(read_reports(&folder) == earlier_reports);
        let partial_results = folder
            .shell("cat out/results.partial.json")
            .has_verdicts("done=AC");
        assert_eq!(partial_results.json()["complete"], false);
    }
}

#[test]
fn an_unwritable_results_folder_is_refused_before_grading() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);

    // `cases/1.in` is a file, so no folder can be made below it.
    let run = folder
        .grade("--out cases/1.in/out")
        .exits(2)
        .says(&["cannot write in"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn a_binary_that_cannot_be_started_gets_no_mark() {
    let folder = TestFolder::new().with_ok_cases(1);
    write_runaway(&folder, "s01", &[]);
    folder.shell("cc class/s01.c -Wl,--dynamic-linker=/no/such/loader -o class/s02");

    folder
        .grade("--only s02")
        .exits(2)
        .has_verdicts("s02=JE")
        .says(&["cannot start"]);
}

#[test]
fn a_full_disk_gives_no_mark() {
    let folder = TestFolder::new().with_ok_cases(1);
    write_runaway(&folder, "s01", &[]);

    // `unshare -Urm` runs a command in new namespaces, where it may mount a private file system.
    let probe = folder
        .external_command("unshare")
        .args(["-Urm", "true"])
        .status();
    let has_namespaces = probe.is_ok_and(|status| status.success());
    if skips_unless(has_namespaces, "user namespaces, to mount a small disk") {
        return;
    }
    let script = format!(
        "mount -t tmpfs -o size=12k small tmp
         {BINARY} grade class --cases cases --only s01 --format json"
    );
    let mut command = folder.external_command("unshare");
    command.args(["-Urm", "sh", "-ec", &script]);

    Run::from(command.output().unwrap())
        .exits(2)
        .has_verdicts("s01=JE");
}

/// Starts processes that keep the machine busy. Each ends by itself after a minute of CPU time.
fn start_busy_loops(folder: &TestFolder, count: usize) -> Vec<Child> {
    let mut busy_loops = Vec::new();
    for _ in 0..count {
        let mut command = folder.external_command("sh");
        command.args(["-c", "ulimit -t 60; while :; do :; done"]);
        busy_loops.push(command.spawn().unwrap());
    }
    busy_loops
}

/// Set `FLEETGRADE_SOAK_RUNS=20` to play more rounds.
#[test]
fn runaways_among_right_programs_get_the_same_verdicts_every_time() {
    let process_name = unique_process_name('m');
    let name_macro = format!("NAME {process_name:?}");
    let folder = TestFolder::new().with_ok_cases(2);
    let mut expected_grid = Vec::new();
    for (id, habit, verdict) in [
        ("s0", "LOOPS", "TLE"),
        ("s1", "SLEEPS", "TLE"),
        ("s2", "PRINTS 1", "OLE"),
        ("s3", "PRINTS 2", "OLE"),
        ("s4", "ALLOCATES", "MLE"),
        ("s5", "FORKS", "RE"),
        ("s6", "FILLS_DISK", "OLE"),
        ("s7", "DETACHES", "AC"),
        ("s8", "THREADS", "AC"),
        ("s9", "WORKS 0.3", "AC"),
    ] {
        write_runaway(&folder, id, &[habit, &name_macro]);
        expected_grid.push([verdict, verdict]);
    }

    let round_count = number_from_environment("FLEETGRADE_SOAK_RUNS").unwrap_or(2);
    for round in 0..round_count {
        // Every second round overloads the machine.
        let is_overloaded = round % 2 == 1;
        let jobs = if is_overloaded { 16 } else { 2 };
        let busy_loop_count = if is_overloaded { 4 } else { 0 };

        let busy_loops = start_busy_loops(&folder, busy_loop_count);
        let run = folder.grade(&format!(
            "--no-cache --time-limit 0.6 --memory-limit 64 --jobs {jobs}"
        ));
        for busy_loop in busy_loops {
            kill_and_wait(busy_loop);
        }

        let messages = run.column("message");
        assert_eq!(
            run.verdict_grid(),
            expected_grid,
            "round {round}: {messages}"
        );
        assert_no_process_named(&process_name);
        folder.assert_no_temporary_files();
    }
}
