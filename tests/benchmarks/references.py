"""Time the judging of a diagram against something else, at two sizes each, to show the growth."""

import json
import random
import tempfile
from pathlib import Path

from large import diagram
from timing import RULEENGINE, command, heading, row

COLUMNS = 50


def saved(path, content):
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def spot(number):
    return number % COLUMNS * 200, number // COLUMNS * 120


def native(path, spots, edges=()):
    elements = [{"id": name, "name": name, "box": [*at, 120, 60]} for name, at in spots.items()]
    links = [
        {"id": f"e{n}", "source": source, "target": target, "name": meaning}
        for n, (source, target, meaning) in enumerate(edges)
    ]
    return saved(path, {"version": 1, "diagrams": [{"elements": elements, "links": links}]})


def library(scratch, count):
    (folder := scratch / "library").mkdir()
    for seed in range(count):
        saved(folder / f"{seed}.drawio", diagram(100, seed))
    return folder


def ranking(folder, count):
    return "compare", saved(folder / "own.drawio", diagram(100, count)), library(folder, count)


def comparing(folder, size):
    return "compare", *(saved(folder / f"{seed}.drawio", diagram(size, seed)) for seed in (0, 1))


def choosing(folder, count):
    return "scaffold", "order ledger", "--references", library(folder, count)


def measuring(folder, count):
    return "measure", library(folder, count)


def reconciling(folder, count):
    """Four edges to a node. One in a hundred is drawn reversed."""
    spots, rng = {f"n{n}": spot(n) for n in range(count // 4)}, random.Random(0)
    names = list(spots)
    edges = [(*rng.sample(names, 2), f"m{n}") for n in range(count)]
    cited = [{"source": s, "target": t, "meaning": m, "evidence": "E"} for s, t, m in edges]
    graph = saved(folder / "graph.json", {"nodes": names, "edges": cited, "evidence": {"E": "x"}})
    edges[::100] = [(target, source, meaning) for source, target, meaning in edges[::100]]
    drawn = native(folder / "drawn.json", spots, edges)
    return "run", drawn, "--profile", "reconcile", "--expect", graph


def copying(folder, count):
    """One box in ten is astray, so the fit has much to leave out."""
    spots = {f"n{n}": spot(n) for n in range(count)}
    read = [{"id": n, "name": n, "rect": [x, y, x + 120, y + 60]} for n, (x, y) in spots.items()]
    reading = saved(folder / "reading.json", {"precision": 3, "elements": read})
    spots |= {name: (x + 30, y + 20) for name, (x, y) in list(spots.items())[::10]}
    drawn = native(folder / "drawn.json", spots)
    return "run", drawn, "--profile", "fidelity", "--reference", reading


WORK = {
    "compare, references of 100 boxes": (ranking, (70, 280)),
    "compare, boxes in each of two": (comparing, (2_000, 20_000)),
    "scaffold, templates of 100 boxes": (choosing, (70, 280)),
    "reconcile, edges": (reconciling, (5_000, 20_000)),
    "fidelity, elements": (copying, (2_000, 8_000)),
    "measure, diagrams of 100 boxes": (measuring, (70, 280)),
}


def main():
    heading("Job", "Size", "Seconds")
    for job, (prepare, sizes) in WORK.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                row(job, size, command(RULEENGINE, *prepare(Path(scratch), size)))


if __name__ == "__main__":
    main()
