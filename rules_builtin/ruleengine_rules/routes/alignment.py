"""Links that bend only because their ends are out of line."""

from collections.abc import Iterator

from ruleengine import (
    Diagram,
    Finding,
    Geometry,
    Measured,
    Outcome,
    Point,
    called,
    in_file_units,
    rule,
)
from ruleengine.testing import link, sketch

from ..moves import describe_move

_LEFT_TO_THE_ROUTER = frozenset({"automatic", "right-angled"})
_IN_LINE = 1


def _offset_by(y: float, *route: Point) -> Diagram:
    automatic = link("a", "b", *route, traits=_LEFT_TO_THE_ROUTER)
    return sketch(automatic, a=(0, 0, 90, 40), b=(200, y, 90, 40))


@rule(
    "bent-link",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[_offset_by(35, (90, 20), (145, 20), (145, 55), (200, 55))],
    quiet=[_offset_by(0, (90, 20), (200, 20)), _offset_by(30)],
)
def bent_link(geometry: Geometry, *, min_shared: float = 10) -> Iterator[Outcome]:
    """An automatically routed, right-angled link has to bend, because its ends are out of line.

    A link with a fixed port or a waypoint passes, since its author chose the route.

    Cannot see: whether there is room to line the elements up.

    Options:
        min_shared: For a straight link to fit, the boxes must face each other over this length.
    """
    position = geometry.position
    judged = [
        (each, position[each.source], position[each.target])
        for each in geometry.diagram.links
        if each.drawn and each.is_relationship and each.traits >= _LEFT_TO_THE_ROUTER
        if each.source in position and each.target in position
    ]
    findings = []
    for each, *rows in judged:
        source, target = (geometry.elements[row] for row in rows)
        a, b = geometry.box(source), geometry.box(target)
        dx, dy = a.centre[0] - b.centre[0], a.centre[1] - b.centre[1]
        across = min(a.right, b.right) - max(a.x, b.x)
        down = min(a.bottom, b.bottom) - max(a.y, b.y)
        if max(across, down) < min_shared and min(abs(dx), abs(dy)) > _IN_LINE:
            shift = (dx, 0) if abs(dx) < abs(dy) else (0, dy)
            message = f"the link from {called(source)} to {called(target)} has to bend"
            correction = f"move {called(target)} {describe_move(shift)}"
            evidence = in_file_units({"dx": round(dx, 1), "dy": round(dy, 1)})
            findings.append(Finding(message, (each, source, target), correction, evidence))
    yield Measured("bent_links", len(findings), of=len(judged))
    yield from findings
