"""Runs the program in its first argument, and says where it is at a few moments before it is stopped."""

import os
import runpy
import signal
import sys
import types

SAMPLES = 8
samples: "list[str]" = []


def take_sample(_: int, frame: "types.FrameType | None") -> None:
    lines: list[str] = []
    while frame and len(lines) < 8:
        name = os.path.relpath(frame.f_code.co_filename, os.environ["HOME"])
        lines.append(f"at {name}:{frame.f_lineno or 0}\n")
        frame = frame.f_back
    samples.append("\nfleetgrade-sample\n" + "".join(lines))
    if len(samples) == SAMPLES:
        os.write(2, "".join(samples).encode())
        os._exit(1)


del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
signal.signal(signal.SIGPROF, take_sample)
signal.setitimer(signal.ITIMER_PROF, int(os.environ["FLEETGRADE_SAMPLE_MS"]) / 1000, 0.007)
runpy.run_path(sys.argv[0], run_name="__main__")
