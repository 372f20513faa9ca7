"""Check, correct and check again. Nothing here touches the disk."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from attrs import Factory, define, evolve

from .._edits import Edit
from .._engine import Engine
from .._fixed import Correction, Fixed, Stop
from .._model import Diagram, Groupings
from .._problems import Refused
from .._registry import Format
from .._report import Result, Violation
from .._units import scaled
from ..editing.budget import Budget, is_tangled
from ..editing.promises import badness, faults
from ..editing.revision import Revision
from ..files.source import File, Source
from .context import FixContext, JudgedPage, may_mend
from .passes import one_pass
from .planning import Step
from .suggestions import suggestions

if TYPE_CHECKING:
    from ..batch.baseline import Baseline

PASSES = 3

_STOP_REASONS: Mapping[Stop, str] = {
    "pass-limit": f"the limit of {PASSES} passes was reached; fix again",
    "work-limit": "the limit on work was reached",
}
_TANGLED = "the diagram is too tangled to repair; lay it out anew"


def fix(
    file: File,
    *,
    engine: Engine | None = None,
    profile: str | os.PathLike[str] | None = None,
    diagram: str | int | None = None,
    groupings: File | Groupings | None = None,
    **given: File | None,
) -> Fixed:
    """Mend a file's diagrams, and give its new bytes. The file itself is not written.

    Give an `engine`, or the `profile` for a new one. The rest is as for `Engine.check`, and here
    too what cannot be read is a failure in the result.
    """
    engine, data = engine or Engine(profile), b""
    try:
        source = Source.of(file)
        data = source.data
        return correct(engine, source, diagram=diagram, groupings=groupings, **given)
    except Refused as refusal:
        failures = (*engine.registry.problems, *refusal.problems)
        return Fixed(data, False, Result(engine.profile.name, (), failures))


def correct(
    engine: Engine, source: Source, baseline: "Baseline | None" = None, /, **inputs: Any
) -> Fixed:
    """As `fix`, but what cannot be read raises `Refused`. What `baseline` accepts is not mended."""
    try:
        return _Loop(engine.for_path(source.path), source, inputs, baseline).run()
    except Refused as refusal:
        raise refusal.in_file(source.path) from None


@define(slots=False)
class _Progress:
    """How far the fix of one diagram has got."""

    pages: list[JudgedPage]
    """As it was found, and after each pass that was kept."""
    edits: list[Edit] = Factory(list)
    stopped: Stop = "pass-limit"
    why_left_alone: str = ""

    def is_improved_by(self, page: JudgedPage) -> bool:
        return badness(page.report.findings) < badness(self.pages[-1].report.findings)

    def keep_if_better(self, steps: list[Step], page: JudgedPage, is_cut_short: bool) -> bool:
        """Keep a pass if it leaves fewer faults. Otherwise, record why the fix stops.

        Unless a limit is reached, this depends only on the file's bytes. That is why a second fix
        stops at once.
        """
        if is_better := self.is_improved_by(page):
            self.pages.append(page)
            self.edits += _edits(steps)
        if is_cut_short:
            self.stopped = "work-limit"
        elif not is_better:
            earlier = {each.report.signature for each in self.pages[:-1]}
            self.stopped = "cycle" if page.report.signature in earlier else "stall"
        return is_better

    def correction(self) -> Correction:
        first, last = self.pages[0], self.pages[-1]
        left = faults(last.report.findings)
        # A finding is not mended if a new one of the same rule is about its first subject.
        altered = {
            (rule, id) for rule, _, ids in left - faults(first.report.findings) for id in ids
        }
        gone = (f for f in first.report.findings if f.fixable and faults([f]).isdisjoint(left))
        is_done = not any(may_mend(finding, last) for finding in last.report.findings)
        mended = tuple(f for f in gone if (f.rule, *f.subjects[:1]) not in altered)
        eased = faults(f for f in first.report.findings if f.fixable) - left - faults(mended)
        return Correction(
            mended=mended,
            eased=Counter(sorted(rule for rule, _, _ in eased)),
            edits=scaled(tuple(self.edits), first.pixel),
            suggestions=suggestions(first.diagram, self.edits, first.pixel)
            if self.why_left_alone
            else (),
            passes=len(self.pages) - 1,
            stopped="done" if is_done else self.stopped,
            reasons=tuple(map(self._reason, last.report.findings)),
        )

    @cached_property
    def locked(self) -> set[str]:
        diagram = self.pages[0].diagram
        return {item.id for item in (*diagram.elements, *diagram.links) if "locked" in item.traits}

    def _reason(self, finding: Violation) -> str:
        if not finding.fixable:
            return "it has no automatic repair"
        if not may_mend(finding, self.pages[-1]):
            return "a copy of a reference is not tidied"
        if not self.why_left_alone and not self.locked.isdisjoint(finding.subjects):
            return "no repair was found that leaves what is locked in place"
        return self.why_left_alone or _STOP_REASONS.get(
            self.stopped, "no repair was found that does no harm"
        )


class _CannotWrite(Exception):
    """Its message is the reason."""


class _Loop:
    """All of a file's diagrams go through each pass together, so it is read only a few times."""

    def __init__(
        self, engine: Engine, source: Source, inputs: Mapping[str, Any], baseline: "Baseline | None"
    ) -> None:
        self._format, diagrams = engine.read_with_format(source)
        self._context = FixContext(engine, inputs, self._format.edits, baseline)
        self._source = source
        self._last_written: tuple[object, Source] = None, source
        pages = self._context.open(diagrams, source, self._without_own_render(diagrams))
        self._progress = {index: _Progress([page]) for index, page in pages.items()}
        for index, page in pages.items():
            if is_tangled(page.diagram, page.report):
                self._progress[index] = _Progress([page], [], "left-alone", _TANGLED)

    def _without_own_render(self, diagrams: Sequence[Diagram]) -> Sequence[Diagram] | None:
        """A writer drops a render that its file holds, so edits are judged without that."""
        if not any(diagram.rendered for diagram in diagrams):
            return None
        unedited = {index: Revision(diagram) for index, diagram in enumerate(diagrams)}
        try:
            bare = self._context.engine.read(_write(self._format, self._source, unedited))
        except _CannotWrite:
            return None
        return None if any(diagram.rendered for diagram in bare) else bare

    def run(self) -> Fixed:
        chosen = {index: each for index, each in self._progress.items() if not each.why_left_alone}
        try:
            source = self._run_passes(chosen)
        except _CannotWrite as reason:
            source = self._source
            self._leave_alone(chosen, str(reason))
        corrections = tuple(each.correction() for each in self._progress.values())
        reports = tuple(
            evolve(each.pages[-1].report, stalled=correction.stopped in ("stall", "cycle"))
            for each, correction in zip(self._progress.values(), corrections, strict=True)
        )
        engine = self._context.engine
        result = Result(engine.profile.name, reports, tuple(engine.registry.problems))
        return Fixed(source.data, source.data != self._source.data, result, corrections)

    def _run_passes(self, active: Mapping[int, _Progress]) -> Source:
        source = self._source
        for _ in range(PASSES):
            pages = _latest(active)
            ended = self._run_pass(source, pages)
            is_spent = self._context.budget.is_spent
            active = {
                i: each for i, each in active.items() if each.keep_if_better(*ended[i], is_spent)
            }
            if active:
                source = self._written(source, pages, {i: ended[i][0] for i in active})
        # Only a further pass can tell whether it is worth telling the user to fix again.
        for index, (_, page) in self._run_pass(source, _latest(active)).items():
            if active[index].stopped == "pass-limit" and not active[index].is_improved_by(page):
                active[index].stopped = "stall"
        if source is not self._source and len(self._progress) > 1:
            for index, page in self._context.refreshed(source, _latest(self._progress)).items():
                self._progress[index].pages[-1] = page
        return source

    def _run_pass(
        self, source: Source, pages: dict[int, JudgedPage]
    ) -> dict[int, tuple[list[Step], JudgedPage]]:
        """Run each page's pass in step, so that one write and one read serve them all."""
        passes = {index: one_pass(self._context, page) for index, page in pages.items()}
        answers: Mapping[int, Any] = dict.fromkeys(passes)
        ended = {}
        while answers:
            asked = {}
            for index, answer in answers.items():
                try:
                    asked[index] = passes[index].send(answer)
                except StopIteration as end:
                    ended[index] = end.value
            answers = asked and self._read_back(self._written(source, pages, asked), pages, asked)
        return ended

    def _read_back(
        self, source: Source, pages: Mapping[int, JudgedPage], steps: Mapping[int, Sequence[Step]]
    ) -> dict[int, JudgedPage]:
        try:
            return self._context.read_back(source, pages, steps)
        except Refused as refusal:
            raise _CannotWrite(
                f"the edited file is refused: {refusal.problems[0].message}"
            ) from None

    def _written(
        self, source: Source, pages: Mapping[int, JudgedPage], steps: Mapping[int, Sequence[Step]]
    ) -> Source:
        """The file with these steps made. The last result is cached: a pass mostly keeps it."""
        if self._last_written[0] != (source, steps):
            edits = {
                index: Revision(
                    pages[index].as_read, *(step.edits for step in own), pixel=pages[index].pixel
                )
                for index, own in steps.items()
            }
            self._last_written = (source, steps), _write(self._format, source, edits)
        return self._last_written[1]

    def _leave_alone(self, chosen: Mapping[int, _Progress], why_left_alone: str) -> None:
        """Plan the edits for a file that cannot be written, so that they can be suggested."""
        self._context.budget = Budget()
        for index, progress in chosen.items():
            page = progress.pages[0]
            edits = _edits(self._context.plan(page, page.report.findings))
            self._progress[index] = _Progress([page], edits, "left-alone", why_left_alone)


def _latest(progress: Mapping[int, _Progress]) -> dict[int, JudgedPage]:
    return {index: each.pages[-1] for index, each in progress.items()}


def _edits(steps: Sequence[Step]) -> list[Edit]:
    return [edit for step in steps for edit in step.edits]


def _write(format: Format, source: Source, edits: Mapping[int, Revision]) -> Source:
    if format.write is None:
        raise _CannotWrite(f"{format.name} files are not written")
    try:
        return Source(source.path, format.write(source, edits))
    except Refused as refusal:
        raise _CannotWrite(refusal.problems[0].told) from None
