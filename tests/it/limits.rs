#![cfg(all(target_os = "linux", not(feature = "portable")))]

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::lab::*;

fn hand_in(lab: &Lab, id: &str, defined: &[&str]) {
    lab.write(
        &format!("class/{id}.c"),
        fixture("runaway/runaway.c", defined),
    );
}

#[test]
fn endless_printing_is_stopped_on_either_stream() {
    let lab = Lab::new().with_ok_cases(1);
    hand_in(&lab, "s01", &["PRINTS 1"]);
    hand_in(&lab, "s02", &["PRINTS 2"]);
    let run = lab
        .grade("")
        .exits(0)
        .has_verdicts("s01=OLE s02=OLE")
        .says(&["over 8 MiB", "on standard error"]);
    assert!(run.stdout.len() < 20_000);
}

#[test]
fn a_sleeper_times_out_and_a_leftover_child_holds_up_nobody() {
    let (lab, name) = (Lab::new().with_ok_cases(1), unique_name('s'));
    let sleep = format!("#!/bin/sh\nln -s /bin/sleep {name}\n./{name} 60 &");
    lab.write("class/s01.sh", format!("{sleep} wait\n"));
    lab.write("class/s02.sh", format!("{sleep} echo ok\n"));
    lab.grade("--time-limit 0.3")
        .exits(0)
        .has_verdicts("s01=TLE s02=AC")
        .says(&["slept or waited"]);
    assert!(processes_named(&name).is_empty());
}

#[test]
fn memory_is_told_from_other_crashes_and_crashes_are_put_in_words() {
    let lab = Lab::new().with_ok_cases(1);
    for (id, habit) in [
        "ALLOCATES",
        "RETURNS_TEN",
        "ASSERTS",
        "SEGFAULTS",
        "RECURSES",
    ]
    .iter()
    .enumerate()
    {
        hand_in(&lab, &format!("s{id}"), &[habit]);
    }
    let run = lab
        .grade("--memory-limit 64")
        .exits(0)
        .has_verdicts("s0=MLE s1=RE s2=RE s3=RE s4=AC");
    assert!(
        run.row("s0")["cases"][0]["memory_kib"].as_u64().unwrap() < 400 * 1024,
        "it is stopped on the way"
    );
    run.says(&["exit code 10", "SIGABRT", "s2.c:", "an index out of range"]);
}

#[test]
fn a_program_may_ask_for_all_the_stack_that_the_teacher_could() {
    let lab = Lab::new();
    lab.case("1", "", lab.shell("ulimit -H -s").stdout);
    lab.write(
        "class/s01.sh",
        "#!/bin/sh\nulimit -S -s $(ulimit -H -s) && ulimit -s\n",
    );
    lab.grade("").exits(0).has_verdicts("s01=AC");
}

#[test]
fn the_graders_own_memory_is_not_charged_to_a_program() {
    let lab = Lab::new();
    lab.case("huge", vec![b'x'; 200 << 20], "ok\n");
    hand_in(&lab, "s01", &[]);
    let row = lab
        .grade("--memory-limit 64")
        .exits(0)
        .has_verdicts("s01=AC")
        .row("s01");
    assert!(
        row["cases"][0]["memory_kib"].as_u64().unwrap() < 16 * 1024,
        "{}",
        row["cases"]
    );
}

#[test]
fn java_runs_under_the_usual_limit_and_its_heap_is_the_limit() {
    if lacks(&["javac"]) {
        return;
    }
    let lab = Lab::new().with_ok_cases(1);
    for (id, mebibytes) in [("s01", 0), ("s02", 150), ("s03", 400)] {
        let body = format!("byte[] b = new byte[{mebibytes} << 20]; System.out.println(\"ok\");");
        lab.write(
            &format!("class/{id}.java"),
            format!("class A {{ public static void main(String[] a) {{ {body} }} }}"),
        );
    }
    lab.grade("--memory-limit 256")
        .exits(0)
        .has_verdicts("s01=AC s02=AC s03=MLE");
}

#[test]
fn cpu_time_is_summed_over_processes_and_multiplied_unless_the_flag_gives_it() {
    let lab = Lab::new().with_ok_cases(1);
    hand_in(&lab, "s01", &["WORKS_IN_CHILDREN"]);
    hand_in(&lab, "s02", &["WORKS 0.7"]);
    lab.write(
        "cases/fleetgrade.toml",
        "time-limit = 0.5\n[languages.c]\ntime-multiplier = 2\n",
    );
    lab.grade("").has_verdicts("s01=TLE s02=AC");
    lab.grade("--time-limit 0.5")
        .has_verdicts("s01=TLE s02=TLE");
}

#[test]
fn thirty_programs_near_the_limit_get_one_mark_at_sixteen_jobs() {
    let lab = Lab::new().with_ok_cases(1).disabling("sharing");
    (1..=30).for_each(|id| hand_in(&lab, &format!("s{id}"), &["WORKS 0.6"]));
    assert_eq!(
        lab.grade("--time-limit 1 --jobs 16 --no-cache")
            .exits(0)
            .grid(),
        [["AC"]; 30]
    );
}

#[test]
fn a_compiler_has_limits_of_its_own() {
    let lab = Lab::new().with_ok_cases(1);
    let doubling: String = (1..=6)
        .map(|level| {
            format!(
                "#define M{level} {}\n",
                format!("M{} ", level - 1).repeat(8)
            )
        })
        .collect();
    lab.write(
        "class/s01.c",
        format!("#define M0 int int;\n{doubling}M6\n"),
    );
    hand_in(&lab, "s02", &[]);
    lab.grade("")
        .exits(0)
        .has_verdicts("s01=CE s02=AC")
        .says(&["the compiler printed too much"]);
}

#[test]
fn an_interrupt_ends_everything_and_keeps_finished_marks_beside_earlier_reports() {
    let name = unique_name('i');
    for signal in [Signal::INT, Signal::TERM] {
        let lab = Lab::new().with_ok_cases(1);
        lab.write("class/done.sh", SAYS_OK);
        lab.grade("--out out").exits(0);
        let earlier = ["results.json", "grades.csv", "report.html"]
            .map(|file| (file, lab.read(&format!("out/{file}"))));
        (1..=8).for_each(|id| {
            hand_in(
                &lab,
                &format!("s{id}"),
                &["LOOPS", &format!("NAME {name:?}"), &format!("COPY {id}")],
            )
        });
        let mut command =
            lab.command("grade class --cases cases --out out --time-limit 40 --jobs 8");
        let grader = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        wait_until("all eight loop", || processes_named(&name).len() == 8);
        kill_process(Pid::from_child(&grader), signal).unwrap();
        Run::from(grader.wait_with_output().unwrap()).exits(130);

        assert!(processes_named(&name).is_empty() && lab.files("tmp").is_empty());
        assert!(
            earlier
                .iter()
                .all(|(file, content)| lab.read(&format!("out/{file}")) == *content)
        );
        let partial = lab
            .shell("cat out/results.partial.json")
            .has_verdicts("done=AC");
        assert_eq!(partial.json()["complete"], false);
    }
}

#[test]
fn an_unwritable_out_is_found_before_grading() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.sh", SAYS_OK);
    assert_eq!(
        lab.grade("--out cases/1.in/out")
            .exits(2)
            .says(&["cannot write in"])
            .stdout,
        ""
    );
}

#[test]
fn a_full_disk_and_a_failed_spawn_are_je() {
    let lab = Lab::new().with_ok_cases(1);
    hand_in(&lab, "s01", &[]);
    lab.shell("cc class/s01.c -Wl,--dynamic-linker=/no/such/loader -o class/s02");
    lab.grade("--only s02")
        .exits(2)
        .has_verdicts("s02=JE")
        .says(&["cannot start"]);

    let has_namespaces = lab
        .program("unshare")
        .args(["-Urm", "true"])
        .status()
        .is_ok_and(|status| status.success());
    if skips_unless(has_namespaces, "user namespaces, to mount a small disk") {
        return;
    }
    let grade = format!(
        "mount -t tmpfs -o size=12k small tmp; {BINARY} grade class --cases cases --only s01 --format json"
    );
    Run::from(
        lab.program("unshare")
            .args(["-Urm", "sh", "-ec", &grade])
            .output()
            .unwrap(),
    )
    .exits(2)
    .has_verdicts("s01=JE");
}

/// `FLEETGRADE_SOAK_RUNS=20` makes this the long check.
#[test]
fn runaways_among_right_programs_get_the_same_verdicts_every_time() {
    let (lab, name) = (Lab::new().with_ok_cases(2), unique_name('m'));
    let habits = [
        "LOOPS",
        "SLEEPS",
        "PRINTS 1",
        "PRINTS 2",
        "ALLOCATES",
        "FORKS",
        "FILLS_DISK",
        "DETACHES",
        "THREADS",
        "WORKS 0.3",
    ];
    for (id, habit) in habits.iter().enumerate() {
        hand_in(&lab, &format!("s{id}"), &[habit, &format!("NAME {name:?}")]);
    }
    let expected = [
        "TLE", "TLE", "OLE", "OLE", "MLE", "RE", "OLE", "AC", "AC", "AC",
    ]
    .map(|verdict| [verdict; 2]);
    for round in 0..std::env::var("FLEETGRADE_SOAK_RUNS").map_or(2, |runs| runs.parse().unwrap()) {
        let (jobs, hogs) = if round % 2 == 0 { (2, 0) } else { (16, 4) };
        let hog = |_| {
            lab.program("sh")
                .args(["-c", "ulimit -t 60; while :; do :; done"])
                .spawn()
                .unwrap()
        };
        let load: Vec<_> = (0..hogs).map(hog).collect();
        let run = lab.grade(&format!(
            "--no-cache --time-limit 0.6 --memory-limit 64 --jobs {jobs}"
        ));
        load.into_iter()
            .for_each(|mut hog| drop(hog.kill().and_then(|()| hog.wait())));
        assert_eq!(
            run.grid(),
            expected,
            "round {round}: {}",
            run.column("message")
        );
        assert!(processes_named(&name).is_empty() && lab.files("tmp").is_empty());
    }
}
