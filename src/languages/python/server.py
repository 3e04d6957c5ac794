"""Runs one program on case after case, each in a fork of an interpreter that has run none of it."""

import _thread
import atexit
import gc
import io
import os
import sys

# Importing `typing` would cost every case.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

ORDERS, REPLIES = 3, 4


def reply(kind: bytes, number: int = 0) -> None:
    os.write(REPLIES, kind + number.to_bytes(4, "big"))


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def load_ahead(modules: "list[str]") -> "set[str]":
    """Returns the names that a file beside the program must not have, since it would have been loaded instead."""
    before = set(sys.modules)
    for name in modules:
        __import__(name)
    return set(sys.modules) - before


def fork_for_each_case(path: str, source: bytes, taken: "set[str]") -> "list[str]":
    """Returns only in a fork, with its case's arguments."""
    while True:
        reply(b"R")
        order = os.read(ORDERS, 4096)
        neighbours = {name.split(".")[0] for name in os.listdir(os.path.dirname(path))}
        if not order or read(path) != source or neighbours & taken:
            os._exit(1)
        parent = os.fork()
        if not parent:
            case = os.fork()
            if case:
                reply(b"F", case)
                os._exit(0)
            os.closerange(ORDERS, REPLIES + 1)
            return [os.fsdecode(word) for word in order.split(b"\0")[1:]]
        os.waitpid(parent, 0)


def has_work_at_exit(handlers_before: int) -> bool:
    """Open files and unfinished generators have a __del__. Frozen objects are not listed."""
    objects = gc.get_objects()
    has_finalizers = any(hasattr(kind, "__del__") for kind in set(map(type, objects)))
    if has_finalizers and any(map(is_open_for_writing, objects)):
        # Whether its buffer is saved can hang on the order of collection, so only a cold run can tell.
        os.abort()
    return (
        has_finalizers
        or atexit._ncallbacks() != handlers_before
        or _thread._count() > 0
        or "threading" in sys.modules
        or sys.stdout is not sys.__stdout__
        or sys.stderr is not sys.__stderr__
    )


def is_open_for_writing(thing: object) -> bool:
    buffered = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    return isinstance(thing, buffered) and not thing.closed and thing.writable()


def flush() -> None:
    try:
        sys.stderr.flush()
        sys.stdout.flush()
    except Exception:  # noqa: BLE001
        # An exit code of ours must not pass for the program's.
        os.abort()


def run(code: "CodeType", names: "dict[str, object]") -> None:
    try:
        exec(code, names)  # noqa: S102
    finally:
        # A script's output is flushed before its frames are freed and its exit handlers run.
        flush()


def main() -> None:
    modules, script = sys.argv[1:]
    is_known = sys.implementation.name == "cpython" and sys.version_info[:2] >= (3, 9)
    if not is_known or "PYTHONPATH" in os.environ or sys.path.pop(0):
        os._exit(1)
    taken = load_ahead(modules.split())
    path = os.path.join(os.getcwd(), script)
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    source = read(path)
    code = compile(source, path, "exec", dont_inherit=True)
    names = vars(sys.modules["__main__"])
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    names.update(__file__=path, __cached__=None, __loader__=loader("__main__", path))
    handlers = atexit._ncallbacks()
    gc.freeze()

    sys.argv = [script, *fork_for_each_case(path, source, taken)]
    try:
        run(code, names)
    except SystemExit as request:
        if request.code is not None and repr(request.code) != "0":
            raise
    finally:
        needs_shutdown = has_work_at_exit(handlers)
        # The program's own names are frozen too, and a shutdown must collect them.
        gc.unfreeze()
    # The interpreter's own shutdown takes longer than most cases do.
    if not needs_shutdown:
        flush()
        os._exit(0)


main()
