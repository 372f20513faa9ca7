"""Nodes that one side has and the other lacks, and which node lies in which."""

from collections.abc import Iterator

from ruleengine import Finding, NotJudged, NotSupplied, Outcome, called, listed, rule

from ._examples import AGREEING, PAYS, example
from .comparison import Comparison, keys_of, surplus, tally

_LEDGER = {"ledger": (160, 60, 90, 40)}


@rule(
    "missing-node",
    severity="error",
    family="graph",
    fires=[example(PAYS, nodes=["shop", "bank", "ledger"])],
    quiet=[example(PAYS, boxes=_LEDGER, nodes=["shop", "bank", "ledger"])],
)
def missing_node(comparison: Comparison, *, count: bool = False) -> Iterator[Outcome]:
    """A node of the expected graph is not in the diagram.

    Names must match exactly, except for line breaks and spacing. A name that is nearly right, as
    with a typo, gives one finding that quotes it. That node's edges are still compared.

    Cannot see: a wrong expected graph, or one that was copied from the diagram.

    Options:
        count: Compare how often each name occurs, and not only whether it does.
    """
    expected, observed = comparison.expected.nodes, comparison.observed.nodes
    yield from comparison.provenance()
    if comparison.observed.graph.transcribed:
        yield NotJudged("this is a transcription: the picture itself was not read")
    if not comparison.sourced:
        yield NotJudged("the expected side is a diagram, so it is unsourced")
    missing = surplus(expected, observed, count)
    near_misses, names = comparison.matching.near_misses, keys_of(missing, count)
    yield from tally("missing_nodes", sorted([*names, *near_misses]), len(keys_of(expected, count)))
    if guessed := comparison.matching.guessed:
        yield NotJudged(f"a picture cannot be read, so one was taken for: {', '.join(guessed)}")
    for key, thing in sorted(near_misses.items()):
        wanted = comparison.matching.wanted[key]
        problem, correction = f'the nearest name is "{thing.name}"', "make the two names agree"
        if wanted.word in thing.names:
            problem, correction = f'"{thing.name}" is not in "{wanted.inside}"', "move it there"
        evidence = {"node": key, "expected": 1, "observed": 0, "nearest": thing.name}
        message = f'the node "{key}" is not drawn: {problem}'
        yield Finding(message, (thing.element,), correction, evidence)
    for name in missing:
        drawn, due = observed.get(name, []), len(expected[name])
        problem = f"is drawn {len(drawn)} of {due} times" if drawn else "is not drawn"
        evidence = {"node": name, "expected": due, "observed": len(drawn)}
        correction = f'add a node "{comparison.matching.wanted[name].word}"'
        yield Finding(f'the node "{name}" {problem}', drawn, correction, evidence)


@rule(
    "extra-node",
    severity="error",
    family="graph",
    fires=[example(PAYS, boxes=_LEDGER)],
    quiet=[AGREEING],
)
def extra_node(comparison: Comparison, *, count: bool = False) -> Iterator[Outcome]:
    """The diagram has a node that the expected graph does not.

    Legends, decoration and text that no link touches do not count as nodes. The graph may leave out
    step numbers, and any dot, gateway or pill that an edge only passes through.

    Cannot see: a shape with neither a name nor a link. A misspelt name is left to `missing-node`.

    Options:
        count: Compare how often each name occurs, and not only whether it does.
    """
    expected, observed = comparison.expected.nodes, comparison.observed.nodes
    yield from comparison.provenance()
    extra = surplus(observed, expected, count)
    names = [
        *keys_of(extra, count),
        *(each.name for each in comparison.matching.near_misses.values()),
    ]
    yield from tally("extra_nodes", sorted(names), len(keys_of(observed, count)))
    for name, nodes in extra.items():
        drawn, wanted = len(observed[name]), len(expected.get(name, ()))
        problem = f"is drawn {drawn} times, not {wanted}" if wanted else "is not expected"
        correction = f"remove {called(nodes[0])}, or add it to the expected graph"
        if (thing := comparison.observed.graph.things.of(nodes[0].id)) and not thing.name:
            correction = f'label it, or add it to the expected graph as {{"id": "{thing.id}"}}'
        if thing and thing.pictured:
            correction = "add it to the expected graph, under the name that its logo shows"
        evidence = {"node": name, "expected": wanted, "observed": drawn}
        yield Finding(f'the node "{name}" {problem}', nodes, correction, evidence)


@rule(
    "ambiguous-node",
    severity="error",
    family="graph",
    fires=[example(PAYS, nodes=["shop", "bank", "bank"])],
    quiet=[AGREEING],
)
def ambiguous_node(comparison: Comparison) -> Iterator[Outcome]:
    """An edge of the expected graph refers to a name that several nodes have.

    Either the graph lists the name more than once, or the diagram has it in several containers. An
    arrow to the wrong one would go unnoticed, so these edges are reported and not compared.

    Cannot see: which node is meant, if one container holds two of the same name and the graph lists
    only one. They count as one node that is drawn twice.
    """
    yield from comparison.provenance()
    ambiguous, parents = comparison.ambiguous, comparison.observed.graph.parents
    yield from tally("ambiguous_nodes", list(ambiguous), len(comparison.expected.nodes))
    for name, nodes in ambiguous.items():
        places = list({parents[n.id].id: parents[n.id] for n in nodes if n.id in parents}.values())
        where = f", which is drawn in {listed(places)}" if len(places) > 1 else ""
        correction = 'list each with a "key" of its own, and use the keys in the edges'
        if where:
            first = f"{places[0].name}/{name}"
            correction = f'list each with "inside", and write the ends of edges as "{first}"'
        message = f'an edge does not say which "{name}" it means{where}'
        yield Finding(message, nodes, correction, {"node": name})


@rule(
    "containment-mismatch",
    severity="error",
    family="graph",
    fires=[example(edges=[], contains=[["shop", "bank"]])],
    quiet=[example(boxes={"shop": (140, -30, 130, 90)}, edges=[], contains=[["shop", "bank"]])],
)
def containment_mismatch(comparison: Comparison) -> Iterator[Outcome]:
    """A node is not in the container that the expected graph puts it in.

    It also fires on a node that is in a container where none is expected. A node's parent is the
    smallest node that it lies in, whether the file says so or it is only drawn there. The rule runs
    only if the expected graph has `contains`. An empty list means that nothing is nested.

    Cannot see: nesting in a shape that is not a node. A missing or extra node is left to its own
    rule.
    """
    if not comparison.states_containment:
        raise NotSupplied('the expected graph has no "contains"')
    expected, observed = comparison.expected, comparison.observed
    yield from comparison.provenance()
    shared = expected.nodes.keys() & observed.nodes.keys()
    judged = {pair for pair in (*expected.nestings, *observed.nestings) if shared.issuperset(pair)}
    wrong = sorted(judged - (expected.nestings.keys() & observed.nestings.keys()))
    for name, side in (("missing_containment", expected), ("extra_containment", observed)):
        yield from tally(name, [list(pair) for pair in wrong if pair in side.nestings], len(judged))
    for parent, child in wrong:
        drawn = observed.nestings.get((parent, child))
        evidence = {"parent": parent, "child": child, "expected": not drawn}
        if drawn:
            message = f'"{child}" lies directly in "{parent}", where it is not expected'
            subjects = [node for pair in drawn for node in pair]
            yield Finding(message, subjects, f'move "{child}" out of "{parent}"', evidence)
        else:
            message = f'"{child}" does not lie directly in "{parent}", where it is expected'
            subjects = [observed.nodes[parent][0], observed.nodes[child][0]]
            yield Finding(message, subjects, f'move "{child}" into "{parent}"', evidence)
