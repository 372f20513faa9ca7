"""The commit hooks under a real pre-commit, and the steps of the documented workflow."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from helpers import EXAMPLES, ROOT

HOOKS = ROOT / ".pre-commit-hooks.yaml"
SPILLING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 500 60" text-anchor="middle">
<rect x="90" y="5" width="90" height="40" fill="white" stroke="black"/>
<rect x="300" y="5" width="90" height="40" fill="white" stroke="black"/>
<text x="135" y="30">Payments and refunds</text><text x="345" y="30">Bank</text>
<path d="M180,40H300" stroke="black"/></svg>"""


def test_the_hooks_stop_a_bad_diagram_mend_it_and_pass_over_other_files(tmp_path):
    def run(*arguments):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        environment["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        environment["PRE_COMMIT_HOME"] = str(tmp_path / ".git" / "cache")
        done = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True)
        return done.returncode, done.stdout.decode()

    # Our own hooks, but with the installed command, so that nothing is downloaded.
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(HOOKS.read_bytes())]
    config = {"repos": [{"repo": "local", "hooks": hooks}]}
    (tmp_path / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    (tmp_path / "logo.svg").write_text("<svg/>")
    shutil.copy(EXAMPLES / "capability-map-spoiled.drawio", tmp_path / "-my map.DRAWIO")
    (tmp_path / "hand.svg").write_text(SPILLING)
    run("git", "init")
    run("git", "add", ".")

    assert run("pre-commit", "validate-manifest", HOOKS)[0] == 0
    status, out = run("pre-commit", "run", "ruleengine", "--all-files")
    assert (status, "error[overlap]" in out) == (1, True)
    assert "hand.svg:2: error[label-clipped]" in out
    run("git", "rm", "--force", "hand.svg")
    assert "files were modified" in run("pre-commit", "run", "ruleengine-fix", "--all-files")[1]
    status, out = run("pre-commit", "run", "--all-files")
    assert (status, out.count("Passed")) == (0, 2)


def test_the_workflow_annotates_a_bad_diagram_and_makes_the_file_that_it_uploads(command):
    page = (ROOT / "docs" / "ci.md").read_text("utf-8")
    workflow = yaml.safe_load(re.search(r'diagrams\.yml"\n(.*?)```', page, re.DOTALL)[1])
    *_, check, report, upload = workflow["jobs"]["check"]["steps"]
    shutil.copytree(EXAMPLES, "docs")
    status, out, _ = command(*shlex.split(check["run"])[1:])
    assert status == 1
    assert re.search(r"^::error file=.*spoiled\.drawio,line=\d+,title=overlap", out, re.MULTILINE)
    command(*shlex.split(report["run"])[1:])
    assert Path(upload["with"]["path"]).read_text().startswith("<!doctype html>")
