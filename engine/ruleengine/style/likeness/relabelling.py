"""Replacing labels. This is the only way in which text is ever changed: no fix can do it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from ..._engine import Engine
from ..._model import Diagram, Item
from ..._problems import Problem, Refused, unknown
from ..._registry import Format
from ..._wording import plain
from ...files.source import File, Source

_NO_TEXT = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
Texts = dict[int, dict[str | None, str]]


def relabel(
    file: File, labels: Mapping[str, str], *, name: str | None = None, engine: Engine | None = None
) -> bytes:
    """The file's bytes with labels replaced, all at once and wherever they stand.

    Args:
        labels: New text by old, which is a whole label or one whole line of a label.
        name: A new name for the first page.

    Raises:
        Refused: An old text matches nothing, or the file cannot take the new text.
    """
    source, engine = Source.of(file), engine or Engine()
    if not labels and name is None:
        return source.data
    kind, diagrams = engine.read_with_format(source)
    wanted = {plain(old): new.replace("\r\n", "\n") for old, new in labels.items()}
    if problems := [*_unmatched(wanted, diagrams), *_unwritable(*wanted.values(), name or "")]:
        raise Refused(*problems).in_file(source.path)
    texts: Texts = {index: dict(_new_texts(each, wanted)) for index, each in enumerate(diagrams)}
    if name is not None:
        texts[0][None] = name
    try:
        data = _written(kind, source, texts)
        _verify(engine.read(data), texts)
    except Refused as refusal:
        raise refusal.in_file(source.path) from None
    return data


def _items(diagram: Diagram) -> tuple[Item, ...]:
    return *diagram.elements, *diagram.links


def _replaceable(diagrams: Sequence[Diagram]) -> set[str]:
    """Every label, and every line of one."""
    labels = {item.name for diagram in diagrams for item in _items(diagram)}
    return {plain(part) for label in labels for part in (label, *label.split("\n"))} - {""}


def _unmatched(wanted: Mapping[str, str], diagrams: Sequence[Diagram]) -> Iterator[Problem]:
    known = _replaceable(diagrams)
    return (unknown("label", old, known) for old in wanted if old not in known)


def _unwritable(*texts: str) -> Iterator[Problem]:
    for text in filter(_NO_TEXT.search, texts):
        message = f"{text!a} holds a character that is not text"
        yield Problem("usage/label", message, fixes=("remove it",))


def _new_texts(diagram: Diagram, wanted: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for item in _items(diagram):
        by_line = "\n".join(wanted.get(plain(line), line) for line in item.name.split("\n"))
        whole = wanted.get(plain(item.name))
        if (text := by_line if whole is None else _broken_like(item, whole)) != item.name:
            yield item.id, text


def _broken_like(item: Item, text: str) -> str:
    """A name that was broken by hand to fit its place is broken again, into no more lines.

    Lines that differ in their look are a heading and a remark, and not one name.
    """
    lines = [plain(line) for line in item.name.split("\n") if line.strip()]
    looks = {(run.size, run.bold, run.color) for run in item.lettering.runs if run.text.strip()}
    if "\n" in text or len(lines) < 2 or len(looks) > 1:
        return text
    for width in range(max(map(len, lines)), len(text)):
        if len(broken := _wrapped(text, width)) <= len(lines):
            return "\n".join(broken)
    return text


def _wrapped(text: str, width: int) -> list[str]:
    return wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _written(kind: Format, source: Source, texts: Texts) -> bytes:
    if kind.relabel is None:
        message = f"the labels of a {kind.name} file cannot be replaced"
        raise Refused.because("output/format", message, "copy it, and edit it in its own tool")
    return kind.relabel(source, texts)


def _verify(diagrams: Sequence[Diagram], texts: Texts) -> None:
    """A label's style may set it in capitals. Any other difference means that it was misread."""
    for index, diagram in enumerate(diagrams):
        for item in _items(diagram):
            text = texts[index].get(item.id)
            if text is not None and plain(text).casefold() != plain(item.name).casefold():
                message = f'{item.id} would read "{plain(item.name)}", not "{plain(text)}"'
                raise Refused.because("output/label", message, "edit that label by hand")
