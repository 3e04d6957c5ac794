"""Runs the teacher's code, which is a driver or a case's calls, and reports whether it got to its end."""

import _ast as ast
import builtins
import os
import sys

from .calls import CASE_FILE_NAME, parse_calls
from .finder import HIDDEN_PACKAGE, Finder
from .leaving import report_own_quick_exit, traceback_without_harness, word_for_exit
from .loader import Loader
from .names import module_reads, parse, read_source
from .report import report
from .sharing import load_to_share
from .whole import WHOLE_LOAD_VARIABLE, WholeLoader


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
    if seconds := os.environ.pop(WHOLE_LOAD_VARIABLE, ""):
        loader.whole_loader = WholeLoader(names_by_path, float(seconds), is_muted=not driver)
    finder = Finder(loader, top_folder, requested_modules)
    finder.install()
    sys.excepthook = lambda _kind, error, _trace: print_error(loader.explain(error))

    student_path = f"{top_folder}/{student_main}"
    path = f"{top_folder}/{driver}" if driver else CASE_FILE_NAME
    code = parse(read_source(path), path) if driver else parse_calls(sys.stdin.read())
    try:
        if driver:
            run_driver(loader, code, path, student_path if is_joined else None)
        else:
            run_calls(finder, code, student_path)
    except SystemExit as request:
        word = word_for_exit(request, loader.module_names_by_path, path, code)
        report(word)
        if word != "finished" and request.code in (None, 0):
            print_error(request)
        raise
    report("finished")


def run_calls(finder: Finder, calls: ast.Module, student_path: str) -> None:
    name = os.path.basename(student_path).rpartition(".")[0]
    if finder.is_hidden(name) or name in sys.modules or name in sys.builtin_module_names:
        name = f"{HIDDEN_PACKAGE}.{name}"
    shows_values = "print" in module_reads(calls)
    module = load_to_share(finder.loader, name, student_path, calls)

    def echo(value: object) -> None:
        nonlocal shows_values
        shows_values |= value is not None
        sys.__displayhook__(value)

    sys.displayhook = echo
    for statement in calls.body:
        # Code that is compiled in this mode gives the value of an expression to `echo`.
        code = compile(ast.Interactive([statement]), CASE_FILE_NAME, "single")
        exec(code, vars(module))  # noqa: S102
    if not shows_values:
        report("only-text")


def run_driver(loader: Loader, driver: ast.Module, path: str, joined_path: "str | None") -> None:
    """Runs a driver as the program `__main__`, after the student's file if the two are joined."""
    report_own_quick_exit(path)
    sys.argv[0] = path
    if joined_path:
        module = load_to_share(loader, "work", joined_path, driver)
    else:
        loader.teacher_paths.append(path)
        module = type(sys)("__main__")
    vars(module).update(__name__="__main__", __file__=path, __builtins__=builtins)
    sys.modules["__main__"] = module
    exec(compile(driver, path, "exec"), vars(module))  # noqa: S102


def print_error(error: BaseException) -> None:
    """Prints an uncaught error as Python does, but without the lines of the harness."""
    trace = None
    for entry in reversed(traceback_without_harness(error)):
        entry.tb_next = trace
        trace = entry
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)
