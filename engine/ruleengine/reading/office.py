"""Office files: zips of XML parts that name each other through relationships.

    package = Package(source, "PowerPoint", ".pptx")
    slide = package.main.target(relationship_id(node))
    slide.root, slide.related("slideLayout")

Only the parts that a reader asks for are expanded, so never a macro, and never an outside target.
"""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os.path import basename
from typing import NamedTuple
from urllib.parse import unquote

from attrs import evolve

from .. import limits
from .._problems import NotADiagram, Refused
from ..files.source import Source
from . import xml
from .signatures import COMPOUND_FILE, ZIP
from .zips import Zip

_MAIN_KINDS = ("officeDocument", "document")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


class Relationship(NamedTuple):
    kind: str
    """The last word of its type, such as "slideLayout"."""
    part: str


class Part(NamedTuple):
    package: "Package"
    name: str
    """As the zip spells it, which is how `Zip.rewritten` wants it."""

    @property
    def root(self) -> xml.Node:
        """Parsed once, however many parts refer to it."""
        return self.package.root_of(self.name)

    def stream(self, *tags: str) -> Iterator[xml.Node]:
        """As `xml.stream`, in place of `root`."""
        with self.package.parsing(self.name) as data:
            yield from xml.stream(data, *tags)

    def count(self, marker: bytes) -> int:
        """How often it holds these bytes. This is far quicker than parsing it."""
        return self.package.bytes_of(self.name).count(marker)

    @property
    def relationships(self) -> dict[str, Relationship]:
        """By id. Those that lead out of the package are left out."""
        return self.package.relationships_of(self.name)

    def target(self, id: str | None) -> "Part":
        """The part that an `r:id` attribute in this one names."""
        if found := self.relationships.get(id or ""):
            return self.package.part(found.part)
        raise missing_part(f'{self.name} names a part by the id "{id}", which it lacks')

    def related(self, kind: str) -> "Part | None":
        """The first part of this kind that this one refers to."""
        names = (found.part for found in self.relationships.values() if found.kind == kind)
        return next(map(self.package.part, names), None)


class Package:
    """`application` and `suffix` word the advice for a file that cannot be opened."""

    def __init__(self, source: Source, application: str, suffix: str) -> None:
        if not source.data.startswith(ZIP):
            raise _why_no_zip(source, application, suffix)
        self.zip = Zip(source.data)
        # Part names ignore letter case, and some zip tools write backslashes.
        self._spellings = {_folded(name): name for name in self.zip.names}
        self._unparsed: dict[str, bytes] = {}
        self._roots: dict[str, xml.Node] = {}
        self._relationships: dict[str, dict[str, Relationship]] = {}
        self._tags = limits.Tally(limits.PARTS, "the number of tags")

    @cached_property
    def main(self) -> Part:
        """The presentation, or the drawing's document."""
        for found in self.relationships_of("").values():
            if found.kind in _MAIN_KINDS:
                return self.part(found.part)
        raise missing_part(
            "the part _rels/.rels, which names the main document, is missing or empty"
        )

    def part(self, name: str) -> Part:
        if spelled := self._spellings.get(_folded(name)):
            return Part(self, spelled)
        raise missing_part(f"the part {name} is missing")

    def bytes_of(self, name: str) -> bytes:
        """Kept until the part is parsed, so that it is expanded only once."""
        if name not in self._unparsed:
            self._unparsed[name] = self.zip.read(name)
        return self._unparsed[name]

    def root_of(self, name: str) -> xml.Node:
        if name not in self._roots:
            with self.parsing(name) as data:
                self._roots[name] = xml.parse(data)
        return self._roots[name]

    @contextmanager
    def parsing(self, name: str) -> Iterator[bytes]:
        """A part's bytes. A refusal that is raised meanwhile names the part."""
        self._tags.add((data := self.bytes_of(name)).count(b"<"))
        del self._unparsed[name]
        try:
            yield data
        except Refused as refusal:
            # A line of a part is no line of the file.
            named = (
                evolve(problem, message=f"in the part {name}: {problem.message}", line=None)
                for problem in refusal.problems
            )
            raise Refused(*named) from None

    def relationships_of(self, name: str) -> dict[str, Relationship]:
        if name not in self._relationships:
            folder, file = posixpath.split(name.replace("\\", "/"))
            listing = self._spellings.get(_folded(posixpath.join(folder, "_rels", f"{file}.rels")))
            self._relationships[name] = {
                node.get("Id", ""): Relationship(
                    node.get("Type", "").rpartition("/")[2],
                    posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/"),
                )
                for node in (self.root_of(listing) if listing else ())
                if (target := node.get("Target")) and node.get("TargetMode") != "External"
            }
        return self._relationships[name]


def relationship_id(node: xml.Node | None, attribute: str = "id") -> str | None:
    """The value of `r:id` or its like, whose namespace differs in a Strict file."""
    if node is None:
        return None
    ending = f"relationships}}{attribute}"
    return next((value for name, value in node.items() if name.endswith(ending)), None)


def _folded(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def missing_part(message: str) -> Refused:
    """The refusal of a file that names something which it does not hold."""
    return Refused.because("input/missing-part", message, "open the file and save it again")


def _why_no_zip(source: Source, application: str, suffix: str) -> Exception:
    if basename(source.path).startswith("~$"):
        return NotADiagram(f"it is the lock file that {application} keeps beside an open file")
    if not source.data.startswith(COMPOUND_FILE):
        message = f"it is not a {application} file: it is {'no zip' if source.data else 'empty'}"
        return Refused.because("input/damaged", message, "copy or save the file again")
    if _ENCRYPTED_STREAM in source.data:
        message = "the file is password-protected, or encrypted by a sensitivity label"
        return Refused.because("input/encrypted", message, "save a copy without the protection")
    message = f"it is in the legacy binary format of {application}"
    return Refused.because("input/legacy-format", message, f"save it as {suffix}")
