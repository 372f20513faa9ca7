"""The words that a link carries: its own labels, and those that may be meant for it."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from ..._model import Element, Link
from ..._wording import plain
from .cells import Cells
from .wording import is_step_number

_BESIDE = 30  # How far from its link a loose label stands, in pixels; or twice its font size.
_TIE = 0.5  # Links that share a stretch are equally near.

Words = tuple[str, ...]


def link_words(
    cells: Cells, links: Sequence[Link], things: Container[str]
) -> Iterator[tuple[Words, Words]]:
    """For each link its labels, and the other words on it or beside it."""
    hosted, beside = defaultdict(list), _nearest_words(cells, links, things)
    for cell in sorted(cells.by_id.values(), key=lambda cell: (cell.box or ())[1::-1]):
        if cells.is_on_link(cell) and cell.id not in things:
            hosted[cell.host].append(cell)
    for row, words in _on_shared_stretches(cells, links, hosted):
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
    near = cells.near_links([*map(cells.box, loose)], links, 2 * _BESIDE)
    near = [(at, row, gap) for at, row, gap in near if gap <= _reach(loose[at])]
    least = {at: gap for at, _, gap in sorted(near, key=lambda each: -each[2])}
    beside = defaultdict(list)
    for at, row, gap in near:
        if gap <= least[at] + _TIE:
            beside[row].append(plain(loose[at].name))
    return beside


def _reach(text: Element) -> float:
    return max((_BESIDE, *(2 * run.size for run in text.lettering.runs)))


def _on_shared_stretches(
    cells: Cells, links: Sequence[Link], hosted: dict[str | None, list[Element]]
) -> Iterator[tuple[int, str]]:
    """A label on the stretch that the links of a fork share is read for each of them."""
    labels = [
        (link, item.name, item.label_box)
        for link in links
        for item in (link, *hosted[link.id])
        if item.label_box
    ]
    for at, row, _ in cells.near_links([ink for *_, ink in labels], links, 0):
        (owner, words, _), link = labels[at], links[row]
        if not link.name and (link.source == owner.source or link.target == owner.target):
            yield row, plain(words)
