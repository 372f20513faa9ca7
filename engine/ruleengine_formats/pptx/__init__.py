"""PowerPoint decks: a diagram for each slide, in pixels from its top left corner."""

from ruleengine import Diagram, NotADiagram, RuleSettings, Source

from .deck import Deck, Slide
from .items import SlideItems

_TOLERANCE = 2  # Shapes are placed freehand, and snap to guides rather than to whole pixels.
_LONGEST_TITLE = 60
_EXCUSED = {
    "out-of-canvas": RuleSettings(False, reason="On a slide, cut-off-by-edge judges this."),
}


def read(source: Source) -> list[Diagram]:
    deck = Deck(source)
    if not len(deck):
        raise NotADiagram("it is a presentation with no slide")
    deck.enforce_limits()
    return [_diagram(deck.slide(index)) for index in range(len(deck))]


def _diagram(slide: Slide) -> Diagram:
    for root in slide.roots:
        slide.deck.count(root)
    items = SlideItems(slide)
    title = " ".join(items.title.split())[:_LONGEST_TITLE]
    return Diagram(
        name=f"Slide {slide.number}: {title}" if title else f"Slide {slide.number}",
        id=slide.id,
        elements=tuple(items.elements),
        links=tuple(items.links),
        canvas=slide.deck.size,
        cropped=True,
        background=items.background,
        tolerance=_TOLERANCE,
        label_padding=0,
        unstated=frozenset({"roles", "labels", "ends"}),
        cannot_say=frozenset({"stereotypes", "raw_style"}),
        settings=_EXCUSED,
        unread=items.unread,
    )
