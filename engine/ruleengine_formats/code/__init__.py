"""Diagrams as code. Each language's module runs its tool, and is imported on first use."""

import re
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from ruleengine import Diagram, Finding, Item, Rule, Source
from ruleengine.reading.code import Code, Language

if TYPE_CHECKING:
    from ruleengine.reading.programs import Programs


def _draw(name: str, code: Code, programs: "Programs") -> Sequence[Diagram]:
    return list(import_module(f".{name.lower()}", __name__).draw(code, programs))


def _restate(name: str, rule: Rule, finding: Finding, items: Sequence[Item]) -> Finding:
    from .advice import restated

    return restated(name, rule, finding, items)


def _language(name: str, suffixes: tuple[str, ...], *fences: str) -> Language:
    return Language(name, suffixes, fences, partial(_draw, name), partial(_restate, name))


def _is_graphviz(source: Source) -> bool:
    """Word's old templates end in .dot too, and so do those of some web frameworks."""
    signs = r"(?i)graph\b[^{]{0,200}\{|\w ?->"
    return "\0" not in source.head and bool(re.search(signs, source.lenient_text()))


LANGUAGES = (
    _language("Mermaid", (".mmd", ".mermaid"), "mermaid", "mmd"),
    _language("PlantUML", (".puml", ".plantuml", ".pu", ".wsd"), "plantuml", "puml"),
    _language("D2", (".d2",), "d2"),
    _language("Graphviz", (".dot", ".gv"), "dot", "graphviz")._replace(owns=_is_graphviz),
)
