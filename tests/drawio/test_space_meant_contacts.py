"""Contacts that authors mean pass in draw.io, and the defect nearest to each is still an error."""

import drawio_files
import pytest

RULES = {"overlap", "hidden-element", "outside-container", "link-through-element"}
PILL, ICON = "rounded=1;arcSize=50", "shape=mxgraph.aws4.lambda;verticalLabelPosition=bottom"


def box(name, x, y, width=120, height=60, style="", label=None, parent="1"):
    value = name if label is None else label
    return drawio_files.vertex(name, x, y, width, height, style, value=value, parent=parent)


def edge(source, target):
    return drawio_files.edge(f"{source}-{target}", source, target)


@pytest.fixture
def judge(engine):
    return lambda cells: engine.reports(drawio_files.model(*cells).encode())[0]


A, LINK = box("a", 0, 0), edge("a", "b")
ENDS = A + box("b", 480, 0)
FAR = box("far", 240, 400) + edge("c", "far")
ZONE = box("zone", -20, -40, 400, 300, "verticalAlign=top")
GROUP = box("g", 0, 0, 300, 200, "group", "")
TABLE = box("t", 240, 0, 120, 60, "swimlane;childLayout=stackLayout")

LIFELINE, SIDE_BY_SIDE = "shape=umlLifeline", (("a", 0), ("b", 80))

MEANT = {
    "a badge on a corner": [A, box("1", 105, -15, 30, 30, "ellipse")],
    "a port": [A, box("c", 110, 20, 20, 20, label=""), FAR],
    "a pill on a link": [ENDS, LINK, box("https", 260, 20, 60, 20, PILL)],
    "a linked pill on a link": [ENDS, LINK, box("c", 260, 20, 60, 20, PILL), FAR],
    "a plate that masks a link": [ENDS, LINK, box("c", 240, 15, 120, 30)],
    "a bead on a link": [ENDS, LINK, box("c", 260, 20, 20, 20, "ellipse"), FAR],
    "a zone's title plate": [ZONE, A, box("title", 100, -60, 140, 40), box("c", 0, -95, 400, 45)],
    "an icon that masks a link": [ENDS, LINK, box("c", 260, 0, 60, 60, ICON)],
    "a bar across a link": [ENDS, LINK, box("c", 260, -20, 10, 100, label=""), FAR],
    "a link out of a zone": [ZONE, ENDS, LINK],
    "a node across a zone's border": [ZONE, A, box("c", 320, 100)],
    "stacked cards": [box("c", 10, 10, label="a"), A],
    "bare text on a node": [A, box("c", 60, 30, style="text")],
    "decoration on a node": [A, box("c", 80, 30, label="")],
    "a callout": [A, box("c", 60, 20, style="shape=callout")],
    "a number centred on a border": [box("a", 0, 0, 220, 60), box("1", -30, 0, 60, 60, "ellipse")],
    "sets": [box(n, x, 0, 160, 160, "ellipse;fillColor=none") for n, x in (("a", 0), ("b", 100))],
    "interlocked chevrons": [box(n, x, 0, style="shape=step") for n, x in (("a", 0), ("b", 98))],
    "parts of a group": [GROUP, box("a", 0, 0, parent="g"), box("c", 80, 30, parent="g")],
    "a gateway on a border": [ZONE, box("c", 376, 100, 48, 48, ICON, parent="zone"), FAR],
    "a note beside a lifeline": [box("a", 0, 0, 100, 300, LIFELINE), box("c", 60, 90, 160, 100)],
    "a stack of three": [box(n, step, step) for n, step in (("a", 0), ("b", 10), ("c", 20))],
    "a dashed zone across a solid one": [
        ZONE + A + box("phase", 300, 0, 300, 200, "dashed=1;verticalAlign=top") + box("c", 450, 90)
    ],
    "a frame that a smaller zone has adopted": [
        box("z", 0, 0, 200, 300, "swimlane") + box("y", 20, 60, 600, 200, "swimlane", parent="z"),
        box("a", 20, 60, parent="y"),
    ],
    "a card that is the child of the one behind it": [
        box("c", 0, 0, 160, 80, label="") + box("a", -8, 8, 160, 70, parent="c") + FAR
    ],
    "a veil": [A, box("c", -10, -10, 200, 100, "opacity=70", "")],
    "a frame on top": [A, box("c", -10, -40, 200, 120, "swimlane")],
}
DEFECTS = {
    "a small box on a link": ("link-through-element", ENDS, LINK, box("c", 260, 15, 40, 30)),
    "a plate struck through": ("link-through-element", ENDS, box("c", 240, 15, 120, 30), LINK),
    "a dot off the line": (
        "link-through-element",
        ENDS + LINK + box("c", 260, 24, 20, 20, "ellipse") + FAR,
    ),
    "an icon struck through": ("link-through-element", ENDS, box("c", 260, 6, 48, 48, ICON), LINK),
    "a link through a list": (
        "link-through-element",
        ENDS + LINK + TABLE + box("row", 0, 26, 120, 26, "text", parent="t"),
    ),
    "a link through a card with an icon": (
        "link-through-element",
        ENDS + LINK + FAR + box("c", 240, 0, label="") + box("i", 10, 10, 40, 40, ICON, parent="c"),
    ),
    "unlike cards in a stack": (
        "overlap",
        box("c", 18, 18),
        box("a", 0, 0, style="fillColor=none"),
    ),
    "pills in a zone": (
        "overlap",
        ZONE,
        box("a", 0, 0, 90, 20, PILL),
        box("b", 70, 0, 90, 20, PILL),
    ),
    "linked parts of a group": (
        "overlap",
        GROUP + box("a", 0, 0, parent="g") + box("c", 80, 30, parent="g") + FAR + edge("a", "far"),
    ),
    "a node on a plate of its own size": (
        "overlap",
        ENDS + LINK + box("c", 240, 10, 120, 40) + box("d", 300, 35, 120, 40),
    ),
    "an icon just outside": (
        "outside-container",
        ZONE + box("c", 396, 100, 48, 48, ICON, parent="zone") + FAR,
    ),
    "a row below its list": (
        "outside-container",
        TABLE + box("row", 0, 52, 120, 26, "text", parent="t"),
    ),
    "a node on half a title": ("overlap", ZONE, box("c", 60, -35)),
    "heads of lifelines": ("overlap", *(box(n, x, 0, 100, 300, LIFELINE) for n, x in SIDE_BY_SIDE)),
    "named symbols": ("overlap", *(box(n, x, 0, 160, 90, "shape=cloud") for n, x in SIDE_BY_SIDE)),
    "a member of one of two zones that overlap": (
        "overlap",
        box("z", 0, 0, 200, 120, "swimlane") + box("y", 150, 0, 200, 120, "swimlane"),
        box("a", 10, 40, 60, parent="z") + box("c", 10, 40, parent="y"),
    ),
    "a lane that is too long for its pool": (
        "outside-container",
        box("z", 0, 0, 400, 300, "swimlane") + box("y", 0, 30, 460, 130, "swimlane", parent="z"),
    ),
    "a large zone far from its parent": (
        "outside-container",
        box("z", 0, 0, 200, 200, "swimlane") + box("y", 300, 0, 400, 300, "swimlane", parent="z"),
    ),
    "a zone on top": ("hidden-element", A, ZONE),
    "a node on a zone's title": ("hidden-element", box("zone", -90, -70, 300, 200), A),
    "a child outside a blank frame": (
        "outside-container",
        box("frame", 0, 0, 300, 200, label="") + box("c", 340, 0, parent="frame"),
    ),
}


@pytest.mark.parametrize("contact", MEANT)
def test_a_meant_contact_passes(judge, contact):
    report = judge(MEANT[contact])
    assert set(report.ran) >= RULES
    assert [f.message for f in report.findings if f.rule in RULES] == []


@pytest.mark.parametrize("defect", DEFECTS)
def test_a_defect_is_one_error(judge, defect):
    rule, *cells = DEFECTS[defect]
    assert [f.rule for f in judge(cells).findings if f.rule in RULES] == [rule]


def test_a_legend_is_its_frame_and_all_that_is_in_it(judge):
    frame = box("frame", 0, 200, 200, 120, label="")
    report = judge([ENDS, LINK, frame, box("Legend", 10, 205, 80, 20, "text"), box("db", 10, 240)])
    marked = {element.id for element in report.diagram.elements if "legend" in element.traits}
    assert marked == {"frame", "Legend", "db"}
