//! A warm run starts the interpreter once for many cases, and a cold run starts it for each case.
//! Programs that could tell the two apart must get the same verdicts from both.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

use crate::harness::*;

use Route::{Cold, Refuted, Stopped, Warm};

/// How fleetgrade runs a program.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    Warm,
    Cold,
    /// It runs warm until a case does something that a warm run cannot judge, and then cold.
    Stopped,
    /// It runs warm at first, until a cold run gives another result.
    Refuted,
}

/// The verdict that a program must get on the third case, the route that it must take, and its source.
type Probe = (&'static str, Route, String);

/// Grades each program on six cases, with warm runs and without them. Each case has its number as its
/// input and `ok` as its answer, and each program must pass all but perhaps the third.
fn assert_warm_equals_cold(file_name: &str, settings: &str, probes: &[Probe]) {
    let folder = TestFolder::new().with_ok_cases(6).tracing();
    folder.write("cases/fleetgrade.toml", settings);
    let mut expected_grid = Vec::new();
    for (index, (third_verdict, _, program)) in probes.iter().enumerate() {
        folder.write(&format!("class/s{index:02}/{file_name}"), program);
        expected_grid.push(["AC", "AC", third_verdict, "AC", "AC", "AC"]);
    }

    for (index, (_, route, program)) in probes.iter().enumerate() {
        let id = format!("s{index:02}");
        let row = folder.grade(&format!("--only {id}")).row(&id);
        assert_eq!(case_verdicts(&row), expected_grid[index], "{program}");
        assert_eq!(route_taken(&folder), *route, "{program}");
    }

    let cold_lab = folder.disabling("warm");
    assert_eq!(cold_lab.grade("--no-cache").verdict_grid(), expected_grid);
    assert!(!cold_lab.take_trace().contains("warm"));
}

fn route_taken(folder: &TestFolder) -> Route {
    let trace = folder.take_trace();
    if trace.contains("warm-refuted") {
        Refuted
    } else if trace.contains("warm-stopped") {
        Stopped
    } else if trace.contains("warm") {
        Warm
    } else {
        Cold
    }
}

#[test]
fn python_ends_as_it_would_cold_and_remembers_nothing() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let on_third = |code: &str| {
        format!("import os, sys\nn = int(input())\nprint('ok')\nif n == 3:\n    {code}\n")
    };
    let programs = [
        ("WA", Warm, on_third("import atexit; atexit.register(print, 'late')")),
        ("WA", Warm, on_third("import threading; threading.Timer(0.02, print, ['late']).start()")),
        ("WA", Stopped, on_third("unflushed = open(os.dup(1), 'w'); unflushed.write('late')")),
        ("WA", Stopped, on_third("sys.stdout.flush(); sys.stdout = open(os.dup(1), 'w'); print('late')")),
        ("WA", Warm, on_third("exec('def g():\\n try: yield\\n finally: print(1)'); kept = g(); next(kept)")),
        ("WA", Warm, on_third("os._exit(0)")),
        ("AC", Warm, "import atexit, os\nprint(end='o')\natexit.register(os.write, 1, b'k')\n".into()),
        ("RE", Warm, on_third("sys.exit(3)")),
        ("RE", Warm, on_third("sys.exit(0.0)")),
        ("AC", Warm, on_third("sys.exit(256)")),
        ("RE", Warm, on_third("print(1 // 0)")),
        ("RE", Warm, "n = int(input())\nprint('ok' if n != 3 else sys.argv and 'ok')\n".into()),
        ("RE", Warm, on_third("re.compile('a'); import re")),
        ("RE", Stopped, on_third("os.abort()")),
        ("TLE", Stopped, on_third("sum(range(10**10))")),
        ("MLE", Stopped, on_third("b'x' * (80 << 20)")),
        ("AC", Stopped, on_third("os.fork() or __import__('time').sleep(1) or os._exit(0)")),
        (
            "AC",
            Warm,
            "import math, os\nseen = hasattr(math, 'mark') or 'MARK' in os.environ or os.path.exists('mark')\n\
             math.mark = os.environ['MARK'] = 'x'\nopen('mark', 'w').close()\nprint('again' if seen else 'ok')\n"
                .into(),
        ),
        (
            "AC",
            Warm,
            "import sys\nassert __name__ == '__main__' and open(__file__).read() and len(sys.argv) == 1\n\
             assert open('/dev/stdin').read() == open(0).read()\nsys.stdin.close()\nprint('ok')\nsys.exit()\n"
                .into(),
        ),
        ("WA", Cold, "class A:\n    def __del__(self): print('late')\na = input() == '3' and A()\nprint('ok')\n".into()),
        ("AC", Cold, "def f(): pass\ndef g(): pass\nprint({f, g} and 'ok')\n".into()),
        // This program finds out that it runs warm, since the server's frames are on its stack.
        ("WA", Refuted, "import sys\nn = int(input())\nis_warm = sys._getframe().f_back is not None\n\
             print('ok' if (n != 5 if is_warm else n != 3) else 'no')\n".into()),
    ];
    assert_warm_equals_cold(
        "main.py",
        "time-limit = 0.4\nmemory-limit = 64\n",
        &programs,
    );
}

#[test]
fn java_ends_as_it_would_cold_and_remembers_nothing() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let on_third = |code: &str| {
        format!(
            "import java.io.*; import java.util.*;\npublic class Main {{\n static int runs;\n \
             public static void main(String[] a) throws Exception {{\n  Scanner in = new Scanner(System.in);\n  \
             int n = in.nextInt(); in.close();\n  System.out.println(runs++ == 0 && String.format(\"%.1f\", 0.5).equals(\"0.5\") ? \"ok\" : \"again\");\n  \
             if (n == 3) {{ {code} }}\n }}\n}}\n"
        )
    };
    let programs = [
        (
            "AC",
            Warm,
            on_third("Locale.setDefault(Locale.FRANCE); System.out.close();"),
        ),
        (
            "AC",
            Warm,
            on_third("new PrintWriter(System.out).print(\"never flushed\");"),
        ),
        ("RE", Warm, on_third("Integer.parseInt(\"x\");")),
        ("AC", Stopped, on_third("System.out.write('x');")),
        ("RE", Stopped, on_third("System.exit(3);")),
        (
            "WA",
            Cold,
            on_third(
                "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(1)));",
            ),
        ),
        (
            "WA",
            Cold,
            on_third("new Thread(() -> System.out.println(1)).start();"),
        ),
        ("AC", Cold, on_third("System.setProperty(\"mark\", \"x\");")),
        ("AC", Cold, on_third("Set.of(1, 2).toString();")),
        ("AC", Cold, on_third("Map.of(1, 2, 3, 4).toString();")),
        ("AC", Cold, on_third("new HashSet<Main>().add(new Main());")),
        (
            "AC",
            Cold,
            on_third("new HashSet<StringBuilder>().add(new StringBuilder());"),
        ),
        (
            "AC",
            Stopped,
            on_third("try { byte[] most = new byte[140 << 20]; } catch (OutOfMemoryError full) {}"),
        ),
    ];
    assert_warm_equals_cold("Main.java", "time-limit = 5\n", &programs);
}

/// A program that writes its arguments and the names of its `.txt` files into the file `copy`.
const LISTS_ITS_INPUTS: &str = "\
import glob, sys
with open('copy', 'w') as copy:
    print(sys.argv[1:], glob.glob('*.txt'), file=copy)
";

/// Five cases that `LISTS_ITS_INPUTS` passes, each with arguments and a file.
fn with_arguments_and_files() -> TestFolder {
    let folder = TestFolder::new().tracing();
    for number in 1..=5 {
        folder.write(&format!("cases/{number}.args"), format!("'é {number}' ''"));
        folder.write(&format!("cases/{number}.files/{number}.txt"), "");
        folder.write(
            &format!("cases/{number}.expect/copy"),
            format!("['é {number}', ''] ['{number}.txt']\n"),
        );
        folder.write(&format!("cases/{number}.out"), "");
    }
    folder.write("class/s01/src/helper.py", "");
    folder.write("class/s01/notes.md", "");
    folder
}

#[test]
fn arguments_files_and_the_students_modules_reach_a_warm_process() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_arguments_and_files();
    folder.write(
        "class/s01/src/main.py",
        format!("import helper\n{LISTS_ITS_INPUTS}"),
    );
    folder.grade("").has_verdicts("s01=AC");
    assert!(folder.take_trace().contains("warm"));
}

#[test]
fn a_program_whose_module_hides_one_of_pythons_runs_cold() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_arguments_and_files();
    folder.write("class/s01/src/fractions.py", "mark = 1\n");
    folder.write(
        "class/s01/src/main.py",
        format!("import fractions\nfractions.mark\n{LISTS_ITS_INPUTS}"),
    );
    folder.grade("").has_verdicts("s01=AC");
    assert!(!folder.take_trace().contains("warm"));
}

#[test]
fn a_program_runs_cold_under_the_teachers_run_command() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_arguments_and_files();
    folder.write("class/s01/src/main.py", LISTS_ITS_INPUTS);
    folder.write(
        "cases/fleetgrade.toml",
        "[languages.python]\nrun = 'python3 -O {main}'\n",
    );
    folder.grade("").has_verdicts("s01=AC");
    assert!(!folder.take_trace().contains("warm"));
}

#[test]
fn warm_calls_keep_no_state_from_case_to_case() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new().tracing();
    for number in 1..=5 {
        folder.write_case(
            &number.to_string(),
            format!("add({number})\n"),
            format!("[{number}]\n"),
        );
    }
    folder.write("cases/fleetgrade.toml", "calls = true\n");
    folder.write(
        "class/s01.py",
        "def add(item, kept=[]):\n    kept.append(item)\n    return kept\n",
    );
    folder.grade("").has_verdicts("s01=AC");
    assert!(folder.take_trace().contains("warm"));
}
