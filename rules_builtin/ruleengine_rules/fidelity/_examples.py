"""The diagram and the reading that this family's examples vary."""

from typing import Any

from ruleengine import Example, Link
from ruleengine.testing import link, sketch

PAYS = link("shop", "bank", (90, 20), (200, 20))
_SPOTS = {"shop": (0, 0), "bank": (200, 0), "stock": (0, 120), "post": (200, 120)}
_BOXES = {name: (x, y, 90, 40) for name, (x, y) in _SPOTS.items()}
SHOP = _BOXES["shop"]
_FIRST, *_OTHERS = (
    {"id": name, "name": name, "rect": [x, y, x + 90, y + 40]} for name, (x, y) in _SPOTS.items()
)


def example(*links: Link, read: dict[str, Any] | None = None, **drawn: Any) -> Example:
    """Four boxes in a square. `read` adds to the reading of the first, and `drawn` redraws any."""
    reading = {
        "precision": 4,
        "color_precision": 8,
        "elements": [_FIRST | (read or {}), *_OTHERS],
        "links": [{"from": "shop", "to": "bank"}],
    }
    return Example(sketch(*links, **_BOXES | drawn), given={"reference": reading})


def staircase(step: float) -> Example:
    """Three boxes, each `step` lower than the last. In the reading the step is 50."""
    names = list(enumerate(("shop", "bank", "post")))
    read = [
        {"id": name, "name": name, "rect": [100 * n, 50 * n, 100 * n + 90, 50 * n + 40]}
        for n, name in names
    ]
    drawn = sketch(**{name: (100 * n, step * n, 90, 40) for n, name in names})
    return Example(drawn, given={"reference": {"precision": 4, "elements": read}})


COPY = example(PAYS)
