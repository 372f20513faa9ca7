"""Properties that hold for any diagram."""

from itertools import combinations

from attrs import evolve
from hypothesis import given, strategies as st

from helpers import fired, native
from ruleengine import Box, Diagram, Element, Engine, Link, Paint
from ruleengine.inputs import BoxIndex, bounds_of
from ruleengine.interpret.stage import interpret

ENGINE = Engine("capability-map")
steps = st.integers(0, 30).map(lambda n: n * 10)
sizes = st.sampled_from([20, 60, 60, 60, 120, 250])
boxes = st.builds(Box, steps, steps, sizes, sizes)
names = st.text(max_size=6)


@st.composite
def diagrams(draw):
    ids = [f"n{n}" for n in range(draw(st.integers(1, 9)))]
    elements = [
        Element(
            id=each,
            name=draw(names),
            box=draw(boxes),
            order=order,
            parent=draw(st.sampled_from([None, None, None, *ids])),
            shape=draw(st.sampled_from(["rectangle", "rectangle", "ellipse", "diamond"])),
            paint=Paint(draw(st.sampled_from([None, "#FFFFFF", "#FFCC00", "none"]))),
            traits=draw(st.frozensets(st.sampled_from(["icon", "title"]))),
        )
        for order, each in enumerate(ids)
    ]
    routes = st.lists(st.tuples(steps, steps), min_size=2, max_size=4).map(tuple) | st.just(())
    ends = st.sampled_from(ids)
    links = [
        Link(
            id=f"e{n}", source=draw(ends), target=draw(ends), points=draw(routes), name=draw(names)
        )
        for n in range(draw(st.integers(0, 5)))
    ]
    return Diagram(elements=tuple(elements), links=tuple(links))


def verdict(diagram):
    result = ENGINE.check(diagram)
    assert result.status < 2, result.reports[0].not_run
    return sorted(fired(result))


@given(diagrams(), st.integers(-5000, 5000), st.integers(-5000, 5000))
def test_moving_a_diagram_changes_no_finding(diagram, dx, dy):
    elements = tuple(evolve(e, box=e.box.moved(dx, dy)) for e in diagram.elements)
    links = (evolve(k, points=tuple((x + dx, y + dy) for x, y in k.points)) for k in diagram.links)
    assert verdict(Diagram(elements=elements, links=tuple(links))) == verdict(diagram)


@given(diagrams(), st.data())
def test_shuffling_its_lists_changes_no_finding(diagram, data):
    elements, links = (data.draw(st.permutations(x)) for x in (diagram.elements, diagram.links))
    assert verdict(Diagram(elements=tuple(elements), links=tuple(links))) == verdict(diagram)


@given(diagrams())
def test_a_diagram_survives_being_written_and_read_back(diagram):
    (read,) = ENGINE.read(native(diagram))
    assert read == interpret(diagram)
    assert list(ENGINE.read(native(read))) == [read]


@given(st.lists(boxes, max_size=30), st.sampled_from([0, 5, 10]))
def test_the_index_agrees_with_brute_force(placed, margin):
    def near(a, b):
        return max(a.x - b.right, b.x - a.right, a.y - b.bottom, b.y - a.bottom) <= margin

    expected = {(i, j) for (i, a), (j, b) in combinations(enumerate(placed), 2) if near(a, b)}
    first, second = BoxIndex(bounds_of(placed)).pairs(margin)
    assert sorted(zip(first.tolist(), second.tolist(), strict=True)) == sorted(expected)


def test_an_item_is_shown_by_what_it_states():
    shown = repr(Element(id="a", box=None, role="text", drawn=True))
    assert shown == "Element(id='a', box=None, role='text')"
