"""The tracer of Python, which `languages/tracing/mod.rs` describes.

This runs the program that its first argument names, and is called by Python before each line of the
student's files.
"""

import ast
import atexit
import contextlib
import os
import runpy
import sys
import threading
import types
from typing import Any, NamedTuple

STDOUT_DESCRIPTOR = 1
MAX_CHECKS = 500_000
MAX_SHOWN_VARIABLES = 6
MAX_VALUE_LENGTH = 200
SHOWN_TYPES = (int, float, str, list, tuple, dict, set, type(None))
# Python marks the code of a function with this flag, and not that of a module or a class.
FUNCTION_FLAG = 1
# The student's code may close or replace standard error.
REPORT_DESCRIPTOR = os.dup(2)


class Visit(NamedTuple):
    """One run of one line."""

    number: int
    file: int
    line: int


class Running(threading.local):
    """The line that each of the student's functions has reached in a thread, with the innermost last."""

    def __init__(self) -> None:
        self.visits: list[Visit] = []


class Tracer:
    def __init__(self, paths: "list[str]") -> None:
        self.paths = paths
        self.indices_by_file_name: dict[str, int | None] = {}
        # This is negative if there is no byte to wait for, or no longer.
        self.wrong_offset = int(os.environ["FLEETGRADE_WRONG_OFFSET"])
        self.shown_visit = int(os.environ["FLEETGRADE_SHOWN_VISIT"])
        self.visit_count = 0
        self.running = Running()
        self.latest: Visit | None = None
        self.has_just_returned = False

    def on_call(self, frame: types.FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self.indices_by_file_name:
            path = os.path.realpath(code.co_filename)
            self.indices_by_file_name[code.co_filename] = self.paths.index(path) if path in self.paths else None
        file_index = self.indices_by_file_name[code.co_filename]
        # A lambda or a comprehension counts as a part of its statement.
        is_within_statement = code.co_name.startswith("<") and code.co_name != "<module>"
        if file_index is None or is_within_statement:
            return None
        self.check()
        self.running.visits.append(Visit(0, file_index, frame.f_lineno))
        return self.on_step

    def on_step(self, frame: types.FrameType, event: str, _argument: object) -> Any:
        self.check()
        visits = self.running.visits
        if event == "line":
            self.visit_count += 1
            self.latest = visits[-1] = Visit(self.visit_count, visits[-1].file, frame.f_lineno)
            self.has_just_returned = False
            if self.visit_count == self.shown_visit:
                report("shown", self.latest)
                show_variables(frame)
                os._exit(0)
        elif event == "return":
            last_visit = visits.pop()
            if frame.f_code.co_flags & FUNCTION_FLAG:
                self.latest = last_visit
                self.has_just_returned = True
        return self.on_step

    def check(self) -> None:
        """Reports the running line, if the wrong byte has been printed since the last check."""
        if self.wrong_offset < 0:
            return
        if self.visit_count > MAX_CHECKS:
            os._exit(1)
        if output_length() <= self.wrong_offset:
            return
        self.wrong_offset = -1
        if self.running.visits:
            report("printed", self.running.visits[-1])
        elif self.latest and self.has_just_returned:
            report("returned", self.latest)

    def end(self) -> None:
        self.check()
        if self.latest:
            report("ended", self.latest)


def output_length() -> int:
    try:
        sys.stdout.flush()
        return os.lseek(STDOUT_DESCRIPTOR, 0, os.SEEK_CUR)
    except (AttributeError, OSError, ValueError):
        # The program has closed or replaced its output.
        return 0


def report(event: str, visit: Visit) -> None:
    os.write(REPORT_DESCRIPTOR, f"\nfleetgrade-trace {event} {visit.number} {visit.file} {visit.line}\n".encode())


def show_variables(frame: types.FrameType) -> None:
    with open(frame.f_code.co_filename, "rb") as source:
        module = ast.parse(source.read())
    statements = [node for node in ast.walk(module) if isinstance(node, ast.stmt)]
    started = [statement for statement in statements if statement.lineno <= frame.f_lineno]
    statement = max(started, key=lambda node: (node.lineno, node.col_offset))
    # In `total = a + b; print(total)`, the values would be those from before the assignment.
    if sum(node.lineno == statement.lineno for node in started) > 1:
        return

    lines_by_name: dict[str, str] = {}
    for path in paths_read_by(statement):
        # A path may be unreadable, as `row[i]` is in `i < n and row[i]`.
        with contextlib.suppress(Exception):
            value = eval(compile(ast.Expression(path), "", "eval"), frame.f_globals, frame.f_locals)
            text = repr(value)[:MAX_VALUE_LENGTH]
            # An address would differ from run to run.
            if isinstance(value, SHOWN_TYPES) and " at 0x" not in text:
                name = ast.unparse(path)
                lines_by_name[name] = f"fleetgrade-value {name}\t{text}\n"
    os.write(REPORT_DESCRIPTOR, "".join(list(lines_by_name.values())[:MAX_SHOWN_VARIABLES]).encode())


def paths_read_by(statement: ast.stmt) -> "list[ast.expr]":
    """The variables, and the parts of them such as `row[i]`, that a statement reads outside its blocks."""
    expressions = [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]
    nodes = [node for expression in expressions for node in ast.walk(expression)]
    bound_names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound_names |= {node.arg for node in nodes if isinstance(node, ast.arg)}

    paths: list[ast.expr] = []
    for node in nodes:
        if isinstance(node, (ast.Name, ast.Subscript, ast.Attribute)) and isinstance(node.ctx, ast.Load):
            parts = list(ast.walk(node))
            has_call = any(isinstance(part, ast.Call) for part in parts)
            has_bound_name = any(isinstance(part, ast.Name) and part.id in bound_names for part in parts)
            if not has_call and not has_bound_name:
                paths.append(node)
    return sorted(paths, key=lambda path: (path.lineno, path.col_offset))


def trace_program() -> None:
    # The program must find the arguments and the import path that it would have if it ran by itself.
    del sys.argv[0]
    program_path = sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(program_path))

    # Each of these names starts at the top of the submission. The first is the program's own.
    program_name, *student_names = os.environ["FLEETGRADE_TRACED_FILES"].split("\n")
    top_folder = sys.path[0] + "/.." * program_name.count("/")
    tracer = Tracer([os.path.realpath(f"{top_folder}/{name}") for name in student_names])

    atexit.register(tracer.end)
    threading.settrace(tracer.on_call)
    sys.settrace(tracer.on_call)
    runpy.run_path(program_path, run_name="__main__")


trace_program()
