"""Text for XML and HTML: a diagram's words stay words."""

from .terminal import printable

GENERATOR = "ruleengine"
"""Each file that we write opens by naming this as its generator, so none is taken for a diagram."""


def escaped(text: object) -> str:
    """The text on one line, fit for an element's content or an attribute in double quotes."""
    text = printable(text).replace("&", "&amp;").replace('"', "&quot;")
    return text.replace("<", "&lt;").replace(">", "&gt;")
