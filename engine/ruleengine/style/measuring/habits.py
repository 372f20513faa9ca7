"""The colours, fonts or stroke widths that a set of diagrams keeps to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..._model import Item
from .sampling import Learned, Sampling, Table, tidy, why_too_few


def learn_values_in_use(
    option: str, pages: Sequence[Mapping[Any, Sequence[Item]]], sampling: Sampling
) -> Learned:
    """The values in use, the commonest first. `pages` has each diagram's values and their users."""
    spellings: dict[str, Any] = {}
    uses, diagrams = Counter[Any](), Counter[Any]()
    for page in pages:
        for written, users in page.items():
            value = written if isinstance(written, str) else tidy(written)
            value = spellings.setdefault(str(value).casefold(), value)
            uses[value] += len(users)
            diagrams[value] += 1
    evidence: Table = {"n": uses.total()}
    if reason := why_too_few(uses.total(), sampling):
        return Learned({}, evidence | {"withheld": reason})
    # Among a few diagrams, what only one of them uses may still be the style.
    least = 2 if sum(map(bool, pages)) >= max(2, sampling.min_sample) else 1
    kept = [value for value, _ in uses.most_common() if diagrams[value] >= least]
    evidence["uses"] = {str(value): uses[value] for value in kept}
    if strays := {str(value): n for value, n in uses.most_common() if diagrams[value] < least}:
        evidence["strays"] = {"withheld": "each is on one diagram only", "uses": strays}
    return Learned({option: kept} if kept else {}, evidence)
