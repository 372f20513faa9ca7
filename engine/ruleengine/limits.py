"""Sizes past which an input is refused. Each is far above anything in the public corpus."""

from ._problems import Refused

FILE_BYTES = 256 * 2**20
EXPANDED_BYTES = 128 * 2**20
ITEMS = 200_000
NESTING = 1_000
COORDINATE = 1e9


def enforce(amount: float, limit: float, what: str) -> None:
    if amount > limit:
        message = f"{what} is past the limit of {limit:,.0f}"
        raise Refused.because("input/limit", message, "split the diagram, or check the file")
