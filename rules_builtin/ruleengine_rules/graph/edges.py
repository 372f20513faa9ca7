"""Edges that one side has and the other lacks, or that cannot be read."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

from attrs import evolve

from ruleengine import Finding, Item, NotJudged, NotSupplied, Outcome, Paint, called, listed, rule
from ruleengine.graphs.drawn import Edge
from ruleengine.testing import link

from ._examples import AGREEING, EDGE, PAYS, example
from .comparison import Comparison, Statement, keys_of, tally

_REVERSED = example(link("bank", "shop", (160, 20), (90, 20), name="pays"))
_REFUNDS = link("bank", "shop", (160, 36), (90, 36), name="refunds")
_EDGE_TYPES = {True: "an exception", False: "a normal edge"}
_HEADS = ("no head", "one head", "two heads")
_EXCEPTION = [EDGE | {"exception": True}]


@rule(
    "missing-edge", severity="error", family="graph", fires=[example(), _REVERSED], quiet=[AGREEING]
)
def missing_edge(comparison: Comparison, *, count: bool = False) -> Iterator[Outcome]:
    """An edge of the expected graph is not in the diagram.

    Edges match if they have the same source, target and meaning. In the diagram, the meaning is the
    link's label. A reversed arrow is both a missing edge and an extra one, and both findings say
    that it is reversed. A link with the wrong label or the wrong heads is reported only here.

    Cannot see: whether the evidence that an edge cites really supports it.

    Options:
        count: Compare how often each edge occurs, and not only whether it does.
    """
    expected, observed = comparison.expected, comparison.observed
    missing, extra = comparison.unmatched_edges(count)
    yield from comparison.provenance()
    if left_out := observed.graph.left_out:
        links = listed([edge.link for edge in left_out], observed.graph.diagram)
        yield NotJudged(f"the graph leaves out the start or the end that these join: {links}")
    yield from _tally("missing_edges", keys_of(missing, count), keys_of(expected.edges, count))
    for wanted, drawn in _paired(missing, extra):
        evidence = _evidence(wanted, drawn, comparison)
        if comparison.sourced:
            evidence["cites"] = missing[wanted][0].link.properties["evidence"]
        seen = evidence["observed"]
        problem = f"is drawn {seen} of {evidence['expected']} times" if seen else "is not drawn"
        message, correction = f"{_describe(wanted)} {problem}", f"draw {_describe(wanted)}"
        subjects: list[Item] = [observed.nodes[n][0] for n in wanted[:2] if n in observed.nodes]
        if drawn:
            difference, correction = _difference(wanted, drawn)
            message, subjects = f"{message}: {difference}", _involved(extra[drawn])
        yield Finding(message, subjects, correction, evidence)


@rule(
    "extra-edge",
    severity="error",
    family="graph",
    fires=[example(PAYS, _REFUNDS), _REVERSED],
    quiet=[AGREEING],
)
def extra_edge(comparison: Comparison, *, count: bool = False) -> Iterator[Outcome]:
    """The diagram has an edge that the expected graph does not.

    A link with two heads matches two opposite edges, or one with `directed = false`. A line with no
    head matches only an edge with `directed = false`.

    Cannot see: a flow that is only implied by the layout.

    Options:
        count: Compare how often each edge occurs, and not only whether it does.
    """
    observed = comparison.observed
    missing, extra = comparison.unmatched_edges(count)
    yield from comparison.provenance()
    yield from _tally("extra_edges", keys_of(extra, count), keys_of(observed.edges, count))
    explained = {drawn for _, drawn in _paired(missing, extra)}
    for drawn, wanted in _paired(extra, missing):
        evidence = _evidence(drawn, wanted, comparison)
        if drawn in explained and not evidence["reversed"]:
            continue
        due = evidence["expected"]
        problem = f"is drawn {evidence['observed']} times, not {due}" if due else "is not expected"
        message = f"{_describe(drawn)} {problem}"
        correction = "remove it, or add it to the expected graph with its evidence"
        if wanted:
            difference, correction = _difference(wanted, drawn)
            message = f"{message}: {difference}"
        yield Finding(message, _involved(extra[drawn]), correction, evidence)


@rule(
    "unresolved-edge",
    severity="error",
    family="graph",
    fires=[example(link("shop", None, (90, 20), (130, 20), (130, 90), id="pays", name="pays"))],
    quiet=[AGREEING],
)
def unresolved_edge(comparison: Comparison) -> Iterator[Outcome]:
    """It is not clear which two nodes a link joins.

    One end is unattached, and touches neither a node nor another link that leads to one. The ends
    are never guessed from the expected graph, so such a link always fails the comparison.

    Cannot see: what a reader would guess. Dividers and the sample lines in a legend are ignored.
    """
    graph = comparison.observed.graph
    yield from comparison.provenance()
    ids = sorted(each.link.id for each, _ in graph.unresolved)
    yield from tally("unresolved", ids, len(graph.things.connections))
    for each, reason in graph.unresolved:
        ends = [evolve(end.element, name=end.name) for end in (each.source, each.target) if end]
        drawn, place = evolve(each.link, name=each.name), f" at {listed(ends)}" if ends else ""
        message = f"the link {called(drawn)}{place} is unresolved: {reason}"
        yield Finding(message, (drawn, *ends), "attach both of its ends to nodes")
    for each, reason in comparison.expected.graph.unresolved:
        message = f"the link {called(each.link)} of the expected diagram is unresolved: {reason}"
        yield Finding(message, (), "attach both of its ends to nodes there")


@rule(
    "exception-mismatch",
    severity="error",
    family="graph",
    fires=[example(PAYS, edges=_EXCEPTION)],
    quiet=[
        example(evolve(PAYS, paint=Paint(dashed=True)), edges=_EXCEPTION),
        example(
            link("shop", "bank", name="pays", properties={"exception": "true"}), edges=_EXCEPTION
        ),
    ],
)
def exception_mismatch(comparison: Comparison, *, count: bool = False) -> Iterator[Outcome]:
    """An exception branch is drawn as a normal edge, or a normal edge as an exception.

    A dashed link counts as an exception. The link property `exception` (`true` or `false`)
    overrides that. The rule runs only if the expected graph has an exception.

    Cannot see: an exception that is shown only by colour or by wording.

    Options:
        count: Where edges are parallel, also compare how many of them are exceptions.
    """
    expected, observed = comparison.expected, comparison.observed
    if not any(edge.exception for edge in expected.graph.edges):
        raise NotSupplied("the expected graph has no exception branch")
    yield from comparison.provenance()
    shared = sorted(expected.edges.keys() & observed.edges.keys())
    wrong = {
        statement: exception
        for statement in shared
        for exception in (True, False)
        if _is_drawn_as_opposite(
            expected.edges[statement], observed.edges[statement], exception, count
        )
    }
    yield from _tally("missing_exceptions", (each for each in wrong if wrong[each]), shared)
    yield from _tally("extra_exceptions", (each for each in wrong if not wrong[each]), shared)
    for statement, exception in wrong.items():
        due, seen = _EDGE_TYPES[exception], _EDGE_TYPES[not exception]
        edges = [edge for edge in observed.edges[statement] if edge.exception != exception]
        yield Finding(
            f"{_describe(statement)} is drawn as {seen}, where {due} is expected",
            _involved(edges),
            f"draw it as a {'dashed' if exception else 'solid'} line",
            _evidence(statement, None, comparison) | {"exception": exception},
        )


def _tally(name: str, edges: Iterable[Statement], of: Sized) -> Iterator[Outcome]:
    return tally(name, [list(edge[:3]) for edge in edges], len(of))


def _is_drawn_as_opposite(
    expected: list[Edge], observed: list[Edge], exception: bool, count: bool
) -> bool:
    """Whether an expected exception is drawn as normal. With `exception` false, the reverse."""
    due, seen = (sum(edge.exception == exception for edge in side) for side in (expected, observed))
    due_other, seen_other = len(expected) - due, len(observed) - seen
    never_drawn, never_due = due and not seen, seen_other and not due_other
    return bool(never_drawn or never_due or (count and seen < due and seen_other > due_other))


def _paired(
    ours: Mapping[Statement, object], theirs: Mapping[Statement, object]
) -> Iterator[tuple[Statement, Statement | None]]:
    """Each of our edges, with one of theirs that differs only in direction or only in meaning."""
    by_ends = {(each[0], each[1], each[3]): each for each in theirs}
    for source, target, meaning, heads in ours:
        ways = (target, source), (source, target)
        near = ((*ends, meaning, n) for n in (heads, 1, 0, 2) for ends in ways)
        twin = next((each for each in near if each in theirs), None)
        yield (source, target, meaning, heads), twin or by_ends.get((source, target, heads))


def _difference(wanted: Statement, drawn: Statement) -> tuple[str, str]:
    """What is wrong with the link that was drawn in place of an edge, and the correction."""
    source, target, meaning, heads = wanted
    if meaning != drawn[2]:
        correction = f'label it "{meaning}"' if meaning else "remove its label"
        return f'the link says "{drawn[2]}" where "{meaning}" is expected', correction
    if heads == 2:
        return f"the link has {_HEADS[drawn[3]]}", "give it a head at each end"
    if heads == 0:
        return "the link has a direction where none is expected", "remove its arrowhead"
    problem = f"the link has {_HEADS[drawn[3]]}, so no one direction"
    correction = f'point it from "{source}" to "{target}"'
    return "the arrow is reversed" if drawn[3] == 1 else problem, correction


def _describe(statement: Statement) -> str:
    source, target, meaning, heads = statement
    sort = "two-way edge" if heads == 2 else "edge"
    edge = f'the {sort} "{meaning}"' if meaning else f"the unlabelled {sort}"
    ends = f'from "{source}" to "{target}"' if heads == 1 else f'between "{source}" and "{target}"'
    return f"{edge} {ends}"


def _evidence(edge: Statement, twin: Statement | None, comparison: Comparison) -> dict[str, Any]:
    source, target, meaning, heads = edge
    return {
        "edge": [source, target, meaning],
        "directed": heads == 1,
        "reversed": twin == (target, source, meaning, heads),
        "expected": len(comparison.expected.edges.get(edge, ())),
        "observed": len(comparison.observed.edges.get(edge, ())),
    }


def _involved(edges: Iterable[Edge]) -> list[Item]:
    items = (item for edge in edges for item in (edge.link, edge.source, edge.target))
    return list({id(item): item for item in items}.values())
