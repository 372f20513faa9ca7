"""A shape on a page, with all that it inherits."""

import re
from collections.abc import Iterator

from .appearances import Appearances
from .frames import Axes
from .geometry import Path
from .masters import NO_SHEET, Master
from .sheets import Sheet, SheetCells, merged, rows_of

IN_CONTAINER, IN_LIST = 4, 5  # As the Relationships cell numbers them.
_SHAPE_COST = 4  # In rows, for the limit on those.
_ZONES = "Container", "List"
_SEQUENCE_FRAME = re.compile(r"(?i)lifeline|fragment|operand")  # Masters that do not say so.
_DEPENDENCY = re.compile(r"DEPENDSON\((\d+)((?:,\s*[^,()]+!SheetRef\(\))*+)")
_SHEET_NUMBER = re.compile(r"\.(\d+)'?!")


class VisioShape:
    def __init__(
        self,
        sheet: Sheet,
        appearances: Appearances,
        outer: Axes,
        master: Master | None = None,
        id: str = "",
    ) -> None:
        """`outer` and `master` are its group's. `id` is for a member that only the master lists."""
        self.sheet, self.id = sheet, id or sheet.attributes.get("ID", "")
        self._appearances, self.page, document = (
            appearances,
            appearances.page,
            appearances.page.document,
        )
        if own := document.masters.of(sheet):
            master, self.base = own, own.top
        else:
            of_master = master.sheets if master else {}
            self.base = of_master.get(sheet.attributes.get("MasterShape", "?"), NO_SHEET)
        self.symbol = own.name if own else ""
        self.style = document.masters.inherited(sheet, self.base)
        self.cells = cells = sheet.cells.over(self.style.cells)
        document.points.add(_SHAPE_COST + len(cells) // 20)
        self.size = complex(cells.number("Width"), cells.number("Height"))
        self.frame = outer.of_member(cells, self.size)
        self.outer = outer
        self.type = sheet.attributes.get("Type") or self.base.attributes.get("Type", "Shape")
        self.is_1d = "BeginX" in cells and "EndX" in cells
        self.appearance = appearances.of(cells)
        self.is_routable = self.is_1d and self.appearance.is_routable
        self.members = list(self._members(master)) if sheet.members or self.base.members else []

    def _members(self, master: Master | None) -> Iterator["VisioShape"]:
        """An instance lists only those of its master's members that it changes or deletes."""
        listed = {sheet.attributes.get("MasterShape") for sheet in self.sheet.members}
        for number, base in enumerate(self.base.members):
            if (id := base.attributes.get("ID", "")) not in listed:
                unchanged = Sheet()
                unchanged.attributes["MasterShape"] = id
                if master and master.sheets.get(id) is base:
                    yield VisioShape(
                        unchanged, self._appearances, self.frame, master, f"{self.id}.{number}"
                    )
        for sheet in self.sheet.members:
            if sheet.attributes.get("Del") != "1":
                yield VisioShape(sheet, self._appearances, self.frame, master)

    def with_members(self) -> Iterator["VisioShape"]:
        """Itself and all that it holds, in paint order."""
        is_behind = self.cells.get("DisplayMode") == "1"
        if is_behind:
            yield self
        for member in self.members:
            if member.appearance.is_shown:
                yield from member.with_members()
        if not is_behind:
            yield self

    @property
    def name(self) -> str:
        """What Visio's Drawing Explorer calls it."""
        given = self.sheet.attributes.get("Name") or self.sheet.attributes.get("NameU")
        return given or f"{self.symbol or 'Sheet'}.{self.id}"

    @property
    def is_zone(self) -> bool:
        """It is made to lie behind other shapes: a container, a list, a lane or a lifeline."""
        structure = self.user("msvStructureType")
        return structure in _ZONES or bool(_SEQUENCE_FRAME.search(self.symbol))

    @property
    def is_lifeline(self) -> bool:
        return "lifeline" in self.symbol.lower()

    @property
    def pin(self) -> complex:
        return self.outer.placed(complex(self.cells.number("PinX"), self.cells.number("PinY")))

    def trace(self) -> list[Path]:
        """Its geometry, in the page's pixels."""
        if self.members and self.cells.get("DisplayMode") == "0":
            return []
        own, inherited = self.sheet.sections.get("Geometry"), self.base.sections.get("Geometry")
        tracer, placed = self.page.document.tracer, self.frame.all_placed
        if own:
            paths = tracer.trace(merged(own, inherited), self.size, self.is_routable)
        else:
            paths = tracer.trace_master(self.base, self.size, self.is_routable)
        return [Path(placed(each.points), each.fills, each.strokes, each.curved) for each in paths]

    def rows(self, section: str) -> dict[str, SheetCells]:
        own, inherited = self.sheet.sections.get(section), self.base.sections.get(section)
        if not (own or inherited):
            return {}
        rows = rows_of(merged(own, inherited))
        self.page.document.points.add(len(rows))
        return rows

    def user(self, name: str) -> str:
        """A value in the User section, where Visio's own features keep their settings."""
        for sheet in self.sheet, self.base:
            if (value := sheet.value("User", name)) is not None:
                return value
        return ""

    def formula(self, name: str) -> str:
        return self.sheet.formulas.get(name, self.base.formulas.get(name, ""))

    def related(self, kind: int) -> list[str]:
        """The numbers of the shapes that its Relationships cell lists under this kind."""
        if not (formula := self.sheet.formulas.get("Relationships")):
            return []
        wanted = (sheets for number, sheets in _DEPENDENCY.findall(formula) if number == str(kind))
        return [id for sheets in wanted for id in _SHEET_NUMBER.findall(sheets)]
