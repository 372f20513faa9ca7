"""The ends of a link: fixed to a port, loose, or floating on a shape's perimeter."""

from typing import NamedTuple

from ruleengine import Box, Point
from ruleengine.reading.arithmetic import turned

from ..styles import Style
from .perimeters import PERIMETERS
from .plane import X, Y

_NO_STYLE = Style(";")
PORT_KEYS = {"source": "exit", "target": "entry"}
_COMPASS = ("north", "east", "south", "west")


class End(NamedTuple):
    role: str
    """Either "source" or "target"."""
    box: Box
    """Its shape's, or a box of no size at a loose end."""
    style: Style
    """Its shape's."""
    fixed: Point | None
    """None if it floats, so that the route decides where it is."""
    is_link: bool = False
    """It is attached to another link, whose bounds are its box."""

    @classmethod
    def loose(cls, role: str, point: Point) -> "End":
        return cls(role, Box(*point, 0, 0), _NO_STYLE, point)

    @classmethod
    def attached(cls, role: str, box: Box, style: Style, link: Style, is_link: bool) -> "End":
        return cls(role, box, style, _port(box, style, link, PORT_KEYS[role]), is_link)

    @property
    def is_loose(self) -> bool:
        return self.style is _NO_STYLE

    @property
    def point(self) -> Point:
        """Where routers aim."""
        if self.fixed:
            return self.fixed
        (x, y), box, style = self.box.centre, self.box, self.style
        return (
            x + style.number("routingCenterX") * box.width,
            y + style.number("routingCenterY") * box.height,
        )

    @property
    def extent(self) -> Box:
        """Everywhere that it may come to lie."""
        return Box(*self.fixed, 0, 0) if self.fixed else self.box

    def allowed_sides(self, link: Style) -> set[str]:
        """The points of the compass that a port constraint names. Empty if there is none."""
        stated = self.style.get("portConstraint") or link.get(f"{self.role}PortConstraint", "")
        if not stated:
            return set()
        turns = 0
        if self.style.flag("portConstraintRotation"):
            turns = round(self.style.number("rotation") / 90)
        return {_COMPASS[(n + turns) % 4] for n, side in enumerate(_COMPASS) if side in stated}

    def facing(self, toward: Point, link: Style, square: bool) -> Point:
        """Where it lies, given the next point of the route."""
        if self.fixed:
            return self.fixed
        style, box = self.style, self.box
        spacing = link.number("perimeterSpacing") + link.number(f"{self.role}PerimeterSpacing")
        if spacing := spacing + style.number("perimeterSpacing"):
            box = box.grown(spacing)
        if not (rotation := style.number("rotation")):
            return _meet(box, style, toward, square)
        met = _meet(box, style, turned(toward, -rotation, self.box.centre), square=False)
        return turned(met, rotation, self.box.centre)


def has_port(link: Style, role: str) -> bool:
    return f"{PORT_KEYS[role]}X" in link and f"{PORT_KEYS[role]}Y" in link


def _port(box: Box, style: Style, link: Style, key: str) -> Point | None:
    if style.get("perimeter") == "centerPerimeter":
        return box.centre
    if f"{key}X" not in link or f"{key}Y" not in link:
        return None
    outer, centre = box.grown(style.number("perimeterSpacing")), box.centre
    direction = 90 * style.turns if style.flag("anchorPointDirection", True) else 0
    frame = outer.upright(direction % 180)
    point = (
        frame.x + link.number(f"{key}X") * frame.width + link.number(f"{key}Dx"),
        frame.y + link.number(f"{key}Y") * frame.height + link.number(f"{key}Dy"),
    )
    point = turned(point, direction, centre)
    if link.flag(f"{key}Perimeter", True):
        point = _meet(outer, style, point, False)
    else:
        point = _mirrored(point, centre, style)
    x, y = turned(point, style.number("rotation"), centre)
    return round(x, 6), round(y, 6)


def _meet(box: Box, style: Style, toward: Point, square: bool) -> Point:
    perimeter = PERIMETERS.get(style.get("perimeter", ""))
    if perimeter is None or (box.width <= 0 and box.height <= 0):
        return box.centre
    if "flipH" not in style and "flipV" not in style:
        return perimeter(box, style, toward, square)
    centre = box.centre
    return _mirrored(perimeter(box, style, _mirrored(toward, centre, style), square), centre, style)


def _mirrored(point: Point, centre: Point, style: Style) -> Point:
    return (
        2 * centre[X] - point[X] if style.get("flipH") == "1" else point[X],
        2 * centre[Y] - point[Y] if style.get("flipV") == "1" else point[Y],
    )
