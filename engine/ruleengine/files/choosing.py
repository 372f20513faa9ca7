"""Picking diagrams out of a file, and pairing each with its own file from a folder."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import evolve

from .._model import Diagram
from .._problems import Refused
from .source import Source

NO_SUCH_DIAGRAM = "usage/no-such-diagram"


def choose(diagrams: Sequence[Diagram], wanted: str | int | None) -> dict[int, Diagram]:
    """By index, the diagrams with this name or id, else the one at this index; all for None.

    Each is judged apart from its file, so a blank one is told here whether it is `spare`.
    """
    every = dict(enumerate(diagrams))
    if not all(diagram.is_blank for diagram in diagrams):
        every |= {i: evolve(d, spare=True) for i, d in every.items() if d.is_blank}
    if wanted is None:
        return every
    key = str(wanted).casefold()
    named = {i: d for i, d in every.items() if key in (d.name.casefold(), d.id.casefold())}
    numbered = {i: d for i, d in every.items() if key == str(i)}
    if chosen := numbered if isinstance(wanted, int) else named or numbered:
        return chosen
    raise Refused.because(NO_SUCH_DIAGRAM, f'there is no diagram "{wanted}"', list_choices(every))


def list_choices(diagrams: Mapping[int, Diagram]) -> str:
    choices = ", ".join(f'{index} "{diagram.name}"' for index, diagram in diagrams.items())
    return f"pick one with --diagram: {choices}"


class Folder(os.PathLike[str]):
    """A folder of given files. It is listed once, however many diagrams look in it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        try:
            self.names = {name.casefold(): name for name in sorted(os.listdir(path))}
        except OSError as error:
            message = error.strerror or str(error)
            raise Refused.because("input/read", message, path=str(self.path)) from None
        self.endings = {name.rpartition(".")[2] for name in self.names}

    @classmethod
    def of(cls, path: str | os.PathLike[str]) -> "Folder":
        return path if isinstance(path, Folder) else cls(path)

    def __fspath__(self) -> str:
        return str(self.path)


def paired_files(
    diagram: Diagram, source: Source | None, folders: Mapping[str, Folder]
) -> dict[str, Source]:
    """From each folder, the file named after the diagram's id, its name or its file, if any."""
    names = (diagram.id, diagram.name, Path(source.path).stem if source else "")
    files = {}
    for given, folder in folders.items():
        wanted = (f"{name}.{given}".casefold() for name in names)
        if match := next(filter(None, map(folder.names.get, wanted)), None):
            files[given] = Source.read(folder.path / match)
        elif given not in folder.endings:
            message, fix = f"--{given} names a folder with no .{given} file", "name a file"
            raise Refused.because("usage/folder", message, fix, path=os.fspath(folder))
    return files
