"""A shape's `xfrm`, and how the groups round it map it to the slide's coordinates."""

from typing import NamedTuple

from ruleengine import Box, Point
from ruleengine.reading.arithmetic import turned
from ruleengine.reading.drawingml import children, degrees, is_on, pixels
from ruleengine.reading.xml import Node


class Transform(NamedTuple):
    """A box that is flipped, and then turned about its centre."""

    box: Box
    rotation: float = 0
    flip_h: bool = False
    flip_v: bool = False

    def flipped(self, point: Point) -> Point:
        """A point that counts from the box's corner, after the flips."""
        x, y = point
        return self.box.width - x if self.flip_h else x, self.box.height - y if self.flip_v else y

    def placed(self, point: Point) -> Point:
        """Where a point that counts from the box's corner ends up."""
        x, y = self.flipped(point)
        return turned((self.box.x + x, self.box.y + y), self.rotation, self.box.centre)

    def unplaced(self, point: Point) -> Point:
        x, y = turned(point, -self.rotation, self.box.centre)
        return self.flipped((x - self.box.x, y - self.box.y))


class Group(NamedTuple):
    """It maps the box `inner`, in which its members are placed, onto its own frame."""

    frame: Transform
    inner: Box

    def to_slide(self, member: Transform) -> Transform:
        (x, y), (across, down) = member.box.centre, self._scales
        centre = self.frame.placed(((x - self.inner.x) * across, (y - self.inner.y) * down))
        rotation = self.frame.rotation + self._mirrored(member.rotation)
        if _is_sideways(member.rotation):
            across, down = down, across
        return self._reframed(member, centre, rotation, across, down)

    def from_slide(self, member: Transform) -> Transform:
        (x, y), (across, down) = self.frame.unplaced(member.box.centre), self._scales
        centre = self.inner.x + x / across, self.inner.y + y / down
        rotation = self._mirrored(member.rotation - self.frame.rotation)
        if _is_sideways(rotation):
            across, down = down, across
        return self._reframed(member, centre, rotation, 1 / across, 1 / down)

    @property
    def _scales(self) -> Point:
        """A group of no width or height, such as one of lines, does not scale that way."""
        outer, inner = self.frame.box, self.inner
        return (
            outer.width / inner.width if outer.width and inner.width else 1,
            outer.height / inner.height if outer.height and inner.height else 1,
        )

    def _mirrored(self, rotation: float) -> float:
        return -rotation if self.frame.flip_h != self.frame.flip_v else rotation

    def _reframed(
        self, member: Transform, centre: Point, rotation: float, across: float, down: float
    ) -> Transform:
        width, height = member.box.width * across, member.box.height * down
        box = Box(centre[0] - width / 2, centre[1] - height / 2, width, height)
        flips = member.flip_h != self.frame.flip_h, member.flip_v != self.frame.flip_v
        return Transform(box, rotation % 360, *flips)


def _is_sideways(rotation: float) -> bool:
    """PowerPoint never skews a shape: it scales the side that is nearer to each axis."""
    return 45 <= rotation % 180 < 135


def frame_of(xfrm: Node) -> Transform:
    """A negative extent reaches back from the offset, as a flip does."""
    parts = children(xfrm)
    x, y, width, height = _box(parts.get("off"), parts.get("ext"))
    return Transform(
        Box(min(x, x + width), min(y, y + height), abs(width), abs(height)),
        degrees(xfrm, "rot") % 360,
        is_on(xfrm.get("flipH")) != (width < 0),
        is_on(xfrm.get("flipV")) != (height < 0),
    )


def group_of(xfrm: Node) -> Group:
    parts, frame = children(xfrm), frame_of(xfrm)
    if "chExt" not in parts:
        return Group(frame, frame.box)
    x, y, width, height = _box(parts.get("chOff"), parts["chExt"])
    return Group(frame, Box(x, y, abs(width), abs(height)))


def _box(offset: Node | None, extent: Node | None) -> Box:
    return Box(pixels(offset, "x"), pixels(offset, "y"), pixels(extent, "cx"), pixels(extent, "cy"))
