"""Ten defined rules against a default run, through the whole command.

They should take at most twice as long at 2,000 boxes, and at most 12 times as long at 20,000.
"""

import tempfile
from pathlib import Path

import large
import timing
import tomli_w

CONDITIONS = [
    ("element", '!element.name.matches("(?i)tbd|todo")'),
    ("element", "element.name.size() <= 60"),
    ("element", 'element.role != "node" || element.width >= 40'),
    ("element", '!element.symbol.contains("rds") || element.inside.size() > 0'),
    ("element", 'element.inside.all(zone, zone.name != "")'),
    ("element", "element.outgoing.size() <= 12"),
    ("element", 'has(element.properties.owner) || element.fill != "#FF0000"'),
    ("link", "link.source.id != link.target.id"),
    ("link", 'link.target_head != "cross"'),
    ("diagram", "diagram.elements.size() > 0"),
]


def main():
    timing.heading("Boxes", "Default run, s", "With ten rules, s", "Times")
    with tempfile.TemporaryDirectory() as folder:
        path, profile = Path(folder, "large.drawio"), Path(folder, "team.toml")
        define = {
            f"team/rule-{number}": {"each": each, "require": require, "message": "{name}"}
            for number, (each, require) in enumerate(CONDITIONS)
        }
        profile.write_text(tomli_w.dumps({"define": define}))
        for boxes in (2000, 20_000):
            path.write_text(large.diagram(boxes, 0))
            plain = timing.command(timing.RULEENGINE, "run", path)
            defined = timing.command(timing.RULEENGINE, "run", path, "--profile", profile)
            timing.row(boxes, plain, defined, defined / plain)


if __name__ == "__main__":
    main()
