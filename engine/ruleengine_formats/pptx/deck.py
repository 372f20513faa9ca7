"""A presentation's slides, each with the layout, the master and the theme that it is built on."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ruleengine import NotADiagram, Source, limits
from ruleengine.reading import xml
from ruleengine.reading.drawingml import attribute, every, find, pixels
from ruleengine.reading.office import Package, Part, relationship_id
from ruleengine.reading.xml import Node

from .shapes import SlideShape, shapes_in
from .text_styles import TextStyles
from .theme import Theme

# A master has one placeholder for all titles, and one for all content.
_MASTER_TYPES = {
    "title": "title",
    "ctrTitle": "title",
    "dt": "dt",
    "ftr": "ftr",
    "sldNum": "sldNum",
}
_NO_INDEX = "4294967295"  # PowerPoint gives it to a placeholder that its layout has no slot for.
_USUAL_SIZE = 960, 720


class LayoutOrMaster:
    """A layout, or a master. With no part, it stands for one that the file does not have."""

    def __init__(self, part: Part | None, master: "LayoutOrMaster | None" = None) -> None:
        self.part, self.master = part, master
        self.root = part.root if part else None
        tree = find(self.root, "cSld", "spTree")
        self.shapes = list(shapes_in(tree, master.ancestors_of) if master else shapes_in(tree))
        self._by_index: dict[str, SlideShape] = {}
        self._by_index_and_type: dict[tuple[str, str], SlideShape] = {}
        self._by_type: dict[str, SlideShape] = {}
        for shape in self.shapes:
            if shape.placeholder is not None:
                index, kind = shape.placeholder.get("idx", "0"), master_type(shape.placeholder)
                self._by_index.setdefault(index, shape)
                self._by_index_and_type.setdefault((index, kind), shape)
                self._by_type.setdefault(kind, shape)

    def ancestors_of(self, placeholder: Node) -> Sequence[SlideShape]:
        """The placeholders that this one inherits from, nearest first."""
        if found := self._match(placeholder):
            return found, *found.ancestors
        return self.master.ancestors_of(placeholder) if self.master else ()

    def _match(self, placeholder: Node) -> SlideShape | None:
        """A layout's placeholder is found by its index, and a master's by its type."""
        index, kind = placeholder.get("idx", "0"), master_type(placeholder)
        if not self.master:
            return self._by_type.get(kind)
        if index != _NO_INDEX:
            found = self._by_index_and_type.get((index, kind))
            if found := found or (None if placeholder.get("type") else self._by_index.get(index)):
                return found
        # Content whose slot is gone takes after the master, and not after some other slot.
        has_lost_its_slot = kind == "body" and index != "0"
        return None if has_lost_its_slot else self._by_type.get(kind)


def master_type(placeholder: Node) -> str:
    return _MASTER_TYPES.get(placeholder.get("type", ""), "body")


class Slide:
    def __init__(self, deck: "Deck", entry: Node, number: int) -> None:
        self.deck, self.number, self.id = deck, number, entry.get("id", "")
        self.part = deck.main.target(relationship_id(entry))
        self.root = self.part.root
        self.layout, self.master = deck.templates(self.part.related("slideLayout"))
        self.roots = [r for r in (self.root, self.layout.root, self.master.root) if r is not None]
        """Its own, its layout's and its master's."""
        maps = [find(root, "clrMapOvr", "overrideClrMapping") for root in self.roots]
        maps.append(find(self.master.root, "clrMap"))
        color_map = next((tuple(node.items()) for node in maps if node is not None), ())
        self.theme, self.text_styles = deck.looks(self.master, color_map)

    @cached_property
    def shapes(self) -> list[SlideShape]:
        """Each is called what the selection pane calls it. A repeated name gets the shape's id."""
        shapes = list(shapes_in(find(self.root, "cSld", "spTree"), self.layout.ancestors_of))
        taken: set[str] = set()
        for position, shape in enumerate(shapes):
            name = attribute(shape.identity, "name").strip() or "Shape"
            names = name, f"{name} #{shape.number}", f"{name} #{shape.number}.{position}"
            shape.id = next((each for each in names if each not in taken), names[-1])
            taken.add(shape.id)
        return shapes

    def template_shapes(self) -> Iterator[SlideShape]:
        """The shapes of the master and of the layout that show beneath the slide's own."""
        shown = [root.get("showMasterSp") not in ("0", "false") for root in self.roots]
        for template, is_shown in (self.master, all(shown[:2])), (self.layout, shown[0]):
            if is_shown:
                yield from (s for s in template.shapes if s.placeholder is None and not s.hidden)


class Deck:
    def __init__(self, source: Source) -> None:
        self.package = Package(source, "PowerPoint", ".pptx")
        self.main = self.package.main
        if xml.local_name(self.main.root) != "presentation":
            raise NotADiagram("it is an Office file, but no presentation")
        size = find(self.main.root, "sldSz")
        self.size = pixels(size, "cx", _USUAL_SIZE[0]), pixels(size, "cy", _USUAL_SIZE[1])
        self._entries = every(find(self.main.root, "sldIdLst"))
        limits.enforce(len(self._entries), limits.DIAGRAMS, "the number of slides")
        self._items = limits.Tally(limits.ITEMS, "the number of shapes")
        self._characters = limits.Tally(limits.CHARACTERS, "the number of characters")
        self._templates: dict[tuple[Part | None, LayoutOrMaster | None], LayoutOrMaster] = {}
        self._looks: dict[object, tuple[Theme, TextStyles]] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def enforce_limits(self) -> None:
        """Before any slide is parsed, so that a deck which is too large is refused at once."""
        shapes = limits.Tally(limits.ITEMS, "the number of shapes")
        for entry in self._entries:
            shapes.add(self.main.target(relationship_id(entry)).count(b"cNvPr "))

    def count(self, tree: Node) -> None:
        """Hold shapes, table cells and text to the limits, before they are laid out."""
        self._items.add(
            sum(1 for _ in tree.iter("{*}sp", "{*}cxnSp", "{*}pic", "{*}graphicFrame", "{*}tc"))
        )
        self._characters.add(sum(len(text.text or "") for text in tree.iter("{*}t")))

    def slide(self, index: int) -> Slide:
        return Slide(self, self._entries[index], index + 1)

    def templates(self, layout: Part | None) -> tuple[LayoutOrMaster, LayoutOrMaster]:
        """A layout and its master, each read once."""
        master = self._template(layout.related("slideMaster") if layout else None, None)
        return self._template(layout, master), master

    def looks(
        self, master: LayoutOrMaster, color_map: tuple[tuple[str, str], ...]
    ) -> tuple[Theme, TextStyles]:
        if (key := (master, color_map)) not in self._looks:
            part = (master.part or self.main).related("theme")
            theme = Theme(part.root if part else None, dict(color_map))
            defaults = find(self.main.root, "defaultTextStyle")
            self._looks[key] = theme, TextStyles(theme, defaults, find(master.root, "txStyles"))
        return self._looks[key]

    def _template(self, part: Part | None, master: LayoutOrMaster | None) -> LayoutOrMaster:
        if (part, master) not in self._templates:
            self._templates[part, master] = LayoutOrMaster(part, master)
        return self._templates[part, master]
