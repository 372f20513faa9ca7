"""Icons, logos and the places that pictures come from."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

import numpy as np

from ruleengine import (
    Diagram,
    Example,
    Finding,
    Geometry,
    Item,
    Measured,
    Outcome,
    Paint,
    amount,
    called,
    listed,
    rule,
)
from ruleengine.inputs.looks import users_in
from ruleengine.testing import element, sketch

from ._shared import FAMILY, card, require, shared_fault

_ICON = frozenset({"icon"})
_BANNER = 2  # A picture that is longer than this, for its thickness, is a banner and no icon.
_LOGO = card(style={"image": "lib/logo.svg"})
_EMBEDDED = card(style={"image": "data:image/png"})
_CARD = element(0, 0, 120, 60, paint=Paint("#FFFFFF"))


def _logos(count: int) -> Example:
    style = {"image": "lib/logo.svg"}
    logos = {f"logo{n + 1}": element(60 * n, 0, 40, 40, style=style) for n in range(count)}
    return Example(sketch(**logos), {"logos": ["logo"], "limit": 2})


def _images(diagram: Diagram) -> dict[str, list[Item]]:
    """Each picture that is not embedded, with its users."""
    used = users_in(diagram, lambda item: [item.style.get("image", "").strip()])
    return {at: users for at, users in used.items() if not re.match("(?i)data:|(none)?$", at)}


def _is_external(address: str) -> bool:
    return address.lower().startswith(("http:", "https:", "//"))


def _shown(address: str) -> str:
    """Without a password or a query, which may hold a token."""
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", address)[:120]


@rule(
    "external-image",
    severity="warning",
    family=FAMILY,
    fires=[card(style={"image": "https://example.com/logo.png"})],
    quiet=[_EMBEDDED],
)
def external_image(diagram: Diagram) -> Iterator[Outcome]:
    """A picture is loaded from the web, so it is missing offline and may change unseen.

    Cannot see: whether the address works, since it is never opened, or a picture inside a label.
    """
    for address, users in _images(diagram).items():
        if _is_external(address):
            fault = f"a picture is loaded from {_shown(address)}"
            yield shared_fault(fault, users, "embed the picture in the diagram")


@rule(
    "unbundled-image",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[_LOGO],
    quiet=[_EMBEDDED, Example(_LOGO, {"allowed": ["lib/*"]})],
)
def unbundled_image(diagram: Diagram, *, allowed: tuple[str, ...] = ()) -> Iterator[Outcome]:
    """A picture is neither embedded nor from the house library, so a reader may not have it.

    A picture from the web is left to `external-image`.

    Options:
        allowed: The paths of the library's pictures, in which `*` stands for anything.
    """
    for path, users in _images(diagram).items():
        if not _is_external(path) and not any(fnmatchcase(path, each) for each in allowed):
            fault = f"the picture {_shown(path)} is not in the file"
            yield shared_fault(fault, users, "embed it, or use one from the house's library")


@rule(
    "logo-overuse",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[_logos(3)],
    quiet=[_logos(2)],
)
def logo_overuse(
    diagram: Diagram, *, logos: tuple[str, ...] = (), limit: int = 6
) -> Iterator[Outcome]:
    """The organisation's logo is on the diagram too many times.

    Cannot see: an embedded logo, since it has no file name.

    Options:
        logos: A picture is a logo if its address holds one of these, in any letter case.
        limit: How many one diagram may have.
    """
    require(logos, "logos")
    found = [
        user
        for address, users in _images(diagram).items()
        if any(logo.casefold() in address.casefold() for logo in logos)
        for user in users
    ]
    yield Measured("logos", len(found), of=len(diagram.elements))
    if len(found) > limit:
        message = f"there are {len(found)} logos, and {limit} are allowed: {listed(found)}"
        yield Finding(message, found, f"remove {len(found) - limit}", {"count": len(found)})


@rule(
    "oversized-icon",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[card(96, 96, traits=_ICON)],
    quiet=[card(48, 48, traits=_ICON), card(400, 80, traits=_ICON)],
)
def oversized_icon(geometry: Geometry, *, max_size: float = 64) -> Iterator[Outcome]:
    """An icon is larger than the house style allows.

    A picture that is over twice as long as it is wide counts as a banner, and passes.

    Options:
        max_size: An icon may exceed this on one side, but not on both.
    """
    for shape, box in zip(geometry.elements, geometry.boxes, strict=True):
        short, long = sorted(box[2:])
        is_icon = "icon" in shape.traits and shape.role != "container"
        if is_icon and max_size < short and long <= _BANNER * short:
            size, smaller = (
                " x ".join(amount(side * scale) for side in box[2:])
                for scale in (1, max_size / long)
            )
            yield Finding(
                f"the icon {called(shape)} is {size}", (shape,), f"shrink it to {smaller}"
            )


@rule(
    "straddling-icon",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[sketch(billing=_CARD, icon=element(104, 10, 32, 32, traits=_ICON, role="attachment"))],
    quiet=[sketch(billing=_CARD, icon=element(80, 10, 32, 32, traits=_ICON, role="attachment"))],
)
def straddling_icon(geometry: Geometry, *, min_share: float = 0.25) -> Iterator[Outcome]:
    """An icon lies across the edge of a filled, labelled box.

    `overlap` accepts a small icon there as a badge. Turn this rule on to forbid such badges.

    Options:
        min_share: It fires only if at least this share of the icon lies on the box.
    """
    is_icon = geometry.where(lambda e: "icon" in e.traits)
    is_node = geometry.where(lambda e: e.role == "node")
    is_card = geometry.where(
        lambda e: e.name and e.paint.fill not in (None, "none") and e.shape != "ellipse"
    )
    cards, icons = geometry.by_size
    under, over = geometry.bounds[cards], geometry.bounds[icons]
    shared = np.minimum(under[:, 2:], over[:, 2:]) - np.maximum(under[:, :2], over[:, :2])
    straddles = is_icon[icons] & (is_card & ~is_icon)[cards] & ~geometry.holds(cards, icons)
    straddles &= shared.prod(1) >= min_share * geometry.areas[icons]
    straddles &= ~(is_node[icons] & is_node[cards])  # That is an `overlap`.
    for rows in zip(icons[straddles].tolist(), cards[straddles].tolist(), strict=True):
        icon, host = (geometry.elements[row] for row in rows)
        message = f"the icon {called(icon)} lies across the edge of {called(host)}"
        yield Finding(message, (icon, host), "move the icon wholly inside it, or clear of it")
