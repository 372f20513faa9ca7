"""Write docs/rules/ from the built-in rules: python tests/tools/rule_pages.py"""

from itertools import groupby
from pathlib import Path

from ruleengine import Engine
from ruleengine.output.rule_page import explain

FOLDER = Path(__file__).parents[2] / "docs" / "rules"
INTRODUCTION = """# Rules

Each page is generated from its rule by `tests/tools/rule_pages.py`, and `ruleengine explain RULE`
prints it. A rule marked *off* waits for a [profile](../profiles.md) to turn it on.
"""


def pages():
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
    explained = {f"{rule.id}.md": explain(rule.id, engine.registry) for rule in rules}
    return {"README.md": "\n".join(index), **explained}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for stale in FOLDER.glob("*.md"):
        stale.unlink()
    for name, text in pages().items():
        (FOLDER / name).write_text(text, "utf-8")
