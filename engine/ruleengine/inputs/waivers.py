"""The waivers that a diagram's author wrote on its shapes and links."""

import re
from collections.abc import Mapping

_PROPERTY = "waive"
# A reason may hold a semicolon too, so one ends a waiver only before the next rule's name.
_NEXT_WAIVER = re.compile(r"[;\n](?=\s*[\w/-]+\s*:)")


def stated_waivers(properties: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each rule and reason in a property such as `waive="overlap: a stamp; pitch: kept apart"`."""
    text = next((value for key, value in properties.items() if key.lower() == _PROPERTY), "")
    entries = (entry.partition(":") for entry in _NEXT_WAIVER.split(text) if entry.strip())
    return [(named.strip().lower(), reason.strip(" ;")) for named, _, reason in entries]
