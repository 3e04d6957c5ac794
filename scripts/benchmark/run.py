#!/usr/bin/env python3
"""Measures fleetgrade beside its peers, and prints the table of docs/speed.md.

Usage: scripts/benchmark/run.py [WORKLOAD...]   (all of them take about half an hour)
FLEETGRADE_BINARY names another binary to measure, such as that of an earlier commit.
"""

import filecmp
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from measure import (
    CORES,
    FLEETGRADE,
    HERE,
    PLAIN,
    ROOT,
    Line,
    check_agreement,
    enter_new_folder,
    faster,
    grade,
    listed_failures,
    longer,
    median_pair,
    our_failures,
    shell_loop,
    timed,
    write_class,
)
from real_class import real
from results_folder import marking, week
from unit_tests import junit, pytest

SMALL = ["--rows", "3..10", "--cols", "3..12", "--shots", "1..30"]
WRONG = [
    ("row[column] != '.'", "row[column] == 'S'"),
    ("row[left] == '.' && ", ""),
    ("at < right", "at < column"),
    ("cout << '\\n';", ""),
]
SOLUTIONS = ROOT / "tests/fixtures/ships"
SLIPS = {
    ".py": [
        ('row[col] != "."', 'row[col] == "S"'),
        ("row[left] == row[right] ==", "row[right] =="),
        ("print()\n", ""),
    ],
    ".java": [
        ("row[col] != '.'", "row[col] == 'S'"),
        ("row[left] == '.' && ", ""),
        ("out.append('\\n').append(row)", "out.append(row)"),
    ],
}
# What follows <iostream> in a class, in turn.
MORE_HEADERS = [
    "vector string",
    "string vector",
    "vector",
    "vector algorithm",
    "vector string map",
]


def make_cases(count: int, flags: list[str]) -> None:
    timed(
        FLEETGRADE, "gen", "--seed", "1", "--out", "cases", f"--count={count}", *flags
    )


def cpp_source(number: int, wrong_one_in: int) -> str:
    """A source of its own. A quarter of them use bits/stdc++.h."""
    headers = ["iostream", *MORE_HEADERS[number % 5].split()]
    headers = ["bits/stdc++.h"] if number % 4 == 0 else headers
    body = PLAIN[PLAIN.index("using") :] + f"int student = {number};\n"
    if number % wrong_one_in == 1:
        body = body.replace(*WRONG[number // wrong_one_in % len(WRONG)])
    return "".join(f"#include <{name}>\n" for name in headers) + body


def build(source: str) -> bytes:
    Path("built.cpp").write_text(source)
    subprocess.run(["g++", "-O2", "built.cpp", "-o", "built"], check=True)
    return Path("built").read_bytes()


def binaries(folder: str, count: int) -> list[Path]:
    """Every tenth is wrong. Bytes at the end keep any two from being graded as one."""
    right, wrong = build(PLAIN), build(PLAIN.replace(*WRONG[0]))
    made = [(wrong if at % 10 == 1 else right) + b"%d" % at for at in range(count)]
    return write_class(folder, "", made)


def set_up_oj() -> str:
    environment = ROOT / "target/oj"
    if not (environment / "bin/oj").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        install = ["install", "-q", "online-judge-tools==11.5.1", "setuptools"]
        subprocess.run([environment / "bin/pip", *install], check=True)
    # A fresh version cache keeps oj from asking the network for updates.
    cache = Path(os.environ["XDG_CACHE_HOME"], "online-judge-tools/pypi.json")
    cache.parent.mkdir(parents=True)
    entry = {"time": int(time.time()), "version": "0.0.0"}
    packages = ["online-judge-tools", "online-judge-api-client"]
    cache.write_text(json.dumps(dict.fromkeys(packages, entry)))
    return str(environment / "bin/oj")


def ready() -> Iterator[Line]:
    make_cases(200, SMALL)
    programs, oj = binaries("class", 20), set_up_oj()
    subprocess.run(["cc", "-O2", HERE / "spawn_loop.c", "-o", "loop"], check=True)
    ours, floor = median_pair(
        lambda: grade("class", "--no-cache"),
        lambda: timed("./loop", CORES, "cases", *programs),
        turns=5,
    )
    check_agreement(ours, listed_failures(floor))
    work = "Ready binaries, 20 x 200 small cases"
    yield work, "a bare spawn loop", "at most 1.5", longer(ours.seconds, floor.seconds)

    # oj refuses a folder with any other file in it.
    Path("cases/manifest.json").unlink()
    seconds, failures = 0.0, set()
    for program in programs:
        flags = ["-j", CORES, "-d", "cases", "--log-file", "oj.json"]
        seconds += timed(oj, "test", "-c", f"./{program}", *flags).seconds
        for case in json.loads(Path("oj.json").read_text()):
            if case["status"] != "AC":
                failures.add((program.name, case["testcase"]["name"]))
    check_agreement(ours, failures)
    yield "The same", "`oj test -j`", "at least 5", faster(ours.seconds, seconds)


def beside_shell_loop(
    suffix: str, sources: list[str], turns: int, all_right: bool = False
) -> str:
    enter_new_folder()
    make_cases(50, [])
    paths = write_class("class", suffix, [source.encode() for source in sources])
    ours, theirs = median_pair(
        lambda: grade("class", "--no-cache"),
        lambda: shell_loop(paths, HERE / "shell_loop.sh", "cases"),
        turns,
    )
    check_agreement(ours, listed_failures(theirs), all_right)
    return faster(ours.seconds, theirs.seconds)


def cpp() -> Iterator[Line]:
    result = beside_shell_loop(".cpp", [cpp_source(at, 3) for at in range(100)], 1)
    yield (
        "100 C++ sources x 50 cases, a third wrong",
        "the loop",
        "at least 2.5",
        result,
    )


def interpreted(
    name: str, suffix: str, right: str, turns: int, least: float
) -> Iterator[Line]:
    """The wrong programs have the slips in turn. The last of them fails every case."""
    comment = "#" if suffix == ".py" else "//"
    slips = [right.replace(*slip) for slip in SLIPS[suffix]]
    for work, target, all_right in [
        (f"30 {name} programs x 50 cases, a third wrong", f"at least {least}", False),
        ("The same, all right", "at least 3", True),
    ]:
        sources = [
            right if all_right or at % 3 else slips[at // 3 % len(slips)]
            for at in range(30)
        ]
        sources = [f"{text}{comment} {at}\n" for at, text in enumerate(sources)]
        yield (
            work,
            "the loop",
            target,
            beside_shell_loop(suffix, sources, turns, all_right),
        )


def python() -> Iterator[Line]:
    yield from interpreted(
        "Python", ".py", (SOLUTIONS / "solution.py").read_text(), 3, least=4
    )


def java() -> Iterator[Line]:
    right = (SOLUTIONS / "Solution.java").read_text().replace("public class", "class")
    yield from interpreted("Java", ".java", right, 1, least=3.5)


def own() -> Iterator[Line]:
    """Each of 30 students has a C program of their own for each problem, and a third of them are wrong."""
    parts = ["ex1", "ex2", "ex3", "ex4"]
    for part in parts:
        timed(FLEETGRADE, "new", f"lab/{part}", "--kind", "described")
        timed(
            FLEETGRADE,
            "gen",
            "--problem",
            f"lab/{part}",
            "--seed",
            "1",
            "--out",
            f"lab/{part}/cases",
        )
    Path("lab/fleetgrade.toml").write_text(
        "".join(f'[[problems]]\nname = "{part}"\n' for part in parts)
    )
    right = Path("lab/ex1/solution.c").read_text()
    for work, problem, names in [
        ("The regrade of a described problem, 30 students", "lab/ex1", parts[:1]),
        ("The regrade of a lab of four", "lab", parts),
    ]:
        folder = Path(tempfile.mkdtemp(dir="."))
        for at, name in itertools.product(range(30), names):
            source = right if at % 3 else right.replace("+=", "-=")
            Path(folder, f"class/s{at}").mkdir(parents=True, exist_ok=True)
            Path(folder, f"class/s{at}/{name}.c").write_text(
                f"{source}// {at} {name} {problem}\n"
            )
        command: list[str | Path] = [
            FLEETGRADE,
            "grade",
            folder / "class",
            "--problem",
            problem,
            "--format",
            "json",
        ]
        cold, again = (timed(*command, "--out", folder / "out") for _ in range(2))
        check_agreement(again, our_failures(cold))
        yield work, "our cold run", "at least 30", faster(again.seconds, cold.seconds)


def regrade() -> Iterator[Line]:
    make_cases(50, [])
    sources = [cpp_source(at, 3) for at in range(60)]
    for at in (9, 29, 50):
        loop = "for (volatile long n = 0; n < 1e11; n = n + 1) {} cin >> rows"
        sources[at] = sources[at].replace("cin >> rows", loop)
    write_class("class", ".cpp", [source.encode() for source in sources])
    bare = grade("class", "--out", "bare", "--no-findings", "--no-cache")
    cold, warm = grade("class", "--out", "out"), grade("class", "--out", "out")
    check_agreement(warm, our_failures(cold))
    work = "A class of 60 (a third wrong, 3 looping), cold, with findings"
    yield work, "`--no-findings`", "at most 1.3", longer(cold.seconds, bare.seconds)
    work = "Its regrade, nothing changed"
    yield work, "our cold run", "at least 30", faster(warm.seconds, cold.seconds)

    shutil.copy(timed(FLEETGRADE, "gen", "--seed", "2").output, "cases/new.in")
    timed(FLEETGRADE, "solve", "cases")
    added = grade("class", "--out", "out")
    work = "The same, one case added"
    yield work, "our cold run", "at least 10", faster(added.seconds, cold.seconds)


def solve() -> Iterator[Line]:
    sizes = "--rows 26 --cols 1000000 --ships 1500000 --ship-len 1..6 --shots 5000000"
    game = timed(FLEETGRADE, "gen", "--seed", "1", *sizes.split()).output
    # The second peer has the two lines that contest programmers add.
    untied = "ios::sync_with_stdio(false); cin.tie(nullptr); cin >> rows"
    for name, source in [
        ("", PLAIN),
        (", untied", PLAIN.replace("cin >> rows", untied)),
    ]:
        build(source)
        ours, theirs = median_pair(
            lambda: timed(FLEETGRADE, "solve", game),
            lambda: timed("./built", stdin=game),
            3,
        )
        if not filecmp.cmp(ours.output, theirs.output, shallow=False):
            sys.exit("the answers differ")
        work, target = "`solve`, 26 x 1,000,000, 5,000,000 shots", "at least 5"
        result = faster(ours.seconds, theirs.seconds)
        yield work, f"plain iostream{name}", "none" if name else target, result
    share = ours.peak_mb * 1e6 / game.stat().st_size
    yield (
        "Its memory",
        "the input",
        "at most 3",
        f"{share:.1f} x ({ours.peak_mb:.0f} MB)",
    )


def scale() -> Iterator[Line]:
    make_cases(100, SMALL)
    binaries("hundred", 100)
    binaries("thousand", 1000)
    before, large = grade("hundred", "--no-cache"), grade("thousand", "--no-cache")
    small = (before.seconds + grade("hundred", "--no-cache").seconds) / 2
    work = "1,000 submissions x 100 cases"
    yield work, "100 x 100", "at most 11", longer(large.seconds, small)
    yield "The grader's memory", "", "under 150 MB", f"{large.peak_mb:.0f} MB"


def main() -> None:
    workloads = {
        w.__name__: w
        for w in (
            real,
            cpp,
            python,
            java,
            pytest,
            junit,
            ready,
            regrade,
            own,
            solve,
            scale,
            week,
            marking,
        )
    }
    if "FLEETGRADE_BINARY" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "-q"], cwd=ROOT, check=True)
    # The system's own Python starts fastest, which is the least in our favour.
    os.environ["PATH"] = "/usr/bin:" + os.environ["PATH"]
    print("| Work | Beside | Target | Measured |\n|---|---|---|---|")
    for name in sys.argv[1:] or workloads:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
            for line in workloads[name]():
                print("|", " | ".join(line), "|", flush=True)
            os.chdir(ROOT)


if __name__ == "__main__":
    main()
