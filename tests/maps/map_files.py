"""Seeded capability maps in draw.io, tidy until a slip is made in them."""

import random
from dataclasses import dataclass, field
from itertools import count, product
from xml.sax.saxutils import quoteattr

THINGS = "Order", "Claim", "Asset", "Fleet", "Permit", "Tariff", "Talent", "Invoice", "Risk"
DOINGS = "Planning", "Intake", "Pricing", "Analysis", "Support", "Design", "Control", "Review"
HEAT = {"Sound": "#D5E8D4", "Watch": "#FFF2CC", "Invest": "#F8CECC"}
LONG_NAME = "Regulatory Reporting, Supervisory Relations and Correspondence Services"
KINDS = "four-levels", "two-kinds", "side-titles", "swimlanes", "title-bars", "headers"
_TITLE, _SIDE = 36, 40


@dataclass(eq=False)
class Cell:
    id: str
    name: str
    style: str = ""
    rows: list = field(default_factory=list)
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    font: int = 12
    trim: list = field(default_factory=list)
    """What comes with it but is in no grid, such as its title bar."""

    @property
    def members(self):
        return [member for row in self.rows for member in row]

    def walk(self):
        yield self
        for each in (*self.trim, *self.members):
            yield from each.walk()

    def move(self, dx, dy):
        for cell in self.walk():
            cell.x, cell.y = cell.x + dx, cell.y + dy


class Map:
    """Each has a title, a heat map's colours, a legend and a note."""

    def __init__(self, kind, seed=0, domains=None, tile=None):
        self.random = pick = random.Random(seed)
        self.kind, self._numbers = kind, count()
        self._names = [f"{a} {b}" for a, b in product(THINGS, DOINGS)]
        self.tile = pick.choice([120, 140, 150]), pick.choice([48, 54, 60])
        self.tile = tile or self.tile
        self.gap, self.pad = pick.choice([10, 12, 16]), pick.choice([12, 16, 20])
        self.is_declared = pick.random() < 0.5
        self.root = self._root(domains or pick.randint(3, 4))
        self._arrange(self.root)
        self.root.move(20, 60)
        self.cells = list(self.root.walk())[1:]
        self.holders = [c for c in self.cells if c.rows and not c.rows[0][0].rows]
        self.tiles = [c for c in self.cells if c.id.startswith("tile")]
        self.links = []
        self.asides = list(self._asides())

    def _cell(self, prefix, style, **fields):
        return Cell(
            f"{prefix}{next(self._numbers)}", self.random.choice(self._names), style, **fields
        )

    def _tiles(self, number, height=None):
        size = {"width": self.tile[0], "height": height or self.tile[1]}
        fills = self.random.choices(list(HEAT.values()), k=number)
        return [self._cell("tile", f"fillColor={fill};", **size) for fill in fills]

    def _grid(self, columns, least, most):
        tiles = self._tiles(self.random.randint(least, most))
        return [tiles[n : n + columns] for n in range(0, len(tiles), columns)]

    def _zone(self, rows, font, style="verticalAlign=top;"):
        return self._cell("zone", f"{style}fillColor=#F5F5F5;fontStyle=1;", rows=rows, font=font)

    def _root(self, number):
        if self.kind == "headers":
            style, size = "fillColor=#DAE8FC;fontStyle=1;", {"width": self.tile[0], "height": 36}
            headers = [self._cell("header", style, font=13, **size) for _ in range(number)]
            return Cell("1", "", rows=[headers, *(self._tiles(number) for _ in range(4))])
        domains = [self._domain() for _ in range(number)]
        across = 1 if self.kind in ("side-titles", "swimlanes") else max(4, number // 8)
        return Cell("1", "", rows=[domains[n : n + across] for n in range(0, number, across)])

    def _domain(self):
        match self.kind:
            case "four-levels":
                groups = ([[self._zone(self._grid(2, 2, 4), 12)] for _ in "ab"] for _ in "ab")
                return self._zone([[self._zone(rows, 13)] for rows in groups], 15)
            case "two-kinds":
                small = (self._tiles(2, height=30) for _ in range(self.random.randint(1, 2)))
                return self._zone([self._tiles(2, height=70), *small], 14)
            case "swimlanes":
                style = f"swimlane;horizontal=0;startSize={_SIDE};"
                return self._zone(self._grid(4, 5, 8), 13, style)
            case "side-titles":
                return self._zone(self._grid(4, 5, 8), 13)
        return self._zone(self._grid(2, 3, 6), 14)

    def _arrange(self, cell):
        is_sideways = self.kind in ("side-titles", "swimlanes")
        left, y = (_SIDE + self.pad, self.pad) if is_sideways else (self.pad, _TITLE + 4)
        gap, pad = self.gap, self.pad
        if cell is self.root:
            left, y, gap, pad = 0, 0, 20, 0
        for member in cell.members:
            if member.rows:
                self._arrange(member)
        width = max(member.width for member in cell.members)
        for row in cell.rows:
            height = max(member.height for member in row)
            for n, member in enumerate(row):
                member.width, member.height = width, height
                self._add_title(member)
                member.move(left + n * (width + gap), y)
            y += height + gap
        cell.width = left + len(cell.rows[0]) * (width + gap) - gap + pad
        cell.height = y - gap + pad

    def _add_title(self, zone):
        """In some kinds of map, a title is a box of its own."""
        if zone.rows and self.kind in ("side-titles", "title-bars"):
            title = Cell(f"title-{zone.id}", zone.name, "fillColor=#DAE8FC;fontStyle=1;")
            title.width, title.height = zone.width, _TITLE - 6
            if self.kind == "side-titles":
                title.width, title.height = _SIDE, zone.height
                title.style += "horizontal=0;"
            zone.name, zone.trim = "", [title]

    def _asides(self):
        root, text = self.root, "text;align=left;verticalAlign=middle;"
        yield Cell("title", "What we do", text, x=20, y=10, width=300, height=36, font=20)
        y = root.y + root.height + 20
        for n, (word, fill) in enumerate(HEAT.items()):
            place = {"y": y, "height": 16}
            yield Cell(f"swatch{n}", "", f"fillColor={fill};", x=20 + 100 * n, width=20, **place)
            yield Cell(f"word{n}", word, text, x=46 + 100 * n, width=60, **place)
        x = root.x + root.width + 30
        yield Cell("note", "Agreed in May", "shape=note;", x=x, y=60, width=110, height=80)

    def xml(self):
        owners = {m: c for c in self.cells for m in (*c.members, *c.trim) if self.is_declared}
        cells = ['<mxCell id="0"/>', '<mxCell id="1" parent="0"/>']
        for cell in (*self.cells, *self.asides):
            owner = owners.get(cell, Cell("1", ""))
            cells.append(
                f'<mxCell id="{cell.id}" value={quoteattr(cell.name)} vertex="1" '
                f'style="{cell.style}whiteSpace=wrap;html=1;fontSize={cell.font};" '
                f'parent="{owner.id}"><mxGeometry x="{cell.x - owner.x}" y="{cell.y - owner.y}" '
                f'width="{cell.width}" height="{cell.height}" as="geometry"/></mxCell>'
            )
        cells += (
            f'<mxCell id="link{n}" edge="1" parent="1" source="{a.id}" target="{b.id}" '
            'style="edgeStyle=orthogonalEdgeStyle;">'
            '<mxGeometry relative="1" as="geometry"/></mxCell>'
            for n, (a, b) in enumerate(self.links)
        )
        body = "\n".join(cells)
        return f"<mxGraphModel><root>\n{body}\n</root></mxGraphModel>\n".encode()


# Each slip gives the boxes of which a finding must name one.


def off_line(chart):
    tile = chart.random.choice(chart.tiles)
    tile.move(*chart.random.choice([(6, 0), (-6, 0), (0, 6), (0, -5)]))
    return [tile]


def other_size(chart):
    tile = chart.random.choice(chart.tiles)
    wider, higher = chart.random.choice([(7, 0), (-12, 0), (0, 7), (0, -6)])
    tile.width, tile.height = tile.width + wider, tile.height + higher
    return [tile]


def other_text_size(chart):
    tile = chart.random.choice(chart.tiles)
    tile.font = 10
    return [tile]


def long_name(chart):
    tile = chart.random.choice(chart.tiles)
    tile.name = LONG_NAME
    return [tile]


def other_inset(chart):
    holder = chart.random.choice(chart.holders)
    for tile in holder.members:
        tile.move(7, 0)
    return [holder, *holder.members]


def domains_touch(chart):
    *_, before, last = chart.root.members
    last.move(*((-20, 0) if last.y == before.y else (0, -20)))
    return [before, last]


SLIPS = off_line, other_size, other_text_size, long_name, other_inset, domains_touch
