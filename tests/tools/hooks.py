"""Writes the patterns in .pre-commit-hooks.yaml. Run it after a change to a format's endings."""

import re
from pathlib import Path

from ruleengine.files import markdown
from ruleengine_formats import FORMATS, LANGUAGES

FILE = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


def pattern(suffixes):
    return rf"(?i)\.({'|'.join(re.escape(suffix[1:]) for suffix in sorted(suffixes))})$"


def hooks():
    # Plain SVG promises nothing, but what fails a folder run in CI should not pass the hook.
    judged = [".svg", *(suffix for known in FORMATS for suffix in known.suffixes)]
    written = [suffix for known in FORMATS if known.write for suffix in known.suffixes]
    # Mending the source inside a picture would leave the picture out of date.
    mended = [suffix for suffix in written if not suffix.endswith((".png", ".svg", ".md"))]
    drawn = [*markdown.SUFFIXES, *(suffix for known in LANGUAGES for suffix in known.suffixes)]
    patterns = map(pattern, (judged, mended, drawn))
    return re.sub(r"(?<=files: ).*", lambda _: next(patterns), FILE.read_text("utf-8"))


if __name__ == "__main__":
    FILE.write_text(hooks(), "utf-8", newline="\n")
