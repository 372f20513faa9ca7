"""A mistake in a call, a setting or a rule is named, and is never a pass."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import wraps
from pathlib import Path

import numpy as np
import pytest

from helpers import fired, native
from ruleengine import (
    Box,
    Diagram,
    Element,
    Engine,
    Finding,
    Given,
    Groupings,
    Link,
    Refused,
    check,
    provider,
    rule,
    unknown,
)
from ruleengine.inputs import BoxIndex
from ruleengine.testing import element, run_rule, sketch

TIDY = sketch(a=(0, 0, 90, 40), b=(200, 0, 90, 40))


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"box": Box(math.nan, 0, 90, 40)}, "box"),
        ({"box": Box(90, 40, -90, -40)}, "box"),
        ({"rotation": math.inf}, "rotation"),
        ({"role": "Node"}, "role"),
        ({"id": 1}, "id"),
        ({"traits": {3}}, "traits/0"),
    ],
)
def test_a_diagram_built_in_code_is_checked_like_a_file(engine, fields, key):
    result = engine.check(sketch(a=element(0, 0, 90, 40) | fields))
    assert [problem.pointer for problem in result.failures] == [f"/elements/0/{key}"]


def test_a_diagram_may_be_built_of_lists_tuples_and_numpy_numbers(engine):
    elements = [
        Element(id="a", box=[0, 0, 90, 40], traits=["icon"]),
        Element(id="b", box=tuple(np.array([50, 20, 90, 40]))),
    ]
    result = engine.check(Diagram(elements=elements, links=[Link(id="k", source="a", target="b")]))
    assert (result.status, fired(result)) == (1, [("overlap", "error", ("a", "b"))])


@pytest.mark.parametrize(
    ("inputs", "code"),
    [
        ({"refrence": b"{}"}, "unknown/argument"),
        ({"strict": True}, "unknown/argument"),
        ({"groupings": Groupings(roles={"pair": "ab"})}, "schema/type"),
        ({"groupings": {"rows": [{"a", "b"}]}}, "input/json-parse"),
        ({"groupings": "no\0file"}, "input/read"),
    ],
)
def test_a_wrong_argument_is_a_failure(engine, inputs, code):
    assert [problem.code for problem in engine.check(TIDY, **inputs).failures] == [code]


def test_a_profile_lets_a_pack_take_a_file_of_its_own(tmp_path):
    @rule("own/glossary", severity="error")
    def glossary(given: Given):
        yield Finding(given.files["glossary"].text())

    (profile := tmp_path / "own.toml").write_text("accepts = ['glossary']")
    result = check(TIDY, profile=profile, rules=[glossary], glossary=b"words")
    assert [finding.message for finding in result.findings] == ["words"]


def test_a_json_file_that_holds_a_list_is_not_taken_for_toml(engine, tmp_path):
    (file := tmp_path / "groups.json").write_text('[["a", "b"]]')
    assert "one object" in engine.check(TIDY, groupings=file).failures[0].message


def test_a_folder_does_not_stand_for_a_required_file(tmp_path):
    (problem,) = check(TIDY, profile="fidelity", reference=tmp_path).failures
    assert problem.code == "usage/folder"


def test_a_gate_on_rules_that_could_not_run_is_no_pass(tmp_path):
    (profile := tmp_path / "own.toml").write_text("gate = ['fidelity']")
    assert [problem.code for problem in check(TIDY, profile=profile).failures] == ["profile/gate"]


def test_a_missing_parent_profile_names_the_file_that_asks_for_it(tmp_path):
    (profile := tmp_path / "own.toml").write_text("extends = 'gone.toml'")
    with pytest.raises(Refused, match=r"own.toml: .*gone.toml, which does not exist"):
        Engine(profile)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exclude = ['!']", "is not a path pattern"),
        ("waivers = [{ rule = 'pitch', path = '[z-a]', reason = 'r' }]", "is not a path pattern"),
        ("waivers = [{ rule = 'pitch', path = './a.json', reason = 'r' }]", "can match nothing"),
        ("file = 'other.toml'", 'unknown key "file"'),
        ("[rules.pitch]\ntolerance = 3", "(of enabled, options, reason, severity)"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(command, tmp_path, text, cause):
    (tmp_path / "a.json").write_bytes(native(TIDY))
    (tmp_path / "ruleengine.toml").write_text(text)
    status, _, errors = command("run")
    assert (status, "ruleengine.toml: " in errors, cause in errors) == (2, True, True)


def test_the_nearest_of_very_many_names_is_found():
    assert '"box123456"' in str(unknown("id", "box123456x", (f"box{n}" for n in range(130_000))))


def test_a_role_may_be_named_sweep_and_a_null_grouping_is_none(engine):
    diagram = sketch(**{"1": (0, 0, 90, 40), "2": (200, 0, 99, 40)})
    result = engine.check(diagram, groupings={"roles": {"sweep": [1, 2]}, "rows": None})
    assert fired(result) == [("uniform-sizing", "error", ("1", "2"))]


def test_members_of_a_row_that_start_together_keep_their_declared_order(engine):
    diagram = sketch(a=(0, 0, 40, 40), b=(0, 50, 200, 40), c=(160, 100, 40, 40))
    rows = [engine.check(diagram, groupings={"rows": [list(row)]}) for row in ("abc", "bac")]
    assert [len(fired(result, "pitch")) for result in rows] == [1, 2]


def unannotated(diagram): ...
def no_default(*, gap: float): ...
def no_star(diagram: Diagram, gap: float = 8): ...
def no_return(diagram: Diagram): ...


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        (rule("own/a", severity="error")(unannotated), 'annotate the parameter "diagram"'),
        (rule("own/b", severity="error")(no_default), 'give the option "gap" a default'),
        (rule("own/c", severity="error")(no_star), "options are keyword-only"),
        (provider(no_return), "annotate the return type"),
    ],
)
def test_a_signature_that_declares_too_little_says_what_to_add(declared, cause):
    with pytest.raises(TypeError, match=cause):
        Engine(rules=[declared])


def test_an_unknown_severity_is_refused_where_it_is_declared():
    with pytest.raises(ValueError, match="'Error' is not"):
        rule("own/loud", severity="Error")


def test_a_rule_may_be_wrapped_by_another_decorator():
    def counts(diagram: Diagram):
        yield Finding(str(len(diagram.elements)))

    wrapped = wraps(counts)(lambda *inputs: counts(*inputs))
    assert run_rule(rule("own/counts", severity="info")(wrapped), TIDY).findings[0].message == "2"


Side = StrEnum("Side", "left right")
Level = Enum("Level", "low high")


@dataclass
class Margin:
    top: int = 0


@rule("own/echo", severity="info")
def echo(
    *,
    words: Sequence[str] = (),
    listed: list[str] | None = None,
    sizes: frozenset[int] = frozenset(),
    pair: tuple[str, str] = ("a", "b"),
    gaps: Mapping[str, float] | None = None,
    either: str | float = 1,
    side: Side = Side.left,
    level: Level = Level.low,
    margin: Margin | None = None,
    folder: Path | None = None,
):
    yield Finding("", evidence=locals())


@pytest.mark.parametrize(
    ("name", "good", "loaded", "bad"),
    [
        ("words", ["ab"], ("ab",), "ab"),
        ("listed", ["ab"], ["ab"], "ab"),
        ("sizes", [1], frozenset({1}), [True]),
        ("pair", ["c", "d"], ("c", "d"), "cd"),
        ("gaps", {"a": 1}, {"a": 1}, {"a": "1"}),
        ("either", "a", "a", math.nan),
        ("side", "right", Side.right, "up"),
        ("level", 2, Level.high, True),
        ("margin", {"top": 3}, Margin(3), {"tpo": 3}),
        ("margin", {}, Margin(), "top"),
        ("folder", "a", Path("a"), 3),
    ],
)
def test_an_option_of_any_plain_type_is_loaded_strictly(name, good, loaded, bad):
    assert run_rule(echo, TIDY, {name: good}).findings[0].evidence[name] == loaded
    with pytest.raises(Refused, match=f"options/{name}"):
        run_rule(echo, TIDY, {name: bad})


def test_the_wrong_member_of_a_pair_is_the_one_that_is_named():
    with pytest.raises(Refused, match="/1: 7 is not allowed here; give text"):
        run_rule(echo, TIDY, {"pair": ["c", 7]})


def test_a_diagram_cannot_pass_on_a_search_that_was_cut_short(engine):
    pile = {f"n{n}": element(0, 0, 90, 40, role="decoration") for n in range(3000)}
    result = engine.check(sketch(**pile, a=(500, 0, 90, 40), b=(550, 20, 90, 40)))
    assert [problem.code for problem in result.failures] == ["input/limit"]


def test_a_diagram_s_text_is_not_taken_for_a_path(engine):
    (problem,) = engine.check("<mxfile>\n</mxfile>").failures
    assert str(problem) == "a str is taken for a path; give a diagram's text as bytes"


@pytest.mark.filterwarnings("error")
def test_the_bounds_of_an_empty_shape_meet_nothing():
    rows = [(0, 0, 9, 9), (math.nan,) * 4, (5, 5, 20, 20)]
    index = BoxIndex(np.array(rows))
    assert np.transpose(index.pairs()).tolist() == [[0, 2]]
    assert set(index.query(rows)[0]) == {0, 2}
