"""Which texts name a shape that has no label: a caption beside it, or a title in it."""

from collections import defaultdict
from collections.abc import Sequence

from ..._model import Box, Element
from .cells import BAR, Cells

# Distances in pixels, from published diagrams.
_CAPTION_GAP = 28  # Between a symbol and its caption.
_NEXT_LINE = 14  # Between a heading and a further line of it.
_IN_LINE = 8  # How far two texts that were aligned by hand may be out.
_MARGIN = 45  # A title starts this near to its zone's border.
_PLATE = 32  # A box that holds only a title is no higher.
_LOGO = 2  # A picture that is this many times as wide as it is high spells a name.
# Captions are mostly below, so one on another side must be this much nearer to be preferred.
_BESIDE, _ABOVE = 12, 16


def find_titles(cells: Cells) -> None:
    """Icons choose first, as a caption in a zone would otherwise be taken for its title."""
    titles = _Titles(cells)
    blank = [s for s in cells.shapes if s.id in cells.boxes and not cells.is_named(s)]
    blank = [shape for shape in blank if cells.is_whole(shape)]
    titles.find_captions([shape for shape in blank if "icon" in shape.traits])
    titles.find_plates([shape for shape in blank if shape.role == "container"])
    for shape in sorted(blank, key=lambda shape: cells.box(shape).area):
        if not cells.is_named(shape) and cells.is_whole(shape):
            titles.find_title(shape)
    left = (s for s in blank if cells.is_whole(s) and not cells.is_named(s) and not s.host)
    solid = (s for s in left if min(cells.box(s)[2:]) > BAR or s.id in cells.linked)
    titles.find_captions([shape for shape in solid if shape.id not in cells.pictured])
    titles.find_captions(cells.anchors)
    cells.shapes += filter(cells.is_named, cells.anchors)
    titles.find_second_captions([s for s in blank if "icon" in s.traits and cells.is_named(s)])


class _Titles:
    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.texts = [
            text
            for text in cells.texts
            if text.id in cells.boxes and cells.is_whole(text) and "note" not in text.traits
            if not cells.is_on_link(text) and any(map(str.isalnum, text.name))
        ]
        self.inside: dict[str, list[Element]] = defaultdict(list)
        """By a shape's id, what lies directly in it, from the top."""
        for cell in sorted((*self.texts, *cells.shapes), key=lambda cell: cells.box(cell)[1::-1]):
            host = cells.host_of(cell) if cell.role == "text" else None
            if holder := host or cells.holder.get(cell.id):
                self.inside[cells.whole(holder).id].append(cell)
        self.next_line = self._next_lines()

    def find_captions(self, shapes: Sequence[Element]) -> None:
        cells, offers = self.cells, []
        texts = [text for text in self.texts if cells.is_whole(text)]
        boxes, inks = [*map(cells.box, shapes)], [*map(cells.box, texts)]
        for row, at in cells.meeting(boxes, inks, _CAPTION_GAP):
            shape, text = shapes[row], texts[at]
            around = cells.holder_of(text)
            if around is shape or around is cells.holder_of(shape) or _are_grouped(shape, text):
                cost = _caption_cost(boxes[row], inks[at], "icon" in shape.traits)
                if cost is not None:
                    offers.append((cost, shape.id not in cells.linked, row, at))
        for *_, row, at in sorted(offers):
            if not cells.is_named(shapes[row]) and cells.is_whole(texts[at]):
                self._name(shapes[row], texts[at])

    def find_second_captions(self, icons: Sequence[Element]) -> None:
        """An icon may have its product's name just above it, as well as its own name below."""
        cells, texts = self.cells, [text for text in self.texts if self.cells.is_whole(text)]
        boxes, inks = [*map(cells.box, icons)], [*map(cells.box, texts)]
        for row, at in cells.meeting(boxes, inks, _IN_LINE):
            box, ink = boxes[row], inks[at]
            if ink.centre[1] < box.y and abs(ink.centre[0] - box.centre[0]) <= _IN_LINE:
                cells.join(texts[at], icons[row])

    def find_plates(self, zones: Sequence[Element]) -> None:
        """A title may be a low box on its zone's top border, or a text that stands on that."""
        cells = self.cells
        plates = [
            cell
            for cell in (*cells.shapes, *self.texts)
            if cell.name.strip() and cell.id in cells.boxes and cell.id not in cells.linked
            if cells.box(cell).height <= _MARGIN < cells.box(cell).width
            and not cells.is_on_link(cell)
            if cell.traits.isdisjoint(("icon", "pill"))
        ]
        tops = [cells.box(zone)._replace(height=0) for zone in zones]
        for row, at in cells.meeting(tops, [*map(cells.box, plates)], _IN_LINE):
            top, box = tops[row], cells.box(plates[at])
            is_on_border = box.y < top.y - 2 and top.x - 2 <= box.x and box.right <= top.right + 2
            is_on_border &= plates[at].role == "text" or box.bottom >= top.y - 2
            is_free = cells.is_whole(plates[at]) and not cells.is_named(zones[row])
            if is_on_border and is_free:
                self._name(zones[row], plates[at])

    def find_title(self, shape: Element) -> None:
        cells, frame = self.cells, self.cells.box(shape)
        inside = [cell for cell in self.inside[shape.id] if cells.is_whole(cell)]
        texts = [cell for cell in inside if cell.role == "text"]
        members = [c for c in inside if c.role != "text" and self._is_member(c)]
        at_top = [c for c in inside if cells.box(c).y - frame.y <= _MARGIN]
        heading = next((cell for cell in at_top if cell.role == "text"), None)
        emblem = next((cell for cell in at_top if self._is_emblem(cell, frame)), None)
        if len(members) == 1 and self._is_label_of(members[0], shape) and not texts:
            self._take_name(shape, members[0])
        elif texts and not members:
            self._name(shape, texts[0])
        elif heading and not (emblem and cells.box(emblem).bottom < cells.box(heading).y):
            self._name(shape, heading)
        elif emblem:
            self._take_name(shape, emblem)
        elif logos := [cell for cell in at_top if is_logo(cell, cells.box(cell))]:
            cells.join(logos[0], shape)
            cells.pictured.add(shape.id)
        elif crest := [cell for cell in inside if self._is_crest(cell, frame)]:
            self._take_name(shape, crest[0])
        elif outlying := [text for text in texts if _hugs(cells.box(text), frame)]:
            self._name(shape, outlying[0])

    def _is_label_of(self, member: Element, shape: Element) -> bool:
        """Its one member is a symbol, or a plate that no link reaches though one reaches it."""
        linked = self.cells.linked
        is_plate = self.cells.box(member).height <= _PLATE and member.id not in linked
        return self.cells.is_symbol(member) or (is_plate and shape.id in linked)

    def _is_member(self, cell: Element) -> bool:
        cells = self.cells
        is_badge = cell.role == "attachment" and "icon" not in cell.traits
        says_something = cells.is_named(cell) or cell.id in cells.linked
        return says_something and not is_badge and not cells.is_on_link(cell)

    def _is_emblem(self, cell: Element, frame: Box) -> bool:
        """A named icon in the top left corner, or a header bar or tab on the top border."""
        cells, box = self.cells, self.cells.box(cell)
        if cell.role == "text" or not cells.is_named(cell):
            return False
        if "icon" not in cell.traits:
            is_flush = max(abs(box.x - frame.x), abs(box.y - frame.y)) <= 2
            return is_flush and box.height <= _MARGIN < frame.height
        caption = cells.headings.get(cell.id)
        words = cells.box(caption[0]) if caption else cell.label_box
        if words and words.x >= box.centre[0] and cell.id not in cells.linked:
            return box.x - frame.x <= _MARGIN
        return max(box.x - frame.x, box.y - frame.y) <= _MARGIN / 2

    def _is_crest(self, cell: Element, frame: Box) -> bool:
        """An unlinked, named icon in the middle of the top or the foot, or a plate at the top."""
        box = self.cells.box(cell)
        is_centred = abs(box.centre[0] - frame.centre[0]) <= 2 * _IN_LINE
        is_plate = box.height <= _PLATE and box.y - frame.y <= _NEXT_LINE
        is_outermost = min(box.y - frame.y, frame.bottom - box.bottom) <= _MARGIN
        is_icon = "icon" in cell.traits and is_outermost
        is_free = (is_icon or is_plate) and cell.id not in self.cells.linked
        return is_centred and is_free and self.cells.is_named(cell)

    def _name(self, shape: Element, text: Element) -> None:
        line: Element | None = text
        while line and self.cells.is_whole(line):
            self.cells.join(line, shape)
            self.cells.headings[shape.id].append(line)
            line = self.next_line.get(line.id)

    def _take_name(self, shape: Element, member: Element) -> None:
        cells = self.cells
        if cells.is_named(member):
            cells.headings[shape.id] = cells.headings.get(member.id) or [member]
            cells.join(member, shape)

    def _next_lines(self) -> dict[str, Element]:
        """For a text, the one that is set directly under it and in line with it."""
        cells, texts, found = self.cells, self.texts, {}
        inks = [*map(cells.box, texts)]
        for row, at in sorted(
            cells.meeting(inks, inks, _NEXT_LINE), key=lambda pair: -inks[pair[1]].y
        ):
            together = cells.holder.get(texts[row].id) is cells.holder.get(texts[at].id)
            if together and is_next_line(inks[row], inks[at]):
                found[texts[row].id] = texts[at]
        return found


def is_next_line(upper: Box | None, lower: Box) -> bool:
    """Whether one text is set directly under another, and in line with it."""
    if upper is None or not upper.centre[1] < lower.y <= upper.bottom + _NEXT_LINE:
        return False
    return min(abs(upper.x - lower.x), abs(upper.centre[0] - lower.centre[0])) <= _IN_LINE


def _caption_cost(shape: Box, ink: Box, is_icon: bool) -> float | None:
    """How unlike a shape's caption a text looks from where it stands. None if it cannot be one."""
    across, down = (a - b for a, b in zip(ink.centre, shape.centre, strict=True))
    if shape.gap(ink, 1) >= shape.gap(ink, 0):
        is_centred = abs(across) <= max(_IN_LINE, shape.width / (2 if is_icon else 4))
        if is_centred or abs(ink.x - shape.x) <= 2 * _IN_LINE:
            return max(0, shape.gap(ink, 1)) + abs(across) / 4 + _ABOVE * (down < 0)
    elif is_icon and abs(down) <= max(shape.height, ink.height) / 2:
        return max(0, shape.gap(ink, 0)) + abs(down) / 4 + (_ABOVE if across < 0 else 0) + _BESIDE
    return None


def _are_grouped(shape: Element, text: Element) -> bool:
    return "icon" in shape.traits and shape.group is not None and shape.group == text.group


def is_logo(cell: Element, box: Box) -> bool:
    return "icon" in cell.traits and box.width >= _LOGO * box.height


def _hugs(ink: Box, frame: Box) -> bool:
    return min(ink.x - frame.x, frame.right - ink.right, frame.bottom - ink.bottom) <= _MARGIN / 2
