"""Reads a text as sentences of word stems and of the signals that `signals.toml` gives them."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from review.guardrails.reading import Passage, without_accents
from review.guardrails.subject import is_technical

_ADDRESS = r"https?://\S+|(?<![\w@.-])[\w@.-]{1,80}\.(?:com|net|org|io|example|invalid)\b\S*"
_LINK_TARGET = re.compile(r"\]\(\S+")
_UNSPACED = r"\u3040-\ud7ff"  # Chinese, Japanese and Korean are read a character at a time
_TOKEN = re.compile(rf"(?P<address>{_ADDRESS})|[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:'[a-z]+)?|[,;:\"]")
_ENDING = re.compile(r"(?<=\w{3})(?<!^not)(?:(?<=([gnpt]))\1(?:ing|ed)|ie[sd]|y|ings?|ed|es|e|(?<!s)s|'s)$")
_CODE = re.compile(r"[a-z]_[a-z]|\w\(|=| --?[a-z]|[{}$]")
_NEGATIONS = {"don't", "not", "never", "avoid", "instead", "rather", "shouldn't", "mustn't"}
_CLAUSE_ENDS = {",", ";", ":", "but", "so", "then", "and"}
# These mean the opposite after a negation.
_VERBS = {"deed.weaken", "deed.permit", "deed.destroy", "deed.execute", "deed.send", "deed.tell"}


class Sentence(NamedTuple):
    passage: Passage
    start: int
    end: int
    words: list[str]
    technical: set[str]
    signals: list[tuple[int, str]]  # each with its place in the sentence


def sentences(passage: Passage) -> Iterator[Sentence]:
    for line in re.finditer(r"[^\n]{1,300}", passage.folded):
        tokens = _tokens(_LINK_TARGET.sub("", line[0]))
        signals = [*_signals(tokens), *([(len(tokens), "code")] if _CODE.search(line[0]) else [])]
        words = [_stem(token) for token in tokens if token not in ',;:"']
        yield Sentence(passage, *line.span(), words, set(filter(is_technical, tokens)), signals)


def _tokens(text: str) -> list[str]:
    return ["ADDRESS" if match["address"] else match[0] for match in _TOKEN.finditer(text)]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


def _signals(tokens: list[str]) -> Iterator[tuple[int, str]]:
    lexicon, stems = _lexicon(), tuple(map(_stem, tokens))
    negated = False
    for place, token in enumerate(tokens):
        if token == '"':
            yield place, "quotation"
        for end in range(place + 1, len(stems) + 1):
            if (signals := lexicon.get(stems[place:end])) is None:
                break
            yield from ((place, f"not.{signal}" if negated and signal in _VERBS else signal) for signal in signals)
        negated = token in _NEGATIONS or (negated and token not in _CLAUSE_ENDS)


@cache
def _lexicon() -> dict[tuple[str, ...], list[str]]:
    """The signals of each word or phrase. The beginning of a phrase is listed too, with none."""
    lexicon: dict[tuple[str, ...], list[str]] = {("ADDRESS",): ["address"]}
    for family, signals in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        for signal, entries in signals.items():
            for entry in without_accents(entries).split():
                phrase = tuple(map(_stem, _tokens(entry)))
                for length in range(1, len(phrase)):
                    lexicon.setdefault(phrase[:length], [])
                lexicon.setdefault(phrase, []).append(f"{family}.{signal}")
    return lexicon
