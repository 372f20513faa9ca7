"""A graph that is written down as data: an expected graph, or a transcription of a picture."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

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


@frozen
class _Node:
    name: str
    evidence: str | None = None


@frozen
class _Edge:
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
class _File:
    nodes: tuple[_Node, ...]
    edges: tuple[_Edge, ...] = ()
    contains: tuple[tuple[str, ...], ...] = ()
    evidence: Mapping[str, Any] = Factory(dict)
    unresolved: tuple[_Unresolved, ...] = ()


def load_graph(document: Mapping[str, Any], *, sourced: bool) -> Diagram:
    """A written graph as a diagram with no geometry, or `Refused`.

    If it is `sourced` every edge must cite evidence, which becomes the property "evidence" of the
    item that cites it. If it is not, nothing may.
    """
    file = load({key: _spelled_out(key, value) for key, value in document.items()}, _File)
    evidence_faults = _citation_faults(file) if sourced else _stray_evidence(file)
    problems = [
        Problem(f"graph/{code}", f"{pointer}: {cause}", pointer=pointer, fixes=(fix,))
        for code, pointer, cause, fix in (*_name_faults(file), *evidence_faults)
    ]
    if problems:
        raise Refused(*problems)
    elements = _elements(file)
    ids = {element.name: element.id for element in reversed(elements)}
    return Diagram(elements=tuple(elements), links=tuple(_links(file, ids)))


def _spelled_out(key: str, value: Any) -> Any:
    """A node may be given as its bare name, and an unresolved connection as its bare reason."""
    if key not in _SHORT_FORMS or not isinstance(value, list):
        return value
    return [{_SHORT_FORMS[key]: each} if isinstance(each, str) else each for each in value]


def _name_faults(file: _File) -> Iterator[Fault]:
    if not file.nodes:
        yield "empty", "/nodes", "a graph with no nodes proves nothing", "list its nodes"
    for index, node in enumerate(file.nodes):
        if not node.name.strip():
            yield "blank-name", f"/nodes/{index}", "the name is blank", "give the node's label"
    for index, pair in enumerate(file.contains):
        if len(pair) != 2:
            yield "pair", f"/contains/{index}", "this is not a pair", "give [parent, child]"
    declared = {plain(node.name) for node in file.nodes}
    for pointer, name in _mentions(file):
        if name is not None and plain(name) not in declared:
            yield "unknown-node", pointer, f'"{name}" is not a node', 'list it under "nodes"'


def _mentions(file: _File) -> Iterator[tuple[str, str | None]]:
    for key in ("edges", "unresolved"):
        for index, edge in enumerate(getattr(file, key)):
            yield f"/{key}/{index}/source", edge.source
            yield f"/{key}/{index}/target", edge.target
    for index, pair in enumerate(file.contains):
        yield from ((f"/contains/{index}/{place}", name) for place, name in enumerate(pair))


def _citations(file: _File) -> Iterator[tuple[str, str | None]]:
    for key in ("nodes", "edges"):
        for index, entry in enumerate(getattr(file, key)):
            if key == "edges" or entry.evidence is not None:
                yield f"/{key}/{index}", entry.evidence


def _citation_faults(file: _File) -> Iterator[Fault]:
    for pointer, cited in _citations(file):
        if cited is None:
            yield "no-evidence", pointer, "the edge cites no evidence", 'give it an "evidence" id'
        elif not str(file.evidence.get(cited) or "").strip():
            cause = f'the "evidence" table gives no source for "{cited}"'
            yield "unknown-evidence", f"{pointer}/evidence", cause, "add it there"


def _stray_evidence(file: _File) -> Iterator[Fault]:
    if file.evidence or any(cited is not None for _, cited in _citations(file)):
        cause = "evidence belongs to the expected graph only"
        yield "copied", "/evidence", cause, "transcribe the picture, without seeing that graph"


def _cited(entry: _Node | _Edge, file: _File) -> dict[str, str]:
    if entry.evidence is None:
        return {}
    return {"evidence": f"{entry.evidence}: {file.evidence[entry.evidence]}"}


def _elements(file: _File) -> list[Element]:
    """One for each node, and a further one where a name has more parents than entries."""
    elements: list[Element] = []
    rows: dict[str, list[int]] = defaultdict(list)
    for row, node in enumerate(file.nodes):
        name, cited = plain(node.name), _cited(node, file)
        elements.append(
            Element(id=f"node-{row}", name=name, box=None, properties=cited, **_WRITTEN)
        )
        rows[name].append(row)
    first = {name: elements[found[0]] for name, found in rows.items()}
    for parent, child in dict.fromkeys((plain(a), plain(b)) for a, b in file.contains):
        if not rows[child]:
            rows[child].append(len(elements))
            elements.append(evolve(first[child], id=f"node-{len(elements)}"))
        row = rows[child].pop()
        elements[row] = evolve(elements[row], parent=first[parent].id)
    return elements


def _links(file: _File, ids: Mapping[str, str]) -> Iterator[Link]:
    def link(name: str, entry: _Edge | _Unresolved, directed: bool, **properties: str) -> Link:
        source, target = (ids.get(plain(end or "")) for end in (entry.source, entry.target))
        fields = {"name": entry.meaning, "directed": directed, "properties": properties, **_WRITTEN}
        return Link(id=name, source=source, target=target, **fields)

    for row, edge in enumerate(file.edges):
        exception = str(edge.exception).lower()
        yield link(f"edge-{row}", edge, edge.directed, exception=exception, **_cited(edge, file))
    for row, entry in enumerate(file.unresolved):
        reason = plain(entry.reason) or "its ends or its direction could not be read"
        yield link(f"unresolved-{row}", entry, False, unresolved=reason)
