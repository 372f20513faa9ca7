"""An edge, and how edges join up when the dot, gateway or pill between them is left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from attrs import evolve

from .._model import Element, Head, Link
from ..inputs.things import Thing

_MOST_JOINED = 400  # Each way in pairs with each way out, so a larger junction stays a node.


class Edge(NamedTuple):
    source: Element
    target: Element
    meaning: str
    exception: bool
    link: Link
    words: tuple[str, ...] = ()
    """Each text on it or beside it. Any one of them may be taken for its meaning."""

    @property
    def heads(self) -> int:
        """0, 1 or 2. One head is at the target."""
        ends = self.link.source_head, self.link.target_head
        return 1 if self.link.directed else 2 * all(head not in (None, "none") for head in ends)


class _Arm(NamedTuple):
    """An edge as it is seen from the thing that is left out."""

    edge: Edge
    far: Element
    arrives: bool
    leaves: bool


def passing_through(
    edges: Sequence[Edge], things: Iterable[Thing]
) -> tuple[list[Edge], list[Edge], set[str]]:
    """Leave out those of the things that only pass a flow on, start it or end it.

    Gives the edges that remain, those that went with a start or an end, and the ids left out.
    """
    kept, numbers = dict[int, Edge](), count()
    at: dict[str, list[int]] = defaultdict(list)

    def add(edge: Edge) -> None:
        kept[number := next(numbers)] = edge
        for end in {edge.source.id, edge.target.id}:
            at[end].append(number)

    for edge in edges:
        add(edge)
    dropped, gone = list[Edge](), set[str]()
    for thing in (thing for thing in things if thing.sort in ("mark", "tag", "table")):
        meeting = [number for number in at[thing.id] if number in kept]
        arms = [_arm(kept[number], thing) for number in meeting]
        pairs = _ways_through(arms, thing)
        is_loop = any(arm.far.id == thing.id for arm in arms)
        if not is_loop and (pairs or _is_bare_end(arms, thing)):
            gone.add(thing.id)
            removed = [kept.pop(number) for number in meeting]
            dropped += [] if pairs else removed
            for first, second in pairs:
                add(_joined(first, second, thing))
    return list(kept.values()), dropped, gone


def _arm(edge: Edge, thing: Thing) -> _Arm:
    ends_here, both = edge.target.id == thing.id, edge.heads == 2
    arrives, leaves = ((edge.heads == 1 and way) or both for way in (ends_here, not ends_here))
    return _Arm(edge, edge.source if ends_here else edge.target, arrives, leaves)


def _ways_through(arms: Sequence[_Arm], thing: Thing) -> list[tuple[_Arm, _Arm]]:
    plain = [arm for arm in arms if not (arm.arrives or arm.leaves)]
    ins, outs = [arm for arm in arms if arm.arrives], [arm for arm in arms if arm.leaves]
    # Two arrows that leave a pill are drawn as one with two heads.
    if len(arms) == 2 and (plain or (thing.sort == "tag" and len(outs) == 2)):
        return [(arms[0], arms[1])]
    ins, outs = ([*ins, *plain], outs) if outs else (ins, plain)
    if len(ins) * len(outs) > _MOST_JOINED:
        return []
    return [(first, second) for first in ins for second in outs if first is not second]


def _is_bare_end(arms: Sequence[_Arm], thing: Thing) -> bool:
    """A start or an end whose arrows say nothing that would be lost."""
    one_way = {(arm.arrives, arm.leaves) for arm in arms} in ({(True, False)}, {(False, True)})
    return not arms or (thing.sort == "mark" and one_way and not any(a.edge.meaning for a in arms))


def _joined(first: _Arm, second: _Arm, thing: Thing) -> Edge:
    forward, back = first.arrives or second.leaves, second.arrives or first.leaves
    if back and not forward:
        first, second = second, first
    head: Head = "other" if forward and back else "none"
    link = evolve(first.edge.link, directed=forward != back, source_head=head, target_head=head)
    said = filter(None, (first.edge.meaning, thing.name, second.edge.meaning))
    return Edge(
        first.far,
        second.far,
        " ".join(dict.fromkeys(said)),
        first.edge.exception or second.edge.exception,
        link,
        tuple(dict.fromkeys(filter(None, (*first.edge.words, thing.name, *second.edge.words)))),
    )
