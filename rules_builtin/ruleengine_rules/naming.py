"""What to call an item in a message, so that a person can find it in the picture."""

from ruleengine import Element, Geometry, Item, Link, Routes, called


def called_in(geometry: Geometry, item: Item) -> str:
    """Its label. A row goes by its table too."""
    if not isinstance(item, Element):
        return called(item)
    if "row" in item.traits and (table := _table_of(geometry, item)):
        return f"{called(item)} in {called(table)}" if item.name else f"a row of {called(table)}"
    return called(item)


def _table_of(geometry: Geometry, row: Element) -> Element | None:
    """A cell lies in a row, and that in the table."""
    table = geometry.named(row.host or row.parent)
    if table and "row" in table.traits:
        table = geometry.named(table.host or table.parent)
    return table if table and table.name else None


def link_called(link: Link, geometry: Geometry | Routes) -> str:
    """What a person knows a link by: its label, or else what it joins."""
    geometry = geometry.geometry if isinstance(geometry, Routes) else geometry
    ends = {"from": geometry.named(link.source), "to": geometry.named(link.target)}
    names = {way: called_in(geometry, end) for way, end in ends.items() if end}
    if link.name or set(names.values()) <= {link.source, link.target}:
        return f"link {called(link)}"
    return " ".join(("the link", *(f"{way} {name}" for way, name in names.items())))
