"""A fix as a unified diff, for `patch` or for a person."""

import difflib
import json
import os
import re

from ..files.source import Source
from ..output.terminal import printable
from ..reading.signatures import ZIP
from ..reading.zips import Zip

_UNENDED = "\n\\ No newline at end of file\n"


def readable(source: Source, data: bytes) -> str:
    """A diff of the text. That of a zip shows each changed part, a tag to a line, for reading."""
    if data == source.data:
        return ""
    if not source.data.startswith(ZIP):
        return _diff(source, data)
    old, new = Zip(source.data), Zip(data)
    return "".join(
        _diff(Source(f"{source.path}/{name}", _spread(old.read(name))), _spread(new.read(name)))
        for name in new.changed_since(old)
    )


def _spread(part: bytes) -> bytes:
    return part.replace(b"><", b">\n<")


def _diff(source: Source, data: bytes) -> str:
    """Bytes that are not UTF-8, UTF-16 or UTF-32 are carried as surrogates."""
    codec = json.detect_encoding(data).removesuffix("-sig")
    # For `patch` only a line feed ends a line, where `splitlines` knows of other ends.
    old, new = (
        re.findall(r".*\n|.+", each.decode(codec, "surrogateescape"))
        for each in (source.data, data)
    )
    lines = difflib.unified_diff(old, new, name := _header_name(source.path), name)
    return "".join(line if line.endswith("\n") else line + _UNENDED for line in lines)


def exact(source: Source, data: bytes) -> bytes:
    """Nothing is escaped, so that it applies. UTF-16 and UTF-32 stay decoded, for reading."""
    return readable(source, data).encode(errors="surrogateescape")


def for_a_terminal(source: Source, data: bytes) -> bytes:
    """Escapes are shown, and not obeyed."""
    lines = readable(source, data).split("\n")
    return "\n".join(printable(line.rstrip("\r").expandtabs()) for line in lines).encode()


def _header_name(path: str) -> str:
    """A name with a space is ended by a tab, and an odder one is written as a string in C."""
    if printable(path) == path == path.strip(' "'):
        return path + "\t" * (" " in path)
    quoted = re.sub(rb"[^\w ./-]", lambda odd: rb"\%03o" % ord(odd[0]), os.fsencode(path))
    return f'"{quoted.decode()}"'
