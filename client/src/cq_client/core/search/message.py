"""A failure's message, taken apart into the words that the tool always prints and the names that this run filled in."""

from __future__ import annotations

import re
from functools import lru_cache

from cq_client.core.search.terms import stem, term_list
from cq_client.core.search.vocabulary import COMPLAINTS, FILLER, GENERIC, KNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

# What a token is.
WORD = "word"  # of the language of messages
LOOSE = "loose"  # a plain word that we do not know: the tool's, or somebody's name for something
CODE = "code"  # E0499, ENOENT, TypeError
NAME = "name"
BLANK = "blank"  # a number, an address or a place in a file: something stood here, and what it was is no matter

# Errors are wrapped from the outside in, `what was being done: what went wrong`, and explanations follow.
CAUSE = 1.0
WRAPPER = 0.45
EXPLANATION = 0.3

PATH = "/"  # in the shape of a name

_GENERIC_WORD = 0.35
_EXPLANATION_TOKENS = 24
_TOKEN = re.compile(
    r"(?<![\w>])(?:'[^']{0,200}+'|\"[^\"]{0,200}+\"|`[^`']{0,200}+[`'])(?!\w):?|\{[^{}]{0,200}+\}"
    r"|[^\s,()\[\]{}\"`=]++(?:\((?!s\))|=(?!=))?"
)
_CODE = re.compile(r"[A-Z]{1,6}-?\d{3,5}|E[A-Z]{4,}|ERR_\w+|SIG[A-Z]+")
_PLACE = re.compile(r"[\d<#+-]*\d[\w.:+%-]*|0x\w+|v\d[\w.-]*|\S+:\d+|<\w+>\S*|\S+://\S+|\S+@[\w.()-]+|REDACTED\S*")
_QUOTES = str.maketrans("\u2018\u2019“”«»", '\'\'""""')
_SHAPES = ("::", "<", "(", "./", "@/")
_OPERATORS = frozenset(["+", "-", "*", "/", "//", "**", "@", "^", "|", "&", "%", "<", ">", "<<", ">>"])
_PARTICIPLES = ("ed", "ble", "ly", "ive", "ous", "less")
_NUMBERED = frozenset(("status", "cod", "http", "signal", "return"))  # what follows these is a code


class Token:
    """`key` is equal for equal tokens; `terms` are what the token is searched by."""

    __slots__ = ("key", "kind", "nameable", "shape", "specific", "terms", "weight")

    def __init__(self, kind: str, key: str, terms: Sequence[str] = (), weight: float = 0.0) -> None:
        self.kind = kind
        self.key = key
        self.terms = terms
        self.weight = weight  # as a fixed word
        self.specific = 0.0  # how far it tells this failure from a mere "not found"
        self.nameable = True  # a complaint or a participle is nobody's name for anything
        self.shape: frozenset[str] = frozenset()  # of a name: its punctuation


class Message:
    """The tokens of a statement in order, each with the weight of its place in the statement."""

    __slots__ = ("cause", "entries", "first", "places", "strength", "weighty")

    def __init__(self, text: str, details: Sequence[str] = (), strength: float = 1.0) -> None:
        self.strength = strength
        clauses, explanation = _clauses(_bare(text))
        cause = max((number for number, clause in enumerate(clauses) if _says_something(clause)), default=0)
        self.entries = [
            (token, WRAPPER if number < cause else CAUSE) for number, clause in enumerate(clauses) for token in clause
        ]
        self.cause = [token.key for token, place in self.entries if token.weight and place == CAUSE]
        explanation += [token for detail in details for token, _ in _tokens(detail)]
        explanation = [token for token in explanation if token.weight or token.kind is NAME][:_EXPLANATION_TOKENS]
        self.entries += [(token, EXPLANATION * min(1.0, 6 / len(explanation))) for token in explanation]
        self.weighty = {token.key for token, _ in self.entries if token.weight}
        self.places: dict[str, float] = {}  # the best that each key has
        self.first: dict[str, int] = {}  # where it has that
        for position, (token, place) in enumerate(self.entries):
            if place > self.places.get(token.key, 0.0):
                self.places[token.key], self.first[token.key] = place, position


def _bare(text: str) -> str:
    """Without the place that Perl and PHP add at the end, and the quotes that a test runner puts around it all."""
    if " line " in text:
        text = re.sub(r" (?:at \S+|in \S+ on) line \d+(?:, <\w*> line \d+)?\.?$", "", text)
    return text[8:-1] if text.startswith(("error: '", 'error: "')) and text[7] == text[-1] not in text[8:-1] else text


def _clauses(text: str) -> tuple[list[list[Token]], list[Token]]:
    """The clauses of the first sentence, and the tokens of the rest."""
    clauses: list[list[Token]] = [[]]
    tokens = _tokens(text)
    for token, ending in tokens:
        clauses[-1].append(token)
        if ending and len(clauses[-1]) == 1 and token.kind is LOOSE:  # `sed:`, `tsc:`
            clauses[-1] = [_name(token.key)]
        if ending == "." and sum(map(_says_something, clauses)):
            break
        if ending:
            clauses.append([])
    if len(clauses) > 1 and len(clauses[-1]) == 1 and clauses[-1][0].kind is LOOSE:  # `undefined: total`
        clauses[-1] = [_name(clauses[-1][0].key)]
    return clauses, [token for token, _ in tokens]


def _says_something(clause: list[Token]) -> bool:
    return sum(token.kind in (WORD, LOOSE) and token.weight > 0 for token in clause) > 1


def _tokens(text: str) -> Iterator[tuple[Token, str]]:
    """Each token, and the `:` or `.` after it if that ends a clause or a sentence."""
    previous = ""
    text = text.replace(" (Caused by ", ": ").replace("; nested exception is ", ": ").replace(" (core dumped)", "")
    for piece in _TOKEN.findall(text if text.isascii() else text.translate(_QUOTES)):
        is_sentence = piece[0] in "'\"{" and " " in piece and " | " not in piece  # and no union of types
        if is_sentence and not COMPLAINTS.isdisjoint(_plain_words(piece)):
            yield from _tokens(piece.strip("'\"{}:"))  # one message quoted inside another
            continue
        tokens, ending = _read(piece)
        if piece[-1] == "=" and piece[0] == "-":  # an option is a name, and its value is no matter
            tokens = (_name(piece[:-1]), Token(BLANK, "="))
        elif piece[-1] == "=" or (previous == "=" and tokens[0].kind in (NAME, LOOSE)):  # `host='db'` is a setting
            tokens = (Token(BLANK, piece[-1]),)
        if previous in _NUMBERED and piece[:3].isdigit() and len(piece.rstrip(".:")) == 3:
            tokens = (Token(CODE, piece[:3], (piece[:3],), 1.0),)
        for token in tokens:
            previous = token.key
            yield token, ending if token is tokens[-1] else ""


def _plain_words(text: str) -> list[str]:
    return [word.strip("'\".,:;") for word in text.lower().split()]


@lru_cache(maxsize=8192)
def _read(piece: str) -> tuple[tuple[Token, ...], str]:
    if piece.endswith("..."):  # cut short, perhaps in the middle of a word
        return (Token(BLANK, ""),), "."
    ending = ":" if piece[-1] in ":;" else "." if piece[-1] in ".!?" else ""
    text = piece.rstrip(":;.!?")
    if ending and text in _OPERATORS:
        return (_operator(text),), ending
    if len(text) > 1 and text[0] in "'\"`{" and text[-1] in "'\"`}":
        inner = text.strip("'\"`{}")
        return (_code(inner) or (Token(BLANK, "") if _PLACE.fullmatch(inner) else _name(inner)),), ending
    text = text.strip("'*<" if text.count("<") != text.count(">") else "'*")
    parts = text.replace("'", "").split("-")
    if code := _code(text.rstrip("(")):
        return (code,), ending
    if all(part.isalpha() and (part[1:].islower() or part.isupper() or len(part) == 1) for part in parts):
        words = tuple(map(_word, parts))
        if len(words) == 1 or 2 * sum(word.kind is WORD for word in words) > len(words):
            return words, ending
    if not text.isascii() and text.replace("'", "").isalpha():
        return tuple(Token(LOOSE, term, (term,), 0.5) for term in term_list(text)), ending
    if _PLACE.fullmatch(text) or not any(map(str.isalpha, text)):
        return (Token(BLANK, ""),), ending
    return (_name(text),), ending


def _word(text: str) -> Token:
    terms = term_list(text)
    key = terms[0] if terms else ""
    if key in FILLER or len(key) < 2:
        return Token(WORD, key)
    is_grammar = text.lower() in COMPLAINTS or text.endswith(_PARTICIPLES)
    token = Token(WORD if key in KNOWN or is_grammar else LOOSE, key, terms, _GENERIC_WORD if key in GENERIC else 1.0)
    token.specific = float(key not in GENERIC)
    token.nameable = not is_grammar
    return token


def _operator(text: str) -> Token:
    token = Token(WORD, text, weight=1.0)
    token.specific, token.nameable = 1.0, False
    return token


def _code(text: str) -> Token | None:
    if _CODE.fullmatch(text) and text != "ERROR":
        return Token(CODE, text.lower(), term_list(text), 1.0)  # says no more than the words beside it
    path, _, last = text.replace("::", ".").replace("\\", ".").rpartition(".")
    is_class = last.isalnum() and last[0].isupper() and not last[1:].islower() and not last.isupper()
    if is_class and (last.endswith(("Error", "Exception")) or "err" in path.lower() or "exc" in path.lower()):
        terms = term_list(last)
        telling = sum(term not in GENERIC and term not in FILLER for term in terms[1:])
        token = Token(CODE, terms[0], terms, min(2.0, 0.4 + 0.6 * telling))
        token.specific = 0.5 * telling
        return token
    return None


def _name(text: str) -> Token:
    """Of a path only the last part counts: the folders are those of one machine."""
    text = text.replace("\\", "/")
    shape = {mark for mark in _SHAPES if mark in text.rstrip("()")}
    if text.startswith(("/", "~", "./", "../")) or text[1:3] == ":/":
        shape.add(PATH)
        text = text.rstrip("/").rpartition("/")[2]
    token = Token(NAME, stem(text.rstrip("(").lower()), [term for term in term_list(text) if not term.isdigit()])
    token.shape = frozenset(shape)
    return token
