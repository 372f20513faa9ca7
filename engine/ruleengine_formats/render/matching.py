"""Which outline of a picture is which element. Renders carry no ids, so names and places decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ruleengine import Box, Diagram, Refused, limits
from ruleengine.inputs import BoxIndex, bounds_of

from .names import spellings
from .scene import RenderedScene, RenderedShape, TextLine, letters

SLACK = 3
"""How far rounding, a stroke or a hand-drawn style moves an edge."""

_CAPTION_REACH = 40
_SAME_SCALE = 0.005
_SIZES_TRIED = 20


class ScaleAndShift(NamedTuple):
    """The scale and then the shift that carry a diagram onto its picture."""

    scale: float = 1
    dx: float = 0
    dy: float = 0

    def to_diagram(self, box: Box) -> Box:
        """Rounded to 1/64, which floats add exactly, so a baseline on a border stays on it."""
        edges = box.x - self.dx, box.y - self.dy, box.right - self.dx, box.bottom - self.dy
        left, top, right, bottom = (round(64 * edge / self.scale) / 64 for edge in edges)
        return Box(left, top, right - left, bottom - top)


class RenderMatch:
    """Pairs a diagram's elements with a render's shapes. A `row` indexes `diagram.elements`."""

    def __init__(self, diagram: Diagram, scene: RenderedScene) -> None:
        self.diagram, self.scene = diagram, scene
        self.boxes = {
            row: e.box.upright(e.rotation)
            for row, e in enumerate(diagram.elements)
            if e.drawn and e.box
        }
        self.names = {row: letters(diagram.elements[row].name) for row in self.boxes}
        self.name_counts = Counter(self.names.values())
        self.link_name_counts = Counter(letters(link.name) for link in diagram.links)
        self.spelled = spellings([*self.name_counts, *self.link_name_counts], scene.lines)
        self.holders = dict(self._holders())
        """For each element whose name is unique, the shapes that its name is written on."""
        fit = self._fit()
        self.is_aligned, self.fit = fit is not None, fit or ScaleAndShift()
        self.labels: dict[int, range] = dict(self._labels()) if fit else {}
        """The lines that spell an element's name on it or beside it."""
        self.outlines: dict[int, RenderedShape] = dict(self._outlines()) if fit else {}
        self.taken = set(self.outlines.values())

    def lines(self, stretch: range) -> Sequence[TextLine]:
        return self.scene.lines[stretch.start : stretch.stop]

    def letters_on(self, row: int) -> str:
        """All the text that is drawn where an element should be."""
        _, met = self._line_index.query(bounds_of([self.boxes[row]]))
        return "".join(self.scene.lines[place].letters for place in sorted(met))

    @cached_property
    def _line_index(self) -> BoxIndex:
        return BoxIndex(bounds_of(self.fit.to_diagram(line.box) for line in self.scene.lines))

    def _holders(self) -> Iterator[tuple[int, list[RenderedShape]]]:
        starts = [
            (row, self.scene.lines[stretch.start])
            for row, name in self.names.items()
            if self.name_counts[name] == 1 and self.diagram.elements[row].role != "text"
            for stretch in self.spelled.get(name, ())
        ]
        index = BoxIndex(bounds_of(outline.box for outline in self.scene.outlines))
        pairs = index.query(bounds_of(line.box for _, line in starts))
        if index.caveat:
            message = "too many boxes lie on each other for the render to be matched with them"
            raise Refused.because(
                limits.PASSED, message, "move them apart, or leave the render out"
            )
        holders = defaultdict(list)
        for start, held in zip(*pairs, strict=True):
            (row, line), outline = starts[start], self.scene.outlines[held]
            if outline.order < line.order:
                holders[row].append(outline)
        for row, outlines in holders.items():
            yield row, sorted(outlines, key=lambda outline: -outline.order)

    def _fit(self) -> ScaleAndShift | None:
        """The fit that most elements agree on. An outline of just the right size counts double."""
        pairs = [(self.boxes[row], o.box) for row, each in self.holders.items() for o in each]
        scale = self._scale()
        if scale == 1 and not any(same_size(*pair) for pair in pairs):
            pairs += self._pairs_of_same_size()
        votes: Counter[tuple[int, int]] = Counter()
        exact = {}
        for stored, drawn in pairs:
            growth = (drawn.width / scale - stored.width, drawn.height / scale - stored.height)
            if min(growth) >= -2 * SLACK:
                dx, dy = drawn.x - scale * stored.x, drawn.y - scale * stored.y
                votes[key := (round(dx), round(dy))] += 2 if max(growth) <= SLACK else 1
                exact[key] = ScaleAndShift(scale, dx, dy)
        return exact[votes.most_common(1)[0][0]] if votes else None

    def _scale(self) -> float:
        """1, unless most outlines have their element's proportions at some other size."""
        ratios = defaultdict(list)
        for row, (outline, *_) in self.holders.items():
            if (stored := self.boxes[row]).area:
                across, down = outline.box.width / stored.width, outline.box.height / stored.height
                if abs(across / down - 1) <= _SAME_SCALE:
                    ratios[round(across, 2)].append(across)
        agreed = max(map(sorted, ratios.values()), key=len, default=[])
        return agreed[len(agreed) // 2] if 2 * len(agreed) > len(self.holders) else 1

    def _pairs_of_same_size(self) -> Iterator[tuple[Box, Box]]:
        """Where no name helps: a few elements, each with every outline of its size."""
        for stored in list(self.boxes.values())[:_SIZES_TRIED]:
            yield from ((stored, o.box) for o in self.scene.outlines if same_size(stored, o.box))

    def _labels(self) -> Iterator[tuple[int, range]]:
        """Of the nearby texts that show an element's name, the nearest to its top centre."""
        found = [(name, each) for name, all_ in self.spelled.items() for each in all_]
        starts = [self.fit.to_diagram(self.scene.lines[each.start].box) for _, each in found]
        rows = list(self.boxes)
        near = BoxIndex(bounds_of(starts)).query(bounds_of(self.boxes.values()), _CAPTION_REACH)
        choices = defaultdict(list)
        for asked, met in zip(*near, strict=True):
            if found[met][0] == self.names[row := rows[asked]]:
                box, (x, y) = self.boxes[row], starts[met].centre
                distance = abs(y - box.y) + abs(x - box.centre[0])
                choices[row].append((not box.holds(Box(x, y, 0, 0)), distance, met))
        for row, each in choices.items():
            yield row, found[min(each)[2]][1]

    def _outlines(self) -> Iterator[tuple[int, RenderedShape]]:
        """Each outline goes to one element, and the closest fits choose first."""
        rows, outlines = list(self.boxes), self.scene.outlines
        drawn = [self.fit.to_diagram(outline.box) for outline in outlines]
        tops = BoxIndex(bounds_of(box._replace(height=0) for box in drawn))
        corners = bounds_of(Box(box.x, box.y, 0, 0) for box in self.boxes.values())
        choices = [
            (misfit, rows[asked], met)
            for asked, met in zip(*tops.query(corners, SLACK), strict=True)
            if (misfit := self._mismatch(rows[asked], outlines[met], drawn[met]))
        ]
        taken_rows, taken_outlines = set(), set()
        for _, row, met in sorted(choices):
            if row not in taken_rows and met not in taken_outlines:
                taken_rows.add(row)
                taken_outlines.add(met)
                yield row, outlines[met]

    def _mismatch(self, row: int, outline: RenderedShape, drawn: Box) -> tuple[float, ...] | None:
        """Lower is better. None if the outline cannot be this element's."""
        stored, element = self.boxes[row], self.diagram.elements[row]
        label = self.lines(self.labels[row])[0] if row in self.labels else None
        recolored = outline.paint.fill != element.paint.fill
        is_bare = element.role == "text" or element.paint.fill == element.paint.stroke == "none"
        if is_bare and recolored:
            return None
        apart = sum(abs(a - b) for a, b in zip(stored, drawn, strict=True))
        lead = label.order - outline.order if label else 0
        if same_size(stored, drawn) and abs(stored.x - drawn.x) <= SLACK:
            return lead < 0, 0, round(apart), lead, recolored
        # A box grows to the right, or to both sides, and only to hold its text.
        anchored = min(abs(stored.x - drawn.x), abs(stored.centre[0] - drawn.centre[0])) <= SLACK
        can_grow = outline.is_box and element.shape == "rectangle" and not element.rotation
        if can_grow and anchored and lead > 0 and drawn.holds(stored, 2 * SLACK):
            return False, 1, lead, apart
        return None


def same_size(a: Box, b: Box) -> bool:
    return abs(a.width - b.width) <= SLACK and abs(a.height - b.height) <= SLACK
