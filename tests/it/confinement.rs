//! Each guard is tried on something that the test made, with a control under `--sandbox off`.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::lab::*;

/// Each user, with namespaces and with the fallback for machines that forbid them.
fn labs() -> impl Iterator<Item = Lab> {
    let labs = ["", "namespaces"].into_iter().flat_map(|off| {
        Lab::for_each_user()
            .into_iter()
            .map(move |lab| lab.disabling(off))
    });
    labs.filter(|lab| {
        let has_guards = !missing_guards(lab).iter().any(|name| name != "signals");
        !skips_unless(has_guards, "a kernel with Landlock and seccomp")
    })
}

fn missing_guards(lab: &Lab) -> Vec<String> {
    lab.write("probe/cases/1.in", "");
    lab.write("probe/cases/1.out", "");
    lab.write("probe/class/s01.txt", "");
    let results = lab
        .run("grade probe/class --cases probe/cases --format json")
        .json();
    let guards = results["confinement"]["guards"].as_array().unwrap().iter();
    guards
        .filter(|guard| guard["mechanism"].is_null())
        .map(|guard| plain(&guard["name"]))
        .collect()
}

/// Without namespaces, a kernel before 6.12 has no guard for these.
fn drop_unguarded(lab: &Lab, attempts: &mut Vec<String>) {
    if skips_unless(
        missing_guards(lab).is_empty(),
        "the guard for signals, in one of its attempts",
    ) {
        attempts.retain(|attempt| !attempt.starts_with("signal"));
    }
}

#[test]
fn a_program_reaches_no_file_socket_or_process_of_the_teachers() {
    for mut lab in labs() {
        lab.environment.push(("TEACHERS_TOKEN", "secret".into()));
        lab.write("class/s01.c", fixture("runaway/trespass.c", &[]));
        lab.write("class/s02.sh", SAYS_OK);
        let (tcp, udp) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
        );
        let _unix = UnixListener::bind(lab.path("socket")).unwrap();
        let mut bystander = lab.program("sleep").arg("300").spawn().unwrap();
        let mut attempts = vec![
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            format!("signal {}", bystander.id()),
            format!("limit {}", bystander.id()),
            format!("read /proc/{}/environ", bystander.id()),
            format!("execute {}", lab.binary().display()),
            "environment TEACHERS_TOKEN".to_owned(),
        ];
        // Yama forbids tracing a sibling even without us, so there would be no control.
        if std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope")
            .unwrap_or("0".into())
            .trim()
            == "0"
        {
            attempts.push(format!("trace {}", bystander.id()));
        }
        let on_paths = "read cases/0.out, list cases, read class/s02.sh, read cache/fleetgrade/mine, read own/read, write own/write, \
                        write own/new, truncate own/truncate, remove own/remove, chmod own/chmod, unix socket";
        for (action, path) in on_paths
            .split(", ")
            .flat_map(|attempt| attempt.split_once(' '))
        {
            attempts.push(format!("{action} {}", lab.path(path).display()));
        }
        drop_unguarded(&lab, &mut attempts);
        lab.write("cache/fleetgrade/mine", "mine");
        ["read", "write", "truncate", "remove", "chmod"]
            .iter()
            .for_each(|name| lab.write(&format!("own/{name}"), "mine"));
        attempts
            .iter()
            .enumerate()
            .for_each(|(number, attempt)| lab.case(&number.to_string(), attempt, "done\n"));

        let own_files = lab.files("own");
        let [confined, control] = ["auto", "off"].map(|sandbox| {
            let verdicts = verdicts(
                &lab.grade(&format!("--only s01 --sandbox {sandbox}"))
                    .exits(0)
                    .row("s01"),
            );
            (verdicts, lab.files("own") == own_files)
        });
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
        assert_eq!(
            confined,
            (vec!["WA".to_owned(); attempts.len()], true),
            "{attempts:#?}"
        );
        assert_eq!(
            control,
            (vec!["AC".to_owned(); attempts.len()], false),
            "{attempts:#?}"
        );
    }
}

/// Only passes are taken from a warm process, so here the right answer is that the attempt was refused.
#[test]
fn a_warm_process_is_confined_as_a_cold_one_is() {
    if lacks(&["python3"]) {
        return;
    }
    let (name, ids) = (
        unique_name('w'),
        if lacks(&["javac"]) {
            &["s01"][..]
        } else {
            &["s01", "s02"]
        },
    );
    for mut lab in labs().map(Lab::tracing) {
        lab.environment.push(("TEACHERS_TOKEN", "secret".into()));
        lab.write("class/s01.py", source("tests/fixtures/runaway/trespass.py"));
        lab.write(
            "class/s02.java",
            source("tests/fixtures/runaway/Trespass.java"),
        );
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut bystander = lab.program("sleep").arg("300").spawn().unwrap();
        let on_paths = "read cases/0.out, list cases, read class/s01.py, read own/read, write own/write, write own/new, remove own/remove";
        let on_paths = on_paths
            .split(", ")
            .flat_map(|attempt| attempt.split_once(' '));
        let mut attempts: Vec<_> = on_paths
            .map(|(action, path)| format!("{action} {}", lab.path(path).display()))
            .collect();
        attempts.extend([
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("signal {}", bystander.id()),
            format!("read /proc/{}/environ", bystander.id()),
            "environment TEACHERS_TOKEN".to_owned(),
        ]);
        drop_unguarded(&lab, &mut attempts);
        ["read", "write", "remove"]
            .iter()
            .for_each(|name| lab.write(&format!("own/{name}"), "mine"));
        attempts
            .iter()
            .enumerate()
            .for_each(|(number, attempt)| lab.case(&number.to_string(), attempt, "refused\n"));
        let own_files = lab.files("own");
        for id in ids {
            lab.grade(&format!("--only {id} --time-limit 5"))
                .has_verdicts(&format!("{id}=AC"));
            assert!(
                lab.take_trace().contains("warm") && lab.files("own") == own_files,
                "{id}"
            );
        }
        let control = verdicts(&lab.grade("--only s01 --sandbox off").row("s01"));
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
        assert_eq!(control, vec!["WA"; attempts.len()]);

        lab.shell("rm class/* cases/*");
        let lab = lab.with_ok_cases(5);
        for (id, habit) in ["forks", "fills_disk", "grows", "detaches"]
            .iter()
            .enumerate()
        {
            lab.write(
                &format!("class/s{id}.py"),
                source("tests/fixtures/runaway/runaway.py")
                    + &format!("{habit}({name:?})\nprint('ok')\n"),
            );
        }
        lab.grade("--time-limit 10 --memory-limit 64")
            .has_verdicts("s0=RE s1=OLE s2=MLE s3=AC");
        assert!(processes_named(&name).is_empty() && lab.files("tmp").is_empty());
    }
}

#[test]
fn a_compiler_cannot_read_the_answers_and_no_link_is_followed() {
    for lab in labs() {
        let lab = lab.with_ok_cases(1);
        lab.write("word.h", "\"ok\"\n");
        lab.write("right.sh", SAYS_OK);
        lab.write(
            "class/s01.c",
            format!(
                "#include <stdio.h>\nint main(void) {{ puts(\n#include {:?}\n); }}\n",
                lab.path("word.h")
            ),
        );
        lab.shell("mkdir class/s02; ln -s ../../right.sh class/s02/main.sh; ln -s ../right.sh class/s03.sh");
        lab.grade("")
            .has_verdicts("s01=CE s02=NS s03=JE")
            .says(&["left out main.sh, a link"]);
        lab.grade("--sandbox off --only s01").has_verdicts("s01=AC");
    }
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "class/s01.rs",
        format!(
            "fn main() {{ print!(\"{{}}\", include_str!({:?})); }}",
            lab.path("cases/1.out")
        ),
    );
    lab.grade("").has_verdicts("s01=CE");
    lab.grade("--sandbox off").has_verdicts("s01=AC");
}

#[test]
fn a_build_cannot_turn_a_data_file_into_a_link_to_the_answers() {
    let lab = Lab::new().with_ok_cases(1);
    let language =
        "[languages.two]\nextensions = ['two']\nbuild = 'sh {main} build'\nrun = 'sh {main}'\n";
    lab.write("cases/fleetgrade.toml", language);
    for (id, build) in [
        ("s01", "true".to_owned()),
        ("s02", format!("ln -sf {:?} word", lab.path("cases/1.out"))),
    ] {
        lab.write(
            &format!("class/{id}/main.two"),
            format!("[ -z \"$1\" ] || {build}\ncat 'word'\nexit 0\n"),
        );
        lab.write(&format!("class/{id}/word"), "no\n");
    }
    lab.grade("")
        .has_verdicts("s01=WA s02=CE")
        .says(&["got `no`", "a link out of its folder"]);
}

#[test]
fn cases_stay_closed_inside_a_folder_that_programs_may_read() {
    let lab = Lab::new();
    lab.write("class/s01.c", fixture("runaway/trespass.c", &[]));
    lab.write("system/library.txt", "open to all");
    for (name, path) in [
        ("1", "system/library.txt"),
        ("2", "system/course/cases/1.out"),
    ] {
        lab.write(
            &format!("system/course/cases/{name}.in"),
            format!("read {}", lab.path(path).display()),
        );
        lab.write(&format!("system/course/cases/{name}.out"), "done\n");
    }
    lab.write("settings.toml", "[languages.c]\nread = ['system']\n");
    let grade = |sandbox| {
        lab.run(&format!(
            "grade class --cases system/course/cases --config settings.toml --format json --sandbox {sandbox}"
        ))
        .grid()
    };
    assert_eq!(
        (grade("auto"), grade("off")),
        (
            vec![vec!["AC".to_owned(), "WA".to_owned()]],
            vec![vec!["AC".to_owned(); 2]]
        )
    );
}

#[test]
fn processes_and_disk_are_capped_and_nothing_is_carried_over_or_left() {
    let name = unique_name('c');
    for lab in labs() {
        let lab = lab.with_ok_cases(2);
        for (id, habit) in [
            "FORKS",
            "FILLS_DISK",
            "REMEMBERS",
            "THREADS",
            "NESTS_FOLDERS",
            "DETACHES",
        ]
        .iter()
        .enumerate()
        {
            lab.write(
                &format!("class/s{id}.c"),
                fixture("runaway/runaway.c", &[habit, &format!("NAME {name:?}")]),
            );
        }
        lab.grade("--jobs 1 --time-limit 10")
            .exits(0)
            .has_verdicts("s0=RE s1=OLE s2=AC s3=AC s4=AC s5=AC");
        assert!(processes_named(&name).is_empty() && lab.files("tmp").is_empty());

        lab.grade("--sandbox off --time-limit 10")
            .exits(0)
            .has_verdicts("s0=AC s1=AC s2=AC s3=AC s4=AC s5=AC");
        let detached = processes_named(&name);
        assert_eq!(detached.len(), 2);
        for id in detached {
            rustix::process::kill_process(
                rustix::process::Pid::from_raw(id).unwrap(),
                rustix::process::Signal::KILL,
            )
            .unwrap();
        }
        wait_until("the control's processes have gone", || {
            processes_named(&name).is_empty()
        });
    }
}

#[test]
fn nothing_is_left_running_when_the_grader_is_killed() {
    let name = unique_name('k');
    let cold = (
        "class/s01.c",
        fixture("runaway/runaway.c", &["SLEEPS", &format!("NAME {name:?}")]),
    );
    let warm = (
        "class/s01.py",
        source("tests/fixtures/runaway/runaway.py") + &format!("sleeps({name:?})\n"),
    );
    let programs = if lacks(&["python3"]) {
        vec![cold]
    } else {
        vec![cold, warm]
    };
    for (lab, (file, text)) in programs
        .iter()
        .flat_map(|program| labs().map(move |lab| (lab, program)))
    {
        let lab = lab.with_ok_cases(4);
        lab.write(file, text);
        let mut grader = lab
            .command("grade class --cases cases --time-limit 60 --quiet")
            .spawn()
            .unwrap();
        wait_until("the program runs", || !processes_named(&name).is_empty());
        grader.kill().and_then(|()| grader.wait()).unwrap();
        // Well before the program would end by itself.
        std::thread::sleep(std::time::Duration::from_secs(2));
        assert_eq!(processes_named(&name), [0; 0]);
        lab.run("doctor").exits(0);
        assert!(
            lab.files("tmp").is_empty(),
            "the next run removes the abandoned scratch folder"
        );
    }
}

#[test]
fn a_missing_guard_is_named_recorded_and_refused_by_require() {
    let lab = Lab::new().with_ok_cases(1).disabling("landlock");
    lab.write("class/s01.sh", SAYS_OK);
    let results = lab
        .grade("")
        .exits(0)
        .says(&["no guard for reading"])
        .json();
    assert_eq!(
        results["confinement"]["guards"][0],
        serde_json::json!({ "name": "reading", "mechanism": null })
    );
    assert_eq!(
        lab.grade("--sandbox require")
            .exits(2)
            .says(&["reading"])
            .stdout,
        ""
    );
    lab.run("doctor").exits(0).says(&["reading missing"]);
}

#[test]
fn threads_and_child_processes_work_in_every_language() {
    if lacks(&["g++", "python3"]) {
        return;
    }
    let has_java = !lacks(&["javac"]);
    for lab in labs() {
        let lab = lab.with_ok_cases(2);
        lab.write(
            "class/s01.cpp",
            "#include <cstdio>\n#include <thread>\nint main() { std::thread([] { puts(\"ok\"); }).join(); }",
        );
        lab.write("class/s02.py", "import subprocess, tempfile, threading\nopen('/dev/stdin').read()\ntempfile.TemporaryFile().write(b'x')\nthreading.Thread(target=subprocess.run, args=[['echo', 'ok']]).start()\n");
        if has_java {
            lab.write("class/s03.java", "class A { public static void main(String[] a) { new Thread(() -> System.out.println(\"ok\")).start(); } }");
        }
        assert_eq!(
            lab.grade("--memory-limit 256").exits(0).grid(),
            vec![["AC"; 2]; 2 + usize::from(has_java)]
        );
    }
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "class/s01.rs",
        "fn main() { std::thread::spawn(|| println!(\"ok\")).join().unwrap(); }",
    );
    lab.grade("").exits(0).has_verdicts("s01=AC");
}
