"""Why the engine reads a diagram as it does: what it inferred, and its verdict on each contact."""

from collections.abc import Iterable, Iterator

from .._model import Diagram, Item
from .._units import in_pixels
from .._wording import called
from ..inputs.contacts import Contacts
from ..inputs.geometry import Geometry
from ..inputs.labels import Labels
from ..inputs.routes import Routes
from .terminal import printable


def render(found: Iterable[tuple[str, int, Diagram]]) -> str:
    lines = []
    for path, index, diagram in found:
        lines.append(f"{path}, diagram {diagram.name or index}")
        lines += (f"  {line}" for line in (*_inferences(diagram), *_contacts(diagram)))
    return "".join(f"{printable(line)}\n" for line in lines)


def _inferences(diagram: Diagram) -> Iterator[str]:
    for item in (*diagram.elements, *diagram.links):
        for key, reason in item.inferred.items():
            if fact := _fact(item, key):
                yield f"{called(item)}: {fact} ({reason})"


def _fact(item: Item, key: str) -> str | None:
    """A trait, or a field that reads as a word."""
    if key in item.traits:
        return key
    value = getattr(item, key, None)
    return f"{key} {value}" if isinstance(value, str) else None


def _contacts(diagram: Diagram) -> Iterator[str]:
    geometry = Geometry(in_pixels(diagram))
    contacts = Contacts(geometry, Routes(geometry, geometry.diagram.links), Labels(geometry))
    for first, second, verdict, reason in contacts:
        yield f"{called(first)} meets {called(second)}: {verdict} ({reason})"
