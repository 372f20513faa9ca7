"""A map as the tree of grids that the engine takes it for."""

from collections.abc import Iterable, Iterator

from .._model import Diagram
from .._units import in_pixels
from .._wording import called
from ..inputs.geometry import Geometry
from ..interpret.grids import ACROSS, DOWN, Grids, Part
from .terminal import counted, printable


def render(found: Iterable[tuple[str, int, Diagram]]) -> str:
    lines = []
    for path, index, diagram in found:
        tree = Grids(Geometry(in_pixels(diagram))).tree
        lines.append(f"{path}, diagram {diagram.name or index}")
        lines += _outline(tree.parts[0])
        if tree.loose:
            lines.append(f"  In no grid: {', '.join(map(called, tree.loose))}")
    return "".join(f"{printable(line)}\n" for line in lines)


def _outline(page: Part) -> Iterator[str]:
    waiting = [(page, "  ")]
    while waiting:
        part, indent = waiting.pop()
        if part.rows:
            columns = max(len(series.lines) for series in part.series[ACROSS])
            shape = f"{counted(len(part.rows), 'row')} and {counted(columns, 'column')}"
            yield f"{indent}{_name(part)}: {shape}{_measures(part)}"
            yield from (f"{indent}  | {' | '.join(map(_name, row))} |" for row in part.rows)
        waiting += ((member, indent + "  ") for member in reversed(part.members))


def _name(part: Part) -> str:
    if part.element:
        return called(part.named)
    return f"the cell of {_name(part.members[0])}" if part.owner else "The page"


def _measures(part: Part) -> str:
    """What is usual for it, in pixels, whatever its slips."""
    tiles = (tile.usual_size for tile in part.members if tile.is_tile and not tile.last_column)
    measures = {"tiles": [f"{width:g} x {height:g}" for width, height in tiles]}
    for axis, side, way in ((ACROSS, "left", "across"), (DOWN, "top", "down")):
        spaces = [[line.space for line in series.lines] for series in part.series[axis]]
        measures[f"{side} inset"] = [f"{own[0]:g}" for own in spaces if own[0] is not None]
        measures[f"gaps {way}"] = [f"{s:g}" for own in spaces for s in own[1:] if s is not None]
    return "".join(
        f"; {name} {', '.join(dict.fromkeys(values))}"
        for name, values in measures.items()
        if values
    )
