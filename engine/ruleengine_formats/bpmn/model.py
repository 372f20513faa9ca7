"""The semantic half of a BPMN file: what the shapes and edges of its diagrams stand for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeVar

from lxml import etree

from ruleengine.reading.xml import Node, local_name

T = TypeVar("T")
_NOT_PROPERTIES = frozenset({"id", "name", "textFormat"})


class ProcessModel:
    def __init__(self, root: Node) -> None:
        self._by_id: dict[str, Node] = {}
        self.repeated: set[str] = set()
        """Ids that more than one model element claims."""
        for node in root.iter(str(root.tag).replace("definitions", "*")):
            if (name := node.get("id")) and self._by_id.setdefault(name, node) is not node:
                self.repeated.add(name)
        # Signavio gives a called process's id to a global task as well.
        self._by_id |= {own: p for p in root.iterchildren("{*}process") if (own := p.get("id"))}
        self._pools: dict[Node | None, list[Node]] = defaultdict(list)
        for pool in root.iter("{*}participant"):
            self._pools[self.find(pool.get("processRef"))].append(pool)
        # Inner lanes come later in the file than the lanes round them, and so they win.
        self._lanes = {
            self.find(member.text): member.getparent() for member in root.iter("{*}flowNodeRef")
        }
        self.fonts = {
            name: style.find("{*}Font")
            for style in root.iter("{*}BPMNLabelStyle")
            if (name := style.get("id"))
        }
        self.comments = tuple(node.sourceline or 0 for node in root.iter(etree.Comment))

    def find(self, reference: str | None) -> Node | None:
        return resolve(reference, self._by_id)

    def owners(self, node: Node) -> Iterator[Node]:
        """The sub-processes, lanes and pools that a node belongs to, from the inside out."""
        inner = node
        for outer in node.iterancestors():
            if (lane := self._lanes.get(inner)) is not None:
                yield lane
            yield outer
            yield from self._pools.get(outer, ())
            inner = outer

    def ends(self, flow: Node) -> tuple[str | None, str | None]:
        """The references to a flow's ends. A data association has its activity at one end."""
        activity = next((parent.get("id") for parent in flow.iterancestors()), None)
        match local_name(flow):
            case "dataInputAssociation":
                return flow.findtext("{*}sourceRef"), activity
            case "dataOutputAssociation":
                return activity, flow.findtext("{*}targetRef")
        return flow.get("sourceRef"), flow.get("targetRef")

    def handles_error(self, flow: Node) -> bool:
        """Whether a flow leaves an event that catches an error."""
        source = self.find(flow.get("sourceRef"))
        if source is None or local_name(source) != "boundaryEvent":
            return False
        shared = (self.find(each.text) for each in source.iterfind("{*}eventDefinitionRef"))
        definitions = (*source, *(each for each in shared if each is not None))
        return "errorEventDefinition" in map(local_name, definitions)

    def name(self, node: Node) -> str:
        match local_name(node):
            case "textAnnotation":
                text = node.findtext("{*}text")
            case "group":
                category = self.find(node.get("categoryValueRef"))
                text = None if category is None else category.get("value")
            case _:
                text = node.get("name")
        return "\n".join((text or "").strip().splitlines())


def resolve(reference: str | None, by_id: Mapping[str, T]) -> T | None:
    """References are QNames, though some modellers put a colon in the id itself."""
    name = (reference or "").strip()
    return by_id.get(name, by_id.get(name.partition(":")[2]))


def properties(node: Node) -> dict[str, str]:
    """A model element's attributes, extensions included, under their local names."""
    return {
        key.rpartition("}")[2]: value for key, value in node.items() if key not in _NOT_PROPERTIES
    }
