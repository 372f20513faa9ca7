"""Which freehand pictures are diagrams."""

import pytest
from svg_drawings import arrow, box, diagram_of, svg

from ruleengine import NotADiagram


def text(words, x, y):
    return f'<text x="{x}" y="{y}" font-size="14">{words}</text>'


def card(name, x, y, width=140, height=60):
    rect = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#dde" stroke="#333"/>'
    return rect + text(name, x + 10, y + height / 2 + 5)


def slices(inner):
    ways = [((1, 0), (0, 1)), ((0, 1), (-1, 0)), ((-1, 0), (0, -1)), ((0, -1), (1, 0))]
    for (ax, ay), (bx, by) in ways:
        outer = (
            f"M{200 + 150 * ax} {200 + 150 * ay}A150 150 0 0 1 {200 + 150 * bx} {200 + 150 * by}"
        )
        back = f"L{200 + inner * bx} {200 + inner * by}"
        if inner:
            back += f"A{inner} {inner} 0 0 0 {200 + inner * ax} {200 + inner * ay}"
        yield f'<path d="{outer}{back}z" fill="#48c"/>'
        yield text("Share", 182 + 75 * (ax + bx), 205 + 75 * (ay + by))


AXIS = "".join(text(20 * n, 100 + 100 * n, 390) for n in range(4))
LINKED = box("Shop", 20, 20) + box("Bank", 320, 20) + arrow("M120 50H318")


@pytest.mark.parametrize(
    "body",
    [
        box("Orders", 20, 20) + box("Billing", 80, 50),
        card("Orders", 20, 20) + card("Billing", 100, 50) + card("Stock", 300, 20),
        LINKED + AXIS,
        "".join(text(n, 120 * n, 15) + box("Step", 120 * n, 20) for n in (1, 2, 3)),
    ],
)
def test_named_boxes_are_a_diagram(body):
    assert diagram_of(svg(body)).elements


@pytest.mark.parametrize(
    "body",
    [
        "".join(slices(0)),
        "".join(slices(60)),
        AXIS + box("Peak", 20, 20) + box("Low", 320, 200) + arrow("M120 50L250 120"),
        "".join(card(f"Shop {n}", 20, 40 * n, 100 * n, 30) for n in (1, 2, 3)),
        card("build", 20, 20, 60, 28) + card("passing", 80, 20, 70, 28),
    ],
)
def test_a_chart_or_a_badge_is_none(body):
    with pytest.raises(NotADiagram):
        diagram_of(svg(body))
