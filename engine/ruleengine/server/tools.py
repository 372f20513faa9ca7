"""The tools. Their docstrings and parameters are what an agent is shown."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from attrs import evolve

from .._engine import Engine
from .._fixed import Fixed
from .._problems import Refused, unknown
from .._registry import Registry
from .._report import Report, Result
from ..batch.project import Project
from ..files.saving import replace
from ..files.source import Source
from ..fixing import patches
from ..fixing.loop import correct
from ..output.rule_page import explain
from . import answers
from .answers import Answer
from .arguments import (
    Inline,
    each_file,
    encoding_of,
    inputs_for,
    opened,
    project_for,
    require_a_file,
)

_MAX_REMEMBERED_CALLS = 1000
_MAX_UNKNOWN_IDS = 5
_CONTEXT_LINES = 1  # In a diff, this is enough to show whose geometry a line is.
_AT_A_LIMIT = ("pass-limit", "work-limit")


class Tools:
    """Plugins stay loaded. Settings and profiles are read on each call, so edits to them count.

    Paths count from the current folder. The caller sets the allowed folders.
    """

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._signatures: dict[int, str] = {}

    def check(
        self,
        path: str = "",
        content: str = "",
        profile: str = "",
        diagram: str = "",
        groupings: Inline = "",
        svg: str = "",
        reference: Inline = "",
        expect: Inline = "",
        define: Inline = "",
        strict: bool = False,
        picture: bool = False,
        limit: int = 20,
    ) -> Answer:
        """Find what is wrong in a diagram as it is drawn, with a correction for each finding.

        Give `path` (a file or a folder) or `content` (a file's text). `diagram` picks one page by
        name, id or index. `picture` adds an image, on which each finding's `pin` is marked.
        Further inputs are paths, text or objects. `expect` is the graph that it should state:
        {nodes: [name], edges: [{source, target, meaning, evidence: "E1"}], evidence: {E1: where}}.
        `groupings` asks for even spacing: {rows: [[id]], columns: [[id]]}. `define` adds CEL rules:
        {"team/no-tbd": {each: "element", require: "element.name != 'TBD'", message}}.
        `svg` is a render, and `reference` a reading of a picture to reproduce.
        `unread` lists diagram files that were not judged, and what to do about each.
        `stalled` means that the findings are those of the last such call: try something else.
        """
        if picture:
            require_a_file(path)
        given = inputs_for(
            diagram, groupings=groupings, svg=svg, reference=reference, expect=expect
        )
        project = project_for(self._registry, profile, strict, define)
        result = _checked(project, path, content, given, picture)
        answer = answers.verdict(result, limit, with_pictures=picture)
        call = hash((path and os.path.realpath(path), profile, *given.items()))
        return answer | {"stalled": self._is_stalled(call, result)}

    def fix(
        self,
        path: str = "",
        content: str = "",
        profile: str = "",
        diagram: str = "",
        groupings: Inline = "",
        svg: str = "",
        reference: Inline = "",
        expect: Inline = "",
        define: Inline = "",
        strict: bool = False,
        picture: bool = False,
        write: bool = True,
        patch: bool = False,
        limit: int = 20,
    ) -> Answer:
        """Repair what can be repaired, and list what remains and why. Arguments are as for check.

        Files under `path` are changed in place, unless `write` is false. `content` is never
        written: the repaired text comes back, or with `patch` a unified diff, if that is shorter.
        `picture` shows the result. `stalled` means that fixing again will not help.
        """
        diffs: list[str] = []

        def mend(engine: Engine, source: Source, **inputs: Any) -> Fixed:
            fixed = correct(engine, source, project.baselines.of(engine.settings), **inputs)
            if fixed.changed and path and write:
                replace(source, fixed.data)
            if fixed.changed and path and patch:
                diffs.append(patches.readable(source, fixed.data, _CONTEXT_LINES))
            reports = _slimmed(fixed.result.reports, picture)
            return evolve(fixed, result=evolve(fixed.result, reports=reports))

        if picture:
            require_a_file(path)
        given = inputs_for(
            diagram, groupings=groupings, svg=svg, reference=reference, expect=expect
        )
        project = project_for(self._registry, profile, strict, define)
        files = each_file(project, path, content, given, mend)
        result = _require_reports(
            project.result(report for file in files for report in file.result.reports)
        )
        corrections = [correction for file in files for correction in file.corrections]
        changed = [file for file in files if file.changed]
        answer = answers.verdict(result, limit, corrections, with_pictures=picture)
        answer |= answers.repairs(result, corrections, limit)
        unfinished = bool(changed) and any(each.stopped in _AT_A_LIMIT for each in corrections)
        answer["stalled"] = bool(answers.signature(result)) and not unfinished
        if content and changed:
            answer |= _repaired_text(content, changed[0].data, patch)
        elif diffs:
            answer["patch"] = "".join(diffs)
        paths = [file.result.reports[0].path for file in changed if path]
        return answer | answers.truncated("written" if write else "would_write", paths, limit)

    def inspect(
        self,
        path: str = "",
        content: str = "",
        diagram: str = "",
        view: Literal["words", "geometry"] = "words",
        ids: Sequence[str] = (),
        picture: bool = False,
        limit: int = 100,
    ) -> Answer:
        """Show what is drawn in one file, given as `path` or `content`.

        The view is in words, or the geometry: ids, boxes as [x, y, width, height] and routes.
        `ids` asks for the geometry of only those elements and links.
        `picture` adds an image with the findings marked, and lists them as check does.
        """
        engine, source = opened(self._registry, path, content, "default")
        chosen = engine.prepare(engine.read(source), source, diagram=diagram or None)
        known = {item.id for each, _, _ in chosen for item in (*each.elements, *each.links)}
        if unknown_names := [name for name in ids if name not in known]:
            raise Refused(
                *(unknown("id", name, known) for name in unknown_names[:_MAX_UNKNOWN_IDS])
            )
        show = answers.words if view == "words" and not ids else partial(answers.geometry, ids=ids)
        share = max(limit // len(chosen), 1)
        shown = [{"index": i, "name": each.name} | show(each, limit=share) for each, _, i in chosen]
        answer = answers.truncated("diagrams", shown, limit)
        if picture:
            project = project_for(self._registry, "")
            result = _checked(project, path, content, inputs_for(diagram), for_pictures=True)
            answer = answers.verdict(result, limit, with_pictures=True) | answer
        return answer

    def explain(self, rule: str, profile: str = "") -> Answer:
        """Describe a rule: what it finds, what it cannot see, its options and its examples."""
        registry = self._registry
        if rule.lower() not in registry.rules:
            registry = project_for(registry, profile).catalogue()
        return {"page": explain(rule, registry)}

    def _is_stalled(self, call: int, result: Result) -> bool:
        last, now = self._signatures.pop(call, None), answers.signature(result)
        self._signatures[call] = now
        if len(self._signatures) > _MAX_REMEMBERED_CALLS:
            del self._signatures[next(iter(self._signatures))]
        return bool(now) and now == last


def _checked(
    project: Project, path: str, content: str, given: dict[str, Any], for_pictures: bool
) -> Result:
    def judge(engine: Engine, source: Source, **inputs: Any) -> tuple[Report, ...]:
        return _slimmed(engine.reports(source, **inputs), for_pictures)

    found = each_file(project, path, content, given, judge)
    return _require_reports(project.verdict(report for reports in found for report in reports))


def _slimmed(reports: Sequence[Report], for_pictures: bool) -> tuple[Report, ...]:
    """A folder's diagrams would fill the memory, so only those that are to be drawn are kept."""
    return tuple(report if for_pictures else evolve(report, diagram=None) for report in reports)


def _repaired_text(content: str, data: bytes, may_be_a_patch: bool) -> Answer:
    """A diff holds each changed line twice, so after a large repair the whole text is shorter."""
    text = data.decode(encoding_of(content))
    if may_be_a_patch:
        diff = patches.readable(Source("content", content.encode()), text.encode(), _CONTEXT_LINES)
        if len(diff) <= len(text):
            return {"patch": diff}
    return {"content": text}


def _require_reports(result: Result) -> Result:
    if not result.reports:
        raise Refused(*result.failures, *result.unread)
    return result
