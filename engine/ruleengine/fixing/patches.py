"""A fix as a unified diff, for `patch` or for a person."""

import difflib
import json
import os
import re

from ..files.source import Source
from ..output.terminal import printable

_UNENDED = "\n\\ No newline at end of file\n"


def exact(source: Source, data: bytes) -> bytes:
    """A diff of the bytes, so that it applies whatever the encoding."""
    return _diff(source, data, "utf-8").encode(errors="surrogateescape")


def readable(source: Source, data: bytes) -> str:
    """A diff of the text. Bytes that are not UTF-8, UTF-16 or UTF-32 are carried as surrogates."""
    return _diff(source, data, json.detect_encoding(data).removesuffix("-sig"))


def for_a_terminal(source: Source, data: bytes) -> bytes:
    """Escapes are shown, and not obeyed."""
    lines = readable(source, data).split("\n")
    return "\n".join(printable(line.rstrip("\r").expandtabs()) for line in lines).encode()


def _diff(source: Source, data: bytes, codec: str) -> str:
    if data == source.data:
        return ""
    # For `patch` only a line feed ends a line, where `splitlines` knows of other ends.
    old, new = (
        re.findall(r".*\n|.+", each.decode(codec, "surrogateescape"))
        for each in (source.data, data)
    )
    lines = difflib.unified_diff(old, new, name := _header_name(source.path), name)
    return "".join(line if line.endswith("\n") else line + _UNENDED for line in lines)


def _header_name(path: str) -> str:
    """A name with a space is ended by a tab, and an odder one is written as a string in C."""
    if printable(path) == path == path.strip(' "'):
        return path + "\t" * (" " in path)
    quoted = re.sub(rb"[^\w ./-]", lambda odd: rb"\%03o" % ord(odd[0]), os.fsencode(path))
    return f'"{quoted.decode()}"'
