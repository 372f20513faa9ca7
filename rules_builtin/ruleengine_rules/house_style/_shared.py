"""What the house style rules have in common."""

from collections.abc import Sequence
from typing import Any

from ruleengine import Diagram, Edit, Finding, Item, NotSupplied, listed
from ruleengine.testing import element, sketch

FAMILY = "house-style"


def card(width: float = 90, height: float = 40, **fields: Any) -> Diagram:
    """An example with one element."""
    return sketch(billing=element(0, 0, width, height, **fields))


def require(data: object, what: str) -> None:
    if not data:
        raise NotSupplied(f"the profile gives no {what}")


def shared_fault(
    fault: str, users: Sequence[Item], correction: str, edits: Sequence[Edit] = (), **evidence: Any
) -> Finding:
    """One finding for all the items with the same fault. Each edit fixes one item on its own."""
    message = f"{fault}: {listed(users)}"
    return Finding(message, users, correction, evidence, edits=edits, grouped=True)
