import os
import subprocess
import sys
import tomllib

from output_samples import HOSTILE, hostile, save

from ruleengine.testing import sketch


def test_a_measured_profile_opens_and_is_safe_to_print_whatever_the_names(command):
    save("a.json", hostile())
    out = command("measure")[1]
    assert out.replace("\n", "").isprintable()
    assert "##[" not in out
    (title,) = tomllib.loads(out)["evidence"]["population"]["attributed"]["drawing"]
    assert title == "a.json: " + HOSTILE.replace("\ud800", "\ufffd")


def test_a_printed_profile_is_utf_8_in_any_locale(tmp_path):
    save(tmp_path / "a.json", sketch({"name": "Bücher"}, a=(0, 0, 90, 40)))
    line = [sys.executable, "-c", "from ruleengine.cli import main; main()", "measure", tmp_path]
    out = subprocess.check_output(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Bücher".encode() in out
