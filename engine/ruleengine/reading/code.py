"""Diagrams as code: finding them in a file, and having each drawn by its language's tool."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from .._index import quietly
from .._model import Diagram, Item
from .._problems import Problem, Refused
from .._rule import Finding, Rule
from ..files import markdown
from ..files.source import UNREAD, Source

if TYPE_CHECKING:
    from .programs import Programs

# Files are shared among the worker processes as well, and a tool may start a browser.
_AT_ONCE = 3


class Code(NamedTuple):
    """The text of a whole file, or of one fence."""

    text: str
    line: int = 1
    """The line of the file on which the text starts."""
    is_fenced: bool = False
    heading: str = ""
    """The nearest one above its fence."""

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


class Language(NamedTuple):
    """A language whose tool lays diagrams out. Its `name` is their `Diagram.language`."""

    name: str
    suffixes: tuple[str, ...]
    fences: tuple[str, ...]
    """What a Markdown fence may call it, in lower case."""
    draw: Callable[[Code, "Programs"], Sequence[Diagram]]
    """Called only under `--render`. What cannot be judged is blank, with `unread["labels"]`."""
    restate: Callable[[Rule, Finding, Sequence[Item]], Finding]
    """A finding on these items, with the advice and the severity that suit this language."""
    owns: Callable[[Source], bool] = lambda source: True
    """False for a file of some other kind that has one of its endings."""


def code_in(source: Source, languages: Iterable[Language]) -> list[tuple[Language, Code]]:
    name = source.path.lower()
    if name.endswith(markdown.SUFFIXES):
        named = {fence: language for language in languages for fence in language.fences}
        return [
            (named[fence.name], Code(fence.text, fence.line + 1, True, fence.heading))
            for fence in markdown.fences(source, named)
        ]
    return [
        (language, Code(re.sub(r"\r\n?", "\n", text)))
        for language in languages
        if name.endswith(language.suffixes) and language.owns(source)
        if (text := source.lenient_text()).strip()
    ]


def may_hold_code(path: str, languages: Iterable[Language]) -> bool:
    """Told by the file's ending alone."""
    suffixes = (suffix for language in languages for suffix in language.suffixes)
    return path.lower().endswith((*markdown.SUFFIXES, *suffixes))


def drawn(source: Source, languages: Iterable[Language], checked: Iterable[Path]) -> list[Diagram]:
    """The diagrams of all the code in a file, or `Refused` with all that could not be drawn."""
    from concurrent.futures import ThreadPoolExecutor

    from .programs import Programs

    source.text()  # A bad byte would be drawn as another letter.
    programs = Programs((*checked, *_project_of(source)))
    with ExitStack() as cleanup:
        pool = ThreadPoolExecutor(min(_AT_ONCE, os.cpu_count() or 1))
        cleanup.callback(pool.shutdown, cancel_futures=True)
        cleanup.callback(programs.stop)
        codes = code_in(source, languages)
        drawings = [pool.submit(_attempt, language, code, programs) for language, code in codes]
        found = [each for drawing in drawings for each in drawing.result()]
    if problems := [each for each in found if isinstance(each, Problem)]:
        raise Refused(*problems)
    diagrams = [each for each in found if isinstance(each, Diagram)]
    reasons = [diagram.unread.get("labels", "") if diagram.is_blank else "" for diagram in diagrams]
    if reasons and all(reasons):
        raise Refused.because(UNREAD, reasons[0], "look at its picture yourself")
    return diagrams


@quietly
def _attempt(language: Language, code: Code, programs: "Programs") -> Sequence[Diagram | Problem]:
    try:
        diagrams = language.draw(code, programs)
    except Refused as refusal:
        start = code.line - 1 if code.is_fenced else None
        return [evolve(each, line=each.line or start) for each in refusal.problems]
    # Baselines identify a diagram by name. A heading stays the same when fences are added.
    return [evolve(d, name=d.name or code.heading, language=language.name) for d in diagrams]


def _project_of(source: Source) -> Iterator[Path]:
    """The file's folder and the git repositories that contain it, but not the home folder."""
    folder, home = Path(os.path.abspath(source.path)).parent, Path(os.path.expanduser("~"))
    for place in (folder, *folder.parents):
        if (place == folder or (place / ".git").exists()) and not home.is_relative_to(place):
            yield place
