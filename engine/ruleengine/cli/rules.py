"""List every rule that is installed or defined, with its severity under a profile."""

from argparse import ArgumentParser, Namespace

from .._registry import Registry
from ..batch.project import Project
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_profile(parser)


def main(options: Namespace, registry: Registry) -> int:
    project = Project(options.profile, registry=registry)
    chosen, rows = project.engine("-").profile.rules, []
    catalogue = project.catalogue()
    for rule in sorted(catalogue.rules.values(), key=lambda rule: (rule.family, rule.id)):
        settings = chosen.get(rule.id)
        state = (settings.severity or rule.severity) if settings and settings.enabled else "off"
        rows.append((rule.id, rule.family, state + ", structural" * rule.structural, rule.summary))
    common.emit(common.table(rows))
    return common.status(catalogue.problems)
