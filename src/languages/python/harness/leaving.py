"""Reports how the teacher's code ended, if an exit cut it short.

An exit of the teacher's own finishes the run. An exit of the student's is *at the end* if the
teacher's code had nothing left to do, as when its last line calls a menu.
"""

import _ast as ast
import os
import sys

from .names import callee_name, walk
from .report import report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from types import TracebackType
    from typing import NoReturn


def report_own_quick_exit(driver_path: str) -> None:
    """A driver that calls `os._exit` leaves no chance to report later."""
    usual_exit = os._exit

    def _exit(status: int) -> "NoReturn":
        if sys._getframe(1).f_code.co_filename == driver_path:
            report("finished")
        usual_exit(status)

    os._exit = _exit


def traceback_without_harness(error: BaseException) -> "list[TracebackType]":
    entries = []
    entry = error.__traceback__
    while entry:
        is_of_importing = entry.tb_frame.f_code.co_filename.startswith("<frozen importlib")
        if entry.tb_frame.f_globals is not globals() and not is_of_importing:
            entries.append(entry)
        entry = entry.tb_next
    return entries


def word_for_exit(request: SystemExit, student_paths: "Container[str]", path: str, code: ast.Module) -> str:
    """The report's word for an exit. `code` is the teacher's, and `path` names its file."""
    callers: list[tuple[str, int]] = []
    for entry in traceback_without_harness(request):
        file = entry.tb_frame.f_code.co_filename
        if file in student_paths:
            last_places = {(path, line) for line in last_lines(code)}
            return "left-at-end" if callers and last_places.issuperset(callers) else "left-early"
        callers.append((file, entry.tb_lineno))
    return "finished"


def last_lines(code: ast.Module) -> "list[int]":
    """The lines after which the module, or one of its functions, has nothing left to do or to check."""
    scopes = [node for node in walk(code) if isinstance(node, (ast.Module, ast.FunctionDef))]
    return [line for scope in scopes for line in last_lines_of_block(scope.body)]


def last_lines_of_block(block: "list[ast.stmt]") -> "list[int]":
    # A line does not tell the statements of `first(); second()` apart.
    if not block or (len(block) > 1 and block[-2].end_lineno == block[-1].lineno):
        return []
    last = block[-1]
    if isinstance(last, ast.If):
        return last_lines_of_block(last.body) + last_lines_of_block(last.orelse)
    if isinstance(last, ast.With) or (isinstance(last, ast.Try) and not last.orelse):
        return last_lines_of_block(last.body)
    is_simple = isinstance(last, (ast.Expr, ast.Return, ast.Import, ast.ImportFrom))
    if not is_simple or any(callee_name(node).startswith("assert") for node in walk(last)):
        return []
    return list(range(last.lineno, (last.end_lineno or last.lineno) + 1))
