"""30 students by 20 unit tests, beside a loop that starts the framework once for each student."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import (
    FLEETGRADE,
    HERE,
    ROOT,
    Line,
    faster,
    listed_failures,
    median_pair,
    our_failures,
    shell_loop,
    timed,
)

TEST_COUNT = 20
PYTHON_SOURCE = """\
def total(numbers):
    result = 0
    for number in numbers:
        if number >= LEAST:
            result += number
    return result
"""
JAVA_SOURCE = """\
public class Tally {
    public static int total(int... numbers) {
        int result = 0;
        for (int number : numbers) {
            if (number >= LEAST) result += number;
        }
        return result;
    }
}
"""
# These are where Debian's package junit5 puts its jars.
JUNIT_JARS = "junit-platform-console junit-platform-launcher junit-platform-reporting junit-jupiter-engine junit-jupiter-api picocli"


def beside_framework(test_file: str, source_name: str, source: str, turns: int) -> str:
    """A third of the students leave out the small numbers, which fails four tests."""
    comment = "#" if source_name.endswith(".py") else "//"
    folders = [Path(f"class/s{student:02}") for student in range(30)]
    for student, folder in enumerate(folders):
        folder.mkdir(parents=True)
        text = source.replace("LEAST", "0" if student % 3 else "5")
        (folder / source_name).write_text(f"{text}{comment} {student}\n")

    flags = [
        "--tests",
        test_file,
        "--sandbox",
        "require",
        "--format",
        "json",
        "--no-cache",
    ]
    ours, theirs = median_pair(
        lambda: timed(FLEETGRADE, "grade", "class", *flags),
        lambda: shell_loop(folders, HERE / "tests_loop.sh", test_file),
        turns,
    )
    failures = {
        (student, case[-len("test_01") :]) for student, case in our_failures(ours)
    }
    if not failures or failures != listed_failures(theirs):
        sys.exit(f"the verdicts differ: {failures ^ listed_failures(theirs)}")
    return faster(ours.seconds, theirs.seconds)


def pytest() -> Iterator[Line]:
    environment = ROOT / "target/benchmark-pytest"
    if not (environment / "bin/pytest").exists():
        subprocess.run(["python3", "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "-q", "pytest"], check=True)
    usual_path = os.environ["PATH"]
    os.environ["PATH"] = f"{environment}/bin:{usual_path}"

    tests = "from tally import total\n"
    for number in range(1, TEST_COUNT + 1):
        tests += f"def test_{number:02}():\n    assert total([{number}, 10]) == {number + 10}\n"
    Path("test_tally.py").write_text(tests)
    result = beside_framework("test_tally.py", "tally.py", PYTHON_SOURCE, turns=3)
    os.environ["PATH"] = usual_path
    yield (
        "pytest, 30 students x 20 tests, a third wrong",
        "pytest once for each",
        "at least 1",
        result,
    )


def junit() -> Iterator[Line]:
    jars = [f"/usr/share/java/{name}.jar" for name in JUNIT_JARS.split()]
    os.environ["JUNIT_CLASS_PATH"] = ":".join(jars)

    tests = "import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.Test;\nclass TallyTest {\n"
    for number in range(1, TEST_COUNT + 1):
        tests += f"@Test void test_{number:02}() {{ assertEquals({number + 10}, Tally.total({number}, 10)); }}\n"
    Path("TallyTest.java").write_text(tests + "}\n")
    result = beside_framework("TallyTest.java", "Tally.java", JAVA_SOURCE, turns=1)
    yield (
        "The same with JUnit 5",
        "`javac` and JUnit once for each",
        "at least 1",
        result,
    )
