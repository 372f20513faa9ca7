"""List the installed profiles."""

from argparse import ArgumentParser, Namespace

from .._engine import Engine
from .._problems import Refused
from .._registry import Registry
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    """It takes no arguments."""


def main(options: Namespace, registry: Registry) -> int:
    rows = []
    problems = list(registry.problems)
    for name in registry.profiles:
        try:
            rows.append((name, Engine(name, registry=registry).profile.description))
        except Refused as refusal:
            problems += refusal.problems
    common.emit(common.table(rows))
    return common.status(problems)
