"""List the installed profiles."""

from argparse import ArgumentParser, Namespace

from .._problems import Refused
from .._profile import resolve
from .._registry import Registry
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    """It takes no arguments."""


def main(options: Namespace, registry: Registry) -> int:
    rows = []
    problems = list(registry.problems)
    for name in registry.profiles:
        try:
            rows.append((name, resolve(name, registry).description))
        except Refused as refusal:
            problems += refusal.problems
    common.emit(common.table(rows))
    return common.status(problems)
