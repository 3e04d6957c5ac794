"""Times commands, checks that they agree with fleetgrade, and words the ratios."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FLEETGRADE = os.environ.get("FLEETGRADE_BINARY", f"{ROOT}/target/release/fleetgrade")
CORES = str(len(os.sched_getaffinity(0)))
PLAIN = (HERE / "plain.cpp").read_text()

Failures = set[tuple[str, str]]
Line = tuple[str, str, str, str]


@dataclass
class Run:
    seconds: float
    peak_mb: float
    output: Path


def timed(*command: str | Path, stdin: Path | None = None) -> Run:
    output = Path(tempfile.mkstemp(dir=".")[1])
    with output.open("wb") as sink, open(stdin or os.devnull, "rb") as source:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6, output)


def median_pair(
    first: Callable[[], Run], second: Callable[[], Run], turns: int
) -> list[Run]:
    """Takes turns, since the machine's speed drifts."""
    pairs = [(first(), second()) for _ in range(turns)]
    return [sorted(runs, key=lambda r: r.seconds)[turns // 2] for runs in zip(*pairs)]


def write_class(folder: str, suffix: str, contents: list[bytes]) -> list[Path]:
    Path(folder).mkdir()
    paths = [Path(folder, f"s{at:04}{suffix}") for at in range(len(contents))]
    for path, content in zip(paths, contents):
        path.write_bytes(content)
        path.chmod(0o755)
    return paths


def grade(folder: str, *flags: str) -> Run:
    fixed = ["--cases", "cases", "--sandbox", "require", "--format", "json"]
    return timed(FLEETGRADE, "grade", folder, *fixed, *flags)


def our_failures(run: Run) -> Failures:
    rows = json.loads(run.output.read_text())["submissions"]
    cases = [(row["id"], case) for row in rows for case in row["cases"]]
    return {(who, case["name"]) for who, case in cases if case["verdict"] != "AC"}


def listed_failures(run: Run) -> Failures:
    pairs = [line.split() for line in run.output.read_text().splitlines()]
    return {(Path(program).stem, Path(case).stem) for program, case in pairs}


def check_agreement(ours: Run, theirs: Failures, all_right: bool = False) -> None:
    if bool(theirs) == all_right:
        sys.exit(f"the class is not as it was made: {len(theirs)} failures")
    if our_failures(ours) != theirs:
        sys.exit(f"the verdicts differ: {our_failures(ours) ^ theirs}")


def faster(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.1f} x faster ({ours:.2f} s, {theirs:.2f} s)"


def longer(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f} x its time ({ours:.2f} s, {theirs:.2f} s)"


def shell_loop(paths: list[Path], *command: str | Path) -> Run:
    """Runs a command for each submission, on all cores."""
    Path("list").write_text("\n".join(map(str, paths)))
    return timed("xargs", "-P", CORES, "-n", "1", *command, stdin=Path("list"))


def enter_new_folder() -> None:
    os.chdir(tempfile.mkdtemp(dir="."))
