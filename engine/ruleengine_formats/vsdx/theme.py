"""The value of a cell that says "Themed", from the theme and the shape's QuickStyle cells."""

from collections.abc import Iterable, Sequence

from ruleengine.reading import xml
from ruleengine.reading.drawingml import EMU_PER_PIXEL, attribute, children, every, find, is_on
from ruleengine.reading.drawingml_colors import Color, modified, stated_color
from ruleengine.reading.xml import Node

from .frames import PIXELS_PER_INCH
from .sheets import SheetCells

_SCHEME_COLORS = ("dk1", "lt1", *(f"accent{number}" for number in range(1, 7)), "bkgnd")
_FIRST_VARIANT = 100  # From here on, a QuickStyle cell counts within the theme's variant.
_FIRST_CHOSEN = 200
_OF_THE_PAGE = 65534
_KEEPS_VISIBLE = {"Color": 2, "LineColor": 4, "FillForegnd": 8}  # Bits of QuickStyleVariation.
_VISIBLE_DIFFERENCE, _LIGHT_PAGE = 0.1666, 0.7292  # Of luminance, in [MS-VSDX].
_CHOICES = (
    *("ColorSchemeIndex", "EffectSchemeIndex", "FontSchemeIndex"),
    *("VariationColorIndex", "VariationStyleIndex"),
)
_QUICK_STYLES = (
    *(f"QuickStyle{of}{cell}" for of in ("Fill", "Line", "Font") for cell in ("Color", "Matrix")),
    *("QuickStyleType", "QuickStyleVariation"),
)
THEME_CELLS = _CHOICES + _QUICK_STYLES
_UNTHEMED = SheetCells(FillForegnd="#FFFFFF", LineColor="#000000", Color="#000000", Font="Calibri")


class Themes:
    """A shape can take its colours, its effects and its fonts from three different themes."""

    def __init__(self, roots: Iterable[Node]) -> None:
        self._by_number: dict[tuple[str, float], Node] = {}
        for root in roots:
            for mark in root.iter("{*}schemeID"):
                holders = {xml.local_name(node) for node in mark.iterancestors()}
                for scheme in holders & {"clrScheme", "fontScheme", "fmtSchemeEx"}:
                    self._by_number[scheme, xml.number(mark, "schemeEnum")] = root
        self._values: dict[object, SheetCells] = {}

    def values(self, shape: SheetCells, page: SheetCells, is_connector: bool) -> SheetCells:
        """What the shape's themed cells hold. One that is missing is not known."""
        key = is_connector, *map(shape.get, THEME_CELLS), *map(page.get, _CHOICES)
        if key not in self._values:
            self._values[key] = self._worked_out(shape, page, is_connector)
        return self._values[key]

    def _worked_out(self, shape: SheetCells, page: SheetCells, is_connector: bool) -> SheetCells:
        own = [shape.number(name, _OF_THE_PAGE) for name in _CHOICES]
        colors, effects, fonts, color_variant, style_variant = (
            page.number(name) if value == _OF_THE_PAGE else value
            for name, value in zip(_CHOICES, own, strict=True)
        )
        values = SheetCells(Font=_UNTHEMED["Font"]) if colors or effects else SheetCells(_UNTHEMED)
        latin = find(_descendant(self._by_number.get(("fontScheme", fonts)), "minorFont"), "latin")
        values["Font"] = attribute(latin, "typeface") or values["Font"]
        scheme = _descendant(self._by_number.get(("clrScheme", colors)), "clrScheme")
        theme = self._by_number.get(("fmtSchemeEx", effects))
        if scheme is not None and theme is not None:
            kind = shape.number("QuickStyleType")
            as_connector = kind == 3 or (is_connector and not kind)
            palette = _Palette(scheme, color_variant)
            values.update(_QuickStyle(shape, palette, theme, style_variant, as_connector).cells())
        return values


class _Palette:
    def __init__(self, scheme: Node, variant: float) -> None:
        holders = children(scheme) | {"bkgnd": _descendant(scheme, "bkgnd")}
        self.named = {name: stated_color(find(node, "*")) for name, node in holders.items()}
        chosen = _at(every(_descendant(scheme, "variationClrSchemeLst")), variant)
        self._of_variant = [stated_color(find(node, "*")) for node in every(chosen)]
        self._is_monotone = is_on(attribute(chosen, "monotone"))

    def color(self, holder: Node | None, choice: float) -> Color:
        """The colour inside an element, in which "phClr" stands for the shape's own choice."""
        if (node := find(holder, "*")) is None:
            return Color()
        name = node.get("val", "")
        value = self._chosen(int(choice)) if name == "phClr" else self.named.get(name)
        return modified(Color(value or stated_color(node)), every(node))

    def _chosen(self, choice: int) -> str | None:
        if choice < _FIRST_VARIANT:
            return self.named.get(_SCHEME_COLORS[choice % len(_SCHEME_COLORS)])
        # In a monotone variant all shapes take the first colour, bar those whose author chose one.
        index = 0 if self._is_monotone and choice < _FIRST_CHOSEN else choice % _FIRST_VARIANT
        return self._of_variant[index] if index < len(self._of_variant) else None


class _QuickStyle:
    """A theme lists six fills, lines and fonts for shapes, and some more for connectors."""

    def __init__(
        self, shape: SheetCells, palette: _Palette, theme: Node, variant: float, is_connector: bool
    ) -> None:
        self._shape, self._palette, self._theme = shape, palette, theme
        self._variant = every(_at(every(_descendant(theme, "variationStyleSchemeLst")), variant))
        self._is_connector = is_connector
        self._formats = _descendant(theme, "fmtConnectorScheme" if is_connector else "fmtScheme")

    def cells(self) -> SheetCells:
        cells = SheetCells(self._fill() | self._line() | self._font())
        page = self._palette.named.get("bkgnd") or "#FFFFFF"
        colors = [cells[name] for name in _KEEPS_VISIBLE if cells[name].startswith("#")]
        variation = int(self._shape.number("QuickStyleVariation"))

        def difference(color: str) -> float:
            return abs(_luminance(color) - _luminance(page))

        for name, bit in _KEEPS_VISIBLE.items():
            is_faint = cells[name] in colors and difference(cells[name]) < _VISIBLE_DIFFERENCE
            if variation & bit and is_faint:
                is_light = _luminance(page) > _LIGHT_PAGE
                cells[name] = max(colors, key=difference) if is_light else "#FFFFFF"
        return cells

    def _fill(self) -> dict[str, str]:
        if not self._index("Fill"):
            return {"FillForegnd": _UNTHEMED["FillForegnd"]}
        fill = _at(every(find(self._formats, "fillStyleLst")), self._index("Fill") - 1)
        stops = [self._color(stop, "Fill") for stop in every(find(fill, "gsLst"))]
        stops = stops or [self._color(fill, "Fill")]
        is_empty = fill is not None and xml.local_name(fill) == "noFill"
        return {
            "FillForegnd": stops[0].value or "",
            "FillForegndTrans": str(1 - stops[0].opacity),
            "FillPattern": "0" if is_empty else "1",
            "FadesTo": (stops[-1].value or "") if len(stops) > 1 else "",
        }

    def _line(self) -> dict[str, str]:
        if not (index := self._index("Line")):
            return {"LineColor": _UNTHEMED["LineColor"]}
        line = _at(every(find(self._formats, "lnStyleLst")), index - 1)
        listing = "fmtConnectorSchemeLineStyles" if self._is_connector else "fmtSchemeLineStyles"
        more = find(_at(every(_descendant(self._theme, listing)), index - 1), "lineEx")
        weight = 0 if line is None else xml.number(line, "w") / EMU_PER_PIXEL / PIXELS_PER_INCH
        is_empty = find(line, "noFill") is not None
        return {
            "LineColor": self._color(find(line, "solidFill"), "Line").value or "",
            "LineWeight": str(weight or ""),
            "LinePattern": "0" if is_empty else attribute(more, "pattern"),
            "BeginArrow": attribute(more, "start"),
            "EndArrow": attribute(more, "end"),
        }

    def _font(self) -> dict[str, str]:
        if not (index := self._index("Font")):
            return {"Color": _UNTHEMED["Color"]}
        listing = "connectorFontStyles" if self._is_connector else "fontStyles"
        font = _at(every(_descendant(self._theme, listing)), index - 1)
        color = self._color(find(font, "color"), "Font")
        return {"Color": color.value or "", "Style": attribute(font, "style")}

    def _index(self, of: str) -> float:
        """Counted from 1. With 0, the theme is not used."""
        index = self._shape.number(f"QuickStyle{of}Matrix", _FIRST_VARIANT)
        style = _at(self._variant, index - _FIRST_VARIANT) if index >= _FIRST_VARIANT else None
        return index if style is None else xml.number(style, f"{of.lower()}Idx")

    def _color(self, holder: Node | None, of: str) -> Color:
        choice = self._shape.number(f"QuickStyle{of}Color", _FIRST_VARIANT)
        return self._palette.color(holder, choice)


def _descendant(node: Node | None, name: str) -> Node | None:
    return None if node is None else next(node.iter("{*}" + name), None)


def _at(nodes: Sequence[Node], index: float) -> Node | None:
    """The nearest one to an index that is out of range."""
    return nodes[min(max(int(index), 0), len(nodes) - 1)] if nodes else None


def _luminance(color: str) -> float:
    red, green, blue = bytes.fromhex(color[1:])
    return (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255
