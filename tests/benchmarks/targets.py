"""Time the command and the library against the speed targets, and beside a peer if one is given.

Run it in an environment where the package is really installed, so that it has its `.pyc` files.
"""

import argparse
import gc
import random
import shlex
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from large import diagram
from timing import RULEENGINE, best, command, heading, in_turns, row, run

from ruleengine import Engine

SIZES = (50, 600, 2_000, 20_000)
WAYS = ("command", "library", "library, collecting seldom")


def growth(files):
    # A child's peak starts at the size of this process, so it is taken while that is small.
    peaks = {size: round(run(RULEENGINE, "run", file)) for size, file in files.items()}
    engine, times = Engine(), {}
    heading("Boxes", *(f"{way.capitalize()} (s)" for way in WAYS), "Peak memory (MB)")
    for size, file in files.items():
        check = partial(engine.check, file)
        times[size] = command(RULEENGINE, "run", file), best(check), collecting_seldom(check)
        row(size, *times[size], peaks[size])
    return times


def collecting_seldom(work):
    """As a program that embeds the library may arrange, and as the command does."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    seconds = best(work)
    gc.set_threshold(*usual)
    return seconds


def against_itself(times):
    heading("Ratio", "Measured", "At most")
    for column, name in enumerate(WAYS):
        row(f"20,000 boxes to 2,000, {name}", times[20_000][column] / times[2_000][column], 12)


def against_peer(peer, files, times, folder):
    heading("Work", "Peer (s)", "ruleengine (s)", "Times as fast", "Floor")
    for size, rounds, floor in ((2_000, 4, 30), (600, 15, 4.5)):
        lines = (*peer, files[size]), (RULEENGINE, "run", files[size])
        theirs, ours = map(min, in_turns(rounds, *(partial(run, *line) for line in lines)))
        row(f"{size} boxes, command", theirs, ours, theirs / ours, floor)
    theirs, ours = command(*peer, files[50]), times[50][1]
    row("50 boxes, library", theirs, ours, theirs / ours, 3)
    if folder:
        found = sorted(file for file in folder.rglob("*") if file.suffix in (".drawio", ".xml"))
        plain = [file for file in found if b"<mxGraphModel" in file.read_bytes()]
        turns = in_turns(
            10, partial(two_at_a_time, peer, plain), partial(run, RULEENGINE, "run", *plain)
        )
        theirs, ours = map(min, turns)
        row(f"{len(plain)} plain files", theirs, ours, theirs / ours, 2)


def two_at_a_time(peer, files):
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(partial(run, *peer), files))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=shlex.split, help="a command that checks the file after it")
    parser.add_argument("--folder", type=Path, help="real draw.io files, to time beside the peer")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print("Seed", options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        files = {size: Path(scratch, f"{size}.drawio") for size in SIZES}
        for size, file in files.items():
            file.write_text(diagram(size, options.seed))
        times = growth(files)
        against_itself(times)
        if options.peer:
            against_peer(options.peer, files, times, options.folder)


if __name__ == "__main__":
    main()
