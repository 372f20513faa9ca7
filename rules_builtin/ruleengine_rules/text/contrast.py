"""Text that is hard to tell from what lies behind it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ruleengine import (
    Box,
    Diagram,
    Element,
    Example,
    Finding,
    Item,
    Labels,
    Lettering,
    Measured,
    NotJudged,
    NotSupplied,
    Outcome,
    Paint,
    Point,
    Profile,
    Run,
    SetStyle,
    Severity,
    listed,
    rule,
)
from ruleengine.reading.colors import blended
from ruleengine.testing import element, sketch

from .colors import (
    contrast,
    hex_colors,
    legible_in,
    luminance,
    nearest_legible,
    page_color,
    palette_of,
)

# WCAG calls text large from 18 points, or from 14 in bold. A point is 4/3 of a pixel.
_LARGE = 24
_LARGE_BOLD = 18.66
# Contrast ratios for ordinary text, and for large.
_AA = 4.5, 3
_LEGIBLE = 2, 1.6  # White on the stock orange of cloud diagrams has 2.14, and reads well.
_VISIBLE = 1.3, 1.15
_DARK = 0.1  # The luminance of #595959. The ratio overstates the contrast of darker pairs.
_RANKS = "info", "warning", "error"
_SAME_HUE = 48  # Of 255, in each channel. Red on a grey of the same brightness is still seen.

Shades = frozenset[str]
"""The colours that may be behind a run: two for a gradient, and none if they are not known."""


def _white_on(fill: str) -> Diagram:
    lettering = Lettering((Run(Box(-17, -7, 34, 14), 12, "#FFFFFF"),))
    label = {"label_box": Box(28, 13, 34, 14), "lettering": lettering}
    return sketch(Billing=element(0, 0, 90, 40, paint=Paint(fill), **label))


@rule(
    "low-contrast",
    severity="warning",
    family="text",
    fires=[_white_on("#CCCCCC"), Example(_white_on("#999999"), {"ratio": 4.5})],
    quiet=[_white_on("#666666"), Example(_white_on("#999999"), {"ratio": 2})],
)
def low_contrast(
    labels: Labels,
    profile: Profile,
    *,
    ratio: float | None = None,
    large_ratio: float | None = None,
) -> Iterator[Outcome]:
    """Text is too close in colour to its background.

    The severity depends on the WCAG contrast ratio. Large text has slightly lower limits.

    - Under 1.3, with a similar hue, the text is nearly invisible. That is an error.
    - Under 2, it is hard to read. That is a warning.
    - Under 4.5, it is legible but misses WCAG level AA. That is information, or a warning under the
      profile `accessible`.

    The background is worked out at the centre of each run of text, from paint order, opacity and
    label backgrounds. The page is white unless the diagram gives a colour. There is one finding for
    each pair of colours. If `off-palette` is on, the suggested colour comes from its palette.

    Cannot see: text on a picture, or on a fill that is not known. Text on a gradient is reported
    only if it fails against both ends.

    Options:
        ratio: The minimum contrast for ordinary text, in place of 4.5. If you set either option,
            text that misses its minimum is at least a warning.
        large_ratio: The minimum for text of size 24 and up, or 18.66 in bold, in place of 3.
    """
    if not any(run.color for run in labels.runs):
        raise NotSupplied("no label's colour is known")
    failing: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    worst: dict[tuple[str, str], Severity] = defaultdict(lambda: "info")
    is_required = (ratio, large_ratio) != (None, None) or labels.geometry.diagram.formal
    mildest: Severity = "warning" if is_required else "info"
    least = _AA[0] if ratio is None else ratio, _AA[1] if large_ratio is None else large_ratio
    judged, unknown = set[int](), set[int]()
    for row, run, shades in _backdrops(labels):
        if not (run.color and hex_colors(run.color) and shades):
            unknown.add(row)
            continue
        judged.add(row)
        reached, backdrop = _best_contrast(run.color, shades)
        is_large = run.size >= (_LARGE_BOLD if run.bold else _LARGE)
        if reached < (needed := least[is_large]):
            rows = failing[colors := (run.color.upper(), backdrop)]
            rows[row] = max(needed, rows.get(row, 0))
            severity = _severity(run, *colors, is_large)
            worst[colors] = max(worst[colors], severity, mildest, key=_RANKS.index)
    yield Measured("labels_low_contrast", len(set().union(*failing.values())), of=len(judged))
    if unknown:
        yield NotJudged(
            f"the colours of {len(unknown)} of {len(labels.owners)} labels are not known"
        )
    for colors, rows in failing.items():
        users = [labels.owners[row] for row in rows]
        finding = _finding(users, *colors, max(rows.values()), palette_of(profile))
        # A fix leaves legible text in the colour that its author chose.
        edits = () if worst[colors] == "info" else finding.edits
        yield finding._replace(severity=worst[colors], edits=edits)


def _severity(run: Run, color: str, backdrop: str, is_large: bool) -> Severity:
    """By how hard the text is to read. Text with no letter or digit is only information."""
    reached = contrast(color, backdrop)
    is_dark = max(luminance(color), luminance(backdrop)) < _DARK
    stands_out = (is_large or run.bold) and not is_dark
    if reached >= _LEGIBLE[stands_out] or not any(map(str.isalnum, run.text or "a")):
        return "info"
    channels = zip(bytes.fromhex(color[1:]), bytes.fromhex(backdrop[1:]), strict=True)
    is_same_hue = all(abs(a - b) <= _SAME_HUE for a, b in channels)
    return "error" if is_same_hue and reached < _VISIBLE[is_large] else "warning"


@lru_cache(maxsize=4096)
def _best_contrast(color: str, shades: Shades) -> tuple[float, str]:
    return max((contrast(color, shade), shade) for shade in shades)


def _finding(
    owners: list[Item], color: str, backdrop: str, needed: float, palette: Sequence[str]
) -> Finding:
    reached = math.floor(contrast(color, backdrop) * 100) / 100
    shade = nearest_legible(color, backdrop, needed)
    better = legible_in(palette, shade, backdrop, needed) if palette else shade
    return Finding(
        f"{color} text on {backdrop} has a contrast of {reached:g} and needs {needed:g}: "
        + listed(owners),
        owners,
        f"set the text in {better}" if better else "change the fill: no house colour reads on it",
        {"color": color, "backdrop": backdrop, "ratio": reached, "needed": needed, "use": better},
        box=owners[0].label_box,
        edits=[SetStyle(owner.id, "font-color", better) for owner in owners] if better else [],
        grouped=True,
    )


def _backdrops(labels: Labels) -> Iterator[tuple[int, Run, Shades]]:
    """Each visible run, with its label's row and the colours behind it."""
    geometry, paper = labels.geometry, hex_colors(page_color(labels.geometry.diagram))
    middles, shades = labels.middles.tolist(), [paper] * len(labels.runs)
    owners = labels.run_owners.tolist()
    for run, row in _visible_layers(labels):
        layer = geometry.elements[row]
        shades[run] = _painted_over(shades[run], layer, middles[run], labels.owners[owners[run]])
    page = geometry.diagram.page if geometry.diagram.cropped else None
    for number in np.flatnonzero(labels.read).tolist():
        if page and not page.holds(Box.around(middles[number])):
            continue
        each = labels.runs[number]
        mask = each.background or "none"
        yield owners[number], each, shades[number] if mask == "none" else hex_colors(mask)


def _visible_layers(labels: Labels) -> Iterator[tuple[int, int]]:
    """(run, element row) for the layers behind each run, from the highest opaque one upwards."""
    geometry, (runs, rows) = labels.geometry, labels.layers
    behind = np.flatnonzero(~(geometry.orders[rows] > labels.orders[runs]))
    # Where paint order is not known, the smaller element must be on top for both to show.
    upwards = behind[np.lexsort((-geometry.areas[rows[behind]], geometry.orders[rows[behind]]))]
    runs, rows, heights = runs[upwards], rows[upwards], np.arange(len(upwards))
    solid = geometry.where(lambda e: e.paint.fill != "none" and e.paint.opacity >= 1)[rows]
    floors = np.zeros(len(labels.runs), np.intp)
    np.maximum.at(floors, runs[solid], heights[solid])
    seen = heights >= floors[runs]
    return zip(runs[seen].tolist(), rows[seen].tolist(), strict=True)


def _painted_over(under: Shades, layer: Element, point: Point, owner: Item) -> Shades:
    paint, header = layer.paint, _header_of(layer)
    if "icon" in layer.traits or paint.fill is None:
        return Shades()
    if header and header.holds(Box(*point, 0, 0)):
        # A header has a paint of its own, which is known only as the background of its title.
        return hex_colors(*(run.background for run in layer.lettering.runs))
    if paint.fill == "none":
        return under
    # A symbol of unknown outline is surely behind its own label, but perhaps not behind another.
    if layer.shape == "unknown" and (layer is not owner or layer.lettering.caption):
        return Shades()
    fills = hex_colors(paint.fill, *{paint.gradient} - {None, "none"})
    if paint.opacity >= 1:
        return fills
    blends = (blended(fill, shade, paint.opacity) for shade in under for fill in fills)
    shades = sorted(blends, key=luminance)
    return Shades(shades[:1] + shades[-1:])


def _header_of(layer: Element) -> Box | None:
    area, box = layer.lettering.area, layer.box
    return area if layer.role == "container" and area and box and area.area < box.area / 2 else None
