"""A draw.io file opened for editing: change the nodes of its pages, then write it out."""

import zlib
from base64 import b64encode
from urllib.parse import quote

from ruleengine import Problem, Refused, Source
from ruleengine.reading.signatures import root_tag
from ruleengine.reading.xml_patching import Spelling

from .pages import Page, expanded_text, read_pages

_UNESCAPED = "!*'()"  # What JavaScript's encodeURIComponent leaves, beyond Python's own.


class OpenFile:
    """All that is not changed stays byte for byte, and a compressed page stays compressed.

    Raises:
        Refused: The file cannot be read, or it is a picture with a diagram inside.
    """

    def __init__(self, source: Source) -> None:
        if root_tag(source) not in ("mxfile", "mxgraphmodel"):
            message = "the picture would no longer match the diagram inside it"
            raise Refused.because("output/picture", message, "save it as a .drawio file")
        problems: list[Problem] = []
        self.pages = list(read_pages(source.data, problems))
        if problems:
            raise Refused(*problems)
        self._file = Spelling(source.data, self.pages[0].node.getroottree().getroot())
        self._texts = {page.number: expanded_text(page.node) for page in self.pages if page.packed}
        self._packed = {
            number: Spelling(text, self.pages[number - 1].model)
            for number, text in self._texts.items()
        }

    def drop_comments(self, page: Page) -> None:
        """Comments outside every page count as the first page's."""
        self._file.drop_comments(page.node)
        if page.number == 1:
            self._file.drop_outer_comments()
        if packed := self._packed.get(page.number):
            packed.drop_comments(page.model)
            packed.drop_outer_comments()

    def written(self) -> bytes:
        for number, spelling in self._packed.items():
            if (text := spelling.written()) != self._texts[number]:
                deflated = zlib.compress(quote(text, _UNESCAPED).encode(), wbits=-zlib.MAX_WBITS)
                self._file.set_text(self.pages[number - 1].node, b64encode(deflated).decode())
        return self._file.written()
