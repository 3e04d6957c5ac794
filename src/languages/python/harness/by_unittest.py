"""Lists the tests of one file with `unittest`, and runs one of them."""

import os
import sys

from .found_test import FoundTest, Session, number_repeated_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def prepare_unittest() -> None:
    import unittest

    # A file of tests may end in a bare `unittest.main()`, which would run them all and exit.
    setattr(unittest, "main", lambda *_arguments, **_keywords: None)  # noqa: B010
    unittest.TestCase.maxDiff = None


def is_disabled_in_unittest(case: "Any", method: "Any") -> bool:
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(owner, mark, False) for owner in (case, method) for mark in marks)


def run_with_unittest(session: Session) -> None:
    import unittest

    class Recorder(unittest.TestResult):
        def addSuccess(self, _test: "Any") -> None:
            session.has_passed = True

        def addError(self, _test: "Any", error: "Any") -> None:
            session.note_error(error[1])

        def addFailure(self, _test: "Any", error: "Any") -> None:
            session.note_error(error[1])

        def addSubTest(self, _test: "Any", subtest: "Any", error: "Any") -> None:
            if error:
                session.note_error(error[1], f"In the subtest {str(subtest).partition(') ')[2]}:")

        def addSkip(self, _test: "Any", _reason: str) -> None:
            session.was_skipped = True

    prepare_unittest()
    session.open_submission()
    suite = unittest.defaultTestLoader.loadTestsFromModule(import_test_file(session))
    tests = [describe_unittest_case(case) for case in cases_in_suite(suite)]
    number_repeated_tests(tests, lambda _test: False)
    chosen = session.choose(tests)
    if chosen:
        session.failure_types += (chosen.handle.failureException,)
        # It takes a suite to call `setUpClass` and `setUpModule`.
        unittest.TestSuite([chosen.handle]).run(Recorder())


def import_test_file(session: Session) -> "Any":
    """Imports the file as a part of its package, if its folder is one."""
    folder, name = os.path.split(f"{session.root}/{session.file}"[: -len(".py")])
    while folder != session.root and os.path.exists(f"{folder}/__init__.py"):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    __import__(name)
    return sys.modules[name]


def cases_in_suite(suite: "Any") -> "list[Any]":
    if not hasattr(suite, "__iter__"):
        return [suite]
    return [case for part in suite for case in cases_in_suite(part)]


def describe_unittest_case(case: "Any") -> FoundTest:
    method = getattr(case, case._testMethodName)
    test = FoundTest([type(case).__name__], case._testMethodName, method, case)
    test.is_disabled = is_disabled_in_unittest(case, method)
    return test
