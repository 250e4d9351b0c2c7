"""What a shell command line is for, and whether one that passed proves that another's failure is gone."""

from __future__ import annotations

import re

LONGEST = 4000  # characters of a command line that are looked at

_TOKEN = re.compile(
    r"""\d?[<>]&[\d-]|[\d&]?>>?|<+|[|&]+|[;\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&<>()])+""", re.S
)

# Programs that only look, move about or print; subcommands and options that do the same.
_LOOKING = {
    *("ls", "ll", "dir", "cat", "bat", "head", "tail", "less", "more", "grep", "egrep", "rg", "ag", "find", "fd"),
    *("tree", "wc", "sort", "uniq", "cut", "tr", "nl", "awk", "sed", "jq", "diff", "cmp", "stat", "file", "du", "df"),
    *("echo", "printf", "pwd", "cd", "pushd", "popd", "which", "whereis", "type", "command", "whoami", "id", "date"),
    *("uname", "ps", "pgrep", "lsof", "ss", "netstat", "printenv", "sleep", "true", "false", "test", "[", "[[", "set"),
    *("for", "done", "fi", "}", "exit", "readlink", "realpath", "xxd", "od", "man", "tee", "cq", "journalctl"),
    *("get-content", "get-childitem", "select-string", "select-object", "set-location", "write-host"),
}
_LOOKING_SUBCOMMANDS = {
    *("status", "log", "logs", "diff", "show", "blame", "grep", "ls", "list", "ls-files", "rev-parse", "reflog", "ps"),
    *("view", "info", "inspect", "describe", "freeze", "why", "version", "help", "search", "tree"),
}
_SETTING_UP = {"export", "source", ".", "unset", "nvm", "conda", "pyenv"}
# Words in front of the program that matters.
_WRAPPERS = {
    *("sudo", "time", "timeout", "gtimeout", "env", "nice", "nohup", "exec", "xargs", "npx", "bunx", "pnpx", "uvx"),
    *("if", "then", "else", "do", "while", "!", "{"),
}
_RUNNERS = {
    *(("uv", "run"), ("poetry", "run"), ("pipenv", "run"), ("pdm", "run"), ("hatch", "run"), ("bundle", "exec")),
    *(("pnpm", "exec"), ("pnpm", "dlx"), ("npm", "exec"), ("python", "-m"), ("uv", "pip")),
}
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_PROSE_OPTIONS = ("-m", "-am", "--message", "--title", "--body")
_SELECTING_OPTIONS = (
    "-k",
    "-t",
    "-p",
    "-g",
    "-c",
    "-e",
    "-run",
    "--filter",
    "--grep",
    "--test",
    "--package",
    "--tests",
)
_CHECKS = {"test", "pytest", "jest", "vitest", "rspec", "lint", "eslint", "check", "typecheck", "tsc", "mypy", "vet"}


class Call:
    """One program's run within a command line, without what merely launches it."""

    def __init__(self, words: list[str], writes: bool) -> None:
        self.words = words
        self.writes = writes
        bare = _unwrapped(words)
        self.program = _program(bare[0]) if bare else ""
        self.arguments = bare[1:]
        if self.program in _SCRIPT_RUNNERS and self.arguments[:1] == ["run"]:
            del self.arguments[0]
        # What it works on, each with the option in front of it, if any.
        self.operands = {
            operand: before if before.startswith("-") and "=" not in before else ""
            for before, word in zip(["", *self.arguments], self.arguments, strict=False)
            if not (word.startswith("-") or word.isdigit() or before in _PROSE_OPTIONS)
            and (operand := word.removeprefix("./").removesuffix("...").rstrip("/")) not in ("", ".")
        }

    def only_looks(self) -> bool:
        if self.program in _LOOKING:
            in_place = self.program == "sed" and any(word.startswith("-i") for word in self.arguments)
            return not (self.writes or in_place or "-delete" in self.arguments)
        subcommands = list(self.operands)[: 2 if self.program in ("docker", "gh") else 1]
        asks = not {"--help", "--version"}.isdisjoint(self.arguments) or self.arguments in (["-v"], ["-V"], ["-h"])
        return asks or not _LOOKING_SUBCOMMANDS.isdisjoint(subcommands)

    def only_checks(self) -> bool:
        names = {self.program, *(word.partition(":")[0] for word in list(self.operands)[:1])}
        fixes = any("fix" in word or word in ("--write", "-u") or "update" in word for word in self.arguments)
        return not (fixes or _CHECKS.isdisjoint(names))

    def proves(self, failed: Call, error: str) -> bool:
        """Whether this call, in passing, did all that the failed one was to do."""
        if self.program != failed.program:
            return False
        dropped = [word for word in failed.operands if word not in self.operands]
        added = [word for word in self.operands if word not in failed.operands]
        if "install" in failed.operands or "add" in failed.operands:  # another version or build of one package
            kept = [word for word in dropped if any(new.startswith(_package(word)) for new in added)]
            added = [word for word in added if not any(word.startswith(_package(old)) for old in kept)]
            dropped = [word for word in dropped if word not in kept]
            if dropped:
                return False
        wider = [word for word in added if any(old.startswith((word + "/", word + "::")) for old in dropped)]
        narrowing = [word for word in added if word not in wider and not self._configures(word, failed)]
        named = set(re.findall(r"[\w./-]*\w", error))
        return all(word.partition("::")[0] in named for word in narrowing) and all(
            self._includes(word, failed) for word in dropped
        )

    def _configures(self, word: str, failed: Call) -> bool:
        """The value of an option, as in `--index-url URL`, and no choice of less work."""
        option = self.operands[word]
        if option in _SELECTING_OPTIONS:
            return False
        is_setting = "=" in word or "://" in word
        return is_setting or (bool(option) and option not in failed.arguments and not _is_path(word))

    def _includes(self, word: str, failed: Call) -> bool:
        """Whether this call does the work that the failed one chose by `word`, as a whole suite runs one test."""
        option = failed.operands[word]
        if option in _SELECTING_OPTIONS:
            return option not in self.arguments and " " not in word and len(self.operands) < len(failed.operands)
        if not _is_path(word):
            return option.startswith("--") and option not in self.arguments
        paths = [path for path in self.operands if _is_path(path) or word.startswith(path + "/")]
        if paths:
            return any(word.startswith((path + "/", path + "::")) or _same_file(word, path) for path in paths)
        return self.only_checks() or bool(self.operands)


class Command:
    def __init__(self, line: str) -> None:
        self.line = line
        tokens = _tokens(line[:LONGEST])
        self.calls = _calls(tokens)
        self.work = [call for call in self.calls if not call.only_looks()]
        # In `make | tail` or `make; echo done`, the exit code is not make's.
        self.hides_exit_code = any(token in ("|", "|&", "||", ";", "\n", "&") for token in tokens)

    def culprit(self, error: str) -> Call | None:
        """The call that failed: the last that the error names at the start of a line, or else the last."""
        speakers = {_program(name) for name in re.findall(r"(?m)^(?:\S*sh: (?:line \d+: |\d+: )?)?([\w./-]+)", error)}
        named = [call for call in self.calls if call.program in speakers]
        work = [call for call in self.work if call.program not in _SETTING_UP]
        if named and not any(call in work for call in named):
            # A look that found nothing teaches nothing; a missing tool or an option that it lacks does.
            teaches = re.search(r"command not found|(?:illegal|invalid|unrecognized) option", error)
            return named[-1] if teaches else None
        return next(reversed([call for call in named if call in work] or work), None)


def _tokens(line: str) -> list[str]:
    """Words and operators. A here-document becomes one word, so that a script is known by its text."""
    line = line.replace("\\\n", " ").strip()
    tokens: list[str] = []
    while "<<" in line and (
        found := re.search(r"""(?s)(?<!\$\(cat )<<-? ?['"]?(\w+)['"]?([^\n]*)\n(.*?)(?:\n\s*\1\b|\Z)""", line)
    ):
        tokens += [*_TOKEN.findall(line[: found.start()]), f"'{found[3]}'"]
        line = found[2] + line[found.end() :]
    return tokens + _TOKEN.findall(line)


def _calls(tokens: list[str]) -> list[Call]:
    calls = []
    words: list[str] = []
    writes = False
    for before, token in zip(["", *tokens], [*tokens, ";"], strict=True):
        if token[0] in "|;\n()" or not token.strip("&"):
            if words and not words[0].startswith("#"):
                calls.append(Call(words, writes))
            words, writes = [], False
        elif before.lstrip("12&") in (">", ">>"):
            writes = writes or token != "/dev/null"
        elif not token.lstrip("0123456789&").startswith(("<", ">")):
            words.append(token.strip("'\""))
    return calls


def _unwrapped(words: list[str]) -> list[str]:
    start = 0
    while start < len(words):
        word = words[start]
        if (_program(word), *words[start + 1 : start + 2]) in _RUNNERS:
            start += 1 if words[start + 1] == "pip" else 2
        elif word in _WRAPPERS or "=" in word or (start and (word[:1] == "-" or word[:1].isdigit())):
            start += 1
        else:
            break
    return words[start:]


def _program(word: str) -> str:
    """`.venv/bin/python3.12` is `python`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return name.rstrip("0123456789.") if name.startswith(("python", "pip")) else name


def _package(word: str) -> str:
    return word[:1] + re.split(r"[=<>~@\[]", word[1:])[0]


def _is_path(word: str) -> bool:
    return " " not in word and ("/" in word or "::" in word or ("." in word and word.rpartition(".")[2].isalpha()))


def _same_file(one: str, other: str) -> bool:
    return one.endswith("/" + other) or other.endswith("/" + one)
