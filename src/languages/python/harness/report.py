"""Tells fleetgrade about a run, in lines of standard error that `program/harness.rs` takes out."""

import os

# The student's code may close or replace standard error, so the report has a copy of it.
REPORT_DESCRIPTOR = os.dup(2)


def report(*words: str) -> None:
    line = " ".join(["\nfleetgrade-harness", *words]) + "\n"
    os.write(REPORT_DESCRIPTOR, line.encode(errors="replace"))
