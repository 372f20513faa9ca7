"""What a writer is given for one diagram."""

from collections.abc import Iterator, Mapping, Sequence
from math import dist

from .._edits import Edit
from .._model import Diagram, Element, Link, Point
from .._units import scaled
from .draft import Change, Draft
from .following import AnItem

_NOISE = 0.02


class Revision(list[Edit]):
    """A diagram's edits in order, and the changes that they come to, in the file's units.

    The changes include all that the edits carry along: children, lanes, links and labels. So a
    writer need only store each change's `new`.
    """

    def __init__(self, diagram: Diagram, *steps: Sequence[Edit], pixel: float = 1) -> None:
        """The diagram and the steps are in pixels. One pixel is `pixel` of the file's units."""
        super().__init__(scaled(edit, pixel) for step in steps for edit in step)
        draft = Draft(diagram)
        elements, links = dict(draft.elements), dict(draft.links)
        for step in steps:
            draft.apply(step)
        self.elements: dict[str, Change[Element]] = dict(_changes(elements, draft.elements, pixel))
        self.links: dict[str, Change[Link]] = dict(_changes(links, draft.links, pixel))


def _changes(
    before: Mapping[str, AnItem], after: Mapping[str, AnItem], pixel: float
) -> Iterator[tuple[str, Change[AnItem]]]:
    for id, old in before.items():
        if old is not after[id] and old != after[id]:
            yield id, Change(scaled(old, pixel), scaled(after[id], pixel))


def stored_route(link: Link) -> tuple[Point, ...]:
    """Its points in the file's direction, where the reader has turned it round."""
    return link.points[::-1] if "reversed" in link.traits else link.points


def common_shift(before: Sequence[Point], after: Sequence[Point]) -> Point | None:
    """How far a route has moved as a whole. None if its shape has changed."""
    if not before or len(before) != len(after):
        return None
    shifts = [(x1 - x0, y1 - y0) for (x0, y0), (x1, y1) in zip(before, after, strict=True)]
    return shifts[0] if all(dist(shift, shifts[0]) < _NOISE for shift in shifts) else None
