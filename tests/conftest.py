import pytest
from hypothesis import HealthCheck, settings

from ruleengine import Engine
from ruleengine.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def engine():
    return Engine()


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `ruleengine ...` in an empty folder; gives the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(autouse=True)
def _outside_github(monkeypatch):
    """Paths in reports count from this folder, if a CI server sets it."""
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
