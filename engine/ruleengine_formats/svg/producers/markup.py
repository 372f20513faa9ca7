"""What the adapters share."""

from collections.abc import Iterator

from ruleengine.reading.xml import Node

from ..draft import Draft, Part
from ..labels import is_stereotype, worded
from ..style import classes


def groups(root: Node, *names: str) -> Iterator[Node]:
    """The `g` elements that have one of these classes."""
    return (group for group in root.iter("{*}g") if not set(names).isdisjoint(classes(group)))


def by_key(draft: Draft) -> dict[str, Part]:
    return {part.key: part for part in draft.parts}


def name_by_headers(draft: Draft) -> None:
    """A class or a table is named by the text above its first divider, not by all of its rows."""
    for part in draft.parts:
        if len(part.texts) > 1:
            first = min(text.box.centre[1] for text in part.texts)
            divider = min((y for y in _dividers(part) if y > first), default=first)
            if header := [text for text in part.texts if text.box.centre[1] < divider]:
                part.name = worded([t for t in header if not is_stereotype(t.content)] or header)


def _dividers(part: Part) -> Iterator[float]:
    for figure in part.figures:
        if figure.box.width > 0.85 * part.box.width:
            yield figure.box.bottom
            yield figure.box.y
