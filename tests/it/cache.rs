use std::process::Stdio;

use crate::lab::*;

/// Its wrong answer is new on every run, so an equal message can only come from the cache.
const RANDOM: &str = "#include <stdio.h>\n#include \"more.h\"\nint main(void) { unsigned long n; \
                      return fread(&n, 8, 1, fopen(\"/dev/urandom\", \"r\")) != 1 || printf(\"%lu\\n\", n) < 0; }\n";

fn lab() -> Lab {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01/main.c", RANDOM);
    lab.write("class/s01/more.h", "");
    lab
}

#[test]
fn every_change_that_matters_gives_a_fresh_result_and_a_date_does_not() {
    let lab = lab();
    lab.shell("printf '#!/bin/sh\\nexec cc \"$@\"\\n' > mycc; chmod +x mycc");
    let mut seen = vec![lab.grade("").column("message")];
    lab.shell("touch class/s01/main.c cases/1.in");
    assert_eq!(lab.grade("").column("message"), seen[0]);
    let with_own_compiler = "printf \"[languages.c]\\nbuild = '../mycc {sources} -o {binary}'\\n\" > cases/fleetgrade.toml";
    for (change, flags) in [
        ("echo >> class/s01/main.c", ""),
        ("echo '// x' > class/s01/more.h", ""),
        ("echo 2 > cases/1.in", ""),
        ("echo ok ok > cases/1.out", ""),
        (
            "printf \"[languages.c]\\nflags = '-O0'\\n\" > cases/fleetgrade.toml",
            "",
        ),
        (with_own_compiler, ""),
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
        lab.shell(change);
        let message = lab.grade(flags).has_verdicts("s01=WA").column("message");
        assert!(!seen.contains(&message), "stale after `{change}{flags}`");
        seen.push(message);
    }
}

#[test]
fn a_damaged_entry_is_only_a_miss_and_two_graders_can_share_the_cache() {
    let lab = lab();
    let graders = [(); 2].map(|()| {
        lab.command("grade class --cases cases --format json")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    });
    for grader in graders {
        Run::from(grader.wait_with_output().unwrap())
            .exits(0)
            .has_verdicts("s01=WA");
    }
    for damage in [
        |bytes: &[u8]| bytes[..bytes.len() / 2].to_vec(),
        |bytes: &[u8]| {
            String::from_utf8_lossy(bytes)
                .replace("WA", "AC")
                .into_bytes()
        },
    ] {
        let entries = lab.files("cache/fleetgrade/entries");
        assert!(!entries.is_empty());
        entries.iter().for_each(|(name, bytes)| {
            lab.write(&format!("cache/fleetgrade/entries/{name}"), damage(bytes))
        });
        lab.grade("").exits(0).has_verdicts("s01=WA");
    }
}

#[test]
fn the_cache_keeps_to_its_limit() {
    let mut lab = lab();
    lab.environment.push(("FLEETGRADE_CACHE_MIB", "0".into()));
    lab.grade("").exits(0);
    assert!(lab.files("cache/fleetgrade/entries").is_empty());
}

#[test]
fn je_is_not_cached() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.sh", SAYS_OK);
    lab.write(
        "cases/check.sh",
        format!("#!/bin/sh\ntest -e {:?} || exit 3\n", lab.path("mended")),
    );
    lab.write(
        "cases/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );
    lab.grade("").has_verdicts("s01=JE");
    lab.write("mended", "");
    lab.grade("").has_verdicts("s01=AC");
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn an_interrupted_grade_resumes() {
    let (lab, name) = (lab(), unique_name('r'));
    lab.write(
        "class/s02.c",
        fixture("runaway/runaway.c", &["SLEEPS", &format!("NAME {name:?}")]),
    );
    let flags = "grade class --cases cases --format json --time-limit 30 --jobs 1 --quiet";
    let grader = lab.command(flags).stdout(Stdio::piped()).spawn().unwrap();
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
    lab.write("class/s02.c", "");
    assert_eq!(
        lab.run(flags).row("s01")["message"],
        partial.row("s01")["message"]
    );
}

#[test]
fn no_shortcut_changes_a_verdict_or_a_compilers_message() {
    if lacks(&["g++"]) {
        return;
    }
    let says_ok = "int main() { std::cout << \"ok\\n\"; }\n";
    let runs = [
        "",
        "headers",
        "linker,sharing,reuse",
        "headers,linker,sharing,reuse",
    ]
    .map(|off| {
        let lab = Lab::new().with_ok_cases(2).disabling(off).tracing();
        for (id, code) in [
            "",
            "",
            "#include <map>\nstd::map<int, int> m;",
            "std::map<int, int> lacks_its_include;",
            "using namespace std;\nint set, queue; int f() { return set + queue; }",
            "#define vector int\nvector x;",
            "#include <set>\nusing namespace std;\nint set; int f() { return set; }",
        ]
        .iter()
        .enumerate()
        {
            lab.write(
                &format!("class/s{id}.cpp"),
                format!("#include <iostream>\n{code}\n{says_ok}"),
            );
        }
        lab.write(
            "class/s7.cpp",
            format!("#define cout cerr\n#include <cstdio>\n{says_ok}"),
        );
        let run = lab
            .grade("")
            .has_verdicts("s0=AC s1=AC s2=AC s3=CE s4=AC s5=AC s6=CE s7=CE");
        let taken = lab.take_trace();
        for shortcut in ["headers", "linker", "sharing", "reuse"] {
            let is_offered =
                shortcut != "linker" || std::path::Path::new("/usr/bin/ld.gold").exists();
            assert_eq!(
                taken.contains(shortcut),
                is_offered && !off.contains(shortcut),
                "{shortcut} with `{off}` off"
            );
        }
        (run.grid(), run.column("compiler_message"))
    });
    assert!(runs.iter().all(|run| *run == runs[0]));
}

#[test]
fn a_warm_regrade_of_a_teachers_problem_runs_nothing_until_one_of_its_programs_changes() {
    let lab = Lab::new().tracing();
    lab.run("new week").exits(0);
    lab.write("week/check.sh", "#!/bin/sh\ncmp -s $2 $3\n");
    lab.write(
        "week/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n".to_owned()
            + &lab.read("week/fleetgrade.toml"),
    );
    lab.run("gen --problem week --seed 5 --count 8 --out cases")
        .exits(0);
    lab.shell("cp -r week/wrong class");
    let cold = lab.grade("--out out").exits(0).says(&["starts-from-zero"]);
    assert!(lab.take_trace().contains("run"));
    assert_eq!(lab.grade("--out out").stdout, cold.stdout);
    assert_eq!(lab.take_trace(), Default::default());
    lab.write("week/validator.c", "int main(void) { return 1; }\n");
    lab.grade("").exits(2).says(&["validator.c rejects it"]);
}
