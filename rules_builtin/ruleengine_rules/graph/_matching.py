"""Matches each node of the expected graph to a thing in the diagram."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from string import digits
from typing import NamedTuple

from ruleengine import Thing, plain
from ruleengine.graphs.drawn import Graph, kind_of
from ruleengine.graphs.written import Mention

_MIN_SIMILARITY = 0.8  # Two names that are this similar are taken for a typo.
_MAX_COMPARED = 40_000  # Pairs of names, since each pair costs a diff.
_MAX_TRIED = 40  # Candidates of the same name, for one node.


class _Arc(NamedTuple):
    """An edge or a nesting, seen from one of its ends."""

    relation: str
    meaning: str
    other: str


class Matching:
    """Matches by id, name or kind. Nodes of one name are told apart by container, then by edges."""

    def __init__(self, mentions: Mapping[str, Mention], expected: Graph, observed: Graph) -> None:
        self.wanted = {mention.key: mention for mention in mentions.values()}
        self.things = observed.things
        self.keys: dict[str, str] = {}
        """By a thing's id, the key of the node that means it."""
        self.near_misses: dict[str, Thing] = {}
        """By key, the thing that was surely meant, though its name or its container differs."""
        self.guessed: list[str] = []
        """The keys that were given to a thing whose name is a picture, and could not be checked."""
        self.ambiguous: dict[str, list[Thing]] = {}
        """By key, the different things that it fits equally well."""
        self._observed, self._placed = observed, dict[str, Thing]()
        self._words = self._words_for_things()
        self._expected_arcs = _arcs_of_graph(expected, mentions)
        self._observed_arcs = _arcs_of_diagram(observed)
        self._guess_logos()
        self._assign()
        self._check_containers()
        self._pair_leftovers()

    def _words_for_things(self) -> dict[str, str]:
        """For each thing's id, the name, kind or id by which the expected graph refers to it."""
        ids = {self._thing_id(m): m.word for m in self.wanted.values() if m.by_id}
        known = {m.word for m in self.wanted.values() if not m.by_id}
        by_letters, words = {without_spaces(word): word for word in sorted(known)}, {}
        for thing in self.things.all:
            called = thing.names or self._kinds(thing)
            fitting = (
                name if name in known else by_letters.get(without_spaces(name)) for name in called
            )
            if word := ids.get(thing.id) or next(filter(None, fitting), None):
                words[thing.id] = word
        unused = sorted(known - set(words.values()))
        unmatched = [t for t in self.things.all if t.name and t.id not in words]
        return words | _near_names(unused, unmatched)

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
        return *stated, self._start_or_end(thing), seen, element.shape, thing.sort

    def _start_or_end(self, thing: Thing) -> str:
        leaves, arrives = bool(self.things.outgoing(thing)), bool(self.things.incoming(thing))
        if thing.sort != "mark" or thing.name or leaves == arrives:
            return ""
        return "start" if leaves else "end"

    def _guess_logos(self) -> None:
        """Match a name that is found nowhere else to a logo, if the expected edges fit the logo.

        The same goes for an unlabelled icon with links, since a reader knows it by its picture.
        """
        nodes = (t for t in self.things.all if t.id in self._observed.nodes and not t.name)
        pictures = (t for t in nodes if t.pictured or "icon" in t.element.traits)
        logos = {thing.id: thing for thing in pictures if thing.id not in self._words}
        found = set(self._words.values())
        unknown = [key for key, m in self.wanted.items() if m.word not in found and not m.by_id]
        ranks = {key: self._ranked(key, logos)[0][0] for key in unknown if logos}
        with_evidence = sorted((key for key in ranks if ranks[key]), key=lambda key: -ranks[key])
        bare = [key for key in ranks if not self._expected_arcs[key]]
        # If names with no edges outnumber the logos, there is no telling which one is missing.
        for key in (
            *with_evidence,
            *(bare if len(with_evidence) + len(bare) <= len(logos) else ()),
        ):
            for score, logo in self._ranked(key, logos)[:1]:
                if score or (key in bare and logos[logo].pictured):
                    self._words[logos.pop(logo).id] = self.wanted[key].word
                    self.guessed.append(key)

    def _assign(self) -> None:
        """A node with no rival takes every thing that fits it. Rival nodes get one thing each."""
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
            if len(keys) == 1 and (
                len(pool) < 2 or all(t.name or self._start_or_end(t) for t in pool)
            ):
                self._take(keys[0], pool)
            else:
                contested.update(dict.fromkeys(keys, pools[group]))
        self._assign_contested(contested)

    def _take(self, key: str, things: Sequence[Thing]) -> None:
        mention = self.wanted[key]
        for thing in things:
            self.keys[thing.id], self._placed[key] = key, thing
            if thing.name and not (mention.by_id or _has_name(thing, mention.word)):
                self.near_misses[key] = thing
        if len({(thing.name, thing.holder) for thing in things if thing.name}) > 1:
            self.ambiguous[key] = list(things)

    def _assign_contested(self, pools: Mapping[str, dict[str, Thing]]) -> None:
        """Match nodes with a clear best fit first, since each match helps its neighbours."""
        waiting, undecided = deque(pools), iter(pools)
        while waiting or (forced := next(undecided, None)):
            must = not waiting
            key = waiting.popleft() if waiting else str(forced)
            if key in self._placed or not (ranked := self._ranked(key, pools[key])):
                continue
            if must or ranked[0][0] > (ranked[1][0] if len(ranked) > 1 else 0):
                self._take(key, [pools[key].pop(ranked[0][1])])
                waiting += (arc.other for arc in self._expected_arcs[key] if arc.other in pools)

    def _ranked(self, key: str, pool: Mapping[str, Thing]) -> list[tuple[int, str]]:
        """The (score, id) of each thing that could match a node, the best first."""
        ours, theirs = self._expected_arcs, self._observed_arcs
        anchors = (self._placed[a.other].id for a in ours[key] if a.other in self._placed)
        near = (arc.other for anchor in anchors for arc in theirs[anchor] if arc.other in pool)
        tried = dict.fromkeys((*islice(near, _MAX_TRIED), *islice(pool, _MAX_TRIED)))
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
                self.near_misses[mention.key] = thing

    def _pair_leftovers(self) -> None:
        """Match a thing with the right name in the wrong container, so that it is one finding."""
        unmatched = defaultdict(list)
        for thing in self.things.all:
            if thing.id not in self.keys and thing.id in self._words and thing.name:
                unmatched[self._words[thing.id]].append(thing)
        for key, mention in self.wanted.items():
            if key not in self._placed and mention.inside and unmatched[mention.word]:
                self._take(key, [thing := unmatched[mention.word].pop()])
                self.near_misses[key] = thing


def without_spaces(text: str) -> str:
    """Without white space, since a picture does not show whether a line broke at a space."""
    return "".join(text.split())


def _has_name(thing: Thing, name: str) -> bool:
    return without_spaces(name) in map(without_spaces, thing.names)


def _near_names(words: Sequence[str], things: Sequence[Thing]) -> dict[str, str]:
    """By a thing's id, the word that differs from its name by a letter's case, a line or a typo."""
    by_name, by_variant = defaultdict(list), dict[str, str]()
    for thing in things:
        by_name[thing.name].append(thing.id)
        for variant in (*thing.names, *thing.element.name.strip().splitlines()[:1]):
            by_variant.setdefault(_folded(variant), thing.name)
    nearest = {word: by_variant.get(_folded(word)) for word in words}
    if len(words) * len(by_variant) <= _MAX_COMPARED:
        free = {v: name for v, name in by_variant.items() if name not in nearest.values()}
        for word in (word for word in words if not nearest[word]):
            close = get_close_matches(_folded(word), free, 1, _MIN_SIMILARITY)
            longer = (v for v in free if f"{v} ".startswith(f"{_folded(word)} "))
            shorter = (v for v in free if _folded(word).startswith(f"{v} "))
            nearest[word] = free.get(next(iter((*close, *longer, *shorter)), ""))
    return {id: word for word, name in nearest.items() for id in by_name.pop(name or "", ())}


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _tokens(arcs: Iterable[tuple[_Arc, str | None]]) -> Counter[tuple[str | None, ...]]:
    """Each arc counts once for each way it can agree, so a partly wrong arc still scores."""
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
