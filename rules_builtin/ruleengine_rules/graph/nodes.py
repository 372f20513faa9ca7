"""Nodes that one side has and the other lacks, and which node lies in which."""

from collections.abc import Iterator

from ruleengine import Finding, NotJudged, NotSupplied, Outcome, called, rule

from ._examples import AGREEING, PAYS, example
from .comparison import Comparison, each_of, surplus, tally


@rule(
    "missing-node",
    severity="error",
    family="graph",
    fires=[example(PAYS, nodes=["shop", "bank", "ledger"])],
    quiet=[AGREEING],
)
def missing_node(comparison: Comparison, *, count: bool = False) -> Iterator[Outcome]:
    """A node of the expected graph is not in the diagram.

    Nodes are the named solid elements and containers. Names must match exactly, but for line
    breaks and spacing.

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
    yield from tally("missing_nodes", each_of(missing, count), len(each_of(expected, count)))
    for name in missing:
        drawn, wanted = observed.get(name, []), len(expected[name])
        problem = f"is drawn {len(drawn)} of {wanted} times" if drawn else "is not drawn"
        evidence = {"node": name, "expected": wanted, "observed": len(drawn)}
        yield Finding(f'the node "{name}" {problem}', drawn, f'add a node "{name}"', evidence)


@rule(
    "extra-node",
    severity="error",
    family="graph",
    fires=[example(PAYS, nodes=["shop"], edges=[])],
    quiet=[AGREEING],
)
def extra_node(comparison: Comparison, *, count: bool = False) -> Iterator[Outcome]:
    """The diagram has a node that the expected graph does not.

    Bare text, legends and decoration are no nodes.

    Cannot see: shapes with no name. A link that ends on one is an `unresolved-edge`.

    Options:
        count: Compare how often each name occurs, and not only whether it does.
    """
    expected, observed = comparison.expected.nodes, comparison.observed.nodes
    yield from comparison.provenance()
    extra = surplus(observed, expected, count)
    yield from tally("extra_nodes", each_of(extra, count), len(each_of(observed, count)))
    for name, nodes in extra.items():
        drawn, wanted = len(observed[name]), len(expected.get(name, ()))
        problem = f"is drawn {drawn} times, not {wanted}" if wanted else "is not expected"
        yield Finding(
            f'the node "{name}" {problem}',
            nodes,
            f"remove {called(nodes[0])}, or add it to the expected graph",
            {"node": name, "expected": wanted, "observed": drawn},
        )


@rule(
    "containment-mismatch",
    severity="error",
    family="graph",
    fires=[example(PAYS, contains=[["shop", "bank"]])],
    quiet=[example(shop=(140, -30, 130, 90), edges=[], contains=[["shop", "bank"]])],
)
def containment_mismatch(comparison: Comparison) -> Iterator[Outcome]:
    """A node lies in a container where it is not expected, or not in the one where it is.

    A node's parent is the smallest node that it lies in, whether that is declared or only drawn.
    The rule runs when the expected graph has `contains`, and an empty list means no nesting.

    Cannot see: nesting in a shape with no name. A missing or extra node is left to its own rule.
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
