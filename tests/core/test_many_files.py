"""Many files on the command line: workers, their deaths, Ctrl-C, and what is passed over."""

import io
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from helpers import EXAMPLES, native
from ruleengine import Source, limits
from ruleengine.testing import sketch

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")
OVERLAPPING = native(sketch(a=(0, 0, 90, 40), b=(50, 10, 90, 40)))
LAUNCHER = """
import multiprocessing, sys
from ruleengine.cli.process import run
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv.pop(1))
    sys.exit(run())
"""
PLUGIN = """
import os, pathlib, signal, time
from ruleengine import Format, hookimpl

def read(source):
    if source.data == b"die":
        os.kill(os.getpid(), signal.SIGKILL)
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(float(source.data[4:]))
    return []

@hookimpl
def ruleengine_register(registry):
    registry.add_formats(Format("trap", lambda s: s.data[:3] in (b"die", b"nap"), read))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Six diagrams in the current folder."""
    (place := tmp_path / "diagrams").mkdir()
    for number in range(6):
        (place / f"{number}.json").write_bytes(OVERLAPPING)
    monkeypatch.chdir(place)
    return place


@pytest.fixture
def launch(tmp_path, folder):
    """Starts the command in a process of its own, with a format that dies or sleeps on demand."""
    (tmp_path / "launch.py").write_text(LAUNCHER)
    (tmp_path / "trap.py").write_text(PLUGIN)
    (info := tmp_path / "trap-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: trap\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[ruleengine]\ntrap = trap\n")

    def start(*arguments, method=None, stdout=subprocess.PIPE, stderr=subprocess.PIPE):
        method = method or multiprocessing.get_start_method()
        # pipx starts commands with -E, under which no variable can protect a worker.
        line = [sys.executable, "-E", tmp_path / "launch.py", method, "run", *arguments]
        return subprocess.Popen(line, stdout=stdout, stderr=stderr, start_new_session=True)

    return start


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_output_is_the_same_whatever_the_number_of_workers(command, folder):
    (folder / "2.drawio").write_text("<mxfile><diagram>")
    (folder / "logo.svg").write_text("<svg/>")
    outputs = {command("run", folder, "--format=json", f"--jobs={n}") for n in (1, 2, 5)}
    ((status, out, _),) = outputs
    assert (status, len(json.loads(out)["reports"])) == (2, 6)


def test_measure_learns_the_same_whatever_the_number_of_workers(command):
    ((status, out, _),) = {command("measure", EXAMPLES, f"--jobs={n}") for n in (1, 2)}
    assert (status, "element-size" in out) == (0, True)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_start_any_way_and_import_nothing_from_the_folder(launch, folder, method):
    for module in ("multiprocessing", "pickle", "signal", "numpy", "ruleengine"):
        (folder / f"{module}.py").write_text(f"open({str(folder / 'imported')!r}, 'w')")
    (folder / "ruleengine.toml").write_text(
        '[[waivers]]\nrule = "overlap"\npath = "/3.json"\nreason = "meant"\n'
    )
    out, errors = launch("--jobs=2", "--format=json", method=method).communicate()
    assert [len(report["waived"]) for report in json.loads(out)["reports"]] == [0, 0, 0, 1, 0, 0]
    assert (errors, (folder / "imported").exists()) == (b"", False)


@posix
def test_a_worker_that_dies_costs_one_file_which_is_named(launch, folder):
    for name in ("0.a", "0.b", "4.z"):
        (folder / name).write_text("die")
    data = json.loads(launch("--jobs=2", "--format=json").communicate()[0])
    assert [report["path"] for report in data["reports"]] == [f"{n}.json" for n in range(6)]
    assert [(f["path"], f["code"]) for f in data["failures"]] == [
        (name, "internal/worker") for name in ("0.a", "0.b", "4.z")
    ]


@posix
@pytest.mark.parametrize("interrupted", [True, False], ids=["ctrl-c", "killed"])
def test_workers_end_quietly_with_the_command(launch, folder, interrupted):
    for name in "ab":
        (folder / name).write_text("nap 600")
    process = launch("a", "b", "--jobs=2")
    until(lambda: len(list(folder.glob("*.pid"))) == 2)
    os.killpg(process.pid, signal.SIGINT) if interrupted else process.kill()
    # The pipes close only when every worker has gone.
    assert process.communicate(timeout=30) == (b"", b"")
    assert process.returncode == (130 if interrupted else -signal.SIGKILL)


@posix
def test_a_slow_run_shows_a_bar_on_a_terminal_only(launch, folder):
    import termios

    (folder / "1.slow").write_text("nap 1")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    shown, piped = launch(stderr=terminal), launch()
    assert piped.communicate() == (shown.communicate()[0], b"")
    os.close(terminal)
    seen = b""
    with suppress(OSError):  # Linux says so when nobody is left to write.
        while chunk := os.read(screen, 4096):
            seen += chunk
    assert b"file/s]" in seen


def test_a_file_that_is_plainly_no_diagram_is_not_read(command, folder, monkeypatch):
    (folder / "film.mp4").write_bytes(b"\0\0\0\x18ftypmp42" * 9999)
    (folder / "table.csv").write_text("a,b\n" * 9999)
    read, original = [], Source.read
    monkeypatch.setattr(Source, "read", lambda path: read.append(Path(path)) or original(path))
    assert command("run", "--jobs=1")[0] == 1
    assert {path.suffix for path in read} - {""} == {".json"}


@pytest.mark.parametrize("option", ["--svg", "--reference", "--expect"])
def test_a_given_file_needs_one_diagram_in_the_whole_run(command, folder, option):
    status, _, errors = command("run", "0.json", "1.json", option, "2.json")
    assert status == 2
    assert f"{option} needs exactly one diagram" in errors
    assert '0.json 0 "' in errors
    assert '1.json 0 "' in errors


def test_files_that_hold_no_diagram_do_not_count_against_a_given_file(command, tmp_path):
    (tmp_path / "one.json").write_bytes(native(sketch(a=(0, 0, 90, 40))))
    (tmp_path / "graph.json").write_text('{"nodes": ["a"], "edges": []}')
    status, out, _ = command("run", "--expect", "graph.json", "--format=json")
    assert (status, json.loads(out)["reports"][0]["reconciled"]) == (0, True)


@pytest.mark.parametrize("flag", ["--jobs=0", "--jobs=-1", "--jobs=many", "--write=old.toml"])
def test_jobs_must_be_a_count_and_flags_spelt_out(command, flag):
    with pytest.raises(SystemExit, match="2"):
        command("run", flag)


def test_a_path_after_two_dashes_is_no_flag(command):
    Path("--strict").write_bytes(OVERLAPPING)
    assert command("run", "--", "--strict")[1].startswith("--strict: error[overlap]")


def test_an_unknown_profile_is_told_once_and_blamed_on_no_file(command, folder):
    data = json.loads(command("run", "--profile=nope", "--format=json")[1])
    assert [(f["code"], f["path"]) for f in data["failures"]] == [("unknown/profile", "")]


def test_a_folder_of_renders_is_listed_once(command, folder, tmp_path, monkeypatch):
    (renders := tmp_path / "renders").mkdir()
    (renders / "other.svg").write_text("<svg/>")
    listed, original = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(Path(path)) or original(path))
    assert command("run", "--jobs=1", "--svg", renders)[0] == 1
    assert listed.count(renders) == 1


def test_standard_input_past_the_limit_is_refused_rather_than_cut(command, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", len(OVERLAPPING))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(OVERLAPPING + b"more")))
    status, _, errors = command("run", "-")
    assert (status, "past the limit" in errors) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_crash_does_not_exit_as_a_finding_does(launch):
    with open("/dev/full", "w") as full:
        process = launch("--format=html", stdout=full)
    assert b"No space left" in process.communicate()[1]
    assert process.returncode == 2


def test_a_plugin_s_exit_handler_runs_and_is_heard(launch, tmp_path):
    with open(tmp_path / "trap.py", "a") as plugin:
        plugin.write("import atexit; atexit.register(print, 'farewell')")
    process = launch()
    assert process.communicate()[0].endswith(b"farewell\n")
    assert process.returncode == 1
