"""Declared groupings: from the diagram's own file, from a file beside it, or from the caller."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import astuple, evolve

from .._model import Diagram, Groupings, Ring, Stack
from .._problems import Refused, unknown
from .loading import load
from .source import File, Source

_SUGGESTIONS_AT_MOST = 20


class _SharedGroupings(Groupings):
    """Groupings whose ids were found across several files, so that no one file needs them all."""


def load_groupings(data: Any, path: str = "") -> Groupings:
    """Load groupings in which an id may be written as a number."""
    return load(_numbers_as_text(data, depth=4), Groupings, path)


def _numbers_as_text(data: Any, depth: int) -> Any:
    """A null counts as absent. The one number that is no id is a ring's sweep."""
    if isinstance(data, dict) and depth:
        return {
            key: part if key == "sweep" and "hub" in data else _numbers_as_text(part, depth - 1)
            for key, part in data.items()
            if part is not None
        }
    if isinstance(data, list) and depth:
        return [_numbers_as_text(part, depth - 1) for part in data]
    return str(data) if type(data) is int else data


def with_groupings(
    diagrams: Sequence[Diagram],
    source: Source | None,
    given: File | Groupings | None,
    sidecars: Iterable[Source] | None = None,
) -> Sequence[Diagram]:
    """A file's diagrams, each with the part of the declared groupings that is on it.

    `sidecars` stand in for the files beside it, for a worker that cannot see the disk.
    """
    for diagram in diagrams:
        _require_ids(diagram.groupings, [diagram], "")
    if sidecars is None:
        sidecars = sidecar_files(source.path) if source and source.path else ()
    files = list(sidecars)
    if given is not None and not isinstance(given, Groupings):
        files.append(Source.of(given))
    declared = [(load_groupings(file.document(), file.path), file.path) for file in files]
    if isinstance(given, Groupings):
        declared.append((load(given, type(given)), ""))
    for groupings, path in declared:
        _require_ids(groupings, diagrams, path)
        diagrams = [evolve(each, groupings=_joined(each, groupings)) for each in diagrams]
    return diagrams


def shared_groupings(file: File, diagrams: Iterable[Diagram]) -> Groupings:
    """The groupings in a file that serves all of these diagrams, whichever files they are in."""
    source = Source.of(file)
    groupings = load_groupings(source.document(), source.path)
    _require_ids(groupings, diagrams, source.path)
    return _SharedGroupings(*astuple(groupings, recurse=False))


def sidecar_files(path: str) -> Iterator[Source]:
    """`NAME.groupings.toml`, where NAME is the file's name less up to two extensions."""
    file = Path(path)
    for name in dict.fromkeys((file.name, file.stem, Path(file.stem).stem)):
        if os.path.isfile(sidecar := file.parent / f"{name}.groupings.toml"):
            yield Source.read(sidecar)


def _require_ids(groupings: Groupings, diagrams: Iterable[Diagram], path: str) -> None:
    if not isinstance(groupings, _SharedGroupings) and (ids := groupings.ids):
        known = {element.id for diagram in diagrams for element in diagram.elements}
        if missing := sorted(ids - known)[:_SUGGESTIONS_AT_MOST]:
            raise Refused(*(unknown("grouped id", name, known, path) for name in missing))


def _joined(diagram: Diagram, added: Groupings) -> Groupings:
    own, present = diagram.groupings, {element.id for element in diagram.elements}

    def here(ids: Sequence[str]) -> tuple[str, ...]:
        return tuple(member for member in ids if member in present)

    return Groupings(
        roles={**own.roles, **{name: here(ids) for name, ids in added.roles.items() if here(ids)}},
        rows=(*own.rows, *filter(None, map(here, added.rows))),
        columns=(*own.columns, *filter(None, map(here, added.columns))),
        stacks=(*own.stacks, *(Stack(s.axis, here(s.members)) for s in added.stacks)),
        rings=(
            *own.rings,
            *(Ring(r.hub, here(r.items), r.sweep) for r in added.rings if r.hub in present),
        ),
    )
