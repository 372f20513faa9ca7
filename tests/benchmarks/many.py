"""Time a big folder with one worker and with more, and calls to a warm server."""

import argparse
import asyncio
import os
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from large import diagram
from mcp import Client, StdioServerParameters
from timing import RULEENGINE, heading, row, run

from ruleengine import Engine

BOXES_IN_EACH = 20
ROUNDS = {20: 100, 50: 100, 600: 10, 2_000: 5}  # By the number of boxes.


def workers(folder, count):
    for seed in range(count):
        (folder / f"{seed}.drawio").write_text(diagram(BOXES_IN_EACH, seed))
    heading(f"Workers, on {count} files", "Seconds", "Speed-up", "Peak MB", "Load afterwards")
    times = []
    for jobs in sorted({1, 2, os.cpu_count()}):
        start = time.perf_counter()
        memory = run(RULEENGINE, "run", folder, "--jobs", jobs)
        times.append(time.perf_counter() - start)
        row(jobs, times[-1], times[0] / times[-1], memory, os.getloadavg()[0])


async def server(folder):
    """The library and the server take turns, so that a busy spell falls on all alike."""

    async def library(path):
        assert engine.check(folder / path).reports

    async def served(**arguments):
        answer = await client.call_tool("check", arguments)
        assert not answer.is_error, answer.content[0].text

    heading("Boxes", "Way", "Least (ms)", "Median (ms)", "Median, less the library's (ms)")
    engine, name = Engine(), "served.drawio"
    parameters = StdioServerParameters(command=RULEENGINE, args=["serve", str(folder)])
    async with Client(parameters) as client:
        for size, rounds in ROUNDS.items():
            (folder / name).write_text(text := diagram(size, 0))
            ways = {
                "library": partial(library, name),
                "server, path": partial(served, path=name),
                "server, content": partial(served, content=text),
            }
            times = await in_turns(ways, rounds)
            for way, own in times.items():
                row(size, way, min(own), median(own), median(own) - median(times["library"]))


async def in_turns(ways, rounds):
    times = {way: [] for way in ways}
    for _ in range(rounds):
        for way, work in ways.items():
            start = time.perf_counter()
            await work()
            times[way].append(1000 * (time.perf_counter() - start))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5_000, help="0 times only the server")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.files:
            workers(Path(scratch), options.files)
        asyncio.run(server(Path(scratch)))


if __name__ == "__main__":
    main()
