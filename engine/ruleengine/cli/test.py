"""Run the rules' own examples. Exit 0: each fires or stays quiet as it should. 1: one does not."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from .._problems import Refused, unknown
from .._registry import BUILT_IN, Registry
from .._rule import Rule
from ..batch.project import Project
from ..output.terminal import printable
from ..testing import faulty_examples
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    help_text = "only these rules, or the rules of these packs"
    parser.add_argument("names", nargs="*", type=str.lower, metavar="RULE|PACK", help=help_text)
    common.add_profile(parser)


def main(options: Namespace, registry: Registry) -> int:
    project = Project(options.profile, registry=registry)
    catalogue = project.catalogue()
    rules = _chosen(options.names, catalogue)
    if not (total := sum(len(rule.fires) + len(rule.quiet) for rule in rules)):
        fix = "list files under `fires` and `quiet`"
        raise Refused.because("usage/examples", "these rules have no examples", fix)
    failed, in_use = 0, project.rules
    for rule in rules:
        faults = list(faulty_examples(rule, registry=catalogue))
        failed += len(faults)
        lines = [f"FAILED {rule.id}: {fault}" for fault in faults]
        if not faults and (options.names or not _is_built_in(rule, catalogue, rule.id in in_use)):
            counts = f"{len(rule.fires)} firing, {len(rule.quiet)} quiet"
            lines.append(f"{'ok' if rule.fires or rule.quiet else 'untested'} {rule.id}: {counts}")
        common.emit("".join(f"{printable(line)}\n" for line in lines))
    common.emit(f"{total - failed} passed, {failed} failed\n")
    return common.status(catalogue.problems) or int(failed > 0)


def _chosen(names: Sequence[str], registry: Registry) -> list[Rule]:
    rules = registry.rules.values()
    known = {name for rule in rules for name in (rule.id, rule.family)}
    if unknown_names := [name for name in names if name not in known]:
        raise Refused(*(unknown("rule", name, known) for name in unknown_names))
    return [rule for rule in rules if not names or rule.id in names or rule.family in names]


def _is_built_in(rule: Rule, registry: Registry, in_use: bool) -> bool:
    """Such rules are tested too, but listed only if they fail."""
    owner = registry.owners.get(("rule", rule.id))
    if owner is None and not in_use:
        owner = registry.owners.get(("profile", rule.family))
    return (owner or "").startswith(BUILT_IN)
