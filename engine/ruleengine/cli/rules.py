"""List every installed rule, with its severity under a profile."""

from argparse import ArgumentParser, Namespace

from .._registry import Registry
from ..batch.project import Project
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_profile(parser)


def main(options: Namespace, registry: Registry) -> int:
    project = Project(options.profile, registry=registry)
    chosen, rows = project.engine("-").profile.rules, []
    for rule in sorted(project.registry.rules.values(), key=lambda rule: (rule.family, rule.id)):
        settings = chosen.get(rule.id)
        state = (settings.severity or rule.severity) if settings and settings.enabled else "off"
        rows.append((rule.id, rule.family, state + ", structural" * rule.structural, rule.summary))
    common.emit(common.table(rows))
    return common.status(project.failures)
