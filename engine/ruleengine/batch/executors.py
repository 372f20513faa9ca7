"""Checking many files on any executor. All that a worker needs travels with the task."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any

from attrs import evolve

from .._engine import Engine, is_folder
from .._model import Diagram, Groupings
from .._problems import Refused
from .._report import Report, Result
from .._rule import Given
from ..files.choosing import Folder
from ..files.groupings import sidecar_files
from ..files.settings import Waiver
from ..files.source import File, Source

_Reports = tuple[Report, ...]


def check_many(
    files: Iterable[File],
    executor: Executor,
    engine: Engine | None = None,
    *,
    in_flight: int = 64,
    diagram: str | int | None = None,
    groupings: File | Groupings | None = None,
    **given: File | None,
) -> Iterator[Result]:
    """For each file in turn, what `engine.check` would give, less the reports' `diagram`.

    Files are read here and judged on the executor, whose workers need the same packages but no
    file system. A task that fails is a failure in its own file's result.

    Args:
        in_flight: The most files that are sent and not yet given back. It bounds the memory.

    Raises:
        Refused: With the first result, if `groupings` or a given file cannot be read.
    """
    engine = engine or Engine()
    inputs: dict[str, Any] = {"diagram": diagram}
    if groupings is not None:
        inputs["groupings"] = (
            groupings if isinstance(groupings, Groupings) else Source.of(groupings)
        )
    for name, file in given.items():
        if file is not None:
            inputs[name] = Folder.of(file) if is_folder(file) else Source.of(file)
    pending = deque[tuple[str, Future[_Reports | Refused]]]()
    try:
        for file in files:
            pending.append(_submit(file, executor, engine, inputs))
            if len(pending) >= in_flight:
                yield _await_result(*pending.popleft(), engine)
        while pending:
            yield _await_result(*pending.popleft(), engine)
    finally:
        for _, future in pending:
            future.cancel()


def _submit(
    file: File, executor: Executor, engine: Engine, inputs: Mapping[str, Any]
) -> tuple[str, Future[_Reports | Refused]]:
    path = ""
    try:
        path = (source := Source.of(file)).path
        return path, executor.submit(partial(_attempt, _task(engine, source, inputs)))
    except Exception as error:
        failed = Future[_Reports | Refused]()
        failed.set_exception(error)
        return path, failed


def _task(engine: Engine, source: Source, inputs: Mapping[str, Any]) -> Callable[[], _Reports]:
    engine = engine.for_path(source.path)
    waivers = engine.settings.waivers_for(source.path)
    if any(isinstance(each, Folder) for each in inputs.values()):
        # Only the diagrams' names can say which of a folder's files must travel.
        prepared = engine.prepare(engine.read(source), source, **inputs)
        return partial(_judge, engine, prepared, waivers)
    sidecars = list(sidecar_files(source.path)) if source.path else []
    return partial(_read_and_judge, engine, source, {**inputs, "sidecars": sidecars}, waivers)


def _attempt(task: Callable[[], _Reports]) -> _Reports | Refused:
    """A refusal is an answer. If raised, it would be logged, with causes that don't pickle."""
    try:
        return task()
    except Refused as refusal:
        return Refused(*refusal.problems)


def _read_and_judge(
    engine: Engine, source: Source, inputs: Mapping[str, Any], waivers: Sequence[Waiver]
) -> _Reports:
    return _judge(engine, engine.prepare(engine.read(source), source, **inputs), waivers)


def _judge(
    engine: Engine, prepared: Iterable[tuple[Diagram, Given, int]], waivers: Sequence[Waiver]
) -> _Reports:
    return tuple(evolve(engine.judge(*each, waivers), diagram=None) for each in prepared)


def _await_result(path: str, future: Future[_Reports | Refused], engine: Engine) -> Result:
    plugin_problems = tuple(engine.registry.problems)
    try:
        outcome = future.result()
    except Refused as refusal:
        outcome = refusal
    except Exception as error:
        message = f"the task for this file failed: {type(error).__name__}: {error}"
        outcome = Refused.because("internal/worker", message, "try the file alone")
    if isinstance(outcome, Refused):
        return Result(engine.profile.name, (), (*plugin_problems, *outcome.in_file(path).problems))
    return Result(outcome[0].profile, outcome, plugin_problems)
