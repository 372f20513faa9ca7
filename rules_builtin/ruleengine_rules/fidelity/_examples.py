"""The diagram and the reading that this family's examples vary."""

from typing import Any

from ruleengine import Example, Link
from ruleengine.testing import link, sketch

PAYS = link("shop", "bank", (90, 20), (200, 20))
_SPOTS = {"shop": (0, 0), "bank": (200, 0), "stock": (0, 120), "post": (200, 120)}
_BOXES = {name: (x, y, 90, 40) for name, (x, y) in _SPOTS.items()}
_SHOP, *_OTHERS = (
    {"id": name, "name": name, "rect": [x, y, x + 90, y + 40]} for name, (x, y) in _SPOTS.items()
)


def example(*links: Link, read: dict[str, Any] | None = None, **drawn: Any) -> Example:
    """Four boxes in a square. `read` adds to the reading of the first, and `drawn` redraws any."""
    reading = {
        "precision": 4,
        "color_precision": 8,
        "elements": [_SHOP | (read or {}), *_OTHERS],
        "links": [{"from": "shop", "to": "bank"}],
    }
    return Example(sketch(*links, **_BOXES | drawn), given={"reference": reading})


COPY = example(PAYS)
