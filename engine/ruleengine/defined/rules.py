"""Turns `[define]` tables into rules."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from .._problems import Problem, Refused
from .._registry import Registry
from .._rule import Outcome, Rule
from ..files.definitions import Definition
from .judging import CompiledDefinition
from .subjects import Subjects, subjects

_ID = re.compile(r"([a-z0-9][a-z0-9._-]*/)*[a-z0-9][a-z0-9._-]*")


@frozen(slots=False, eq=False, kw_only=True)
class DefinedRule(Rule):
    fields: tuple[str, ...]

    @property
    def reads(self) -> tuple[str, ...]:
        return self.fields


def with_definitions(registry: Registry, definitions: Mapping[str, Definition]) -> Registry:
    """A copy of the registry that has these rules too, or `Refused` with every mistake in them."""
    extended, problems = registry.with_rules(subjects), list[Problem]()
    for id, definition in definitions.items():
        try:
            _require_free_name(id, definition, registry)
            extended.rules[id], extended.definitions[id] = _compiled(id, definition), definition
        except Refused as refusal:
            problems += refusal.problems
    if problems:
        raise Refused(*problems)
    return extended


def _require_free_name(id: str, definition: Definition, registry: Registry) -> None:
    if not _ID.fullmatch(id):
        message = f'define."{id}": a rule\'s name takes lower-case letters, digits and hyphens'
    elif ("rule", id) in registry.owners:
        message = f'define."{id}": an installed rule has this name'
    else:
        return
    fix = 'give it a name such as "team/no-placeholders"'
    raise Refused.because("define/name", message, fix, path=definition.file)


# A server and a worker load the same settings for each file that they are sent.
@lru_cache(maxsize=1024)
def _compiled(id: str, definition: Definition) -> DefinedRule:
    compiled, folder = CompiledDefinition(id, definition), Path(definition.file).parent

    def defined_rule(subjects: Subjects) -> Iterator[Outcome]:
        return compiled.outcomes(subjects)

    defined_rule.__doc__ = _described(definition)
    return DefinedRule(
        defined_rule,
        id=id,
        severity=definition.severity,
        family=id.rpartition("/")[0] or id,
        structural=False,
        opt_in=False,
        yields_to=None,
        fires=[folder / name for name in definition.fires],
        quiet=[folder / name for name in definition.quiet],
        fields=tuple(compiled.reads),
    )


def _described(definition: Definition) -> str:
    conditions = {"where": definition.where, "require": definition.require}
    shown = "\n".join(f"{key}: {text.strip()}" for key, text in conditions.items() if text)
    summary = definition.description.strip() or definition.message
    return f"{summary}\n\nFor each {definition.each}:\n\n```text\n{shown}\n```"
