"""An SVG as the render of another file. The diagrams here are native: any format will do."""

import pytest
from ea_models import errors, rect, render, text

BOXES = {
    "Intake": (100, 100, 100, 70),
    "Billing": (220, 100, 100, 70),
    "Audit": (100, 300, 100, 70),
}
INTAKE = rect(10, 10, 100, 70, "#FFCC00") + text(40, 30, 40, "Intake")
BILLING = rect(130, 10, 100, 70) + text(160, 30, 40, "Billing")
AUDIT = rect(10, 210, 100, 70) + text(40, 230, 40, "Audit")


def diagram(**changes):
    boxes = {name: box for name, box in (BOXES | changes).items() if box}
    elements = [{"id": name, "name": name, "box": box} for name, box in boxes.items()]
    return {"version": 1, "diagrams": [{"elements": elements, "label_padding": 8, "formal": True}]}


def refined(engine, *marks, **changes):
    result = engine.check(diagram(**changes), svg=render(*marks))
    assert not result.failures
    return result, {element.id: element for element in result.reports[0].diagram.elements}


def test_the_picture_gives_colour_order_and_labels(engine):
    result, drawn = refined(engine, BILLING, AUDIT, INTAKE)
    assert errors(result) == []
    assert drawn["Intake"].paint.fill == "#FFCC00"
    assert sorted(drawn, key=lambda name: drawn[name].order) == ["Billing", "Audit", "Intake"]
    label = drawn["Intake"].label_box
    assert (label.x, label.right, label.bottom) == (130, 170, 120)


def test_a_collision_that_only_a_grown_box_causes_is_found(engine):
    result, _ = refined(engine, rect(10, 10, 140, 70), text(40, 30, 40, "Intake"), BILLING, AUDIT)
    assert errors(result) == [("overlap", "Billing", "Intake"), ("render-exceeds-rect", "Intake")]


def test_a_box_painted_over_another_hides_it(engine):
    cover = rect(0, 200, 140, 100) + text(40, 209, 40, "Cover")
    marks, box = (INTAKE, BILLING), (90, 290, 140, 100)
    assert errors(refined(engine, *marks, cover, AUDIT, Cover=box)[0]) == []
    hidden = errors(refined(engine, *marks, AUDIT, cover, Cover=box)[0])
    assert hidden == [("hidden-element", "Audit", "Cover")]


def test_a_member_drawn_on_its_containers_title_overlaps_it(engine):
    zone = rect(0, 200, 140, 100) + text(40, 215, 40, "Zone")
    result, _ = refined(engine, INTAKE, BILLING, zone, AUDIT, Zone=(90, 290, 140, 100))
    assert errors(result) == [("overlap", "Audit", "Zone")]


@pytest.mark.parametrize(
    ("stereotype", "attribute", "expected"),
    [(50, 60, []), (68, 60, ["label-cramped"]), (50, 99, ["label-clipped"])],
)
def test_a_box_with_a_stereotype_and_compartments_is_judged(
    engine, stereotype, attribute, expected
):
    result, drawn = refined(
        engine,
        rect(10, 10, 100, 70),
        text(35, 24, stereotype, "«desk»"),
        text(25, 36, 70, "Port::Intake: Desk"),
        '<path d="M 10 42 L 109 42" stroke="black" fill="none"/>',
        text(15, 56, attribute, "- opened: date"),
        text(30, 95, 60, "(from Port)"),
        BILLING,
        AUDIT,
    )
    assert drawn["Intake"].label_box
    assert [f.rule for f in result.findings if f.severity != "info" and f.subjects] == expected


def test_a_name_in_a_tab_is_not_cramped(engine):
    body, tab = "10 29 110 29 110 80 10 80", "10 10 90 10 90 29 10 29"
    folder = "".join(f'<polygon points="{p}" fill="white" stroke="black"/>' for p in (body, tab))
    result, drawn = refined(engine, folder, text(15, 23, 40, "Intake"), BILLING, AUDIT)
    assert drawn["Intake"].label_box
    assert not result.findings


def test_a_zoomed_render_is_scaled_back(engine):
    _, drawn = refined(engine, '<g transform="scale(2)">', INTAKE, BILLING, AUDIT, "</g>")
    assert (drawn["Intake"].drawn_box, drawn["Intake"].label_box.width) == (None, 40)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"Audit": (110, 300, 100, 70)}, "is drawn 100 x 70 at 100, 300"),
        ({"Audit": (500, 400, 80, 70)}, "is drawn 100 x 70 at 100, 300"),
        ({"Audit": (100, 300, 160, 70)}, "not 160 x 70"),
        ({"Audit": None}, 'shows a box "Audit"'),
        ({"Archive": (400, 300, 100, 70)}, "is not in it"),
        ({"Audit": None, "Review": BOXES["Audit"]}, 'is labelled "Audit"'),
    ],
    ids=["nudged", "moved-and-shrunk", "widened", "removed", "added", "renamed"],
)
def test_a_stale_render_is_refused(engine, changes, said):
    result = engine.check(diagram(**changes), svg=render(INTAKE, BILLING, AUDIT))
    assert not result.reports
    assert result.failures[0].code == "render/stale"
    assert said in result.failures[0].message


@pytest.mark.parametrize(
    ("svg", "code"),
    [(render(), "render/stale"), (b"<html/>", "render/not-svg"), (b"PNG", "input/xml-parse")],
)
def test_what_is_no_render_of_the_diagram_is_refused(engine, svg, code):
    assert {problem.code for problem in engine.check(diagram(), svg=svg).failures} == {code}


def test_bare_text_does_not_take_the_box_behind_it_for_its_own(engine):
    panel = {"id": "panel", "box": [100, 100, 300, 200]}
    remark = {"id": "remark", "name": "Remark", "box": [220, 190, 60, 20], "role": "text"}
    svg = render(rect(10, 10, 300, 200, "#FFCC00"), text(135, 114, 50, "Remark"))
    result = engine.check({"version": 1, "diagrams": [{"elements": [panel, remark]}]}, svg=svg)
    drawn = result.reports[0].diagram.elements
    assert [(each.paint.fill, each.drawn_box) for each in drawn] == [
        ("#FFCC00", None),
        (None, None),
    ]


def test_a_pile_too_deep_to_match_is_not_called_stale(engine):
    pile = {f"Desk {n}": (0, 0, 100, 60) for n in range(1100)}
    svg = render(*(rect(10, 10, 100, 60) + text(30, 30, 50, name) for name in pile))
    (problem,) = engine.check(diagram(**pile), svg=svg).failures
    assert problem.code == "input/limit"


@pytest.mark.parametrize(
    ("route", "line", "complaint"),
    [
        ([[150, 170], [150, 300]], "M60 80V210", None),
        ([[150, 170], [90, 230], [150, 300]], "M60 80V210", None),
        ([[150, 170], [150, 300]], "", 'from "Intake" to "Audit" is not in it'),
        (None, "M60 80V210", 'it links "Intake" and "Audit"'),
    ],
)
def test_a_render_is_stale_once_a_link_is_added_or_removed(engine, route, line, complaint):
    file = diagram()
    if route:
        link = {"id": "e", "source": "Intake", "target": "Audit", "points": route}
        file["diagrams"][0]["links"] = [link]
    picture = render(INTAKE, BILLING, AUDIT, f'<path d="{line}" fill="none" stroke="black"/>')
    messages = [failure.message for failure in engine.check(file, svg=picture).failures]
    assert [complaint in message for message in messages] == [True] * bool(complaint)


def test_a_route_of_one_point_is_not_compared_with_the_render(engine):
    data = diagram()
    link = {"id": "k", "source": "Intake", "target": "Audit", "points": [[150, 170]]}
    data["diagrams"][0]["links"] = [link]
    assert engine.check(data, svg=render(INTAKE, BILLING, AUDIT)).failures == ()


def test_in_a_render_of_no_stated_size_a_box_at_the_origin_is_no_background(engine):
    marks = rect(0, 0, 100, 70, "#FFCC00") + text(30, 20, 40, "Intake")
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{marks}</svg>'.encode()
    (report,) = engine.check(diagram(Billing=None, Audit=None), svg=svg).reports
    assert report.diagram.elements[0].paint.fill == "#FFCC00"
