"""`fix` against `run`, through the whole command, in processor seconds.

`python fixing.py [FOLDER [PEER...]]` also mends each draw.io draft in a folder. A peer is a command
that is given a file's path, and reroutes its links in place.

The targets: a draft in under 1 s, and 2,000 boxes in at most 6 times a run and under 500 MB.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import large
import timing

from ruleengine import check

TRIES = 2
NO_COLLISIONS = "low-contrast", "raw-markup", "reserved-id"


def collisions(path):
    found = check(path).findings
    return sum(f.severity != "info" and f.rule not in NO_COLLISIONS for f in found)


def cost(text, path, *line):
    """The least seconds of a few tries, with that try's peak MB. Each starts from the same text."""

    def once():
        path.write_text(text)
        return timing.processor_time(*line, path)

    return min(once() for _ in range(TRIES))


def sizes(path, peer):
    timing.heading("Boxes", "Collisions", "Command", "Seconds", "Times a run", "MB", "Left")
    for boxes in (50, 500, 2000, 5000):
        text = large.diagram(boxes, 0)
        run, _ = cost(text, path, timing.RULEENGINE, "run")
        found = collisions(path)
        commands = {"fix": (timing.RULEENGINE, "fix")}
        commands |= {"peer": peer} if peer and boxes <= 500 else {}
        for name, line in commands.items():
            seconds, megabytes = cost(text, path, *line)
            left = collisions(path)
            timing.row(boxes, found, name, seconds, seconds / run, round(megabytes), left)


def drafts(path, folder, peer):
    timing.heading("Command", "Drafts", "Collisions", "Left", "Drafts with none", "Slowest, s")
    files = [file for file in sorted(folder.glob("*.drawio")) if collisions(file)]
    found = sum(map(collisions, files))
    for name, line in {"fix": (timing.RULEENGINE, "fix"), "peer": peer}.items():
        times, left = [], []
        for file in files if line else ():
            times.append(timing.processor_time(*line, shutil.copyfile(file, path))[0])
            left.append(collisions(path))
        if left:
            timing.row(name, len(files), found, sum(left), left.count(0), max(times))


def main(folder=None, *peer):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "diagram")
        if folder:
            drafts(path, Path(folder), peer)
        sizes(path, peer)


if __name__ == "__main__":
    main(*sys.argv[1:])
