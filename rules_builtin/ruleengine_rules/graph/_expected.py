"""Reading the expected side: a graph that cites its evidence, or another diagram."""

from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from ruleengine import NotADiagram, Refused, Registry, Source
from ruleengine.graphs.drawn import Graph, kind_of
from ruleengine.graphs.written import Mention, load_graph, mention_of
from ruleengine.interpret.stage import interpret


class Expected(NamedTuple):
    graph: Graph
    mentions: dict[str, Mention]
    """By the id of each of its nodes."""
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
    graph = Graph(load_graph(document, sourced=True))
    return Expected(graph, _mentions(graph), True, "contains" in document)


def _from_diagram(source: Source, registry: Registry) -> Expected:
    diagrams = registry.read(source)[1]
    if len(diagrams) > 1:
        message = f"it holds {len(diagrams)} diagrams, and the expected side must be one"
        fix = "save that one alone: ruleengine inspect --diagram NAME --format json"
        raise Refused.because("usage/diagram", message, fix)
    graph = Graph(interpret(diagrams[0]))
    if not any(node.name for node in graph.nodes.values()):
        message = "the expected diagram has no named node, so it proves nothing"
        raise Refused.because("graph/empty", message)
    return Expected(graph, _mentions(graph), False, not graph.transcribed or bool(graph.parents))


def _mentions(graph: Graph) -> dict[str, Mention]:
    if graph.transcribed:
        return {e.id: mention_of(e) for e in graph.diagram.elements if e.id in graph.nodes}
    things = [thing for thing in graph.things.all if thing.id in graph.nodes]
    places = defaultdict(set)
    for thing in things:
        places[thing.name].add(thing.id if thing.sort == "container" else thing.holder)
    mentions, seen = {}, Counter[str]()
    for thing in things:
        word = thing.name or kind_of(thing)
        # Things of one name in one container are one node that is drawn twice.
        is_repeat = thing.name and len(places[word]) == 1 and seen[word]
        if not is_repeat:
            seen[word] += 1
        mentions[thing.id] = Mention(word if seen[word] == 1 else f"{word} ({seen[word]})", word)
    return mentions
