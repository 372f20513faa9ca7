"""What to tell an author who writes code, and so cannot move a box or a link."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleengine import Element, Finding, Item, Rule


class _Remedies(NamedTuple):
    line_break: str
    size: str
    """Makes a box hold its label."""
    direction: str
    spacing: str
    engine: str
    colours: str
    label: str
    """Labels a link."""


_REMEDIES = {
    "Mermaid": _Remedies(
        line_break="`<br>`",
        size="",
        direction="`flowchart LR`, `direction TB`",
        spacing="`nodeSpacing` and `rankSpacing` in `config`",
        engine="`layout: elk` in `config`",
        colours="`color` or `fill` in its `style` or `classDef`",
        label="`a -->|label| b`",
    ),
    "PlantUML": _Remedies(
        line_break=r"`\n`",
        size="",
        direction="`left to right direction`, `-right->`",
        spacing="`skinparam nodesep` and `ranksep`",
        engine="`!pragma layout smetana`, or no `linetype`",
        colours="`#fill;text:colour` after it, or its `FontColor`",
        label="`a --> b : label`",
    ),
    "D2": _Remedies(
        line_break=r"`\n`",
        size="drop or raise its `width` and `height`",
        direction="`direction: right`",
        spacing="`grid-gap`, or a container's `width`",
        engine="`layout-engine: elk` in `vars.d2-config`",
        colours="`style.font-color` or `style.fill`",
        label="`a -> b: label`",
    ),
    "Graphviz": _Remedies(
        line_break=r"`\n`",
        size="drop `fixedsize` or raise its `width`",
        direction="`rankdir`",
        spacing="`nodesep` and `ranksep`",
        engine="`layout`, `splines=true`, `overlap=false`",
        colours="`fontcolor` or `fillcolor`",
        label='`a -> b [label="..."]`',
    ),
}
_TOO_LONG = ("label-clipped", "label-cramped", "render-exceeds-rect")
_CROWDED_LABELS = ("label-collision", "label-on-border", "label-route-clearance", "stray-label")
# The families whose faults come from where things were put, which is the tool's doing.
_LAYOUT = ("routes", "space", "rhythm")
# These can hide text wherever they occur, so they stay errors.
_HIDING = ("hidden-element", "cut-off-by-edge")


def restated(language: str, rule: Rule, finding: Finding, items: Sequence[Item]) -> Finding:
    remedies = _REMEDIES[language]
    shorten = f"shorten the label or break it with {remedies.line_break}"
    lay_out = (
        f"change the direction ({remedies.direction}), the spacing ({remedies.spacing}) "
        f"or the layout engine ({remedies.engine})"
    )
    if rule.id in _TOO_LONG:
        advice = ", or ".join(filter(None, (shorten, remedies.size)))
    elif rule.id in _CROWDED_LABELS or rule.id in _HIDING:
        advice = f"{shorten}, or {lay_out}"
    elif rule.id == "low-contrast":
        advice = f"{finding.correction}, by {remedies.colours}"
    elif rule.id == "missing-connector-labels":
        advice = f"{finding.correction}, as in {remedies.label}"
    elif rule.family in _LAYOUT or rule.id in ("crossings", "hidden-link", "detached-link"):
        advice = lay_out
        if (finding.severity or rule.severity) == "error" and not _touches_a_label(finding, items):
            finding = finding._replace(severity="warning")
    else:
        return finding
    return finding._replace(correction=advice, edits=())


def _touches_a_label(finding: Finding, items: Sequence[Item]) -> bool:
    """Whether the fault meets the label of a box, and that box does not hide the cause."""
    return any(
        finding.box.gap(owner.label_box) < 0
        and not all(owner.paints_over(other) for other in items if other is not owner)
        for owner in items
        if isinstance(owner, Element) and owner.label_box and finding.box
    )
