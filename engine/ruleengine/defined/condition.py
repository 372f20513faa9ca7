"""One CEL expression that is true or false: checked when it is loaded, and then evaluated."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import cel_expr_python.cel as cel

from .._problems import Refused, unknown
from ..files.definitions import Subject
from . import syntax
from .fields import FIELDS, Usage
from .protos import declare

LONGEST = 10_000
_FUNCTIONS = "size, contains, startsWith, endsWith, matches, has, all, exists, filter and map"
_STATUS = re.compile(r"^[A-Z_]+: | \[[A-Z_]+\]$")  # CEL puts its messages between these.
_COMPILE_ERROR = re.compile(r"<input>:(\d+):(\d+): (.*)")


class Failed(Exception):
    """A condition has no answer for the values that it was given."""


class Condition:
    """Raises `Refused` for any mistake that can be seen without a diagram."""

    def __init__(self, text: str, each: Subject) -> None:
        if len(text) > LONGEST:
            raise Refused.because("define/cost", f"it is longer than {LONGEST:,} characters")
        variables = {name: Usage(name, name) for name in (each, "diagram")}
        checked = _compiled(text, each, typed=True)
        if (gives := _result_of(checked)) != "bool":
            message = f"it gives {gives}, and not true or false"
            raise Refused.because("define/type", message, "compare the value with something")
        tree = syntax.parsed(checked.serialize())
        syntax.trace(tree, {name: [usage] for name, usage in variables.items()})
        for pattern in syntax.patterns(tree):
            _check_pattern(pattern)
        self.usage = {name: usage for name, usage in variables.items() if usage.fields}
        """What it reads of each variable."""
        self._program = _compiled(text, each, typed=False)

    def holds(self, values: Mapping[str, Any]) -> bool:
        return _answer(self._program, values)


def _result_of(checked: cel.Expression) -> str:
    try:
        kind = checked.return_type()
    except RuntimeError:  # It has no name for a map whose keys are of a type that none may have.
        return "a map"
    return "a value of any type" if kind == cel.Type.DYN else str(kind.name()).lower()


def _answer(program: cel.Expression, values: Mapping[str, Any]) -> bool:
    try:
        answer = program.eval(data=values).value()
    except RuntimeError as error:
        answer = str(error)
    if isinstance(answer, bool):
        return answer
    raise Failed(_STATUS.sub("", str(answer)))


def _check_pattern(pattern: str) -> None:
    try:
        _answer(_compiled('"".matches(diagram)', "diagram", typed=False), {"diagram": pattern})
    except Failed as error:
        raise Refused.because("define/syntax", str(error), "write it in RE2's syntax") from None


def _compiled(text: str, each: Subject, typed: bool) -> cel.Expression:
    try:
        return _environment(each, typed).compile(text)
    except RuntimeError as error:
        raise _explained(_STATUS.sub("", str(error)), each) from None


@cache
def _environment(each: Subject, typed: bool) -> cel.Env:
    """Types let CEL find mistakes. It runs without them, since a dict is the quickest to pass."""
    names = (each, "diagram")
    if not typed:
        return cel.NewEnv(variables=dict.fromkeys(names, cel.Type.DYN))
    types = {
        subject.title(): {
            name: (number, field.type) for number, (name, field) in enumerate(fields.items(), 1)
        }
        for subject, fields in FIELDS.items()
    }
    return cel.NewEnv(declare(types), variables={name: cel.Type(name.title()) for name in names})


def _explained(error: str, each: Subject) -> Refused:
    if field := re.search(r"undefined field '(.*?)' not found in struct '(\w+)'", error):
        return Refused(unknown("field", field[1], FIELDS[field[2].lower()]))
    if name := re.search(r"undeclared reference to '([^'.]+)", error):
        fix = f"the variables are {' and '.join(dict.fromkeys((each, 'diagram')))}"
        fix += f", and the usual functions are {_FUNCTIONS}"
        return Refused.because("define/name", f'unknown name "{name[1]}"', fix)
    if not (found := _COMPILE_ERROR.search(error)):
        return Refused.because("define/syntax", error)
    line, column, message = found.groups()
    place = f"column {column}" if line == "1" else f"line {line}, column {column}"
    if message.startswith("Syntax"):
        fix = "CEL writes == for equals, && for and, || for or, and ! for not"
        return Refused.because("define/syntax", f"{place}: {message}", fix)
    fix = "write 2.0 for 2" if "double" in message and "int" in message else ""
    return Refused.because("define/type", f"{place}: {message}", fix)
