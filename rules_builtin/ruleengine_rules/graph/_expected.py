"""Reading the expected side: a graph that cites its evidence, or another diagram."""

from contextlib import suppress
from typing import NamedTuple

from ruleengine import NotADiagram, Refused, Registry, Source
from ruleengine.graphs.drawn import Graph
from ruleengine.graphs.written import load_graph
from ruleengine.interpret.stage import interpret


class Expected(NamedTuple):
    graph: Graph
    sourced: bool
    states_containment: bool


def read_expected(source: Source, registry: Registry) -> Expected:
    document = {}
    with suppress(Refused):
        document = source.document()
    if "nodes" not in document or "unresolved" in document:
        with suppress(NotADiagram):
            return _from_diagram(source, registry)
    document = source.document()
    return Expected(Graph(load_graph(document, sourced=True)), True, "contains" in document)


def _from_diagram(source: Source, registry: Registry) -> Expected:
    diagrams = registry.read(source)[1]
    if len(diagrams) > 1:
        message = f"it holds {len(diagrams)} diagrams, and the expected side must be one"
        fix = "save that one alone: ruleengine inspect --diagram NAME --format json"
        raise Refused.because("usage/diagram", message, fix)
    graph = Graph(interpret(diagrams[0]))
    if not graph.nodes:
        message = "the expected diagram has no named node, so it proves nothing"
        raise Refused.because("graph/empty", message)
    return Expected(graph, False, not graph.transcribed or bool(graph.parents))
