"""The classes of defect that a diagram can have, each as the smallest file that shows it."""

from typing import Any, NamedTuple

from drawio.drawio_files import edge, model, point, vertex
from ea.ea_models import connector, line, placed, rect, render, repository, text

RIGHT_ANGLED = "edgeStyle=orthogonalEdgeStyle;"
ZONE = "container=1;verticalAlign=top;"
FREE_TEXT = "text;align=center;verticalAlign=middle;"


class Defect(NamedTuple):
    """`rule` is None if nothing catches it."""

    rule: str | None
    file: bytes
    profile: str
    options: dict[str, Any]
    inputs: dict[str, Any]


def drawn(rule, *cells, profile="default", options=None, page=None, **inputs):
    file = cells[0] if isinstance(cells[0], bytes) else model(*cells, **page or {}).encode()
    return Defect(rule, file, profile, options or {}, inputs)


def house(rule, *cells, **more):
    return drawn(rule, *cells, profile="sap-btp", **more)


def box(name, *place, **more):
    return vertex(name, *place, **{"value": name, **more})


def to(source, target, style="", **more):
    return edge(more.pop("id", f"{source}-{target}"), source, target, style, **more)


def zone(name, x, y, width):
    return box(name, x, y, width, 200, ZONE), box(f"{name}1", 10, 130, 60, 60, parent=name)


def row(*xs):
    return [box(name, x) for name, x in zip("abcd", xs, strict=False)]


def graph(*edges, nodes="ab", **more):
    ends = ({"source": a, "target": b, "meaning": "", "evidence": "E", **e} for a, b, e in edges)
    return {"nodes": list(nodes), "edges": list(ends), "evidence": {"E": "shop.py"}, **more}


def picture(**first):
    """A reading of `SQUARE`, in which the first box may differ."""
    corners = {"a": (0, 0), "b": (300, 0), "c": (0, 200), "d": (300, 200)}
    boxes = [{"id": n, "name": n, "rect": [x, y, x + 100, y + 40]} for n, (x, y) in corners.items()]
    return {"precision": 2, "color_precision": 8, "elements": [boxes[0] | first, *boxes[1:]]}


def ring(*places):
    items = [box(name, x, y, 40, 40) for name, (x, y) in zip("abcd", places, strict=True)]
    return box("hub", 200, 200, 40, 40), *items


A, B = box("a"), box("b", 300)
SQUARE = A, B, box("c", 0, 200), box("d", 300, 200)
AB = ("a", "b", {})
RING = {"rings": [{"hub": "hub", "items": list("abcd"), "sweep": 360}]}
STACK = {"stacks": [{"axis": "vertical", "members": ["a", "b"]}]}
ICON = "shape=image;image=data:image/png,AAAA;"
EA_PAIR = placed(1, "Ship", (10, 10, 90, 50)), placed(2, "Dock", (300, 10, 90, 50))

# Where one rule has two rows, they have different causes and different cures.
CAUGHT = {
    "placeholder text is left in": drawn("hygiene/placeholder-text", box("Lorem ipsum")),
    "a box has no label": drawn("hygiene/blank-box", A, vertex("b", 300), to("a", "b")),
    "two different boxes have one name": drawn(
        "hygiene/repeated-name", box("Shop"), box("b", 300, value="Shop"), to("Shop", "b")
    ),
    "a box is joined to nothing": drawn("hygiene/unconnected", *SQUARE[:3], to("a", "b")),
    "a link's label has strayed far from it": drawn(
        "stray-label", A, B, to("a", "b", value="pays", inner=point(0, 300, "offset"))
    ),
    "a label hides its own link": drawn(
        "hidden-link", A, box("b", 140), to("a", "b", value="pays each month")
    ),
    "a link starts in the open": drawn(
        "detached-link", A, B, to("a", "b", "exitX=1;exitY=3;exitPerimeter=0")
    ),
    "a border strikes through a remark": drawn(
        "label-on-border", A, vertex("t", 50, 12, 100, 20, FREE_TEXT, value="under review")
    ),
    "two shapes have one id": drawn("duplicate-id", A, box("a", 300)),
    "an arrow points at a deleted shape": drawn("dangling-link", A, to("a", "gone")),
    "a shape has no position or size": drawn(
        "missing-geometry", '<mxCell id="a" value="a" vertex="1" parent="1"/>'
    ),
    "a shape belongs to a deleted group": drawn("broken-parent", box("a", parent="gone")),
    "two boxes overlap": drawn("overlap", A, box("b", 70, 25)),
    "a box sticks out of its container": drawn(
        "outside-container", box("zone", 0, 0, 200, 200, ZONE), box("a", 150, 80, parent="zone")
    ),
    "a pasted copy lies exactly on its original": drawn("hidden-element", A, box("b", value="a")),
    "a backdrop is painted over its contents": drawn(
        "hidden-element", box("a", 50, 80), box("zone", 0, 0, 300, 200, "verticalAlign=top")
    ),
    "a box lies off the printed page": drawn(
        "out-of-canvas", A, box("b", 800), page={"page": 1, "pageWidth": 850, "pageHeight": 600}
    ),
    "boxes of one kind differ in size": drawn(
        "uniform-sizing", A, box("b", 300, 0, 130), groupings={"roles": {"app": ["a", "b"]}}
    ),
    "a row is unevenly spaced": drawn(
        "pitch", *row(0, 120, 300), groupings={"rows": [list("abc")]}
    ),
    "the layers of a stack differ in width": drawn(
        "ragged-stack", A, box("b", 0, 60, 160), groupings=STACK
    ),
    "the layers of a stack do not line up": drawn(
        "staggered-stack", A, box("b", 30, 60), groupings=STACK
    ),
    "spokes differ in length": drawn(
        "uneven-spokes", *ring((200, 100), (400, 200), (200, 300), (100, 200)), groupings=RING
    ),
    "a ring is bunched on one side": drawn(
        "uneven-ring-angles",
        *ring((200, 50), (306, 94), (350, 200), (50, 200)),
        groupings=RING,
    ),
    "a link has no line style": drawn(
        "routing-unset", repository(*EA_PAIR, connector(7, 1, 2), line(7, Style=""))
    ),
    "a straight link stands among right-angled ones": drawn(
        "routing-mismatch", A, B, to("a", "b"), options={"expected": "orthogonal"}
    ),
    "only some links are labelled": drawn(
        "missing-connector-labels", *SQUARE, to("a", "b", value="pays"), to("c", "d")
    ),
    "merged links are not declared": drawn(
        "collapsed-connectors-unannotated", A, B, to("a", "b"), profile="executive"
    ),
    "two links cross": drawn("crossings", *SQUARE, to("a", "d"), to("b", "c")),
    "a link runs through a box": drawn(
        "link-through-element", *row(0, 200, 400), to("a", "c", RIGHT_ANGLED)
    ),
    "a request and its reply read as one line": drawn(
        "stacked-links", A, B, to("a", "b"), to("b", "a")
    ),
    "unrelated links share a stretch of line": drawn(
        "ambiguous-corridor",
        *SQUARE,
        to("a", "b", via=[(50, 120), (350, 120)]),
        to("c", "d", via=[(50, 120), (350, 120)]),
    ),
    "a link is lost in a container's border": drawn(
        "border-run", *zone("z", 120, 20, 160), A, B, to("a", "b")
    ),
    "a link strikes through a text": drawn(
        "label-route-clearance", A, B, box("Remark", 150, 0, 100, 40, FREE_TEXT), to("a", "b")
    ),
    "a link cuts across containers that it has no business in": drawn(
        "border-crossings",
        *zone("y", 110, -60, 80),
        *zone("z", 210, -60, 80),
        *(A, B, to("a", "b")),
        profile="rhythm",
    ),
    "a link has a tiny kink": drawn(
        "micro-segment", A, box("b", 300, 4), to("a", "b", RIGHT_ANGLED), profile="rhythm"
    ),
    "a link is too short for its arrowhead": drawn("micro-segment", A, box("b", 103), to("a", "b")),
    "a link is drawn at a slant": drawn("diagonal-segment", *SQUARE, to("a", "d")),
    "a link zigzags": drawn(
        "too-many-bends",
        *(A, B, to("a", "b", via=[(140, 20), (140, 60), (200, 60), (200, 20)])),
        profile="rhythm",
    ),
    "a link takes a long way round": drawn(
        "route-stretch", A, B, to("a", "b", via=[(50, 400), (350, 400)]), profile="rhythm"
    ),
    "two linked boxes are out of line": house(
        "bent-link", A, box("b", 300, 35), to("a", "b", RIGHT_ANGLED)
    ),
    "a label spills out of its box": drawn(
        "label-clipped", box("a", value="Customer relationship management")
    ),
    "a label touches the sides of its box": drawn(
        "label-cramped", box("a", 0, 0, 102, value="Customer service"), profile="capability-map"
    ),
    "two labels run into each other": drawn(
        "label-collision",
        box("Quarterly totals", 0, 0, 100, 20, FREE_TEXT),
        box("Yearly totals", 20, 2, 100, 20, FREE_TEXT),
    ),
    "a link's label lies on a box": drawn(
        "label-collision",
        *(A, B, box("c", 150, 90, 100, 100)),
        to("a", "b", value="pays", inner=point(0, 90, "offset")),
    ),
    "text is too pale to read": drawn("low-contrast", box("a", style="fontColor=#EEEEEE")),
    "text is too small to read": drawn("small-text", box("a", style="fontSize=5")),
    "the tool draws a box wider than it was placed": drawn(
        "render-exceeds-rect",
        repository(*EA_PAIR),
        svg=render(
            *(rect(10, 10, 140, 50), text(20, 30, 120, "Ship")),
            *(rect(300, 10, 90, 50), text(330, 30, 30, "Dock")),
        ),
    ),
    "colours have no key": drawn("unexplained-color", A, box("b", 300, style="fillColor=#FFCC00")),
    "there is no title": drawn("missing-title", A, options={"convention": "drawn"}),
    "a colour is not the house's": house("off-palette", box("a", style="fillColor=#FFCC00")),
    "a font is not the house's": house("font-family", box("a", style="fontFamily=Courier New")),
    "a line is of an odd weight": house("stroke-width", box("a", style="strokeWidth=7")),
    "a box is off the grid": house("off-grid", box("a", 3, 7)),
    "the page is dark": house("page-background", A, page={"background": "#222222"}),
    "a link runs through its own label": drawn(
        "label-background", A, B, to("a", "b", "labelBackgroundColor=none", value="pays")
    ),
    "a tag uses a word that is not the house's": house(
        "off-vocabulary", box("fetch", 0, 0, 80, 20, "rounded=1;arcSize=50")
    ),
    "the logo is used as wallpaper": house(
        "logo-overuse",
        *(
            vertex(n, n * 50, 0, 40, 40, "image;image=img/lib/sap/SAP_Logo.svg")
            for n in range(2, 9)
        ),
    ),
    "a picture is loaded from the web": drawn(
        "external-image", vertex("a", style="shape=image;image=https://example.invalid/a.png")
    ),
    "one icon dwarfs the others": house("oversized-icon", vertex("a", 0, 0, 120, 120, ICON)),
    "an icon straddles the edge of a card": house(
        "straddling-icon",
        box("a", 0, 0, 200, 80, "fillColor=#EBF8FF"),
        vertex("icon", 180, 20, 40, 40, ICON),
    ),
    "a component of the system is left out": drawn(
        "missing-node", A, B, to("a", "b"), expect=graph(AB, nodes="abc")
    ),
    "a component is invented": drawn("extra-node", *SQUARE, to("a", "b"), expect=graph(AB)),
    "a dependency is left out": drawn("missing-edge", A, B, expect=graph(AB)),
    "a dependency is invented": drawn("extra-edge", A, B, to("a", "b"), expect=graph()),
    "an arrow points the wrong way": drawn(
        "link-direction-reversed",
        *(*SQUARE, to("b", "a")),
        reference=picture() | {"links": [{"from": "a", "to": "b"}]},
    ),
    "an arrow ends in mid-air": drawn(
        "unresolved-edge",
        *(A, B, to("a", None, inner=point(200, 150, "targetPoint"))),
        expect=graph(AB),
    ),
    "a component is in the wrong zone": drawn(
        "containment-mismatch",
        *(box("z", 280, -40, 140, 100, ZONE), A, B),
        expect=graph(nodes="abz", contains=[["z", "a"]]),
    ),
    "an error path looks like the normal one": drawn(
        "exception-mismatch", A, B, to("a", "b"), expect=graph(("a", "b", {"exception": True}))
    ),
    "a redrawn box has moved": drawn(
        "position-drift", *SQUARE, reference=picture(rect=[0, 60, 100, 100])
    ),
    "a redrawn box has another size": drawn(
        "size-drift", *SQUARE, reference=picture(rect=[-30, 0, 130, 40])
    ),
    "a redrawn box has another colour": drawn(
        "fill-differs", *SQUARE, reference=picture(fill="#FFCC00")
    ),
}

UNCAUGHT = {
    "a word is misspelt": drawn(None, box("Custmoer")),
    "a link is the colour of the page": drawn(None, A, B, to("a", "b", "strokeColor=#FFFFFF")),
    "a picture is stretched": drawn(None, vertex("a", 0, 0, 60, 20, f"{ICON}imageAspect=0")),
    "the legend lacks a colour": drawn(
        None, box("Legend"), box("b", 300, style="fillColor=#FFCC00")
    ),
    "only red and green tell two states apart": drawn(
        None,
        box("Legend", 0, 100),
        box("a", style="fillColor=#FF9999"),
        box("b", 300, style="fillColor=#99CC99"),
    ),
    "a name runs into a stereotype icon": drawn(
        None, repository(placed(1, "Harbour office", (10, 10, 90, 50), Stereotype="Node"))
    ),
}
