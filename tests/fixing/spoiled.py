"""Spoiled draw.io files, and the ways to look at what a fix made of them."""

from hypothesis import strategies as st

from drawio.drawio_files import edge, model, vertex
from helpers import by_id
from ruleengine import fix

SQUARE = "edgeStyle=orthogonalEdgeStyle;"


def node(id, x, y, width=100, height=40, style="", **more):
    return vertex(id, x, y, width, height, style, **{"value": id, **more})


OVERLAP = model(node("a", 0, 0), node("b", 80, 20))
BLOCKED = (node("a", 0, 100), node("wall", 180, 100), node("b", 360, 100))


def fixed(engine, *cells, **inputs):
    return fix(model(*cells).encode(), engine=engine, **inputs)


def after(outcome):
    """The elements and links of the first diagram, by id."""
    return by_id([outcome.result.reports[0].diagram])


def errors(result):
    found = ((report.index, f) for report in result.reports for f in report.findings)
    return {(index, *f.identity) for index, f in found if f.severity == "error"}


def mended(outcome):
    return [finding.rule for each in outcome.corrections for finding in each.mended]


@st.composite
def pages(draw):
    """A few boxes thrown at a page that has a container, with links between them."""
    cells = [node("zone", 100, 100, 320, 240, "swimlane;")]
    names = [f"n{number}" for number in range(draw(st.integers(2, 6)))]
    for name in names:
        x, y = (10 * draw(st.integers(0, 40)) for _ in "xy")
        style = draw(st.sampled_from(["", "ellipse;", "rounded=1;whiteSpace=wrap;html=1;"]))
        label = draw(st.sampled_from([name, "Reconciliation &amp; settlement"]))
        cells.append(node(name, x, y, 90, 50, style, value=label, parent=draw(_PARENTS)))
    for number in range(draw(st.integers(0, 4))):
        source, target = (draw(st.sampled_from(names)) for _ in "st")
        style = draw(st.sampled_from(["", SQUARE, SQUARE + "startArrow=block;endArrow=none;"]))
        label = draw(st.sampled_from(["", "sends"]))
        cells.append(edge(f"e{number}", source, target, style, value=label, parent=draw(_PARENTS)))
    return model(*cells)


_PARENTS = st.sampled_from(["1", "1", "zone"])
