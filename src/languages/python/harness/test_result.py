"""Puts the run of one test into words, as the object that `grade/unit_tests/alone.rs` reads."""

import sys

from .found_test import Session
from .stand_ins import StandIn, refuse_stand_ins_among

# A deep recursion has many more frames, which say nothing new.
MAX_FRAMES = 30


def result_of(session: Session, top_folder: str) -> "dict[str, object]":
    test = session.chosen
    if test:
        refuse_stand_ins_among([test.function, *test.arguments], test.owner)
    error = StandIn.first_use or session.error
    score = test.marked("score") if test else None
    result: dict[str, object] = {}
    if test and score is not None and test.marked("weight") and not StandIn.first_use:
        result["share"] = float(score) / float(test.marked("weight"))

    if error is None and session.was_skipped:
        return {"status": "skipped"}
    if error is None and session.has_passed:
        return {**result, "status": "passed"}
    if error is None:
        status = "failed" if test else "absent"
        return {"status": status, "details": "\n".join(session.remarks)}

    error = session.loader.explain(error)
    trace = describe_error(error, session, top_folder)
    result["status"] = status_for(error, session)
    if result["status"] in ("crashed", "unloaded"):
        # fleetgrade reads the kind of error and the student's line from here, as for any program.
        print(trace, file=sys.__stderr__)
    own_words = test.marked("hide_errors") if test else None
    result["headline"] = str(own_words or error).strip().partition("\n")[0]
    result["details"] = own_words or "\n".join([*session.remarks, trace])
    # Half of a pair of surrogates is no character, and fleetgrade could not read it.
    for key in ("headline", "details"):
        result[key] = str(result[key]).encode(errors="replace").decode()
    return result


def status_for(error: BaseException, session: Session) -> str:
    if type(error).__name__ == "TimeoutExpired":
        return "timed-out"
    if not session.chosen:
        return "unloaded"
    return "failed" if isinstance(error, session.failure_types) else "crashed"


def describe_error(error: BaseException, session: Session, top_folder: str) -> str:
    """A traceback with only the teacher's and the student's lines."""
    import traceback

    own_paths = {*session.loader.teacher_paths, *session.loader.names_by_path}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own_paths]
    lines = ["Traceback (most recent call last):\n"] if frames else []
    lines += traceback.format_list(frames[-MAX_FRAMES:])
    lines += traceback.format_exception_only(type(error), error)
    return "".join(lines).replace(f"{top_folder}/", "").rstrip()
