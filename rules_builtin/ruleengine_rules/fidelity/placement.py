"""Where elements stand and how large they are, once scale and offset are taken out."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ruleengine import Finding, Measured, NotJudged, Outcome, amount, called, listed, rule
from ruleengine.inputs import Floats, Indices

from ._examples import COPY, PAYS, example, staircase
from .overlay import Overlay, exceeds, severity_of

_AXES = (("horizontal", "right of", "left of"), ("vertical", "below", "above"))
# In a mirrored copy every pair is out of order. Past this many, they share a finding.
_MAX_NAMED = 20


@rule(
    "order-inverted",
    severity="error",
    family="fidelity",
    fires=[example(PAYS, stock=(200, 120, 90, 40), post=(0, 120, 90, 40))],
    quiet=[example(PAYS, post=(120, 120, 90, 40))],
)
def order_inverted(overlay: Overlay) -> Iterator[Outcome]:
    """Two elements are swapped or level, where the picture has one clearly before the other.

    It compares centres, left to right and top to bottom, and allows for the reading's precision.
    With a precision of 4 pixels:

    - Two centres that are over 8 apart in the picture must not be level or swapped.
    - Two that are over 4 apart must not be swapped by more than 4.

    Each pair is one finding, and its first subject is the one that is more likely misplaced. An
    element that is out of order with more than 20 others gets a single finding.

    Cannot see: the order of elements that are level in the picture.
    """
    if len(overlay.matches) < 2:
        yield NotJudged(overlay.why_no_fit)
        return
    # Rounding must not make a pair that is exactly `precision` apart count as ordered.
    reach, read = overlay.reading.precision + 1e-6, overlay.read_centres
    ranked = np.sort(read, axis=0).T
    pairs = sum(int(np.searchsorted(line, line - reach).sum()) for line in ranked)
    yield Measured("ordering_pairs_judged", pairs, of=len(read) * (len(read) - 1))
    residuals = overlay.fit.residuals if overlay.fit else np.zeros(len(read))
    if overlay.is_within_precision:
        return
    drawn = (overlay.drawn_centres * (overlay.fit.scale if overlay.fit else 1)).round(6)
    for axis, (direction, *_) in enumerate(_AXES):
        culprits = _inversions(drawn[:, axis], read[:, axis], reach, residuals)
        for row, others in islice(culprits, _MAX_NAMED):
            for group in others[:, None] if len(others) <= _MAX_NAMED else [others]:
                yield _out_of_order(overlay, axis, row, group)
        if more := [overlay.matches[row][1] for row, _ in culprits]:
            message = f"the {direction} order is also wrong for {listed(more)}"
            correction = "check that the diagram is not mirrored, and that its refs are right"
            yield Finding(message, more, correction, {"axis": "xy"[axis]}, grouped=True)


def _out_of_order(overlay: Overlay, axis: int, row: int, others: Indices) -> Finding:
    named = [overlay.matches[each] for each in (row, *others[:_MAX_NAMED])]
    subjects = [element for _, element in named]
    (_, after, before), centres = _AXES[axis], overlay.read_centres[:, axis]
    place = f"{before if centres[row] < centres[others[0]] else after} {called(subjects[1])}"
    rest = f", and is out of order with {len(others) - 1} more" if len(others) > 1 else ""
    return Finding(
        f"{called(subjects[0])} is not {place}, as it is in the picture{rest}",
        subjects,
        f"move {called(subjects[0])} until its centre is {place}",
        {"refs": [entry.id for entry, _ in named], "axis": "xy"[axis], "pairs": len(others)},
    )


def _inversions(
    drawn: Floats, read: Floats, reach: float, residuals: Floats
) -> Iterator[tuple[int, Indices]]:
    """Each row with those that it is out of order with. The worst first; no pair repeats."""

    # How far apart two are read, and how far they must then be drawn the other way.
    cases = (reach, reach), (2 * reach, 0)

    def against(row: int) -> Indices:
        apart = read - read[row]
        swapped = (drawn[row] - drawn) * np.sign(apart)
        return np.flatnonzero(np.any([(abs(apart) > a) & (swapped >= b) for a, b in cases], 0))

    overtaken = (_swapped_rows(way * drawn, way * read, *case) for way in (1, -1) for case in cases)
    suspects = np.unique(np.concatenate(list(overtaken)))
    reported = np.zeros(len(read), bool)
    for row in sorted(suspects.tolist(), key=lambda row: (-len(against(row)), -residuals[row])):
        reported[row], others = True, against(row)
        if len(others := others[~reported[others]]):
            yield row, others


def _swapped_rows(drawn: Floats, read: Floats, reach: float, lead: float) -> Indices:
    """The rows with another that is `reach` before them in the reading but drawn `lead` after."""
    order = np.argsort(read)
    furthest = np.maximum.accumulate(np.append(-np.inf, drawn[order]))
    return np.flatnonzero(furthest[np.searchsorted(read[order], read - reach)] >= drawn + lead)


@rule(
    "position-drift",
    severity="warning",
    family="fidelity",
    fires=[example(PAYS, post=(160, 120, 90, 40)), example(PAYS, post=(210, 120, 90, 40))],
    quiet=[example(PAYS, post=(204, 120, 90, 40))],
)
def position_drift(overlay: Overlay) -> Iterator[Outcome]:
    """An element is in a different position than in the picture.

    The diagram is first scaled and shifted to fit the picture. That fit ignores outliers, so one
    misplaced box does not make the others look wrong. It is a warning if the element is off by more
    than the reading's precision, and an error at three times that.

    Cannot see: rotation. With very few elements, the fit absorbs some of the drift.
    """
    if (fit := overlay.fit) is None:
        yield NotJudged(overlay.why_no_fit)
        return
    limit, count = overlay.reading.precision, len(overlay.matches)
    yield Measured("elements_placed", count, of=len(overlay.reading.elements))
    yield Measured("worst_position_drift", round(float(fit.residuals.max()), 1), of=count)
    moves = ((overlay.read_centres - fit.offset) / fit.scale - overlay.drawn_centres).tolist()
    rows = zip(overlay.matches, fit.residuals.tolist(), moves, strict=True)
    for (entry, element), drift, (dx, dy) in rows:
        if exceeds(drift, limit):
            yield Finding(
                f"{called(element)} is {round(drift, 1):g} pixels from its place in the picture, "
                f"where {round(limit, 1):g} is allowed",
                (element,),
                f"move {called(element)} {_describe_move(dx, dy)}",
                {"ref": entry.id, "drift": round(drift, 3), "limit": limit},
                "warning" if overlay.is_within_precision else severity_of(drift, limit),
                size=drift,
            )


def _describe_move(dx: float, dy: float) -> str:
    steps = (dx, "right" if dx > 0 else "left"), (dy, "down" if dy > 0 else "up")
    return " and ".join(f"{amount(abs(by))} {way}" for by, way in steps if round(by, 1)) or "back"


@rule(
    "size-drift",
    severity="warning",
    family="fidelity",
    fires=[example(PAYS, post=(170, 120, 150, 40)), example(PAYS, post=(190, 120, 110, 40))],
    quiet=[example(PAYS, post=(196, 120, 98, 40))],
)
def size_drift(overlay: Overlay) -> Iterator[Outcome]:
    """An element is wider, narrower, taller or shorter than in the picture.

    The diagram is first scaled to fit the picture, and width and height are checked separately. A
    size depends on two measured edges, so it is a warning if it is off by more than twice the
    reading's precision, and an error at six times.

    Cannot see: an element's shape.
    """
    if (fit := overlay.fit) is None:
        yield NotJudged(overlay.why_no_fit)
        return
    limit, count = 2 * overlay.reading.precision, len(overlay.matches)
    drifts = abs(fit.scale * overlay.drawn_sizes - overlay.read_sizes)
    yield Measured("elements_sized", count, of=len(overlay.reading.elements))
    yield Measured("worst_size_drift", round(float(drifts.max()), 1), of=count)
    for row, axis in np.argwhere(drifts > limit).tolist():
        (entry, element), drift = overlay.matches[row], float(drifts[row, axis])
        side, wanted = ("width", "height")[axis], overlay.read_sizes[row, axis] / fit.scale
        if exceeds(drift, limit):
            yield Finding(
                f"the {side} of {called(element)} is {round(drift, 1):g} pixels off the picture's, "
                f"where {round(limit, 1):g} is allowed",
                (element,),
                f"set the {side} of {called(element)} to {amount(wanted)}",
                {"ref": entry.id, "side": side, "drift": round(drift, 3), "limit": limit},
                "warning" if overlay.is_within_precision else severity_of(drift, limit),
                size=drift,
            )


@rule(
    "aspect-distorted",
    severity="error",
    family="fidelity",
    fires=[
        staircase(step=90),
        example(PAYS, stock=(0, 123, 90, 52), post=(200, 123, 90, 52)),
    ],
    quiet=[staircase(step=50), COPY],
)
def aspect_distorted(overlay: Overlay) -> Iterator[Outcome]:
    """Compared with the picture, the layout is stretched more on one axis than on the other.

    The horizontal and vertical scales may differ by twice the reading's precision, divided by the
    shorter side of the layout. With a precision of 4 and centres that span 400 by 100, that is 8%.

    Cannot see: stretching of a single row or column.
    """
    if (fit := overlay.fit) is None:
        yield NotJudged(overlay.why_no_fit)
        return
    slack = 2 * overlay.reading.precision
    span = float(np.ptp(overlay.read_centres[fit.kept], axis=0).min())
    across, down = (scale or 0 for scale in fit.axis_scales)
    if not exceeds(span, slack):
        yield NotJudged("the elements that fit stand in a single row or column")
    elif min(across, down) <= 0:
        yield NotJudged("one axis is collapsed or mirrored, so it has no scale")
    else:
        ratio, limit = max(across, down) / min(across, down), 1 + slack / span
        yield Measured("aspect_ratio", round(ratio, 3), of=len(fit.kept))
        if exceeds(ratio, limit) and not overlay.is_within_precision:
            long, short = ("wide", "vertical") if across < down else ("tall", "horizontal")
            yield Finding(
                f"the layout is {ratio:.3f} times too {long}, where {limit:.3f} is allowed",
                correction=f"stretch the {short} distances by {ratio:.3f}",
                evidence={"ratio": round(ratio, 3), "limit": round(limit, 3)},
            )
