"""Write docs/rules/ from the built-in rules: python tests/tools/rule_pages.py"""

import sys
from itertools import groupby
from pathlib import Path

from ruleengine import Engine
from ruleengine.output.rule_page import explain

sys.path.insert(0, str(Path(__file__).parents[1]))
from tools.rule_pictures import picture

FOLDER = Path(__file__).parents[2] / "docs" / "rules"
INTRODUCTION = """# Rules

Each page shows a case that fires and one that stays quiet, and lists all of the rule's examples.
`ruleengine explain RULE` prints the same page without the picture. The
[glossary](../glossary.md) explains the terms.

A rule marked *off* runs only if a [profile](../profiles.md) turns it on. A *structural* rule cannot
be turned off or made less severe.

`python tests/tools/rule_pages.py` generates these pages from the rules.
"""


def files():
    """The text of each page and picture, by its path in the folder."""
    engine = Engine()
    rules = [rule for rule in engine.registry.rules.values() if "/" not in rule.id]
    rules.sort(key=lambda rule: (rule.family, rule.id))
    index = [INTRODUCTION]
    for family, members in groupby(rules, key=lambda rule: rule.family):
        index += [f"## {family}\n", "| Rule | Severity | Finds |", "|---|---|---|"]
        for rule in members:
            marks = ", structural" * rule.structural + ", off" * (
                rule.id not in engine.profile.rules
            )
            index.append(f"| [{rule.id}]({rule.id}.md) | {rule.severity}{marks} | {rule.summary} |")
        index.append("")
    return {
        "README.md": "\n".join(index),
        **{f"{rule.id}.md": page(rule, engine.registry) for rule in rules},
        **{f"pictures/{rule.id}.svg": picture(rule, engine.registry) for rule in rules},
    }


def page(rule, registry):
    """What `explain` prints, with the picture after the summary."""
    title, summary, rest = explain(rule.id, registry).split("\n\n", 2)
    image = f"![A case that fires, beside one that stays quiet](pictures/{rule.id}.svg)"
    return "\n\n".join((title, summary, image, rest))


def committed():
    return [path for pattern in ("*.md", "pictures/*.svg") for path in FOLDER.glob(pattern)]


if __name__ == "__main__":
    (FOLDER / "pictures").mkdir(parents=True, exist_ok=True)
    generated = files()
    for stale in committed():
        stale.unlink()
    for name, text in generated.items():
        (FOLDER / name).write_text(text, "utf-8")
