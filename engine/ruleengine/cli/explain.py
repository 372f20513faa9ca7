"""Describe one rule: what it finds, what it cannot see, its options and its examples."""

from argparse import ArgumentParser, Namespace

from .._registry import Registry
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    parser.add_argument("rule", metavar="RULE", help="see `ruleengine rules`")


def main(options: Namespace, registry: Registry) -> int:
    from ..output.rule_page import explain

    common.emit(explain(options.rule, registry))
    return common.status(registry.problems)
