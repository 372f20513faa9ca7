"""TOML that opens again whatever a diagram's words are, and that is safe to print."""

import re
from collections.abc import Mapping
from typing import Any

import tomli_w

from .terminal import UNPRINTABLE


def dumps(data: Mapping[str, Any]) -> str:
    """Such characters stand only in quoted strings, where tomli-w escapes just ASCII's controls."""
    lines = tomli_w.dumps(data, indent=2).split("\n")
    return "\n".join(re.sub(UNPRINTABLE, _escape, line) for line in lines)


def _escape(found: re.Match[str]) -> str:
    """TOML cannot hold a surrogate, which is how Python holds a file name that is not UTF-8."""
    return "\ufffd" if "\ud800" <= found[0] <= "\udfff" else f"\\u{ord(found[0]):04x}"
