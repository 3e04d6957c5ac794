"""A class of the shape that a first course in C has: few cases, many wrong programs, some that loop."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import (
    HERE,
    Line,
    check_agreement,
    enter_new_folder,
    faster,
    grade,
    listed_failures,
    median_pair,
    shell_loop,
    write_class,
)

CLASS_SIZE = 60
INPUTS = [
    "3 4 7 9",
    "1 5",
    "0",
    "4 6 6 6 6",
    "5 -3 -8 -1 -9 -4",
    "6 1 2 3 4 5 10",
    "2 0 7",
]
# Half of the class has these in turn. As in real courses, most only print something else.
SLIPS = [
    ("%.2f", "%f"),
    ("(double)total", "total"),
    ("marks[i] < mean", "marks[i] <= mean"),
    ("highest = marks[0]", "highest = 0"),
    ("Highest: ", "Highest : "),
    ("No marks", "Mean: 0.00"),
    ("below++", "below = 1"),
    ("Below the mean", "Below mean"),
    ("i = 0;\n    while", "i = 1;\n    while"),
    ('scanf("%d", &count)', 'scanf("%d", count)'),
]
# This never ends if a mark is 0, or if two neighbours are equal.
ENDLESS_LOOP = (
    "        i++;",
    "        if (marks[i] && (!i || marks[i] != marks[i - 1])) i++;\n        fflush(stdout);",
)
LOOPING_STUDENTS = (10, 40)
# fleetgrade stops a program after one and a half times its limit of 1 s, plus 0.1 s.
TIME_LIMIT, CUT_OFF = "1", "1.6"


def write_cases() -> None:
    subprocess.run(["cc", "-w", HERE / "mean.c", "-o", "solution"], check=True)
    Path("cases").mkdir()
    for number, text in enumerate(INPUTS):
        answer = subprocess.check_output("./solution", input=text, text=True)
        Path(f"cases/{number}.in").write_text(f"{text}\n")
        Path(f"cases/{number}.out").write_text(answer)


def source_of(student: int, has_loops: bool) -> bytes:
    source = (HERE / "mean.c").read_text()
    if student % 2:
        source = source.replace(*SLIPS[student // 2 % len(SLIPS)])
    elif has_loops and student in LOOPING_STUDENTS:
        source = source.replace(*ENDLESS_LOOP)
    return f"{source}int student = {student};\n".encode()


def beside_loop(has_loops: bool, writes_results: bool) -> str:
    enter_new_folder()
    write_cases()
    sources = [source_of(student, has_loops) for student in range(CLASS_SIZE)]
    paths = write_class("class", ".c", sources)

    def flags() -> list[str]:
        out = ["--out", tempfile.mkdtemp(dir=".")] if writes_results else []
        return ["--no-cache", "--time-limit", TIME_LIMIT, *out]

    ours, theirs = median_pair(
        lambda: grade("class", *flags()),
        lambda: shell_loop(paths, HERE / "c_loop.sh", "cases", CUT_OFF),
        turns=3,
    )
    check_agreement(ours, listed_failures(theirs))
    return faster(ours.seconds, theirs.seconds)


def real() -> Iterator[Line]:
    for work, target, has_loops, writes_results in [
        ("60 C programs x 7 cases, half wrong, 2 looping", "at least 1", True, False),
        ("The same with `--out`", "none", True, True),
        ("The same class with no loops", "at least 1.5", False, False),
        ("That with `--out`", "at least 1", False, True),
    ]:
        yield work, "an `xargs -P` loop", target, beside_loop(has_loops, writes_results)
