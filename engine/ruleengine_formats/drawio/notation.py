"""What a style says in a notation's terms: which symbol a shape is, and a link's heads."""

from ruleengine import Head

from .styles import Style

# A library draws all its icons with a few frames, and names the picture under one of these keys.
_WHOLE_NAMES = ("resIcon", "grIcon")
_PART_NAMES = ("prIcon", "appType", "techType", "busType", "symbol", "gwType", "taskMarker")
_ARROWS = ("classic", "block", "open", "async", "doubleBlock")
_HEADS: dict[str, tuple[Head, Head]] = {
    **dict.fromkeys(("classic", "block", "doubleBlock", "async"), ("filled", "hollow-triangle")),
    **dict.fromkeys(("open", "openAsync"), ("open", "open")),
    "diamond": ("filled-diamond", "hollow-diamond"),
    **dict.fromkeys(("oval", "circle"), ("filled-circle", "hollow-circle")),
}
"""For each marker, its head when it is filled and when it is not."""
_UNFILLED_HEADS: dict[str, Head] = {
    "": "none",
    "cross": "cross",
    "ERone": "one",
    "ERmany": "many",
    "ERzeroToOne": "zero-or-one",
    "ERmandOne": "exactly-one",
    "ERzeroToMany": "zero-or-many",
    "manyOptional": "zero-or-many",
    "ERoneToMany": "one-or-many",
}


def kind_of(style: Style) -> str:
    shape = style.get("shape", "label")
    if shape == "label":
        return style.names[0] if style.names else "rectangle"
    return shape


def symbol_of(style: Style) -> str:
    """The icon in a library's frame, or a picture's path, or else the shape."""
    shape = style.get("shape", "label")
    if shape.startswith("mxgraph."):
        for key in (*_WHOLE_NAMES, *_PART_NAMES):
            if name := style.get(key):
                return name if name.startswith("mxgraph.") else f"{shape}.{name}"
    if image := style.get("image"):
        return "image" if image.startswith("data:") else image
    return "stencil" if shape.startswith("stencil(") else kind_of(style)


def raw_style(style: Style) -> dict[str, str]:
    """What the author wrote, less embedded pictures. A bare word has an empty value."""
    raw = dict.fromkeys(style.names, "") | style.stated
    if raw.get("image", "").startswith("data:"):
        raw["image"] = raw["image"].partition(",")[0]
    return raw


def head_of(style: Style, end: str) -> Head:
    """`end` is "start" or "end"."""
    marker = _marker(style, end).removesuffix("Thin")
    if marker not in _HEADS:
        return _UNFILLED_HEADS.get(marker, "other")
    filled, hollow = _HEADS[marker]
    return filled if style.flag(f"{end}Fill", True) else hollow


def pointedness(style: Style, end: str) -> int:
    """How plainly an end's marker points: an arrow does more than a dot or a diamond."""
    marker = _marker(style, end)
    if not marker or marker.startswith("ER"):  # Crow's feet give a cardinality.
        return 0
    return 2 if marker.startswith(_ARROWS) else 1


def _marker(style: Style, end: str) -> str:
    match style.get("shape"):
        case "arrow":
            return "block" if end == "end" else ""
        case "link":  # Two bare lines.
            return ""
    return style.get(f"{end}Arrow", "")
