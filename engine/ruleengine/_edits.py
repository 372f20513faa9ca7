"""The closed set of changes that a fix may make. None touches text, ids, parents or link ends."""

from collections.abc import Collection
from typing import NamedTuple, get_args

from ._model import Box, Point


class Move(NamedTuple):
    """Shift an element. Its children go with it, and so do the ends of links that touch them."""

    element: str
    dx: float
    dy: float


class Resize(NamedTuple):
    """Give an element a new box. Its children stay put, except that lanes still fill their pool."""

    element: str
    box: Box


class SetRoute(NamedTuple):
    """Make a link follow these points, ends included. With none, give it the default route."""

    link: str
    points: tuple[Point, ...]
    curved: bool = False
    """A curved link stays so, with the inner points for its controls. Otherwise it gets corners."""


class MoveLabel(NamedTuple):
    link: str
    dx: float
    dy: float


class SetStyle(NamedTuple):
    """Set one of an element's or a link's style values, by its neutral name."""

    item: str
    key: str
    value: str


class PaintAbove(NamedTuple):
    """Change the paint order so that an element or a link is painted after another element."""

    element: str
    other: str


class DropComments(NamedTuple):
    """Remove the comments from the diagram's source."""


Edit = Move | Resize | SetRoute | MoveLabel | SetStyle | PaintAbove | DropComments
Supported = Collection[type | str]
"""Types of edit. A style key in place of `SetStyle` allows only that key to be set."""
ALL_EDITS: Supported = get_args(Edit)


def is_supported(edit: Edit, supported: Supported) -> bool:
    return type(edit) in supported or (isinstance(edit, SetStyle) and edit.key in supported)
