"""Each format against draw.io, through the whole command, in processor seconds.

The floors: `run` on 5,000 boxes in twice the time for draw.io, and `fix --diff` in 6 times that;
20,000 boxes in 500 MB; and a file past the limit on items refused in 3 s and 500 MB.
`slides.py` and `visio.py` cover the Office formats.
"""

import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from sheets import Node, archimate, bpmn, drawio, excalidraw, graphviz, native, svg
from timing import RULEENGINE, heading, processor_time, row

from ruleengine import limits

FORMATS = drawio, native, svg, graphviz, excalidraw, bpmn, archimate
TRIES = 3


def save(write, count, path):
    """Each box is linked to the next in its row, and one in fifty is pushed onto that."""
    pick, side = random.Random(0), int(count**0.5)
    nodes = [
        Node(i % side * 220 + 130 * (pick.random() < 0.02), i // side * 140, name=f"Box {i}")
        for i in range(count)
    ]
    text = write([(nodes, [(i, i + 1) for i in range(count - 1) if (i + 1) % side])])
    path.write_text(text.replace("><", ">\n<").replace("}, {", "},\n{"))


def cost(write, count, path, *command, status=1):
    # A child's peak memory starts at the size of this process, so the file is made in another.
    with ProcessPoolExecutor(1) as maker:
        maker.submit(save, write, count, path).result()
    return min(
        processor_time(RULEENGINE, *command, path, statuses=(0, status)) for _ in range(TRIES)
    )


def main():
    ratios = "Times draw.io", "fix --diff, times a run on draw.io"
    heading("Format", "5,000 boxes (s)", *ratios, "20,000 boxes (MB)", "Refusal (s)", "(MB)")
    with tempfile.TemporaryDirectory() as folder:
        path, usual = Path(folder, "diagram"), 0
        for write in FORMATS:
            run, _ = cost(write, 5000, path, "run")
            usual = usual or run
            fix, _ = cost(write, 5000, path, "fix", "--diff")
            _, peak = cost(write, 20_000, path, "run")
            refusal = cost(write, limits.ITEMS // 2 + 5000, path, "run", status=2)
            row(write.__name__, run, run / usual, fix / usual, peak, *refusal)


if __name__ == "__main__":
    main()
