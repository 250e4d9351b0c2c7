"""Whether a command was changed in a way that could be the fix, rather than respelled or made quieter."""

from __future__ import annotations

import re

from cq_client.hooks.calls import SELECTING_OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.hooks.commands import Command

_DISPLAY = r"-[vqxs]+|--(?:verbose|quiet|silent|tb|reporter|no-header|(?:no-)?color)\b.*|\d+s?|\.|--|run|timeout|time"
_NOT_KNOWN = r"(?i)not found|no such|not exist|unknown|unrecogni[sz]ed|invalid|unexpected arg|bad |can't open|no match"


def is_reworded(failed: Command, later: Command, error: str) -> bool:
    before, after = _words(failed), _words(later)
    dropped, added = before - after, after - before
    if any(not any(_is_respelling(old, new) for old in dropped) for new in added):
        return True
    refused = any(word.startswith("-") and word.partition("=")[0] in error for word in dropped)
    return refused and not added and not is_respelled(failed, later, error)


def is_respelled(failed: Command, later: Command, error: str) -> bool:
    """Whether `later` is the failed command with a misspelled word, which the error calls unknown, put right."""
    before, after = ([word for call in command.work for word in call.words] for command in (failed, later))
    changed = [(old, new) for old, new in zip(before, after, strict=False) if old != new]
    if len(changed) != 1 or not _is_respelling(*changed[0]):
        return False
    return any(changed[0][0] in line and re.search(_NOT_KNOWN, line) for line in error.split("\n"))


def _words(command: Command) -> set[str]:
    """A command's words, but for those that only choose what to run or how much to print."""
    words = set()
    for call in command.work or command.calls[:1]:
        for before, word in zip(["", *call.words], call.words, strict=False):
            chooses = call.only_checks() and not SELECTING_OPTIONS.isdisjoint((before, word))
            is_place = word in call.arguments and ("/" in word or "::" in word) and not before.startswith("--")
            is_prose = before in ("-m", "-am") and call.program == "git"
            if not (chooses or is_prose or (is_place and word[0] != "-") or re.fullmatch(_DISPLAY, word)):
                words.add(word)
    return words


def _is_respelling(old: str, new: str) -> bool:
    """Close in spelling, and not another version, amount or tool."""
    from difflib import SequenceMatcher

    if old.rstrip("3") == new.rstrip("3") or (new.endswith("/" + old.removeprefix("./")) and "." in old):
        return True
    same_numbers = re.findall(r"\d+", old) == re.findall(r"\d+", new)
    return same_numbers and len(old) > 4 and SequenceMatcher(None, old[:100], new[:100]).ratio() >= 0.85
