"""What the tools say. An agent pays for every word, so lists are cut, and say by how much."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

from .._fixed import Correction
from .._model import WORST_FIRST, Diagram, Item
from .._problems import Refused
from .._report import Report, Result, Violation
from ..output.description import describe
from ..output.native import as_data

Answer = dict[str, Any]
IMAGES = "images"
"""The key of an answer's PNG files, which are sent beside its text."""

_PICTURES_AT_MOST = 4
_SUBJECTS_AT_MOST = 12
_GEOMETRY = ("id", "name", "parent", "box", "rotation", "label_box", "source", "target", "points")


def truncated(key: str, entries: Sequence[Any], limit: int) -> Answer:
    """The first entries under `key`, with the number that were left out. Nothing if it is empty."""
    return _without_empty({key: entries[:limit], f"more_{key}": max(len(entries) - limit, 0)})


def _without_empty(data: Mapping[str, Any]) -> Answer:
    return {key: value for key, value in data.items() if value}


def verdict(
    result: Result, limit: int, corrections: Sequence[Correction] = (), with_pictures: bool = False
) -> Answer:
    """The findings, worst first, and all that stood in the way of judging."""
    pictures, pins = _pictures(result) if with_pictures else ({}, {})
    findings = list(_findings(result, corrections, pins))
    findings.sort(key=lambda finding: WORST_FIRST.index(finding["severity"]))
    tally = Counter(finding["severity"] for finding in findings)
    entries = (e for report in result.reports for e in report.not_run if e.kind != "not-supplied")
    not_judged = dict[str, dict[str, None]]()  # For each reason, its rules in order and each once.
    for entry in entries:
        not_judged.setdefault(f"{entry.kind}: {entry.reason}", {})[entry.rule] = None
    gaps = [f"{reason} ({', '.join(rules)})" for reason, rules in not_judged.items()]
    return {
        "ok": result.ok,
        "profile": result.profile,
        "diagrams": len(result.reports),
        "errors": tally["error"],
        "warnings": tally["warning"],
        **_without_empty({"waived": sum(len(report.waived) for report in result.reports)}),
        **truncated("findings", findings, limit),
        **truncated("not_judged", gaps, limit),
        **truncated("failures", [str(problem) for problem in result.failures], limit),
        **truncated("unread", [str(problem) for problem in result.unread], limit),
        **pictures,
    }


def _pictures(result: Result) -> tuple[Answer, dict[int, int]]:
    """Pictures of the worst diagrams, and the number of each finding on them, by its `id`."""
    from ..output import png

    reports = sorted(result.reports, key=lambda report: (report.passed, not png.pinned(report)))
    shown = reports[:_PICTURES_AT_MOST]
    try:
        images = [png.picture(report) for report in shown]
    except Refused as refusal:  # A fix has written its file by now, and must still say so.
        return {"no_picture": str(refusal)}, {}
    pins = {id(finding): n for report in shown for n, finding in enumerate(png.pinned(report), 1)}
    indexes = [report.index for report in reports]
    return truncated("pictures", indexes, _PICTURES_AT_MOST) | {IMAGES: images}, pins


def repairs(result: Result, corrections: Sequence[Correction], limit: int) -> Answer:
    """What a fix mended, and what it leaves to be done by hand."""
    mended = [f"{f.rule}: {f.message}" for each in corrections for f in each.mended]
    suggested = [
        f"{report.name or report.path}: {sentence}"
        for report, each in zip(result.reports, corrections, strict=True)
        for sentence in each.suggestions
    ]
    return truncated("mended", mended, limit) | truncated("suggestions", suggested, limit)


def _findings(
    result: Result, corrections: Sequence[Correction], pins: Mapping[int, int]
) -> Iterator[Answer]:
    for number, report in enumerate(result.reports):
        place = _place(report) if len(result.reports) > 1 else {}
        for at, finding in enumerate(report.findings):
            entry = place | _without_empty({"pin": pins.get(id(finding))}) | _finding(finding)
            if corrections:
                yield entry | {"remains": corrections[number].reasons[at]}
            else:
                yield entry | _without_empty({"fixable": finding.fixable})


def _place(report: Report) -> Answer:
    return _without_empty({"path": report.path}) | {"diagram": report.index}


def _finding(finding: Violation) -> Answer:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        **_without_empty({"correction": finding.correction, "line": finding.line}),
        **truncated("subjects", finding.subjects, _SUBJECTS_AT_MOST),
    }


def signature(result: Result) -> str:
    """Equal for two results with the same findings. Empty if none calls for a correction."""
    if all(finding.severity == "info" for finding in result.findings):
        return ""
    return sha256("".join(report.signature for report in result.reports).encode()).hexdigest()


def words(diagram: Diagram, limit: int) -> Answer:
    return truncated("lines", [line for line in describe(diagram).splitlines() if line], limit)


def geometry(diagram: Diagram, ids: Collection[str], limit: int) -> Answer:
    answer: Answer = {}
    for key, items in (("elements", diagram.elements), ("links", diagram.links)):
        answer |= truncated(key, [item for item in items if not ids or item.id in ids], limit)
        if key in answer:
            answer[key] = list(map(_geometry_of, answer[key]))
    return answer


def _geometry_of(item: Item) -> Any:
    return _rounded(
        as_data(_without_empty({name: getattr(item, name, None) for name in _GEOMETRY}))
    )


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_rounded(part) for part in value]
    return round(value, 1) if isinstance(value, float) else value
