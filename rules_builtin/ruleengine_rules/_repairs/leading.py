"""Which new routes a finding is worth: any for an error, and only a like one for the rest."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import dist

import shapely

from ruleengine import Board, Box, Edit, Element, Link, SetRoute, Violation

from .placing import step_aside
from .routing import detours
from .scene import SAME, elements_of, fellows_of, is_slanting, links_of
from .sliding import slides
from .swerving import swerves

_BELOW_A_CAPTION, _ARROWHEAD = 3, 16
_TOUCH_UP = 40  # How far the new route may stray from the old.
_STILL_LEGIBLE = 100  # A label that is only struck is not worth moving further than this.
_TRUNK = 10
_CENTRED = 3


def clear_the_way(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """The link gives way first, unless the element may be its label and so must stay near it."""
    links = _yielding(finding, board)
    routes = ([route] for link in links for route in _any_way(link, board))
    nudges = step_aside(finding, board)
    obstacles = elements_of(finding, board)[-1:]
    if any(_is_threaded(each, link, board) for each in obstacles for link in links):
        return chain(nudges, routes)
    return chain(routes, nudges)


def _is_threaded(element: Element, link: Link, board: Board) -> bool:
    """It has words and no other tie to the picture, and the link runs through its very middle."""
    if not element.name or len(link.points) < 2 or board.links_at(element.id):
        return False
    miss = shapely.LineString(link.points).distance(shapely.Point(board.box(element).centre))
    return miss <= _CENTRED and not fellows_of(board, element)


def reroute(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """For what a profile asks of routes."""
    for link in _yielding(finding, board):
        yield from ([route] for route in detours(link, board))


def part_ways(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """For a link that runs along another, or along a border."""
    ways = _any_way if finding.severity == "error" else _touch_ups
    for link in _yielding(finding, board):
        yield from ([route] for route in ways(link, board))


def clear_a_label(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """For a link, and the owner of the label that it strikes. That may be the link's own end."""
    owner = finding.subjects[-1]
    yield from slides(board, owner, _STILL_LEGIBLE)
    if link := board.links.get(finding.subjects[0]):
        routes = chain(_short_of_a_caption(link, owner, board), _touch_ups(link, board))
        yield from ([route] for route in routes)


def _short_of_a_caption(link: Link, owner: str, board: Board) -> Iterator[SetRoute]:
    """A link that runs straight through the caption of its own end may stop at the caption."""
    end = board.elements.get(owner)
    if not (end and end.label_box and end.lettering.caption and len(link.points) > 1):
        return
    if owner not in (link.source, link.target) or link.curved or is_slanting(link):
        return
    way = 1 if owner == link.source else -1
    first, *rest = ((x, y) for x, y in shapely.LineString(link.points[::way]).simplify(0).coords)
    caption = shapely.Polygon(end.label_box.grown(_BELOW_A_CAPTION).corners)
    struck = shapely.get_coordinates(shapely.LineString([first, rest[0]]).intersection(caption))
    if len(struck):
        x, y = min(struck.round(2).tolist(), key=lambda point: dist(point, rest[0]))
        if dist((x, y), rest[0]) >= _ARROWHEAD:
            yield SetRoute(link.id, ((x, y), *rest)[::way])


def _touch_ups(link: Link, board: Board) -> Iterator[SetRoute]:
    """Routes that the author would still know, with no further corner and no further crossing."""
    if len(link.points) < 2:
        return
    old = shapely.LineString(link.points)
    others = [
        (other, shapely.LineString(other.points))
        for other in board.near(Box.around(*link.points).grown(_TOUCH_UP))
        if isinstance(other, Link) and len(other.points) > 1 and other is not link
    ]
    if any(_share_a_trunk(link, old, *other) for other in others):
        return
    for route in swerves(link, board) if is_slanting(link) else detours(link, board):
        new = shapely.LineString(route.points)
        is_like = old.hausdorff_distance(new) <= _TOUCH_UP
        is_like &= is_slanting(link) or _bends(new) <= _bends(old)
        if is_like and not any(new.crosses(line) > old.crosses(line) for _, line in others):
            yield route


def _bends(line: shapely.LineString) -> int:
    return len(line.simplify(SAME).coords) - 2


def _yielding(finding: Violation, board: Board) -> list[Link]:
    """Of several links, the later ones give way first."""
    return links_of(finding, board)[::-1][:2]


def _any_way(link: Link, board: Board) -> Iterator[SetRoute]:
    """A slanting link gets right angles only where a slight bend will not do."""
    return chain(swerves(link, board), detours(link, board))


def _share_a_trunk(
    link: Link, line: shapely.LineString, other: Link, other_line: shapely.LineString
) -> bool:
    """They fan out from one element as a bus, which is drawn so on purpose."""
    common = {link.source, link.target} & {other.source, other.target} - {None}
    return len(common) == 1 and line.buffer(1).intersection(other_line).length > _TRUNK
