//! Jutge's problem folders.

use crate::lab::*;

fn folder(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    for (name, text) in files {
        lab.write(
            &if name.starts_with("class/") {
                (*name).to_owned()
            } else {
                format!("P1.pbm/{name}")
            },
            text,
        );
    }
    lab
}

fn grade(lab: &Lab) -> Run {
    lab.run("grade class --problem P1.pbm --format json")
}

#[test]
fn a_jutge_folder_is_judged_by_its_own_checker() {
    let lab = Lab::new();
    lab.write("P1.pbm/sample.inp", "");
    lab.write("P1.pbm/sample.cor", "1.5\n2.5\n");
    for (id, output) in ["1.5\\n2.5\\n", "1.5 2.5", "2.5\\n1.5\\n", "1.501\\n2.5\\n"]
        .iter()
        .enumerate()
    {
        lab.write(
            &format!("class/s{id}.sh"),
            format!("#!/bin/sh\nprintf '{output}'\n"),
        );
    }
    let grade = |handler: &str| {
        lab.write("P1.pbm/handler.yml", handler);
        lab.run("grade class --problem P1.pbm --format json")
    };
    grade("handler: std\n").has_verdicts("s0=AC s1=PE s2=WA s3=WA");
    grade("presentation_error: 0\n").has_verdicts("s0=AC s1=WA s2=WA s3=WA");
    grade("checker: loosy\n").has_verdicts("s0=AC s1=AC s2=WA s3=WA");
    grade("checker: elastic\nseparator: \"\\n\"\n").has_verdicts("s0=AC s1=WA s2=AC s3=WA");
    grade("checker: epsilon\nepsilon: 0.01\n").has_verdicts("s0=AC s1=WA s2=WA s3=AC");
    lab.write("class/s0.sh", "#!/bin/sh\nprintf '1.5\\n2.5\\n\\n'");
    grade("checker: epsilon\nepsilon: 0.01\n").has_verdicts("s0=WA s1=WA s2=WA s3=AC");
    grade("handler: graphic\n")
        .exits(2)
        .says(&["`handler: graphic`"]);
    grade("colour: red\n").exits(2).says(&["`colour`"]);
}

#[test]
fn order_may_be_free_at_two_levels() {
    let handler =
        "checker: elastic2\nseparator1: \"\\n\"\nseparator2: ','\nstarting: '{'\nending: '}'\n";
    let lab = folder(&[
        ("handler.yml", handler),
        ("1.inp", ""),
        ("1.cor", "{}\n{a,b}\n"),
    ]);
    for (id, output) in [
        "{b,a}\\n{}\\n",
        "{b,a}\\n\\n{}\\n",
        "{a}\\n{b}\\n",
        "a,b\\n{}\\n",
        "",
    ]
    .iter()
    .enumerate()
    {
        lab.write(
            &format!("class/s{id}.sh"),
            format!("#!/bin/sh\nprintf '{output}'\n"),
        );
    }
    grade(&lab).has_verdicts("s0=AC s1=PE s2=WA s3=WA s4=WA");
}

#[test]
fn a_function_problem_joins_its_main_to_the_students_code_in_the_folder_of_one_language() {
    if lacks(&["python3"]) {
        return;
    }
    let right = "struct Pair { int a, b; };\n#if defined _JUDGE_ && defined NDEBUG\nint sum(struct Pair p) { return p.a + p.b; }\n#endif\n";
    let lab = folder(&[
        ("ca/handler.yml", "handler: quiz\n"),
        (
            "en/handler.yml",
            "source_modifier: structs\nfunc_name: sum\nsolution: C\n",
        ),
        (
            "en/main.c",
            "#include <stdio.h>\nint main(void) { struct Pair p = {2, 3}; printf(\"%d\\n\", sum(p)); }\n",
        ),
        ("en/main.py", "print(total(2, 3))\n"),
        ("en/solution.c", right),
        ("en/solution.py", "def total(a, b):\n    return a - b\n"),
        ("en/1.inp", ""),
        ("en/1.cor", "5\n"),
        ("en/1.out", "stray\n"),
        ("en/1.ops", "--maxtime=8 --maxmem=900\n"),
        (
            "class/s01.c",
            &format!("{right}int main(void) {{ return 1; }}\n"),
        ),
        (
            "class/s02.py",
            "def total(a, b):\n    return a + b\nif __name__ == '__main__':\n    print('own test')\n",
        ),
        ("class/s03.c", &right.replace('+', "*")),
    ]);
    let run = grade(&lab)
        .says(&["`en` is used"])
        .has_verdicts("s01=AC s02=AC s03=WA");
    assert_eq!(run.json()["settings"]["memory_limit"], 900.0);
    lab.run("audit --problem P1.pbm")
        .exits(1)
        .says(&["solution.c AC yes", "solution.py WA NO"]);
}

#[test]
fn run_python_runs_each_input_after_the_students_code_with_the_slow_languages_time() {
    if lacks(&["python3"]) {
        return;
    }
    let right = "def add(a, b):\n    return a + b\n";
    let lab = folder(&[
        (
            "handler.yml",
            "compilers: RunPython\nsolution: Python3\ntime_factor: [2, 4, 16]\ntime_constant: [0.1, 0.1, 0.1]\n",
        ),
        ("solution.py", right),
        ("1.inp", "add(1, 1)\nprint(add(2, 3))\n"),
        ("1.cor", "5\n"),
        ("class/s01.py", &format!("from re import *\n{right}")),
        ("class/s02.py", &right.replace('+', "-")),
    ]);
    grade(&lab).has_verdicts("s01=AC s02=WA");
    lab.write("P1.pbm/fleetgrade.toml", "time-limit = 0.05\n");
    lab.write("class/s02.py", "for n in range(10**10):\n    pass\n");
    assert!(plain(&grade(&lab).row("s02")["message"]).contains("0.4 s"));
}

#[test]
fn what_cannot_run_here_is_nobodys_failure() {
    if lacks(&["python3", "g++"]) {
        return;
    }
    let lab = folder(&[
        ("handler.yml", "source_modifier: no_main\n"),
        (
            "main.cc",
            "#include <iostream>\nint main() { std::cout << one() << std::endl; }\n",
        ),
        ("main.py", "print(one())\n"),
        ("solution.cc", "int one() { return 1; }\n"),
        ("solution.py", "import yogi\ndef one():\n    return 1\n"),
        (
            "fleetgrade.toml",
            "[languages.python]\nrun = 'python3 -S {main}'\n",
        ),
        ("1.inp", ""),
        ("1.cor", "1\n"),
        (
            "class/s01.c",
            "int one(void) { int class = 1; return class; }\n",
        ),
    ]);
    grade(&lab).has_verdicts("s01=JE");
    lab.run("audit --problem P1.pbm")
        .exits(0)
        .says(&["solution.py JE not run"]);
}
