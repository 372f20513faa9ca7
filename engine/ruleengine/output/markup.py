"""Text for XML and HTML: a diagram's words stay words."""

from .terminal import printable


def escaped(text: object) -> str:
    """One line of ASCII, fit for an element's content or an attribute in double quotes."""
    text = printable(text).replace("&", "&amp;").replace('"', "&quot;")
    text = text.replace("<", "&lt;").replace(">", "&gt;")
    return text.encode("ascii", "xmlcharrefreplace").decode()
