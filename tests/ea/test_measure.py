import tomllib
from itertools import count

import pytest
from ea_models import placed, repository
from hypothesis import given, strategies

from helpers import native
from ruleengine import Box, Engine, Paint, Sampling, measure
from ruleengine.inputs.neighbours import Neighbours
from ruleengine.testing import element, sketch

BLOCKS = "MDGDgm=Sys::Blocks;"


def model(*views):
    """Each view is a name, a type, a style and its objects as (box, type, stereotype)."""
    numbers, rows = count(1), []
    for view, (name, kind, style, objects) in enumerate(views, 2):
        columns = {"Diagram_ID": view, "Name": name, "Diagram_Type": kind, "StyleEx": style}
        rows.append(("t_diagram", columns))
        for box, object_type, stereotype in objects:
            subject, (table, place) = placed(
                next(numbers), "thing", box, object_type, Stereotype=stereotype
            )
            rows += (subject, (table, place | {"Diagram_ID": view}))
    return repository(rows)


def row(length, kind="Class", stereotype="", size=(110, 70), gap=40, y=10):
    return [((10 + n * (size[0] + gap), y, *size), kind, stereotype) for n in range(length)]


@pytest.fixture
def measured(command, tmp_path):
    def run(views, *flags):
        (tmp_path / "m.qea").write_bytes(model(*views))
        status, out, errors = command("measure", "--model", "m.qea", *flags)
        return tomllib.loads(out) if status == 0 else (status, errors)

    return run


PLAIN = [(name, "Logical", "MDGDgm=;", row(5)) for name in "ABC"]
TAGGED = [
    ("Own", "Logical", BLOCKS, row(6, stereotype="Sys_Block")),
    ("Loose", "logical", "", row(6, stereotype="Sys_Block")),
    ("Elsewhere", "Activity", "", row(6, stereotype="Sys_Block")),
    ("Shared", "Logical", "", row(2, stereotype="common")),
    ("Canvas", "Custom", "MDGDgm=Sys::Canvas;", row(2, "Text", "Sys_Cell") + row(1, y=200)),
    ("Mixed", "Logical", BLOCKS, row(1, stereotype="common")),
    ("Other", "Logical", "MDGDgm=Biz::Map;", row(1, stereotype="common")),
]


def test_sizes_and_gaps_come_with_their_samples(measured):
    profile = measured(PLAIN, "--technology", "UML")
    rules, evidence = profile["rules"], profile["evidence"]
    assert rules["element-size"]["options"]["sizes"]["Class"] == [110, 70]
    assert rules["neighbour-gap"]["options"]["gaps"] == {"x": 40}
    assert evidence["element-size"]["Class"].items() >= {"n": 15, "fixed": True}.items()
    assert evidence["neighbour-gap"]["x"].items() >= {"n": 12, "diagrams": 3, "thin": True}.items()
    assert evidence["neighbour-gap"]["y"]["withheld"] == "there were no neighbours"


@pytest.mark.parametrize(
    ("objects", "rule", "figure", "reason"),
    [
        (row(9), "element-size", "Class", "only 9 seen"),
        (row(5) + row(5, size=(90, 50), y=200), "element-size", "Class", "2 sizes tie"),
        (row(12), "neighbour-gap", "x", "concentrated: 11 of 11 come from m.qea: A"),
    ],
)
def test_a_weak_figure_is_withheld_with_the_reason(measured, objects, rule, figure, reason):
    profile = measured([("A", "Logical", "", objects)])
    assert reason in profile["evidence"][rule][figure]["withheld"]
    assert rule not in profile["rules"]


def test_a_technology_takes_its_tagged_diagrams_and_those_with_its_stereotypes(measured):
    population = measured(TAGGED, "--technology", "Sys")["evidence"]["population"]
    assert population["attributed"] == {
        "tagged": ["m.qea: Own", "m.qea: Canvas", "m.qea: Mixed"],
        "fallback": ["m.qea: Loose"],
    }
    assert (population["promoted"], population["stereotype_prefix"]) == ({"Text": 2}, "Sys_")


def test_unpromoted_furniture_is_accounted_for(measured):
    flags = "--technology", "Sys", "--diagram-type", "Canvas", "--no-auto-content"
    population = measured(TAGGED, *flags)["evidence"]["population"]
    expected = {"diagrams": ["m.qea: Canvas"], "gave_no_gap": 1}
    assert population["mostly_one_furniture_type"] == expected
    assert measured(TAGGED, *flags, "--content-type", "Text")["evidence"]["neighbour-gap"]["x"]["n"]


def test_a_model_made_with_stereotypes_alone_is_measured_by_them(measured):
    views = [("A", "Logical", "", row(10, stereotype="Entity"))]
    profile = measured(views)
    assert profile["evidence"]["population"]["attributed"] == {"stereotyped": ["m.qea: A"]}
    assert profile["rules"]["element-size"]["options"]["sizes"]["Entity"] == [110, 70]
    assert measured(views, "--technology", "UML")[0] == 1


def test_dropping_documentation_pages_states_its_cost(measured):
    notes = ("Intro", "Logical", "", row(2, "Note") + row(1, "Text", y=100) + row(2, y=200))
    views = [*PLAIN, notes, ("Flow", "Activity", "", row(2))]
    population = measured(views, "--exclude-base-type", "Activity")["evidence"]["population"]
    assert population["diagrams"] == 3
    assert population["left_out"]["excluded_types"] == {"Activity": 1}
    assert population["left_out"]["documentation_pages"] == {
        "dropped": 1,
        "with_one_majority_type": 0,
        "elements_lost": 2,
        "lost_most": {"diagram": "m.qea: Intro", "elements": 2},
        "by_type": {"Logical": ["m.qea: Intro"]},
    }


def test_the_list_counts_diagrams_by_technology_and_type(measured):
    assert measured(PLAIN + TAGGED, "--list")["technologies"] == {
        "Biz": {"Map": 1},
        "Sys": {"Blocks": 2, "Canvas": 1},
        "UML": {"Logical": 3},
    }


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (("--technology", "sys"), 1, "valid: Biz, Sys, UML; nearest: Sys"),
        (("--technology", "Sys", "--diagram-type", "Logical"), 1, "valid: Blocks, Canvas"),
        (("--technology", "Sys", "--endpoint", "Block"), 1, "Sys_Block"),
        ((), 1, "choose a --technology: Biz, Sys"),
        (("--technology", "Sys", "--exclude-base-type", "Logical"), 2, "only from UML"),
        (("--output", "m.qea"), 2, "must end in .toml"),
        (("gone.qea",), 2, "gone.qea"),
    ],
)
def test_a_refusal_says_what_would_do(measured, flags, status, said):
    outcome = measured(TAGGED, *flags)
    assert outcome[0] == status
    assert said in outcome[1]


def test_the_model_is_untouched_and_an_open_one_is_refused(measured, tmp_path):
    measured(PLAIN)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [model(*PLAIN)]
    (tmp_path / "m.qea-journal").write_bytes(b"pages")
    status, errors = measured(PLAIN)
    assert (status, "half written" in errors) == (1, True)


def test_the_example_model_answers_when_no_path_is_given(command, tmp_path, monkeypatch):
    monkeypatch.setenv("EA_EXAMPLE_MODEL", str(tmp_path / "example.qea"))
    assert command("measure", "--list")[0] == 2
    (tmp_path / "example.qea").write_bytes(model(*PLAIN))
    assert "Logical = 3" in command("measure", "--list")[1]


def test_a_technologys_profile_judges_only_its_diagrams(command, tmp_path):
    odd = row(1, stereotype="Sys_Block", size=(300, 70))
    views = [*TAGGED, ("Odd", "Logical", BLOCKS, odd), ("Not", "Logical", "MDGDgm=Biz::Map;", odd)]
    (tmp_path / "m.qea").write_bytes(model(*[views[0]] * 3, *views[1:-1]))
    assert command("measure", "m.qea", "--technology", "Sys", "--output", "sys.toml")[0] == 0
    reports = Engine("sys.toml").check(model(*views)).reports
    assert [r.name for r in reports for f in r.findings if f.rule == "element-size"] == ["Odd"]


def cards(fill="#EBF8FF", font="Arial", stroke=1.5, width=120, gap=40):
    look = {"paint": Paint(fill, "#0070F2", stroke), "style": {"font": font}}
    return sketch(**{f"c{n}": element(n * (width + gap), 0, width, 60, **look) for n in range(3)})


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({}, set()),
        ({"fill": "#FF8800"}, {"off-palette"}),
        ({"font": "Georgia"}, {"font-family"}),
        ({"stroke": 3}, {"stroke-width"}),
        ({"width": 160}, {"element-size"}),
        ({"gap": 15}, {"neighbour-gap"}),
    ],
)
def test_a_folders_profile_is_enforced_at_once(command, tmp_path, change, rules):
    (tmp_path / "house.json").write_bytes(native(*[cards()] * 10, cards(fill="#FF8800")))
    assert command("measure", "--output", "house.toml")[0] == 0
    assert {f.rule for f in Engine("house.toml").check(cards(**change)).findings} == rules


def test_only_an_earlier_measurement_is_written_over(command, tmp_path):
    (tmp_path / "house.json").write_bytes(native(cards()))
    (settings := tmp_path / "pyproject.toml").write_text("[project]")
    assert command("measure", "house.json", "--output", settings)[0] == 2
    assert settings.read_text() == "[project]"
    for _ in range(2):
        status, _, errors = command("measure", "house.json", "--output", "house.toml")
        assert (status, "every figure was withheld" in errors) == (0, True)


def test_a_figure_that_the_sample_does_not_keep_to_is_withheld():
    measured = measure(*(cards(gap=gap) for gap in (*[40] * 16, 100, 110, 120, 400)))
    assert "neighbour-gap" not in measured.rules
    assert measured.evidence["neighbour-gap"]["x"]["withheld"].startswith("scattered")


def test_icons_are_measured_apart_from_the_cards_that_they_stand_by(tmp_path):
    def drawing(side=48, width=120):
        icon = {"traits": frozenset({"icon"})}
        icons = {f"i{n}": element(100 * n, 200, side + n // 5, side, **icon) for n in range(7)}
        return sketch(card=(0, 0, width, 60), **icons)

    measured = measure(*[drawing()] * 10)
    sizes = measured.rules["element-size"]["sizes"]
    assert (sizes["default"], sizes["icon"]) == ([120, 60], [48, 48])
    (profile := tmp_path / "house.toml").write_text(measured.toml())
    (finding,) = Engine(profile).check(drawing(width=48)).findings
    assert (finding.rule, finding.subjects) == ("element-size", ("card",))


def test_the_library_takes_diagrams_and_its_own_guards():
    assert measure(cards()).rules == {}
    lenient = Sampling(min_sample=2, max_diagram_share=1)
    assert measure(cards(), sampling=lenient).rules["neighbour-gap"]["gaps"] == {"x": 40}


def gaps(diagram, *how):
    found = Neighbours(diagram, "", lambda _: False).gaps("x", *how)
    return {(gap.first.id, gap.second.id, gap.length) for gap in found}


def test_only_the_historical_rule_looks_past_notes_and_out_of_containers():
    diagram = sketch(
        a=(0, 0, 50, 50),
        note=element(60, 0, 20, 50, traits=frozenset({"note"})),
        b=(100, 0, 50, 50),
        zone=(190, -10, 80, 80),
        c=(200, 0, 50, 50),
        far=(9000, 40, 50, 50),
    )
    assert gaps(diagram) == {("b", "far", 8850)}
    assert gaps(diagram, "strict", (), 0.5) == set()
    assert gaps(diagram, "historical") == {("a", "b", 50), ("b", "c", 50), ("c", "far", 8750)}


PLACES, SIDES = strategies.integers(0, 12), strategies.integers(1, 6)


@given(strategies.lists(strategies.tuples(PLACES, PLACES, SIDES, SIDES), max_size=14))
def test_the_widening_search_agrees_with_trying_every_pair(cells):
    boxes = [Box(*(60 * value for value in cell)) for cell in cells]
    homes = [{n for n, b in enumerate(boxes) if b != a and b.holds(a)} for a in boxes]
    free = sorted(set(range(len(boxes))).difference(*homes))
    expected = set()
    for n in free:
        a = boxes[n]
        facing = [
            (b.x - a.right, m)
            for m in free
            if (b := boxes[m]).x >= a.right and homes[m] == homes[n]
            if min(a.bottom, b.bottom) > max(a.y, b.y)
        ]
        expected |= {(str(n), str(m), length) for length, m in sorted(facing)[:1]}
    assert gaps(sketch(**{str(n): tuple(box) for n, box in enumerate(boxes)})) == expected
