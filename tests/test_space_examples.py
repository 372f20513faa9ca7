import pytest

from ruleengine import Registry
from ruleengine.testing import verify_examples

RULES = "overlap", "hidden-element", "outside-container", "out-of-canvas", "link-through-element"


@pytest.mark.parametrize("name", RULES)
def test_examples_fire_and_stay_quiet(name):
    verify_examples(Registry.installed().rules[name])
