"""What the passes of one fix share: judging a file's pages, and planning edits to them."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import evolve

from .._edits import Resize, SetRoute, Supported
from .._engine import Engine
from .._model import Diagram
from .._problems import Refused
from .._registry import Registry
from .._report import Report, Result, Violation
from .._rule import Given
from .._scheduler import Scheduler
from .._units import in_pixels, scaled
from ..editing.budget import Budget, size_of
from ..files.source import Source
from .planning import Planner, Step

if TYPE_CHECKING:
    from ..batch.baseline import Baseline

_WORK_PER_PAGE, _WORK_PER_ITEM = 200, 2  # What writing and reading back take from the budget.

_RENDER_NOTE = "it is older than the edits; render again, and run, to have all of it judged"
_DROPPED_NOTE = "the file's own no longer fits and is dropped; export a new one to have text judged"


class JudgedPage(NamedTuple):
    """A diagram with its report. The diagram is in pixels, and the report in the file's units."""

    diagram: Diagram
    given: Given
    report: Report
    as_read: Diagram
    """From the file alone, where `diagram` may have been corrected by a render."""
    pixel: float
    render_only: tuple[Violation, ...] = ()
    """Findings that only a render showed. Reading the file back cannot tell that they are gone."""


class FixContext:
    """The engine, the inputs, the baseline and the budget with which one file is fixed."""

    def __init__(
        self,
        engine: Engine,
        inputs: Mapping[str, Any],
        supported: Supported,
        baseline: "Baseline | None",
    ) -> None:
        self.engine, self._inputs, self.budget = engine, inputs, Budget()
        self._supported, self._baseline = supported, baseline
        self._before_baseline: dict[int, Report] = {}
        # Edits are planned even for a file that cannot be written, to be listed as suggestions.
        self._judge = partial(engine.judge, supported=supported)
        # The final bytes have mostly just been read back.
        self._read = lru_cache(maxsize=1)(engine.read)
        self._inputs_without_render = {
            k: v for k, v in inputs.items() if k not in engine.registry.refiners
        }
        self._is_rendered = any(inputs.get(name) for name in engine.registry.refiners)
        self._render_note = _RENDER_NOTE
        rules = {k: v for k, v in engine.profile.rules.items() if _is_local(k, engine.registry)}
        self._local_profile = evolve(engine.profile, rules=rules)

    def open(
        self, diagrams: Sequence[Diagram], source: Source, without_render: Sequence[Diagram] | None
    ) -> dict[int, JudgedPage]:
        """Judge the file as found. If it embeds a render, it is also given `without_render`."""
        pages = self._judged(diagrams, source, self._inputs, range(len(diagrams)))
        for page in pages.values():
            self.budget.allow_for(page.diagram)
        if without_render:
            self._is_rendered, self._render_note = True, _DROPPED_NOTE
        if self._is_rendered:
            plains = self._judged(
                without_render or diagrams, source, self._inputs_without_render, pages
            )
            for index, plain in plains.items():
                seen = {finding.identity for finding in plain.report.findings}
                render_only = (f for f in pages[index].report.findings if f.identity not in seen)
                pages[index] = pages[index]._replace(
                    as_read=plain.diagram, render_only=tuple(render_only)
                )
        return pages

    def refreshed(self, source: Source, pages: Mapping[int, JudgedPage]) -> dict[int, JudgedPage]:
        """Pages as the final bytes hold them. Edits to one may shift the lines of the next."""
        diagrams = self._read(source)
        shifted = [i for i in pages if self._is_rendered or diagrams[i] != pages[i].report.diagram]
        if shifted:
            pages = {**pages, **self.read_back(source, pages, dict.fromkeys(shifted, ()))}
        return {
            index: page._replace(report=evolve(page.report, sha256=source.sha256))
            for index, page in pages.items()
        }

    def read_back(
        self, source: Source, before: Mapping[int, JudgedPage], steps: Mapping[int, Sequence[Step]]
    ) -> dict[int, JudgedPage]:
        """The verdict on the diagrams that these steps were made to."""
        pages = self._judged(self._read(source), source, self._inputs_without_render, steps)
        if not self._is_rendered:
            return pages
        note = self._render_note
        return {
            i: _with_render_only(page, before[i].render_only, steps[i], note)
            for i, page in pages.items()
        }

    def _judged(
        self,
        diagrams: Sequence[Diagram],
        source: Source,
        inputs: Mapping[str, Any],
        wanted: Collection[int],
    ) -> dict[int, JudgedPage]:
        pages = {
            index: _page(diagram, given, self._judge(diagram, given, index))
            for diagram, given, index in self.engine.prepare(diagrams, source, **inputs)
            if index in wanted
        }
        return self._with_baseline(self._baseline, pages) if self._baseline else pages

    def _with_baseline(
        self, baseline: "Baseline", pages: Mapping[int, JudgedPage]
    ) -> dict[int, JudgedPage]:
        """The pages, with the findings that the baseline accepts waived."""
        # It is given all of the file's reports, or it could not tell pages of one name apart.
        self._before_baseline |= {index: page.report for index, page in pages.items()}
        result = Result("", tuple(self._before_baseline.values()))
        result = baseline.applied(result, whole_files=self._inputs.get("diagram") is None)
        if result.failures:
            raise Refused(*result.failures)
        reports = {report.index: report for report in result.reports}
        return {index: page._replace(report=reports[index]) for index, page in pages.items()}

    def plan(
        self, page: JudgedPage, findings: Iterable[Violation], banned: Collection[Hashable] = ()
    ) -> list[Step]:
        findings = list(findings)
        if self.budget.is_spent or not any(may_mend(finding, page) for finding in findings):
            return []
        wanted = [each for each in findings if may_mend(each, page) or _is_tight(each, page)]
        registry, waivers = self.engine.registry, self.engine.settings.waivers_for(page.report.path)

        def judge(part: Diagram) -> Sequence[Violation]:
            return (
                Scheduler(part, self._local_profile, registry, Given(), waivers).report().findings
            )

        report = evolve(page.report, findings=scaled(page.report.findings, 1 / page.pixel))
        planner = Planner(
            page.diagram, report, registry, judge, self.budget, self._supported, banned
        )
        steps = list(planner.plan(scaled(wanted, 1 / page.pixel)))
        self.budget.left -= _WORK_PER_PAGE + _WORK_PER_ITEM * size_of(page.diagram)
        return steps


def _page(diagram: Diagram, given: Given, report: Report) -> JudgedPage:
    converted = in_pixels(diagram)
    return JudgedPage(converted, given, report, converted, diagram.pixel)


def _is_local(rule: str, registry: Registry) -> bool:
    """Whether a rule judges only neighbours, so that it can be run on a part of a diagram."""
    return rule in registry.repairs or (
        registry.has_repair(rule) and registry.rules[rule].structural
    )


def _with_render_only(
    page: JudgedPage, render_only: Iterable[Violation], steps: Sequence[Step], note: str
) -> JudgedPage:
    """What only the render showed is taken to remain, unless a step was made for it."""
    known = {
        f.identity for f in (*page.report.findings, *(f for step in steps for f in step.findings))
    }
    left = tuple(f._replace(fixable=False) for f in render_only if f.identity not in known)
    facts = {**page.report.facts, "render": note}
    report = evolve(page.report, findings=(*page.report.findings, *left), facts=facts)
    return page._replace(report=report, render_only=left)


def _is_tight(finding: Violation, page: JudgedPage) -> bool:
    """A box that is a little small is no reason to change a page, but grows if that changes."""
    grows = any(isinstance(edit, Resize) for edit in finding.edits)
    return grows and finding.severity == "info" and "reference" not in page.given.files


def may_mend(finding: Violation, page: JudgedPage) -> bool:
    """A copy of a reference picture is not tidied. Only its undrawn links get a route."""
    if "reference" not in page.given.files:
        return finding.fixable
    return bool(finding.edits) and all(
        isinstance(edit, SetRoute) and not edit.points for edit in finding.edits
    )
