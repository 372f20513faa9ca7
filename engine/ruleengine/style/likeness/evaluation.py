"""Leave-one-out: could each template have been made from the others? If not, there is a hole."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, get_args

from attrs import Factory, evolve, frozen

from ..._problems import Refused
from ..._wording import plain
from ...files.source import Source
from .library import Library
from .relabelling import relabel
from .score import compare
from .templates import Template
from .words import words

Verdict = Literal[
    "passed", "not-run", "model-failure", "validator-failure", "near-miss", "ceiling-limited"
]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Against = Literal["target", "corpus", "both"]

# These amounts are those of marianfoo/btp-drawio-skill, so that results can be compared.
_ALIASES, _TOPICS, _LABELS, _NEIGHBOURS = 6, 24, 18, 3
_LONGEST_ASKED, _LONGEST_LABEL = 260, 120
_ALLOWED_FALL = 0.05
_SAYS_NOTHING = re.compile(r"[\W\d_]*\Z|page[- ]?\d+\Z|.*%[0-9a-f]{2}%?.*%[0-9a-f]{2}", re.I)


class Brief(NamedTuple):
    """What a relabeller is told. It never sees the target."""

    request: str
    template: Template
    attempt: int
    """Counted from 1."""


Relabeller = Callable[[Brief], Mapping[str, str]]


@frozen(kw_only=True)
class Trial:
    """How near the library came to one target."""

    target: str
    verdict: Verdict
    request: str = ""
    template: str | None = None
    baseline: float | None = None
    """The untouched template against the target. Relabelling adds little to it."""
    score: float | None = None
    errors: int = 0
    attempts: int = 0
    replaced: Mapping[str, str] = Factory(dict)
    note: str = ""


@frozen
class LeaveOneOut:
    """Picks a template for each target's request, relabels it, fixes it, judges it and scores it.

    Args:
        against: The score is against the target, the best of the others, or the lower of both.
        hints: Choose among the target's three nearest templates. That uses the answer.
        keep_target: Leave the target among the choices, which tests retrieval alone.
        relabeller: Proposes new labels by old. Without one, templates are plainly copied.
        max_attempts: Only a near miss is tried again, and only with a relabeller.
        protected: Labels that are never replaced, beside the legend's and the house vocabulary.
    """

    library: Library
    min_score: float = 90
    retry_margin: float = 8
    against: Against = "target"
    hints: bool = True
    keep_target: bool = False
    relabeller: Relabeller | None = None
    max_attempts: int = 1
    stop_at_failure: bool = False
    protected: Collection[str] = ()

    def run(self, targets: Iterable[Template] | None = None) -> Iterator[Trial]:
        """A trial for each of these templates, by default all."""
        stopped = False
        for target in self.library.templates if targets is None else targets:
            if stopped:
                yield Trial(target=target.path, verdict="not-run", note="an earlier trial failed")
            else:
                yield (trial := self._trial(target))
                stopped = self.stop_at_failure and trial.verdict != "passed"

    def _trial(self, target: Template) -> Trial:
        best = Trial(target=target.path, verdict="not-run", request=request_for(target))
        if (template := self._choose(best.request, target)) is None:
            return evolve(best, note="no other template matches its request")
        blank = evolve(best, template=template.path, baseline=self._score(template, target))
        for attempt in range(1, max(1, self.max_attempts) + 1):
            made = self._attempt(blank, Brief(blank.request, template, attempt), target)
            best = evolve(max(made, best, key=_sort_key), attempts=attempt)
            if best.verdict != "near-miss" or not self.relabeller:
                break
        return best

    def _choose(self, request: str, target: Template) -> Template | None:
        from .retrieval import favoured_first

        hits = [hit for hit in self.library.search(request) if self._in_pool(hit.template, target)]
        if not self.hints:
            return hits[0].template if hits else None
        ranked = (each.template for each in self.library.rank(target.fingerprint))
        nearest = [each for each in ranked if self._in_pool(each, target)][:_NEIGHBOURS]
        hinted = favoured_first(
            [h for h in hits if h.template in nearest], lambda t: t is nearest[0]
        )
        return hinted[0].template if hinted else next(iter(nearest), None)

    def _in_pool(self, template: Template, target: Template) -> bool:
        return self.keep_target or template is not target

    def _attempt(self, blank: Trial, brief: Brief, target: Template) -> Trial:
        from ...fixing.loop import correct

        try:
            proposed = dict(self.relabeller(brief)) if self.relabeller else {}
        except Exception as error:
            return evolve(blank, verdict="model-failure", note=f"{type(error).__name__}: {error}")
        source, replaced = self._relabelled(brief.template, proposed, target)
        fixed = correct(self.library.engine, source)
        errors = sum(f.severity == "error" and f.gates for f in fixed.result.findings)
        errors += sum(report.crashed for report in fixed.result.reports)
        score = self._pass_score(self._template(Source(source.path, fixed.data)), target)
        verdict = self._verdict(score, errors)
        return evolve(blank, verdict=verdict, score=score, errors=errors, replaced=replaced)

    def _relabelled(
        self, template: Template, proposed: Mapping[str, str], target: Template
    ) -> tuple[Source, dict[str, str]]:
        """Each replacement stays only if it can be made and takes the copy no further away."""
        copy, kept = template, dict[str, str]()
        protected = self._protected(template) if proposed else set()
        for old, new in proposed.items():
            if len(new) > _LONGEST_LABEL or plain(old).casefold() in protected:
                continue
            try:
                data = relabel(template.source, kept | {old: new}, engine=self.library.engine)
            except Refused:
                continue
            changed = self._template(Source(template.path, data))
            if self._score(changed, target) >= self._score(copy, target) - _ALLOWED_FALL:
                copy, kept[old] = changed, new
        return copy.source, kept

    def _protected(self, template: Template) -> set[str]:
        diagrams = self.library.engine.read(template.source)
        legend = (e.name for diagram in diagrams for e in diagram.elements if "legend" in e.traits)
        labels = (*legend, *self.protected, *self.library.house.vocabulary)
        return {plain(label).casefold() for label in labels}

    def _template(self, source: Source) -> Template:
        return Template(source, self.library.fingerprint(source))

    def _score(self, made: Template, reference: Template) -> float:
        return compare(made.fingerprint, reference.fingerprint, self.library.house).score

    def _pass_score(self, made: Template, target: Template) -> float:
        scores = [] if self.against == "corpus" else [self._score(made, target)]
        if self.against != "target":
            pool = (each for each in self.library.templates if self._in_pool(each, target))
            scores.append(max(self._score(made, each) for each in pool))
        return min(scores)

    def _verdict(self, score: float, errors: int) -> Verdict:
        if errors:
            return "validator-failure"
        if score >= self.min_score:
            return "passed"
        return "near-miss" if score >= self.min_score - self.retry_margin else "ceiling-limited"


def _sort_key(trial: Trial) -> tuple[bool, bool, float]:
    return trial.score is not None, not trial.errors, trial.score or 0


def request_for(template: Template) -> str:
    """What someone who wanted this diagram might ask for."""
    known = template.metadata
    topics = sorted(set(words(" ".join((known.summary, *known.tags, *known.products)))))
    labels = [
        label
        for label in template.fingerprint.labels
        if len(label) <= _LONGEST_ASKED and not _SAYS_NOTHING.match(label)
    ]
    names = known.title, template.name, known.family, known.domain, known.level
    parts = *names, *known.aliases[:_ALIASES], *topics[:_TOPICS], *labels[:_LABELS]
    return ", ".join(filter(None, parts))
