"""The syntax tree of a compiled expression, and the mistakes in it that CEL lets through."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from google.protobuf.message_factory import GetMessageClass

from .._problems import Refused
from .fields import Usage
from .protos import declare

Node = Any
"""A `cel.expr.Expr`. Exactly one of its fields is set."""

# The parts of cel/expr/syntax.proto that are read here. No package on PyPI declares them.
_TREE = declare(
    {
        "Packed": {"checked": (2, "Checked")},
        "Checked": {"root": (4, "Node")},
        "Node": {
            "constant": (3, "Constant"),
            "variable": (4, "Variable"),
            "select": (5, "Select"),
            "call": (6, "Call"),
            "list": (7, "List"),
            "table": (8, "Table"),
            "loop": (9, "Loop"),
        },
        "Constant": {"whole": (3, "bool"), "text": (6, "string")},
        "Variable": {"name": (1, "string")},
        "Select": {"owner": (1, "Node"), "field": (2, "string")},
        "Call": {"target": (1, "Node"), "function": (2, "string"), "arguments": (3, "[Node]")},
        "List": {"entries": (1, "[Node]")},
        "Table": {"entries": (2, "[Entry]")},
        "Entry": {"key": (3, "Node"), "value": (4, "Node")},
        "Loop": {
            "variable": (1, "string"),
            "over": (2, "Node"),
            "gathered": (3, "string"),
            "step": (6, "Node"),
        },
    }
)
_COMPARISONS = ("_==_", "_!=_", "@in")
_ARITHMETIC = ("_+_", "_-_", "_*_", "_/_")
_PASS_ON_ARGUMENTS = ("_[_]", "_+_", "_?_:_", "dyn")


def parsed(serialized: bytes) -> Node:
    packed: Any = GetMessageClass(_TREE.FindMessageTypeByName("Packed")).FromString(serialized)
    return packed.checked.root


def trace(node: Node, variables: Mapping[str, Sequence[Usage]]) -> Sequence[Usage]:
    """Note each field that an expression reads. Gives the fields that its value may come from."""
    if node.HasField("variable"):
        return variables.get(node.variable.name, ())
    if node.HasField("select"):
        return [owner.read(node.select.field) for owner in trace(node.select.owner, variables)]
    if node.HasField("loop"):
        _require_plain_entries(node.loop.over)
        entries = trace(node.loop.over, variables)
        inner = {**variables, node.loop.variable: entries, node.loop.gathered: ()}
        return trace(node.loop.step, inner)
    sources = list(dict.fromkeys(s for child in _children(node) for s in trace(child, variables)))
    if not node.HasField("call"):
        return sources
    _check_operands(node.call, sources)
    return sources if node.call.function in _PASS_ON_ARGUMENTS else ()


def patterns(root: Node) -> Iterator[str]:
    """The regular expressions that are written out in an expression."""
    for node in _all(root):
        if node.call.function == "matches":
            yield from _texts(node.call.arguments[-1:])


def _check_operands(call: Node, sources: Sequence[Usage]) -> None:
    for source in sources:
        if call.function in _COMPARISONS and source.subject:
            message = f"it compares a whole {source.subject} or a list of them"
            raise Refused.because("define/compare", message, "compare `.id`, or `.size()`")
        has_whole_number = any(each.constant.HasField("whole") for each in call.arguments)
        if call.function in _ARITHMETIC and source.type == "number" and has_whole_number:
            message = f"it mixes `{source.name}` with a whole number, which CEL does not allow"
            raise Refused.because("define/type", message, "write 2.0 for 2")
    for text in _texts(call.arguments) if call.function in _COMPARISONS else ():
        mistakes = [problem for source in sources if (problem := source.mistake_in(text))]
        if mistakes and len(mistakes) == len(sources):
            raise Refused(mistakes[0])


def _require_plain_entries(over: Node) -> None:
    """If a loop's variable could hold a built value, each further loop could double its size."""
    for node in _all(over):
        entries = _children(node) if node.HasField("list") or node.HasField("table") else ()
        for entry in entries:
            while entry.HasField("select"):
                entry = entry.select.owner
            if not (entry.HasField("constant") or entry.HasField("variable")):
                message = "it loops over values that it has computed"
                raise Refused.because("define/cost", message, "compute them inside the loop")


def _texts(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if node.constant.HasField("text"):
            yield node.constant.text
        yield from _texts(node.list.entries)


def _all(node: Node) -> Iterator[Node]:
    yield node
    for child in _children(node):
        yield from _all(child)


def _children(node: Node) -> list[Node]:
    if node.HasField("select"):
        return [node.select.owner]
    if node.HasField("call"):
        return [*[node.call.target] * node.call.HasField("target"), *node.call.arguments]
    if node.HasField("loop"):
        return [node.loop.over, node.loop.step]
    parts = (part for entry in node.table.entries for part in (entry.key, entry.value))
    return [*node.list.entries, *parts]
