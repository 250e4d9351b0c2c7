"""One program's run: what it is for, and whether its passing proves that another run's failure is gone."""

from __future__ import annotations

import re

# Programs that only look, move about or print, and subcommands that do the same.
_LOOKING = {
    *("ls", "ll", "dir", "cat", "bat", "head", "tail", "less", "more", "grep", "egrep", "rg", "ag", "find", "fd"),
    *("tree", "wc", "sort", "uniq", "cut", "tr", "nl", "awk", "sed", "jq", "diff", "cmp", "stat", "file", "du", "df"),
    *("echo", "printf", "pwd", "cd", "pushd", "popd", "which", "whereis", "type", "command", "whoami", "id", "date"),
    *("uname", "ps", "pgrep", "lsof", "ss", "netstat", "printenv", "sleep", "true", "false", "test", "[", "[[", "set"),
    *("for", "done", "fi", "}", "exit", "readlink", "realpath", "xxd", "od", "man", "tee", "cq", "journalctl", ""),
    *("get-content", "get-childitem", "select-string", "select-object", "set-location", "write-host"),
    *("ack", "fgrep", "zgrep", "zcat", "tac", "strings", "column", "yq", "read", "pydoc", "perldoc", "ri"),
}
_LOOKING_SUBCOMMANDS = {
    *("status", "log", "logs", "diff", "show", "blame", "grep", "ls", "list", "ls-files", "rev-parse", "reflog", "ps"),
    *("view", "info", "inspect", "describe", "freeze", "why", "version", "help", "search", "tree", "images"),
    "shortlog",
}
_ASKING = {"--help", "--version", "--explain"}
_CHECKS = {
    *("test", "tests", "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "lint", "eslint"),
    *("check", "typecheck", "type-check", "tsc", "mypy", "pyright", "vet", "clippy"),
}
# Words in front of the program that matters.
_WRAPPERS = {
    *("sudo", "time", "timeout", "gtimeout", "env", "nice", "nohup", "exec", "xargs", "npx", "bunx", "pnpx", "uvx"),
    *("bash", "sh", "zsh", "xvfb-run", "if", "then", "else", "do", "while", "!", "{"),
}
_RUNNERS = {
    *(("uv", "run"), ("poetry", "run"), ("pipenv", "run"), ("pdm", "run"), ("hatch", "run"), ("bundle", "exec")),
    *(("npm", "exec"), ("npm", "dlx"), ("python", "-m")),
}
_SAME_PROGRAM = {"pnpm": "npm", "yarn": "npm", "bun": "npm", "apt-get": "apt", "gradlew": "gradle", "mvnw": "mvn"}
# Tools of which one may do the job that another failed at.
_ALTERNATIVES = (
    {"curl", "wget"},
    {"docker", "podman", "nerdctl"},
    {"pip", "pipx", "uv", "poetry", "conda", "mamba", "micromamba"},
    {"ts-node", "tsx", "deno"},
    {"cc", "c++", "gcc", "g++", "clang", "clang++"},
    {"unzip", "7z", "tar", "gtar", "bsdtar", "zipfile"},
    {"sed", "gsed"},
    {"make", "gmake"},
    {"terraform", "tofu"},
    {"scp", "rsync"},
)
# Options whose values label or locate the work, and do not choose it.
_LABELS = ("-m", "-am", "-C", "--message", "--title", "--body", "--name", "--tag")
_DOCKER_LABELS = (*_LABELS, "-t", "-e", "-p", "-v")
SELECTING_OPTIONS = {
    *("-k", "-t", "-p", "-g", "-c", "-e", "-run", "--filter", "--grep", "--test", "--tests", "--package"),
    *("--testNamePattern", "--testPathPattern", "--workspace", "-w"),
}


class Call:
    def __init__(self, words: list[str], writes: bool, folder: str) -> None:
        self.words = words
        self.writes = writes  # to a file, by redirection
        self.folder = folder  # the name of the folder that the command line changed to first, if any
        self.program, self.arguments = _launched(words)
        labels = _DOCKER_LABELS if self.program == "docker" else _LABELS
        # What it works on, each with the option in front of it, if any.
        self.operands = {
            operand: before if before.startswith("-") and "=" not in before and before != "--" else ""
            for before, word in zip(["", *self.arguments], self.arguments, strict=False)
            if not (word.startswith(("-", "+")) or word.isdigit() or before in labels)
            and (operand := word.removeprefix("./").removesuffix("...").rstrip("/")) not in ("", ".")
        }
        if len(self.operands) > 1:
            self.operands.pop("clean", None)  # `mvn clean test` is still `mvn test`
        self.subcommand = next(iter(self.operands), "")

    def only_looks(self) -> bool:
        if self.program in _LOOKING:
            in_place = self.program == "sed" and any(word.startswith("-i") for word in self.arguments)
            return not (self.writes or in_place or "-delete" in self.arguments)
        subcommands = list(self.operands)[: 2 if self.program in ("docker", "gh") else 1]
        asks = not _ASKING.isdisjoint(self.arguments) or self.arguments in (["-v"], ["-V"], ["-h"])
        lists = self.program == "git" and list(self.operands) in (["branch"], ["remote"], ["tag"], ["stash", "list"])
        return asks or lists or not _LOOKING_SUBCOMMANDS.isdisjoint(subcommands)

    def only_shows(self) -> bool:
        """Files, history or help; not the state or the logs of something that runs."""
        return self.only_looks() and (
            self.program in _LOOKING or self.program == "git" or not _ASKING.isdisjoint(self.arguments[:1])
        )

    def only_checks(self) -> bool:
        fixes = any(word in ("--fix", "--write", "-u") or word.endswith(":fix") for word in self.arguments)
        updates = any(word.startswith("--") and "update" in word for word in self.arguments)
        return not (fixes or updates or _CHECKS.isdisjoint((self.program, self.subcommand.partition(":")[0])))

    def proves(self, failed: Call, error: str) -> bool:
        """Whether this call, in passing, did all that the failed one was to do, or the part that `error` names."""
        if self.folder and failed.folder and self.folder != failed.folder:
            return False
        if self.program != failed.program:
            return self._stands_in_for(failed)
        if self.program in ("cargo", "go") and failed.subcommand in ("check", "build") and len(self.operands) == 1:
            return self.subcommand in (failed.subcommand, "build", "test", "run")  # which compile it all first
        dropped = [word for word in failed.operands if word not in self.operands]
        added = [word for word in self.operands if word not in failed.operands]
        if failed.subcommand in ("install", "add") and dropped:  # another version or build of the same package
            return all(any(new.startswith(_package(old)) for new in added) for old in dropped)
        narrowing = [
            word
            for word in added
            if not (self._configures(word, failed) or any(_contains(word, old) for old in dropped))
        ]
        return all(self._includes(word, failed) for word in dropped) and all(
            _is_named(word, error) or self.subcommand in ("push", "pull") for word in narrowing
        )

    def _stands_in_for(self, failed: Call) -> bool:
        """Another tool of the kind, on the same things. Compiling alone does not show that they link."""
        is_alternative = any(self.program in tools and failed.program in tools for tools in _ALTERNATIVES)
        only_compiles = self.operands.get(failed.subcommand) == "-c" != failed.operands[failed.subcommand]
        return is_alternative and failed.operands.keys() <= self.operands.keys() and not only_compiles

    def _configures(self, word: str, failed: Call) -> bool:
        """The value of an option, as in `--index-url URL`, and no choice of less work."""
        option = self.operands[word]
        if option in SELECTING_OPTIONS:
            return False
        if self.program in ("make", "cmake") and "=" in word:
            return True
        if option.startswith("--") and not self.only_checks():
            return option not in failed.arguments or option in failed.operands.values()
        return bool(option) and option not in failed.arguments and not _is_path(word) and word != self.subcommand

    def _includes(self, word: str, failed: Call) -> bool:
        """Whether this call does the work that the failed one chose by `word`, as a whole suite runs one test."""
        option = failed.operands[word]
        if option in SELECTING_OPTIONS:
            return option not in self.arguments and self.only_checks()
        if option.startswith("--") and word != failed.subcommand and not self.only_checks():
            return True
        if any(_contains(path, word) or _contains(word, path) for path in self.operands):  # a part must be named
            return True
        return (
            self.only_checks()
            and self.operands.keys() <= failed.operands.keys()
            and (_is_path(word) or word != failed.subcommand or self.program in _CHECKS)
        )


def program_name(word: str) -> str:
    """`.venv/bin/python3.12` is `python`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return name.rstrip("0123456789.") if name.startswith(("python", "pip")) else _SAME_PROGRAM.get(name, name)


def _launched(words: list[str]) -> tuple[str, list[str]]:
    """The program and its arguments, without what merely launches it, and in one spelling."""
    start = 0
    while start < len(words):
        word = words[start]
        if (program_name(word), *words[start + 1 : start + 2]) in _RUNNERS:
            start += 2
        elif word in _WRAPPERS or "=" in word or words[start : start + 2] == ["uv", "pip"]:
            start += 1
        elif start and (word.startswith("-") or word[:1].isdigit()):
            start += 2 if word in ("--with", "--extra", "--group", "--python", "--project", "--package") else 1
        else:
            break
    program, *arguments = words[start:] or [""]
    program = program_name(program)
    if program in ("python", "node", "ruby") and arguments and _is_path(arguments[0]) and arguments[0][0] != "-":
        return program_name(arguments[0]), arguments[1:]
    if program == "docker-compose":
        return "docker", ["compose", *arguments]
    if program == "npm" and arguments[:1] in (["run"], ["i"], ["add"]):
        return program, ["install"] * (arguments[0] != "run") + arguments[1:]
    return program, arguments


def _package(word: str) -> str:
    return word[:1] + re.split(r"[=<>~@\[]", word[1:])[0]


def _is_path(word: str) -> bool:
    return " " not in word and ("/" in word or "::" in word or ("." in word and word.rpartition(".")[2].isalpha()))


def _contains(wide: str, narrow: str) -> bool:
    """A folder and its file, a file and its test, or one file reached from two folders."""
    return narrow.startswith((wide + "/", wide + "::", wide + ".")) or (
        _is_path(wide) and _is_path(narrow) and (wide.endswith("/" + narrow) or narrow.endswith("/" + wide))
    )


def _is_named(word: str, error: str) -> bool:
    name = word.rpartition("::")[2].rpartition("/")[2]
    return name in re.findall(r"[\w.-]*\w", error) or (" " in name and name in error)
