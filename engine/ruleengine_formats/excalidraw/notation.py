"""An entry's heads in neutral words, and its style in the format's own."""

from functools import lru_cache
from operator import attrgetter

from ruleengine import Head

from .scene import SceneEntry

_HEADS: dict[str, Head] = {
    "": "none",
    "arrow": "open",
    "triangle": "filled",
    "triangle_outline": "hollow-triangle",
    "diamond": "filled-diamond",
    "diamond_outline": "hollow-diamond",
    "dot": "filled-circle",
    "circle": "filled-circle",
    "circle_outline": "hollow-circle",
    "one": "one",
    "many": "many",
    "one_or_many": "one-or-many",
    "exactly_one": "exactly-one",
    "zero_or_one": "zero-or-one",
    "zero_or_many": "zero-or-many",
}
_STYLE_KEYS = "strokeColor", "backgroundColor", "fillStyle", "strokeStyle", "strokeWidth", "opacity"


def head_of(arrowhead: str) -> Head:
    return _HEADS.get(arrowhead.removeprefix("crowfoot_").removeprefix("cardinality_"), "other")


def raw_style(entry: SceneEntry) -> dict[str, str]:
    return _as_text(attrgetter(*_STYLE_KEYS)(entry))


@lru_cache(maxsize=256)
def _as_text(values: tuple[str | float, ...]) -> dict[str, str]:
    texts = (value if isinstance(value, str) else f"{value:g}" for value in values)
    return dict(zip(_STYLE_KEYS, texts, strict=True))
