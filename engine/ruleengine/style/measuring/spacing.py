"""The usual gap between neighbours, across and down."""

from collections.abc import Sequence
from statistics import median

from ...inputs.neighbours import Axis, deviation
from .population import SampledDiagram
from .sampling import Learned, Sampling, Table, modes, spread_of, tidy, why_too_few

_AXES: tuple[Axis, Axis] = ("x", "y")
_STEADY_MEDIAN = 38  # With fewer gaps than this, the median is marked as thin.


def learn_gaps(members: Sequence[SampledDiagram], sampling: Sampling) -> Learned:
    evidence: Table = {"rule": sampling.rule}
    gaps, tolerances = {}, {}
    for axis in _AXES:
        found = [gap_lengths(member, axis, sampling) for member in members]
        apart = [[length for length in lengths if length] for lengths in found]
        summary = evidence[axis] = _summary(members, apart, sampling)
        summary["touching"] = sum(lengths.count(0) for lengths in found)
        if "withheld" not in summary:
            usual = round(summary["median"])
            summary |= spread_of([deviation(gap, usual) for own in apart for gap in own])
        if "withheld" not in summary:
            gaps[axis], tolerances[axis] = usual, summary["tolerance"]
    return Learned({"gaps": gaps, "tolerances": tolerances} if gaps else {}, evidence)


def gap_lengths(member: SampledDiagram, axis: Axis, sampling: Sampling) -> list[float]:
    gaps = member.neighbours.gaps(axis, sampling.rule, sampling.endpoints, sampling.min_overlap)
    return [gap.length for gap in gaps]


def gives_a_gap(member: SampledDiagram, sampling: Sampling) -> bool:
    return any(any(gap_lengths(member, axis, sampling)) for axis in _AXES)


def _summary(
    members: Sequence[SampledDiagram], apart: Sequence[Sequence[float]], sampling: Sampling
) -> Table:
    lengths, counts = [length for own in apart for length in own], list(map(len, apart))
    if not lengths:
        return {"n": 0, "withheld": "there were no neighbours"}
    commonest, count = modes(lengths)
    most = max(counts)
    largest, share = members[counts.index(most)].page.title, most / len(lengths)
    summary: Table = {"n": len(lengths), "median": tidy(median(lengths)), "count": count}
    if len(commonest) == 1:
        summary["mode"] = tidy(commonest[0])
    else:
        summary["tied_modes"] = sorted(map(tidy, commonest))
    summary["diagrams"] = sum(map(bool, counts))
    summary["largest"] = {"diagram": largest, "count": most, "share": round(share, 2)}
    if reason := why_too_few(len(lengths), sampling):
        summary["withheld"] = reason
    elif share > sampling.max_diagram_share:
        summary["withheld"] = f"concentrated: {most} of {len(lengths)} come from {largest}"
    elif len(lengths) < _STEADY_MEDIAN:
        summary["thin"] = True
    return summary
