import os
import re
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import EXAMPLES, RULEENGINE, fired, native
from ruleengine import Diagram, Engine, Finding, NotSupplied, Registry, check, provider, rule
from ruleengine.testing import sketch, verify_examples

TIDY = sketch(a=(0, 0, 90, 40))
PACK = """
from ruleengine import Diagram, Finding, hookimpl, rule

@rule("pack/always", severity="error")
def always(diagram: Diagram):
    yield {outcome}

@hookimpl
def ruleengine_register(registry):
    registry.add_rules(always)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a pack as pip would, and leaves a diagram and a profile that turns its rule on."""
    site, names = tmp_path / "site-packages", []
    (tmp_path / "a.json").write_bytes(native(TIDY))
    (tmp_path / "on.toml").write_text("families = ['pack']")

    def write(name, code):
        names.append(name)
        (record := site / f"{name}-1.0.dist-info").mkdir(parents=True)
        (record / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[ruleengine]\n{name} = {name}\n")
        (site / f"{name}.py").write_text(textwrap.dedent(code))
        monkeypatch.syspath_prepend(site)

    yield write
    for name in names:
        sys.modules.pop(name, None)


def test_a_pack_adds_rules_that_only_a_profile_turns_on(command, install):
    install("first", PACK.format(outcome="Finding('found')"))
    assert "pack/always" in command("rules")[1]
    assert "first 1.0" in command("plugins")[1]
    assert check(TIDY).reports[0].versions["first"] == "1.0"
    assert command("run")[0] == 0
    assert command("run", "--profile", "on.toml")[0] == 1


def test_a_pack_that_fails_to_import_is_named_and_the_rest_still_runs(command, install):
    install("broken", "import no_such_module")
    status, out, errors = command("run")
    assert (status, "1 diagram" in out) == (2, True)
    assert 'the plugin "broken" failed to load: ModuleNotFoundError' in errors


def test_a_rule_that_raises_is_named_and_the_rest_still_runs(command, install):
    install("first", PACK.format(outcome="1 / 0"))
    status, out, _ = command("run", "--profile", "on.toml")
    assert (status, "crashed[pack/always] ZeroDivisionError" in out) == (2, True)
    assert "overlap" in check("a.json", profile="on.toml").reports[0].ran


def test_two_packs_that_claim_one_id_are_both_named(command, install):
    for name in ("first", "second"):
        install(name, PACK.format(outcome="Finding('found')"))
    status, _, errors = command("run")
    assert status == 2
    assert '"first" and "second" both claim the rule "pack/always"' in errors


class Census(list):
    pass


def counting_rule(name):
    @rule(f"own/{name}", severity="warning")
    def counts(census: Census):
        yield Finding(f"{len(census)} boxes", ["a"])

    return counts


def test_an_input_is_built_once_and_only_if_a_rule_asks():
    calls = []

    @provider
    def census(diagram: Diagram) -> Census:
        calls.append(diagram)
        return Census(diagram.elements)

    check(TIDY, rules=[census])
    assert not calls
    result = check(TIDY, rules=[census, counting_rule("one"), counting_rule("two")])
    assert ([finding.rule for finding in result.findings], len(calls)) == (
        ["own/one", "own/two"],
        1,
    )


def test_a_rule_without_its_input_is_listed_with_the_reason():
    @provider
    def census() -> Census:
        raise NotSupplied("nobody counted")

    report = check(TIDY, rules=[census, counting_rule("one")]).reports[0]
    assert ("own/one", "not-supplied", "nobody counted") in report.not_run
    assert "own/one" not in report.ran


def test_an_input_that_nothing_provides_or_that_needs_itself_is_a_crash():
    @provider
    def census(same: Census) -> Census:
        return same

    for providers in [], [census]:
        result = check(TIDY, rules=[*providers, counting_rule("one")])
        (crash,) = (entry for entry in result.reports[0].not_run if entry.kind == "crashed")
        assert (result.status, crash.rule, "Census" in crash.reason) == (2, "own/one", True)


def test_endless_findings_are_capped_and_the_report_says_so():
    @rule("own/endless", severity="error")
    def endless():
        while True:
            yield Finding("again")

    report = check(TIDY, rules=[endless]).reports[0]
    assert ("own/endless", "partial", "stopped after 1000 findings") in report.not_run


def test_examples_that_do_not_behave_fail_verification():
    @rule("own/never", severity="error", fires=[TIDY], quiet=[TIDY])
    def never():
        yield from ()

    with pytest.raises(AssertionError, match="firing example 1 gave nothing"):
        verify_examples(never)


def test_a_path_bytes_and_a_diagram_give_one_verdict_and_print_nothing(engine, capsys):
    path = EXAMPLES / "capability-map-spoiled.drawio"
    forms = [path, str(path), path.read_bytes(), engine.read(path)[0]] * 4
    with ThreadPoolExecutor(8) as threads:
        verdicts = [fired(result) for result in threads.map(engine.check, forms)]
    assert verdicts == [[("overlap", "error", ("collections", "ledger"))]] * 16
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("name", ['"always", family="space"', '"text/always"'])
def test_a_pack_cannot_turn_its_rule_on_by_joining_a_built_in_family(command, install, name):
    install("first", PACK.format(outcome="Finding('found')").replace('"pack/always"', name))
    status, out, errors = command("run")
    assert (status, "found" in out) == (2, False)
    assert 'name the rule "first/always"' in errors


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (None, "a rule yields its outcomes"),
        (Finding("found"), "a rule yields its outcomes"),
        ([Finding("found", severity="fatal")], "'fatal' is not"),
        ([Finding("found", "ab")], "subjects must be a list"),
    ],
)
def test_a_rule_that_gives_what_no_report_can_hold_has_crashed(given, cause):
    result = check(TIDY, rules=[rule("own/odd", severity="info")(lambda: given)])
    assert result.status == 2
    assert any(cause in entry.reason for entry in result.reports[0].not_run)


def test_a_function_without_its_decorator_is_no_rule():
    with pytest.raises(TypeError, match="not declared with @rule"):
        check(TIDY, rules=[counting_rule])


@pytest.mark.parametrize("slip", [("@hookimpl", ""), ("ruleengine_register", "ruleengine_regster")])
def test_a_pack_without_the_hook_fails_the_run(install, command, slip):
    install("first", PACK.format(outcome="1").replace(*slip))
    status, _, said = command("run")
    assert status == 2
    assert "no `ruleengine_register`" in said


def test_what_a_pack_leaves_to_python_s_own_ending_is_not_lost(install, tmp_path):
    code = PACK.format(outcome="Finding(f'{log.write(\"judged\")}')")
    install("first", f"{code}\nlog = open('log.txt', 'w')")
    site = tmp_path / "site-packages"
    (site / "sitecustomize.py").write_text("import atexit; atexit.register(print, 'the end')")
    line = [RULEENGINE, "run", "a.json", "--profile", "on.toml"]
    environment = os.environ | {"PYTHONPATH": str(site)}
    ended = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout.splitlines()[-1]) == (1, "the end")
    assert (tmp_path / "log.txt").read_text() == "judged"


OPTIONS = """
import dataclasses, enum, pathlib
from ruleengine import Example, hookimpl, rule
from ruleengine.testing import sketch

Level = enum.Enum("Level", "low high")
Margin = dataclasses.make_dataclass("Margin", [("top", int, 3)])

@rule("pack/typed", severity="info", quiet=[Example(sketch(), {"level": Level.high})])
def typed(
    *,
    level: Level = Level.low,
    margin: Margin = Margin(),
    folder: pathlib.Path = pathlib.Path("a"),
    kinds: set[str] = {"b", "a"},
):
    yield from ()

@hookimpl
def ruleengine_register(registry):
    registry.add_rules(typed)
"""


def test_options_of_any_type_are_explained_as_a_profile_gives_them(install, command):
    install("first", OPTIONS)
    page = command("explain", "pack/typed")[1]
    assert re.findall("default `(.*)`", page) == ["1", '{"top": 3}', '"a"', '["a", "b"]']
    assert 'options={"level": 2}' in page


EXTRAS = """
from ruleengine import Finding, Given, GivenFile, Output, Refused, hookimpl, rule

@rule("pack/quoted", severity="error")
def quoted(given: Given):
    yield from (Finding(f"{name} says {file.text()}") for name, file in given.files.items())

class Greet:
    "Say hello."

    def configure(self, parser, registry):
        parser.add_argument("name")

    def main(self, options, registry):
        if options.name == "nobody":
            raise Refused.because("pack/name", "name somebody")
        print("hello", options.name, "overlap" in registry.rules)
        return 1

@hookimpl
def ruleengine_register(registry):
    registry.add_rules(quoted)
    registry.add_given(GivenFile("word-list", "the 100% approved words"))
    registry.add_outputs(Output("count", lambda result, _: f"{len(result.findings)} found"))
    registry.add_command("greet", "say hello", Greet())
"""


def test_a_pack_adds_a_command(command, install, capsys):
    install("first", EXTRAS)
    assert command("greet", "you")[:2] == (1, "hello you True\n")
    assert command("greet", "nobody") == (2, "", "error: name somebody\n")
    with pytest.raises(SystemExit):
        command("--help")
    assert re.search("greet +say hello", capsys.readouterr().out)


def test_a_pack_adds_an_output_and_a_given_file(command, install, tmp_path):
    install("first", EXTRAS)
    (tmp_path / "words.txt").write_text("fine")
    line = ("run", "--profile", "on.toml", "--word-list", "words.txt")
    assert "word-list says fine" in command(*line)[1]
    assert command(*line, "--format", "count")[:2] == (1, "1 found")


@pytest.mark.parametrize("flag", [["--catalog", "catalog.txt"], ["--catalog=catalog.txt"]])
@pytest.mark.parametrize("chosen_by_settings", [False, True])
def test_a_file_that_a_profile_requires_gets_a_flag_and_serves_every_diagram(
    command, install, tmp_path, flag, chosen_by_settings
):
    install("first", EXTRAS)
    (tmp_path / "catalog.txt").write_text("fine")
    (team := tmp_path / "team").mkdir()
    (tmp_path / "a.json").rename(team / "a.json")
    (team / "b.json").write_bytes(native(TIDY, TIDY))
    (team / "own.toml").write_text("families = ['pack']\nrequires = ['catalog']")
    if chosen_by_settings:
        (team / "ruleengine.toml").write_text("profile = 'own.toml'")
    line = ["run"] if chosen_by_settings else ["run", "--profile", "team/own.toml"]
    assert "needs --catalog" in command(*line)[2]
    status, out, _ = command(*line, *flag)
    assert (status, out.count("catalog says fine")) == (1, 3)


def test_a_flag_that_nothing_names_is_bad_usage(command, install, capsys):
    with pytest.raises(SystemExit):
        command("run", "--catalog", "a.json")
    assert "unrecognized arguments: --catalog" in capsys.readouterr().err


def test_a_given_file_cannot_take_the_name_of_a_flag(command, install, capsys):
    install("first", EXTRAS.replace("word-list", "output"))
    with pytest.raises(SystemExit):
        command("run")
    assert "must rename it" in capsys.readouterr().err


def test_an_engines_own_rules_stay_out_of_a_shared_registry():
    @rule("own/always", severity="error")
    def always(diagram: Diagram):
        yield Finding("found")

    shared = Registry.installed()
    assert not Engine(rules=[always], registry=shared).check(TIDY).ok
    assert "own/always" not in shared.rules
    assert ("rule", "own/always") not in shared.owners
