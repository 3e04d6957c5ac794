"""Loads a student's file, and runs the statements on standard input as the interactive interpreter would.

So a line such as `area(2, 3)` calls the student's function and prints its result.
"""

import ast
import contextlib
import os
import sys
import types

# fleetgrade replaces this string with the name of the student's file.
STUDENT_FILE_NAME = "STUDENT_FILE"
STDOUT_DESCRIPTOR = 1


def load_quietly(path: str) -> types.ModuleType:
    """Loads a file as a module.

    Students try out their functions at the top level of the file. So whatever the file prints as it
    loads is thrown away, and loading simply stops if the file asks for input or exits.
    """
    module_name, _ = os.path.splitext(os.path.basename(path))
    module = types.ModuleType(module_name)
    module.__file__ = path
    sys.modules.setdefault(module_name, module)

    # Standard output is pointed at /dev/null while the file loads, and is restored afterwards.
    real_stdout = os.dup(STDOUT_DESCRIPTOR)
    os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT_DESCRIPTOR)
    with open(path, "rb") as source, contextlib.suppress(EOFError, SystemExit):
        exec(compile(source.read(), path, "exec"), vars(module))  # noqa: S102
    sys.stdout.flush()
    os.dup2(real_stdout, STDOUT_DESCRIPTOR)
    return module


def print_error(kind: "type[BaseException]", error: BaseException, trace: "types.TracebackType | None") -> None:
    """Prints an uncaught error, without the first frames of its traceback, which are in this file."""
    # A frame is in this file if it has the same global names as this function.
    while trace and trace.tb_next and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


sys.excepthook = print_error
# The statements are read first, so that the student's file cannot consume them as it loads.
calls = ast.parse(sys.stdin.read(), "<input>")
student_module = load_quietly(os.path.join(os.path.dirname(__file__), STUDENT_FILE_NAME))
for statement in calls.body:
    # Code that is compiled in this mode prints the value of an expression.
    code = compile(ast.Interactive([statement]), "<input>", "single")
    exec(code, vars(student_module))  # noqa: S102
