"""What the benchmarks share: timing a command or a call, and printing a table."""

import os
import subprocess
import sys
import time
from pathlib import Path

RULEENGINE = str(Path(sys.executable).with_name("ruleengine"))
_ENOUGH_SECONDS = 3


def best(work, most=15):
    """The least wall time of up to `most` tries, in seconds. Slow work gets fewer tries."""
    times = []
    while len(times) < most and sum(times) < _ENOUGH_SECONDS:
        times.append(_seconds(work))
    return min(times)


def in_turns(rounds, *works):
    """The times of each. They take turns, so that a busy spell falls on all alike."""
    times = [[_seconds(work) for work in works] for _ in range(rounds)]
    return list(zip(*times, strict=True))


def _seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(*line):
    """Run a command to its end, and give its peak memory in MB.

    Status 1 is a verdict, unless it comes with a traceback.
    """
    return processor_time(*line)[1]


def processor_time(*line, statuses=(0, 1)):
    """Run a command to its end, and give its processor time in seconds and its peak memory."""
    words = list(map(str, line))
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        said = process.stderr.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses or "Traceback (most recent call last)" in said:
        print(said[-2000:], end="", file=sys.stderr)
        raise subprocess.CalledProcessError(process.returncode, words)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def command(*line):
    return best(lambda: run(*line))


def heading(*titles):
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells):
    shown = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)
