"""Shows where a slow Python program spends its time.

This runs the program that its first argument names. After a delay it takes a few samples of the
program's stack, prints them to standard error, and ends the program.
"""

import os
import runpy
import signal
import sys
import types

SAMPLE_COUNT = 8
SAMPLE_INTERVAL_SECONDS = 0.007
MAX_FRAMES_SHOWN = 8
STDERR_DESCRIPTOR = 2

samples: "list[str]" = []


def take_sample(_signal_number: int, frame: "types.FrameType | None") -> None:
    """Records the innermost frames of the stack. The timer's signal calls this."""
    lines: list[str] = []
    while frame and len(lines) < MAX_FRAMES_SHOWN:
        # fleetgrade sets HOME to the folder that the program runs in.
        file_name = os.path.relpath(frame.f_code.co_filename, os.environ["HOME"])
        lines.append(f"at {file_name}:{frame.f_lineno or 0}\n")
        frame = frame.f_back
    # fleetgrade looks for this line to find where a sample starts.
    samples.append("\nfleetgrade-sample\n" + "".join(lines))

    if len(samples) == SAMPLE_COUNT:
        os.write(STDERR_DESCRIPTOR, "".join(samples).encode())
        os._exit(1)


# The program must find the arguments and the import path that it would have if it ran by itself.
del sys.argv[0]
program_path = sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(program_path))

delay_seconds = int(os.environ["FLEETGRADE_SAMPLE_MS"]) / 1000
# The timer counts processor time. It fires after the delay, and then after each interval.
signal.signal(signal.SIGPROF, take_sample)
signal.setitimer(signal.ITIMER_PROF, delay_seconds, SAMPLE_INTERVAL_SECONDS)
runpy.run_path(program_path, run_name="__main__")
