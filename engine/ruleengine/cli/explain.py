"""Describe one rule: what it finds, what it cannot see, its options and its examples."""

from argparse import ArgumentParser, Namespace

from . import common


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="see `ruleengine rules`")


def main(options: Namespace) -> int:
    from .. import Registry
    from ..output.rule_page import explain

    registry = Registry.installed()
    common.emit(explain(options.rule, registry))
    return common.status(registry.problems)
