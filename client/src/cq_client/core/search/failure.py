"""Finding the lines of a command's output that state its failure."""

from __future__ import annotations

import re

from cq_client.core import limits
from cq_client.core.search import lines
from cq_client.core.search.logs import Log
from cq_client.core.search.terminal import plain_text, unprefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_STATEMENTS = 48  # read from one output
_STORED_STATEMENTS = 6
_DETAILS = 3
_DETAILS_WITHIN = 8  # lines
_LINE = 600
_BACKGROUND = 2  # statements

_SUCCESS = (
    r"(?:=+ )?\d+ passed(?!.*\b(?:failed|error))|OK(?: \(.*\))?$|(?:\[INFO\] )?BUILD SUCCESS|Build succeeded"
    r"|-- Build files have been written|\d+ passing |Result: PASS|ok +\t|100% tests passed|Passed! |\d+ files? changed"
    r"|Successfully installed |webpack .* compiled successfully|. built in \d|Apply complete!"
    r"|test result: ok|PASS$|Tests?:? +\d+ passed|\d+ \w+,(?: \d+ \w+,)? 0 failures(?!, [1-9]\d* err)|. fail 0"
)
_QUOTE = r" +(?:on \S+ line \d|\S+:\d+:\d+:$)"  # how a paragraph of quoted source begins
_FAILED_COUNT = r"\b[1-9]\d* (?:failed|failing|errors?\b|failures?)|\bFAIL|failures=|\] Error \d"


class Statement:
    """A line that states a failure, with the lines that continue it."""

    __slots__ = ("details", "lines", "message", "strength")

    def __init__(self, strength: float, number: int, line: str, start: int) -> None:
        self.strength = strength
        self.lines = {number: line}
        self.message = line[start:].strip()
        self.details: list[str] = []


def failure_excerpt(output: str, clean: Callable[[str], str] = str) -> str:
    """The lines that state the failure. `clean` sees the text whole, before any cut could split a secret."""
    text = plain_text(output).strip()
    for _ in range(8):  # until nothing changes, as dropping lines gives the others new neighbours
        excerpt = _excerpt(clean(text))
        if excerpt == text:
            break
        text = excerpt
    return excerpt


def states_failure(output: str, least: float = lines.LOGGED) -> bool:
    """Whether a command that exited 0 failed all the same, as `pytest | tail` can. `least` is how sure to be."""
    text = plain_text(output)
    if not (lines.may_state_failure(text) or (least < lines.LOGGED and lines.has_complaint(text[-2000:]))):
        return False
    text = "".join(text.split("\n```")[::2])  # a document quotes failures between fences
    return not ends_in_success(text) and any(found.strength >= least for found in statements_in(text))


def ends_in_success(text: str) -> bool:
    """Builds and test runs that pass may log errors on the way. Their last lines say that all went well."""
    for line in reversed(text[-2000:].rstrip().split("\n")[-10:]):
        line = unprefixed(line).strip()
        if lines.weigh(line)[0] >= lines.COMPLAINT:
            return False
        if re.match(_SUCCESS, line):
            return not re.search(_FAILED_COUNT, text[-20_000:])
    return False


def statements_in(text: str) -> list[Statement]:
    """The surest statements of a plain text, surest first and else in order. If there are none, its last words."""
    output = _Output(_without_history(text))
    found = output.statements()
    if found and found[0].strength >= lines.LOGGED:
        return found
    taken = {number for statement in found for number in statement.lines}
    return sorted(found + output.last_words(taken), key=lambda statement: -statement.strength)


def _without_history(text: str) -> str:
    """Commit messages and diffs only quote failures."""
    starts = [start for mark in ("\nAuthor: ", "\n+++ ") if (start := text.find(mark)) >= 0]
    if not starts or not ("commit " in text or "diff --git " in text):
        return text
    history = text[min(starts) :].split("\n")
    return "\n".join([text[: min(starts)], *(line for line in history if line[:1] not in " +-@")])


def _excerpt(text: str) -> str:
    kept: dict[int, str] = {}
    room = limits.ERROR + 1
    statements = statements_in(text)[:_STORED_STATEMENTS]
    for most in (2, 1 + _DETAILS + 1):  # each statement gets its first lines before any gets the rest
        for statement in statements:
            for number, line in list(statement.lines.items())[:most]:
                if number not in kept and len(line) < room:
                    kept[number] = line
                    room -= len(line) + 1
                elif number not in kept:
                    break
    chosen = [kept[number] for number in sorted(kept)] or [_shortened(text.strip().rpartition("\n")[2])]
    return "\n".join(chosen).strip()


def _shortened(line: str) -> str:
    """Without its middle, since wrapped errors end in their cause."""
    if len(line) <= _LINE:
        return line
    return f"{line[: _LINE // 2].rsplit(' ', 1)[0]} … {line[-_LINE // 2 + 3 :].split(' ', 1)[-1]}"


class _Output:
    def __init__(self, text: str) -> None:
        self._log = Log(text)
        self._raw = self._log.lines

    def _line(self, number: int) -> str:
        return _shortened(unprefixed(self._raw[number])) if number < len(self._raw) else ""

    def statements(self) -> list[Statement]:
        weighed = {}
        for number in self._log.distinct:
            strength, start = lines.weigh(self._line(number))
            if strength and not self._is_quoted_source(number):
                weighed[number] = (strength, start)
        routine = self._log.routine(weighed)
        # Errors that a program logs all along are background. A compiler's, each with its place, are not.
        background = [n for n in sorted(routine) if weighed[n][0] < lines.LABELLED and not _has_place(self._line(n))]
        if any(weighed[number][0] >= lines.COMPLAINT for number in weighed.keys() - routine):
            faint = {n: (min(weighed[n][0], lines.LAST_WORDS), weighed[n][1]) for n in background[:_BACKGROUND]}
            weighed = {number: weighed[number] for number in weighed.keys() - background} | faint
        ranked = sorted(weighed, key=lambda number: (-weighed[number][0], number in routine, number))
        causes = sum(strength == lines.ROOT_CAUSE for strength, _ in weighed.values())
        ranked[:causes] = reversed(ranked[:causes])  # a chain of causes ends in the root
        if len(ranked) > _STATEMENTS:
            ranked = self._varied(ranked, weighed)
        found: dict[str, Statement] = {}
        taken: set[int] = set()
        for number in ranked:
            if number not in taken:
                statement = self._statement(number, *weighed[number])
                taken.update(statement.lines)
                if statement.message:
                    found.setdefault(statement.message, statement)
        return list(found.values())

    def _varied(self, ranked: list[int], weighed: dict[int, tuple[float, int]]) -> list[int]:
        """Of too many statements, those that begin like no others; then the first and the last."""
        kinds: dict[tuple[str, ...], list[int]] = {}
        for number in ranked:
            opening = self._line(number)[weighed[number][1] :].split(None, 4)[:4]
            kinds.setdefault(tuple(filter(str.isalpha, opening)), []).append(number)
        varied = [numbers[0] for numbers in kinds.values()]
        if len(varied) > _STATEMENTS:
            equals = [number for number in varied if weighed[number][0] == weighed[varied[_STATEMENTS]][0]]
            dropped = set(equals[_STATEMENTS // 4 : -_STATEMENTS // 4])
            return [number for number in varied if number not in dropped][:_STATEMENTS]
        kept = {*varied, *ranked[: _STATEMENTS - len(varied)]}
        return [number for number in ranked if number in kept]

    def _is_quoted_source(self, number: int) -> bool:
        """A line that the next one underlines."""
        below = self._raw[number + 1].rstrip() if number + 1 < len(self._raw) else ""
        return below.endswith("^") and not self._line(number + 1).strip(" ^~") and ": " not in self._raw[number]

    def _statement(self, number: int, strength: float, start: int) -> Statement:
        head = self._line(number)
        statement = Statement(strength, number, head, start)
        unfinished = not statement.message or statement.message.endswith(":") or _is_heading(head)
        for following, line in self._lines_after(number, unfinished):
            text = _without_margin(line, head)
            is_cause = text.startswith("> " if head.startswith("* ") else "what():")  # as Gradle and C++ give it
            if unfinished or is_cause:
                statement.message = f"{statement.message.rstrip('.:')}: {text}".lstrip(": ")
                unfinished = (text.endswith(":") or " " not in text) and len(statement.lines) == 1
            elif len(statement.details) == _DETAILS or lines.weigh(text)[0] >= lines.LOGGED:
                break
            elif _indent(line) > _indent(head) or lines.is_advice(text) or text != line.strip():
                statement.details.append(text)
            else:
                break
            statement.lines[following] = line
        return statement

    def _lines_after(self, number: int, unfinished: bool) -> Iterator[tuple[int, str]]:
        """The lines with something to say, up to the end of the paragraph, or of the one after an indented quote."""
        after_quote = False
        for following in range(number + 1, min(number + 1 + _DETAILS_WITHIN, len(self._raw))):
            line = self._line(following)
            text = line.strip()
            is_quote_next = following == number + 1 and re.match(_QUOTE, self._line(following + 1))
            if not (text or unfinished or after_quote or is_quote_next):
                return
            after_quote = after_quote or bool(is_quote_next)
            if lines.is_clutter(line) and not (text.startswith("|") and "^ " in text):  # but a label under a caret
                continue
            if not (lines.is_routine(text) or lines.is_aftermath(text) or self._is_quoted_source(following)):
                yield following, f"  {text}" if after_quote else line
                unfinished = after_quote = False

    def last_words(self, taken: set[int]) -> list[Statement]:
        """Some tools fail without a word of complaint. What they said last is then the best guess."""
        found: list[Statement] = []
        last = self._log.distinct[:200]
        passed_over = taken | self._log.routine(last)
        for number in last:
            line = self._line(number)
            text = line.strip()
            if " " not in text or _indent(line) > 3 or number in passed_over or lines.is_clutter(line):
                continue
            if not (lines.is_routine(text) or lines.is_aftermath(text) or lines.is_advice(text)):
                found.append(Statement(lines.LAST_WORDS / (1 + len(found)), number, line, 0))
                if len(found) == _DETAILS:
                    break
        return found


def _is_heading(line: str) -> bool:
    """`2 validation errors for Order`: what they are follows."""
    return line.rpartition(" ")[0].endswith((" error for", " errors for"))


def _has_place(line: str) -> bool:
    return bool(re.search(r"(?:\.[a-z]+:\[?|^ +)\d+[:,]\d", line))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _without_margin(line: str, head: str) -> str:
    """Some tools start every line of one message with its label."""
    for margin in ("E ", "npm error", "npm ERR!", "[ERROR]"):
        if head.startswith(margin):
            return line.removeprefix(margin).strip()
    return line.strip()
