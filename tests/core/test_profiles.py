import pytest

from helpers import fired, native
from ruleengine import Engine, Refused, RuleSettings, Settings, check, rule
from ruleengine.testing import element, link, sketch

CROSSED = sketch(a=(0, 0, 90, 40), b=(50, 20, 90, 40))
HALF_LABELLED = sketch(
    link("a", "b", name="pays"), link("b", "a"), a=(0, 0, 90, 40), b=(200, 0, 90, 40)
)


@pytest.fixture
def profile(tmp_path):
    def write(text, name="house.toml", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


@pytest.mark.parametrize("setting", ["enabled = false", 'severity = "warning"'])
def test_a_structural_rule_cannot_be_suppressed_or_softened(profile, setting):
    with pytest.raises(Refused, match=r'house.toml: "overlap" is structural'):
        Engine(profile(f"[rules.overlap]\n{setting}"))


def test_a_structural_tolerance_can_be_tightened_but_not_loosened(profile):
    @rule("own/strict", severity="error", structural=True)
    def strict(*, tolerance: float = 6):
        yield from ()

    text = '[rules."own/strict"]\noptions = {{ tolerance = {} }}'
    tightened = Engine(profile(text.format(1)), rules=[strict])
    assert tightened.profile.rules["own/strict"].options == {"tolerance": 1}
    with pytest.raises(Refused, match="raise its tolerance above 6"):
        Engine(profile(text.format(7)), rules=[strict])


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("[rules.overlp]", "overlap"),
        ("extend = 'default'", "extends"),
        ("extends = 'executiv'", "executive"),
        ("families = ['rythm']", "rhythm"),
        ("[rules.pitch]\nseverty = 'error'", "severity"),
        ("[rules.pitch]\noptions = { tolerence = 3 }", "tolerance"),
    ],
)
def test_an_unknown_name_is_refused_with_the_file_and_the_nearest_name(profile, text, nearest):
    with pytest.raises(Refused, match=rf'house.toml: .*nearest valid name is "{nearest}"'):
        Engine(profile(text))


@pytest.mark.parametrize("value", ['"3"', "nan", "true", "[3]"])
def test_an_option_is_never_coerced(profile, value):
    with pytest.raises(Refused, match="/rules/pitch/options/tolerance"):
        Engine(profile(f"[rules.pitch]\noptions = {{ tolerance = {value} }}"))


def test_the_child_wins_key_by_key(profile):
    profile(
        "[rules.pitch]\nseverity = 'info'\noptions = { tolerance = 1, derive = true }", "a.toml"
    )
    child = profile("extends = 'a.toml'\n[rules.pitch]\noptions = { tolerance = 2 }")
    assert Engine(child).profile.rules["pitch"] == RuleSettings(
        True, "info", {"tolerance": 2, "derive": True}
    )


def test_a_cycle_of_profiles_is_refused(profile):
    profile("extends = 'house.toml'", "a.toml")
    with pytest.raises(Refused, match="leads back"):
        Engine(profile("extends = 'a.toml'"))


def test_an_empty_gate_is_refused(profile):
    with pytest.raises(Refused, match="would pass every diagram"):
        Engine(profile("gate = []"))


def test_only_gated_families_decide_the_status(profile):
    result = check(CROSSED, profile=profile("gate = ['integrity']"))
    assert result.ok
    assert not result.reports[0].clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_may_be_saved_as_windows_saves_it(profile, encoding):
    saved = profile("extends = 'Executive'\r\n", encoding=encoding)
    assert "missing-connector-labels" in check(HALF_LABELLED, profile=saved).reports[0].suppressed


def test_the_executive_profile_hides_labels_and_wants_a_note():
    assert fired(check(HALF_LABELLED, profile="executive")) == [
        ("collapsed-connectors-unannotated", "error", ())
    ]


def test_a_diagram_wins_over_the_profile_and_the_project_over_both():
    name = "missing-connector-labels"
    diagram = sketch(*HALF_LABELLED.links, {"settings": {name: RuleSettings(enabled=False)}})
    assert not fired(Engine().check(diagram), name)
    project = Settings(rules={name: RuleSettings(enabled=True)})
    assert fired(Engine(settings=project).check(diagram), name)


def test_a_diagram_cannot_silence_a_structural_rule():
    result = check(sketch({"settings": {"overlap": RuleSettings(enabled=False)}}))
    assert [problem.code for problem in result.failures] == ["profile/structural"]


WAIVER = '[[waivers]]\nrule = "overlap"\npath = "{}"\nsubjects = {}\nreason = "a stamp"\n'


@pytest.mark.parametrize(
    ("path", "subjects", "status"),
    [("old/*", [], 0), ("*.json", ["b", "a"], 0), ("new/*", [], 1), ("*", ["a", "c"], 1)],
)
def test_a_waiver_accepts_just_what_it_names(command, tmp_path, path, subjects, status):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.json").write_bytes(native(CROSSED))
    (tmp_path / "ruleengine.toml").write_text(WAIVER.format(path, subjects))
    got, out, _ = command("run")
    assert (got, "waived[overlap]" in out and "a stamp" in out) == (status, not status)


def test_a_waiver_needs_a_reason(command, tmp_path):
    (tmp_path / "a.json").write_bytes(native(CROSSED))
    (tmp_path / "ruleengine.toml").write_text(WAIVER.format("*", []).replace("a stamp", " "))
    status, _, errors = command("run")
    assert (status, "needs a reason" in errors) == (2, True)


@pytest.mark.parametrize(("text", "waived"), [("overlap: a stamp", True), ("overlap", False)])
def test_an_author_can_waive_a_rule_on_an_element_with_a_reason(engine, text, waived):
    stamp = element(50, 20, 90, 40, properties={"waive": text})
    report = engine.check(sketch(a=(0, 0, 90, 40), b=stamp)).reports[0]
    assert (report.clean, len(report.waived)) == (waived, waived)


def test_waiving_one_of_a_list_of_subjects_does_not_waive_the_rest(engine):
    def report(*reasons):
        bare = (link("b", "a", id=why, properties={"waive": why}) for why in reasons)
        diagram = sketch(HALF_LABELLED.links[0], *bare, a=(0, 0, 90, 40), b=(200, 0, 90, 40))
        return engine.check(diagram).reports[0]

    assert report("missing-connector-labels: obvious").waived
    assert not report("missing-connector-labels: obvious", "none").waived


def test_the_nearest_settings_win_whole_and_flags_win_over_them(command, tmp_path):
    (tmp_path / "inner").mkdir()
    for folder in (tmp_path, tmp_path / "inner"):
        (folder / "a.json").write_bytes(native(HALF_LABELLED))
    (tmp_path / "pyproject.toml").write_text("[tool.ruleengine]\nprofile = 'executive'")
    (tmp_path / "inner/ruleengine.toml").write_text("profile = 'showcase'")
    assert command("run", "a.json")[0] == 1
    assert command("run", "inner/a.json")[0] == 0
    assert command("run", "a.json", "--profile", "default")[0] == 0
    assert command("run", "inner/a.json", "--strict")[0] == 1
