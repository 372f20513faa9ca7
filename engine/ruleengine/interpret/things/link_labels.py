"""The words that a link carries: its own labels, and those that may be meant for it."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

import shapely

from ..._model import Box, Element, Link
from ..._wording import plain
from .cells import Cells, meeting
from .wording import is_step_number

_BESIDE = 30  # How far from its link a loose label stands, in pixels.

Words = tuple[str, ...]


def link_words(
    cells: Cells, links: Sequence[Link], things: Container[str]
) -> Iterator[tuple[Words, Words]]:
    """For each link its labels, and the other words on it or beside it."""
    hosted, beside = defaultdict(list), _nearest_words(cells, links, things)
    for cell in sorted(cells.by_id.values(), key=lambda cell: (cell.box or ())[1::-1]):
        if cells.is_on_link(cell) and cell.id not in things:
            hosted[cell.host].append(cell)
    for row, words in _on_shared_stretches(links, hosted):
        beside[row].append(words)
    for row, link in enumerate(links):
        said = [(cell.role == "text", _words_of(cell, cells)) for cell in hosted[link.id]]
        name = plain(link.name)
        texts = (name, *(words for is_text, words in said if is_text and words != name))
        own, pills = (
            tuple(filter(None, texts)),
            tuple(w for is_text, w in said if w and not is_text),
        )
        yield (own, (*pills, *beside[row])) if own else (pills, tuple(beside[row]))


def _words_of(cell: Element, cells: Cells) -> str:
    return plain(" ".join(each.name for each in cells.headings.get(cell.id) or [cell]))


def _nearest_words(
    cells: Cells, links: Sequence[Link], things: Container[str]
) -> dict[int, list[str]]:
    """By a link's row, the loose texts, pills and step numbers that are nearest to it."""
    loose = [
        cell
        for cell in (*cells.texts, *cells.shapes)
        if cell.name.strip() and cell.id in cells.boxes and not cells.is_on_link(cell)
        if (cell.role == "text" and cells.is_whole(cell) and cell.id not in things)
        or "pill" in cell.traits
        or is_step_number(cell.name)
    ]
    rows = [row for row, link in enumerate(links) if len(link.points) > 1] if loose else []
    beside = defaultdict(list)
    if rows:
        tree = shapely.STRtree([shapely.LineString(links[row].points) for row in rows])
        inks = [shapely.Polygon(cells.box(cell).corners) for cell in loose]
        for at, met in tree.query_nearest(inks, _BESIDE).T.tolist():
            beside[rows[met]].append(plain(loose[at].name))
    return beside


def _on_shared_stretches(
    links: Sequence[Link], hosted: dict[str | None, list[Element]]
) -> Iterator[tuple[int, str]]:
    """A label on the stretch that the links of a fork share is read for each of them."""
    labels = [
        (link, item.name, item.label_box)
        for link in links
        for item in (link, *hosted[link.id])
        if item.label_box
    ]
    bare = [row for row, link in enumerate(links) if len(link.points) > 1 and not link.name]
    if not (labels and bare):
        return
    extents = [Box.around(*links[row].points) for row in bare]
    for at, met in meeting([ink for *_, ink in labels], extents):
        (owner, words, ink), link = labels[at], links[bare[met]]
        is_sibling = link.source == owner.source or link.target == owner.target
        if is_sibling and shapely.LineString(link.points).intersects(shapely.Polygon(ink.corners)):
            yield bare[met], plain(words)
