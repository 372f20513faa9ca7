"""The count of crossings, which can be taken even where no route is known."""

from collections.abc import Iterator

from attrs import evolve

from ruleengine import Finding, Geometry, Link, Measured, NotJudged, Outcome, Routes, rule
from ruleengine.testing import link, sketch

from ..naming import link_called
from ..routes.crossing import crossings_of

_SQUARE = {"a": (0, 0, 40, 40), "b": (99, 0, 40, 40), "c": (99, 99, 40, 40), "d": (0, 99, 40, 40)}


@rule(
    "crossings",
    severity="info",
    family="links",
    yields_to="link-crossing",
    fires=[
        sketch(link("a", "c", (40, 40), (99, 99)), link("b", "d", (99, 40), (40, 99)), **_SQUARE),
        sketch(link("a", "c"), link("b", "d"), **_SQUARE),
    ],
    quiet=[
        sketch(link("a", "c", (40, 40), (99, 99)), link("b", "c", (119, 40), (119, 99)), **_SQUARE),
        sketch(link("a", "b"), link("c", "d"), link("a", "c"), **_SQUARE),
    ],
)
def crossings(geometry: Geometry, routes: Routes | None) -> Iterator[Outcome]:
    """Some links cross each other.

    It counts the pairs of links that cross and have no end in common. If a link's route is not
    known, a straight line between the centres of its ends is used, and the finding says so. Use the
    count to compare one layout with the next.

    Cannot see: which crossings could be avoided.
    """
    links = [link for link in geometry.diagram.links if link.drawn and link.is_relationship]
    drawn = [link for link in routes.links if link.is_relationship] if routes else []
    guessed = list(_centre_to_centre(links, geometry))
    if guessed or not routes:
        routes = Routes(geometry, drawn + guessed)
    found, measured = crossings_of(routes), len(drawn) + len(guessed)
    is_approximate = bool(guessed) or not drawn
    yield Measured("crossings", len(found), of=measured)
    yield Measured("crossings_measured_over", measured)
    yield Measured("crossings_are_approximate", is_approximate)
    if links and not measured:
        yield NotJudged("no link has a route, or both of its ends on the diagram")
    if found:
        pairs = (
            "1 pair of links crosses" if len(found) == 1 else f"{len(found)} pairs of links cross"
        )
        how = "from centre to centre" if is_approximate else "along their drawn routes"
        one, other = (link_called(link, routes) for link in found[0][:2])
        yield Finding(
            f"{pairs}, of {measured} links taken {how}",
            correction=f"move an end of {one} to the other side of {other}",
            evidence={"crossings": len(found), "links": measured, "approximate": is_approximate},
        )


def _centre_to_centre(links: list[Link], geometry: Geometry) -> Iterator[Link]:
    position, boxes = geometry.position, geometry.boxes
    for each in (each for each in links if each.placed and not each.points):
        ends = [
            boxes[position[end]].centre for end in (each.source, each.target) if end in position
        ]
        if len(ends) == 2:
            yield evolve(each, points=tuple(ends), route_error=0)
