"""What the adapters share."""

from collections.abc import Iterator

from ruleengine.reading.xml import Node

from ..draft import DraftDiagram, DraftPart
from ..labels import in_reading_order, is_stereotype


def groups(root: Node, *names: str) -> Iterator[Node]:
    """The `g` elements that have one of these classes."""
    wanted = set(names)
    return (g for g in root.iter("{*}g") if not wanted.isdisjoint(g.get("class", "").split()))


def by_key(draft: DraftDiagram) -> dict[str, DraftPart]:
    return {part.key: part for part in draft.parts}


def name_by_headers(draft: DraftDiagram) -> None:
    """A class or a table is named by the text above its first divider, not by all of its rows."""
    for part in draft.parts:
        if len(part.texts) > 1:
            first = min(text.box.centre[1] for text in part.texts)
            divider = min((y for y in _dividers(part) if y > first), default=first)
            names = [text for text in part.texts if not is_stereotype(text.content)] or part.texts
            header = [text for text in names if text.box.centre[1] < divider]
            if header or len(names) < len(part.texts):
                part.name = in_reading_order(header or names)


def _dividers(part: DraftPart) -> Iterator[float]:
    for figure in part.figures:
        if figure.box.width > 0.85 * part.box.width:
            yield figure.box.bottom
            yield figure.box.y
