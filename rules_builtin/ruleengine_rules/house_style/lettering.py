"""The fonts, backgrounds and words of labels."""

import re
from collections.abc import Iterator

import shapely

from ruleengine import (
    Box,
    Diagram,
    Element,
    Example,
    Item,
    Lettering,
    Measured,
    Outcome,
    Routes,
    Run,
    SetStyle,
    called,
    plain,
    rule,
)
from ruleengine.inputs.looks import fonts_in, users_in
from ruleengine.testing import link, sketch

from ..text.colors import page_color
from ._shared import FAMILY, card, require, shared_fault

_PILL = {"traits": frozenset({"pill"}), "corner_radius": 12}
_FONTS = {"fonts": ["Helvetica"]}
_WORDS = {"terms": ["https"], "discouraged": ["fetch"]}


def _labelled_link(background: str | None) -> Diagram:
    lettering = Lettering((Run(Box(-18, -7, 36, 14), 12, background=background),))
    label = {"name": "orders", "label_box": Box(82, 13, 36, 14), "lettering": lettering}
    return sketch(
        link("a", "b", (40, 20), (160, 20), **label), a=(0, 0, 40, 40), b=(160, 0, 40, 40)
    )


@rule(
    "font-family",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(card(style={"font": "Comic Sans MS"}), _FONTS)],
    quiet=[Example(card(style={"font": "helvetica, sans-serif"}), _FONTS)],
)
def font_family(diagram: Diagram, *, fonts: tuple[str, ...] = ()) -> Iterator[Outcome]:
    """Text is set in a font that the house style does not allow.

    A font that is named inside a label's markup is reported, but `fix` does not change it.

    Cannot see: the font that a viewer substitutes for a missing one.

    Options:
        fonts: The allowed families, in any letter case, the preferred one first.
    """
    require(fonts, "fonts")
    allowed, used = {font.casefold() for font in fonts}, fonts_in(diagram)
    offending = [font for font in used if font.casefold() not in allowed]
    yield Measured("foreign_fonts", len(offending), of=len(used))
    for font in offending:
        edits = [
            SetStyle(user.id, "font", fonts[0])
            for user in used[font]
            if font.casefold() not in user.style.get("label-fonts", "").casefold().split(",")
        ]
        fault = f'"{font:.60}" is not a house font'
        yield shared_fault(fault, used[font], f"use {fonts[0]}", edits, font=font)


@rule(
    "label-background",
    severity="warning",
    family=FAMILY,
    fires=[_labelled_link(None)],
    quiet=[_labelled_link("#FFFFFF")],
)
def label_background(diagram: Diagram, routes: Routes) -> Iterator[Outcome]:
    """A link's label has no background, so its own line runs through the text.

    The format's default background counts. A label that is beside its line needs none.

    Cannot see: a separate shape that masks the line.
    """
    lines = dict(zip((each.id for each in routes.links), routes.lines, strict=True))
    labels: list[tuple[Item, str | None]] = [(each, each.id) for each in routes.links]
    labels += ((e, e.host) for e in diagram.elements if e.drawn and e.role == "text")
    judged = [(i, i.label_box, lines[on]) for i, on in labels if i.label_box and on in lines]
    struck = [
        item
        for item, box, line in judged
        if item.lettering.runs and not any(run.background for run in item.lettering.runs)
        if line.intersects(shapely.Polygon(box.corners))
    ]
    yield Measured("unmasked_labels", len(struck), of=len(judged))
    if struck:
        edits = [SetStyle(item.id, "label-background", page_color(diagram)) for item in struck]
        correction = f"give the labels the background {edits[0].value}"
        yield shared_fault("a line runs through its own label", struck, correction, edits)


@rule(
    "off-vocabulary",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(card(100, 24, name="Fetch orders", **_PILL), _WORDS)],
    quiet=[
        Example(card(100, 24, name="HTTPS", **_PILL), _WORDS),
        Example(card(name="Fetch orders"), _WORDS),
    ],
)
def off_vocabulary(
    diagram: Diagram,
    *,
    terms: tuple[str, ...] = (),
    discouraged: tuple[str, ...] = (),
    max_size: tuple[float, float] = (220, 60),
) -> Iterator[Outcome]:
    """The text in a pill is not in the house style's vocabulary.

    A pill is a small rounded tag. Letter case and line breaks are ignored.

    Cannot see: a rounded box that lacks the trait `pill`.

    Options:
        terms: The allowed texts.
        discouraged: If given, other text is reported only if it starts with one of these words.
        max_size: The width and height of the largest pill.
    """
    require(terms or discouraged, "vocabulary")
    known, unwanted = ({_folded(each) for each in words} for words in (terms, discouraged))
    used = users_in(diagram, lambda i: [_folded(i.name)] if _is_tag(i, max_size) else [])
    offending = [
        phrase
        for phrase in used
        if phrase not in known and (words := re.findall(r"\w+", phrase))
        if not unwanted or words[0] in unwanted
    ]
    yield Measured("off_vocabulary_phrases", len(offending), of=len(used))
    for phrase in offending:
        correction = f"reword {called(used[phrase][0])}"
        correction += f' with a term such as "{_nearest(phrase, terms)}"' if terms else ""
        yield shared_fault("a pill is off the vocabulary", used[phrase], correction, phrase=phrase)


def _folded(text: str) -> str:
    return plain(text).casefold()


def _nearest(phrase: str, terms: tuple[str, ...]) -> str:
    from difflib import get_close_matches

    return get_close_matches(phrase[:100], terms, n=1, cutoff=0)[0]


def _is_tag(item: Item, max_size: tuple[float, float]) -> bool:
    box = item.box if isinstance(item, Element) and item.name and "pill" in item.traits else None
    return box is not None and box.width <= max_size[0] and box.height <= max_size[1]
