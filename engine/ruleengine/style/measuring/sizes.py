"""The usual size of each concept, and of all the rest."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import median

from ..._model import Point
from ...inputs.neighbours import SYMBOLS, Neighbours, deviation, size_key
from .sampling import Learned, Sampling, Table, modes, spread_of, tidy, why_too_few

_DEFAULT = "default"
_FIXED = 0.9
_DOMINANT = 0.5
_PREFIXED = 0.9


def learn_sizes(pages: Sequence[Neighbours], sampling: Sampling) -> Learned:
    samples = defaultdict(list)
    for neighbours in pages:
        for concept, size in zip(neighbours.concepts, neighbours.sizes, strict=True):
            samples[concept].append(size)
    samples.pop("", None)
    concepts = {name: _summary(samples[name], sampling, _DOMINANT) for name in sorted(samples)}
    for summary in concepts.values():
        if "withheld" not in summary and summary["count"] >= _FIXED * summary["n"]:
            summary["fixed"] = True
    boxes = {name: samples[name] for name in concepts if name not in SYMBOLS}
    pool = {name: boxes[name] for name in boxes if "fixed" not in concepts[name]} or boxes
    default = _default(pool, sampling)
    for name in pool:
        if "mode" in default and concepts[name].get("mode") == default["mode"]:
            concepts[name]["agrees_with_default"] = True
    evidence = {_DEFAULT: default, **concepts}
    # The default goes last, since it is asked of the concepts whose own sizes were withheld.
    for names in (concepts, [_DEFAULT]):
        deviations = _deviations(pages, _stated(evidence, "mode"))
        for name in (name for name in names if "withheld" not in evidence[name]):
            evidence[name] |= spread_of(deviations[name])
    options = {"sizes": _stated(evidence, "mode"), "tolerances": _stated(evidence, "tolerance")}
    return Learned(options if options["sizes"] else {}, evidence)


def _stated(evidence: Table, figure: str) -> Table:
    return {name: each[figure] for name, each in evidence.items() if "withheld" not in each}


def common_prefix(pages: Sequence[Neighbours]) -> str:
    """What nearly every element's concept opens with, up to and including its first `_`."""
    concepts = [concept for neighbours in pages for concept in neighbours.concepts if concept]
    prefixes, count = modes([concept[: concept.find("_") + 1] for concept in concepts])
    return prefixes[0] if concepts and count >= _PREFIXED * len(concepts) else ""


def _summary(sizes: Sequence[Point], sampling: Sampling, least_share: float) -> Table:
    commonest, count = modes(sizes)
    summary: Table = {"n": len(sizes)}
    reason = why_too_few(len(sizes), sampling)
    if sizes:
        summary["distinct"] = len(set(sizes))
        summary["median"] = [tidy(median(side)) for side in zip(*sizes, strict=True)]
    if len(commonest) == 1:
        share = count / len(sizes)
        summary |= {"mode": [*map(tidy, commonest[0])], "count": count, "share": round(share, 2)}
        if share < least_share:
            reason = reason or f"the mode is not dominant: {count} of {len(sizes)}"
    else:
        reason = reason or f"no mode: {len(commonest)} sizes tie with {count} each"
    return summary | {"withheld": reason} if reason else summary


def _default(pool: Mapping[str, Sequence[Point]], sampling: Sampling) -> Table:
    summary = _summary([size for sizes in pool.values() for size in sizes], sampling, 0)
    if "mode" in summary and len(pool) > 1:
        mode = tuple(summary["mode"])
        counts = Counter({name: sizes.count(mode) for name, sizes in pool.items()})
        name, count = counts.most_common(1)[0]
        if 2 * count > summary["count"]:
            summary["mostly_from"] = {"concept": name, "count": count}
    return summary


def _deviations(pages: Sequence[Neighbours], sizes: Mapping[str, Point]) -> dict[str, list[float]]:
    """Of the elements that each size will be asked of."""
    deviations = defaultdict(list)
    for neighbours in pages:
        for concept, size, judged in zip(
            neighbours.concepts, neighbours.sizes, neighbours.endpoints, strict=True
        ):
            name = size_key(concept, sizes)
            if judged and name in sizes:
                deviations[name].append(max(map(deviation, size, sizes[name])))
    return deviations
