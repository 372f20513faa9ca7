import re

import pytest

from helpers import ROOT
from ruleengine import Registry
from ruleengine.cli import main

FLAG = re.compile(r"--[a-z][a-z-]*")


def test_the_reference_has_every_command_and_flag_and_no_other(capsys):
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    for name in Registry.installed().commands:
        assert f"`{name}" in page
        with pytest.raises(SystemExit):
            main([name, "--help"])
    flags = FLAG.findall(" ".join(re.findall(r"\[--[^]]*", capsys.readouterr().out)))
    assert set(FLAG.findall(page)) == {*flags, "--help", "--version"}
