"""Turns a draft's parts and wires into a diagram's elements and links."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

import shapely
from attrs import evolve

from ruleengine import Box, Diagram, Element, Link, Paint
from ruleengine.reading.steps import stereotypes_in
from ruleengine.reading.xml import Node

from .draft import DraftDiagram, DraftPart, Wire, pixel
from .labels import in_reading_order, label_of, paragraphs
from .marks import Figure, Text
from .outlines import body, paint_of, shape_of, symbol_of
from .overlapping_text import split_off_overprinted
from .picture import Picture
from .proximity import meeting, rectangle
from .style import classes

_TOLERANCE = 3  # In pixels: as much contact or overhang as a person takes for rounding.
_ID_LENGTH = 40
_SWATCH = re.compile("[\u2580-\u25ff]")  # A block or a geometric shape, typed for its colour.
_Item = TypeVar("_Item", Element, Link)


def assemble(draft: DraftDiagram, picture: Picture) -> Diagram:
    """Text that belongs to no part or wire becomes an element of its own."""
    unique, px = _Ids(), pixel(picture)
    loose = [text for text in draft.unclaimed(picture.texts) if not _SWATCH.fullmatch(text.content)]
    parts = [*draft.parts, *(_free_text([text], "title") for text in loose)]
    parts += [stray for part in parts for stray in _strays(part)]
    ids = {
        part: unique(part.key or in_reading_order(part.texts) or part.figures[0].tag)
        for part in parts
    }
    elements, links = [_element(part, ids[part], ids) for part in parts], []
    for wire in draft.wires:
        label, *others = _most_central_first(wire)
        links.append(link := _link(wire, label, ids, unique))
        for texts in others:
            elements.append(
                evolve(
                    _element(_free_text(texts), unique(in_reading_order(texts)), ids), host=link.id
                )
            )
    elements = [unique.with_stem(element) for element in elements]
    if window := picture.window:
        ends = {end for link in links for end in (link.source, link.target)}
        elements = [_cut_off(each, window, px, each.id in ends) for each in elements]
    return Diagram(
        name=draft.name or " ".join((picture.root.findtext("{*}title") or "").split()),
        id=picture.root.get("id", ""),
        elements=tuple(elements),
        links=tuple(map(unique.with_stem, links)),
        background=background(picture),
        canvas=window[2:] if window else None,
        origin=window[:2] if window else (0, 0),
        cropped=window is not None,
        cannot_say=frozenset({"properties"}),
        tolerance=_TOLERANCE * px,
        label_padding=2 * px,
        pixel=px,
    )


def panels(draft: DraftDiagram, picture: Picture) -> list[DraftPart]:
    """The filled figures behind the text that a draft leaves out, such as a legend's."""
    taken = {*backdrops(picture), *(figure for part in draft.parts for figure in part.figures)}
    spare = [f for f in picture.figures if f not in taken and f.paint.fill != "none"]
    loose = draft.unclaimed(picture.texts)
    met = meeting([figure.box for figure in spare], [text.box for text in loose], loose)
    return [
        DraftPart("", [figure], [], "decoration")
        for figure, texts in zip(spare, met, strict=True)
        if any(figure.order < text.order and figure.box.holds(text.box) for text in texts)
    ]


def backdrops(picture: Picture) -> Iterator[Figure]:
    """The figures that fill the page before any text is painted."""
    extent = picture.view if picture.view.area else Box.union(mark.box for mark in picture.marks)
    for figure in picture.figures:
        if picture.texts and figure.order > picture.texts[0].order:
            return
        if figure.box.holds(extent, min(extent[2:]) / 50):
            yield figure


def background(picture: Picture) -> str | None:
    page = picture.background
    for figure in backdrops(picture):
        if figure.tag == "image":
            page = None
        elif figure.paint.opacity > 0.5 and figure.paint.fill not in (None, "none"):
            page = figure.paint.fill
    return page


class _Ids:
    """Ids are made from keys and labels, so they outlast edits elsewhere in the file."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._tries: Counter[str] = Counter()
        self._stems: dict[str, str] = {}

    def __call__(self, wanted: str, unnumbered: str = "") -> str:
        """A unique id: `wanted`, with a number added if it is taken.

        A link's id is made of the ids of its ends. `unnumbered` is that id without their numbers.
        """
        name = stem = wanted.partition("\n")[0][: 4 * _ID_LENGTH]
        while name in self._taken:
            self._tries[stem] += 1
            name = f"{stem}-{self._tries[stem] + 1}"
        self._taken.add(name)
        self._stems[name] = unnumbered or stem
        return name

    def between(self, source: str | None, target: str | None) -> str:
        ends = (source or "", target or "")
        stems = (self._stems.get(end, end) for end in ends)
        return self(*("->".join(end[:_ID_LENGTH] for end in pair) for pair in (ends, stems)))

    def with_stem(self, item: _Item) -> _Item:
        stem = self._stems[item.id]
        return item if stem == item.id else evolve(item, stem=stem)


def _free_text(texts: list[Text], *traits: str) -> DraftPart:
    return DraftPart("", [], texts, "text", "text", traits=frozenset(traits))


def _strays(part: DraftPart) -> list[DraftPart]:
    """Moves text that overlaps the rest of a label to its own part, so that rules see both."""
    part.texts, strays = split_off_overprinted(part.texts)
    return [DraftPart("", [], [text], "text", "text", host=part) for text in strays]


def _cut_off(element: Element, window: Box, px: float, is_linked: bool) -> Element:
    """Marks a label that the picture's edge cuts as clipped.

    An unlinked element wholly outside the picture is left alone: it may be parked there on purpose.
    """
    label = element.label_box
    if not label or window.holds(label) or (window.gap(label) > 0 and not is_linked):
        return element
    lost = zip(window.overhangs(label), element.lettering.errors(), strict=True)
    if all(overhang - error <= _TOLERANCE * px for overhang, error in lost):
        return element
    return evolve(element, lettering=evolve(element.lettering, area=window, clipped=True))


def _is_caption(part: DraftPart, label: Box) -> bool:
    """Whether the label was put outside its shape. One that starts inside and overflows was not."""
    box = part.box
    if part.is_captioned or box.holds(label):
        return part.is_captioned
    if not any(box.gap(text.box) < 0 for text in part.texts):
        return True
    is_level = box.y <= label.y and label.bottom <= box.bottom
    runs_out = is_level and -box.gap(label, 0) > min(box.width / 2, 2 * label.height)
    return not (runs_out or box.holds(Box(*label.centre, 0, 0)))


def _element(part: DraftPart, id: str, ids: dict[DraftPart, str]) -> Element:
    figures, box, paint = part.figures, part.box, paint_of(part.figures)
    panels = [f for f in figures if _is_panel(f, paint) and f.box.area < 0.8 * box.area]
    name, label_box, lettering = label_of(part.texts, panels=panels)
    if label_box and _is_caption(part, label_box):
        lettering = evolve(lettering, caption=True)
    if any(text.window for text in part.texts):
        window = Box.union(text.window or text.box for text in part.texts)
        lettering = evolve(lettering, area=window, clipped=True)
    shape = shape_of(figures, box)
    symbol = part.symbol or (figures and symbol_of(figures, shape.get("shape", "rectangle"))) or ""
    traits = part.traits | {"actor"} if symbol == "actor" else part.traits
    is_picture = bool(figures) and body(figures).tag == "image"
    return Element(
        id=id,
        name=name if part.name is None else part.name,
        kind=part.kind or (body(figures).tag if figures else "text"),
        box=box,
        label_box=label_box,
        lettering=lettering,
        paint=paint,
        order=part.order,
        role=part.role,
        parent=ids.get(part.parent) if part.parent else None,
        host=ids.get(part.host) if part.host else None,
        traits=traits | {"icon"} if is_picture else traits,
        symbol=symbol,
        stereotypes=stereotypes_in(name),
        style=_style(paint, part.texts),
        raw_style=_classes(figures[0].node if figures and part.owner is None else part.owner),
        line=(figures or part.texts)[0].node.sourceline,
        **shape,
    )


def _is_panel(figure: Figure, around: Paint) -> bool:
    paint = figure.paint
    return paint.fill not in (None, "none", around.fill) and paint.opacity > 0.7


def _most_central_first(wire: Wire) -> list[list[Text]]:
    """A link's label is the paragraph nearest its middle. Multiplicities and such follow."""
    found = paragraphs(wire.texts) if len(wire.texts) > 1 else []
    if len(found) > 1 and not wire.label_box:
        middle = shapely.line_interpolate_point(wire.line, 0.5, normalized=True)
        return sorted(found, key=lambda texts: rectangle(texts[0].box).distance(middle))
    return [wire.texts]


def _link(wire: Wire, texts: list[Text], ids: dict[DraftPart, str], unique: _Ids) -> Link:
    start, end = wire.ends
    points = [*wire.points]
    if start.point != points[0]:
        points.insert(0, start.point)
    if end.point != points[-1]:
        points.append(end.point)
    traits = wire.traits
    if start.headed and not end.headed:
        traits |= {"reversed"}
        start, end, points = end, start, points[::-1]
    source, target = (ids[each.part] if each.part else None for each in (start, end))
    name, label_box, lettering = label_of(texts, wire.label_box, wire.backdrop)
    paint = _unfilled(wire.figure.paint)
    return Link(
        id=unique(wire.key) if wire.key else unique.between(source, target),
        name=name,
        source=source,
        target=target,
        directed=start.headed != end.headed,
        source_head=start.head,
        target_head=end.head,
        points=tuple(points),
        curved=wire.curved,
        corner_radius=wire.corner_radius,
        label_box=label_box,
        lettering=lettering,
        paint=paint,
        order=wire.figure.order,
        traits=traits if source or target else traits | {"line"},
        stereotypes=stereotypes_in(name),
        style=_style(paint, texts),
        raw_style=_classes(wire.figure.node if wire.owner is None else wire.owner),
        line=wire.figure.node.sourceline,
    )


@lru_cache(maxsize=256)
def _unfilled(paint: Paint) -> Paint:
    return evolve(paint, fill="none", opacity=1, gradient=None)


def _classes(node: Node | None) -> dict[str, str]:
    names = "" if node is None else " ".join(classes(node))
    return {"class": names} if names else {}


def _style(paint: Paint, texts: Sequence[Text]) -> dict[str, str]:
    first = texts[0].spans[0] if texts else None
    return _named_style(paint, first and (first.family, first.size, first.color))


@lru_cache(maxsize=256)
def _named_style(paint: Paint, type: tuple[str, float, str | None] | None) -> dict[str, str]:
    style = {"fill": paint.fill, "stroke": paint.stroke, "gradient": paint.gradient}
    if paint.stroke != "none":
        style["stroke-width"] = f"{paint.stroke_width:g}"
    if type:
        families, size, color = type
        font = families.partition(",")[0].strip("'\" ")
        style |= {"font": font, "font-size": f"{size:g}", "font-color": color}
    return {name: value for name, value in style.items() if value and value != "none"}
