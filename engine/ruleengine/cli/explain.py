"""Describe one rule: what it finds, what it cannot see, its options and its examples."""

from argparse import ArgumentParser, Namespace

from .._registry import Registry
from ..batch.project import Project
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    parser.add_argument("rule", metavar="RULE", help="see `ruleengine rules`")
    common.add_profile(parser)


def main(options: Namespace, registry: Registry) -> int:
    from ..output.rule_page import explain

    if options.rule.lower() not in registry.rules:
        registry = Project(options.profile, registry=registry).catalogue()
    common.emit(explain(options.rule, registry))
    return common.status(registry.problems)
