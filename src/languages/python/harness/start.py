"""Runs the teacher's code, which is a driver or a case's calls, and reports whether it got to its end."""

import _ast as ast
import builtins
import os
import sys

from .calls import CASE_FILE_NAME, parse_calls
from .finder import HIDDEN_PACKAGE, Finder
from .loader import Loader
from .names import parse, read_source
from .report import report
from .sharing import load_to_share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType


def start(
    *,
    student_main: str,
    student_files: "list[str]",
    provided_files: "list[str]",
    requested_modules: "list[str]",
    driver: str,
    is_joined: int,
) -> None:
    """Each file is named from the top of the submission. With no `driver`, the input holds calls."""
    own_folder = os.path.dirname(os.path.realpath(__file__))
    top_folder = os.path.normpath(own_folder + "/.." * student_main.count("/"))
    names_by_path = {f"{top_folder}/{name}": name for name in student_files}
    loader = Loader(names_by_path, [f"{top_folder}/{name}" for name in provided_files])
    finder = Finder(loader, top_folder, requested_modules)
    finder.install()
    sys.excepthook = lambda _kind, error, _trace: print_error(loader.explain(error))

    student_path = f"{top_folder}/{student_main}"
    try:
        if not driver:
            run_calls(finder, student_path)
        else:
            run_driver(loader, f"{top_folder}/{driver}", student_path if is_joined else None)
    except SystemExit as request:
        if not is_raised_under_students_code(request, loader):
            report("finished")
        elif request.code in (None, 0):
            print_error(request)
        raise
    report("finished")


def run_calls(finder: Finder, student_path: str) -> None:
    loader = finder.loader
    calls = parse_calls(sys.stdin.read())
    name = os.path.basename(student_path).rpartition(".")[0]
    if finder.is_hidden(name) or name in sys.modules or name in sys.builtin_module_names:
        name = f"{HIDDEN_PACKAGE}.{name}"
    module = load_to_share(loader, name, student_path, calls)
    for statement in calls.body:
        # Code that is compiled in this mode prints the value of an expression.
        code = compile(ast.Interactive([statement]), CASE_FILE_NAME, "single")
        exec(code, vars(module))  # noqa: S102


def run_driver(loader: Loader, path: str, joined_path: "str | None") -> None:
    """Runs a driver as the program `__main__`, after the student's file if the two are joined."""
    source = read_source(path)
    # A driver that ends in this way leaves no chance to report later.
    if b"os._exit(" in source:
        report("finished")
    sys.argv[0] = path
    if joined_path:
        module = load_to_share(loader, "work", joined_path, parse(source, path))
    else:
        loader.teacher_paths.append(path)
        module = type(sys)("__main__")
    vars(module).update(__name__="__main__", __file__=path, __builtins__=builtins)
    sys.modules["__main__"] = module
    exec(compile(source, path, "exec"), vars(module))  # noqa: S102


def traceback_entries(error: BaseException) -> "list[TracebackType]":
    entries = []
    entry = error.__traceback__
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def is_raised_under_students_code(error: BaseException, loader: Loader) -> bool:
    loaded_paths = {loaded.path for loaded in loader.loaded}
    return any(entry.tb_frame.f_code.co_filename in loaded_paths for entry in traceback_entries(error))


def print_error(error: BaseException) -> None:
    """Prints an uncaught error as Python does, but without the lines of the harness."""
    trace = None
    for entry in reversed(traceback_entries(error)):
        if entry.tb_frame.f_globals is not globals():
            entry.tb_next = trace
            trace = entry
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)
