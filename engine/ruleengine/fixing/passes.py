"""One pass over one diagram: make the planned edits, judge the result, take back what did harm."""

from collections.abc import Generator, Hashable, Iterator, Sequence
from math import dist

from .._edits import Move, Resize
from .._model import Item
from .._report import Violation
from ..editing.ends import detached
from ..editing.promises import breaks_lock, faults, is_bent, is_distorted, meaning
from ..editing.revision import Revision
from .pages import Page, Workshop
from .planning import Step, ban_key

Pass = Generator[list[Step], Page, tuple[list[Step], Page]]
"""It yields the steps to write, is sent the page as read back, and returns the two that stand."""

_FOLLOW_UPS, _NEW_PLANS = 2, 4
_TRIES, _TRIES_IN_DEBT = 8, 3


def one_pass(workshop: Workshop, start: Page) -> Pass:
    """A format may route a link or wrap a label otherwise than was foreseen.

    So the errors that come of the edits are first followed up, and only then taken back.
    """
    steps = workshop.plan(start, start.report.findings)
    banned: set[Hashable] = set()
    for tries in range(_TRIES):
        if not steps or (workshop.budget.is_spent and tries >= _TRIES_IN_DEBT):
            break
        now = yield steps
        if tries < _FOLLOW_UPS and (more := workshop.plan(now, _errors(start, now, steps), banned)):
            now = yield (steps := steps + more)
        if not (blamed := _to_blame(start, now, steps)):
            return steps, now
        banned |= {ban_key(step.edits) for step in blamed}
        steps = _without(steps, blamed)
        # Routes and labels were planned round the boxes as they would have stood.
        moved_boxes = any(isinstance(step.edits[0], Move | Resize) for step in blamed)
        if (moved_boxes or not steps) and tries < _NEW_PLANS:
            steps = workshop.plan(start, start.report.findings, banned)
    return [], start


def _errors(start: Page, now: Page, steps: Sequence[Step]) -> list[Violation]:
    """Those that are new, or that a step was to mend."""
    excused = faults(start.report.findings) - faults(f for step in steps for f in step.findings)
    return [f for f in now.report.findings if f.severity == "error" and faults([f]) - excused]


def _to_blame(start: Page, now: Page, steps: list[Step]) -> list[Step]:
    """Harm that cannot be traced to a step is blamed on the later half of them."""
    if meaning(now.as_read) != meaning(start.as_read) or now.report.crashed > start.report.crashed:
        return steps[len(steps) // 2 :]
    by_id: dict[str, list[Step]] = {}
    for step in steps:
        for name in step.touched:
            by_id.setdefault(name, []).append(step)
    known, left = faults(start.report.findings), faults(now.report.findings)
    harmed = [ids for _, severity, ids in left - known if severity == "error"]
    blamed = [step for step in steps if step.findings and faults(step.findings) <= left]
    for old, new in _pairs(start, now):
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
    # The last step that had a hand in it goes first. If the harm stays, the next try finds another.
    ranks = {id(step): rank for rank, step in enumerate(steps)}
    suspects = [[step for each in ids for step in by_id.get(each, ())] for ids in harmed]
    blamed += (max(found, key=lambda step: ranks[id(step)]) for found in suspects if found)
    return blamed if blamed or all(suspects) else steps[len(steps) // 2 :]


def _not_stored(start: Page, now: Page, steps: Sequence[Step]) -> Iterator[str]:
    """The elements whose new box the writer has left out. EA, say, has no place above its page."""
    revision = Revision(start.as_read, *(step.edits for step in steps))
    named = {edit.element for edit in revision if isinstance(edit, Move | Resize)}
    boxes = {element.id: element.box for element in now.as_read.elements}
    for id, (old, new) in revision.elements.items():
        if (
            id in named
            and old.box
            and new.box
            and boxes[id] == old.box
            and dist(old.box, new.box) > 1
        ):
            yield id


def _pairs(start: Page, now: Page) -> Iterator[tuple[Item, Item]]:
    for kind in ("elements", "links"):
        later = {item.id: item for item in getattr(now.as_read, kind)}
        for item in {item.id: item for item in getattr(start.as_read, kind)}.values():
            yield item, later[item.id]


def _without(steps: list[Step], blamed: list[Step]) -> list[Step]:
    """Later steps that were worked out from a blamed one go with it."""
    dropped, shaken, kept = set(map(id, blamed)), set[str](), []
    for step in steps:
        if id(step) in dropped or (step.touched | step.relies_on) & shaken:
            shaken |= step.touched
        else:
            kept.append(step)
    return kept
