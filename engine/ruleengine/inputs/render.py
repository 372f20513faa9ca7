"""What a render of the diagram showed, where its file alone could not tell."""

from .._model import Diagram


class Render:
    def __init__(self, diagram: Diagram) -> None:
        self.elements = [e for e in diagram.elements if e.drawn and (e.drawn_box or e.label_box)]
        """The elements whose drawn size or label is known."""
        self.caveat = diagram.unread.get("labels")
