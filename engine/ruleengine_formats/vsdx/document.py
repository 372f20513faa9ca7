"""A drawing's pages, with the styles, masters, themes and colours that they share."""

from collections import deque
from collections.abc import Iterator

from ruleengine import NotADiagram, Source, limits
from ruleengine.reading import xml
from ruleengine.reading.colors import color as css_color
from ruleengine.reading.drawingml import every, find
from ruleengine.reading.office import Package, Part, missing_part, relationship_id
from ruleengine.reading.xml import Node

from .frames import PIXELS_PER_INCH, Axes
from .geometry import Tracer
from .masters import Masters
from .sheets import Sheet
from .styles import Styles
from .theme import Themes

_BUILT_IN_COLORS = (
    *("#000000", "#FFFFFF", "#FF0000", "#00FF00", "#0000FF", "#FFFF00", "#FF00FF", "#00FFFF"),
    *("#800000", "#008000", "#000080", "#808000", "#800080", "#008080", "#C0C0C0", "#E6E6E6"),
    *("#CDCDCD", "#B3B3B3", "#9A9A9A", "#808080", "#666666", "#4D4D4D", "#333333", "#1A1A1A"),
)
_SCALES = 1e-9, 1e9
# How Visio shows a length, and how many of that unit make an inch.
_UNITS = {
    **dict.fromkeys(("FT", "F_I"), ("ft", 1 / 12)),
    "MM": ("mm", 25.4),
    "CM": ("cm", 2.54),
    "M": ("m", 0.0254),
    "PT": ("pt", 72),
}


class Document:
    def __init__(self, source: Source) -> None:
        package = Package(source, "Visio", ".vsdx")
        main = package.main
        if xml.local_name(main.root) != "VisioDocument":
            raise NotADiagram("it is an Office file, but no Visio drawing")
        if not (listing := main.related("pages")):
            raise missing_part("the list of pages is missing")
        if not (entries := every(listing.root, "Page")):
            raise NotADiagram("it is a Visio stencil or template with no page")
        limits.enforce(len(entries), limits.DIAGRAMS, "the number of pages")
        self.pages = [VisioPage(self, entry, listing) for entry in entries]
        # Counted before any page is parsed, so that a file that is too large is refused at once.
        written = sum(page.part.count(b"<Shape ") for page in self.pages)
        limits.enforce(written, limits.ITEMS, "the number of shapes")
        self.shapes = limits.Tally(limits.ITEMS, "the number of shapes")
        self.points = limits.Tally(limits.TRACED, "the number of rows and points in the shapes")
        self.tracer = Tracer(self.points)
        self.characters = limits.Tally(limits.CHARACTERS, "the number of characters")
        styles = Styles(map(Sheet, every(find(main.root, "StyleSheets"), "StyleSheet")))
        self.masters = Masters(main.related("masters"), styles)
        themes = (each.part for each in main.relationships.values() if each.kind == "theme")
        self.themes = Themes(package.part(name).root for name in dict.fromkeys(themes))
        self._colors = {str(index): color for index, color in enumerate(_BUILT_IN_COLORS)}
        for entry in every(find(main.root, "Colors"), "ColorEntry"):
            self._colors[entry.get("IX", "")] = entry.get("RGB", "")
        self.by_id = {page.id: page for page in self.pages}
        for page in self.pages:
            page.load()

    def color(self, value: str) -> str | None:
        """A cell holds either `#RRGGBB` or an index into the document's colours."""
        value = self._colors.get(value, value)
        return css_color(value) if value.startswith("#") else None


class VisioPage:
    def __init__(self, document: Document, entry: Node, listing: Part) -> None:
        self.document = document
        self.part = listing.target(relationship_id(find(entry, "Rel")))
        self.id, self._background_id = entry.get("ID", ""), entry.get("BackPage")
        self.name = entry.get("Name") or entry.get("NameU", "")
        sheet = Sheet(node := find(entry, "PageSheet"))
        self.cells, self.layers = sheet.cells, sheet.rows("Layer")
        scale = (self.cells.number("PageScale") or 1) / (self.cells.number("DrawingScale") or 1)
        self.pixels = PIXELS_PER_INCH * min(max(scale, _SCALES[0]), _SCALES[1])
        """To an inch of the drawing. Text and line weights are not scaled with it."""
        self.width = self.cells.number("PageWidth", 8.5) * self.pixels
        self.height = self.cells.number("PageHeight", 11) * self.pixels
        self.frame = Axes(1j * self.height, self.pixels, -1j * self.pixels)
        shown_in = (cell.get("U") for cell in every(node) if cell.get("N") == "DrawingScale")
        self.unit, self.units_per_inch = _UNITS.get(next(shown_in, None) or "", ("in", 1))
        self._sheets: deque[Sheet] = deque()
        self.glue: dict[str, dict[str, str]] = {}
        """For each connector's number: "BeginX" and "EndX", with the shape that each is tied to."""

    def load(self) -> None:
        for node in self.part.stream("{*}Shape", "{*}Connect"):
            if (cell := node.get("FromCell", "")) in ("BeginX", "EndX"):
                self.glue.setdefault(node.get("FromSheet", ""), {})[cell] = node.get("ToSheet", "")
            elif xml.local_name(node) == "Shape" and node.get("Del") != "1":
                self._sheets.append(sheet := Sheet(node))
                self.document.shapes.add(self.document.masters.size_of(sheet))

    def take_sheets(self) -> Iterator[Sheet]:
        """Its top-level shapes, in paint order. Each is forgotten, to save memory."""
        while self._sheets:
            yield self._sheets.popleft()

    def backgrounds(self) -> list["VisioPage"]:
        """The pages that show beneath it, nearest first."""
        pages, page = {self: None}, self
        while (under := self.document.by_id.get(page._background_id or "")) and under not in pages:
            pages[page := under] = None
        return list(pages)[1:]
