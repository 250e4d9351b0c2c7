"""A plain reference for the index, and the checks that every store runs against it."""

import random
from fractions import Fraction
from unittest import mock

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from cq_client.core import limits
from cq_client.core.index import layout, ranking
from cq_client.core.search.query import Query
from cq_client.core.search.terms import index_terms
from cq_client.core.units import new_unit

SHELVES = [1, 2, 70_000]
DOMAINS = [f"tag{number}" for number in range(20)] + ["größe", "c++", "two words", "it's", '"', "迁移", "🐍", "%s?"]
LANGUAGES = ["python", "Python", "go", "RUST", "tag1"]
FRAMEWORKS = ["django", "Django", "react", "python"]
PATTERNS = ["", "", "Retry", "retry", "cache"]
REPOSITORIES = ["", "", "", "", "example.com/a", "example.com/b"]
WORDS = ["alpha", "bravo", "cobalt", "delta", "ember", "fjord", "garnet", "harbor", "indigo", "jasper"]
CONFIDENCES = {
    "equal": lambda rng: 0.5,
    "zero": lambda rng: rng.choice([0.0, 0.0, 0.0, 0.1]),
    "few voted": lambda rng: 0.5 if rng.random() < 0.9 else rng.choice([0.35, 0.6, 1.0]),
    "steps": lambda rng: rng.randrange(21) / 20,
    "noisy": lambda rng: rng.choice([0.8, 0.7999999999999999, 0.7, 0.7000000000000001, 0.4]),
    "any": lambda rng: round(rng.random(), 6),
}

histories = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**32),
        "size": st.sampled_from([0, 1, 5, 40, 150, 700]),
        "confidences": st.sampled_from(sorted(CONFIDENCES)),
        "tag_count": st.sampled_from([2, 6, len(DOMAINS)]),
        # Small blocks and steps make a few hundred units take the paths that otherwise need tens of thousands.
        "block_slots": st.sampled_from([256, layout.BLOCK_SLOTS]),
        "listed": st.sampled_from([3, layout.LISTED]),
        "step": st.sampled_from([1, 4, ranking.STEP]),
    }
)
seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def make_unit(**fields):
    content = {"domains": ["tag0"], "summary": "", "detail": "", "action": "", "languages": [], "frameworks": []}
    content |= {"pattern": "", "errors": [], "dead_ends": [], "repository": "", "extensions": {}}
    return new_unit(content) | fields


def lowered(tags):
    return {tag.lower() for tag in tags}


def reference_by_tags(units, query):
    """The stated order, in exact arithmetic, by looking at every unit."""

    def score(unit):
        ours, theirs = lowered(query.domains), lowered(unit["domains"])
        matches = [
            lowered(query.languages) & lowered(unit["languages"]),
            lowered(query.frameworks) & lowered(unit["frameworks"]),
            query.pattern and query.pattern.lower() == unit["pattern"].lower(),
        ]
        jaccard = Fraction(len(ours & theirs), len(ours | theirs))
        relevance = Fraction(55, 100) * jaccard + Fraction(15, 100) * sum(map(bool, matches))
        return relevance * Fraction(f"{unit['confidence']:.10f}")

    candidates = [unit for unit in units if lowered(query.domains) & lowered(unit["domains"])]
    return sorted(candidates, key=lambda unit: (score(unit), unit["id"]), reverse=True)[: query.limit]


class History:
    """Random writes, applied to an index and to a dict alike."""

    def __init__(self, index, seed, confidences, tag_count):
        self.index = index
        self.rng = random.Random(seed)
        self.confidence = lambda: CONFIDENCES[confidences](self.rng)
        self.domains = DOMAINS[:tag_count]
        self.stored = {}
        self.terms = {}

    def skewed(self, choices, most):
        weights = [1 / rank for rank in range(1, len(choices) + 1)]
        return list(dict.fromkeys(self.rng.choices(choices, weights, k=self.rng.randint(1, most))))

    def tags(self):
        rng = self.rng
        domains = self.skewed(self.domains, 4) if rng.random() < 0.85 else rng.sample(DOMAINS, rng.randint(5, 16))
        return {
            "domains": [domain.title() if rng.random() < 0.2 else domain for domain in domains],
            "languages": rng.sample(LANGUAGES, rng.randrange(3)),
            "frameworks": rng.sample(FRAMEWORKS, rng.randrange(3)),
            "pattern": rng.choice(PATTERNS),
        }

    def add(self, keys):
        entries = []
        for key in keys:
            unit = make_unit(
                id=f"ku_{self.rng.getrandbits(128):032x}",
                confidence=self.confidence(),
                repository=self.rng.choice(REPOSITORIES),
                summary=" ".join(self.skewed(WORDS, 5)),
                **self.tags(),
            )
            entries.append((key, self.skewed(SHELVES, 1)[0], unit))
            self.stored[key] = entries[-1][1:]
            self.terms[key] = set(index_terms(unit))
        self.index.add(iter(entries))

    def change(self, size):
        rng = self.rng
        keys = range(2 * size + 2)
        removed = rng.sample(keys, size // 2)
        self.index.remove(iter(removed))
        self.stored = {key: row for key, row in self.stored.items() if key not in removed}
        if rng.random() < 0.2:
            shelf = rng.choice(SHELVES)
            self.index.clear(shelf)
            self.stored = {key: row for key, row in self.stored.items() if row[0] != shelf}
        self.add(rng.choices(keys, k=size // 3))  # new keys, replaced ones, and the same one twice
        for key in rng.sample(keys, min(size, 10)):
            confidence = self.confidence()
            self.index.rescore(key, confidence)
            if key in self.stored:
                self.stored[key][1]["confidence"] = confidence

    def check(self):
        rng = self.rng
        shelves = rng.sample(SHELVES, rng.choice([0, 1, 1, 2, 2, 3, 3]))
        repository = rng.choice(REPOSITORIES)
        hidden_share = rng.choice([0, 0, 0.2, 0.9])
        in_view = {key: unit for key, (shelf, unit) in self.stored.items() if shelf in shelves}
        loadable = {key: unit for key, unit in in_view.items() if rng.random() >= hidden_share}
        shown = {key: unit for key, unit in loadable.items() if unit["repository"] in ("", repository)}

        def load(keys):
            assert set(keys) <= set(in_view)
            return {key: loadable[key] for key in keys if key in loadable}

        view = self.index.view(shelves, load, repository)
        for _ in range(3):
            query = Query(limit=rng.choice([1, 5, 5, 50]), **self.tags())
            assert view.by_tags(query) == reference_by_tags(shown.values(), query)

        terms = sorted({*index_terms(make_unit(summary=" ".join(rng.sample(WORDS, 3)), domains=[])), "absent"})
        counts = {term: sum(term in self.terms[key] for key in in_view) for term in terms}
        assert view.size() == len(in_view)
        assert view.frequencies(terms) == counts

        def order(key):
            weight = sum((len(in_view) // counts[term]).bit_length() for term in self.terms[key].intersection(terms))
            return weight, round(shown[key]["confidence"], 10), shown[key]["id"]

        holders = sorted((key for key in shown if self.terms[key].intersection(terms)), key=order, reverse=True)
        assert view.with_terms(terms, 7) == [shown[key] for key in holders[:7]]


def check_history(index, seed, size, confidences, tag_count, block_slots, listed, step):
    """Whatever was written, in whatever order, every read equals the reference. Leaves the index empty."""
    with mock.patch.multiple(layout, BLOCK_SLOTS=block_slots, LISTED=listed), mock.patch.object(ranking, "STEP", step):
        history = History(index, seed, confidences, tag_count)
        try:
            history.add(range(size))
            history.check()
            for _ in range(2):
                history.change(size)
                history.check()
        finally:
            for shelf in SHELVES:
                index.clear(shelf)


def check_awkward_text(index):
    """Tags and words at their size limits, or that look like SQL, JSON or the index's own facets."""
    rng = random.Random(0)
    tags = ["unit:", "repository:", "domains:0", "a\nb", "\\", "{a,b}", "NULL", "1", "'); --", "%b", "IN ?", "\x01"]

    def wide(length):
        return "".join(chr(rng.randrange(0x20000, 0x2A000)) for _ in range(length))

    units = {key: make_unit(domains=[tag]) for key, tag in enumerate(tags)}
    units[99] = longest = make_unit(
        domains=[wide(limits.TAG) for _ in range(limits.TAGS)],
        pattern=wide(limits.PATTERN),
        repository=wide(limits.REPOSITORY),
        detail=wide(limits.DETAIL),
        action="".join(rng.choices("абвгдежзиклмнопрстуф", k=limits.ACTION)),
        errors=["".join(rng.choices("abcdef0123456789", k=limits.ERROR))],
    )
    for entry in [(key, 1, unit) for key, unit in units.items()] * 2:
        index.add([entry])
    view = index.view([1], lambda keys: {key: units[key] for key in keys}, longest["repository"])
    for unit in units.values():
        assert view.by_tags(Query(domains=unit["domains"], pattern=unit["pattern"])) == [unit]
    assert view.with_terms(index_terms(longest), 5) == [longest]
    assert view.by_tags(Query(domains=["\0", "\ud83d", "x" * 100_000])) == []
