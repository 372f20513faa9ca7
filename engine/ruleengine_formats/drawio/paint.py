"""How a cell is painted, and the style values that its author stated."""

from ruleengine import Paint

from .cells import Cell


def paint_of(cell: Cell) -> Paint:
    def color(key: str, default: str) -> str | None:
        value = cell.style.get(key, "none")
        return default if value == "default" else value if value[:1] in ("#", "n") else None

    return Paint(color("fillColor", "#FFFFFF"), color("strokeColor", "#000000"))
