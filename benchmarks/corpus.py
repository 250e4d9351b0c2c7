"""Seeded units and queries of any number. Tags and words follow Zipf's law: the top tag is on a third of all units."""

import json
import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path
from typing import Any, TypedDict

from cq_client.core.confidence import BASELINE, CONFIRMATION, FLAG, replay


class TagQuery(TypedDict):
    domains: list[str]
    languages: list[str]
    frameworks: list[str]
    pattern: str


class Zipf:
    def __init__(self, items: Sequence[str]) -> None:
        self.items = items
        self._weights = list(accumulate(1 / rank for rank in range(1, len(items) + 1)))

    def draw(self, rng: random.Random, count: int) -> list[str]:
        return rng.choices(self.items, cum_weights=self._weights, k=count)

    def distinct(self, rng: random.Random, count: int) -> list[str]:
        drawn: dict[str, None] = {}
        while len(drawn) < count:
            drawn[self.draw(rng, 1)[0]] = None
        return list(drawn)


def _invented_words(count: int) -> list[str]:
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    return random.Random(0).sample(["".join(parts) for parts in product(syllables, repeat=3)], count)


_INVENTED = _invented_words(52_300)
_COMMON = "the a to is in of and it when with for not that on use fails set run file error version before after"
WORDS = Zipf(_COMMON.split() + _INVENTED[:50_000])
DOMAINS = Zipf(_INVENTED[50_000:52_000])
FRAMEWORKS = Zipf(_INVENTED[52_000:52_100])
PATTERNS = Zipf(_INVENTED[52_100:])
LANGUAGES = Zipf(["python", "typescript", "javascript", "go", "rust", "java", "ruby", "c", "shell", "sql"])

# {message} is what a failure always says; the other fields differ from run to run.
_FAILURES = (
    'Traceback (most recent call last):\n  File "/srv/{name}/main.py", line {line}, in <module>\n    run()\n'
    "RuntimeError: {message}",
    "npm error code ELIFECYCLE\nnpm error {message}\nnpm error A complete log of this run can be found in: {name}.log",
    "error: {message}\n  --> src/{name}.rs:{line}:9\n\nerror: could not compile `{name}` due to 1 previous error",
    "/srv/{name}/index.js:{line}\n\nTypeError: {message}\n    at main (/srv/{name}/index.js:{line}:11)",
    "{name}.c:{line}:5: error: {message}\nmake: *** [Makefile:{line}: all] Error 1",
    "fatal: {message}",
)


def failure_output(failure: str, rng: random.Random) -> str:
    """One run's output of the failure named `failure`."""
    fixed = random.Random(failure)
    message = " ".join(WORDS.draw(fixed, fixed.randint(5, 9)) + fixed.sample(WORDS.items, 2))
    return fixed.choice(_FAILURES).format(message=message, name=rng.choice(WORDS.items), line=rng.randint(1, 400))


def units(size: int, seed: int = 0, voted: bool = True) -> Iterator[dict[str, Any]]:
    """Units in upstream's shape. One in three carries an error. Unless `voted`, every confidence is 0.5."""
    rng = random.Random(seed)
    for number in range(size):
        votes = rng.choices([CONFIRMATION, FLAG], [4, 1], k=int(rng.expovariate(0.6)))
        words = WORDS.draw(rng, rng.randint(40, 90))
        errors = {"cq:errors": [failure_output(f"{seed}-{number}", rng)]} if number % 3 == 0 else {}
        yield {
            "id": f"ku_{rng.getrandbits(128):032x}",
            "domains": DOMAINS.distinct(rng, rng.choice([1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6])),
            "insight": {
                "summary": " ".join(words[:10]).capitalize(),
                "detail": " ".join(words[10:-14]).capitalize() + ".",
                "action": " ".join(words[-14:]).capitalize() + ".",
            },
            "context": _context(rng),
            "evidence": {"confidence": replay(BASELINE, votes) if voted else BASELINE},
            "extensions": errors,
        }


def _context(rng: random.Random) -> dict[str, Any]:
    return {
        "languages": LANGUAGES.distinct(rng, rng.choice([0, 1, 1, 2])),
        "frameworks": FRAMEWORKS.distinct(rng, rng.choice([0, 0, 1])),
        "pattern": PATTERNS.draw(rng, 1)[0] if rng.random() < 0.2 else "",
    }


def tag_queries(count: int, seed: int = 0) -> list[TagQuery]:
    """Mostly 1 to 4 domains, as agents ask; one in ten has 5 to 16."""
    rng = random.Random(f"tags-{seed}")
    queries: list[TagQuery] = []
    for number in range(count):
        domains = DOMAINS.distinct(rng, rng.randint(5, 16) if number % 10 == 9 else rng.randint(1, 4))
        context = _context(rng)
        queries.append(
            TagQuery(
                domains=domains,
                languages=context["languages"],
                frameworks=context["frameworks"],
                pattern=context["pattern"],
            )
        )
    return queries


def error_queries(count: int, size: int, seed: int = 0) -> list[str]:
    """Fresh outputs under some log lines: by turns of a failure that `units(size, seed)` holds, and of a new one."""
    rng = random.Random(f"errors-{seed}")
    outputs = []
    for number in range(count):
        failure = f"new-{number}" if number % 2 else f"{seed}-{rng.randrange(0, size, 3)}"
        log = "".join(f"==> {' '.join(WORDS.draw(rng, 5))}\n" for _ in range(rng.randint(2, 20)))
        outputs.append(log + failure_output(failure, rng) + "\n")
    return outputs


def corpus_file(folder: Path, size: int, seed: int = 0, voted: bool = True) -> Path:
    """`units` as JSON Lines, written on first use."""
    path = folder / f"units-{size}-{seed}-{'voted' if voted else 'equal'}.jsonl"
    if not path.exists():
        partial = path.with_suffix(".partial")
        with partial.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(unit) + "\n" for unit in units(size, seed, voted))
        partial.rename(path)
    return path
