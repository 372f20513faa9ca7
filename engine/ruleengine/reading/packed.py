"""Diagrams packed inside other data: deflate and gzip streams, and the text chunks of a PNG."""

import re
import struct
import zlib
from collections.abc import Iterator

from .. import limits
from .._problems import Refused
from ..files.source import Source
from .signatures import GZIP, PNG, root_tag

_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_GLANCE = 1 << 16
_SHORT = 1000
_BASE64 = re.compile(r",[A-Za-z0-9+/]{200,}|\((?<=stencil\()[A-Za-z0-9+/]+")


def opens_an_svg(gzipped: Source) -> bool:
    """Only the start is expanded, since most gzip files are archives."""
    try:
        start = zlib.decompressobj(_GZIP_WINDOW).decompress(gzipped.data, _GLANCE)
    except zlib.error:
        return False
    return root_tag(Source(gzipped.path, start)) == "svg"


def gunzipped(source: Source) -> Source:
    """The file that a gzip file holds. Any other is returned as it is."""
    if not source.data.startswith(GZIP):
        return source
    return Source(source.path, _expanded(source.data, _GZIP_WINDOW))


def inflate(data: bytes, *, raw: bool = False) -> bytes:
    """Expand a zlib stream, or a raw deflate one, up to the limit on expanded size."""
    return _expanded(data, -zlib.MAX_WBITS if raw else zlib.MAX_WBITS)


def _expanded(data: bytes, window: int) -> bytes:
    stream = zlib.decompressobj(window)
    try:
        expanded = stream.decompress(data, limits.EXPANDED_BYTES + 1)
    except zlib.error as error:
        raise _damaged(f"compressed data cannot be expanded ({error})") from None
    limits.enforce(len(expanded), limits.EXPANDED_BYTES, "the expanded size in bytes")
    if not stream.eof:
        raise _damaged("compressed data is cut short")
    return expanded


def png_texts(data: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    """The type, the keyword and the rest of each text chunk."""
    at = len(PNG)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            if at + 8 + length > len(data):
                raise _damaged("the picture is cut short")
            keyword, _, rest = data[at + 8 : at + 8 + length].partition(b"\0")
            yield kind, keyword, rest
        at += length + 12


def length_without_files(text: str) -> int:
    """The length of a label or a style, less the pictures and the fonts that it carries."""
    return len(_BASE64.sub("", text) if len(text) > _SHORT else text)


class TextTally(limits.Tally):
    """Counts characters, leaving out embedded files. Those are searched for only near the limit."""

    def __init__(self, limit: float, what: str) -> None:
        super().__init__(limit, what)
        self._uncounted: list[str] = []
        self._room = limit

    def add(self, amount: int) -> None:
        super().add(amount)
        self._take_room(amount)

    def add_text(self, text: str) -> None:
        self._uncounted.append(text)
        self._take_room(len(text))

    def _take_room(self, amount: int) -> None:
        self._room -= amount
        while self._room < 0 and self._uncounted:
            super().add(length_without_files(self._uncounted.pop()))


def _damaged(message: str) -> Refused:
    return Refused.because("input/damaged", message, "save or export the file again")
