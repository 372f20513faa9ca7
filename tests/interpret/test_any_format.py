"""What is inferred does not hang on the format that a drawing is stored in."""

import json
import re

from hypothesis import given, strategies as st

from drawio.drawio_files import edge, model, vertex
from helpers import ROOT, fired
from ruleengine import TRAITS
from ruleengine._units import scaled
from ruleengine.output.native import as_data

BARE = "id", "name", "box", "shape", "corner_radius", "paint", "order", "label_box", "lettering"
BARE += "source", "target", "points"
SIZES = (20, 20), (40, 40), (60, 20), (120, 40), (120, 60), (320, 240)
STYLES = "", "ellipse;", "rounded=1;arcSize=50;", "fillColor=none;", "opacity=50;"


@st.composite
def pages(draw):
    names, place = [f"n{n}" for n in range(draw(st.integers(2, 7)))], st.integers(0, 30)
    cells = [
        vertex(
            name,
            *(10 * draw(place) for _ in "xy"),
            *draw(st.sampled_from(SIZES)),
            draw(st.sampled_from(STYLES)),
            value=draw(st.sampled_from([name, name, ""])),
        )
        for name in names
    ]
    pairs = draw(st.lists(st.permutations(names), max_size=3))
    return model(*cells, *(edge(f"e{n}", *pair[:2]) for n, pair in enumerate(pairs)))


def document(**diagram):
    return json.dumps({"version": 1, "diagrams": [diagram]}).encode()


def bare(items):
    """Only what is to be seen: no role, host or trait."""
    return [{key: value for key, value in as_data(each).items() if key in BARE} for each in items]


@given(page=pages(), pixel=st.sampled_from([1, 12700, 1 / 96]))
def test_a_drawing_gets_the_same_findings_as_drawio_and_as_bare_json_in_any_units(
    engine, page, pixel
):
    result = engine.check(page.encode())
    drawn = scaled(result.reports[0].diagram, pixel)
    lengths = {"pixel": pixel, "tolerance": drawn.tolerance, "label_padding": drawn.label_padding}
    copy = engine.check(document(elements=bare(drawn.elements), links=bare(drawn.links), **lengths))
    these, those = ({f for f in fired(each) if f[1] != "info"} for each in (result, copy))
    assert (these, copy.failures) == (those, ())


def test_a_misspelt_trait_is_refused_and_a_packs_own_is_not(engine):
    def checked(trait):
        return engine.check(
            document(elements=[{"id": "a", "box": [0, 0, 9, 9], "traits": [trait]}])
        )

    [problem] = checked("wallled").failures
    assert problem.pointer == "/diagrams/0/elements/0/traits"
    assert '"walled"' in problem.fixes[0]
    assert checked("c4/person").ok


def test_the_older_ways_to_say_that_a_link_is_not_drawn_still_open(engine):
    ways = {"placed": False}, {"placed": False, "traits": ["orphan"]}, {"traits": ["leftover"]}
    links = [{"id": str(n), "source": None, "target": None, **way} for n, way in enumerate(ways)]
    [diagram] = engine.read(document(links=links))
    assert [link.lacks for link in diagram.links] == ["geometry", "layer", "ends"]
    assert as_data(diagram.links[0])["placed"] is False


def test_the_manual_lists_every_trait():
    section = (ROOT / "docs/native-format.md").read_text("utf-8").split("## Traits")[1]
    assert set(re.findall(r"^\| `([a-z-]+)` \|", section.split("\n## ")[0], re.M)) == TRAITS
