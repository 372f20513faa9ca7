"""The `Comparison` input: the expected graph and the observed one, keyed by what they state."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

from ruleengine import (
    Diagram,
    Element,
    Fact,
    Given,
    Measured,
    NotSupplied,
    Outcome,
    Refused,
    Registry,
    Source,
    provider,
)
from ruleengine.graphs.drawn import Edge, Graph

K = TypeVar("K", bound=str | tuple[object, ...])
V = TypeVar("V")
Statement = tuple[str, str, str, int]
"""An edge's source, target, meaning and number of heads. Unless that is 1, its ends are sorted."""
Edges = dict[Statement, list[Edge]]


class Side:
    """One graph's nodes, edges and nestings, grouped by the keys on which they are compared."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.nodes = _grouped((node.name, node) for node in graph.nodes.values())
        self.edges = _grouped((_statement(edge), edge) for edge in graph.edges)

    @cached_property
    def nestings(self) -> dict[tuple[str, str], list[tuple[Element, Element]]]:
        """Parents with their children."""
        pairs = ((parent, self.graph.nodes[child]) for child, parent in self.graph.parents.items())
        return _grouped(((parent.name, child.name), (parent, child)) for parent, child in pairs)


class Comparison:
    def __init__(
        self, observed: Graph, own: Source | None, expect: Source, registry: Registry
    ) -> None:
        from ._expected import read_expected
        from ._matching import Matching

        expected, mentions, self.sourced, self.states_containment = read_expected(expect, registry)
        self.matching = Matching(mentions, expected, observed)
        self.expected = Side(expected.renamed({id: each.key for id, each in mentions.items()}))
        observed = observed.renamed(self.matching.keys | self._distinct_names(observed))
        observed.edges = [self._as_expected(edge) for edge in _with_shared_labels(observed.edges)]
        self.observed = Side(observed)
        self._agree_on_heads()
        self.caveat = observed.things.caveat or expected.things.caveat
        self._own, self._expect = own, expect
        self._unmatched: dict[bool, tuple[Edges, Edges]] = {}

    def _distinct_names(self, observed: Graph) -> dict[str, str]:
        """Distinct names for unmatched things that have the same name as an expected node."""
        taken = self.expected.nodes.keys()
        unmatched = (n for n in observed.nodes.values() if n.id not in self.matching.keys)
        return {node.id: f"{node.name} ({node.id})" for node in unmatched if node.name in taken}

    def _as_expected(self, edge: Edge) -> Edge:
        """If a link has several possible labels, choose the one that is expected."""
        a, b = edge.source.name, edge.target.name
        for meaning in (edge.meaning, *edge.words):
            ways = (a, b, meaning, 1), (b, a, meaning, 1), (min(a, b), max(a, b), meaning, 0)
            if any(way in self.expected.edges for way in ways):
                return edge._replace(meaning=meaning)
        return edge

    def _agree_on_heads(self) -> None:
        """A link with two heads is two opposite edges, or one that is written as undirected."""
        wanted, drawn = self.expected.edges, self.observed.edges
        for a, b, meaning, heads in [each for each in drawn if each[3] != 1]:
            plain, both, ways = (a, b, meaning, 0), (a, b, meaning, 2), {(a, b), (b, a)}
            opposite = [(*ends, meaning, 1) for ends in sorted(ways)]
            if plain in wanted:
                if heads == 2 and self.expected.graph.transcribed:
                    drawn.setdefault(plain, []).extend(drawn.pop(both))
            elif all(each in wanted and each not in drawn for each in opposite) and a != b:
                wanted[both] = min((wanted.pop(each) for each in opposite), key=len)

    def unmatched_edges(self, count: bool) -> tuple[Edges, Edges]:
        """The missing edges and the extra ones. Each helps to explain the other."""
        if count not in self._unmatched:
            wanted, drawn = self.expected.edges, self.observed.edges
            # What an ambiguous name is joined to cannot be judged, and has its own finding.
            unclear = {node.name for nodes in self.ambiguous.values() for node in nodes}
            missing, extra = (
                {each: edges for each, edges in over.items() if unclear.isdisjoint(each[:2])}
                for over in (surplus(wanted, drawn, count), surplus(drawn, wanted, count))
            )
            self._unmatched[count] = missing, extra
        return self._unmatched[count]

    @cached_property
    def ambiguous(self) -> dict[str, list[Element]]:
        """Each name that an edge gives for several nodes, with those that are drawn."""
        graphs = self.expected.graph, self.observed.graph
        ends = {end for statement in self.expected.edges for end in statement[:2]}
        found = {key: self.observed.nodes[key] for key in self.matching.ambiguous if key in ends}
        for node in (node for graph in graphs for node in graph.nodes.values()):
            if "transcribed" in node.traits and (name := node.properties.get("ambiguous")):
                drawn = {each.id: each for each in found.get(name, ())}
                drawn |= {each.id: each for each in self.observed.nodes.get(node.name, ())}
                found[name] = list(drawn.values())
        return dict(sorted(found.items()))

    def provenance(self) -> Iterator[Outcome]:
        """What the verdict rests on. It holds only for these two hashes."""
        method = "transcribed" if self.observed.graph.transcribed else "extracted"
        yield Fact("observed", {"sha256": self._own and self._own.sha256, "method": method})
        expect = self._expect
        yield Fact(
            "expected", {"path": expect.path, "sha256": expect.sha256, "sourced": self.sourced}
        )
        nodes = self.expected.graph.nodes.values()
        cited = sum(self.sourced and "evidence" in node.properties for node in nodes)
        yield Measured("nodes_without_evidence", len(nodes) - cited, of=len(nodes))


@provider
def comparison(diagram: Diagram, given: Given, registry: Registry) -> Comparison:
    if (expect := given.files.get("expect")) is None:
        if any("transcribed" in element.traits for element in diagram.elements):
            message = "a transcription has no geometry, so alone it cannot be judged"
            raise Refused.because("usage/required", message, "give --expect FILE")
        raise NotSupplied("no expected graph was given (--expect)")
    observed = Graph(diagram)
    if given.source and _is_one_file(given.source, expect, observed.transcribed):
        message = "one file is given as both sides, which would pass and prove nothing"
        raise Refused.because("graph/same-file", message, "build the expected graph from sources")
    try:
        return Comparison(observed, given.source, expect, registry)
    except Refused as refusal:
        raise refusal.in_file(expect.path) from None


def _is_one_file(own: Source, expect: Source, transcribed: bool) -> bool:
    """Equal diagrams in two files are allowed. A transcription that equals the graph was copied."""
    if own.data != expect.data:
        return False
    try:
        return transcribed or os.path.samefile(own.path, expect.path)
    except OSError:
        return own.path == expect.path


def surplus(
    ours: Mapping[K, list[V]], theirs: Mapping[K, list[V]], count: bool
) -> dict[K, list[V]]:
    """What `ours` has and `theirs` lacks, sorted by key. Repeats count only if `count` is set."""
    over = {
        key: found[len(theirs.get(key, ())) :]
        for key, found in ours.items()
        if count or key not in theirs
    }
    return {key: over[key] for key in sorted(over) if over[key]}


def tally(name: str, found: list[Any], of: int) -> Iterator[Outcome]:
    """A list for the report, and its length as a metric."""
    yield Fact(name, found)
    yield Measured(name, len(found), of=of)


def keys_of(things: Mapping[K, list[V]], count: bool) -> list[K]:
    """The keys. If `count` is set, each as often as it occurs."""
    return [key for key, found in things.items() for _ in (found if count else found[:1])]


def _with_shared_labels(edges: list[Edge]) -> Iterator[Edge]:
    """Let one text beside a bundle of parallel links label each of them."""
    bundles = _grouped((_statement(e), e) for e in edges)
    for bundle in bundles.values():
        words = tuple(dict.fromkeys(word for e in bundle if not e.meaning for word in e.words))
        yield from (edge if edge.words else edge._replace(words=words) for edge in bundle)


def _statement(edge: Edge) -> Statement:
    ends = edge.source.name, edge.target.name
    source, target = ends if edge.heads == 1 else sorted(ends)
    return source, target, edge.meaning, edge.heads


def _grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)
