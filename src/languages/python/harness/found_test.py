"""What the three frameworks have in common: a test that was found, and how its run went."""

import sys

from .batch import Batch
from .stand_ins import LenientLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class FoundTest:
    """One test of a file. `number` counts the sets of parameters from 1, and is 0 if there are none."""

    def __init__(self, classes: "list[str]", name: str, function: "Any", handle: "Any") -> None:
        self.classes = classes
        self.name = name
        self.function = function
        # This is the framework's own object for the test.
        self.handle = handle
        # These are the values of its parameters and fixtures, and the `self` of a method.
        self.arguments: list[object] = []
        self.owner: object = getattr(function, "__self__", None)
        self.number = 0
        self.is_disabled = False
        self.docstring: str = getattr(function, "__doc__", None) or ""
        # Only a doctest has this. fleetgrade finds the source of any other test itself.
        self.source = ""

    def place(self) -> "list[object]":
        return [self.classes, self.name, self.number]

    def title(self) -> str:
        first_line = self.docstring.strip().partition("\n")[0].strip()
        return "" if first_line.startswith(">>>") else first_line

    def marked(self, name: str) -> "Any":
        """The value of one of Gradescope's decorators, such as `weight`, or `None`."""
        return getattr(self.function, f"__{name}__", None)


def number_repeated_tests(tests: "list[FoundTest]", is_parametrised: "Callable[[FoundTest], bool]") -> None:
    by_name: dict[str, list[FoundTest]] = {}
    for test in tests:
        by_name.setdefault("/".join([*test.classes, test.name]), []).append(test)
    for namesakes in by_name.values():
        if len(namesakes) > 1 or is_parametrised(namesakes[0]):
            for number, test in enumerate(namesakes, 1):
                test.number = number


class Session:
    """One start of a framework on one file. It runs the test at `place`, or none if that is `None`."""

    def __init__(self, loader: LenientLoader, root: str, file: str, place: "list[object] | None") -> None:
        self.loader = loader
        # The teacher's files are named from this folder.
        self.root = root
        self.file = file
        self.place = place
        self.batch: Batch | None = None
        # A framework calls this once it is loaded itself. Until then it cannot import a student's file.
        self.open_submission: Callable[[], None] = lambda: None
        self.tests: list[FoundTest] = []
        self.chosen: FoundTest | None = None
        self.has_passed = False
        self.was_skipped = False
        self.error: BaseException | None = None
        # These lines go before the error, or say what failed if there is no error.
        self.remarks: list[str] = []
        self.failure_types: tuple[type, ...] = (AssertionError,)

    def choose(self, tests: "list[FoundTest]") -> "FoundTest | None":
        """Takes all the tests of the file, and returns the one to run."""
        self.loader.end_collection()
        # `from calc import *` also brings in any tests that the student wrote.
        self.tests = [test for test in tests if not self.is_students(test.function)]
        if self.batch:
            self.place = self.batch.fork_for_each_test()
        self.chosen = next((test for test in self.tests if test.place() == self.place), None)
        return self.chosen

    def is_students(self, function: object) -> bool:
        module = sys.modules.get(getattr(function, "__module__", ""))
        return bool(module) and getattr(module, "__name__", "") in self.loader.module_names_by_path.values()

    def note_error(self, error: "BaseException | None", remark: str = "") -> None:
        if self.error is None:
            self.error = error
            self.remarks += [remark] if remark else []
