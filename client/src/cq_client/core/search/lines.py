"""What one line of output is: a statement of failure, a detail of one, or something to pass over."""

from __future__ import annotations

from functools import lru_cache

from cq_client.core.search.terminal import compiled
from cq_client.core.search.vocabulary import AFTERMATH, COMPLAINTS, VERDICTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

# How surely a line states the failure.
ROOT_CAUSE = 1.2  # `Caused by: …`
LABELLED = 1.0  # `TypeError: …`, `error[E0499]: …`, `cp: cannot stat …`
LOGGED = 0.7  # `[ERROR] …`, `main.go:3:2: …`
COMPLAINT = 0.4  # a sentence with a word such as `cannot`
SUMMARY = 0.3  # a test runner's repeat of a message
LAST_WORDS = 0.25  # no more than the last thing said
WARNING = 0.1  # a complaint in a warning
NOTHING = 0.0

_PUNCTUATION = bytes.maketrans(b":,;()[]!=*", b" " * 10)
_COMPLAINTS = frozenset(word.encode() for word in COMPLAINTS)
_RECOVERIES = frozenset(b"continuing falling ignoring retrying skipping".split())  # the program got over it
_VERDICTS = frozenset(word.encode() for word in VERDICTS)

_LABEL = (
    r"(?<![\w./'\"`-])(?:(?P<thrown>(?>[\w$]++(?:\.|::|\\))*+\w*?(?:[a-zA-Z]Error|Exception)(?=:| \[| \(|\)?$)"
    r"|(?>[a-z]\w*+\.)++[A-Z]\w++(?=: )"
    r"|[A-Z]\w+(?:Mismatch|Found|Exist|Denied|Failure|Fault|Timeout|Violation|Exceeded)(?=: ))"
    r"|^E   |^npm (?:error|ERR!) code |(?i:error|fatal|panic)(?:\[\w+\]| [A-Z]*-?\d+(?: \(\w+\))?)?:(?!\w)"
    r"|(?P<logged>(?:ERROR|FATAL|CRITICAL|SEVERE|ERR_\w+)\b\]?|^E: |^(?:npm )?(?:error|ERR!) "
    r"|(?<=\d  ) *error  |level\W+error)"
    r"|(?P<mild>(?i:warn(?:ing)?|deprecated)\b|\w+Warning:)|(?P<routine>INFO|DEBUG|TRACE|NOTICE|info\]|note:))"
)
# `main.go:3:2: `, `run.sh: line 3: `, `app.rb:3:in 'main': `, `Makefile:2: `
_LOCATION = r"(?:\w+: )??\S+?(?:: line |: |:)\d+(?::\d+|:in [`'][^']*')?: +(?=\S)"
_PROGRAM = r"[\w./\[\]+~-]+(?::\S+)?: \S"
# Headings whose message is on a later line.
_OPENER = r"● |\* What went wrong|CMake Error at|thread '.*panicked at \S+$|Error Message:|Failure/Error:|error: \|-$"
_CLUTTER = (
    r"at .*[\d)>]$|File \"|from \S+:\d|#\d+ |\u276f "  # stack frames
    r"|\S+:\d+:? ?(?:in [^:]+|\+0x\w+|\w+)?$|[\w./*()]+\(.*\)$"
    r"|\d+(?:  |\t)|\d+ [a-z]+ .*[;{]$|[>\d ]*[|│]|[\W_]*$|LINE \d|--> |\d+: |on \S+ line \d"  # quoted source
    r"|(?:raise|throw|return|except|def) |self\.|print\(|console\.|>  |//|[#+]"
    r"|[^\s:]+\.[a-z]{1,5}(?:[:-]\d+[:-]|[:-](?=\s\s)|:)(?:\s\s|\t|(?!in )[A-Za-z#/*\"'<`])"  # grep
    r"|\d+[:-](?:\s\s|[A-Za-z])"
    r"|(?:[*|\\/ ]+(?:\S+ +)?|\[\S+ (?:\(\S+ )?)?[0-9a-f]{7,12}[] ]"  # git log, branch and commit
    r"|[=_-]{5,} .* [=_-]{5,}$|\.\.\. \[.*truncated"  # a heading, or the mark of a cut
    r"|\S+ line \d+: +\d+ Aborted"  # the shell, after the program has said why
    r"|(?:name|failureType|stack): ['|]|code: 'ERR_TEST_"  # a test runner's record of the error
    r"|(?:E +)?(?:\[SQL: |\[parameters: |\(Background on )"  # the statement that a database refused
    r"|npm (?:error|ERR!) (?:path|workspace|location|command|syscall|errno) "
)
_ROUTINE = (
    r"[✓✔√]|(?:not )?ok |PASS|FAIL\t|--- PASS|=== |==> |-- |\$ |\[info\]|Compiling |Downloading "
    r"|Node\.js v|rootdir: |collecting |.{0,40}\bINFO\b"
)
_COUNT = r"(?:\S+: )?\d\d? \w+ errors?"  # `jq: 1 compile error`
_NONE_FAILED = r"(?i)(?<![\w.:-])(?:0|no) (?:errors?|failed|failures?)\b"
_ROUTINE_ENDS = (" ok", "PASSED", "%]", "... ERROR", "... FAIL", " FAILED")
_ADVICE_STARTS = (
    *("hint:", "help:", "note:", "= help:", "= note:", "detail:", "did you mean", "usage:", "error: usage:", "tip:"),
    *("if ", "to ", "see ", "try ", "please ", "for more ", "for further ", "you ", "run ", "use ", "make sure"),
)


def may_state_failure(text: str) -> bool:
    """Every labelled or logged failure has one of these. Most output has none, and then no pattern is compiled."""
    return any(map(text.__contains__, (": ", "rror", "ERR", "Exception", "FATAL", " line ", "E   ", "●", "panicked")))


def has_complaint(text: str) -> bool:
    if "0 err" in text or "0 fail" in text or "o err" in text or "o fail" in text:
        text = compiled(_NONE_FAILED).sub("", text)
    return (
        not _COMPLAINTS.isdisjoint(_words(text))
        or text.startswith(("No ", "no "))
        or "s no " in text
        or ": no " in text.lower()
    )


@lru_cache(maxsize=4096)
def weigh(line: str) -> tuple[float, int]:
    """How surely the line states a failure, and where its message starts after any log prefix, place and label."""
    text = line.lstrip()
    complains = has_complaint(text)
    if not (complains or ": " in text or "rror" in text or "Exception" in text or " line " in text or line[:2] == "E "):
        return NOTHING, 0
    indent = len(line) - len(text)
    if compiled(_OPENER).match(text):
        return LABELLED, len(line)
    if is_clutter(line) or is_routine(text) or is_advice(text) or is_aftermath(text):
        return NOTHING, 0
    strength, start = _weigh_text(text, complains)
    if text.startswith(("Caused by: ", "[cause]: ", "---> ")):
        return ROOT_CAUSE, indent + start
    if strength < LABELLED and (
        not _RECOVERIES.isdisjoint(_words(text)) or "using default" in text or "will retry" in text
    ):
        return NOTHING, 0
    if indent > 6 or (indent > 3 and strength < LOGGED):  # most likely a comment in quoted source
        strength = COMPLAINT if strength == LABELLED else NOTHING
    return strength, indent + start


def _weigh_text(text: str, complains: bool) -> tuple[float, int]:
    place = compiled(_LOCATION).match(text)
    start = place.end() if place else 0
    if text.startswith(("FAILED ", "ERROR ", "ERROR: test", "FAIL")) and ("::" in text or text.endswith(")")):
        # A test runner's list of failed tests, which repeats their messages cut short.
        return (SUMMARY, text.index(" - ") + 3) if " - " in text else (NOTHING, 0)
    label = compiled(_LABEL).search(text, 0, 300)
    if label and sum(map(str.isalpha, text[start : label.start()].split())) <= 4:
        return _weigh_label(text, label, start, complains)
    if place:
        return (LABELLED if complains or label else LOGGED), start
    if text.endswith(".") and " line " in text[-12:] and " at " in text:  # Perl
        return LABELLED, 0
    if compiled(_PROGRAM).match(text):
        return (LOGGED if complains or label else COMPLAINT if text.startswith("/") else NOTHING), 0
    # A message comes to its point soon. A complaint far into a line is part of some longer explanation.
    soon = complains and (len(text) < 150 or has_complaint(text[:100]))
    return (COMPLAINT if (soon or label) and " = " not in text else NOTHING), 0


def _weigh_label(text: str, label: re.Match[str], start: int, complains: bool) -> tuple[float, int]:
    if label["routine"]:
        return NOTHING, 0
    if label["mild"]:
        return (WARNING if complains else NOTHING), label.end()
    if label["thrown"]:
        return LABELLED, start if text.endswith(f"({label[0]})") else label.start()
    if not label["logged"]:
        return LABELLED, label.start()
    if inner := compiled(_LABEL).search(text, label.end(), 300):
        return LABELLED, inner.start() if text[: inner.start()].count(" ") < 5 and inner["thrown"] else label.start()
    return (COMPLAINT if text.endswith("failed") else LOGGED), label.start()


def _words(text: str) -> list[bytes]:
    """Names such as `errors.py` and `test_failed` stay whole, and so are not taken for complaints."""
    return f"{text} ".encode().lower().replace(b". ", b" ").translate(_PUNCTUATION).split()


def is_clutter(line: str) -> bool:
    """A stack frame, a rule, source code, or a hit that `grep` or `git log` lists."""
    text = line.lstrip()
    is_indented_code = text != line and (
        text.endswith((";", "{", "(")) or text.startswith(('"', 'f"', "f'", "with self."))
    )
    return is_indented_code or bool(compiled(_CLUTTER).match(text))


def is_routine(text: str) -> bool:
    """Progress, or the name of a test."""
    return text.endswith(_ROUTINE_ENDS) or bool(compiled(_ROUTINE).match(text))


def is_advice(text: str) -> bool:
    return text.lower().startswith(_ADVICE_STARTS)


def is_aftermath(text: str) -> bool:
    """A count of failures, or a verdict that follows from an earlier line."""
    lowered = text.lower()
    if any(map(lowered.__contains__, AFTERMATH)) or ("*** [" in text and "fault" not in lowered):
        return True
    if lowered.endswith(("error", "errors")) and compiled(_COUNT).fullmatch(lowered):
        return True
    last_clause = text.rpartition(": ")[2]
    if "-" in last_clause and last_clause.replace("-", "").isalpha():  # `error: name-of-the-failure`
        return False
    words = [word for word in _words(text) if word.strip(b"'\"`").replace(b"_", b"").isalpha() or word in _VERDICTS]
    return bool(words) and _VERDICTS.issuperset(words)
