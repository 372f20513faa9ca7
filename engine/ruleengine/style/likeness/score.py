"""The likeness of a candidate to a reference: a weighted mean of dimensions, out of 100.

The dimensions other than `layout`, and their weights, are those of marianfoo/btp-drawio-skill.
"""

from collections.abc import Iterator, Mapping, Set
from typing import Any, NamedTuple, Self

import numpy as np

from ..._profile import Profile
from ..._registry import Registry
from ...inputs.looks import hex_color
from ...output.terminal import some
from .fingerprint import Fingerprint
from .layout import agreement

WEIGHTS = {
    "layout": 6,  # Enough that the right parts in the wrong places stay well under 90.
    "canvas": 1,
    "page_bg": 1.5,
    "zones": 1.5,
    "zone_depth": 1,
    "icons": 1.5,
    "external_images": 0.5,
    "edges": 1,
    "vertices": 0.5,
    "pills": 0.5,
    "pill_vocab": 1.5,
    "palette": 1.5,
    "edge_palette": 1,
    "fonts": 1,
    "strokes": 0.5,
    "shapes": 1,
    "label_count": 0.5,
    "label_tokens": 2,
    "abs_arc": 0.5,
    "label_bg": 0.5,
    "grid_snap": 1,
}
_FEW_PILLS = 10  # However few there are, one stray term costs no more than a tenth.
_SNAPPED = 0.95
_ON_GRID = 0.01
_DRIFTED = 0.8
_LONGEST_LIST = 6


class Conventions(NamedTuple):
    """What a house style allows, beyond what the reference itself does."""

    vocabulary: frozenset[str] = frozenset()
    backgrounds: frozenset[str] = frozenset()
    grid: float = 10

    @classmethod
    def of(cls, profile: Profile, registry: Registry) -> Self:
        def option(rule: str, name: str) -> Any:
            if (settings := profile.rules.get(rule)) and settings.enabled:
                return settings.options.get(name, registry.rules[rule].options.get(name))
            return None

        return cls(
            frozenset(map(str.casefold, option("off-vocabulary", "terms") or ())),
            frozenset(filter(None, map(hex_color, option("page-background", "colors") or ()))),
            option("off-grid", "grid") or cls().grid,
        )


class Likeness(NamedTuple):
    score: float
    breakdown: Mapping[str, float]
    """Each dimension that applies, from 0 to 1."""
    diffs: tuple[str, ...]


def compare(
    candidate: Fingerprint, reference: Fingerprint, house: Conventions | None = None
) -> Likeness:
    """It is directional: a candidate may be tidier than its reference at no cost."""
    house = house or Conventions()
    found = _similarities(candidate, reference, house)
    parts = {name: float(value) for name, value in found.items() if value is not None}
    mean = np.average(list(parts.values()), weights=[WEIGHTS[name] for name in parts])
    breakdown = {name: round(value, 3) for name, value in parts.items()}
    diffs = tuple(_differences(candidate, reference, house, breakdown))
    return Likeness(round(100 * float(mean), 1), breakdown, diffs)


def _similarities(c: Fingerprint, r: Fingerprint, house: Conventions) -> dict[str, float | None]:
    """None for a dimension that does not apply."""
    return {
        "layout": agreement(c.landmarks, r.landmarks),
        "canvas": c.canvas == r.canvas,
        "page_bg": c.background in {r.background, *house.backgrounds},
        "zones": _ratio(c.zones, r.zones) if c.zones or r.zones else None,
        "zone_depth": _ratio(c.zone_depth, r.zone_depth) if c.zone_depth or r.zone_depth else None,
        "icons": _ratio(c.icons, r.icons),
        "external_images": _share_of_goal(r.external_images, c.external_images),
        "edges": _ratio(c.edges, r.edges),
        "vertices": _ratio(c.vertices, r.vertices),
        "pills": _ratio(len(c.pills), len(r.pills)),
        "pill_vocab": _wording(c, r, house) if c.pills else None,
        "palette": _jaccard(c.palette, r.palette),
        "edge_palette": (
            _jaccard(c.edge_palette, r.edge_palette) if c.edge_palette or r.edge_palette else None
        ),
        "fonts": 1 if c.fonts and c.fonts <= r.fonts else _jaccard(c.fonts, r.fonts),
        "strokes": _jaccard(c.strokes, r.strokes),
        "shapes": _jaccard(c.shapes, r.shapes),
        "label_count": _ratio(len(c.labels), len(r.labels)),
        "label_tokens": _jaccard(c.tokens, r.tokens),
        "abs_arc": 1 if c.absolute_corners == r.absolute_corners else 0.5,
        "label_bg": 1 if c.label_backgrounds == r.label_backgrounds else 0.5,
        "grid_snap": _grid_similarity(_snap_rate(c, house), _snap_rate(r, house)),
    }


def _ratio(one: float, other: float) -> float:
    return _share_of_goal(min(one, other), max(one, other))


def _share_of_goal(value: float, goal: float) -> float:
    return 1 if value >= goal else value / goal


def _jaccard(one: Set[object], other: Set[object]) -> float:
    return _share_of_goal(len(one & other), len(one | other))


def _wording(c: Fingerprint, r: Fingerprint, house: Conventions) -> float:
    return 1 - len(_stray_pills(c, r, house)) / max(len(set(c.pills)), _FEW_PILLS)


def _stray_pills(c: Fingerprint, r: Fingerprint, house: Conventions) -> set[str]:
    """What the candidate's pills say that neither the house style nor the reference's do."""
    return set(c.pills).difference(house.vocabulary, r.pills, [""])


def _snap_rate(file: Fingerprint, house: Conventions) -> float:
    off = np.abs(file.measures - np.round(file.measures / house.grid) * house.grid)
    return float(np.mean(off <= _ON_GRID)) if len(off) else 0


def _grid_similarity(rate: float, wanted: float) -> float:
    """Against a reference that is all on the grid, nearly all is enough."""
    return 1 if wanted >= _SNAPPED and rate >= _SNAPPED * wanted else _share_of_goal(rate, wanted)


def _differences(
    c: Fingerprint, r: Fingerprint, house: Conventions, parts: Mapping[str, float]
) -> Iterator[str]:
    if parts.get("layout", 1) < _DRIFTED:
        yield f"layout: {parts['layout']:.0%} of it lies as in the reference"
    for dimension, what, own, wanted in (
        ("canvas", "canvas", _size(c.canvas), _size(r.canvas)),
        ("page_bg", "background", c.background, r.background),
        ("zone_depth", "zone depth", c.zone_depth, r.zone_depth),
        ("zones", "zones", c.zones, r.zones),
        ("vertices", "elements", c.vertices, r.vertices),
        ("edges", "links", c.edges, r.edges),
        ("icons", "icons", c.icons, r.icons),
        ("external_images", "external images", c.external_images, r.external_images),
    ):
        if parts.get(dimension, 1) < 1:
            yield f"{what}: {own}, against {wanted} in the reference"
    drifted = parts["label_tokens"] < _DRIFTED
    for what, values in (
        ("pills outside the vocabulary", _stray_pills(c, r, house)),
        ("missing link colours", r.edge_palette - c.edge_palette),
        ("added colours", c.palette - r.palette),
        ("added fonts", c.fonts - r.fonts),
        ("added shapes", c.shapes - r.shapes),
        ("missing words", r.tokens - c.tokens if drifted else set()),
        ("added words", c.tokens - r.tokens if drifted else set()),
    ):
        if values:
            yield f"{what}: {_short_list(values)}"
    if parts["grid_snap"] < 1:
        rate, wanted_rate = _snap_rate(c, house), _snap_rate(r, house)
        yield f"on the grid: {rate:.0%}, against {wanted_rate:.0%} in the reference"


def _size(canvas: tuple[float, float] | None) -> str:
    return "{:g} x {:g}".format(*canvas) if canvas else "none"


def _short_list(values: Set[str]) -> str:
    return some(sorted(values), at_most=_LONGEST_LIST)
