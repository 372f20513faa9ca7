"""The words of a label or a request."""

import re
from unicodedata import normalize

_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Kana and ideographs: each counts as a word.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_GRAMMAR = """
    about after all also an and any are as at be before between but by can could do does each for
    from has have how if in into is it its me my need no not of on one or other our out over own
    please should so some than that the their them then there these they this those through to up
    us via want was we what when where which who will with within would you your
"""
_OF_ANY_DIAGRAM = (
    "architecture create diagram draw make page show shows showing style use uses using"
)
_STOP_WORDS = frozenset(f"{_GRAMMAR} {_OF_ANY_DIAGRAM}".split())


def words(text: str) -> list[str]:
    """In lower case and in order, without those that say nothing. `HTTPServer` is two words."""
    found = _WORD.findall(_CAMEL_JOINT.sub(" ", normalize("NFKC", text)).casefold())
    # A lone ASCII letter says nothing, but a lone ideograph does.
    return [word for word in found if word not in _STOP_WORDS and len(word.encode()) > 1]
