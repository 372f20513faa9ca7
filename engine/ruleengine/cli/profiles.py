"""List the installed profiles."""

from argparse import ArgumentParser, Namespace

from . import common


def configure(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def main(options: Namespace) -> int:
    from .. import Refused, Registry
    from .._profile import resolve

    registry, rows = Registry.installed(), []
    problems = list(registry.problems)
    for name in registry.profiles:
        try:
            rows.append((name, resolve(name, registry).description))
        except Refused as refusal:
            problems += refusal.problems
    common.emit(common.table(rows))
    return common.status(problems)
