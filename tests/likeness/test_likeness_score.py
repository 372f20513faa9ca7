import json
import shutil

import pytest
from attrs import evolve
from hypothesis import given, strategies

from helpers import native
from ruleengine import Engine, Fingerprint, Library, Paint, compare
from ruleengine.style.likeness.score import WEIGHTS
from ruleengine.style.likeness.templates import BUNDLED
from ruleengine.testing import element, link, sketch

SHOP = BUNDLED / "web-application.drawio"
BOX = (0, 0, 90, 40)


def scored(candidate, reference):
    return compare(Fingerprint.of([candidate]), Fingerprint.of([reference]))


def placed(diagram, where):
    boxes = (evolve(e, box=where(number, e.box)) for number, e in enumerate(diagram.elements))
    return evolve(diagram, elements=tuple(boxes))


def pill(name):
    return element(0, 0, 80, 20, name=name, traits=frozenset({"pill"}))


@pytest.fixture(scope="module")
def shop(engine):
    return engine.read(SHOP)[0]


@given(strategies.lists(strategies.tuples(*[strategies.floats(0, 1e6)] * 4), max_size=8))
def test_any_diagram_scores_100_against_itself(boxes):
    diagram = sketch(**{f"e{n}": element(*box, corner_radius=20) for n, box in enumerate(boxes)})
    assert scored(diagram, diagram)[::2] == (100, ())


def test_the_right_parts_in_the_wrong_places_score_under_90(shop):
    mixed = placed(shop, lambda n, box: box._replace(x=n * 370 % 1100, y=n * 530 % 800))
    likeness = scored(mixed, shop)
    assert likeness.score < 90
    assert likeness.diffs[0].startswith("layout")


def test_moving_the_whole_costs_nothing_and_a_nudge_little(shop):
    assert scored(placed(shop, lambda _, box: box.moved(-3000, 500)), shop).score == 100
    assert 99 < scored(placed(shop, lambda n, b: b.moved(10 * (n == 7), 0)), shop).score < 100


def test_a_box_added_far_outside_leaves_the_rest_in_place(shop):
    grown = evolve(shop, elements=shop.elements + sketch(far=(2000, 0, 90, 40)).elements)
    assert scored(grown, shop).breakdown["layout"] > 0.9


def test_zones_nest_by_position():
    zones = {f"z{n}": element(n, n, 500 - 2 * n, 500 - 2 * n, role="container") for n in (0, 20)}
    assert Fingerprint.of([sketch(a=(100, 100, 90, 40), **zones)]).zone_depth == 2


def _one(**fields):
    return sketch(a=element(*BOX, **fields))


_PLAIN = _one(style={"font": "Arial"})
_ZONED = sketch(zone=element(-10, -10, 200, 200, role="container"), a=BOX)
_LINKED = sketch(link("a", "a", paint=Paint(stroke="#FF0000")), a=BOX)
UNLIKE = {
    "layout": sketch(a=BOX, b=(300, 300, 90, 40)),
    "canvas": evolve(_PLAIN, canvas=(800, 600)),
    "page_bg": evolve(_PLAIN, background="#000000"),
    "zones": _ZONED,
    "zone_depth": _ZONED,
    "icons": _one(traits=frozenset({"icon"})),
    "external_images": _one(style={"image": "https://example.com/a.png"}),
    "edges": _LINKED,
    "vertices": _ZONED,
    "pills": sketch(a=pill("a")),
    "pill_vocab": sketch(a=pill("fetch")),
    "palette": _one(paint=Paint("#FF0000")),
    "edge_palette": _LINKED,
    "fonts": _one(style={"font": "Comic Sans MS"}),
    "strokes": _one(paint=Paint(stroke="#000000", stroke_width=7)),
    "shapes": _one(shape="ellipse"),
    "label_count": _ZONED,
    "label_tokens": _one(name="Billing"),
    "abs_arc": _one(style={"corner-radius": "8"}),
    "label_bg": _one(style={"label-background": "default"}),
    "grid_snap": sketch(a=(3, 3, 90, 40)),
}


@pytest.mark.parametrize("dimension", WEIGHTS)
def test_each_dimension_sees_its_difference(dimension):
    assert scored(UNLIKE[dimension], _PLAIN).breakdown[dimension] < 1


def test_the_profile_supplies_the_vocabulary_and_the_backgrounds(tmp_path):
    (tmp_path / "a.json").write_bytes(native(sketch({"background": "#000000"}, a=pill("Role"))))
    candidate = native(sketch(a=pill("SCIM")))
    for profile, full in (("default", False), ("sap-btp", True)):
        parts = Library(tmp_path, engine=Engine(profile)).rank(candidate)[0].likeness.breakdown
        assert [parts["pill_vocab"] == 1, parts["page_bg"] == 1] == [full, full]


def test_the_ranking_is_best_first_and_cut_at_top(command):
    status, out, _ = command("compare", SHOP, "--top", 3, "--format", "json")
    scores = [entry["score"] for entry in json.loads(out)["ranking"]]
    assert (status, len(scores), scores[0], sorted(scores)[::-1]) == (0, 3, 100, scores)


def test_min_score_is_a_gate(command):
    assert command("compare", SHOP, SHOP, "--score", "--min-score", 100)[:2] == (0, "100.0\n")
    assert command("compare", SHOP, BUNDLED / "data-pipeline.drawio", "--min-score", 90)[0] == 1
    with pytest.raises(SystemExit, match="2"):
        command("compare", SHOP, "--min-score", "nan")


def test_a_candidate_in_the_folder_does_not_pass_by_matching_itself(command):
    shutil.copy(SHOP, "mine.drawio")
    assert command("compare", "mine.drawio", ".", "--min-score", 90)[0] == 2
    shutil.copy(BUNDLED / "data-pipeline.drawio", "other.drawio")
    assert command("compare", "mine.drawio", ".", "--min-score", 90)[0] == 1


def test_a_broken_reference_fails_the_run_and_the_rest_are_ranked(command, tmp_path):
    shutil.copy(SHOP, "good.drawio")
    (tmp_path / "bad.drawio").write_text("<mxfile><diagram>")
    (tmp_path / "notes.txt").write_text("no diagram, and no failure")
    status, out, _ = command("compare", SHOP, ".", "--format", "json")
    data = json.loads(out)
    assert (status, len(data["ranking"])) == (2, 1)
    assert [failure["path"] for failure in data["failures"]] == ["bad.drawio"]


def test_a_blank_diagram_is_no_reference(command, tmp_path):
    for name in ("blank.json", "other.json"):
        (tmp_path / name).write_text('{"version": 1, "diagrams": [{}]}')
    status, _, errors = command("compare", "blank.json", "other.json", "--min-score", "90")
    assert (status, "draws nothing" in errors) == (2, True)
    status, out, _ = command("compare", "--leave-one-out", ".", "--format", "json")
    assert (status, "no diagram was found" in out) == (2, True)
