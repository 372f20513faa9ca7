"""The neutral model: what a diagram draws, whatever its format. Absolute units, y down."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args

from attrs import Factory, fields, frozen

from ._box import Box as Box, Point as Point

Severity = Literal["error", "warning", "info"]
WORST_FIRST: tuple[Severity, ...] = get_args(Severity)
Shape = Literal["rectangle", "ellipse", "diamond", "polygon", "unknown"]
Role = Literal["node", "container", "attachment", "text", "decoration"]
"""What an element is for.

A `node` is solid. A `container` lies behind its members, and links may cross it. An `attachment`
(port, badge, pill) sits on its host on purpose. Bare `text` and `decoration` are not solid.
"""
Head = Literal[
    "none",
    "open",
    "filled",
    "hollow-triangle",
    "hollow-diamond",
    "filled-diamond",
    "hollow-circle",
    "filled-circle",
    "cross",
    "one",
    "many",
    "zero-or-one",
    "exactly-one",
    "zero-or-many",
    "one-or-many",
    "other",
]
"""The mark at a link's end. `open` and `filled` are arrowheads; `one` and on are crow's feet."""

Lack = Literal["geometry", "layer", "ends", "declaration", "drawing"]
"""What a file lacks for drawing an item that its author did not hide: docs/native-format.md."""

TRAITS = frozenset(
    {
        *("legend", "transcribed", "locked", "shown-in-turn"),
        # Of elements.
        *("title", "note", "icon", "pill", "leaf", "walled", "exclusive", "row", "backdrop"),
        *("fixed-size", "relative-corner", "open-sided", "actor"),
        # Of links.
        *("line", "reversed", "right-angled", "automatic", "default-head", "ends-by-ref"),
        "mid-side-ends",
        "square-bends",
        "message",
    }
)
"""docs/native-format.md says what each means. A pack names its own `pack/trait`."""

_OPAQUE = 0.9  # Black text under a white fill of this opacity is too faint to read.


@frozen
class Paint:
    """Colours are `#RRGGBB`, "none" where nothing is painted, or None where they are not known."""

    fill: str | None = None
    stroke: str | None = None
    stroke_width: float = 1
    opacity: float = 1
    """Of the fill, from 0 to 1."""
    dashed: bool = False
    gradient: str | None = None
    """The colour that the fill fades to."""

    @property
    def is_blank(self) -> bool:
        return self.fill == self.stroke == "none"

    @property
    def is_tint(self) -> bool:
        """There is a fill, and what lies under it shows through."""
        return self.fill != "none" and self.opacity < _OPAQUE

    @property
    def is_opaque(self) -> bool:
        return self.fill not in (None, "none") and not self.is_tint


class Run(NamedTuple):
    """A stretch of one line of text, set in one way."""

    box: Box
    """Relative to the centre of its label's box, before the label's rotation."""
    size: float
    color: str | None = None
    background: str | None = None
    bold: bool = False
    text: str = ""


@frozen
class Lettering:
    """How a label is set. With no runs, the whole label box counts as ink."""

    runs: tuple[Run, ...] = ()
    rotation: float = 0
    error: float = 0
    """How far any side of the label box may be from the truth."""
    caption: bool = False
    """It is placed outside its shape on purpose."""
    area: Box | None = None
    """The room it is given, where that is not its element's box: a header, say."""
    clipped: bool = False
    """What leaves the area is cut off."""
    wraps: bool = False
    error_shares: tuple[float, float, float, float] = (1, 1, 1, 1)
    """How much of `error` holds on the left, top, right and bottom, before the rotation.

    An unknown font leaves a line's length in doubt, but hardly its height or its aligned side.
    """

    @property
    def is_masked(self) -> bool:
        """It has a background, which hides what is painted before it."""
        return bool(self.runs) and self.runs[0].background not in (None, "none")

    def errors(self, frame_rotation: float = 0) -> tuple[float, ...]:
        """The error on the left, top, right and bottom, in a frame that is turned by so much."""
        quarters, slant = divmod(self.rotation - frame_rotation, 90)
        shares = (1, 1, 1, 1) if slant else self.error_shares
        return tuple([self.error * shares[(side - int(quarters)) % 4] for side in range(4)])


# Items hold mappings, so they have no hash. Each method that attrs writes adds to start-up.
@frozen(kw_only=True, repr=False, unsafe_hash=False)
class Item:
    """What elements and links have in common."""

    id: str
    name: str = ""
    """The label as plain text, one line of the source to a line."""
    kind: str = ""
    """The format's own word for it, for people and for notation packs."""
    label_box: Box | None = None
    """The upright box round the laid-out text, ignoring clipping."""
    lettering: Lettering = Lettering()
    paint: Paint = Paint()
    order: int | None = None
    """Higher is painted later. Elements and links share one scale."""
    drawn: bool = True
    """Its author means it to be seen."""
    lacks: Lack | None = None
    group: str | None = None
    """Items with one group are parts of one drawing."""
    traits: frozenset[str] = frozenset()
    """Further neutral facts, from `TRAITS`."""
    style: Mapping[str, str] = Factory(dict)
    """The style values that the author stated, as written, under neutral names."""
    raw_style: Mapping[str, str] = Factory(dict)
    """The style under the format's own names, for packs that know the format."""
    stereotypes: tuple[str, ...] = ()
    """Without their guillemets: "interface" for «interface»."""
    properties: Mapping[str, str] = Factory(dict)
    line: int | None = None
    stem: str = ""
    """Where the reader made the id up and numbered it as a repeat: the id without that number."""
    inferred: Mapping[str, str] = Factory(dict)
    """For each field or trait that the file left unsaid, the reason for the value that it has."""

    def __repr__(self) -> str:
        """Of its many fields, only those that say something."""
        shown = ((f, repr(getattr(self, f.name))) for f in fields(type(self)))
        said = (f"{f.name}={text}" for f, text in shown if text not in (repr(f.default), "{}"))
        return f"{type(self).__name__}({', '.join(said)})"


@frozen(kw_only=True, repr=False, unsafe_hash=False)
class Element(Item):
    box: Box | None
    """As stored, before rotation. None if the element cannot be placed."""
    drawn_box: Box | None = None
    """The box in a render, where that differs from the stored one."""
    rotation: float = 0
    """Degrees clockwise about the centre."""
    shape: Shape = "rectangle"
    polygon: tuple[Point, ...] = ()
    """The corners of a "polygon", as fractions of the box."""
    corner_radius: float = 0
    role: Role = "node"
    parent: str | None = None
    """As the file states it."""
    drawn_in: str | None = None
    """The smallest container that it lies in, where that is not its `parent`."""
    host: str | None = None
    """The element or link that this sits on by design."""
    symbol: str = ""
    """Which icon, stencil, master or element type it shows, in the format's own words."""

    @property
    def container(self) -> str | None:
        """What holds it, whether that is stated or only drawn."""
        return self.drawn_in or self.parent

    @property
    def is_opaque(self) -> bool:
        """It is known to blot out all that lies under its outline."""
        return self.paint.is_opaque and self.shape != "unknown"

    def paints_over(self, other: Item) -> bool:
        """Whether it is opaque, and is known to be painted after the other."""
        if self.order is None or other.order is None:
            return False
        return self.is_opaque and self.order > other.order


@frozen(kw_only=True, repr=False, unsafe_hash=False)
class Link(Item):
    source: str | None
    target: str | None
    """An end is None where it is loose or cannot be told."""
    directed: bool = True
    """It has exactly one head, at the target."""
    source_head: Head | None = None
    target_head: Head | None = None
    """What is drawn at each end. None if that is not known."""
    points: tuple[Point, ...] = ()
    """The route before curves, rounding and arrowheads. Empty if it is not known."""
    curved: bool = False
    """The inner points are the controls of quadratic curves that join in mid-segment."""
    corner_radius: float = 0
    route_error: float = 0
    """How far the drawn route may be from `points`."""
    routing: str | None = None
    """The router's name: "" if it was left unset, None if the format has no such thing."""
    stored: bool = True
    """The diagram has a record of its own for this link, rather than implying it."""

    @property
    def placed(self) -> bool:
        """The file holds all that it takes to draw it."""
        return self.lacks is None

    @property
    def headed(self) -> tuple[bool, bool]:
        """Whether it is known to have a marker at its source, and at its target."""
        bare = None, "none"
        return self.source_head not in bare, self.directed or self.target_head not in bare

    @property
    def is_relationship(self) -> bool:
        """It stands for something, unlike a divider or a legend's sample."""
        return "line" not in self.traits and "legend" not in self.traits


@frozen
class Stack:
    axis: str
    members: tuple[str, ...]


@frozen
class Ring:
    hub: str
    items: tuple[str, ...]
    sweep: float | None = None


@frozen
class Groupings:
    """Sets of elements that are meant to look alike or to be evenly spaced, by id."""

    roles: Mapping[str, tuple[str, ...]] = Factory(dict)
    rows: tuple[tuple[str, ...], ...] = ()
    columns: tuple[tuple[str, ...], ...] = ()
    stacks: tuple[Stack, ...] = ()
    rings: tuple[Ring, ...] = ()

    @property
    def ids(self) -> set[str]:
        return set().union(
            *self.roles.values(),
            *self.rows,
            *self.columns,
            *(stack.members for stack in self.stacks),
            *((ring.hub, *ring.items) for ring in self.rings),
        )


@frozen
class RuleSettings:
    """What a profile, a project or a diagram says about one rule. None means that it is silent."""

    enabled: bool | None = None
    severity: Severity | None = None
    options: Mapping[str, Any] = Factory(dict)
    reason: str | None = None


@frozen(kw_only=True)
class Diagram:
    name: str = ""
    id: str = ""
    elements: tuple[Element, ...] = ()
    links: tuple[Link, ...] = ()
    canvas: tuple[float, float] | None = None
    """The width and height of one printed page."""
    origin: Point = (0, 0)
    """The top left corner of the canvas."""
    cropped: bool = False
    """What leaves the canvas is cut off, as on a slide."""
    background: str | None = None
    tolerance: float = 0
    """Contact or overhang up to this much is rounding in this format, and no defect."""
    pixel: float = 1
    """How many units one pixel is. Rules and repairs are given the diagram in pixels."""
    label_padding: float = 2
    """The margin that this format leaves between a label and its box."""
    separate_link_ids: bool = False
    """Links are numbered apart from elements, so one of each may share an id."""
    reserved_ids: tuple[str, ...] = ()
    """Ids in it that its editor keeps for itself, so that the editor cannot open it."""
    formal: bool = False
    """Its tool's own checks apply: no contact is excused by its looks, and taste is a warning."""
    spare: bool = False
    """It is blank, in a file whose other diagrams draw something. The engine sets this."""
    language: str = ""
    """The language whose tool laid it out, so that its author cannot move anything."""
    rendered: bool = False
    """A render has corrected its colours, paint order, sizes and labels."""
    unstated: frozenset[Literal["roles", "labels", "ends", "arrows"]] = frozenset({"roles"})
    """What the format leaves to the picture, for the engine to infer.

    "ends" is every loose end. "arrows" is only those of an arrow that runs from box to box.
    """
    cannot_say: frozenset[Literal["symbol", "stereotypes", "properties", "raw_style"]] = frozenset()
    """The fields that its format cannot state, so that an empty one says nothing."""
    groupings: Groupings = Groupings()
    settings: Mapping[str, RuleSettings] = Factory(dict)
    properties: Mapping[str, str] = Factory(dict)
    """What the format says of the whole diagram, such as its "kind" and its "notation"."""
    comments: tuple[int, ...] = ()
    """The lines of the comments in its source."""
    facts: Mapping[str, float] = Factory(dict)
    """Counts that only the reader knows, reported as metrics."""
    unread: Mapping[str, str] = Factory(dict)
    """Why an aspect ("labels", "routes") could not be read, though the file holds it."""

    @property
    def page(self) -> Box | None:
        return Box(*self.origin, *self.canvas) if self.canvas else None

    @property
    def is_blank(self) -> bool:
        """Nothing on it is meant to be seen."""
        return not any(item.drawn for items in (self.elements, self.links) for item in items)
