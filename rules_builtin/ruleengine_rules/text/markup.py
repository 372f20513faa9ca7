"""Words that are not drawn as their author meant them."""

import re
from collections.abc import Iterator

from ruleengine import Box, Diagram, Finding, Item, Outcome, called, rule
from ruleengine.testing import element, sketch

_STYLE_TAGS = "b|i|u|em|strong|font|span|sub|sup|small"
# What is printed, and the pattern of it. A lone tag may be the very thing that a box stands for.
_RAW = {
    "a tag": rf"(?i)(?<=\S) ?</?br ?/?> ?(?=\S)|<({_STYLE_TAGS})\b[^<>]*>[^<>]+</\1>",
    "an entity": r"&(amp|lt|gt|nbsp|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});",
    "an escape": r"(?<![\\\"'`])\\n(?![\"'`])(?=.)",
    "Markdown": r"(?<![\w*/])\*\*\w[^*\n]*\*\*(?![\w*/])|Unsupported markdown: \w+",
}
_SUSPECT = re.compile(r"[<&\\*]|markdown")
_OTHER_BACKSLASH = re.compile(r"[A-Z]:\\|\\[^n]")  # In a path or a formula, \n is no escape.


def _labelled(name: str, **more: object) -> Diagram:
    label = Box(60 - 3 * len(name), 13, 6 * len(name), 14)
    return sketch(a=element(0, 0, 120, 40, name=name, label_box=label, **more))


@rule(
    "raw-markup",
    severity="warning",
    family="text",
    fires=[
        _labelled("Wash<br>twice"),
        _labelled(r"Sort\nby size"),
        _labelled("R&amp;D"),
        _labelled("Billing", properties={"undrawn-text": "<interface>"}),
    ],
    quiet=[_labelled("List<Order>"), _labelled(r"C:\new"), _labelled("R&D")],
)
def raw_markup(diagram: Diagram) -> Iterator[Outcome]:
    """A label shows a tag, an entity or `\\n` literally, or a part of it is never drawn.

    Cannot see: that markup is shown on purpose, as in a code sample. Waive the finding there.
    """
    for item in (*diagram.elements, *diagram.links):
        if item.drawn and (lost := item.properties.get("undrawn-text")):
            yield Finding(
                f'{called(item)} holds the text "{lost:.60}", which is never drawn',
                [item],
                "make it part of the label" + ", with < written as &lt; in HTML" * ("<" in lost),
                {"text": lost},
            )
        elif item.drawn and item.label_box and _SUSPECT.search(item.name):
            yield from _printed(item)


def _printed(item: Item) -> Iterator[Finding]:
    for kind, pattern in _RAW.items():
        found = re.search(pattern, item.name)
        if found and not (kind == "an escape" and _OTHER_BACKSLASH.search(item.name)):
            yield Finding(
                f'the label {called(item)} prints {kind} as it stands: "{found[0].strip():.40}"',
                [item],
                "write the character or the line break itself, or let the label hold HTML",
                {"markup": found[0].strip()},
            )
            return
