"""The fenced code in a Markdown file."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from .source import Source

SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_MKDOCS_BLOCK = re.compile(r'^[ \t]*(!!!|\?\?\?\+?|===) +["\w].*', re.MULTILINE)


class Fence(NamedTuple):
    name: str
    """Its language, in lower case."""
    line: int
    """Of the opening fence, counted from 1."""
    text: str
    heading: str
    """The nearest one above it."""


def fences(source: Source, names: Collection[str]) -> Iterator[Fence]:
    """Those with these names. One that is quoted, inside another or a comment, does not count."""
    # Quarto and MyST put the name in braces, and Pandoc adds a dot.
    named = rf"[ \t]*+\{{?\.?({'|'.join(map(re.escape, names))})(?![\w-])"
    if not (names and re.search(rf"(?i)(?:```|~~~){named}", text := source.lenient_text())):
        return
    from markdown_it import MarkdownIt

    # MkDocs indents what a note or a tab holds, where CommonMark would see literal text.
    text, blocks = _MKDOCS_BLOCK.subn("", text)
    literal = ["code"] if blocks else []
    tokens, heading = MarkdownIt("commonmark").disable(["inline", *literal]).parse(text), ""
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = tokens[place + 1].content
        name = token.type == "fence" and re.match(named, token.info, re.I | re.A)
        if name and token.map:
            yield Fence(name[1].lower(), token.map[0] + 1, token.content, heading)
