"""The usual gap between neighbours, across and down."""

from collections.abc import Sequence
from statistics import median

from ...inputs.arrangement import Axis, deviation
from .population import Member
from .sampling import Learnt, Sampling, Table, modes, tidy, tolerance_for, too_few

_AXES: tuple[Axis, Axis] = ("x", "y")
_STEADY_MEDIAN = 38  # With fewer gaps than this, the median is marked as thin.


def learn_gaps(members: Sequence[Member], sampling: Sampling) -> Learnt:
    evidence: Table = {"rule": sampling.rule}
    gaps, tolerances = {}, {}
    for axis in _AXES:
        found = [lengths_on(member, axis, sampling) for member in members]
        apart = [[length for length in lengths if length] for lengths in found]
        summary = evidence[axis] = _summary(members, apart, sampling)
        summary["touching"] = sum(lengths.count(0) for lengths in found)
        if "withheld" not in summary:
            usual = gaps[axis] = round(summary["median"])
            tolerances[axis] = tolerance_for([deviation(g, usual) for own in apart for g in own])
    return Learnt({"gaps": gaps, "tolerances": tolerances} if gaps else {}, evidence)


def lengths_on(member: Member, axis: Axis, sampling: Sampling) -> list[float]:
    gaps = member.arrangement.gaps(axis, sampling.rule, sampling.endpoints, sampling.min_overlap)
    return [gap.length for gap in gaps]


def gives_a_gap(member: Member, sampling: Sampling) -> bool:
    return any(any(lengths_on(member, axis, sampling)) for axis in _AXES)


def _summary(
    members: Sequence[Member], apart: Sequence[Sequence[float]], sampling: Sampling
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
    if reason := too_few(len(lengths), sampling):
        summary["withheld"] = reason
    elif share > sampling.max_diagram_share:
        summary["withheld"] = f"concentrated: {most} of {len(lengths)} come from {largest}"
    elif len(lengths) < _STEADY_MEDIAN:
        summary["thin"] = True
    return summary
