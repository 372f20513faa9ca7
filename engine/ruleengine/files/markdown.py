"""Diagrams written as code in the fences of a Markdown file."""

import re
from typing import NamedTuple

from .source import Source

SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_LANGUAGES = {
    "mermaid": "Mermaid",
    "mmd": "Mermaid",
    "plantuml": "PlantUML",
    "puml": "PlantUML",
    "d2": "D2",
    "dot": "Graphviz",
    "graphviz": "Graphviz",
}
# Quarto and MyST put the name in braces, and Pandoc adds a dot.
_NAME = rf"[ \t]*+\{{?\.?({'|'.join(_LANGUAGES)})(?![\w-])"
_CANDIDATE = re.compile(rf"(?:```|~~~){_NAME}", re.I)


class Fence(NamedTuple):
    language: str
    """Mermaid, PlantUML, D2 or Graphviz."""
    line: int
    """Of the opening fence, counted from 1."""
    code: str


def diagram_fences(source: Source) -> list[Fence]:
    """In order. One that is only quoted, inside another fence or a comment, does not count."""
    if not _CANDIDATE.search(text := source.lenient_text()):
        return []
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    return [
        Fence(_LANGUAGES[name[1].casefold()], token.map[0] + 1, token.content)
        for token in tokens
        if token.type == "fence" and token.map
        if (name := re.match(_NAME, token.info, re.I | re.A))
    ]
