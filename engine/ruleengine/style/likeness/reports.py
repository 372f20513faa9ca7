"""Rankings, search hits and trials, as data fit for JSON."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

import attrs

from ..._problems import Refused
from ...files.source import Source
from .evaluation import VERDICTS, Trial
from .fingerprint import Fingerprint
from .library import Ranked

if TYPE_CHECKING:
    from .retrieval import Hit

_CUTS = (60, 70, 80, 82, 85, 90)
_BANDS = ("under 60", "60-70", "70-80", "80-82", "82-85", "85-90", "90 and over")


def fingerprint_data(fingerprint: Fingerprint) -> dict[str, Any]:
    fields = attrs.asdict(fingerprint, recurse=False, filter=lambda field, _: field.repr is True)
    return {k: sorted(v) if isinstance(v, frozenset) else v for k, v in fields.items()}


def ranked_data(ranked: Ranked) -> dict[str, Any]:
    return {"reference": ranked.template.path, **ranked.likeness._asdict()}


def hit_data(hit: "Hit") -> dict[str, Any]:
    title = hit.template.metadata.title
    return {
        "template": hit.template.path,
        "title": title,
        "score": hit.score,
        "reasons": hit.reasons,
    }


def trials_data(trials: Sequence[Trial]) -> dict[str, Any]:
    verdicts = Counter(trial.verdict for trial in trials)
    scores = [trial.score for trial in trials if trial.score is not None]
    baselines = [trial.baseline for trial in trials if trial.baseline is not None]
    bands = Counter(_BANDS[bisect_right(_CUTS, score)] for score in scores)
    return {
        "verdicts": {verdict: verdicts[verdict] for verdict in VERDICTS},
        "bands": {band: bands[band] for band in _BANDS},
        "mean_score": round(fmean(scores), 1) if scores else None,
        "mean_baseline": round(fmean(baselines), 1) if baselines else None,
        "trials": [attrs.asdict(trial) for trial in trials],
    }


def verdicts_in(report: Source) -> dict[str, str]:
    """The class of each target in a saved report of trials."""
    try:
        return {trial["target"]: trial["verdict"] for trial in report.json()["trials"]}
    except (KeyError, TypeError):
        message, fix = "it is no report of trials", "save one with --leave-one-out --format json"
        raise Refused.because("schema/required", message, fix, path=report.path) from None
