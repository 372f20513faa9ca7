"""What no fix may do, whoever offered it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import dist, isclose

from .._model import Box, Diagram, Element, Item, Link
from .._report import Violation

Fault = tuple[str, str, tuple[str, ...]]

_ROUNDING = 0.5
_LOOKS_STRAIGHT = 2
_PROPORTION = 0.01
_NOISE = 1e-3


def faults(findings: Iterable[Violation]) -> set[Fault]:
    """The findings' identities. A grouped finding has one for each of its subjects."""
    return {
        fault
        for f in findings
        for fault in (
            [(f.rule, f.severity, (subject,)) for subject in f.subjects]
            if f.grouped and f.subjects
            else [f.identity]
        )
    }


def badness(findings: Iterable[Violation]) -> tuple[int, int, int]:
    """The counts of errors, warnings and infos. Each pass must lower it, so the loop ends."""
    tally = Counter(severity for _, severity, _ in faults(findings))
    return tally["error"], tally["warning"], tally["info"]


def meaning(diagram: Diagram) -> Counter[Hashable]:
    """The text, the ids, the parents, the ends of links, and what is on show."""
    said: list[Hashable] = [
        (e.id, e.name, e.parent, e.drawn, bool(e.label_box)) for e in diagram.elements
    ]
    said += ((k.id, k.name, k.source, k.target, k.directed, k.drawn) for k in diagram.links)
    return Counter(said)


def is_bent(old: Item, new: Item) -> bool:
    """A straight link has gained a bend, or a level one a slope."""
    if not (isinstance(old, Link) and isinstance(new, Link) and old.points and new.points):
        return False
    return any(
        (before := measure(old)) <= _LOOKS_STRAIGHT and measure(new) > max(before, _ROUNDING) + 1e-3
        for measure in (_skew, _bow)
    )


def _skew(link: Link) -> float:
    return min(Box.around(*link.points)[2:])


def _bow(link: Link) -> float:
    """How far the route strays from the line between its ends."""
    (x0, y0), (x1, y1) = ends = link.points[0], link.points[-1]
    areas = (abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) for x, y in link.points)
    return max(areas) / (dist(*ends) or 1)


def is_distorted(old: Item, new: Item) -> bool:
    """An icon or a circle has lost its proportions."""
    if not (isinstance(old, Element) and isinstance(new, Element) and old.box and new.box):
        return False
    (width, height), (new_width, new_height) = old.box[2:], new.box[2:]
    fixed = "icon" in old.traits or (
        old.shape == "ellipse" and isclose(width, height, rel_tol=_PROPORTION)
    )
    return fixed and not isclose(width * new_height, new_width * height, rel_tol=_PROPORTION)


def breaks_lock(old: Item, new: Item) -> bool:
    """Something has moved that its author locked.

    As in an editor, a locked link's glued ends and its labels still go along with their elements.
    """
    if isinstance(old, Link) and isinstance(new, Link):
        loose = [end for end, name in ((0, old.source), (-1, old.target)) if not name]
        has_moved = old.points and new.points and any(old.points[e] != new.points[e] for e in loose)
        return "locked" in old.traits and bool(has_moved)
    if not (isinstance(old, Element) and isinstance(new, Element) and old.box and new.box):
        return False
    if "fixed-size" in old.traits and dist(old.box[2:], new.box[2:]) > _NOISE:
        return True
    is_label = old.role == "text" and old.host
    return "locked" in old.traits and not is_label and dist(old.box, new.box) > _NOISE
