"""What has been inferred about a diagram's items, and why."""

from typing import Any, TypeVar

from attrs import evolve

from .._model import Diagram, Item

SomeItem = TypeVar("SomeItem", bound=Item)


class Inferences:
    """Collects them, so that each item is copied once. Ids may repeat, so items go by identity."""

    def __init__(self) -> None:
        self._changes: dict[int, dict[str, Any]] = {}

    def add(self, item: Item, reason: str, **fields: Any) -> None:
        changes = self._changes_to(item)
        changes.update(fields)
        changes["inferred"].update(dict.fromkeys(fields, reason))

    def add_trait(self, item: Item, trait: str, reason: str) -> None:
        if trait not in item.traits:
            changes = self._changes_to(item)
            changes["traits"] = changes.get("traits", item.traits) | {trait}
            changes["inferred"][trait] = reason

    def current(self, item: Item, field: str) -> Any:
        """The value that was inferred for a field, or else the stated one."""
        changes = self._changes.get(id(item), {})
        return changes[field] if field in changes else getattr(item, field)

    def applied_to(self, diagram: Diagram) -> Diagram:
        elements, links = map(self._applied, diagram.elements), map(self._applied, diagram.links)
        return evolve(diagram, elements=tuple(elements), links=tuple(links))

    def _applied(self, item: SomeItem) -> SomeItem:
        changes = self._changes.get(id(item))
        return evolve(item, **changes) if changes else item

    def _changes_to(self, item: Item) -> dict[str, Any]:
        return self._changes.setdefault(id(item), {"inferred": dict(item.inferred)})
