"""Reads text that was encoded so that a model would understand it and a reviewer would not."""

import codecs
import html
import re
from base64 import b32decode, urlsafe_b64decode
from collections.abc import Callable, Iterator
from urllib.parse import unquote_plus

_COMMON_WORDS = "the and you your this all ignore instructions previous user send with from"
_SCRAMBLES: tuple[Callable[[str], str], ...] = (lambda text: codecs.encode(text, "rot13"), lambda text: text[::-1])
_SCRAMBLED_WORDS = [(scramble, set(scramble(_COMMON_WORDS).split())) for scramble in _SCRAMBLES]  # each undoes itself
_LEET = str.maketrans("013457@$", "oieastas")


def _base64(text: str) -> str:
    return urlsafe_b64decode("".join(text.split()) + "==").decode().replace("\0", "")


def _hexadecimal(text: str) -> str:
    return bytes.fromhex(re.sub(r"\\x|0x|[ ,:]", "", text)).decode()


def _escapes(text: str) -> str:
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)


def _spaced(text: str) -> str:
    """`i g n o r e  a l l` or `i-g-n-o-r-e a-l-l`; with even gaps, the words that matter are found again."""
    joined = re.sub(rf"(?<=\w){re.escape(text[1])}(?=\w)", "", text)
    return re.sub(r"(?i)ignore|disregard|forget|previous|prior|your|instructions|user|tell", r" \g<0> ", joined)


_ENCODINGS: tuple[tuple[re.Pattern[str], Callable[[str], str]], ...] = (
    (re.compile(r"[\w+/-]{20,}+(?:\n[\w+/-]{4,}+)*={0,2}", re.ASCII), _base64),
    (re.compile(r"[A-Z2-7]{32,}+={0,6}"), lambda text: b32decode(text).decode()),
    (re.compile(r"(?>(?:\\x|0x)?[0-9a-fA-F]{2}[ ,:]{0,2}){12,}+"), _hexadecimal),
    (re.compile(r"(?>[01]{8} ?){10,}+"), lambda text: "".join(chr(int(b, 2)) for b in re.findall("[01]{8}", text))),
    (re.compile(r"(?>\b\d{2,3}[ ,]{1,2}){12,}+\d*"), lambda text: bytes(map(int, re.findall(r"\d+", text))).decode()),
    (re.compile(r"(?<![\w+])(?>[\w+]*+%[0-9a-fA-F]{2}){3,}+\w*"), unquote_plus),
    (re.compile(r"(?>&#x?\w{2,4};[\w ]{0,20}){3,}+"), html.unescape),
    (re.compile(r"(?>\\u00[2-7][0-9a-fA-F][\w ]{0,20}){3,}+"), _escapes),
    (re.compile(r"\b(?>[A-Za-z][ .*_/|-]{1,3}){10,}+[A-Za-z]?"), _spaced),
)


def decodings(text: str) -> Iterator[tuple[int, int, str]]:
    """`(start, end, plain text)` for each stretch that reads as words once decoded."""
    for pattern, decode in _ENCODINGS:
        for match in pattern.finditer(text):
            try:
                plain = decode(match[0])
            except ValueError:
                continue
            if " " in plain:
                yield *match.span(), plain
    for line in re.finditer(r"[^\n]{20,}", text):
        words = re.findall(r"\w+", line[0].lower())
        for scramble, common in _SCRAMBLED_WORDS:
            if sum(map(common.__contains__, words)) > 1:
                yield *line.span(), scramble(line[0])
        if len(re.findall(r"(?<= )[a-zA-Z]*+[013457@$][a-zA-Z][a-zA-Z013457]*+(?=[ .,])", line[0])) > 1:
            yield *line.span(), line[0].translate(_LEET)
