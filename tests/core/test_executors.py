"""`check_many` on executors whose workers cannot see the caller's files."""

import multiprocessing
import os
import pickle
import shutil
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from helpers import EXAMPLES, native
from ruleengine import Diagram, Engine, Finding, Refused, Registry, Settings, check_many, rule
from ruleengine.testing import sketch

UNEVEN = native(sketch(a=(0, 0, 90, 40), b=(50, 10, 140, 40)))
RENDER = """<svg xmlns="http://www.w3.org/2000/svg"><rect width="90" height="40"/>
<text x="5" y="20" textLength="200">a</text><rect x="50" y="10" width="140" height="40"/>
<text x="120" y="35" textLength="8">b</text></svg>"""
FILES = ["plain.json", "grouped.json", "waived.json", "broken.drawio", "absent.json", "map.drawio"]


@rule("test/any", severity="info")
def anything(diagram: Diagram):
    """It is a diagram."""
    yield Finding("it is a diagram")


@pytest.fixture
def estate(tmp_path, monkeypatch):
    """An engine whose settings, profile and sidecar all lie in the current folder."""
    (folder := tmp_path / "estate").mkdir()
    monkeypatch.chdir(folder)
    for name in FILES[:3]:
        Path(name).write_bytes(UNEVEN)
    Path("broken.drawio").write_text("<mxfile><diagram>")
    shutil.copy(EXAMPLES / "capability-map-spoiled.drawio", "map.drawio")
    Path("grouped.groupings.toml").write_text('roles.peer = ["a", "b"]')
    Path("graph.toml").write_text('nodes = ["a", "missing"]\nedges = []')
    Path("house.toml").write_text('rules.uniform-sizing.severity = "info"')
    Path("ruleengine.toml").write_text(
        'profile = "house.toml"\n[[waivers]]\nrule = "overlap"\npath = "/waived.json"\nreason = "x"'
    )
    return Engine(settings=Settings.nearest("."), rules=[anything])


def assert_same_as_at_home(executor, engine):
    results = list(check_many(FILES, executor, engine, in_flight=3, expect="graph.toml"))
    assert results == [engine.check(file, expect="graph.toml") for file in FILES]
    plain, grouped, waived = ({f.rule: f.severity for f in r.findings} for r in results[:3])
    assert {"overlap", "missing-node", "test/any"} <= plain.keys()
    assert (grouped["uniform-sizing"], "overlap" in waived) == ("info", False)
    assert [r.failures[0].path for r in results[3:5]] == ["broken.drawio", "absent.json"]


def test_threads_give_what_check_gives(estate):
    with ThreadPoolExecutor(2) as executor:
        assert_same_as_at_home(executor, estate)


def test_a_fresh_process_says_what_it_lacks_and_goes_on_to_give_what_check_gives(estate):
    registry = Registry.installed()
    registry.add_rules(anything)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        (result,) = check_many(["plain.json"], executor, Engine(registry=registry))
        assert (result.reports, "lacks the rule test/any" in str(result.failures)) == ((), True)
        assert_same_as_at_home(executor, estate)


def test_a_dask_cluster_in_another_folder_gives_what_check_gives(estate, tmp_path):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    )
    with cluster, Client(cluster) as client:
        client.run(os.chdir, tmp_path)
        assert_same_as_at_home(client.get_executor(), estate)


class Lost(Executor):
    """Keeps each task as bytes, and says that it failed."""

    def __init__(self):
        self.sent = []

    def submit(self, task):
        self.sent.append(pickle.dumps(task))
        (future := Future()).set_exception(OSError("the node is gone"))
        return future


def test_a_task_needs_no_file_once_it_is_sent(estate, monkeypatch, tmp_path):
    Path("renders").mkdir()
    Path("renders/plain.svg").write_text(RENDER)
    home = [estate.reports(file, svg="renders") for file in ("grouped.json", "plain.json")]
    assert home[1] != estate.reports("plain.json")
    executor = Lost()
    list(check_many([Path("grouped.json")], executor, estate))
    list(check_many(["plain.json"], executor, estate, svg="renders"))
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("estate")
    assert [pickle.loads(task)() for task in executor.sent] == home


def test_a_failed_task_is_its_files_failure_and_few_are_in_flight(estate):
    executor = Lost()
    result = next(check_many(["plain.json"] * 99, executor, estate, in_flight=4))
    assert [(p.path, p.code) for p in result.failures] == [("plain.json", "internal/worker")]
    assert len(executor.sent) == 4


@pytest.mark.parametrize("profile", sorted(Registry.installed().profiles))
def test_every_profile_travels(profile):
    engine = Engine(profile)
    assert pickle.loads(pickle.dumps(engine)).profile == engine.profile


def test_a_rule_that_cannot_be_imported_on_the_way_is_missed_at_the_end(monkeypatch):
    sent = pickle.dumps(Engine(rules=[anything]))
    monkeypatch.delitem(globals(), "anything")
    passed_on = pickle.loads(pickle.dumps(pickle.loads(sent)))
    with pytest.raises(Refused, match="lacks the rule test/any"):
        passed_on.judge(sketch())
