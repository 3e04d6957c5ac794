"""Lists the tests of one file with pytest, and runs one of them."""

import io
import os
import sys

from .by_unittest import is_disabled_in_unittest, prepare_unittest
from .found_test import FoundTest, Session, number_repeated_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# pytest takes the first of these that it finds.
SETTINGS_FILES = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
PYTEST_OPTIONS = [
    # The loader takes a captured import for a test of what the file prints.
    "--capture=no",
    # With fewer of these, pytest cuts its explanation of a failed assertion.
    "-vv",
    "--tb=no",
    "--color=no",
    "-pno:cacheprovider",
    "-pno:faulthandler",
    # The teacher's options may name files or plugins that are not here.
    "--override-ini=addopts=",
]


def run_with_pytest(session: Session) -> None:
    pytest: Any = __import__("pytest")
    prepare_unittest()
    session.failure_types += (pytest.fail.Exception,)
    run_pytest = pytest.main
    # A file of tests may end in a bare `pytest.main()`, which would run them all.
    pytest.main = lambda *_arguments, **_keywords: 0

    paths = [f"{session.root}/{name}" for name in SETTINGS_FILES]
    settings = next((path for path in paths if path in session.loader.teacher_paths), os.devnull)
    folders = [f"--rootdir={session.root}", f"--confcutdir={session.root}"]
    arguments = ["-c", settings, *folders, *PYTEST_OPTIONS]
    run_pytest([*arguments, f"{session.root}/{session.file}"], plugins=[PytestPlugin(session)])


class PytestPlugin:
    """pytest calls these methods by their names, each before its own of that name."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.has_failed = False

    def pytest_load_initial_conftests(self) -> None:
        self.session.open_submission()

    def pytest_configure(self) -> None:
        # pytest keeps the stream that it finds now for its own report, which is not wanted.
        sys.stdout = io.StringIO()

    def pytest_sessionstart(self) -> None:
        sys.stdout = sys.__stdout__

    def pytest_collection_finish(self, session: "Any") -> None:
        tests = [describe_pytest_item(item, self.session) for item in session.items]
        number_repeated_tests(tests, lambda test: hasattr(test.handle, "callspec"))
        chosen = self.session.choose(tests)
        session.items[:] = [chosen.handle] if chosen else []
        if chosen and chosen.number:
            self.session.remarks.append(f"As {chosen.handle.name}:")
        if self.session.place is None:
            for test in self.session.tests:
                self.session.note_error(find_slip(test))

    def pytest_runtest_call(self, item: "Any") -> None:
        if self.session.chosen:
            self.session.chosen.arguments += getattr(item, "funcargs", {}).values()
            self.session.chosen.owner = getattr(item, "instance", None)

    def pytest_collectreport(self, report: "Any") -> None:
        self.session.was_skipped |= report.skipped

    def pytest_runtest_logreport(self, report: "Any") -> None:
        self.session.was_skipped |= report.skipped
        if report.failed:
            self.session.has_passed = False
            self.has_failed = True
        is_subtest = hasattr(report, "context")
        if report.when == "call" and not is_subtest and not self.has_failed:
            self.session.has_passed = report.passed

    def pytest_exception_interact(self, call: "Any") -> None:
        error = call.excinfo.value
        # pytest wraps an error of an import in one of its own.
        is_wrapped = type(error).__name__ in ("CollectError", "ConftestImportFailure")
        self.session.note_error((is_wrapped and error.__cause__) or error)


def describe_pytest_item(item: "Any", session: Session) -> FoundTest:
    pytest: Any = __import__("pytest")
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    function = getattr(item, "function", None)
    test = FoundTest(classes, getattr(item, "originalname", item.name), function, item)
    if session.place is None:
        test.is_disabled = is_marked_as_disabled(item) or is_disabled_in_unittest(getattr(item, "cls", None), function)
    return test


def find_slip(test: FoundTest) -> "LookupError | None":
    """Finds what would keep a test from running for every student."""
    item = test.handle
    if any("empty parameter set" in str(mark.kwargs.get("reason")) for mark in item.iter_markers("skip")):
        return LookupError(f"{test.name} has no parameters to run with; name any files that they come from under `tests`")
    known_names = {"request", *getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", ())}
    known_names.update(getattr(getattr(item, "callspec", None), "params", ()))
    for name in getattr(item, "fixturenames", ()):
        if name not in known_names and not test.is_disabled:
            return LookupError(f"{test.name} needs a fixture `{name}`; install its plugin, or add its conftest.py")
    return None


def is_marked_as_disabled(item: "Any") -> bool:
    """pytest has no public way to evaluate these marks without running the test."""
    skipping: Any = sys.modules["_pytest.skipping"]
    return bool(skipping.evaluate_skip_marks(item) or skipping.evaluate_xfail_marks(item))
