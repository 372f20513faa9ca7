"""Choosing the edits for each finding, by trying them against their neighbourhood."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from operator import attrgetter
from typing import NamedTuple

from attrs import evolve

from .._edits import DropComments, Edit, Move, SetRoute, SetStyle, Supported, is_supported
from .._model import Diagram, Element, Groupings, Item, Link
from .._problems import Refused
from .._registry import Registry
from .._report import Report, Violation
from ..editing.board import Board, extents
from ..editing.budget import Budget, OutOfWork, size_of
from ..editing.draft import Change
from ..editing.promises import Fault, is_bent
from .harm import spoils, squeezes

Judge = Callable[[Diagram], Sequence[Violation]]

_REACH = 12  # Rules about clearance look this far from an item.
_PROPOSALS_TRIED = 10
_KNOCK_ONS_TRIED = 3
_KNOCK_ON_DEPTH = 2
_KNOCK_ON_ERRORS = 4
_FOR_A_TRIAL, _FOR_A_FINDING = 30, 3  # In units of the budget.


class Step(NamedTuple):
    """The edits that were chosen for one finding."""

    finding: Violation
    edits: tuple[Edit, ...]
    touched: frozenset[str]
    """The ids of all that they change."""
    relies_on: frozenset[str] = frozenset()
    """The ids of the elements that its new routes were planned to end at."""


class _Trial(NamedTuple):
    step: Step
    before: list[Violation]
    after: list[Violation]
    """The findings about the items that it touches."""
    bent: int

    @property
    def new_errors(self) -> list[Violation]:
        known = _identities(self.before)
        return [f for f in self.after if f.severity == "error" and f.identity not in known]

    @property
    def cost(self) -> int:
        """New findings, and straight links that it bends in passing."""
        return len(_identities(self.after) - _identities(self.before)) + self.bent


class Planner:
    """Plans one round of edits on one diagram.

    Args:
        judge: Runs the rules that have a repair, on a part of the diagram.
        supported: The edits that the format can store, as in `Format.edits`.
        banned: The `ban_key` of each step that was taken back, and is not to be tried again.
    """

    def __init__(
        self,
        diagram: Diagram,
        report: Report,
        registry: Registry,
        judge: Judge,
        budget: Budget,
        supported: Supported,
        banned: Collection[Hashable] = (),
    ) -> None:
        self._board, self._registry = Board(diagram, report.ran, budget), registry
        self._judge, self._budget, self._banned = judge, budget, banned
        self._supported = supported
        self._about: dict[str, dict[Fault, Violation]] = defaultdict(dict)
        """The findings of rules with a repair, by subject, kept up to date as edits are made."""
        self._record((), [f for f in report.findings if f.rule in registry.repairs])
        self._reshaped: set[str] = set()
        self._ambiguous = _ids_used_twice(diagram)

    def plan(self, findings: Iterable[Violation]) -> Iterator[Step]:
        """Direct edits come first, then repairs in the order in which they were registered.

        The steps end early if the budget does.
        """
        ranks = {rule: rank for rank, rule in enumerate(self._registry.repairs)}
        for finding in sorted(findings, key=lambda f: ranks.get(f.rule, -1)):
            try:
                yield from filter(None, map(self._step, _parts(finding)))
            except OutOfWork:
                return
            except Exception as error:
                message = f"mending {finding.rule} crashed: {type(error).__name__}: {error}"
                raise Refused.because("internal/repair", message, "turn that rule off") from error

    def _step(self, finding: Violation) -> Step | None:
        if not ((current := self._current(finding)) and (trial := self._best(current))):
            return None
        self._reshaped |= {new.id for old, new in self._keep(trial) if _is_reshaped(old, new)}
        return trial.step

    def _current(self, finding: Violation) -> Violation | None:
        """The finding as it stands now. Edits worked out for boxes that have changed must wait."""
        if finding.rule in self._registry.repairs and finding.subjects and not finding.grouped:
            return self._about[finding.subjects[0]].get(finding.identity)
        restyles = all(isinstance(edit, SetStyle) for edit in finding.edits)
        return finding if restyles or self._reshaped.isdisjoint(finding.subjects) else None

    def _best(self, finding: Violation, depth: int = _KNOCK_ON_DEPTH) -> _Trial | None:
        """The first proposal that costs nothing, or else the cheapest that brings no error.

        One that brings errors can be had with their repairs, if it came before the cheapest.
        """
        trials = []
        for edits in self._proposals(finding):
            if trial := self._try(finding, edits):
                if not trial.cost:
                    return trial
                trials.append(trial)
        best = min((t for t in trials if not t.new_errors), key=attrgetter("cost"), default=None)
        if not depth:
            return best
        harmful = [t for t in takewhile(lambda t: t is not best, trials) if t.new_errors]
        for trial in sorted(harmful, key=attrgetter("cost"))[:_KNOCK_ONS_TRIED]:
            whole = self._with_knock_ons(trial, depth - 1)
            if whole and (best is None or whole.cost < best.cost):
                return whole
        return best

    def _proposals(self, finding: Violation) -> Iterable[Sequence[Edit]]:
        if repair := self._registry.repairs.get(finding.rule):
            return islice(repair(finding, self._board), _PROPOSALS_TRIED)
        return [finding.edits]

    def _with_knock_ons(self, first: _Trial, depth: int) -> _Trial | None:
        """A proposal together with the repairs of the errors that it brings."""
        if len(first.new_errors) > _KNOCK_ON_ERRORS + len(first.step.edits):
            return None
        kept = [(first, self._keep(first))]
        for error in first.new_errors:
            if current := self._current(error):
                if not (trial := self._best(current, depth)):
                    break
                kept.append((trial, self._keep(trial)))
        for trial, changes in reversed(kept):
            self._board.undo(changes)
            self._record(trial.after, trial.before)
        whole = self._try(first.step.finding, [e for trial, _ in kept for e in trial.step.edits])
        return whole if whole and not whole.new_errors else None

    def _try(self, finding: Violation, edits: Sequence[Edit]) -> _Trial | None:
        """What edits would lead to, or None if they are of no use or are not allowed."""
        if not edits or ban_key(edits) in self._banned or not all(map(self._may_make, edits)):
            return None
        changes = self._board.apply(edits)
        try:
            touched = frozenset(change.new.id for change in changes)
            if touched & self._ambiguous or spoils(self._board, changes):
                return None
            rerouted = {edit.link for edit in edits if isinstance(edit, SetRoute)}
            bent = {change.new.id for change in changes if is_bent(*change)}
            tidying = is_tidying(finding, self._registry)
            if tidying and (bent or squeezes(self._board, changes)):
                return None
            before, after = self._findings_around(changes)
        finally:
            self._board.undo(changes)
        anchors = (self._board.anchors.get((link, end)) for link in rerouted for end in (0, -1))
        step = Step(finding, tuple(edits), touched, frozenset(a.element for a in anchors if a))
        trial = _Trial(step, before, after, len(bent - rerouted))
        # A rule without a repair is not run on the neighbourhood, so its edits are taken on trust.
        is_trusted = finding.rule not in self._registry.repairs
        if not (is_trusted or finding.identity in _identities(before) - _identities(after)):
            return None
        gains = not trial.new_errors and len(after) < len(before) + is_trusted
        return trial if gains or finding.severity == "error" else None

    def _may_make(self, edit: Edit) -> bool:
        id = "" if isinstance(edit, DropComments) else edit[0]
        table = self._board.links if hasattr(edit, "link") else self._board.elements
        item = table.get(id) or self._board.links.get(id)
        return is_supported(edit, self._supported) and not (item and "locked" in item.traits)

    def _findings_around(
        self, changes: list[Change[Item]]
    ) -> tuple[list[Violation], list[Violation]]:
        """Those about the items that are drawn differently: before, and now."""
        moved = [new for old, new in changes if _is_reshaped(old, new)]
        if not moved:
            return [], []
        ids = {item.id: None for item in moved}
        before = {key: finding for id in ids for key, finding in self._about[id].items()}
        part = self._neighbourhood(moved, [id for f in before.values() for id in f.subjects])
        found = self._judge(part)
        self._budget.spend(_FOR_A_TRIAL + size_of(part) + _FOR_A_FINDING * len(found))
        # A finding may also live on without the subject that was moved.
        rest = [(f.rule, set(f.subjects)) for f in before.values() if len(f.subjects) > 2]
        after = [
            f
            for f in found
            if not ids.keys().isdisjoint(f.subjects)
            or any(f.rule == rule and subjects > set(f.subjects) for rule, subjects in rest)
        ]
        return list(before.values()), after

    def _neighbourhood(self, items: list[Item], subjects: list[str]) -> Diagram:
        """What lies near these items, with the parents, hosts and ends that explain it."""
        board = self._board
        near = board.near(*(box.grown(_REACH) for item in items for box in extents(item)))
        elements: dict[str, Element] = {}
        links: dict[str, Link] = {}
        waiting: list[str | None] = [*subjects, *(item.id for item in (*items, *near))]
        while waiting:
            if (id := waiting.pop()) in board.elements and id not in elements:
                elements[id] = element = board.elements[id]
                waiting += (element.parent, element.host)
            if id in board.links and id not in links:
                links[id] = link = board.links[id]
                waiting += (link.source, link.target)
        return evolve(
            board.diagram,
            elements=tuple(sorted(elements.values(), key=board.row)),
            links=tuple(sorted(links.values(), key=board.row)),
            groupings=Groupings(),
        )

    def _keep(self, trial: _Trial) -> list[Change[Item]]:
        self._record(trial.before, trial.after)
        return self._board.apply(trial.step.edits)

    def _record(self, gone: Iterable[Violation], found: Iterable[Violation]) -> None:
        for identity in _identities(gone):
            for subject in identity[2]:
                self._about[subject].pop(identity, None)
        for identity, finding in ((each.identity, each) for each in found):
            for subject in finding.subjects:
                self._about[subject][identity] = finding


def _ids_used_twice(diagram: Diagram) -> set[str]:
    items = *diagram.elements, *diagram.links
    uses = Counter((item.id, diagram.separate_link_ids and type(item)) for item in items)
    return {id for (id, _), count in uses.items() if count > 1}


def _identities(findings: Iterable[Violation]) -> set[Fault]:
    return {finding.identity for finding in findings}


def ban_key(edits: Sequence[Edit]) -> Hashable:
    """Where moving an element did harm, moving it a little further is likely to do so too."""
    return edits[0].element if isinstance(edits[0], Move) else tuple(edits)


def is_tidying(finding: Violation, registry: Registry) -> bool:
    """Mending it is a matter of neatness, so it must not cost a straight link or a gap."""
    return finding.severity != "error" or not registry.rules[finding.rule].structural


def _parts(finding: Violation) -> list[Violation]:
    """Where each subject is at fault on its own, each is mended on its own."""
    edits: dict[object, list[Edit]] = defaultdict(list)
    for edit in finding.edits:
        edits[next(iter(edit), None)].append(edit)
    if not (finding.grouped and edits and edits.keys() <= set(finding.subjects)):
        return [finding]
    return [finding._replace(subjects=(str(id),), edits=tuple(own)) for id, own in edits.items()]


def _is_reshaped(old: Item, new: Item) -> bool:
    """It differs in more than its style."""
    return old.style == new.style or extents(old) != extents(new)
