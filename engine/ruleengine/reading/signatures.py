"""Quick signs of what a file holds, for a format's `recognises`."""

import re

from ..files.source import Source

PNG = b"\x89PNG\r\n\x1a\n"
GZIP = b"\x1f\x8b"
ZIP = b"PK\3\4"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""The container of legacy Office files, and of encrypted new ones."""
# What may come before the root of an XML file: space, instructions, comments and a doctype.
_PROLOG = re.compile(r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!(?!--)(?:[^>\[]|\[.*?\])*+>)*+", re.S)
_TAG = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)")
_OPENING = 4096  # Room for a root element and its namespaces.


def root_tag(source: Source) -> str:
    """The local name of an XML or HTML file's root element, in lower case; "" for other files."""
    return found[1].lower() if (found := _TAG.match(from_root(source))) else ""


def from_root(source: Source) -> str:
    """The start of a file, after a prolog of any length."""
    text = _PROLOG.sub("", source.head, count=1)
    if len(text) < _OPENING or text.startswith(("<!", "<?")):
        return _PROLOG.sub("", source.lenient_text(), count=1)
    return text
