"""The workloads on a results folder of a large class: grading it again, and marking by hand."""

import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from browser import browser
from measure import (
    FLEETGRADE,
    PLAIN,
    Line,
    enter_new_folder,
    grade,
    longer,
    median_pair,
    timed,
    write_class,
)

# Presses a key in the page, and gives the seconds until its action is saved and drawn.
TIME_KEY = """
const [key, done] = arguments;
const start = performance.now();
addEventListener("savingchange", function measure() {
  if (document.getElementById("saved").textContent !== "All is saved") return;
  removeEventListener("savingchange", measure);
  requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
});
document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
"""
WRITE_COMMENT = """
for (const key of "mc") {
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await new Promise((resolve) => setTimeout(resolve, 500));
}
document.querySelector("dialog textarea").value = "Split it.";
document.querySelector("dialog form").requestSubmit();
await new Promise((resolve) => setTimeout(resolve, 500));
"""


def write_quick_class(size: int) -> None:
    """The programs are shell scripts that print one line, so that the folder's own work dominates."""
    Path("cases").mkdir()
    Path("cases/1.in").write_text("1\n")
    Path("cases/1.out").write_text("ok\n")
    padding = "".join(f"# {line}\n" for line in PLAIN.splitlines())
    scripts = [f"#!/bin/sh\necho ok # {at}\n{padding}".encode() for at in range(size)]
    write_class("class", ".sh", scripts)


def week() -> Iterator[Line]:
    write_quick_class(2000)
    grade("class", "--out", "results")
    kept, download = median_pair(
        lambda: timed(FLEETGRADE, "grade", "results", "--format", "json"),
        lambda: grade("class", "--out", "results"),
        turns=5,
    )
    work = "`grade results`, 2,000 students, nothing changed"
    yield (
        work,
        "grading the download",
        "at most 2",
        longer(kept.seconds, download.seconds),
    )


def seconds_for_a_student(class_size: int) -> float:
    """The median time to give a comment and move on, with both saved and drawn."""
    enter_new_folder()
    write_quick_class(class_size)
    Path("cases/fleetgrade.toml").write_text("max-score = 10\n[rubric]\nstyle = 2\n")
    grade("class", "--out", "results")
    command = [FLEETGRADE, "mark", "results", "--no-open"]
    server = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    try:
        with browser() as send:
            send("/url", {"url": next(iter(server.stdout or [])).strip()})
            send("/execute/sync", {"script": WRITE_COMMENT, "args": []})
            times = [
                send("/execute/async", {"script": TIME_KEY, "args": ["Enter"]})
                + send("/execute/async", {"script": TIME_KEY, "args": ["1"]})
                for _ in range(25)
            ]
    finally:
        server.kill()
        server.wait()
    return float(statistics.median(times))


def marking() -> Iterator[Line]:
    small, large = seconds_for_a_student(30), seconds_for_a_student(1000)
    work = "A comment and moving on in `mark`, 1,000 students"
    result = f"{large / small:.2f} x its time ({large:.3f} s, {small:.3f} s)"
    yield work, "30 students", "about 1", result
