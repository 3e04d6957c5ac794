"""Keeps a module that is loading from reading the case, from printing and from waiting."""

import _ast as ast
import builtins
import os
import sys
import time

from .names import walk
from .report import report_altered

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn
else:
    # Unlike `signal`, this module is built into Python.
    import _signal as signal

STDIN_DESCRIPTOR = 0
STDOUT_DESCRIPTOR = 1
# A statement that may be only a trial is stopped after this much processor time.
TRIAL_SECONDS = 0.2
# The student's code finds the class `Stop` under this built-in name.
STOP_NAME = "__fleetgrade_stop__"

replaced_streams: "list[object]" = []


class Stop(BaseException):
    """Ends one statement of a module that is loading. Its argument is the word for the report."""


def let_stop_through(tree: ast.Module) -> None:
    """Gives each `try` a first clause that passes `Stop` on, or a loop could catch it and ask again."""
    setattr(builtins, STOP_NAME, Stop)
    for node in walk(tree):
        if isinstance(node, ast.Try) and node.handlers:
            clause = ast.ExceptHandler(ast.Name(STOP_NAME, ast.Load()), None, [ast.Raise(None, None)])
            for new_node in walk(clause):
                for position in new_node._attributes:
                    setattr(new_node, position, getattr(node.handlers[0], position))
            node.handlers.insert(0, clause)


class Muted:
    """While this is entered, the process has an empty input, and its output is thrown away."""

    def __enter__(self) -> None:
        self.stdout = sys.stdout
        self.stdout.flush()
        self.descriptors = {number: os.dup(number) for number in (STDIN_DESCRIPTOR, STDOUT_DESCRIPTOR)}
        nowhere = os.open(os.devnull, os.O_RDWR)
        for number in self.descriptors:
            os.dup2(nowhere, number)
        os.close(nowhere)

    def __exit__(self, *_error: object) -> None:
        for stream in (sys.stdout, self.stdout):
            if not getattr(stream, "closed", True):
                stream.flush()
        for number, copy in self.descriptors.items():
            os.dup2(copy, number)
            os.close(copy)


class Sleepless:
    """While this is entered, sleep is skipped. After `from time import sleep`, it works as usual later."""

    def __enter__(self) -> None:
        self.is_entered = True
        self.sleep = time.sleep
        time.sleep = lambda seconds: None if self.is_entered else self.sleep(seconds)

    def __exit__(self, *_error: object) -> None:
        self.is_entered = False
        time.sleep = self.sleep


class Quiet:
    """While this is entered, each standard stream is behind a `Gate`, and reading raises `Stop`."""

    # Modules import each other, so several may be loading at once.
    depth = 0

    def __enter__(self) -> None:
        self.streams = (sys.stdin, sys.stdout, sys.stderr)
        # The module may keep any of these, as in `from sys import stdin`. So each works as usual later.
        sys.stdin, sys.stdout, sys.stderr = map(Gate, self.streams)
        Quiet.depth += 1

    def __exit__(self, *_error: object) -> None:
        # A stream that is no longer referred to closes the file under it, which is still in use.
        replaced_streams.extend([sys.stdin, sys.stdout, sys.stderr])
        if not getattr(sys.stdout, "closed", True):
            sys.stdout.flush()
        Quiet.depth -= 1
        sys.stdin, sys.stdout, sys.stderr = self.streams


class Gate:
    """Stands for a standard stream, which it keeps from being used up while a module is loading."""

    def __init__(self, stream: "Any") -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> "Any":
        member = getattr(self.stream, name)
        if name == "buffer":
            return Gate(member)
        if name not in ("read", "read1", "readline", "readlines", "write", "close"):
            return member

        def call_when_loaded(*arguments: "Any") -> "Any":
            if not Quiet.depth:
                return member(*arguments)
            report_altered()
            if name.startswith("read"):
                raise Stop("asks")
            return len(arguments[0]) if name == "write" else None

        return call_when_loaded

    def __iter__(self) -> "Gate":
        return self

    def __next__(self) -> "Any":
        line = self.readline()
        if not line:
            raise StopIteration
        return line


def stop_slow_statement(_signal_number: int, _frame: object) -> "NoReturn":
    raise Stop("slow")


def set_timer(seconds: float, stop: "Callable[[int, FrameType | None], None]" = stop_slow_statement) -> float:
    """Calls `stop` after this much processor time, or never for 0. Returns the time that was left."""
    if seconds:
        try:
            signal.signal(signal.SIGVTALRM, stop)
        except ValueError:
            # Only the main thread can be stopped by a signal.
            return 0
    return signal.setitimer(signal.ITIMER_VIRTUAL, seconds)[0]
