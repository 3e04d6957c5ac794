//! The machine and the teacher's own commands are never a student's fault.

#![cfg(all(target_os = "linux", not(feature = "portable")))]

use crate::choosing::{SUM_C, SUM_PY, doubt_kinds, with_sum_cases};
use crate::harness::*;

/// Grades in a shell that has first run `preparation`. `shell` is the command that starts the shell.
fn grade_after(folder: &TestFolder, preparation: &str, shell: &[&str]) -> Run {
    let script = format!("{preparation}; exec \"$0\" grade class --cases cases --format json");
    let mut command = folder.external_command(shell[0]);
    command
        .args(&shell[1..])
        .args(["-ec", &script])
        .arg(folder.binary())
        .output()
        .unwrap()
        .into()
}

#[test]
fn an_inherited_limit_gives_no_mark_and_is_not_cached() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write(
        "class/s01.c",
        "#include <stdio.h>\n\
         int down(int n) { volatile char room[48]; room[0] = 1; return n ? down(n - 1) * room[0] + room[0] : 0; }\n\
         int main(void) { if (down(1000000)) puts(\"ok\"); }\n",
    );
    folder.write("class/s02.sh", ECHOES_INPUT);
    grade_after(&folder, "ulimit -s 8192", &["sh"])
        .has_verdicts("s01=JE s02=WA")
        .says(&["ulimit -s"]);
    folder.grade("").has_verdicts("s01=AC s02=WA");
}

#[test]
fn a_silent_failure_under_a_limit_on_reserved_memory_gives_no_mark() {
    let with_threads = |on_failure: &str| {
        format!(
            "#include <pthread.h>\n#include <stdio.h>\n\
             void *work(void *unused) {{ return unused; }}\n\
             int main(void) {{ pthread_t threads[16];\n\
             for (int i = 0; i < 16; i++) if (pthread_create(threads + i, 0, work, 0)) {on_failure}\n\
             puts(\"ok\"); }}\n"
        )
    };
    // The memory is never touched, so it does not count towards the memory limit.
    let reserves_much = "#include <stdio.h>\n#include <sys/mman.h>\nint main(void) {\n\
        if (mmap(0, 5L << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) return 1;\n\
        puts(\"ok\"); }\n";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_class(&[
        ("s01.c", &with_threads("return 1;")),
        ("s02.c", &with_threads("return 0;")),
        ("s03.c", reserves_much),
        // The rest are plainly wrong.
        ("s04.c", "int main(void) { return 1; }\n"),
        ("s05.c", &edited(&with_threads("return 0;"), "ok", "no")),
        ("s06.sh", ECHOES_INPUT),
    ]);

    grade_after(&folder, "ulimit -v 4000000", &["sh"])
        .has_verdicts("s01=JE s02=JE s03=JE s04=RE s05=WA s06=WA")
        .says(&["ulimit -v"]);
    folder
        .grade("")
        .has_verdicts("s01=AC s02=AC s03=AC s04=RE s05=WA s06=WA");
}

#[test]
fn a_small_program_is_charged_only_its_own_memory() {
    let fills_3_mib = edited(
        SUM_C,
        "int a, b;",
        "static volatile char room[3 << 20]; for (int i = 0; i < 3 << 20; i++) room[i] = 1; int a, b;",
    );
    let folder = with_sum_cases(&[("s01.c", SUM_C), ("s02.c", &fills_3_mib)]);
    let run = folder.grade("").has_verdicts("s01=AC s02=AC");
    for (id, fitting_kib) in [("s01", 1..3000), ("s02", 1000..6000)] {
        let memory_kib = run.row(id)["cases"][0]["memory_kib"].as_u64().unwrap();
        assert!(fitting_kib.contains(&memory_kib), "{id}: {memory_kib} KiB");
    }
}

#[test]
fn a_full_disk_gives_no_mark_and_is_not_cached() {
    let folder = TestFolder::new().with_ok_cases(1).disabling("namespaces");
    let can_mount = folder
        .external_command("unshare")
        .args(["-rm", "mount", "-t", "tmpfs", "none", "tmp"])
        .output();
    if skips_unless(
        can_mount.is_ok_and(|output| output.status.success()),
        "a mount namespace",
    ) {
        return;
    }
    folder.write(
        "class/s01.sh",
        "#!/bin/sh\nhead -c 6000000 /dev/zero >work 2>/dev/null && echo ok\ntrue\n",
    );
    grade_after(
        &folder,
        "mount -t tmpfs -o size=4m none tmp",
        &["unshare", "-rm", "sh"],
    )
    .has_verdicts("s01=JE")
    .says(&["the disk is full"]);
    folder.grade("").has_verdicts("s01=AC");
}

#[test]
fn the_cache_follows_a_header_in_a_large_folder() {
    let folder = with_sum_cases(&[(
        "s01.c",
        &format!(
            "#include <course.h>\n{}",
            SUM_C.replace("a + b", "ADD(a, b)")
        ),
    )]);
    for number in 0..1001 {
        folder.write(&format!("include/other{number}.h"), "");
    }
    let include = folder.path("include").display().to_string();
    for setting in [
        format!("flags = '-I{include}'"),
        format!("flags = '-isystem {include}'"),
        format!("build = 'cc -I {include} {{sources}} -o {{binary}}'"),
    ] {
        folder.write(
            "cases/fleetgrade.toml",
            format!("[languages.c]\n{setting}\n"),
        );
        for (operator, verdict) in [('-', "s01=WA"), ('+', "s01=AC")] {
            folder.write(
                "include/course.h",
                format!("#define ADD(a, b) (a {operator} b)\n"),
            );
            folder.grade("").has_verdicts(verdict);
        }
    }
}

#[test]
fn the_cache_follows_the_modules_that_a_checker_imports() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut folder = with_sum_cases(&[("s01.py", SUM_PY)]);
    folder
        .environment
        .push(("PYTHONUSERBASE", folder.path("user").display().to_string()));
    let installed = folder
        .shell("python3 -c 'import site; print(site.getusersitepackages())'")
        .stdout;
    folder.write(
        "cases/fleetgrade.toml",
        "checker = 'check.py'\nchecker-convention = 'testlib'\n",
    );
    for (module, location) in [("beside", "cases"), ("installed", installed.trim())] {
        folder.write(
            "cases/check.py",
            format!("import {module}\nraise SystemExit({module}.RULING)\n"),
        );
        // The two texts differ in length, so that Python does not reuse its compiled module.
        for (ruling, verdict) in [("1", "s01=WA"), ("0 ", "s01=AC")] {
            folder.write(
                &format!("{location}/{module}.py"),
                format!("RULING = {ruling}\n"),
            );
            folder.grade("").has_verdicts(verdict);
        }
    }
}

#[test]
fn addresses_are_the_same_in_every_run_or_doctor_says_that_they_are_not() {
    for folder in TestFolder::for_each_user() {
        let folder = folder.with_ok_cases(1);
        folder.write(
            "class/s01.c",
            "#include <stdio.h>\nint main(void) { int local; printf(\"%p\\n\", &local); }\n",
        );
        let printed_address =
            || as_text(&folder.grade("--no-cache").row("s01")["failure"]["message"]);
        let first_address = printed_address();
        let second_address = printed_address();
        let doctor_warns = folder
            .run("doctor")
            .stdout
            .contains("random, so undefined behaviour");
        assert_eq!(doctor_warns, first_address != second_address);
    }
}

#[test]
fn programs_may_use_what_their_standard_libraries_do() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let files = [
        (
            "s01.c",
            &*SUM_C.replace("int a, b;", "int a, b; fputs(\"x\", tmpfile());"),
        ),
        (
            "s02.py",
            // From Python 3.14 on, a new process would otherwise run the whole file again.
            &format!(
                "import multiprocessing\n\
                 shared = multiprocessing.get_context('fork').Manager().list()\n{SUM_PY}"
            ),
        ),
        (
            "s03.py",
            &format!("open(__file__ + '.log', 'w').write('started')\n{SUM_PY}"),
        ),
    ];
    for folder in [
        with_sum_cases(&files),
        with_sum_cases(&files).disabling("namespaces"),
    ] {
        let run = folder.grade("");
        let has_namespaces = run.json()["confinement"].to_string().contains("namespace");
        for (row, doubt) in run.rows().iter().zip(doubt_kinds(&run).split(' ')) {
            let is_explained = !has_namespaces && doubt.ends_with("=confinement");
            assert!(
                row["verdict"] == "AC" || is_explained,
                "{doubt} {}",
                row["failure"]
            );
        }
    }
}

#[test]
fn a_students_file_name_stays_text_in_a_build_by_a_shell() {
    let folder = with_sum_cases(&[("s01/a b'; exit 3; '$(false).c", SUM_C)]);
    for shell in ["sh", "bash"] {
        let build = format!("build = ['{shell}', '-c', 'cc {{main}} -o {{binary}}']");
        folder.write("cases/fleetgrade.toml", format!("[languages.c]\n{build}\n"));
        folder.grade("").has_verdicts("s01=AC");
    }
}

#[test]
fn an_added_language_with_a_bad_command_is_a_shared_cause() {
    let folder = with_sum_cases(&[
        ("s01.shell", "read a b; echo $((a + b))"),
        ("s02.shell", "read a b; expr $a + $b"),
    ]);
    let language =
        "[languages.shell]\nextensions = ['shell']\nrun = 'sh --no-such-option {main}'\n";
    folder.write("cases/fleetgrade.toml", language);
    assert_eq!(
        doubt_kinds(&folder.grade("")),
        "s01=shared-cause s02=shared-cause"
    );
    folder
        .run("doctor --config cases/fleetgrade.toml")
        .says(&["untried"]);
}

#[test]
fn a_build_with_the_address_sanitizer_runs_and_catches_a_bad_write() {
    let past_the_end = SUM_C.replace(
        "int a, b;",
        "int a, b; char *p = __builtin_malloc(1); gets_past(p);",
    );
    let past_the_end = format!("void gets_past(volatile char *p) {{ p[1] = 0; }}\n{past_the_end}");
    let folder = with_sum_cases(&[("s01.c", SUM_C), ("s02.c", &past_the_end)]);
    let builds = folder
        .external_command("cc")
        .args(["-fsanitize=address", "class/s01.c"])
        .output()
        .unwrap();
    if skips_unless(builds.status.success(), "the address sanitizer") {
        return;
    }
    folder.write(
        "cases/fleetgrade.toml",
        "[languages.c]\nflags = '-fsanitize=address'\n",
    );
    folder.grade("").has_verdicts("s01=AC s02=RE");
}
