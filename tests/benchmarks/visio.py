"""Time Visio files beside the same diagrams in draw.io, and the refusal of one that is too large.

The shapes are instances of masters, and state about as many cells as those that Visio saves.
"""

import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from large import diagram
from timing import RULEENGINE, heading, processor_time, row

sys.path.append(str(Path(__file__).parents[1] / "formats"))
from visio_files import at, box, cells, connector, drawing, glue, row as sheet_row, section, shape

_LOOK = cells(LayerMember=1, LineWeight=(0.0069, "Inh"), LineColor=("#41719c", "Inh"))
_TEXT = section("Character", sheet_row(Color=("#000000", "Inh")))
_BLOCK = cells(**dict.fromkeys(("TxtPinX", "TxtPinY", "TxtHeight", "TxtLocPinY"), (0.12, "Inh")))
_HANDLE = section("Control", sheet_row(X=0.1, Y=0.1, XDyn=(0.1, "Inh"), YDyn=(0.1, "Inh")))
_MASTERS = {
    "Process": box(5, 0, 0, 96, 72, cells(Rounding=0.09)),
    "Dynamic connector": connector(5, [(0, 0), (96, 0)]),
}


def as_visio(path):
    from ruleengine import Source
    from ruleengine_formats.drawio import read

    (same,) = read(Source.read(path))
    numbers = {item.id: n for n, item in enumerate((*same.elements, *same.links), 1)}
    boxes = (
        shape(numbers[e.id], at(*e.box), _LOOK, _TEXT, text=e.name, Master=1) for e in same.elements
    )
    links = (
        connector(numbers[k.id], k.points, _LOOK, _BLOCK, _HANDLE, Master=2) for k in same.links
    )
    ties = (glue(numbers[k.id], numbers[k.source], numbers[k.target]) for k in same.links)
    return drawing(*boxes, *links, connects="".join(ties), masters=_MASTERS)


def write(folder, seed):
    for size in 50, 5_000, 20_000:
        (path := folder / f"{size}.drawio").write_text(diagram(size, seed))
        path.with_suffix(".vsdx").write_bytes(as_visio(path))
    written = (shape(n, cells(PinX=n, PinY=1), Master=1) for n in range(200_001))
    (folder / "written.vsdx").write_bytes(drawing(*written, masters=_MASTERS))
    icon = {"Icon": shape(1, members=[box(n, 0, 0) for n in range(2, 1_000)])}
    instances = (shape(n, cells(PinX=n, PinY=1), Master=1) for n in range(1_000))
    (folder / "inherited.vsdx").write_bytes(drawing(*instances, masters=icon))


def main(folder):
    print("Seed", seed := random.randrange(10**6))
    # A child's peak memory starts at the size of this process, so another one writes the files.
    with ProcessPoolExecutor(1) as writer:
        writer.submit(write, folder, seed).result()
    heading("Boxes", "draw.io (s)", "Visio (s)", "Ratio (at most 2)", "Visio's peak (MB)")
    for size, rounds in (50, 5), (5_000, 3), (20_000, 1):
        files = [folder / f"{size}.{suffix}" for suffix in ("drawio", "vsdx")]
        turns = [[processor_time(RULEENGINE, "run", file) for file in files] for _ in range(rounds)]
        (theirs, _), (ours, peak) = map(min, zip(*turns, strict=True))
        row(size, theirs, ours, ours / theirs, round(peak))
    heading("Too many shapes", "Refused in (s; at most 3)", "Peak (MB; at most 500)")
    for name in "written", "inherited":
        seconds, peak = processor_time(RULEENGINE, "run", folder / f"{name}.vsdx", statuses=(2,))
        row(name, seconds, round(peak))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
