"""Choosing the edits: from a repair of the whole page, and then for each finding that is left."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from math import inf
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
from .harm import breaks_a_promise, covers_text, narrows_a_gap

LocalJudge = Callable[[Diagram], Sequence[Violation]]

_REACH = 12  # Rules about clearance look this far from an item.
_PROPOSALS_TRIED = 10
_WORK_PER_TRIAL, _WORK_PER_FINDING = 30, 3  # In units of the budget.


class Step(NamedTuple):
    """Edits that stand or fall together."""

    findings: tuple[Violation, ...]
    """What the edits should mend. Empty for a step that only makes way for other steps."""
    edits: tuple[Edit, ...]
    touched: frozenset[str]
    """The ids of all that they change."""
    relies_on: frozenset[str]
    """The ids of the elements that its new routes were planned to end at."""
    is_tidying: bool = False
    """It only makes things neater, so it may not bend a straight link or narrow a gap."""


class Planner:
    """Plans one round of edits on one diagram.

    Args:
        judge: Runs the rules that look only at things near each other, on a part of the diagram.
        supported: The edits that the format can store, as in `Format.edits`.
        banned: The `ban_key` of each step that was taken back, and is not to be tried again.
    """

    def __init__(
        self,
        diagram: Diagram,
        report: Report,
        registry: Registry,
        judge: LocalJudge,
        budget: Budget,
        supported: Supported,
        banned: Collection[Hashable] = (),
    ) -> None:
        self._board = Board(diagram, report.ran, budget, self._allows)
        self._registry, self._judge, self._budget = registry, judge, budget
        self._supported, self._banned = supported, banned
        self._reshaped: set[str] = set()
        self._duplicate_ids = _ids_used_twice(diagram)

    def plan(self, findings: Sequence[Violation]) -> Iterator[Step]:
        """A page repair goes first, then direct edits, then the repairs of single findings.

        The steps end early if the budget does.
        """
        registry = self._registry
        ranks = {rule: rank for rank, rule in enumerate(registry.repairs)}
        single = (f for f in findings if f.rule in ranks or not registry.has_repair(f.rule))
        with suppress(OutOfWork):
            yield from self._page_steps([f for f in findings if f.rule not in ranks])
            for finding in sorted(single, key=lambda f: ranks.get(f.rule, -1)):
                with _refusing_on_crash(finding.rule):
                    yield from filter(None, map(self._best_step, _split_by_subject(finding)))

    def _page_steps(self, findings: Sequence[Violation]) -> Iterator[Step]:
        """The steps of the first page repair that yields any."""
        for repair, rules in self._registry.page_repairs.items():
            own = [
                f
                for f in findings
                if f.rule in rules and self._duplicate_ids.isdisjoint(f.subjects)
            ]
            about = defaultdict(list)
            for finding in own:
                for subject in finding.subjects:
                    about[subject].append(finding)
            with _refusing_on_crash(own[0].rule if own else ""):
                for edits in filter(self._allows, repair(own, self._board) if own else ()):
                    changes = self._board.apply(edits)
                    if self._is_forbidden(changes):
                        self._board.undo(changes)
                        continue
                    mended = {f.identity: f for _, new in changes for f in about[new.id]}
                    yield self._record_step(tuple(mended.values()), edits, changes)
            if self._reshaped:
                return

    def _best_step(self, finding: Violation) -> Step | None:
        """The first proposal that costs nothing, or else the cheapest. It brings no error."""
        restyles = finding.edits and all(isinstance(edit, SetStyle) for edit in finding.edits)
        if not (restyles or self._reshaped.isdisjoint(finding.subjects)):
            return None  # It was found on boxes that have since changed, so it must wait.
        repair = self._registry.repairs.get(finding.rule)
        proposals = repair(finding, self._board) if repair else [finding.edits]
        least, best = inf, None
        for edits in filter(self._allows, islice(proposals, _PROPOSALS_TRIED)):
            if (cost := self._cost(finding, edits)) < least:
                least, best = cost, edits
            if not least:
                break
        if best is None:
            return None
        step = self._record_step((finding,), best, self._board.apply(best))
        return step._replace(is_tidying=self._is_tidying(finding))

    def _cost(self, finding: Violation, edits: Sequence[Edit]) -> float:
        """How many findings edits would bring about. Infinite if they are of no use or do harm."""
        with self._board.trying(edits) as changes:
            if self._is_forbidden(changes) or covers_text(self._board, changes):
                return inf
            bends_a_link = any(is_bent(*change) for change in changes)
            is_untidy = bends_a_link or narrows_a_gap(self._board, changes)
            if is_untidy and self._is_tidying(finding):
                return inf
            moved = [change for change in changes if _is_reshaped(*change)]
            after = self._faults_around([new for _, new in moved])
        new = after and after - self._faults_around([old for old, _ in moved])
        if finding.identity in after or any(severity == "error" for _, severity, _ in new):
            return inf
        return len(new) if finding.severity == "error" or not new else inf

    def _is_tidying(self, finding: Violation) -> bool:
        return finding.severity != "error" or not self._registry.rules[finding.rule].structural

    def _allows(self, edits: Sequence[Edit]) -> bool:
        return (
            bool(edits) and ban_key(edits) not in self._banned and all(map(self._may_make, edits))
        )

    def _may_make(self, edit: Edit) -> bool:
        id = "" if isinstance(edit, DropComments) else edit[0]
        table = self._board.links if hasattr(edit, "link") else self._board.elements
        item = table.get(id) or self._board.links.get(id)
        is_locked = id in self._duplicate_ids or (item and "locked" in item.traits)
        return is_supported(edit, self._supported) and not is_locked

    def _is_forbidden(self, changes: Sequence[Change[Item]]) -> bool:
        return any(new.id in self._duplicate_ids for _, new in changes) or breaks_a_promise(
            self._board, changes
        )

    def _record_step(
        self, findings: tuple[Violation, ...], edits: Sequence[Edit], changes: list[Change[Item]]
    ) -> Step:
        self._reshaped |= {new.id for old, new in changes if _is_reshaped(old, new)}
        rerouted = (edit.link for edit in edits if isinstance(edit, SetRoute))
        anchors = (self._board.anchors.get((link, end)) for link in rerouted for end in (0, -1))
        touched = frozenset(new.id for _, new in changes)
        return Step(findings, tuple(edits), touched, frozenset(a.element for a in anchors if a))

    def _faults_around(self, items: list[Item]) -> set[Fault]:
        """The faults that involve these items, as the board stands now."""
        if not items:
            return set()
        found = self._judge(part := self._neighbourhood(items))
        self._budget.spend(_WORK_PER_TRIAL + size_of(part) + _WORK_PER_FINDING * len(found))
        ids = {item.id for item in items}
        return {finding.identity for finding in found if not ids.isdisjoint(finding.subjects)}

    def _neighbourhood(self, items: list[Item]) -> Diagram:
        """What lies near these items, with the parents, hosts and ends that explain it."""
        board = self._board
        near = board.near(*(box.grown(_REACH) for item in items for box in extents(item)))
        elements: dict[str, Element] = {}
        links: dict[str, Link] = {}
        waiting: list[str | None] = [item.id for item in (*items, *near)]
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


@contextmanager
def _refusing_on_crash(rule: str) -> Iterator[None]:
    try:
        yield
    except OutOfWork:
        raise
    except Exception as error:
        message = f"mending {rule} crashed: {type(error).__name__}: {error}"
        raise Refused.because("internal/repair", message, "turn that rule off") from error


def _ids_used_twice(diagram: Diagram) -> set[str]:
    items = *diagram.elements, *diagram.links
    uses = Counter((item.id, diagram.separate_link_ids and type(item)) for item in items)
    return {id for (id, _), count in uses.items() if count > 1}


def ban_key(edits: Sequence[Edit]) -> Hashable:
    """What bans edits that did harm. For a lone move, all moves of that element are banned."""
    first, *rest = edits
    return first.element if isinstance(first, Move) and not rest else tuple(edits)


def _split_by_subject(finding: Violation) -> list[Violation]:
    """One finding for each subject of a grouped finding, so that each is mended on its own."""
    edits: dict[object, list[Edit]] = defaultdict(list)
    for edit in finding.edits:
        edits[next(iter(edit), None)].append(edit)
    if not (finding.grouped and edits and edits.keys() <= set(finding.subjects)):
        return [finding]
    return [finding._replace(subjects=(str(id),), edits=tuple(own)) for id, own in edits.items()]


def _is_reshaped(old: Item, new: Item) -> bool:
    """It differs in more than its style."""
    return old.style == new.style or extents(old) != extents(new)
