"""A profile drafted from diagrams, with the evidence for each of its figures."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from attrs import evolve

from ..._engine import Engine
from ..._model import Diagram
from ..._problems import Refused
from ...batch.project import Project
from ...files.source import Source
from ...inputs.looks import colors_in, fonts_in, stroke_widths_in
from ...output import toml
from ...output.terminal import counted
from .habits import learn_values_in_use
from .population import (
    NOTHING_TO_MEASURE,
    Population,
    TitledDiagram,
    base_notation,
    base_population,
    require_known,
    select,
)
from .sampling import Learned, Sampling, Table
from .sizes import common_prefix, learn_sizes
from .spacing import gives_a_gap, learn_gaps

Input = str | os.PathLike[str] | Diagram
_DEFAULTS = Sampling()


class Measurement(NamedTuple):
    description: str
    rules: Table
    """The options of each rule for which something was learnt."""
    evidence: Table

    def toml(self) -> str:
        """A profile that `run` takes as it is."""
        rules = {name: {"options": options} for name, options in self.rules.items()}
        profile = {"description": self.description, "rules": rules, "evidence": self.evidence}
        return toml.dumps(profile)


def measure(*inputs: Input, sampling: Sampling = _DEFAULTS, jobs: int | None = 1) -> Measurement:
    """Learn a house style from files, folders and diagrams. Nothing is written.

    Files are read in `jobs` processes; None for as many as the work repays.

    Raises:
        Refused: A file cannot be read, a name in `sampling` is unknown, or no diagram is left.
    """
    population = select(_pages(inputs, jobs), sampling)
    members = population.members
    neighbours, diagrams = [m.neighbours for m in members], [m.page.diagram for m in members]
    require_known(
        "endpoint", sampling.endpoints, {c for each in neighbours for c in each.concepts} - {""}
    )
    scope = _scope(population)
    search = {
        "rule": sampling.rule,
        "endpoints": list(sampling.endpoints),
        "min_overlap": sampling.min_overlap,
    }
    learned = {
        "off-palette": learn_values_in_use("colors", list(map(colors_in, diagrams)), sampling),
        "font-family": learn_values_in_use("fonts", list(map(fonts_in, diagrams)), sampling),
        "stroke-width": learn_values_in_use(
            "widths", list(map(stroke_widths_in, diagrams)), sampling
        ),
        "element-size": _with_scope(learn_sizes(neighbours, sampling), scope),
        "neighbour-gap": _with_scope(learn_gaps(members, sampling), scope | search),
    }
    if crowded := next((member for member in members if member.neighbours.caveat), None):
        message = f"{crowded.page.title}: {crowded.neighbours.caveat}"
        raise Refused.because(NOTHING_TO_MEASURE, message, "leave that diagram out")
    noun = f"{population.technology} diagram".strip()
    return Measurement(
        f"The house style of {counted(len(members), noun)}, as measured.",
        {name: each.options for name, each in learned.items() if each.options},
        {
            "population": _population_evidence(population, sampling),
            **{name: each.evidence for name, each in learned.items()},
        },
    )


def census(*inputs: Input, sampling: Sampling = _DEFAULTS, jobs: int | None = 1) -> Table:
    """How many diagrams of each type each notation has, and what the base notation leaves out."""
    pages = _pages(inputs, jobs)
    technologies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page in sorted(pages, key=lambda page: (page.notation, page.notation_kind)):
        if page.notation:
            technologies[page.notation][page.notation_kind] += 1
    plain = base_population(pages, evolve(sampling, technology=None, diagram_type=None))
    kinds = sorted(member.page.kind for member in plain.members if member.origin != "drawing")
    if base := base_notation(pages):
        technologies[base].update(kinds)
    return {
        "of_no_model": len(plain.members) - len(kinds),
        "technologies": {name: dict(counts) for name, counts in technologies.items()},
        **({"left_out": plain.left_out} if base else {}),
    }


def _pages(inputs: Sequence[Input], jobs: int | None) -> list[TitledDiagram]:
    """All or nothing: a style learnt from the files that happened to be readable would mislead."""
    pages = [TitledDiagram(each.name, each) for each in inputs if isinstance(each, Diagram)]
    paths = [os.fspath(each) for each in inputs if not isinstance(each, Diagram)]
    project = Project("default", jobs=jobs)
    targets = project.targets(paths) if paths else []
    pages += chain.from_iterable(project.each(targets, _read))
    if problems := project.problems(bool(pages)):
        raise Refused(*problems)
    return pages


def _read(engine: Engine, source: Source) -> list[TitledDiagram]:
    """A profile gets shared, so it names no folder."""
    file, diagrams = os.path.basename(source.path), engine.read(source)
    return [
        TitledDiagram(f"{file}: {each.name or index}", each) for index, each in enumerate(diagrams)
    ]


def _scope(population: Population) -> Table:
    """The options that make the rules look at what was measured, and at nothing else."""
    key = population.concept
    promoted = (element for member in population.members for element in member.promoted)
    content = sorted({element.properties.get(key) or element.kind for element in promoted})
    return {"concept": key, "content": content, "only": population.scope}


def _with_scope(learned: Learned, scope: Table) -> Learned:
    stated = {key: value for key, value in scope.items() if value}
    return learned._replace(options=learned.options and learned.options | stated)


def _population_evidence(population: Population, sampling: Sampling) -> Table:
    members = population.members
    origins = defaultdict(list)
    for member in members:
        origins[member.origin].append(member.page.title)
    furnished = [m for m in members if m.origin != "drawing" and m.is_mostly_one_furniture]
    account = {
        "diagrams": len(members),
        "technology": population.technology,
        "diagram_type": sampling.diagram_type,
        "stereotype_prefix": population.concept and common_prefix([m.neighbours for m in members]),
        "attributed": dict(origins),
        "promoted": dict(Counter(e.kind for member in members for e in member.promoted)),
        "mostly_one_furniture_type": furnished
        and {
            "diagrams": [member.page.title for member in furnished],
            "gave_no_gap": sum(not gives_a_gap(member, sampling) for member in furnished),
        },
        "left_out": population.left_out,
    }
    return {key: value for key, value in account.items() if value}
