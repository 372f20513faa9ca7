"""The tools. Their docstrings and parameters are what an agent is shown."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, TypeVar

from attrs import evolve

from .._engine import Engine
from .._fixed import Fixed
from .._problems import Refused, unknown
from .._registry import Registry
from .._report import Report, Result
from ..batch.project import STANDARD_INPUT, Project
from ..files.fence import admit
from ..files.saving import replace
from ..files.source import Source
from ..fixing.loop import correct
from ..output.rule_page import explain
from . import answers
from .answers import Answer

T = TypeVar("T")
_REMEMBERED = 1000
_SUGGESTED = 5
_AT_A_LIMIT = ("pass-limit", "work-limit")
_DECLARED_ENCODING = re.compile(r"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")


class Tools:
    """Plugins stay loaded. Settings and profiles are read on each call, so edits to them count.

    Paths count from the current folder. The caller puts up the fence.
    """

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._signatures: dict[object, str] = {}

    def check(
        self,
        path: str = "",
        content: str = "",
        profile: str = "",
        diagram: str = "",
        groupings: str = "",
        svg: str = "",
        reference: str = "",
        expect: str = "",
        strict: bool = False,
        limit: int = 20,
    ) -> Answer:
        """Find what is wrong in a diagram as it is drawn, with a correction for each finding.

        Give `path` (a file or a folder) or `content` (a file's text). `diagram` picks one page by
        name, id or index. `groupings`, `svg`, `reference` and `expect` are paths of further inputs.
        `unread` lists diagram files that were not judged, and what to do about each.
        `stalled` means that the findings are those of the last such call: try something else.
        """
        inputs = _given(diagram, groupings=groupings, svg=svg, reference=reference, expect=expect)
        project = _project(self._registry, profile, strict)
        found = _each(project, path, content, inputs, _reports)
        result = _judged(project.verdict(report for reports in found for report in reports))
        call = (path and os.path.realpath(path), profile, *inputs.items())
        return answers.verdict(result, limit) | {"stalled": self._repeats(call, result)}

    def fix(
        self,
        path: str = "",
        content: str = "",
        profile: str = "",
        diagram: str = "",
        groupings: str = "",
        svg: str = "",
        reference: str = "",
        expect: str = "",
        strict: bool = False,
        write: bool = True,
        limit: int = 20,
    ) -> Answer:
        """Repair what can be repaired, and list what remains and why. Arguments are as for check.

        Files under `path` are changed in place, unless `write` is false. `content` is never
        written: the repaired text comes back. `stalled` means that fixing again will not help.
        """

        def mend(engine: Engine, source: Source, **inputs: Any) -> Fixed:
            fixed = project.baselines.beyond(correct, engine, source, **inputs)
            if fixed.changed and path and write:
                replace(source, fixed.data)
            return evolve(fixed, result=evolve(fixed.result, reports=_light(fixed.result.reports)))

        inputs = _given(diagram, groupings=groupings, svg=svg, reference=reference, expect=expect)
        project = _project(self._registry, profile, strict)
        files = _each(project, path, content, inputs, mend)
        result = _judged(project.result(report for file in files for report in file.result.reports))
        corrections = [correction for file in files for correction in file.corrections]
        changed = [file for file in files if file.changed]
        mended = [f"{f.rule}: {f.message}" for each in corrections for f in each.mended]
        answer = answers.verdict(result, limit, corrections) | answers.cut("mended", mended, limit)
        if suggested := [
            f"{report.name or report.path}: {sentence}"
            for report, each in zip(result.reports, corrections, strict=True)
            for sentence in each.suggestions
        ]:
            answer |= answers.cut("suggestions", suggested, limit)
        unfinished = bool(changed) and any(each.stopped in _AT_A_LIMIT for each in corrections)
        answer["stalled"] = bool(answers.signature(result)) and not unfinished
        if content and changed:
            return answer | {"content": changed[0].data.decode(_encoding(content))}
        paths = [file.result.reports[0].path for file in changed]
        return answer | answers.cut("written" if write else "would_write", paths, limit)

    def inspect(
        self,
        path: str = "",
        content: str = "",
        diagram: str = "",
        view: Literal["words", "geometry"] = "words",
        ids: Sequence[str] = (),
        limit: int = 100,
    ) -> Answer:
        """Show what is drawn in one file, given as `path` or `content`.

        The view is in words, or the geometry: ids, boxes as [x, y, width, height] and routes.
        `ids` asks for the geometry of only those elements and links.
        """
        engine, source = opened(self._registry, path, content, "default")
        chosen = engine.prepare(engine.read(source), source, diagram=diagram or None)
        known = {item.id for each, _, _ in chosen for item in (*each.elements, *each.links)}
        if strays := [name for name in ids if name not in known]:
            raise Refused(*(unknown("id", name, known) for name in strays[:_SUGGESTED]))
        show = answers.words if view == "words" and not ids else partial(answers.geometry, ids=ids)
        share = max(limit // len(chosen), 1)
        shown = [{"index": i, "name": each.name} | show(each, limit=share) for each, _, i in chosen]
        return answers.cut("diagrams", shown, limit)

    def explain(self, rule: str, profile: str = "") -> Answer:
        """Describe a rule: what it finds, what it cannot see, its options and its examples."""
        registry = self._registry
        if rule.lower() not in registry.rules:
            registry = _project(registry, profile).catalogue()
        return {"page": explain(rule, registry)}

    def _repeats(self, call: object, result: Result) -> bool:
        last, now = self._signatures.pop(call, None), answers.signature(result)
        self._signatures[call] = now
        if len(self._signatures) > _REMEMBERED:
            del self._signatures[next(iter(self._signatures))]
        return bool(now) and now == last


def opened(registry: Registry, path: str, content: str, profile: str) -> tuple[Engine, Source]:
    """The one file that a tool is given, and the engine for it."""
    source = _source(path, content)
    return _project(registry, profile).engine(source.path or STANDARD_INPUT), source


def _project(registry: Registry, profile: str, strict: bool = False) -> Project:
    if profile:
        admit(profile)
    return Project(profile or None, strict=strict, registry=registry)


def _reports(engine: Engine, source: Source, **inputs: Any) -> tuple[Report, ...]:
    return _light(engine.reports(source, **inputs))


def _light(reports: Sequence[Report]) -> tuple[Report, ...]:
    return tuple(evolve(report, diagram=None) for report in reports)


def _given(diagram: str, **files: str) -> dict[str, str]:
    return {name: value for name, value in {"diagram": diagram, **files}.items() if value}


def _source(path: str, content: str) -> Source:
    _require_one(path, content)
    if path:
        return Source.read(path)
    try:
        return Source("", content.encode(_encoding(content), "xmlcharrefreplace"))
    except (LookupError, UnicodeError) as error:
        raise Refused.because("input/encoding", str(error), "declare UTF-8") from None


def _encoding(content: str) -> str:
    """Readers take bytes, and believe what XML declares about them."""
    return declared[1] if (declared := _DECLARED_ENCODING.match(content)) else "utf-8"


def _require_one(path: str, content: str) -> None:
    if bool(path) == bool(content):
        raise Refused.because("usage/required", "give either path or content")


def _each(
    project: Project, path: str, content: str, inputs: dict[str, str], work: Callable[..., T]
) -> list[T]:
    """`work(engine, source, **inputs)` of the content, or of each diagram file under the path."""
    _require_one(path, content)
    if content:
        return [work(project.engine(STANDARD_INPUT), _source("", content), **inputs)]
    # Standard input carries the protocol, so here "-" is a file like any other.
    targets = project.targets([os.path.abspath(path) if path == STANDARD_INPUT else path])
    return list(project.each(targets, partial(work, **project.shared(targets, inputs))))


def _judged(result: Result) -> Result:
    if not result.reports:
        raise Refused(*result.failures, *result.unread)
    return result
