"""Tells fleetgrade about a run, in lines of standard error that `program/harness.rs` takes out."""

import os

# The student's code may close or replace standard error, so the report has a copy of it.
REPORT_DESCRIPTOR = os.dup(2)

reported_words: "set[str]" = set()


def report(*words: str) -> None:
    line = " ".join(["\nfleetgrade-harness", *words]) + "\n"
    os.write(REPORT_DESCRIPTOR, line.encode(errors="replace"))


def report_altered() -> None:
    """Says that a file has not loaded just as Python would load it. A failed case then gets a whole load."""
    if "altered" not in reported_words:
        reported_words.add("altered")
        report("altered")
