"""Ranking templates for a request, by BM25 over their names, their metadata and their labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import log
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


class Index:
    """Each field is scored apart and the scores are added, so no field needs a boost."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self._templates = templates
        self._stem = cache(lambda word: stemmer("english").stemWord(word))
        self._fields = {
            name: _postings([Counter(self._terms(*texts(template))) for template in templates])
            for name, texts in _FIELDS.items()
        }

    def search(self, request: str) -> list[Hit]:
        """The templates that share a word with the request, best first, ties by path."""
        asked = dict(self._spelled_terms(request))
        scores = [0.0] * len(self._templates)
        matched: dict[int, dict[str, list[str]]] = {}
        for field, postings in self._fields.items():
            for term, spelling in asked.items():
                for row, weight in postings.get(term, {}).items():
                    scores[row] += weight
                    matched.setdefault(row, {}).setdefault(field, []).append(spelling)
        hits = [
            Hit(self._templates[row], round(scores[row], 3), tuple(map(_reason, fields.items())))
            for row, fields in matched.items()
        ]
        return sorted(hits, key=lambda hit: (-hit.score, hit.template.path))

    def _terms(self, *texts: str) -> Iterator[str]:
        return (term for text in texts for term, _ in self._spelled_terms(text))

    def _spelled_terms(self, text: str) -> Iterator[tuple[str, str]]:
        """Each word, and each two run together: a phrase then counts, and "dataflow" matches it."""
        own = words(text)
        for spelling in (*own, *map(" ".join, pairwise(own))):
            yield self._stem(spelling.replace(" ", "")), spelling


def favouring(hits: Sequence[Hit], favoured: Callable[[Template], bool]) -> list[Hit]:
    """The same hits, but a favoured one that nearly ties with the best comes first."""
    near = (hit for hit in hits if hit.score >= _NEAR_TIE * hits[0].score)
    first = next((hit for hit in near if favoured(hit.template)), None)
    return sorted(hits, key=lambda hit: hit is not first)


def _postings(documents: Sequence[Counter[str]]) -> dict[str, dict[int, float]]:
    """For each term, its BM25 weight in each document that holds it."""
    count, total = len(documents), sum(terms.total() for terms in documents)
    holders = Counter(term for terms in documents for term in terms)
    postings: dict[str, dict[int, float]] = {}
    for row, terms in enumerate(documents):
        damping = _K1 * (1 - _B + _B * terms.total() * count / max(total, 1))
        for term, uses in terms.items():
            rarity = log((count + 1) / (holders[term] + 0.5))
            postings.setdefault(term, {})[row] = rarity * uses * (_K1 + 1) / (uses + damping)
    return postings


def _reason(match: tuple[str, list[str]]) -> str:
    field, spellings = match
    single = [spelling for spelling in spellings if " " not in spelling]
    return f"{field}: {', '.join(single or spellings)}"
