"""Text for a terminal: a diagram's words stay words, and colour is only for those who want it."""

import os
import re
from collections.abc import Sequence
from typing import TextIO

UNPRINTABLE = (
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029]"  # Control characters and line separators.
    r"|[\u202a-\u202e\u2066-\u2069]"  # The marks that reorder text on screen.
    r"|[\ud800-\udfff\ufffe\uffff]"  # What UTF-8 or XML cannot hold.
    r"|(?<=##)\[|(?<=##vso)\[|(?<=\[)\[(?=ATTACHMENT)"  # What CI servers obey in a log.
)
_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;36", "good": "1;32", "bold": 1, "dim": 2}


def printable(text: object) -> str:
    """The text on one line, with escapes shown rather than obeyed."""
    words = str(text)
    is_harmless = words.isprintable() and "##" not in words and "[[" not in words
    return words if is_harmless else re.sub(UNPRINTABLE, _shown, words)


def _shown(found: re.Match[str]) -> str:
    return r"\x5b" if found[0] == "[" else ascii(found[0])[1:-1]


def opening(path: str) -> str:
    """A path fit to start a line: GitHub Actions obeys a line that opens with two colons."""
    return "./" * path.lstrip().startswith("::") + printable(path)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def painted(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour else text


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def some(names: Sequence[str], between: str = ", ", at_most: int = 8) -> str:
    """The first of a list, and how many more there are."""
    rest = len(names) - at_most
    return between.join(names[:at_most]) + (f" and {rest} more" if rest > 0 else "")
