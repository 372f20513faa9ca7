"""The `Labels` input: the drawn labels whose extent is known, and the ink of each run of text."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import shapely

from .._index import BoxIndex, Flags, Floats, Indices, Shapes, bounds_of
from .._model import Box, Element, Item, Run
from .geometry import Geometry

# The share of the font size that most letters leave blank at each side, and above and below.
_BLANK = 0.08, 0.2
_FRINGE = 0.4, 0.3  # The same, with most of a letter at each end.
_WATERMARK = 4  # Times the size of the text that is written over it.
_CORNERS = [(0, 1), (2, 1), (2, 3), (0, 3)]
_EVERYWHERE = Box(-1e12, -1e12, 2e12, 2e12)


class Labels:
    """`boxes` has a row for each of `owners`; the other arrays have one for each of `runs`."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        items = (*geometry.elements, *geometry.diagram.links)
        self.owners: list[Item] = [item for item in items if item.drawn and item.label_box]
        self.boxes = [box for item in self.owners if (box := item.label_box)]
        labels = zip(self.owners, self.boxes, strict=True)
        runs = [item.lettering.runs or [_whole(box)] for item, box in labels]
        self.runs = [run for own in runs for run in own]
        """A label that has no runs stands here as one, of size 0."""
        self.run_owners: Indices = np.repeat(np.arange(len(runs)), [len(own) for own in runs])
        self.orders: Floats = np.array([o.order for o in self.owners], float)[self.run_owners]

    @property
    def caveat(self) -> str | None:
        return self.geometry.diagram.unread.get("labels") or self.index.caveat

    @cached_property
    def corners(self) -> Floats:
        """The four corners, on the page, of what each run surely inks."""
        return self._corners(_BLANK, slice(None))

    def cores_of(self, runs: Indices) -> Shapes:
        """The middle of each one's ink. A line that misses this only brushes the letters."""
        return np.asarray(shapely.polygons(self._corners(_FRINGE, runs)), object)

    def _corners(self, margins: tuple[float, float], runs: Indices | slice) -> Floats:
        bounds, sizes, doubts, turns, centres, windows = (each[runs] for each in self._setting)
        extents = bounds[:, 2:] - bounds[:, :2]
        insets = np.maximum(doubts, np.outer(sizes, margins * 2))
        insets = np.minimum(insets, np.hstack((extents, extents)) * 0.49)
        xs, ys = (bounds + insets * (1, 1, -1, -1))[:, _CORNERS].transpose(2, 0, 1)
        turned = (xs + 1j * ys) * turns
        corners = np.stack((turned.real, turned.imag), axis=2) + centres
        return np.asarray(np.clip(corners, windows[..., :2], windows[..., 2:]))

    @cached_property
    def _setting(self) -> tuple[Floats, ...]:
        """Each run's bounds and font size, and its label's errors, turn, centre and window."""
        letterings, owners = [owner.lettering for owner in self.owners], self.run_owners
        errors = np.array([each.error for each in letterings], float)[:, None]
        shares = np.array([each.error_shares for each in letterings], float).reshape(-1, 4)
        degrees = np.array([each.rotation for each in letterings], float)
        return (
            bounds_of(run.box for run in self.runs),
            np.array([run.size for run in self.runs], float),
            (errors * shares)[owners],
            np.exp(1j * np.radians(degrees))[owners, None],
            bounds_of(self.boxes).reshape(-1, 2, 2).mean(1)[owners, None],
            bounds_of(map(_window, self.owners))[owners, None],
        )

    @cached_property
    def ink(self) -> Shapes:
        """The same, as shapely polygons."""
        return np.asarray(shapely.polygons(self.corners), object)

    @cached_property
    def middles(self) -> Floats:
        return np.asarray(self.corners.mean(1))

    @cached_property
    def index(self) -> BoxIndex:
        """Of the runs' ink."""
        return BoxIndex(np.hstack((self.corners.min(1), self.corners.max(1))))

    @cached_property
    def meetings(self) -> tuple[Indices, Indices]:
        """Each two runs, of different labels, whose ink meets; in both orders."""
        pairs = np.array(self.index.pairs())
        pairs = pairs[:, np.not_equal(*self.run_owners[pairs])]
        if pairs.size:
            pairs = pairs[:, shapely.intersects(*self.ink[pairs])]
        return pairs.ravel(), pairs[::-1].ravel()

    @cached_property
    def touching(self) -> tuple[Indices, Indices]:
        """Each run with each row of `geometry` whose bounds it meets."""
        runs, rows = self.geometry.index.query(self.index.bounds)
        self.index.caveat = self.index.caveat or self.geometry.caveat
        return runs, rows

    @cached_property
    def layers(self) -> tuple[Indices, Indices]:
        """Each run with each row of `geometry` whose outline holds its middle."""
        runs, rows = self.touching
        middles, bounds = self.middles[runs], self.geometry.bounds[rows]
        holds = np.asarray(((bounds[:, :2] <= middles) & (middles <= bounds[:, 2:])).all(1))
        shaped = holds & self.geometry.where(lambda e: e.rotation or e.shape != "rectangle")[rows]
        if shaped.any():
            outlines = self.geometry.outlines_of(rows[shaped])
            holds[shaped] = shapely.intersects_xy(outlines, middles[shaped])
        return runs[holds], rows[holds]

    @cached_property
    def visible(self) -> Flags:
        """Whether each run shows: it is not cut off, nor under something opaque."""
        bounds, (runs, rows) = self.index.bounds, self.layers
        visible = np.asarray((bounds[:, 2:] > bounds[:, :2]).all(1))
        over = self.geometry.opaque[rows] & (self.geometry.orders[rows] > self.orders[runs])
        visible[runs[over]] = False
        return visible

    @cached_property
    def read(self) -> Flags:
        """Whether each run shows, and is no watermark: huge, with smaller text written over it."""
        read, (under, over) = self.visible.copy(), self.meetings
        if len(under):
            sizes = np.array([run.size for run in self.runs], float)
            dwarfs = (sizes[over] > 0) & (sizes[under] >= _WATERMARK * sizes[over])
            read[under[dwarfs & (self.orders[under] < self.orders[over])]] = False
        return read

    @cached_property
    def free(self) -> Flags:
        return self.where(floats_free)

    @cached_property
    def exposed(self) -> Flags:
        return self.where(is_exposed)

    @cached_property
    def masked_up_to(self) -> Floats:
        """For each run, the paint order up to which lines are hidden there."""
        masked = np.array([run.background not in (None, "none") for run in self.runs], bool)
        masked |= self.where(lambda owner: owner.paint.is_opaque and not floats_free(owner))
        covers = np.where(masked, np.nan_to_num(self.orders), -np.inf)
        runs, others = self.meetings
        if len(runs):
            bounds, middles = self.index.bounds[others], self.middles[runs]
            behind = ((bounds[:, :2] <= middles) & (middles <= bounds[:, 2:])).all(1)
            np.fmax.at(covers, runs[behind], covers[others[behind]])
        runs, rows = self.layers
        opaque = self.geometry.opaque[rows]
        np.fmax.at(covers, runs[opaque], self.geometry.orders[rows[opaque]])
        return covers

    def where(self, test: Callable[[Item], object]) -> Flags:
        """Which runs have an owner that passes a test."""
        return np.fromiter(map(test, self.owners), bool, len(self.owners))[self.run_owners]


def floats_free(owner: Item) -> bool:
    """There is no shape round its label: it is a link's label, a caption or bare text."""
    if not isinstance(owner, Element) or owner.lettering.caption or owner.role == "text":
        return True
    return not is_painted(owner)


def label_box(owner: Item) -> Box:
    """Of an item that is known to have one."""
    assert owner.label_box
    return owner.label_box


def is_exposed(owner: Item) -> bool:
    """Other things may come to lie on its label without overlapping it."""
    return floats_free(owner) or (isinstance(owner, Element) and owner.role == "container")


def is_painted(element: Element) -> bool:
    has_size = element.box and element.box.area
    return bool(has_size) and ("icon" in element.traits or not element.paint.is_blank)


def _whole(box: Box) -> Run:
    return Run(Box(-box.width / 2, -box.height / 2, box.width, box.height), 0)


def _window(owner: Item) -> Box:
    """Where the label can show."""
    if owner.lettering.clipped and isinstance(owner, Element) and not owner.rotation:
        return owner.lettering.area or owner.drawn_box or owner.box or _EVERYWHERE
    return _EVERYWHERE
