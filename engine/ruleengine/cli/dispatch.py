"""Finds the command that is asked for among those of the plugins, and parses its arguments."""

import sys
from argparse import ArgumentError, ArgumentParser, Namespace

from .._problems import Refused
from .._registry import GivenFile, Registry
from .._version import __version__
from . import common


def dispatch(words: list[str]) -> int:
    registry = Registry.installed()
    name = _chosen(words[:1], registry)
    _, command = registry.commands[name]
    parser = ArgumentParser(f"ruleengine {name}", description=command.__doc__, allow_abbrev=False)
    try:
        command.configure(parser, registry)
        status = command.main(_parsed(parser, words[1:], registry), registry)
    except ArgumentError as clash:
        parser.error(f"{clash}; the pack or profile that names this given file must rename it")
    except Refused as refusal:
        return common.status(refusal.problems)
    sys.stdout.flush()
    return status


def _chosen(first: list[str], registry: Registry) -> str:
    """The command that the first argument names. Anything else gets help or an error."""
    if first and first[0] in registry.commands:
        return first[0]
    common.complain(registry.problems)  # The command may be that of a pack that failed to load.
    parser = ArgumentParser("ruleengine", description="The linter for diagrams.")
    parser.add_argument("--version", action="version", version=f"ruleengine {__version__}")
    choices = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, _) in registry.commands.items():
        choices.add_parser(name, help=summary, add_help=False)
    if not first:
        parser.exit(2, parser.format_help())
    return str(parser.parse_args(first).command)


def _parsed(parser: ArgumentParser, words: list[str], registry: Registry) -> Namespace:
    """Paths may stand on both sides of an option, which plain parsing does not allow."""
    options, left_over = parser.parse_known_args(words)
    if not left_over:
        return options
    flags = {word[2:].partition("=")[0] for word in left_over if word.startswith("--")} - {""}
    if flags and "inputs" in options and "profile" in options:
        for name in sorted(flags & _named_by_profiles(parser, words, flags, registry)):
            common.add_given(parser, GivenFile(name))
    if "--" not in words or "paths" not in options:
        return parser.parse_intermixed_args(words)
    # Before Python 3.13, intermixed parsing takes what follows `--` for options all the same.
    options = parser.parse_intermixed_args(words[: (end := words.index("--"))])
    options.paths += words[end + 1 :]
    return options


def _named_by_profiles(
    parser: ArgumentParser, words: list[str], flags: set[str], registry: Registry
) -> set[str]:
    """The given files that this run's profiles accept. Each path's settings may choose one."""
    lenient = ArgumentParser(parser.prog, parents=[parser], add_help=False, allow_abbrev=False)
    for flag in flags:
        lenient.add_argument(f"--{flag}", nargs="?")
    options, _ = lenient.parse_known_intermixed_args(words)
    project = common.project(options, registry)
    engines = (project.engine(target.path) for target in project.targets(options.paths))
    return {name for engine in engines for name in engine.profile.accepts}
