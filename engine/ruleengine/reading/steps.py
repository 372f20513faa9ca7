"""Small steps that several readers take."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from .._model import Point
from .._problems import Problem, Refused
from ..files.loading import load

Given = TypeVar("Given")
Made = TypeVar("Made")

_STEREOTYPES = re.compile(r"(?m)^(?: ?(?:«[^«»\n]+»|<<[^<>\n]+>>))+")


def each(read: Callable[[Given], Made], things: Iterable[Given]) -> list[Made]:
    """Read every thing, or raise one `Refused` with the problems of them all."""
    made: list[Made] = []
    problems: list[Problem] = []
    for thing in things:
        try:
            made.append(read(thing))
        except Refused as refusal:
            problems += refusal.problems
    if problems:
        raise Refused(*problems)
    return made


def loaded(data: object, kind: type[Made], others: Sequence[Problem]) -> Made:
    """As `load`, but refused too for problems found beforehand, which are listed after its own."""
    try:
        made = load(data, kind)
    except Refused as refusal:
        raise Refused(*refusal.problems, *others) from None
    if others:
        raise Refused(*others)
    return made


def middle(route: Sequence[Point]) -> Point:
    """A route's middle point, or the centre of its middle segment."""
    (x1, y1), (x2, y2) = route[(len(route) - 1) // 2], route[len(route) // 2]
    return (x1 + x2) / 2, (y1 + y2) / 2


def stated(**values: str | None) -> dict[str, str]:
    """An item's `style`: those of these values that its author gave."""
    return {name.replace("_", "-"): value for name, value in values.items() if value}


def stereotypes_in(label: str) -> tuple[str, ...]:
    """The words in «» or <<>> with which any line of a label opens."""
    if "«" not in label and "<<" not in label:
        return ()
    words = (word for found in _STEREOTYPES.findall(label) for word in re.split("[«»<>,]", found))
    return tuple(dict.fromkeys(filter(None, map(str.strip, words))))
