"""Loads a student's module *whole*, which is with its trials, as Python would.

Telling trials from set-up is a guess. So fleetgrade runs a failed case again with a whole load, and
asks for that with an environment variable, which `execute/executable.rs` sets.
"""

import os

from .names import read_source
from .quiet import Muted, Sleepless, set_timer
from .report import report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType

WHOLE_LOAD_VARIABLE = "FLEETGRADE_WHOLE_LOAD_SECONDS"


def run_file(module: "ModuleType", path: str) -> None:
    exec(compile(read_source(path), path, "exec"), vars(module))  # noqa: S102


def run_file_muted(module: "ModuleType", path: str) -> None:
    """The loading simply ends where the file asks for input or exits."""
    with Muted():
        try:
            run_file(module, path)
        except (EOFError, SystemExit):
            return


class WholeLoader:
    """Gives a module `seconds` of processor time to load, since a trial may never end."""

    def __init__(self, names_by_path: "dict[str, str]", seconds: float, is_muted: bool) -> None:
        self.names_by_path = names_by_path
        self.seconds = seconds
        self.run_file = run_file_muted if is_muted else run_file

    def load(self, module: "ModuleType", path: str) -> None:
        seconds_left = set_timer(self.seconds, self.give_up)
        try:
            with Sleepless():
                self.run_file(module, path)
        finally:
            set_timer(seconds_left, self.give_up)

    def give_up(self, _signal_number: int, frame: "FrameType | None") -> None:
        """Names the line at the top level that is still running, and ends the process."""
        while frame:
            name = self.names_by_path.get(frame.f_code.co_filename)
            if name and frame.f_code.co_name == "<module>":
                report("slow", f"{name}:{frame.f_lineno or 1}")
                break
            frame = frame.f_back
        os._exit(1)
