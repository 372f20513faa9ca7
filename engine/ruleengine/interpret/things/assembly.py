"""The steps that turn cells into things and links into connections, in their order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from attrs import evolve

from ..._model import Box, Element, Link
from ..._wording import plain
from ...inputs.things import Connection, Sort, Thing
from .cells import BAR, Cells, is_lifeline, is_shown, join_parts, stacked_compartments
from .ends import Ends, may_be_divider
from .lifelines import join_lifelines
from .link_labels import link_words
from .titles import find_titles, is_logo, is_next_line
from .wording import is_feature, is_step_number, names_and_features

# In pixels, from published diagrams.
_TAG = 26  # A pill that holds one line of small text is no higher.


def assemble(cells: Cells) -> tuple[list[Thing], list[Connection], dict[str, Thing]]:
    """The things, their connections, and by a note's id the thing that it is tied to."""
    join_parts(cells)
    find_titles(cells)
    for upper, lower in stacked_compartments(cells):
        if any(is_feature(cell.name) for cell in cells.headings.get(lower.id, [lower])):
            cells.join(lower, upper)
    links = _links(cells)
    ends = Ends(cells, links)
    lifelines = join_lifelines(ends)
    ties = {row: tie for row in range(len(links)) if (tie := _note_and_subject(ends, row))}
    rows = [row for row in range(len(links)) if row not in ties and row not in lifelines]
    rows = [row for row in rows if _states_something(ends, row)]
    reached = Counter(cell.id for r in rows for side in (0, 1) if (cell := ends.on.get((r, side))))
    _join_ornaments(cells, reached)
    things = {thing.id: thing for thing in _things(cells, reached)}

    def thing_at(cell: Element | None) -> Thing | None:
        return things.get(cells.whole(cell).id) if cell else None

    words, connections = list(link_words(cells, links, things)), []
    for row in rows:
        link, source, target = links[row], *(thing_at(ends.on.get((row, s))) for s in (0, 1))
        if row in ends.headed:
            link = evolve(link, directed=True)
            source, target = (source, target) if ends.headed[row] else (target, source)
        connections.append(Connection(link, source, target, *words[row]))
    remarks = {note.id: subject for note, on in ties.values() if (subject := thing_at(on))}
    return list(things.values()), connections, remarks


def _links(cells: Cells) -> list[Link]:
    """Those that can be seen, bar the samples in a legend."""
    links = [k for k in cells.geometry.diagram.links if is_shown(k) and k.placed]
    links = [link for link in links if "legend" not in link.traits and not _has_no_length(link)]
    routed = [link for link in links if link.points]
    extents = [Box.around(*link.points) for link in routed]
    samples = {r for r in cells.in_legend(extents) if None in (routed[r].source, routed[r].target)}
    unseen = {id(routed[row]) for row in samples | cells.geometry.covered(routed, extents)}
    return [link for link in links if id(link) not in unseen]


def _has_no_length(link: Link) -> bool:
    is_between_two = link.source and link.target and link.source != link.target
    return bool(link.points) and not is_between_two and max(Box.around(*link.points)[2:]) < 1


def _note_and_subject(ends: Ends, row: int) -> tuple[Element, Element | None] | None:
    """A plain line from a note says what the note is about, and is no connection."""
    for side in (0, 1):
        link = ends.links[row]
        note = ends.on.get((row, side)) or ends.cells.by_id.get(
            (link.source, link.target)[side] or ""
        )
        if note and "note" in note.traits and note.role == "text" and not link.directed:
            return note, ends.on.get((row, 1 - side))
    return None


def _states_something(ends: Ends, row: int) -> bool:
    """A divider states nothing, but a loose arrow does, though it cannot be told what."""
    source, target = ends.on.get((row, 0)), ends.on.get((row, 1))
    if row in ends.trunks and not (source and target):
        return False
    link = ends.links[row]
    if source and source is target and None in (link.source, link.target):
        return len(link.points) > 2 and not may_be_divider(link)  # Else it is drawn on the shape.
    if not may_be_divider(link):
        return True
    if source is None or target is None:
        return False
    cells = ends.cells
    is_nested = cells.holder_of(source) is target or cells.holder_of(target) is source
    return not is_nested and (cells.is_named(source) or cells.is_named(target))


def _join_ornaments(cells: Cells, reached: Mapping[str, int]) -> None:
    """Ports and badges go to their host, and the words and marks on a card go to that card."""
    for cell in cells.shapes:
        host = cells.host_of(cell)
        if host and cells.is_whole(cell) and not _is_thing(cell, cells, reached):
            cells.join(cell, host)
    _join_further_lines(cells)
    members = (cell for cell in cells.shapes if _is_thing(cell, cells, reached))
    zones = {holder.id for cell in members if (holder := cells.holder_of(cell))}
    for cell in (*cells.shapes, *cells.texts):
        card = cells.host_of(cell) or cells.holder_of(cell)
        if card is None or cells.is_on_link(cell) or "note" in cell.traits:
            continue
        if cell.role == "text":
            is_part = (
                bool(cell.host)
                or card.id not in zones
                or is_next_line(card.label_box, cells.box(cell))
            )
            is_part &= cell.id not in reached or card.role != "container" or _is_row(cell, card)
        else:
            is_part = card.id not in zones and not _is_thing(cell, cells, reached)
        if is_part:
            cells.join(cell, card)


def _join_further_lines(cells: Cells) -> None:
    """A text that is set directly under a caption carries it on."""
    captions = [(s, s.label_box) for s in cells.shapes if s.lettering.caption and s.label_box]
    texts = [
        t for t in cells.texts if t.id in cells.boxes and not t.host and "note" not in t.traits
    ]
    for row, at in cells.meeting([ink for _, ink in captions], [*map(cells.box, texts)], BAR):
        if is_next_line(captions[row][1], cells.box(texts[at])):
            cells.join(texts[at], captions[row][0])


def _is_row(text: Element, card: Element) -> bool:
    return bool(text.box and card.box and text.box.width >= 0.9 * card.box.width)


def _is_thing(cell: Element, cells: Cells, reached: Mapping[str, int]) -> bool:
    if not cells.is_whole(cell):
        return False
    is_named, is_icon = cells.is_named(cell), "icon" in cell.traits
    if cell.role == "text":
        return cell.id in reached
    if cell.role == "attachment":
        if cell.id in reached:  # A blank port stands for its host, but an event on a task does not.
            return is_named or cells.is_on_link(cell) or _is_declared_event(cell)
        return is_named and is_icon and not cells.is_on_link(cell)
    if cell.role == "decoration":
        return cell.id in reached or cell.id in cells.pictured or bool(cells.headings.get(cell.id))
    return True


def _is_declared_event(cell: Element) -> bool:
    is_large = cell.box is not None and min(cell.box[2:]) > _TAG
    return is_large and cell.shape == "ellipse" and "role" not in cell.inferred


def _things(cells: Cells, reached: Mapping[str, int]) -> Iterator[Thing]:
    parts = defaultdict(list)
    for cell in sorted(cells.by_id.values(), key=lambda cell: cells.box(cell)[1::-1]):
        if not cells.is_whole(cell):
            parts[cells.whole(cell).id].append(cell)
    content = {cell.id for cell in (*cells.shapes, *cells.texts)}
    bodies = {
        cell.id: cell
        for cell in cells.by_id.values()
        if cell.id in content and _is_thing(cell, cells, reached)
    }
    holders = {body.id: _holder(body, cells, bodies) for body in bodies.values()}
    zones = set(holders.values())
    for body in bodies.values():
        heading = [body] if body.name.strip() else cells.headings.get(body.id, [])
        said = {cell.name for cell in heading}
        worded = [cell for cell in parts[body.id] if cell.name.strip() and cell.name not in said]
        others = [cell for cell in worded if cell.role != "attachment" or "row" in cell.traits]
        names, features = names_and_features(heading, list(_by_row(others)))
        sort = "container" if body.id in zones else _sort(body, names, cells, reached[body.id])
        is_bare_table = not heading and others and all("row" in cell.traits for cell in others)
        if is_bare_table and not reached[body.id]:
            sort = "table"
        yield Thing(
            body,
            (body, *parts[body.id]),
            sort,
            names,
            cells.box(body) if body.id in cells.boxes else None,
            holders[body.id],
            () if body.id in zones else features,
            not names and (body.id in cells.pictured or is_logo(body, cells.box(body))),
        )


def _by_row(texts: Sequence[Element]) -> Iterator[Element]:
    """The cells of one row of a table make one line."""
    for _, row in groupby(texts, lambda e: round(e.box.y) if e.box and "row" in e.traits else e.id):
        first, *rest = row
        yield evolve(first, name=plain(" ".join(e.name for e in (first, *rest)))) if rest else first


def _sort(body: Element, names: Sequence[str], cells: Cells, links: int) -> Sort:
    if is_lifeline(body):
        return "node"
    box, is_icon = cells.box(body), "icon" in body.traits
    if body.id not in cells.boxes:
        return "container" if body.role == "container" else "node"
    if not names:
        is_small = cells.is_symbol(body) or min(box[2:]) <= BAR
        is_dot_or_bar = is_small and body.shape in ("ellipse", "rectangle")
        if (is_dot_or_bar and not is_icon) or body.shape == "diamond":
            return "mark"
    elif is_step_number(names[0]) and body.shape == "ellipse" and max(box[2:]) <= 1.5 * _TAG:
        return "node" if links else "mark"
    elif links >= 2 and (
        body.role == "text" or (_is_round_ended(body, box) and box.height <= _TAG)
    ):
        return "tag"
    is_empty_zone = body.role == "container" and "role" not in body.inferred
    return "container" if is_empty_zone else "node"


def _is_round_ended(body: Element, box: Box) -> bool:
    is_stated = "pill" in body.traits and "pill" not in body.inferred
    return is_stated or body.corner_radius >= 0.4 * box.height


def _holder(body: Element, cells: Cells, bodies: Mapping[str, Element]) -> str | None:
    """The smaller of the thing that it is drawn in and the one that it is declared in."""
    drawn = cells.holder_of(body)
    while drawn and drawn.id not in bodies:
        drawn = cells.holder_of(drawn)
    declared, seen = cells.by_id.get(body.parent or ""), {body.id}
    while declared and declared.id not in bodies and declared.id not in seen:
        seen.add(declared.id)
        declared = cells.by_id.get(declared.parent or "")
    if declared and (declared.id in seen or not _meets(declared, body)):
        declared = None
    holder = min(filter(None, (declared, drawn)), key=lambda e: cells.box(e).area, default=None)
    return holder.id if holder else None


def _meets(parent: Element, child: Element) -> bool:
    """A child that is drawn clear of its declared parent is not seen to lie in it."""
    if not (parent.box and child.box):
        return True
    return parent.box.holds(child.box, slack=max(child.box.width, child.box.height))
