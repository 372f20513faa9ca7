"""One pass over one diagram: make the planned edits, judge the result, take back what did harm."""

from collections.abc import Generator, Hashable, Iterator, Sequence
from math import dist

from .._edits import Move, Resize
from .._model import Item
from .._report import Violation
from ..editing.ends import detached
from ..editing.promises import breaks_lock, faults, is_bent, is_distorted, meaning
from ..editing.revision import Revision
from .context import FixContext, JudgedPage
from .planning import Step, ban_key

Pass = Generator[list[Step], JudgedPage, tuple[list[Step], JudgedPage]]
"""Yields steps to write, and is sent the page as read back. Returns the kept steps and page."""

_MAX_TRIES = 8
_MAX_TRIES_OVER_BUDGET = 3
_TRIES_WITH_FOLLOW_UP = 2  # In the first tries, a new error is repaired before it is blamed.
_TRIES_WITH_NEW_PLAN = 4


def one_pass(context: FixContext, start: JudgedPage) -> Pass:
    """Plan steps and try them, dropping the harmful ones, until the rest do no harm.

    A format may route a link or wrap a label differently from the plan. So an error that the edits
    cause is first repaired in turn. Only if that fails are they taken back.
    """
    steps = context.plan(start, start.report.findings)
    banned: set[Hashable] = set()
    for tries in range(_MAX_TRIES):
        if not steps or (context.budget.is_spent and tries >= _MAX_TRIES_OVER_BUDGET):
            break
        now = yield steps
        if tries < _TRIES_WITH_FOLLOW_UP and (
            more := context.plan(now, _errors_to_follow_up(start, now, steps), banned)
        ):
            now = yield (steps := steps + more)
        if not (blamed := _harmful_steps(start, now, steps)):
            return steps, now
        banned |= {ban_key(step.edits) for step in blamed}
        steps = _without(steps, blamed)
        # Routes and labels were planned round the boxes as they would have stood.
        moved_boxes = any(isinstance(step.edits[0], Move | Resize) for step in blamed)
        if (moved_boxes or not steps) and tries < _TRIES_WITH_NEW_PLAN:
            steps = context.plan(start, start.report.findings, banned)
    return [], start


def _errors_to_follow_up(
    start: JudgedPage, now: JudgedPage, steps: Sequence[Step]
) -> list[Violation]:
    """The errors that are new, or that a step was meant to mend and did not."""
    excused = faults(start.report.findings) - faults(f for step in steps for f in step.findings)
    return [f for f in now.report.findings if f.severity == "error" and faults([f]) - excused]


def _harmful_steps(start: JudgedPage, now: JudgedPage, steps: list[Step]) -> list[Step]:
    """The steps that broke a promise or mended nothing.

    If some harm cannot be traced to a step, the later half of the steps is blamed.
    """
    if meaning(now.as_read) != meaning(start.as_read) or now.report.crashed > start.report.crashed:
        return steps[len(steps) // 2 :]
    by_id: dict[str, list[Step]] = {}
    for step in steps:
        for name in step.touched:
            by_id.setdefault(name, []).append(step)
    known, left = faults(start.report.findings), faults(now.report.findings)
    harmed = [ids for _, severity, ids in left - known if severity == "error"]
    blamed = [step for step in steps if step.findings and faults(step.findings) <= left]
    for old, new in _before_and_after(start, now):
        own = by_id.get(old.id, [])
        is_optional = own and all(step.is_tidying for step in own)
        if old != new and (
            breaks_lock(old, new) or is_distorted(old, new) or (is_optional and is_bent(old, new))
        ):
            harmed.append((old.id,))
    harmed += detached(start.as_read, now.as_read)
    harmed += ((id,) for id in _not_stored(start, now, steps))
    hosts = {element.id: element.host for element in now.as_read.elements}
    harmed += ((e.id, e.host) for e in start.as_read.elements if e.host and not hosts[e.id])
    # Blame the last step that touched the item. If the harm stays, the next try blames another.
    ranks = {id(step): rank for rank, step in enumerate(steps)}
    suspects = [[step for each in ids for step in by_id.get(each, ())] for ids in harmed]
    blamed += (max(found, key=lambda step: ranks[id(step)]) for found in suspects if found)
    return blamed if blamed or all(suspects) else steps[len(steps) // 2 :]


def _not_stored(start: JudgedPage, now: JudgedPage, steps: Sequence[Step]) -> Iterator[str]:
    """The elements whose new box the writer has left out. EA, say, has no place above its page."""
    revision = Revision(start.as_read, *(step.edits for step in steps))
    named = {edit.element for edit in revision if isinstance(edit, Move | Resize)}
    boxes = {element.id: element.box for element in now.as_read.elements}
    for id, (old, new) in revision.elements.items():
        should_differ = old.box and new.box and dist(old.box, new.box) > 1
        if id in named and should_differ and boxes[id] == old.box:
            yield id


def _before_and_after(start: JudgedPage, now: JudgedPage) -> Iterator[tuple[Item, Item]]:
    for kind in ("elements", "links"):
        later = {item.id: item for item in getattr(now.as_read, kind)}
        for item in {item.id: item for item in getattr(start.as_read, kind)}.values():
            yield item, later[item.id]


def _without(steps: list[Step], blamed: list[Step]) -> list[Step]:
    """The steps less the blamed ones, and less the later ones that depend on those."""
    dropped, stale_ids, kept = set(map(id, blamed)), set[str](), []
    for step in steps:
        if id(step) in dropped or (step.touched | step.relies_on) & stale_ids:
            stale_ids |= step.touched
        else:
            kept.append(step)
    return kept
