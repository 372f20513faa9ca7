"""Shapes that would make a careless checker quadratic, through the whole command.

`python hard_shapes.py [WORD...]` runs the rows and columns whose titles hold one of the words.
Each cell is processor seconds and peak MB. None should pass a few seconds, or 500 MB.
"""

import base64
import math
import os
import random
import sys
import tempfile
from pathlib import Path
from subprocess import CalledProcessError

import timing
from sheets import Node, bpmn, drawio, excalidraw, native, svg

MANY = 5000
COMMANDS = {
    "default": ["run"],
    "capability-map": ["run", "--profile", "capability-map"],
    "rhythm": ["run", "--profile", "rhythm"],
    "sap-btp": ["run", "--profile", "sap-btp"],
    "inspect": ["inspect"],
    "html": ["run", "--format", "html"],
    "fix": ["fix", "--diff"],
}


def _grid(count):
    side = math.isqrt(count)
    return [Node(i % side * 200, i // side * 140, name=f"Box {i}") for i in range(count)]


def pile():
    return [([Node(0, 0, name=f"Box {i}") for i in range(MANY)], [])]


def heap():
    """A pile in which no two boxes are quite the same."""
    jitter = random.Random(1).uniform
    return [([Node(jitter(0, 40), jitter(0, 40), name=f"Box {i}") for i in range(MANY)], [])]


def hub():
    return [(_grid(MANY + 1), [(0, i + 1) for i in range(MANY)])]


def bundle():
    """All of the links join the same two boxes."""
    return [(_grid(4), [(0, 3)] * MANY)]


def long_links():
    pick = random.Random(1).sample
    return [(_grid(2000), [pick(range(2000), 2) for _ in range(2000)])]


def nesting():
    sizes = [(i * 30, 12200 - i * 60, i - 1 if i else None) for i in range(200)]
    return [([Node(at, at, size, size, f"Level {at}", up) for at, size, up in sizes], [(0, 199)])]


def pages():
    return [(_grid(4), [(0, 1), (0, 3)])] * 1000


def long_label():
    return [([Node(0, 0, name="lorem ipsum dolor " * 5600), Node(200, 0)], [(0, 1)])]


def long_word():
    return [([Node(0, 0, name="x" * 100_000), Node(200, 0)], [(0, 1)])]


def images():
    noise = base64.b64encode(random.Random(1).randbytes(1_500_000)).decode()
    return [([node._replace(image=f"{i:04}{noise}") for i, node in enumerate(_grid(10))], [])]


SHAPES = [pile, heap, hub, bundle, long_links, nesting, pages, long_label, long_word, images]
FORMATS = [drawio, native, svg, excalidraw, bpmn]


def _cost(*line):
    before = sum(os.times()[2:4])
    try:
        megabytes = timing.run(timing.RULEENGINE, *line)
    except CalledProcessError as error:
        return f"{sum(os.times()[2:4]) - before:.1f} s, status {error.returncode}"
    return f"{sum(os.times()[2:4]) - before:.1f} s, {megabytes:.0f}"


def _chosen(named, words):
    return {name: each for name, each in named.items() if name in words} or named


def main(words):
    shapes, formats = (_chosen({f.__name__: f for f in fs}, words) for fs in (SHAPES, FORMATS))
    commands = _chosen(COMMANDS, words)
    timing.heading("Shape", "Format", *commands)
    with tempfile.TemporaryDirectory() as folder:
        for title, shape in shapes.items():
            sheets = shape()
            for name, write in formats.items():
                if len(sheets) == 1 or write not in (svg, excalidraw):
                    (path := Path(folder, "diagram")).write_text(write(sheets))
                    timing.row(title, name, *(_cost(*line, path) for line in commands.values()))


if __name__ == "__main__":
    main(sys.argv[1:])
