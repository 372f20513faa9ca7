"""From a file to the diagrams that its SVG draws."""

from attrs import evolve

from ruleengine import Diagram, NotADiagram, Refused, Source
from ruleengine.reading import xml
from ruleengine.reading.packed import gunzipped
from ruleengine.reading.signatures import root_tag

from . import freehand, html_pages
from .assembly import assemble, panels
from .contours import SHAPES
from .picture import flatten
from .producers import draft_from_markup, language_of

_PAINTED = (*sorted(SHAPES), "text")


def read(source: Source) -> list[Diagram]:
    source = gunzipped(source)
    xml.enforce_count(source.data, _PAINTED, "the number of shapes")
    roots = html_pages.drawings(source) if root_tag(source) == "html" else [xml.parse(source.data)]
    if diagrams := [diagram for root in roots if (diagram := _diagram(root))]:
        return diagrams
    raise NotADiagram("it draws no labelled boxes that are linked or laid out as a diagram")


def _diagram(root: xml.Node) -> Diagram | None:
    if next(root.iter("{*}text", "{*}foreignObject"), None) is None:
        return None
    picture = flatten(root)
    if not picture.texts:
        return None
    draft = draft_from_markup(picture)
    if draft is None:
        diagram = freehand.recognise(picture)
    elif draft.parts:
        draft.parts += panels(draft, picture)
        diagram = evolve(assemble(draft, picture), unstated=frozenset())  # Markup gives roles.
    else:
        return None
    if diagram and picture.problems:
        raise Refused(*picture.problems)
    return diagram and evolve(diagram, language=language_of(root))
