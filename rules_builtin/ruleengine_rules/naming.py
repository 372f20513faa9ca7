"""What to call an item in a message, so that a person can find it in the picture."""

from collections.abc import Mapping

from ruleengine import Element, Geometry, Item, Link, Routes, called
from ruleengine.inputs import bounds_of


def called_in(geometry: Geometry, item: Item) -> str:
    """Its label. A row is also named by its table, and an unlabelled box by the text on it."""
    if not isinstance(item, Element):
        return called(item)
    if "row" in item.traits and (table := _table_of(geometry, item)):
        return f"{called(item)} in {called(table)}" if item.name else f"a row of {called(table)}"
    if not item.name and item.role in ("node", "container") and (text := _text_on(geometry, item)):
        return called(text)
    return called(item)


def _text_on(geometry: Geometry, shape: Element) -> Element | None:
    """The highest text inside it that has a letter or a digit."""
    if not (box := shape.box) or shape.id not in geometry.position:
        return None
    near = (geometry.elements[row] for row in geometry.index.query(bounds_of([box]))[1].tolist())
    texts = [e for e in near if e.role == "text" and any(map(str.isalnum, e.name))]
    inside = [text for text in texts if box.holds(geometry.box(text), geometry.slack)]
    return min(inside, key=lambda text: geometry.box(text).y, default=None)


def _table_of(geometry: Geometry, row: Element) -> Element | None:
    """A cell lies in a row, and that in the table."""
    table = geometry.named(row.host or row.parent)
    if table and "row" in table.traits:
        table = geometry.named(table.host or table.parent)
    return table if table and table.name else None


def link_called(link: Link, geometry: Geometry | Routes) -> str:
    """A link's label, or else the names of its ends."""
    geometry = geometry.geometry if isinstance(geometry, Routes) else geometry
    ends = geometry.named(link.source), geometry.named(link.target)
    return _by_its_ends(link, [called_in(geometry, end) if end else None for end in ends])


def undrawn_link_called(link: Link, elements: Mapping[str, Element]) -> str:
    """Like `link_called`, for a link or ends that may have no position."""
    ends = (elements.get(end or "") for end in (link.source, link.target))
    names = [called(end) if end else None for end in ends]
    return "the " + _by_its_ends(link, names).removeprefix("the ")


def _by_its_ends(link: Link, names: list[str | None]) -> str:
    if link.name or set(names) <= {link.source, link.target, None}:
        return f"link {called(link)}"
    ways = (f"{way} {name}" for way, name in zip(("from", "to"), names, strict=True) if name)
    return " ".join(("the link", *ways))
