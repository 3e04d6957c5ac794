"""Runs a *batch* of unit tests, each in a fork that is made once the framework has found them all.

Up to that moment the process has done just what it would do for a single test. A fork goes on from
there, and finds the files, the output and the random numbers as that process would. If a fork could
find anything else, its test gets no result here, and fleetgrade starts a process for it.
"""

import _thread
import gc
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import Any, NoReturn
else:
    import _signal as signal

REPLY_FILE = "fleetgrade-reply.json"
OUTPUT_DESCRIPTORS = (1, 2)
# fleetgrade cuts a longer standard error.
MAX_OUTPUT_BYTES = 8192
# No new test is started once the batch has taken this many times the seconds of one test.
BATCH_TIME_FACTOR = 2


def write_reply(path: str, secret: str, reply: "dict[str, object]") -> "NoReturn":
    import json

    with open(path, "w", encoding="ascii") as reply_file:
        json.dump({"secret": secret, **reply}, reply_file)
    # Threads and exit handlers that the student's code has left are no part of the test.
    flush_output()
    os._exit(0)


def flush_output() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()


class Batch:
    """Takes those of the requested tests that are in the same file as the first."""

    def __init__(self, request: "dict[str, Any]", secret: str, top_folder: str) -> None:
        import json

        tests = [json.loads(selector) for selector in request["selectors"]]
        self.file = tests[0][0]
        self.places = {index: place for index, (file, place) in enumerate(tests) if file == self.file}
        self.seconds_for_test = request["seconds"]
        self.secret = secret
        self.reply_path = os.path.abspath(REPLY_FILE)
        self.writable_folders = {top_folder, os.getcwd(), os.environ["TMPDIR"]}
        self.shared_state = self.read_shared_state()

    def fork_for_each_test(self) -> "list[object]":
        """This returns only in a fork, and gives the place of its test."""
        # A fork inherits neither threads nor timers.
        has_timer = signal.getitimer(signal.ITIMER_REAL)[0] > 0
        if _thread._count() > 0 or has_timer or self.read_shared_state() != self.shared_state:
            self.finish([{"index": index} for index in self.places])

        random = sys.modules["random"]
        random_state = random.getstate()
        flush_output()
        # The collector ignores frozen objects, so a fork does not have to copy their memory.
        gc.freeze()

        deadline = time.monotonic() + BATCH_TIME_FACTOR * self.seconds_for_test
        results = []
        for index, place in self.places.items():
            output_lengths = [os.fstat(descriptor).st_size for descriptor in OUTPUT_DESCRIPTORS]
            fork = os.fork()
            if fork == 0:
                os.setpgid(0, 0)
                # Python seeds a fork anew.
                random.setstate(random_state)
                return list(place)
            results.append({"index": index, "run": self.wait_for(fork, output_lengths)})
            if time.monotonic() > deadline or self.read_shared_state() != self.shared_state:
                break
        self.finish(results)

    def wait_for(self, fork: int, output_lengths: "list[int]") -> "dict[str, object] | None":
        """Describes the run of a fork, and takes back its reply and its output."""
        tests_handler = signal.signal(signal.SIGALRM, lambda *_: kill_group(fork))
        signal.setitimer(signal.ITIMER_REAL, self.seconds_for_test)
        _, status, usage = os.wait4(fork, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, tests_handler)

        has_left_processes = kill_group(fork)
        stdout, stderr = map(take_output, OUTPUT_DESCRIPTORS, output_lengths)
        if not os.path.isfile(self.reply_path):
            return None
        with open(self.reply_path, encoding="latin-1") as reply_file:
            reply = reply_file.read()
        os.remove(self.reply_path)

        if status != 0 or has_left_processes or max(len(stdout), len(stderr)) > MAX_OUTPUT_BYTES:
            return None
        seconds = time.process_time() + usage.ru_utime + usage.ru_stime
        return {"reply": reply, "stdout": list(stdout), "stderr": list(stderr), "cpu_ms": int(seconds * 1000)}

    def read_shared_state(self) -> "list[object]":
        """What a fork shares with later ones: the files on the disk, and any that are open."""
        state: list[object] = []
        for top in sorted(self.writable_folders):
            for folder, subfolders, files in os.walk(top):
                for name in sorted(subfolders + files):
                    facts = os.lstat(f"{folder}/{name}")
                    state.append((folder, name, facts.st_size, facts.st_ctime_ns) if name in files else (folder, name))
        return [*state, open_descriptors()]

    def finish(self, results: "list[Any]") -> "NoReturn":
        write_reply(self.reply_path, self.secret, {"results": results})


def open_descriptors() -> "list[int]":
    """The low descriptors, without those for `/dev/null`, which pytest opens."""
    nowhere = os.stat(os.devnull)
    descriptors = []
    for descriptor in range(32):
        try:
            if not os.path.samestat(os.fstat(descriptor), nowhere):
                descriptors.append(descriptor)
        except OSError:
            continue
    return descriptors


def kill_group(leader: int) -> bool:
    """Returns whether the group had any process left."""
    try:
        os.killpg(leader, signal.SIGKILL)
    except ProcessLookupError:
        return False
    return True


def take_output(descriptor: int, earlier_length: int) -> bytes:
    """Reads the start of an output, and cuts it back to what was there before the test."""
    output = os.pread(descriptor, MAX_OUTPUT_BYTES + 1, 0)
    os.ftruncate(descriptor, earlier_length)
    os.lseek(descriptor, earlier_length, os.SEEK_SET)
    return output
