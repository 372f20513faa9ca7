import re
import tomllib

import pytest

import ruleengine
from helpers import ROOT

TOP_LEVEL, _, MODULES = (ROOT / "docs/api.md").read_text("utf-8").partition("## Public modules")
SHOWN_BY_0_2_0 = """
    Board Box Diagram DropComments Element Engine Example Fact Finding Fingerprint Format Geometry
    Given Groupings Item Labels LeaveOneOut Library Measured Move MoveLabel NotJudged NotSupplied
    Outcome PaintAbove Problem Refused Registry Report Resize Result Routes Rule Sampling SetRoute
    SetStyle Settings Violation amount called census check check_many compare edited fix hookimpl
    measure provider relabel rule
"""


def test_the_page_lists_every_top_level_name_and_no_other():
    assert set(re.findall(r"`(\w+)`", TOP_LEVEL)) - {"ruleengine"} == set(ruleengine.__all__)


def test_the_page_lists_the_modules_that_plugins_may_import():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    allowed = [line for contract in contracts for line in contract.get("ignored_imports", ())]
    modules = {line.removeprefix("** -> ").rstrip(".*") for line in allowed}
    assert set(re.findall(r"^\| `([\w.]+)`", MODULES, re.MULTILINE)) == modules


@pytest.mark.parametrize("name", SHOWN_BY_0_2_0.split())
def test_a_name_that_a_released_manual_showed_is_still_there(name):
    assert getattr(ruleengine, name)
