"""Shapes that would make a careless checker quadratic, through the whole command.

`python hard_shapes.py [WORD...]` runs the rows and columns whose titles hold one of the words.
Each cell is processor seconds and peak MB. None should pass a few seconds, or 500 MB.
"""

import base64
import json
import math
import os
import random
import sys
import tempfile
from pathlib import Path
from subprocess import CalledProcessError
from typing import NamedTuple

import timing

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


class Node(NamedTuple):
    x: float
    y: float
    width: float = 120
    height: float = 60
    name: str = "Billing"
    parent: int | None = None
    image: str = ""

    @property
    def centre(self):
        return self.x + self.width / 2, self.y + self.height / 2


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


def drawio(sheets):
    def vertex(i, node, nodes):
        left, top = (0, 0) if node.parent is None else nodes[node.parent][:2]
        image = node.image and f"shape=image;image=data:image/png,{node.image};"
        return (
            f'<mxCell id="n{i}" value="{node.name}" vertex="1" style="{image}whiteSpace=wrap" '
            f'parent="{1 if node.parent is None else f"n{node.parent}"}"><mxGeometry as="geometry" '
            f'x="{node.x - left}" y="{node.y - top}" width="{node.width}" height="{node.height}"/>'
            "</mxCell>\n"
        )

    def edge(i, source, target):
        style = "edgeStyle=orthogonalEdgeStyle" * (i % 2)
        return (
            f'<mxCell id="e{i}" edge="1" parent="1" source="n{source}" target="n{target}" '
            f'value="uses" style="{style}"><mxGeometry relative="1" as="geometry"/></mxCell>\n'
        )

    def page(number, nodes, links):
        cells = [vertex(i, node, nodes) for i, node in enumerate(nodes)]
        cells += (edge(i, *ends) for i, ends in enumerate(links))
        return (
            f'<diagram id="p{number}" name="Page {number}"><mxGraphModel><root><mxCell id="0"/>'
            f'<mxCell id="1" parent="0"/>{"".join(cells)}</root></mxGraphModel></diagram>'
        )

    return f"<mxfile>{''.join(page(i, *sheet) for i, sheet in enumerate(sheets))}</mxfile>"


def native(sheets):
    def element(i, node):
        parent = None if node.parent is None else f"n{node.parent}"
        style = {"image": f"data:image/png,{node.image}"} if node.image else {}
        return {"id": f"n{i}", "name": node.name, "box": node[:4], "parent": parent, "style": style}

    def link(i, ends, nodes):
        points = [nodes[end].centre for end in ends]
        return {"id": f"e{i}", "source": f"n{ends[0]}", "target": f"n{ends[1]}", "points": points}

    diagrams = [
        {
            "elements": [element(*each) for each in enumerate(nodes)],
            "links": [link(*each, nodes) for each in enumerate(links)],
        }
        for nodes, links in sheets
    ]
    return json.dumps({"version": 1, "diagrams": diagrams})


def svg(sheets):
    ((nodes, links),) = sheets
    marks = []
    for node in nodes:
        place = f'x="{node.x}" y="{node.y}" width="{node.width}" height="{node.height}"'
        marks.append(f'<rect {place} fill="#FFF" stroke="#000"/>')
        marks.append(f'<text x="{node.centre[0]}" y="{node.y + 20}">{node.name}</text>')
        marks.append(node.image and f'<image {place} href="data:image/png;base64,{node.image}"/>')
    for source, target in links:
        a, b = nodes[source], nodes[target]
        path = f"M{a.x + a.width} {a.centre[1]}L{b.x} {b.centre[1]}"
        marks.append(f'<path d="{path}" stroke="#000" marker-end="url(#head)"/>')
    head = '<marker id="head"><path d="M0 0L6 3L0 6z"/></marker>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" text-anchor="middle">{head}{"".join(marks)}</svg>'
    )


def excalidraw(sheets):
    ((nodes, links),) = sheets
    parts = []
    for i, node in enumerate(nodes):
        box = dict(zip(("x", "y", "width", "height"), node, strict=False))
        parts.append({"id": f"n{i}", "type": "rectangle", **box})
        parts.append(
            {"id": f"t{i}", "type": "text", "text": node.name, "containerId": f"n{i}", **box}
        )
    for i, (source, target) in enumerate(links):
        (x, y), (to_x, to_y) = nodes[source].centre, nodes[target].centre
        arrow = {"id": f"e{i}", "type": "arrow", "x": x, "y": y, "width": 0, "height": 0}
        ends = {
            "startBinding": {"elementId": f"n{source}"},
            "endBinding": {"elementId": f"n{target}"},
        }
        parts.append(arrow | ends | {"points": [[0, 0], [to_x - x, to_y - y]]})
    return json.dumps({"type": "excalidraw", "elements": parts})


def bpmn(sheets):
    model, planes = [], []
    for page, (nodes, links) in enumerate(sheets):
        drawn = []
        for i, node in enumerate(nodes):
            place = f'x="{node.x}" y="{node.y}" width="{node.width}" height="{node.height}"'
            model.append(f'<task id="n{page}_{i}" name="{node.name}"/>')
            drawn.append(f'<BPMNShape bpmnElement="n{page}_{i}"><Bounds {place}/></BPMNShape>')
        for i, (a, b) in enumerate(links):
            ends = f'sourceRef="n{page}_{a}" targetRef="n{page}_{b}"'
            points = "".join('<waypoint x="{}" y="{}"/>'.format(*nodes[n].centre) for n in (a, b))
            model.append(f'<sequenceFlow id="e{page}_{i}" {ends}/>')
            drawn.append(f'<BPMNEdge bpmnElement="e{page}_{i}">{points}</BPMNEdge>')
        planes.append(f"<BPMNDiagram><BPMNPlane>{''.join(drawn)}</BPMNPlane></BPMNDiagram>")
    start = '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">'
    return f'{start}<process id="p">{"".join(model)}</process>{"".join(planes)}</definitions>'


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
