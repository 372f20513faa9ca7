"""Bare text that an author has set beside a link in place of a label."""

from collections.abc import Iterator

import shapely
from attrs import evolve

from .._edits import Edit
from .._model import Box, Element, Link
from ..editing.board import Board
from .labels import best_place
from .surroundings import is_solid, path_of, written_on

_BESIDE, _LEFT_BEHIND = 14, 25


def remarks_on(board: Board, link: Link) -> list[Element]:
    """The texts that stand by it, and are nearer to it than to any other link or shape."""
    if len(link.points) < 2:
        return []
    near = board.near(Box.around(*link.points).grown(_BESIDE))
    texts = (e for e in near if isinstance(e, Element) and e.role == "text" and not e.host)
    return [text for text in texts if _is_a_remark(board, text, link)]


def _is_a_remark(board: Board, text: Element, link: Link) -> bool:
    words = text.label_box
    if not words or "row" in text.traits or board.links_at(text.id):
        return False
    if (gap := _gap(words, link)) > _BESIDE:
        return False
    if (shape := written_on(board, text)) and (
        is_solid(board, shape) or _heads(board, shape, words)
    ):
        return False
    return not any(
        _gap(words, other) <= gap
        if isinstance(other, Link)
        else isinstance(other, Element) and is_solid(board, other)
        for other in board.near(words.grown(max(gap, _BESIDE / 2)))
        if other.id != link.id
    )


def _heads(board: Board, shape: Element, words: Box) -> bool:
    """They stand at its top or its foot, and so are about it."""
    box = board.box(shape)
    return min(words.y - box.y, box.bottom - words.bottom) < _LEFT_BEHIND


def following(board: Board, remark: Element, link: Link) -> Iterator[Edit]:
    """The move that takes a remark to its link's new route, if that has a clear place for it."""
    if remark.label_box and _gap(remark.label_box, link) > _LEFT_BEHIND:
        yield from best_place(board, evolve(remark, host=link.id), link, remark.label_box)


def _gap(words: Box, link: Link) -> float:
    if len(link.points) < 2:
        return float("inf")
    return float(shapely.Polygon(words.corners).distance(shapely.LineString(path_of(link))))
