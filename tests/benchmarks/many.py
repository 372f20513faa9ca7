"""Time a big folder with one worker and with more, and calls to a warm server."""

import argparse
import asyncio
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from large import diagram
from mcp import Client, StdioServerParameters
from timing import RULEENGINE, heading, row, run

BOXES_IN_EACH = 20
SIZES = (20, 50, 600, 2_000)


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
    async def seconds(tool, **arguments):
        start = time.perf_counter()
        answer = await client.call_tool(tool, arguments)
        assert not answer.is_error, json.loads(answer.content[0].text)
        return time.perf_counter() - start

    heading("Boxes", "Warm check of a path, ms", "Warm check of content, ms")
    parameters = StdioServerParameters(command=RULEENGINE, args=["serve", str(folder)])
    async with Client(parameters) as client:
        for size in SIZES:
            (file := folder / "served.drawio").write_text(text := diagram(size, 0))
            by_path = [await seconds("check", path=file.name) for _ in range(7)]
            inline = [await seconds("check", content=text) for _ in range(7)]
            row(size, median(by_path) * 1000, median(inline) * 1000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workers(Path(scratch), options.files)
        asyncio.run(server(Path(scratch)))


if __name__ == "__main__":
    main()
