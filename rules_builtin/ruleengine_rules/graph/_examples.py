"""The diagram and the expected graph that this family's examples vary."""

from typing import Any

from ruleengine import Example, Link
from ruleengine.testing import link, sketch

PAYS = link("shop", "bank", (90, 20), (160, 20), name="pays")
EDGE = {"source": "shop", "target": "bank", "meaning": "pays", "evidence": "E1"}
_GRAPH = {"nodes": ["shop", "bank"], "edges": [EDGE], "evidence": {"E1": "checkout.py: pay"}}


def example(*links: Link, boxes: dict[str, Any] | None = None, **graph: Any) -> Example:
    """`boxes` adds to the diagram or redraws a box. Other keywords change the expected graph."""
    drawn = {"shop": (0, 0, 90, 40), "bank": (160, 0, 90, 40)} | (boxes or {})
    return Example(sketch(*links, **drawn), given={"expect": _GRAPH | graph})


AGREEING = example(PAYS)
