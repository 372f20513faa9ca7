"""A rule's page, in Markdown, made from its docstring and its examples."""

import json
from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any

from .._problems import Refused, unknown
from .._registry import Registry
from .._rule import Example, Rule
from .._wording import amount
from ..testing import run_rule
from .native import as_data


def explain(name: str, registry: Registry) -> str:
    if (rule := registry.rules.get(name.lower())) is None:
        raise Refused(unknown("rule", name, registry.rules), *registry.problems)
    return "\n".join(_lines(rule, registry)) + "\n"


def _lines(rule: Rule, registry: Registry) -> Iterator[str]:
    inputs = ", ".join(rule.reads) or "none"
    facts = [f"Family: {rule.family}.", f"Severity: {rule.severity}.", f"Inputs: {inputs}."]
    facts += ["Structural: no profile can suppress or soften it."] * rule.structural
    facts += ["Off until a profile names it."] * rule.opt_in
    text, _, options = rule.doc.partition("\nOptions:\n")
    yield from (f"# {rule.id}", "", text.strip(), "", " ".join(facts))
    if rule.options:
        yield from ("", "## Options", "")
        yield from _options(rule, options)
    for title, examples in (("Fires", rule.fires), ("Stays quiet", rule.quiet)):
        yield from ("", f"## {title}") if examples else ()
        for given in examples:
            if isinstance(given, Path):
                yield from ("", f"`{given}`")
                continue
            example = given if isinstance(given, Example) else Example(given)
            found = run_rule(rule, *example, registry=registry).findings
            said = (f"=> {finding.message}\n   {finding.correction}".rstrip() for finding in found)
            yield from ("", "```text", *_sketched(example), *said, "```")


def _options(rule: Rule, described: str) -> Iterator[str]:
    meanings, current = dict.fromkeys(rule.options, ""), ""
    for line in described.splitlines():
        name, _, rest = line.strip().partition(":")
        current, words = (name, rest) if name in meanings else (current, line)
        meanings[current] = f"{meanings.get(current, '')} {words.strip()}"
    for name, default in rule.options.items():
        value = (
            "unset" if default is None else f"`{json.dumps(as_data(default), default=_written)}`"
        )
        yield f"- `{name}` (default {value}):{meanings[name]}"


def _written(value: Any) -> object:
    """A value that JSON has no type for, as a profile gives it."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, set):
        return sorted(value)
    return asdict(value) if is_dataclass(type(value)) else str(value)


def _sketched(example: Example) -> Iterator[str]:
    def details(data: dict[str, object], *shown: str) -> str:
        rest = {k: v for k, v in data.items() if k not in shown and v not in (None, "", [])}
        spelt = partial(json.dumps, ensure_ascii=False, default=_written)
        return " ".join(f"{k}={spelt(v)}" for k, v in rest.items())

    diagram = example.diagram
    for element in diagram.elements:
        box = ", ".join(map(amount, element.box or ()))
        shown = ("id", "box", "order", *["name"] * (element.name == element.id))
        yield f"{element.id} [{box}] {details(as_data(element), *shown)}".rstrip()
    for link in diagram.links:
        shown = ("id", "source", "target", *["directed"] * link.directed)
        yield f"{link.source} -> {link.target} {details(as_data(link), *shown)}".rstrip()
    rest = as_data(diagram) | {"options": dict(example.options) or None, **example.given}
    yield from filter(None, [details(rest, "elements", "links")])
