"""How well a unit's prose answers the words of a question or of an error."""

from __future__ import annotations

from math import log

from cq_client.core.search.terms import IN_ERROR, IN_HEADLINE, action_of, tag_text, term_list, term_set
from cq_client.core.search.vocabulary import FILLER, GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Set

    from cq_client.core.index import Index
    from cq_client.core.types import Content, Unit

_MOST_TERMS = 48
_PRIOR_UNITS = 500  # a small store says little about which words are rare, so it is read as part of a larger one
_USUAL_HEADLINE = 24  # distinct terms
_USUAL_BODY = 45
_ENOUGH = 3.0  # rare words: a long query that shares this many with a unit need not share most of the rest


class Prose:
    """The terms of a unit, by field. `explained` are those in which the author describes the failure."""

    __slots__ = ("body", "errors", "explained", "headline", "summary", "tags")

    def __init__(self, content: Content) -> None:
        detail = term_set(content["detail"])
        self.summary = term_set(content["summary"])
        self.tags = term_set(tag_text(content))
        self.errors = term_set(" ".join(content["errors"]))
        self.headline = self.summary | self.tags
        self.explained = self.summary | detail
        self.body = detail | term_set(action_of(content))

    def has(self, term: str) -> bool:
        return term in self.headline or term in self.body or term in self.errors


class Wording:
    """The terms of a query, weighted by the emphasis that the query puts on each and by how rare it is."""

    def __init__(self, index: Index, emphasis: Mapping[str, float], is_output: bool = False) -> None:
        terms = [term for term in emphasis if term not in FILLER] or list(emphasis)
        terms = sorted(terms, key=lambda term: -emphasis[term])[: 2 * _MOST_TERMS]
        counts = index.frequencies([*terms, *(IN_ERROR + term for term in terms)])
        size = index.size() + _PRIOR_UNITS
        self._index = index
        self.weights: dict[str, float] = {}
        self._held: list[str] = []
        total = 0.0
        for term in terms:
            count = max(counts[term], counts[IN_ERROR + term])
            rarity = log(size / (count + (40 if term in GENERIC else 2))) / log(_PRIOR_UNITS / 2)
            weight = emphasis[term] * min(1.0, max(0.05, rarity))
            if count:
                self.weights[term] = weight
                self._held += [term] * bool(counts[term]) + [IN_ERROR + term] * (not counts[term])
            # A name that no unit has is one of this run's, and says nothing against any unit.
            total += weight * (1.0 if count else min(1.0, emphasis[term]) ** 4)
        self._needed = min(total, _ENOUGH + 0.3 * (total - _ENOUGH))
        # Output is matched to a unit's errors message by message, and one word is too little to know it by.
        self._in_errors = 0.2 if is_output else 0.6
        self._needed = max(self._needed, _ENOUGH * 0.7) if is_output else self._needed
        self._is_answerable = not is_output and all(counts[term] or counts[IN_ERROR + term] for term in terms)

    def candidates(self, limit: int) -> list[Unit]:
        """A word in the headline is filed twice, and so counts double."""
        terms = sorted(self._held, key=lambda term: -self.weights[term.removeprefix(IN_ERROR)])[: _MOST_TERMS // 2]
        return self._index.with_terms([*terms, *(IN_HEADLINE + term for term in terms)], limit) if terms else []

    def relevance(self, prose: Prose) -> float:
        """About the share of the query that the unit covers. A word counts for less in a long text, which has many."""
        in_headline = min(1.0, _USUAL_HEADLINE / (len(prose.headline) or 1))
        in_body = 0.7 * min(1.0, (_USUAL_BODY / (len(prose.body) or 1)) ** 0.5)
        covered = 0.0
        for term, weight in self.weights.items():
            if term in prose.headline:
                covered += weight * in_headline
            elif term in prose.body:
                covered += weight * in_body
            elif term in prose.errors:
                covered += weight * self._in_errors
        if not covered:
            return 0.0
        topic = prose.summary - FILLER
        focus = len(topic.intersection(self.weights)) / (len(topic) + 2)
        share = covered / self._needed * (0.9 + 0.3 * focus)
        has_all = self._is_answerable and all(map(prose.has, self.weights))
        return max(share, 0.45 + 0.5 * share) if has_all else share

    def weight_of(self, terms: Set[str]) -> float:
        """About how many rare words of the query are among `terms`."""
        return sum(weight for term, weight in self.weights.items() if term in terms)

    def shared_words(self, prose: Prose, source: str) -> list[str]:
        """The weightiest words that the unit has too, as `source`, the query's text, spells them."""
        terms = sorted(filter(prose.has, self.weights), key=lambda term: -self.weights[term])[:3]
        spellings = {term: word for word in reversed(source.split()) for term in term_list(word)}
        words = (spellings[term].strip("'\"`.,:;!?()[]{}") for term in terms if term in spellings)
        return list(dict.fromkeys(word[-30:] for word in words))
