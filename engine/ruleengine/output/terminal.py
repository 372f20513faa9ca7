"""Text for a terminal: a diagram's words stay words, and colour is only for those who want it."""

import os
import re
from typing import TextIO

# Control characters, line separators, the marks that reorder text on screen, and non-characters.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;36", "good": "1;32", "bold": 1, "dim": 2}


def printable(text: object) -> str:
    """The text on one line, with escapes shown rather than obeyed."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def painted(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour else text


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
