"""A graph that is written down as data: an expected graph, or a transcription of a picture."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from attrs import Factory, evolve, frozen

from .._model import Diagram, Element, Link
from .._problems import Problem, Refused
from .._wording import plain
from ..files.loading import load
from .drawn import TRANSCRIBED

_WRITTEN: dict[str, Any] = {"drawn": False, "traits": frozenset({TRANSCRIBED})}
_SHORT_FORMS = {"nodes": "name", "unresolved": "reason"}
Fault = tuple[str, str, str, str]
"""A code, a pointer, a cause and what would mend it."""


class Mention(NamedTuple):
    """How a graph points out one of its nodes."""

    key: str
    """What its edges and the findings call it."""
    word: str
    """Its name, or else its kind or its id."""
    by_id: bool = False
    inside: str | None = None
    """The key of a node that it lies in, at any depth."""
    is_ambiguous: bool = False
    """An edge gives a name that this node shares with others."""


@frozen
class _WrittenNode:
    name: str = ""
    kind: str = ""
    id: str = ""
    inside: str = ""
    key: str = ""
    evidence: str | None = None

    @property
    def word(self) -> str:
        return plain(self.name or self.kind or self.id)

    @property
    def called(self) -> str:
        return plain(self.key or (f"{self.inside}/{self.word}" if self.inside else self.word))


@frozen
class _WrittenEdge:
    source: str
    target: str
    meaning: str
    directed: bool = True
    exception: bool = False
    evidence: str | None = None


@frozen
class _Unresolved:
    source: str | None = None
    target: str | None = None
    meaning: str = ""
    reason: str = ""


@frozen
class _GraphFile:
    nodes: tuple[_WrittenNode, ...]
    edges: tuple[_WrittenEdge, ...] = ()
    contains: tuple[tuple[str, ...], ...] = ()
    evidence: Mapping[str, Any] = Factory(dict)
    unresolved: tuple[_Unresolved, ...] = ()


def load_graph(document: Mapping[str, Any], *, sourced: bool) -> Diagram:
    """A written graph as a diagram with no geometry, or `Refused`.

    If it is `sourced` every edge must cite evidence, which becomes the property "evidence" of the
    item that cites it. If it is not, nothing may. `mention_of` gives what it says of each element.
    """
    file = load({key: _spelled_out(key, value) for key, value in document.items()}, _GraphFile)
    file = _placed_by_contains(file)
    evidence_faults = _citation_faults(file) if sourced else _stray_evidence(file)
    problems = [
        Problem(f"graph/{code}", f"{pointer}: {cause}", pointer=pointer, fixes=(fix,))
        for code, pointer, cause, fix in (*_name_faults(file), *evidence_faults)
    ]
    if problems:
        raise Refused(*problems)
    rows = _rows(file)
    links = tuple(_links(file, {name: f"node-{found[0]}" for name, found in rows.items()}))
    return Diagram(elements=tuple(_elements(file, rows, sourced)), links=links)


def mention_of(element: Element) -> Mention:
    """Of an element that `load_graph` made."""
    properties = element.properties
    flags = "id" in properties, properties.get("inside"), "ambiguous" in properties
    return Mention(properties.get("key", element.name), element.name, *flags)


def _spelled_out(key: str, value: Any) -> Any:
    """A node may be given as its bare name, and an unresolved connection as its bare reason."""
    if key not in _SHORT_FORMS or not isinstance(value, list):
        return value
    return [{_SHORT_FORMS[key]: each} if isinstance(each, str) else each for each in value]


def _placed_by_contains(file: _GraphFile) -> _GraphFile:
    """A name that `contains` puts in several containers is a node in each of them."""
    parents = defaultdict(list)
    for pair in dict.fromkeys(tuple(map(plain, pair)) for pair in file.contains if len(pair) == 2):
        parents[pair[1]].append(pair[0])
    shared = {child: found for child, found in parents.items() if len(found) > 1}
    nodes, placed = [], set()
    for node in file.nodes:
        if node.called not in shared:
            nodes.append(node)
        elif node.called not in placed:
            placed.add(node.called)
            nodes += (evolve(node, inside=parent, key="") for parent in shared[node.called])
    contains = (
        (pair[0], f"{pair[0]}/{pair[1]}") if len(pair) == 2 and plain(pair[1]) in placed else pair
        for pair in file.contains
    )
    return evolve(file, nodes=tuple(nodes), contains=tuple(contains))


def _rows(file: _GraphFile) -> dict[str, list[int]]:
    """The nodes that each name may mean. A bare name serves where it is no node's key."""
    by_key, by_word = defaultdict(list), defaultdict(list)
    for row, node in enumerate(file.nodes):
        by_key[node.called].append(row)
        by_word[node.word].append(row)
    return {**by_word, **by_key}


def _name_faults(file: _GraphFile) -> Iterator[Fault]:
    if not file.nodes:
        yield "empty", "/nodes", "a graph with no nodes proves nothing", "list its nodes"
    declared, keys = _rows(file), dict[str, _WrittenNode]()
    for index, node in enumerate(file.nodes):
        place, first = f"/nodes/{index}", keys.setdefault(node.called, node)
        if not node.word:
            yield "blank-name", place, "the name is blank", "give the node's label, kind or id"
        elif sum(map(bool, (node.name, node.kind, node.id))) > 1:
            fix = 'keep one, and give it a "key" to call it by'
            yield "several-names", place, 'it has more than one of "name", "kind" and "id"', fix
        elif first.word != node.word:
            yield "repeated-key", place, f'"{node.called}" is used twice', 'give it another "key"'
        elif declared.get(plain(node.inside)) == [index]:
            yield (
                "inside-itself",
                f"{place}/inside",
                "it cannot lie in itself",
                "name its container",
            )
    for index, pair in enumerate(file.contains):
        if len(pair) != 2:
            yield "pair", f"/contains/{index}", "this is not a pair", "give [parent, child]"
    for pointer, name in _mentions(file):
        if name is not None and plain(name) not in declared:
            yield "unknown-node", pointer, f'"{name}" is not a node', 'list it under "nodes"'


def _mentions(file: _GraphFile) -> Iterator[tuple[str, str | None]]:
    for key in ("edges", "unresolved"):
        for index, edge in enumerate(getattr(file, key)):
            yield f"/{key}/{index}/source", edge.source
            yield f"/{key}/{index}/target", edge.target
    for index, node in enumerate(file.nodes):
        yield f"/nodes/{index}/inside", node.inside or None
    for index, pair in enumerate(file.contains):
        yield from ((f"/contains/{index}/{place}", name) for place, name in enumerate(pair))


def _citations(file: _GraphFile) -> Iterator[tuple[str, str | None]]:
    for key in ("nodes", "edges"):
        for index, entry in enumerate(getattr(file, key)):
            if key == "edges" or entry.evidence is not None:
                yield f"/{key}/{index}", entry.evidence


def _citation_faults(file: _GraphFile) -> Iterator[Fault]:
    for pointer, cited in _citations(file):
        if cited is None:
            yield "no-evidence", pointer, "the edge cites no evidence", 'give it an "evidence" id'
        elif not str(file.evidence.get(cited) or "").strip():
            cause = f'the "evidence" table gives no source for "{cited}"'
            yield "unknown-evidence", f"{pointer}/evidence", cause, "add it there"


def _stray_evidence(file: _GraphFile) -> Iterator[Fault]:
    if file.evidence or any(cited is not None for _, cited in _citations(file)):
        cause = "evidence belongs to the expected graph only"
        yield "copied", "/evidence", cause, "transcribe the picture, without seeing that graph"


def _cited(entry: _WrittenNode | _WrittenEdge, file: _GraphFile) -> dict[str, str]:
    if entry.evidence is None:
        return {}
    return {"evidence": f"{entry.evidence}: {file.evidence[entry.evidence]}"}


def _elements(file: _GraphFile, rows: Mapping[str, list[int]], sourced: bool) -> Iterator[Element]:
    ends = {plain(end) for edge in file.edges for end in (edge.source, edge.target)}
    ambiguous = {row for end in ends if len(rows[end]) > 1 for row in rows[end]}
    parents = {rows[plain(child)][-1]: plain(parent) for parent, child in file.contains}
    for row, node in enumerate(file.nodes):
        inside = file.nodes[rows[plain(node.inside)][0]].called if node.inside else ""
        properties = {"key": node.called, "inside": inside, "id": node.id}
        properties["ambiguous"] = node.word if row in ambiguous else ""
        # An expected node may be inside another at any depth, so that states no parent.
        parent = parents.get(row, "" if sourced else inside)
        yield Element(
            id=f"node-{row}",
            name=node.word,
            box=None,
            parent=f"node-{rows[parent][0]}" if parent else None,
            properties={key: value for key, value in properties.items() if value}
            | _cited(node, file),
            **_WRITTEN,
        )


def _links(file: _GraphFile, ids: Mapping[str, str]) -> Iterator[Link]:
    def link(
        name: str, entry: _WrittenEdge | _Unresolved, directed: bool, **properties: str
    ) -> Link:
        source, target = (ids.get(plain(end or "")) for end in (entry.source, entry.target))
        fields = {"name": entry.meaning, "directed": directed, "properties": properties, **_WRITTEN}
        return Link(id=name, source=source, target=target, **fields)

    for row, edge in enumerate(file.edges):
        exception = str(edge.exception).lower()
        yield link(f"edge-{row}", edge, edge.directed, exception=exception, **_cited(edge, file))
    for row, entry in enumerate(file.unresolved):
        reason = plain(entry.reason) or "its ends or its direction could not be read"
        yield link(f"unresolved-{row}", entry, False, unresolved=reason)
