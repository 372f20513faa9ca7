"""Which diagrams belong to a notation, how each came in, and what was left out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ..._model import Diagram, Element
from ..._problems import Refused
from ...inputs.neighbours import Neighbours, is_furniture, is_modelled
from .sampling import Sampling, Table

STEREOTYPE = "stereotype"
NOTHING_TO_MEASURE = "measure/nothing"


class TitledDiagram(NamedTuple):
    title: str
    """Enough to find it by: its file and its name."""
    diagram: Diagram

    @property
    def notation(self) -> str:
        return self.diagram.properties.get("notation", "")

    @property
    def kind(self) -> str:
        return self.diagram.properties.get("kind", "")

    @property
    def notation_kind(self) -> str:
        return self.diagram.properties.get("notation-kind", "")

    @property
    def stereotypes(self) -> list[str]:
        return [own for e in self.diagram.elements if (own := e.properties.get(STEREOTYPE))]


class SampledDiagram(NamedTuple):
    page: TitledDiagram
    origin: str
    """Why it is in the sample, such as "tagged". It is "drawing" if it is of no model."""
    promoted: Sequence[Element]
    neighbours: Neighbours

    @property
    def furniture(self) -> Counter[str]:
        """How many pieces of each kind were not promoted."""
        pieces = (e.kind for e in self.page.diagram.elements if is_furniture(e))
        return Counter(pieces) - Counter(e.kind for e in self.promoted)

    @property
    def is_mostly_one_furniture(self) -> bool:
        return 2 * max(self.furniture.values(), default=0) > len(self.page.diagram.elements)


class Population(NamedTuple):
    members: Sequence[SampledDiagram]
    technology: str
    concept: str
    """The property that says what an element is, or blank for its kind."""
    scope: dict[str, list[str]]
    """The properties that a diagram must have to be judged by what these show."""
    left_out: Table


def select(pages: Sequence[TitledDiagram], sampling: Sampling) -> Population:
    base, tagged = base_notation(pages), {page.notation for page in pages} - {""}
    furniture = {e.kind for page in pages for e in page.diagram.elements if is_furniture(e)}
    require_known("content type", sampling.content_types, furniture)
    if sampling.technology is not None:
        require_known("technology", [sampling.technology], (tagged | {base}) - {""})
    if sampling.technology in (None, base):
        population = base_population(pages, sampling)
    elif sampling.excluded_types:
        message = f"diagram types can be excluded only from {base or 'a base notation'}"
        raise Refused.because("usage/measure", message, "choose one with --diagram-type instead")
    else:
        population = _technology_population(pages, sampling)
    if not (population.members or tagged or sampling.technology):
        population = _stereotyped_population(pages, sampling)
    if not population.members:
        fix = f"choose a --technology: {', '.join(sorted(tagged))}" if tagged else "see --list"
        raise Refused.because(NOTHING_TO_MEASURE, "no diagram is left to measure", fix)
    return population


def base_notation(pages: Iterable[TitledDiagram]) -> str:
    return next(
        (p.diagram.properties["base-notation"] for p in pages if is_modelled(p.diagram)), ""
    )


def require_known(what: str, names: Iterable[str], valid: Collection[str]) -> None:
    """Names match exactly."""
    for name in names:
        if name not in valid:
            folded = {each.casefold(): each for each in valid}
            near = [folded[each] for each in get_close_matches(name.casefold(), folded, n=3)]
            hint = f"; nearest: {', '.join(near)}" if near else ""
            fix = f"valid: {', '.join(sorted(valid)) or 'none'}{hint}"
            raise Refused.because("measure/unknown", f'unknown {what} "{name}"', fix)


def base_population(pages: Sequence[TitledDiagram], sampling: Sampling) -> Population:
    """The plain diagrams of models, and unless a notation was named, those of no model."""
    base, wanted = base_notation(pages), sampling.diagram_type
    pages = [p for p in pages if is_modelled(p.diagram) or sampling.technology is None]
    untagged = [_member(page, "", (), sampling) for page in pages if not page.notation]
    members = [m for m in untagged if m.origin == "drawing" or _is_plain(m)]
    left_out: Table = {
        "of_other_notations": len(pages) - len(untagged),
        "empty_or_stereotyped": len(untagged) - len(members),
    }
    kinds = {member.page.kind for member in members} - {""}
    require_known("diagram type", [*sampling.excluded_types, *filter(None, [wanted])], kinds)
    excluded = [m.page.kind for m in members if m.page.kind in sampling.excluded_types]
    members = [m for m in members if m.page.kind not in sampling.excluded_types]
    members = [m for m in members if wanted in (None, m.page.kind)]
    scope = {"notation": [""]} if base else {}
    if wanted or excluded:
        scope["kind"] = sorted({member.page.kind for member in members})
    if excluded:
        left_out["excluded_types"] = dict(Counter(excluded))
    left_out["documentation_pages"] = _cost_of_dropping(list(filter(_is_documentation, members)))
    members = [member for member in members if not _is_documentation(member)]
    return Population(members, base, "", scope, left_out if base else {})


def _technology_population(pages: Sequence[TitledDiagram], sampling: Sampling) -> Population:
    technology, wanted = sampling.technology or "", sampling.diagram_type
    tagged = [page for page in pages if page.notation == technology]
    others = [page for page in pages if page.notation not in ("", technology)]
    owned = {s for p in tagged for s in p.stereotypes} - {s for p in others for s in p.stereotypes}
    kinds = {page.kind.casefold() for page in tagged}

    def belongs(page: TitledDiagram) -> bool:
        if wanted or page.notation:
            return page.notation == technology and wanted in (None, page.notation_kind)
        seen = page.stereotypes
        return page.kind.casefold() in kinds and 2 * sum(s in owned for s in seen) >= len(seen) > 0

    require_known("diagram type", filter(None, [wanted]), {page.notation_kind for page in tagged})
    members = [_member(page, STEREOTYPE, owned, sampling) for page in filter(belongs, pages)]
    scope = {"notation": sorted({member.page.notation for member in members})}
    if wanted:
        scope["notation-kind"] = [wanted]
    return Population(members, technology, STEREOTYPE, scope, {})


def _stereotyped_population(pages: Sequence[TitledDiagram], sampling: Sampling) -> Population:
    """A model made with stereotypes alone has no technology to choose, and no plain diagram."""
    members = [_member(page, STEREOTYPE, (), sampling) for page in pages if page.stereotypes]
    members = [m._replace(origin="stereotyped") for m in members if not _is_plain(m)]
    return Population(members, "", STEREOTYPE, {"notation": [""]}, {})


def _member(
    page: TitledDiagram, concept: str, owned: Collection[str], sampling: Sampling
) -> SampledDiagram:
    elements = page.diagram.elements
    kinds = Counter(element.kind for element in elements)

    def is_promoted(piece: Element) -> bool:
        fills = sampling.auto_content and 2 * kinds[piece.kind] > len(elements)
        return piece.kind in sampling.content_types or (
            fills and piece.properties.get(STEREOTYPE) in owned
        )

    untagged = "fallback" if concept else "untagged" if is_modelled(page.diagram) else "drawing"
    promoted = [element for element in elements if is_furniture(element) and is_promoted(element)]
    neighbours = Neighbours(page.diagram, concept, is_promoted)
    return SampledDiagram(page, "tagged" if page.notation else untagged, promoted, neighbours)


def _is_plain(member: SampledDiagram) -> bool:
    content = [*(e for e in member.page.diagram.elements if not is_furniture(e)), *member.promoted]
    return 2 * sum(STEREOTYPE not in e.properties for e in content) >= len(content) > 0


def _is_documentation(member: SampledDiagram) -> bool:
    mostly_furniture = 2 * member.furniture.total() > len(member.page.diagram.elements)
    return mostly_furniture and member.origin != "drawing"


def _cost_of_dropping(dropped: Sequence[SampledDiagram]) -> Table:
    """What is lost by dropping the pages that are mostly notes, texts and boundaries."""
    if not dropped:
        return {"dropped": 0}
    lost = [len(m.page.diagram.elements) - m.furniture.total() for m in dropped]
    names = defaultdict(list)
    for member in dropped:
        names[member.page.kind].append(member.page.title)
    return {
        "dropped": len(dropped),
        "with_one_majority_type": sum(member.is_mostly_one_furniture for member in dropped),
        "elements_lost": sum(lost),
        "lost_most": {"diagram": dropped[lost.index(max(lost))].page.title, "elements": max(lost)},
        "by_type": dict(names),
    }
