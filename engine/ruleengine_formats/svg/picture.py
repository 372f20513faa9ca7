"""The one pass that flattens an SVG into what it paints.

    picture = flatten(xml.parse(data))
    for figure in picture.figures: figure.tag, figure.box, figure.paint, figure.order
    for text in picture.texts: text.content, text.box, text.spans, text.order

Transforms, CSS and `use` are applied, and what is hidden or unpainted is left out. All measures
are in the units of the root's `viewBox`. Clip paths, masks and filters are ignored.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from attrs import evolve

from ruleengine import Box, Head, Problem, Refused, limits
from ruleengine.reading import colors
from ruleengine.reading.xml import Node, local_name

from . import html_text, svg_text
from .contours import BOXED, SHAPES, Contour, contours, stated_box
from .embedded import EmbeddedFonts
from .heads import head_of
from .marks import Figure, Mark, PlacedSpan, Text
from .paints import Palette, share
from .style import Cascade, ComputedStyle
from .typesetting import pieces
from .units import IDENTITY, Matrix, fitted, length, origin, shift, transform, view_box

_GROUPS = frozenset({"svg", "g", "a", "switch"})
_DRAWN = SHAPES | _GROUPS | {"use", "text", "foreignObject"}
_TRACED = frozenset({"path", "polygon", "polyline"})
_NOWHERE = Box(0, 0, 0, 0)
_XHTML = "http://www.w3.org/1999/xhtml"
_NOT_A_NUMBER = re.compile(r"NaN|Infinity|undefined")
_GEOMETRY = ("x", "y", "width", "height", "cx", "cy", "r", "x1", "y1", "x2", "y2", "points", "d")
_BAD_PATH = ValueError, ArithmeticError, AssertionError, IndexError


class Picture:
    """`marks` holds the figures and the texts together, in paint order."""

    def __init__(self, root: Node, view: Box, marks: list[Mark]) -> None:
        self.root, self.view, self.marks = root, view, marks
        self.figures = [mark for mark in marks if isinstance(mark, Figure)]
        self.texts = [mark for mark in marks if isinstance(mark, Text)]
        self.background: str | None = None
        """The CSS background of the root, or of the page behind it."""
        self.window: Box | None = None
        """What lies outside this is cut off."""
        self.problems: list[Problem] = []
        """The shapes left out because their numbers cannot be used."""

    @cached_property
    def _by_node(self) -> dict[Node, list[Mark]]:
        by_node = defaultdict(list)
        for mark in self.marks:
            by_node[mark.node].append(mark)
        return by_node

    def under(self, *nodes: Node) -> list[Mark]:
        """What these elements and their descendants paint."""
        return [m for node in nodes for each in node.iter() for m in self._by_node.get(each, ())]


def flatten(root: Node) -> Picture:
    """`root` is an `svg` element. If it lies in a page, the page's style sheets apply too."""
    try:
        return _Painter(root).picture()
    except RecursionError:  # The CSS libraries recurse on nesting.
        message = "the style sheet or the elements are nested too deeply"
        raise Refused.because(limits.PASSED, message, "flatten them") from None


class _Place(NamedTuple):
    """What an element inherits from its ancestors."""

    style: ComputedStyle
    matrix: Matrix
    view: Box
    opacity: float = 1
    depth: int = 0
    uses: tuple[Node, ...] = ()

    def owner(self, node: Node) -> Node:
        return self.uses[0] if self.uses else node


class _Painter:
    def __init__(self, root: Node) -> None:
        self.root, document = root, root.getroottree().getroot()
        self.cascade = Cascade(document)
        by_id = {node.get("id", ""): node for node in reversed(document.findall(".//*[@id]"))}
        self.palette = Palette(self.cascade, by_id)
        self.fonts = EmbeddedFonts(self.cascade.font_faces)
        self.marks: list[Mark] = []
        self.problems: list[Problem] = []
        self.heads: dict[tuple[Node, str], Head] = {}
        self.copied = limits.Tally(limits.COPIED, "the drawing that <use> copies")
        self.written = limits.Tally(limits.CHARACTERS, "the length of the text")
        self.traced = limits.Tally(limits.PATH_CHARACTERS, "the length of the path data")

    def picture(self) -> Picture:
        root, style = self.root, self.cascade.style_in_place(self.root)
        size = length(root.get("width"), 0), length(root.get("height"), 0)
        view = view_box(root) or Box(0, 0, *size)
        self.paint_children(root, _Place(style, IDENTITY, view))
        picture = Picture(root, view, self.marks)
        picture.window = None if style.get("overflow") == "visible" else _window(root, view)
        behind = map(self.cascade.style_in_place, (root, *root.iterancestors()))
        picture.background = next(filter(None, map(_background, behind)), None)
        picture.problems = self.problems
        return picture

    def paint_children(self, node: Node, place: _Place) -> None:
        waiting = [(child, place) for child in reversed(node)]
        while waiting:
            if inner := self.visit(*waiting.pop()):
                waiting += reversed(inner)

    def head(self, marker: Node | None, end: str, place: _Place) -> Head:
        """What a marker draws at the "start" or the "end" of a line."""
        if marker is None:
            return "none"
        if (marker, end) not in self.heads:
            self.heads[marker, end] = "other"  # A marker may refer to itself.
            page = self.marks, self.problems
            self.marks, self.problems = [], []
            style = self.cascade.style_in_place(marker)
            self.paint_children(marker, _Place(style, IDENTITY, place.view, depth=place.depth))
            figures = [mark for mark in self.marks if isinstance(mark, Figure)]
            self.marks, self.problems = page
            turn = marker.get("orient", "") in ("auto-start-reverse", "180")
            outward = -1 if end == "start" and not turn else 1
            self.heads[marker, end] = head_of(figures, (outward, 0))
        return self.heads[marker, end]

    def visit(self, node: Node, around: _Place) -> list[tuple[Node, _Place]]:
        """Paints a node, or returns the nodes that it holds."""
        tag, traced, is_used = local_name(node), 0, False
        if tag in _TRACED:
            self.traced.add(traced := len(node.get("d") or node.get("points") or ""))
        if around.uses:
            self.copied.add(5 + traced // 8)
            is_used = self.palette.linked(around.uses[-1]) is node
        if tag not in _DRAWN and not (tag == "symbol" and is_used):
            return []
        place = self.enter(node, around)
        if place.style.get("display") == "none" or not place.opacity:
            return []
        if tag in SHAPES:
            self.paint_shape(node, tag, place)
        elif tag in ("text", "foreignObject"):
            self.paint_text(node, tag, place)
        elif tag == "use":
            return self.used(node, place)
        else:
            if tag in ("svg", "symbol"):
                place = _in_viewport(node, around.uses[-1] if is_used else node, place)
            children = _chosen(node) if tag == "switch" else node.iterchildren("*")
            return [(child, place) for child in children]
        return []

    def enter(self, node: Node, around: _Place) -> _Place:
        limits.enforce(around.depth, limits.NESTING, "the nesting of elements")
        style, matrix = self.cascade.style(node, around.style), around.matrix
        if stated := style.get("transform") or node.get("transform"):
            matrix @= _about_its_origin(transform(stated), node, style, around.view)
        opacity = around.opacity * share(style["opacity"]) if "opacity" in style else around.opacity
        return _Place(style, matrix, around.view, opacity, around.depth + 1, around.uses)

    def used(self, use: Node, place: _Place) -> list[tuple[Node, _Place]]:
        if (target := self.palette.linked(use)) is None or use in place.uses:
            return []
        x, y, *_ = _frame(use, place.view)
        return [
            (target, place._replace(matrix=place.matrix @ shift(x, y), uses=(*place.uses, use)))
        ]

    def paint_shape(self, node: Node, tag: str, place: _Place) -> None:
        style, matrix = place.style, place.matrix
        paint = self.palette.paint(style, place.opacity, matrix.scale)
        if tag in ("line", "image"):
            paint = evolve(paint, fill="none" if tag == "line" else None)
        if paint.fill == paint.stroke == "none" or style.get("visibility", "visible") != "visible":
            return
        try:
            drawn, box = _traced(tag, node, place)
        except _BAD_PATH:
            self.refuse(node)
            return
        if not self.is_usable(node, (paint.stroke_width, *box)) or drawn == ():
            return
        radius = 0.0
        if tag == "rect":
            stated = length(node.get("rx") or node.get("ry")) * matrix.scale
            radius = max(0, min(stated, box.width / 2, box.height / 2))
        figure = Figure(place.owner(node), len(self.marks), tag, drawn, box, paint, radius)
        is_marked = "marker-start" in style or "marker-end" in style
        self.add(self.with_markers(figure, place) if is_marked else figure)

    def with_markers(self, figure: Figure, place: _Place) -> Figure:
        start, end = (
            self.palette.named(place.style.get(f"marker-{at}")) for at in ("start", "end")
        )
        heads = self.head(start, "start", place), self.head(end, "end", place)
        return evolve(figure, markers=(start, end), heads=heads)

    def paint_text(self, node: Node, tag: str, place: _Place) -> None:
        parts = list(pieces(node, place.style, self.cascade))
        letters = sum([len(part.text) for part in parts])
        limits.enforce(letters, limits.LABEL_CHARACTERS, "the length of a label")
        self.written.add(letters)
        if place.uses:
            self.copied.add(5 * len(parts) + letters)
        if not letters:
            return
        found: Iterable[PlacedSpan]
        window = None
        if tag == "text":
            found = svg_text.spans(parts, place.view, place.matrix, self.palette, self.fonts)
        else:
            frame = _frame(node, place.view)
            found, is_cut = html_text.spans(parts, frame, place.matrix, self.fonts)
            window = Box.around(*place.matrix.map(frame.corners)) if is_cut else None
        spans = tuple(span for span in found if span.size)
        inked = [span.bounds for span in spans if span.text.strip()]
        if inked and self.is_usable(node, chain(*inked)):
            self.add(Text(place.owner(node), len(self.marks), spans, Box.union(inked), window))

    def add(self, mark: Mark) -> None:
        limits.enforce(len(self.marks), limits.ITEMS, "the number of shapes")
        self.marks.append(mark)

    def is_usable(self, node: Node, measures: Iterable[float]) -> bool:
        is_suspect = _NOT_A_NUMBER.search(" ".join(node.values()))
        is_spoilt = is_suspect and any(_NOT_A_NUMBER.search(node.get(n, "")) for n in _GEOMETRY)
        if is_spoilt or not all(map(limits.COORDINATE.__ge__, map(abs, measures))):
            self.refuse(node)
            return False
        return True

    def refuse(self, node: Node) -> None:
        message = f"the geometry of this <{local_name(node)}> cannot be drawn"
        fixes = ("give it well-formed coordinates within ±1e9",)
        self.problems.append(Problem("schema/type", message, line=node.sourceline, fixes=fixes))


def _traced(tag: str, node: Node, place: _Place) -> tuple[tuple[Contour, ...] | None, Box]:
    """A figure's `traced` and its `box`."""
    matrix = place.matrix
    if tag in BOXED and not (matrix.b or matrix.c):
        x, y, width, height = box = stated_box(tag, node, place.view)
        if matrix is not IDENTITY:
            box = Box.around(*matrix.map([(x, y), (x + width, y + height)]))
        return (None, box) if width > 0 and height > 0 else ((), _NOWHERE)
    local = contours(tag, node, place.view)
    if not (drawn := tuple([Contour(matrix.map(c.points), c.closed, c.curves) for c in local])):
        return (), _NOWHERE
    xs, ys = zip(*chain(*[contour.points for contour in drawn]), strict=True)
    left, top = min(xs), min(ys)
    spoilt = 0 * (sum(xs) + sum(ys))  # NaN, if any point is: `min` and `max` may pass over one.
    return drawn, Box(left + spoilt, top, max(xs) - left, max(ys) - top)


def _window(root: Node, view: Box) -> Box | None:
    """The view, and what shows beside it where the root's stated size has other proportions."""
    width, height = (length(root.get(side), whole=0) for side in ("width", "height"))
    if not 0 < view.area <= limits.COORDINATE**2:
        return None
    if min(width, height) <= 0 or not view_box(root):
        return view if view_box(root) or min(width, height) > 0 else None
    into = fitted(view, Box(0, 0, width, height), root.get("preserveAspectRatio", ""))
    if not min(into.a, into.d) > 0:
        return None
    shown = -into.e / into.a, -into.f / into.d, width / into.a, height / into.d
    return Box(*(round(side, 2) for side in shown))


def _about_its_origin(matrix: Matrix, node: Node, style: ComputedStyle, view: Box) -> Matrix:
    frame = Box(0, 0, view.width, view.height)
    if style.get("transform-box") == "fill-box":
        try:
            drawn = contours(local_name(node), node, view)
            frame = Box.around(*(point for contour in drawn for point in contour.points))
        except _BAD_PATH:  # Or it is a group or a text, whose box is not yet known.
            return shift(matrix.e, matrix.f)
    elif "transform-origin" not in style:
        return matrix
    x, y = origin(style.get("transform-origin", ""), frame)
    return shift(x, y) @ matrix @ shift(-x, -y)


def _chosen(switch: Node) -> list[Node]:
    """The child that a `switch` shows in a browser set to English, if any."""
    for choice in filter(local_name, switch):
        extensions = choice.get("requiredExtensions", _XHTML).split()
        languages = choice.get("systemLanguage", "en").lower().split(",")
        in_english = any(language.strip().partition("-")[0] == "en" for language in languages)
        if local_name(choice) in _DRAWN and extensions == [_XHTML] and in_english:
            return [choice]
    return []


def _background(style: ComputedStyle) -> str | None:
    stated = style.get("background-color")
    return colors.color(stated) if colors.opacity(stated) > 0.5 else None


def _frame(node: Node, view: Box) -> Box:
    return Box(
        length(node.get("x"), view.width),
        length(node.get("y"), view.height),
        length(node.get("width"), view.width, default=view.width),
        length(node.get("height"), view.height, default=view.height),
    )


def _in_viewport(node: Node, sized_by: Node, place: _Place) -> _Place:
    port = _frame(node, place.view)
    port = port._replace(
        width=length(sized_by.get("width"), place.view.width, default=port.width),
        height=length(sized_by.get("height"), place.view.height, default=port.height),
    )
    if view := view_box(node):
        into = fitted(view, port, node.get("preserveAspectRatio", ""))
        return place._replace(matrix=place.matrix @ into, view=view)
    return place._replace(matrix=place.matrix @ shift(port.x, port.y), view=port)
