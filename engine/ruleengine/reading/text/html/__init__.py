"""The HTML that labels are written in, laid out as a browser would.

    markup = parse("<b>Billing</b><br>v2", Look(Font("Arial", 12), color="#000000"))
    block = markup.flow.lay_out(markup.flow.fitted(80))

`styles` says what an element's tag and style mean, and `parsing` turns markup into a `flow` of
`paragraphs` and `tables`.
"""

from .looks import Look
from .parsing import Markup, parse

__all__ = ["Look", "Markup", "parse"]
