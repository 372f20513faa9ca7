"""Which thing of the diagram each node of the expected graph means."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from string import digits
from typing import NamedTuple

from ruleengine import Thing, plain
from ruleengine.graphs.drawn import Graph, kind_of
from ruleengine.graphs.written import Mention

_ALIKE = 0.8  # How much of two names must agree for one to be a slip for the other.
_MOST_COMPARED = 40_000  # Pairs of names, since each pair costs a diff.
_MOST_TRIED = 40  # Namesakes, for one node.


class _Arc(NamedTuple):
    """An edge or a nesting, as one of its ends sees it."""

    relation: str
    meaning: str
    other: str


class Matching:
    """By id, name or kind; among namesakes by container, and then by what they are joined to."""

    def __init__(self, mentions: Mapping[str, Mention], expected: Graph, observed: Graph) -> None:
        self.wanted = {mention.key: mention for mention in mentions.values()}
        self.things = observed.things
        self.keys: dict[str, str] = {}
        """By a thing's id, the key of the node that means it."""
        self.slips: dict[str, Thing] = {}
        """By key, the thing that was surely meant, though its name or its container differs."""
        self.guessed: list[str] = []
        """The keys that were given to a thing whose name is a picture, and could not be checked."""
        self.ambiguous: dict[str, list[Thing]] = {}
        """By key, the unlike things that it fits equally well."""
        self._observed, self._placed = observed, dict[str, Thing]()
        self._words = self._words_for_things()
        self._arcs = _arcs_of_graph(expected, mentions), _arcs_of_diagram(observed)
        self._guess_logos()
        self._assign()
        self._check_containers()
        self._pair_leftovers()

    def _words_for_things(self) -> dict[str, str]:
        """By a thing's id, the word of the graph that fits it."""
        ids = {self._thing_id(m): m.word for m in self.wanted.values() if m.by_id}
        known = {m.word for m in self.wanted.values() if not m.by_id}
        by_letters, words = {squeezed(word): word for word in sorted(known)}, {}
        for thing in self.things.all:
            called = thing.names or self._kinds(thing)
            fitting = (name if name in known else by_letters.get(squeezed(name)) for name in called)
            if word := ids.get(thing.id) or next(filter(None, fitting), None):
                words[thing.id] = word
        unused = sorted(known - set(words.values()))
        strays = [t for t in self.things.all if t.name and t.id not in words]
        return words | _near_names(unused, strays)

    def _thing_id(self, mention: Mention) -> str | None:
        thing = self.things.of(mention.word)
        return thing.id if thing else None

    def _kinds(self, thing: Thing) -> tuple[str, ...]:
        """The words for a thing with no name, the most exact first."""
        element = thing.element
        if thing.pictured:
            return element.id, kind_of(thing)
        stated = element.id, plain(element.symbol), plain(element.kind)
        seen = "icon" if "icon" in element.traits else element.kind.rstrip(digits)  # "cylinder3"
        return *stated, self._terminal(thing), seen, element.shape, thing.sort

    def _terminal(self, thing: Thing) -> str:
        ways = bool(self.things.outgoing(thing)), bool(self.things.incoming(thing))
        is_dot = thing.sort == "mark" and not thing.name
        return {(True, False): "start", (False, True): "end"}.get(ways, "") if is_dot else ""

    def _guess_logos(self) -> None:
        """A logo may spell a name that is nowhere else, if what the graph says of it holds.

        So may a blank icon that has links, as a reader knows the product by its picture.
        """
        nodes = (t for t in self.things.all if t.id in self._observed.nodes and not t.name)
        pictures = (t for t in nodes if t.pictured or "icon" in t.element.traits)
        logos = {thing.id: thing for thing in pictures if thing.id not in self._words}
        found = set(self._words.values())
        unknown = [key for key, m in self.wanted.items() if m.word not in found and not m.by_id]
        ranks = {key: self._ranked(key, logos)[0][0] for key in unknown if logos}
        backed = sorted((key for key in ranks if ranks[key]), key=lambda key: -ranks[key])
        bare = [key for key in ranks if not self._arcs[0][key]]
        # With more bare names than logos, it is not known which of them is lost.
        for key in (*backed, *(bare if len(backed) + len(bare) <= len(logos) else ())):
            for score, logo in self._ranked(key, logos)[:1]:
                if score or (key in bare and logos[logo].pictured):
                    self._words[logos.pop(logo).id] = self.wanted[key].word
                    self.guessed.append(key)

    def _assign(self) -> None:
        """A node takes all the things that it alone fits. Several nodes share theirs out."""
        rivals, scopes = defaultdict(list), defaultdict(set)
        for mention in self.wanted.values():
            scope = self.wanted[mention.inside].word if mention.inside else None
            rivals[mention.word, scope].append(mention.key)
            scopes[mention.word].add(scope)
        pools: dict[tuple[str, str | None], dict[str, Thing]] = defaultdict(dict)
        for thing in self.things.all:
            if word := self._words.get(thing.id):
                around = (self._words.get(holder.id) for holder in self.things.holders(thing))
                scope = next((each for each in around if each and each in scopes[word]), None)
                pools[word, scope][thing.id] = thing
        contested = {}
        for group, keys in rivals.items():
            pool = [*pools[group].values()]
            # A name may be drawn twice, but two gateways of one kind are never one node.
            if len(keys) == 1 and (len(pool) < 2 or all(t.name or self._terminal(t) for t in pool)):
                self._take(keys[0], pool)
            else:
                contested.update(dict.fromkeys(keys, pools[group]))
        self._share_out(contested)

    def _take(self, key: str, things: Sequence[Thing]) -> None:
        mention = self.wanted[key]
        for thing in things:
            self.keys[thing.id], self._placed[key] = key, thing
            if thing.name and not (mention.by_id or _bears(thing, mention.word)):
                self.slips[key] = thing
        if len({(thing.name, thing.holder) for thing in things if thing.name}) > 1:
            self.ambiguous[key] = list(things)

    def _share_out(self, pools: Mapping[str, dict[str, Thing]]) -> None:
        """Settle each node that has one best fit, as that tells its neighbours apart in turn."""
        waiting, undecided = deque(pools), iter(pools)
        while waiting or (forced := next(undecided, None)):
            must = not waiting
            key = waiting.popleft() if waiting else str(forced)
            if key in self._placed or not (ranked := self._ranked(key, pools[key])):
                continue
            if must or ranked[0][0] > (ranked[1][0] if len(ranked) > 1 else 0):
                self._take(key, [pools[key].pop(ranked[0][1])])
                waiting += (arc.other for arc in self._arcs[0][key] if arc.other in pools)

    def _ranked(self, key: str, pool: Mapping[str, Thing]) -> list[tuple[int, str]]:
        """The ids of the things that a node may mean, each after its score, the best first."""
        ours, theirs = self._arcs
        anchors = (self._placed[a.other].id for a in ours[key] if a.other in self._placed)
        near = (arc.other for anchor in anchors for arc in theirs[anchor] if arc.other in pool)
        tried = dict.fromkeys((*islice(near, _MOST_TRIED), *islice(pool, _MOST_TRIED)))
        wanted = _tokens(
            (arc, arc.other if arc.other in self._placed else self.wanted[arc.other].word)
            for arc in ours[key]
        )

        def score(thing: str) -> int:
            names = ((a, self.keys.get(a.other) or self._words.get(a.other)) for a in theirs[thing])
            return (wanted & _tokens(names)).total()

        return sorted(((score(thing), thing) for thing in tried), key=lambda pair: -pair[0])

    def _check_containers(self) -> None:
        for thing in self.things.all:
            mention = self.wanted.get(self.keys.get(thing.id, ""))
            around = (self.keys.get(holder.id) for holder in self.things.holders(thing))
            if mention and mention.inside and mention.inside not in around:
                self.slips[mention.key] = thing

    def _pair_leftovers(self) -> None:
        """A namesake in the wrong container is one slip."""
        strays = defaultdict(list)
        for thing in self.things.all:
            if thing.id not in self.keys and thing.id in self._words and thing.name:
                strays[self._words[thing.id]].append(thing)
        for key, mention in self.wanted.items():
            if key not in self._placed and mention.inside and strays[mention.word]:
                self._take(key, [thing := strays[mention.word].pop()])
                self.slips[key] = thing


def squeezed(text: str) -> str:
    """A picture does not show whether a line was broken at a space."""
    return "".join(text.split())


def _bears(thing: Thing, name: str) -> bool:
    return squeezed(name) in map(squeezed, thing.names)


def _near_names(words: Sequence[str], things: Sequence[Thing]) -> dict[str, str]:
    """By a thing's id, the word that differs from its name by a letter's case, a line or a typo."""
    by_name, by_variant = defaultdict(list), dict[str, str]()
    for thing in things:
        by_name[thing.name].append(thing.id)
        for variant in (*thing.names, *thing.element.name.strip().splitlines()[:1]):
            by_variant.setdefault(_folded(variant), thing.name)
    nearest = {word: by_variant.get(_folded(word)) for word in words}
    if len(words) * len(by_variant) <= _MOST_COMPARED:
        free = {v: name for v, name in by_variant.items() if name not in nearest.values()}
        for word in (word for word in words if not nearest[word]):
            close = get_close_matches(_folded(word), free, 1, _ALIKE)
            longer = (v for v in free if f"{v} ".startswith(f"{_folded(word)} "))
            shorter = (v for v in free if _folded(word).startswith(f"{v} "))
            nearest[word] = free.get(next(iter((*close, *longer, *shorter)), ""))
    return {id: word for word, name in nearest.items() for id in by_name.pop(name or "", ())}


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _tokens(arcs: Iterable[tuple[_Arc, str | None]]) -> Counter[tuple[str | None, ...]]:
    """An arc counts for each way in which it agrees, so that a slip in one still leaves a score."""
    tokens = Counter[tuple[str | None, ...]]()
    for arc, other in arcs:
        tokens.update([(arc.relation, arc.meaning, other), (arc.relation, other), (other,)])
        tokens.update([(arc.relation, arc.meaning, None, None)] if arc.meaning else [])
    return tokens


def _arcs_of_graph(graph: Graph, mentions: Mapping[str, Mention]) -> dict[str, list[_Arc]]:
    keys = {id: mention.key for id, mention in mentions.items()}
    nestings = {(m.inside, m.key) for m in mentions.values() if m.inside}
    nestings |= {(keys[parent.id], keys[child]) for child, parent in graph.parents.items()}
    edges = ((keys[e.source.id], keys[e.target.id], e.meaning, e.heads) for e in graph.edges)
    return _arcs(edges, sorted(nestings))


def _arcs_of_diagram(graph: Graph) -> dict[str, list[_Arc]]:
    things = graph.things
    nestings = ((holder.id, thing.id) for thing in things.all for holder in things.holders(thing))
    return _arcs(((e.source.id, e.target.id, e.meaning, e.heads) for e in graph.edges), nestings)


def _arcs(
    edges: Iterable[tuple[str, str, str, int]], nestings: Iterable[tuple[str, str]]
) -> dict[str, list[_Arc]]:
    def both_ways() -> Iterator[tuple[str, _Arc]]:
        for source, target, meaning, heads in edges:
            yield source, _Arc("to" if heads == 1 else "with", meaning, target)
            yield target, _Arc("from" if heads == 1 else "with", meaning, source)
        for parent, child in nestings:
            yield from ((parent, _Arc("holds", "", child)), (child, _Arc("in", "", parent)))

    arcs = defaultdict(list)
    for node, arc in both_ways():
        arcs[node].append(arc)
    return arcs
