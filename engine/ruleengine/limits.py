"""Sizes past which an input is refused, far above those of real files: see docs/limits.md."""

from collections.abc import Mapping

from ._problems import Refused

PASSED = "input/limit"

FILE_BYTES = 256 * 2**20
EXPANDED_BYTES = 64 * 2**20
PARTS = 4_000_000
"""The tags and attributes of XML, or the values of JSON. Parsed, each takes over 100 bytes."""
DIAGRAMS = 10_000
ITEMS = 200_000
MODEL_ITEMS = 1_000_000
"""On all the views of a model, which show the same things again and again."""
CHARACTERS = 20_000_000
"""Of one file's labels and styles, less the pictures and the fonts that they carry."""
LABEL_CHARACTERS = 1_000_000
PATH_CHARACTERS = 8_000_000
SHEET_CHARACTERS = 2_000_000
SELECTOR_TESTS = 10_000_000
COPIED = 400_000
"""The points and letters that SVG's `use` may add. An element counts as five."""
TRACED = 4_000_000
"""The rows and the points on curves that Visio's shapes have, or inherit from masters."""
NESTING = 1_000
GROUP_NESTING = 100
COORDINATE = 1e9
RENDER_SECONDS = 60
"""For one run of a tool under `--render`."""


def enforce(amount: float, limit: float, what: str) -> None:
    if amount > limit:
        message = f"{what} is past the limit of {limit:,.0f}"
        raise Refused.because(PASSED, message, "split the diagram, or check the file")


def enforce_parts(data: bytes, marks: Mapping[bytes, float]) -> None:
    """Count a document's parts before it is parsed, by the share of one that each mark shows."""
    if len(data) > PARTS:
        count = sum(data.count(mark) * share for mark, share in marks.items())
        enforce(count, PARTS, "the number of tags, attributes or values")


class Tally:
    """A running total that is held to a limit."""

    def __init__(self, limit: float, what: str) -> None:
        self._total, self._limit, self._what = 0, limit, what

    def add(self, amount: int) -> None:
        self._total += amount
        enforce(self._total, self._limit, self._what)
