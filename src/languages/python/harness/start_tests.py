"""Runs one of the teacher's unit tests on the student's code, or a batch of them, or lists the tests of one file.

The request comes on standard input: a secret on one line, and then what to do. The reply goes into a
file, with that secret. The student's code is loaded only when the input is gone, so it cannot write a
reply of its own.
"""

import os
import sys

from .batch import REPLY_FILE, Batch, write_reply
from .by_doctest import run_with_doctest
from .by_pytest import run_with_pytest
from .by_unittest import run_with_unittest
from .finder import Finder
from .found_test import Session
from .stand_ins import LenientLoader
from .test_list import absent_modules, describe_test
from .test_result import describe_error, result_of
from .whole import WHOLE_LOAD_VARIABLE, WholeLoader

RUNNERS = {"pytest": run_with_pytest, "unittest": run_with_unittest, "doctest": run_with_doctest}


def start_tests(
    *,
    root_name: str,
    student_files: "list[str]",
    import_folders: "list[str]",
    wanted_modules: "list[str]",
    teacher_files: "list[str]",
    frameworks: "dict[str, str]",
) -> None:
    """The harness lies in the folder `root_name`, from which the teacher's files are named.

    The student's files and folders are named from the top of the submission.
    """
    root = os.path.dirname(os.path.realpath(__file__))
    top_folder = os.path.normpath(root + "/.." * root_name.count("/"))
    reply_path = os.path.abspath(REPLY_FILE)
    sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != root]
    import json
    import random

    # Tests that draw random values must draw the same for every student, and for the list of tests.
    random.seed(0)
    secret, _, request = sys.stdin.read().partition("\n")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    kind, _, argument = request.partition(" ")
    is_listing = kind == "list"
    batch = Batch(json.loads(argument), secret, top_folder) if kind == "batch" else None
    if batch:
        file, place = batch.file, batch.places[0]
    else:
        file, place = (argument, None) if is_listing else json.loads(request)

    # The copy for public tests lacks some of the teacher's files.
    teacher_paths = list(filter(os.path.exists, [f"{root}/{name}" for name in teacher_files]))
    loader = LenientLoader({f"{top_folder}/{name}": name for name in student_files}, teacher_paths)
    loader.wanted_modules = wanted_modules
    if seconds := os.environ.pop(WHOLE_LOAD_VARIABLE, ""):
        loader.whole_loader = WholeLoader(loader.names_by_path, float(seconds), is_muted=False)
    session = Session(loader, root, file, place)
    session.batch = batch
    session.open_submission = lambda: open_submission(session, top_folder, import_folders)

    absent: list[str] = []
    try:
        if is_listing:
            absent = absent_modules(root, frameworks, teacher_paths)
            loader.wanted_modules = wanted_modules + absent
        RUNNERS[frameworks[file]](session)
    except BaseException as error:  # noqa: BLE001
        session.was_skipped |= type(error).__name__ == "SkipTest"
        session.note_error(None if session.was_skipped else error)
    loader.end_collection()

    reply = list_of(session, top_folder, absent) if is_listing else result_of(session, top_folder)
    write_reply(reply_path, secret, reply)


def open_submission(session: Session, top_folder: str, import_folders: "list[str]") -> None:
    loader = session.loader
    packages = [name.partition(".")[0] for name in loader.wanted_modules]
    sys.path[:0] = [os.path.normpath(f"{top_folder}/{folder}") for folder in import_folders]
    # The framework may have loaded Python's own `queue`, where the tests mean the student's.
    for name in packages:
        sys.modules.pop(name, None)
    Finder(loader, top_folder, packages).install()
    sys.meta_path.append(loader)
    redirect_gradescope_to(session.root)


def redirect_gradescope_to(root: str) -> None:
    """`check_submitted_files` looks in a folder that exists only on Gradescope's machines."""
    try:
        files = __import__("gradescope_utils.autograder_utils.files", fromlist=["check_submitted_files"])
    except ImportError:
        return
    files.check_submitted_files.__defaults__ = (root,)


def list_of(session: Session, top_folder: str, absent: "list[str]") -> "dict[str, object]":
    return {
        "tests": [describe_test(session.file, test) for test in session.tests],
        "absent": [name.replace(".", "/") + ".py" for name in absent],
        "error": describe_error(session.error, session, top_folder) if session.error else "",
        "is_skipped": session.was_skipped,
    }
