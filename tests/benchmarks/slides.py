"""PowerPoint: real decks against a peer, a large slide against draw.io, and a deck past the limit.

python slides.py [--folder DECKS --peer "ooxml-integrity check"]
"""

import shlex
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import RULEENGINE, heading, processor_time, row

sys.path.append(str(Path(__file__).parents[1]))
sys.path.append(str(Path(__file__).parents[1] / "formats"))

from decks import connector, deck, shape

from drawio.drawio_files import edge, model, vertex
from ruleengine import limits

ROUNDS = 3
ACROSS = 50


def grid(shapes):
    """Half are boxes, each with a link to the one below. One box in 49 lies on the next."""
    for n in range(shapes // 2):
        yield (
            f"Box {n}",
            f"Box {n + ACROSS}",
            n % ACROSS * 220 + 130 * (n % 49 == 0),
            n // ACROSS * 140,
        )


def as_slide(count):
    boxes, size = list(grid(count)), (ACROSS * 220 + 200, count // ACROSS * 70 + 140)
    shapes = [shape(name, (x, y, 140, 60)) for name, _, x, y in boxes]
    shapes += (
        connector(f"Link {name}", (x + 70, y + 60, 0, 80), (name, 2), (below, 0))
        for name, below, x, y in boxes[:-ACROSS]
    )
    return deck(*shapes, size=size)


def as_drawio(count):
    boxes, style = list(grid(count)), "whiteSpace=wrap;html=1;"
    cells = [vertex(name, x, y, 140, 60, value=name, style=style) for name, _, x, y in boxes]
    cells += (edge(f"Link {name}", name, below) for name, below, _, _ in boxes[:-ACROSS])
    return model(*cells).encode()


def least(*lines):
    """The least processor time of each, with its peak memory. They take turns."""
    rounds = [[processor_time(*line, statuses=(0, 1, 2)) for line in lines] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--peer", default="ooxml-integrity check")
    options = parser.parse_args()
    heading("Work", "Processor time (s)", "Peak memory (MB)")
    box, bare = shape("Box", (0, 0, 99, 50)), '<p:sp><p:cNvPr id="2"/></p:sp>'
    files = {
        "5000-shapes.pptx": as_slide(5000),
        "5000-cells.drawio": as_drawio(5000),
        "too-many-shapes.pptx": deck(later=[[bare * (limits.ITEMS // 100)]] * 101),
        "too-many-bytes.pptx": deck(later=[[box * 100]] * (limits.ITEMS // 99)),
    }
    with TemporaryDirectory() as folder:
        lines = {name: (RULEENGINE, "run", Path(folder, name)) for name in files}
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        if options.folder:
            decks = sorted(options.folder.glob("*.pptx"))
            lines[f"{len(decks)} decks"] = RULEENGINE, "run", *decks
            lines[f"{len(decks)} decks, by the peer"] = *shlex.split(options.peer), *decks
        for name, measures in zip(lines, least(*lines.values()), strict=True):
            row(name, *measures)


if __name__ == "__main__":
    main()
