"""Links that run through elements that they have nothing to do with."""

from collections.abc import Iterator

from ruleengine import (
    Box,
    Contacts,
    Element,
    Finding,
    Link,
    Measured,
    Outcome,
    Point,
    Routes,
    amount,
    in_file_units,
    rule,
)
from ruleengine.testing import element, link, sketch

from ..moves import CLEARANCE, best_move_away, describe_move, separating_moves
from ..naming import called_in, link_called
from .common import place

_FAR = 120  # An element that moved further would probably hit others, so reroute the link.
_MAX_SEARCHES = 2000  # With more findings than this, a free place is not sought for each.
_SHOP, _BANK = (0, 0, 80, 60), (320, 0, 80, 60)
_PAYS = link("shop", "bank", (80, 30), (320, 30))


@rule(
    "link-through-element",
    severity="error",
    family="routes",
    structural=True,
    fires=[sketch(_PAYS, shop=_SHOP, bank=_BANK, audit=(160, 10, 80, 60))],
    quiet=[
        sketch(_PAYS, shop=_SHOP, bank=_BANK, audit=(160, 40, 80, 60)),
        sketch(_PAYS, shop=_SHOP, finance=(240, -30, 200, 120), bank=_BANK),
        sketch(_PAYS, shop=_SHOP, bank=_BANK, card=element(180, 20, 40, 20, role="attachment")),
    ],
)
def link_through_element(routes: Routes, contacts: Contacts) -> Iterator[Outcome]:
    """A link runs through an element that is not one of its ends.

    A reader cannot tell whether the link stops there. It makes no difference which of the two is
    painted on top. There is one finding for each link and element.

    A link may cross containers, bare text, decoration, callouts and the pills that label it. It may
    run along a border, and end inside or on any shape. Lines that connect nothing, such as
    dividers, are not checked.

    Cannot see: a route that is not known; an estimated route that enters the element by less than
    its margin of error; a link near the edge of a symbol whose outline is not known.
    """
    faults = [each for each in contacts.links if each.is_fault]
    links = {id(each.first) for each in faults}
    yield Measured("links_through_elements", len(links), of=len(routes.links))
    for each in faults:
        yield _finding(routes, each.first, each.second, is_tangle=len(faults) > _MAX_SEARCHES)


def _finding(routes: Routes, link: Link, obstacle: Element, *, is_tangle: bool) -> Finding:
    cut = routes.line(link).intersection(routes.geometry.outline(obstacle))
    left, top, right, bottom = cut.bounds
    inside = Box(left, top, right - left, bottom - top)
    if is_tangle:
        shift = separating_moves(routes.geometry.box(obstacle), inside, CLEARANCE)[0]
    else:
        shift = best_move_away(routes.geometry, obstacle, inside, routes.line(link))
    name = called_in(routes.geometry, obstacle)
    correction = f"move {name} {describe_move(shift)}, or route the link round it"
    if abs(sum(shift)) > _FAR:
        first, second = map(place, _detour_points(routes.geometry.box(obstacle), inside))
        correction = f"route the link round {name}, with waypoints at {first} and {second}"
    return Finding(
        f"{link_called(link, routes)} runs through {name} for {amount(cut.length)}",
        (link, obstacle),
        correction,
        in_file_units({"length": round(cut.length, 2)}),
        box=inside,
        size=cut.length,
    )


def _detour_points(obstacle: Box, inside: Box) -> tuple[Point, Point]:
    """Two corners just outside the obstacle, on the side that is nearer to the link."""
    room = obstacle.grown(2 * CLEARANCE)
    if inside.width >= inside.height:
        y = room.y if inside.centre[1] < room.centre[1] else room.bottom
        return (room.x, y), (room.right, y)
    x = room.x if inside.centre[0] < room.centre[0] else room.right
    return (x, room.y), (x, room.bottom)
