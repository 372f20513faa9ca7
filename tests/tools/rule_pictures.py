"""A rule's picture: its first firing example beside its first quiet one, as one SVG."""

from textwrap import wrap
from typing import NamedTuple

from attrs import evolve
from lxml import etree

from ruleengine import Box, Diagram, Element, Example, Link, Paint, Run
from ruleengine.output import GENERATOR
from ruleengine.output.drawing import FONTS, drawing
from ruleengine.output.markup import escaped
from ruleengine.output.native import as_data
from ruleengine.reading.text import Font
from ruleengine.testing import element, link, run_rule, sketch

FONT_SIZE, LINE_HEIGHT, PADDING = 12, 15, 10
PANEL_WIDTHS = {2: 340, 3: 270}  # By how many panels share a row.
LETTER_WIDTH = 5.9
MAX_HEIGHT, MAX_ZOOM = 190, 1.25
RED, GREEN, GREY, INK = "#B91C1C", "#15803D", "#64748B", "#1E293B"
NAMESPACE = ' xmlns="http://www.w3.org/2000/svg"'
UNSEEN = ("id", "parent", "style", "properties", "traits", "routing", "lacks", "drawn")
"""The fields that a drawing does not show. A note gives those in which the examples differ."""


class Panel(NamedTuple):
    heading: str
    colour: str
    svg: str
    notes: list[str]
    message: str = ""


def picture(rule, registry):
    fires, quiet = (as_example(examples[0]) for examples in (rule.fires, rule.quiet))
    panels = [
        panel("Fires", RED, fires, quiet, rule, registry),
        panel("Stays quiet", GREEN, quiet, fires, rule, registry),
    ]
    if not fires.given:
        return sheet([panels])
    if fires.given == quiet.given:
        return sheet([[given_panel(fires.given), *panels]])
    return sheet([[given_panel(fires.given), given_panel(quiet.given)], panels])


def as_example(given):
    return given if isinstance(given, Example) else Example(given)


def panel(heading, colour, example, other, rule, registry):
    report = run_rule(rule, *example, registry=registry)
    findings = report.findings[:1]
    shows_ids = rule.id.endswith("-id")
    elsewhere = set(unseen_facts(other.diagram, shows_ids))
    notes = [fact for fact in unseen_facts(example.diagram, shows_ids) if fact not in elsewhere]
    notes += [f"option {name} = {plain(value)}" for name, value in example.options.items()]
    svg = drawing(presentable(report.diagram, example.options.get("grid")), findings)
    return Panel(heading, colour, svg, notes, findings[0].message if findings else "")


def unseen_facts(diagram, shows_ids):
    """Such as `billing: parent = finance`."""
    for key in ("reserved_ids", "comments"):
        if values := getattr(diagram, key):
            yield f"{key} = {plain(values)}"
    for item in (*diagram.elements, *diagram.links):
        data = as_data(item)
        fields = {key: data[key] for key in UNSEEN if data.get(key) is not None}
        fields |= fields.pop("style", {}) | fields.pop("properties", {})
        if isinstance(item, Link) or not shows_ids:
            del fields["id"]
        name = "link" if isinstance(item, Link) else item.name or item.id
        yield from (f"{name}: {key} = {plain(value)}" for key, value in fields.items())


def plain(value):
    if isinstance(value, dict):
        return ", ".join(f"{key}: {plain(part)}" for key, part in value.items())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(plain, value))}]"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


def given_panel(given):
    """What the example is compared with."""
    if reading := given.get("reference"):
        heading, (diagram, notes) = "The reference", from_reading(reading)
    else:
        heading, (diagram, notes) = "The expected graph", from_graph(given["expect"])
    return Panel(heading, GREY, drawing(presentable(diagram)), notes)


def from_reading(reading):
    boxes, shapes, notes = {}, {}, []
    for each in reading["elements"]:
        name = each["name"]
        boxes[name] = Box.around(each["rect"][:2], each["rect"][2:])
        shapes[name] = element(*boxes[name], paint=Paint(each.get("fill")))
        notes += [f"{name}: {k} = {plain(each[k])}" for k in ("features", "text") if k in each]
    links = [straight(boxes, each["from"], each["to"]) for each in reading.get("links", ())]
    return sketch(*links, **shapes), notes


def from_graph(graph):
    """A graph has no layout, so its first node is drawn on the left and the rest on the right."""
    names = list(dict.fromkeys(graph["nodes"]))
    boxes = {name: Box(160 * min(n, 1), 60 * max(n - 1, 0), 90, 40) for n, name in enumerate(names)}
    links = [
        straight(
            boxes,
            edge["source"],
            edge["target"],
            name=edge["meaning"],
            paint=Paint(dashed=edge.get("exception", False)),
        )
        for edge in graph["edges"]
    ]
    notes = [f"nodes = {plain(graph['nodes'])}"] * (names != graph["nodes"])
    notes += [f"{parent} contains {child}" for parent, child in graph.get("contains", ())]
    return sketch(*links, **boxes), notes


def straight(boxes, source, target, **fields):
    start, end = boxes[source], boxes[target]
    return link(source, target, start.facing(end.centre), end.facing(start.centre), **fields)


def presentable(diagram, grid=None):
    """Examples state only what their rule reads. A picture also needs labels, paint and a page."""
    elements = [with_label(with_paint(each)) for each in diagram.elements]
    links = tuple(with_label(each) for each in diagram.links)
    guides = (
        Element(id=f"guide{n}", box=box, role="decoration", paint=paint)
        for n, (box, paint) in enumerate(guides_of(diagram, grid))
    )
    return Diagram(elements=(*guides, *elements), links=links, background=diagram.background)


def guides_of(diagram, grid):
    """The page, the stored box of a shape that is drawn larger, and the lines of a grid."""
    stored = [e.box for e in diagram.elements if e.drawn_box not in (None, e.box)]
    for box in filter(None, (diagram.page, *stored)):
        yield box, Paint("none", GREY, dashed=True)
    if grid:
        faint = Paint("none", "#CBD5E1", stroke_width=0.5)
        yield from ((Box(grid * n, -grid, grid, 7 * grid), faint) for n in range(-1, 12, 2))
        yield from ((Box(-grid, grid * n, 13 * grid, grid), faint) for n in range(-1, 6, 2))


def with_paint(shape):
    if shape.role == "text":
        return shape
    return evolve(shape, paint=evolve(shape.paint, stroke=shape.paint.stroke or GREY))


def with_label(item):
    """Its name as one run of text, in the stated label box or else in the usual place."""
    box = item.label_box or default_label_box(item)
    if not (item.name and box):
        return evolve(item, name="")
    whole = Run(box.moved(-box.centre[0], -box.centre[1]), FONT_SIZE)
    run = (item.lettering.runs or [whole])[0]._replace(text=item.name)
    return evolve(item, label_box=box, lettering=evolve(item.lettering, runs=(run,)))


def default_label_box(item):
    if isinstance(item, Link):
        if not item.points:
            return None
        x, y = Box.around(*item.points[:2]).centre
        y -= 10
    elif item.box:
        x, y = item.box.centre
        y = item.box.y + 12 if item.role == "container" else y
    else:
        return None
    width = Font("Arial", FONT_SIZE).width(item.name)
    return Box(x - width / 2, y - LINE_HEIGHT / 2, width, LINE_HEIGHT)


def sheet(rows):
    parts, top, width = [], 0, len(rows[0]) * PANEL_WIDTHS[len(rows[0])]
    for panels in rows:
        markup, height = row_of(panels)
        parts.append(f'<g transform="translate(0 {top})">\n{markup}\n</g>')
        top += height
    size = f'width="{width}" height="{top}"'
    # `data-generator` is how a folder run knows that this is no diagram to judge.
    return "\n".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" data-generator="{GENERATOR}" {size}'
            f' viewBox="0 0 {width} {top}" font-family="{FONTS}" font-size="{FONT_SIZE}"'
            ' stroke-linejoin="round">',
            f'<rect {size} fill="#FFFFFF"/>',
            *parts,
            "</svg>\n",
        )
    )


def row_of(panels):
    """Its panels show one area at one scale, so that only the difference catches the eye."""
    width = PANEL_WIDTHS[len(panels)]
    drawings = [etree.fromstring(each.svg) for each in panels]
    area = Box.union([Box(*map(float, root.get("viewBox").split())) for root in drawings])
    zoom = min(MAX_ZOOM, (width - 2 * PADDING) / area.width, MAX_HEIGHT / area.height)
    drawing_top = PADDING + LINE_HEIGHT + 4
    caption_top = drawing_top + round(area.height * zoom) + LINE_HEIGHT
    captions = [caption_of(each, width) for each in panels]
    height = caption_top + LINE_HEIGHT * (max(map(len, captions)) - 1) + PADDING
    parts = []
    for column, (each, root, caption) in enumerate(zip(panels, drawings, captions, strict=True)):
        left = column * width
        x = left + (width - area.width * zoom) / 2 - area.x * zoom
        place = f"translate({x:.1f} {drawing_top - area.y * zoom:.1f}) scale({zoom:.3f})"
        shapes = "".join(etree.tostring(part, encoding="unicode") for part in root)
        parts += (
            f'<g transform="{place}">{shapes.replace(NAMESPACE, "")}</g>',
            f'<rect x="{left + 0.5}" y="0.5" width="{width - 1}" height="{height - 1}"'
            ' fill="none" stroke="#CBD5E1"/>',
            text(left, PADDING + FONT_SIZE, each.heading, each.colour, ' font-weight="bold"'),
            *(text(left, caption_top + n * LINE_HEIGHT, *line) for n, line in enumerate(caption)),
        )
    return "\n".join(parts), height


def caption_of(panel, width):
    """Its lines, each with a colour."""
    paragraphs = [(panel.message, INK), *((note, GREY) for note in panel.notes)]
    letters = int((width - 2 * PADDING) / LETTER_WIDTH)
    return [(line, ink) for words, ink in paragraphs for line in wrap(words, letters)]


def text(left, baseline, words, colour, more=""):
    place = f'x="{left + PADDING}" y="{baseline}"'
    return f'<text {place} fill="{colour}"{more}>{escaped(words)}</text>'
