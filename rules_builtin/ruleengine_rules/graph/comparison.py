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
Statement = tuple[str, str, str, bool]
"""An edge's source, target and meaning, and whether it is directed. If not, its ends are sorted."""
Edges = dict[Statement, list[Edge]]


class Side:
    """One graph's nodes, edges and nestings, each under what makes two of them the same."""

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

        expected, self.sourced, self.states_containment = read_expected(expect, registry)
        self.expected, self.observed = Side(expected), Side(observed)
        self._own, self._expect = own, expect
        self._unmatched: dict[bool, tuple[Edges, Edges]] = {}

    def unmatched_edges(self, count: bool) -> tuple[Edges, Edges]:
        """The missing edges and the extra ones. Each helps to explain the other."""
        if count not in self._unmatched:
            wanted, drawn = self.expected.edges, self.observed.edges
            self._unmatched[count] = surplus(wanted, drawn, count), surplus(drawn, wanted, count)
        return self._unmatched[count]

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
        raise NotSupplied("no expected graph was given")
    observed = Graph(diagram)
    if given.source and _is_one_file(given.source, expect, observed.transcribed):
        message = "one file is given as both sides, which would pass and prove nothing"
        raise Refused.because("graph/same-file", message, "build the expected graph from sources")
    try:
        return Comparison(observed, given.source, expect, registry)
    except Refused as refusal:
        raise refusal.in_file(expect.path) from None


def _is_one_file(own: Source, expect: Source, transcribed: bool) -> bool:
    """A diagram may equal its last version. A transcription that equals the graph was copied."""
    if own.data != expect.data:
        return False
    try:
        return transcribed or os.path.samefile(own.path, expect.path)
    except OSError:
        return own.path == expect.path


def surplus(
    ours: Mapping[K, list[V]], theirs: Mapping[K, list[V]], count: bool
) -> dict[K, list[V]]:
    """In sorted order, what we have and they lack. Unless `count` is set, repeats are one."""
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


def each_of(things: Mapping[K, list[V]], count: bool) -> list[K]:
    """The keys. If `count` is set, each as often as it occurs."""
    return [key for key, found in things.items() for _ in (found if count else found[:1])]


def _statement(edge: Edge) -> Statement:
    ends = edge.source.name, edge.target.name
    source, target = ends if edge.link.directed else sorted(ends)
    return source, target, edge.meaning, edge.link.directed


def _grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)
