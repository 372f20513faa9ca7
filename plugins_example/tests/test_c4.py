from pathlib import Path

import pytest

from ruleengine import Rule, check
from ruleengine.testing import element, run_rule, sketch, verify_examples
from ruleengine_c4 import rules

LIBRARY = Path(__file__).with_name("library.drawio")
RULES = [value for value in vars(rules).values() if isinstance(value, Rule)]


def found(result):
    return {(f.rule, f.subjects) for f in result.findings if f.rule.startswith("c4/")}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_examples_fire_and_stay_quiet(rule):
    verify_examples(rule)


def test_the_profile_finds_the_faults_of_a_real_file():
    assert found(check(LIBRARY, profile="c4")) == {
        ("c4/missing-technology", ("loans",)),
        ("c4/mixed-levels", ("loans",)),
        ("c4/unlabelled-relationship", ("asks",)),
    }


@pytest.mark.parametrize("name", ["Loans", "Personal data"])
def test_the_palettes_database_is_a_container_whatever_its_name(name):
    properties = {"c4Type": name, "c4Container": "Container "}
    diagram = sketch(store=element(0, 0, 90, 40, properties=properties))
    assert not run_rule(rules.missing_type, diagram).findings
    assert run_rule(rules.missing_technology, diagram).findings


def test_a_type_counts_beside_a_container_property_that_names_none():
    properties = {"c4Type": "Container", "c4Container": "db04"}
    diagram = sketch(store=element(0, 0, 90, 40, name="Loans", properties=properties))
    assert not run_rule(rules.missing_type, diagram).findings


def test_installing_the_pack_turns_nothing_on():
    assert not found(check(LIBRARY))


def test_a_diagram_of_another_notation_is_not_judged():
    report = run_rule(rules.missing_type, sketch(billing=(0, 0, 90, 40)))
    assert [entry.kind for entry in report.not_run] == ["not-supplied"]
