"""Text as search terms, and the terms under which a store files a unit."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cq_client.core.types import Content

# A word in a unit's errors, or in its summary and tags, is filed apart, so that candidates can be asked for by field.
IN_ERROR = "!"
IN_HEADLINE = "^"

_LONGEST = 40
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"+#" else 32 for byte in range(256))
_SPELLINGS = {"c++": "cpp", "g++": "gpp", "c#": "csharp", "f#": "fsharp"}
_SYNONYMS = {
    "cant": "cannot",
    "postgresql": "postgres",
    "nodejs": "node",
    "golang": "go",
    "k8s": "kubernetes",
    "js": "javascript",
    "ts": "typescript",
    "sqlite3": "sqlite",
    "python3": "python",
    "configuration": "config",
}
_HUMPS = r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|\d+"
# Scripts that are written without spaces: Thai, kana and Han, and Hangul, which joins endings to its words.
_UNSPACED = (("\u0e00", "\u0eff"), ("\u3040", "\u9fff"), ("\uac00", "\ud7af"))


def index_terms(content: Content) -> Iterable[str]:
    """Each distinct term of a unit."""
    headline = term_set(f"{content['summary']} {tag_text(content)}")
    terms = term_set(f"{content['detail']} {action_of(content)}")
    terms.update(headline, map(IN_HEADLINE.__add__, headline))
    if content["errors"]:
        terms.update(map(IN_ERROR.__add__, term_set(" ".join(content["errors"]))))
    return terms


def tag_text(content: Content) -> str:
    return " ".join([*content["domains"], *content["languages"], *content["frameworks"]])


def action_of(content: Content) -> str:
    return " ".join([content["action"], *content["dead_ends"]])


def term_set(text: str) -> set[str]:
    return set(chain.from_iterable(map(_terms_of, _tokens(text))))


def term_list(text: str) -> list[str]:
    """The terms of a text in order, repeats included."""
    return list(chain.from_iterable(map(_terms_of, _tokens(text))))


def stem(word: str) -> str:
    """One form for `migrate`, `migrated` and `migrations`. It only has to be the same on both sides."""
    word = _SYNONYMS.get(word, word)
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")):
        word = word[:-3] + "y"
    elif word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    if word.endswith(("ing", "ion")) and len(word) > 6:
        word = word[:-3]
    elif word.endswith("ed") and len(word) > 4:
        word = word[:-2]
    return word[:-1] if len(word) > 3 and word[-1] in ("e", word[-2]) else word


def _tokens(text: str) -> list[bytes]:
    # Bytes, because their translate and split are several times faster than any regular expression.
    return text.encode(errors="replace").translate(_SEPARATORS, b"'").split()


@lru_cache(maxsize=1 << 17)
def _terms_of(token: bytes) -> tuple[str, ...]:
    """A camel-case name gives itself and its parts."""
    word = token.decode()
    if not word.isascii():
        return _terms_beyond_ascii(word)
    if not word.isalnum():
        plain = _SPELLINGS.get(word.lower().rstrip("0123456789"), word.replace("+", " ").replace("#", " "))
        return tuple(term_list(plain))
    whole = stem(word[:_LONGEST].lower())
    if word[1:].islower() or word.isupper() or word.isdigit() or not 1 < len(word) <= _LONGEST:
        return (whole,)
    return (whole, *(stem(part.lower()) for part in re.findall(_HUMPS, word)))


def _terms_beyond_ascii(word: str) -> tuple[str, ...]:
    """Accents and width are ignored. Unspaced scripts give each character and each pair of neighbours."""
    import unicodedata

    pieces = []
    previous = ""
    plain = "".join(c for c in unicodedata.normalize("NFKD", word) if not "\u0300" <= c <= "\u036f" and c != "\u2019")
    for character in unicodedata.normalize("NFC", plain):
        unspaced = any(first <= character <= last for first, last in _UNSPACED)
        if unicodedata.category(character)[0] not in "LMN":
            character, unspaced = " ", False
        pieces.append(f" {previous}{character} {character} " if unspaced else character)
        previous = character if unspaced else ""
    terms: list[str] = []
    for piece in "".join(pieces).split():
        terms += _terms_of(piece.encode()) if piece.isascii() else [piece.casefold()[:_LONGEST]]
    return tuple(terms)
