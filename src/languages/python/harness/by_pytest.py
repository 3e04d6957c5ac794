"""Lists the tests of one file with pytest, and runs one of them."""

import io
import os
import sys

from .by_unittest import is_disabled_in_unittest, prepare_unittest
from .found_test import FoundTest, Session, number_repeated_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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

    settings = f"{session.root}/pytest.ini"
    is_teachers = settings in session.loader.teacher_paths
    folders = [f"--rootdir={session.root}", f"--confcutdir={session.root}"]
    arguments = ["-c", settings if is_teachers else os.devnull, *folders, *PYTEST_OPTIONS]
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


def is_marked_as_disabled(item: "Any") -> bool:
    """pytest has no public way to evaluate these marks without running the test."""
    skipping: Any = sys.modules["_pytest.skipping"]
    return bool(skipping.evaluate_skip_marks(item) or skipping.evaluate_xfail_marks(item))
