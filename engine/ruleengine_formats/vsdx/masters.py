"""What a shape inherits: from its master's shape first, and then from its styles."""

import re
from typing import NamedTuple

from ruleengine.reading.drawingml import every, find
from ruleengine.reading.office import Part, missing_part, relationship_id
from ruleengine.reading.xml import Node

from .sheets import Sheet, SheetCells
from .styles import KINDS, StyleCells, Styles

_COPY_NUMBER = re.compile(r"\.\d+$")  # A second master called Process becomes Process.13.
NO_SHEET = Sheet()


class Master(NamedTuple):
    name: str
    top: Sheet
    """What an instance inherits from."""
    sheets: dict[str, Sheet]
    """All its shapes by id, for the members of an instance."""


class Masters:
    """A master's part is read when a shape first names it."""

    def __init__(self, listing: Part | None, styles: Styles) -> None:
        self._listing, self._styles = listing, styles
        entries = every(listing.root, "Master") if listing else []
        self._entries = {entry.get("ID", ""): entry for entry in entries}
        self._masters: dict[str, Master] = {}
        self._inherited: dict[object, StyleCells] = {}

    def of(self, sheet: Sheet) -> Master | None:
        """The master that a shape is an instance of."""
        if not (id := sheet.attributes.get("Master")):
            return None
        if id not in self._masters:
            if not self._listing or id not in self._entries:
                raise missing_part(f"a shape is an instance of master {id:.20}, which is missing")
            self._masters[id] = _read(self._entries[id], self._listing)
        return self._masters[id]

    def size_of(self, sheet: Sheet) -> int:
        """How many shapes it stands for. An instance repeats all those of its master."""
        master = self.of(sheet)
        listed = 1 + sum(map(self.size_of, sheet.members))
        return max(listed, len(master.sheets)) if master else listed

    def inherited(self, sheet: Sheet, base: Sheet) -> StyleCells:
        """The cells that a shape has where it states none. `base` is its master's shape."""
        key = base, *map(sheet.attributes.get, KINDS)
        if key not in self._inherited:
            under, over = SheetCells(), SheetCells()
            for kind in KINDS:
                own, usual = sheet.attributes.get(kind), base.attributes.get(kind)
                style = self._styles.get(kind, own or usual or "0")
                # A style that was applied to the instance replaces what the master says.
                (over if own and usual and own != usual else under).update(style.cells)
            # The last of the kinds is that of the text.
            self._inherited[key] = style._replace(cells=over.over(base.cells.over(under)))
        return self._inherited[key]


def _read(entry: Node, listing: Part) -> Master:
    part = listing.target(relationship_id(find(entry, "Rel")))
    tops = [Sheet(node) for node in part.stream("{*}Shape")]
    sheets, waiting = {}, list(tops)
    while waiting:
        sheet = waiting.pop()
        sheets[sheet.attributes.get("ID", "")] = sheet
        waiting += sheet.members
    # Several shapes are grouped when they are dropped on a page.
    group = Sheet()
    group.members = tops
    name = _COPY_NUMBER.sub("", entry.get("NameU") or entry.get("Name", "")).strip()
    return Master(name, tops[0] if len(tops) == 1 else group, sheets)
