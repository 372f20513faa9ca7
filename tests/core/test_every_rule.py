import re
from pathlib import Path

import pytest
from attrs import evolve

import ruleengine_rules
from ruleengine import Box, Example, Registry
from ruleengine.testing import element, run_rule, sketch, verify_examples

REGISTRY = Registry.installed()
RULES = [rule for rule in REGISTRY.rules.values() if "/" not in rule.id]
NOTATIONS = re.compile(
    r"(?<![a-z])(archi|archimate|archify|bpmn|sysml|togaf|uml|c4|draw\.?io|mx[a-z]*|excalidraw|mermaid"
    r"|graphviz|plantuml|visio|sparx|ea|enterprise.architect|sap|btp|aws|azure)(?![a-z])",
    re.IGNORECASE,
)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_examples_fire_with_a_correction_and_stay_quiet(rule):
    verify_examples(rule, registry=REGISTRY)
    for example in rule.fires:
        arguments = example if isinstance(example, Example) else [example]
        assert all(f.correction for f in run_rule(rule, *arguments, registry=REGISTRY).findings)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_a_rule_describes_itself_and_each_option(rule):
    assert rule.summary
    assert [option for option in rule.options if f"{option}:" not in rule.doc] == []


def test_no_rule_names_a_notation():
    modules = Path(ruleengine_rules.__file__).parent.rglob("*.py")
    assert {
        m.name: found for m in modules if (found := NOTATIONS.findall(m.read_text("utf-8")))
    } == {}


@pytest.mark.parametrize(
    ("name", "pixel"),
    [
        ("micro-segment", 0.25),
        ("short-segment", 0.25),
        ("small-text", 0.25),
        ("diagonal-segment", 10),
        ("bent-link", 1000),
    ],
)
def test_limits_are_in_pixels_whatever_the_units(name, pixel):
    rule = REGISTRY.rules[name]
    assert not run_rule(rule, evolve(rule.fires[0], pixel=pixel), registry=REGISTRY).findings


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("render-exceeds-rect", "no render was given (--svg)"),
        ("ragged-stack", "no groupings were declared (--groupings)"),
        ("uneven-spokes", "no groupings were declared (--groupings)"),
    ],
)
def test_a_rule_that_lacks_a_declared_input_is_listed_as_not_run(name, reason):
    labelled = sketch(a=element(0, 0, 90, 40, label_box=Box(20, 10, 50, 14)))
    report = run_rule(REGISTRY.rules[name], labelled, registry=REGISTRY)
    assert (report.ran, report.not_run) == ((), ((name, "not-supplied", reason),))
