"""Waivers that have no effect because they are written wrongly."""

from collections.abc import Iterator

from ruleengine import Diagram, Finding, Outcome, Registry, called, rule, unknown
from ruleengine.inputs.waivers import stated_waivers
from ruleengine.testing import element, sketch


def _waiving(text: str) -> Diagram:
    return sketch(stamp=element(0, 0, 90, 40, properties={"waive": text}))


@rule(
    "invalid-waiver",
    severity="warning",
    family="integrity",
    fires=[_waiving("overlaps: it is a stamp"), _waiving("invalid-waiver")],
    quiet=[
        _waiving("overlap: it is a stamp"),
        _waiving("invalid-waiver: it is a stamp; it lies on the rest"),
    ],
)
def invalid_waiver(diagram: Diagram, registry: Registry) -> Iterator[Outcome]:
    """A `waive` property names no known rule, or gives no reason, and so waives nothing."""
    items = [item for item in (*diagram.elements, *diagram.links) if item.properties]
    owners = [(called(item), [item], item.properties) for item in items]
    for owner, subjects, properties in [("the page", [], diagram.properties), *owners]:
        for name, reason in stated_waivers(properties):
            # An installed profile's own rules are known only while it is in use.
            pack = name.rpartition("/")[0]
            if pack in registry.profiles and all(r.family != pack for r in registry.rules.values()):
                continue
            if name not in registry.rules:
                problem = unknown("rule", name, registry.rules)
                message = f"the waiver on {owner} names the {problem.message}"
                yield Finding(message, subjects, problem.fixes[0])
            elif not reason:
                message = f"the waiver of {name} on {owner} gives no reason"
                yield Finding(message, subjects, f'write "{name}: " and then why')
