"""Heads, symbols, and the kinds of diagram that need more than boxes and links."""

from base64 import b64encode

import pytest
from svg_drawings import arrow, box, diagram_of, relations, svg

from helpers import by_id

BOXES = box("Shop", 20, 20) + box("Bank", 320, 20)
OUTLINED, STROKED = 'fill="white" stroke="black"', 'fill="none" stroke="black"'
FORK, RING = f'<path d="M20 0L12 5L20 10" {STROKED}/>', f'<circle cx="6" cy="5" r="4" {OUTLINED}/>'


def errors(engine, data):
    return [finding.rule for finding in engine.check(data).findings if finding.severity == "error"]


def lifeline_of(x):
    return f'<line x1="{x}" y1="80" x2="{x}" y2="380" {STROKED} stroke-dasharray="5"/>'


@pytest.mark.parametrize(
    ("drawing", "head"),
    [
        ('<path d="M0 0L10 5L0 10z"/>', "filled"),
        (f'<path d="M0 0L10 5L0 10z" {OUTLINED}/>', "hollow-triangle"),
        (f'<path d="M0 0L10 5L0 10" {STROKED}/>', "open"),
        ('<path d="M0 5L8 0L16 5L8 10z"/>', "filled-diamond"),
        (f'<path d="M0 5L8 0L16 5L8 10z" {OUTLINED}/>', "hollow-diamond"),
        (f'<path d="M0 0L10 10M0 10L10 0" {STROKED}/>', "cross"),
        (f'<path d="M0 0V10M5 0V10" {STROKED}/>', "exactly-one"),
        (FORK, "many"),
        (FORK + RING, "zero-or-many"),
        ('<rect width="9" height="9"/>', "other"),
    ],
)
def test_a_head_is_told_from_its_marker(drawing, head):
    marker = f'<marker id="own" orient="auto">{drawing}</marker>'
    (link,) = diagram_of(svg(BOXES + marker + arrow("M120 50H320", 'marker-end="url(#own)"'))).links
    assert (link.source_head, link.target_head) == ("none", head)


def test_a_head_that_is_drawn_loose_stays_with_its_end_when_the_link_is_turned_round():
    head = f'<polygon points="130,45 120,50 130,55" {OUTLINED}/>'
    (link,) = diagram_of(svg(BOXES + arrow("M130 50H320", "") + head)).links
    assert (link.target, link.target_head) == ("Shop", "hollow-triangle")


def test_a_marker_that_bears_itself_ends():
    marker = '<marker id="own"><path d="M0 0L9 5" stroke="red" marker-end="url(#own)"/></marker>'
    assert diagram_of(svg(BOXES + marker + arrow("M120 50H320", 'marker-end="url(#own)"'))).links


def test_symbols_stereotypes_and_classes_are_kept():
    store = f'<path d="M20 210a40 10 0 0 1 80 0v50a40 10 0 0 1 -80 0z" {OUTLINED}/>'
    nodes = (
        f'<g class="node data"><title>db</title>{store}<text x="30" y="240">«store»</text></g>'
        '<g class="node"><title>rds</title><image href="aws/rds.png" width="50" height="50"/></g>'
    )
    read = by_id([diagram_of(svg(f'<g class="graph">{nodes}</g>'))])
    assert (read["db"].symbol, read["db"].stereotypes) == ("cylinder", ("store",))
    assert (read["rds"].symbol, read["db"].raw_style) == ("aws/rds.png", {"class": "node data"})


def test_mermaids_messages_join_the_participants_and_their_numbers_are_not_judged(engine):
    actors = "".join(
        f"<g>{box(name, x, y)}</g>".replace("<text", '<text class="actor"')
        for y in (330, 20)
        for name, x in (("Shop", 20), ("Bank", 320))
    )
    message = (
        '<text class="messageText" x="200" y="140">pay</text>'
        + arrow("M77 150H366", 'class="messageLine0" marker-end="url(#m)"')
        + '<text class="sequenceNumber" x="66" y="154" fill="white">1</text>'
    )
    data = svg(actors + lifeline_of(70) + message, 'aria-roledescription="sequence"')
    (link,) = diagram_of(data).links
    assert (link.source, link.name, link.target) == ("Shop", "pay", "Bank")
    assert not errors(engine, data)


def test_plantumls_frames_are_no_obstacles_but_their_tabs_are_read(engine):
    heads = "".join(
        f'<g class="participant">{box(name, x, 20)}</g>'
        for name, x in (("Shop", 20), ("Bank", 320))
    )
    frame = (
        f'<rect x="40" y="100" width="400" height="90" {STROKED}/>'
        '<path d="M40 100h80v12l-8 8H40z" fill="#333"/><text x="50" y="115">ref</text>'
    )
    loop = "".join(
        f'<line x1="{a}" y1="{b}" x2="{c}" y2="{d}" stroke="black"/>'
        for a, b, c, d in ((70, 150, 110, 150), (110, 150, 110, 165), (71, 165, 110, 165))
    )
    message = f'<g class="message">{loop}<polygon points="81,161 71,165 81,169"/></g>'
    data = svg(heads + frame + message, 'data-diagram-type="SEQUENCE"')
    assert relations(diagram_of(data)) == [("Shop", "->", "Shop")]
    assert [f.subjects for f in engine.check(data).findings if f.rule == "low-contrast"] == [
        ("ref",)
    ]


def test_plantumls_ports_sit_on_the_border(engine):
    frame = (
        f'<rect x="20" y="50" width="200" height="150" {STROKED}/><text x="90" y="70">Kiosk</text>'
    )
    port = (
        f'<text x="20" y="30">orders</text><rect x="34" y="44" width="12" height="12" {OUTLINED}/>'
    )
    data = svg(
        f'<g class="cluster" data-qualified-name="Kiosk">{frame}</g>'
        f'<g class="entity" data-qualified-name="Kiosk.orders">{port}</g>',
        'data-diagram-type="DESCRIPTION"',
    )
    assert by_id([diagram_of(data)])["Kiosk.orders"].host == "Kiosk"
    assert not errors(engine, data)


def test_a_d2_message_passes_an_activation_bar(engine):
    def keyed(key, body):
        return f'<g class="{b64encode(key.encode()).decode()}">{body}</g>'

    places = {"a": 20, "b": 170, "c": 320}
    body = "".join(keyed(key, box(key, x, 20)) for key, x in places.items())
    body += "".join(keyed(f"({key} -- )[0]", lifeline_of(x + 50)) for key, x in places.items())
    body += keyed("b.work", f'<rect x="214" y="100" width="12" height="200" {OUTLINED}/>')
    body += keyed("(a -> c)[0]", arrow("M72 150H366", 'class="connection" marker-end="url(#m)"'))
    data = svg(f"<svg>{body}</svg>", 'data-d2-version="0.7"')
    assert relations(diagram_of(data)) == [("a", "->", "c")]
    assert not errors(engine, data)


def test_a_c4_person_is_one_figure_and_a_links_label_is_its_own(engine):
    person = f'<g class="node c4-person">{box("Guest", 20, 60)}<circle cx="70" cy="40" r="30"/></g>'
    link = f'<g>{arrow("M120 90H320")}<text x="200" y="85">uses</text></g>'
    data = svg(
        f'{person}<g class="node">{box("Shop", 320, 60)}</g>{link}', 'aria-roledescription="c4"'
    )
    diagram = diagram_of(data)
    assert [element.symbol for element in diagram.elements] == ["person", "rectangle"]
    assert diagram.links[0].name == "uses"
    assert not errors(engine, data)


def test_every_selector_of_a_list_counts_towards_the_limit(engine):
    selectors = ",".join([" ".join(["g"] * 15)] * 40)
    (failure,) = engine.check(svg(f"<style>{selectors}{{fill:red}}</style>{BOXES}")).failures
    assert failure.code == "input/limit"


@pytest.mark.parametrize("selector", ["[*|href]", ":lang(en (x))", ">".join("g" * 600)], ids=len)
def test_a_selector_that_cannot_be_compiled_is_dropped(selector, engine):
    assert engine.check(svg(f"<style>{selector}{{fill:red}}</style>{BOXES}")).reports
