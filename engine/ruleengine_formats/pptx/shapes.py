"""The shapes of a slide, a layout or a master in paint order, with what each inherits."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from attrs import define

from ruleengine import limits
from ruleengine.reading import xml
from ruleengine.reading.drawingml import Children, attribute, children, every, find, is_on
from ruleengine.reading.xml import Node

from .frames import Group, Transform, frame_of, group_of

_DRAWN = ("sp", "cxnSp", "pic", "graphicFrame")


class GroupContext(NamedTuple):
    """What a shape takes from the groups round it."""

    groups: tuple[Group, ...] = ()
    """Innermost first."""
    numbers: tuple[str, ...] = ()
    """Their ids in the file, innermost first."""
    hidden: bool = False
    locked: bool = False

    def to_slide(self, frame: Transform) -> Transform:
        for group in self.groups:
            frame = group.to_slide(frame)
        return frame

    def from_slide(self, frame: Transform) -> Transform:
        for group in reversed(self.groups):
            frame = group.from_slide(frame)
        return frame


@define(eq=False)
class SlideShape:
    node: Node
    tag: str
    parts: Children
    """The children of its node."""
    context: GroupContext
    identity: Node | None
    """Its `cNvPr`, with its number and its name."""
    behaviour: Node | None
    """Its `cNvSpPr` or the like, with its locks and its glue."""
    placeholder: Node | None
    style: Children
    properties: list[Children]
    """The children of its `spPr`, and of those that it inherits from."""
    ancestors: Sequence["SlideShape"] = ()
    """The placeholders that it inherits from: the layout's, then the master's."""
    id: str = ""

    @property
    def number(self) -> str:
        return attribute(self.identity, "id")

    @property
    def hidden(self) -> bool:
        return self.context.hidden or is_on(attribute(self.identity, "hidden"))

    @property
    def placeholder_type(self) -> str:
        return "" if self.placeholder is None else self.placeholder.get("type", "obj")

    @property
    def frame(self) -> Transform | None:
        """On the slide."""
        xfrm = self.parts.get("xfrm", self.inherited("xfrm"))
        return None if xfrm is None else self.context.to_slide(frame_of(xfrm))

    def inherited(self, *names: str) -> Node | None:
        """The nearest property that has one of these names."""
        for layer in self.properties:
            for name in names:
                if name in layer:
                    return layer[name]
        return None


def shapes_in(
    tree: Node | None,
    ancestors_of: Callable[[Node], Sequence[SlideShape]] = lambda placeholder: (),
    outermost: GroupContext | None = None,
) -> Iterator[SlideShape]:
    """`ancestors_of` finds what a placeholder inherits from."""
    waiting = [(node, outermost or GroupContext()) for node in reversed(every(tree))]
    while waiting:
        node, context = waiting.pop()
        tag = xml.local_name(node)
        if tag in _DRAWN:
            yield _shape(node, tag, context, ancestors_of)
        elif tag == "grpSp":
            inner = _enclosed(node, context)
            waiting += ((member, inner) for member in reversed(every(node)))
        elif tag == "AlternateContent":
            # Read the fallback branch. It is locked, since a fix would have to change every branch.
            branch = every(node)[-1] if every(node) else None
            locked = context._replace(locked=True)
            waiting += ((member, locked) for member in reversed(every(branch)))


def has_lock(behaviour: Node | None, lock: str) -> bool:
    return any(is_on(node.get(lock)) for node in every(behaviour))


def _shape(
    node: Node,
    tag: str,
    context: GroupContext,
    ancestors_of: Callable[[Node], Sequence[SlideShape]],
) -> SlideShape:
    parts = children(node)
    non_visual = children(next((child for name, child in parts.items() if name[:2] == "nv"), None))
    identity, placeholder = non_visual.pop("cNvPr", None), find(non_visual.pop("nvPr", None), "ph")
    ancestors = () if placeholder is None else ancestors_of(placeholder)
    return SlideShape(
        node,
        tag,
        parts,
        context,
        identity,
        next(iter(non_visual.values()), None),
        placeholder,
        children(parts.get("style")) or next((a.style for a in ancestors if a.style), {}),
        [children(parts.get("spPr")), *(ancestor.properties[0] for ancestor in ancestors)],
        ancestors,
    )


def _enclosed(group: Node, outer: GroupContext) -> GroupContext:
    limits.enforce(len(outer.numbers) + 1, limits.NESTING, "the nesting of groups")
    identity, xfrm = find(group, "nvGrpSpPr", "cNvPr"), find(group, "grpSpPr", "xfrm")
    return GroupContext(
        outer.groups if xfrm is None else (group_of(xfrm), *outer.groups),
        (attribute(identity, "id"), *outer.numbers),
        outer.hidden or is_on(attribute(identity, "hidden")),
        outer.locked or has_lock(find(group, "nvGrpSpPr", "cNvGrpSpPr"), "noMove"),
    )
