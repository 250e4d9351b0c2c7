"""Whether two actions are one fix in other words. Taking two fixes for one loses a fix, so doubt means no."""

from __future__ import annotations

import re

from cq_client.core.search.terms import stem, term_list
from cq_client.core.search.vocabulary import FILLER, stems

# Words that any instruction has.
_INSTRUCTIONS = stems("""
    again all always call command else every execute explicit explicitly file flag give instead invoke make manually now
    once one only option own pass place provide put rather rerun retry run simply solution specify such sure through
    use via way
""")
_LIGHT = (FILLER | _INSTRUCTIONS) - stems("after before")
_SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in (
        "remove delete drop rm erase clear wipe",
        "upgrade update bump",
        "set add configure define declare assign",
        "increase raise",
        "decrease lower reduce",
        "directory folder dir",
        "create generate",
        "replace switch swap change",
        "check verify ensure confirm",
        "stop kill terminate",
        "iterate loop",
        "another different",
    )
    for word in group.split()
}
_OPPOSITES = (
    *(("enabl", "disabl"), ("upgrad", "downgrad"), ("increas", "decreas"), ("set", "remov"), ("set", "unset")),
    *(("instal", "uninstal"), ("instal", "remov"), ("tru", "fals"), ("befor", "after"), ("on", "off")),
    *(("start", "stop"), ("includ", "exclud"), ("upgrad", "pin")),
)
# From a word of refusal to the end of its clause, an action names what not to do.
_REFUSED = r"(?i)\b(?:instead of|rather than|not|never|don't|avoid|without|no longer)\b((?:[^,;.]|\.\w)*)"
_REPLACED = (
    r"(?i)\b(?:(?:replace|swap)\b(.{1,80}?)\b(?:with|by|for)|(?:switch|change|move|migrate) from\b(.{1,80}?)\bto)\b"
)
# What would be typed: flags, versions and numbers, paths, dotted and underscored names.
_LITERAL = r"(?<![\w-])--?[A-Za-z][\w-]*|[<>]=?(?= ?\d)|\w+(?:[._/:]+\w+)+|\b\w*\d\w*"


class _Fix:
    def __init__(self, action: str) -> None:
        refusals = re.findall(_REFUSED, action) + ["".join(groups) for groups in re.findall(_REPLACED, action)]
        advice = re.sub(_REFUSED, " ", re.sub(_REPLACED, " ", action))
        self.advised = _terms(advice)
        self.refused = _terms(" ".join(refusals)) - self.advised
        self.literals = {literal if literal[0] == "-" else literal.lower() for literal in re.findall(_LITERAL, advice)}
        self.typed = _terms(" ".join(self.literals))
        self.words = self.advised | self.refused

    def lacks(self, other: _Fix) -> set[str]:
        """The other's literals that are not here, even as the end of a longer name."""
        return {
            literal
            for literal in other.literals
            if not any(f".{own}".endswith(f".{literal}") or literal.endswith(f".{own}") for own in self.literals)
        }


def same_fix(ours: str, theirs: str) -> bool:
    one, other = _Fix(ours), _Fix(theirs)
    if (one.advised - _LIGHT) & other.refused or one.refused & (other.advised - _LIGHT):
        return False
    if (one.lacks(other) and other.lacks(one)) or swaps_a_word(ours, theirs):
        return False
    only_one, only_other = one.advised - other.words, other.advised - one.words
    if any({a, b} & only_one and {a, b} & only_other for a, b in _OPPOSITES):
        return False

    def weight(terms: set[str]) -> float:
        return sum(1.5 if term in one.typed or term in other.typed else 1.0 for term in terms - _LIGHT)

    shared = weight(one.advised & other.advised) + weight(one.refused & other.refused)
    less, more = sorted((weight(only_one), weight(only_other)))
    return shared > 0 and shared >= 2.0 * less + 0.6 * more


def swaps_a_word(ours: str, theirs: str) -> bool:
    """Whether two texts are one sentence with another word in some spot. That word is then the point of each."""
    one, other = _sequence(ours.lower()), _sequence(theirs.lower())
    if len(one) == len(other):
        changed = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
        if changed and len(changed) <= max(2, len(one) / 3):
            return any(not _LIGHT.issuperset(pair) for pair in changed)
    return not _spots(one, other).isdisjoint(_spots(other, one))


def _spots(ours: list[str], theirs: list[str]) -> set[tuple[str, str]]:
    """The neighbours of each word that only we have."""
    held = _LIGHT.union(theirs)
    triples = zip(["", *ours], ours, [*ours[1:], ""], strict=False)
    return {
        (before, after) for before, word, after in triples if word not in held and not {before, after} <= _LIGHT | {""}
    }


def _sequence(text: str) -> list[str]:
    return [_SYNONYMS.get(term, term) for term in term_list(text)]


def _terms(text: str) -> set[str]:
    return set(_sequence(text))
