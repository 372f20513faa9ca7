"""What a baseline records of a finding, and which later findings such an entry accepts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from attrs import frozen

from .._model import WORST_FIRST, Severity
from .._report import Violation
from ..output.terminal import printable

# A defect is much worse once it is half as large again, and more than a nudge explains.
_GROWTH, _NUDGE = 1.5, 5


@frozen
class BaselineEntry:
    rule: str
    severity: Severity
    subjects: tuple[str, ...]
    size: float | None = None
    """How large the defect was, in pixels."""
    stems: tuple[str, ...] = ()
    """The subjects without the numbers that a reader gave to repeats, where that differs."""

    def is_outgrown_by(self, finding: "BaselineEntry") -> bool:
        if self.size is None or finding.size is None:
            return False
        return finding.size > self.size * _GROWTH + _NUDGE

    def is_as_severe_as(self, finding: "BaselineEntry") -> bool:
        return WORST_FIRST.index(self.severity) <= WORST_FIRST.index(finding.severity)


def entries_for(finding: Violation) -> list[BaselineEntry]:
    """Where each subject is at fault on its own, each has an entry of its own."""
    pairs = zip(finding.subjects, finding.stems, strict=False)
    stem_of = {printable(subject): printable(stem) for subject, stem in pairs}
    size = None if finding.size is None else round(float(finding.size), 1)

    def entry(ids: tuple[str, ...]) -> BaselineEntry:
        stems = tuple(stem_of.get(each, each) for each in ids)
        return BaselineEntry(
            finding.rule, finding.severity, ids, size, () if stems == ids else stems
        )

    ids = tuple(sorted(set(map(printable, finding.about))))
    return [entry((each,)) for each in ids] if finding.grouped and ids else [entry(ids)]


class UnclaimedEntries:
    """The entries of one page that no finding has claimed yet."""

    def __init__(self, entries: Iterable[BaselineEntry], at_any_severity: bool = False) -> None:
        self._at_any_severity = at_any_severity
        self._by_subjects: dict[tuple[str, frozenset[str]], list[BaselineEntry]] = defaultdict(list)
        for entry in entries:
            self._by_subjects[_key(entry)].append(entry)

    @property
    def entries(self) -> list[BaselineEntry]:
        return [entry for alike in self._by_subjects.values() for entry in alike]

    def claim(self, findings: Sequence[BaselineEntry]) -> list[BaselineEntry | None]:
        """The entry that stands for each finding, if any does. Each is given out once.

        Entries with the very same subjects go first. What is left may then stand for a finding
        that has lost a subject, as a pile does when a box leaves it, or whose ids were renumbered.
        """
        claimed = [self._take(self._by_subjects.get(_key(each), ()), each) for each in findings]
        by_stem = defaultdict(list)
        for entry in self.entries:
            for stem in _stems(entry):
                by_stem[entry.rule, stem].append(entry)
        for position, finding in enumerate(findings):
            if claimed[position] is None and (stems := _stems(finding)):
                near = min((by_stem[finding.rule, stem] for stem in stems), key=len)
                wider = (entry for entry in near if stems <= _stems(entry))
                claimed[position] = self._take(wider, finding)
        return claimed

    def _take(
        self, candidates: Iterable[BaselineEntry], finding: BaselineEntry
    ) -> BaselineEntry | None:
        free = [
            entry
            for entry in candidates
            if (self._at_any_severity or entry.is_as_severe_as(finding))
            and entry in self._by_subjects[_key(entry)]
        ]
        if not free:
            return None
        best = min(free, key=lambda e: (e.severity != finding.severity, e.is_outgrown_by(finding)))
        self._by_subjects[_key(best)].remove(best)
        return best


def _key(entry: BaselineEntry) -> tuple[str, frozenset[str]]:
    return entry.rule, frozenset(entry.subjects)


def _stems(entry: BaselineEntry) -> Counter[str]:
    return Counter(entry.stems or entry.subjects)
