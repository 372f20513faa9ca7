"""Ranking templates for a request, by BM25F over their names, their metadata and their labels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import log
from statistics import fmean
from typing import NamedTuple

from snowballstemmer import stemmer  # type: ignore[import-untyped]

from .templates import Template
from .words import words

# The usual constants of BM25: how soon repeats stop counting, and how much length counts against.
_K1, _B = 1.2, 0.75
_NEAR_TIE = 0.95
_FIELDS: dict[str, Callable[[Template], Iterable[str]]] = {
    "name": lambda template: template.names,
    "metadata": lambda template: (template.metadata.summary, *template.topics),
    "labels": lambda template: template.fingerprint.labels,
}


class Hit(NamedTuple):
    template: Template
    score: float
    reasons: tuple[str, ...]
    """For each field that matched, the words of the request that it holds."""


class SearchIndex:
    """Each field is normalised for its own length, and all weigh the same."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self._templates = templates
        # A stemmer holds its word while it works, so threads could not share one.
        self._stem = cache(lambda word: stemmer("english").stemWord(word))
        self._uses: dict[str, dict[int, dict[str, float]]] = {}
        """By term, template and field."""
        for field, texts in _FIELDS.items():
            documents = [Counter(self._terms(*texts(template))) for template in templates]
            mean_length = fmean(terms.total() for terms in documents)
            for row, terms in enumerate(documents):
                length = terms.total()
                for term, count in terms.items():
                    uses = count / (1 - _B + _B * length / mean_length)
                    self._uses.setdefault(term, {}).setdefault(row, {})[field] = uses

    def search(self, request: str) -> list[Hit]:
        """The templates that share a word with the request, best first, ties by path."""
        scores = defaultdict[int, float](float)
        matched = defaultdict[int, dict[str, list[str]]](dict)
        for term, spelling in dict(self._spelled_terms(request)).items():
            holders = self._uses.get(term, {})
            rarity = log((len(self._templates) + 1) / (len(holders) + 0.5))
            for row, by_field in holders.items():
                uses = sum(by_field.values())
                scores[row] += rarity * uses * (_K1 + 1) / (uses + _K1)
                for field in by_field:
                    matched[row].setdefault(field, []).append(spelling)
        hits = [
            Hit(self._templates[row], round(score, 3), tuple(map(_reason, matched[row].items())))
            for row, score in scores.items()
        ]
        return sorted(hits, key=lambda hit: (-hit.score, hit.template.path))

    def _terms(self, *texts: str) -> Iterator[str]:
        return (term for text in texts for term, _ in self._spelled_terms(text))

    def _spelled_terms(self, text: str) -> Iterator[tuple[str, str]]:
        """Each word, and each two run together: a phrase then counts, and "dataflow" matches it."""
        own = words(text)
        for spelling in (*own, *map(" ".join, pairwise(own))):
            yield self._stem(spelling.replace(" ", "")), spelling


def favoured_first(hits: Sequence[Hit], favoured: Callable[[Template], bool]) -> list[Hit]:
    """The same hits, but a favoured one that nearly ties with the best comes first."""
    near = (hit for hit in hits if hit.score >= _NEAR_TIE * hits[0].score)
    first = next((hit for hit in near if favoured(hit.template)), None)
    return sorted(hits, key=lambda hit: hit is not first)


def _reason(match: tuple[str, list[str]]) -> str:
    field, spellings = match
    single = [spelling for spelling in spellings if " " not in spelling]
    return f"{field}: {', '.join(single or spellings)}"
