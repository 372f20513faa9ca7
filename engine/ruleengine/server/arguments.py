"""What a tool's arguments stand for: files that are named or sent along, and a project."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from attrs import evolve

from .._engine import Engine, is_folder
from .._problems import Refused
from .._registry import Registry
from ..batch.project import STANDARD_INPUT, Project
from ..files.allowed_folders import require_allowed
from ..files.loading import load
from ..files.settings import Settings
from ..files.source import Source

T = TypeVar("T")
Inline = str | dict[str, Any]
"""A path, a file's text, or its data."""
_DECLARED_ENCODING = re.compile(r"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_TEXT = re.compile(r'\s*(<|\{\s*")|.*(\n| = )')  # XML, JSON, several lines, or one line of TOML.


def project_for(
    registry: Registry, profile: str, strict: bool = False, define: Inline = ""
) -> Project:
    if profile:
        require_allowed(profile)
    definitions = {}
    if define:
        source = Source.of(_source_or_path("define", define))
        data = source.document()
        # The table may come with its heading, as it stands in the settings, or without.
        stated = load(data if "define" in data else {"define": data}, Settings, source.path).define
        definitions = {id: evolve(each, file=source.path) for id, each in stated.items()}
    return Project(profile or None, strict=strict, define=definitions, registry=registry)


def inputs_for(diagram: str, **files: Inline) -> dict[str, str | Source]:
    """The keyword arguments for `Engine.check` that were given."""
    sent = {name: _source_or_path(name, value) for name, value in files.items() if value}
    return sent | ({"diagram": diagram} if diagram else {})


def _source_or_path(name: str, value: Inline) -> str | Source:
    """What was sent along goes by the argument's name in messages. A path stays a path."""
    if not isinstance(value, str):
        return Source(name, Source.of(value).data)
    return Source(name, _encoded(value)) if _TEXT.match(value) else value


def opened(registry: Registry, path: str, content: str, profile: str) -> tuple[Engine, Source]:
    """The one file that a tool is given, and the engine for it."""
    source = _source(path, content)
    return project_for(registry, profile).engine(source.path or STANDARD_INPUT), source


def each_file(
    project: Project, path: str, content: str, inputs: dict[str, Any], work: Callable[..., T]
) -> list[T]:
    """`work(engine, source, **inputs)` of the content, or of each diagram file under the path."""
    _require_one(path, content)
    if content:
        return [work(project.engine(STANDARD_INPUT), _source("", content), **inputs)]
    # Standard input carries the protocol, so here "-" is a file like any other.
    targets = project.targets([os.path.abspath(path) if path == STANDARD_INPUT else path])
    return list(project.each(targets, partial(work, **project.shared(targets, inputs))))


def require_a_file(path: str) -> None:
    if path and is_folder(path):
        raise Refused.because("usage/picture", "a picture is of one file", "name it as path")


def encoding_of(content: str) -> str:
    """Readers take bytes, and believe what XML declares about them."""
    return declared[1] if (declared := _DECLARED_ENCODING.match(content)) else "utf-8"


def _source(path: str, content: str) -> Source:
    _require_one(path, content)
    return Source.read(path) if path else Source("", _encoded(content))


def _encoded(content: str) -> bytes:
    try:
        return content.encode(encoding_of(content), "xmlcharrefreplace")
    except (LookupError, UnicodeError) as error:
        raise Refused.because("input/encoding", str(error), "declare UTF-8") from None


def _require_one(path: str, content: str) -> None:
    if bool(path) == bool(content):
        raise Refused.because("usage/required", "give either path or content")
