"""Runs one student's program on case after case, which saves starting Python for each.

This server compiles the program but never runs it. Each case runs in a fork of the server, and must
behave just as it would in a new interpreter. Wherever that is in doubt the server exits or the fork
aborts, and fleetgrade then starts a new interpreter for the case.

The arguments are the modules to load in advance, separated by spaces, and the program's main file.
"""

import _thread
import atexit
import gc
import io
import os
import sys

# This stands in for `typing.TYPE_CHECKING`, since importing `typing` would slow down every case.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# fleetgrade sends a command for each case on one descriptor, and reads our replies from another.
COMMANDS_DESCRIPTOR = 3
REPLIES_DESCRIPTOR = 4
MAX_COMMAND_LENGTH = 4096

# A reply is one of these letters, followed by a number in four bytes.
READY = b"R"
EXITED = b"E"


def reply(kind: bytes, number: int = 0) -> None:
    os.write(REPLIES_DESCRIPTOR, kind + number.to_bytes(4, "big"))


def read_file(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def preload(module_names: "list[str]") -> "set[str]":
    """Imports the modules, and returns the names of all the modules that this has loaded."""
    loaded_before = set(sys.modules)
    for name in module_names:
        __import__(name)
    return set(sys.modules) - loaded_before


def fork_for_each_case(path: str, source: bytes, preloaded_names: "set[str]") -> "list[str]":
    """Serves commands for ever. This returns only in a case's fork, and gives the case's arguments."""
    while True:
        reply(READY)
        command = os.read(COMMANDS_DESCRIPTOR, MAX_COMMAND_LENGTH)

        # A new interpreter would import a `random.py` beside the program, and not the module that we loaded.
        neighbour_names = {name.split(".")[0] for name in os.listdir(os.path.dirname(path))}
        hides_preloaded_module = not neighbour_names.isdisjoint(preloaded_names)
        # We give up if fleetgrade has closed the pipe, or if what we loaded is out of date.
        if not command or read_file(path) != source or hides_preloaded_module:
            os._exit(1)

        case_pid = os.fork()
        if case_pid == 0:
            os.closerange(COMMANDS_DESCRIPTOR, REPLIES_DESCRIPTOR + 1)
            # A command is one letter, and then each argument with a zero byte before it.
            return [os.fsdecode(argument) for argument in command.split(b"\0")[1:]]
        _, status = os.waitpid(case_pid, 0)
        if not os.WIFEXITED(status):
            os._exit(1)
        reply(EXITED, os.WEXITSTATUS(status))


def has_work_at_exit(exit_handlers_before: int) -> bool:
    """Tells whether the program has left anything for the interpreter's shutdown to do."""
    # `main` hides the server's objects from the collector with `gc.freeze`. So this lists only the
    # objects that the program has made.
    live_objects = gc.get_objects()
    live_types = set(map(type, live_objects))
    # A finalizer is a `__del__` method. Open files and unfinished generators have such a method too.
    has_finalizers = any(hasattr(live_type, "__del__") for live_type in live_types)
    if has_finalizers and any(map(is_open_for_writing, live_objects)):
        # Whether an unclosed file's buffer is saved depends on the order in which objects are
        # collected. Only a new interpreter can show that.
        os.abort()

    # Shutdown has work if there are finalizers, new exit handlers, threads or replaced streams.
    return (
        has_finalizers
        or atexit._ncallbacks() != exit_handlers_before
        or _thread._count() > 0
        or "threading" in sys.modules
        or sys.stdout is not sys.__stdout__
        or sys.stderr is not sys.__stderr__
    )


def is_open_for_writing(value: object) -> bool:
    buffered_file_types = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    return isinstance(value, buffered_file_types) and not value.closed and value.writable()


def flush_output() -> None:
    try:
        sys.stderr.flush()
        sys.stdout.flush()
    except Exception:  # noqa: BLE001
        # We abort, because any exit code would be mistaken for the program's.
        os.abort()


def run_program(code: "CodeType", global_names: "dict[str, object]") -> None:
    try:
        exec(code, global_names)  # noqa: S102
    finally:
        # Python flushes a script's output before it frees the script's frames and runs its exit handlers.
        flush_output()


def main() -> None:
    module_list, script = sys.argv[1:]
    is_supported = sys.implementation.name == "cpython" and sys.version_info[:2] >= (3, 9)
    if not is_supported or "PYTHONPATH" in os.environ:
        os._exit(1)
    # `python -c` puts an empty entry first in the import path. We remove it, and later put the
    # script's folder there. Any other entry means that this Python is set up in a way we do not know.
    first_path_entry = sys.path.pop(0)
    if first_path_entry != "":
        os._exit(1)

    preloaded_names = preload(module_list.split())
    path = os.path.join(os.getcwd(), script)
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    source = read_file(path)
    code = compile(source, path, "exec", dont_inherit=True)

    # The module `__main__` is given the attributes that `python script.py` would give it.
    global_names = vars(sys.modules["__main__"])
    loader_class = sys.modules["_frozen_importlib_external"].SourceFileLoader
    global_names.update(__file__=path, __cached__=None, __loader__=loader_class("__main__", path))

    exit_handler_count = atexit._ncallbacks()
    # The collector ignores frozen objects, so a fork does not have to copy their memory.
    gc.freeze()
    case_arguments = fork_for_each_case(path, source, preloaded_names)

    # From here on, this is the process of one case.
    sys.argv = [script, *case_arguments]
    try:
        run_program(code, global_names)
    except SystemExit as exit_request:
        # Only `exit()` and `exit(0)` are plain successes. The interpreter deals with any other value.
        # `repr` is compared because `0.0 == 0` is true, although `exit(0.0)` is a failure.
        if exit_request.code is not None and repr(exit_request.code) != "0":
            raise
    finally:
        needs_shutdown = has_work_at_exit(exit_handler_count)
        # `gc.freeze` also hid the dictionary of the program's global names. A shutdown must be able
        # to collect that dictionary, so that the finalizers of the objects in it are run.
        gc.unfreeze()

    # The interpreter's shutdown takes longer than most cases do, so it is skipped if possible.
    if not needs_shutdown:
        flush_output()
        os._exit(0)


main()
