"""A shell command line, split into the programs that it runs. It is read only to compare it, never to run it."""

from __future__ import annotations

import re

from cq_client.hooks.calls import Call, program_name
from cq_client.hooks.journal import digest

LONGEST = 4000  # characters of a command line that are looked at

_TOKEN = r"""(?s)\d?[<>]&[\d-]|[\d&]?>>?|<+|[|&]+|[;\n()]|(?>"(?>\\.|[^"\\])*+"|'[^']*+'|\\.|[^\s;|&<>()])++"""
_HERE_DOCUMENT = r"""(?s)<<-? ?['"]?([A-Za-z_]\w{0,40}+)['"]?([^\n]{0,300}+)\n(.*?)(?:\n\t*+\1\b|\Z)"""
_SETTING_UP = ("export", "source", ".", "unset", "nvm", "pyenv")


class Command:
    def __init__(self, line: str) -> None:
        self.line = line
        tokens = _tokens(without_documents(line)[:LONGEST].replace("\\\n", " ").strip())
        self.calls = _calls(tokens)
        self.work = [call for call in self.calls if not call.only_looks()]
        # In `make | tail` or `make; echo done`, the exit code is not make's.
        self.hides_exit_code = not {"|", "|&", "||", ";", "\n", "&"}.isdisjoint(tokens)

    def only_quotes(self, output: str, exit_code: int | None) -> bool:
        """Whether it only showed text, and did not fail at that. A failure in the text is then somebody else's."""
        if not self.calls or not all(call.only_shows() for call in self.calls) or (exit_code or 0) > 1:
            return False  # to `grep` and `diff`, 1 is an answer
        if exit_code == 0 and not self.hides_exit_code:
            return True
        own = ("fatal: ", "bash: ", "zsh:", "sh: ", "/bin/", *(f"{call.program}: " for call in self.calls))
        edges = output[:1000].split("\n")[:2] + output[-1000:].split("\n")[-3:]
        return not any(line.startswith(own) for line in edges)

    def culprit(self, error: str) -> Call | None:
        """The call that failed: the last that the error names at the start of a line, or else the last."""
        work = [call for call in self.work if call.program not in _SETTING_UP]
        if len(self.calls) == len(work) == 1:
            return work[0]
        speakers = {program_name(word.rstrip(":")) for line in error.split("\n") for word in _speakers(line)}
        named = [call for call in self.calls if call.program in speakers]
        if named and not any(call in work for call in named):
            # A look that found nothing teaches nothing; a missing tool or an option that it lacks does.
            if any(sign in error for sign in ("command not found", "illegal option", "invalid option")):
                return named[-1]
            if "\n" not in error:
                return None
        return next(reversed([call for call in named if call in work] or work), None)


def without_documents(line: str) -> str:
    """With a short name for the text of each here-document, by which the same script is still known."""
    if "<<" not in line:
        return line
    return re.sub(_HERE_DOCUMENT, lambda found: f" document-{digest(found[3])[:6]} {found[2]}", line)


def _speakers(line: str) -> list[str]:
    """The words that may name who complains: `make` in `make: ***`, and `jq` in `bash: line 1: jq: not found`."""
    words = line.split()
    return words[:5] if words and words[0].endswith(("sh:", "(eval):1:")) else words[:1]


def _tokens(line: str) -> list[str]:
    if line.replace(" ", "").replace("-", "").replace(".", "").replace("/", "").isalnum():
        return line.split()  # most lines, and compiling the pattern takes a millisecond
    tokens: list[str] = re.findall(_TOKEN, line)
    if len(tokens) == 3 and tokens[0].endswith("sh") and tokens[1] in ("-c", "-lc"):
        return re.findall(_TOKEN, tokens[2].strip("'\""))
    return tokens


def _calls(tokens: list[str]) -> list[Call]:
    calls: list[Call] = []
    words: list[str] = []
    writes, folder = False, ""
    for before, token in zip(["", *tokens], [*tokens, ";"], strict=True):
        if token[0] in "|;\n()" or not token.strip("&"):
            if words and not words[0].startswith("#"):
                calls.append(Call(words, writes, folder))
                folder = words[-1].rstrip("/").rpartition("/")[2].strip(".") if words[0] == "cd" else folder
            words, writes = [], False
        elif before.lstrip("12&") in (">", ">>"):
            writes = writes or token != "/dev/null"
        elif not token.lstrip("0123456789&").startswith(("<", ">")):
            words.append(token.strip("'\""))
    return calls
