//! `kit`: what students get, what they never get, and that it judges as the teacher's folder does.

use crate::lab::*;

/// Every path below `kit` with its content, as one text.
fn everything(lab: &Lab) -> String {
    lab.shell("cd kit; find . -type f | sort | while read -r name; do echo \"$name\"; cat \"$name\"; done")
        .stdout
}

/// The verdicts on the public cases, the findings and the breaches.
fn seen(lab: &Lab, program: &str, source: &str) -> String {
    let row = &lab
        .run(&format!("diff {program} {source} --format json"))
        .json()["submissions"][0];
    let public = row["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| plain(&case["name"]).contains("sample"));
    let verdicts: Vec<_> = public.map(|case| plain(&case["verdict"])).collect();
    format!(
        "{} {} {}",
        verdicts.join(" "),
        row["findings"][0]["kind"],
        row["breaches"][0]["rule"]
    )
}

#[test]
fn a_kit_has_the_public_part_alone_and_judges_alike_wherever_it_is() {
    let lab = Lab::new();
    lab.run("new week --kind function").exits(0);
    lab.write("week/headers/limit.h", "#define LIMIT 3\n");
    lab.write("week/headers/roster.csv", "s4711\n");
    lab.write("week/words/list.txt", "shared words\n");
    let more = "time-limit = 0.5\ncompare = 'tokens'\nprovide = ['words']\ndue = 2026-03-01\n[weights]\n'*random*' = 2\n\
        [entries]\ns4711 = 'a.c'\n[languages.c]\nflags = '-I headers -DSTEP=1'\n[[rules]]\nforbid = ['@goto']\n";
    lab.write(
        "week/fleetgrade.toml",
        lab.read("week/fleetgrade.toml")
            .replace("time-limit", "# time-limit")
            + more,
    );
    lab.run("gen --problem week --seed 987654 --count 8 --out week/cases")
        .exits(0);
    lab.run("kit --problem week --out kit")
        .exits(2)
        .says(&["your driver", "--share-code"]);
    lab.run("kit --problem week --out week/kit --share-code")
        .exits(2)
        .says(&["inside the problem"]);
    assert!(!lab.path("kit").exists());
    lab.run("kit --problem week --out kit --share-code")
        .exits(0);
    lab.run("kit --problem week --out kit --share-code")
        .exits(2)
        .says(&["not empty"]);

    let all = everything(&lab);
    for secret in [
        "987654",
        "s4711",
        "random",
        "best = numbers[0]",
        "solution",
        "generator",
        "due",
        lab.path("").to_str().unwrap(),
    ] {
        assert!(!all.contains(secret), "{secret} is in\n{all}");
    }
    assert!(
        ["./statement.md", "./sample-1.in", "shared words", "LIMIT 3"]
            .iter()
            .all(|part| all.contains(part)),
        "{all}"
    );

    let right = format!(
        "#include <limit.h>\nint step = STEP + LIMIT;\n{}",
        lab.read("week/solution.c")
    );
    lab.write("s01.c", &right);
    lab.write(
        "s02.c",
        "int largest(const int numbers[], int count) { int *none = 0; goto end; end: return *none; }\n",
    );
    let teachers = ["s01.c", "s02.c"].map(|program| seen(&lab, program, "--problem week"));
    assert_eq!(teachers, ["AC null null", "RE \"null-pointer\" \"@goto\""]);
    lab.shell("rm -r week; mkdir elsewhere; mv kit elsewhere");
    assert_eq!(
        ["s01.c", "s02.c"].map(|program| seen(&lab, program, "--cases elsewhere/kit")),
        teachers
    );
}

#[test]
fn a_secret_that_the_settings_would_bring_in_stops_the_kit() {
    for (settings, what) in [
        ("provide = ['copy.sh']", "your solution"),
        ("provide = ['cases/2.out']", "a hidden case"),
        ("provide = ['data.txt']", "a hidden case"),
        ("provide = ['cases/fleetgrade.toml']", "settings"),
    ] {
        let lab = Lab::new().with_ok_cases(2);
        lab.case("sample", "", "ok\n");
        lab.write("data.txt", "2\r\n");
        ["right.sh", "copy.sh"]
            .iter()
            .for_each(|name| lab.write(name, SAYS_OK));
        lab.write(
            "cases/fleetgrade.toml",
            format!(
                "solution = '../right.sh'\n{}",
                settings.replace("['", "['../")
            ),
        );
        lab.run("kit --cases cases --out kit")
            .exits(2)
            .says(&["a kit would hold", what]);
        assert!(!lab.path("kit").exists());
    }
    Lab::new()
        .with_ok_cases(1)
        .run("kit --cases cases --out kit")
        .exits(2)
        .says(&["no case is public"]);
}

#[test]
fn a_labs_kit_has_each_problem_with_its_arguments_and_files() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    lab.shell(&format!("cp -r {:?} .; mkdir s01; cp demo/lab/number/solution.c s01/number.c; cp demo/lab/primes/solution.py s01/primes.py", in_repository("demo")));
    lab.write("s01/ships.c", source("demo/class/s07.c"));
    lab.run("kit --problem demo/lab --out kit").exits(0);
    let students = seen(&lab, "s01", "--cases kit");
    assert!(students.contains("AC") && !everything(&lab).contains("spaces"));
    assert_eq!(students, seen(&lab, "s01", "--problem demo/lab"));
}

#[test]
fn a_packages_kit_keeps_its_validator_and_its_limits() {
    let lab = Lab::new();
    lab.write(
        "package/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\n",
    );
    for name in [
        "sample/1.in",
        "sample/1.ans",
        "secret/deep.in",
        "secret/deep.ans",
    ] {
        lab.write(&format!("package/data/{name}"), "1\n");
    }
    lab.write(
        "package/data/sample/test_group.yaml",
        "output_validator_args: [ok]\n",
    );
    lab.write(
        "package/output_validator/run",
        "#!/bin/sh\nread word\n[ $word = ${4:-ok} ] && exit 42; exit 43\n",
    );
    lab.write("package/submissions/accepted/a.sh", SAYS_OK);
    lab.run("kit --problem package --out kit")
        .exits(2)
        .says(&["your checker"]);
    lab.run("kit --problem package --out kit --share-code")
        .exits(0);
    let all = everything(&lab);
    assert!(
        all.contains("time-limit = 1.0") && !all.contains("deep") && !all.contains("echo ok"),
        "{all}"
    );
    lab.write("s01.sh", ECHOES);
    lab.run("diff s01.sh --cases kit").exits(1);
    lab.run("diff package/submissions/accepted/a.sh --cases kit")
        .exits(0);
}

#[test]
fn a_checker_brings_only_what_it_imports_and_no_command_brings_a_path_of_the_teachers() {
    let lab = Lab::new().with_ok_cases(1);
    lab.case("sample", "", "ok\n");
    lab.write(
        "cases/check.py",
        "# Any valid solution will do.\nimport helper\n",
    );
    ["helper", "solution"]
        .iter()
        .for_each(|name| lab.write(&format!("cases/{name}.py"), "pass\n"));
    lab.write(
        "cases/fleetgrade.toml",
        "checker = 'check.py'\nchecker-convention = 'testlib'\n",
    );
    lab.run("kit --cases cases --out kit --share-code")
        .exits(0)
        .says(&["checker/helper.py"]);
    assert!(!lab.path("kit/checker/solution.py").exists());
    for settings in [
        "run = 'sh /home/tool.sh'",
        "[languages.c]\nflags = '-DDATA=/home/tool.sh'",
    ] {
        lab.write("cases/fleetgrade.toml", settings);
        lab.run("kit --cases cases --out other")
            .exits(2)
            .says(&["names /home/tool.sh"]);
    }
}

#[test]
fn the_built_in_problems_and_the_described_example_have_kits() {
    let lab = Lab::new();
    lab.run("new sums --kind described").exits(0);
    for problem in ["sums", "battlesalvo", "abc184-a"] {
        lab.run(&format!("kit --problem {problem} --out {problem}-kit"))
            .exits(0)
            .says(&["sample-1.in"]);
    }
}

#[test]
fn a_secret_case_below_a_public_folder_is_in_no_feedback_and_no_kit() {
    let lab = Lab::new();
    lab.case("public/1", "1\n", "1\n");
    lab.case("public/secret/1", "MARKER42\n", "ok\n");
    lab.write("class/s01.sh", ECHOES);
    lab.grade("--out out").has_verdicts("s01=WA");
    assert!(!lab.read("out/feedback/s01.txt").contains("MARKER42"));
    lab.run("kit --cases cases --out kit").exits(0);
    assert!(!everything(&lab).contains("MARKER42"));
}

#[test]
fn a_statement_that_is_a_program_or_a_hidden_case_is_refused() {
    for (settings, complaint) in [
        ("statement = 'sol.py'\nsolution = 'sol.py'", "your solution"),
        (
            "statement = 'sol.py'\nvalidator = 'accept.sh'",
            "source code",
        ),
        ("statement = '2.in'\nvalidator = 'accept.sh'", "hidden case"),
    ] {
        let lab = Lab::new().with_ok_cases(2);
        lab.case("sample", "0\n", "ok\n");
        lab.write("cases/sol.py", "print('ok')\n");
        lab.write("cases/accept.sh", "#!/bin/sh\n");
        lab.write("cases/fleetgrade.toml", settings);
        lab.run("kit --problem cases --out kit")
            .exits(2)
            .says(&[complaint]);
        assert!(!lab.path("kit").exists());
    }
}
