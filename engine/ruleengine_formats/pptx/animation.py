"""Which shapes an animation brings in, and which it takes away."""

from typing import NamedTuple

from ruleengine.reading.drawingml import find
from ruleengine.reading.xml import Node


class Animation(NamedTuple):
    """Each holds the ids that the file gives to shapes or to groups."""

    entering: set[str]
    """They are not in their place when the slide first shows."""
    leaving: set[str]
    """They are gone when it has played to its end."""


def animation_of(slide: Node) -> Animation:
    found, timing = Animation(set(), set()), find(slide, "timing")
    for effect in () if timing is None else timing.iter("{*}cTn"):
        if (kind := effect.get("presetClass")) not in ("entr", "exit", "path"):
            continue
        # A target with children is one paragraph, or another part of its shape.
        targets = {node.get("spid", "") for node in effect.iter("{*}spTgt") if not len(node)}
        if kind == "exit":
            found.leaving.update(targets)
        else:
            found.entering.update(targets)
            found.leaving.difference_update(targets if kind == "entr" else ())
    return found
