"""What a defined rule does: it tests `require` on each subject that `where` selects."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeVar

from attrs import evolve

from .._model import Diagram, Item
from .._problems import NotSupplied, Problem, Refused
from .._rule import Finding, Measured, NotJudged, Outcome
from .._wording import called
from ..files.definitions import Definition, Subject
from .condition import Condition, Failed
from .subjects import Subjects
from .template import MessageTemplate
from .values import Values

T = TypeVar("T")
_HINTS = {
    "Key not found": "test for the key first, with has()",
    "Iteration budget": "its loops may take 10,000 steps for one subject",
}


class _Unknown(Exception):
    """The answer depends on a field that the file does not tell. The argument is its name."""


class CompiledDefinition:
    """A definition, compiled. Raises `Refused` with all of its mistakes, each with its key."""

    def __init__(self, id: str, definition: Definition) -> None:
        self._id, self._definition, self._problems = id, definition, list[Problem]()
        self._where = self._loaded("where", Condition) if definition.where else None
        self._require = self._loaded("require", Condition)
        self._message = self._loaded("message", MessageTemplate)
        self._correction = self._loaded("correction", MessageTemplate)
        if self._problems:
            raise Refused(*self._problems)

    def _loaded(self, key: str, load: Callable[[str, Subject], T]) -> T:
        try:
            return load(getattr(self._definition, key), self._definition.each)
        except Refused as refusal:
            place = f"/define/{self._id.replace('/', '~1')}/{key}"
            for problem in refusal.problems:
                message = f'define."{self._id}".{key}: {problem.message}'
                file = self._definition.file
                self._problems.append(evolve(problem, message=message, pointer=place, path=file))
            return load("true", self._definition.each)

    @property
    def reads(self) -> list[str]:
        """The fields that its conditions read, such as `element.inside.name`."""
        used = (u for each in (self._where, self._require) if each for u in each.usage.values())
        return sorted({path for usage in used for path in usage.paths()})

    def outcomes(self, subjects: Subjects) -> Iterator[Outcome]:
        diagram, each = subjects.diagram, self._definition.each
        if lacking := sorted(diagram.cannot_say & {path.rpartition(".")[2] for path in self.reads}):
            raise NotSupplied(f"this format has no {lacking[0]}")
        values, unknown, looked_at, failing = Values(subjects), Counter[str](), 0, 0
        for subject in (everything := subjects.every(each)):
            try:
                if self._where and not self._holds(self._where, subject, values, diagram):
                    continue
                passes = self._holds(self._require, subject, values, diagram)
            except _Unknown as field:
                unknown[str(field)] += 1
                continue
            looked_at += 1
            if not passes:
                failing += 1
                yield Finding(
                    self._message.filled(subjects, subject),
                    [subject] if isinstance(subject, Item) else [],
                    self._correction.filled(subjects, subject),
                )
        if unknown and not looked_at and unknown.total() == len(everything):
            raise NotSupplied(f"the file does not tell any {' or '.join(sorted(unknown))}")
        for name, count in unknown.items():
            yield NotJudged(f"{name} is not known for {count} of {len(everything)} {each}s")
        yield Measured(self._id, failing, of=looked_at)

    def _holds(
        self, condition: Condition, subject: Item | Diagram, values: Values, diagram: Diagram
    ) -> bool:
        values.unknown.clear()
        try:
            return condition.holds(
                {
                    name: values.of(diagram if name == "diagram" else subject, usage)
                    for name, usage in condition.usage.items()
                }
            )
        except Failed as error:
            for name in values.unknown:
                if str(error).endswith(f'"{name}"'):
                    raise _Unknown(name) from None
            key = "where" if condition is self._where else "require"
            on = called(subject) if isinstance(subject, Item) else "the diagram"
            fix = next((hint for sign, hint in _HINTS.items() if sign in str(error)), "")
            message = f'define."{self._id}".{key} fails on {on}: {error}'
            raise Refused.because("define/evaluate", message, fix, subject=self._id) from None
