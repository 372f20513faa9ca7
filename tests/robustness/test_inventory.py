import pytest
from defects import CAUGHT, SQUARE, UNCAUGHT, drawn, graph, picture, to

from helpers import ROOT
from ruleengine import Engine, RuleSettings, Settings


@pytest.fixture
def rules_fired(engine):
    def check(defect, turned_on):
        rules = dict.fromkeys(turned_on, RuleSettings(enabled=True, options=defect.options))
        judge = Engine(defect.profile, settings=Settings(rules=rules), registry=engine.registry)
        result = judge.check(defect.file, **defect.inputs)
        assert result.status != 2, result
        return {finding.rule for finding in result.findings}

    return check


@pytest.mark.parametrize("name", CAUGHT)
def test_a_defect_is_caught_by_its_rule(name, rules_fired):
    defect = CAUGHT[name]
    assert defect.rule in rules_fired(defect, [defect.rule])


def test_none_of_those_rules_fires_on_a_sound_diagram(rules_fired):
    expected = graph(("a", "b", {}), nodes="abcd")
    sound = drawn(None, *SQUARE, to("a", "b"), expect=expected, reference=picture())
    asked_for = {"collapsed-connectors-unannotated"}
    assert not rules_fired(sound, {defect.rule for defect in CAUGHT.values()} - asked_for)


@pytest.mark.parametrize("name", UNCAUGHT)
def test_no_rule_catches(name, engine, rules_fired):
    # These fire on any diagram that lacks what a profile has asked for.
    demands = {"collapsed-connectors-unannotated", "missing-legend", "arrowhead-unset"}
    assert not rules_fired(UNCAUGHT[name], engine.registry.rules.keys() - demands)


def test_the_manual_gives_the_same_counts_and_names_what_is_not_caught():
    page = " ".join((ROOT / "docs" / "limits.md").read_text().lower().split())
    assert f"{len(CAUGHT) + len(UNCAUGHT)} classes of defect, and {len(CAUGHT)} are caught" in page
    assert f"these {len(UNCAUGHT)} are not" in page
    assert [name for name in UNCAUGHT if name not in page] == []
