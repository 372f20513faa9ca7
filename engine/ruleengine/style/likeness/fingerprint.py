"""What a file's diagrams look like, summed up over all of its pages."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from attrs import field, frozen

from ..._index import Floats
from ..._model import Diagram, Element, Item
from ..._wording import plain
from ...inputs.geometry import Geometry
from ...inputs.looks import colors_in, fonts_in, hex_color, stroke_widths_in
from .layout import landmarks
from .words import words

_WHITE = "#FFFFFF"


@frozen(kw_only=True)
class Fingerprint:
    """Only what is drawn counts. The canvas is the first page's."""

    canvas: tuple[float, float] | None
    background: str
    zones: int
    zone_depth: int
    """The most zones that any one element lies in, by position."""
    icons: int
    external_images: int
    edges: int
    vertices: int
    pills: tuple[str, ...]
    """The label of each, in lower case."""
    palette: frozenset[str]
    edge_palette: frozenset[str]
    fonts: frozenset[str]
    strokes: frozenset[float]
    shapes: frozenset[str]
    labels: tuple[str, ...]
    """Each once, the pages' names first."""
    tokens: frozenset[str]
    absolute_corners: bool
    label_backgrounds: bool
    measures: Floats = field(eq=False, repr=False)
    """The x, y, width and height of every element."""
    landmarks: Floats = field(eq=False, repr=False)

    @classmethod
    def of(cls, diagrams: Sequence[Diagram]) -> Self:
        pages = [Geometry(diagram) for diagram in diagrams]
        elements = [element for page in pages for element in page.elements]
        links = [link for diagram in diagrams for link in diagram.links if link.drawn]
        items: list[Item] = [*elements, *links]
        named: list[Diagram | Item] = [*diagrams, *items]
        labels = tuple(dict.fromkeys(filter(None, (plain(each.name) for each in named))))
        backgrounds = (d.background for d in diagrams if d.background not in (None, _WHITE))
        return cls(
            canvas=diagrams[0].canvas,
            background=next(backgrounds, None) or _WHITE,
            zones=sum(element.role == "container" for element in elements),
            zone_depth=max(map(_zone_depth, pages)),
            icons=sum("icon" in element.traits for element in elements),
            external_images=sum(map(_shows_external_image, elements)),
            edges=len(links),
            vertices=len(elements),
            pills=tuple(plain(e.name).casefold() for e in elements if "pill" in e.traits),
            palette=frozenset(color for diagram in diagrams for color in colors_in(diagram)),
            edge_palette=frozenset(filter(None, (hex_color(link.paint.stroke) for link in links))),
            fonts=frozenset(font.casefold() for diagram in diagrams for font in fonts_in(diagram)),
            strokes=frozenset(width for diagram in diagrams for width in stroke_widths_in(diagram)),
            shapes=frozenset(
                e.style.get("shape", e.shape) for e in elements if "image" not in e.style
            ),
            labels=labels,
            tokens=frozenset(word for label in labels for word in words(label)),
            absolute_corners=any(
                "corner-radius" in e.style and "relative-corner" not in e.traits for e in elements
            ),
            label_backgrounds=any(i.style.get("label-background", "none") != "none" for i in items),
            measures=np.array([box for page in pages for box in page.boxes], float).ravel(),
            landmarks=landmarks(pages),
        )


def _zone_depth(page: Geometry) -> int:
    outer, inner = page.nests
    is_zone = page.where(lambda element: element.role == "container")
    return int(np.bincount(inner[is_zone[outer]]).max(initial=0))


def _shows_external_image(element: Element) -> bool:
    return element.style.get("image", "").lower().startswith(("http:", "https:"))
