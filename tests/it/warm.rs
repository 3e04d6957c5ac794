//! Programs that would tell a warm process from a cold one get the same verdicts from both.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

use crate::lab::*;

/// The path that a program must take.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Path {
    Warm,
    Cold,
    /// Warm up to a case that it cannot vouch for.
    Stopped,
    /// Warm at first, until a cold run contradicts that.
    Refuted,
}
use Path::{Cold, Refuted, Stopped, Warm};

/// Each of six cases has its number as its input, and `ok` as its answer.
fn probe(file: &str, settings: &str, programs: &[(&str, Path, String)]) {
    let lab = Lab::new().with_ok_cases(6).tracing();
    lab.write("cases/fleetgrade.toml", settings);
    for (at, (_, _, text)) in programs.iter().enumerate() {
        lab.write(&format!("class/s{at:02}/{file}"), text);
    }
    for (at, (expected, path, text)) in programs.iter().enumerate() {
        let id = format!("s{at:02}");
        let row = lab.grade(&format!("--only {id}")).row(&id);
        let trace = lab.take_trace();
        let taken = [
            ("warm-refuted", Refuted),
            ("warm-stopped", Stopped),
            ("warm", Warm),
        ]
        .into_iter()
        .find(|(event, _)| trace.contains(*event));
        assert_eq!(
            (
                verdicts(&row).join(" "),
                taken.map_or(Cold, |(_, path)| path)
            ),
            (six(expected), *path),
            "{text}"
        );
    }
    let lab = lab.disabling("warm");
    let cold: Vec<String> = lab
        .grade("--no-cache")
        .grid()
        .iter()
        .map(|row| row.join(" "))
        .collect();
    assert_eq!(
        cold,
        programs
            .iter()
            .map(|(expected, ..)| six(expected))
            .collect::<Vec<_>>()
    );
    assert!(!lab.take_trace().contains("warm"));
}

/// The verdict of the third case, among passes.
fn six(third: &str) -> String {
    format!("AC AC {third} AC AC AC")
}

#[test]
fn python_ends_as_it_would_cold_and_remembers_nothing() {
    if lacks(&["python3"]) {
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
        // It sees the server's frames below its own.
        ("WA", Refuted, "import sys\nn = int(input())\nis_warm = sys._getframe().f_back is not None\n\
             print('ok' if (n != 5 if is_warm else n != 3) else 'no')\n".into()),
    ];
    probe(
        "main.py",
        "time-limit = 0.4\nmemory-limit = 64\n",
        &programs,
    );
}

#[test]
fn java_ends_as_it_would_cold_and_remembers_nothing() {
    if lacks(&["javac"]) {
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
    probe("Main.java", "time-limit = 5\n", &programs);
}

#[test]
fn arguments_files_calls_and_neighbours_reach_a_warm_process() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::new().tracing();
    for number in 1..=5 {
        lab.write(&format!("cases/{number}.args"), format!("'é {number}' ''"));
        lab.write(&format!("cases/{number}.files/{number}.txt"), "");
        lab.write(
            &format!("cases/{number}.expect/copy"),
            format!("['é {number}', ''] ['{number}.txt']\n"),
        );
        lab.write(&format!("cases/{number}.out"), "");
    }
    let copies = "import glob, sys\nwith open('copy', 'w') as copy:\n    print(sys.argv[1:], glob.glob('*.txt'), file=copy)\n";
    lab.write("class/s01/src/main.py", format!("import helper\n{copies}"));
    lab.write("class/s01/src/helper.py", "");
    lab.write("class/s01/notes.md", "");
    lab.grade("").has_verdicts("s01=AC");
    assert!(lab.take_trace().contains("warm"));

    lab.write(
        "class/s01/src/main.py",
        format!("import fractions\nfractions.own\n{copies}"),
    );
    lab.write("class/s01/src/fractions.py", "own = 1\n");
    lab.grade("").has_verdicts("s01=AC");
    lab.write("class/s01/src/main.py", copies);
    lab.write(
        "cases/fleetgrade.toml",
        "[languages.python]\nrun = 'python3 -O {main}'\n",
    );
    lab.grade("").has_verdicts("s01=AC");
    assert!(!lab.take_trace().contains("warm"));

    let lab = Lab::new().tracing();
    (1..=5).for_each(|number| {
        lab.case(
            &number.to_string(),
            format!("add({number})\n"),
            format!("[{number}]\n"),
        )
    });
    lab.write("cases/fleetgrade.toml", "calls = true\n");
    lab.write(
        "class/s01.py",
        "def add(item, kept=[]):\n    kept.append(item)\n    return kept\n",
    );
    lab.grade("").has_verdicts("s01=AC");
    assert!(lab.take_trace().contains("warm"));
}
