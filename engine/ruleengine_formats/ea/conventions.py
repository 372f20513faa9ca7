"""What Enterprise Architect's coordinates and element types mean, wherever they are stored."""

from ruleengine import Box, Diagram, Role

BLANK = Diagram(tolerance=0, label_padding=8, separate_link_ids=True)

_ROLES: dict[str, Role] = dict.fromkeys(("boundary", "package", "grouping"), "container")
_TITLES = ("text", "note", "boundary")


def box_of(left: float, top: float, right: float, bottom: float) -> Box:
    """The y axis points up, and the page hangs below zero."""
    return Box.around((left, 0 - top), (right, 0 - bottom))


def role_of(kind: str) -> Role:
    return _ROLES.get(kind.casefold(), "node")


def traits_of(kind: str) -> frozenset[str]:
    return frozenset({"title"} if kind.casefold() in _TITLES else ())
