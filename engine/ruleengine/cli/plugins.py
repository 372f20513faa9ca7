"""List the installed plugins, and what each one adds."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from .._registry import Registry
from ..output.terminal import counted
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    """It takes no arguments."""


def main(options: Namespace, registry: Registry) -> int:

    rows = []
    for name, point in registry.plugins.items():
        kinds = Counter(kind for (kind, _), owner in registry.owners.items() if owner == name)
        adds = ", ".join(counted(count, kind) for kind, count in kinds.items())
        rows.append((name, f"{point.dist.name} {point.dist.version}", adds or "nothing"))
    common.emit(common.table(rows))
    return common.status(registry.problems)
